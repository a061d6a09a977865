//! Copies a snapshot's classes and threads into the `Observed` of a `Spec`, and says what has changed on disk.

use super::Jvm;
use super::classes::Placement;
use crate::live::{self, ClassIndex, LoaderIdentity, References};
use crate::model::{
    ClassId, ClassState, Extent, LoadedClass, LoaderId, LoaderState, Notice, NoticeKind, ObservationNote, Observed,
    ObservedIn, ObservedLoader, ObservedRoot, ObservedThread, OnDisk, Resolved, ResolvedMember, Root, Sensitive,
    Source, Spec,
};
use foldhash::HashMap;
use oxc_index::IndexVec;
use std::sync::Arc;

/// `ids` has each loader of the snapshot but those for reflection. `loaders` has one for each of the spec's.
pub fn add(
    jvm: &Jvm,
    ids: &HashMap<LoaderIdentity, LoaderId>,
    mut loaders: IndexVec<LoaderId, ObservedLoader>,
    placements: &[Placement],
    spec: &mut Spec,
) {
    let snapshot = jvm.snapshot;
    let mut class_ids: Vec<Option<ClassId>> = vec![None; snapshot.classes.len()];
    let kept = snapshot.classes.iter().enumerate().filter_map(|(index, class)| Some((index, *ids.get(&class.loader)?)));
    let kept: Vec<(usize, LoaderId)> = kept.collect();
    kept.iter().zip(0..).for_each(|(&(index, _), id)| class_ids[index] = Some(ClassId::new(id)));
    let id_of = |index: &ClassIndex| class_ids[index.0 as usize];

    let copy = |&(index, loader): &(usize, LoaderId)| {
        let class = &snapshot.classes[index];
        LoadedClass {
            name: jvm.names[index].clone(),
            loader,
            root: None,
            state: state(class.state),
            on_disk: None,
            is_hidden: class.is_hidden,
            resolved: class.references.as_deref().map(|references| Box::new(resolved(references, id_of))),
        }
    };
    let mut classes: Vec<LoadedClass> = kept.iter().map(copy).collect();
    for placement in placements {
        let Some(id) = class_ids[placement.class] else { continue };
        let class = &mut classes[id.index()];
        let root = &loaders[class.loader].roots[placement.root as usize];
        class.root = Some(placement.root);
        class.on_disk = root.source.path().map(|_| placement.on_disk.max(root.on_disk));
    }
    for class in &classes {
        // A folder has changed if any class file in it has.
        if let Some(root) = class.root.filter(|_| class.on_disk > Some(OnDisk::Same)) {
            let root = &mut loaders[class.loader].roots[root as usize];
            root.on_disk = root.on_disk.max(OnDisk::Changed);
        }
        let targets = class.resolved.iter().flat_map(|resolved| &resolved.classes);
        let foreign = targets.filter(|target| classes[target.index()].loader != class.loader);
        loaders[class.loader].initiated.extend(foreign);
    }
    for loader in &snapshot.loaders {
        if let Some(&id) = ids.get(&loader.identity) {
            loaders[id].initiated.extend(loader.initiated.iter().flatten().filter_map(id_of));
            loaders[id].asked = loader.requested_names.iter().flatten().map(|name| internal_name(name)).collect();
            loaders[id].asked.sort_unstable();
        } else if let Some(&parent) = loader.parent.and_then(|parent| ids.get(&parent)) {
            loaders[parent].reflection_loaders += 1;
        }
    }

    let mut observed = Observed::new(ObservedIn::Memory, loaders, classes);
    let thread = |thread: &live::Thread| {
        let name = Sensitive::from(&thread.name).thread_name().to_string();
        Some(ObservedThread { name, context_loader: *ids.get(&thread.context_loader)? })
    };
    observed.threads = snapshot.threads.iter().filter_map(thread).collect();
    observed.is_complete = snapshot.skipped.loaders == 0 && snapshot.skipped.classes == 0;
    notices(&observed, spec).into_iter().for_each(|notice| spec.notice(notice));
    spec.observed = Some(Arc::new(observed));
}

/// `a/b/C` for `a.b.C`.
pub fn internal_name(binary_name: &str) -> Box<str> {
    binary_name.replace('.', "/").into()
}

fn state(state: live::ClassState) -> ClassState {
    match state {
        live::ClassState::Loaded => ClassState::Loaded,
        live::ClassState::Initialized => ClassState::Initialized,
        live::ClassState::Failed => ClassState::Failed,
    }
}

fn resolved(references: &References, id_of: impl Fn(&ClassIndex) -> Option<ClassId>) -> Resolved {
    let member = |member: &live::MemberReference| ResolvedMember {
        class: member.class.clone(),
        name: member.name.clone(),
        descriptor: member.descriptor.clone(),
    };
    Resolved {
        classes: references.classes.iter().filter_map(id_of).collect(),
        failed: references.failed_classes.iter().map(|name| internal_name(name)).collect(),
        members: references.members.iter().map(member).collect(),
    }
}

fn notices(observed: &Observed, spec: &Spec) -> Vec<Notice> {
    let mut notices = Vec::new();
    if !observed.is_complete {
        notices.push(NoticeKind::OwnLoaders.remark(ObservationNote::Incomplete));
    }
    for ((id, loader), configured) in observed.loaders.iter_enumerated().zip(&spec.loaders) {
        match loader.state {
            LoaderState::Active => {
                let changed = loader.roots.iter().filter(|root| root.on_disk != OnDisk::Same);
                let notes = changed.filter_map(|root| change_note(root, &configured.roots, spec));
                notices.extend(notes.map(|note| NoticeKind::Changed.remark(note).on(id)));
            }
            LoaderState::Absent => {
                let note = ObservationNote::AbsentLoader(configured.name.clone());
                notices.push(NoticeKind::OwnLoaders.remark(note).on(id).limited_to(Extent::Path));
            }
            LoaderState::Stopped | LoaderState::Unused => {}
        }
    }
    notices
}

/// `None` for a root that can no longer be read, since its problem says so.
fn change_note(root: &ObservedRoot, roots: &[Root], spec: &Spec) -> Option<ObservationNote> {
    let path = root.source.path()?.to_owned();
    let is_elsewhere = |successor: &&Source| spec.off_path.iter().any(|root| root.source == **successor);
    let has_problem = roots.iter().any(|own| own.source == root.source && own.problem.is_some());
    Some(match root.successor.as_ref().filter(is_elsewhere) {
        Some(successor) => ObservationNote::Superseded { used: root.source.clone(), successor: successor.clone() },
        None if has_problem => return None,
        None if matches!(root.source, Source::Folder(_) | Source::Mounted { .. }) => {
            ObservationNote::ClassFilesChanged(path)
        }
        None if root.on_disk == OnDisk::Deleted => ObservationNote::DeletedButOpen(path),
        None => ObservationNote::ReplacedButOpen(path),
    })
}
