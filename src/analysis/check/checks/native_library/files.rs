//! The native libraries in jars, and what to say when none fits the JVM.

use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{self, label, some_of};
use crate::model::platform::{Platform, Processor, System, is_native_library, library_stem};
use crate::model::{LoaderId, Name};
use crate::world::{Item, RootId, World};
use std::collections::{BTreeMap, BTreeSet};

/// For projects with a jar for each platform: the start of its name, and its classifiers for Linux, macOS and Windows
/// on x86-64, then for Linux and macOS on ARM64.
const CLASSIFIERS: [(&str, [&str; 5]); 3] = [
    ("netty-", ["linux-x86_64", "osx-x86_64", "windows-x86_64", "linux-aarch_64", "osx-aarch_64"]),
    ("lwjgl", ["natives-linux", "natives-macos", "natives-windows", "natives-linux-arm64", "natives-macos-arm64"]),
    ("zstd-jni", ["linux_amd64", "darwin_x86_64", "win_amd64", "linux_aarch64", "darwin_aarch64"]),
];

/// One library's builds, each with its platform as far as its path and its jar's name tell.
pub type Builds = Vec<(Item, Platform)>;

/// The native libraries that a loader can see, by `library_stem`.
pub fn native_libraries(world: &World, from: LoaderId) -> BTreeMap<String, Builds> {
    let mut libraries = BTreeMap::<String, Builds>::new();
    for root in world.application_roots(&[from]) {
        let placed = &world.roots[root];
        let Some(listing) = placed.listing.as_deref().filter(|_| placed.root.source.is_jar()) else { continue };
        for entry in listing.ids().filter(|&entry| is_native_library(listing.name(entry))) {
            let path = listing.name(entry);
            let platform = Platform::named_in(path).or(Platform::named_in(&placed.root.source.file_name()));
            libraries.entry(library_stem(path)).or_default().push((Item { root, entry }, platform));
        }
    }
    libraries
}

/// The platform that a build's own header gives, which outranks its name.
pub fn by_header(world: &World, (file, named): (Item, Platform)) -> (Item, Platform) {
    (file, Platform { system: None, processor: world.listing(file).processor_of(file.entry) }.or(named))
}

pub fn platform_of_the_jdk(world: &World) -> Platform {
    world.spec.jdk.as_ref().map(|jdk| world.index.library.platform_of_jdk(&jdk.home)).unwrap_or_default()
}

/// The classifier of the jar that has this root's native library for a platform, where that is known.
pub fn classifier(world: &World, root: RootId, platform: Platform) -> Option<&'static str> {
    let name = &world.identity(root).artifact.name;
    let (_, classifiers) = CLASSIFIERS.iter().find(|(start, _)| name.starts_with(start))?;
    Some(match (platform.system?, platform.processor?) {
        (System::Linux, Processor::X64) => classifiers[0],
        (System::MacOs, Processor::X64) => classifiers[1],
        (System::Windows, Processor::X64) => classifiers[2],
        (System::Linux, Processor::Arm64) => classifiers[3],
        (System::MacOs, Processor::Arm64) => classifiers[4],
        _ => return None,
    })
}

/// Adds the artifact `name` with a classifier, in the version of the root's library.
pub fn add_classifier(world: &World, root: RootId, name: &str, classifier: &str) -> Fix {
    let artifact = &world.identity(root).artifact;
    // A version that comes from a file's name ends in that file's own classifier.
    let version = artifact.version.as_deref().map(|version| {
        let is_classifier =
            |&(at, _): &(usize, &str)| version[at + 1..].starts_with(|first: char| first.is_ascii_lowercase());
        &version[..version.match_indices('-').find(is_classifier).map_or(version.len(), |(at, _)| at)]
    });
    let coordinates: Vec<&str> = [artifact.group.as_deref(), Some(name), version].into_iter().flatten().collect();
    Fix::from(format!("Add {} with the classifier {classifier}.", coordinates.join(":"))).in_builds(
        format!("a <dependency> on {name} with <classifier>{classifier}</classifier>"),
        format!("a runtimeOnly dependency on {name} that ends in :{classifier}"),
    )
}

/// For a library of which no build fits the JVM.
pub fn wrong_platform(world: &World, from: LoaderId, library: &str, builds: &Builds, jvm: Platform) -> Diagnostic {
    let (closest, _) = builds.iter().find(|(_, platform)| platform.system == jvm.system).unwrap_or(&builds[0]);
    let (root, name) = (closest.root, &world.identity(closest.root).artifact.name);
    let present: BTreeSet<Platform> = builds.iter().map(|&(_, platform)| platform).collect();
    let present = some_of(present.iter().map(Platform::to_string), 3);
    let fix = match classifier(world, root, jvm) {
        Some(classifier) => add_classifier(world, root, name, classifier),
        None => {
            format!("Use a build of {} for {jvm}, which may have a classifier of its own.", label(world, root)).into()
        }
    };
    Diagnostic::new(from, format!("No jar has the native library {library} for {jvm}"))
        .throwing("UnsatisfiedLinkError")
        .caused_by(Cause::NativeLibrary)
        .decided_by("other-platform", "the class path has this library only for other platforms")
        .with([Row::root("Found in", world, root).fails(format!("only for {present}"))])
        .shown_by(Name::resource(world.file_name(*closest)))
        .blaming([root])
        .fixed_by(fix)
}

/// For a class that loads a native library, in copies of two class loaders.
pub fn loaded_twice(world: &World, copies: &[Item]) -> Diagnostic {
    let (first, loader) = (copies[0], world.loader_of(copies[0]));
    let shared = world.spec.ancestry(loader).find(|&above| {
        copies.iter().all(|&copy| world.loader_of(copy) != above && world.descends_from(world.loader_of(copy), above))
    });
    let place = shared.map_or("a class loader that they share".into(), |shared| wording::place(world, shared));
    let row = |&copy: &Item| Row::root("Loaded by", world, copy.root).note(&world.loaders[world.loader_of(copy)].name);
    let title = format!("Two class loaders load the native library of {}", wording::class(world, first));
    Diagnostic::new(loader, title)
        .throwing("UnsatisfiedLinkError")
        .caused_by(Cause::NativeLibrary)
        .decided_by("two-loaders", "a native library can belong to only one class loader")
        .with(copies.iter().map(row))
        .shown_by(Name::class(world.class_name(first)))
        .blaming(copies.iter().map(|copy| copy.root))
        .fixed_by(format!(
            "Put {} in {place}, and leave it out of every application, so that one class loader loads the library.",
            world.roots[first.root].root.source.file_name()
        ))
}
