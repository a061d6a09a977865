//! What `uses` is asked about.

use crate::analysis::interpret;
use crate::facts::{Artifact, ClassName, Signature};
use crate::link::subject;
use crate::model::Kind;
use crate::model::name::{class_of_file, package_of};
use crate::resolve::copies;
use crate::world::{RootId, World};
use foldhash::HashSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Topic {
    Class(ClassName),
    Member(ClassName, MemberPattern),
    /// As `a/b`. The packages below it belong to it.
    Package(String),
    /// One file or the jars of one library, in each loader that has them.
    Roots(Vec<RootId>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemberPattern {
    pub name: String,
    /// Types as Java writes them, with or without their packages. `None` means every overload.
    pub parameters: Option<Vec<String>>,
}

impl MemberPattern {
    /// From `m` or `m(int, String)`.
    fn parse(text: &str) -> Self {
        let (name, list) = text.split_once('(').map_or((text, None), |(name, list)| (name, Some(list)));
        let types = |list: &str| {
            let types = list.split(')').next().unwrap_or_default().split(',').map(str::trim);
            types.filter(|one| !one.is_empty()).map(|one| one.replace("...", "[]")).collect()
        };
        Self { name: name.trim().to_owned(), parameters: list.map(types) }
    }

    pub fn fits(&self, member: Signature) -> bool {
        member.name() == self.name
            && self.parameters.as_ref().is_none_or(|wanted| {
                let own = Self::parse(&subject("", Some(member))).parameters.unwrap_or_default();
                let is_meant = |(own, wanted): (&String, &String)| {
                    own == wanted || own.replace('$', ".").ends_with(&format!(".{wanted}"))
                };
                member.is_method() && own.len() == wanted.len() && own.iter().zip(wanted).all(is_meant)
            })
    }
}

impl Topic {
    /// A class, `a.b.C#m`, `a.b.*` or a library; also a member or a package as findings and stack traces write it.
    pub fn typed(world: &World, text: &str) -> Self {
        let text = text.trim().trim_matches(['"', '\'']);
        let class = |text: &str| interpret(world, text, Some(Kind::Class)).path;
        let exists = |name: &str| !copies(world, Kind::Class, name).is_empty();
        let member =
            |owner: &str, member: &str| Self::Member(ClassName::of(&class(owner)), MemberPattern::parse(member));
        if let Some((owner, name)) = text.split_once('#').or_else(|| text.split_once("::")) {
            return member(owner, name);
        }
        if text.ends_with(['*', '/']) {
            return Self::Package(text.trim_end_matches(['*', '.', '/']).replace('.', "/"));
        }
        let name = class(text);
        let before_parameters = text.split('(').next().unwrap_or(text);
        match before_parameters.rsplit_once('.') {
            _ if exists(&name) => Self::Class(ClassName::of(&name)),
            Some((owner, _)) if text.contains('(') || exists(&class(owner)) => member(owner, &text[owner.len() + 1..]),
            _ if has_package(world, &name) => Self::Package(name),
            _ => match jars_of_library(world, text) {
                roots if roots.is_empty() => Self::Class(ClassName::of(&name)),
                roots => Self::Roots(roots),
            },
        }
    }
}

/// By its name or its `group:name`.
fn jars_of_library(world: &World, text: &str) -> Vec<RootId> {
    let (group, name) = text.split_once(':').map_or((None, text), |(group, name)| (Some(group.to_owned()), name));
    let wanted = Artifact { group, name: name.to_owned(), version: None };
    let is_jar = |&root: &RootId| world.roots[root].root.source.is_jar() && !world.roots[root].is_missing();
    let jars = world.roots.indices().filter(is_jar);
    jars.filter(|&root| world.identity(root).artifact.is_same_library(&wanted)).collect()
}

pub(super) fn names_of_classes<'w>(world: &'w World, roots: &[RootId]) -> HashSet<&'w str> {
    let listings = roots.iter().filter_map(|&root| world.roots[root].listing.as_deref());
    listings.flat_map(|listing| listing.ids().filter_map(|id| class_of_file(listing.name(id)))).collect()
}

/// Whether the class is in this package or in one below it.
pub(super) fn lies_in(class: &str, package: &str) -> bool {
    package.is_empty()
        || package_of(class).strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) fn has_package(world: &World, package: &str) -> bool {
    let mut listings = world.roots.iter().filter_map(|placed| placed.listing.as_deref());
    listings.any(|listing| {
        listing.ids().filter_map(|id| class_of_file(listing.name(id))).any(|class| lies_in(class, package))
    })
}
