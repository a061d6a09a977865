//! The errors of a pasted trace, and whether the what-ifs have fixed them.

use crate::analysis::explain::{self, Explanation};
use crate::tui::session::Study;

#[derive(Clone)]
pub struct Explained {
    pub explanation: Explanation,
    /// The class path as it is throws it, and with the what-ifs it does not.
    pub is_fixed: bool,
}

/// `original` is the world without the what-ifs, where there are any.
pub fn explain(study: &Study, original: Option<&Study>, log: &str) -> Vec<Explained> {
    let explain = |study: &Study| explain::explain_text(&study.world, &study.world.spec.initiators, log);
    let before = original.map(explain).unwrap_or_default();
    let judge = |explanation: Explanation| {
        let was_thrown = before.iter().any(|old| old.subject == explanation.subject && old.blames_the_class_path());
        Explained { is_fixed: was_thrown && !explanation.blames_the_class_path(), explanation }
    };
    explain(study).into_iter().map(judge).collect()
}
