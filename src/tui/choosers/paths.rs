//! Prompts for a path, which complete as in a shell.

use crate::model::PathText;
use crate::report::Line;
use crate::setup::{JdkChoice, Request, Target, installed_jdks};
use crate::tui::command::Command;
use crate::tui::session::WhatIf;
use crate::tui::widgets::{Prompt, Suggestion};
use crate::world::World;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const NO_JDK: &str = "none";

pub fn jar(loader: &str, request: &Request) -> Prompt<Command> {
    let (name, answering, listing) = (loader.to_owned(), request.clone(), request.clone());
    let add = move |typed: &str| Command::Try(WhatIf::Add(name, path(&answering, typed)));
    let is_a_jar = |file: &Path| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
    Prompt::new(format!("Add which jar or folder to {loader}?"), add)
        .suggesting(move |typed| completions(&listing, typed, is_a_jar))
}

pub fn target(request: &Request) -> Prompt<Command> {
    let (answering, listing) = (request.clone(), request.clone());
    let open = move |typed: &str| {
        let target = Target::Paths(vec![path(&answering, typed)]);
        Command::Open(Box::new(Request { target, ..answering }))
    };
    Prompt::new("Open which file or folder?", open).suggesting(move |typed| completions(&listing, typed, |_| true))
}

/// A prompt that offers the installed JDKs. A release number picks one of them, and any other home can be typed.
pub fn jdk(world: &World, request: &Request) -> Prompt<Command> {
    let (answering, listing, in_use) = (request.clone(), request.clone(), world.spec.jdk.clone());
    let switch = move |typed: &str| {
        let choice = if typed == NO_JDK { JdkChoice::None } else { JdkChoice::Home(path(&answering, typed)) };
        Command::Try(WhatIf::Jdk(choice))
    };
    let installed = OnceLock::new();
    let suggest = move |typed: &str| {
        let mut suggestions = Vec::new();
        for jdk in installed.get_or_init(|| installed_jdks(&listing, in_use.as_ref())) {
            let (home, release) = (jdk.home.text().into_owned(), jdk.release.to_string());
            let is_wanted =
                if typed.parse::<u16>().is_ok() { release.starts_with(typed) } else { home.contains(typed) };
            if is_wanted {
                let note = if Some(jdk) == in_use.as_ref() { "  in use" } else { "" };
                let line = Line::new().strong(format!("Java {release}")).pad_to(9).plain(&home).accent(note);
                suggestions.push(Suggestion { text: home, line, is_default: release == typed });
            }
        }
        if NO_JDK.starts_with(typed) {
            let line = Line::new().strong(NO_JDK).pad_to(9).dim("leave the JDK's classes out");
            suggestions.push(Suggestion { text: NO_JDK.to_owned(), line, is_default: false });
        }
        if suggestions.is_empty() { completions(&listing, typed, |_| false) } else { suggestions }
    };
    Prompt::new("Which JDK? Pick one, or type a release or a path", switch).suggesting(suggest)
}

fn path(request: &Request, typed: &str) -> PathBuf {
    match typed.strip_prefix("~/").zip(request.environment.get(if cfg!(windows) { "USERPROFILE" } else { "HOME" })) {
        Some((rest, home)) => Path::new(home).join(rest),
        None => request.folder.join(typed),
    }
}

/// The folders, and the wanted files, whose path starts as typed.
fn completions(request: &Request, typed: &str, is_wanted: impl Fn(&Path) -> bool) -> Vec<Suggestion> {
    let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let library = request.library();
    let mut children = library.files.list(&path(request, folder)).unwrap_or_default();
    children.sort();
    let suggestion = |child: PathBuf| {
        let name = child.file_name()?.to_str().filter(|name| name.starts_with(start))?;
        let is_folder = library.files.is_folder(&child);
        let is_hidden = name.starts_with('.') && start.is_empty();
        let name = if is_folder { format!("{name}/") } else { name.to_owned() };
        let line = if is_folder { Line::new().accent(&name) } else { Line::new().plain(&name) };
        let suggestion = Suggestion { text: format!("{folder}{name}"), line, is_default: false };
        (!is_hidden && (is_folder || is_wanted(&child))).then_some(suggestion)
    };
    children.into_iter().filter_map(suggestion).collect()
}
