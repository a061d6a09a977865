//! What a class-load log says was loaded, for any target.
//!
//! A log gives each class's code source, but not its loader. The class is credited to the first loader that has that
//! root. The log may be from another host, so a root is also recognised by its file name.

use super::code_source;
use super::record::internal_name;
use crate::model::name::package_of;
use crate::model::{
    APP, ClassState, LoadedClass, LoaderId, Observed, ObservedIn, ObservedLoader, ObservedRoot, Opener, Origin, Policy,
    Root, Source, Spec,
};
use crate::setup::class_path;
use crate::setup::host::Host;
use crate::source::Key;
use foldhash::HashMap;
use oxc_index::{IndexVec, index_vec};
use std::sync::Arc;

const SHARED_ARCHIVE: &str = "shared objects file";
/// The loader for the jars that the log names and that the target lacks.
const UNKNOWN_LOADER: &str = "unknown";

/// One line of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoggedClass {
    /// With dots or slashes.
    pub name: Box<str>,
    /// As the log has it. It may hold a URL's password, so it is never shown as it is.
    pub source: Arc<str>,
    pub is_hidden: bool,
}

pub fn add(host: &Host, log: &[LoggedClass], spec: &mut Spec) {
    let mut reader = LogReader::new(host, spec);
    let mut classes: HashMap<(Box<str>, LoaderId), LoadedClass> = HashMap::default();
    let mut last_loader: HashMap<Box<str>, LoaderId> = HashMap::default();
    for logged in log {
        let name = internal_name(&logged.name);
        let place = if logged.is_hidden { None } else { reader.place(&name, &logged.source, spec) };
        // A generated class is defined beside the class that it is named after.
        let host_loader = || last_loader.get(name.split('$').next()?).copied();
        let Some(loader) = place.map(|(loader, _)| loader).or_else(host_loader) else { continue };
        last_loader.insert(name.clone(), loader);
        let class = LoadedClass {
            name: name.clone(),
            loader,
            root: place.map(|(_, root)| root),
            state: ClassState::Loaded,
            on_disk: None,
            is_hidden: logged.is_hidden,
            resolved: None,
        };
        // A log may hold several runs, and the last counts.
        classes.insert((name, loader), class);
    }
    let mut loaders = reader.loaders;
    spec.initiators.iter().for_each(|&initiator| loaders[initiator].is_application = true);
    spec.observed = Some(Arc::new(Observed::new(ObservedIn::LoadLog, loaders, classes.into_values().collect())));
}

struct LogReader<'a> {
    host: &'a Host<'a>,
    /// Every root, with those that manifests name, in the order of their loaders.
    roots: Vec<(LoaderId, Source)>,
    /// For each source that the log has named, the positions in `roots` that it may stand for.
    candidates: HashMap<Box<str>, Vec<usize>>,
    /// For each of `roots`, its position among its loader's observed roots.
    observed_positions: HashMap<usize, u32>,
    loaders: IndexVec<LoaderId, ObservedLoader>,
}

impl<'a> LogReader<'a> {
    fn new(host: &'a Host<'a>, spec: &Spec) -> Self {
        let mut roots = Vec::new();
        for (id, loader) in spec.loaders.iter_enumerated() {
            let all = loader.roots.iter().cloned().chain(class_path::named_by_manifests(host, &loader.roots));
            roots.extend(all.map(|root| (id, root.source)));
        }
        let loaders = index_vec![ObservedLoader::default(); spec.loaders.len()];
        Self { host, roots, candidates: HashMap::default(), observed_positions: HashMap::default(), loaders }
    }

    /// The loader and the observed root. `None` for a generated class.
    fn place(&mut self, class: &str, logged: &str, spec: &mut Spec) -> Option<(LoaderId, u32)> {
        let logged = code_source::without_class_file(logged, class);
        if !self.candidates.contains_key(logged) {
            let candidates = self.candidates_for(logged, spec);
            self.candidates.insert(logged.into(), candidates);
        }
        let may_hold = |index: &&usize| match &self.roots[**index].1 {
            Source::Module { name, .. } => {
                let module = spec.modules.iter().find(|module| module.name == *name);
                module.is_some_and(|module| module.packages.contains(package_of(class))) && self.has(**index, class)
            }
            _ => self.has(**index, class),
        };
        let index = *self.candidates[logged].iter().find(may_hold)?;
        let (loader, source) = &self.roots[index];
        let roots = &mut self.loaders[*loader].roots;
        let position = *self.observed_positions.entry(index).or_insert_with(|| {
            roots.push(ObservedRoot::unchanged(source.clone()));
            roots.len() as u32 - 1
        });
        Some((*loader, position))
    }

