//! What Windows and macOS tell about their processes. They list no open files, and have no containers.

use super::performance_data;
use super::running::{Listed, Process};
use crate::files::Files;
use crate::model::PathText;
use crate::setup::error::ProcessFault;
use crate::setup::host::file_name;
use crate::setup::{jdk, request};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// The name of a user's folder of performance data is this and the user's name.
const DATA_FOLDER: &str = "hsperfdata_";

pub fn open(pid: u32) -> Result<Process, ProcessFault> {
    let id = Pid::from_u32(pid);
    let system = read(ProcessesToUpdate::Some(&[id]), UpdateKind::Always).ok_or(ProcessFault::Denied)?;
    let process = system.process(id).ok_or(ProcessFault::Absent)?;
    let listed = describe(process, &performance_data_folders());
    let listed = listed.ok_or_else(|| ProcessFault::NotJava(process.name().to_string_lossy().into_owned()))?;
    let variables = texts(process.environ());
    let pairs = variables.iter().filter_map(|pair| pair.split_once('='));
    Ok(Process {
        pid,
        program: listed.program,
        command: texts(process.cmd()),
        environment: request::environment_of(pairs.map(|(name, value)| (name.into(), value.into()))),
        // The process of another user shows little more than its name.
        folder: listed.folder.filter(|_| !process.cmd().is_empty()).ok_or(ProcessFault::Denied)?,
        java_home: listed.java_home,
        open_files: Vec::new(),
        mapped_files: Vec::new(),
        started: listed.started,
    })
}

pub fn jvms() -> Vec<Listed> {
    let Some(system) = read(ProcessesToUpdate::All, UpdateKind::Never) else { return Vec::new() };
    let data_folders = performance_data_folders();
    system.processes().values().filter_map(|process| describe(process, &data_folders)).collect()
}

pub fn disk(_pid: u32) -> Files {
    Files::default()
}

pub fn on_host(_pid: u32, path: &Path) -> PathBuf {
    path.to_owned()
}

fn read(processes: ProcessesToUpdate, environment: UpdateKind) -> Option<System> {
    let parts = ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).with_cmd(UpdateKind::Always);
    let parts = parts.with_cwd(UpdateKind::Always).with_environ(environment);
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(processes, true, parts);
    Some(system)
}

/// `None` if it is not a JVM.
fn describe(process: &sysinfo::Process, data_folders: &[PathBuf]) -> Option<Listed> {
    let pid = process.pid().as_u32();
    let program = process.exe().unwrap_or(Path::new(process.name())).to_owned();
    let started = Some(process.start_time()).filter(|&seconds| seconds > 0);
    let started = started.map(|seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds));
    let data_file = started.and_then(|started| performance_data_of(pid, started, data_folders));
    if data_file.is_none() && !jdk::is_java(&program.text()) {
        return None;
    }
    let data = data_file.as_ref().and_then(|file| fs::read(file).ok());
    let java_home = data.and_then(|data| performance_data::text(&data, "java.property.java.home"));
    Some(Listed {
        pid,
        arguments: texts(process.cmd().get(1..).unwrap_or_default()),
        folder: process.cwd().map(|folder| folder.components().collect()),
        java_home: java_home.map(PathBuf::from).or_else(|| Some(program.parent()?.parent()?.to_owned())),
        user: data_file.as_deref().and_then(Path::parent).map(|folder| file_name(folder).replacen(DATA_FOLDER, "", 1)),
        performance_data: data_file,
        // The time is rounded down to a second, and a file written just before the start is no change.
        started: started.map(|started| started + Duration::from_secs(1)),
        program,
    })
}

fn performance_data_folders() -> Vec<PathBuf> {
    let folders = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten().map(|entry| entry.path());
    folders.filter(|folder| file_name(folder).starts_with(DATA_FOLDER)).collect()
}

/// A file from before the start was left behind by an earlier JVM with this id.
fn performance_data_of(pid: u32, started: SystemTime, folders: &[PathBuf]) -> Option<PathBuf> {
    let is_current = |file: &PathBuf| file.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= started);
    folders.iter().map(|folder| folder.join(pid.to_string())).find(is_current)
}

fn texts(words: &[OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}
