//! Lists each source once, whichever thread or layer asks first.

use super::archive::Jars;
use super::image::Image;
use super::memo::Memo;
use super::store::Store;
use super::{CapturedHost, Listed, Listing, SourceError, folder};
use crate::files::{Blob, Files, Layer, Links, decode_text, is_absent, limits, locked, normalize};
use crate::model::{IdRange, Problem, Source};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub struct Library {
    pub files: Files,
    listings: Memo<Source, Listed>,
    jars: Jars,
    images: Memo<PathBuf, Result<Arc<Image>, Problem>>,
    captured: OnceLock<CapturedHost>,
    extent: Mutex<Vec<PathBuf>>,
    earlier: OnceLock<EarlierRead>,
}

/// The archives that an earlier read of the same target has listed.
struct EarlierRead {
    files: Files,
    listings: HashMap<Source, Arc<Listing>>,
}

impl Library {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            listings: Memo::new(),
            jars: Jars::new(),
            images: Memo::new(),
            captured: OnceLock::new(),
            extent: Mutex::default(),
            earlier: OnceLock::new(),
        }
    }

    /// From now on the capture answers for its sources. Any other, such as a what-if's jar, is this host's.
    pub fn stand_in(&self, captured: CapturedHost) {
        self.captured.get_or_init(|| captured);
    }

    /// From now on, an archive that has not changed since `earlier` listed it is not listed again.
    pub fn reuse(&self, earlier: &Self) {
        let listings = earlier.listings.made().into_iter();
        let archives = listings.filter(|(source, _)| !matches!(source, Source::Folder(_) | Source::Mounted { .. }));
        let listings = archives.filter_map(|(source, listed)| Some((source, listed.ok()?))).collect();
        self.earlier.get_or_init(|| EarlierRead { files: earlier.files.clone(), listings });
    }

    fn reused_listing(&self, source: &Source) -> Option<Listed> {
        let earlier = self.earlier.get()?;
        let listing = earlier.listings.get(source)?;
        self.files.is_unchanged_since(&earlier.files, source.path()?).then(|| Ok(listing.clone()))
    }

    pub fn is_captured(&self) -> bool {
        self.captured.get().is_some()
    }

    pub(super) fn captured_host(&self) -> Option<&CapturedHost> {
        self.captured.get()
    }

    pub(super) fn captured_listings(&self) -> impl Iterator<Item = (&Source, &Listing)> {
        let listings = self.captured.get().into_iter().flat_map(|captured| &captured.listings);
        listings.filter_map(|(source, listed)| Some((source, listed.as_deref().ok()?)))
    }

    /// Notes the real paths of the folders and files that make up the target, whether or not a loader searches them.
    pub fn set_extent(&self, places: Vec<PathBuf>) {
        *locked(&self.extent) = places;
    }

    pub fn extent(&self) -> Vec<PathBuf> {
        locked(&self.extent).clone()
    }

    pub fn list(&self, source: &Source) -> Listed {
        let captured = || self.captured.get()?.listings.get(source).cloned();
        let known = || captured().or_else(|| self.reused_listing(source));
        let list = || known().unwrap_or_else(|| self.read_listing(source).map(Arc::new));
        self.listings.slot(source.clone()).get_or_init(list).clone()
    }

    /// With links resolved, as they are where the target is.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        let Some(captured) = self.captured.get() else { return self.files.canonical(path) };
        let path = normalize(path);
        captured.real_paths.get(&path).cloned().unwrap_or(path)
    }

    /// The layer of an image that brought it.
    pub fn layer_of(&self, source: &Source) -> Option<&Layer> {
        let path = source.path()?;
        self.captured.get().map_or_else(|| self.files.layer_of(path), |captured| captured.layers.get(path))
    }

    /// That of the webapp whose `WEB-INF/lib` holds `jar`.
    pub fn web_xml_around(&self, jar: &Source) -> Option<String> {
        const DESCRIPTOR: &str = "WEB-INF/web.xml";
        match (self.captured.get(), jar) {
            (Some(captured), _) => captured.web_xmls.get(jar).cloned(),
            (None, Source::Jar(path)) => self.files.text(&path.ancestors().nth(3)?.join(DESCRIPTOR)).ok(),
            (None, Source::Nested { archive, .. }) => {
                Some(decode_text(&self.list_jar(archive).ok()?.read_named(DESCRIPTOR)?))
            }
            _ => None,
        }
    }

    pub fn list_jar(&self, path: &Path) -> Listed {
        self.list(&Source::Jar(path.to_owned()))
    }

    /// The listing, if it has been made. Never waits.
    pub fn peek(&self, source: &Source) -> Option<Listed> {
        self.listings.slot(source.clone()).get().cloned()
    }

    /// Every module in a JDK's image.
    pub fn modules_in(&self, image: &Path) -> Result<Vec<Source>, Problem> {
        let source = |name: &String| Source::Module { image: image.to_owned(), name: name.clone() };
        Ok(self.image(image)?.module_names().map(source).collect())
    }

    fn image(&self, path: &Path) -> Result<Arc<Image>, Problem> {
        let open = || Image::open(&self.files.open(path)?).map(Arc::new);
        self.images.slot(path.to_owned()).get_or_init(open).clone()
    }

    fn read_listing(&self, source: &Source) -> Result<Listing, Problem> {
        match source {
            Source::Jar(path) => self.read_jar(path),
            Source::Folder(path) => folder::list(&self.files, path, "", Links::Follow),
            Source::Mounted { path, at, follow_links } => {
                folder::list(&self.files, path, at, if *follow_links { Links::Follow } else { Links::Ignore })
            }
            Source::Nested { archive, entry } => self.jars.list(open_nested(&*self.list_jar(archive)?, entry)?),
            Source::Subtree { archive, prefix } => Ok(self.list_jar(archive)?.subtree(prefix)?),
            Source::Module { image, name } => {
                let image = self.image(image)?;
                Ok(Listing::new(Store::Image(image.data.clone()), image.entries_of(name)?.into()))
            }
            Source::Remote(_) => Err(SourceError::Remote.into()),
        }
    }

    fn read_jar(&self, path: &Path) -> Result<Listing, Problem> {
        match self.files.open(path) {
            Ok(blob) => self.jars.list(blob),
            Err(_) if self.files.is_folder(path) => Err(SourceError::FolderAsJar.into()),
            Err(error) if is_absent(&error) && self.files.is_link(path) => Err(SourceError::DanglingLink.into()),
            Err(error) => Err(error.into()),
        }
    }
}

fn open_nested(outer: &Listing, entry: &str) -> Result<Blob, Problem> {
    let id = outer.find(entry).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
    if outer.is_compressed(id) {
        // Counted in zip order, so that the same jars are refused whatever the threads do.
        let packed = IdRange::up_to(id.index() + 1)
            .filter(|&other| outer.is_compressed(other) && outer.name(other).ends_with(".jar"));
        if packed.map(|other| u64::from(outer.size(other))).sum::<u64>() > limits::NESTED_JARS_BYTES {
            return Err(SourceError::TooManyNestedJars.into());
        }
    }
    Ok(outer.open_nested(id)?)
}
