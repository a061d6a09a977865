//! Tables of what the analysis knows about particular frameworks, libraries and naming habits.
//!
//! `annotations` and `calls` are applied while a class is read, so a capture keeps the answers that they gave then.

pub mod annotations;
pub mod apis;
pub mod calls;
pub mod indexes;
pub mod start_up;
pub mod words;
