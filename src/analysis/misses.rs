//! Why a name was not found, and what comes close to it.

use crate::model::name::{dotted, may_be_in_a_jdk, package_of, simple_name};
use crate::model::packages::library_prefix;
use crate::model::{Kind, LoaderId, Name, Root, Source};
use crate::resolve::{copies, find};
use crate::search::is_jdk_internal;
use crate::source::Key;
use crate::world::{Edit, Item, RootId, World};
use rayon::prelude::*;

const MAX_OF_A_KIND: usize = 3;
const MAX_NESTED_JARS: usize = 1000;

/// A prefix, the Java release that removed it, and the fix.
const REMOVED: [(&str, u16, &str); 12] = [
    (
        "javax/xml/bind/",
        11,
        "Add jakarta.xml.bind:jakarta.xml.bind-api:2.3.3 and org.glassfish.jaxb:jaxb-runtime:2.3.9.",
    ),
    ("com/sun/xml/internal/bind/", 11, "Add org.glassfish.jaxb:jaxb-runtime:2.3.9."),
    ("javax/xml/ws/", 11, "Add com.sun.xml.ws:jaxws-rt:2.3.7."),
    ("javax/jws/", 11, "Add jakarta.jws:jakarta.jws-api:2.1.0."),
    ("javax/xml/soap/", 11, "Add jakarta.xml.soap:jakarta.xml.soap-api:1.4.2."),
    ("javax/activation/", 11, "Add com.sun.activation:jakarta.activation:1.2.2."),
    ("javax/annotation/P", 11, "Add jakarta.annotation:jakarta.annotation-api:1.3.5."),
    ("javax/annotation/Resource", 11, "Add jakarta.annotation:jakarta.annotation-api:1.3.5."),
    ("javax/annotation/Generated", 11, "Add jakarta.annotation:jakarta.annotation-api:1.3.5."),
    ("org/omg/", 11, "Add org.glassfish.corba:glassfish-corba-omgapi."),
    ("jdk/nashorn/", 15, "Add org.openjdk.nashorn:nashorn-core, whose packages are under org.openjdk.nashorn."),
    ("sun/misc/BASE64", 9, "Use java.util.Base64 instead."),
];

/// The most useful first.
#[derive(Debug, Clone)]
pub enum Hint {
    /// On the path, but this module owns the package.
    Owned(usize, Item),
    /// In a loader that this one cannot see.
    Elsewhere(Item),
    /// In a file that no loader searches; `why` has the reason.
    OffPath(Root),
    /// In a root that a what-if has dropped.
    Dropped(Source),
    /// Only under `META-INF/versions/N`.
    OtherRelease(u16, Item),
    /// `javax` for `jakarta`, or the reverse.
    OtherNamespace(Item),
    Removed {
        since: u16,
        fix: &'static str,
    },
    Nested(RootId, String),
    /// The same path below another: relocated by shading, or in the wrong folder.
    Below(Item),
    /// Another package, case or spelling.
    Similar(Item),
    /// The only class of that simple name, in another project.
    Unrelated(Item),
}

impl Hint {
    /// One clause. `from` is the loader that did not find the name.
    pub fn describe(&self, world: &World, from: LoaderId) -> String {
        let named = |item: &Item| format!("{} in {}", Name::of_file(world.file_name(*item)), world.label(*item));
        match self {
            Self::Owned(module, item) => format!(
                "{} has it, but the module {} owns the package {}, so the class path is not searched",
                world.label(*item),
                world.spec.modules[*module].name,
                dotted(package_of(world.file_name(*item)))
            ),
            Self::Elsewhere(item) => {
                let holder = world.loader_of(*item);
                let why = if world.is_in_graph(from) {
                    "no import or dependency leads there"
                } else if world.descends_from(holder, from) {
                    "this request is not delegated to a child loader"
                } else if world.loaders[holder].parent == world.loaders[from].parent {
                    "a class loader cannot see its siblings"
                } else {
                    "a class loader delegates only to its ancestors"
                };
                format!("{} has it, but that is in {}, and {why}", world.label(*item), world.loaders[holder].name)
            }
            Self::OffPath(root) => format!("{} has it, but is not searched: {}", root.source.file_name(), root.why),
            Self::Dropped(source) => format!("{} has it, but the what-if removes that", source.file_name()),
            Self::OtherRelease(release, item) => {
                format!(
                    "{} has it only in META-INF/versions/{release}, which this JVM does not use",
                    world.label(*item)
                )
            }
            Self::OtherNamespace(item) => {
                format!("there is {}, but javax and jakarta are not interchangeable", named(item))
            }
            Self::Removed { since, .. } => format!("it was removed from the JDK in Java {since}"),
            Self::Nested(root, entry) => {
                format!("it is in {entry} inside {}, but the JVM does not search nested jars", world.roots[*root].label)
            }
            Self::Below(item) => format!("there is a relocated or misplaced copy: {}", named(item)),
            Self::Similar(item) | Self::Unrelated(item) => format!("there is a similar name: {}", named(item)),
        }
    }
}

