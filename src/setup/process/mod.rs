//! A running JVM: its command line and files, and unless that is refused its memory. Nothing attaches.

mod changes;
mod files_only;
mod list;
mod main_name;
mod performance_data;
mod running;
#[cfg_attr(target_os = "linux", path = "procfs.rs")]
#[cfg_attr(not(target_os = "linux"), path = "process_table.rs")]
mod system;

pub use changes::Activity;
pub use list::{RunningJvm, running_jvms};
pub use running::{Inode, OpenFile, Process};
pub(super) use system::disk;

use super::error::{ProcessFault, SetupError};
use super::host::{Host, file_name};
use super::launch::Launch;
use super::live::{self, Snapshot, code_source};
use super::request::MemoryUse;
use super::{containers, launcher};
use crate::live::ReadError;
use crate::model::{APP, Notice, NoticeDetail, NoticeKind, NoticeLevel, ObservationNote, Source, Spec};

pub(super) fn spec(host: &Host, pid: u32) -> Result<Spec, SetupError> {
    let process = system::open(pid).map_err(|fault| SetupError::Process(pid, fault))?;
    let host = Host { folder: process.folder.clone(), environment: process.environment.clone(), ..host.clone() };
    let reads_memory = host.request.memory != MemoryUse::Skip && host.request.load_log.is_none();
    let mut spec = match reads_memory.then(|| live::read(pid, host.request.memory)) {
        Some(Ok(snapshot)) => live::spec(&host, &process, &snapshot, || configured(&host, &process, Some(&snapshot)))?,
        Some(Err(ReadError::Gone)) => return Err(SetupError::Process(pid, ProcessFault::NoProgram)),
        Some(Err(refusal)) => {
            let mut spec = from_files(&host, &process)?;
            let note = ObservationNote::MemoryNotRead(refusal.to_string());
            spec.notices.insert(0, NoticeKind::option("--pid").remark(note));
            spec
        }
        None => from_files(&host, &process)?,
    };
    spec.title = format!("process {pid} {}", spec.title).trim_end().to_owned();
    Ok(spec)
}

fn from_files(host: &Host, process: &Process) -> Result<Spec, SetupError> {
    let deleted = files_only::restore_deleted(host, process);
    let mut spec = configured(host, process, None)?;
    deleted.into_iter().for_each(|notice| spec.notice(notice));
    files_only::note_changes(host, process, &mut spec);
    files_only::add_open_jars(host, process, &mut spec);
    Ok(spec)
}

/// The loaders that the command line and the configuration files describe.
fn configured(host: &Host, process: &Process, snapshot: Option<&Snapshot>) -> Result<Spec, SetupError> {
    let own_arguments = process.command.get(1..).unwrap_or_default();
    let arguments =
        main_name::java_arguments(host.disk(), &process.program, process.java_home.as_deref(), own_arguments)
            .or_else(|| snapshot.map(|snapshot| arguments_of_embedded(host, snapshot)))
            .ok_or_else(|| SetupError::Process(process.pid, ProcessFault::Embedded(file_name(&process.program))))?;
    let home = process.java_home.as_ref().unwrap_or(&process.program).clone();
    let launch =
        Launch { are_loaders_observed: snapshot.is_some(), ..launcher::read_arguments(host, Some(home), &arguments)? };
    let mut spec = containers::start(host, launch)?;
    spec.notices.iter_mut().filter(|notice| notice.loader <= APP).for_each(demote_refusal);
    Ok(spec)
}

/// The command line that `java` would need to start a JVM that another program has started.
///
/// It has no program arguments: only the program knows where one ends and the next starts.
fn arguments_of_embedded(host: &Host, snapshot: &Snapshot) -> Vec<String> {
    let is_app =
        |loader: &&crate::live::Loader<_>| loader.class_name().is_some_and(|class| class.ends_with("$AppClassLoader"));
    let urls = snapshot.loaders.iter().find(is_app).and_then(|app| app.urls.as_deref()).unwrap_or_default();
    let sources: Vec<Source> = urls.iter().filter_map(|url| code_source::to_source(url, &host.folder)).collect();
    let class_path: Vec<String> = sources.iter().map(Source::to_string).collect();

    // Hooks such as `exit` and `vfprintf` are passed as options too.
    let mut arguments: Vec<String> = snapshot.vm.options.iter().filter(|word| word.starts_with('-')).cloned().collect();
    arguments.extend(["-cp".to_owned(), class_path.join(&host.conventions.separator().to_string())]);
    // The launcher is free to put anything in the command, so its first word counts only if it is a loaded class.
    let first_word = snapshot.vm.command.as_deref().and_then(|command| command.split(' ').next());
    let is_loaded = |name: &&str| snapshot.classes.iter().any(|class| *class.name == **name);
    match first_word {
        Some(jar) if jar.ends_with(".jar") && host.disk().is_file(&host.path(jar)) => {
            arguments.extend(["-jar".to_owned(), jar.to_owned()]);
        }
        word => arguments.extend(word.filter(is_loaded).map(str::to_owned)),
    }
    arguments
}

/// The process runs, so whatever should have stopped it only shows that its files have changed.
pub(super) fn demote_refusal(notice: &mut Notice) {
    if notice.level == NoticeLevel::Fatal {
        notice.level = NoticeLevel::Doubt;
        notice.what = NoticeDetail::StartedAnyway(Box::new(notice.what.clone()));
    }
}
