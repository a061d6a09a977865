//! One loader of a running JVM, with its URLs and its classes' code sources turned into files.

use super::links::Links;
use super::types::{Description, LoaderType};
use super::versions::FileState;
use super::{Jvm, code_source, contents};
use crate::live::{Loader, LoaderClass};
use crate::model::{APP, BOOTSTRAP, LoaderId, Opener, PLATFORM, Policy, Source};
use crate::source::url;
use foldhash::HashMap;
use std::ops::Range;
use std::path::PathBuf;

const URL_LOADER: &str = "java.net.URLClassLoader";
/// These declare `loadClass`, and it asks the parent first.
const PARENT_FIRST_CLASSES: [&str; 2] = ["java.lang.ClassLoader", "java.net.FactoryURLClassLoader"];
/// Each instance holds one class that the JDK generates for reflection.
const REFLECTION_CLASSES: [&str; 2] =
    ["jdk.internal.reflect.DelegatingClassLoader", "sun.reflect.DelegatingClassLoader"];
const APP_CLASSES: [&str; 2] = ["jdk.internal.loader.ClassLoaders$AppClassLoader", "sun.misc.Launcher$AppClassLoader"];
const PLATFORM_CLASSES: [&str; 2] =
    ["jdk.internal.loader.ClassLoaders$PlatformClassLoader", "sun.misc.Launcher$ExtClassLoader"];

pub struct SeenLoader<'a> {
    pub loader: &'a Loader<Description>,
    pub description: Description,
    /// The roots that it keeps a list of, in order.
    pub listed: Vec<(Source, Opener)>,
    pub groups: Vec<ClassGroup<'a>>,
    /// By `Source::path`. A file that is not here is as it was.
    pub changed_files: HashMap<PathBuf, FileState>,
}

/// The classes of one loader that share a code source and a module.
pub struct ClassGroup<'a> {
    pub location: Option<&'a str>,
    pub module: Option<&'a str>,
    /// `None` where the location names no file.
    pub source: Option<Source>,
    /// Positions in `Snapshot::classes`.
    pub classes: Vec<usize>,
    pub is_hidden: bool,
}

pub fn is_for_reflection<T>(loader: &Loader<T>) -> bool {
    loader.class_name().is_some_and(|class| REFLECTION_CLASSES.contains(&class))
}

impl<'a> SeenLoader<'a> {
    /// `classes` are those that it has defined.
    pub fn new(jvm: &Jvm<'a>, loader: &'a Loader<Description>, classes: Range<usize>) -> Self {
        let mut description = loader.details.clone().unwrap_or_default();
        if let Some(known) = description.loader_type() {
            (known.complete)(jvm, &mut description);
        }
        let mut groups = group_classes(jvm, classes);
        let locate = |location: &str, classes: &[usize]| {
            let found = code_source::to_source(location, &jvm.host.folder).map(|source| as_it_is(jvm, source));
            let search = |location: &str| search_for(jvm, description.loader_type(), location, classes);
            let is_it = |copy: &str| matches!(&found, Some(Source::Jar(path)) if path.as_os_str() == copy);
            let original = description.copies.iter().find(|(copy, _)| is_it(copy)).and_then(|(_, root)| search(root));
            original.or(found).or_else(|| search(location))
        };
        for group in &mut groups {
            let location = group.location.filter(|location| !location.starts_with("jrt:"));
            group.source = location.and_then(|location| locate(location, &group.classes));
        }

        let listed_root = |location: &String| {
            let is_same = |own: &str| own.trim_end_matches('/') == location.trim_end_matches('/');
            let group = groups.iter().find(|group| group.location.is_some_and(is_same));
            let source = group.map_or_else(|| locate(location, &[]), |group| group.source.clone());
            (source.unwrap_or_else(|| Source::remote(location.as_str())), Opener::Container)
        };
        // To a `URLClassPath`, a URL without a final slash is a jar, whatever is there.
        let url_root = |url: &String| match code_source::to_source(url, &jvm.host.folder) {
            Some(source @ (Source::Jar(_) | Source::Folder(_))) => (source, Opener::Url),
            _ => listed_root(url),
        };
        let listed = description.roots.iter().map(listed_root).chain(loader.urls.iter().flatten().map(url_root));
        Self { loader, listed: listed.collect(), description, groups, changed_files: HashMap::default() }
    }

    /// Which of the JVM's own three it is.
    pub fn builtin_id(&self) -> Option<LoaderId> {
        match self.loader.class_name() {
            None => Some(BOOTSTRAP),
            Some(class) if PLATFORM_CLASSES.contains(&class) => Some(PLATFORM),
            Some(class) if APP_CLASSES.contains(&class) => Some(APP),
            Some(_) => None,
        }
    }

