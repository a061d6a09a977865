//! The branches of a dependency graph and the text to paste, in words and as JSON.

use crate::analysis::advice::{Advice, Branch, Change, Fate, Patch, Place, Placement};
use crate::analysis::diagnostic::Row;
use crate::model::{BuildFile, Coordinates, PathText, Scope, Tool};
use crate::report::{Line, markdown, some_of};
use serde::Serialize;

const MAX_LIBRARIES_NAMED: usize = 6;

/// Its `fate` in JSON.
fn fate_word(fate: Fate) -> &'static str {
    match fate {
        Fate::Lost => "lost",
        Fate::Nearer => "nearer",
        Fate::First => "declared first",
        Fate::Highest => "highest",
        Fate::Pinned => "pinned",
        Fate::OutOfScope => "not in run-time scope",
        Fate::Excluded => "excluded",
        Fate::Used => "used",
    }
}

fn short(library: &Coordinates) -> String {
    /// What Gradle gives a project that has none.
    const NO_VERSION: &str = "unspecified";
    match library.version.as_str() {
        "" | NO_VERSION => library.name.clone(),
        version => format!("{} {version}", library.name),
    }
}

fn file_and_line(place: &Place) -> String {
    match place {
        Place::Project(span) => format!("{}:{}", file_label(&span.file), span.line()),
        Place::Published { pom, line } => format!("{}-{}.pom:{line}", pom.name, pom.version),
    }
}

/// `shop → billing 2.4 → guava 32 (omitted for conflict)`.
pub fn branches(advice: &Advice) -> Vec<Row> {
    let row = |branch: &Branch| {
        let steps: Vec<String> = branch.steps.iter().map(short).collect();
        let row = Row::new("Comes via", format!("{} → {}", advice.build.module.name, steps.join(" → ")));
        let place = branch.decided_at.as_ref().map(file_and_line);
        let after = |words: &str| place.as_ref().map(|place| format!("{words} {place}")).unwrap_or_default();
        let is_published = matches!(branch.decided_at, Some(Place::Published { .. }));
        match branch.fate {
            Fate::Used | Fate::Pinned if is_published => row.note(after("managed by")),
            Fate::Used if place.is_some() => row.note(after("version set in")),
            Fate::Used => row,
            Fate::Lost => row.fails("omitted for conflict"),
            Fate::OutOfScope => row.fails(format!("not in runtime scope{}", after("; declared in"))),
            Fate::Excluded => row.fails(after("excluded by")),
            Fate::Nearer => row.note(format!("nearest wins{}", after("; version set in"))),
            Fate::First => row.note(format!("first declaration wins{}", after("; version set in"))),
            Fate::Highest => row.note(format!("highest version wins{}", after("; version set in"))),
            Fate::Pinned if place.is_some() => row.note(after("managed by")),
            Fate::Pinned => row.note("managed version"),
        }
    };
    advice.branches.iter().map(row).collect()
}

/// The change in a sentence, which takes the place of a fix that speaks of jars.
pub fn summary(advice: &Advice) -> Option<String> {
    let (change, _) = advice.change.as_ref()?;
    let action = match change {
        Change::Pin(pins) => {
            let mut libraries: Vec<String> = pins.iter().map(|pin| short(&pin.library)).collect();
            libraries.dedup();
            format!("Pin {}", some_of(libraries, MAX_LIBRARIES_NAMED))
        }
        Change::Downgrade { pin, user } => format!(
            "Upgrade {}, which is too old for this {}. Until then, pin {}: nothing else needs a newer one",
            short(user),
            pin.library.name,
            short(&pin.library)
        ),
        Change::Exclude(library) => format!("Exclude {}", library.name),
        Change::DeclareFirst(library) => format!("Declare {} first", library.name),
        Change::Add(library) if advice.build.scope == Scope::Test => format!("Add {} for tests", short(library)),
        Change::Add(library) => format!("Add {} at run time", short(library)),
        Change::Readmit(name, _) => format!("Stop excluding {name}"),
    };
    Some(match command_to_run(advice) {
        Some(command) => format!("{action}. The versions are locked, so then run `{command}`, and check again."),
        None => format!("{action}. Then check again, since {} may resolve other versions too.", advice.build.tool),
    })
}

