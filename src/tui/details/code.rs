//! The Code and Source tabs of a class.

use super::sheet::{Content, Tab};
use super::{CODE, SOURCE};
use crate::analysis::code::references::{References, Referent};
use crate::analysis::diagnostic::Diagnostic;
use crate::classfile::disassembly::signature::Names;
use crate::facts::Signature;
use crate::link::{BrokenLink, CodeLocation};
use crate::model::Name;
use crate::report::Line;
use crate::report::code::listing::{self, ListedLine, Listing};
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::Entry;
use crate::world::{Item, World};

/// Where the Code tab opens.
#[derive(Clone, Default)]
pub struct Focus {
    pub member: Option<Signature>,
    pub detail: Option<Detail>,
}

/// What picks one of a member's instructions.
#[derive(Clone)]
pub enum Detail {
    /// A line of the source file. It may be in any overload of the member.
    SourceLine(u16),
    String(String),
    Failure(Box<BrokenLink>),
}

impl Focus {
    /// Without a detail, a member opens at its first instruction that fails, or else at its declaration.
    fn position(&self, lines: &[ListedLine]) -> usize {
        let is_it = |listed: &ListedLine| match &self.detail {
            Some(Detail::SourceLine(line)) => {
                listed.source_line == Some(*line)
                    && listed.member.map(Signature::name) == self.member.map(Signature::name)
            }
            _ if self.member.is_none() || listed.member != self.member => false,
            Some(Detail::String(text)) => listed.strings.contains(text),
            Some(Detail::Failure(link)) => listed.reference.as_ref().is_some_and(|(owner, member)| {
                owner == link.owner.as_str() && (*member == link.member || link.missing_class().is_some())
            }),
            None => listed.fails,
        };
        let declaration = || lines.iter().position(|listed| listed.member == self.member);
        lines.iter().position(is_it).or_else(declaration).unwrap_or(0)
    }
}

pub fn tab(class: Item, focus: Focus) -> Tab {
    Tab::new(CODE, move |study, _| content(&study.world, class, &focus))
}

/// Opens at the instruction that fails, or else at the end of the call path.
pub fn tab_of_diagnostic(diagnostic: &Diagnostic) -> Option<Tab> {
    let place = diagnostic.link.as_ref().map(|link| link.caller).or(diagnostic.path.last().copied())?;
    Some(tab(place.class, Focus { member: place.method, detail: diagnostic.link.clone().map(Detail::Failure) }))
}

fn content(world: &World, item: Item, focus: &Focus) -> Content {
    let mut references = References::of(world, item);
    if let Some(Detail::Failure(link)) = &focus.detail {
        references.add((**link).clone());
    }
    let lines = match (Listing { world, item, references: &references, names: Names::Simple, only: None }).lines() {
        Ok(lines) => lines,
        Err(cause) => return vec![Line::new().warn(format!("The code cannot be shown: {cause}."))].into(),
    };
    let start = focus.position(&lines);
    let destination = |(owner, member): (String, Option<Signature>)| match references.referent(&owner, member) {
        Referent::Member(class, member) => {
            Destination::Details(CodeLocation { class, method: Some(member) }.into(), CODE)
        }
        Referent::Class(class) => Destination::Details(Subject::Item(class), CODE),
        Referent::Unresolved => {
            Destination::Walk { name: Name::class(&owner), from: Some(world.loader_of(item)), versus: None }
        }
    };
    let entries = lines.into_iter().map(|listed| Entry { line: listed.line, link: listed.reference.map(destination) });
    Content::Text { entries: entries.collect(), start }
}

pub fn source_tab(class: Item, member: Option<Signature>) -> Tab {
    Tab::new(SOURCE, move |study, _| source(&study.world, class, member))
}

fn source(world: &World, item: Item, member: Option<Signature>) -> Content {
    let Some(source) = listing::source(world, item) else {
        let text = "No source was found. It is looked for in a -sources.jar beside the jar, in the local Maven and \
                    Gradle caches, and in the JDK's src.zip.";
        return vec![Line::new().dim(text)].into();
    };
    let digits = source.text.lines().count().to_string().len();
    let numbered = |(text, number): (&str, usize)| {
        Line::new().dim(format!("{number:>digits$}  ")).hang().plain(text.replace('\t', "    "))
    };
    let lines = [listing::source_heading(&source)].into_iter().chain(source.text.lines().zip(1..).map(numbered));
    let start = member.and_then(|member| listing::first_line_of(world, item, member)).map_or(0, usize::from);
    Content::Text { entries: lines.map(Entry::from).collect(), start }
}
