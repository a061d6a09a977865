//! The words that can come next in a line of the sandbox.

use super::grammar::{COMMANDS, Verb, usage_of};
use super::{Sandbox, names};
use crate::model::name::simple_name;
use crate::model::{Kind, Name};
use crate::scenario::MODEL_RELEASES;

/// A kind of word.
#[derive(Clone, Copy)]
enum Slot {
    Keyword(&'static str),
    Loader,
    Thread,
    Jar,
    Name,
    Release,
}

/// What may follow these arguments of a command.
fn slots(verb: Verb, arguments: &[&str]) -> &'static [Slot] {
    use Slot::*;
    match (verb, arguments) {
        (Verb::Ask | Verb::Cast, []) | (Verb::Cast, [_, _, _]) => &[Loader, Thread],
        (Verb::Ask, [_]) => &[Name, Loader],
        (Verb::Ask, [_, _]) | (Verb::Cast, [_] | [_, _, _, _]) => &[Name],
        (Verb::Cast, [_, _]) | (Verb::Move, [_, "from", _]) => &[Keyword("to")],
        (Verb::Loader, []) | (Verb::Jar | Verb::Thread, [_, _]) => &[Loader],
        (Verb::Loader, [.., "parent"]) => &[Loader, Keyword("null")],
        (Verb::Loader, _) => &[Keyword("parent"), Keyword("child-first"), Keyword("parent-first")],
        (Verb::Jar, []) | (Verb::Move | Verb::Delete, [_, "from"]) => &[Jar],
        (Verb::Jar | Verb::File, [_]) => &[Keyword("in")],
        (Verb::Jar | Verb::Move, [.., "in" | "to", _]) => &[Keyword("first")],
        (Verb::Class | Verb::Interface | Verb::File, _) if arguments.contains(&"in") => &[Jar, Loader],
        (Verb::Class | Verb::Interface | Verb::File, [] | [.., "extends" | "implements"]) => &[Name],
        (Verb::Class | Verb::Interface, _) => &[Keyword("in"), Keyword("extends"), Keyword("implements")],
        (Verb::Move, []) => &[Name, Jar],
        (Verb::Move, [_]) => &[Keyword("to"), Keyword("from")],
        (Verb::Move, [.., "to"]) => &[Jar, Loader],
        (Verb::Delete, []) => &[Name, Jar, Loader],
        (Verb::Delete, [_]) => &[Keyword("from")],
        (Verb::Thread, []) => &[Thread],
        (Verb::Thread, [_]) => &[Keyword("context")],
        (Verb::Java, []) => &[Release],
        _ => &[],
    }
}

impl Sandbox {
    /// The ways to complete a line's last word. Those that match its letter case hide those that do not.
    pub fn completions(&self, line: &str) -> Vec<String> {
        let (before, start) = line.rsplit_once(' ').unwrap_or(("", line));
        let mut words: Vec<String> = match &before.split_whitespace().collect::<Vec<_>>()[..] {
            [] => COMMANDS.iter().map(|usage| usage.word().to_owned()).collect(),
            [command, arguments @ ..] => {
                let slots = usage_of(command).map_or(&[][..], |usage| slots(usage.verb, arguments));
                slots.iter().flat_map(|&slot| self.words_for(slot, start)).collect()
            }
        };
        words.retain(|word| word.to_lowercase().starts_with(&start.to_lowercase()));
        if words.iter().any(|word| word.starts_with(start)) {
            words.retain(|word| word.starts_with(start));
        }
        let mut seen = std::collections::HashSet::new();
        words.retain(|word| seen.insert(word.clone()));
        words
    }

    fn words_for(&self, slot: Slot, start: &str) -> Vec<String> {
        let world = &self.step().world;
        match slot {
            Slot::Keyword(keyword) => vec![keyword.to_owned()],
            Slot::Loader => world.loaders.iter().map(|loader| loader.name.clone()).collect(),
            Slot::Thread => self.latest().threads.iter().map(|thread| thread.name.clone()).collect(),
            Slot::Jar => names::own_roots(world).map(|(_, placed)| placed.label.clone()).collect(),
            Slot::Release => MODEL_RELEASES.iter().map(u16::to_string).collect(),
            Slot::Name => {
                let spellings = |name: Name| {
                    let simple = (name.kind == Kind::Class).then(|| simple_name(&name.path).to_owned());
                    let full = (simple.is_none() || !start.is_empty()).then(|| name.to_string());
                    simple.into_iter().chain(full)
                };
                let own: Vec<String> = names::all(world, false).flat_map(spellings).collect();
                // The JDK's classes would bury the few that the lesson is about.
                let has_match = own.iter().any(|word| word.to_lowercase().starts_with(&start.to_lowercase()));
                if has_match || start.is_empty() { own } else { names::all(world, true).flat_map(spellings).collect() }
            }
        }
    }
}
