//! What Linux's `/proc` tells about its processes.

use super::running::{Inode, Listed, OpenFile, Process};
use crate::files::Files;
use crate::setup::error::ProcessFault;
use crate::setup::host::file_name;
use crate::setup::jdk;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The unit of a start time in `/proc`, which is the same on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;
/// The kernel appends this to the path of an open file that has lost its name.
const DELETED: &str = " (deleted)";
/// HotSpot names this thread from Java 9 on, and anyone may read a thread's name.
const VM_THREAD: &str = "VM Thread";

pub fn open(pid: u32) -> Result<Process, ProcessFault> {
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::PermissionDenied => ProcessFault::Denied,
        _ if proc_file(pid, "").exists() => ProcessFault::NoProgram,
        _ if Path::new("/proc/self").exists() => ProcessFault::Absent,
        _ => ProcessFault::NoProcFileSystem,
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
    Ok(Process {
        pid,
        program,
        command: words(pid, "cmdline").map_err(explain)?,
        environment: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
        folder: root.link(pid, "cwd").map_err(explain)?,
        java_home: vm_library.and_then(java_home),
        open_files: root.open_files(pid),
        mapped_files,
        started: start_time(pid),
    })
}

pub fn jvms() -> Vec<Listed> {
    let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| describe(entry.file_name().to_str()?.parse().ok()?, &users)).collect()
}

/// `None` if it is not a JVM. `users` is the text of `/etc/passwd`.
fn describe(pid: u32, users: &str) -> Option<Listed> {
    let words = words(pid, "cmdline").ok()?;
    let (typed_program, arguments) = words.split_first()?;
    let root = Root::of(pid).ok();
    let link = |name| root.as_ref()?.link(pid, name).ok();
    let mapped_files = root.as_ref().and_then(|root| root.mapped_files(pid).ok());
    let vm_library = mapped_files.as_deref().and_then(vm_library);
    let program = link("exe").unwrap_or(typed_program.into());
    let is_jvm = vm_library.is_some()
        || jdk::is_java(&program.to_string_lossy())
        || (mapped_files.is_none() && has_vm_thread(pid));
    is_jvm.then(|| Listed {
        pid,
        program,
        arguments: arguments.to_vec(),
        folder: link("cwd"),
        java_home: vm_library.and_then(java_home),
        performance_data: mapped_files.as_deref().and_then(|files| performance_data(pid, files)),
        user: user(pid, users),
        started: start_time(pid),
    })
}

pub fn on_host(pid: u32, path: &Path) -> PathBuf {
    proc_file(pid, "root").join(path.strip_prefix("/").unwrap_or(path))
}

fn has_vm_thread(pid: u32) -> bool {
    let mut threads = fs::read_dir(proc_file(pid, "task")).into_iter().flatten().flatten();
    threads.any(|thread| fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name.trim() == VM_THREAD))
}

/// The words of a line of `/proc/PID/status`.
fn status(pid: u32, label: &str) -> Vec<String> {
    let status = fs::read_to_string(proc_file(pid, "status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(label));
    line.unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

fn user(pid: u32, users: &str) -> Option<String> {
    let effective = status(pid, "Uid:").into_iter().nth(1)?;
    let entry = users.lines().find(|entry| entry.split(':').nth(2) == Some(&effective));
    Some(entry.and_then(|entry| entry.split(':').next()).unwrap_or(&effective).to_owned())
}

/// It is named by the process id that the JVM itself sees. Only a file that it has mapped is its own: an earlier JVM
/// with this id may have left one behind.
fn performance_data(pid: u32, mapped_files: &[PathBuf]) -> Option<PathBuf> {
    let own_pid = status(pid, "NSpid:").pop().unwrap_or(pid.to_string());
    let is_in_its_folder = |file: &Path| file.parent().is_some_and(|it| file_name(it).starts_with("hsperfdata_"));
    mapped_files.iter().find(|file| file.ends_with(&own_pid) && is_in_its_folder(file)).cloned()
}

/// The process's `/`, as a path of ours. After a chroot, links in `/proc` show paths from our root.
struct Root(PathBuf);

impl Root {
    fn of(pid: u32) -> io::Result<Self> {
        fs::read_link(proc_file(pid, "root")).map(Self)
    }

    fn inside(&self, path: &Path) -> PathBuf {
        let path = path.to_str().and_then(|text| text.strip_suffix(DELETED)).map_or(path, Path::new);
        path.strip_prefix(&self.0).map_or(path.to_owned(), |rest| Path::new("/").join(rest))
    }

    fn link(&self, pid: u32, name: &str) -> io::Result<PathBuf> {
        Ok(self.inside(&fs::read_link(proc_file(pid, name))?))
    }

    fn mapped_files(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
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

fn vm_library(mapped_files: &[PathBuf]) -> Option<&PathBuf> {
    mapped_files.iter().find(|file| file.ends_with("libjvm.so"))
}

/// The folder that holds the `lib` with this `libjvm.so`.
fn java_home(vm_library: impl AsRef<Path>) -> Option<PathBuf> {
    vm_library.as_ref().ancestors().find(|folder| folder.ends_with("lib"))?.parent().map(Path::to_owned)
}

fn proc_file(pid: u32, name: &str) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}/{name}"))
}

/// The strings of `cmdline` or `environ`.
fn words(pid: u32, name: &str) -> io::Result<Vec<String>> {
    let bytes = fs::read(proc_file(pid, name))?;
    Ok(String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect())
}

/// The files that a process sees. One in a container or a chroot is read through its own root.
pub fn disk(pid: u32) -> Files {
    let differs =
        |name: &str| fs::read_link(proc_file(pid, name)).ok() != fs::read_link(format!("/proc/self/{name}")).ok();
    if differs("ns/mnt") || differs("root") { Files::rooted_at(proc_file(pid, "root")) } else { Files::default() }
}

fn start_time(pid: u32) -> Option<SystemTime> {
    let status = fs::read_to_string(proc_file(pid, "stat")).ok()?;
    let ticks: f64 = status.rsplit_once(") ")?.1.split(' ').nth(19)?.parse().ok()?;
    let uptime: f64 = fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
    SystemTime::now().checked_sub(Duration::try_from_secs_f64(uptime - ticks / TICKS_PER_SECOND).unwrap_or_default())
}
