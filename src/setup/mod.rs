//! From what the user pointed at to a `Spec`. Reads configuration and runs none of it.
//!
//! Every target becomes a `Launch`, the options of one JVM. A `Container` then adds the loaders that the
//! launch goes on to make.

mod archives_below;
mod captured;
mod class_path;
mod config;
mod container;
mod containers;
mod conventions;
mod descriptors;
mod detect;
mod enterprise;
mod error;
mod extent;
mod framework_properties;
mod host;
mod image;
mod installed;
mod jdk;
mod jdk8;
mod jvm;
mod launch;
mod launcher;
mod live;
mod lookalike;
mod modules;
mod own_loaders;
mod packed;
pub mod process;
mod project;
mod request;
mod unplaced;
mod unread;

pub use containers::kinds;
pub use error::{JdkFault, Lookalike, Part, ProcessFault, SetupError, TreeFault};
pub use installed::installed_jdks;
pub use live::fingerprint::Fingerprint;
pub use live::load_log::LoggedClass;
pub use request::{JdkChoice, MemoryUse, Request, Target, environment_of};

use crate::files::Files;
use crate::model::{APP, Origin, Policy, Root, Spec};
use crate::source::Library;
use host::Host;
use launch::Launch;
use std::sync::Arc;

impl Request {
    /// An empty library on the file system that the target sees.
    pub fn library(&self) -> Arc<Library> {
        Arc::new(Library::new(match (&self.target, &self.files) {
            (Target::Process(pid), _) => process::disk(*pid),
            (_, Some(files)) => Files::with_memory(files.clone()),
            _ => Files::default(),
        }))
    }

    pub fn spec(&self, library: &Library) -> Result<Spec, SetupError> {
        let host = Host::new(library, self);
        let mut spec = match &self.target {
            Target::Here => detect::here(&host)?,
            Target::Paths(paths) => captured::spec(&host, paths)?.map_or_else(|| detect::paths(&host, paths), Ok)?,
            Target::ClassPath(text) => {
                containers::start(&host, Launch::of_roots(class_path::from_option(&host, text)?))?
            }
            Target::Command(words) => containers::start(&host, launcher::read(&host, words)?)?,
            Target::Process(pid) => Spec { pid: Some(*pid), ..process::spec(&host, *pid)? },
            Target::Built(builds) => project::of_builds(&host, builds)?,
        };
        if !self.jobs.is_empty()
            && spec.loaders.iter().flat_map(|loader| &loader.roots).all(|root| root.why != Origin::Job)
        {
            return Err(SetupError::JobWithoutHome);
        }
        if let Some(log) = &self.load_log {
            live::load_log::add(&host, log, &mut spec);
        }
        for path in &self.spares {
            host.existing(&host.path(path))?;
            spec.spares.insert(path.clone(), host.source(&host.path(path)));
        }
        for (loader, path) in &self.added {
            host.existing(&host.path(path))?;
            let id = spec.loader_named(loader).unwrap_or(APP);
            spec.loaders[id].roots.push(Root::new(host.source(&host.path(path)), Origin::Added));
        }
        library.set_extent(extent::of(&host, &spec));
        unread::admit(&library.files, &mut spec);
        Ok(spec)
    }

    /// What to say of a target that has no class in a loader that is modelled.
    pub fn nothing_to_check(&self, spec: &Spec, library: &Library) -> SetupError {
        let host = Host::new(library, self);
        let path = match &self.target {
            Target::Paths(paths) => paths.first().map(|path| host.path(path)),
            Target::Here => Some(self.folder.clone()),
            _ => None,
        };
        let looks_like = match &path {
            _ if spec.loaders.iter().any(|loader| loader.policy == Policy::Unplaced) => Lookalike::UnknownLoaders,
            Some(path) => lookalike::of_classless(&host, path),
            None => Lookalike::NoClasses,
        };
        SetupError::NothingToCheck { path, looks_like }
    }
}
