//! The nodes that a search has reached, each with how surely and from which node.

use super::likelihood::Reached;
use crate::facts::MemberId;
use crate::model::id_type;
use crate::world::{Item, RootId, World};
use oxc_index::IndexVec;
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
    fn offset(self) -> usize {
        match self {
            Self::Loaded => 0,
            Self::Initialized => 1,
            Self::Instantiated => 2,
            Self::Reflected => 3,
            Self::Runs(member) => STAGES_OF_THE_CLASS.len() + member.index(),
        }
    }
}

id_type! {
    /// A class that the search has seen: an index into `Marks::classes`.
    SeenId
}
id_type! {
    /// One stage of one class: an index into `Marks::reached`.
    Node
}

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
    classes: IndexVec<SeenId, (Item, Node)>,
    /// For each root, where its entries begin in `ids`, from 1. Allocated when its first class is seen.
    roots: IndexVec<RootId, u32>,
    ids: Vec<SeenId>,
    /// The two halves of each node's mark. Stored separately, they need no padding.
    reached: IndexVec<Node, Option<NonZeroU16>>,
    from: IndexVec<Node, Node>,
}

const NOT_SEEN: SeenId = SeenId::from_raw_unchecked(u32::MAX);

impl Marks {
    /// The class's id, which is assigned on first use.
    #[inline]
    pub fn intern(&mut self, world: &World, item: Item) -> SeenId {
        self.id_of(item).unwrap_or_else(|| self.add(world, item))
    }

    fn add(&mut self, world: &World, item: Item) -> SeenId {
        self.roots.resize(self.roots.len().max(item.root.index() + 1), 0);
        if self.roots[item.root] == 0 {
            self.roots[item.root] = self.ids.len() as u32 + 1;
            self.ids.resize(self.ids.len() + world.entry_count(item), NOT_SEEN);
        }
        let id = self.classes.next_idx();
        self.ids[(self.roots[item.root] - 1 + item.entry.raw()) as usize] = id;
        self.classes.push((item, self.from.next_idx()));
        let members = world.class(item).map_or(0, |class| class.members.len());
        let nodes = self.from.len() + STAGES_OF_THE_CLASS.len() + members;
        self.reached.resize(nodes, None);
        self.from.resize(nodes, Node::default());
        id
    }

    #[inline]
    pub fn id_of(&self, item: Item) -> Option<SeenId> {
        let start = self.roots.get(item.root)?.checked_sub(1)?;
        Some(self.ids[(start + item.entry.raw()) as usize]).filter(|&id| id != NOT_SEEN)
    }

    #[inline]
    pub fn item(&self, class: SeenId) -> Item {
        self.classes[class].0
    }

    #[inline]
    pub fn node(&self, class: SeenId, stage: Stage) -> Node {
        self.classes[class].1 + stage.offset()
    }

    pub fn stage_of(&self, class: SeenId, node: Node) -> Stage {
        let offset = (node - self.classes[class].1).index();
        let of_the_class = STAGES_OF_THE_CLASS.get(offset).copied();
        of_the_class.unwrap_or_else(|| Stage::Runs(MemberId::new(offset - STAGES_OF_THE_CLASS.len())))
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<Mark> {
        let reached = Reached::unpack(self.reached[node]?);
        Some(Mark { reached, from: self.from[node] })
    }

    pub fn set(&mut self, node: Node, mark: Mark) {
        self.reached[node] = Some(mark.reached.pack());
        self.from[node] = mark.from;
    }

    /// The nodes from an entry point to this one.
    pub fn path_to(&self, node: Node) -> Vec<(Item, Stage)> {
        let earlier = |&node: &Node| self.get(node).map(|mark| mark.from).filter(|&from| from != node);
        let describe = |node: Node| {
            let class = SeenId::new(self.classes.raw.partition_point(|&(_, first)| first <= node) - 1);
            (self.item(class), self.stage_of(class, node))
        };
        let mut path: Vec<(Item, Stage)> = std::iter::successors(Some(node), earlier).map(describe).collect();
        path.reverse();
        path
    }
}
