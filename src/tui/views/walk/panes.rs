//! The side panes of a walk: the active loader's code, or the classes that each loader has loaded.

use super::layout::TextBlock;
use super::player::Player;
use crate::model::name::simple_name;
use crate::report::{Line, loader_code};
use crate::resolve::Memory;
use crate::world::World;

const CODE_WIDTH: usize = 43;
const NAMESPACES_WIDTH: usize = 34;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SidePane {
    Code,
    Namespaces,
}

pub fn code(player: &Player) -> Option<TextBlock> {
    let (side, step) = match player.current() {
        Some((side, group)) => (side, Some(group.step(&side.answer.walk))),
        None if player.is_at_start() => (player.sides().first()?, None),
        None => player.sides().first().map(|side| (side, loader_code::deciding_step(&side.answer.walk)))?,
    };
    let sketch = loader_code::sketch(&side.world, &side.answer.walk, step, !player.is_moving());
    Some(TextBlock { lines: sketch.lines, focus: sketch.highlighted.unwrap_or(0), fixed_width: Some(CODE_WIDTH) })
}

pub fn namespaces(world: &World, memory: &Memory) -> TextBlock {
    let mut lines = vec![Line::new().strong("Loaded classes"), Line::new().dim("(defined by another loader)")];
    for (loader, _) in world.tree_order() {
        let classes = memory.namespace(loader).fold(Line::indented(2), |line, item| {
            let class = simple_name(world.class_name(item));
            if world.loader_of(item) == loader {
                line.plain(format!("{class} "))
            } else {
                line.dim(format!("({class}) "))
            }
        });
        if memory.namespace(loader).next().is_some() {
            lines.extend([Line::new().accent(&world.loaders[loader].name), classes]);
        }
    }
    TextBlock { lines, focus: 0, fixed_width: Some(NAMESPACES_WIDTH) }
}