/// The hints that need only a few lookups.
pub fn quick_hints(world: &World, from: LoaderId, name: &Name) -> Vec<Hint> {
    let mut hints = Vec::new();
    let present = copies(world, name.kind, &name.path);
    for &copy in present.iter().take(MAX_OF_A_KIND) {
        let owner = world.owner_of(package_of(&name.path)).filter(|_| world.roots[copy.root].root.module.is_none());
        match owner {
            _ if !world.descends_from(from, world.loader_of(copy)) => hints.push(Hint::Elsewhere(copy)),
            Some((module, _)) => hints.push(Hint::Owned(module, copy)),
            None => {}
        }
    }
    let file = name.file();
    let mut versioned = world.entries(None, Key::file(&file), name.kind).filter(|_| present.is_empty());
    hints.extend(versioned.find_map(|item| Some(Hint::OtherRelease(world.listing(item).version(item.entry)?, item))));
    let namespaces = [("javax/", "jakarta/"), ("jakarta/", "javax/")];
    let counterpart =
        namespaces.iter().find_map(|(one, other)| Some(format!("{other}{}", name.path.strip_prefix(one)?)));
    hints.extend(
        counterpart.and_then(|counterpart| find(world, from, name.kind, &counterpart)).map(Hint::OtherNamespace),
    );
    let removed =
        REMOVED.iter().find(|(prefix, since, _)| name.path.starts_with(prefix) && world.release() >= Some(*since));
    hints.extend(removed.map(|&(_, since, fix)| Hint::Removed { since, fix }));
    hints
}

fn dropped(world: &World) -> impl Iterator<Item = &Source> {
    world.edits.iter().filter_map(|edit| if let Edit::Drop { source, .. } = edit { Some(source) } else { None })
}

fn contains(world: &World, source: &Source, file: &str) -> bool {
    world.index.library.list(source).is_ok_and(|listing| listing.find(file).is_some())
}

/// Also opens the files that no loader searches.
pub fn hints_nearby(world: &World, from: LoaderId, name: &Name) -> Vec<Hint> {
    let (mut hints, file) = (quick_hints(world, from, name), name.file());
    hints.extend(dropped(world).filter(|source| contains(world, source, &file)).take(1).cloned().map(Hint::Dropped));
    let off_path = world.spec.off_path.iter().filter(|root| contains(world, &root.source, &file));
    hints.extend(off_path.take(MAX_OF_A_KIND).cloned().map(Hint::OffPath));
    hints
}

