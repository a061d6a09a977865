//! Reads a whole class-load log.

use super::{ClassLoad, for_each_line};
use crate::setup::LoggedClass;
use foldhash::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

/// How far from the end of a log its last line break is looked for.
const TAIL_BYTES: u64 = 8 << 10;

/// The classes that a log names, in its order.
pub fn logged_classes(log: impl Read) -> io::Result<Vec<LoggedClass>> {
    let mut classes = Vec::new();
    let mut sources: HashSet<Arc<str>> = HashSet::default();
    for_each_line(log, |line| {
        let Some(load) = ClassLoad::parse(line) else { return };
        let source = sources.get(load.source).cloned().unwrap_or_else(|| load.source.into());
        sources.insert(source.clone());
        classes.push(LoggedClass { name: load.class.into(), source, is_hidden: load.is_hidden() });
    })?;
    Ok(classes)
}

/// The same for a log that a JVM may be writing to. A last line that is half written is left out.
pub fn logged_classes_so_far(path: &Path) -> io::Result<Vec<LoggedClass>> {
    let mut file = File::open(path)?;
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    // A compressed or UTF-16 log is not one that is being written, and must not be cut.
    let is_plain_text = !tail.contains(&0);
    let line_end = memchr::memrchr(b'\n', &tail).filter(|_| is_plain_text);
    file.rewind()?;
    logged_classes(file.take(start + line_end.map_or(tail.len(), |at| at + 1) as u64))
}
