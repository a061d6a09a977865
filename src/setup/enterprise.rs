//! The layout of a WAR and of an EAR, packed or not, as Jakarta EE specifies it.

use super::config::xml::Element;
use super::host::{Host, file_name, unreadable};
use crate::files::{Links, Next, normalize};
use crate::model::name::class_of_file;
use crate::model::{FileError, Notice, Opener, Order, Origin, PathText, Root, Source};
use crate::source::url;
use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Stands between an archive and a path in it.
const IN_ARCHIVE: &str = "!/";
/// The archives that a server looks into. WildFly calls one in its content repository `content`.
const DEPLOYED_ENDINGS: [&str; 6] = [".ear", ".war", ".jar", ".rar", ".sar", "/content"];
const BEAN_ANNOTATIONS: [&str; 4] = ["/ejb/Stateless;", "/ejb/Stateful;", "/ejb/Singleton;", "/ejb/MessageDriven;"];

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The folder that shows what is in an archive, or the folder itself.
pub fn open(host: &Host, path: &Path) -> Result<PathBuf, FileError> {
    match host.disk().is_folder(path) {
        true => Ok(path.to_owned()),
        false => host.disk().mount_archive(path).map_err(|error| unreadable(path, error)),
    }
}

/// The path of something below `top`, through any archives on the way.
pub fn descend(host: &Host, top: &Path, inner: &str) -> Option<PathBuf> {
    let mut parts = inner.split('/').filter(|part| !part.is_empty());
    parts.try_fold(top.to_owned(), |path, part| Some(open(host, &path).ok()?.join(part)))
}

/// Whether the path leads into an archive, and so names no file of the host.
pub fn is_in_an_archive(path: &Path) -> bool {
    innermost_archive(&path.text()).is_some()
}

fn innermost_archive(path: &str) -> Option<(&str, &str)> {
    let is_deployed = |archive: &str| DEPLOYED_ENDINGS.iter().any(|ending| archive.to_lowercase().ends_with(ending));
    path.rsplit_once(IN_ARCHIVE).filter(|(archive, _)| is_deployed(archive))
}

/// The jar or folder at a path that `open` or `descend` gave.
pub fn source(host: &Host, path: &Path) -> Source {
    match innermost_archive(&path.text()) {
        Some((archive, inner)) if host.disk().is_folder(path) => {
            Source::Subtree { archive: archive.into(), prefix: format!("{inner}/") }
        }
        Some((archive, inner)) => Source::Nested { archive: archive.into(), entry: inner.to_owned() },
        None => host.source_as_named(path),
    }
}

pub fn root(host: &Host, path: &Path, why: Origin) -> Root {
    Root::new(source(host, path), why).opened_by(Opener::Container)
}

/// The jars directly in a folder. No specification gives them an order.
pub fn jars_in(host: &Host, folder: &Path, why: &str) -> Vec<Root> {
    let jars = host.sorted_children(folder).into_iter().filter(|child| has_extension(child, "jar"));
    let jar_root = |jar: PathBuf| root(host, &jar, Origin::layout(why)).ordered(Order::Unknown(folder.to_owned()));
    jars.map(jar_root).chain(host.unlistable(folder, Origin::layout(why))).collect()
}

/// `WEB-INF/classes`, then `WEB-INF/lib`. A WAR that cannot be opened stands in for its parts.
pub fn war_roots(host: &Host, war: &Path) -> Vec<Root> {
    const CLASSES: &str = "WEB-INF/classes";
    const LIB: &str = "WEB-INF/lib";
    let Ok(folder) = open(host, war) else { return vec![root(host, war, Origin::layout(LIB))] };
    let classes = Some(folder.join(CLASSES)).filter(|classes| !host.is_absent(classes));
    let classes = classes.map(|classes| root(host, &classes, Origin::layout(CLASSES)));
    classes.into_iter().chain(jars_in(host, &folder.join(LIB), LIB)).collect()
}

/// What the manifest of the archive at `path` names in its `Class-Path`, as far as that is inside `top`.
pub fn class_path(host: &Host, path: &Path, top: &Path) -> Vec<PathBuf> {
    let header = host.header(&source(host, path), "Class-Path").unwrap_or_default();
    let beside = |entry: &str| Some(normalize(&path.parent()?.join(url::decode(entry))));
    let entries = header.split_whitespace().filter(|&entry| entry != ".").filter_map(beside);
    entries.filter(|entry| entry.starts_with(top) && entry != top && host.disk().exists(entry)).collect()
}

