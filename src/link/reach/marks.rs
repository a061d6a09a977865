//! The nodes that a search has reached, each with how surely and from which node.

use super::likelihood::Reached;
use crate::facts::MemberId;
use crate::world::{Item, SmallItem, World};
use std::num::NonZeroU16;

/// Something that happens to a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Loaded,
    /// Verified, and its static initializer run.
    Initialized,
    Instantiated,
    /// A framework has it by name or as a literal, and acts on its annotations.
    Reflected,
    Runs(MemberId),
}

const STAGES_OF_THE_CLASS: [Stage; 4] = [Stage::Loaded, Stage::Initialized, Stage::Instantiated, Stage::Reflected];

impl Stage {
    fn offset(self) -> u32 {
        match self {
            Self::Loaded => 0,
            Self::Initialized => 1,
            Self::Instantiated => 2,
            Self::Reflected => 3,
            Self::Runs(member) => STAGES_OF_THE_CLASS.len() as u32 + member,
        }
    }
}

/// A class that the search has seen: an index into `Marks::classes`.
pub type ClassId = u32;
/// One stage of one class: an index into `Marks::reached`.
pub type Node = u32;

/// How a node is reached.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    pub reached: Reached,
    /// The node that leads here. An entry point has itself.
    pub from: Node,
}

#[derive(Debug, Default)]
pub struct Marks {
    /// Each class, with its first node.
    classes: Vec<(SmallItem, Node)>,
    /// For each root, where its entries begin in `ids`, from 1. Allocated when its first class is seen.
    roots: Vec<u32>,
    ids: Vec<ClassId>,
    /// The two halves of each node's mark. Stored separately, they need no padding.
    reached: Vec<Option<NonZeroU16>>,
    from: Vec<Node>,
}

const NOT_SEEN: ClassId = ClassId::MAX;

impl Marks {
    /// The class's id, which is assigned on first use.
    #[inline]
    pub fn intern(&mut self, world: &World, item: Item) -> ClassId {
        self.id_of(item).unwrap_or_else(|| self.add(world, item))
    }

    fn add(&mut self, world: &World, item: Item) -> ClassId {
        self.roots.resize(self.roots.len().max(item.root + 1), 0);
        if self.roots[item.root] == 0 {
            self.roots[item.root] = self.ids.len() as u32 + 1;
            self.ids.resize(self.ids.len() + world.entry_count(item), NOT_SEEN);
        }
        let id = self.classes.len() as ClassId;
        self.ids[(self.roots[item.root] - 1 + item.entry) as usize] = id;
        self.classes.push((item.into(), self.from.len() as Node));
        let members = world.class(item).map_or(0, |class| class.members.len());
        let nodes = self.from.len() + STAGES_OF_THE_CLASS.len() + members;
        self.reached.resize(nodes, None);
        self.from.resize(nodes, 0);
        id
    }

    #[inline]
    pub fn id_of(&self, item: Item) -> Option<ClassId> {
        let start = self.roots.get(item.root)?.checked_sub(1)?;
        Some(self.ids[(start + item.entry) as usize]).filter(|&id| id != NOT_SEEN)
    }

    #[inline]
    pub fn item(&self, class: ClassId) -> Item {
        self.classes[class as usize].0.into()
    }

    #[inline]
    pub fn node(&self, class: ClassId, stage: Stage) -> Node {
        self.classes[class as usize].1 + stage.offset()
    }

    pub fn stage_of(&self, class: ClassId, node: Node) -> Stage {
        let offset = node - self.classes[class as usize].1;
        let of_the_class = STAGES_OF_THE_CLASS.get(offset as usize).copied();
        of_the_class.unwrap_or_else(|| Stage::Runs(offset - STAGES_OF_THE_CLASS.len() as u32))
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<Mark> {
        let reached = Reached::unpack(self.reached[node as usize]?);
        Some(Mark { reached, from: self.from[node as usize] })
    }

    pub fn set(&mut self, node: Node, mark: Mark) {
        self.reached[node as usize] = Some(mark.reached.pack());
        self.from[node as usize] = mark.from;
    }

    /// The nodes from an entry point to this one.
    pub fn path_to(&self, node: Node) -> Vec<(Item, Stage)> {
        let earlier = |&node: &Node| self.get(node).map(|mark| mark.from).filter(|&from| from != node);
        let describe = |node: Node| {
            let class = self.classes.partition_point(|&(_, first)| first <= node) as ClassId - 1;
            (self.item(class), self.stage_of(class, node))
        };
        let mut path: Vec<(Item, Stage)> = std::iter::successors(Some(node), earlier).map(describe).collect();
        path.reverse();
        path
    }
}
