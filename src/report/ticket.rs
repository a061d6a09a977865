//! Findings for those who are not at the terminal: as Markdown, or as annotations in CI.

use super::annotation::Annotation;
use super::{advice, details, findings, fix, markdown, verdict};
use crate::analysis::advice::for_finding;
use crate::analysis::check::{Finding, Severity};
use crate::analysis::coverage::Coverage;
use crate::world::World;

/// A comment on a pull request holds 65,536 characters.
const MOST_IN_FULL: usize = 10;
const MOST_IN_THE_TABLE: usize = 100;

/// It points at the build file where there is one, else at the jar most to blame.
pub fn annotation(world: &World, finding: &Finding) -> Annotation {
    let advice = for_finding(world, finding);
    let blamed = || finding.roots.first().and_then(|&root| Some(world.roots[root].root.source.path()?.to_owned()));
    Annotation {
        rule: finding.kind.word(),
        severity: finding.severity,
        subject: finding.subjects[0].clone(),
        message: findings::body(world, finding, false),
        file: world.spec.builds.get(&finding.from).map(|build| build.file.clone()).or_else(blamed),
        line: advice.and_then(|advice| advice.line),
    }
}

/// Unless `all`: the worst causes in full, other errors and warnings in a table, and notes only counted.
pub fn findings(world: &World, findings: &[Finding], coverage: &Coverage, all: bool) -> String {
    let mut causes = verdict::by_cause(world, findings);
    causes.retain(|cause| all || cause[0].severity != Severity::Note);
    let (in_full, rest) = causes.split_at(if all { causes.len() } else { causes.len().min(MOST_IN_FULL) });
    let mut text = format!("## classwalk check\n\n{}\n\n", markdown::line(&verdict::summary(findings, coverage)));
    text += &list(verdict::doubts(world, coverage, all).iter().map(markdown::line));
    text.extend(in_full.iter().map(|cause| section(world, cause, all)));
    if !rest.is_empty() {
        let rows = rest.iter().take(MOST_IN_THE_TABLE).map(|cause| row(world, cause[0]));
        text += &(markdown::table(&["severity", "kind", "subject", "where"], rows) + "\n");
    }
    if in_full.iter().map(Vec::len).sum::<usize>() < findings.len() {
        text += "`--all` gives every finding in full.\n";
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    let list: String = items.map(|item| format!("- {item}\n")).collect();
    if list.is_empty() { list } else { list + "\n" }
}

fn row(world: &World, finding: &Finding) -> Vec<String> {
    let roots: Vec<String> =
        finding.roots.iter().take(3).map(|&root| markdown::code(&world.roots[root].label)).collect();
    let subject = markdown::code(&findings::short_subject(finding).text());
    vec![findings::severity_word(finding.severity).into(), finding.kind.word().into(), subject, roots.join(", ")]
}

/// Findings that one fix ends, the worst first.
fn section(world: &World, cause: &[&Finding], all: bool) -> String {
    let heading =
        |finding: &Finding| format!("{} {}", finding.kind.word(), markdown::code(&findings::subject(finding).text()));
    let (finding, others) = (cause[0], &cause[1..]);
    let mut text = format!("### {}: {}\n\n", findings::severity_word(finding.severity), heading(finding));
    if world.spec.askers.len() > 1 {
        text += &format!("From {}.\n\n", markdown::code(&world.loaders[finding.from].name));
    }
    text.extend(findings::cause(world, finding, all).iter().map(|line| markdown::line(line) + "\n\n"));
    let advice = for_finding(world, finding);
    let branches = advice.iter().flat_map(advice::branches).map(|branch| markdown::code(&branch.text()));
    let also = others.iter().map(|other| format!("also: {}", heading(other)));
    let evidence = cause.iter().filter(|_| all).flat_map(|finding| details::evidence(world, finding));
    text += &list(branches.chain(also).chain(evidence.map(|evidence| markdown::text(&evidence))));
    let fix = advice.as_ref().and_then(advice::summary).unwrap_or_else(|| fix::text(world, &finding.fix));
    text += &format!("**Fix:** {}\n\n", markdown::text(&fix));
    text + &advice.as_ref().map(advice::paste_as_markdown).unwrap_or_default()
}
