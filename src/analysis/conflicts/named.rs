//! Providers that a program requests by a short name, as with a data source's format.

use super::{Check, Conflict, Effect, Scope};
use crate::analysis::check::checks::providers::unlisted_providers;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::services::{file_of, providers};
use crate::analysis::wording;
use crate::facts::{Artifact, ClassName};
use crate::link::live_classes;
use crate::model::name::dotted;
use crate::world::Item;

#[derive(Debug)]
pub struct NamedProvider {
    pub service: &'static str,
    /// The short name, group and artifact of each provider that is released along with the service.
    pub separate_artifacts: &'static [[&'static str; 3]],
}

impl Check for NamedProvider {
    /// The names come from the program's input.
    fn conflicts(&self, _: Scope) -> Vec<Conflict> {
        Vec::new()
    }

    fn behind(&self, scope: Scope, word: &str) -> Option<Conflict> {
        let has_that_name = |class| scope.texts(class).iter().any(|text| text.eq_ignore_ascii_case(word));
        unavailable(scope, self.service, word, self.artifact(scope, word), has_that_name)
    }
}

impl NamedProvider {
    fn artifact(&self, scope: Scope, requested: &str) -> Option<Artifact> {
        let [_, group, name] =
            self.separate_artifacts.iter().find(|[short, ..]| short.eq_ignore_ascii_case(requested))?;
        let owner = &scope.world.identity(scope.class(self.service)?.root).artifact;
        let scala_suffix = owner.name.rfind('_').map_or("", |at| &owner.name[at..]);
        Some(Artifact {
            group: Some((*group).into()),
            name: format!("{name}{scala_suffix}"),
            version: owner.version.clone(),
        })
    }
}

/// Why `ServiceLoader` gives no provider that `is_it`. `None` if it does give one.
pub(super) fn unavailable(
    scope: Scope,
    service: &'static str,
    requested: &str,
    library: Option<Artifact>,
    is_it: impl Fn(Item) -> bool,
) -> Option<Conflict> {
    let world = scope.world;
    if providers(world, scope.from, service).iter().filter_map(|provider| provider.item).any(&is_it) {
        return None;
    }
    let diagnostic = unlisted(scope, service, is_it).unwrap_or_else(|| {
        let fix = match &library {
            Some(library) => format!("Add {library}, with its dependencies."),
            None => format!("Add a jar that provides {requested}, or correct that name."),
        };
        scope
            .diagnostic(format!("No jar provides {requested}"), file_of(service))
            .caused_by(Cause::Missing)
            .row("Service", dotted(service))
            .wanting(library)
            .fixed_by(fix)
    });
    Some(scope.conflict(Effect::FailsIfCalled(service), diagnostic))
}

/// For a service that lacks a provider: a class that `is_it`, and that would be one if a file listed it.
pub(super) fn unlisted(scope: Scope, service: &'static str, is_it: impl Fn(Item) -> bool) -> Option<Diagnostic> {
    let (world, name) = (scope.world, ClassName::of(service));
    let mut roots = world.application_roots(&[scope.from]);
    roots.retain(|&root| !world.roots[root].root.is_platform);
    let implements_it = |class: Item| world.class(class).is_ok_and(|class| class.supertypes().any(|own| own == name));
    let provider = live_classes(world, &roots).into_iter().find(|&class| implements_it(class) && is_it(class))?;
    Some(unlisted_providers(world, scope.from, service, provider.root, &[wording::class(world, provider)]))
}
