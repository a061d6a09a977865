//! The explorer. `app` routes events, each folder of `views` is one view, and `session` holds what they look at.
//!
//! This thread reads no file: whatever takes time is a job, and its result wakes the loop.

mod actions;
mod app;
mod bars;
mod choosers;
mod command;
mod details;
mod event;
mod help;
mod jobs;
mod keys;
mod live;
mod overlay;
mod session;
mod settings;
mod subject;
mod tabular;
mod terminal;
mod view;
mod views;
mod widgets;
mod workers;

#[cfg(feature = "internals")]
pub mod harness;

pub use settings::{Settings, Start};

use crate::report::UserError;
use app::App;
use event::Event;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;
use terminal::Screen;
use workers::Workers;

pub fn run(start: Start, settings: Settings) -> Result<(), UserError> {
    let (sender, events) = mpsc::channel();
    let mut screen =
        Screen::open(sender.clone()).map_err(|error| UserError::new("cannot use the terminal").because(error))?;
    let mut workers = Workers::new(sender);
    let mut app = App::new(start, settings, screen.size());
    let mut next_tick: Option<Instant> = None;
    loop {
        if let Some(ending) = app.ending() {
            return ending.clone();
        }
        // A terminal that cannot be written to has hung up.
        if screen.show(&mut app).is_err() {
            return Ok(());
        }
        app.take_jobs().into_iter().for_each(|job| workers.start(job));
        let due = app.pause().map(|pause| Instant::now() + pause);
        next_tick = due.map(|due| next_tick.map_or(due, |earlier| due.min(earlier)));
        let first = match next_tick {
            Some(at) => events.recv_timeout(at.saturating_duration_since(Instant::now())),
            None => events.recv().map_err(RecvTimeoutError::from),
        };
        for event in [first.unwrap_or(Event::Tick)].into_iter().chain(events.try_iter()) {
            next_tick = next_tick.filter(|_| !matches!(event, Event::Tick));
            app.update(event);
        }
    }
}
