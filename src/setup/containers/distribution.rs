//! An application with a start script, as Gradle's application plugin writes one. The script is never run.

use super::plain;
use crate::model::{Assumption, NamedBy, Notice, NoticeKind, Order, PathText, ScriptLine};
use crate::setup::config::batch::{self, is_batch_file};
use crate::setup::config::shell::ScriptCause;
use crate::setup::config::shell::{self, PATH_OPTIONS};
use crate::setup::container::Container;
use crate::setup::conventions::Conventions;
use crate::setup::error::{Part, SetupError};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::launcher::scripted::ScriptedJvm;
use crate::setup::{launcher, project};
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container { names: &["distribution"], is_at, launch, loaders: None };

/// No start script is larger, and many programs in a `bin` are.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const MAX_FILES_OPENED: usize = 100;
const MAX_SCRIPTS_EVALUATED: usize = 20;
/// What a script is given in turn, until it starts a JVM.
const ARGUMENTS: [&[&str]; 4] = [&[], &["run"], &["start"], &["console"]];

struct Script {
    path: PathBuf,
    /// It has the words of a `java` command. One that has not may still call one that has.
    mentions_java: bool,
}

fn is_at(host: &Host, path: &Path) -> bool {
    let scripts = scripts(host, path);
    if project::recognise(host, path).is_none() {
        return scripts.iter().any(|script| script.mentions_java || host.disk().is_file(path));
    }
    // A project's scripts are more often tools than a way to start it.
    scripts.iter().any(|script| script.mentions_java && is_in_bin(&script.path)) && starts_a_jvm(host, &scripts)
}

fn starts_a_jvm(host: &Host, scripts: &[Script]) -> bool {
    scripts.iter().take(MAX_SCRIPTS_EVALUATED).any(|script| read(host, &script.path).is_ok())
}

fn is_in_bin(script: &Path) -> bool {
    script.parent().is_some_and(|folder| folder.ends_with("bin"))
}

fn home_of(script: &Path) -> &Path {
    script.ancestors().nth(if is_in_bin(script) { 2 } else { 1 }).unwrap_or(script)
}

/// The script that `path` is, or those of a home: in its `bin`, or named as one at its top. The likeliest come first.
fn scripts(host: &Host, path: &Path) -> Vec<Script> {
    let path = host.disk().canonical(path);
    let is_shell_file = |file: &PathBuf| file_name(file).ends_with(".sh");
    let mut files = vec![path.clone()];
    if host.disk().is_folder(&path) {
        files = host.sorted_children(&path.join("bin"));
        files.extend(host.sorted_children(&path).into_iter().filter(|file| is_shell_file(file) || is_batch_file(file)));
    }
    files.sort_by_key(|file| {
        let is_for_stopping = ["stop", "shutdown"].iter().any(|word| file_name(file).contains(word));
        (!is_named_like(file, &path), is_for_stopping, !file_name(file).contains("start"))
    });
    let is_script_name = |file: &PathBuf| is_shell_file(file) || is_batch_file(file);
    let script = |path: PathBuf| {
        let blob = host.disk().is_file(&path).then(|| host.disk().open(&path).ok())??;
        let start = blob.read(0, blob.len().min(5), 5).ok()?;
        let has_first_line = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start).starts_with(b"#!");
        if !has_first_line && !is_script_name(&path) {
            return None;
        }
        let text = String::from_utf8_lossy(&blob.read(0, blob.len(), MAX_SCRIPT_BYTES).ok()?).to_lowercase();
        // A jar with a script in front is a jar.
        (!text.contains('\0')).then(|| Script { path, mentions_java: mentions_java(&text) })
    };
    let scripts = files.into_iter().take(MAX_FILES_OPENED).filter_map(script);
    let is_native = |script: &Script| is_batch_file(&script.path) == (host.conventions == Conventions::Windows);
    let (native, foreign): (Vec<_>, Vec<_>) = scripts.partition(is_native);
    // Those for another system count only where they are the only way to start it.
    let starts_java = |scripts: &[Script]| scripts.iter().any(|script| script.mentions_java);
    if native.is_empty() || (!starts_java(&native) && starts_java(&foreign)) { foreign } else { native }
}

/// Whether a script in lower case has a word for the `java` program, or options that only it takes.
fn mentions_java(text: &str) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words =
        code.flat_map(|line| line.split(|letter: char| letter.is_whitespace() || "\"'=()${};/`\\".contains(letter)));
    words.any(|word| {
        ["java", "java.exe", "javaw", "javaw.exe", "javacmd", "java_cmd"].contains(&word)
            || PATH_OPTIONS[1..].contains(&word)
    })
}

fn is_named_like(script: &Path, home: &Path) -> bool {
    script == home || file_name(home).starts_with(file_name(script).trim_end_matches(".sh").trim_end_matches(".bat"))
}

