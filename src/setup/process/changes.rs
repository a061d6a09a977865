//! Whether a path may lead to another file than it did when a process started.
//!
//! A modification time proves nothing, since `cp -p` and `tar` set it. The time of an inode's last change cannot be
//! set, so one from before the start proves that the file is untouched. A later one is only a reason to look closer:
//! servers write files as they start.

use super::running::{Inode, Process};
use crate::files::Files;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A start time is known to a hundredth of a second, and a file's times to a tick of the kernel's clock.
const CLOCK_SLACK: Duration = Duration::from_millis(50);

/// What happened to a path after the start, mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    None,
    /// A folder on the path may have been renamed into place. More often, a file was only created in it.
    Nearby,
    /// The file, or a link on the path, was written, moved or deleted.
    Direct,
}

impl Process {
    pub fn activity(&self, disk: &Files, path: &Path) -> Activity {
        let Some(file) = self.metadata(disk, path) else { return Activity::Direct };
        if self.has_changed(&file) {
            return Activity::Direct;
        }
        if self.holds(Inode::of(&file)) {
            return Activity::None;
        }
        let real = disk.canonical(path);
        let steps = path.ancestors().chain(real.ancestors().filter(|_| real != path));
        steps.map(|step| self.activity_of_step(disk, step)).max().unwrap_or(Activity::None)
    }

    /// Putting anything in place changes both it and its folder.
    fn activity_of_step(&self, disk: &Files, step: &Path) -> Activity {
        let (Some(folder), Some(name)) = (step.parent(), step.file_name()) else { return Activity::None };
        let folder = self.real_on_host(disk, folder);
        let is_new = |metadata: &Metadata| self.has_changed(metadata);
        match folder.join(name).symlink_metadata() {
            Ok(own) if !is_new(&own) || folder.metadata().is_ok_and(|folder| !is_new(&folder)) => Activity::None,
            Ok(own) if own.is_dir() => Activity::Nearby,
            _ => Activity::Direct,
        }
    }

    /// Of the file that the path leads to now.
    pub fn metadata(&self, disk: &Files, path: &Path) -> Option<Metadata> {
        self.real_on_host(disk, path).metadata().ok()
    }

    pub fn real_on_host(&self, disk: &Files, path: &Path) -> PathBuf {
        self.on_host(&disk.canonical(path))
    }

    /// Whether the file was written, moved or created after the start.
    pub fn has_changed(&self, file: &Metadata) -> bool {
        self.is_since_start(changed(file))
    }

    pub fn is_since_start(&self, time: Option<SystemTime>) -> bool {
        time.zip(self.started).is_some_and(|(time, started)| time > started + CLOCK_SLACK)
    }
}

#[cfg(unix)]
fn changed(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_epoch = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_epoch)
}

#[cfg(not(unix))]
fn changed(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}
