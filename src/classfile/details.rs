//! What only a few checks ask about a method. It is read on demand, since few methods are ever asked about.

use super::assignments::{Receiver, receivers};
use super::bytes::Malformed;
use super::class::{ClassFile, Declaration};
use super::lookups::{Lookups, lookups};
use super::operands::{calls_cast_to, checked_version, passes_only_null};
use crate::model::jdk_changes::{SET_SECURITY_MANAGER, URL_CLASS_LOADER};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MethodDetails {
    pub lookups: Lookups,
    /// The names of the calls whose results it casts to `URLClassLoader`.
    pub cast_to_url_loader: Vec<String>,
    /// True if it calls `setSecurityManager`, and always with `null`.
    pub only_clears_security_manager: bool,
    /// The members that it uses on objects of other classes than its own.
    pub receivers: Vec<Receiver>,
    /// The numbers that it passes to a library's version check.
    pub checked_version: Vec<u16>,
}

impl MethodDetails {
    pub fn of(class: &ClassFile, method: &Declaration) -> Result<Self, Malformed> {
        Ok(Self {
            lookups: lookups(class, method)?,
            cast_to_url_loader: calls_cast_to(class, method, URL_CLASS_LOADER)?,
            only_clears_security_manager: passes_only_null(class, method, SET_SECURITY_MANAGER.method)?,
            receivers: receivers(class, method)?,
            checked_version: checked_version(class, method)?,
        })
    }
}
