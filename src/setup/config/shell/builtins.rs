//! The commands that change the shell itself.

use super::ScriptCause;
use super::commands::{Assignment, DECLARATIONS, Value};
use super::interpreter::Interpreter;
use super::parameters::is_name;
use super::state::{DEFAULT_IFS, Flow, State, Status, Variable};
use super::unknown::{is_known, is_open};
use crate::files::{FileKind, normalize};
use crate::model::PathText;
use std::rc::Rc;

/// Options of `set` and `shopt` that change no value.
const HARMLESS_OPTIONS: [&str; 8] =
    ["xtrace", "verbose", "monitor", "errtrace", "functrace", "noclobber", "hashall", "extglob"];
const HARMLESS_FLAGS: &str = "xvmETChH";

impl Interpreter<'_> {
    pub fn run_builtin_or_program(&mut self, mut state: State, words: &[String]) -> Vec<State> {
        let Some((name, arguments)) = words.split_first() else { return vec![state.with(Status::Success)] };
        let first = arguments.first().map(String::as_str);
        let status = match name.as_str() {
            ":" | "true" => Status::Success,
            "false" | "" => Status::of(false),
            "test" => Status::of(self.test(&state, arguments)),
            "[" => match arguments.split_last() {
                Some((last, arguments)) if last == "]" => Status::of(self.test(&state, arguments)),
                _ => Status::Unknown,
            },
            "eval" => return self.eval(state, arguments),
            "." | "source" => return self.source(state, arguments),
            "exec" => return self.exec(state, arguments),
            "exit" | "return" | "break" | "continue" => return vec![self.jump(state, name, first)],
            "command" | "type" | "hash" if name != "command" || first.is_some_and(|word| word.starts_with('-')) => {
                self.describe_command(&mut state, name, arguments)
            }
            "command" | "builtin" => return self.nested(|this| this.run_builtin_or_program(state, arguments)),
            _ if DECLARATIONS.contains(&name.as_str()) => self.declare(&mut state, name, arguments, Vec::new()),
            "unset" => self.unset(&mut state, arguments),
            "set" => self.set(&mut state, arguments),
            "shopt" => self.shopt(&mut state, arguments),
            "shift" => self.shift(&mut state, first),
            "cd" | "pushd" | "popd" => self.change_folder(&mut state, name, arguments),
            "read" => self.read(&mut state, arguments),
            "mapfile" | "readarray" => self.read_lines(&mut state, arguments),
            "getopts" => self.getopts(&mut state, arguments),
            "let" => {
                let values: Vec<_> = arguments.iter().map(|text| self.calculate(&mut state, text)).collect();
                Status::of(values.last().copied().flatten().map(|value| value != 0))
            }
            "printf" if first == Some("-v") && arguments.get(1).is_some_and(|name| is_name(name)) => {
                let text = super::text_tools::printf(&arguments[2..]).unwrap_or_else(|| self.unknown());
                state.set(&arguments[1], text);
                Status::Success
            }
            "trap" if is_harmless_trap(&state, arguments) => Status::Success,
            "trap" | "alias" | "enable" | "select" | "coproc" => self.unsupported(&mut state, "this builtin"),
            _ => return vec![self.run_program(state, words)],
        };
        vec![state.with(status)]
    }

    fn eval(&mut self, mut state: State, arguments: &[String]) -> Vec<State> {
        let text = arguments.join(" ");
        // The unknown part of an option is taken to be a plain value.
        let is_code = |word: &&str| is_open(word.trim_start_matches(['"', '\'', '\\']));
        if let Some(code) = text.split_whitespace().find(is_code) {
            self.doubt_if_unknown(&mut state, code, "what `eval` runs");
        }
        self.run_inline(state.with(Status::Success), &text)
    }

    fn source(&mut self, mut state: State, arguments: &[String]) -> Vec<State> {
        let name = arguments.first().map_or("", String::as_str);
        let on_path = (!name.contains('/')).then(|| self.find_program(&state, name)).flatten();
        let name = on_path.map_or(name.to_owned(), |path| path.text().into_owned());
        let Some((script, text)) = state.path(&name).zip(self.read_file(&state, &name)) else {
            self.doubt(&mut state, ScriptCause::MissingScript);
            return vec![state.with(Status::Unknown)];
        };
        let outer_arguments =
            (arguments.len() > 1).then(|| std::mem::replace(&mut state.arguments, arguments[1..].to_vec()));
        let mut states = self.run_script(state.with(Status::Success), &script, &text);
        if let Some(arguments) = outer_arguments {
            states.iter_mut().for_each(|state| state.arguments = arguments.clone());
        }
        states
    }

    fn exec(&mut self, mut state: State, mut words: &[String]) -> Vec<State> {
        while let Some(option) = words.first().filter(|word| word.starts_with('-')) {
            match option.as_str() {
                "-a" => words = &words[1..],
                "--" | "-l" => {}
                _ => drop(self.unsupported(&mut state, "this option of `exec`")),
            }
            words = words.get(1..).unwrap_or_default();
        }
        if words.is_empty() {
            return vec![state.with(Status::Success)];
        }
        vec![State { flow: Flow::Exit, ..self.run_program(state, words) }]
    }

    fn jump(&mut self, mut state: State, name: &str, argument: Option<&str>) -> State {
        let number = argument.map(|text| text.parse::<u8>().ok());
        if let "break" | "continue" = name {
            match number.unwrap_or(Some(1)).map(usize::from).filter(|&loops| loops > 0) {
                Some(loops) => state.flow = if name == "break" { Flow::Break(loops) } else { Flow::Continue(loops) },
                None => drop(self.unsupported(&mut state, "this jump")),
            }
            return state.with(Status::Success);
        }
        state.status = match number {
            None => state.status,
            Some(None) => Status::Unknown,
            Some(Some(0)) => Status::Success,
            Some(code) => Status::Failure(code),
        };
        if name == "exit" { self.exit(state) } else { State { flow: Flow::Return, ..state } }
    }

    /// `export`, `local` and their like. `words` are the arguments that were not written as assignments.
    pub fn declare(&mut self, state: &mut State, builtin: &str, words: &[String], written: Vec<Assignment>) -> Status {
        let (options, words) = words.split_at(words.iter().take_while(|word| word.starts_with(['-', '+'])).count());
        let flags: String = options.iter().map(|option| option.trim_start_matches('-')).collect();
        if flags.contains(|flag| !"arxg".contains(flag)) && (builtin, flags.as_str()) != ("export", "n") {
            self.unsupported(state, "this kind of variable");
        }
        let is_local =
            self.context.is_in_function && !["export", "readonly"].contains(&builtin) && !flags.contains('g');
        let mut declared: Vec<(String, Option<Assignment>)> =
            written.into_iter().map(|assignment| (assignment.name.clone(), Some(assignment))).collect();
        let mut status = Status::Success;
        for word in words {
            let (name, value) = word.split_once('=').map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
            // Unknown text may hold more assignments.
            self.doubt_if_unknown(state, word, "which variables it sets");
            let (name, appends) = name.strip_suffix('+').map_or((name, false), |name| (name, true));
            let assignment = |value: &str| Assignment {
                name: name.to_owned(),
                index: None,
                value: Value::Text(value.into()),
                appends,
            };
            match is_name(name) {
                true => declared.push((name.to_owned(), value.map(assignment))),
                false if name.contains('[') => status = self.unsupported(state, "this assignment"),
                false => status = Status::of(false),
            }
        }
        for (name, assignment) in declared {
            if is_local && state.make_local(&name) {
                let variable = state.variable_mut(&name);
                *variable = Variable { is_exported: variable.is_exported, ..Variable::default() };
            }
            if let Some(assignment) = assignment {
                self.assign(state, assignment);
            } else if state.variable(&name).is_none() {
                state.variable_mut(&name).items = self.lookup(state, &name);
            }
            let variable = state.variable_mut(&name);
            variable.is_array |= flags.contains('a');
            variable.is_read_only |= builtin == "readonly" || flags.contains('r');
            if builtin == "export" || flags.contains('x') {
                variable.is_exported = !flags.contains('n');
            }
        }
        status
    }

    fn unset(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let is_function = arguments.first().is_some_and(|option| option == "-f");
        for name in arguments.iter().filter(|word| !word.starts_with('-')) {
            if is_function || (state.variable(name).is_none() && state.functions.contains_key(name)) {
                Rc::make_mut(&mut state.functions).remove(name);
            } else if is_name(name) && !state.variable(name).is_some_and(|variable| variable.is_read_only) {
                state.unset(name);
            } else {
                self.unsupported(state, "this use of `unset`");
            }
        }
        Status::Success
    }

    pub fn set(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let mut words = arguments.iter();
        while let Some(word) = words.as_slice().first() {
            let Some(flags) = word.strip_prefix(['-', '+']) else {
                state.arguments = words.cloned().collect();
                break;
            };
            words.next();
            if word == "--" || (word == "-" && words.len() > 0) {
                state.arguments = words.cloned().collect();
                break;
            }
            for flag in flags.chars() {
                let name = if flag == 'o' { words.next().map_or("", String::as_str) } else { "" };
                let option = match (flag, name) {
                    ('e', _) | (_, "errexit") => &mut state.options.errexit,
                    ('u', _) | (_, "nounset") => &mut state.options.nounset,
                    ('f', _) | (_, "noglob") => &mut state.options.noglob,
                    ('a', _) | (_, "allexport") => &mut state.options.allexport,
                    (_, "pipefail") => &mut state.options.pipefail,
                    _ if HARMLESS_FLAGS.contains(flag) || HARMLESS_OPTIONS.contains(&name) => continue,
                    _ => {
                        self.unsupported(state, "this shell option");
                        continue;
                    }
                };
                *option = word.starts_with('-');
            }
        }
        Status::Success
    }

    fn shopt(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let Some((switch, names)) = arguments.split_first().filter(|(switch, _)| *switch == "-s" || *switch == "-u")
        else {
            return self.unsupported(state, "this shell option");
        };
        for name in names.iter().filter(|name| !HARMLESS_OPTIONS.contains(&name.as_str())) {
            match name.as_str() {
                "nullglob" => state.options.nullglob = switch == "-s",
                _ => drop(self.unsupported(state, "this shell option")),
            }
        }
        Status::Success
    }

    fn shift(&mut self, state: &mut State, count: Option<&str>) -> Status {
        let count = count.map_or(Some(1), |text| text.parse::<usize>().ok());
        match count.filter(|&count| !state.arguments.iter().take(count).any(|word| is_open(word))) {
            Some(count) if count > state.arguments.len() => return Status::of(false),
            Some(count) => drop(state.arguments.drain(..count)),
            None if state.arguments.is_empty() => {}
            None => state.arguments = vec![self.unknown()],
        }
        Status::Success
    }

    fn change_folder(&mut self, state: &mut State, builtin: &str, arguments: &[String]) -> Status {
        let is_physical = arguments.iter().any(|word| word == "-P");
        let operand = arguments.iter().find(|word| !["-P", "-L", "--"].contains(&word.as_str())).map(String::as_str);
        let target = match (builtin, operand) {
            ("cd", None) => state.get("HOME").map(str::to_owned),
            ("cd", Some("-")) => state.get("OLDPWD").map(str::to_owned),
            ("popd", None) if state.folder_stack.is_empty() => return Status::of(false),
            ("popd", None) => state.folder_stack.pop(),
            ("cd" | "pushd", Some(name)) if !name.starts_with(['-', '+']) => Some(name.to_owned()),
            _ => return self.unsupported(state, "this change of folder"),
        };
        let is_searched =
            |name: &String| state.get("CDPATH").is_some_and(|path| !path.is_empty()) && !name.starts_with(['/', '.']);
        let disk = self.host.disk();
        let path = target.filter(|name| !is_searched(name)).and_then(|name| state.path(&name));
        let path = path.map(|path| if is_physical { disk.canonical(&path) } else { normalize(&path) });
        let folder = path.map_or_else(|| self.unknown(), |path| path.text().into_owned());
        let status = Status::of(self.file_kind(state, &folder).map(|kind| kind == Some(FileKind::Folder)));
        if status.holds() == Some(false) {
            return status;
        }
        let earlier = std::mem::replace(&mut state.folder, folder.clone());
        state.set("PWD", folder);
        state.set("OLDPWD", &earlier);
        if builtin == "pushd" {
            state.folder_stack.push(earlier);
        }
        if builtin != "cd" || operand == Some("-") {
            state.print(&self.unknown());
        }
        status
    }

    fn read(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let (options, names) = arguments.split_at(arguments.iter().take_while(|word| word.starts_with('-')).count());
        let flags: String = options.iter().map(|option| &option[1..]).collect();
        let names = if names.is_empty() { vec!["REPLY".to_owned()] } else { names.to_vec() };
        let input = state.input.clone();
        let (line, rest) = input.split_once('\n').unwrap_or((&input, ""));
        let is_whole_line = arguments.len() == options.len();
        let separators = if is_whole_line { "" } else { state.get("IFS").unwrap_or(DEFAULT_IFS) }.to_owned();
        let is_plain = flags.chars().all(|flag| "ra".contains(flag)) && (flags.contains('r') || !line.contains('\\'));
        if !is_plain || !is_known(line) || !is_known(&separators) || !names.iter().all(|name| is_name(name)) {
            let unknown = self.unknown();
            self.doubt_if_unknown(state, &names.concat(), "which variables it sets");
            for name in names.iter().map(String::as_str).filter(|name| is_name(name)).chain(["REPLY"]) {
                state.set(name, &unknown);
                state.variable_mut(name).items.truncate(1);
            }
            state.input = unknown.into();
            return Status::Unknown;
        }
        self.spend(rest.len());
        state.input = rest.into();
        if flags.contains('a') {
            let value = Value::Array(split_line(line, &separators, usize::MAX));
            self.assign(state, Assignment { name: names[0].clone(), index: None, value, appends: false });
        } else {
            let mut fields = split_line(line, &separators, names.len()).into_iter();
            names.iter().for_each(|name| state.set(name, fields.next().unwrap_or_default()));
        }
        Status::of(input.contains('\n'))
    }

    fn read_lines(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let name = match arguments {
            [option, name] if option == "-t" && is_name(name) => name.clone(),
            _ => return self.unsupported(state, "this use of `mapfile`"),
        };
        let input = std::mem::take(&mut state.input);
        let lines = if is_known(&input) {
            input.split_terminator('\n').map(str::to_owned).collect()
        } else {
            vec![self.unknown()]
        };
        self.assign(state, Assignment { name, index: None, value: Value::Array(lines), appends: false });
        Status::Success
    }

    /// Evaluated only where there is no option to read.
    fn getopts(&mut self, state: &mut State, arguments: &[String]) -> Status {
        let Some(name) = arguments.get(1).filter(|name| is_name(name)) else {
            return self.unsupported(state, "this use of `getopts`");
        };
        let first = arguments.get(2).or(state.arguments.first());
        if first.is_none_or(|word| is_known(word) && !word.starts_with('-'))
            && state.get("OPTIND").is_none_or(|at| at == "1")
        {
            state.set(name, "?");
            state.set("OPTIND", "1");
            return Status::of(false);
        }
        for name in [name, "OPTARG", "OPTIND"] {
            state.set(name, self.unknown());
        }
        Status::Unknown
    }
}

