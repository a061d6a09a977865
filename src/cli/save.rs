//! The one way in which a command writes a file: never over a file of another kind, and never by halves.

use crate::files::is_absent;
use crate::report::UserError;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

/// How much of an existing file is read to tell its kind.
const GLANCE: u64 = 64 << 10;

pub struct KindOfFile {
    /// Such as `a baseline`.
    pub name: &'static str,
    /// Whether a file that starts with these bytes is one.
    pub starts_like: fn(&[u8]) -> bool,
}

/// A path that may be written to.
pub struct Destination {
    path: PathBuf,
    state: State,
}

enum State {
    New,
    /// The file that any links lead to.
    Replaces(PathBuf, Permissions),
    /// A pipe, a terminal or `/dev/null`, where there is nothing to lose.
    Stream,
}

impl Destination {
    pub fn check(path: &Path, kind: &KindOfFile) -> Result<Self, UserError> {
        match state_of(path, kind) {
            Ok(Some(state)) => Ok(Self { path: path.to_owned(), state }),
            Ok(None) => Err(UserError::will_not_overwrite(path, kind.name)),
            Err(error) => Err(UserError::cannot_write(path, error)),
        }
    }

    /// If anything fails, what was there stays as it was.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), UserError> {
        let written = match &self.state {
            State::New => replace(&self.path, None, contents),
            State::Replaces(file, permissions) => replace(file, Some(permissions), contents),
            State::Stream => File::options().append(true).open(&self.path).and_then(|stream| fill(&stream, contents)),
        };
        written.map_err(|error| UserError::cannot_write(&self.path, error))
    }
}

/// `None` for something of another kind.
fn state_of(path: &Path, kind: &KindOfFile) -> io::Result<Option<State>> {
    let metadata = match path.metadata() {
        Err(error) if is_absent(&error) => return folder_of(path).metadata().map(|_| Some(State::New)),
        other => other?,
    };
    if is_a_stream(path, &metadata) {
        return Ok(Some(State::Stream));
    }
    if !metadata.is_file() {
        return Ok(None);
    }
    let mut start = Vec::new();
    // Opened for writing too, since a rename would replace even a file that is read-only.
    File::options().read(true).write(true).open(path)?.take(GLANCE).read_to_end(&mut start)?;
    let replaces = State::Replaces(dunce::canonicalize(path)?, metadata.permissions());
    Ok((start.is_empty() || (kind.starts_like)(&start)).then_some(replaces))
}

#[cfg(unix)]
fn is_a_stream(path: &Path, metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    let is_our_output = path == Path::new("/dev/stdout") || path == Path::new("/dev/stderr");
    is_our_output || metadata.file_type().is_fifo() || metadata.file_type().is_char_device()
}

#[cfg(not(unix))]
fn is_a_stream(_: &Path, _: &fs::Metadata) -> bool {
    false
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(
    path: &Path,
    permissions: Option<&Permissions>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Created as any file is: a temporary one would be private to its owner.
    let beside =
        tempfile::Builder::new().prefix(".classwalk-").make_in(folder_of(path), |name| File::create_new(name))?;
    if let Some(permissions) = permissions {
        beside.as_file().set_permissions(permissions.clone())?;
    }
    fill(beside.as_file(), contents)?;
    beside.as_file().sync_all()?;
    beside.persist(path).map(drop).map_err(|failed| failed.error)
}

fn fill(file: &File, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    contents(&mut writer)?;
    writer.flush()
}
