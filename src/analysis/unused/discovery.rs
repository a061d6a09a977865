//! The ways in which a jar takes effect although no code names it: its resources, and classes that a scan finds.

use super::{Target, Trust, Verdict};
use crate::analysis::duplicates::can_shadow;
use crate::analysis::services::FOLDER;
use crate::analysis::uses::{Outgoing, Way, outgoing};
use crate::analysis::wording::{class, count, label, shortened};
use crate::model::Kind;
use crate::model::name::{class_of_file, package_of, simple_name};
use crate::model::packages::library_prefix;
use crate::resolve::find;
use crate::world::{Item, RootId, World};
use std::collections::BTreeSet;

/// Files and folders in `META-INF` that only tools read.
const FOR_TOOLS: [&str; 8] = [
    "manifest.mf",
    "index.list",
    "dependencies",
    "maven/",
    "native-image/",
    "proguard/",
    "com.android.tools/",
    "sbom/",
];
const LEGAL_WORDS: [&str; 8] = ["licen", "notice", "readme", "copying", "copyright", "changelog", "authors", "about"];
const INERT_ENDINGS: [&str; 8] = ["/", ".class", ".java", ".kotlin_module", ".sf", ".rsa", ".dsa", ".ec"];
/// The JDK creates subclasses of these by a name that settings outside the class path give.
const CREATED_BY_NAME: [&str; 9] = [
    "java/security/Provider",
    "java/sql/Driver",
    "java/net/URLStreamHandler",
    "java/util/logging/Formatter",
    "java/util/logging/Handler",
    "javax/naming/spi/InitialContextFactory",
    "javax/naming/spi/ObjectFactory",
    "javax/security/auth/spi/LoginModule",
    "javax/sql/DataSource",
];

/// True for a file that describes its jar, and that no program reads to do its work.
pub(super) fn is_about_the_jar(path: &str) -> bool {
    let path = path.to_lowercase();
    let in_meta_inf = path.strip_prefix("meta-inf/");
    let top = in_meta_inf.unwrap_or(&path).split('/').next().unwrap_or_default();
    let is_a_document = !top.ends_with(".xml") && !top.ends_with(".properties");
    in_meta_inf.is_some_and(|rest| FOR_TOOLS.iter().any(|start| rest.starts_with(start)))
        || (is_a_document
            && LEGAL_WORDS.iter().any(|word| top.contains(word))
            && (in_meta_inf.is_some() || top == path))
}

/// For a jar that is neither reached nor loaded.
pub(super) fn verdict(target: &Target, jar: RootId) -> Verdict {
    let (world, classes) = (target.world, target.links.classes_of(jar));
    let references: Vec<Outgoing> = classes.iter().flat_map(|&class| outgoing(world, class)).collect();
    let unsure = found_by_a_scan(world, jar, classes, &references);
    unsure.or_else(|| found_by_convention(target, jar, &references)).unwrap_or_else(|| {
        match (classes.is_empty(), shadowing(world, jar).next()) {
            (true, Some(winner)) => {
                Verdict::new(Trust::Safe, "shadowed", format!("{} shadows its classes", label(world, winner)))
            }
            (true, None) => Verdict::new(Trust::Safe, "empty", "it has no classes or resources"),
            (false, _) => Verdict::new(Trust::Safe, "unmentioned", "no other file names any of its packages"),
        }
    })
}

fn short(world: &World, item: Item) -> String {
    shortened(&class(world, item))
}

fn found_by_a_scan(world: &World, jar: RootId, classes: &[Item], references: &[Outgoing]) -> Option<Verdict> {
    let unsure = |rule, reason: String| Some(Verdict::new(Trust::Unsure, rule, reason));
    let resources = offered_resources(world, jar, classes);
    if let Some(service) = resources.iter().find_map(|name| name.strip_prefix(FOLDER)) {
        return unsure("service", format!("it provides the service {service}"));
    }
    if let Some(first) = resources.first() {
        return unsure(
            "resources",
            format!("code may read its {}, such as {first}", count(resources.len(), "resource")),
        );
    }
    if world.module_of(jar).is_some() {
        return unsure("module", "it is a resolved module, which another module or an option may require".into());
    }
    let is_in_jdk = |one: &&Outgoing| world.roots[one.target.root].in_jdk;
    if let Some(one) = references.iter().find(|one| one.way == Way::Annotation && !is_in_jdk(one)) {
        let [annotated, annotation] = [one.caller.class, one.target].map(|item| short(world, item));
        return unsure("annotated", format!("a framework may find {annotated} by its annotation @{annotation}"));
    }
    let plugs_in = |&class: &Item| {
        let supertype = world.class(class).ok()?.supertypes().find(|name| CREATED_BY_NAME.contains(&name.as_str()))?;
        Some((class, simple_name(supertype.as_str())))
    };
    let (plugin, supertype) = classes.iter().find_map(plugs_in)?;
    unsure("created-by-name", format!("settings may name its {supertype}, {}", short(world, plugin)))
}

