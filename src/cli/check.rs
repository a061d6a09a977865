//! `check`, with its gate and baseline.

use super::arguments::{Format, Gate};
use super::save::{Destination, KindOfFile};
use super::{Opened, Options, Output, Status, formats, input, progress, what_if};
use crate::analysis::check::baseline::Baseline;
use crate::analysis::check::{Analysis, Severity, analyse_watched};
use crate::report::count;
use crate::report::{self, Complaint, Line, json, ticket};

const BASELINE: KindOfFile = KindOfFile { name: "a baseline", starts_like: Baseline::starts_like_one };

/// Refuses a file that is no baseline before the target is read: it is most often the first jar of a wildcard.
pub fn check_destination(gate: &Gate) -> Result<(), Complaint> {
    gate.write_baseline.iter().try_for_each(|file| Destination::check(file, &BASELINE).map(drop))
}

pub fn run(opened: &Opened, gate: &Gate, options: &Options, output: &mut Output) -> Status {
    let read = |file: &std::path::PathBuf| {
        Baseline::parse(&input::text(file)?).map_err(|cause| Complaint::new(file.display()).because(cause))
    };
    let mut baseline = gate.baseline.as_ref().map(read).transpose()?;
    let analysis = progress::watch(|progress| analyse_watched(opened.world, &opened.askers, progress));
    // Never freed: the process ends sooner.
    let Analysis { findings, coverage, .. } = Box::leak(Box::new(analysis.unwrap_or_default()));
    let mut findings = std::mem::take(findings);
    output.still_holds()?;
    if coverage.classes == 0 && findings.iter().all(|finding| finding.severity != Severity::Error) {
        return Err(opened.request.nothing_to_check(&opened.world.spec, &opened.world.index.library).into());
    }
    if let Some(file) = &gate.write_baseline {
        let written = Baseline::of(&findings);
        Destination::check(file, &BASELINE)?.write(|out| out.write_all(written.to_text().as_bytes()))?;
        output.warn(&Line::new().plain(format!("wrote {}", file.display())));
        baseline = None;
    }
    if what_if::is_worth_a_lead(opened, options) {
        what_if::lead(opened, &mut findings, output);
    }
    if let Some(baseline) = baseline {
        let before = findings.len();
        findings = findings.into_iter().filter_map(|finding| baseline.news_in(finding)).collect();
        output.warn(&Line::new().plain(format!("the baseline accepts {}", count(before - findings.len(), "finding"))));
    }
    match options.format {
        Format::Json => output.json(findings.iter().map(|finding| json::finding(opened.world, finding))),
        Format::Text => {
            output.lines(report::verdict::lines(opened.world, &findings, coverage, options.all, output.width))
        }
        Format::Markdown => output.markdown(&ticket::findings(opened.world, &findings, coverage, options.all)),
        Format::Sarif | Format::Github => {
            let annotations = findings.iter().map(|finding| ticket::annotation(opened.world, finding)).collect();
            formats::annotate(annotations, &opened.folder, options, output);
        }
    }
    Ok(gate.write_baseline.is_some() || !findings.iter().any(|finding| gate.fail_on.is_met_by(finding.severity)))
}
