//! Groups of duplicates: as diagnostics, as the text of `dups`, and as JSON.

use crate::analysis::check::Severity;
use crate::analysis::code::{ChangedMember, ClassIn};
use crate::analysis::contest::ContestedLink;
use crate::analysis::coverage::Coverage;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::{Duplicate, Group, Harm};
use crate::analysis::likeness::Relation;
use crate::facts::Artifact;
use crate::model::Kind;
use crate::report::code::comparison::not_compared;
use crate::report::code::records::CodeRecord;
use crate::report::coverage::{all_clear, skipped_lines};
use crate::report::diagnostic::{self, Body, LibraryRecord, Summary, fix_text, severity_word};
use crate::report::diff::verdict;
use crate::report::{Line, count, grouped, json, some_of, wording};
use crate::world::{RootId, World};
use serde::Serialize;

const MAX_EXAMPLES: usize = 3;
const MAX_ROOTS: usize = 4;

/// The severity of the group's finding. Without one, the copies merely differ or are harmless.
pub fn badge(group: &Group) -> Line {
    match group.severity() {
        Severity::Note if group.is_harmless() => Line::new().dim("· harmless"),
        Severity::Note => Line::new().plain("· differs"),
        severity => diagnostic::badge(severity),
    }
}

/// It has the severity, rule and fix of the group's finding, and at most `limit` examples of each sort.
pub fn diagnostic(world: &World, group: &Group, limit: usize) -> Diagnostic {
    let (winner, shadowed) = (group.roots[0], &group.roots[1..]);
    let label = |&root: &RootId| wording::label(world, root);
    let title = format!("{} shadows {}", label(&winner), some_of(shadowed.iter().map(label), 2));
    let base = match &group.finding {
        Some(finding) => {
            Diagnostic { error: None, title, rows: Vec::new(), evidence: Vec::new(), ..finding.diagnostic.clone() }
                .with([Row::new("Causes", finding.headline()).note(finding.kind.name)])
        }
        None if group.breaks.is_empty() && group.count(Duplicate::has_different_code) > 0 => {
            let reason = match group.defined_twice {
                true => "each class loader runs its own copy",
                false => "the code that differs is not known to be reachable",
            };
            Diagnostic::new(group.from, title).graded(Severity::Note, "code-differs", reason)
        }
        None if group.breaks.is_empty() => {
            Diagnostic::new(group.from, title).graded(Severity::Note, "no-failure", "no reference fails because of it")
        }
        None => {
            let reason = "the references that fail are unreachable, or their errors are caught";
            let diagnostic = Diagnostic::new(group.from, title).graded(Severity::Note, "failures-unreached", reason);
            diagnostic.fixed_by("Nothing, unless you know that the failing code runs.")
        }
    };
    let differing =
        group.members.iter().filter(|member| limit == usize::MAX || member.relation() != Relation::Identical);
    let unknown = group.members.iter().find(|member| member.has_unknown_code()).map(|member| {
        let copies = [member.winner, member.shadowed[0].0].map(|item| ClassIn { world, item });
        Row::new("Code", format!("not compared: {}", not_compared(copies)))
    });
    let name_row = |member: &Duplicate| Row::new("Copies", member.name(world).to_string()).note(difference(member));
    let other_loader =
        shadowed.iter().map(|&root| world.roots[root].loader).find(|&other| other != world.roots[winner].loader);
    let defined_twice = other_loader.filter(|_| group.defined_twice).map(|loader| {
        Row::new(
            "Also",
            format!("{} uses its own copies, so these classes are defined twice", world.loaders[loader].name),
        )
    });
    base.with(failing_references(world, group, limit))
        .row("Why", wording::why_first(world, winner, shadowed[0]))
        .with(defined_twice)
        .with(crate::report::observed::loaded_copies(world, group).map(|text| Row::new("In JVM", text)))
        .row("Copies", counts(group))
        .with(differing.take(limit).map(name_row))
        .with(unknown)
        .with(libraries(world, group))
        .blaming(group.roots.iter().copied())
}

/// `API differs`, or `code differs: rate() and check(String)`.
fn difference(member: &Duplicate) -> String {
    let verdict = verdict(member.relation(), &member.code).text();
    let changed = member.code.iter().map(|code| code.changed()).find(|changed| !changed.is_empty());
    match changed.filter(|_| member.relation() == Relation::Differs) {
        Some(changed) => format!("{verdict}: {}", some_of(changed.iter().map(ChangedMember::short_name), 2)),
        None => verdict,
    }
}

/// `3 classes and 1 file, 1 with a different API`.
pub fn counts(group: &Group) -> String {
    let of_kind = |(kind, noun)| {
        Some(group.count(|member| member.kind == kind)).filter(|&number| number > 0).map(|number| count(number, noun))
    };
    let names = some_of([(Kind::Class, "class"), (Kind::Resource, "file")].into_iter().filter_map(of_kind), 2);
    let api = group.count(|member| member.relation() == Relation::Api);
    let code = group.count(|member| member.relation() != Relation::Api && member.has_different_code());
    let differences =
        [(api, "a different API"), (code, "different code")].into_iter().filter(|&(number, _)| number > 0);
    differences.fold(names, |text, (number, what)| format!("{text}, {} with {what}", grouped(number)))
}

pub fn failing_reference(world: &World, found: &ContestedLink) -> String {
    let when = if found.is_now() { "" } else { "in another directory order, " };
    format!("{when}{}", wording::link(world, &found.link))
}

