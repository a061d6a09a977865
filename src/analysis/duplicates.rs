//! Names that more than one root contains, grouped by those roots and graded by what they cause.

use super::check::checks::HIDDEN_BY_JDK;
use super::check::checks::different_code::DIFFERENT_CODE;
use super::check::{Finding, Severity, analyse_with_groups};
use super::code::{CodeComparison, Comparisons};
use super::contest::{ContestedLink, Rivalry, contested_links, suspects_for_the_verifier};
use super::likeness::{Relation, relation};
use crate::link::{Linker, Links, Progress};
use crate::model::name::simple_name;
use crate::model::{APP, Kind, LoaderId, Name};
use crate::resolve::{contest, copies_in_loader, find, is_a_guess};
use crate::world::{Item, RootId, World};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Files that describe their own jar, and those of which every copy is read.
const NEVER_SHADOWED: &str = "manifest.mf index.list dependencies about.html about.properties package.html \
    overview.html module-info.class plugin.xml plugin.properties git.properties beans.xml web-fragment.xml \
    spring.factories spring.handlers spring.schemas spring.tooling spring.components spring.provides reference.conf \
    log4j2plugins.dat io.netty.versions.properties rootdoc.txt .gitkeep .keep";
const LEGAL_FILES: [&str; 8] =
    ["licen", "notice", "readme", "copying", "copyright", "changelog", "authors", "third-party"];
const MERGED_FOLDERS: [&str; 7] =
    ["maven/", "services/", "native-image/", "spring/", "proguard/", "versions/", "spring-"];
const SIGNATURE_ENDINGS: [&str; 5] = [".sf", ".rsa", ".dsa", ".ec", ".kotlin_module"];
const CONFIGURATION_ENDINGS: [&str; 8] = [".xml", ".properties", ".yml", ".yaml", ".conf", ".json", ".cfg", ".ini"];

/// What the choice of a copy can do, worst first. Whether it will is a matter of the group's finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// A reference links with one copy and not with another.
    Breaks,
    /// The copies differ in their API or their code, or are different configuration files.
    Risky,
    Harmless,
}

#[derive(Debug, Clone)]
pub struct Duplicate {
    pub kind: Kind,
    pub winner: Item,
    /// In the order of the group's roots.
    pub shadowed: Vec<(Item, Relation)>,
    /// How the winner's code compares with that of each shadowed copy. Empty for a resource.
    pub code: Vec<CodeComparison>,
}

impl Duplicate {
    pub fn name(&self, world: &World) -> Name {
        Name::of_file(world.file_name(self.winner))
    }

    pub fn relation(&self) -> Relation {
        self.shadowed.iter().map(|&(_, relation)| relation).max().unwrap_or(Relation::Identical)
    }

    pub fn code_in(&self, root: RootId) -> Option<&CodeComparison> {
        self.code.get(self.shadowed.iter().position(|(copy, _)| copy.root == root)?)
    }

    pub fn has_different_code(&self) -> bool {
        self.code.iter().any(|code| matches!(code, CodeComparison::Differs(_)))
    }

    pub fn has_unknown_code(&self) -> bool {
        self.code.contains(&CodeComparison::Unknown)
    }
}

#[derive(Debug, Clone)]
pub struct Group {
    pub from: LoaderId,
    /// The winner first.
    pub roots: Vec<RootId>,
    /// The most different first.
    pub members: Vec<Duplicate>,
    pub harm: Harm,
    /// Only directory order puts the winner first.
    pub order_sensitive: bool,
    /// Another loader uses its own copy, so that both are loaded.
    pub defined_twice: bool,
    /// The references that fail now, then those that would in another order.
    pub breaks: Vec<ContestedLink>,
    /// The worst error or warning that these copies cause.
    pub finding: Option<Box<Finding>>,
}

