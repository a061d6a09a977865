//! A Linux process's memory, through `/proc`.

use super::error::{Denial, ReadError};
use super::memory::{Address, Block, Memory};
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

/// A process that has loaded HotSpot.
///
/// The open file stays tied to this process, even if its id is given to another.
pub struct Process {
    memory: File,
    is_gone: Cell<bool>,
    /// Where the start of `libjvm.so` is mapped.
    pub library: Address,
}

impl Process {
    pub fn open(pid: u32) -> Result<Self, ReadError> {
        let explain = |error: io::Error| match error.kind() {
            ErrorKind::PermissionDenied => ReadError::Denied(denial(pid)),
            _ => ReadError::Gone,
        };
        let memory = File::open(format!("/proc/{pid}/mem")).map_err(explain)?;
        let maps = File::open(format!("/proc/{pid}/maps")).map_err(explain)?;
        let library = find_library(BufReader::new(maps))?;
        Ok(Self { memory, is_gone: Cell::new(false), library })
    }
}

impl Memory for Process {
    fn read_block(&self, address: u64, block: &mut Block) -> bool {
        match self.memory.read_at(block, address) {
            // An unmapped address gives an error. Only a process without memory gives nothing.
            Ok(0) => {
                self.is_gone.set(true);
                false
            }
            Ok(length) => length == block.len(),
            Err(_) => false,
        }
    }

    fn wait(&self, time: Duration) {
        std::thread::sleep(time);
    }

    fn is_gone(&self) -> bool {
        self.is_gone.get()
    }
}

/// Finds HotSpot in the text of `/proc/PID/maps`.
fn find_library(maps: impl BufRead) -> Result<Address, ReadError> {
    let mut outcome = Err(ReadError::Gone);
    for line in maps.split(b'\n') {
        let line = line.map_err(|_| ReadError::Gone)?;
        let line = String::from_utf8_lossy(&line);
        let file_name = line.rsplit_once('/').map_or("", |(_, name)| name);
        // OpenJ9 has a libjvm.so too.
        if file_name.starts_with("libj9vm") {
            return Err(ReadError::OpenJ9);
        }
        if outcome.is_err() {
            // An upgrade leaves such names as `libjvm.so (deleted)` and `libjvm.so;5f3a9c01 (deleted)`.
            let start = file_name.starts_with("libjvm.so").then(|| start_of_file(&line)).flatten();
            outcome = start.ok_or(ReadError::NotJvm);
        }
    }
    outcome
}

/// The address of a mapping, if it maps the start of its file.
fn start_of_file(mapping: &str) -> Option<Address> {
    let mut columns = mapping.split(' ');
    let (start, _) = columns.next()?.split_once('-')?;
    let offset = u64::from_str_radix(columns.nth(1)?, 16).ok()?;
    u64::from_str_radix(start, 16).ok().filter(|_| offset == 0).map(Address)
}

fn denial(pid: u32) -> Denial {
    let owner = |process: &str| fs::metadata(format!("/proc/{process}")).map(|folder| folder.uid()).ok();
    let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let user = owner("self");
    match scope.trim() {
        "3" => Denial::Nobody,
        _ if user == Some(0) => Denial::NoCapability,
        "1" | "2" => Denial::RootOnly,
        _ if user != owner(&pid.to_string()) => Denial::OtherUser,
        _ => Denial::NoCapability,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hotspot_is_found_by_the_start_of_its_library() {
        let mapping =
            |start: u64, offset: u64, file: &str| format!("{start:x}-ffff r--p {offset:08x} fe:00 12   {file}\n");
        let launcher = mapping(0x1000, 0, "/opt/jdk/bin/java");
        let with = |file: &str| launcher.clone() + &mapping(0x2000, 0, file) + &mapping(0x3000, 0x1000, file);
        for (maps, expected, why) in [
            (with("/opt/my jdk/lib/server/libjvm.so"), Ok(Address(0x2000)), "a path may have spaces"),
            (with("/jdk/libjvm.so (deleted)"), Ok(Address(0x2000)), "the library was deleted"),
            (with("/jdk/libjvm.so;5f3a9c01 (deleted)"), Ok(Address(0x2000)), "rpm replaced the library"),
            (with("/jdk/libjvmcicompiler.so"), Err(ReadError::NotJvm), "another library has a similar name"),
            (with("/j9/libjvm.so") + &mapping(0x4000, 0, "/j9/libj9vm29.so"), Err(ReadError::OpenJ9), "it is OpenJ9"),
            (String::new(), Err(ReadError::Gone), "a process that has exited maps nothing"),
        ] {
            assert_eq!(find_library(maps.as_bytes()), expected, "{why}");
        }
    }
}