fn failing_references(world: &World, group: &Group, limit: usize) -> Vec<Row> {
    let row = |found: &ContestedLink| Row::new("Fails", failing_reference(world, found));
    let mut rows: Vec<Row> = group.breaks.iter().take(limit).map(row).collect();
    let more = group.breaks.len() - rows.len();
    rows.extend(
        rows.last()
            .filter(|_| more > 0)
            .map(|last| Row::new(last.label, format!("and {}", count(more, "more reference")))),
    );
    rows
}

/// The roots that bundle a library that another root of the group has too.
fn libraries(world: &World, group: &Group) -> Vec<Row> {
    let roots = &group.roots[..group.roots.len().min(MAX_ROOTS)];
    let has = |root: RootId, library: &Artifact| {
        let identity = world.identity(root);
        identity.embedded.iter().chain([&identity.artifact]).any(|own| own.is_same_library(library))
    };
    let row = |&root: &RootId| {
        let is_shared = |library: &&Artifact| roots.iter().any(|&other| other != root && has(other, library));
        let shared = some_of(world.identity(root).embedded.iter().filter(is_shared).map(ToString::to_string), 3);
        (!shared.is_empty()).then(|| Row::root("Fat jar", world, root).note(format!("bundles {shared}")))
    };
    roots.iter().filter_map(row).collect()
}

pub fn member(world: &World, member: &Duplicate) -> (Line, Line) {
    (Line::new().plain(member.name(world).to_string()), verdict(member.relation(), &member.code))
}

pub fn harmless_counts(groups: &[&Group]) -> String {
    let is_identical = groups.iter().all(|group| group.count(|member| member.relation() != Relation::Identical) == 0);
    let names: usize = groups.iter().map(|group| group.members.len()).sum();
    let how = if is_identical { "all identical" } else { "identical or with the same code" };
    format!("{}, {}, {how}", count(groups.len(), "group"), count(names, "name"))
}

/// The groups of one loader. Harmless ones are only counted, and few names are shown, unless `all`.
pub fn lines(world: &World, groups: &[Group], coverage: &Coverage, all: bool) -> Vec<Line> {
    let (folded, shown): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(|group| !all && group.is_harmless());
    let mut lines = Vec::new();
    for group in shown {
        let diagnostic = diagnostic(world, group, if all { usize::MAX } else { MAX_EXAMPLES });
        let heading = badge(group).plain("  ").hang().strong(diagnostic.headline());
        let mut body = Body::of(world, &diagnostic, all);
        body.background.retain(|_| group.finding.is_some() || !group.breaks.is_empty());
        lines.extend(body.below(heading).into_iter().chain([Line::new()]));
    }
    if !folded.is_empty() {
        lines.push(Line::new().dim("▸ harmless  ").plain(harmless_counts(&folded)).dim(" (--all lists them)"));
    }
    if groups.is_empty() {
        lines.push(all_clear(coverage, "no duplicates"));
    }
    lines.extend(skipped_lines(world, coverage, "not checked", all));
    lines
}

#[derive(Serialize)]
pub struct Record<'a> {
    from: &'a str,
    roots: Vec<String>,
    severity: &'static str,
    order_sensitive: bool,
    classes: Vec<NameRecord>,
    resources: Vec<NameRecord>,
    defined_twice: bool,
    breaks: Vec<ReferenceRecord>,
    artifacts: Vec<ArtifactRecord>,
    fix: Option<String>,
    finding: Option<FindingRecord>,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize)]
struct FindingRecord {
    kind: &'static str,
    severity: &'static str,
}

#[derive(Serialize)]
struct NameRecord {
    name: String,
    relation: &'static str,
    #[serde(flatten)]
    code: Option<CodeRecord>,
    /// Whether the JVM has loaded the winning copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    loaded: Option<bool>,
}

#[derive(Serialize)]
struct ReferenceRecord {
    caller: String,
    member: String,
    error: &'static str,
    now: bool,
}

#[derive(Serialize)]
struct ArtifactRecord {
    #[serde(flatten)]
    library: LibraryRecord,
    embeds: Vec<String>,
}

pub fn record<'a>(world: &'a World, group: &Group) -> Record<'a> {
    let name = |member: &Duplicate| NameRecord {
        name: member.name(world).to_string(),
        relation: json::relation(member.relation()),
        code: (member.kind == Kind::Class).then(|| CodeRecord::of(&member.code)),
        loaded: world.is_loaded(member.winner).filter(|_| member.kind == Kind::Class),
    };
    let names = |kind| group.members.iter().filter(|member| member.kind == kind).map(name).collect();
    let reference = |found: &ContestedLink| ReferenceRecord {
        caller: found.link.caller.name(world),
        member: found.link.subject(),
        error: found.link.java_error(world),
        now: found.is_now(),
    };
    let artifact = |&root: &RootId| ArtifactRecord {
        library: (&world.identity(root).artifact).into(),
        embeds: world.identity(root).embedded.iter().map(ToString::to_string).collect(),
    };
    let (finding, diagnostic) = (group.finding.as_deref(), diagnostic(world, group, MAX_EXAMPLES));
    Record {
        from: &world.loaders[group.from].name,
        roots: json::paths(world, &group.roots),
        severity: match group.harm {
            Harm::Breaks => "breaks",
            Harm::Risky => "risky",
            Harm::Harmless => "harmless",
        },
        finding: finding
            .map(|finding| FindingRecord { kind: finding.kind.name, severity: severity_word(finding.severity) }),
        summary: Summary::of(&diagnostic),
        order_sensitive: group.order_sensitive,
        classes: names(Kind::Class),
        resources: names(Kind::Resource),
        defined_twice: group.defined_twice,
        breaks: group.breaks.iter().map(reference).collect(),
        artifacts: group.roots.iter().map(artifact).collect(),
        fix: Some(fix_text(&diagnostic.fix)).filter(|fix| !fix.is_empty()),
    }
}
