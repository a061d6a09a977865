//! Follows an image's command through wrappers, shells and scripts to the JVM that it starts. Nothing is run.

use crate::files::Format;
use crate::model::{Circumstance, Notice, NoticeKind, Root};
use crate::setup::config::argfile::split_variable;
use crate::setup::config::glob;
use crate::setup::config::shell::{Command, Reading, UNKNOWN, may_bear_on_loading};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::{containers, jdk, launcher};
use std::path::{Path, PathBuf};

/// Programs that run the rest of their command, with how many words of their own follow their options.
const WRAPPERS: [(&str, usize); 9] = [
    ("exec", 0),
    ("env", 0),
    ("nohup", 0),
    ("tini", 0),
    ("tini-static", 0),
    ("dumb-init", 0),
    ("catatonit", 0),
    ("gosu", 1),
    ("su-exec", 1),
];
const SHELLS: [&str; 4] = ["sh", "bash", "ash", "dash"];
/// What a JVM or its launcher reads from the environment.
const JVM_VARIABLES: [&str; 4] = ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
const MOST_SCRIPTS: usize = 20;
/// Stands for the script of `sh -c` in messages.
const INLINE: &str = "the image's command";

pub enum Start {
    Jvm(Box<Launch>),
    /// The home or the start script of a known layout.
    Home(PathBuf),
}

pub struct Started<'a> {
    /// With the folder and the variables that the scripts on the way have left.
    pub host: Host<'a>,
    pub start: Start,
    pub notices: Vec<Notice>,
}

pub fn follow<'a>(host: &Host<'a>, command: &[String]) -> Option<Started<'a>> {
    Follower { scripts_left: MOST_SCRIPTS }.command(host.clone(), command)
}

struct Follower {
    scripts_left: usize,
}

impl Follower {
    fn command<'a>(&mut self, mut host: Host<'a>, words: &[String]) -> Option<Started<'a>> {
        let (program, arguments) = without_wrappers(&mut host, words).split_first()?;
        if jdk::is_java(program) {
            let start = Start::Jvm(Box::new(launch(&host, program, arguments)?));
            return Some(Started { host, start, notices: Vec::new() });
        }
        if !SHELLS.contains(&file_name(Path::new(program)).as_str()) {
            let script = on_the_path(&host, program)?;
            return self.script(host, &script, arguments);
        }
        let (options, rest) = arguments.split_at(arguments.iter().position(|word| !word.starts_with('-'))?);
        if options.iter().any(|option| !option.starts_with("--") && option.contains('c')) {
            // The word after the text is `$0`.
            self.text(host, Path::new(INLINE), &rest[0], rest.get(2..).unwrap_or_default())
        } else {
            let script = host.path(&rest[0]);
            self.script(host, &script, &rest[1..])
        }
    }

    fn script<'a>(&mut self, host: Host<'a>, script: &Path, arguments: &[String]) -> Option<Started<'a>> {
        let script = host.disk().canonical(script);
        let at_home = |host, home| Started { host, start: Start::Home(home), notices: Vec::new() };
        if let Some(home) = container_started_by(&host, &script) {
            return Some(at_home(host, home));
        }
        if host.disk().format_of(&script).is_ok_and(|format| format == Format::Program) {
            return None;
        }
        // A jar with a script in front starts itself.
        if host.library.list_jar(&script).is_ok() {
            return Some(at_home(host, script));
        }
        let text = host.text(&script).ok()?;
        // A script that finds its own folder by running commands is left to the layout that knows such scripts.
        let as_distribution = || containers::at(&host, &script).map(|_| at_home(host.clone(), script.clone()));
        self.text(host.clone(), &script, &text, arguments).or_else(as_distribution)
    }

    /// The last command of a script that leads to a JVM.
    fn text<'a>(&mut self, mut host: Host<'a>, script: &Path, text: &str, arguments: &[String]) -> Option<Started<'a>> {
        self.scripts_left = self.scripts_left.checked_sub(1)?;
        let mut reading = Reading::in_environment(host.environment.clone());
        reading.takes_defaults = true;
        reading.read_text(&host, script, text).ok()?;
        host.environment = reading.variables.clone();
        host.environment.retain(|_, value| !value.contains(UNKNOWN));

        let (mut last, mut arguments) = (None::<Started>, arguments.to_vec());
        for command in &reading.commands {
            let words = words_of(&host, command, &arguments);
            if let [cd, folder] = &words[..]
                && cd == "cd"
            {
                // What a command is run to find is nearly always the script's own folder.
                let own = script.parent().unwrap_or(script).display().to_string();
                host.folder = host.disk().canonical(&host.path(folder.replace(UNKNOWN, &own)));
            } else if let Some(options) = jvm_options_set_by(&words) {
                arguments = options.to_vec();
            } else if let Some(mut started) = self.command(host.clone(), &words) {
                started.notices.extend(doubt_about(command));
                if last.is_some_and(|earlier| !starts_the_same(&earlier.start, &started.start)) {
                    started.notices.push(NoticeKind::file(script).doubt(Circumstance::SeveralJvms(command.at.clone())));
                }
                last = Some(started);
            }
        }
        let mut started = last?;
        started.notices.extend(doubts_about_variables(&reading).chain(reading.notices.iter().cloned()));
        Some(started)
    }
}

