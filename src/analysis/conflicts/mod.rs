//! What libraries check for themselves: jars that link, and that one of them still refuses.
//!
//! `table.rs` holds all that is known of particular libraries. `check` and `explain` both ask it.

mod drivers;
mod fragments;
mod implemented;
mod named;
mod scala;
mod slf4j;
mod stamps;
mod table;
mod versions;

pub use table::RULES;

use super::apis::Api;
use super::diagnosis::{Cause, Clash, Diagnosis, Symptom};
use crate::classfile::{integer_constants, parse};
use crate::model::{Kind, LoaderId, Name, Version};
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use table::Rule;

#[derive(Debug, Clone)]
pub struct Conflict {
    pub subject: &'static str,
    pub diagnosis: Diagnosis,
    pub effect: Effect,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    StopsTheStart,
    /// It throws once this class is initialized.
    FailsOnUse(Item),
    /// The first root throws when any of these classes is used.
    Refuses(Vec<Item>),
    /// Some of the first root's links to this package fail.
    BreaksLinksTo(&'static str),
    /// It fails where code asks this class, unless that code has loaded the first root's provider itself.
    FailsIfAsked(&'static str),
    /// It fails where code uses this API, unless a class that no service file lists implements it.
    NeedsAnImplementation(&'static Api),
    /// The program runs, but not as it is meant to.
    Degrades,
}

/// One way in which libraries refuse each other. The table fills in the names.
trait Check: Sync + std::fmt::Debug {
    /// Those that the files show.
    fn conflicts(&self, scope: Scope) -> Vec<Conflict>;

    /// The one behind a message in which this word follows the rule's phrase.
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
            let is_about_it = other.diagnosis.roots.first().is_some_and(|root| self.diagnosis.roots.contains(root));
            self.effect == Effect::Degrades && matches!(other.effect, Effect::FailsOnUse(_)) && is_about_it
        };
        if let Some(fatal) = others.iter().find(outweighs) {
            (self.diagnosis.fix, self.diagnosis.choice) = (fatal.diagnosis.fix.clone(), fatal.diagnosis.choice);
        }
        self
    }
}

impl Scope<'_> {
    fn class(self, name: &str) -> Option<Item> {
        find(self.world, self.from, Kind::Class, name)
    }

    /// As the code of `item` sees things.
    fn of(self, item: Item) -> Self {
        Self { from: self.world.loader_of(item), ..self }
    }

    fn conflict(self, effect: Effect, diagnosis: Diagnosis) -> Conflict {
        Conflict { subject: self.rule.subject, diagnosis, effect }
    }

    /// `name` is the one whose walk shows it.
    fn diagnosis(self, clash: Clash, name: Name) -> Diagnosis {
        let cause = match clash {
            Clash::NoBinding | Clash::Unprovided { .. } | Clash::Unimplemented(_) => Cause::Missing,
            Clash::Unlisted { .. } => Cause::ServiceFile,
            _ => Cause::LibraryConflict,
        };
        Diagnosis::new(cause, Symptom::Conflict(clash), name, self.from)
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

    /// Those in a class's constant pool. A capture has few of them.
    fn integers(self, class: Item) -> Vec<u32> {
        let bytes = self.world.read(class).unwrap_or_default();
        match self.world.listing(class).captured() {
            Some(_) => String::from_utf8_lossy(&bytes).lines().flat_map(str::parse).collect(),
            None => integer_constants(&bytes).unwrap_or_default(),
        }
    }

    /// Taking it away takes nothing else, and it is the user's to take.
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
