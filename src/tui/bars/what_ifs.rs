//! What is being supposed, and what comes of it. What would break is said first.
//!
//! ```text
//! what if: without money-1.4.jar
//! ✓ nothing new breaks · ✓ fixed Money.round() · 3 winners changed
//! ```

use crate::report::changes::{self, outcome};
use crate::report::{self, Line};
use crate::setup::JdkChoice;
use crate::tui::session::Session;

pub fn lines(session: &Session, rows: usize) -> Vec<Line> {
    let Some(supposed) = supposed(session) else { return Vec::new() };
    let is_stopped = session.scene.as_ref().is_some_and(|scene| scene.is_stopped());
    let pending = if is_stopped { "press X to compute the effect" } else { "computing the effect…" };
    let so_far = || session.link_changes().map(changes::outcome_so_far).unwrap_or_default();
    let outcome = session.changes().map_or_else(|| so_far().beside(Line::new().dim(pending)), outcome);
    if rows > 1 { vec![supposed, outcome] } else { vec![supposed.beside(outcome)] }
}

fn supposed(session: &Session) -> Option<Line> {
    let (before, now) = (session.setting_before_what_ifs()?, session.setting());
    let release = session.scene.as_ref()?.world.release();
    let added = now.request.added.iter().skip(before.request.added.len());
    let added = added.map(|(_, path)| format!("with {}", path.file_name().unwrap_or_default().to_string_lossy()));
    let jdk = (now.request.jdk != before.request.jdk).then(|| match (&now.request.jdk, release) {
        (JdkChoice::Home(_), Some(release)) => format!("on Java {release}"),
        _ => "with no JDK".to_owned(),
    });
    let mut all: Vec<String> = now.edits.iter().map(report::lesson::edit).chain(added).chain(jdk).collect();
    all.dedup();
    Some(changes::supposed(all))
}