fn launch(host: &mut Host, path: &Path) -> Result<Launch, SetupError> {
    let scripts = scripts(host, path);
    let lacks = SetupError::Lacks { path: path.to_owned(), part: Part::StartScript };
    let first = &scripts.iter().find(|script| script.mentions_java).or(scripts.first()).ok_or(lacks)?.path;
    let mut notices = Vec::new();
    // The script that is named like the folder, if it has a `java` command that is not understood.
    let mut skipped = None;
    for script in scripts.iter().take(MAX_SCRIPTS_EVALUATED) {
        match read(host, &script.path) {
            Ok((started, mut launch)) => {
                if scripts.iter().any(|other| other.path != script.path && other.mentions_java) {
                    let choice = Assumption::StartScript(script.path.clone());
                    launch.notices.push(NoticeKind::file(&script.path).remark(choice));
                }
                notices.extend(skipped.map(|at: ScriptLine| at.doubt(ScriptCause::UnknownValue("what it starts"))));
                launch.notices.append(&mut notices);
                *host = started;
                return Ok(launch);
            }
            Err(failure) => {
                if script.mentions_java && is_named_like(&script.path, home_of(&script.path)) {
                    skipped = Some(ScriptLine::whole(&script.path));
                }
                notices.extend(failure.notices.into_iter().filter(|_| script.mentions_java));
                if failure.hit_limit {
                    break;
                }
            }
        }
    }
    let home = home_of(first);
    let mut launch = plain::of_paths(host, &[home.to_owned()]);
    launch.class_path.iter_mut().for_each(|root| root.order = Order::Unknown(home.to_owned()));
    launch.notices.append(&mut notices);
    launch.notices.push(ScriptLine::whole(first).doubt(ScriptCause::NoJvm));
    launch.target = Some(home.to_owned());
    Ok(launch)
}

/// Why a script gives no launch.
#[derive(Default)]
struct Failure {
    notices: Vec<Notice>,
    hit_limit: bool,
}

fn read_batch_file<'a>(host: &Host<'a>, script: &Path) -> Result<(Host<'a>, Launch), Vec<Notice>> {
    let (host, command) = batch::run(host, script).map_err(|(at, cause)| vec![at.doubt(cause)])?;
    let mut launch = launcher::read(&host, &command).map_err(|_| Vec::new())?;
    let paths = || launch.class_path.iter().filter_map(|root| root.source.path());
    let starts_something = launch.main.is_some() || launch.jar.is_some();
    if launch.modules.main.is_none() && !(starts_something && paths().any(|path| !host.is_absent(path))) {
        return Err(Vec::new());
    }
    if !cfg!(windows) && paths().any(|path| host.is_absent(path)) {
        launch.notices.push(ScriptLine::whole(script).doubt(ScriptCause::OtherLetterCase));
    }
    name_script(script, &mut launch);
    Ok((host, launch))
}

fn name_script(script: &Path, launch: &mut Launch) {
    let home = home_of(script);
    if let (Some(main), None) = (&mut launch.main, &launch.jar) {
        main.named_by = NamedBy::File(script.strip_prefix(home).unwrap_or(script).text().into_owned());
    }
    launch.target = Some(home.to_owned());
}

/// The JVM that a script starts on files that exist, when it is run in its home or else in its own folder.
fn read<'a>(host: &Host<'a>, script: &Path) -> Result<(Host<'a>, Launch), Failure> {
    let home = home_of(script);
    let mut failure = Failure::default();
    for folder in [Some(home), script.parent().filter(|_| is_in_bin(script))].into_iter().flatten() {
        let mut host = Host { folder: folder.to_owned(), ..host.clone() };
        host.environment.remove("CLASSPATH");
        if is_batch_file(script) {
            match read_batch_file(&host, script) {
                Ok(started) => return Ok(started),
                Err(notices) => failure.notices = notices,
            }
            continue;
        }
        let mut guess = None;
        for arguments in ARGUMENTS {
            let command: Vec<String> =
                [script.text().into_owned()].into_iter().chain(arguments.iter().map(|&word| word.into())).collect();
            let evaluation = shell::run(&host, &command, &|_| false);
            let commands: Vec<_> = evaluation.invocations.iter().collect();
            let chosen = ScriptedJvm::choose(&host, &evaluation, &commands).filter(ScriptedJvm::has_files);
            let is_main = |jvm: &ScriptedJvm| arguments.contains(&jvm.launch.main_class());
            if let Some(ScriptedJvm { host, mut launch, invocation, .. }) = chosen.filter(|jvm| !is_main(jvm)) {
                // A word that was only tried, and that the script passes on, stands for arguments that are unknown.
                if super::runs_one(launch.main_class())
                    && launch.arguments.last().is_some_and(|last| arguments.contains(&last.as_str()))
                {
                    launch.arguments.pop();
                    launch
                        .notices
                        .push(invocation.at.clone().doubt(ScriptCause::UnknownValue("the server's arguments")));
                }
                name_script(script, &mut launch);
                // A script that only prints its usage may do better with the next arguments.
                if !invocation.doubts.iter().any(|&(_, cause)| cause == ScriptCause::Exits) {
                    return Ok((host, launch));
                }
                guess.get_or_insert((host, launch));
            }
            failure = Failure { notices: evaluation.notices, hit_limit: evaluation.hit_limit };
            if !failure.notices.is_empty() {
                return guess.ok_or(failure);
            }
        }
        if let Some(guess) = guess {
            return Ok(guess);
        }
    }
    Err(failure)
}
