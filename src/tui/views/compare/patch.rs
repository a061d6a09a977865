//! The tabs that show what changed inside a library that both sides have.

use super::rows::Node;
use crate::analysis::code::patch::{Patch, lone_roots};
use crate::analysis::compare::{Both, Comparison, What};
use crate::analysis::inventory::Form;
use crate::report::Line;
use crate::report::code::comparison::Layout;
use crate::report::code::patch::{self, Detail};
use crate::tui::details::{DIFF, Tab};
use crate::world::RootId;
use std::sync::Arc;

pub fn tabs(comparison: &Arc<Comparison>, node: Node) -> impl Iterator<Item = Tab> + use<> {
    let tabs = roots_of(comparison, node).map(|roots| {
        let (for_members, for_code) = (comparison.clone(), comparison.clone());
        let code = move |width| Detail::Code(Layout { width: Some(width), ..Layout::default() });
        [
            Tab::new("Classes", move |_, _| lines(&for_members, roots, Detail::Members)),
            Tab::fitted(DIFF, move |_, _, width| lines(&for_code, roots, code(width))),
        ]
    });
    tabs.into_iter().flatten()
}

fn roots_of(comparison: &Comparison, node: Node) -> Option<Both<RootId>> {
    let Node::Change(at) = node else { return None };
    let What::Library(change) = &comparison.changes[at].what else { return None };
    let jars = change.libraries.as_ref().map(|copy| copy.as_ref().filter(|it| it.form == Form::Jar).map(|it| it.root));
    jars.if_both().or_else(|| lone_roots(comparison))
}

fn lines(comparison: &Comparison, roots: Both<RootId>, detail: Detail) -> Vec<Line> {
    let worlds = Both::of(|side| comparison.world(side));
    let unread = || vec![Line::new().warn("One of the two cannot be read.")];
    Patch::between(worlds, roots).map_or_else(unread, |patch| patch::lines(worlds, &patch, detail))
}
