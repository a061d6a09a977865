//! Code that links with any release of a library, but passes it a constant that only some releases accept.

use super::{Check, Conflict, Effect, Scope, minor_line};
use crate::analysis::dependencies::built_against;
use crate::analysis::diagnosis::symptom::class_row;
use crate::analysis::diagnostic::Row;
use crate::analysis::fix::{Choice, Fix};
use crate::analysis::wording::label;
use crate::facts::{Artifact, Reference};
use crate::link::live_classes;
use crate::model::name::around_anonymous;
use crate::model::{Kind, Name};
use crate::resolve::contest;
use crate::world::{Item, RootId, World};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// One kind of constant. Its levels rise with the library's releases.
pub(super) trait Stamping: Sync + std::fmt::Debug {
    /// The library's class that tells which levels it accepts.
    fn marker_class(&self) -> &'static str;
    /// `None` for a copy that tests nothing.
    fn accepted_by(&self, world: &World, marker: Item) -> Option<RangeInclusive<u32>>;
    /// The classes that may be rejected.
    fn suspects(&self, scope: Scope, accepted: &RangeInclusive<u32>) -> Vec<Item>;
    /// A class's level, with the first release that is known to accept it.
    fn stamp_of(&self, scope: Scope, class: Item) -> Option<(u32, String)>;
    /// The diagnostic's title, for a class that was made for this release.
    fn title(&self, release: &str) -> String;
}

#[derive(Debug)]
pub struct Stamped {
    pub(super) stamping: &'static dyn Stamping,
    pub group: &'static str,
    pub name: &'static str,
}

struct User {
    class: Item,
    level: u32,
    release: String,
}

impl Check for Stamped {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        let (world, stamping) = (scope.world, self.stamping);
        let Some(marker) = scope.class(stamping.marker_class()) else { return Vec::new() };
        let Some(accepted) = stamping.accepted_by(world, marker) else { return Vec::new() };
        let user = |class| {
            let (level, release) = stamping.stamp_of(scope, class)?;
            (scope.of(class).class(stamping.marker_class()) == Some(marker)).then_some(User { class, level, release })
        };
        let users: Vec<User> = stamping.suspects(scope, &accepted).into_par_iter().filter_map(user).collect();
        let (served, rejected): (Vec<User>, Vec<User>) =
            users.into_iter().partition(|user| accepted.contains(&user.level));
        // One that accepts a single level cannot be changed for one user without failing the others.
        let dependent = served.first().filter(|_| accepted.start() == accepted.end()).map(|user| user.class.root);
        let mut by_root: BTreeMap<RootId, Vec<User>> = BTreeMap::new();
        rejected.into_iter().for_each(|user| by_root.entry(user.class.root).or_default().push(user));
        by_root.into_values().filter_map(|users| self.conflict(scope, marker, &accepted, &users, dependent)).collect()
    }
}

impl Stamped {
    fn conflict(
        &self,
        scope: Scope,
        marker: Item,
        accepted: &RangeInclusive<u32>,
        users: &[User],
        dependent: Option<RootId>,
    ) -> Option<Conflict> {
        let (world, newest) = (scope.world, users.iter().rev().max_by_key(|user| user.level)?);
        let (root, user) = (marker.root, newest.class.root);
        let (_, shadowed) = contest(world, world.loader_of(newest.class), Kind::Class, self.stamping.marker_class());
        let fits = |&copy: &Item| self.stamping.accepted_by(world, copy).is_none_or(|own| own.contains(&newest.level));
        let choice = shadowed.into_iter().find(fits).map(|copy| Choice::new(copy.root, root).for_user(user));
        let version = Some(newest.release.clone());
        let known = Artifact { group: Some(self.group.into()), name: self.name.into(), version };
        let wanted = built_against(world, user, root).filter(|built| built.is_same_library(&known)).unwrap_or(known);
        let fix = match dependent {
            _ if world.roots[root].root.is_platform && !world.roots[user].root.is_platform => {
                Fix::adapt_to_platform(world, root, Some(user), root)
            }
            Some(other) => Fix::from(format!(
                "No single version works: {} needs {}, and {} needs {wanted}. Use versions of the two that agree, \
                 or bundle one with its own relocated copy.",
                label(world, other),
                label(world, root),
                label(world, user)
            ))
            .relocating(),
            None if newest.level < *accepted.start() => Fix::build_against(world, user, root),
            None => Fix::change_version(world, root, Some(user), Some(&wanted)),
        };
        let diagnostic = scope
            .diagnostic(self.stamping.title(&newest.release), Name::class(self.stamping.marker_class()))
            .with([class_row("Class", world, newest.class), Row::root("Loaded", world, root).fails("rejects it")])
            .with(choice.map(|choice| Row::root("Shadowed", world, choice.wanted).works("accepts it")))
            .blaming([root, user])
            .wanting(Some(wanted));
        let diagnostic = match choice {
            Some(choice) => diagnostic.choosing(world, choice),
            None => diagnostic.fixed_by(fix),
        };
        Some(scope.conflict(Effect::Rejects(users.iter().map(|user| user.class).collect()), diagnostic))
    }
}

