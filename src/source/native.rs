//! The platforms that a JDK and a native library were built for.

use super::{EntryId, Library, Listing};
use crate::model::platform::{Platform, Processor, System};
use std::path::Path;

/// A larger library is judged by its name alone, since an entry is inflated whole.
const MAX_BYTES_READ: u32 = 8 << 20;
const ELF_HEADER_BYTES: u64 = 20;

impl Listing {
    /// What the header of a native library says. Only ELF files are read.
    pub fn processor_of(&self, entry: EntryId) -> Option<Processor> {
        if let Some(captured) = self.captured() {
            return captured.processors.get(&entry).copied();
        }
        let is_readable = self.name(entry).ends_with(".so") && self.size(entry) <= MAX_BYTES_READ;
        Platform::of_elf(&is_readable.then(|| self.read(entry).ok())??)?.processor
    }
}

impl Library {
    /// By the JDK's `release` file, or else by the header of its launcher.
    pub fn platform_of_jdk(&self, home: &Path) -> Platform {
        if let Some(captured) = self.captured_host() {
            return captured.jdk_platform;
        }
        let release = self.files.text(&home.join("release")).unwrap_or_default();
        let settings: Vec<&str> = release.lines().filter(|line| line.starts_with("OS_")).collect();
        let launcher = self.files.open(&home.join("bin/java"));
        let header = launcher.and_then(|launcher| launcher.read(0, ELF_HEADER_BYTES, ELF_HEADER_BYTES)).ok();
        let of_launcher = header.and_then(|header| Platform::of_elf(&header));
        let of_launcher = of_launcher.map(|found| Platform { system: Some(System::Linux), ..found });
        Platform::named_in(&settings.join(" ")).or(of_launcher.unwrap_or_default())
    }
}