impl Group {
    pub fn count(&self, wanted: impl Fn(&Duplicate) -> bool) -> usize {
        self.members.iter().filter(|member| wanted(member)).count()
    }

    pub fn severity(&self) -> Severity {
        self.finding.as_ref().map_or(Severity::Note, |finding| finding.severity)
    }

    pub fn is_harmless(&self) -> bool {
        self.harm == Harm::Harmless && self.finding.is_none()
    }

    fn has_classes(&self) -> bool {
        self.members[0].kind == Kind::Class
    }

    fn causes(&self, world: &World, finding: &Finding) -> bool {
        let winner = self.roots[0];
        if finding.kind == &DIFFERENT_CODE {
            return finding.roots[0] == winner
                && self.roots.contains(&finding.roots[1])
                && self.members.iter().any(|member| is_a_subject(world, member, finding));
        }
        let pair = match (finding.choice, finding.versus, &finding.roots[..]) {
            (Some(choice), ..) => [choice.wanted, choice.unwanted],
            (_, Some(_), &[one, other, ..]) => [one, other],
            (_, _, &[jar]) if finding.kind == &HIDDEN_BY_JDK && world.roots[winner].in_jdk => [winner, jar],
            _ => return false,
        };
        if !pair.contains(&winner) || !pair.iter().all(|root| self.roots.contains(root)) {
            return false;
        }
        let has_its_name = || self.members.iter().any(|member| Some(member.name(world)) == finding.name);
        if finding.link.is_none() {
            return self.has_classes() || has_its_name();
        }
        // The same two jars may be in several groups, of which only some have the classes that fail.
        let is_of_the_pair = |found: &ContestedLink| [found.working.root, found.failing.root] == pair;
        self.breaks.iter().any(is_of_the_pair) || (world.descends_from(self.from, finding.from) && has_its_name())
    }
}

fn is_a_subject(world: &World, member: &Duplicate, finding: &Finding) -> bool {
    member.has_different_code() && finding.subjects.contains(&member.name(world).to_string())
}

/// Graded by comparing the copies alone, which is quick.
pub fn groups(world: &World, from: LoaderId, comparisons: &Comparisons) -> Vec<Group> {
    // Among loaders that are not modelled, nothing is known to shadow anything.
    let from = world.modelled(&[from])[0];
    let repeated = world.index.repeated();
    let repeats_in = |root: RootId| {
        world.roots[root]
            .source_id
            .into_iter()
            .flat_map(|source| &repeated[source])
            .map(move |&entry| Item { root, entry })
    };
    // A server's hundreds of loaders would each repeat the duplicates of their common ancestors.
    let is_minor = world.is_minor(from) && from > APP;
    let roots = if is_minor { world.loaders[from].roots.clone().collect() } else { world.application_roots(&[from]) };
    let mut files: Vec<&str> = roots.into_iter().flat_map(repeats_in).map(|item| world.file_name(item)).collect();
    files.par_sort_unstable();
    files.dedup();
    let duplicate = |file: &str| {
        let name = Name::of_file(file);
        let visible_copies = || {
            world
                .spec
                .ancestry(from)
                .map(|loader| copies_in_loader(world, loader, name.kind, &name.path).len())
                .sum::<usize>()
        };
        if (name.kind == Kind::Resource && !can_shadow(&name.path))
            || (world.is_predictable(from) && !world.is_in_graph(from) && visible_copies() < 2)
            || is_a_guess(world, from, name.kind, &name.path)
        {
            return None;
        }
        let (winner, mut others) = contest(world, from, name.kind, &name.path);
        let winner = winner?;
        others.retain(|other| !(world.roots[other.root].in_jdk && world.roots[winner.root].in_jdk));
        let shadowed: Vec<_> =
            others.into_iter().map(|other| (other, relation(world, name.kind, winner, other))).collect();
        let code_of = |&(other, relation): &(Item, Relation)| match relation {
            Relation::Identical => CodeComparison::Same,
            _ => comparisons.of(world, winner, other),
        };
        let code = shadowed.iter().filter(|_| name.kind == Kind::Class).map(code_of).collect();
        (!shadowed.is_empty()).then_some(Duplicate { kind: name.kind, winner, shadowed, code })
    };
    let duplicates: Vec<Duplicate> = files.into_par_iter().filter_map(duplicate).collect();
    let mut by_roots: BTreeMap<Vec<RootId>, Vec<Duplicate>> = BTreeMap::new();
    for duplicate in duplicates {
        let roots = [duplicate.winner.root].into_iter().chain(duplicate.shadowed.iter().map(|(item, _)| item.root));
        by_roots.entry(roots.collect()).or_default().push(duplicate);
    }
    let mut groups: Vec<Group> =
        by_roots.into_par_iter().map(|(roots, members)| group(world, from, roots, members)).collect();
    sort(&mut groups);
    groups
}

