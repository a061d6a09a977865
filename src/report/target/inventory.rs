//! The inventory of libraries, in words and as JSON.

use crate::analysis::inventory::{Basis, Entry, Form, Inventory, Match, OffPathCopy, State};
use crate::facts::Artifact;
use crate::report::class::fact;
use crate::report::json::path;
use crate::report::{Line, count, grouped, markdown, observed, some_of};
use crate::world::{RootId, World};
use serde::Serialize;
use std::collections::HashSet;
use std::path::Path;

const MAX_NAME_WIDTH: usize = 44;
const MAX_VERSION_WIDTH: usize = 18;

pub fn form_word(form: Form) -> &'static str {
    match form {
        Form::Jar => "jar",
        Form::Embedded => "embedded",
        Form::Relocated => "relocated",
    }
}

pub fn state_word(state: State) -> Option<&'static str> {
    match state {
        State::Wins => Some("wins"),
        State::Partly => Some("partly"),
        State::Shadowed => Some("shadowed"),
        State::Candidate | State::Unread => None,
    }
}

/// `● wins`: a mark and a word.
pub fn state(state: State) -> Line {
    match state {
        State::Wins => Line::new().good("● ").plain("wins"),
        State::Partly => Line::new().warn("! partly"),
        State::Shadowed => Line::new().warn("○ shadowed"),
        State::Candidate => Line::new().warn("? candidate"),
        State::Unread => Line::new().bad("✗ not read"),
    }
}

pub fn off_path_state() -> Line {
    Line::new().dim("· ").plain("off path")
}

pub fn version(artifact: &Artifact) -> Line {
    artifact.version.as_ref().map_or(Line::new().warn("unknown"), |version| Line::new().plain(version))
}

/// `com.google.guava:guava 18.0`.
pub fn library(artifact: &Artifact) -> Line {
    let group = artifact.group.as_ref().map(|group| format!("{group}:")).unwrap_or_default();
    let line = Line::new().dim(group).strong(&artifact.name);
    match &artifact.version {
        Some(version) => line.plain(" ").strong(version),
        None => line.plain(", ").warn("version unknown"),
    }
}

/// Its root, and where that is not all of it, how it got there and what shadows it.
pub fn place(world: &World, entry: &Entry) -> Line {
    let holder = holder(&world.roots[entry.root].label, entry.form, &entry.packages);
    holder
        .dim(enclosing_archives(world, entry.root))
        .beside(resemblance(entry.resembles.as_ref()))
        .beside(entry.loaded.map(observed::loaded_words).unwrap_or_default())
        .beside(observed::root_summary(world, entry.root))
        .beside(loss(world, entry))
}

/// ` in shop.ear › shop.war`, where neither the root's label nor the target tells that.
fn enclosing_archives(world: &World, root: RootId) -> String {
    let (path, label) = (path(world, root), &world.roots[root].label);
    let places = world.index.library.extent();
    let is_below_target = |archive: &&str| {
        let archive = Path::new(archive);
        places.iter().any(|place| archive.starts_with(place) && archive != place)
    };
    let archives = path.strip_suffix(label.as_str()).unwrap_or_default().match_indices("!/").map(|(at, _)| &path[..at]);
    let names: Vec<&str> = archives.filter(is_below_target).filter_map(|archive| archive.rsplit('/').next()).collect();
    if names.is_empty() { String::new() } else { format!(" in {}", names.join(" › ")) }
}

pub fn off_path_place(copy: &OffPathCopy) -> Line {
    let problem = Line::new().warn(copy.problem.as_deref().unwrap_or_default());
    holder(copy.location.label(), copy.form, &copy.packages)
        .beside(resemblance(copy.resembles.as_ref()))
        .beside(problem)
}

fn holder(label: &str, form: Form, packages: &[String]) -> Line {
    match (form, common_package(packages)) {
        (Form::Jar, _) => Line::new().plain(label),
        (Form::Relocated, Some(package)) => {
            Line::new().accent("relocated").plain(format!(" in {label}")).dim(format!(" as {package}"))
        }
        (form, _) => Line::new().accent(form_word(form)).plain(format!(" in {label}")),
    }
}

fn resemblance(library: Option<&Artifact>) -> Line {
    library.map(|library| Line::new().dim(format!("has the classes of {}", library.name))).unwrap_or_default()
}

