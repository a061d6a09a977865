//! `check` with its baseline, and `checks`.

use super::arguments::{Format, Gate};
use super::save::{Destination, KindOfFile};
use super::{Opened, Options, Output, Status, formats, input, progress, what_if};
use crate::analysis::check::baseline::Baseline;
use crate::analysis::check::{Analysis, Finding, FindingKind, Severity, all_kinds, analyse_watched};
use crate::model::PathText;
use crate::report::diagnostic::Body;
use crate::report::{self, Line, UserError, checks, count, ticket};

const BASELINE: KindOfFile = KindOfFile { name: "a baseline", starts_like: Baseline::starts_like_one };
const MAX_STALE_ENTRIES: usize = 10;

/// Refuses a file that is not a baseline before the target is read: it is most often the first jar of a wildcard.
pub fn check_destination(gate: &Gate) -> Result<(), UserError> {
    gate.write_baseline.iter().try_for_each(|file| Destination::check(file, &BASELINE).map(drop))
}

pub fn run(opened: &Opened, gate: &Gate, options: &Options, output: &mut Output) -> Status {
    let read = |file: &std::path::PathBuf| {
        Baseline::parse(&input::text(file)?).map_err(|cause| UserError::new(file.text()).because(cause))
    };
    let mut baseline = gate.baseline.as_ref().map(read).transpose()?;
    let analyses = match what_if::has_summary(opened, options).then(|| what_if::analyse(opened)) {
        Some(both) => (Some(both.edited), Some(both.original)),
        None => (progress::watch(|progress| analyse_watched(opened.world, &opened.initiators, progress)), None),
    };
    // Never freed: the process ends sooner.
    let (analysis, original) = Box::leak(Box::new(analyses));
    let Analysis { findings, coverage, links, .. } = analysis.get_or_insert_default();
    let mut findings = std::mem::take(findings);
    output.still_holds()?;
    if coverage.classes == 0 && findings.iter().all(|finding| finding.severity != Severity::Error) {
        return Err(opened.request.nothing_to_check(&opened.world.spec, &opened.world.index.library).into());
    }
    if let Some(file) = &gate.write_baseline {
        let written = Baseline::of(&findings);
        Destination::check(file, &BASELINE)?.write(|out| out.write_all(written.to_text().as_bytes()))?;
        output.warn(&Line::new().plain(format!("wrote {}", file.text())));
        baseline = None;
    }
    if let Some(original) = original {
        what_if::summarize(opened, original, &mut findings, links, output);
    }
    if let Some(baseline) = baseline {
        warn_of_stale_entries(&baseline, &findings, options, output);
        let before = findings.len();
        findings = findings.into_iter().filter_map(|finding| baseline.new_in(finding)).collect();
        output.warn(&Line::new().plain(format!("the baseline accepts {}", count(before - findings.len(), "finding"))));
    }
    match options.format {
        Format::Json => output.json(findings.iter().map(|finding| report::findings::record(opened.world, finding))),
        Format::Text | Format::Svg => {
            output.lines(report::verdict::lines(opened.world, &findings, coverage, options.all, output.width))
        }
        Format::Markdown => output.markdown(&ticket::findings(opened.world, &findings, coverage, options.all)),
        Format::Sarif | Format::Github => {
            let annotation =
                |finding: &Finding| ticket::annotation(opened.world, finding, &Body::of(opened.world, finding, false));
            let annotations = findings.iter().map(annotation).collect();
            formats::annotate(annotations, opened.world, &opened.folder, options, output);
        }
    }
    Ok(gate.write_baseline.is_some() || !findings.iter().any(|finding| gate.fail_on.is_met_by(finding.severity)))
}

/// They do not fail the build, but each would accept its problem again if that came back.
fn warn_of_stale_entries(baseline: &Baseline, findings: &[Finding], options: &Options, output: &Output) {
    let stale = baseline.stale_entries(findings);
    let shown = if options.all { stale.len() } else { stale.len().min(MAX_STALE_ENTRIES) };
    for (kind, subject) in &stale[..shown] {
        let warning = format!("this baseline entry matches no finding and can be removed: {kind} {subject}");
        output.warn(&Line::new().warn("warning: ").plain(warning));
    }
    if shown < stale.len() {
        output
            .warn(&Line::new().warn("warning: ").plain(format!("and {} more (--all lists them)", stale.len() - shown)));
    }
}

/// `checks`: lists the kinds of finding, or describes one.
pub fn describe(name: Option<&str>, options: &Options, output: &mut Output) -> Status {
    let unknown = |name: &str| {
        let closest =
            all_kinds().min_by_key(|kind| strsim::damerau_levenshtein(kind.name, name)).map_or("", |kind| kind.name);
        UserError::new(format!("`{name}` is not a kind of finding"))
            .next(format!("the closest is `{closest}`; `classwalk checks` lists them all"))
    };
    let kind = name.map(|name| FindingKind::named(name).ok_or_else(|| unknown(name))).transpose()?;
    match (options.format, kind) {
        (Format::Json, _) => {
            output.json(all_kinds().filter(|&one| kind.is_none_or(|kind| kind == one)).map(checks::record))
        }
        (_, Some(kind)) => output.lines(checks::page(kind)),
        (Format::Markdown, None) => output.markdown(&checks::table()),
        (_, None) => output.lines(checks::list()),
    }
    Ok(true)
}