/// For each initiating loader in turn.
pub fn groups_of_all(world: &World, initiators: &[LoaderId], comparisons: &Comparisons) -> Vec<Group> {
    world.index.repeated();
    initiators.par_iter().flat_map_iter(|&from| groups(world, from, comparisons)).collect()
}

/// Graded by the findings of `check`, for which every class is read unless the copies cannot matter.
pub fn ranked(world: &World, initiators: &[LoaderId], progress: &Progress) -> Vec<Group> {
    let groups = groups_of_all(world, initiators, &Comparisons::default());
    if groups.iter().all(|group| group.is_harmless() && !group.has_classes()) {
        return groups;
    }
    analyse_with_groups(world, initiators, Some(groups), progress).unwrap_or_default().groups
}

/// Gives each group the severity of the worst finding that it causes, so that `dups` and `check` agree.
/// `findings` are sorted, the worst first.
pub(super) fn grade(world: &World, groups: &mut [Group], findings: &[Finding]) {
    for group in groups.iter_mut() {
        let mut serious = findings.iter().take_while(|finding| finding.severity != Severity::Note);
        group.finding = serious.find(|finding| group.causes(world, finding)).cloned().map(Box::new);
        if let Some(finding) = group.finding.as_ref().filter(|finding| finding.kind == &DIFFERENT_CODE) {
            group.members.sort_by_cached_key(|member| !is_a_subject(world, member, finding));
        }
    }
    groups.chunk_by_mut(|a, b| a.from == b.from).for_each(sort);
}

fn rivalries(world: &World, groups: &[Group]) -> BTreeSet<Rivalry> {
    let classes = groups.iter().flat_map(|group| &group.members).filter(|member| member.kind == Kind::Class);
    classes.flat_map(|member| Rivalry::all_of(world, member.winner, &member.shadowed)).collect()
}

/// Adds to `links` what the verifier rejects in `suspects`, and in the users of copies that differ in superclass.
pub(super) fn verify_rivals(
    linker: &Linker,
    links: &mut Links,
    groups: &[Group],
    suspects: Vec<Item>,
) -> BTreeSet<Rivalry> {
    let rivalries = rivalries(linker.world, groups);
    links.verify(
        linker,
        suspects_for_the_verifier(linker.world, links, &rivalries).into_iter().chain(suspects).collect(),
    );
    rivalries
}

