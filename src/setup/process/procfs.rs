//! What Linux's `/proc` tells about one process.

use crate::files::Files;
use crate::setup::error::ProcessFault;
use crate::setup::host::file_name;
use crate::setup::jdk;
use crate::setup::request::Environment;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The unit of a start time in `/proc`, which is the same on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;
/// The kernel appends this to the path of an open file that has lost its name.
const DELETED: &str = " (deleted)";

/// A running JVM. Its paths are as the process itself sees them.
pub struct Process {
    pub pid: u32,
    pub program: PathBuf,
    /// It may hold secrets.
    pub command: Vec<String>,
    pub environment: Environment,
    pub folder: PathBuf,
    /// The `libjvm.so` that it has loaded.
    pub vm_library: Option<PathBuf>,
    /// Sorted by inode.
    pub open_files: Vec<OpenFile>,
    /// Java 8 maps a jar's index, and may close the jar.
    pub mapped_files: Vec<PathBuf>,
    pub started: Option<SystemTime>,
}

/// A regular file that a process holds open.
#[derive(Debug, Clone)]
pub struct OpenFile {
    /// Where it is now, or where it last was.
    pub path: PathBuf,
    pub is_deleted: bool,
    /// The link in `/proc` that opens it, even once it is deleted.
    pub descriptor: PathBuf,
    pub inode: Inode,
}

/// Tells files apart, whatever their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inode {
    device: u64,
    number: u64,
}

impl Inode {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { device: metadata.dev(), number: metadata.ino() }
    }

    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Self {
        Self { device: 0, number: 0 }
    }
}

impl Process {
    pub fn open(pid: u32) -> Result<Self, ProcessFault> {
        if !Path::new("/proc/self").exists() {
            return Err(ProcessFault::NoProcFileSystem);
        }
        let explain = |error: io::Error| match error.kind() {
            ErrorKind::PermissionDenied => ProcessFault::Denied,
            _ if proc_file(pid, "").exists() => ProcessFault::NoProgram,
            _ => ProcessFault::Absent,
        };
        let root = Root::of(pid).map_err(explain)?;
        let program = root.link(pid, "exe").map_err(explain)?;
        let mapped_files = root.mapped_files(pid).unwrap_or_default();
        let vm_library = vm_library(&mapped_files);
        if vm_library.is_none() && !jdk::is_java(&program.to_string_lossy()) {
            return Err(ProcessFault::NotJava(file_name(&program)));
        }
        let variables = words(pid, "environ").map_err(explain)?;
        let pairs = variables.iter().filter_map(|pair| pair.split_once('='));
        Ok(Self {
            pid,
            program,
            command: words(pid, "cmdline").map_err(explain)?,
            environment: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
            folder: root.link(pid, "cwd").map_err(explain)?,
            vm_library,
            open_files: root.open_files(pid),
            mapped_files,
            started: start_time(pid),
        })
    }

    pub fn java_home(&self) -> Option<&Path> {
        self.vm_library.as_deref().and_then(java_home)
    }

    pub fn holds(&self, inode: Inode) -> bool {
        self.open_files.binary_search_by_key(&inode, |file| file.inode).is_ok()
    }

    /// Where this host sees a path of the process. The path must hold no link but at its end.
    pub fn on_host(&self, path: &Path) -> PathBuf {
        proc_file(self.pid, "root").join(path.strip_prefix("/").unwrap_or(path))
    }
}

/// The process's `/`, as a path of ours. After a chroot, links in `/proc` show paths from our root.
pub struct Root(PathBuf);

impl Root {
    pub fn of(pid: u32) -> io::Result<Self> {
        fs::read_link(proc_file(pid, "root")).map(Self)
    }

    fn inside(&self, path: &Path) -> PathBuf {
        let path = path.to_str().and_then(|text| text.strip_suffix(DELETED)).map_or(path, Path::new);
        path.strip_prefix(&self.0).map_or(path.to_owned(), |rest| Path::new("/").join(rest))
    }

    pub fn link(&self, pid: u32, name: &str) -> io::Result<PathBuf> {
        Ok(self.inside(&fs::read_link(proc_file(pid, name))?))
    }

    pub fn mapped_files(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
        let maps = fs::read(proc_file(pid, "maps"))?;
        let maps = String::from_utf8_lossy(&maps);
        let mut paths: Vec<&str> = maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).collect();
        paths.dedup();
        Ok(paths.into_iter().map(|path| self.inside(Path::new(path))).collect())
    }

    fn open_files(&self, pid: u32) -> Vec<OpenFile> {
        let describe = |descriptor: PathBuf| {
            let target = fs::read_link(&descriptor).ok().filter(|target| target.is_absolute())?;
            let metadata = descriptor.metadata().ok().filter(Metadata::is_file)?;
            let is_deleted = target.to_string_lossy().ends_with(DELETED);
            Some(OpenFile { path: self.inside(&target), is_deleted, descriptor, inode: Inode::of(&metadata) })
        };
        let descriptors = fs::read_dir(proc_file(pid, "fd")).into_iter().flatten().flatten();
        let mut files: Vec<OpenFile> = descriptors.filter_map(|entry| describe(entry.path())).collect();
        files.sort_by_key(|file| file.inode);
        files.dedup_by_key(|file| file.inode);
        files
    }
}

pub fn vm_library(mapped_files: &[PathBuf]) -> Option<PathBuf> {
    mapped_files.iter().find(|file| file.ends_with("libjvm.so")).cloned()
}

/// The folder that holds the `lib` with this `libjvm.so`.
pub fn java_home(vm_library: &Path) -> Option<&Path> {
    vm_library.ancestors().find(|folder| folder.ends_with("lib"))?.parent()
}

pub fn proc_file(pid: u32, name: &str) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}/{name}"))
}

/// The strings of `cmdline` or `environ`.
pub fn words(pid: u32, name: &str) -> io::Result<Vec<String>> {
    let bytes = fs::read(proc_file(pid, name))?;
    Ok(String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect())
}

/// The files that a process sees. One in a container or a chroot is read through its own root.
pub fn disk(pid: u32) -> Files {
    let differs =
        |name: &str| fs::read_link(proc_file(pid, name)).ok() != fs::read_link(format!("/proc/self/{name}")).ok();
    if differs("ns/mnt") || differs("root") { Files::rooted_at(proc_file(pid, "root")) } else { Files::default() }
}

pub fn start_time(pid: u32) -> Option<SystemTime> {
    let status = fs::read_to_string(proc_file(pid, "stat")).ok()?;
    let ticks: f64 = status.rsplit_once(") ")?.1.split(' ').nth(19)?.parse().ok()?;
    let uptime: f64 = fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
    SystemTime::now().checked_sub(Duration::try_from_secs_f64(uptime - ticks / TICKS_PER_SECOND).unwrap_or_default())
}
