//! The reader of a JVM's memory, and images that stand in for a process.

mod image;

pub use crate::live::*;
pub use image::{Image, check_structure};
