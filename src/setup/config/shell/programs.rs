//! Programs that a script starts: wrappers, other scripts, `java`, and those whose effect is unknown.

use super::ScriptCause;
use super::interpreter::{Interpreter, Invocation};
use super::state::{State, Status};
use super::unknown::{is_known, is_marker};
use crate::model::PathText;
use crate::setup::host::file_name;
use crate::setup::jdk;
use crate::setup::request::Environment;
use std::path::{Path, PathBuf};

/// Stands for the text of `sh -c` in an image's command.
pub const IMAGE_COMMAND: &str = "the image's command";
const DEFAULT_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const SHELLS: [&str; 5] = ["sh", "bash", "ash", "dash", "ksh"];
const MAX_INVOCATIONS: usize = 200;
/// Any of these makes a command whose program is unknown one that starts a JVM.
pub const PATH_OPTIONS: [&str; 5] = ["-cp", "-classpath", "--class-path", "-jar", "--module-path"];

/// A program that runs the rest of its command.
struct Wrapper {
    names: &'static [&'static str],
    options_with_value: &'static [&'static str],
    /// How many words of its own follow the options.
    operands: usize,
    changes_user: bool,
}

const WRAPPERS: [Wrapper; 5] = [
    Wrapper { names: &["nohup", "setsid", "catatonit"], options_with_value: &[], operands: 0, changes_user: false },
    Wrapper {
        names: &["tini", "tini-static", "docker-init", "dumb-init"],
        options_with_value: &["-p", "-e", "-r", "--rewrite"],
        operands: 0,
        changes_user: false,
    },
    Wrapper { names: &["nice"], options_with_value: &["-n"], operands: 0, changes_user: false },
    Wrapper { names: &["timeout"], options_with_value: &["-s", "-k"], operands: 1, changes_user: false },
    Wrapper { names: &["gosu", "su-exec"], options_with_value: &[], operands: 1, changes_user: true },
];

/// Programs that change the contents of no file.
const READERS: &str = "[ awk basename cat chgrp chmod chown cut cygpath date df dirname du echo egrep env expr fgrep \
                       free getconf getent grep head hostname id kill ldd locale logger ls md5sum nc nproc pgrep ping \
                       printenv printf ps pwd readlink realpath seq sha1sum sha256sum sleep sort stat tail test tr tty \
                       ulimit umask uname uniq wait wc which whoami";
/// Programs that change their last operand.
const COPIERS: [&str; 5] = ["cp", "ln", "install", "rsync", "scp"];
/// Programs that change each of their operands.
const CHANGERS: [&str; 8] = ["mv", "rm", "rmdir", "tee", "touch", "truncate", "gunzip", "gzip"];
/// Programs that write to the working folder, unless one of these options names another place.
const EXTRACTORS: [(&str, &[&str]); 5] = [
    ("tar", &["-C", "--directory"]),
    ("unzip", &["-d"]),
    ("jar", &[]),
    ("wget", &["-O", "-qO", "-P"]),
    ("git", &["-C"]),
];

