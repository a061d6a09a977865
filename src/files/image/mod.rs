//! Reads a container image from a `docker save` archive or an OCI layout.

mod manifest;
mod read;

use crate::model::{PathText, Problem};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("its index names no image")]
    NoImage,
    /// It holds these, by name or else by digest, and none or several of them are what was asked for.
    #[error("it holds {}", .0.join(", "))]
    Choose(Vec<String>),
    /// A manifest or the configuration cannot be read.
    #[error("{}: {}", .0.text(), .1.cause)]
    Part(PathBuf, Problem),
    #[error("its manifest names {}, which is outside it", .0.text())]
    PartOutside(PathBuf),
    #[error("its manifest and its configuration disagree on the number of layers: {listed} and {expected}")]
    LayerCount { listed: usize, expected: usize },
    /// With its number.
    #[error("layer {}: {}", .0, .1.cause)]
    Layer(usize, Problem),
}