fn found_by_convention(target: &Target, jar: RootId, references: &[Outgoing]) -> Option<Verdict> {
    let (world, placed) = (target.world, &target.world.roots[jar]);
    let likely = |rule, reason: String| Some(Verdict::new(Trust::Likely, rule, reason));
    if let Some(winner) = shadowing(world, jar).find(|&winner| world.order_is_fragile(jar, winner)) {
        let reason = format!("{} shadows its classes by directory order, which can differ", label(world, winner));
        return likely("directory-order", reason);
    }
    let classes = target.links.classes_of(jar);
    classes.first()?;
    let is_in_use = |root: RootId| {
        !world.roots[root].in_jdk && (target.reached(root).is_some() || world.loaded_count(root).unwrap_or(0) > 0)
    };
    let supertypes = references.iter().filter(|one| one.way == Way::Supertype);
    let mut by_root: Vec<&Outgoing> = supertypes.collect();
    by_root.sort_by_key(|one| one.target.root);
    by_root.dedup_by_key(|one| one.target.root);
    if let Some(one) = by_root.into_iter().find(|one| is_in_use(one.target.root)) {
        let [own, base] = [one.caller.class, one.target].map(|item| short(world, item));
        return likely(
            "extends-used",
            format!("it may be a plugin: {own} extends {base} in {}", world.label(one.target)),
        );
    }
    let projects: BTreeSet<&str> =
        classes.iter().map(|&class| library_prefix(package_of(world.class_name(class)))).collect();
    let is_related = |&other: &RootId| {
        let mut packages = world.roots[other].facts.iter().flat_map(|facts| facts.packages());
        other != jar && packages.any(|package| projects.contains(library_prefix(package))) && is_in_use(other)
    };
    if let Some(other) = target.links.roots.iter().copied().find(is_related) {
        return likely(
            "same-project",
            format!("{} is of the same project, and may build its class names", label(world, other)),
        );
    }
    if placed.listing.as_ref().is_some_and(|it| it.main_class().is_some() || it.header("Premain-Class").is_some()) {
        return likely("startable", "it has a main class or an agent, so a script may start it".into());
    }
    if world.index.library.is_captured() {
        return likely("captured", "no class refers to it, but a capture has no strings or settings to search".into());
    }
    target.users(jar).find(|&from| world.loaders[from].policy.is_webapp() || !world.spec.provided.is_empty())?;
    likely("webapp", "no class refers to it, but JSPs and other files of a webapp are not searched".into())
}

/// The root that each of its shadowed classes comes from.
fn shadowing(world: &World, jar: RootId) -> impl Iterator<Item = RootId> {
    let placed = &world.roots[jar];
    let names =
        placed.listing.iter().flat_map(|listing| listing.distinct().filter_map(|id| class_of_file(listing.name(id))));
    names.filter_map(|name| Some(find(world, placed.loader, Kind::Class, name)?.root)).filter(move |&root| root != jar)
}

/// The resources that code in another jar may read.
fn offered_resources<'w>(world: &'w World, jar: RootId, classes: &[Item]) -> Vec<&'w str> {
    let (loader, Some(listing)) = (world.roots[jar].loader, world.roots[jar].listing.as_deref()) else {
        return Vec::new();
    };
    let packages: BTreeSet<&str> = classes.iter().map(|&class| package_of(world.class_name(class))).collect();
    // Whoever reads one of these names the package, which the search for mentions finds.
    let is_in_a_package = |name: &str| name.match_indices('/').any(|(at, _)| packages.contains(&name[..at]));
    let is_own_service = |name: &str| {
        let service = name.strip_prefix(FOLDER).and_then(|it| find(world, loader, Kind::Class, &it.replace('.', "/")));
        service.is_some_and(|service| service.root == jar)
    };
    let is_offered = |&entry: &_| {
        let name = listing.name(entry);
        let is_inert =
            INERT_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending)) || is_about_the_jar(name);
        let is_covered = |winner: Item| {
            let is_identical =
                || listing.checksum(entry).is_some_and(|sum| world.listing(winner).checksum(winner.entry) == Some(sum));
            // Of a file outside the packages, `getResources` may read every copy.
            let has_one_reader = can_shadow(name) && name.contains('/') && !name.starts_with("META-INF/");
            winner.root != jar && (has_one_reader || is_identical())
        };
        !is_inert
            && !is_in_a_package(name)
            && !is_own_service(name)
            && !find(world, loader, Kind::Resource, name).is_some_and(is_covered)
    };
    listing.distinct().filter(is_offered).map(|entry| listing.name(entry)).collect()
}