    /// A root that cannot be read here is taken at the log's word.
    fn has(&self, root: usize, class: &str) -> bool {
        match self.host.library.list(&self.roots[root].1) {
            Ok(listing) => listing.variants(Key::class(class)).next().is_some(),
            Err(_) => !crate::model::name::looks_generated(class),
        }
    }

    fn candidates_for(&mut self, logged: &str, spec: &mut Spec) -> Vec<usize> {
        let matching = |fits: &dyn Fn(LoaderId, &Source) -> bool| -> Vec<usize> {
            (0..self.roots.len()).filter(|&index| fits(self.roots[index].0, &self.roots[index].1)).collect()
        };
        if logged.starts_with(SHARED_ARCHIVE) {
            return matching(&|loader, source| loader <= APP && self.host.library.list(source).is_ok());
        }
        if logged.starts_with("jrt:/") {
            return matching(&|_, source| source.to_string() == logged);
        }
        // For a class without a code source, the JVM names the class or the loader that defined it.
        if !(logged.contains(['/', '\\']) || logged.ends_with(".jar")) || logged.contains("/0x") {
            return Vec::new();
        }
        let named = code_source::to_source(logged, &self.host.folder);
        let real = |source: &Source| {
            source.path().map_or(source.clone(), |path| source.moved_to(&self.host.library.real_path(path))).to_string()
        };
        let named_path = named.as_ref().map(real);
        // Tomcat names the WAR alone for the classes in it.
        let is_same = |source: &Source| {
            let whole = source.path().filter(|_| !source.is_jar()).map(|archive| Source::Jar(archive.into()));
            [Some(source), whole.as_ref()].into_iter().flatten().any(|source| Some(real(source)) == named_path)
        };
        let mut candidates = matching(&|_, source| is_same(source));
        if candidates.is_empty() {
            let shared = |source: &Source| shared_ending(&source.to_string(), named_path.as_deref().unwrap_or(logged));
            let longest = self.roots.iter().map(|(_, source)| shared(source)).max().unwrap_or(0);
            // A file that is here, and is another, is not that root under another path.
            let is_other = |source: &Source| {
                let listed = named.as_ref().and_then(|named| self.host.library.list(named).ok());
                let own = self.host.library.list(source).ok();
                source.is_jar() && listed.zip(own).is_some_and(|(listed, own)| !listed.has_same_bytes(&own))
            };
            candidates = matching(&|_, source| longest > 0 && shared(source) == longest && !is_other(source));
        }
        if candidates.is_empty() && (spec.jdk.is_some() || !logged.contains("/jre/lib/")) {
            candidates.push(self.add_unknown_root(named.unwrap_or_else(|| Source::remote(logged)), spec));
        }
        candidates
    }

    fn add_unknown_root(&mut self, source: Source, spec: &mut Spec) -> usize {
        let source = match source {
            Source::Jar(path) => self.host.source_as_named(&path),
            source => source,
        };
        let loader = spec.loader_named(UNKNOWN_LOADER).unwrap_or_else(|| {
            self.loaders.push(ObservedLoader::default());
            spec.add_loader(UNKNOWN_LOADER, APP, Policy::Custom { parent_first: false }, Vec::new())
        });
        let root = Root::new(source.clone(), Origin::layout("named by the log")).opened_by(Opener::Container);
        spec.loaders[loader].roots.push(root);
        self.roots.push((loader, source));
        self.roots.len() - 1
    }
}

/// How many parts two paths share at their ends. A WAR counts as the folder that it is unpacked to.
fn shared_ending(one: &str, other: &str) -> usize {
    fn parts(path: &str) -> impl Iterator<Item = &str> {
        let parts = path.rsplit(['/', '\\']).map(|part| part.trim_end_matches('!').trim_end_matches(".war"));
        parts.filter(|part| !part.is_empty())
    }
    parts(one).zip(parts(other)).take_while(|(one, other)| one == other).count()
}
