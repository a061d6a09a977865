//! The summary with which `check` and `tree` start when they answer a what-if.

use super::{Format, Opened, Options, Output, progress};
use crate::analysis::changes::{Changes, KnownSubjects, LinkChanges};
use crate::analysis::check::{Analysis, Finding, Shortcuts, analyse_with};
use crate::analysis::code::Comparisons;
use crate::analysis::duplicates;
use crate::link::{Delta, Linker, Links, Progress};
use crate::report::changes;
use crate::world::World;
use std::sync::Arc;

/// It needs a second analysis, of the unchanged target, so formats for programs omit it.
pub fn has_summary(opened: &Opened, options: &Options) -> bool {
    !opened.world.edits.is_empty() && matches!(options.format, Format::Text | Format::Markdown)
}

/// The analyses of the target with the what-if and without it.
pub struct Analyses {
    pub edited: Analysis,
    pub original: Original,
}

pub struct Original {
    world: World,
    /// Its fixes are not simulated.
    analysis: Analysis,
}

/// Only one world is linked in full. Reachability keeps one thread busy for each, so the two then run side by side.
pub fn analyse(opened: &Opened) -> Analyses {
    let (initiators, world) = (&opened.initiators, opened.world.with_edits(Vec::new()));
    let (edited, analysis) = progress::watch(|progress| {
        let (modelled, comparisons) = (opened.world.modelled(initiators), Arc::<Comparisons>::default());
        let links = Links::of(&Linker::new(opened.world), &modelled, progress);
        let groups = duplicates::groups_of_all(opened.world, &modelled, &comparisons);
        let of_edited = Shortcuts { links: Some(links.clone()), groups: Some(groups), ..Shortcuts::default() };
        let analyse_original = || {
            let unseen = &Progress::default();
            let links = Delta::between(opened.world, &world).and_then(|delta| links.after(&delta, initiators, unseen));
            analyse_with(
                &world,
                initiators,
                Shortcuts { links, comparisons, groups: None, skips_simulation: true },
                unseen,
            )
        };
        rayon::join(|| analyse_with(opened.world, initiators, of_edited, progress), analyse_original)
    });
    Analyses {
        edited: edited.unwrap_or_default(),
        original: Original { world, analysis: analysis.unwrap_or_default() },
    }
}

/// Also moves the findings that the what-if adds before others of their severity.
pub fn summarize(opened: &Opened, original: &Original, findings: &mut [Finding], links: &Links, output: &mut Output) {
    let before = &original.analysis;
    let known = KnownSubjects::of(&before.findings);
    findings.sort_by_cached_key(|finding| (finding.severity, !known.is_new(finding)));
    let links = LinkChanges::between((&original.world, &before.links), (opened.world, links), &opened.initiators);
    let changes = Changes::new(links, &before.findings, findings, opened.world, &opened.initiators);
    output.lines(changes::lead(opened.world, &changes));
}
