//! Evaluates simple Windows batch files without running anything. `docs/scripts.md` states the subset.
//!
//! It follows one path through the file, and gives up at the first line that it does not understand.

mod words;

use super::shell::ScriptCause;
use crate::files::decode_text;
use crate::model::{Notice, ScriptLine};
use crate::setup::conventions::Conventions;
use crate::setup::host::{Host, file_name};
use crate::setup::jdk;
use crate::setup::request::Environment;
use std::path::{Path, PathBuf};
use words::{find_unquoted, first_word, parenthesized, path_of};

const MAX_COMMANDS: usize = 20_000;
const MAX_DEPTH: usize = 32;
/// `cmd.exe` refuses a longer line.
const MAX_LINE_BYTES: usize = 8191;
const WITHOUT_EFFECT: [&str; 7] = ["echo", "echo.", "title", "pause", "cls", "color", "chcp"];
/// `cmd.exe` computes these each time.
const COMPUTED: [&str; 3] = ["%DATE", "%TIME", "%RANDOM"];

/// Where evaluation stopped, and why.
pub type Unclear = (ScriptLine, ScriptCause);

pub fn is_batch_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bat") || ending.eq_ignore_ascii_case("cmd"))
}

/// The one `java` command of a batch file, with the folder and the variables that it gets.
pub fn run<'a>(host: &Host<'a>, script: &Path) -> Result<(Host<'a>, Vec<String>), Unclear> {
    let mut interpreter = Interpreter::new(host);
    let end = interpreter.run_file(script);
    let mut jvms = interpreter.jvms.into_iter();
    // A line that is not understood cannot change a JVM that has already started.
    match (jvms.next(), jvms.next(), end) {
        (Some(jvm), None, _) => Ok(jvm),
        (Some(_), Some(_), _) => Err((ScriptLine::whole(script), ScriptCause::SeveralJvms)),
        (None, _, end) => Err(end.err().unwrap_or_else(|| (ScriptLine::whole(script), ScriptCause::NoJvm))),
    }
}

/// Reads a file such as `setenv.bat` into the host's environment. A server that has only `setenv.sh` may be a copy
/// from another system, so that is a doubt.
pub fn call_instead_of(host: &mut Host, script: Option<PathBuf>, for_unix: Option<PathBuf>) -> Option<Notice> {
    let (at, cause) = match script {
        Some(script) => call(host, &script).err()?,
        None => (ScriptLine::whole(for_unix?), ScriptCause::NotForWindows),
    };
    Some(at.doubt(cause))
}

fn call(host: &mut Host, script: &Path) -> Result<(), Unclear> {
    let mut interpreter = Interpreter::new(host);
    match interpreter.run_file(script)? {
        _ if !interpreter.jvms.is_empty() => return Err((ScriptLine::whole(script), ScriptCause::SeveralJvms)),
        Flow::Exit => return Err((ScriptLine::whole(script), ScriptCause::Exits)),
        _ => *host = interpreter.host_with_slashes(),
    }
    Ok(())
}

enum Flow {
    Next,
    Goto(String),
    Return,
    Exit,
}

enum Stop {
    /// At the current line.
    Here(ScriptCause),
    InCalledFile(Unclear),
}

const UNSUPPORTED: Stop = Stop::Here(ScriptCause::Unsupported("this command"));