/// The positions of those texts that a class file in one of the sources contains.
pub fn texts_in_classes(host: &Host, sources: &[&Source], texts: &[&str]) -> BTreeSet<usize> {
    let Ok(searcher) = AhoCorasick::new(texts) else { return BTreeSet::new() };
    let in_source = |source: &&Source| {
        let mut found = BTreeSet::new();
        let Ok(listing) = host.library.list(source) else { return found };
        let classes = listing.distinct().filter(|&id| class_of_file(listing.name(id)).is_some());
        for class in classes.filter_map(|id| listing.read(id).ok()) {
            found.extend(searcher.find_overlapping_iter(&class).map(|hit| hit.pattern().as_usize()));
        }
        found
    };
    sources.par_iter().flat_map_iter(in_source).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModuleKind {
    Web,
    Ejb,
    Connector,
    Client,
}

/// One of the modules that an EAR deploys.
pub struct EarModule {
    pub path: PathBuf,
    /// Its path in the EAR.
    pub name: String,
    pub kind: ModuleKind,
}

pub struct Ear {
    pub folder: PathBuf,
    pub libraries: Vec<Root>,
    pub modules: Vec<EarModule>,
    pub notices: Vec<Notice>,
}

impl Ear {
    pub fn read(host: &Host, path: &Path) -> Result<Self, FileError> {
        let folder = open(host, path)?;
        let mut notices = Vec::new();
        let descriptor = read_xml(host, &folder.join("META-INF/application.xml")).unwrap_or_else(|error| {
            notices.push(error.doubt());
            None
        });
        let named = descriptor.iter().flat_map(|application| application.all("library-directory")).next();
        let library_name = named.map_or("lib", |element| element.text.trim_matches('/'));
        let library_folder = Some(folder.join(library_name)).filter(|_| !library_name.is_empty());
        let libraries = library_folder.iter().flat_map(|lib| jars_in(host, lib, "the EAR's library folder")).collect();

        let mut ear = Self { folder, libraries, modules: Vec::new(), notices };
        for module in descriptor.iter().flat_map(|application| application.all("module")) {
            ear.add_declared(host, module);
        }
        for archive in archives_below(host, &ear.folder, library_folder.as_deref()) {
            let kind = match () {
                _ if ear.modules.iter().any(|module| module.path == archive) => continue,
                _ if has_extension(&archive, "war") && descriptor.is_none() => ModuleKind::Web,
                _ if has_extension(&archive, "rar") && descriptor.is_none() => ModuleKind::Connector,
                _ if has_extension(&archive, "jar") && has_beans(host, &archive) => ModuleKind::Ejb,
                _ => continue,
            };
            ear.add(archive, kind);
        }
        Ok(ear)
    }

    fn add_declared(&mut self, host: &Host, module: &Element) {
        for element in &module.children {
            let (kind, name) = match element.name.as_str() {
                "web" => (ModuleKind::Web, element.all("web-uri").next().map_or("", |uri| &uri.text)),
                "ejb" => (ModuleKind::Ejb, element.text.as_str()),
                "connector" => (ModuleKind::Connector, element.text.as_str()),
                "java" => (ModuleKind::Client, element.text.as_str()),
                _ => continue,
            };
            let path = normalize(&self.folder.join(name.trim_start_matches('/')));
            match host.existing(&path) {
                Ok(_) if path.starts_with(&self.folder) && path != self.folder => self.add(path, kind),
                Ok(_) => {}
                Err(error) => self.notices.push(error.fatal()),
            }
        }
    }

    fn add(&mut self, path: PathBuf, kind: ModuleKind) {
        self.modules.push(EarModule { name: self.name_of(&path), path, kind });
    }

    /// The path of something in the EAR, from its top.
    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).text().into_owned()
    }
}

impl EarModule {
    pub fn roots(&self, host: &Host) -> Vec<Root> {
        match self.kind {
            ModuleKind::Web => war_roots(host, &self.path),
            ModuleKind::Connector => connector_roots(host, &self.path),
            ModuleKind::Ejb | ModuleKind::Client => vec![root(host, &self.path, Origin::layout("a module of the EAR"))],
        }
    }
}

/// A RAR or a SAR holds classes and jars.
pub fn connector_roots(host: &Host, archive: &Path) -> Vec<Root> {
    let name = file_name(archive);
    let jars = open(host, archive).map(|folder| jars_in(host, &folder, &name)).unwrap_or_default();
    [root(host, archive, Origin::layout(name.as_str()))].into_iter().chain(jars).collect()
}

/// `None` if there is no such file.
pub fn read_xml(host: &Host, file: &Path) -> Result<Option<Element>, FileError> {
    if host.is_absent(file) {
        return Ok(None);
    }
    Element::parse(&host.text(file)?, None).map(Some).map_err(|fault| fault.of(file))
}

/// Packed or not, and sorted.
fn archives_below(host: &Host, top: &Path, library_folder: Option<&Path>) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let visit = |path: &Path, _| match ["war", "jar", "rar"].iter().any(|extension| has_extension(path, extension)) {
        _ if Some(path) == library_folder => Next::Skip,
        true if path != top => {
            found.push(path.to_owned());
            Next::Skip
        }
        _ => Next::Continue,
    };
    // What may not be read is remembered by `Files::denied`.
    drop(host.disk().walk(top, Links::Follow, visit));
    found.sort();
    found
}

fn has_beans(host: &Host, jar: &Path) -> bool {
    let source = source(host, jar);
    host.library.list(&source).is_ok_and(|listing| listing.find("META-INF/ejb-jar.xml").is_some())
        || !texts_in_classes(host, &[&source], &BEAN_ANNOTATIONS).is_empty()
}
