//! Reads one image of a layout: its configuration, and the members of each layer.

use super::ImageError;
use super::manifest::{Layout, Parts};
use crate::files::archive::{Member, members_of};
use crate::files::tree::Tree;
use crate::files::{Files, Image, Layer};
use rayon::prelude::*;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
struct Configuration {
    config: Option<Defaults>,
    rootfs: Option<RootFs>,
    history: Option<Vec<Step>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Defaults {
    entrypoint: Option<Vec<String>>,
    cmd: Option<Vec<String>>,
    env: Option<Vec<String>>,
    working_dir: Option<PathBuf>,
}

#[derive(Deserialize)]
struct RootFs {
    diff_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Step {
    created_by: Option<String>,
    comment: Option<String>,
    #[serde(default)]
    empty_layer: bool,
}

impl Files {
    /// Whether a folder is an OCI layout, or what `docker save` writes.
    pub fn holds_images(&self, folder: &Path) -> bool {
        Layout { files: self, top: folder }.holds_images()
    }

    /// From now on, every path means a file of that image. `name` picks one of several.
    pub fn enter_image(&self, folder: &Path, name: Option<&str>) -> Result<&Image, ImageError> {
        let layout = Layout { files: self, top: folder };
        Ok(self.enter(Image::read(&layout, choose(layout.images()?, name)?)?))
    }
}

fn choose(mut images: Vec<Parts>, wanted: Option<&str>) -> Result<Parts, ImageError> {
    let names: Vec<String> = images.iter().filter_map(|image| image.names.first().cloned()).collect();
    if images.is_empty() {
        return Err(ImageError::NoImage);
    }
    if let Some(wanted) = wanted {
        let tails = [format!("/{wanted}"), format!(":{wanted}"), format!("/{wanted}:latest")];
        let answers = |name: &String| tails.iter().any(|tail| format!("/{name}").ends_with(tail));
        images.retain(|image| image.names.iter().any(answers));
    }
    images.pop().filter(|_| images.is_empty()).ok_or(ImageError::Choose(names))
}

impl Image {
    fn read(layout: &Layout, parts: Parts) -> Result<Self, ImageError> {
        let configuration: Configuration = layout.json(&parts.config)?;
        let tree = Arc::new(unpack(layout, &parts.layers)?);
        let layers = describe(&configuration, parts.layers.len());
        let defaults = configuration.config.unwrap_or_default();
        let variables = defaults.env.unwrap_or_default();
        let pairs = variables.iter().filter_map(|variable| variable.split_once('='));
        Ok(Self {
            name: parts.names.into_iter().next(),
            command: [defaults.entrypoint, defaults.cmd].into_iter().flatten().flatten().collect(),
            environment: pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            working_folder: Path::new("/").join(defaults.working_dir.unwrap_or_default()),
            layers,
            tree,
        })
    }
}

fn unpack(layout: &Layout, layers: &[PathBuf]) -> Result<Tree, ImageError> {
    let read = |(at, part): (usize, &PathBuf)| {
        let members = layout.files.open(&layout.locate(part)?).and_then(|blob| members_of(&blob));
        members.map_err(|cause| ImageError::Layer(at + 1, cause.into()))
    };
    let read: Vec<Result<Vec<Member>, ImageError>> = layers.par_iter().with_max_len(1).enumerate().map(read).collect();
    let mut tree = Tree::empty_image();
    for (at, members) in read.into_iter().enumerate() {
        tree.add_layer(members?, at).map_err(|cause| ImageError::Layer(at + 1, cause.into()))?;
    }
    Ok(tree)
}

fn describe(configuration: &Configuration, count: usize) -> Vec<Layer> {
    let digests = configuration.rootfs.as_ref().and_then(|rootfs| rootfs.diff_ids.as_deref()).unwrap_or_default();
    let steps: Vec<&Step> = configuration.history.iter().flatten().filter(|step| !step.empty_layer).collect();
    let layer = |at: usize| {
        // Where some layer has no step, there is no telling which.
        let step = steps.get(at).filter(|_| steps.len() == count);
        let created_by = step.and_then(|step| step.created_by.as_ref()).map(Into::into);
        let comment = step.and_then(|step| step.comment.as_ref()).map(Into::into);
        Layer::new(at + 1, digests.get(at).cloned(), created_by, comment)
    };
    (0..count).map(layer).collect()
}
