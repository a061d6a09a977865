//! Jars that link, and that a library still rejects by a test of its own.
//!
//! `table.rs` has all that is known about particular libraries. `check` and `explain` both use it.

mod byte_buddy;
mod drivers;
mod fragments;
mod implemented;
mod named;
mod protobuf;
mod scala;
mod slf4j;
mod stamps;
mod table;
mod versions;

pub use table::RULES;

use super::apis::Api;
use super::diagnosis::Cause;
use super::diagnostic::Diagnostic;
use crate::classfile::{integer_constants, parse};
use crate::model::{Kind, LoaderId, Name, Version};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use table::Rule;

#[derive(Debug, Clone)]
pub struct Conflict {
    pub subject: &'static str,
    pub diagnostic: Diagnostic,
    pub effect: Effect,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    PreventsStartup,
    /// It throws once this class is initialized.
    FailsOnUse(Item),
    /// Some uses of this class throw.
    MayFailOnUse(Item),
    /// The first root throws when any of these classes is used.
    Rejects(Vec<Item>),
    /// Some of the first root's links to this package fail.
    BreaksLinksTo(&'static str),
    /// It fails where code calls this class, unless that code has loaded the first root's provider itself.
    FailsIfCalled(&'static str),
    /// It fails where code uses this API, unless a class that no service file lists implements it.
    NeedsAnImplementation(&'static Api),
    /// It would fail if another jar came first, which the configuration rules out.
    FailsInAnotherOrder,
    /// The program runs, but SLF4J logs nowhere, or perhaps not where it should.
    MisdirectsLogging,
}

/// One way in which libraries reject each other. The table fills in the names.
trait Check: Sync + std::fmt::Debug {
    /// The conflicts that the files show.
    fn conflicts(&self, scope: Scope) -> Vec<Conflict>;

    /// The conflict behind a log message in which this word follows the rule's phrase.
    fn behind(&self, scope: Scope, _word: &str) -> Option<Conflict> {
        self.conflicts(scope).into_iter().next()
    }
}

/// One rule, as it applies to one loader.
#[derive(Clone, Copy)]
struct Scope<'w> {
    world: &'w World,
    from: LoaderId,
    rule: &'static Rule,
}

impl Rule {
    /// The conflict behind a message in which `word` follows one of its phrases.
    pub fn behind(&'static self, world: &World, from: LoaderId, word: &str) -> Option<Conflict> {
        let found = self.check.behind(Scope { world, from, rule: self }, word)?;
        Some(found.yielding_to(&conflicts(world, from)))
    }
}

pub fn rule_with(phrase: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.phrases.contains(&phrase))
}

pub fn conflicts(world: &World, from: LoaderId) -> Vec<Conflict> {
    let found: Vec<Conflict> =
        RULES.iter().flat_map(|rule| rule.check.conflicts(Scope { world, from, rule })).collect();
    found.iter().map(|conflict| conflict.clone().yielding_to(&found)).collect()
}

impl Conflict {
    /// A lesser conflict takes the fix of a fatal one about the same jar, so that the two do not disagree.
    fn yielding_to(mut self, others: &[Self]) -> Self {
        let outweighs = |other: &&Self| {
            let is_about_it = other.diagnostic.roots.first().is_some_and(|root| self.diagnostic.roots.contains(root));
            let is_lesser = matches!(self.effect, Effect::FailsInAnotherOrder | Effect::MisdirectsLogging);
            is_lesser && matches!(other.effect, Effect::FailsOnUse(_)) && is_about_it
        };
        if let Some(fatal) = others.iter().find(outweighs) {
            (self.diagnostic.fix, self.diagnostic.choice) = (fatal.diagnostic.fix.clone(), fatal.diagnostic.choice);
        }
        self
    }
}

impl Scope<'_> {
    fn class(self, name: &str) -> Option<Item> {
        find(self.world, self.from, Kind::Class, name)
    }

    /// The same rule, for the loader of `item`.
    fn of(self, item: Item) -> Self {
        Self { from: self.world.loader_of(item), ..self }
    }

    fn conflict(self, effect: Effect, diagnostic: Diagnostic) -> Conflict {
        Conflict { subject: self.rule.subject, diagnostic, effect }
    }

    /// `name` is the one whose lookup shows the conflict.
    fn diagnostic(self, title: impl Into<String>, name: Name) -> Diagnostic {
        Diagnostic::new(self.from, title).caused_by(Cause::LibraryConflict).shown_by(name)
    }

    fn text(self, file: Item) -> String {
        crate::files::decode_text(&self.world.read(file).unwrap_or_default())
    }

    /// A value of a `.properties` resource, with the root that has it.
    fn property(self, file: &str, key: &str) -> Option<(RootId, String)> {
        let file = find(self.world, self.from, Kind::Resource, file)?;
        let mut values = java_properties::read(self.world.read(file).ok()?.as_slice()).ok()?;
        Some((file.root, values.remove(key)?))
    }

    /// Every text in a class's constant pool: its names, and its strings. A capture has few of the strings.
    fn texts(self, class: Item) -> Vec<String> {
        let bytes = self.world.read(class).unwrap_or_default();
        if self.world.listing(class).captured().is_some() {
            let named = self.world.code(class).references().map(|used| used.owner().as_str());
            return named
                .map(str::to_owned)
                .chain(String::from_utf8_lossy(&bytes).lines().map(str::to_owned))
                .collect();
        }
        let Ok(class) = parse(&bytes) else { return Vec::new() };
        let slots = (0..=u16::MAX).take(class.pool.slots());
        slots.filter_map(|slot| class.pool.text(slot).ok()).map(String::from).collect()
    }

    /// The integers in a class's constant pool. A capture has few of them.
    fn integers(self, class: Item) -> Vec<u32> {
        let bytes = self.world.read(class).unwrap_or_default();
        match self.world.listing(class).captured() {
            Some(_) => String::from_utf8_lossy(&bytes).lines().flat_map(str::parse).collect(),
            None => integer_constants(&bytes).unwrap_or_default(),
        }
    }

    /// True for a jar that contains no other library and does not belong to the platform.
    fn is_removable(self, root: RootId) -> bool {
        let placed = &self.world.roots[root].root;
        placed.source.is_jar() && !placed.is_platform && self.world.identity(root).embedded.is_empty()
    }
}

/// `2.15` of `2.15.2`.
fn minor_line(version: &str) -> Option<String> {
    match Version::parse(version).numbers() {
        [major, minor, ..] => Some(format!("{major}.{minor}")),
        _ => None,
    }
}