/// Also goes through every name.
pub fn hints(world: &World, from: LoaderId, name: &Name) -> Vec<Hint> {
    let (mut hints, file) = (hints_nearby(world, from, name), name.file());
    let near_in = |&root: &RootId| {
        let (listing, file) = (world.roots[root].listing.as_deref(), &file);
        let entries =
            listing.into_iter().flat_map(|listing| listing.distinct().map(move |entry| (entry, listing.name(entry))));
        entries.filter_map(move |(entry, other)| Some((nearness(file, other)?, other, Item { root, entry })))
    };
    let mut near: Vec<(Nearness, &str, Item)> = world.roots_seen_from(from).par_iter().flat_map_iter(near_in).collect();
    near.sort();
    let jars = near.extract_if(.., |(nearness, ..)| *nearness == Nearness::InnerJar).take(MAX_NESTED_JARS);
    let nested = jars.filter_map(|(_, entry, item)| {
        let source = world.roots[item.root].root.source.inner_jar(entry)?;
        // A folder of classes may also contain jars that are roots of their own, as Tomcat's `lib` does.
        let place = source.path().map(|path| world.index.library.real_path(path));
        let is_a_root = |other: &Source| {
            *other == source
                || (matches!(other, Source::Jar(_))
                    && matches!(source, Source::Jar(_))
                    && other.path() == place.as_deref())
        };
        let mut roots = world.roots.iter().map(|placed| &placed.root.source).chain(dropped(world));
        (!roots.any(is_a_root) && contains(world, &source, &file)).then(|| Hint::Nested(item.root, entry.to_owned()))
    });
    hints.extend(nested.take(MAX_OF_A_KIND).collect::<Vec<_>>());
    near.retain(|&(nearness, _, item)| is_worth_naming(world, name, nearness, item));
    near.dedup_by_key(|(_, other, _)| *other);
    // Unrelated libraries share names such as `Service`. Only a unique one may be the class, in a mistyped package.
    let unrelated: Vec<_> =
        near.extract_if(.., |(nearness, _, item)| is_unrelated(world, name, *nearness, *item)).collect();
    let is_standard_api = ["java/", "javax/", "jakarta/"].iter().any(|prefix| name.path.starts_with(prefix));
    // A name that some root has is not misspelt.
    if hints.is_empty() && copies(world, name.kind, &name.path).is_empty() {
        let best = near.iter().take_while(|(nearness, ..)| *nearness == near[0].0).take(MAX_OF_A_KIND);
        let is_below =
            |nearness| nearness == Nearness::Below && (name.kind == Kind::Resource || name.path.contains('/'));
        hints.extend(
            best.map(|&(nearness, _, item)| if is_below(nearness) { Hint::Below(item) } else { Hint::Similar(item) }),
        );
        if let ([], &[(.., only)], false) = (&hints[..], &unrelated[..], is_standard_api) {
            hints.push(Hint::Unrelated(only));
        }
    }
    hints
}

/// The JDK has a class for most plain words, and none of them is what a library's class of that name has become.
fn is_worth_naming(world: &World, name: &Name, nearness: Nearness, other: Item) -> bool {
    match nearness {
        Nearness::InnerJar => false,
        Nearness::Case | Nearness::Spelling(_) => true,
        _ if !world.roots[other.root].in_jdk => true,
        _ if is_jdk_internal(world, other.root, package_of(world.file_name(other))) => false,
        _ => !name.path.contains('/') || may_be_in_a_jdk(&name.path),
    }
}

/// True if `name` is a class in a package, and `other` has only its simple name in common with it.
fn is_unrelated(world: &World, name: &Name, nearness: Nearness, other: Item) -> bool {
    let package = package_of(&name.path);
    let project = simple_name(library_prefix(package));
    let is_of_its_project = package_of(world.file_name(other)).split('/').any(|word| word == project)
        || (package.starts_with("java/") && world.roots[other.root].in_jdk);
    nearness == Nearness::SameSimpleName && name.kind == Kind::Class && !package.is_empty() && !is_of_its_project
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    InnerJar,
    Case,
    Below,
    Spelling(usize),
    /// Shading often drops the first part of the package.
    SameTail,
    SameSimpleName,
}

fn nearness(wanted: &str, other: &str) -> Option<Nearness> {
    let ends_with_path = |tail: &str| other.strip_suffix(tail).is_some_and(|head| head.ends_with('/'));
    let is_same_simple_name = ends_with_path(simple_name(wanted));
    if other == wanted {
        None
    } else if other.ends_with(".jar") {
        Some(Nearness::InnerJar)
    } else if other.eq_ignore_ascii_case(wanted.trim_start_matches('/')) {
        Some(Nearness::Case)
    } else if is_same_simple_name && ends_with_path(wanted) {
        Some(Nearness::Below)
    } else if let Some(distance) = typing_distance(wanted, other) {
        Some(Nearness::Spelling(distance))
    } else if is_same_simple_name {
        let tail = wanted.rmatch_indices('/').nth(1).map(|(at, _)| &wanted[at + 1..]);
        Some(if tail.is_some_and(ends_with_path) { Nearness::SameTail } else { Nearness::SameSimpleName })
    } else {
        None
    }
}

/// The number of typos, if at most two. What the names share at both ends is cut off first, which settles most pairs.
fn typing_distance(one: &str, other: &str) -> Option<usize> {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    if one.len().abs_diff(other.len()) > 2 || one.len() < 12 {
        return None;
    }
    let head = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[head..], &other[head..]);
    let tail = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[..one.len() - tail], &other[..other.len() - tail]);
    (one.len() <= 12).then(|| strsim::generic_damerau_levenshtein(one, other)).filter(|&distance| distance <= 2)
}
