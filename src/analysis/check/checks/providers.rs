//! Service providers that fail, or that no service file lists.

use super::fat_jar_loss::FAT_JAR_LOSS;
use super::fat_jar_loss::indexes::is_unreferenced;
use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::{self, Cause, Search};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::services::{FOLDER, Provider, ProviderFailure, file_of, providers, unfit};
use crate::analysis::wording::{self, label, provider_note, some_of};
use crate::link::{Likelihood, Role, Stage};
use crate::model::name::{dotted, package_of};
use crate::model::{Kind, LoaderId, MainClass, Name};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use foldhash::HashMap;
use rayon::prelude::*;
use std::collections::BTreeSet;

pub static CHECK: Check = Check { kinds: &[&SERVICE_PROVIDER, &UNLISTED_PROVIDER], run };

static SERVICE_PROVIDER: FindingKind = FindingKind {
    name: "service-provider",
    summary: "a listed service provider is missing, not visible or unusable",
    meaning: "A file in `META-INF/services` names a class that cannot be loaded or created. `ServiceLoader` throws \
              `ServiceConfigurationError` when it comes to that line, even if other providers would work.",
    how_to_fix: "Add the jar that contains the provider, or correct the service file. If a fat jar relocates classes, \
                 it must rewrite the service files too.",
    example: Example::Program {
        main: "",
        jars: "jar codec-1.0.jar\n interface codec.Codec\n file META-INF/services/codec.Codec\n  | zip.ZipCodec",
    },
    ..FindingKind::DEFAULT
};

pub static UNLISTED_PROVIDER: FindingKind = FindingKind {
    name: "unlisted-provider",
    summary: "a service provider is present, but no service file lists it",
    meaning: "When jars are merged into one, service files of the same name overwrite each other. The other providers \
              are still in the jar, but `ServiceLoader` does not find them.",
    how_to_fix: "Merge the service files: use `ServicesResourceTransformer` in Maven's Shade plugin, or \
                 `mergeServiceFiles()` in Gradle's Shadow plugin.",
    example: Example::Command {
        files: "jar all.jar\n interface codec.Codec\n class zip.Zip implements codec.Codec\n \
                class xz.Xz implements codec.Codec\n file META-INF/services/codec.Codec\n  | zip.Zip\n \
                class shop.Main\n  static void main(java.lang.String[])",
        command: "java -cp all.jar shop.Main",
    },
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    context.initiators.par_iter().flat_map_iter(|&from| of_loader(context, from)).collect()
}

fn of_loader(context: &CheckContext, from: LoaderId) -> Vec<Finding> {
    let world = context.world;
    let listings = world.application_roots(&[from]).into_iter().filter_map(|root| world.roots[root].listing.as_deref());
    let files = listings.flat_map(|listing| listing.ids().filter_map(|id| listing.name(id).strip_prefix(FOLDER)));
    let services: BTreeSet<String> = files.map(|service| service.replace('.', "/")).collect();
    let (mut findings, mut candidates) = (Vec::new(), HashMap::default());
    for service in &services {
        // Nothing can request a service whose type is absent.
        let Some(service_type) = find(world, from, Kind::Class, service) else { continue };
        let listed = providers(world, from, service);
        for provider in &listed {
            let Some(diagnostic) = diagnose(world, from, service, provider) else { continue };
            let subject = dotted(if provider.class.is_empty() { service } else { &provider.class });
            findings.push(Finding::new(
                &SERVICE_PROVIDER,
                subject,
                graded(context, diagnostic, service_type, provider),
            ));
        }
        let listers: BTreeSet<RootId> = listed.iter().map(|provider| provider.listed_in).collect();
        for root in listers {
            let candidates = candidates.entry(root).or_insert_with(|| could_provide(context, root));
            findings.extend(unlisted(context, from, candidates, service_type, &listed));
        }
    }
    findings
}

fn graded(context: &CheckContext, diagnostic: Diagnostic, service: Item, provider: &Provider) -> Diagnostic {
    use Severity::{Error, Note, Warning};
    let is_requested = || {
        let found = context.reach.class(context.world, service, Stage::Reflected);
        found.is_some_and(|found| !found.reached.is_guessed && found.reached.likelihood <= Likelihood::Reflected)
    };
    let (severity, rule, reason) = match diagnostic.cause {
        _ if context.roles.is_own(provider.listed_in) => (Error, "own-provider", "the application itself lists it"),
        Some(Cause::DefinedTwice | Cause::NotVisible) => (
            Error,
            "provider-in-wrong-loader",
            "the provider is present, and only the class loaders keep it from working",
        ),
        Some(Cause::Missing) if provider.failure == Some(ProviderFailure::NotFound) && is_requested() => (
            Error,
            "service-requested",
            "reachable code requests the service, and ServiceLoader stops at this provider",
        ),
        // JAXB is one such library.
        Some(Cause::ServiceFile) if provider.item.is_some() => {
            (Note, "custom-service-loader", "the class exists, and some libraries read these files by their own rules")
        }
        // The class that fails also gets a finding of its own, graded by its reachability.
        _ => (Warning, "service-may-be-unused", "it fails only if code requests this service"),
    };
    diagnostic.graded(severity, rule, reason)
}