/// Gives each group the references that depend on its winner, sorts the groups again, and returns all those references.
pub(super) fn rank(
    linker: &Linker,
    links: &Links,
    rivalries: &BTreeSet<Rivalry>,
    groups: &mut [Group],
    progress: &Progress,
) -> Vec<ContestedLink> {
    let world = linker.world;
    let contested = contested_links(linker, links, rivalries, progress);
    let mut by_winner: HashMap<Item, Vec<&ContestedLink>> = HashMap::default();
    for found in contested.iter().filter(|found| !found.is_in_the_copy()) {
        by_winner.entry(if found.is_now() { found.failing } else { found.working }).or_default().push(found);
    }
    for group in groups.iter_mut() {
        let mut seen = HashSet::default();
        let is_its_own = |found: &&&ContestedLink| {
            let caller = found.link.caller.class;
            world.sees(group.from, world.loader_of(caller))
                && seen.insert((caller, found.link.owner, found.link.member, found.failing))
        };
        let decided = group.members.iter().filter_map(|member| by_winner.get(&member.winner)).flatten();
        let mut breaks: Vec<ContestedLink> = decided.filter(is_its_own).map(|&found| found.clone()).collect();
        breaks.sort_by_key(|found| found.link.caller.class);
        // One from each calling jar before a second from any.
        let mut seen: BTreeMap<RootId, usize> = BTreeMap::new();
        breaks.sort_by_cached_key(|found| {
            (!found.is_now(), *seen.entry(found.link.caller.class.root).and_modify(|times| *times += 1).or_default())
        });
        if !breaks.is_empty() {
            group.harm = Harm::Breaks;
        }
        group.breaks = breaks;
    }
    groups.chunk_by_mut(|a, b| a.from == b.from).for_each(sort);
    contested
}

fn sort(groups: &mut [Group]) {
    groups.sort_by_cached_key(|group| {
        let is_now = group.breaks.iter().any(|found| found.is_now());
        let callers: BTreeSet<RootId> = group.breaks.iter().map(|found| found.link.caller.class.root).collect();
        let api = group.count(|member| member.relation() == Relation::Api);
        let weight = (is_now, callers.len(), api, group.count(Duplicate::has_different_code), group.members.len());
        (group.severity(), group.harm, std::cmp::Reverse(weight), group.roots.clone())
    });
}

fn group(world: &World, from: LoaderId, roots: Vec<RootId>, mut members: Vec<Duplicate>) -> Group {
    members.sort_by_key(|member| {
        let difference = (member.relation(), member.has_different_code());
        (member.kind, std::cmp::Reverse(difference), world.file_name(member.winner))
    });
    let is_risky = |member: &Duplicate| match member.kind {
        Kind::Class => member.relation() == Relation::Api || member.has_different_code() || member.has_unknown_code(),
        Kind::Resource => {
            let file = world.file_name(member.winner);
            member.relation() != Relation::Identical
                && CONFIGURATION_ENDINGS.iter().any(|ending| file.ends_with(ending))
        }
    };
    let is_loaded_too = |member: &Duplicate| {
        member.kind == Kind::Class
            && member.shadowed.iter().any(|&(copy, _)| {
                world.loader_of(copy) != world.loader_of(member.winner)
                    && find(world, world.loader_of(copy), Kind::Class, world.class_name(copy)) == Some(copy)
            })
    };
    Group {
        from,
        harm: if members.iter().any(is_risky) { Harm::Risky } else { Harm::Harmless },
        order_sensitive: roots[1..].iter().any(|&other| world.order_is_fragile(roots[0], other)),
        defined_twice: members.iter().any(is_loaded_too),
        breaks: Vec::new(),
        finding: None,
        roots,
        members,
    }
}

/// False for a resource whose copies do not compete: they describe their own jar, or all of them are read.
pub fn can_shadow(path: &str) -> bool {
    let path = path.to_lowercase();
    let file = simple_name(&path);
    let is_legal_file = LEGAL_FILES.iter().any(|word| file.contains(word) || path.starts_with(word));
    let is_metadata = path.strip_prefix("meta-inf/").is_some_and(|rest| {
        MERGED_FOLDERS.iter().chain(&LEGAL_FILES).any(|folder| rest.starts_with(folder))
            || SIGNATURE_ENDINGS.iter().any(|ending| rest.ends_with(ending))
    });
    !(file.is_empty() || is_legal_file || is_metadata || NEVER_SHADOWED.split(' ').any(|name| name == file))
}
