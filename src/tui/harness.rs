//! The real explorer without a terminal or threads, for tests and benchmarks.

use super::app::App;
use super::event::{Effect, Event};
use super::jobs::{Job, Lane};
use super::{Settings, Start};
use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use std::cell::Cell;

pub struct Explorer {
    app: App,
    put_off: Vec<Job>,
}

impl Explorer {
    /// An explorer whose jobs wait until `settle` is called.
    pub fn unsettled(start: Start, size: (u16, u16)) -> Self {
        let settings = Settings { colour: true, animation: true, ..Settings::default() };
        Self { app: App::new(start, settings, size), put_off: Vec::new() }
    }

    pub fn new(start: Start, size: (u16, u16)) -> Self {
        let mut explorer = Self::unsettled(start, size);
        explorer.settle();
        explorer
    }

    /// Runs jobs until there are none.
    pub fn settle(&mut self) {
        self.run_jobs(|job| job.lane != Lane::Timer);
    }

    /// What a user sees of a large target in the seconds before every class is read.
    pub fn settle_all_but_the_analysis(&mut self) {
        self.run_jobs(|job| !matches!(job.lane, Lane::Analysis | Lane::Timer));
    }

    /// Runs jobs one at a time, those of a what-if first, until the screen has this text.
    pub fn settle_until(&mut self, text: &str) -> &mut Self {
        while !self.screen().contains(text) {
            self.put_off.extend(self.app.take_jobs());
            let first_in = |lane| self.put_off.iter().position(|job| job.lane == lane);
            let next = [Lane::Edit, Lane::Load, Lane::Analysis, Lane::Lookup, Lane::Names, Lane::Search]
                .into_iter()
                .find_map(first_in);
            let Some(next) = next else { panic!("`{text}` never appears:\n{}", self.screen()) };
            self.put_off.remove(next).run(&|| {});
            self.app.update(Event::Wake);
        }
        self
    }

    /// Runs the jobs that were put off, and returns how many had a result that someone waited for.
    pub fn settle_counting_results(&mut self) -> usize {
        let results = Cell::new(0);
        self.put_off.drain(..).for_each(|job| job.run(&|| results.set(results.get() + 1)));
        self.app.update(Event::Wake);
        results.get()
    }

    /// The text that was last sent to the clipboard.
    pub fn copied(&mut self) -> Option<String> {
        let text = |effect| if let Effect::Copy(text) = effect { Some(text) } else { None };
        self.app.take_effects().into_iter().rev().find_map(text)
    }

    /// Lets the time between two reads of a followed JVM pass. Returns how many analyses have started since.
    pub fn wait_for_next_read(&mut self) -> usize {
        self.put_off.extract_if(.., |job| job.lane == Lane::Timer).for_each(|job| job.run(&|| {}));
        self.app.update(Event::Wake);
        self.settle_all_but_the_analysis();
        let analyses = self.put_off.iter().filter(|job| job.lane == Lane::Analysis).count();
        self.settle();
        analyses
    }

    fn run_jobs(&mut self, is_due: impl Fn(&Job) -> bool) {
        loop {
            self.put_off.extend(self.app.take_jobs());
            let due: Vec<Job> = self.put_off.extract_if(.., |job| is_due(job)).collect();
            if due.is_empty() {
                return;
            }
            due.into_iter().for_each(|job| job.run(&|| {}));
            self.app.update(Event::Wake);
        }
    }

    /// Types characters and keys such as `<Enter>`, `<Down>`, `<C-o>` and `<Tick>`. Jobs run after each.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for event in events(keys) {
            self.app.update(event);
            self.settle();
        }
        self
    }

    /// As `press`, faster than any job can finish.
    pub fn type_ahead(&mut self, keys: &str) -> &mut Self {
        events(keys).into_iter().for_each(|event| self.app.update(event));
        self
    }

    pub fn send(&mut self, input: Input) -> &mut Self {
        self.app.update(Event::Input(input));
        self.settle();
        self
    }

    pub fn has_ended(&self) -> bool {
        self.app.ending().is_some()
    }

    pub fn frame(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.app.screen());
        self.app.draw(&mut buffer);
        buffer
    }

    pub fn screen(&self) -> String {
        let frame = self.frame();
        let rows = frame.content.chunks(usize::from(frame.area.width).max(1));
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n").collect()
    }
}

/// Takes over the real terminal, then fails as a bug in a job would.
pub fn panic_on_screen() {
    let _screen = super::terminal::Screen::open(std::sync::mpsc::channel().0);
    drop(std::thread::spawn(|| panic!("a bug")).join());
}

fn events(mut keys: &str) -> Vec<Event> {
    use KeyCode::*;
    let named = [Enter, Esc, Tab, BackTab, Up, Down, Left, Right, End, Home, PageUp, PageDown, Backspace];
    let mut events = Vec::new();
    while let Some(letter) = keys.chars().next() {
        let name = keys.strip_prefix('<').and_then(|rest| rest.split_once('>')).map(|(name, _)| name);
        let key = named.into_iter().find(|key| Some(format!("{key:?}").as_str()) == name);
        let with_control = name.and_then(|name| name.strip_prefix("C-")?.chars().next());
        events.push(match with_control {
            _ if name == Some("Tick") => Event::Tick,
            Some(letter) => Event::Input(Input::Key(KeyEvent::new(Char(letter), KeyModifiers::CONTROL))),
            None => Event::Input(Input::Key(key.unwrap_or(Char(letter)).into())),
        });
        keys = &keys[name.map_or(letter.len_utf8(), |name| name.len() + 2)..];
    }
    events
}
