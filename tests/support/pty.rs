//! The real binary in a pseudo-terminal.

use crate::support::BINARY;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Session {
    pub child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    pub written: Vec<u8>,
}

pub fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

pub fn command(arguments: &[&str], variables: &[(&str, &str)]) -> CommandBuilder {
    let mut command = CommandBuilder::from_argv(arguments.iter().map(Into::into).collect());
    command.env_clear();
    [("TERM", "xterm-256color"), ("LC_ALL", "C.UTF-8")]
        .iter()
        .chain(variables)
        .for_each(|(name, value)| command.env(name, value));
    command
}

impl Session {
    pub fn start(arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::of(command(&[&[BINARY], arguments].concat(), variables))
    }

    pub fn of(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                drop(sender.send(buffer[..count].to_vec()));
            }
        });
        let keys = pair.master.take_writer().unwrap();
        Self { child, master: pair.master, keys, output, parser: vt100::Parser::default(), written: Vec::new() }
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("it never happened:\n{}", self.parser.screen().contents())
            };
            self.parser.process(&bytes);
            self.written.extend(bytes);
        }
    }

    #[track_caller]
    pub fn press(&mut self, keys: &str, text: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self.until(|session| session.parser.screen().contents().contains(text));
    }

    pub fn has_written(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.written).contains(text)
    }

    pub fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub fn until_restored(&mut self) {
        self.until(|session| !session.parser.screen().alternate_screen() && !session.parser.screen().hide_cursor());
        assert!(!self.parser.screen().bracketed_paste());
        assert_eq!(self.parser.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }

    /// True if it writes nothing for this long. Otherwise, it first gets the time to finish writing.
    pub fn is_silent_for(&mut self, time: Duration) -> bool {
        let before = self.written.len();
        let mut wait = time;
        while let Ok(bytes) = self.output.recv_timeout(wait) {
            self.parser.process(&bytes);
            self.written.extend(bytes);
            wait = wait.min(Duration::from_millis(700));
        }
        self.written.len() == before
    }

    /// Lets it finish whatever it was doing, then gives the bytes that it wrote meanwhile.
    pub fn quiet_down(&mut self) -> usize {
        let before = self.written.len();
        self.is_silent_for(Duration::from_millis(700));
        self.written.len() - before
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(self.child.kill());
    }
}
