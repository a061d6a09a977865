//! Divides one root's packages among the libraries that it bundles. It does not decide which copy is loaded.
//!
//! The evidence, strongest first: the packages of well-known libraries, the classes of another jar
//! on the class path, the names in its Maven metadata, and a domain name inside a package's name.

use super::Form;
use super::known::{KNOWN, Known};
use super::naming;
use super::originals::Originals;
use crate::facts::{Artifact, Identity};
use crate::model::name::{class_of_file, dotted, package_of, simple_name};
use crate::source::search::CLASS_FOLDERS;
use crate::source::{EntryId, Key, Listing};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Each package, as `a/b`, with its classes.
pub type Packages<'w> = BTreeMap<&'w str, Vec<EntryId>>;

/// A bundled library.
pub struct Part<'w> {
    pub artifact: Artifact,
    pub form: Form,
    /// Empty where only its metadata tells of it.
    pub packages: Packages<'w>,
}

pub struct Contents<'w> {
    listing: &'w Listing,
    pub artifact: Artifact,
    /// The well-known library whose classes are all that the jar holds, where the jar has another name.
    pub resembles: Option<Artifact>,
    /// A folder is no library itself, so all that is recognised in it is a part.
    is_folder: bool,
    /// The packages that no part has claimed.
    pub own: Packages<'w>,
    pub parts: Vec<Part<'w>>,
    /// Libraries that the metadata names, and that have no part yet.
    declared: Vec<Artifact>,
}

/// Packages that copy another jar's.
pub struct Twin<'w> {
    artifact: Artifact,
    form: Form,
    packages: Vec<&'w str>,
}

/// What one root has in common with another jar, counted in classes.
#[derive(Default)]
struct Overlap<'w> {
    shared: usize,
    in_the_original: usize,
    packages: Vec<&'w str>,
}

impl<'w> Contents<'w> {
    /// With the well-known libraries taken out. `finish` finds the others.
    pub fn of_jar(listing: &'w Listing, identity: Identity) -> Self {
        Self::start(listing, identity, false)
    }

    pub fn of_folder(listing: &'w Listing) -> Self {
        Self::start(listing, Identity { embedded: Artifact::all_declared_in(listing), ..Identity::default() }, true)
    }

    fn start(listing: &'w Listing, identity: Identity, is_folder: bool) -> Self {
        let mut own = Packages::new();
        for id in listing
            .distinct()
            .filter(|&id| listing.variants(listing.key(id)).any(|same| listing.version(same).is_none()))
        {
            // A WAR's own classes are a root, or a find, of their own.
            let is_in_class_folder =
                |class: &&str| !is_folder && CLASS_FOLDERS.iter().any(|folder| class.starts_with(folder));
            if let Some(class) = class_of_file(listing.name(id)).filter(|class| !is_in_class_folder(class)) {
                own.entry(package_of(class)).or_default().push(id);
            }
        }
        let Identity { artifact, embedded } = identity;
        let mut contents =
            Self { listing, artifact, resembles: None, is_folder, own, parts: Vec::new(), declared: embedded };
        contents.take_known();
        contents
    }

