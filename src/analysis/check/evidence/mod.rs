//! Establishes the facts that decide a broken reference's severity. The ordered table is in `rules`.

#[cfg(feature = "internals")]
pub mod ablation;
mod exposure;
mod fallback;
#[cfg(test)]
mod manual;
mod missing;
mod problem;
mod rules;
mod users;

pub use rules::{Rule, SHADOWED_COPY, VERSION_CHECK};
pub use users::WIDE_USE;

use super::CheckContext;
use super::severity::{Declared, Evidence, Gap};
use crate::analysis::dependencies::Dependencies;
use crate::link::{BrokenLink, Role};
use crate::world::RootId;
use foldhash::HashMap;
use missing::MissingLibrary;
use problem::Problem;
use rules::{RULES, Test, UNDECLARED};
use std::cell::OnceCell;
use users::Users;

/// Applies the rules to the broken references of one jar. Most are about a few packages, so it caches by package.
pub struct JarGrader<'s, 'w> {
    context: &'s CheckContext<'w>,
    root: RootId,
    dependencies: &'s Dependencies<'w>,
    /// The name of a rule to leave out, so that the benchmark can measure what it contributes.
    disabled_rule: Option<&'s str>,
    missing_packages: HashMap<&'static str, Problem>,
    matches: HashMap<Problem, Match>,
    users_of_missing: OnceCell<HashMap<&'static str, Users<'w>>>,
}

/// The first rule that applies, and the first that does not judge by a name.
#[derive(Clone, Copy)]
struct Match {
    rule: &'static Rule,
    without_names: &'static Rule,
}

impl<'s, 'w> JarGrader<'s, 'w> {
    pub fn new(context: &'s CheckContext<'w>, root: RootId) -> Self {
        Self {
            context,
            root,
            dependencies: context.dependencies(context.world.roots[root].loader),
            disabled_rule: None,
            missing_packages: HashMap::default(),
            matches: HashMap::default(),
            users_of_missing: OnceCell::new(),
        }
    }

    pub fn evidence(&mut self, link: &BrokenLink) -> Evidence {
        let problem = self.problem(link);
        let applies = |rule: &&Rule| matches!(rule.test, Test::Reference(applies) if applies(self, link, problem));
        let of_reference = self.rules().find(applies);
        let (gap, found) = match of_reference {
            // Such a rule says that the reference is never meant to link, whatever is wrong with it.
            Some(rule) if rule.declared == Declared::Optional => (Gap::Missing, Match { rule, without_names: rule }),
            Some(rule) => (self.gap(problem), Match { rule, without_names: rule }),
            None => (self.gap(problem), self.match_library(problem)),
        };
        let declared_by = |rule: &Rule| match rule.declared {
            Declared::Required if self.is_own() => Declared::Own,
            declared => declared,
        };
        Evidence {
            declared: declared_by(found.rule),
            declared_without_names: declared_by(found.without_names),
            is_guarded_by_name: self.is_guarded_by_name(link),
            ..Evidence::by_rule(found.rule, gap, self.exposure(link))
        }
    }

    /// For a reference that a shadowed copy would satisfy.
    pub fn evidence_of_shadowing(&self, link: &BrokenLink) -> Evidence {
        let evidence = Evidence::by_rule(&SHADOWED_COPY, Gap::Shadowed, self.exposure(link));
        if self.is_own() { Evidence { declared: Declared::Own, ..evidence } } else { evidence }
    }

    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        RULES.iter().filter(|rule| Some(rule.name) != self.disabled_rule)
    }

    fn match_library(&mut self, problem: Problem) -> Match {
        if let Some(&known) = self.matches.get(&problem) {
            return known;
        }
        let missing = match problem {
            Problem::MissingLibrary(package) => Some(MissingLibrary::new(self, package)),
            _ => None,
        };
        let mut matching = self.rules().filter(|rule| match (rule.test, problem, &missing) {
            (Test::Jar(applies), ..) => applies(self),
            (Test::Incompatible(applies), Problem::Incompatible(library), _) => applies(self, library),
            (Test::Missing(applies) | Test::MissingByName(applies), _, Some(missing)) => applies(missing),
            _ => false,
        });
        let is_by_name = |rule: &Rule| matches!(rule.test, Test::MissingByName(_));
        let rule = matching.next().unwrap_or(&UNDECLARED);
        let without_names = [rule].into_iter().chain(matching).find(|rule| !is_by_name(rule)).unwrap_or(&UNDECLARED);
        *self.matches.entry(problem).or_insert(Match { rule, without_names })
    }

    fn is_own(&self) -> bool {
        self.context.roles.is_own(self.root)
    }

    fn is_fat_jar(&self) -> bool {
        self.context.roles.of_root(self.root) == Role::FatJar
    }

    /// True if so many required libraries are missing that the packager must have left them out on purpose.
    fn is_in_trimmed_distribution(&self) -> bool {
        self.context.is_pruned(self.context.world.roots[self.root].loader)
    }
}
