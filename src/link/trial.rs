//! Simulates one edit of the class path, and links again only the classes that it can affect.

use super::broken::BrokenLink;
use super::linker::Linker;
use super::links::Links;
use super::referrers::names_in;
use crate::classfile::Usage;
use crate::facts::{ClassName, Member, Shape, Signature};
use crate::model::LoaderId;
use crate::model::name::{class_of_file, package_of};
use crate::resolve::find_class;
use crate::world::{Edit, Item, RootId, World};
use foldhash::{HashMap, HashSet};
use oxc_index::IndexVec;
use std::collections::{BTreeMap, BTreeSet};

/// The world before an edit, and the world after it.
pub struct Trial<'w> {
    base: &'w World,
    /// The world after the edit. It has roots only in the loaders that the edit concerns, and in their ancestors.
    pub world: World,
    /// The loaders whose answers may change.
    pub concerned: Vec<LoaderId>,
    /// For each root of `world`, the same root in `base`.
    origins: IndexVec<RootId, Option<RootId>>,
    /// The roots of `base` that are removed or moved.
    edited_roots: Vec<RootId>,
}

/// What an edit does to linking. Items are those of the world before it.
#[derive(Debug, Default)]
pub struct Relinked {
    /// Each class that is no longer loaded, with the one that is loaded instead.
    pub replaced: BTreeMap<Item, Option<Item>>,
    /// The references that link after the edit, as indexes into `Links::broken`.
    pub fixed: BTreeSet<usize>,
    pub new: Vec<BrokenLink>,
    /// Classes that still load, but belong to a version of their library that nothing uses any more.
    pub left_behind: HashSet<Item>,
}

impl<'w> Trial<'w> {
    /// Applies `edit`, which removes or moves `root`.
    pub fn new(base: &'w World, edit: Edit, root: RootId) -> Self {
        let target = if let Edit::Move { to, .. } = &edit { base.spec.loader_named(to) } else { None };
        let edited: Vec<LoaderId> = target.into_iter().chain([base.roots[root].loader]).collect();
        let is_concerned = |&loader: &LoaderId| edited.iter().any(|&edited| base.sees(loader, edited));
        let concerned: Vec<LoaderId> = base.loaders.indices().filter(is_concerned).collect();
        let world = base.narrowed(edit, &concerned);

        let origin = |id: RootId| {
            let placed = &world.roots[id];
            let like_it = |loader| base.root_of(loader, &placed.root.source);
            like_it(placed.loader).or_else(|| like_it(base.roots[root].loader))
        };
        let origins: IndexVec<RootId, Option<RootId>> = world.roots.indices().map(origin).collect();
        // Jars that a manifest names go wherever their jar goes.
        let names_others =
            base.roots[root].listing.as_ref().is_some_and(|listing| listing.header("Class-Path").is_some());
        let edited_roots =
            base.loaders[base.roots[root].loader].roots.clone().filter(|&id| names_others || id == root).collect();
        Self { base, world, concerned, origins, edited_roots }
    }

    /// The same file in the world before the edit. An edit adds no file, so there always is one.
    pub fn before(&self, item: Item) -> Item {
        Item { root: self.root_before(item.root).expect("a root that is read was there before"), ..item }
    }

    pub fn root_before(&self, root: RootId) -> Option<RootId> {
        self.origins[root]
    }

    /// The class that the loader of `class` finds under that name after the edit.
    pub fn stand_in(&self, class: Item) -> Option<Item> {
        find_class(&self.world, self.base.loader_of(class), ClassName::of(self.base.class_name(class)))
    }

    /// The broken links of the class that replaces `class`. `None` if the edit removes it.
    pub fn broken_links(&self, linker: &Linker, class: Item, verifies: bool) -> Option<Vec<BrokenLink>> {
        let stand_in = self.stand_in(class)?;
        let mut broken = linker.broken_links(stand_in);
        if verifies {
            broken.extend(linker.unverifiable_links(stand_in));
        }
        Some(broken.into_iter().map(|link| link.translated(|item| self.before(item))).collect())
    }

    pub fn relink(&self, links: &Links) -> Relinked {
        let base = self.base;
        let Changes { replaced, changed_api, changed_superclass } = self.changes();
        let is_concerned = |loader| self.concerned.contains(&loader);
        let mut affected = links.referrers(base, &links.with_subtypes(base, changed_api), is_concerned);
        affected.extend(replaced.keys().filter(|class| !base.roots[class.root].in_jdk));
        let assigning = links.assigning(base, &self.edited_roots, changed_superclass);
        affected.extend(assigning.iter().filter(|&&class| is_concerned(base.loader_of(class))));
        affected.sort_unstable();
        affected.dedup();

        let mut before: HashMap<Item, Vec<usize>> = HashMap::default();
        for root in affected.iter().map(|class| class.root).collect::<BTreeSet<_>>() {
            links.broken_in(root).for_each(|at| before.entry(links.broken[at].caller.class).or_default().push(at));
        }
        let linker = Linker::new(&self.world);
        let mut relinked = Relinked { replaced, ..Relinked::default() };
        for class in affected {
            let earlier = before.get(&class).map_or(&[][..], Vec::as_slice);
            let is_unverifiable = |&at: &usize| links.broken[at].is_the_verifiers();
            let verifies = assigning.binary_search(&class).is_ok() || earlier.iter().any(is_unverifiable);
            let later = self.broken_links(&linker, class, verifies).unwrap_or_default();
            let still_broken = Targets::of(later.iter());
            relinked.fixed.extend(earlier.iter().filter(|&&at| !still_broken.has(&links.broken[at])));
            let broken_before = Targets::of(earlier.iter().map(|&at| &links.broken[at]));
            // Not every class was verified before, so what it lacks may have been lacking all along.
            let was_absent = |link: &BrokenLink| {
                link.usage == Some(Usage::Verified) && find_class(base, base.loader_of(class), link.owner).is_none()
            };
            relinked.new.extend(later.into_iter().filter(|link| !broken_before.has(link) && !was_absent(link)));
        }
        relinked.left_behind = self.left_behind(links, &relinked);
        relinked
    }

