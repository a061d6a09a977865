//! The real explorer without a terminal or threads, for tests and benchmarks.

use super::state::App;
use super::update::{self, Event, update};
use super::{Settings, Start, views};
use crossterm::event::{Event as Input, KeyCode};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::cell::RefCell;

pub struct Explorer(App);

impl Explorer {
    /// Its jobs wait for `settle`.
    pub fn unsettled(start: Start, size: (u16, u16)) -> Self {
        let mut app = App::new(Settings { colour: true, animation: true, ..Settings::default() }, size);
        update::start(&mut app, start);
        Self(app)
    }

    pub fn new(start: Start, size: (u16, u16)) -> Self {
        let mut explorer = Self::unsettled(start, size);
        explorer.settle();
        explorer
    }

    /// Runs jobs until there are none.
    pub fn settle(&mut self) {
        while let Some(jobs) = Some(self.0.jobs.take()).filter(|jobs| !jobs.is_empty()) {
            let events = RefCell::new(Vec::new());
            jobs.into_iter().for_each(|job| job.run(&|event| events.borrow_mut().push(event)));
            events.into_inner().into_iter().for_each(|event| update(&mut self.0, event));
        }
    }

    /// Characters, and `<Enter>`, `<Down>`, `<Tick>` and the like. Jobs run after each.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for event in events(keys) {
            update(&mut self.0, event);
            self.settle();
        }
        self
    }

    /// As `press`, faster than any job can finish.
    pub fn type_ahead(&mut self, keys: &str) -> &mut Self {
        events(keys).into_iter().for_each(|event| update(&mut self.0, event));
        self
    }

    pub fn send(&mut self, input: Input) -> &mut Self {
        update(&mut self.0, Event::Input(input));
        self.settle();
        self
    }

    pub fn has_ended(&self) -> bool {
        self.0.ending.is_some()
    }

    pub fn frame(&self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.0.size.0, self.0.size.1));
        views::draw(&self.0, &mut buffer);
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
    let named = [Enter, Esc, Tab, Up, Down, Left, Right, End, Home, PageUp, PageDown, Backspace];
    let mut events = Vec::new();
    while let Some(letter) = keys.chars().next() {
        let name = keys.strip_prefix('<').and_then(|rest| rest.split_once('>')).map(|(name, _)| name);
        let key = named.into_iter().find(|key| Some(format!("{key:?}").as_str()) == name);
        events.push(if name == Some("Tick") {
            Event::Tick
        } else {
            Event::Input(Input::Key(key.unwrap_or(Char(letter)).into()))
        });
        keys = &keys[name.map_or(letter.len_utf8(), |name| name.len() + 2)..];
    }
    events
}
