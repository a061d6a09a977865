//! Follows the code that a resource of the application makes a framework run.

use super::{Edge, Search};
use crate::facts::{ClassName, MemberId, Shape};
use crate::link::reach::marks::Stage;
use crate::model::frameworks::start_up::START_UP;
use crate::model::{Kind, LoaderId};
use crate::resolve::{find, find_class};
use crate::world::{Item, World};

/// A method that runs as surely as the framework's class is initialized.
#[derive(Clone, Copy)]
pub struct SwitchedOn {
    framework: Item,
    class: Item,
    method: MemberId,
}

pub fn switched_on(world: &World, initiator: LoaderId) -> Vec<SwitchedOn> {
    let mut found = Vec::new();
    for row in START_UP {
        let class = |name| find_class(world, initiator, ClassName::of(name));
        let Some((framework, class)) = class(row.framework).zip(class(row.class)) else { continue };
        if row.resources.iter().any(|name| find(world, initiator, Kind::Resource, name).is_some()) {
            let members = world.class(class).into_iter().flat_map(Shape::numbered_members);
            let methods = members.filter(|(_, member)| member.is_method() && row.methods.contains(&member.name()));
            found.extend(methods.map(|(method, _)| SwitchedOn { framework, class, method }));
        }
    }
    found
}

impl Search<'_> {
    pub(super) fn start_framework(&mut self, initialized: Item, edge: Edge) {
        for at in 0..self.switched_on.len() {
            let SwitchedOn { framework, class, method } = self.switched_on[at];
            if framework == initialized {
                self.offer(class, Stage::Runs(method), edge);
            }
        }
    }
}
