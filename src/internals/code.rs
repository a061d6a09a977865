//! Lists, compares and searches the code of a small target, for the tests and the fuzzer that damage its files.

use crate::analysis::code::grep::{Pattern, grep};
use crate::analysis::code::references::References;
use crate::analysis::code::{ClassIn, compare_code};
use crate::classfile::disassembly::signature::Names;
use crate::report::Line;
use crate::report::code::comparison::{self, Layout};
use crate::report::code::listing::Listing;
use crate::world::{Item, World};
use std::ops::ControlFlow;

pub(super) fn read_all_code(world: &World) -> Vec<Line> {
    let mut classes = Vec::new();
    for root in world.application_roots(&world.spec.initiators) {
        let items =
            world.roots[root].listing.iter().flat_map(|listing| listing.ids()).map(|entry| Item { root, entry });
        classes.extend(items.filter(|&item| world.file_name(item).ends_with(".class")));
    }
    let mut lines = Vec::new();
    for &item in &classes {
        let listing =
            Listing { world, item, references: &References::of(world, item), names: Names::Simple, only: None };
        lines.extend(listing.lines().into_iter().flatten().map(|listed| listed.line));
        let copies = [classes[0], item].map(|item| ClassIn { world, item });
        let layout = Layout { width: Some(120), ..Layout::default() };
        lines.extend(comparison::lines(copies, &compare_code(copies[0], copies[1]), layout));
    }
    grep(world, &Pattern::new("a", true), |_| ControlFlow::Continue(()));
    lines
}