fn common_package(packages: &[String]) -> Option<&str> {
    let mut tops = std::iter::successors(packages.first().map(String::as_str), |top| Some(top.rsplit_once('.')?.0));
    tops.find(|top| packages.iter().all(|package| package.starts_with(top)))
}

pub fn loss(world: &World, entry: &Entry) -> Line {
    if let Some(problem) = world.roots[entry.root].problem() {
        return Line::new().bad(problem.cause.to_string());
    }
    let winners = some_of(entry.beaten_by.iter().map(|&root| &world.roots[root].label), 2);
    let share = format!("{} of {}", grouped(entry.lost), count(entry.classes, "class"));
    Line::new().warn(match entry.state {
        _ if entry.lost == 0 => return Line::new(),
        _ if entry.beaten_by.is_empty() => format!("{share} never searched"),
        State::Shadowed => format!("shadowed by {winners}"),
        _ => format!("{share} shadowed by {winners}"),
    })
}

/// The chain that brought its root, and for a bundled copy that root too.
fn chain<'a>(world: &'a World, entry: &'a Entry) -> impl Iterator<Item = &'a Artifact> {
    let holder = (entry.form != Form::Jar).then(|| &world.identity(entry.root).artifact);
    entry.via.iter().flat_map(|via| &via.chain).chain(holder)
}

/// `shop 1.0 → billing 2.4`, marked as a guess unless the build tool reported it.
pub fn via(world: &World, entry: &Entry) -> Option<Line> {
    let step = |artifact: &Artifact| match &artifact.version {
        Some(version) => format!("{} {version}", artifact.name),
        None => artifact.name.clone(),
    };
    let caveat = match entry.via.as_ref()?.basis {
        Basis::Build => "",
        Basis::Poms => " (probably, going by the jars' POMs)",
        Basis::IncompletePoms => " (a guess: a parent POM may limit it to tests)",
    };
    Some(Line::new().plain(chain(world, entry).map(step).collect::<Vec<_>>().join(" → ")).dim(caveat))
}

/// All that is known of one copy, for a detail pane.
pub fn detail(world: &World, entry: &Entry) -> Vec<Line> {
    let mut lines = vec![
        library(&entry.artifact),
        fact("where").join(place(world, entry)),
        fact("state").join(state(entry.state)).dim(" from ").accent(&world.loaders[entry.from].name),
    ];
    lines.extend(via(world, entry).map(|via| fact("via").join(via)));
    lines.push(holdings(entry.form, entry.classes, &entry.packages));
    lines
}

pub fn off_path_detail(copy: &OffPathCopy) -> Vec<Line> {
    vec![
        library(&copy.artifact),
        fact("where").join(off_path_place(copy)),
        fact("state").join(off_path_state()).dim(": in the target, but on no loader's path"),
        holdings(copy.form, copy.classes, &copy.packages),
        fact("path").plain(&copy.location.path),
    ]
}

fn holdings(form: Form, classes: usize, packages: &[String]) -> Line {
    match classes {
        0 if form != Form::Jar => fact("contains").dim("only Maven metadata; its classes cannot be told apart"),
        _ if packages.is_empty() => fact("contains").plain(count(classes, "class")),
        _ => fact("contains").plain(format!("{} in {}", count(classes, "class"), some_of(packages, 4))),
    }
}

/// One copy, on the class path or off it, as a table shows it.
struct Row<'a> {
    artifact: &'a Artifact,
    form: Form,
    /// `None` off the class path.
    state: Option<State>,
    classes: usize,
    place: Line,
    via: Option<Line>,
}

impl Row<'_> {
    fn state(&self) -> Line {
        self.state.map_or_else(off_path_state, state)
    }
}

/// The copies that one loader sees, or with no loader those off the class path.
struct Section<'a> {
    loader: Option<&'a str>,
    rows: Vec<Row<'a>>,
}

