//! Links classes as the JVM does, resolving each reference once for each loader, and finds the reachable code.
//!
//! It reports which references fail and how surely they run. `analysis` decides their severity.

mod broken;
mod callers;
mod configuration;
mod delta;
mod hierarchy;
mod incremental;
mod linker;
mod links;
mod observed;
mod progress;
mod reach;
mod referrers;
mod resolution;
mod resolved;
mod roles;
mod selection;
#[cfg(test)]
mod tests;
mod trial;
mod verifier;

pub use broken::{BrokenLink, CodeLocation, LinkFailure, subject};
pub use callers::Caller;
pub use delta::Delta;
pub use hierarchy::Lookup;
pub use incremental::newly_broken;
pub use linker::Linker;
pub use links::{Links, is_required_lookup, live_classes};
pub use progress::{Phase, Progress};
pub use reach::{Found, Likelihood, Reach, Reached, Stage};
pub use roles::{Role, Roles, is_fat_jar};
pub use trial::{Relinked, Trial, links_alike};
