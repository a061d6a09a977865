//! How likely people are to mean a class, whatever they typed.
//!
//! Reading every class would take a hundred times as long as listing them. So use is estimated from a few hundred
//! classes, spread over the jars, and from the packages that manifests import.

use crate::classfile::class_constants;
use crate::model::name::{class_of_file, package_of};
use crate::model::{Module, Source};
use crate::source::EntryId;
use crate::source::Listing;
use crate::world::{Item, RootId, World};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::ops::Range;

const SAMPLED_CLASSES: usize = 400;
/// The sizes of classes worth sampling: large enough to use other classes, and small enough to read quickly.
const TELLING_SIZES: Range<u32> = 4_000..16_000;
/// Parts of a package name that mark it as internal.
const PRIVATE: [&str; 8] = ["internal", "impl", "shaded", "shade", "thirdparty", "repackaged", "relocated", "vendor"];

// What each doubling of the jars that use it adds.
const PER_CLASS_USE: f32 = 900.0;
const PER_PACKAGE_USE: f32 = 450.0;
const MAX_DOUBLINGS: f32 = 5.0;
/// The bonus for each doubling of a class's size. Of two equal matches, people more often mean the larger class.
const PER_DOUBLED_SIZE: i32 = 110;
const PER_LETTER: i32 = 30;
const PER_LEVEL: i32 = 220;
const NOT_FOR_OTHERS: i32 = 1_800;

/// How many jars were seen to use each class and each package.
#[derive(Default)]
pub struct Popularity {
    classes: HashMap<String, u32>,
    packages: HashMap<String, u32>,
}

/// Whether it is a part of the JDK that applications are not meant to use.
pub fn is_jdk_internal(world: &World, root: RootId, package: &str) -> bool {
    match world.module_of(root) {
        _ if !world.roots[root].in_jdk => false,
        Some(module) => !module.exports_to(package, Module::UNNAMED),
        None => ["sun/", "com/sun/", "jdk/"].iter().any(|start| package.starts_with(start)),
    }
}

impl Popularity {
    pub fn of(world: &World) -> Self {
        let uses: Vec<_> = samples(world)
            .into_par_iter()
            .with_max_len(1)
            .filter_map(|(root, sample)| uses_of(world, root, sample))
            .collect();
        let mut popularity = Self::default();
        for (classes, packages) in uses {
            classes.into_iter().for_each(|class| *popularity.classes.entry(class).or_default() += 1);
            packages.into_iter().for_each(|package| *popularity.packages.entry(package).or_default() += 1);
        }
        popularity
    }

    pub fn of_package(&self, world: &World, root: RootId, package: &str) -> i32 {
        let is_private =
            package.split('/').any(|part| PRIVATE.contains(&part)) || is_jdk_internal(world, root, package);
        let levels = package.split('/').count().min(10) as i32;
        worth(self.packages.get(package), PER_PACKAGE_USE) - levels * PER_LEVEL - i32::from(is_private) * NOT_FOR_OTHERS
    }

    /// The popularity of a class. `size` is in bytes, and zero if the listing does not have it.
    pub fn of_class(&self, name: &str, letters: usize, size: u32) -> i32 {
        let doublings = (size >> 8).max(1).ilog2().min(8) as i32;
        worth(self.classes.get(name), PER_CLASS_USE) + doublings * PER_DOUBLED_SIZE
            - letters.min(100) as i32 * PER_LETTER
    }
}

fn worth(users: Option<&u32>, per_doubling: f32) -> i32 {
    users.map_or(0, |&users| ((users as f32 + 1.0).log2().min(MAX_DOUBLINGS) * per_doubling) as i32)
}

/// The entries of each root whose constant pools are read. A capture keeps the class names in them.
pub fn samples(world: &World) -> Vec<(RootId, Vec<EntryId>)> {
    let mut seen = HashSet::default();
    let is_new = |root: &RootId| {
        let placed = &world.roots[*root];
        !placed.in_jdk && placed.class_count() > 0 && seen.insert(placed.root.source.file_name())
    };
    let roots: Vec<RootId> = world.roots.indices().filter(is_new).collect();
    // A jar's share grows with its size, but slowly, so that a few huge ones do not drown the rest.
    let share = |&root: &RootId| (world.roots[root].class_count() as f32).sqrt();
    let scale = SAMPLED_CLASSES as f32 / roots.iter().map(share).sum::<f32>();
    let mut owed = 0.5;
    let quota = |root: &RootId| {
        owed += share(root) * scale;
        let whole = owed as usize;
        owed -= whole as f32;
        (*root, whole)
    };
    let sample_of = |(root, quota): (RootId, usize)| {
        let placed = &world.roots[root];
        // To read one class of a jar that is compressed inside a WAR, all of that jar has to be inflated.
        let is_dear = match &placed.root.source {
            Source::Nested { archive, .. } => archive.extension().is_some_and(|ending| ending == "war"),
            _ => false,
        };
        Some((root, sample(placed.listing.as_deref()?, if is_dear { 0 } else { quota })))
    };
    let quotas: Vec<(RootId, usize)> = roots.iter().map(quota).collect();
    quotas.into_par_iter().filter_map(sample_of).collect()
}

/// The classes and the packages that one root is seen to use.
fn uses_of(world: &World, root: RootId, sample: Vec<EntryId>) -> Option<(HashSet<String>, HashSet<String>)> {
    let placed = &world.roots[root];
    let listing = placed.listing.as_deref()?;
    let classes: HashSet<String> = sample.into_iter().flat_map(|entry| named_by(world, Item { root, entry })).collect();
    let imported = listing.header("Import-Package").unwrap_or_default().split(',');
    let imported = imported.filter_map(|clause| Some(clause.split(';').next()?.trim().replace('.', "/")));
    let packages = classes.iter().map(|class| package_of(class).to_owned()).chain(imported).collect();
    Some((classes, packages))
}

/// Picks classes that are evenly spread over a jar, preferring those of a useful size.
fn sample(listing: &Listing, quota: usize) -> Vec<EntryId> {
    let entries: Vec<EntryId> = listing.ids().collect();
    let is_class = |entry: &&EntryId| class_of_file(listing.name(**entry)).is_some();
    let pick = |stretch: &[EntryId]| {
        let telling = stretch.iter().filter(|&&entry| TELLING_SIZES.contains(&listing.size(entry))).find(is_class);
        telling
            .or_else(|| stretch.iter().filter(|&&entry| listing.size(entry) < TELLING_SIZES.end).find(is_class))
            .copied()
    };
    entries.chunks(entries.len().div_ceil(quota.max(1)).max(1)).take(quota).filter_map(pick).collect()
}

/// The other classes that its constant pool names.
fn named_by(world: &World, class: Item) -> Vec<String> {
    let bytes = world.read(class).unwrap_or_default();
    let mut names: Vec<String> = match world.listing(class).captured() {
        Some(_) => String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect(),
        None => class_constants(&bytes).unwrap_or_default(),
    };
    names.retain(|name| name != world.class_name(class));
    names
}
