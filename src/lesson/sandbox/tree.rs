//! A world's loaders as a `classwalk.toml`, which is the form in which the sandbox changes them.

use super::{SandboxError, names};
use crate::lesson::{InMemoryTarget, LessonStep};
use crate::model::{APP, BOOTSTRAP, LoaderId, PLATFORM, Policy};
use crate::scenario::Block;
use crate::world::{PlacedRoot, World};
use serde::{Deserialize, Serialize};

const FILE: &str = "loaders.toml";
const TOMCAT: &str = "tomcat";
/// Marks a root as a URL, which is opened as a jar whatever its name.
const URL: &str = "file:";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub struct Tree {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    boot_class_path: Vec<String>,
    class_path: Vec<String>,
    #[serde(rename = "loader", skip_serializing_if = "Vec::is_empty")]
    loaders: Vec<Declared>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Declared {
    name: String,
    parent: Option<String>,
    policy: Option<String>,
    delegate: Option<bool>,
    roots: Vec<String>,
    /// Settings that the sandbox keeps as they are.
    #[serde(flatten)]
    others: toml::Table,
}

impl Tree {
    /// The loaders of a step. It is an error if a `classwalk.toml` cannot describe them exactly.
    pub fn of(step: &LessonStep) -> Result<Self, SandboxError> {
        let (world, example) = (&step.world, &step.example);
        let target = example.files.files.iter().find(|(path, _)| *path == std::path::Path::new(&example.target));
        let written: Self = target.and_then(|(_, bytes)| toml::from_slice(bytes).ok()).unwrap_or_default();
        let tree = Self {
            boot_class_path: entries(world, BOOTSTRAP),
            class_path: entries(world, APP),
            loaders: world.spec.loaders_from(APP + 1).map(|loader| written.redeclared(world, loader)).collect(),
        };
        let rebuilt = tree.target(Block::parse(&example.scenario)?, example.java)?.world();
        if rebuilt.is_ok_and(|rebuilt| has_same_loaders(world, &rebuilt)) {
            Ok(tree)
        } else {
            Err(SandboxError::FixedLoaders)
        }
    }

    /// A loader as the world has it, with any further settings from this tree.
    fn redeclared(&self, world: &World, id: LoaderId) -> Declared {
        let loader = &world.loaders[id];
        let mut declared = self.loaders.iter().find(|it| it.name == loader.name).cloned().unwrap_or_default();
        match loader.policy {
            Policy::ParentFirst => declared.policy = None,
            Policy::ChildFirst { .. } => declared.policy = Some("child-first".into()),
            Policy::Webapp { delegate, .. } => {
                (declared.policy, declared.delegate) = (Some(TOMCAT.into()), Some(delegate))
            }
            _ => {}
        }
        let parent = loader.parent.map(|parent| world.loaders[parent].name.clone());
        Declared { name: loader.name.clone(), parent, roots: entries(world, id), ..declared }
    }

    /// A target of these loaders, on these files.
    pub fn target(&self, mut files: Block, java: u16) -> Result<InMemoryTarget, SandboxError> {
        files.remove(FILE);
        files.push(Block::text_file(FILE, &toml::to_string(self).expect("a tree has only strings and lists")));
        Ok(InMemoryTarget::new(&files.to_string(), java, FILE)?)
    }

    /// Adds a loader, or changes the settings that are given.
    pub fn set_loader(&mut self, name: &str, parent: Option<String>, is_child_first: Option<bool>) {
        let at = self.loaders.iter().position(|loader| loader.name == name).unwrap_or_else(|| {
            self.loaders.push(Declared { name: name.to_owned(), ..Declared::default() });
            self.loaders.len() - 1
        });
        let loader = &mut self.loaders[at];
        loader.parent = parent.or(loader.parent.take());
        match is_child_first {
            Some(is_child_first) if loader.policy.as_deref() == Some(TOMCAT) => loader.delegate = Some(!is_child_first),
            Some(is_child_first) => {
                loader.policy = is_child_first.then(|| "child-first".into());
                loader.others.clear();
            }
            None => {}
        }
        self.put_parents_first();
    }

    /// Lists the loaders in an order in which a program could create them.
    fn put_parents_first(&mut self) {
        let all = self.loaders.clone();
        let parent_of = |child: &&Declared| all.iter().find(|loader| Some(&loader.name) == child.parent.as_ref());
        self.loaders.sort_by_cached_key(|loader| std::iter::successors(parent_of(&loader), parent_of).count());
    }

    pub fn remove_loader(&mut self, name: &str) {
        self.loaders.retain(|loader| loader.name != name);
    }

    /// Puts a jar or folder at the start or the end of a loader's class path.
    pub fn add_root(&mut self, path: &str, world: &World, to: LoaderId, is_first: bool) -> Result<(), SandboxError> {
        let name = &world.loaders[to].name;
        let roots = match to {
            BOOTSTRAP => Some(&mut self.boot_class_path),
            PLATFORM => None,
            APP => Some(&mut self.class_path),
            _ => self.loaders.iter_mut().find(|loader| loader.name == *name).map(|loader| &mut loader.roots),
        };
        let roots = roots.ok_or_else(|| SandboxError::NoClassPath(name.clone()))?;
        roots.retain(|root| root.trim_start_matches(URL) != path);
        roots.insert(if is_first { 0 } else { roots.len() }, path.to_owned());
        Ok(())
    }

    /// Takes a jar or folder off every class path.
    pub fn remove_root(&mut self, path: &str) {
        let own = self.loaders.iter_mut().map(|loader| &mut loader.roots);
        for roots in own.chain([&mut self.boot_class_path, &mut self.class_path]) {
            roots.retain(|root| root.trim_start_matches(URL) != path);
        }
    }
}

/// A loader's own roots, as the file lists them.
fn entries(world: &World, loader: LoaderId) -> Vec<String> {
    let roots = names::own_roots(world).map(|(_, placed)| placed).filter(|placed| placed.loader == loader);
    let entry = |placed: &PlacedRoot| {
        let path = names::path_of(placed).unwrap_or_else(|| placed.root.source.to_string());
        if placed.root.source.is_jar() && !path.ends_with(".jar") { format!("{URL}{path}") } else { path }
    };
    roots.map(entry).collect()
}

fn has_same_loaders(one: &World, other: &World) -> bool {
    let searched = |world: &World, loader: LoaderId| -> Vec<_> {
        let roots = world.roots_of(loader).iter().filter(|placed| !placed.is_missing());
        roots.map(|placed| (placed.root.source.to_string(), placed.root.module.is_some())).collect()
    };
    let is_same = |id: LoaderId| {
        let (a, b) = (&one.loaders[id], &other.loaders[id]);
        (&a.name, a.parent, &a.policy) == (&b.name, b.parent, &b.policy) && searched(one, id) == searched(other, id)
    };
    one.loaders.len() == other.loaders.len() && one.loaders.indices().all(is_same)
}
