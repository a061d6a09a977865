//! What an `UnsatisfiedLinkError` says, in the wordings of the JVM, the system's loader and common libraries.

use super::problem::after;
use super::{Member, words};
use crate::model::platform::{Platform, is_native_library, library_stem};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NativeProblem {
    /// As `library_stem` gives it. Empty if the message names none.
    pub library: String,
    pub failure: NativeFailure,
    /// What the message says of the JVM's own platform.
    pub platform: Platform,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum NativeFailure {
    NotFound,
    /// The file was found, and is for another processor.
    OtherProcessor,
    InAnotherLoader,
    /// It needs this library of the system, or this version of one.
    Needs(String),
    /// Its folder is mounted `noexec`.
    NotExecutable,
    /// No loaded library implements this method.
    Unbound(Member),
}

impl NativeProblem {
    pub(super) fn of(message: &str) -> Self {
        let mut files = words(message).filter(|word| is_native_library(word) || word.contains(".so."));
        let first = files.next();
        let named = after(message, "no ").filter(|_| message.contains(" in java.library.path"));
        let name = named.or(first).or_else(|| ["library: ", "library '"].iter().find_map(|mark| after(message, mark)));
        let says = |marks: &[&str]| marks.iter().any(|mark| message.contains(mark));
        let needed = || after(message, ": version ").or_else(|| files.find(|&file| Some(file) != first));
        let failure = if says(&["loaded in another classloader"]) {
            NativeFailure::InAnotherLoader
        } else if says(&["wrong ELF class", "invalid ELF header", "incompatible architecture", " on a "]) {
            NativeFailure::OtherProcessor
        } else if says(&["failed to map segment"]) {
            NativeFailure::NotExecutable
        } else if let Some(needed) =
            says(&["cannot open shared object", "Error loading shared", "' not found"]).then(needed).flatten()
        {
            NativeFailure::Needs(needed.to_owned())
        } else if let Some(method) = Member::method(message).filter(|_| name.is_none()) {
            NativeFailure::Unbound(method)
        } else {
            NativeFailure::NotFound
        };
        // What was not found was sought under the name of the JVM's platform.
        let platform = match (message.split_once(" on a ").or_else(|| message.split_once(" need ")), &failure) {
            (Some((_, own)), _) => Platform::named_in(own),
            (None, NativeFailure::NotFound) => Platform::named_in(name.unwrap_or_default()),
            _ => Platform::default(),
        };
        Self { library: name.map(library_stem).unwrap_or_default(), failure, platform }
    }
}
