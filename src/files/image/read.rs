//! Reads one image of a layout: its configuration, and the members of each layer.

use super::ImageError;
use super::manifest::{LayerPart, Layout, Parts, digest_in_path};
use crate::files::archive::Member;
use crate::files::digest::Verifier;
use crate::files::tar_members::members_of_tar;
use crate::files::tree::Tree;
use crate::files::{Blob, Files, Image, Layer, limits};
use rayon::prelude::*;
use serde::Deserialize;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// As many digits of a digest as `docker images` shows.
const SHORT_ID_LEN: usize = 12;

#[derive(Deserialize)]
struct Configuration {
    config: Option<Defaults>,
    rootfs: Option<RootFs>,
    history: Option<Vec<HistoryEntry>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Defaults {
    entrypoint: Option<Vec<String>>,
    cmd: Option<Vec<String>>,
    env: Option<Vec<String>>,
    working_dir: Option<PathBuf>,
    user: Option<String>,
}

#[derive(Deserialize)]
struct RootFs {
    diff_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct HistoryEntry {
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
    if images.is_empty() {
        return Err(ImageError::NoImage);
    }
    let is_unique = |name: &&String| images.iter().filter(|image| image.names.contains(name)).count() == 1;
    let label = |image: &Parts| match image.names.first().filter(is_unique) {
        Some(name) => name.clone(),
        None => image.id.chars().take(SHORT_ID_LEN).collect(),
    };
    let labels: Vec<String> = images.iter().map(label).collect();
    if let Some(wanted) = wanted {
        let tails = [format!("/{wanted}"), format!(":{wanted}"), format!("/{wanted}:latest")];
        let is_wanted = |name: &String| tails.iter().any(|tail| format!("/{name}").ends_with(tail));
        let digits = wanted.trim_start_matches("sha256:");
        let has_wanted_id = |id: &str| id == digits || (digits.len() >= SHORT_ID_LEN && id.starts_with(digits));
        images.retain(|image| image.names.iter().any(is_wanted) || has_wanted_id(&image.id));
    }
    images.pop().filter(|_| images.is_empty()).ok_or(ImageError::Choose(labels))
}

impl Image {
    fn read(layout: &Layout, parts: Parts) -> Result<Self, ImageError> {
        let configuration: Configuration = layout.json(&parts.config)?;
        let digests = configuration.rootfs.as_ref().and_then(|rootfs| rootfs.diff_ids.as_deref());
        let paths = layer_paths(parts.layers, digests)?;
        let tree = Arc::new(unpack(layout, &paths, digests.unwrap_or_default())?);
        let layers = describe(&configuration, paths.len());
        let defaults = configuration.config.unwrap_or_default();
        let variables = defaults.env.unwrap_or_default();
        let pairs = variables.iter().filter_map(|variable| variable.split_once('='));
        Ok(Self {
            name: parts.names.into_iter().next(),
            command: [defaults.entrypoint, defaults.cmd].into_iter().flatten().flatten().collect(),
            environment: pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            working_folder: Path::new("/").join(defaults.working_dir.unwrap_or_default()),
            user: defaults.user.filter(|user| !user.is_empty()),
            layers,
            tree,
        })
    }
}

/// The layers that make up the file system. `digests` has one for each of them, where the configuration lists them.
fn layer_paths(mut layers: Vec<LayerPart>, digests: Option<&[String]>) -> Result<Vec<PathBuf>, ImageError> {
    let expected = digests.map(<[String]>::len);
    if expected != Some(layers.len()) {
        layers.retain(|layer| layer.is_file_system);
    }
    match expected {
        Some(expected) if expected != layers.len() => Err(ImageError::LayerCount { listed: layers.len(), expected }),
        _ => Ok(layers.into_iter().map(|layer| layer.path).collect()),
    }
}

/// The two digests are those of the file as it is stored and of the uncompressed tar.
fn read_layer(file: &Blob, stored_digest: Option<&str>, tar_digest: Option<&str>) -> io::Result<Vec<Member>> {
    let members = members_of_tar(file, limits::UNPACKED_BYTES, tar_digest)?;
    // The two are equal for a layer that is not compressed.
    if let Some(verifier) = stored_digest.filter(|_| stored_digest != tar_digest).and_then(Verifier::of) {
        verifier.check(file)?;
    }
    Ok(members)
}

fn unpack(layout: &Layout, layers: &[PathBuf], digests: &[String]) -> Result<Tree, ImageError> {
    let read = |(at, part): (usize, &PathBuf)| {
        let (stored_digest, tar_digest) = (digest_in_path(part), digests.get(at).map(String::as_str));
        let file = layout.files.open(&layout.locate(part)?);
        let members = file.and_then(|file| read_layer(&file, stored_digest.as_deref(), tar_digest));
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
    let steps: Vec<&HistoryEntry> = configuration.history.iter().flatten().filter(|step| !step.empty_layer).collect();
    let layer = |at: usize| {
        // Where some layer has no step, there is no telling which.
        let step = steps.get(at).filter(|_| steps.len() == count);
        let created_by = step.and_then(|step| step.created_by.as_ref()).map(Into::into);
        let comment = step.and_then(|step| step.comment.as_ref()).map(Into::into);
        Layer::new(at + 1, digests.get(at).cloned(), created_by, comment)
    };
    (0..count).map(layer).collect()
}
