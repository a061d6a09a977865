//! Puts every root in its final place: `Class-Path` followed, repeats dropped, edits applied.

use super::{Edit, PerItem, PlacedLoader, PlacedRoot, World, jar_index, labels, usability};
use crate::index::{Index, follow_class_path};
use crate::model::{
    APP, IdRange, Loader, LoaderId, Notice, NoticeKind, NoticeLevel, Origin, Problem, ProblemKind, Root, Source, Spec,
};
use oxc_index::{IndexVec, index_vec};
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

/// Places each root in its loader. Loaders that `is_wanted` rejects get no roots.
pub fn build(spec: Arc<Spec>, index: Arc<Index>, edits: Vec<Edit>, is_wanted: impl Fn(LoaderId) -> bool) -> World {
    let mut notices = spec.notices.clone();
    let expand_wanted = |(id, loader): (LoaderId, &Loader)| {
        let added = edits.iter().filter_map(|edit| edit.addition_to(&loader.name));
        let named: Vec<Root> =
            if is_wanted(id) { loader.roots.iter().cloned().chain(added).collect() } else { Vec::new() };
        let roots = expand(&spec, &index, &edits, id, &named, &mut notices);
        Loader { name: loader.name.clone(), parent: loader.parent, policy: loader.policy.clone(), roots }
    };
    let mut expanded: IndexVec<LoaderId, Loader> = spec.loaders.iter_enumerated().map(expand_wanted).collect();
    for (done, edit) in edits.iter().enumerate() {
        edit.apply(&mut expanded.raw);
        // What a moved jar's manifest names goes with it.
        for (id, loader) in expanded.iter_mut_enumerated().filter(|(_, loader)| edit.reorders(&loader.name)) {
            let is_moved = |root: &Root| edits[..=done].iter().any(|edit| edit.moves(&loader.name, root));
            let is_named = |root: &&Root| !matches!(root.why, Origin::ClassPathOf(_)) || is_moved(root);
            let named: Vec<Root> = loader.roots.iter().filter(is_named).cloned().collect();
            loader.roots = expand(&spec, &index, &edits, id, &named, &mut Vec::new());
        }
    }

    let mut world = World {
        roots_of_source: index_vec![Vec::new(); index.source_count()],
        spec,
        index,
        edits,
        entry_points: Vec::new(),
        heights: PerItem::new(expanded.iter().map(|loader| loader.roots.len()).sum()),
        loaders: IndexVec::new(),
        roots: IndexVec::new(),
        notices,
        owners: Default::default(),
    };
    for Loader { name, parent, policy, roots } in expanded {
        let first = world.roots.next_idx();
        for root in roots {
            place(&mut world, root);
        }
        let roots = IdRange::new(first, world.roots.next_idx());
        let is_opaque = |root: &PlacedRoot| {
            root.problem().is_some_and(Problem::leaves_contents_unknown)
                || root.listing.as_ref().is_some_and(|listing| !listing.gaps.is_empty())
        };
        let opaque = roots.clone().filter(|&id| is_opaque(&world.roots[id])).collect();
        let ids = || roots.clone().filter_map(|root| world.roots[root].source_id);
        let sources =
            ids().min().zip(ids().max()).map(|(first, last)| IdRange::new(first, last + 1)).unwrap_or_default();
        let (winners, visible) = Default::default();
        world.loaders.push(PlacedLoader { name, parent, policy, roots, opaque, sources, winners, visible });
    }
    labels::assign(&mut world.roots.raw);
    labels::name_cached_bundles(&mut world);
    world.notices.extend(jar_index::doubts(&world));
    world
}

/// Adds the jars of each `Class-Path`. The JVM opens them straight after the jar, depth first, and each URL once.
fn expand(
    spec: &Spec,
    index: &Index,
    edits: &[Edit],
    id: LoaderId,
    named: &[Root],
    notices: &mut Vec<Notice>,
) -> Vec<Root> {
    let mut pending: Vec<Root> = named.iter().rev().cloned().collect();
    let mut seen = HashSet::new();
    let mut roots = Vec::new();
    while let Some(root) = pending.pop() {
        let mut root = edits.iter().fold(root, |root, edit| edit.replacing(&spec.loaders[id].name, root));
        if edits.iter().any(|edit| edit.drops(&spec.loaders[id].name, &root))
            || !seen.insert((root.source.clone(), root.module))
        {
            continue;
        }
        let mut notice = |level, text| {
            notices.push(
                NoticeKind::Archive(root.source.file_name()).with(level, format!("{}: {text}", root.source)).on(id),
            )
        };
        root.problem = root.problem.take().or_else(|| match index.source(&root.source) {
            None => Some(Problem::new(ProblemKind::Pending, crate::model::ProblemCause::Scanning)),
            Some((_, Err(problem))) => Some(problem.clone()),
            Some((_, Ok(listing))) => usability::refusal(&root, listing, spec.release()).or_else(|| {
                for (level, text) in usability::caveats(&root, listing, spec.release()) {
                    notice(level, text);
                }
                let followed = follow_class_path(&root, listing);
                for entry in followed.unmodelled {
                    notice(
                        NoticeLevel::Doubt,
                        format!(
                            "its Class-Path entry `{}` is not modelled: JVMs differ on such URLs",
                            entry.location()
                        ),
                    );
                }
                pending.extend(followed.roots.into_iter().rev());
                None
            }),
        });
        roots.push(root);
    }
    roots
}

fn place(world: &mut World, root: Root) {
    let loader = world.loaders.next_idx();
    let (mut listing, mut source_id) = (None, None);
    if let (None, Some((source, Ok(listed)))) = (&root.problem, world.index.source(&root.source)) {
        world.roots_of_source[source].push(world.roots.next_idx());
        (listing, source_id) = (Some(listed.clone()), Some(source));
    }
    if let Some(module) = root.module {
        world
            .owners
            .extend(world.spec.modules[module].packages.iter().map(|package| (package.clone(), (module, loader))));
    }
    let is_versioned_jar = root.source.is_jar() && listing.as_ref().is_some_and(|listing| listing.is_multi_release());
    let multi_release = is_versioned_jar || root.is_versioned_folder;
    let in_home = || Some(root.source.path()?.starts_with(&world.spec.jdk.as_ref()?.home));
    let in_jdk = matches!(root.source, Source::Module { .. }) || (loader < APP && in_home() == Some(true));
    let layer = world.index.library.layer_of(&root.source).cloned();
    world.roots.push(PlacedRoot {
        layer,
        root,
        loader,
        label: String::new(),
        listing,
        facts: source_id.and_then(|source| world.index.facts(source)),
        source_id,
        multi_release,
        in_jdk,
        identity: OnceLock::new(),
    });
}
