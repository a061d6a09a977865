//! The explorer: state, `update(state, event)`, and views that only draw.
//!
//! This thread reads no file. `update` queues jobs, and their results come back as events.

mod jobs;
mod keys;
mod state;
mod terminal;
mod update;
mod views;
mod workers;

#[cfg(feature = "internals")]
pub mod harness;

use crate::lesson::Lesson;
use crate::setup::Request;
use crate::world::Suppositions;
use state::App;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;
use terminal::Screen;
use update::{Event, update};
use workers::Workers;

pub enum Start {
    Target(Box<Request>),
    Lessons,
    Lesson(Arc<Lesson>),
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub ascii: bool,
    pub colour: bool,
    pub animation: bool,
    pub from: Option<String>,
    pub wishes: Suppositions,
}

pub fn run(start: Start, settings: Settings) -> Result<(), String> {
    let (sender, events) = mpsc::channel();
    let mut screen = Screen::open(sender.clone()).map_err(|error| format!("cannot use the terminal: {error}"))?;
    let mut workers = Workers::new(sender);
    let mut app = App::new(settings, screen.size());
    update::start(&mut app, start);
    let mut next_tick = None;
    while app.ending.is_none() {
        // A terminal that cannot be written to has hung up.
        if screen.show(&mut app).is_err() {
            break;
        }
        app.jobs.take().into_iter().for_each(|job| workers.start(job));
        next_tick = app.pause_before_next_step().map(|pause| next_tick.unwrap_or(Instant::now() + pause));
        let first = match next_tick {
            Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())),
            None => events.recv().map_err(RecvTimeoutError::from),
        };
        for event in [first.unwrap_or(Event::Tick)].into_iter().chain(events.try_iter()) {
            next_tick = next_tick.filter(|_| !matches!(event, Event::Tick));
            update(&mut app, event);
        }
    }
    app.ending.unwrap_or(Ok(()))
}
