//! The answer for one name: its walk, its copies and its contents.

pub mod class;
pub mod contents;
pub mod diff;
pub mod frameworks;
pub mod launch;
pub mod loader_code;
pub mod picture;
pub mod routes;
pub mod search;
pub mod steps;
pub mod syntax;
pub mod verify;
pub mod walk;
