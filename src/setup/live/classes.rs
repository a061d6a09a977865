//! The root that each loaded class came from.
//!
//! A code source is only what the loader claimed. A generated class borrows that of another, a bundle's names no file,
//! and the bootstrap loader gives none. So a class is credited to a root only if that has its class file.

use super::Jvm;
use super::contents::{self, Match};
use super::roots::Roots;
use super::seen::{ClassGroup, SeenLoader};
use crate::model::name::looks_generated;
use crate::model::{BOOTSTRAP, OnDisk, Source, Spec};
use crate::setup::host::{file_name, is_archive_name};
use crate::setup::process::Activity;
use crate::source::Key;
use std::path::Path;

/// Where a class came from.
#[derive(Debug, Clone, Copy)]
pub struct Placement {
    /// A position in `Snapshot::classes`.
    pub class: usize,
    /// A position in `Roots::observed`.
    pub root: u32,
    /// Of its own file, in a folder.
    pub on_disk: OnDisk,
}

/// Leaves out the classes that were generated.
pub fn place(jvm: &Jvm, seen: &SeenLoader, spec: &Spec, roots: &mut Roots) -> Vec<Placement> {
    let mut placer = Placer { jvm, seen, roots, placements: Vec::new() };
    let mut unplaced = Vec::new();
    for group in seen.groups.iter().filter(|group| !group.is_hidden) {
        let mut rest = group.classes.clone();
        for source in placer.claimed_sources(group, spec) {
            rest = placer.take_claimed(&source, rest);
        }
        unplaced.push((group, rest));
    }
    for (group, rest) in unplaced.into_iter().filter(|(_, rest)| !rest.is_empty()) {
        placer.search(group, rest);
    }
    placer.placements
}

struct Placer<'a, 'b> {
    jvm: &'a Jvm<'a>,
    seen: &'a SeenLoader<'a>,
    roots: &'b mut Roots,
    placements: Vec<Placement>,
}

impl Placer<'_, '_> {
    /// The file that the code source names, or the roots of the module, patches first.
    fn claimed_sources(&self, group: &ClassGroup, spec: &Spec) -> Vec<Source> {
        if let Some(source) = &group.source {
            return vec![source.clone()];
        }
        let Some(module) = group.module.filter(|_| self.seen.builtin_id().is_some()) else { return Vec::new() };
        let is_its = |index: usize| spec.modules[index].name == module;
        let roots = self.roots.roots.iter().filter(|root| root.module.is_some_and(is_its));
        let mut sources: Vec<Source> = roots.map(|root| root.source.clone()).collect();
        if sources.is_empty() {
            // The JVM loads some modules only once it needs them.
            let image = self.jvm.process.java_home.as_ref().map(|home| home.join("lib/modules"));
            sources.extend(image.map(|image| Source::Module { image, name: module.to_owned() }));
            sources.retain(|source| self.jvm.host.library.list(source).is_ok());
        }
        sources
    }

    /// Credits the source with those of the classes that it has, and gives the others.
    fn take_claimed(&mut self, source: &Source, classes: Vec<usize>) -> Vec<usize> {
        if let Source::Folder(folder) = source {
            return self.take_from_folder(source, folder, classes);
        }
        let jvm = self.jvm;
        let is_gone =
            source.path().and_then(|path| self.seen.changed_files.get(path)).is_some_and(|file| !file.is_open);
        let listing = jvm.host.library.list(source).ok().filter(|_| !is_gone);
        let has = |class: &usize| match &listing {
            Some(listing) => listing.variants(Key::class(&jvm.names[*class])).next().is_some(),
            None => !looks_generated(&jvm.names[*class]),
        };
        let (held, rest): (Vec<usize>, Vec<usize>) = classes.into_iter().partition(has);
        self.credit(source, &held, OnDisk::Same);
        rest
    }

