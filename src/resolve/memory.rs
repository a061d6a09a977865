//! What each loader has loaded so far: its namespace.

use super::{Action, Step, find};
use crate::model::{Kind, LoaderId};
use crate::world::{Item, World};

/// The classes that each loader has loaded so far. It is valid for one `World` only.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    /// For each class, the loaders that have recorded it: its defining and initiating loaders.
    records: Vec<(LoaderId, String, Item)>,
}

impl Memory {
    pub fn recall(&self, loader: LoaderId, class: &str) -> Option<Item> {
        self.records.iter().find(|record| record.0 == loader && record.1 == class).map(|record| record.2)
    }

    /// The classes that a loader has recorded, in the order in which they were loaded.
    pub fn namespace(&self, loader: LoaderId) -> impl Iterator<Item = Item> + '_ {
        self.records.iter().filter(move |record| record.0 == loader).map(|record| record.2)
    }

    /// Records a class that `initiator` was asked for. Gives a step for each supertype that is new.
    pub(super) fn load(&mut self, world: &World, initiator: LoaderId, item: Item) -> Vec<Step> {
        let (name, definer) = (world.class_name(item), world.loader_of(item));
        let mut steps = Vec::new();
        if self.recall(definer, name).is_none()
            && let Ok(class) = world.class(item)
        {
            for supertype in class.supertypes().map(|name| name.as_str()) {
                if self.recall(definer, supertype).is_none()
                    && let Some(found) = find(world, definer, Kind::Class, supertype)
                {
                    steps.push(Step { loader: definer, action: Action::Supertype { of: item, found } });
                    steps.extend(self.load(world, definer, found));
                }
            }
        }
        for loader in [definer, initiator] {
            if self.recall(loader, name).is_none() {
                self.records.push((loader, name.to_owned(), item));
            }
        }
        steps
    }
}
