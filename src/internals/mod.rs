//! What this repository's tests, benchmarks and fuzz targets reach into. It is no API, and may change.

mod ablation;
mod captures;
mod code;
mod facts;
mod formats;
pub mod live;
mod live_captures;
mod what_ifs;

pub use crate::analysis::compare::{Both, Checked, Comparison};
pub use crate::lesson::sandbox::Sandbox;
pub use crate::lesson::{
    InMemoryTarget, LOADED_AT_START, Lesson, demo, text_of as lesson_text, titles as lesson_titles,
};
pub use crate::logs::{ClassLoad, logged_classes_so_far};
pub use crate::scenario::{File, archive, build, model_jdk};
pub use crate::search::{Catalog, Found};
pub use crate::setup::{JdkChoice, Request, Target};
pub use crate::tui::Start;
pub use crate::tui::harness::{Explorer, panic_on_screen};
pub use crate::world::World;
pub use ablation::findings_and_ablation;
pub use captures::{exercise_capture, parts_of_capture, sample_capture};
pub use facts::members_used_in;
pub use formats::{PARSED_FILES, every_format, exercise, parse_alone};
pub use live_captures::{Event, live_capture};
pub use what_ifs::{LinkedTwice, linked_twice};
