//! Which binding SLF4J uses, and what goes wrong with that.

use super::{Check, Conflict, Effect, Scope};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::{Choice, Fix};
use crate::analysis::services::{file_of, providers};
use crate::analysis::wording::{label, why_first};
use crate::model::{Kind, Name};
use crate::resolve::{all_resources, contest};
use crate::world::{Item, RootId};

const LOGGER_FACTORY: &str = "org/slf4j/LoggerFactory";
/// How SLF4J finds a binding up to 1.7, and from 1.8 on.
const BINDER: &str = "org/slf4j/impl/StaticLoggerBinder.class";
const PROVIDER: &str = "org/slf4j/spi/SLF4JServiceProvider";

/// SLF4J as one loader sees it.
struct Slf4j<'w> {
    /// For the loader of `api`.
    scope: Scope<'w>,
    api: Item,
    uses_providers: bool,
    /// The binder or provider class of each binding that it can use. It uses the first.
    usable: Vec<Item>,
    /// The bindings of the other generation.
    ignored: Vec<RootId>,
}

fn uses_providers(scope: Scope, api: Item) -> bool {
    scope.texts(api).iter().any(|text| text == PROVIDER)
        || scope.class(PROVIDER).is_some_and(|provider| provider.root == api.root)
}

impl<'w> Slf4j<'w> {
    fn of(scope: Scope<'w>) -> Option<Self> {
        let api = scope.class(LOGGER_FACTORY)?;
        let (world, scope) = (scope.world, scope.of(api));
        let uses_providers = uses_providers(scope, api);
        let binders = all_resources(world, scope.from, BINDER);
        let listed: Vec<Item> = providers(world, scope.from, PROVIDER).iter().filter_map(|found| found.item).collect();
        let (usable, ignored) = if uses_providers { (listed, binders) } else { (binders, listed) };
        Some(Self { scope, api, uses_providers, usable, ignored: ignored.iter().map(|item| item.root).collect() })
    }

    /// The position in `usable` of the first binding that creates one of these logger factories.
    fn binding_to(&self, factories: &[&str]) -> Option<usize> {
        let creates_one =
            |&binding: &Item| self.scope.texts(binding).iter().any(|text| factories.contains(&text.as_str()));
        self.usable.iter().position(creates_one)
    }

    fn diagnostic(&self, title: impl Into<String>) -> Diagnostic {
        self.scope.diagnostic(title, self.sought())
    }

    fn row(&self, label: &'static str, root: RootId) -> Row {
        Row::root(label, self.scope.world, root)
    }

    fn sought(&self) -> Name {
        if self.uses_providers { file_of(PROVIDER) } else { Name::of_file(BINDER) }
    }

    /// For a binding that this SLF4J ignores. A shadowed copy of the other generation would use it.
    fn ignoring(&self, diagnostic: Diagnostic, binding: RootId) -> Diagnostic {
        let world = self.scope.world;
        let [own, other] = if self.uses_providers { ["2", "1.7"] } else { ["1.7", "2"] };
        let diagnostic = diagnostic.with([
            self.row("API", self.api.root).note(format!("SLF4J {own}")),
            self.row("Ignored", binding).fails(format!("a binding for SLF4J {other}")),
        ]);
        let (_, shadowed) = contest(world, self.scope.from, Kind::Class, LOGGER_FACTORY);
        match shadowed.into_iter().find(|&copy| uses_providers(self.scope, copy) != self.uses_providers) {
            Some(copy) => diagnostic.choosing(world, Choice::new(copy.root, self.api.root).for_user(binding)),
            None if self.uses_providers => {
                diagnostic.fixed_by(format!("Upgrade {} to a binding for SLF4J 2.", label(world, binding)))
            }
            None => diagnostic.fixed_by(format!("Upgrade {} to slf4j-api 2.", world.label(self.api))),
        }
    }

