//! `PropertiesLauncher`: its settings, and what `loader.path` puts in front of the archive's own roots.

use super::archive::{Archive, REWRITTEN};
use crate::files::Links;
use crate::model::{Extent, Feature, FileError, NoticeDetail, NoticeKind, PathText, Root, Source};
use crate::setup::config::budget::Budget;
use crate::setup::config::properties::{self, Placeholders, Properties};
use crate::setup::host::{file_name, is_archive_name};
use crate::setup::launch::Launch;
use crate::source::url;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const PATH: &str = "loader.path";

pub struct Settings {
    home: PathBuf,
    path: Option<String>,
    pub main: Option<String>,
}

/// Where a setting is looked for: `-D`, the environment, a properties file, then the manifests.
struct Sources {
    system: Properties,
    file: Properties,
    home: Option<PathBuf>,
}

impl Sources {
    fn outside_manifests(&self, archive: &Archive, name: &str) -> Option<String> {
        let variables = [name.to_owned(), name.replace('.', "_"), name.replace('.', "_").to_uppercase()];
        let in_environment = || variables.iter().find_map(|variable| archive.host.environment.get(variable));
        self.system.get(name).or_else(in_environment).or(self.file.get(name)).cloned()
    }

    fn get(&self, archive: &mut Archive, name: &str) -> Option<String> {
        let header = if name == "loader.main" { "Start-Class".to_owned() } else { name.replace('.', "-") };
        let in_home = || archive.host.header(&Source::Folder(self.home.clone()?), &header);
        let in_archive = || archive.listing.header(&header).filter(|_| name != "loader.main").map(str::to_owned);
        let written = self.outside_manifests(archive, name).or_else(in_home).or_else(in_archive)?;
        let value_of = |name: &str| self.outside_manifests(archive, name);
        let placeholders = Placeholders { value_of: &value_of, before_default: Some(":"), is_recursive: true };
        let filled = placeholders.fill(&written, &mut Budget::default());
        filled.map_err(|fault| archive.notices.push(fault.of(name).doubt())).ok()
    }

    /// The first that exists of the files that the launcher tries.
    fn read_file(&self, archive: &mut Archive, home: &Path) -> Result<Properties, FileError> {
        let places = match self.get(archive, "loader.config.location") {
            Some(location) => vec![location],
            None => {
                let names = self.get(archive, "loader.config.name").unwrap_or("loader".into());
                let folders = [format!("{}/", home.text()), "classpath:".into(), "classpath:BOOT-INF/classes/".into()];
                names
                    .split(',')
                    .flat_map(|name| folders.iter().map(move |folder| format!("{folder}{name}.properties")))
                    .collect()
            }
        };
        for place in places {
            let file = archive.host.path(without_file_scheme(&place));
            if let Some(entry) = place.strip_prefix("classpath:") {
                if let Some(bytes) = archive.listing.read_named(entry.trim_start_matches('/')) {
                    return properties::parse(&bytes).map_err(|fault| fault.of(entry));
                }
            } else if without_file_scheme(&place).contains("://") {
                let what = NoticeDetail::NotModelled(Feature::RemoteBootSettings(place.into()));
                archive.notices.push(NoticeKind::option("loader.config.location").doubt(what));
            } else if !archive.host.is_absent(&file) {
                return properties::read(archive.host, &file);
            }
        }
        Ok(Properties::new())
    }
}

impl Settings {
    pub fn read(archive: &mut Archive, launch: &Launch) -> Self {
        let mut sources =
            Sources { system: launch.system_properties(archive.host, None), file: Properties::new(), home: None };
        let home = archive.host.path(sources.get(archive, "loader.home").unwrap_or_default());
        sources.home = Some(home.clone());
        match sources.read_file(archive, &home) {
            Ok(file) => sources.file = file,
            Err(error) => archive.notices.push(error.fatal()),
        }
        if let Some(class) = sources.get(archive, "loader.classLoader") {
            let what = NoticeDetail::NotModelled(Feature::Named(format!("loader.classLoader={class}")));
            archive.notices.push(NoticeKind::option("loader.classLoader").doubt(what));
        }
        Self { home, path: sources.get(archive, PATH), main: sources.get(archive, "loader.main") }
    }

