//! Starts a build tool, follows its output, and keeps what tells why it failed.

use super::{BuildError, interrupt};
use crate::model::{Sensitive, Tool};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const KEPT_LINES: usize = 2000;
const QUOTED_LINES: usize = 30;
const HEARTBEAT: Duration = Duration::from_millis(250);

pub enum Progress<'a> {
    Starting {
        program: &'a Path,
        folder: &'a Path,
    },
    /// It begins a module or a task.
    Step(&'a str),
    /// Any other line of its output.
    Said(&'a str),
    /// It is still at work, in silence.
    Waiting,
}

pub fn wrapper_in(tool: Tool, folder: &Path) -> Option<PathBuf> {
    let name = match (tool, cfg!(windows)) {
        (Tool::Maven, false) => "mvnw",
        (Tool::Maven, true) => "mvnw.cmd",
        (Tool::Gradle, false) => "gradlew",
        (Tool::Gradle, true) => "gradlew.bat",
    };
    Some(folder.join(name)).filter(|wrapper| wrapper.is_file())
}

fn installed(tool: Tool) -> &'static str {
    match (tool, cfg!(windows)) {
        (Tool::Maven, false) => "mvn",
        (Tool::Maven, true) => "mvn.cmd",
        (Tool::Gradle, false) => "gradle",
        (Tool::Gradle, true) => "gradle.bat",
    }
}

pub struct Invocation<'a> {
    pub tool: Tool,
    /// `None` takes the tool from the `PATH`.
    pub wrapper: Option<PathBuf>,
    pub folder: &'a Path,
    pub arguments: Vec<OsString>,
}

impl Invocation<'_> {
    pub fn run(&self, progress: &mut dyn FnMut(Progress)) -> Result<(), BuildError> {
        let (tool, program) = (self.tool, self.wrapper.clone().unwrap_or_else(|| installed(self.tool).into()));
        progress(Progress::Starting { program: &program, folder: self.folder });
        let started = match self.start(Command::new(&program)) {
            // A wrapper often loses its executable bit in a zip, or in a commit made on Windows.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied && self.wrapper.is_some() => {
                let mut shell = Command::new("/bin/sh");
                shell.arg(&program);
                self.start(shell)
            }
            started => started,
        };
        match started.and_then(|(child, output)| follow(child, output, progress)) {
            Err(error) => Err(BuildError::NotStarted { tool, program, error }),
            Ok((status, _)) if status.success() => Ok(()),
            Ok((status, lines)) => {
                Err(BuildError::Failed { tool, program, folder: self.folder.to_owned(), status, said: reasons(&lines) })
            }
        }
    }

    /// Its stdout and stderr share a pipe, so that they stay in order.
    fn start(&self, mut command: Command) -> io::Result<(Child, io::PipeReader)> {
        let (reader, writer) = io::pipe()?;
        command.args(&self.arguments).current_dir(self.folder);
        interrupt::isolate(&mut command);
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        Ok((child, reader))
    }
}

fn follow(
    mut child: Child,
    output: io::PipeReader,
    progress: &mut dyn FnMut(Progress),
) -> io::Result<(ExitStatus, Vec<String>)> {
    let (sender, lines) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        BufReader::new(output).split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line))
    })?;
    let mut kept = VecDeque::new();
    loop {
        if interrupt::is_interrupted() {
            interrupt::stop(&mut child);
            return Ok((child.wait()?, kept.into()));
        }
        match lines.recv_timeout(HEARTBEAT) {
            Ok(bytes) => {
                // Maven resets the colour even in batch mode.
                let line = String::from_utf8_lossy(&bytes).replace("\x1b[0m", "");
                let line = Sensitive::from(line.trim_end()).message().to_string();
                progress(step_in(&line).map_or(Progress::Said(&line), Progress::Step));
                kept.push_back(line);
                kept.drain(..kept.len().saturating_sub(KEPT_LINES));
            }
            // The pipe tells nothing: the tool may close it early, and a daemon may hold it open for hours.
            Err(silence) => match child.try_wait()? {
                Some(status) => return Ok((status, kept.into())),
                None if silence == RecvTimeoutError::Timeout => progress(Progress::Waiting),
                None => std::thread::sleep(Duration::from_millis(10)),
            },
        }
    }
}

fn step_in(line: &str) -> Option<&str> {
    line.strip_prefix("[INFO] ").filter(|rest| rest.starts_with("Building ")).or(line.strip_prefix("> Task "))
}

/// Maven's errors, or else the end of the output, without the advice that both tools always add.
fn reasons(lines: &[String]) -> Vec<String> {
    let is_advice = |line: &&String| line.starts_with("[ERROR] To see the full stack trace") || *line == "* Try:";
    let lines = lines.iter().take_while(|line| !is_advice(line));
    let lines: Vec<&String> = lines.filter(|line| !["", "[ERROR]"].contains(&line.as_str())).collect();
    let start =
        lines.iter().position(|line| line.starts_with("[ERROR]")).unwrap_or(lines.len().saturating_sub(QUOTED_LINES));
    let telling = lines[start..].iter().filter(|line| start == 0 || !line.starts_with("[INFO]"));
    telling.take(QUOTED_LINES).map(|line| (*line).clone()).collect()
}
