//! The rows of the Loaders view, and which of them are unfolded.

use crate::model::name::package_of;
use crate::model::{LoaderId, Source};
use crate::world::{Item, RootId, World};
use std::collections::HashSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    Loader(LoaderId),
    /// The JDK's part of a loader that also has roots of the user's.
    JdkRoots(LoaderId, usize),
    Root(RootId),
    /// With the number of its files.
    Package(RootId, String, usize),
    File(Item),
}

/// Names a node in a way that outlives a rescan or a what-if.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Key {
    Loader(LoaderId),
    JdkRoots(LoaderId),
    Root(LoaderId, Source),
    Package(Source, String),
    File(Source, String),
}

pub struct Row {
    pub node: Node,
    pub depth: usize,
    pub is_open: bool,
}

#[derive(Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    pub selected: usize,
    open: HashSet<Key>,
}

fn key(world: &World, node: &Node) -> Key {
    let source = |root: RootId| world.roots[root].root.source.clone();
    match node {
        Node::Loader(loader) => Key::Loader(*loader),
        Node::JdkRoots(loader, _) => Key::JdkRoots(*loader),
        Node::Root(root) => Key::Root(world.roots[*root].loader, source(*root)),
        Node::Package(root, package, _) => Key::Package(source(*root), package.clone()),
        Node::File(item) => Key::File(source(item.root), world.file_name(*item).to_owned()),
    }
}

impl Tree {
    /// Unfolded at the loader that is asked.
    pub fn new(world: &World, from: LoaderId) -> Self {
        let mut tree = Self { open: HashSet::from([Key::Loader(from)]), ..Self::default() };
        tree.rebuild(world);
        tree.selected = tree.rows.iter().position(|row| row.node == Node::Loader(from)).unwrap_or(0);
        tree
    }

    pub fn node(&self) -> Option<&Node> {
        self.rows.get(self.selected).map(|row| &row.node)
    }

    /// The selection stays on its node, if the new world has it.
    pub fn follow(&mut self, old: &World, new: &World) {
        let selected = self.node().map(|node| key(old, node));
        self.rebuild(new);
        let same = self.rows.iter().position(|row| Some(key(new, &row.node)) == selected);
        self.selected = same.unwrap_or(self.selected).min(self.rows.len() - 1);
    }

    pub fn set_open(&mut self, world: &World, is_open: bool) {
        let Some(key) = self.node().map(|node| key(world, node)) else { return };
        if is_open {
            self.open.insert(key)
        } else {
            self.open.remove(&key)
        };
        self.rebuild(world);
    }

    pub fn select_parent(&mut self) {
        let Some(depth) = self.rows.get(self.selected).map(|row| row.depth) else { return };
        self.selected = self.rows[..self.selected].iter().rposition(|row| row.depth < depth).unwrap_or(self.selected);
    }

    fn rebuild(&mut self, world: &World) {
        self.rows.clear();
        for (loader, depth) in world.tree_order() {
            if !self.add(world, Node::Loader(loader), depth) {
                continue;
            }
            let roots = world.loaders[loader].roots.clone();
            let is_a_module = |root: &RootId| matches!(world.roots[*root].root.source, Source::Module { .. });
            let (modules, others): (Vec<RootId>, Vec<RootId>) = roots.partition(is_a_module);
            let is_mixed = !modules.is_empty() && !others.is_empty();
            if !is_mixed || self.add(world, Node::JdkRoots(loader, modules.len()), depth + 1) {
                modules.iter().for_each(|&root| self.add_root(world, root, depth + 1 + usize::from(is_mixed)));
            }
            others.iter().for_each(|&root| self.add_root(world, root, depth + 1));
        }
    }

    /// Whether it is unfolded.
    fn add(&mut self, world: &World, node: Node, depth: usize) -> bool {
        let is_open = !matches!(node, Node::File(_)) && self.open.contains(&key(world, &node));
        self.rows.push(Row { node, depth, is_open });
        is_open
    }

    fn add_root(&mut self, world: &World, root: RootId, depth: usize) {
        let is_open = self.add(world, Node::Root(root), depth);
        let Some(listing) = world.roots[root].listing.as_ref().filter(|_| is_open) else { return };
        let files =
            listing.distinct().map(|entry| (listing.name(entry), entry)).filter(|(name, _)| !name.ends_with('/'));
        let mut files: Vec<_> =
            files.map(|(name, entry)| (package_of(name), name.trim_end_matches(".class"), entry)).collect();
        files.sort_unstable_by_key(|&(package, name, _)| {
            (package.is_empty(), package.starts_with("META-INF"), package, name)
        });
        for package in files.chunk_by(|a, b| a.0 == b.0) {
            let is_named = !package[0].0.is_empty();
            if !is_named || self.add(world, Node::Package(root, package[0].0.to_owned(), package.len()), depth + 1) {
                for &(.., entry) in package {
                    self.add(world, Node::File(Item { root, entry }), depth + 1 + usize::from(is_named));
                }
            }
        }
    }
}