    pub fn roots(&self, archive: &mut Archive) -> Vec<Root> {
        let written = self.path.as_deref().map_or("", |path| path.trim_end_matches(','));
        let mut seen = BTreeSet::new();
        let mut roots = Vec::new();
        for entry in written.split(',').filter(|entry| !written.is_empty() && seen.insert(*entry)) {
            if entry.contains("${") {
                let what = NoticeDetail::UndefinedProperty { setting: PATH.into(), entry: entry.into() };
                archive.notices.push(NoticeKind::option(PATH).doubt(what).limited_to(Extent::Path));
            }
            let entry = cleaned(&without_file_scheme(entry.trim()));
            let inside = self.inside_an_archive(archive, &entry);
            let path = self.home.join(&entry);
            if entry != "/" && !entry.contains('!') && (inside.is_empty() || !archive.host.is_absent(&path)) {
                roots.extend(on_disk(archive, &path));
            }
            roots.extend(inside);
        }
        roots
    }

    /// A relative entry also names what is in the launcher's archive, or in the jar that it names itself.
    fn inside_an_archive(&self, archive: &mut Archive, entry: &str) -> Vec<Root> {
        let host = archive.host;
        let is_home = host.disk().canonical(&self.home) == archive.path;
        if (entry.starts_with('/') && entry != "/") || is_home {
            return Vec::new();
        }
        let (named, prefix) = match entry.split_once('!') {
            Some((jar, inner)) => {
                (Some(self.home.join(jar.trim_start_matches("jar:file:"))), inner.trim_start_matches('/'))
            }
            None if is_archive_name(entry) && host.disk().exists(&self.home.join(entry)) => {
                (Some(self.home.join(entry)), "")
            }
            None => (None, if ["/", "."].contains(&entry) { "" } else { entry }),
        };
        let holder = named.as_ref().map_or(archive.path.clone(), |jar| host.disk().canonical(jar));
        if host.disk().is_folder(&holder) {
            let path = holder.join(prefix);
            let roots = if host.is_absent(&path) { Vec::new() } else { on_disk(archive, &path) };
            // The top of the archive is on the class path already.
            return roots.into_iter().skip(usize::from(prefix.is_empty())).collect();
        }
        let Ok(listing) = host.listing(&holder) else { return vec![archive.on_disk(&holder, PATH)] };
        let names = listing.distinct().map(|id| listing.stored_name(id));
        let names = names.filter(|name| *name == prefix || (name.starts_with(prefix) && counts_as_jar(archive, name)));
        let names: Vec<&str> = names.collect();
        let mut roots: Vec<Root> = names.iter().map(|name| archive.nested(&holder, &listing, name, PATH)).collect();
        if entry.contains('!') && prefix.is_empty() {
            roots.push(archive.on_disk(&holder, PATH));
        }
        roots
    }
}

/// A jar, or a folder followed by the jars in it.
fn on_disk(archive: &Archive, path: &Path) -> Vec<Root> {
    let deepest = if archive.version >= REWRITTEN { usize::MAX } else { path.components().count() + 2 };
    let mut jars = archive.host.descendants(path, Links::Follow);
    jars.retain(|jar| counts_as_jar(archive, &file_name(jar)) && jar.components().count() <= deepest);
    std::iter::once(path).chain(jars.iter().map(PathBuf::as_path)).map(|path| archive.on_disk(path, PATH)).collect()
}

fn counts_as_jar(archive: &Archive, name: &str) -> bool {
    if archive.version >= REWRITTEN { is_archive_name(name) } else { name.ends_with(".jar") || name.ends_with(".zip") }
}

fn without_file_scheme(place: &str) -> String {
    place.strip_prefix("file:").map_or(place.to_owned(), |path| url::decode(path.strip_prefix("//").unwrap_or(path)))
}

/// A folder ends in `/`.
fn cleaned(entry: &str) -> String {
    let entry = entry.strip_prefix("./").unwrap_or(entry);
    if is_archive_name(entry) || entry == "." {
        return entry.to_owned();
    }
    format!("{}/", entry.strip_suffix("/*").unwrap_or(entry).trim_end_matches('/'))
}
