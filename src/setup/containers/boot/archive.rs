//! The jar, WAR or folder that holds Boot's launcher, and the roots that it has inside.

use crate::model::{
    FileFault, LayoutRule, Notice, NoticeDetail, NoticeKind, Opener, Origin, Problem, ProblemCause, ProblemKind,
    Refusal, Root, Source, Version,
};
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use crate::source::Listing;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type BootVersion = (u32, u32, u32);

/// The launcher was written anew for this release.
pub const REWRITTEN: BootVersion = (3, 2, 0);

pub struct Archive<'a> {
    pub host: &'a Host<'a>,
    pub source: Source,
    pub path: PathBuf,
    pub listing: Arc<Listing>,
    pub written_version: Option<String>,
    /// The release whose launcher it has.
    pub version: BootVersion,
    pub notices: Vec<Notice>,
}

impl<'a> Archive<'a> {
    pub fn of(host: &'a Host<'a>, launch: &Launch) -> Option<Self> {
        let launcher = launch.main_class();
        let listed =
            || launch.class_path.iter().filter_map(|root| Some((&root.source, host.library.list(&root.source).ok()?)));
        let holder = listed().find(|(_, listing)| listing.find(&format!("{launcher}.class")).is_some());
        let (source, listing) = holder.or_else(|| listed().next())?;
        let written_version = written_version(&listing);
        let is_rewritten = launcher.contains("/launch/");
        // Boot 3.2 and later can still be built with the classic launcher.
        let version = match written_version.as_deref().map(|text| Version::parse(text).major_minor_patch()) {
            Some(version) if is_rewritten == (version >= REWRITTEN) => version,
            _ if is_rewritten => (3, 5, 0),
            _ => (2, 7, 0),
        };
        let path = source.path().unwrap_or(&host.folder).to_owned();
        Some(Self { host, source: source.clone(), path, listing, written_version, version, notices: Vec::new() })
    }

    pub fn is_packed(&self) -> bool {
        self.source.is_jar()
    }

    pub fn own_roots(&mut self, launcher: &str) -> Vec<Root> {
        let top = if launcher.ends_with("/WarLauncher") { "WEB-INF/" } else { "BOOT-INF/" };
        let classes = format!("{top}classes/");
        let is_library = |name: &str| {
            let rest = name.strip_prefix(top).filter(|_| !name.ends_with('/')).unwrap_or_default();
            rest.starts_with("lib/") || (top == "WEB-INF/" && rest.starts_with("lib-provided/"))
        };
        let (listing, path) = (self.listing.clone(), self.path.clone());
        let names = listing.distinct().map(|id| listing.stored_name(id));
        let mut names: Vec<&str> = names.filter(|name| *name == classes || is_library(name)).collect();
        if self.is_packed() {
            if !names.contains(&classes.as_str()) && listing.ids().any(|id| listing.name(id).starts_with(&classes)) {
                self.notices.push(NoticeKind::archive(&path).remark(NoticeDetail::NoFolderEntry(classes.clone())));
            }
            return names.iter().map(|name| self.nested(&path, &listing, name, LayoutRule::ZipOrder)).collect();
        }
        names.retain(|name| *name != classes);
        names.extend(self.host.disk().is_folder(&path.join(&classes)).then_some(classes.as_str()));
        names.sort_by_key(|name| Path::new(*name));
        let index = self.index(launcher, top);
        names.sort_by_cached_key(|name| index.iter().position(|listed| listed == name));
        let why = |name: &str| {
            if index.iter().any(|listed| listed == name) {
                LayoutRule::from("classpath.idx")
            } else {
                LayoutRule::SortedByName
            }
        };
        let mut roots: Vec<Root> = names.iter().map(|name| self.on_disk(&path.join(name), why(name))).collect();
        roots.extend(self.host.unlistable(&path.join(top).join("lib"), Origin::Layout(LayoutRule::SortedByName)));
        roots
    }

    /// A folder or a jar inside `archive`, which `listing` lists.
    pub fn nested(&mut self, archive: &Path, listing: &Listing, name: &str, why: impl Into<LayoutRule>) -> Root {
        let why = Origin::layout(why);
        let root = |source| Root::new(source, why.clone()).opened_by(Opener::Container);
        if name.ends_with('/') {
            let folder = root(Source::Subtree { archive: archive.to_owned(), prefix: name.to_owned() });
            // The classic launcher goes by the archive's manifest. The new one sees no versions in a folder.
            let is_versioned_folder = self.version < REWRITTEN && listing.is_multi_release();
            return Root { is_versioned_folder, ..folder };
        }
        let jar = root(Source::Nested { archive: archive.to_owned(), entry: name.to_owned() });
        if !listing.find(name).is_some_and(|id| listing.is_compressed(id)) {
            return jar;
        }
        let launcher_aborts = self.version < REWRITTEN;
        if launcher_aborts {
            self.notices.push(NoticeKind::archive(name).fatal(Refusal::CompressedNestedJar(name.to_owned())));
        }
        jar.with_problem(Problem::new(ProblemKind::Skipped, ProblemCause::CompressedInArchive { launcher_aborts }))
    }

    pub fn on_disk(&self, path: &Path, why: impl Into<LayoutRule>) -> Root {
        let source = self.host.source_as_named(path);
        // Older launchers read every jar with code of their own, which knows no `Class-Path`.
        let opener = if self.version < (2, 3, 0) { Opener::Container } else { Opener::Url };
        Root::new(source, Origin::layout(why)).opened_by(opener)
    }

    /// What `classpath.idx` lists, where this launcher reads it.
    fn index(&mut self, launcher: &str, top: &str) -> Vec<String> {
        let is_read = match launcher.rsplit('/').next() {
            Some("WarLauncher") => self.version >= (2, 7, 0),
            Some("PropertiesLauncher") => self.version >= (3, 3, 3) || ((3, 2, 9)..(3, 3, 0)).contains(&self.version),
            _ => self.version >= (2, 3, 0),
        };
        let file =
            self.listing.header("Spring-Boot-Classpath-Index").map_or(format!("{top}classpath.idx"), str::to_owned);
        let bytes = self.listing.read_named(&file).filter(|_| is_read).unwrap_or_default();
        let mut listed = Vec::new();
        for (line, number) in
            String::from_utf8_lossy(&bytes).lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
        {
            match line.strip_prefix("- \"").and_then(|rest| rest.strip_suffix('"')) {
                Some(name) => listed.push(name.to_owned()),
                None => {
                    let fault = FileFault::Malformed { line: Some(number), cause: "expected `- \"NAME\"`".into() };
                    self.notices.push(fault.of(&file).fatal());
                }
            }
        }
        listed
    }
}

fn written_version(listing: &Listing) -> Option<String> {
    let of_jar = |id| {
        let version = listing.name(id).rsplit_once("/lib/spring-boot-")?.1.strip_suffix(".jar")?;
        version.starts_with(|first: char| first.is_ascii_digit()).then_some(version)
    };
    listing.header("Spring-Boot-Version").or_else(|| listing.ids().find_map(of_jar)).map(str::to_owned)
}
