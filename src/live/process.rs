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
pub(super) fn find_library(maps: impl BufRead) -> Result<Address, ReadError> {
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
