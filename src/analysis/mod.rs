//! Questions that take more than one walk: duplicates, linkage, findings, explanations.
//!
//! Every winner here comes from `resolve`.

pub mod advice;
pub mod answer;
pub mod apis;
pub mod changes;
pub mod check;
pub mod code;
pub mod compare;
pub mod config_files;
mod conflicts;
pub mod contest;
pub mod coverage;
pub mod dependencies;
pub mod diagnosis;
pub mod diagnostic;
pub mod duplicates;
pub mod explain;
pub mod fix;
mod hosts;
mod interpret;
pub mod inventory;
pub mod launch;
pub mod likeness;
pub mod misses;
pub mod profiles;
pub mod properties;
pub mod relevant;
pub mod replaced_providers;
mod rivals;
pub mod services;
pub mod unused;
mod upgrade;
pub mod uses;
pub mod verify;
pub mod wording;

pub use interpret::interpret;