/// What has to follow the paste.
fn command_to_run(advice: &Advice) -> Option<String> {
    let task = advice.build.locking_task.as_ref().filter(|_| advice.change.is_some())?;
    Some(format!("gradle {} --write-locks", shlex::try_quote(task).ok()?))
}

/// A module's file goes by its folder too, since a project has many of one name.
fn file_label(file: &BuildFile) -> String {
    let parts: Vec<_> = file.path.iter().rev().take(2).map(|part| part.to_string_lossy()).collect();
    parts.into_iter().rev().collect::<Vec<_>>().join("/")
}

fn instruction(patch: &Patch) -> String {
    let (file, line) = (file_label(&patch.file), patch.start.line);
    match &patch.placement {
        Placement::Inside(element) => format!("in {file}, before </{element}> on line {line}:"),
        Placement::InPlaceOf(name) if patch.text.is_empty() => format!("in {file}, delete {name} on line {line}"),
        Placement::InPlaceOf(name) => format!("in {file}, in place of {name} on line {line}:"),
        Placement::FirstDependency => format!("in {file}, before the dependency on line {line}:"),
        Placement::AtTheEnd => format!("at the end of {file}:"),
    }
}

fn patches<'a>(advice: &'a Advice) -> impl Iterator<Item = &'a Patch> {
    advice.change.iter().flat_map(|(_, patches)| patches)
}

/// Each patch under its instruction, with nothing beside it that a selection would catch.
pub fn paste(advice: &Advice) -> Vec<Line> {
    let mut lines = Vec::new();
    for patch in patches(advice) {
        lines.push(Line::new().dim(instruction(patch)));
        lines.extend(patch.text.trim().lines().map(|line| Line::indented(2).accent(line)));
    }
    lines
}

/// The sentence and the patches as one text, if there is a change to paste.
pub fn as_text(advice: &Advice) -> Option<String> {
    Some(paste(advice).iter().fold(summary(advice)?, |text, line| format!("{text}\n{}", line.text())))
}

pub fn paste_as_markdown(advice: &Advice) -> String {
    let language = match advice.build.tool {
        Tool::Maven => "xml",
        Tool::Gradle => "gradle",
    };
    let one = |patch: &Patch| {
        let block = Some(patch.text.trim()).filter(|text| !text.is_empty());
        let printable =
            block.map(|text| text.lines().map(|line| Line::new().plain(line).text() + "\n").collect::<String>());
        let block = printable.map(|text| markdown::block(language, &text) + "\n").unwrap_or_default();
        format!("{}\n\n{block}", markdown::text(&instruction(patch)))
    };
    patches(advice).map(one).collect()
}

#[derive(Serialize)]
pub struct Record {
    tool: String,
    file: String,
    line: Option<usize>,
    branches: Vec<BranchRecord>,
    paste: Vec<PatchRecord>,
    run: Option<String>,
}

#[derive(Serialize)]
struct BranchRecord {
    via: Vec<String>,
    fate: &'static str,
    set_at: Option<String>,
}

#[derive(Serialize)]
struct PatchRecord {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: String,
}

impl Record {
    pub fn of(advice: &Advice) -> Self {
        let coordinates = |library: &Coordinates| format!("{}:{}:{}", library.group, library.name, library.version);
        let branch = |branch: &Branch| BranchRecord {
            via: [&advice.build.module].into_iter().chain(&branch.steps).map(coordinates).collect(),
            fate: fate_word(branch.fate),
            set_at: branch.decided_at.as_ref().map(file_and_line),
        };
        let patch = |Patch { start, end, text, .. }: &Patch| PatchRecord {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            text: text.clone(),
        };
        Self {
            tool: advice.build.tool.to_string().to_lowercase(),
            file: advice.file.path.text().into_owned(),
            line: advice.line,
            branches: advice.branches.iter().map(branch).collect(),
            paste: patches(advice).map(patch).collect(),
            run: command_to_run(advice),
        }
    }
}