fn has_member(world: &World, class: Item, name: &str) -> bool {
    world.class(class).is_ok_and(|class| class.members.iter().any(|member| member.name() == name))
}

/// A generated lexer or parser stores its automaton as a string, whose format changed with ANTLR 4.10.
#[derive(Debug)]
pub struct ParserFormat;

impl Stamping for ParserFormat {
    fn marker_class(&self) -> &'static str {
        "org/antlr/v4/runtime/atn/ATNDeserializer"
    }

    fn accepted_by(&self, world: &World, marker: Item) -> Option<RangeInclusive<u32>> {
        let format = if has_member(world, marker, "SERIALIZED_UUID") { 3 } else { 4 };
        world.class(marker).is_ok().then_some(format..=format)
    }

    fn suspects(&self, scope: Scope, _: &RangeInclusive<u32>) -> Vec<Item> {
        let world = scope.world;
        let in_root = |root: RootId| {
            let entries = world.roots[root].listing.iter().flat_map(|listing| {
                let is_named_so = |name: &str| name.ends_with("Lexer.class") || name.ends_with("Parser.class");
                listing.ids().filter(move |&entry| is_named_so(listing.name(entry)))
            });
            entries.map(move |entry| Item { root, entry })
        };
        let is_generated = |&class: &Item| {
            scope.class(world.class_name(class)) == Some(class) && has_member(world, class, "_serializedATN")
        };
        world.application_roots(&[scope.from]).into_par_iter().flat_map_iter(in_root).filter(is_generated).collect()
    }

    /// It passes the version of its generator to the runtime.
    fn stamp_of(&self, scope: Scope, class: Item) -> Option<(u32, String)> {
        // A relocated parser has a runtime of its own.
        scope.world.code(class).references().find(|used| used.owner().as_str() == self.marker_class())?;
        scope.texts(class).into_iter().find_map(|text| {
            let minor: u32 = minor_line(&text)?.strip_prefix("4.")?.parse().ok()?;
            Some((if minor < 10 { 3 } else { 4 }, text))
        })
    }

    fn title(&self, release: &str) -> String {
        format!("The ANTLR runtime cannot read a parser that ANTLR {release} generated")
    }
}

/// A visitor gives ASM the level of the API that it was written for, and the compiler copies that constant in.
#[derive(Debug)]
pub struct VisitorApi;

/// ASM 4.0 did not test it.
const API_LEVELS: RangeInclusive<u32> = 5..=9;

impl Stamping for VisitorApi {
    fn marker_class(&self) -> &'static str {
        "org/objectweb/asm/Opcodes"
    }

    fn accepted_by(&self, world: &World, marker: Item) -> Option<RangeInclusive<u32>> {
        API_LEVELS.rev().find(|level| has_member(world, marker, &format!("ASM{level}"))).map(|newest| 0..=newest)
    }

    fn suspects(&self, scope: Scope, accepted: &RangeInclusive<u32>) -> Vec<Item> {
        const PACKAGE: &str = "org/objectweb/asm/";
        if accepted.contains(API_LEVELS.end()) {
            return Vec::new();
        }
        let world = scope.world;
        let passes_a_level = |used: Reference| {
            let owner = used.owner().as_str();
            owner.starts_with(PACKAGE)
                && ["Visitor", "Adapter", "Remapper"].iter().any(|ending| owner.ends_with(ending))
                && used.member().is_some_and(|member| member.is_constructor() && member.descriptor().starts_with("(I"))
        };
        let classes = live_classes(world, &world.application_roots(&[scope.from])).into_par_iter();
        classes.filter(|&class| world.code(class).references().any(passes_a_level)).collect()
    }

    /// One that has several chooses among them.
    fn stamp_of(&self, scope: Scope, class: Item) -> Option<(u32, String)> {
        let level_in = |class| {
            let constants = scope.integers(class);
            (4..=*API_LEVELS.end()).find(|level| constants.contains(&(level << 16)))
        };
        let outer = || scope.of(class).class(around_anonymous(scope.world.class_name(class))?);
        let level = level_in(class).or_else(|| level_in(outer()?))?;
        Some((level, format!("{level}.0")))
    }

    fn title(&self, release: &str) -> String {
        format!("ASM rejects a visitor that needs the API of ASM {release}")
    }
}
