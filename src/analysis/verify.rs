//! Compares a JVM's class-load log with our answers.
//!
//! The log does not say which loader was asked, so a line agrees if any loader would say the same.

use crate::logs::ClassLoad;
use crate::model::name::looks_generated;
use crate::model::{Kind, LoaderId, Name, PathText, Source};
use crate::resolve::find;
use crate::source::url;
use crate::world::{Item, RootId, World};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::Path;

const SHARED_ARCHIVE: &str = "shared objects file";

#[derive(Debug, Clone)]
pub struct Disagreement {
    pub name: Name,
    /// Written as a root is.
    pub logged: String,
    pub predicted: Option<Item>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub agreed: usize,
    /// Generated classes, and those whose origin the log hides.
    pub skipped: usize,
    pub disagreements: Vec<Disagreement>,
}

/// `None` for a source that names no file.
fn root_of(world: &World, source: &str, folder: &Path) -> Option<String> {
    if source.starts_with("jrt:/") {
        return Some(source.to_owned());
    }
    if source.contains("://") && !source.contains("file:") {
        return Some(Source::remote(source).to_string());
    }
    let bare = ["jar:", "war:", "nested:", "file:"]
        .iter()
        .fold(source, |rest, scheme| rest.strip_prefix(scheme).unwrap_or(rest));
    if bare == source && !source.contains(['/', '\\']) && !source.ends_with(".jar") || source.contains("/0x") {
        return None;
    }
    let bare = if bare == source { bare.to_owned() } else { url::decode(bare) }.replace("*/", "!/").replace("/!", "!/");
    let (file, inner) = bare.split_once("!/").unwrap_or((&bare, ""));
    let file = world.index.library.real_path(&folder.join(file));
    let inner = inner.trim_matches(['/', '!']);
    Some(if inner.is_empty() { file.text().into_owned() } else { format!("{}!/{inner}", file.text()) })
}

fn is_at(world: &World, item: Item, logged: &str) -> bool {
    let source = &world.roots[item.root].root.source;
    let Some(path) = source.path().map(|path| world.index.library.real_path(path).text().into_owned()) else {
        return false;
    };
    match source {
        Source::Module { .. } => source.to_string() == logged,
        // Tomcat names the WAR alone for its classes, and may have unpacked it since.
        Source::Nested { entry: inner, .. } | Source::Subtree { prefix: inner, .. } => {
            let inner = inner.trim_end_matches('/');
            let unpacked = format!("{}/{inner}", path.trim_end_matches(".war"));
            // Boot copies a jar that `requiresUnpack` names to a temporary folder.
            let is_boots_copy =
                logged.contains("-spring-boot-libs-") && Path::new(logged).ends_with(source.file_name());
            is_boots_copy
                || [format!("{path}!/{inner}"), unpacked].contains(&logged.to_owned())
                || (!source.is_jar() && path == logged)
        }
        _ => path == logged,
    }
}

/// Takes a log line by line.
pub struct Verifier<'a> {
    world: &'a World,
    initiators: &'a [LoaderId],
    /// The JVM's working directory.
    folder: &'a Path,
    /// Hashes of the loads so far, since a log may hold many runs.
    seen: HashSet<u64>,
    roots: HashMap<String, Option<String>>,
    matches: HashMap<(RootId, String), bool>,
    pub verdict: Verdict,
}

impl<'a> Verifier<'a> {
    pub fn new(world: &'a World, initiators: &'a [LoaderId], folder: &'a Path) -> Self {
        let (seen, roots, matches) = (HashSet::default(), HashMap::default(), HashMap::default());
        Self { world, initiators, folder, seen, roots, matches, verdict: Verdict::default() }
    }

    pub fn read(&mut self, line: &str) {
        let Some(load) = ClassLoad::parse(line) else { return };
        if load.is_hidden() {
            self.verdict.skipped += 1;
        } else if self.seen.insert(FixedState::default().hash_one(load)) {
            self.compare(load);
        }
    }

    fn compare(&mut self, ClassLoad { class, source }: ClassLoad) {
        let (world, name) = (self.world, Name::class(class));
        let loaders = self.initiators.iter().copied().chain(world.loaders.indices());
        let winners: Vec<Item> = loaders.filter_map(|loader| find(world, loader, Kind::Class, &name.path)).collect();
        let is_unknowable = is_made_at_run_time(&name.path) || world.spec.may_be_provided(&name.path);
        if winners.is_empty() && is_unknowable {
            self.verdict.skipped += 1;
            return;
        }
        let logged = self.roots.entry(source.to_owned()).or_insert_with(|| root_of(world, source, self.folder));
        let Some(logged) = logged.clone() else {
            let is_shared =
                source.starts_with(SHARED_ARCHIVE) && winners.iter().any(|item| world.roots[item.root].in_jdk);
            *(if is_shared { &mut self.verdict.agreed } else { &mut self.verdict.skipped }) += 1;
            return;
        };
        let mut is_logged = |item: Item| {
            *self.matches.entry((item.root, logged.clone())).or_insert_with(|| is_at(world, item, &logged))
        };
        if winners.iter().any(|&item| is_logged(item)) {
            self.verdict.agreed += 1;
        } else {
            self.verdict.disagreements.push(Disagreement { name, logged, predicted: winners.first().copied() });
        }
    }
}

/// Libraries that generate classes lend them the code source of a real one.
fn is_made_at_run_time(class: &str) -> bool {
    looks_generated(class) || class.contains("/Generated") || class.contains("_jsp")
}
