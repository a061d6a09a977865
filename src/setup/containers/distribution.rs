//! An application with a start script in `bin`, as Gradle's application plugin writes one. The script is never run.

use crate::files::normalize;
use crate::model::{Assumption, Circumstance, Extent, NamedBy, NoticeKind, Source};
use crate::setup::config::argfile::split_variable;
use crate::setup::config::shell::{Command, Reading, UNKNOWN};
use crate::setup::container::Container;
use crate::setup::error::{Part, SetupError};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::launcher;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["distribution"],
    is_at: |host, path| scripts(host, path).iter().any(|script| read(host, script).is_some()),
    launch,
    loaders: None,
};

/// Any of these makes a command the one that starts the JVM.
const PATH_OPTIONS: [&str; 6] = ["-cp", "-classpath", "--class-path", "-jar", "--module-path", "-p"];
/// No start script is larger, and many programs in a `bin` are.
const LARGEST_SCRIPT: u64 = 1 << 20;
const MOST_SCRIPTS: usize = 100;

/// The scripts of a home, the one that is named like it first; or the script that `path` is.
fn scripts(host: &Host, path: &Path) -> Vec<PathBuf> {
    let path = host.disk().canonical(path);
    let is_in_bin = path.parent().is_some_and(|folder| folder.ends_with("bin"));
    let mut files = if is_in_bin { vec![path.clone()] } else { host.sorted_children(&path.join("bin")) };
    let is_script = |file: &PathBuf| {
        let is_small = |blob: &crate::files::Blob| blob.len() <= LARGEST_SCRIPT;
        host.disk()
            .open(file)
            .ok()
            .filter(is_small)
            .is_some_and(|blob| blob.read(0, 2, 2).is_ok_and(|start| start == b"#!"))
    };
    files.truncate(MOST_SCRIPTS);
    files.retain(is_script);
    files.sort_by_key(|script| !file_name(&path).starts_with(file_name(script).trim_end_matches(".sh")));
    files
}

fn launch(host: &mut Host, path: &Path) -> Result<Launch, SetupError> {
    let mut launches = scripts(host, path).into_iter().filter_map(|script| Some((read(host, &script)?, script)));
    let lacks = SetupError::Lacks { path: path.to_owned(), part: Part::StartScript };
    let (mut launch, script) = launches.next().ok_or(lacks)?;
    if launches.next().is_some() {
        launch.notices.push(NoticeKind::file(&script).remark(Assumption::StartScript(script.clone())));
    }
    Ok(launch)
}

/// `None` unless the script starts a JVM on something that is there.
fn read(host: &Host, script: &Path) -> Option<Launch> {
    let home = script.parent()?.parent()?;
    let mut host = Host { folder: home.to_owned(), ..host.clone() };
    host.environment.remove("CLASSPATH");
    let mut reading = Reading::in_environment(host.environment.clone());
    reading.takes_defaults = true;
    reading.read(&host, script).ok()?;
    let (command, start) = reading.commands.iter().rev().find_map(|command| Some((command, first_option(command)?)))?;

    let mut words: Vec<String> = Vec::new();
    // Gradle's script sets the arguments first, and then puts these in front of them.
    if command.written[0] == "set" {
        let own_options =
            format!("{}_OPTS", file_name(script).to_uppercase().replace(|letter: char| !letter.is_alphanumeric(), "_"));
        let variables = ["DEFAULT_JVM_OPTS", "JAVA_OPTS", &own_options].map(|name| reading.variables.get(name));
        words.extend(variables.into_iter().flatten().flat_map(|options| split_variable(options)));
    }
    let is_evaluated = command.written[0] == "eval";
    for (word, written) in command.words.iter().zip(&command.written).skip(start) {
        let is_split = is_evaluated || written.starts_with('$');
        words.extend(if is_split { split_variable(word) } else { vec![word.clone()] });
    }
    let base = own_folder(&host, script, &words);
    let mut notices = Vec::new();
    let mut arguments = Vec::new();
    for word in words {
        let word = with_own_folder(&word, &base);
        if arguments.last().is_some_and(|option: &String| PATH_OPTIONS.contains(&option.as_str())) {
            let (known, unknown): (Vec<&str>, Vec<&str>) =
                word.split(':').partition(|element| !element.contains(UNKNOWN));
            notices.extend(unknown.first().map(|_| ("the class path".to_owned(), command.at.clone())));
            arguments.push(known.join(":"));
        } else if !word.contains(UNKNOWN) {
            arguments.push(word);
        }
    }
    let after_path_options = command.words.iter().zip(command.in_question.iter().skip(1));
    notices.extend(
        after_path_options
            .filter(|(option, _)| PATH_OPTIONS.contains(&option.as_str()))
            .filter_map(|(_, variable)| variable.clone()),
    );

    let mut launch = launcher::read_arguments(&host, None, &arguments).ok()?;
    let is_there = |source: &Source| source.is_jar() && source.path().is_some_and(|jar| !host.is_absent(jar));
    if !launch.class_path.iter().any(|root| is_there(&root.source)) && launch.modules.main.is_none() {
        return None;
    }
    if let (Some(main), None) = (&mut launch.main, &launch.jar) {
        main.named_by = NamedBy::File(format!("bin/{}", file_name(script)));
    }
    launch.target = Some(home.to_owned());
    launch.notices.extend(reading.notices);
    for (variable, at) in notices {
        launch.notices.push(
            NoticeKind::file(script)
                .doubt(Circumstance::Unsettled { at, variable: variable.into() })
                .limited_to(Extent::Path),
        );
    }
    Some(launch)
}

/// Where the JVM's options start, if the command starts a JVM or sets the arguments for one.
fn first_option(command: &Command) -> Option<usize> {
    let written = &command.written;
    let program = written.iter().position(|word| !["exec", "eval", "nohup"].contains(&word.as_str()))?;
    let start = match written[program].as_str() {
        "set" => program + 2,
        word if word.to_lowercase().contains("java") => program + 1,
        _ => return None,
    };
    command.words.get(start..)?.iter().any(|word| PATH_OPTIONS.contains(&word.as_str())).then_some(start)
}

/// A script runs a command to find its own folder or the one above. Which it means shows in the files that exist.
fn own_folder(host: &Host, script: &Path, words: &[String]) -> PathBuf {
    let paths = || words.iter().flat_map(|word| word.split(':')).filter_map(|element| element.strip_prefix(UNKNOWN));
    let existing = |folder: &&Path| {
        let path = |rest: &str| normalize(&folder.join(rest.trim_start_matches('/').trim_end_matches('*')));
        paths().filter(|rest| host.disk().exists(&path(rest)) && path(rest).starts_with(&host.folder)).count()
    };
    script.ancestors().skip(1).take(2).max_by_key(existing).unwrap_or(script).to_owned()
}

/// Fills in the unknown start of each path in a word.
fn with_own_folder(word: &str, folder: &Path) -> String {
    word.replace(&format!("{UNKNOWN}/"), &format!("{}/", folder.display()))
}
