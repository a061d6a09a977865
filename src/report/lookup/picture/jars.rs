//! The roots of one loader as the picture shows them: some by name, and the rest folded into runs.

use crate::model::name::simple_name;
use crate::model::{BOOTSTRAP, LoaderId, PLATFORM, PathText, ProblemKind, Source};
use crate::report::count;
use crate::world::{RootId, World};

/// The most classes that a tile lists by name.
const MAX_LISTED_CLASSES: usize = 3;
const MAX_CONTENTS_WIDTH: usize = 26;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JarKind {
    Named,
    Folded,
    /// The loader's part of the JDK. It is relabelled with a module's name when that module is searched.
    Jdk,
}

/// One root, or several that are drawn as one.
#[derive(Debug, Clone)]
pub struct Jar {
    pub kind: JarKind,
    /// The roots, in search order.
    pub roots: Vec<RootId>,
    pub label: String,
}

/// How many roots of a long class path are shown by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Folding {
    /// A loader with no more roots than this names them all.
    pub all_up_to: usize,
    /// A loader with more roots names this many of the relevant ones.
    pub max_named: usize,
    /// Every label is as short as can be: even a single irrelevant root is shown as `1 jar`.
    pub is_terse: bool,
}

/// A loader's roots as they are drawn. `rank` says which are relevant enough to be named, lowest first.
pub fn jars_of(world: &World, loader: LoaderId, folding: Folding, rank: impl Fn(RootId) -> Option<u8>) -> Vec<Jar> {
    let roots = world.loaders[loader].roots.clone().filter(|&root| !world.roots[root].is_missing_as_usual());
    let (jdk, own): (Vec<RootId>, Vec<RootId>) = roots.partition(|&root| world.roots[root].in_jdk);
    let mut named: Vec<(u8, RootId)> = own.iter().filter_map(|&root| Some((rank(root)?, root))).collect();
    named.sort_unstable();
    named.truncate(folding.max_named);
    let is_named = |root: RootId| own.len() <= folding.all_up_to || named.iter().any(|&(_, named)| named == root);

    let mut jars: Vec<Jar> = own
        .chunk_by(|&a, &b| !is_named(a) && !is_named(b))
        .map(|run| run_of(world, run, is_named(run[0]) || !folding.is_terse))
        .collect();
    // The JDK's tools are in app, where they only distract unless the walk is about them.
    if !jdk.is_empty() && (loader <= PLATFORM || jdk.iter().any(|&root| rank(root).is_some())) {
        let label = match loader {
            _ if folding.is_terse => "JDK",
            BOOTSTRAP => "core of the JDK",
            PLATFORM => "rest of the JDK",
            _ => "JDK tools",
        };
        let index = jars.partition_point(|jar| jar.roots[0] < jdk[0]);
        jars.insert(index, Jar { kind: JarKind::Jdk, roots: jdk, label: label.into() });
    }
    jars
}

fn run_of(world: &World, run: &[RootId], may_be_named: bool) -> Jar {
    let (kind, label) = match *run {
        [root] if may_be_named => (JarKind::Named, name_of(world, root)),
        _ if run.iter().all(|&root| world.roots[root].root.source.is_jar()) => {
            (JarKind::Folded, count(run.len(), "jar"))
        }
        [_] => (JarKind::Folded, "1 folder".into()),
        _ => (JarKind::Folded, format!("{} entries", run.len())),
    };
    Jar { kind, roots: run.to_vec(), label }
}

/// A root's label. A folder's ends in a slash, as its URL must.
pub fn name_of(world: &World, root: RootId) -> String {
    let placed = &world.roots[root];
    let is_folder = match &placed.root.source {
        Source::Folder(_) | Source::Subtree { .. } => true,
        Source::Mounted { path, .. } => path.text().ends_with("classes"),
        _ => false,
    };
    format!("{}{}", placed.label, if is_folder { "/" } else { "" })
}

impl Jar {
    /// A summary of its contents: a few class names, or their number.
    pub fn contents(&self, world: &World) -> String {
        let first = &world.roots[self.roots[0]];
        let classes: usize = self.roots.iter().map(|&root| world.roots[root].class_count()).sum();
        if self.kind == JarKind::Jdk && world.spec.jdk.as_ref().is_some_and(|jdk| jdk.is_model) {
            return if first.loader == BOOTSTRAP { "String, List, …" } else { "and more" }.into();
        }
        match (self.kind, first.problem().map(|problem| problem.kind), &first.listing) {
            (JarKind::Named, Some(ProblemKind::Missing), _) => "missing".into(),
            (JarKind::Named, Some(ProblemKind::Unreadable | ProblemKind::Denied), _) => "unreadable".into(),
            (JarKind::Named, Some(ProblemKind::Pending), _) => "scanning…".into(),
            (JarKind::Named, Some(ProblemKind::Skipped | ProblemKind::Replaced), _) => "not used".into(),
            (JarKind::Named, None, Some(listing)) if (1..=MAX_LISTED_CLASSES).contains(&classes) => {
                let names = listing.ids().filter_map(|id| listing.name(id).strip_suffix(".class")).map(simple_name);
                let names = names.filter(|name| *name != "module-info").collect::<Vec<_>>().join(", ");
                if names.len() <= MAX_CONTENTS_WIDTH { names } else { count(classes, "class") }
            }
            _ => count(classes, "class"),
        }
    }
}
