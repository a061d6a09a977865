//! The classes that a JVM has loaded, as a list and as JSON.

use crate::model::{ClassState, LoadedClass, LoaderState, Observed, ObservedIn, ObservedRoot, OnDisk, Source, Spec};
use crate::report::{Line, count, grouped};
use serde::Serialize;
use std::collections::BTreeMap;

/// A type of its own, since there may be a hundred thousand.
#[derive(Serialize)]
pub struct Record<'a> {
    name: String,
    loader: &'a str,
    root: Option<String>,
    state: &'static str,
    on_disk: Option<&'static str>,
}

pub fn record<'a>(spec: &'a Spec, observed: &Observed, class: &LoadedClass) -> Record<'a> {
    Record {
        name: class.binary_name(),
        loader: &spec.loaders[class.loader].name,
        root: observed.root_of(class).map(|root| root.source.to_string()),
        state: state_word(class.state),
        on_disk: class.on_disk.map(on_disk_word),
    }
}

pub fn state_word(state: ClassState) -> &'static str {
    match state {
        ClassState::Loaded => "loaded",
        ClassState::Initialized => "initialized",
        ClassState::Failed => "failed",
    }
}

pub fn on_disk_word(on_disk: OnDisk) -> &'static str {
    match on_disk {
        OnDisk::Same => "same",
        OnDisk::Changed => "changed",
        OnDisk::Deleted => "deleted",
    }
}

/// `! changed on disk`. Empty for a file that is as it was.
pub fn on_disk(on_disk: OnDisk) -> Line {
    match on_disk {
        OnDisk::Same => Line::new(),
        OnDisk::Changed => Line::new().warn("! changed on disk"),
        OnDisk::Deleted => Line::new().warn("! deleted from disk"),
    }
}

/// The same for a root, with the file that a restart would load if that has another name.
pub fn root_on_disk(root: &ObservedRoot) -> Line {
    let name = root.source.file_name();
    let successor = root.successor.as_ref().map(Source::file_name).filter(|new| !new.starts_with(&name));
    match successor {
        Some(successor) => Line::new().warn(format!("! the disk now has {successor}")),
        None => on_disk(root.on_disk),
    }
}

/// The classes under their loader and their root. Generated ones are only counted, unless `shows_generated`.
pub fn lines(spec: &Spec, observed: &Observed, classes: &[&LoadedClass], shows_generated: bool) -> Vec<Line> {
    const GENERATED: u32 = u32::MAX;
    let mut groups: BTreeMap<(crate::model::LoaderId, u32), Vec<&LoadedClass>> = BTreeMap::new();
    for &class in classes {
        groups.entry((class.loader, class.root.unwrap_or(GENERATED))).or_default().push(class);
    }
    let mut lines = Vec::new();
    let mut last_loader = None;
    for (&(loader, _), classes) in &groups {
        if last_loader.replace(loader) != Some(loader) {
            let is_stopped = observed.loaders[loader].state == LoaderState::Stopped;
            let name = &spec.loaders[loader].name;
            lines.push(if is_stopped { Line::new().warn(name) } else { Line::new().accent(name) });
        }
        let number = Line::new().dim(count(classes.len(), "class"));
        let Some(root) = observed.root_of(classes[0]) else {
            let heading =
                Line::indented(2).dim(if shows_generated { "" } else { "▸ " }).plain("generated at run time  ");
            lines.push(heading.join(number));
            lines.extend(classes.iter().filter(|_| shows_generated).map(|class| class_line(class, OnDisk::Same)));
            continue;
        };
        let heading = Line::indented(2).strong(root.source.to_string()).plain("  ");
        lines.push(heading.join(number.beside(root_on_disk(root))));
        // In a folder, each class file may have changed on its own.
        let said =
            if matches!(root.source, Source::Folder(_) | Source::Mounted { .. }) { OnDisk::Same } else { root.on_disk };
        lines.extend(classes.iter().map(|class| class_line(class, said)));
    }
    lines.push(totals(observed, classes, groups.keys().map(|&(loader, _)| loader), shows_generated));
    lines
}

/// `said` is what the heading above it says of the disk.
fn class_line(class: &LoadedClass, said: OnDisk) -> Line {
    let failure = (class.state == ClassState::Failed).then(|| Line::new().bad("✗ its static initializer failed"));
    let change = class.on_disk.filter(|&own| own != said).map(on_disk);
    let marks = failure.into_iter().chain(change).fold(Line::new(), Line::beside);
    Line::indented(4).plain(class.binary_name()).plain("  ").join(marks)
}

fn totals(
    observed: &Observed,
    classes: &[&LoadedClass],
    loaders: impl Iterator<Item = crate::model::LoaderId>,
    shows_generated: bool,
) -> Line {
    let mut loaders: Vec<_> = loaders.collect();
    loaders.dedup();
    let line = match (classes.len(), observed.classes().len()) {
        (shown, all) if shown == all => Line::new().strong(count(all, "class")).plain(" loaded"),
        (shown, all) => Line::new().strong(grouped(shown)).plain(format!(" of {} loaded", count(all, "class"))),
    };
    let line = line.plain(format!(", by {}", count(loaders.len(), "loader")));
    let line = if observed.observed_in == ObservedIn::LoadLog { line.plain(", according to the log") } else { line };
    let has_folded = !shows_generated && classes.iter().any(|class| class.root.is_none());
    line.dim(if has_folded { " (--all lists the generated ones)" } else { "" })
}
