//! Versioned classes in a jar whose manifest does not say `Multi-Release: true`.

use super::FAT_JAR_LOSS;
use crate::analysis::check::severity::Exposure;
use crate::analysis::check::{CheckContext, Finding, Severity};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{count, label};
use crate::facts::ClassName;
use crate::link::Stage;
use crate::model::Name;
use crate::model::name::{class_of_file, dotted};
use crate::resolve::find_class;
use crate::world::{Item, RootId, World};
use foldhash::{HashMap, HashSet};

/// Classes whose base version is known to fail on the JDKs that the versioned one is for.
const NEEDED_VERSIONS: [&str; 1] = ["org/apache/logging/log4j/util/StackLocator"];

/// True if the JVM would use this versioned entry, but for the header.
pub fn lacks_the_header(world: &World, entry: Item) -> bool {
    let listing = world.listing(entry);
    let version = listing.version(entry.entry);
    version.is_some()
        && world.roots[entry.root].root.source.is_jar()
        && !listing.is_multi_release()
        && world.spec.multi_release().rank(version, true).is_some()
}

pub fn add_the_header(world: &World, root: RootId) -> Fix {
    Fix::from(format!("Add `Multi-Release: true` to the manifest of {}.", label(world, root))).in_builds(
        "<manifestEntries><Multi-Release>true</Multi-Release></manifestEntries>, in Shade's ManifestResourceTransformer",
        "manifest { attributes 'Multi-Release': 'true' }, in the task that builds the jar",
    )
}

pub(super) fn finding(context: &CheckContext, root: RootId) -> Option<Finding> {
    let (world, placed) = (context.world, &context.world.roots[root]);
    let listing = placed.listing.as_deref()?;
    // Each ignored class, with the latest release that it is there for.
    let mut ignored = HashMap::<ClassName, u16>::default();
    for entry in listing.ids().filter(|&entry| lacks_the_header(world, Item { root, entry })) {
        if let Some((class, version)) = class_of_file(listing.name(entry)).zip(listing.version(entry)) {
            let latest = ignored.entry(ClassName::of(class)).or_default();
            *latest = version.max(*latest);
        }
    }
    let first = ignored.keys().copied().min_by_key(|class| class.as_str())?;
    let base = |class| find_class(world, placed.loader, class);
    let exposure =
        |class| Exposure::uncaught(context.reach.class(world, class, Stage::Initialized).map(|found| found.reached));
    let absent: HashSet<ClassName> = ignored.keys().copied().filter(|&class| base(class).is_none()).collect();
    let users = context.links.referrers(world, &absent, |loader| loader == placed.loader);
    let needs = users.into_iter().filter_map(|user| {
        let class = world.code(user).references().map(|used| used.owner()).find(|class| absent.contains(class))?;
        Some((exposure(user), user, class))
    });
    let known = NEEDED_VERSIONS.iter().map(|class| ClassName::of(class)).filter(|class| ignored.contains_key(class));
    let replaced = known.filter_map(|class| base(class).map(|user| (exposure(user), user, class)));
    let need = needs.chain(replaced).min_by_key(|&(exposure, user, _)| (exposure, user));
    let need = need.filter(|&(exposure, ..)| exposure <= Exposure::Gated);
    let (severity, rule, reason) = match need {
        // On a later Java than it has classes for, a library may not look for them.
        Some((Exposure::Certain | Exposure::Reached, _, class))
            if absent.contains(&class) && Some(ignored[&class]) == world.release() =>
        {
            (Severity::Error, "versioned-class-needed", "reachable code names a class that exists only for this Java")
        }
        Some(_) => (Severity::Warning, "versioned-class-used", "code that can run depends on a versioned class"),
        None => (Severity::Note, "base-classes-used", "the classes for older JDKs are used, and usually work"),
    };
    let class = need.map_or(first, |(.., class)| class);
    let path = need.and_then(|(_, user, _)| context.reach.class(world, user, Stage::Initialized));
    let title = format!("{} has lost its Multi-Release header", placed.label);
    let diagnostic = Diagnostic {
        path: path.map(|found| found.path(world)).unwrap_or_default(),
        ..Diagnostic::new(placed.loader, title)
    }
    .caused_by(Cause::FatJarLoss)
    .with([Row::new("Ignored", dotted(class.as_str())).fails(format!("in META-INF/versions/{}", ignored[&class]))])
    .with((ignored.len() > 1).then(|| Row::new("Also", format!("{} in all", count(ignored.len(), "versioned class")))))
    .graded(severity, rule, reason)
    .shown_by(Name::class(class.as_str()))
    .blaming([root])
    .fixed_by(add_the_header(world, root));
    Some(Finding::new(&FAT_JAR_LOSS, "Multi-Release", diagnostic))
}
