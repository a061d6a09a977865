//! Lessons, as steps, code listings and handouts.

pub mod handout;
pub mod lesson;
pub mod listing;
