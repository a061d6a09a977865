//! What a JVM has loaded: the command `loaded`, the option `--load-log`, and `--pid all`.

use super::{Options, Output, Status, TargetArguments, project};
use crate::logs::logged_classes;
use crate::model::name::dotted;
use crate::model::{LoadedClass, LoaderId, Observed, PathText};
use crate::report::{self, Line, UserError, tree};
use crate::setup::process::running_jvms;
use crate::setup::{LoggedClass, MemoryUse, Request, Target};
use foldhash::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// Reads a class-load log, or stdin for `-`.
pub fn read_load_log(file: &Path) -> Result<Arc<[LoggedClass]>, UserError> {
    let outcome = match file.as_os_str() == "-" {
        true => logged_classes(io::stdin().lock()),
        false => File::open(file).and_then(logged_classes),
    };
    let classes = outcome.map_err(|error| UserError::cannot_read(file, error))?;
    if classes.is_empty() {
        let user_error = UserError::new(format!("{} names no loaded class", file.text()));
        return Err(user_error.next("run the JVM with -verbose:class or -Xlog:class+load"));
    }
    Ok(classes.into())
}

/// Answers for the target, or with `--pid all` for each JVM in turn. The answer is good if any JVM's is.
pub fn for_each_target(
    place: &TargetArguments,
    options: &Options,
    output: &mut Output,
    mut answer: impl FnMut(Request, &mut Output) -> Status,
) -> Status {
    if !options.wants_all_processes() {
        return answer(project::request(place, options, output)?, output);
    }
    let jvms = running_jvms();
    if jvms.is_empty() {
        output.warn(&Line::new().plain("no JVM is running"));
    }
    let (mut is_good, mut unread) = (false, 0);
    for (position, jvm) in jvms.iter().enumerate() {
        let request = options.request_for_process(place, jvm.pid)?;
        if !options.json {
            output.lines((position > 0).then(Line::new).into_iter().chain([report::processes::heading(jvm)]));
        }
        output.process = Some(jvm.pid);
        match answer(request, output) {
            Ok(found) => is_good |= found,
            Err(user_error) => {
                unread += 1;
                user_error.lines().iter().for_each(|line| output.warn(line));
            }
        }
    }
    output.process = None;
    // "Nothing found" would be wrong if it is in one of those.
    if unread > 0 && !is_good {
        return Err(UserError::new(format!("{unread} of {} gave no answer", report::count(jvms.len(), "JVM"))));
    }
    Ok(is_good)
}

/// `loaded`. It builds no index of the jars, since the JVM has told where each class is from.
pub fn loaded(request: Request, text: Option<&str>, options: &Options, output: &mut Output) -> Status {
    let request = Request { memory: request.memory.min(MemoryUse::Classes), ..request };
    let spec = request.spec(&request.library())?;
    spec.notices.iter().for_each(|notice| output.warn(&tree::notice(notice)));
    let Some(observed) = spec.observed.as_deref() else {
        let next = match request.target {
            Target::Process(_) => "give its class-load log with --load-log FILE",
            _ => "name a running JVM with --pid N, or a class-load log with --load-log FILE",
        };
        return Err(UserError::new("the files do not tell which classes are loaded").next(next));
    };
    let loader = options.from.as_deref().map(|name| crate::world::loader_named(&spec, name)).transpose()?;
    let classes = matching(observed, text, loader);
    if classes.is_empty() {
        let claim = text.map_or("no class is loaded".to_owned(), |text| format!("no loaded class matches `{text}`"));
        output.warn(&Line::new().plain(claim).plain(if observed.is_complete {
            ""
        } else {
            ", of those that were read"
        }));
    } else if options.json {
        output.json(classes.iter().map(|class| report::loaded::record(&spec, observed, class)));
    } else {
        // Whoever searches for a generated class wants to see it.
        let shows_generated = options.all || classes.iter().all(|class| class.root.is_none());
        output.lines(report::loaded::lines(&spec, observed, &classes, shows_generated));
    }
    Ok(!classes.is_empty())
}

/// The classes with the text in their name or in that of their jar, in any letter case. `a.b.*` is a package.
fn matching<'a>(observed: &'a Observed, text: Option<&str>, loader: Option<LoaderId>) -> Vec<&'a LoadedClass> {
    let of_loader = observed.classes().iter().filter(|class| loader.is_none_or(|loader| class.loader == loader));
    let Some(text) = text.map(|text| text.trim().to_lowercase()) else { return of_loader.collect() };
    let as_name = dotted(text.trim_end_matches(".class").trim_end_matches('*'));
    let mut roots: HashMap<(LoaderId, Option<u32>), bool> = HashMap::default();
    let is_match = |class: &&LoadedClass| {
        let is_in_root = *roots.entry((class.loader, class.root)).or_insert_with(|| {
            // The folders above a jar would match too much, unless the text is a path itself.
            let source = observed.root_of(class).map(|root| &root.source);
            let name = source.map(|source| if text.contains('/') { source.to_string() } else { source.file_name() });
            name.is_some_and(|name| name.to_lowercase().contains(&text))
        });
        let name = dotted(&class.name).to_lowercase();
        is_in_root || if text.ends_with('*') { name.starts_with(&as_name) } else { name.contains(&as_name) }
    };
    of_loader.filter(is_match).collect()
}