/// `None` if the provider can be created.
pub fn diagnose(world: &World, from: LoaderId, service: &str, provider: &Provider) -> Option<Diagnostic> {
    let (failure, listed_in, note) = (provider.failure.as_ref()?, provider.listed_in, provider_note(world, provider)?);
    let (name, file) = (dotted(&provider.class), format!("{} in {}", file_of(service), label(world, listed_in)));
    let problem = if name.is_empty() { Row::new("Problem", note) } else { Row::new("Provider", &name).fails(note) };
    let symptom = Diagnostic::new(from, dotted(service))
        .throwing("ServiceConfigurationError")
        .with([problem, Row::root("Listed in", world, listed_in)]);
    let diagnostic = match failure {
        ProviderFailure::NotFound => {
            let diagnostic = diagnosis::missing(world, symptom, &Name::class(&provider.class), None, Search::Quick);
            let fix = Fix::dependency(format!("Add a jar that contains {name}, or remove that line from {file}."));
            match diagnostic.cause {
                Some(Cause::Missing) => Diagnostic { roots: Vec::new(), fix, ..diagnostic },
                _ => diagnostic,
            }
        }
        ProviderFailure::Unloadable(failure) => diagnosis::of_failure(world, symptom, failure, Search::Quick),
        _ => {
            let theirs = provider.item.and_then(|item| find(world, world.loader_of(item), Kind::Class, service));
            match find(world, from, Kind::Class, service).zip(theirs) {
                Some((ours, theirs)) if ours != theirs && *failure == ProviderFailure::NotASubtype => {
                    diagnosis::defined_twice(world, symptom, [ours, theirs])
                }
                _ => symptom
                    .caused_by(Cause::ServiceFile)
                    .shown_by(file_of(service))
                    .fixed_by(format!("Correct {file}.")),
            }
        }
    };
    Some(diagnostic.blaming([listed_in]))
}

/// For classes of `root` that would provide `service` if a service file listed them.
pub fn unlisted_providers(world: &World, from: LoaderId, service: &str, root: RootId, names: &[String]) -> Diagnostic {
    Diagnostic::new(from, format!("ServiceLoader does not find every {} in {}", dotted(service), label(world, root)))
        .caused_by(Cause::ServiceFile)
        .row("Not listed", some_of(names, 3))
        .row("Why", "a fat jar keeps only one of several service files of the same name")
        .shown_by(file_of(service))
        .blaming([root])
        .fixed_by(Fix::merge_service_files())
}

fn could_provide(context: &CheckContext, root: RootId) -> Vec<Item> {
    let world = context.world;
    if context.roles.of_root(root) == Role::Library || !world.roots[root].root.source.is_jar() {
        return Vec::new();
    }
    let is_fit = |&item: &Item| unfit(context.linker, item, None).is_none() && !world.class_name(item).contains('$');
    context.links.classes_of(root).iter().copied().filter(is_fit).collect()
}

/// The providers among `candidates`, which are of one root, that no service file lists.
fn unlisted(
    context: &CheckContext,
    from: LoaderId,
    candidates: &[Item],
    service: Item,
    listed: &[Provider],
) -> Option<Finding> {
    let (world, root) = (context.world, candidates.first()?.root);
    let role = context.roles.of_root(root);
    // A library leaves out some providers on purpose, and those are in the same package as the ones that it lists.
    let is_intended = |name: &str, provider: &Provider| {
        provider.class == name || (role != Role::Own && package_of(&provider.class) == package_of(name))
    };
    let is_base_of = |item: Item, provider: &Provider| {
        provider.item.is_some_and(|own| context.linker.hierarchy.is_subtype(own, item))
    };
    let is_left_out = |&&item: &&Item| {
        context.linker.hierarchy.is_subtype(item, service)
            && !listed
                .iter()
                .any(|provider| is_intended(world.class_name(item), provider) || is_base_of(item, provider))
    };
    let left_out = || candidates.iter().filter(is_left_out);
    let subjects: Vec<String> = left_out().map(|&item| wording::class(world, item)).collect();
    subjects.first()?;
    let diagnostic = unlisted_providers(world, from, world.class_name(service), root, &subjects);
    let is_lost = || {
        let is_requested = context.reach.class(world, service, Stage::Reflected).is_some();
        is_requested && left_out().any(|&item| is_unreferenced(context, item))
    };
    // A released library that bundles others is not the user's to pack again.
    let is_the_users = || {
        let is_started =
            |main: &MainClass| find(world, from, Kind::Class, &main.class).is_some_and(|it| it.root == root);
        world.identity(root).artifact.version.is_none()
            || world.spec.mains.iter().chain(&world.spec.job_mains).any(is_started)
    };
    if role == Role::FatJar && !world.roots[root].root.is_platform && is_the_users() && is_lost() {
        let reason = "code asks for the service, and nothing else leads to one of these providers";
        let diagnostic = diagnostic.caused_by(Cause::FatJarLoss).graded(Severity::Warning, "lost-providers", reason);
        return Some(Finding::of_all(&FAT_JAR_LOSS, subjects, diagnostic));
    }
    let diagnostic = match role {
        Role::Own => diagnostic.graded(Severity::Warning, "own-provider", "the application's own jar is affected"),
        _ => diagnostic.graded(Severity::Note, "library-provider", "a library may leave providers out on purpose"),
    };
    Some(Finding::of_all(&UNLISTED_PROVIDER, subjects, diagnostic))
}
