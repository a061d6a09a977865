//! Feeds the reader of captures with bytes that get past its checksum.

use super::formats::{ask_everything, every_format, request_with};
use super::{File, Request, Target, World};
use crate::capture::{self, blocks_of, sealed};
use crate::source::stored::{deflated, inflated};

/// A capture of a target with one file of each format.
pub fn sample_capture() -> Vec<u8> {
    let request = request_with(&every_format(), "", &[]);
    let world = World::load(&request, &request.library()).expect("the files are sound");
    world.to_capture(crate::search::samples(&world))
}

/// Its blocks, inflated.
pub fn parts_of_capture(file: &[u8]) -> Vec<Vec<u8>> {
    let (_, blocks) = blocks_of(file).expect("it is a sound capture");
    blocks.into_iter().map(|block| inflated(block).expect("it is a sound block")).collect()
}

/// Asks every question of the capture, with these bytes as one of its parts. Gives what a user would be shown.
pub fn exercise_capture(file: &[u8], part: usize, bytes: &[u8]) -> String {
    let ((_, mut blocks), changed) = (blocks_of(file).expect("it is a sound capture"), deflated(bytes));
    let part = part % blocks.len();
    blocks[part] = &changed;
    let path = format!("changed.{}", capture::EXTENSION);
    let request = request_with(&[File::new(&path, sealed(&blocks))], "", &[]);
    let request = Request { target: Target::Paths(vec![path.into()]), jdk: Default::default(), ..request };
    match World::load(&request, &request.library()) {
        Ok(world) => ask_everything(&world, ""),
        Err(error) => error.to_string(),
    }
}