    fn changes(&self) -> Changes {
        let base = self.base;
        let mut changes = Changes::default();
        let listings = self.edited_roots.iter().filter_map(|&root| base.roots[root].listing.as_deref());
        for name in listings.flat_map(|listing| listing.distinct().filter_map(|id| class_of_file(listing.name(id)))) {
            let name = ClassName::of(name);
            for &loader in &self.concerned {
                let (earlier, later) = (find_class(base, loader, name), find_class(&self.world, loader, name));
                let is_same_loader =
                    earlier.map(|item| base.loader_of(item)) == later.map(|item| self.world.loader_of(item));
                let later = later.map(|item| self.before(item));
                if earlier == later && is_same_loader {
                    continue;
                }
                changes.replaced.extend(earlier.map(|earlier| (earlier, later)));
                let [one, other] = [earlier, later].map(|item| base.class(item?).ok());
                if !is_same_loader || one.zip(other).is_none_or(|(one, other)| !links_alike(one, other)) {
                    changes.changed_api.insert(name);
                }
                if one.zip(other).is_some_and(|(one, other)| one.superclass != other.superclass) {
                    changes.changed_superclass.insert(name);
                }
            }
        }
        changes
    }

    /// The unused classes of a library version that the edit shadows. Those that only this version has still load,
    /// but matter only if code outside the library refers to them.
    fn left_behind(&self, links: &Links, relinked: &Relinked) -> HashSet<Item> {
        let base = self.base;
        let shadowed_packages: HashSet<(RootId, &str)> =
            relinked.replaced.keys().map(|&class| (class.root, package_of(base.class_name(class)))).collect();
        let mut shadowed_roots: BTreeSet<RootId> = relinked.new.iter().map(|link| link.caller.class.root).collect();
        shadowed_roots.retain(|&root| shadowed_packages.iter().any(|&(shadowed, _)| shadowed == root));
        let winners: BTreeSet<RootId> = relinked.replaced.values().flatten().map(|class| class.root).collect();
        // A newer version may add packages, which then lie below one that both have.
        let is_in_library = |class: &Item| {
            let mut packages =
                std::iter::successors(Some(base.class_name(*class)), |name| Some(name.rsplit_once('/')?.0));
            packages.any(|package| shadowed_packages.contains(&(class.root, package)))
        };
        let remaining =
            shadowed_roots.iter().filter(|root| !winners.contains(root)).flat_map(|&root| links.classes_of(root));
        let remaining = remaining.copied().filter(|class| !relinked.replaced.contains_key(class)).filter(is_in_library);
        let mut unused: HashMap<ClassName, Item> =
            remaining.map(|class| (ClassName::of(base.class_name(class)), class)).collect();

        let mut users =
            links.referrers(base, &unused.keys().copied().collect(), |loader| self.concerned.contains(&loader));
        let is_in_shadowed_version = |user: &Item| shadowed_roots.contains(&user.root) && is_in_library(user);
        users.retain(|user| !relinked.replaced.contains_key(user) && !is_in_shadowed_version(user));
        while let Some(user) = users.pop() {
            users.extend(names_in(base, user).filter_map(|name| unused.remove(&name)));
        }
        unused.into_values().collect()
    }
}

#[derive(Default)]
struct Changes {
    replaced: BTreeMap<Item, Option<Item>>,
    /// Names whose class now looks different to its users, or is removed or added.
    changed_api: HashSet<ClassName>,
    /// Names whose class now has another superclass.
    changed_superclass: HashSet<ClassName>,
}

/// The classes and members that a set of broken links refers to.
struct Targets(HashSet<(ClassName, Option<Signature>)>);

impl Targets {
    fn of<'a>(links: impl Iterator<Item = &'a BrokenLink>) -> Self {
        Self(links.map(|link| (link.owner, link.member)).collect())
    }

    /// True if the link's member, or its whole class, is among them.
    fn has(&self, link: &BrokenLink) -> bool {
        self.0.contains(&(link.owner, link.member)) || self.0.contains(&(link.owner, None))
    }
}

/// True if whatever links against one copy of a class links against the other.
pub fn links_alike(one: &Shape, other: &Shape) -> bool {
    let is_in_other =
        |member: &Member| other.member(member.signature).is_some_and(|twin| twin.flags.links_like(member.flags));
    one.flags.links_like(other.flags)
        && (one.name, one.major, one.minor, one.superclass) == (other.name, other.major, other.minor, other.superclass)
        && (one.nest_host, one.interfaces()) == (other.nest_host, other.interfaces())
        && one.members.len() == other.members.len()
        && one.members.iter().all(is_in_other)
}
