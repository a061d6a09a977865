//! A container image once it is read: its layers as one tree of files, and what it says about starting it.

use super::tree::Tree;
use crate::model::{Redacted, Sensitive};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Image {
    /// As `shop:1.4`, if it has one.
    pub name: Option<String>,
    /// The entry point, then its default arguments.
    pub command: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub working_folder: PathBuf,
    /// Its `USER`: a name or a number, perhaps with `:` and a group.
    pub user: Option<String>,
    /// The lowest first.
    pub layers: Vec<Layer>,
    pub(super) tree: Arc<Tree>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layer {
    /// From 1, for the lowest.
    pub number: usize,
    /// Of its uncompressed tar, as `docker inspect` shows it.
    pub digest: Option<String>,
    /// The step of the build, such as `COPY lib /app/lib`.
    pub created_by: Option<Redacted>,
    pub comment: Option<Redacted>,
}

impl Layer {
    pub fn new(number: usize, digest: Option<String>, step: Option<Sensitive>, comment: Option<Sensitive>) -> Self {
        let created_by = step.map(|step| step.build_step());
        Self { number, digest, created_by, comment: comment.and_then(|comment| comment.layer_comment()) }
    }
}