    fn removal(&self, root: RootId) -> Option<Fix> {
        self.scope.is_removable(root).then(|| Fix::remove(self.scope.world, root))
    }
}

fn keep_one_binding(scope: Scope, keep: RootId, remove: RootId) -> Fix {
    Fix::remove(scope.world, remove).and(format!("Keep {} as the only binding.", label(scope.world, keep)))
}

/// A binding that sends SLF4J to another API, and a bridge that sends that API to SLF4J.
#[derive(Debug)]
pub struct BridgeLoop {
    pub api: &'static str,
    /// A class that only the bridge has.
    pub bridge: &'static str,
    /// The binding creates one of these.
    pub factories: &'static [&'static str],
    /// A class of what the API logs to without the bridge.
    pub implementation: &'static str,
}

impl Check for BridgeLoop {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        Vec::from_iter(Slf4j::of(scope).and_then(|slf4j| self.conflict(&slf4j)))
    }
}

impl BridgeLoop {
    fn conflict(&self, slf4j: &Slf4j) -> Option<Conflict> {
        let bridge = slf4j.scope.class(self.bridge)?.root;
        let place = slf4j.binding_to(self.factories)?;
        let binding = slf4j.usable[place].root;
        let may_win = |ahead: &Item| slf4j.scope.world.order_is_fragile(ahead.root, binding);
        let effect = if slf4j.usable[..place].iter().all(may_win) {
            Effect::FailsOnUse(slf4j.api)
        } else {
            Effect::FailsInAnotherOrder
        };
        let without_binding = slf4j.removal(binding).filter(|_| slf4j.usable.len() > 1);
        let without_bridge = slf4j.removal(bridge).filter(|_| slf4j.scope.class(self.implementation).is_some());
        let removal = without_binding.or(without_bridge).filter(|_| binding != bridge);
        let [binding_jar, bridge_jar] = [binding, bridge].map(|root| label(slf4j.scope.world, root));
        let replacement =
            format!("Replace {binding_jar} with another binding, or {bridge_jar} with {} itself.", self.api);
        let when = if place == 0 { "" } else { " wherever this binding comes first; here another one does" };
        let diagnostic = slf4j
            .diagnostic(format!("SLF4J and {} forward to each other in a loop", self.api))
            .with([
                slf4j.row("Binding", binding).note(format!("sends SLF4J to {}", self.api)),
                slf4j.row("Bridge", bridge).note(format!("sends {} to SLF4J", self.api)),
            ])
            .row("Effect", format!("getting the first logger fails{when}"))
            .blaming([binding, bridge])
            .fixed_by(removal.unwrap_or(replacement.into()));
        Some(slf4j.scope.conflict(effect, diagnostic))
    }
}

/// SLF4J 2 ignores the bindings for 1.7, and the reverse. Nothing is logged then.
#[derive(Debug)]
pub struct SameGeneration;

impl Check for SameGeneration {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        let unbound = Slf4j::of(scope).filter(|slf4j| slf4j.usable.is_empty() && !slf4j.ignored.is_empty());
        Vec::from_iter(unbound.map(|slf4j| {
            let diagnostic = slf4j
                .diagnostic("SLF4J ignores its binding, so nothing is logged")
                // The older of the two is the one to change.
                .blaming((!slf4j.uses_providers).then_some(slf4j.api.root))
                .blaming(slf4j.ignored.iter().copied().chain([slf4j.api.root]));
            scope.conflict(Effect::MisdirectsLogging, slf4j.ignoring(diagnostic, slf4j.ignored[0]))
        }))
    }

    fn behind(&self, scope: Scope, _: &str) -> Option<Conflict> {
        let slf4j = Slf4j::of(scope).filter(|slf4j| slf4j.usable.is_empty())?;
        let unbound = || {
            let diagnostic = slf4j
                .diagnostic("SLF4J has no binding, so nothing is logged")
                .caused_by(Cause::Missing)
                .with([slf4j.row("API", slf4j.api.root)])
                .blaming([slf4j.api.root])
                .fixed_by("Add one binding, such as logback-classic, or slf4j-nop to log nothing on purpose.");
            scope.conflict(Effect::MisdirectsLogging, diagnostic)
        };
        Some(self.conflicts(scope).pop().unwrap_or_else(unbound))
    }
}