struct Interpreter<'a> {
    /// Its variables have names in upper case.
    host: Host<'a>,
    /// What each `setlocal` has saved.
    saved: Vec<(Host<'a>, bool)>,
    has_delayed_expansion: bool,
    jvms: Vec<(Host<'a>, Vec<String>)>,
    commands: usize,
    depth: usize,
}

impl<'a> Interpreter<'a> {
    fn new(host: &Host<'a>) -> Self {
        let mut environment: Environment =
            host.environment.iter().map(|(name, value)| (name.to_uppercase(), value.clone())).collect();
        environment.insert("OS".into(), "Windows_NT".into());
        let host = Host { environment, conventions: Conventions::Windows, ..host.clone() };
        Self { host, saved: Vec::new(), has_delayed_expansion: false, jvms: Vec::new(), commands: 0, depth: 0 }
    }

    fn host_with_slashes(&self) -> Host<'a> {
        let mut host = self.host.clone();
        host.environment.values_mut().for_each(|value| *value = value.replace('\\', "/"));
        host
    }

    fn variable(&self, name: &str) -> Option<String> {
        match name.to_uppercase().as_str() {
            "CD" => Some(words::with_backslashes(&self.host.folder)),
            // Whatever is evaluated succeeds.
            "ERRORLEVEL" => Some("0".into()),
            name => self.host.variable(name).map(str::to_owned),
        }
    }

    fn run_file(&mut self, script: &Path) -> Result<Flow, Unclear> {
        let text =
            decode_text(&self.host.read(script).map_err(|_| (ScriptLine::whole(script), ScriptCause::Unreadable))?);
        let lines: Vec<&str> = text.lines().map(str::trim_start).collect();
        let (mut next, scopes) = (0, self.saved.len());
        let flow = loop {
            let at = ScriptLine { script: script.to_owned(), line: next + 1 };
            let Some(statement) = next_statement(&lines, &mut next) else { break Flow::Next };
            match self.run_statement(script, &statement) {
                Ok(Flow::Next) => {}
                Ok(Flow::Goto(label)) => {
                    let is_it = |line: &&str| {
                        line.strip_prefix(':').is_some_and(|rest| first_word(rest).0.eq_ignore_ascii_case(&label))
                    };
                    let below = lines[next..].iter().position(is_it).map(|found| next + found);
                    next = below.or(lines.iter().position(is_it)).ok_or((at, ScriptCause::Syntax))?;
                }
                Ok(flow) => break flow,
                Err(Stop::Here(cause)) => return Err((at, cause)),
                Err(Stop::InCalledFile(unclear)) => return Err(unclear),
            }
        };
        self.restore(scopes);
        Ok(flow)
    }

    /// Ends the `setlocal` scopes after the first `kept`.
    fn restore(&mut self, kept: usize) {
        if let Some(outer) = self.saved.drain(kept..).next() {
            (self.host, self.has_delayed_expansion) = outer;
        }
    }

    fn run_statement(&mut self, script: &Path, statement: &str) -> Result<Flow, Stop> {
        let upper = statement.to_uppercase();
        if !upper.trim_start_matches('@').starts_with("ECHO") && COMPUTED.iter().any(|name| upper.contains(name)) {
            return Err(UNSUPPORTED);
        }
        let expanded = words::expand_percents(&self.host, statement, script, &|name| self.variable(name));
        self.run_block(&expanded.ok_or(Stop::Here(ScriptCause::Unsupported("this use of %")))?)
    }

    fn run_block(&mut self, block: &str) -> Result<Flow, Stop> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Stop::Here(ScriptCause::TooDeep));
        }
        let (lines, mut next): (Vec<&str>, _) = (block.lines().map(str::trim_start).collect(), 0);
        let mut flow = Flow::Next;
        while let (Flow::Next, Some(command)) = (&flow, next_statement(&lines, &mut next)) {
            flow = self.run_command(&command)?;
        }
        self.depth -= 1;
        Ok(flow)
    }

    fn run_command(&mut self, command: &str) -> Result<Flow, Stop> {
        self.commands += 1;
        if self.commands > MAX_COMMANDS || self.jvms.len() > 1 || command.len() > MAX_LINE_BYTES {
            return Err(Stop::Here(ScriptCause::TooLarge));
        }
        let command = command.trim_start_matches(['@', ' ', '\t']);
        if let Some((block, "")) = parenthesized(command) {
            return self.run_block(block);
        }
        let (name, rest) = first_word(command);
        match name.to_lowercase().as_str() {
            "if" => self.run_if(rest),
            "for" => self.run_for(rest),
            _ => self.run_simple(&self.delayed(command)?),
        }
    }

    fn delayed(&self, text: &str) -> Result<String, Stop> {
        match self.has_delayed_expansion {
            true => words::expand_delayed(text, &|name| self.variable(name)).ok_or(UNSUPPORTED),
            false => Ok(text.to_owned()),
        }
    }

    fn run_if(&mut self, text: &str) -> Result<Flow, Stop> {
        let after = |text, keyword: &str| Some(first_word(text)).filter(|(word, _)| word.eq_ignore_ascii_case(keyword));
        let (ignores_case, text) = after(text, "/i").map_or((false, text), |(_, rest)| (true, rest));
        let (is_negated, text) = after(text, "not").map_or((false, text), |(_, rest)| (true, rest));
        let ((first, rest), (second, body)) = (first_word(text), first_word(first_word(text).1));
        let (holds, body) = match first.to_lowercase().as_str() {
            "defined" => (self.variable(second).is_some(), body),
            "exist" if !second.contains(['*', '?']) => (self.exists(&self.delayed(second)?), body),
            "errorlevel" => (second == "0", body),
            _ => {
                let (left, is_equality, rest) = match (first.split_once("=="), second.to_lowercase().as_str()) {
                    (Some((left, _)), _) => (left, true, &text.trim_start()[left.len() + 2..]),
                    (None, "equ") => (first, true, body),
                    (None, "neq") => (first, false, body),
                    _ => (first, true, rest.strip_prefix("==").ok_or(UNSUPPORTED)?),
                };
                let (right, body) = first_word(rest);
                let (left, right) = (self.delayed(left)?, self.delayed(right)?);
                let are_equal = left == right || (ignores_case && left.eq_ignore_ascii_case(&right));
                (are_equal == is_equality, body)
            }
        };
        let (then, otherwise) = match parenthesized(body) {
            Some((then, "")) => (then, ""),
            Some((then, rest)) => (then, after(rest, "else").ok_or(UNSUPPORTED)?.1),
            None => (body, ""),
        };
        self.run_block(if holds == is_negated { otherwise } else { then })
    }

    /// A JDK on another system has its programs without `.exe`.
    fn exists(&self, word: &str) -> bool {
        let path = path_of(&self.host, word);
        !self.host.is_absent(&path)
            || (jdk::is_java(&file_name(&path)) && !self.host.is_absent(&path.with_extension("")))
    }

    fn run_for(&mut self, text: &str) -> Result<Flow, Stop> {
        let (variable, rest) = first_word(text);
        let variable = variable.strip_prefix('%').and_then(|name| name.parse().ok()).ok_or(UNSUPPORTED)?;
        let (set, rest) = parenthesized(first_word(rest).1).ok_or(UNSUPPORTED)?;
        let (set, body) = (self.delayed(set)?, first_word(rest).1);
        let items: Result<Vec<_>, _> = words::split(&set).into_iter().map(|word| self.items_of(word)).collect();
        for item in items?.concat() {
            let body = words::expand_loop_variable(&self.host, body, variable, &item).ok_or(UNSUPPORTED)?;
            match self.run_block(&body)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    /// The word itself, or the files that it matches, in the order of NTFS.
    fn items_of(&self, word: &str) -> Result<Vec<String>, Stop> {
        if !word.contains(['*', '?']) {
            return Ok(vec![word.to_owned()]);
        }
        let word = word.replace('"', "");
        let (folder, pattern) = word.split_at(word.rfind(['\\', '/']).map_or(0, |at| at + 1));
        if folder.contains(['*', '?']) || pattern.contains(['[', '{']) {
            return Err(UNSUPPORTED);
        }
        let files = self.host.children(&path_of(&self.host, folder));
        let files = files.iter().filter(|file| self.host.disk().is_file(file));
        let mut names: Vec<String> = files.map(|file| file_name(file)).collect();
        names.retain(|name| fast_glob::glob_match(pattern.to_uppercase(), name.to_uppercase()));
        names.sort_by_key(|name| name.to_uppercase());
        Ok(names.iter().map(|name| format!("{folder}{name}")).collect())
    }

    fn run_simple(&mut self, command: &str) -> Result<Flow, Stop> {
        let command = command.replace("2>&1", "").replace("1>&2", "");
        if find_unquoted(&command, |letter| "&|^".contains(letter)).is_some() {
            return Err(Stop::Here(ScriptCause::Unsupported("a command with &, | or ^")));
        }
        let redirection = find_unquoted(&command, |letter| "<>".contains(letter));
        let (command, redirection) = command.split_at(redirection.unwrap_or(command.len()));
        let writes_a_file =
            !redirection.is_empty() && !first_word(redirection.trim_start_matches('>')).0.eq_ignore_ascii_case("nul");
        let (name, rest) = first_word(command);
        let lower = rest.to_lowercase();
        match name.to_lowercase().as_str() {
            _ if jdk::is_java(&name.replace('"', "").replace('\\', "/")) => {
                // A script runs `java -version` only to see that there is one.
                if lower.trim_end() != "-version" {
                    let words = words::split(command).into_iter().map(|word| word.replace('"', "").replace('\\', "/"));
                    self.jvms.push((self.host_with_slashes(), words.collect()));
                }
            }
            _ if writes_a_file => return Err(Stop::Here(ScriptCause::ChangesFiles)),
            name if name.is_empty() || WITHOUT_EFFECT.contains(&name) => {}
            "set" => self.set(rest)?,
            "setlocal" => {
                self.saved.push((self.host.clone(), self.has_delayed_expansion));
                self.has_delayed_expansion |= lower.contains("enabledelayedexpansion");
                self.has_delayed_expansion &= !lower.contains("disabledelayedexpansion");
            }
            "endlocal" => self.restore(self.saved.len().saturating_sub(1)),
            "cd" | "chdir" | "pushd" => {
                let folder = path_of(&self.host, if lower.starts_with("/d ") { &rest[3..] } else { rest }.trim());
                self.host.disk().is_folder(&folder).then_some(()).ok_or(UNSUPPORTED)?;
                self.host.folder = self.host.disk().canonical(&folder);
            }
            "goto" if lower.trim_end() == ":eof" => return Ok(Flow::Return),
            "goto" => return Ok(Flow::Goto(first_word(rest).0.trim_start_matches(':').to_owned())),
            "exit" => return Ok(if lower.starts_with("/b") { Flow::Return } else { Flow::Exit }),
            // Its first argument is the window's title, if it is quoted.
            "start" => return self.run_block(if rest.starts_with('"') { first_word(rest).1 } else { rest }),
            "call" => return self.call(rest),
            _ => return Err(UNSUPPORTED),
        }
        Ok(Flow::Next)
    }

    fn set(&mut self, text: &str) -> Result<(), Stop> {
        let text = text.strip_prefix('"').and_then(|quoted| quoted.rsplit_once('"')).map_or(text, |(inside, _)| inside);
        let (name, value) = text.split_once('=').filter(|_| !text.starts_with('/')).ok_or(UNSUPPORTED)?;
        match value {
            "" => self.host.environment.remove(&name.to_uppercase()),
            _ => self.host.environment.insert(name.to_uppercase(), value.to_owned()),
        };
        Ok(())
    }

    fn call(&mut self, text: &str) -> Result<Flow, Stop> {
        let script = path_of(&self.host, text.trim_end());
        if !is_batch_file(&script) || !first_word(text).1.is_empty() {
            return Err(UNSUPPORTED);
        }
        self.host.disk().is_file(&script).then_some(()).ok_or(Stop::Here(ScriptCause::MissingScript))?;
        match self.run_file(&script).map_err(Stop::InCalledFile)? {
            Flow::Return => Ok(Flow::Next),
            flow => Ok(flow),
        }
    }
}

/// The statement at `next`, with the lines that continue it. It is empty for a comment or a label.
fn next_statement(lines: &[&str], next: &mut usize) -> Option<String> {
    let is_comment =
        |line: &str| line.starts_with(':') || first_word(line.trim_start_matches('@')).0.eq_ignore_ascii_case("rem");
    lines.get(*next)?;
    let (mut statement, mut depth) = (String::new(), 0);
    while let Some(&line) = lines.get(*next) {
        *next += 1;
        let line = if is_comment(line) { "" } else { line };
        depth += i32::from(line.trim_end().ends_with('(')) - i32::from(line.starts_with(')'));
        match line.strip_suffix('^') {
            Some(continued) => statement.push_str(continued),
            None if depth > 0 => statement.extend([line, "\n"]),
            None => return Some(statement + line),
        }
    }
    Some(statement)
}
