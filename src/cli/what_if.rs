//! The summary with which `check` and `tree` start when they answer a what-if.

use super::{Format, Opened, Options, Output, progress};
use crate::analysis::changes::{between, news_in};
use crate::analysis::check::{Finding, analyse_watched};
use crate::report::changes;
use crate::world::World;

/// It needs a second analysis, of the unchanged target, so formats for programs omit it.
pub fn has_summary(opened: &Opened, options: &Options) -> bool {
    !opened.world.edits.is_empty() && matches!(options.format, Format::Text | Format::Markdown)
}

pub fn findings_of(world: &World, opened: &Opened) -> Vec<Finding> {
    progress::watch(|progress| analyse_watched(world, &opened.initiators, progress)).unwrap_or_default().findings
}

/// Also moves the findings that the what-if adds before others of their severity.
pub fn summarize(opened: &Opened, findings: &mut [Finding], output: &mut Output) {
    let original = opened.world.with_edits(Vec::new());
    let before = findings_of(&original, opened);
    findings.sort_by_cached_key(|finding| (finding.severity, news_in(finding, &before).is_none()));
    let changes = between((&original, &before), (opened.world, findings), &opened.initiators);
    output.lines(changes::lead(opened.world, &changes));
}