    /// The JVM holds no file of a folder open, so each is compared on its own.
    fn take_from_folder(&mut self, source: &Source, folder: &Path, classes: Vec<usize>) -> Vec<usize> {
        let (jvm, process, disk) = (self.jvm, self.jvm.process, self.jvm.host.disk());
        let on_host = process.real_on_host(disk, folder);
        let (mut untouched, mut written, mut deleted, mut rest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let has_moved = process.activity(disk, folder) != Activity::None;
        for class in classes {
            let name = &jvm.names[class];
            let file = on_host.join(format!("{name}.class"));
            let lost_a_file = || {
                let nearest = file.ancestors().skip(1).find_map(|folder| folder.metadata().ok());
                has_moved || nearest.is_some_and(|folder| process.has_changed(&folder))
            };
            match file.symlink_metadata() {
                Ok(file) if process.has_changed(&file) => written.push(class),
                Ok(_) => untouched.push(class),
                Err(_) if !looks_generated(name) && lost_a_file() && !self.is_below(folder, name) => {
                    deleted.push(class)
                }
                Err(_) => rest.push(class),
            }
        }
        if has_moved && contents::compare(jvm, source, &contents::sample(&untouched)) == Match::Differs {
            written.append(&mut untouched);
        }
        self.credit(source, &untouched, OnDisk::Same);
        self.credit(source, &deleted, OnDisk::Deleted);
        for (class, found) in written.iter().zip(contents::compare_each(jvm, source, &written)) {
            self.credit(source, &[*class], if found == Match::Differs { OnDisk::Changed } else { OnDisk::Same });
        }
        rest
    }

    /// Whether the folder is a webapp or a bundle, and a root below it has the class.
    fn is_below(&self, folder: &Path, class: &str) -> bool {
        let inner = self.inner_sources(&Source::Folder(folder.to_owned()));
        inner.iter().any(|source| contents::holds(self.jvm, source, class))
    }

    fn credit(&mut self, source: &Source, classes: &[usize], on_disk: OnDisk) {
        if !classes.is_empty() {
            let root = self.roots.observe(source);
            self.placements.extend(classes.iter().map(|&class| Placement { class, root, on_disk }));
        }
    }

    /// For classes that are not where their code source says, or that have none.
    fn search(&mut self, group: &ClassGroup, mut classes: Vec<usize>) {
        let seen = self.seen;
        let is_bootstrap = seen.builtin_id() == Some(BOOTSTRAP);
        // The JDK's own code always names the right file.
        if (seen.searches_only_its_urls() || seen.builtin_id().is_some()) && !(is_bootstrap && group.module.is_none()) {
            return;
        }
        let own = self.roots.roots.iter().filter(|root| root.module.is_none()).map(|root| root.source.clone());
        let mut sources: Vec<Source> = own.collect();
        sources.extend(group.source.iter().flat_map(|source| self.inner_sources(source)));
        classes = self.take_found(&sources, classes, false);

        classes.retain(|&class| !looks_generated(&self.jvm.names[class]));
        let is_unlocated = group.source.is_none() && group.location.is_some();
        let has_no_other_source = group.location.is_none() && (is_bootstrap || seen.sources().next().is_none());
        if !classes.is_empty() && (is_unlocated || has_no_other_source) {
            let open = self.jvm.process.open_files.iter();
            let archives = open.filter(|file| !file.is_deleted && is_archive_name(&file_name(&file.path)));
            let archives: Vec<Source> = archives.map(|file| Source::Jar(file.path.clone())).collect();
            classes = self.take_found(&archives, classes, true);
        }
        if let Some(location) = group.location.filter(|_| is_unlocated && !self.has_located(group, &classes)) {
            self.credit(&Source::remote(location), &classes, OnDisk::Same);
        }
    }

    /// True if other classes with this code source were found in a file, so that these were generated.
    fn has_located(&self, group: &ClassGroup, rest: &[usize]) -> bool {
        group.classes.iter().filter(|&&class| !looks_generated(&self.jvm.names[class])).count() > rest.len()
    }

    /// The folders and jars in a WAR or a bundle that classes are loaded from.
    fn inner_sources(&self, source: &Source) -> Vec<Source> {
        const CLASSES: &str = "WEB-INF/classes/";
        let listed = self.roots.roots.iter().map(|root| &root.source);
        let is_inside = |inner: &&Source| {
            *inner != source && inner.path().zip(source.path()).is_some_and(|(inner, outer)| inner.starts_with(outer))
        };
        let mut inner: Vec<Source> = listed.filter(is_inside).cloned().collect();
        match source {
            Source::Folder(folder) => {
                inner.push(Source::Folder(folder.join(CLASSES).components().collect()));
                inner.extend(self.jvm.host.sorted_children(&folder.join("WEB-INF/lib")).into_iter().map(Source::Jar));
            }
            Source::Jar(archive) if let Ok(listing) = self.jvm.host.library.list(source) => {
                let names = || listing.distinct().map(|id| listing.stored_name(id));
                if names().any(|name| name.starts_with(CLASSES)) {
                    inner.push(Source::Subtree { archive: archive.clone(), prefix: CLASSES.into() });
                }
                inner.extend(names().filter(|name| name.ends_with(".jar")).filter_map(|name| source.inner_jar(name)));
            }
            _ => {}
        }
        inner
    }

    /// Credits each class to the first source that has it, and gives the others. Where several have it, or the
    /// sources are not known to be the loader's, the contents decide.
    fn take_found(&mut self, sources: &[Source], classes: Vec<usize>, is_a_guess: bool) -> Vec<usize> {
        let jvm = self.jvm;
        let mut distinct = foldhash::HashSet::default();
        let sources: Vec<&Source> = sources.iter().filter(|source| distinct.insert(source.to_string())).collect();
        let holders: Vec<Vec<usize>> = sources.iter().map(|source| contents::held(jvm, source, &classes)).collect();
        let mut copies = foldhash::HashMap::<usize, usize>::default();
        holders.iter().flatten().for_each(|&class| *copies.entry(class).or_default() += 1);

        let mut candidates: Vec<(&Source, Vec<usize>)> = sources.into_iter().zip(holders).collect();
        let mut placed = foldhash::HashSet::default();
        let mut ambiguous = foldhash::HashSet::default();
        if is_a_guess {
            // Several jars may have equal copies of a class. It is from the one that has most of those loaded with it.
            candidates.sort_by_key(|(_, held)| std::cmp::Reverse(held.len()));
            let mut best = foldhash::HashMap::default();
            for (_, held) in &candidates {
                for &class in held {
                    if best.get(&class) == Some(&held.len()) {
                        ambiguous.insert(class);
                    }
                    best.entry(class).or_insert(held.len());
                }
            }
        }
        for (source, mut held) in candidates {
            held.retain(|class| !placed.contains(class) && !ambiguous.contains(class));
            let (mut found, doubtful): (Vec<usize>, Vec<usize>) =
                held.into_iter().partition(|class| copies[class] == 1 && !is_a_guess);
            let matches = contents::compare_each(jvm, source, &doubtful);
            found.extend(
                doubtful.iter().zip(matches).filter(|(_, found)| *found == Match::Same).map(|(class, _)| class),
            );
            self.credit(source, &found, OnDisk::Same);
            placed.extend(found);
        }
        classes.into_iter().filter(|class| !placed.contains(class)).collect()
    }
}
