//! The usual forms of the programs that start scripts use to find their files. Any other form has an unknown result.

use super::interpreter::{Interpreter, PARSING_COST};
use super::state::{State, Status};
use super::text_tools;
use super::unknown::is_known;
use crate::files::FileKind;
use crate::model::PathText;

/// What a program prints, and whether it succeeds.
pub type Output = (String, bool);

impl Interpreter<'_> {
    /// `None` if the result is unknown.
    pub fn run_utility(&mut self, state: &mut State, name: &str, arguments: &[String]) -> Option<Status> {
        let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let (options, operands) = words.split_at(words.iter().take_while(|word| word.starts_with('-')).count());
        let options = options.strip_suffix(&["--"]).unwrap_or(options);
        let disk = self.host.disk();
        let line = |text: String| (text + "\n", true);
        let (output, succeeds) = match (name, options, operands) {
            ("which", ..) => return Some(self.describe_command(state, name, arguments)),
            ("echo", ..) => (text_tools::echo(&words).unwrap_or_else(|| self.unknown()), true),
            ("printf", ..) => {
                (self.spend(text_tools::printf_size(arguments)).then(|| text_tools::printf(arguments))??, true)
            }
            ("pwd", [] | ["-L"], []) => line(state.folder.clone()),
            ("pwd", ["-P"], []) => line(disk.canonical(&state.path("")?).text().into_owned()),
            ("uname", [] | ["-s"], []) => line(self.system_name().to_owned()),
            ("uname", ["-a"], []) => line(format!("{} {}", self.system_name(), self.unknown())),
            ("dirname", [], [path]) if is_known(path) => line(text_tools::dirname(path).to_owned()),
            ("basename", [], [path]) if is_known(path) => line(text_tools::basename(path, "").to_owned()),
            ("basename", [], [path, suffix]) if is_known(path) && is_known(suffix) => {
                line(text_tools::basename(path, suffix).to_owned())
            }
            ("readlink", ["-f" | "-e" | "-m"], [path]) | ("realpath", [], [path]) => {
                self.file_kind(state, path)??;
                line(disk.canonical(&state.path(path)?).text().into_owned())
            }
            ("readlink", [], [path]) => self.link_target(state, path)?.map_or((String::new(), false), line),
            // Scripts read only what follows the arrow.
            ("ls", ["-ld"] | ["-l"], [path]) => line(format!("l {path} -> {}", self.link_target(state, path)??)),
            ("ls", [] | ["-1" | "-d"], _) => self.list(state, operands, options == ["-d"])?,
            ("expr", ..) => text_tools::expr(&words)?,
            ("cat", [], files) => self.input_of(state, files)?,
            ("tr" | "xargs" | "sed" | "grep" | "egrep" | "head" | "tail" | "cut" | "paste", ..) => {
                self.filter(state, name, &words)?
            }
            _ => return None,
        };
        state.print(&output);
        Some(Status::of(succeeds))
    }

    /// As `uname` prints it.
    pub fn system_name(&self) -> &'static str {
        if cfg!(target_os = "macos") && self.host.disk().image().is_none() { "Darwin" } else { "Linux" }
    }

    /// `Some(None)` for a file that is no link.
    fn link_target(&mut self, state: &State, name: &str) -> Option<Option<String>> {
        let path = self.stable_path(state, name)?;
        let disk = self.host.disk();
        if !disk.is_link(&path) {
            return Some(None);
        }
        Some(Some(disk.link_target(&path).ok()?.text().into_owned()))
    }

    fn list(&mut self, state: &State, operands: &[&str], lists_folders_themselves: bool) -> Option<Output> {
        let (mut names, mut all_exist) = (Vec::new(), true);
        for operand in if operands.is_empty() { &["."] } else { operands } {
            match self.file_kind(state, operand)? {
                None => all_exist = false,
                Some(FileKind::Folder) if !lists_folders_themselves => {
                    names = self
                        .matching_files(state, &format!("{}/*", super::patterns::escape(operand)))
                        .filter(|_| operands.len() <= 1)?;
                    names.iter_mut().for_each(|name| *name = name[operand.len() + 1..].to_owned());
                }
                Some(_) => names.push((*operand).to_owned()),
            }
        }
        self.sort_names(state, &mut names);
        Some((names.iter().map(|name| format!("{name}\n")).collect(), all_exist))
    }

    /// The files' contents, or with none given the standard input; and whether all of them exist.
    fn input_of(&mut self, state: &mut State, files: &[&str]) -> Option<Output> {
        if files.is_empty() || files == ["-"] {
            let input = std::mem::take(&mut state.input);
            if !is_known(&input) {
                state.input = self.unknown().into();
            }
            return Some((input.to_string(), true));
        }
        // A file that is read without a test may be one that is mounted at run time.
        let contents = files.iter().map(|file| self.read_file(state, file)).collect::<Option<String>>()?;
        Some((contents, true))
    }

    fn filter(&mut self, state: &mut State, name: &str, words: &[&str]) -> Option<Output> {
        let (filter, files) = text_tools::Filter::parse(name, words)?;
        let (input, _) = self.input_of(state, files).filter(|_| files.len() <= 1)?;
        let pattern_size = words.iter().map(|word| word.len()).sum::<usize>();
        self.spend(input.len() * (PARSING_COST + pattern_size)).then(|| filter.apply(&input))?
    }
}
