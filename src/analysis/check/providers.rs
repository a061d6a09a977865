//! Service providers that fail, that nothing lists, or that compete.

use super::{Finding, FindingKind, Severity, Survey};
use crate::analysis::artifact::identify;
use crate::analysis::diagnosis::{self, Cause, Diagnosis};
use crate::analysis::fix::Fix;
use crate::analysis::link::Linker;
use crate::analysis::services::{FOLDER, Provider, Trouble, providers, unfit};
use crate::analysis::{some_of, wording};
use crate::model::name::{dotted, package_of};
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{all_resources, find};
use crate::world::{Item, RootId, World};
use std::collections::BTreeSet;

const SLF4J_BINDER: &str = "org/slf4j/impl/StaticLoggerBinder.class";
const SLF4J_PROVIDER: &str = "org/slf4j/spi/SLF4JServiceProvider";

pub fn findings(survey: &Survey) -> Vec<Finding> {
    let world = survey.world;
    let mut findings = Vec::new();
    for &from in survey.askers {
        let listings =
            world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
        let files = listings.flat_map(|listing| listing.ids().filter_map(|id| listing.name(id).strip_prefix(FOLDER)));
        let services: BTreeSet<String> = files.map(|service| service.replace('.', "/")).collect();
        for service in &services {
            // Nothing can ask for a service whose type is absent.
            let Some(service_type) = find(world, from, Kind::Class, service) else { continue };
            let listed = providers(world, from, service);
            for provider in &listed {
                let Some(diagnosis) = diagnose(world, from, service, provider) else { continue };
                let is_ours = survey.ownership.is_own(provider.listed_in)
                    || !matches!(diagnosis.cause, Cause::Missing | Cause::ServiceFile);
                let severity = match diagnosis.cause {
                    _ if is_ours => Severity::Error,
                    // JAXB, for one, reads such files by rules of its own.
                    Cause::ServiceFile if provider.item.is_some() => Severity::Note,
                    _ => Severity::Warning,
                };
                let subject = dotted(if provider.class.is_empty() { service } else { &provider.class });
                findings.push(Finding::of(FindingKind::ServiceProvider, severity, subject, diagnosis));
            }
            findings.extend(unlisted(survey, from, service_type, &listed));
        }
        findings.extend(slf4j_bindings(world, from));
    }
    findings
}

pub fn diagnose(world: &World, from: LoaderId, service: &str, provider: &Provider) -> Option<Diagnosis> {
    let what =
        format!("ServiceConfigurationError for {}: {}", dotted(service), wording::provider_trouble(world, provider)?);
    let file = Name::resource(&format!("{FOLDER}{}", dotted(service)));
    let lister = provider.listed_in;
    let mut diagnosis = match (provider.trouble.as_ref()?, provider.item) {
        (Trouble::NotFound, _) => diagnosis::missing(world, from, &Name::class(&provider.class), None, what),
        (Trouble::Unloadable(failure), _) => diagnosis::of_failure(world, from, failure, what),
        (trouble, item) => {
            let theirs = item.and_then(|item| find(world, world.loader_of(item), Kind::Class, service));
            match find(world, from, Kind::Class, service).zip(theirs) {
                Some((ours, theirs)) if ours != theirs && *trouble == Trouble::NotASubtype => {
                    diagnosis::defined_twice(world, ours, theirs, what)
                }
                _ => Diagnosis::new(Cause::ServiceFile, file.clone(), from, format!("{what}."))
                    .blaming([], Fix::advice(format!("Correct {file} in {}.", world.roots[lister].label))),
            }
        }
    };
    if diagnosis.cause == Cause::Missing && provider.trouble == Some(Trouble::NotFound) {
        diagnosis.roots.clear();
        diagnosis.fix = Fix::advice(format!(
            "Add the jar that holds {}, or take that line out of {file} in {}.",
            dotted(&provider.class),
            world.roots[lister].label
        ));
    }
    let fix = diagnosis.fix.clone();
    Some(diagnosis.blaming([lister], fix))
}

