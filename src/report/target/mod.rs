//! What a target consists of: its loaders and roots, what it has loaded, and what was read of it.

pub mod build;
pub mod coverage;
pub mod inventory;
pub mod loaded;
pub mod observed;
pub mod processes;
mod routes;
pub mod tree;
pub mod unused;
pub mod uses;
pub mod which_library;
