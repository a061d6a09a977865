//! The progress of an analysis, which another thread can display or cancel.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Listing,
    Reading,
    Linking,
    Following,
    TryingFixes,
}

#[derive(Debug, Default)]
pub struct Progress {
    /// The current phase and its number of steps, or 0 if that is unknown.
    phase: Mutex<(Phase, usize)>,
    done: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn begin(&self, phase: Phase, steps: usize) {
        *self.phase.lock().unwrap_or_else(PoisonError::into_inner) = (phase, steps);
        self.done.store(0, Relaxed);
    }

    pub fn advance(&self, steps: usize) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// Counts a step. Returns false if the work is cancelled.
    pub fn take_step(&self) -> bool {
        self.advance(1);
        !self.is_cancelled()
    }

    /// The phase, and the percentage of it that is done.
    pub fn state(&self) -> (Phase, Option<usize>) {
        let (phase, steps) = *self.phase.lock().unwrap_or_else(PoisonError::into_inner);
        (phase, (self.done.load(Relaxed).min(steps) * 100).checked_div(steps))
    }

    /// Makes the work end soon, with an incomplete result.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
