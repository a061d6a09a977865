//! Every JVM on this host, from `/proc` and files alone. No process's memory is read.

use super::main_name::{self, MainName};
use super::procfs::{self, Root, proc_file};
use crate::files::Files;
use crate::model::Sensitive;
use crate::setup::config::properties;
use crate::setup::jdk;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// HotSpot names this thread from Java 9 on, and anyone may read a thread's name.
const VM_THREAD: &str = "VM Thread";

/// A JVM as `ps` lists it. It holds no program argument, since those can be secrets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunningJvm {
    pub pid: u32,
    /// The main class, jar or module, after a Tomcat's base. Where that is unknown, the program's name.
    pub command: String,
    /// The main class, jar or module.
    pub main: Option<String>,
    /// The user's name, or else the number.
    pub user: Option<String>,
    /// The working directory. Like the Java version, it is unknown for another user's process.
    pub folder: Option<PathBuf>,
    pub java: Option<String>,
    pub started: Option<SystemTime>,
}

/// In the order of their process ids.
pub fn running_jvms() -> Vec<RunningJvm> {
    let users = fs::read_to_string("/etc/passwd").unwrap_or_default();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut pids: Vec<u32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    pids.sort_unstable();
    pids.into_iter().filter_map(|pid| describe(pid, &users)).collect()
}

fn describe(pid: u32, users: &str) -> Option<RunningJvm> {
    let words = procfs::words(pid, "cmdline").ok()?;
    let typed_program = Path::new(words.first()?);
    let root = Root::of(pid).ok();
    let link = |name| root.as_ref()?.link(pid, name).ok();
    let mapped_files = root.as_ref().and_then(|root| root.mapped_files(pid).ok());
    let vm_library = mapped_files.as_deref().and_then(procfs::vm_library);
    let program = link("exe").unwrap_or(typed_program.to_owned());
    let is_jvm = vm_library.is_some()
        || jdk::is_java(&program.to_string_lossy())
        || (mapped_files.is_none() && has_vm_thread(pid));
    if !is_jvm {
        return None;
    }

    let (disk, folder) = (procfs::disk(pid), link("cwd"));
    let home = vm_library.as_deref().and_then(procfs::java_home);
    let MainName { main, tomcat_base } = main_name::find(pid, &disk, &program, home, folder.as_deref(), &words[1..]);
    let main = main.map(|main| Sensitive::from(main).location().to_string());
    let tomcat_base = tomcat_base.map(|base| Sensitive::from(base).location());
    let shown = main.clone().unwrap_or_else(|| crate::setup::host::file_name(&program));
    Some(RunningJvm {
        pid,
        command: tomcat_base.map_or(shown.clone(), |base| format!("-Dcatalina.base={base} {shown}")),
        main,
        user: user(pid, users),
        folder,
        java: home.and_then(|home| java_version(&disk, home)),
        started: procfs::start_time(pid),
    })
}

fn has_vm_thread(pid: u32) -> bool {
    let mut threads = fs::read_dir(proc_file(pid, "task")).into_iter().flatten().flatten();
    threads.any(|thread| fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name.trim() == VM_THREAD))
}

/// `users` is the text of `/etc/passwd`.
fn user(pid: u32, users: &str) -> Option<String> {
    let status = fs::read_to_string(proc_file(pid, "status")).ok()?;
    let effective = status.lines().find_map(|line| line.strip_prefix("Uid:"))?.split_whitespace().nth(1)?;
    let entry = users.lines().find(|entry| entry.split(':').nth(2) == Some(effective));
    Some(entry.and_then(|entry| entry.split(':').next()).unwrap_or(effective).to_owned())
}

/// Java 8 has its `release` file above the `jre` folder.
fn java_version(disk: &Files, home: &Path) -> Option<String> {
    home.ancestors().take(if home.ends_with("jre") { 2 } else { 1 }).find_map(|folder| {
        let values = properties::parse(&disk.read(&folder.join("release")).ok()?).ok()?;
        Some(values.get("JAVA_VERSION")?.trim().trim_matches('"').to_owned())
    })
}
