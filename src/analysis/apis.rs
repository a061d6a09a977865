//! The table of APIs that need an implementation, in terms of artifacts.

use crate::facts::Artifact;
pub use crate::model::frameworks::apis::*;

impl Api {
    pub fn usual_library(&self) -> Option<Artifact> {
        let Usual::Library([group, name, _]) = self.usual else { return None };
        Some(Artifact { group: Some(group.into()), name: name.into(), version: None })
    }
}