impl Interpreter<'_> {
    pub fn run_program(&mut self, mut state: State, words: &[String]) -> State {
        let mut environment = state.environment();
        let words = self.skip_wrappers(&mut state, &mut environment, words);
        let Some((program, arguments)) = words.split_first() else { return self.unknown_result(state) };
        let is_java = |word: &String| jdk::is_java(word) || (!is_known(word) && file_name(Path::new(word)) == "java");
        let has_path_option = arguments.iter().any(|word| PATH_OPTIONS.contains(&word.as_str()));
        if is_java(program) || (has_path_option && program.ends_with(is_marker) && !arguments.iter().any(is_java)) {
            self.record_invocation(&state, None, words, environment);
            return self.unknown_result(state);
        }
        // An unknown word in front of a program's path may be a wrapper, or nothing.
        if program.chars().all(is_marker) && arguments.first().is_some_and(|next| next.starts_with('/')) {
            self.doubt_if_unknown(&mut state, program, "which command it runs");
            return self.nested(|this| this.run_program(state, arguments));
        }
        let name = file_name(Path::new(program));
        if SHELLS.contains(&name.as_str()) {
            return self.run_shell(state, &environment, arguments);
        }
        let file = self.find_program(&state, program);
        let is_system_program =
            !program.contains('/') || ["/bin/", "/usr/bin/"].iter().any(|bin| program.starts_with(bin));
        if is_system_program && let Some(status) = self.run_utility(&mut state, &name, arguments) {
            return state.with(status);
        }
        let is_reader = is_system_program && READERS.split_whitespace().any(|reader| reader == name);
        if is_reader {
            return self.unknown_result(state);
        }
        if let Some(file) = file {
            if (self.is_known_program)(&self.host.disk().canonical(&file)) {
                self.record_invocation(&state, Some(self.host.disk().canonical(&file)), words, environment);
                return self.unknown_result(state);
            }
            if let Some(text) = self.read_file(&state, &file.text())
                && let Some(options) = shell_options(&text)
            {
                let name = if program.contains('/') { program.clone() } else { file.text().into_owned() };
                let script = Script { file, text, name, options, arguments };
                return self.run_child(state, &environment, script);
            }
        }
        // It may be a wrapper that we do not know.
        if let Some(java) = arguments.iter().position(is_java) {
            let mut wrapped = state.clone();
            self.unsupported(&mut wrapped, "the program that starts java");
            self.record_invocation(&wrapped, None, &arguments[java..], environment);
        }
        self.doubt_if_unknown(&mut state, &name, "which command it runs");
        self.note_effects(&state, &name, arguments);
        self.unknown_result(state)
    }

    fn unknown_result(&mut self, mut state: State) -> State {
        let unknown = self.unknown();
        state.print(&unknown);
        // It may have read some of its input.
        if !state.input.is_empty() && is_known(&state.input) {
            state.input = unknown.into();
        }
        state.with(Status::Unknown)
    }

    fn skip_wrappers<'w>(
        &mut self,
        state: &mut State,
        environment: &mut Environment,
        mut words: &'w [String],
    ) -> &'w [String] {
        while let Some((first, mut rest)) = words.split_first() {
            let name = file_name(Path::new(first));
            if name == "env" {
                words = self.apply_env(state, environment, rest);
                continue;
            }
            let Some(wrapper) = WRAPPERS.iter().find(|wrapper| wrapper.names.contains(&name.as_str())) else { break };
            while let Some(option) = rest.first().filter(|word| word.starts_with('-')) {
                let length = 1 + usize::from(wrapper.options_with_value.contains(&option.as_str()));
                rest = rest.get(length..).unwrap_or_default();
            }
            if wrapper.changes_user {
                environment.remove("HOME");
            }
            words = rest.get(wrapper.operands..).unwrap_or_default();
        }
        words
    }

    /// Gives the command that `env` runs.
    fn apply_env<'w>(&mut self, state: &mut State, environment: &mut Environment, words: &'w [String]) -> &'w [String] {
        let mut words = words.iter();
        while let Some(word) = words.as_slice().first().filter(|word| word.starts_with('-') || word.contains('=')) {
            words.next();
            match (word.as_str(), word.split_once('=')) {
                ("-i" | "-", _) => environment.clear(),
                ("-u", _) => drop(words.next().and_then(|name| environment.remove(name))),
                ("--", _) => {}
                (_, Some((name, value))) if !name.starts_with('-') && is_known(name) => {
                    environment.insert(name.to_owned(), value.to_owned());
                }
                _ => drop(self.unsupported(state, "this argument of `env`")),
            }
        }
        words.as_slice()
    }

    pub fn find_program(&mut self, state: &State, program: &str) -> Option<PathBuf> {
        let folders = if program.contains('/') { "." } else { state.get("PATH").unwrap_or(DEFAULT_PATH) };
        self.spend(folders.len() * super::interpreter::PARSING_COST);
        let mut files = folders.split(':').filter_map(|folder| state.path(&Path::new(folder).join(program).text()));
        files.find(|file| self.host.disk().is_file(file)).map(|file| file.components().collect())
    }

    /// `command -v`, `type`, `hash` and `which`. A program that is not in the files may be there at run time.
    pub fn describe_command(&mut self, state: &mut State, builtin: &str, arguments: &[String]) -> Status {
        let name = arguments.last().map_or("", String::as_str);
        let path = self.find_program(state, name).map(|file| file.text().into_owned());
        // Any JDK stands in for the one on the `PATH`.
        let found = path.or((name == "java").then(|| name.to_owned()));
        let options = &arguments[..arguments.len().saturating_sub(1)];
        let prints_path = match (builtin, options) {
            ("which", []) => true,
            ("command", [option]) if option == "-v" => !state.functions.contains_key(name),
            ("command", [option, ..]) if option == "-p" => return self.unsupported(state, "this use of `command`"),
            ("type", [option]) => option.eq_ignore_ascii_case("-p"),
            _ => false,
        };
        let output = found.clone().filter(|_| prints_path).map_or_else(|| self.unknown(), |path| path + "\n");
        state.print(&output);
        Status::of(found.map(|_| true))
    }

    fn run_shell(&mut self, mut state: State, environment: &Environment, arguments: &[String]) -> State {
        let (mut options, mut is_inline) = (Vec::new(), false);
        let mut words = arguments.iter();
        while let Some(option) = words.as_slice().first().filter(|word| word.starts_with('-')) {
            words.next();
            if !["--", "--noprofile", "--norc"].contains(&option.as_str()) {
                is_inline |= !option.starts_with("--") && option.contains('c');
                options.extend(Some(option.replace('c', "")).filter(|option| option != "-"));
                options.extend(option.ends_with('o').then(|| words.next().cloned()).flatten());
            }
        }
        let Some(first) = words.next() else { return self.unknown_result(state) };
        if is_inline {
            let name = words.next().map_or("sh", String::as_str).to_owned();
            let script =
                Script { file: PathBuf::new(), text: first.clone(), name, options, arguments: words.as_slice() };
            return self.run_child(state, environment, script);
        }
        let file = state
            .path(first)
            .filter(|file| self.host.disk().is_file(file))
            .or_else(|| self.find_program(&state, first));
        let Some(file) = file else { return self.unknown_result(state) };
        let real = self.host.disk().canonical(&file);
        if (self.is_known_program)(&real) {
            self.record_invocation(
                &state,
                Some(real),
                &arguments[arguments.len() - words.len() - 1..],
                environment.clone(),
            );
            return self.unknown_result(state);
        }
        let Some(text) = self.read_file(&state, &file.text()) else {
            self.doubt(&mut state, ScriptCause::MissingScript);
            return self.unknown_result(state);
        };
        self.run_child(
            state,
            environment,
            Script { file, text, name: first.clone(), options, arguments: words.as_slice() },
        )
    }

    /// Runs a script in a shell of its own.
    fn run_child(&mut self, state: State, environment: &Environment, script: Script) -> State {
        // A script that starts itself again in the same way, usually as another user, does nothing new.
        let call = (
            script.file.clone(),
            [&[script.text.clone(), state.folder.clone()], script.arguments].concat(),
            environment.clone(),
        );
        if self.running.contains(&call) {
            return self.unknown_result(state);
        }
        let mut child = State {
            name: script.name,
            arguments: script.arguments.to_vec(),
            input: state.input.clone(),
            output: state.output.clone(),
            doubts: state.doubts.clone(),
            choices: state.choices.clone(),
            ..self.new_shell(environment, &state.folder)
        };
        self.set(&mut child, &script.options);
        if environment.get("BASH_ENV").is_some_and(|file| !file.is_empty()) {
            self.unsupported(&mut child, "the script that BASH_ENV names");
        }
        let is_outermost = self.running.is_empty() && self.context.at.line == 0;
        self.running.push(call);
        let end = self.subshell(state, |this| {
            this.context.is_in_subshell = !is_outermost;
            (this.context.is_tested, this.context.is_in_function) = (false, false);
            if !script.file.as_os_str().is_empty() {
                return this.run_script(child, &script.file, &script.text);
            }
            this.doubt_if_unknown(&mut child, &script.text, "what the shell runs");
            match is_outermost {
                true => this.run_script(child, Path::new(IMAGE_COMMAND), &script.text),
                false => this.run_inline(child, &script.text),
            }
        });
        self.running.pop();
        end
    }

    /// Records how a script that is read with `.` ends, as the start of a program without a name.
    pub fn record_end(&mut self, state: &State) {
        self.record_invocation(state, None, &[String::new()], state.environment());
    }

    fn record_invocation(
        &mut self,
        state: &State,
        known_program: Option<PathBuf>,
        words: &[String],
        environment: Environment,
    ) {
        // What runs for its output is not the application.
        let mut options = words[1..].iter().take_while(|word| word.starts_with('-') || !is_known(word));
        let prints_version = options.any(|option| ["-version", "--version", "-fullversion"].contains(&option.as_str()));
        if self.context.is_in_substitution || (prints_version && known_program.is_none()) {
            return;
        }
        let invocation = Invocation {
            at: self.context.at.clone(),
            known_program,
            program: words[0].clone(),
            arguments: words[1..].to_vec(),
            environment,
            folder: state.folder.clone(),
            doubts: state.doubts.clone(),
            choices: state.choices.clone(),
            changed_files: self.record.changed_files.clone(),
        };
        if self.record.invocations.len() >= MAX_INVOCATIONS {
            self.stop(ScriptCause::TooLarge);
        } else if !self.record.invocations.contains(&invocation) {
            self.record.invocations.push(invocation);
        }
    }

    /// Remembers the files that a program may change. For one that we do not know, those are the paths that it is given.
    fn note_effects(&mut self, state: &State, program: &str, arguments: &[String]) {
        let operands: Vec<&str> = arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
        let has_option =
            |options: &[&str]| arguments.iter().any(|word| options.iter().any(|option| word.starts_with(option)));
        let after = |options: &[&str]| {
            arguments.windows(2).find(|pair| options.contains(&pair[0].as_str())).map(|pair| pair[1].as_str())
        };
        let changed: Vec<&str> = match program {
            "mkdir" => operands.into_iter().filter(|folder| self.file_kind(state, folder) == Some(None)).collect(),
            "sed" if has_option(&["-i", "--in-place", "-ri", "-Ei"]) => operands
                .into_iter()
                .filter(|file| state.path(file).is_some_and(|file| self.host.disk().exists(&file)))
                .collect(),
            "find"
                if has_option(&["-delete", "-exec"])
                    && !arguments.iter().any(|word| word == "chown" || word == "chmod") =>
            {
                operands
            }
            "sed" | "find" => Vec::new(),
            "curl"
                if has_option(&["--remote-name"])
                    || arguments.iter().any(|word| word.starts_with('-') && word.ends_with('O')) =>
            {
                vec!["."]
            }
            "curl" => {
                let is_output =
                    |option: &str| option == "--output" || (option.starts_with('-') && option.ends_with('o'));
                arguments.windows(2).filter(|pair| is_output(&pair[0])).map(|pair| pair[1].as_str()).collect()
            }
            _ if COPIERS.contains(&program) => Vec::from_iter(after(&["-t"]).or(operands.last().copied())),
            _ if CHANGERS.contains(&program) => operands,
            _ => match EXTRACTORS.iter().find(|(name, _)| *name == program) {
                Some((_, options)) => vec![after(options).unwrap_or(".")],
                None => {
                    let values =
                        arguments.iter().map(|word| word.split_once('=').map_or(word.as_str(), |(_, value)| value));
                    let paths = values.filter(|word| word.contains('/') && *word != "/" && !word.contains("://"));
                    return paths.for_each(|path| self.note_change(state, path));
                }
            },
        };
        for name in changed {
            self.note_change(
                state,
                if name.starts_with(is_marker) && program != "mkdir" && program != "tee" { "/" } else { name },
            );
        }
    }
}

struct Script<'w> {
    /// Empty for the text of `sh -c`.
    file: PathBuf,
    text: String,
    /// Its `$0`.
    name: String,
    /// As `set` takes them.
    options: Vec<String>,
    arguments: &'w [String],
}

/// The options in a shell script's first line. `None` for a program in another language.
fn shell_options(text: &str) -> Option<Vec<String>> {
    let first_line = text.trim_start_matches('\u{feff}').split(['\n', '\r']).next()?;
    let Some(command) = first_line.strip_prefix("#!") else { return (!text.contains('\0')).then(Vec::new) };
    let mut words = command.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let is_shell = SHELLS.contains(&file_name(Path::new(words.next()?)).as_str());
    is_shell.then(|| words.filter(|word| *word != "--").map(str::to_owned).collect())
}