/// The copies of a library stand side by side.
fn sections<'a>(world: &'a World, inventory: &'a Inventory) -> Vec<Section<'a>> {
    // A shared loader's jars are the same from every loader below it.
    let mut seen = HashSet::new();
    let is_new = |entry: &&'a Entry| seen.insert((entry.root, &entry.artifact, &entry.packages, entry.lost));
    let entries: Vec<&Entry> = inventory.on_path.iter().filter(is_new).collect();
    let on_path = |&entry: &&'a Entry| Row {
        artifact: &entry.artifact,
        form: entry.form,
        state: Some(entry.state),
        classes: entry.classes,
        place: place(world, entry),
        via: via(world, entry),
    };
    let off_path = |copy: &'a OffPathCopy| Row {
        artifact: &copy.artifact,
        form: copy.form,
        state: None,
        classes: copy.classes,
        place: off_path_place(copy),
        via: None,
    };
    let mut sections = Vec::new();
    for seen_from in entries.chunk_by(|one, other| one.from == other.from) {
        let loader = Some(world.loaders[seen_from[0].from].name.as_str());
        sections.push(Section { loader, rows: seen_from.iter().map(on_path).collect() });
    }
    sections.push(Section { loader: None, rows: inventory.off_path.iter().map(off_path).collect() });
    for section in &mut sections {
        section.rows.sort_by_cached_key(|row| (row.artifact.name.to_lowercase(), row.form, row.state));
    }
    sections
}

/// A table for each asked loader, then one for what is off the class path.
/// Unless `all`, libraries that are known only from metadata are counted, not listed.
pub fn lines(world: &World, inventory: &Inventory, all: bool) -> Vec<Line> {
    let mut sections = sections(world, inventory);
    let (mut lines, mut folded) = (Vec::new(), 0);
    for section in &mut sections {
        folded += section.rows.extract_if(.., |row| !all && row.form != Form::Jar && row.classes == 0).count();
        if section.rows.is_empty() {
            continue;
        }
        let note = if lines.is_empty() { "" } else { ", besides those above" };
        lines.push(match section.loader {
            Some(loader) => Line::new().dim("from ").accent(loader).dim(note),
            None => Line::new().dim("in the target, but ").accent("on no loader's path"),
        });
        lines.extend(table(&section.rows, all));
        lines.push(Line::new());
    }
    if folded > 0 {
        let text = format!("folded: {} more, known only from metadata (--all shows them)", grouped(folded));
        lines.push(Line::new().dim("▸ ").hang().dim(text));
    }
    lines.push(totals(&sections));
    lines
}

/// Says why some copies are listed although their versions are not known to be in the range.
pub fn unknown_versions_note(copies: usize) -> Line {
    let verb = if copies == 1 { "is" } else { "are" };
    let text = format!("{} of unknown version {verb} listed, and may be in the range", count(copies, "copy"));
    Line::new().warn("? ").hang().plain(text)
}

pub fn markdown(world: &World, inventory: &Inventory) -> String {
    let cells = |row: &Row| {
        let group = row.artifact.group.as_deref().map(markdown::code).unwrap_or_default();
        let facts = [version(row.artifact), row.state(), row.place.clone(), row.via.clone().unwrap_or_default()];
        [group, markdown::code(&row.artifact.name)].into_iter().chain(facts.iter().map(markdown::line)).collect()
    };
    let text = |section: &Section| {
        let headings = ["group", "library", "version", "state", "where", "via"];
        let scope =
            section.loader.map_or("on no loader's path".into(), |name| format!("from {}", markdown::code(name)));
        format!(
            "### Libraries, {scope}

{}
",
            markdown::table(&headings, section.rows.iter().map(cells))
        )
    };
    let sections = sections(world, inventory);
    let tables: String = sections.iter().filter(|section| !section.rows.is_empty()).map(text).collect();
    format!(
        "{tables}{}
",
        markdown::line(&totals(&sections))
    )
}

fn table(rows: &[Row], with_via: bool) -> Vec<Line> {
    let heading = ["library", "version", "state", "where"].map(|word| Line::new().dim(word));
    let cells = |row: &Row| {
        let via = row.via.clone().filter(|_| with_via).map(|via| Line::new().dim("via ").join(via));
        let place = row.place.clone().beside(via.unwrap_or_default());
        [Line::new().strong(&row.artifact.name), version(row.artifact), row.state(), place]
    };
    let rows: Vec<[Line; 4]> = [heading].into_iter().chain(rows.iter().map(cells)).collect();
    let width = |column: usize, max| {
        rows.iter().map(|row| row[column].width()).filter(|&width| width <= max).max().unwrap_or(0) + 2
    };
    let version_at = width(0, MAX_NAME_WIDTH);
    let state_at = version_at + width(1, MAX_VERSION_WIDTH);
    let place_at = state_at + width(2, usize::MAX);
    let join = |[name, version, state, place]: [Line; 4]| {
        name.tab_to(version_at).join(version).tab_to(state_at).join(state).tab_to(place_at).hang().join(place)
    };
    rows.into_iter().map(join).collect()
}