    /// The simple names of its own classes in a package.
    pub fn classes_in(&self, package: &str) -> impl Iterator<Item = &'w str> {
        let (listing, classes) = (self.listing, self.own.get(package).into_iter().flatten());
        classes.filter_map(move |&id| class_of_file(listing.name(id))).map(simple_name)
    }

    pub fn is_one_library(&self) -> bool {
        self.artifact.version.is_some() && self.parts.iter().all(|part| part.form == Form::Relocated)
    }

    fn has_class(&self, package: &str, class: &str) -> bool {
        self.listing.variants(Key::class(&format!("{package}/{class}"))).next().is_some()
    }

    fn take_known(&mut self) {
        let mut tops = self.renamed_tops();
        tops.extend(self.intact_tops());
        let mut claims: BTreeMap<&str, Vec<&'w str>> = BTreeMap::new();
        for &package in self.own.keys() {
            let top = enclosing(package).find(|top| tops.contains_key(top));
            if let Some(top) = top.filter(|top| !self.is_a_siblings(&package[top.len()..], tops[top])) {
                claims.entry(top).or_default().push(package);
            }
        }
        claims.retain(|top, _| tops[top].artifact.name != self.artifact.name);
        for (top, packages) in claims {
            let known = tops[top];
            let form = if top == known.package { Form::Embedded } else { Form::Relocated };
            let is_the_whole_jar = form == Form::Embedded && self.parts.is_empty() && packages.len() == self.own.len();
            match is_the_whole_jar && !self.is_folder && !self.is_declared(known) {
                true if self.artifact.version.is_none() => self.artifact = known.artifact.clone(),
                true => self.resembles = Some(known.artifact.clone()),
                false => self.add_part(known.artifact.clone(), form, &packages),
            }
        }
        let own_row = tops.values().find(|known| known.artifact.name == self.artifact.name);
        self.artifact.group = self.artifact.group.take().or_else(|| own_row?.artifact.group.clone());
    }

    fn is_declared(&self, known: &Known) -> bool {
        self.declared.iter().any(|declared| declared.is_same_library(&known.artifact))
    }

    /// `org/slf4j/simple` is not slf4j-api's where the metadata names slf4j-simple.
    fn is_a_siblings(&self, below_top: &str, known: &Known) -> bool {
        let Some(next) = below_top.split('/').nth(1) else { return false };
        let is_sibling = |other: &&Artifact| other.group == known.artifact.group && other.name != known.artifact.name;
        self.declared.iter().filter(is_sibling).any(|sibling| sibling.name.rsplit('-').next() == Some(next))
    }

    /// The top packages whose names end in a known library's, with or without a prefix.
    fn intact_tops(&self) -> BTreeMap<&'w str, &'static Known> {
        let candidates: BTreeSet<&'w str> = self.own.keys().flat_map(|package| enclosing(package)).collect();
        let recognise = |top: &'w str| {
            let rows = KNOWN.iter().filter(|known| prefix_before(top, &known.package).is_some());
            let evidence = |known: &'static Known| {
                let is_own = known.artifact.name == self.artifact.name;
                let markers = known.markers.iter().filter(|marker| self.has_class(top, marker)).count();
                // Shading often drops unused classes, and nothing else puts a whole package name behind a prefix.
                let is_moved_whole = top != known.package && known.package.contains('/');
                let is_enough = is_own || self.is_declared(known) || markers > 0 || is_moved_whole;
                is_enough.then_some(((is_own, self.is_declared(known), markers), known))
            };
            // Of equals, `max_by_key` takes the last, and the usual owner is the first.
            Some((top, rows.rev().filter_map(evidence).max_by_key(|(evidence, _)| *evidence)?.1))
        };
        candidates.into_iter().filter_map(recognise).collect()
    }

    /// The top packages, of any name, that hold all the markers of a known library.
    fn renamed_tops(&self) -> BTreeMap<&'w str, &'static Known> {
        let mut by_marker: foldhash::HashMap<&str, Vec<&'static Known>> = Default::default();
        for known in KNOWN.iter() {
            by_marker.entry(simple_name(&known.markers[0])).or_default().push(known);
        }
        let listing = self.listing;
        let mut tops = BTreeMap::new();
        for class in self.own.values().flatten().filter_map(|&id| class_of_file(listing.name(id))) {
            for &known in by_marker.get(simple_name(class)).into_iter().flatten() {
                let top = prefix_before(class, &known.markers[0]).map(|prefix| prefix.trim_end_matches('/'));
                if let Some(top) = top.filter(|top| known.markers.iter().all(|marker| self.has_class(top, marker))) {
                    tops.entry(top).or_insert(known);
                }
            }
        }
        tops
    }

    /// The other jars of which it holds at least half, under their own names or behind a prefix.
    pub fn twins(&self, originals: &Originals<'_, 'w>) -> Vec<Twin<'w>> {
        let mut overlaps: BTreeMap<(&Artifact, &str), Overlap> = BTreeMap::new();
        for (&package, classes) in &self.own {
            for name in endings(package) {
                let others = originals.candidates(name, self.classes_in(package)).into_iter();
                for other in others.filter(|other| other.artifact.name != self.artifact.name) {
                    let shared = self.classes_in(package).filter(|class| other.has_class(name, class)).count();
                    // Two libraries may merely share a package, and a few classes in it.
                    if shared * 2 >= classes.len() {
                        let prefix = &package[..package.len() - name.len()];
                        let overlap = overlaps.entry((&other.artifact, prefix)).or_default();
                        overlap.shared += shared;
                        overlap.in_the_original = other.own.values().map(Vec::len).sum();
                        overlap.packages.push(package);
                    }
                }
            }
        }
        let mut twins = Vec::new();
        for ((original, prefix), Overlap { shared, in_the_original, packages }) in overlaps {
            let is_bundled = !prefix.is_empty() || packages.len() < self.own.len() || !self.parts.is_empty();
            if shared * 2 >= in_the_original && is_bundled {
                let form = if prefix.is_empty() { Form::Embedded } else { Form::Relocated };
                twins.push(Twin { artifact: Artifact { version: None, ..original.clone() }, form, packages });
            }
        }
        twins
    }

    pub fn finish(&mut self, twins: Vec<Twin<'w>>) {
        for twin in twins {
            self.add_part(twin.artifact, twin.form, &twin.packages);
        }
        self.give_versions();
        self.take_declared();
        self.take_unnamed();
        self.parts.sort_by(|one, other| one.artifact.name.cmp(&other.artifact.name));
    }

    fn add_part(&mut self, artifact: Artifact, form: Form, packages: &[&'w str]) {
        let packages: Packages = packages.iter().filter_map(|package| self.own.remove_entry(package)).collect();
        if !packages.is_empty() {
            self.parts.push(Part { artifact, form, packages });
        }
    }

    /// A jar has one metadata file for a library, however many copies it holds. Shading tools write
    /// the jars that they merge one after another, so the file lies beside the copy that it came with.
    fn give_versions(&mut self) {
        let mut by_name: HashMap<String, Vec<&mut Part>> = HashMap::new();
        for part in &mut self.parts {
            by_name.entry(part.artifact.name.clone()).or_default().push(part);
        }
        for declared in std::mem::take(&mut self.declared) {
            let distance = |part: &&mut &mut Part| {
                let group = declared.group.as_deref().unwrap_or_default();
                let file = self.listing.find(&format!("META-INF/maven/{group}/{}/pom.properties", declared.name));
                part.packages.values().flatten().map(|class| class.raw().abs_diff(file.unwrap_or_default().raw())).min()
            };
            let namesakes = by_name.get_mut(&declared.name).into_iter().flatten();
            match namesakes.filter(|part| part.artifact.is_same_library(&declared)).min_by_key(distance) {
                Some(part) => part.artifact = declared,
                None => self.declared.push(declared),
            }
        }
    }

    /// Gives each package to the library in the metadata that it sounds most like.
    fn take_declared(&mut self) {
        let declared = std::mem::take(&mut self.declared);
        if declared.is_empty() {
            return;
        }
        let (libraries, mut claims) = (naming::Libraries::new(&declared), vec![Vec::new(); declared.len()]);
        for &package in self.own.keys() {
            // A prefix usually holds the name of the jar that added it, and says nothing about the library behind it.
            let prefix = naming::split_relocated(package).map_or("", |(prefix, _)| prefix);
            let own_fit = naming::fit(package, &self.artifact).filter(|_| prefix.is_empty());
            if let Some((_, at)) = libraries.best_fit(&package[prefix.len()..]).filter(|(fit, _)| Some(*fit) > own_fit)
            {
                claims[at].push(package);
            }
        }
        let mut relocations = Relocations::of(self);
        for (artifact, packages) in declared.into_iter().zip(claims) {
            let is_relocated = relocations.groups.contains(&artifact.group)
                || packages.first().map_or(relocations.is_complete(), |first| naming::is_relocated(first, &artifact));
            let form = if is_relocated { Form::Relocated } else { Form::Embedded };
            let packages = packages.iter().filter_map(|package| self.own.remove_entry(package)).collect();
            let part = Part { artifact, form, packages };
            relocations.add(&part);
            self.parts.push(part);
        }
    }

    /// What is plainly relocated, and of no library that we can name, goes by its former package.
    fn take_unnamed(&mut self) {
        let mut claims: BTreeMap<(&str, &str), Vec<&'w str>> = BTreeMap::new();
        for &package in self.own.keys() {
            let Some((prefix, name)) = naming::split_relocated(package) else { continue };
            let shorter = enclosing(name).find(|name| claims.contains_key(&(prefix, name)));
            claims.entry((prefix, shorter.unwrap_or(name))).or_default().push(package);
        }
        for ((_, name), packages) in claims {
            self.add_part(Artifact { name: dotted(name), ..Artifact::default() }, Form::Relocated, &packages);
        }
    }
}

