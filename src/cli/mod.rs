//! The commands: read the arguments, ask the layers below, write the answer, pick the exit status.

mod arguments;
mod capture;
mod cat;
mod check;
mod compare;
mod formats;
mod grep;
mod input;
mod learn;
mod libraries;
mod live;
mod logs;
mod names;
mod output;
mod overview;
mod progress;
mod project;
mod save;
mod svg;
mod unused;
mod uses;
mod what_if;

use crate::analysis::compare::Both;
use crate::model::{LoaderId, NoticeKind, NoticeLevel, OnDisk};
use crate::report::{Line, UserError, tree};
use crate::setup::Request;
use crate::tui;
use crate::world::{WhatIfs, World};
use arguments::{Arguments, Command, Format, Options, TargetArguments};
use clap::CommandFactory;
use output::Output;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

/// Whether the answer is good; an error where there is none.
type Status = Result<bool, UserError>;

/// A target, read and scanned.
struct Opened<'w> {
    world: &'w World,
    initiators: Vec<LoaderId>,
    folder: PathBuf,
    request: Request,
}

pub fn main() -> ExitCode {
    let Arguments { command, place, options } = Arguments::read();
    let mut output = Output::new(options.ascii || !output::has_utf8_locale());
    if options.format == Format::Markdown {
        output.start_markdown();
    }
    let status = run(command, &place, &options, &mut output);
    match output.finish().and(status) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(user_error) => {
            user_error.lines().iter().for_each(|line| output.warn(line));
            ExitCode::from(2)
        }
    }
}

fn run(command: Option<Command>, place: &TargetArguments, options: &Options, output: &mut Output) -> Status {
    let Some(command) = command else {
        return match has_a_screen(options) {
            true => explore(tui::Start::Target(Box::new(project::request(place, options, output)?)), options),
            false => overview::tree(&open(place, options, output)?, options, output),
        };
    };
    match command {
        Command::Tree { place } if options.format == Format::Svg => svg::tree(&open(&place, options, output)?, output),
        Command::Which { name, place } if options.format == Format::Svg => {
            svg::walk(&open(&place, options, output)?, &name, options, output)
        }
        Command::Tree { place } => overview::tree(&open(&place, options, output)?, options, output),
        Command::Dups { place } => overview::duplicates(&open(&place, options, output)?, options, output),
        Command::Find { query, limit, place } => {
            names::find(&open(&place, options, output)?, &query, limit, options, output)
        }
        Command::Which { mut name, place } => {
            // Each JVM is asked for the same names.
            if options.wants_all_processes() && name.name == "-" {
                name.name = input::text("-".as_ref())?;
            }
            live::for_each_target(&place, options, output, |request, output| {
                with_opened(request, options, output, |opened, output| names::which(opened, &name, options, output))
            })
        }
        Command::Loaded { text, place } => live::for_each_target(&place, options, output, |request, output| {
            live::loaded(request, text.as_deref(), options, output)
        }),
        Command::Diff { name, place } => names::diff(&open(&place, options, output)?, &name, options, output),
        Command::Inventory { wanted, place } => live::for_each_target(&place, options, output, |request, output| {
            with_opened(request, options, output, |opened, output| {
                libraries::list(opened, wanted.as_deref(), options, output)
            })
        }),
        Command::Uses { name, place } => uses::run(&open(&place, options, output)?, &name, options, output),
        Command::Unused { place } => unused::run(&open(&place, options, output)?, options, output),
        Command::Cat { name, wanted, place } => {
            cat::run(&open(&place, options, output)?, &name, &wanted, options, output)
        }
        Command::Grep { text, ignore_case, place } => {
            grep::text(&open(&place, options, output)?, &text, ignore_case, options, output)
        }
        Command::Check { gate, place } => {
            check::check_destination(&gate)?;
            output.has_findings = true;
            check::run(&open(&place, options, output)?, &gate, options, output)
        }
        Command::Checks { kind } => check::describe(kind.as_deref(), options, output),
        Command::Explain { file, place } => logs::explain(&file, &place, options, output),
        Command::Verify { file, place } => logs::verify(&open(&place, options, output)?, &file, options, output),
        Command::Compare { old, new, fail_on } => compare::run(Both { old: &old, new: &new }, fail_on, options, output),
        Command::Capture { file, place } => capture::run(&place, &file, options, output),
        Command::Learn(arguments) => learn::run(&arguments, options, output),
        Command::Ps => overview::processes(options, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "classwalk", &mut script);
            output.raw(&script);
            Ok(true)
        }
        Command::Man => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Arguments::command()).render(&mut page).map_err(UserError::new)?;
            output.raw(&page);
            Ok(true)
        }
    }
}

fn has_a_screen(options: &Options) -> bool {
    std::io::stdout().is_terminal() && options.format == Format::Text && !output::is_dumb_terminal()
}

fn explore(start: tui::Start, options: &Options) -> Status {
    let settings = tui::Settings {
        ascii: options.ascii || !output::has_utf8_locale(),
        colour: output::wants_colour(),
        animation: !options.no_animation,
        from: options.from.clone(),
        what_ifs: options.what_ifs(),
    };
    tui::run(start, settings).map(|()| true)
}

fn open(place: &TargetArguments, options: &Options, output: &mut Output) -> Result<Opened<'static>, UserError> {
    open_request(project::request(place, options, output)?, options, output)
}

fn open_request(request: Request, options: &Options, output: &mut Output) -> Result<Opened<'static>, UserError> {
    // Never freed: the process ends sooner than a million entries could be.
    let world = Box::leak(Box::new(load(&request, &options.what_ifs(), output)?));
    Opened::new(world, request, options)
}

/// For a command that may answer for many targets in turn.
fn with_opened(
    request: Request,
    options: &Options,
    output: &mut Output,
    answer: impl FnOnce(&Opened, &mut Output) -> Status,
) -> Status {
    let world = load(&request, &options.what_ifs(), output)?;
    let status = answer(&Opened::new(&world, request, options)?, output);
    if !options.wants_all_processes() {
        std::mem::forget(world);
    }
    status
}

impl<'w> Opened<'w> {
    fn new(world: &'w World, request: Request, options: &Options) -> Result<Self, UserError> {
        let initiators = match &options.from {
            Some(name) => vec![world.loader_named(name)?],
            None => world.spec.initiators.clone(),
        };
        Ok(Self { world, initiators, folder: request.folder.clone(), request })
    }
}

/// Says on stderr whatever is wrong with the target.
fn load(request: &Request, what_ifs: &WhatIfs, output: &mut Output) -> Result<World, UserError> {
    let world = progress::watch(|_| World::load(request, &request.library()))?;
    output.rests_on(&world.index.library.files);
    world.has_something_to_read()?;
    let world = world.with_what_ifs(what_ifs, &request.folder)?;
    let has_changed = |root| world.observed_root(root).is_some_and(|root| root.on_disk != OnDisk::Same);
    for notice in &world.notices {
        let is_a_finding =
            output.has_findings && notice.kind == NoticeKind::Changed && notice.level == NoticeLevel::Remark;
        if !is_a_finding {
            output.warn(&tree::notice(notice));
        }
    }
    for (root, placed) in world.roots.iter_enumerated() {
        let is_a_finding = output.has_findings && has_changed(root);
        if let Some(problem) = placed.problem().filter(|_| placed.has_notable_problem() && !is_a_finding) {
            output.warn(&Line::new().warn("warning: ").plain(format!("{}: {}", placed.root.source, problem.cause)));
        }
    }
    Ok(world)
}