    /// Its known type, unless a subclass of that has changed how it finds classes.
    pub fn known_type(&self) -> Option<&'static LoaderType> {
        let known = self.description.loader_type()?;
        let mut subclasses = self.loader.class_chain.iter().take_while(|class| !known.classes.contains(&&*class.name));
        (!subclasses.any(|class| class.declares_load_class || class.declares_find_class)).then_some(known)
    }

    /// Its routes, unless a subclass may have changed them.
    pub fn links(&self) -> Option<&Links> {
        self.description.links.as_ref().filter(|_| self.known_type().is_some())
    }

    /// As far as its class tells, without the configuration files or its routes.
    pub fn policy(&self) -> Policy {
        let changes_the_order =
            |class: &LoaderClass| class.declares_load_class && !PARENT_FIRST_CLASSES.contains(&&*class.name);
        match self.description.policy.clone().filter(|_| self.known_type().is_some()) {
            Some(policy) => policy,
            None if self.loader.class_chain.iter().any(changes_the_order) => Policy::Custom { parent_first: false },
            None if self.searches_only_its_urls() || self.only_delegates() => Policy::ParentFirst,
            None => Policy::Custom { parent_first: true },
        }
    }

    /// True for a loader that has no way to find a class, and has defined none. OSGi puts one above its bundles.
    fn only_delegates(&self) -> bool {
        let is_a_frameworks =
            |class: &str| ["org.eclipse.osgi.", "java.security."].iter().any(|it| class.starts_with(it));
        self.groups.is_empty()
            && self.loader.urls.is_none()
            && !self.loader.overrides_find_class()
            && self.loader.class_name().is_some_and(is_a_frameworks)
    }

    pub fn searches_only_its_urls(&self) -> bool {
        let is_url_loader = self.loader.is_a(URL_LOADER) || self.builtin_id() == Some(APP);
        is_url_loader && self.loader.urls.is_some() && !self.loader.overrides_find_class()
    }

    /// True if a `URLClassPath` is its one list of roots, so that it has no root which is not listed.
    pub fn lists_all_roots(&self) -> bool {
        let keeps_another_list = self.description.delegate.is_some() || !self.description.roots.is_empty();
        self.loader.urls.is_some() && !keeps_another_list
    }

    /// Its listed roots, then the code sources of its classes. They may repeat.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.listed.iter().map(|(source, _)| source).chain(self.groups.iter().flat_map(|group| &group.source))
    }

    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let listed = self.listed.iter_mut().map(|(source, _)| source);
        listed.chain(self.groups.iter_mut().flat_map(|group| &mut group.source))
    }
}

fn group_classes<'a>(jvm: &Jvm<'a>, classes: Range<usize>) -> Vec<ClassGroup<'a>> {
    let mut groups: Vec<ClassGroup> = Vec::new();
    let mut positions = HashMap::default();
    for index in classes {
        let class = &jvm.snapshot.classes[index];
        // A hidden class only borrows the code source of its host.
        let location = class.code_source.as_deref().filter(|_| !class.is_hidden);
        let location = location.map(|location| code_source::without_class_file(location, &jvm.names[index]));
        let (module, is_hidden) = (class.module.as_deref(), class.is_hidden);
        let position = *positions.entry((location, module, is_hidden)).or_insert_with(|| {
            groups.push(ClassGroup { location, module, source: None, classes: Vec::new(), is_hidden });
            groups.len() - 1
        });
        groups[position].classes.push(index);
    }
    groups.sort_by_key(|group| (group.location, group.module));
    groups
}

/// A loader's own code may name a folder without the final slash.
fn as_it_is(jvm: &Jvm, source: Source) -> Source {
    match source {
        Source::Jar(path) if jvm.host.disk().is_folder(&path) => Source::Folder(path),
        source => source,
    }
}

/// The file behind a URL that names none: one that the loader's type suggests, or an open file of the same name.
fn search_for(jvm: &Jvm, known: Option<&LoaderType>, location: &str, classes: &[usize]) -> Option<Source> {
    let suggested = known.map(|known| (known.locate)(jvm.host, jvm.process, location)).unwrap_or_default();
    let name = url::decode(location.trim_end_matches(['/', '!']).rsplit('/').next().unwrap_or_default());
    let namesakes = jvm.process.open_files.iter().filter(|file| !file.is_deleted && file.path.ends_with(&name));
    let mut candidates = suggested.into_iter().chain(namesakes.map(|file| Source::Jar(file.path.clone())));
    candidates.find(|source| {
        jvm.host.library.list(source).is_ok() && contents::compare(jvm, source, classes) != contents::Match::Differs
    })
}
