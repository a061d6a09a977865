//! What the action menu offers of a walk's keys in every view.

use super::keys::{CONTROLS, Control};
use crate::tui::keys::Hint;
use crate::tui::session::Scene;
use crate::tui::subject::Selection;

pub fn actions(selection: &Selection, scene: &Scene) -> Vec<Hint> {
    let has_name = selection.name.is_some();
    let has_other_loaders = scene.world.loaders.len() > 1;
    [
        (has_name && has_other_loaders, Control::Versus, "compare its walk with another loader's"),
        (has_name, Control::ShowCode, "show the loader's logic as Java code"),
        (has_name, Control::ShowNamespaces, "show what each loader has loaded in a walk"),
        (true, Control::AskName, "walk any name"),
        (true, Control::KeepLoaded, "keep classes loaded between walks, or not"),
        (true, Control::NewJvm, "start the next walk in a new JVM"),
    ]
    .into_iter()
    .filter(|&(applies, ..)| applies)
    .map(|(_, control, text)| CONTROLS.hint(control, text))
    .collect()
}
