//! A scenario's files in memory, and the JVM that runs on them.

use super::StepError;
use crate::files::MemoryFiles;
use crate::scenario::{self, MODEL_RELEASES, ScenarioError, model_jdk};
use crate::setup::{JdkChoice, Request, Target};
use crate::world::{WhatIfs, World};
use std::sync::{Arc, LazyLock};

/// The path at which the in-memory files appear. Nothing is read from the disk there.
pub(super) const MOUNT: &str = "/demo";

#[derive(Debug, Clone)]
pub struct InMemoryTarget {
    /// The text from which the files were built.
    pub scenario: Arc<str>,
    pub files: Arc<MemoryFiles>,
    pub java: u16,
    /// A `java` command line, or a path.
    pub target: String,
    pub what_ifs: WhatIfs,
}

/// Files that were built twice count as different.
impl PartialEq for InMemoryTarget {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
            && (self.java, &self.target, &self.what_ifs) == (other.java, &other.target, &other.what_ifs)
    }
}

/// The scenario's files, and a model of each JDK.
fn files_of(text: &str) -> Result<Arc<MemoryFiles>, ScenarioError> {
    static JDKS: LazyLock<MemoryFiles> =
        LazyLock::new(|| scenario::in_memory(MOUNT, MODEL_RELEASES.into_iter().flat_map(model_jdk).collect()));
    let mut files = scenario::in_memory(MOUNT, scenario::build(text)?);
    files.files.extend(JDKS.files.iter().cloned());
    Ok(Arc::new(files))
}

impl InMemoryTarget {
    pub fn new(scenario: &str, java: u16, target: &str) -> Result<Self, ScenarioError> {
        Ok(Self { scenario: scenario.into(), ..Self::of_files(files_of(scenario)?, java, target) })
    }

    pub fn of_files(files: Arc<MemoryFiles>, java: u16, target: &str) -> Self {
        Self { scenario: "".into(), files, java, target: target.to_owned(), what_ifs: WhatIfs::default() }
    }

    /// The same JVM, on other files.
    pub fn with_scenario(&self, scenario: &str) -> Result<Self, ScenarioError> {
        Ok(Self { what_ifs: self.what_ifs.clone(), ..Self::new(scenario, self.java, &self.target)? })
    }

    /// Loads the target, and applies the what-ifs.
    pub(crate) fn world(&self) -> Result<World, StepError> {
        let request = self.request()?;
        let world = World::load(&request, &request.library())?;
        let mut world = world.with_what_ifs(&self.what_ifs, &request.folder)?;
        // A folder's label includes its parent folder, but a lesson never mentions the mount point.
        let mount = format!("{}/", MOUNT.trim_start_matches('/'));
        for root in &mut world.roots {
            root.label = root.label.strip_prefix(&mount).unwrap_or(&root.label).to_owned();
        }
        Ok(world)
    }

    /// The target, if it is a `java` command line.
    pub fn command(&self) -> Option<&str> {
        self.target.starts_with("java ").then_some(&self.target)
    }

    pub fn request(&self) -> Result<Request, StepError> {
        if !MODEL_RELEASES.contains(&self.java) {
            return Err(StepError::UnknownJava);
        }
        let words = self.target.split_whitespace().map(str::to_owned);
        let target = match self.command() {
            Some(_) => Target::Command(words.collect()),
            None => Target::Paths(words.map(Into::into).collect()),
        };
        let jdk = JdkChoice::Home(format!("jdk-{}", self.java).into());
        Ok(Request { target, jdk, folder: MOUNT.into(), files: Some(self.files.clone()), ..Request::default() })
    }
}
