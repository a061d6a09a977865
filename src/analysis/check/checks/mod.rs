//! The registry. Each check is one module, with its documentation, example, detection, message and fix.

use super::{Check, FindingKind};

pub mod changed_on_disk;
mod defined_twice;
pub mod different_code;
pub mod failed_initializer;
pub mod fat_jar_loss;
mod hidden_by_jdk;
mod javax_servlet;
pub mod jdk_change;
pub mod launch;
pub mod leaked_loader;
mod library_conflicts;
pub mod linkage;
pub mod native_library;
pub mod packages;
pub mod providers;
mod replaced_provider;
mod servlet_api;
mod shadowed_config;
mod two_versions;
mod unusable_roots;

/// Findings of equal severity and urgency are listed in this order.
pub static CHECKS: &[&Check] = &[
    &launch::CHECK,
    &unusable_roots::CHECK,
    &changed_on_disk::CHECK,
    &failed_initializer::CHECK,
    &leaked_loader::CHECK,
    &javax_servlet::CHECK,
    &servlet_api::CHECK,
    &library_conflicts::CHECK,
    &fat_jar_loss::CHECK,
    &linkage::CHECK,
    &jdk_change::CHECK,
    &native_library::CHECK,
    &packages::CHECK,
    &providers::CHECK,
    &replaced_provider::CHECK,
    &shadowed_config::CHECK,
    &two_versions::CHECK,
    &different_code::CHECK,
    &defined_twice::CHECK,
    &hidden_by_jdk::CHECK,
];

pub fn all_kinds() -> impl Iterator<Item = &'static FindingKind> {
    CHECKS.iter().flat_map(|check| check.kinds).copied()
}

pub(in crate::analysis) use hidden_by_jdk::HIDDEN_BY_JDK;
