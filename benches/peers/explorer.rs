//! What a user of the explorer waits for: the first frame, a keystroke, a scroll.

use crate::corpus::Corpus;
use crate::measure::{Sample, call, in_turns, process};
use crate::{BINARY, Table};
use classwalk::internals::{Catalog, Explorer, Found, JdkChoice, Request, Start, Target, World};
use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};
use std::cell::Cell;
use std::io::{Read, Write};
use std::time::Instant;

/// fzf forgives no typo, so it cannot agree on this one.
const TYPO: &str = "Kyro";
const QUERIES: [&str; 7] = ["s", "st", "strutil", "oahcConf", "hadoop conf", "reader parquet file", TYPO];
/// As many as the Search view asks for.
const HITS: usize = 500;
const SCROLLED_ROWS: u32 = 200;

fn request(corpus: &Corpus) -> Request {
    Request { target: Target::Paths(vec![corpus.jars.clone()]), jdk: JdkChoice::None, ..Request::default() }
}

/// The real binary in a pseudo-terminal.
pub struct OnTerminal {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    screen: Box<dyn Read + Send>,
    parser: vt100::Parser,
}

impl OnTerminal {
    pub fn start(arguments: &[&str]) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(arguments);
        command.env("TERM", "xterm");
        let (screen, keys) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        Self { child: pair.slave.spawn_command(command).unwrap(), keys, screen, parser: vt100::Parser::default() }
    }

    /// The time from these keys until the screen has this text.
    pub fn press(&mut self, keys: &str, text: &str) -> Sample {
        let start = Instant::now();
        self.keys.write_all(keys.as_bytes()).unwrap();
        while !self.parser.screen().contents().contains(text) {
            let mut bytes = [0; 4096];
            let count = self.screen.read(&mut bytes).unwrap();
            self.parser.process(&bytes[..count]);
        }
        Sample { time: start.elapsed(), ..Sample::default() }
    }
}

impl Drop for OnTerminal {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Until the first frame, and from a key pressed then to the answer.
pub fn start(table: &mut Table, corpus: &Corpus) {
    let key = Cell::new(Sample::default());
    let mut first_frame = || {
        let start = Instant::now();
        let mut explorer = OnTerminal::start(&[corpus.jars.to_str().unwrap()]);
        explorer.press("", "Loaders");
        let frame = Sample { time: start.elapsed(), ..Sample::default() };
        key.set(explorer.press("?", "Help"));
        frame
    };
    let [frame, key] = in_turns([&mut first_frame, &mut || key.take()]);
    table.row("first frame", corpus, &frame, None);
    table.row("a key during the scan", corpus, &key, None);
}

pub fn search(table: &mut Table, corpus: &Corpus) {
    let request = request(corpus);
    let catalog = Catalog::new(&World::load(&request, &request.library()).unwrap());
    let race = |query| {
        let best = || {
            let mut found = catalog.search(query, HITS).into_iter().map(|hit| hit.found);
            found.find_map(|found| if let Found::Name(name) = found { Some(name.to_string()) } else { None }).unwrap()
        };
        let [ours, fzf] =
            in_turns([&mut || call(best), &mut || process(&["fzf", "-i", "--filter", query], Some(&corpus.names))]);
        let is_agreed = fzf.output.lines().any(|name| name == ours.output);
        assert!(is_agreed || query == TYPO, "fzf also matches {}", ours.output);
        (query, ours, fzf)
    };
    let worst = QUERIES.map(race).into_iter().min_by(|a, b| a.2.times(&a.1).total_cmp(&b.2.times(&b.1)));
    let (query, ours, fzf) = worst.unwrap();
    table.row("a keystroke in Search", corpus, &ours, Some((&format!("`fzf --filter {query}`"), &fzf)));
}

pub fn scroll(table: &mut Table, corpus: &Corpus) {
    let mut explorer = Explorer::new(Start::Target(Box::new(request(corpus))), (160, 50));
    explorer.press("1l");
    let [frames] = in_turns([&mut || {
        explorer.press("g");
        call(|| (0..SCROLLED_ROWS).map(|_| explorer.press("j").frame()).count().to_string())
    }]);
    assert!(explorer.screen().contains(".jar"));
    table.row("a frame while scrolling", corpus, &Sample { time: frames.time / SCROLLED_ROWS, ..frames }, None);
}
