//! What the files alone tell about a running JVM: which have changed since it started, and which it holds open.

use super::changes::Activity;
use super::running::{OpenFile, Process};
use crate::model::{Change, Notice, NoticeDetail, NoticeKind, Order, Origin, Policy, Spec};
use crate::setup::host::{Host, file_name};
use crate::setup::{class_path, unplaced};
use std::path::Path;

fn changed(path: &Path, change: Change) -> Notice {
    NoticeKind::Changed.doubt(NoticeDetail::Changed { path: path.to_owned(), change })
}

fn is_deleted_archive(file: &OpenFile) -> bool {
    file.is_deleted && [".jar", ".war"].iter().any(|ending| file_name(&file.path).ends_with(ending))
}

/// Makes each deleted archive that the process holds open readable at its old path, and gives a notice for it.
pub fn restore_deleted(host: &Host, process: &Process) -> Vec<Notice> {
    let restore = |file: &OpenFile| {
        if !host.is_absent(&file.path) {
            return changed(&file.path, Change::ReplacedWhileOpen);
        }
        // If it has been closed meanwhile, it stays missing.
        drop(host.disk().redirect(&file.path, &file.descriptor));
        changed(&file.path, Change::DeletedWhileOpen)
    };
    process.open_files.iter().filter(|file| is_deleted_archive(file)).map(restore).collect()
}

pub fn note_changes(host: &Host, process: &Process, spec: &mut Spec) {
    let disk = host.disk();
    let is_held_deleted = |path: &Path| process.open_files.iter().any(|file| file.is_deleted && file.path == path);
    let mut notices = Vec::new();
    // A server unpacks webapps and fills its caches after it has started.
    let is_written_later = |policy: &Policy| policy.is_webapp() || *policy == Policy::Unplaced;
    for (id, loader) in spec.loaders.iter_enumerated().filter(|(_, loader)| !is_written_later(&loader.policy)) {
        for root in &loader.roots {
            let file = root.source.path().filter(|path| disk.is_file(path) && !is_held_deleted(path));
            if let Some(file) = file.filter(|file| process.activity(disk, file) == Activity::Direct) {
                notices.push(changed(file, Change::ReplacedOrAdded).on(id));
            }
            if let Order::Directory(folder) = &root.order
                && process.is_since_start(disk.modified(folder))
            {
                notices.push(changed(folder, Change::Relisted).on(id));
            }
        }
    }
    notices.into_iter().for_each(|notice| spec.notice(notice));
}

/// Gives the jars that the process uses, and that no known loader has, to the loader `unknown`.
pub fn add_open_jars(host: &Host, process: &Process, spec: &mut Spec) {
    let files = process.open_files.iter().map(|file| &file.path).chain(&process.mapped_files);
    let jars = files.filter(|file| class_path::matches_wildcard(file) && !host.is_absent(file));
    unplaced::add(host, jars.cloned().collect(), &Origin::HeldOpen, spec);
}
