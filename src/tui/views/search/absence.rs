//! Says that a file does not exist, where its name still finds similar ones.

use crate::analysis::coverage::Coverage;
use crate::model::name::simple_name;
use crate::model::{Kind, Name};
use crate::report::Line;
use crate::report::coverage::no_result;
use crate::world::World;

/// Empty unless the query is a file's name, and no root has a file of that name in any folder.
pub fn remarks(world: &World, query: &str, typed: &Name) -> Vec<Line> {
    let is_file_name = typed.kind == Kind::Resource && simple_name(&typed.path).contains('.') && !query.contains(' ');
    let is_it = |file: &str| {
        let folder = file.strip_suffix(typed.path.as_str());
        folder.is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    };
    let mut listings = world.roots.iter().filter_map(|placed| placed.listing.as_deref());
    if !is_file_name || listings.any(|listing| listing.ids().any(|id| is_it(listing.name(id)))) {
        return Vec::new();
    }
    let mut lines = no_result(world, &Coverage::of_files(world), &format!("No file is named {typed}"), false);
    lines[0] = Line::new().warn("! ").hang().join(lines[0].clone());
    lines
}