/// Merging jars into one keeps a single service file of each name, unless the build is told to join them.
fn unlisted(survey: &Survey, from: LoaderId, service: Item, listed: &[Provider]) -> Vec<Finding> {
    let world = survey.world;
    let listers: BTreeSet<RootId> = listed.iter().map(|provider| provider.listed_in).collect();
    let may_be_merged = |root: &RootId| survey.ownership.is_own(*root) || identify(world, *root).embedded.len() > 1;
    let in_root = |root: RootId| {
        let mut linker = Linker::new(world, None);
        let start = survey.classes.partition_point(|item| item.root < root);
        let is_left_out = |item: &&Item| {
            let name = world.class_name(**item);
            !name.contains('$')
                && listed.iter().all(|provider| {
                    package_of(&provider.class) != package_of(name)
                        || (provider.class != name && survey.ownership.is_own(root))
                })
                && unfit(&mut linker, **item, Some(service)).is_none()
                && !listed
                    .iter()
                    .filter_map(|provider| provider.item)
                    .any(|provider| linker.is_subtype(provider, **item))
        };
        let left_out = survey.classes[start..].iter().take_while(|item| item.root == root).filter(is_left_out);
        let subjects: Vec<String> = left_out.map(|&item| wording::class(world, item)).collect();
        let (label, service) = (&world.roots[root].label, wording::class(world, service));
        let message = format!(
            "{label} holds {}, but no service file lists that for {service}. A fat jar keeps only one of several files of the same name.",
            some_of(&subjects, 2)
        );
        let severity = if survey.ownership.is_own(root) { Severity::Warning } else { Severity::Note };
        let finding = Finding::new(FindingKind::UnlistedProvider, severity, from, subjects.first()?, message);
        let fix = Fix::advice(
            "Join the service files in the build: Maven Shade's ServicesResourceTransformer, or mergeServiceFiles() in Gradle Shadow.",
        );
        Some(Finding {
            subjects,
            roots: vec![root],
            fix,
            name: Some(Name::resource(&format!("{FOLDER}{service}"))),
            ..finding
        })
    };
    listers
        .into_iter()
        .filter(|&root| world.roots[root].root.source.is_jar())
        .filter(may_be_merged)
        .filter_map(in_root)
        .collect()
}

fn slf4j_bindings(world: &World, from: LoaderId) -> Option<Finding> {
    // SLF4J 2 asks ServiceLoader, and ignores the older binder class.
    let factory = find(world, from, Kind::Class, "org/slf4j/LoggerFactory");
    let asker = factory.map_or(from, |factory| world.loader_of(factory));
    let uses_services = factory.is_some_and(|factory| {
        world.class(factory).is_ok_and(|class| class.references().any(|used| used.owner == SLF4J_PROVIDER))
            || find(world, asker, Kind::Class, SLF4J_PROVIDER).is_some_and(|provider| provider.root == factory.root)
    });
    let (roots, name): (Vec<RootId>, _) = if uses_services {
        let listed = providers(world, asker, SLF4J_PROVIDER);
        (
            listed.iter().map(|provider| provider.listed_in).collect(),
            Name::resource(&format!("{FOLDER}{}", dotted(SLF4J_PROVIDER))),
        )
    } else {
        (all_resources(world, asker, SLF4J_BINDER).iter().map(|item| item.root).collect(), Name::of_file(SLF4J_BINDER))
    };
    let [winner, _, ..] = roots[..] else { return None };
    let label = |root: &RootId| world.roots[*root].label.as_str();
    let by_luck =
        if world.order_is_fragile(winner, roots[1]) { ", only by the order of the folder's listing" } else { "" };
    let message = format!(
        "SLF4J has several bindings, in this order: {}. {} wins{by_luck}.",
        some_of(roots.iter().map(label), 6),
        label(&winner)
    );
    let is_binding_only = |root: &&RootId| ["slf4j", "logback"].iter().any(|word| label(root).contains(word));
    let fix = match roots.iter().find(is_binding_only).filter(|&&root| root != winner) {
        Some(&wanted) => Fix::prefer(world, wanted, winner),
        None => {
            let fix = Fix::remove(world, roots[1]);
            Fix { text: format!("Keep one binding. To keep {}: {}", label(&winner), fix.text), ..fix }
        }
    };
    let finding = Finding::new(FindingKind::Slf4jBindings, Severity::Warning, asker, "org.slf4j", message);
    Some(Finding { roots, fix, name: Some(name), ..finding })
}
