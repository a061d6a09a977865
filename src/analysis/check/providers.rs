//! Service providers that fail, or that nothing lists.

use super::finding::Finding;
use super::registry::FindingKind;
use super::severity::Severity;
use super::survey::Survey;
use crate::analysis::diagnosis::{self, Cause, Diagnosis, Search, Symptom};
use crate::analysis::fix::Advice;
use crate::analysis::services::{FOLDER, Provider, ProviderFailure, file_of, providers, unfit};
use crate::facts::ClassName;
use crate::link::{Likelihood, Role, Stage};
use crate::model::name::{dotted, package_of};
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use foldhash::HashMap;
use rayon::prelude::*;
use std::collections::BTreeSet;

#[derive(Debug, Clone)]
pub enum Detail {
    Failing(Box<Diagnosis>),
    /// The finding's subjects provide this service, and no file lists them.
    Unlisted(Item),
}

pub fn findings(survey: &Survey) -> Vec<Finding> {
    survey.askers.par_iter().flat_map_iter(|&from| of_asker(survey, from)).collect()
}

fn of_asker(survey: &Survey, from: LoaderId) -> Vec<Finding> {
    let world = survey.world;
    let listings = world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    let files = listings.flat_map(|listing| listing.ids().filter_map(|id| listing.name(id).strip_prefix(FOLDER)));
    let services: BTreeSet<String> = files.map(|service| service.replace('.', "/")).collect();
    let (mut findings, mut candidates) = (Vec::new(), HashMap::default());
    for service in &services {
        // Nothing can ask for a service whose type is absent.
        let Some(service_type) = find(world, from, Kind::Class, service) else { continue };
        let listed = providers(world, from, service);
        for provider in &listed {
            let Some(diagnosis) = diagnose(world, from, service, provider) else { continue };
            let severity = match diagnosis.cause {
                _ if survey.roles.is_own(provider.listed_in) => Severity::Error,
                Cause::DefinedTwice | Cause::NotVisible => Severity::Error,
                Cause::Missing
                    if provider.failure == Some(ProviderFailure::NotFound) && is_asked_for(survey, service_type) =>
                {
                    Severity::Error
                }
                // JAXB, for one, reads such files by rules of its own.
                Cause::ServiceFile if provider.item.is_some() => Severity::Note,
                // The class that fails is graded like any other, by what leads to it.
                _ => Severity::Warning,
            };
            let subject = dotted(if provider.class.is_empty() { service } else { &provider.class });
            findings.push(Finding::diagnosed(
                FindingKind::ServiceProvider,
                severity,
                subject,
                diagnosis,
                Detail::Failing,
            ));
        }
        let listers: BTreeSet<RootId> = listed.iter().map(|provider| provider.listed_in).collect();
        for root in listers {
            let candidates = candidates.entry(root).or_insert_with(|| could_provide(survey, root));
            findings.extend(unlisted(survey, from, candidates, service_type, &listed));
        }
    }
    findings
}

/// `ServiceLoader` gives up at the first provider that it does not find.
fn is_asked_for(survey: &Survey, service: Item) -> bool {
    let found = survey.reach.class(survey.world, service, Stage::Reflected);
    found.is_some_and(|found| !found.reached.is_guessed && found.reached.likelihood <= Likelihood::Reflected)
}

pub fn diagnose(world: &World, from: LoaderId, service: &str, provider: &Provider) -> Option<Diagnosis> {
    let (failure, listed_in) = (provider.failure.as_ref()?, provider.listed_in);
    let symptom = Symptom::Provider { service: ClassName::of(service), provider: provider.clone() };
    let diagnosis = match failure {
        ProviderFailure::NotFound => {
            let diagnosis =
                diagnosis::missing(world, from, &Name::class(&provider.class), None, symptom, Search::Quick);
            let advice = Advice::AddProvider {
                provider: ClassName::of(&provider.class),
                service: ClassName::of(service),
                listed_in,
            };
            if diagnosis.cause == Cause::Missing {
                Diagnosis { roots: Vec::new(), ..diagnosis }.advising(advice)
            } else {
                diagnosis
            }
        }
        ProviderFailure::Unloadable(failure) => diagnosis::of_failure(world, from, failure, symptom, Search::Quick),
        _ => {
            let theirs = provider.item.and_then(|item| find(world, world.loader_of(item), Kind::Class, service));
            match find(world, from, Kind::Class, service).zip(theirs) {
                Some((ours, theirs)) if ours != theirs && *failure == ProviderFailure::NotASubtype => {
                    diagnosis::defined_twice(world, [ours, theirs], symptom)
                }
                _ => Diagnosis::new(Cause::ServiceFile, symptom, file_of(service), from)
                    .advising(Advice::CorrectServiceFile { service: ClassName::of(service), listed_in }),
            }
        }
    };
    Some(diagnosis.blaming([listed_in]))
}

fn could_provide(survey: &Survey, root: RootId) -> Vec<Item> {
    let world = survey.world;
    if survey.roles.of_root(root) == Role::Library || !world.roots[root].root.source.is_jar() {
        return Vec::new();
    }
    let is_fit = |&item: &Item| unfit(survey.linker, item, None).is_none() && !world.class_name(item).contains('$');
    survey.links.classes_of(root).iter().copied().filter(is_fit).collect()
}

/// Merging jars into one keeps a single service file of each name, unless the build is told to join them.
/// `candidates` are of one root.
fn unlisted(
    survey: &Survey,
    from: LoaderId,
    candidates: &[Item],
    service: Item,
    listed: &[Provider],
) -> Option<Finding> {
    let (world, root) = (survey.world, candidates.first()?.root);
    let role = survey.roles.of_root(root);
    // A library leaves out some providers on purpose, and those lie beside the ones that it lists.
    let is_meant = |name: &str, provider: &Provider| {
        provider.class == name || (role != Role::Own && package_of(&provider.class) == package_of(name))
    };
    let is_base_of = |item: Item, provider: &Provider| {
        provider.item.is_some_and(|own| survey.linker.hierarchy.is_subtype(own, item))
    };
    let is_left_out = |&&item: &&Item| {
        survey.linker.hierarchy.is_subtype(item, service)
            && !listed.iter().any(|provider| is_meant(world.class_name(item), provider) || is_base_of(item, provider))
    };
    let left_out = candidates.iter().filter(is_left_out);
    let subjects: Vec<String> = left_out.map(|&item| dotted(world.class_name(item))).collect();
    let severity = if role == Role::Own { Severity::Warning } else { Severity::Note };
    let finding =
        Finding::new(FindingKind::UnlistedProvider, severity, from, subjects.first()?, Detail::Unlisted(service));
    Some(
        Finding { subjects, ..finding }
            .blaming([root])
            .advising(Advice::JoinServiceFiles)
            .shown_by(file_of(world.class_name(service))),
    )
}
