//! What the command line tells the explorer.

use crate::analysis::compare::{Both, Comparison};
use crate::lesson::Lesson;
use crate::setup::Request;
use crate::world::WhatIfs;
use std::sync::Arc;

pub enum Start {
    Target(Box<Request>),
    Comparison(Arc<Comparison>, Box<Both<Request>>),
    Lessons,
    Lesson(Arc<Lesson>),
}

#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub ascii: bool,
    pub colour: bool,
    pub animation: bool,
    pub from: Option<String>,
    pub what_ifs: WhatIfs,
}
