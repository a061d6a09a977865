//! Writes lines and JSON to stdout, and problems to stderr. A closed pipe is no error.

pub mod ci;

use crate::files::Files;
use crate::report::{Line, Tone, UserError, ascii_for, json, markdown};
use crossterm::style::{ContentStyle, Stylize};
use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};

const MAX_PROSE_WIDTH: usize = 140;

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

pub fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !is_dumb_terminal()
}

pub fn has_utf8_locale() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty());
    cfg!(windows) || locale.is_some_and(|locale| locale.to_lowercase().replace('-', "").contains("utf8"))
}

pub struct Output {
    stdout: BufWriter<io::Stdout>,
    /// Lines are wrapped only for a terminal, so that a pipe can be searched by line.
    pub width: Option<usize>,
    ascii: bool,
    is_coloured: bool,
    failure: Option<io::Error>,
    /// What the answer was read from.
    sources: Vec<Files>,
    /// With `--format markdown`: the plain text so far, which becomes a fenced block.
    block: Option<Vec<u8>>,
    /// With `--pid all`: the process that the output is about now.
    pub process: Option<u32>,
    /// True for `check`, where a file that changed under a JVM is a finding and needs no remark.
    pub has_findings: bool,
}

impl Output {
    pub fn new(ascii: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let size =
            is_terminal.then(crossterm::terminal::size).and_then(Result::ok).filter(|&(columns, _)| columns >= 40);
        Self {
            stdout: BufWriter::with_capacity(1 << 16, io::stdout()),
            width: size.map(|(columns, _)| usize::from(columns).min(MAX_PROSE_WIDTH)),
            ascii,
            is_coloured: is_terminal && wants_colour(),
            failure: None,
            sources: Vec::new(),
            block: None,
            process: None,
            has_findings: false,
        }
    }

    /// From now on, whatever is not written through `markdown` is fenced.
    pub fn start_markdown(&mut self) {
        (self.block, self.width, self.is_coloured) = (Some(Vec::new()), None, false);
    }

    /// Text that `report::markdown` made.
    pub fn markdown(&mut self, text: &str) {
        self.close_block();
        self.write(ci::without_commands(text.to_owned()).as_bytes());
    }

    /// A line for GitHub's runner, which starts with a command of ours.
    pub fn workflow_command(&mut self, line: &str) {
        self.write(ci::without_inline_commands(line.to_owned()).as_bytes());
    }

    fn close_block(&mut self) {
        if let Some(block) = self.block.as_mut().map(std::mem::take).filter(|block| !block.is_empty()) {
            self.write(markdown::block("text", &String::from_utf8_lossy(&block)).as_bytes());
        }
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        match &mut self.block {
            Some(block) => block.extend(bytes),
            None => self.write(bytes),
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            self.failure = self.stdout.write_all(bytes).err();
        }
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        for line in lines {
            self.raw(self.render(&line).as_bytes());
        }
    }

    pub fn json(&mut self, records: impl IntoIterator<Item = impl Serialize>) {
        for record in records {
            self.raw(self.render_json(&record).as_bytes());
        }
    }

    pub fn render_json(&self, record: &impl Serialize) -> String {
        #[derive(Serialize)]
        struct OfProcess<Record> {
            pid: u32,
            #[serde(flatten)]
            record: Record,
        }
        self.process.map_or_else(|| json::line(record), |pid| json::line(&OfProcess { pid, record })) + "\n"
    }

    pub fn render(&self, line: &Line) -> String {
        line.wrapped(self.width.unwrap_or(usize::MAX)).iter().map(|row| self.paint(row, self.is_coloured)).collect()
    }

    pub fn warn(&self, line: &Line) {
        let line =
            &self.process.map_or(Line::new(), |pid| Line::new().dim(format!("process {pid}: "))).join(line.clone());
        // There is nowhere left to report a failure of stderr.
        let _ = io::stderr().write_all(self.paint(line, io::stderr().is_terminal() && wants_colour()).as_bytes());
    }

    fn paint(&self, line: &Line, is_coloured: bool) -> String {
        let span = |(tone, text): &(Tone, String)| {
            let text: String =
                text.chars().map(|letter| ascii_for(letter).filter(|_| self.ascii).unwrap_or(letter)).collect();
            let style = ContentStyle::new();
            let style = match tone {
                _ if !is_coloured => return text,
                Tone::Plain => return text,
                Tone::Dim => style.dim(),
                Tone::Strong => style.bold(),
                Tone::Good => style.dark_green(),
                Tone::Warn => style.dark_yellow(),
                Tone::Bad => style.dark_red(),
                Tone::Accent => style.dark_cyan(),
                Tone::Lit => style.dark_yellow().bold().reverse(),
                Tone::Match => style.bold().underlined(),
            };
            style.apply(text).to_string()
        };
        ci::without_commands(line.spans.iter().map(span).collect::<String>().trim_end().to_owned() + "\n")
    }

    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    /// If one of these files changes before the end, there is no answer.
    pub fn rests_on(&mut self, files: &Files) {
        self.sources.push(files.clone());
    }

    /// To be asked before acting on an answer, or printing a long one.
    pub fn still_holds(&self) -> Result<(), UserError> {
        let changed: Vec<_> = self.sources.iter().flat_map(Files::changed).collect();
        if changed.is_empty() { Ok(()) } else { Err(UserError::files_changed(&changed)) }
    }

    pub fn finish(&mut self) -> Result<(), UserError> {
        self.close_block();
        match self.failure.take().or_else(|| self.stdout.flush().err()) {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(UserError::new("cannot write the output").because(error))
            }
            _ => self.still_holds(),
        }
    }
}
