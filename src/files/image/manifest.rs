//! The images that a `docker save` archive or an OCI layout holds, and where the parts of each are.

use super::ImageError;
use crate::files::digest::Verifier;
use crate::files::{Files, decode_text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

const DOCKER_MANIFEST: &str = "manifest.json";
const OCI_INDEX: &str = "index.json";
const OCI_MARKER: &str = "oci-layout";
/// The whole name first, since the second may be only a tag.
const NAME_ANNOTATIONS: [&str; 2] = ["io.containerd.image.name", "org.opencontainers.image.ref.name"];
const MAX_NESTED_INDEXES: usize = 4;
const MANIFEST_TYPES: [&str; 4] = [
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
];
const CONFIG_TYPES: [&str; 2] =
    ["application/vnd.oci.image.config.v1+json", "application/vnd.docker.container.image.v1+json"];
/// How the media types of layers start. What follows names a compression or an encryption.
const LAYER_TYPES: [&str; 2] = ["application/vnd.oci.image.layer.", "application/vnd.docker.image.rootfs."];

/// One image. Its paths are from the top of the layout.
pub(super) struct Parts {
    pub names: Vec<String>,
    /// The hexadecimal digits of its digest, which tell it from an image with the same name or with none.
    pub id: String,
    pub config: PathBuf,
    /// The lowest first.
    pub layers: Vec<LayerPart>,
}

pub(super) struct LayerPart {
    pub path: PathBuf,
    /// False for a media type that is no layer's, such as an SBOM's.
    pub is_file_system: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct DockerManifest {
    config: PathBuf,
    repo_tags: Option<Vec<String>>,
    layers: Vec<PathBuf>,
}

/// An index has `manifests`; a manifest has the rest.
#[derive(Deserialize)]
struct OciDocument {
    manifests: Option<Vec<Descriptor>>,
    config: Option<Descriptor>,
    layers: Option<Vec<Descriptor>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    media_type: Option<String>,
    artifact_type: Option<String>,
    digest: String,
    platform: Option<Platform>,
    #[serde(default)]
    annotations: BTreeMap<String, String>,
}

#[derive(Deserialize, PartialEq)]
struct Platform {
    architecture: String,
    os: String,
    variant: Option<String>,
    #[serde(rename = "os.version")]
    os_version: Option<String>,
}

impl Descriptor {
    fn path(&self) -> PathBuf {
        Path::new("blobs").join(self.digest.replacen(':', "/", 1))
    }

    fn names(&self) -> Vec<String> {
        NAME_ANNOTATIONS.iter().filter_map(|key| self.annotations.get(*key).cloned()).collect()
    }

    /// A descriptor that states no media type is taken to have the expected one.
    fn has_type_in(&self, types: &[&str]) -> bool {
        self.media_type.as_ref().is_none_or(|own| types.iter().any(|known| own.starts_with(known)))
    }

    /// False for a signature, an SBOM or anything else that an index lists beside its images.
    fn may_be_an_image(&self) -> bool {
        self.has_type_in(&MANIFEST_TYPES)
            && self.artifact_type.as_deref().is_none_or(|artifact| CONFIG_TYPES.contains(&artifact))
            && self.platform.as_ref().is_none_or(|platform| platform.os != "unknown")
    }

    /// Whether both are the same image, built for different platforms.
    fn is_variant_of(&self, other: &Self) -> bool {
        let have_platforms = self.platform.is_some() && other.platform.is_some();
        have_platforms && self.platform != other.platform && self.names() == other.names()
    }

    fn is_for_this_host(&self) -> bool {
        let own = match std::env::consts::ARCH {
            "x86_64" => "amd64",
            "aarch64" => "arm64",
            other => other,
        };
        self.platform.as_ref().is_some_and(|platform| platform.os == "linux" && platform.architecture == own)
    }
}

/// A folder, or a mounted tar, that may hold images.
pub(super) struct Layout<'a> {
    pub files: &'a Files,
    pub top: &'a Path,
}

impl Layout<'_> {
    /// Web applications have a `manifest.json` too, so that name alone says nothing.
    pub fn holds_images(&self) -> bool {
        self.files.is_file(&self.top.join(OCI_MARKER)) || self.docker_images().is_ok_and(|images| !images.is_empty())
    }

    pub fn images(&self) -> Result<Vec<Parts>, ImageError> {
        // Docker now writes both forms, and its own names just the platform that was saved.
        if let Some(images) = self.docker_images().ok().filter(|images| !images.is_empty()) {
            return Ok(images);
        }
        let index: OciDocument = self.json(Path::new(OCI_INDEX))?;
        let mut images: Vec<Vec<Descriptor>> = Vec::new();
        for descriptor in index.manifests.unwrap_or_default().into_iter().filter(Descriptor::may_be_an_image) {
            match images.iter_mut().find(|variants| variants.iter().all(|other| descriptor.is_variant_of(other))) {
                Some(variants) => variants.push(descriptor),
                None => images.push(vec![descriptor]),
            }
        }
        let mut all = Vec::new();
        for variants in &images {
            all.extend(self.oci_image(&variants[0].names(), variants, MAX_NESTED_INDEXES)?);
        }
        all.sort_by(|one, other| (&one.names, &one.id).cmp(&(&other.names, &other.id)));
        all.dedup_by(|one, other| one.names == other.names && one.id == other.id);
        Ok(all)
    }

    fn docker_images(&self) -> Result<Vec<Parts>, ImageError> {
        let manifests: Vec<DockerManifest> = self.json(Path::new(DOCKER_MANIFEST))?;
        let parts = |manifest: DockerManifest| Parts {
            names: manifest.repo_tags.unwrap_or_default(),
            id: manifest.config.file_stem().unwrap_or_default().to_string_lossy().replace("sha256:", ""),
            config: manifest.config,
            layers: manifest.layers.into_iter().map(|path| LayerPart { path, is_file_system: true }).collect(),
        };
        Ok(manifests.into_iter().map(parts).collect())
    }

    /// The variant for this host's platform if that was saved, and else the first that was. `None` if none is an image.
    fn oci_image(&self, names: &[String], variants: &[Descriptor], depth: usize) -> Result<Option<Parts>, ImageError> {
        if depth == 0 {
            return Err(ImageError::NoImage);
        }
        let is_saved = |variant: &Descriptor| self.locate(&variant.path()).is_ok_and(|at| self.files.exists(&at));
        let mut candidates: Vec<&Descriptor> = variants.iter().filter(|variant| variant.may_be_an_image()).collect();
        candidates.sort_by_cached_key(|variant| (!is_saved(variant), !variant.is_for_this_host()));
        for candidate in candidates {
            let document: OciDocument = self.json(&candidate.path())?;
            let Some(config) = document.config else {
                return self.oci_image(names, &document.manifests.unwrap_or_default(), depth - 1);
            };
            let part =
                |layer: &Descriptor| LayerPart { path: layer.path(), is_file_system: layer.has_type_in(&LAYER_TYPES) };
            let layers: Vec<LayerPart> = document.layers.iter().flatten().map(part).collect();
            // Cosign stores signatures and SBOMs under an image's configuration type.
            let is_an_attachment = !layers.is_empty() && layers.iter().all(|layer| !layer.is_file_system);
            if config.has_type_in(&CONFIG_TYPES) && !is_an_attachment {
                let id = candidate.digest.rsplit(':').next().unwrap_or_default().to_owned();
                return Ok(Some(Parts { names: names.to_vec(), id, config: config.path(), layers }));
            }
        }
        Ok(None)
    }

    /// Where a part is. A manifest cannot name a file outside the layout.
    pub fn locate(&self, part: &Path) -> Result<PathBuf, ImageError> {
        let stays_inside = part.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
        if stays_inside { Ok(self.top.join(part)) } else { Err(ImageError::PartOutside(part.to_owned())) }
    }

    pub fn json<T: DeserializeOwned>(&self, part: &Path) -> Result<T, ImageError> {
        let unreadable = |cause: io::Error| ImageError::Part(part.to_owned(), cause.into());
        let bytes = self.files.read(&self.locate(part)?).map_err(unreadable)?;
        if let Some(mut verifier) = digest_in_path(part).as_deref().and_then(Verifier::of) {
            verifier.update(&bytes);
            verifier.finish().map_err(unreadable)?;
        }
        serde_json::from_str(&decode_text(&bytes)).map_err(|cause| unreadable(cause.into()))
    }
}

/// `sha256:abc` for `blobs/sha256/abc`: a blob is named by the digest of its bytes.
pub(super) fn digest_in_path(part: &Path) -> Option<String> {
    let (algorithm, digits) = part.strip_prefix("blobs").ok()?.to_str()?.split_once(['/', '\\'])?;
    Some(format!("{algorithm}:{digits}"))
}