/// Takes assignments in front of the program into the environment.
fn without_wrappers<'w>(host: &mut Host, mut words: &'w [String]) -> &'w [String] {
    while let Some((first, rest)) = words.split_first() {
        let name = file_name(Path::new(first));
        if let Some((variable, value)) = first.split_once('=').filter(|(variable, _)| !variable.contains('/')) {
            host.environment.insert(variable.to_owned(), value.to_owned());
            words = rest;
        } else if let Some((_, own_words)) = WRAPPERS.iter().find(|(wrapper, _)| *wrapper == name) {
            let options = rest.iter().take_while(|word| word.starts_with('-')).count();
            words = rest.get(options + own_words..).unwrap_or_default();
        } else {
            break;
        }
    }
    words
}

fn on_the_path(host: &Host, program: &str) -> Option<PathBuf> {
    let folders =
        if program.contains('/') { "." } else { host.variable("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin") };
    folders.split(':').map(|folder| host.path(folder).join(program)).find(|file| host.disk().is_file(file))
}

/// `None` for a JVM that runs no program, as `java -version`, or one whose program only running a script would tell.
fn launch(host: &Host, program: &str, arguments: &[String]) -> Option<Launch> {
    let is_option_unknown =
        |at: usize| arguments[at].chars().eq([UNKNOWN]) && (at == 0 || !launcher::takes_a_word(&arguments[at - 1]));
    let known: Vec<String> =
        (0..arguments.len()).filter(|&at| !is_option_unknown(at)).map(|at| arguments[at].clone()).collect();
    let own_jdk = jdk::of_program(host, program).filter(|java| host.disk().is_file(java));
    let launch = launcher::read_arguments(host, own_jdk, &known).ok()?;
    let before_the_program = &known[..known.len().saturating_sub(launch.arguments.len())];
    let is_unknown = |root: &Root| root.source.to_string().contains(UNKNOWN);
    let runs_something =
        launch.main.is_some() || launch.modules.main.is_some() || before_the_program.iter().any(|word| word == "-jar");
    (runs_something && !launch.class_path.iter().any(is_unknown)).then_some(launch)
}

/// The server whose own `bin` holds the script; a base of that server, if a variable names one.
fn container_started_by(host: &Host, script: &Path) -> Option<PathBuf> {
    let home = script.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let container = containers::at(host, home).filter(|container| container.loaders.is_some())?;
    let is_its_base = |base: &PathBuf| containers::at(host, base).is_some_and(|other| other.names == container.names);
    let mut bases =
        host.environment.iter().filter(|(name, _)| name.ends_with("_BASE")).map(|(_, base)| host.path(base));
    Some(bases.find(is_its_base).unwrap_or(home.to_owned()))
}

/// With `"$@"` filled in, unquoted variables split, wildcards expanded, and redirections left out.
fn words_of(host: &Host, command: &Command, arguments: &[String]) -> Vec<String> {
    let is_redirection = |written: &str| written.trim_start_matches(['1', '2', '&']).starts_with(['<', '>']);
    let pairs = command.words.iter().zip(&command.written).take_while(|(_, written)| !is_redirection(written));
    let expanded = |word: String| {
        let matches = if word.contains('*') { glob::matching(host, &host.folder, &word) } else { Vec::new() };
        if matches.is_empty() { vec![word] } else { matches.iter().map(|path| path.display().to_string()).collect() }
    };
    let of_pair = |(word, written): (&String, &String)| match written.trim_matches('"') {
        "$@" | "${@}" | "$*" => arguments.to_vec(),
        _ if written.starts_with(['$', '`']) => split_variable(word).into_iter().flat_map(expanded).collect(),
        _ if written.contains(['"', '\'', '\\']) => vec![word.clone()],
        _ => expanded(word.clone()),
    };
    pairs.flat_map(of_pair).collect()
}

/// Gradle's script puts the class path in front of its own arguments, with `set --`.
fn jvm_options_set_by(words: &[String]) -> Option<&[String]> {
    let set = words.windows(2).take(2).position(|pair| pair == ["set", "--"])?;
    let options = &words[set + 2..];
    let starts_with_an_option = options.first().is_some_and(|word| word.starts_with(['-', UNKNOWN]));
    (starts_with_an_option && options.iter().any(|word| word == "-jar" || launcher::takes_a_word(word)))
        .then_some(options)
}

fn starts_the_same(one: &Start, other: &Start) -> bool {
    match (one, other) {
        (Start::Jvm(one), Start::Jvm(other)) => one.class_path == other.class_path && one.main == other.main,
        (Start::Home(one), Start::Home(other)) => one == other,
        _ => false,
    }
}

/// About the first word that only running the script would settle, and that could change what is loaded.
fn doubt_about(command: &Command) -> Option<Notice> {
    let mut words = command.words.iter().zip(&command.written).zip(&command.in_question);
    let (variable, at) = words.find_map(|((word, written), in_question)| {
        let matters = split_variable(word).iter().any(|part| may_bear_on_loading(part) && !jdk::is_java(part));
        let is_unknown = word.contains(UNKNOWN) && !written.contains(['@', '*']);
        in_question.clone().or(is_unknown.then(|| (written.clone(), command.at.clone()))).filter(|_| matters)
    })?;
    Some(NoticeKind::file(&at.script).doubt(Circumstance::Unsettled { at, variable: variable.into() }))
}

fn doubts_about_variables(reading: &Reading) -> impl Iterator<Item = Notice> {
    JVM_VARIABLES.into_iter().filter_map(|variable| {
        let unsettled = reading.unsettled.get(variable)?;
        let what = Circumstance::Unsettled { at: unsettled.at.clone(), variable: variable.into() };
        let matters = unsettled.words.iter().any(|word| may_bear_on_loading(word));
        matters.then(|| NoticeKind::file(&unsettled.at.script).doubt(what))
    })
}
