//! The questions that every kind of target answers.

use super::error::SetupError;
use super::host::Host;
use super::launch::Launch;
use crate::model::Spec;
use std::path::Path;

pub struct Container {
    /// What `--as` takes: its name, then any aliases.
    pub names: &'static [&'static str],
    /// Whether this file or folder is one. Only a quick look, since every container is asked in turn.
    pub is_at: fn(&Host, &Path) -> bool,
    /// The JVM that its start script would start. It may change the environment, as that script would.
    pub launch: fn(&mut Host, &Path) -> Result<Launch, SetupError>,
    /// `None` where the main class alone tells which loaders follow.
    pub loaders: Option<Loaders>,
}

pub struct Loaders {
    /// Whether a JVM with this main class, as `a/b/C`, runs the container.
    pub is_main: fn(&str) -> bool,
    /// Adds its loaders below the JVM's three, picks the initiating loaders, and marks the roots that ship with it.
    pub add: fn(&Host, &Launch, &mut Spec) -> Result<(), SetupError>,
}
