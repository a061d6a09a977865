//! Which files' CRC-32 a capture may hold. That of a configuration file would confirm a guessed password.

use crate::model::name::{class_of_file, simple_name};
use crate::model::{Origin, Source, Spec};
use crate::source::{EntryId, Listing};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The endings of files that hold no settings: code, schemas, media, and lists of class names.
const PUBLIC_ENDINGS: [&str; 33] = [
    "class",
    "css",
    "dll",
    "dsa",
    "dtd",
    "dylib",
    "factories",
    "gif",
    "handlers",
    "html",
    "ico",
    "imports",
    "jnilib",
    "jpeg",
    "jpg",
    "kotlin_builtins",
    "kotlin_metadata",
    "kotlin_module",
    "list",
    "md",
    "png",
    "proto",
    "rsa",
    "schemas",
    "sf",
    "so",
    "svg",
    "tasty",
    "tld",
    "tooling",
    "ttf",
    "woff2",
    "xsd",
];
const PUBLIC_STARTS: [&str; 7] = [
    "LICENSE",
    "NOTICE",
    "META-INF/DEPENDENCIES",
    "META-INF/LICENSE",
    "META-INF/MANIFEST.MF",
    "META-INF/NOTICE",
    "META-INF/services/",
];

/// What tells the contents of two files of one name apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Checksum(u32),
    /// From a capture that is captured again.
    CopyGroup(u32),
}

/// The entries of one listing whose checksums are left out.
#[derive(Default)]
pub struct Withheld {
    pub entries: HashSet<EntryId>,
    /// For those that have an identical copy in the capture, a number that the copies share.
    pub copy_groups: BTreeMap<EntryId, u32>,
}

/// The first two parts of the packages that the application's own classes are in, such as `com/acme`.
struct OwnPackages<'a>(HashSet<&'a str>);

impl<'a> OwnPackages<'a> {
    fn of(spec: &'a Spec, listings: &[(&'a Source, &'a Listing)]) -> Self {
        let roots = spec.loaders.iter().flat_map(|loader| &loader.roots);
        let jobs: HashSet<&Source> = roots.filter(|root| root.why == Origin::Job).map(|root| &root.source).collect();
        let is_own = |source: &Source| !source.is_jar() && !matches!(source, Source::Module { .. });
        let own = listings.iter().filter(|(source, _)| is_own(source) || jobs.contains(source));
        // A server's or launcher's main class says nothing about the application's packages.
        let mains = spec.mains.iter().filter(|_| spec.container.is_none()).map(|main| main.class.as_str());
        Self(own.flat_map(|(_, listing)| classes_in(listing)).chain(mains).map(vendor_package).collect())
    }

    /// Whether a jar is known to be someone else's. `is_platform` says that it lies among a server's own jars.
    fn excludes(&self, listing: &Listing, is_platform: bool) -> bool {
        let mut classes = classes_in(listing).peekable();
        let can_tell = is_platform || (!self.0.is_empty() && classes.peek().is_some());
        can_tell && classes.all(|class| !self.0.contains(vendor_package(class)))
    }
}

pub fn classes_in(listing: &Listing) -> impl Iterator<Item = &str> {
    listing.ids().filter_map(|id| class_of_file(listing.name(id)))
}

fn vendor_package(class: &str) -> &str {
    let end = class.match_indices('/').take(2).last().map_or(0, |(at, _)| at);
    &class[..end]
}

fn is_public_kind(name: &str) -> bool {
    let ending = simple_name(name).rsplit_once('.').map_or("", |(_, ending)| ending);
    name.ends_with('/')
        || PUBLIC_ENDINGS.iter().any(|public| ending.eq_ignore_ascii_case(public))
        || PUBLIC_STARTS.iter().any(|public| name.starts_with(public))
        || (name.starts_with("META-INF/maven/") && name.ends_with("/pom.properties"))
}

/// For each of `listings`, which are not the JDK's, in the same order.
pub fn withheld(spec: &Spec, listings: &[(&Source, &Listing)]) -> Vec<Withheld> {
    let own_packages = OwnPackages::of(spec, listings);
    let roots = spec.loaders.iter().flat_map(|loader| &loader.roots);
    let platform: HashSet<&Source> = roots.filter(|root| root.is_platform).map(|root| &root.source).collect();
    let mut copies: BTreeMap<&str, Vec<File>> = BTreeMap::new();
    for (place, &(source, listing)) in listings.iter().enumerate() {
        let is_library = source.is_jar() && own_packages.excludes(listing, platform.contains(source));
        for entry in listing.ids().filter(|&entry| !is_public_kind(listing.name(entry))) {
            let name = listing.name(entry);
            // Settings are looked up near the top of a jar, and a company's shared library may hold some.
            let is_public = is_library && name.matches('/').count() > 1;
            let group = || listing.copy_group(entry).map(Identity::CopyGroup);
            let identity = listing.checksum(entry).map(Identity::Checksum).or_else(group);
            copies.entry(name).or_default().push(File { place, entry, identity, is_public });
        }
    }
    let mut withheld: Vec<Withheld> = listings.iter().map(|_| Withheld::default()).collect();
    copies.values().for_each(|files| withhold_copies(files, &mut withheld));
    withheld
}

struct File {
    /// Of its listing.
    place: usize,
    entry: EntryId,
    identity: Option<Identity>,
    is_public: bool,
}

/// Of the files of one name. A copy of a public file is public too, as in a fat jar.
fn withhold_copies(files: &[File], withheld: &mut [Withheld]) {
    let mut groups: HashMap<Identity, (u32, Vec<&File>)> = HashMap::new();
    for file in files {
        let next_number = groups.len() as u32;
        if let Some(identity) = file.identity {
            groups.entry(identity).or_insert((next_number, Vec::new())).1.push(file);
        }
    }
    let mut private: Vec<_> =
        groups.into_values().filter(|(_, same)| !same.iter().any(|file| file.is_public)).collect();
    private.sort_by_key(|(number, same)| (same.len() == 1, *number));
    for ((_, same), group) in private.iter().zip(0..) {
        for file in same {
            withheld[file.place].entries.insert(file.entry);
            withheld[file.place].copy_groups.extend((same.len() > 1).then_some((file.entry, group)));
        }
    }
}