/// What the parts that were found so far say about one whose own packages say nothing.
#[derive(Default)]
struct Relocations<'w> {
    /// The groups with a relocated part. A group's libraries share their packages' prefix, so they move together.
    groups: BTreeSet<Option<String>>,
    /// The forms of the parts that have packages.
    forms: BTreeSet<Form>,
    /// The unclaimed packages that do not look relocated.
    in_place: BTreeSet<&'w str>,
}

impl<'w> Relocations<'w> {
    fn of(contents: &Contents<'w>) -> Self {
        let in_place = contents.own.keys().copied().filter(|own| !naming::is_relocated(own, &Artifact::default()));
        let mut relocations = Self { in_place: in_place.collect(), ..Self::default() };
        contents.parts.iter().for_each(|part| relocations.add(part));
        relocations
    }

    fn add(&mut self, part: &Part<'w>) {
        self.groups.extend((part.form == Form::Relocated).then(|| part.artifact.group.clone()));
        self.forms.extend((!part.packages.is_empty()).then_some(part.form));
        for package in part.packages.keys() {
            self.in_place.remove(package);
        }
    }

    /// True if all that the jar holds is relocated.
    fn is_complete(&self) -> bool {
        self.forms.iter().eq(&[Form::Relocated]) && self.in_place.is_empty()
    }
}

/// `a/b/c`, `a/b`, `a`.
pub fn enclosing(package: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(package), |package| Some(package.rsplit_once('/')?.0))
}

/// `a/b/c`, then `b/c`. One part alone would match by chance.
fn endings(package: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(package), |package| Some(package.split_once('/')?.1).filter(|rest| rest.contains('/')))
}

/// What comes before `ending`, if that is nothing or whole parts.
fn prefix_before<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    path.strip_suffix(ending).filter(|prefix| prefix.is_empty() || prefix.ends_with('/'))
}
