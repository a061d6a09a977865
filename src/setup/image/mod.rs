//! A container image as the target: its files, its JDK, and what its entry point starts.

mod entry_point;
mod runtime;
mod servers;
mod user;

use super::containers::{self, plain};
use super::conventions::Conventions;
use super::error::SetupError;
use super::host::{Host, file_name};
use super::packed::{self, Address};
use crate::files::{ArchiveName, Image, Links};
use crate::model::{Extent, NoticeDetail, NoticeKind, Spec};
use entry_point::EntryPoint;
use std::path::{Path, PathBuf};

/// Opens a target that is no image.
type Open = fn(&Host, &Path) -> Result<Spec, SetupError>;

/// `None` if the target is no image.
pub fn spec(host: &Host, given: &Path, open_inside: Open) -> Result<Option<Spec>, SetupError> {
    // A what-if reads the target again, when paths already mean the image's files.
    let Some(image) = host.disk().image().map_or_else(|| enter(host, given), |image| Ok(Some(image)))? else {
        return Ok(None);
    };
    let what_ifs = host.request.added.iter().map(|(_, path)| path);
    for path in host.request.jobs.iter().chain(what_ifs).map(|path| host.path(path)).filter(|path| host.is_absent(path))
    {
        host.disk().admit_from_host(&path);
    }
    let mut inside = Host {
        folder: image.working_folder.clone(),
        environment: image.environment.clone(),
        conventions: Conventions::Unix,
        ..host.clone()
    };
    let borrowed_jdk = runtime::settle_jdk(host, &mut inside)?;
    let mut spec = match Address::of(host, given).inside {
        Some(path) => open_inside(&inside, &Path::new("/").join(path))?,
        None => started_by(&inside, image, given)?,
    };
    if let Some(user) = &image.user {
        user::mark_denied_roots(&inside, user, &mut spec);
    }
    borrowed_jdk.into_iter().for_each(|notice| spec.notice(notice));
    let name = image.name.clone().unwrap_or_else(|| file_name(given));
    spec.title = format!("image {name} {}", spec.title).trim_end().to_owned();
    Ok(Some(spec))
}

fn enter<'a>(host: &Host<'a>, given: &Path) -> Result<Option<&'a Image>, SetupError> {
    let (file, name) = split_name(host, &Address::of(host, given).file);
    let top = packed::mounted(host, &file, false)?.unwrap_or_else(|| host.path(&file));
    if !host.disk().holds_images(&top) {
        return Ok(None);
    }
    host.disk().enter_image(&top, name.as_deref()).map(Some).map_err(|error| SetupError::Image(file, error))
}

/// `images.tar:shop:1.4` picks one image of several.
fn split_name(host: &Host, given: &Path) -> (PathBuf, Option<String>) {
    let text = given.to_str().filter(|_| host.is_absent(&host.path(given))).unwrap_or_default();
    let mut splits = text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
    match splits.find(|(file, _)| !file.is_empty() && host.disk().exists(&host.path(file))) {
        Some((file, name)) => (file.into(), Some(name.to_owned())),
        None => (given.to_owned(), None),
    }
}

fn started_by(host: &Host, image: &Image, given: &Path) -> Result<Spec, SetupError> {
    let reasons = match entry_point::follow(host, &image.command)? {
        EntryPoint::Followed(spec) => return Ok(*spec),
        EntryPoint::Unknown(reasons) => reasons,
    };
    let (mut spec, taken, extent) = match homes(host).next() {
        Some(home) => (containers::open(host, &home)?, home, Extent::Misses),
        None => {
            let (folder, archives) = loose_archives(host).ok_or(SetupError::NoJavaInImage(given.to_owned()))?;
            (of_loose_archives(host, &folder, &archives)?, folder, Extent::All)
        }
    };
    reasons.into_iter().for_each(|notice| spec.notice(notice));
    let what = NoticeDetail::EntryPointUnknown { command: image.command.join(" ").into(), taken };
    spec.notice(NoticeKind::Assumed.doubt(what).limited_to(extent));
    Ok(spec)
}

/// The containers that variables such as `CATALINA_BASE` and `SPARK_HOME` name, then one in the working folder.
fn homes<'a>(host: &'a Host) -> impl Iterator<Item = PathBuf> + 'a {
    let named = |ending: &'static str| {
        let variables = host.environment.iter().filter(move |(name, _)| name.ends_with(ending) && *name != "JAVA_HOME");
        variables.map(|(_, path)| host.path(path))
    };
    let folders = named("_BASE").chain(named("_HOME")).chain([host.folder.clone()]);
    folders.filter(|folder| host.disk().is_folder(folder) && containers::at(host, folder).is_some())
}

/// The jars and WARs below the working folder, or else anywhere, with that folder. There may be none where the image
/// has other archives, which `inventory` can search. A JDK's own do not count.
fn loose_archives(host: &Host) -> Option<(PathBuf, Vec<PathBuf>)> {
    let jdks = runtime::jdks_in_image(host);
    let below = |folder: PathBuf| {
        let mut files = host.descendants(&folder, Links::Ignore);
        files.retain(|file| packed::is_application(&file_name(file)) && !jdks.iter().any(|jdk| file.starts_with(jdk)));
        (!files.is_empty()).then_some((folder, files))
    };
    let has_other_archives = || {
        let is_archive = |file: &PathBuf| ArchiveName::of(&file_name(file)).is_some();
        let files = host.descendants(Path::new("/"), Links::Ignore);
        files.iter().any(|file| is_archive(file) && !jdks.iter().any(|jdk| file.starts_with(jdk)))
    };
    let nearest = below(host.folder.clone()).or_else(|| below("/".into()));
    nearest.or_else(|| has_other_archives().then(|| ("/".into(), Vec::new())))
}

fn of_loose_archives(host: &Host, folder: &Path, archives: &[PathBuf]) -> Result<Spec, SetupError> {
    if let [only] = archives {
        return containers::open(host, only);
    }
    containers::start(host, plain::of_found(host, folder, archives.to_vec()))
}