#[derive(Debug)]
pub struct OneBinding;

impl Check for OneBinding {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        // The API may be one that a container provides.
        let (bindings, sought) = match Slf4j::of(scope) {
            Some(slf4j) => (slf4j.usable.clone(), slf4j.sought()),
            None => (all_resources(scope.world, scope.from, BINDER), Name::of_file(BINDER)),
        };
        let roots: Vec<RootId> = bindings.iter().map(|binding| binding.root).collect();
        Vec::from_iter((roots.len() > 1).then(|| {
            let (world, winner, second) = (scope.world, roots[0], roots[1]);
            let is_platform = |root: RootId| world.roots[root].root.is_platform;
            // A binding that came inside some other jar was probably not chosen on purpose.
            let is_chosen = |root: &RootId| {
                ["slf4j", "logback"].iter().any(|word| world.identity(*root).artifact.name.contains(word))
            };
            let chosen = roots.iter().copied().find(is_chosen).filter(|&root| root != winner);
            let diagnostic = scope
                .diagnostic(format!("SLF4J has {} bindings, and uses only the first", roots.len()), sought)
                .with([Row::root("Used", world, winner)])
                .with(roots[1..].iter().map(|&root| Row::root("Ignored", world, root)))
                .row("Why", why_first(world, winner, second))
                .blaming(roots);
            let diagnostic = match chosen {
                _ if is_platform(second) && !is_platform(winner) => {
                    diagnostic.fixed_by(keep_one_binding(scope, second, winner))
                }
                Some(wanted) => diagnostic.choosing(world, Choice::new(wanted, winner)),
                None => diagnostic.fixed_by(keep_one_binding(scope, winner, second)),
            };
            scope.conflict(Effect::MisdirectsLogging, diagnostic)
        }))
    }
}

/// A framework that sets up a logging system whenever it is on the path, and fails if SLF4J is not bound to it.
#[derive(Debug)]
pub struct ExpectedBinding {
    pub framework: &'static str,
    /// The class that starts the framework.
    pub user: &'static str,
    /// The framework's class that checks.
    pub system: &'static str,
    /// The logger factory that it expects.
    pub factory: &'static str,
}

impl Check for ExpectedBinding {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        Vec::from_iter(self.conflict(scope))
    }
}

impl ExpectedBinding {
    fn conflict(&self, scope: Scope) -> Option<Conflict> {
        let user = scope.class(self.system).and(scope.class(self.user))?;
        let expected = scope.of(user).class(self.factory)?.root;
        let slf4j = Slf4j::of(scope.of(user))?;
        let winner = slf4j.usable.first().map(|binding| binding.root);
        if slf4j.binding_to(&[self.factory]) == Some(0) {
            return None;
        }
        let diagnostic = slf4j
            .diagnostic(format!("{} does not start unless SLF4J uses {}", self.framework, label(scope.world, expected)))
            .with(winner.map(|winner| slf4j.row("Used", winner).fails("another binding")))
            .blaming([winner.unwrap_or(slf4j.api.root), expected]);
        let diagnostic = match winner.filter(|_| slf4j.binding_to(&[self.factory]).is_some()) {
            Some(winner) if scope.is_removable(winner) => {
                diagnostic.fixed_by(keep_one_binding(scope, expected, winner))
            }
            Some(winner) => diagnostic.fixed_by(Choice::new(expected, winner).reorder(scope.world)),
            None => slf4j.ignoring(diagnostic, expected),
        };
        Some(scope.conflict(Effect::FailsOnUse(user), diagnostic))
    }
}
