//! What a JVM was seen to have loaded, as a capture stores it. It is new in format 2.

use crate::model::{
    ClassId, ClassState, LoadedClass, LoaderId, LoaderState, Observed, ObservedIn, ObservedLoader, ObservedRoot,
    ObservedThread, OnDisk, Resolved, ResolvedMember, Sensitive, Source,
};
use crate::source::stored::{Stored, choice, converted, record};
use oxc_index::IndexVec;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub struct KeptObserved {
    observed_in: ObservedIn,
    loaders: IndexVec<LoaderId, ObservedLoader>,
    classes: Vec<KeptClass>,
    /// Each resolved field or method once, since many classes refer to the same.
    members: Vec<ResolvedMember>,
    threads: Vec<ObservedThread>,
    is_complete: bool,
}

struct KeptClass {
    name: Box<str>,
    loader: LoaderId,
    root: Option<u32>,
    state: ClassState,
    on_disk: Option<OnDisk>,
    is_hidden: bool,
    resolved: Option<KeptReferences>,
}

struct KeptReferences {
    classes: Vec<ClassId>,
    failed: Vec<Box<str>>,
    /// Positions in `KeptObserved::members`.
    members: Vec<usize>,
}

impl KeptObserved {
    /// `jdk` has the JDK's sources, and `class_files` the name of every class in the target.
    pub fn of(observed: &Observed, jdk: &HashSet<&Source>, class_files: &HashSet<&str>) -> Self {
        // Only code outside the JDK is linked.
        let is_linked = |class: &LoadedClass| observed.root_of(class).is_some_and(|root| !jdk.contains(&root.source));
        let linked = observed.classes().iter().filter(|class| is_linked(class));
        let members = linked.flat_map(|class| &class.resolved).flat_map(|resolved| &resolved.members);
        let members = Vec::from_iter(members.map(sort_key).collect::<BTreeSet<_>>());
        let keep_class = |class: &LoadedClass| {
            let position = |member| members.binary_search(&sort_key(member)).ok().filter(|_| is_linked(class));
            let resolved = class.resolved.as_deref().map(|resolved| KeptReferences {
                classes: resolved.classes.clone(),
                failed: resolved.failed.clone(),
                members: resolved.members.iter().filter_map(position).collect(),
            });
            let LoadedClass { loader, root, state, on_disk, is_hidden, .. } = *class;
            KeptClass { name: class.name.clone(), loader, root, state, on_disk, is_hidden, resolved }
        };
        // A program may pass any text to a class loader, so a name that is no class's is left out.
        let keep_loader = |loader: &ObservedLoader| {
            let mut kept = loader.clone();
            kept.asked.retain(|name| class_files.contains(&**name) || observed.named(name).next().is_some());
            kept
        };
        Self {
            observed_in: observed.observed_in,
            loaders: observed.loaders.iter().map(keep_loader).collect(),
            classes: observed.classes().iter().map(keep_class).collect(),
            members: members.iter().map(to_member).collect(),
            threads: observed.threads.clone(),
            is_complete: observed.is_complete,
        }
    }

    /// `None` if a number in it stands for nothing.
    pub fn into_observed(self, loader_count: usize) -> Option<Observed> {
        let Self { observed_in, loaders, classes, members, threads, is_complete } = self;
        let class_count = classes.len();
        let are_classes = |ids: &[ClassId]| ids.iter().all(|id| id.index() < class_count);
        let restore = |kept: KeptClass| {
            let KeptClass { name, loader, root, state, on_disk, is_hidden, resolved } = kept;
            let root_count = loaders.get(loader)?.roots.len();
            let resolved = match resolved {
                Some(kept) if !are_classes(&kept.classes) => return None,
                Some(KeptReferences { classes, failed, members: positions }) => {
                    let members = positions.iter().map(|&at| members.get(at).cloned()).collect::<Option<_>>()?;
                    Some(Box::new(Resolved { classes, failed, members }))
                }
                None => None,
            };
            let class = LoadedClass { name, loader, root, state, on_disk, is_hidden, resolved };
            root.is_none_or(|root| (root as usize) < root_count).then_some(class)
        };
        let classes = classes.into_iter().map(restore).collect::<Option<_>>()?;
        let is_consistent = loaders.len() == loader_count
            && loaders.iter().all(|loader| are_classes(&loader.initiated))
            && threads.iter().all(|thread| thread.context_loader < loader_count);
        let mut observed = is_consistent.then(|| Observed::new(observed_in, loaders, classes))?;
        (observed.threads, observed.is_complete) = (threads, is_complete);
        Some(observed)
    }
}

fn sort_key(member: &ResolvedMember) -> [Arc<str>; 3] {
    [member.class.clone(), member.name.clone(), member.descriptor.clone()]
}

fn to_member(key: &[Arc<str>; 3]) -> ResolvedMember {
    let [class, name, descriptor] = key.clone();
    ResolvedMember { class, name, descriptor }
}

record!(KeptObserved {
    observed_in: ObservedIn, loaders: IndexVec<LoaderId, ObservedLoader>, classes: Vec<KeptClass>, members: Vec<ResolvedMember>,
    threads: Vec<ObservedThread>, is_complete: bool,
});
record!(ObservedLoader {
    identity: Option<u64>, class: Option<String>, state: LoaderState, is_application: bool, roots: Vec<ObservedRoot>,
    initiated: Vec<ClassId>, asked: Vec<Box<str>>, reflection_loaders: usize,
});
record!(ObservedRoot { source: Source, on_disk: OnDisk, successor: Option<Source> } without loaded);
record!(KeptClass {
    name: Box<str>, loader: LoaderId, root: Option<u32>, state: ClassState, on_disk: Option<OnDisk>, is_hidden: bool,
    resolved: Option<KeptReferences>,
});
record!(KeptReferences { classes: Vec<ClassId>, failed: Vec<Box<str>>, members: Vec<usize> });
record!(ResolvedMember { class: Arc<str>, name: Arc<str>, descriptor: Arc<str> });
choice!(ObservedIn { Memory, LoadLog });
choice!(LoaderState { Active, Stopped, Absent, Unused });
choice!(OnDisk { Same, Changed, Deleted });
choice!(ClassState { Loaded, Initialized, Failed });

converted! {
    <> u64 as u64: |&value| value, |form| form;
    <> Box<str> as String: |text| text.to_string(), Into::into;
    <> Arc<str> as String: |text| text.to_string(), Into::into;
    <> ClassId as u32: |id| id.raw(), ClassId::from_raw;
    <> ObservedThread as (String, u32):
        |thread| (Sensitive::from(&thread.name).thread_name().to_string(), thread.context_loader.raw()),
        |(name, context_loader)| ObservedThread { name, context_loader: LoaderId::from_raw(context_loader) };
}
