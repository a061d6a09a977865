//! Index files of which a fat jar has kept only one library's copy.

use super::FAT_JAR_LOSS;
use crate::analysis::check::severity::Exposure;
use crate::analysis::check::{CheckContext, Finding, Severity};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::Fix;
use crate::analysis::services::FOLDER;
use crate::analysis::wording::{self, label, some_of};
use crate::classfile::Usage;
use crate::facts::{ClassName, Reference};
use crate::link::Stage;
use crate::model::Name;
use crate::model::frameworks::indexes::{INDEX_FILES, IndexFile, Lists, Merger};
use crate::model::name::package_of;
use crate::resolve::{all_resources, find_class};
use crate::source::Key;
use crate::world::{Item, RootId, World};
use foldhash::HashSet;

pub(super) fn findings(context: &CheckContext, root: RootId) -> Vec<Finding> {
    let mut findings: Vec<Finding> = INDEX_FILES.iter().filter_map(|file| lost_entries(context, root, file)).collect();
    let repeated = repeated_files(context.world, root);
    let is_new = |repeated: &Finding| findings.iter().all(|known| known.subjects != repeated.subjects);
    let repeated: Vec<Finding> = repeated.into_iter().filter(is_new).collect();
    findings.extend(repeated);
    findings
}

fn merge(path: &str) -> Fix {
    let fix = Fix::from(format!("Merge the copies of {path} when you build the fat jar."));
    match INDEX_FILES.iter().find(|file| file.path == path).map(|file| file.merged_by) {
        None => Fix::merge_service_files(),
        Some(Merger::Other { maven, gradle }) => {
            fix.in_builds(format!("the Shade plugin with {maven}"), format!("the Shadow plugin's {gradle}"))
        }
        Some(Merger::Append) => fix.in_builds(
            format!("the Shade plugin's AppendingTransformer, with <resource>{path}</resource>"),
            format!("the Shadow plugin's append('{path}')"),
        ),
    }
}

fn diagnostic(world: &World, root: RootId, path: &str) -> Diagnostic {
    Diagnostic::new(world.roots[root].loader, format!("{} has lost part of {path}", label(world, root)))
        .caused_by(Cause::FatJarLoss)
        .shown_by(Name::resource(path))
        .blaming([root])
        .fixed_by(merge(path))
}

/// Some builds store every library's copy under the same name, and the JVM then reads only the last.
fn repeated_files(world: &World, root: RootId) -> Vec<Finding> {
    let Some(listing) = world.roots[root].listing.as_deref() else { return Vec::new() };
    let must_be_merged = |path: &str| path.starts_with(FOLDER) || INDEX_FILES.iter().any(|file| file.path == path);
    let paths = listing.distinct().map(|entry| listing.name(entry)).filter(|path| must_be_merged(path));
    let finding = |path: &str| {
        // A capture gives a file that has no checksum a group, unless no other is identical to it.
        let identity = |copy| match (listing.crc(copy), listing.copy_group(copy)) {
            (None, None) => Err(copy),
            known => Ok(known),
        };
        let copies: HashSet<_> = listing.variants(Key::file(path)).map(identity).collect();
        let diagnostic = (copies.len() > 1)
            .then(|| diagnostic(world, root, path))?
            .row("Why", format!("the jar has {} different files of this name, and only the last is read", copies.len()))
            .graded(Severity::Warning, "repeated-entry", "what the other copies list is not found");
        Some(Finding::new(&FAT_JAR_LOSS, path, diagnostic))
    };
    paths.filter_map(finding).collect()
}

fn lost_entries(context: &CheckContext, root: RootId, file: &IndexFile) -> Option<Finding> {
    let (world, from) = (context.world, context.world.roots[root].loader);
    let has_its_own = world.roots[root].listing.as_ref()?.find(file.path).is_some();
    let expected = expected(context, root, file, has_its_own);
    expected.first()?;
    let copies = all_resources(world, from, file.path).into_iter().map(|copy| world.read(copy).ok());
    let copies: Vec<Vec<u8>> = copies.collect::<Option<_>>()?;
    let entries: HashSet<&str> = copies.iter().flat_map(|contents| file.entries_in(contents)).collect();
    let (listed, mut lost): (Vec<_>, Vec<_>) = expected.into_iter().partition(|(_, text)| entries.contains(&**text));
    let is_by_class = !matches!(file.lists, Lists::Texts(_));
    if is_by_class {
        // A library leaves a class out on purpose beside those that it lists, and then uses it in another way.
        let packages: HashSet<&str> = listed.iter().map(|(class, _)| package_of(world.class_name(*class))).collect();
        lost.retain(|(class, _)| !packages.contains(package_of(world.class_name(*class))));
        lost.iter().find(|(class, _)| is_unreferenced(context, *class))?;
    }
    let used = lost.iter().filter_map(|&(class, _)| context.reach.class(world, class, Stage::Initialized));
    let used = used.min_by_key(|found| found.reached).filter(|_| file.is_required);
    let names: Vec<String> = lost.iter().map(|&(class, _)| wording::class(world, class)).collect();
    names.first()?;
    let diagnostic = diagnostic(world, root, file.path)
        .row(if is_by_class { "Not listed" } else { "Needed by" }, some_of(&names, 2))
        .row("Why", "a fat jar keeps only one of several files of the same name");
    let diagnostic = match used.filter(|found| Exposure::uncaught(Some(found.reached)) <= Exposure::Reached) {
        Some(found) => Diagnostic { path: found.path(world), ..diagnostic }.graded(
            Severity::Error,
            "lost-and-required",
            "reachable code cannot start without what is lost",
        ),
        None => diagnostic.graded(Severity::Warning, "lost-entries", "the framework does not find what is not listed"),
    };
    Some(Finding::new(&FAT_JAR_LOSS, file.path, diagnostic))
}

/// The root's classes that the file should account for, each with the text that would do so.
fn expected(context: &CheckContext, root: RootId, file: &IndexFile, has_its_own: bool) -> Vec<(Item, String)> {
    let (world, from) = (context.world, context.world.roots[root].loader);
    let named = |fits: &dyn Fn(Item) -> bool| {
        let classes = context.links.classes_of(root).iter().copied().filter(|&class| fits(class));
        classes.map(|class| (class, wording::class(world, class))).collect()
    };
    match file.lists {
        Lists::Texts(texts) => {
            let present = |&(class, text): &(&str, &str)| {
                let class = find_class(world, from, ClassName::of(class)).filter(|class| class.root == root)?;
                Some((class, text.to_owned()))
            };
            texts.iter().filter_map(present).collect()
        }
        Lists::Annotated(annotation) if has_its_own => {
            let annotation = Some(Reference::of(ClassName::of(annotation), None, Usage::Annotation));
            named(&|class| world.code(class).uses_of_class().iter().any(|one| one.reference() == annotation))
        }
        Lists::Subclasses(superclass) if has_its_own => {
            let superclass = Some(ClassName::of(superclass));
            named(&|class| world.class(class).is_ok_and(|class| class.superclass == superclass))
        }
        _ => Vec::new(),
    }
}

/// True if no class but its own nested ones names it, so that only a list can lead to it.
pub fn is_unreferenced(context: &CheckContext, class: Item) -> bool {
    let (world, name) = (context.world, context.world.class_name(class));
    let users = context.links.referrers(world, &[ClassName::of(name)].into_iter().collect(), |_| true);
    users.into_iter().all(|user| world.class_name(user).split('$').next() == name.split('$').next())
}
