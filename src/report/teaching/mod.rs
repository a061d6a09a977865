//! Lessons, as steps, code listings, handouts and slides.

pub mod handout;
pub mod lesson;
pub mod listing;
pub mod slides;