/// True if the action runs only once the shell is ending, or sets nothing; and it starts no JVM.
fn is_harmless_trap(state: &State, arguments: &[String]) -> bool {
    let Some((action, signals)) = arguments.split_first() else { return true };
    let mut code = action.clone();
    code.extend(state.functions.get(action).map(|function| function.body.to_string()));
    let has_signal = |names: &[&str]| signals.iter().any(|signal| names.contains(&signal.as_str()));
    let starts_a_jvm = code.split_whitespace().any(|word| super::PATH_OPTIONS.contains(&word));
    !(starts_a_jvm || has_signal(&["DEBUG", "RETURN"]) || (has_signal(&["ERR"]) && code.contains('=')))
}

/// As `read` splits: the last of `limit` fields takes the rest of the line.
fn split_line(line: &str, separators: &str, limit: usize) -> Vec<String> {
    let is_space = |letter: char| separators.contains(letter) && DEFAULT_IFS.contains(letter);
    let is_separator = |letter: char| separators.contains(letter);
    let (mut fields, mut rest) = (Vec::new(), line.trim_matches(is_space));
    while !rest.is_empty() {
        let (field, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
        let after = after.trim_start_matches(is_space);
        let after = after.strip_prefix(is_separator).unwrap_or(after).trim_start_matches(is_space);
        if fields.len() + 1 == limit && !after.is_empty() {
            fields.push(rest.to_owned());
            break;
        }
        fields.push(field.to_owned());
        rest = after;
    }
    fields
}
