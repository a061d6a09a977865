//! Links classes as the JVM does, each reference once for each loader, and follows what runs.
//!
//! It tells what fails and how surely that is reached. What that is worth is for `analysis`.

mod broken;
mod configuration;
mod hierarchy;
mod linker;
mod links;
mod progress;
mod reach;
mod referrers;
mod resolution;
mod roles;
#[cfg(test)]
mod tests;
mod trial;
mod verifier;

pub use broken::{BrokenLink, LinkFailure, Place, subject};
pub use hierarchy::Lookup;
pub use linker::Linker;
pub use links::{Links, insists_on, live_classes};
pub use progress::{Phase, Progress};
pub use reach::{Found, Likelihood, Reach, Reached, Stage};
pub use roles::{Role, Roles};
pub use trial::{Relinked, Trial, links_alike};