fn totals(sections: &[Section]) -> Line {
    let of =
        |wanted: fn(&Row) -> bool| sections.iter().flat_map(|section| &section.rows).filter(|row| wanted(row)).count();
    let others = [
        (of(|row| row.form == Form::Embedded), "embedded"),
        (of(|row| row.form == Form::Relocated), "relocated"),
        (of(|row| row.state == Some(State::Shadowed)), "shadowed"),
        (of(|row| row.state == Some(State::Partly)), "partly shadowed"),
        (of(|row| row.state.is_none()), "off the class path"),
        (of(|row| row.state == Some(State::Unread)), "not read"),
        (of(|row| row.artifact.version.is_none()), "of unknown version"),
    ];
    let others = others.into_iter().filter(|(number, _)| *number > 0);
    let jars = Line::new().strong(count(of(|row| row.form == Form::Jar), "jar"));
    others.map(|(number, words)| Line::new().plain(format!("{} {words}", grouped(number)))).fold(jars, Line::beside)
}

/// The JSON for one copy of a library.
#[derive(Serialize)]
pub struct Record<'a> {
    group: Option<&'a str>,
    name: &'a str,
    version: Option<&'a str>,
    root: String,
    from: Option<&'a str>,
    form: &'static str,
    packages: &'a [String],
    state: Option<&'static str>,
    via: Vec<String>,
    via_basis: Option<&'static str>,
    possible_via: Vec<String>,
    classes: usize,
    loaded: Option<usize>,
    lost: usize,
    beaten_by: Vec<String>,
    problem: Option<String>,
    resembles: Option<String>,
    range: Option<&'static str>,
}

impl<'a> Record<'a> {
    pub fn on_path(world: &'a World, entry: &'a Entry) -> Self {
        let steps: Vec<String> = chain(world, entry).map(Artifact::to_string).collect();
        let (via, via_basis, possible_via) = match entry.via.as_ref().map(|via| via.basis) {
            None => (steps, None, Vec::new()),
            Some(Basis::Build) => (steps, Some("build"), Vec::new()),
            Some(Basis::Poms) => (steps, Some("poms"), Vec::new()),
            Some(Basis::IncompletePoms) => {
                let holder = steps.last().filter(|_| entry.form != Form::Jar).cloned();
                (Vec::from_iter(holder), None, steps)
            }
        };
        Self {
            from: Some(&world.loaders[entry.from].name),
            state: state_word(entry.state),
            via,
            via_basis,
            possible_via,
            loaded: entry.loaded,
            lost: entry.lost,
            beaten_by: entry.beaten_by.iter().map(|&root| path(world, root)).collect(),
            problem: world.roots[entry.root].problem().map(|problem| problem.cause.to_string()),
            resembles: entry.resembles.as_ref().map(Artifact::to_string),
            ..Self::new(&entry.artifact, path(world, entry.root), entry.form, &entry.packages, entry.classes)
        }
    }

    pub fn off_path(copy: &'a OffPathCopy) -> Self {
        Self {
            state: Some("off-path"),
            problem: copy.problem.clone(),
            resembles: copy.resembles.as_ref().map(Artifact::to_string),
            ..Self::new(&copy.artifact, copy.location.path.clone(), copy.form, &copy.packages, copy.classes)
        }
    }

    /// With how it matches the range of versions that was asked for, if one was.
    pub fn in_range(self, found: Option<Match>) -> Self {
        let word = |found| match found {
            Match::Certain => "inside",
            Match::UnknownVersion => "unknown",
        };
        Self { range: found.map(word), ..self }
    }

    fn new(artifact: &'a Artifact, root: String, form: Form, packages: &'a [String], classes: usize) -> Self {
        Self {
            group: artifact.group.as_deref(),
            name: &artifact.name,
            version: artifact.version.as_deref(),
            root,
            from: None,
            form: form_word(form),
            packages,
            state: None,
            via: Vec::new(),
            via_basis: None,
            possible_via: Vec::new(),
            classes,
            loaded: None,
            lost: 0,
            beaten_by: Vec::new(),
            problem: None,
            resembles: None,
            range: None,
        }
    }
}
