//! Builds the `Spec` of a running JVM: the configured one, with the loaders that really exist.

use super::classes::{self, Placement};
use super::matching::{self, Pairing};
use super::names::{self, Names};
use super::roots::Roots;
use super::seen::SeenLoader;
use super::types::Role;
use super::{Jvm, links, record};
use crate::live::LoaderIdentity;
use crate::model::{
    APP, Extent, LeftOut, Loader, LoaderId, LoaderState, NoticeDetail, NoticeKind, NoticeLevel, ObservedLoader, Policy,
    Spec,
};
use foldhash::HashMap;
use oxc_index::{IndexVec, index_vec};
use rayon::prelude::*;

/// A running loader, ready to take its place in the tree.
struct Described {
    roots: Roots,
    placements: Vec<Placement>,
    state: LoaderState,
}

pub fn build(jvm: &Jvm, seen: &[SeenLoader], mut spec: Spec) -> Spec {
    // These stand for loaders that the files do not tell of, and the memory does.
    spec.notices.retain(|notice| notice.kind != NoticeKind::OwnLoaders);
    let pairings = matching::pair(seen, &spec);
    let describe = |(seen, pairing): (&SeenLoader, &Pairing)| {
        let configured = pairing.is.map(|id| spec.loaders[id].roots.clone()).unwrap_or_default();
        let state = match () {
            _ if seen.description.is_stopped => LoaderState::Stopped,
            _ if seen.description.is_unused => LoaderState::Unused,
            _ => LoaderState::Active,
        };
        let mut roots = Roots::merge(jvm, seen, configured);
        let placements = classes::place(jvm, seen, &spec, &mut roots);
        roots.mark_changes(seen, state);
        Described { roots, placements, state }
    };
    let described: Vec<Described> = seen.par_iter().zip(&pairings).map(describe).collect();

    let absent = |id| ObservedLoader {
        state: match () {
            _ if id <= APP => LoaderState::Active,
            _ if is_server(&spec, id) => LoaderState::Unused,
            _ => LoaderState::Absent,
        },
        ..ObservedLoader::default()
    };
    let mut observed: IndexVec<LoaderId, ObservedLoader> = spec.loaders.indices().map(absent).collect();
    let mut names = Names::new(spec.loaders.iter().map(|loader| loader.name.as_str()));
    let mut ids: HashMap<LoaderIdentity, LoaderId> = HashMap::default();
    let mut roles = index_vec![Role::Auxiliary; spec.loaders.len()];
    let mut all_placements = Vec::new();
    for ((seen, pairing), Described { mut roots, placements, state }) in seen.iter().zip(&pairings).zip(described) {
        let id = pairing.is.unwrap_or_else(|| {
            let name = names.claim(name(seen, pairing, &roots, &spec));
            observed.push(ObservedLoader::default());
            roles.push(seen.description.role);
            spec.add_loader(&name, APP, seen.policy(), Vec::new())
        });
        ids.insert(seen.loader.identity, id);
        if id > APP {
            spec.loaders[id].policy = policy(seen, pairing, &spec);
            if pairing.is.is_none() || delegates_to_its_real_parent(&spec.loaders[id].policy) {
                let parent = seen.loader.parent.and_then(|parent| ids.get(&parent));
                spec.loaders[id].parent = parent.copied().or(spec.loaders[id].parent);
            }
            roots.mark_unknown_order(&spec.loaders[id].name);
        }
        roots.roots.iter_mut().for_each(|root| root.is_platform |= seen.description.role == Role::Server);
        roots.newcomers.into_iter().for_each(|source| spec.add_off_path(source, LeftOut::AddedSinceStart));
        spec.loaders[id].roots = roots.roots;
        revise_notices(seen, id, &mut spec);
        observed[id] = ObservedLoader {
            identity: Some(seen.loader.identity.0).filter(|_| state != LoaderState::Unused),
            class: seen.loader.class_name().filter(|_| state != LoaderState::Unused).map(str::to_owned),
            state,
            roots: roots.observed,
            ..ObservedLoader::default()
        };
        all_placements.extend(placements);
    }

    links::connect(jvm, seen, &ids, &mut spec);
    choose_initiators(&roles, &mut observed, &mut spec);
    let new_ids = put_parents_first(&mut spec, &mut observed);
    ids = ids.into_iter().filter_map(|(identity, id)| Some((identity, new_ids[id]?))).collect();
    record::add(jvm, &ids, observed, &all_placements, &mut spec);
    spec
}

fn is_server(spec: &Spec, id: LoaderId) -> bool {
    spec.loaders[id].policy.routing().is_some_and(|routing| routing.is_server)
}

fn name(seen: &SeenLoader, pairing: &Pairing, roots: &Roots, spec: &Spec) -> String {
    let own = || names::with_first_root(names::base_name(seen, &roots.roots), seen, &roots.roots);
    if !seen.description.is_stopped {
        return own();
    }
    format!("{} (stopped)", pairing.resembles.map_or_else(own, |id| spec.loaders[id].name.clone()))
}

/// A webapp that the files do not tell of follows the rules of this Tomcat's other webapps.
fn policy(seen: &SeenLoader, pairing: &Pairing, spec: &Spec) -> Policy {
    let known = seen.known_type();
    let of_this_tomcat = || {
        let mut policies = spec.loaders.iter().map(|loader| &loader.policy);
        policies.find(|policy| {
            matches!(policy, Policy::Webapp { .. }) && known.is_some_and(|known| (known.implements)(policy))
        })
    };
    let configured = pairing.is.map(|id| &spec.loaders[id].policy).or_else(of_this_tomcat);
    match configured.filter(|_| seen.description.policy.is_none()) {
        Some(&Policy::Webapp { tomcat, delegate }) => {
            Policy::Webapp { tomcat, delegate: seen.description.delegate.unwrap_or(delegate) }
        }
        Some(policy) => policy.clone(),
        None => seen.policy(),
    }
}

/// The others keep the loader that they delegate to in a field of their own, and the tree shows that one.
fn delegates_to_its_real_parent(policy: &Policy) -> bool {
    !matches!(
        policy,
        Policy::SparkUserFirst | Policy::FlinkPlugin { .. } | Policy::Realm { .. } | Policy::ConnectPlugin
    )
}

/// The loader exists, whatever the files say against it, and its own list settles what is on its path.
fn revise_notices(seen: &SeenLoader, id: LoaderId, spec: &mut Spec) {
    let is_settled = |notice: &crate::model::Notice| {
        seen.lists_all_roots()
            && notice.level == NoticeLevel::Doubt
            && (notice.extent == Extent::Path || matches!(notice.what, NoticeDetail::FetchedAtRunTime(_)))
    };
    spec.notices.retain(|notice| notice.loader != id || !is_settled(notice));
    for notice in spec.notices.iter_mut().filter(|notice| notice.loader == id && id > APP) {
        super::super::process::demote_refusal(notice);
    }
}

/// Applications come first. Every other loader that has roots is asked too, so that no jar is left out of an answer.
fn choose_initiators(
    roles: &IndexVec<LoaderId, Role>,
    observed: &mut IndexVec<LoaderId, ObservedLoader>,
    spec: &mut Spec,
) {
    let mut configured = std::mem::take(&mut spec.initiators);
    configured.retain(|&id| spec.loaders[id].policy != Policy::Unplaced);
    let (servers, configured): (Vec<LoaderId>, Vec<LoaderId>) =
        configured.into_iter().partition(|&id| is_server(spec, id));
    let is_asked = |id: &LoaderId| {
        let has_roots = !spec.loaders[*id].roots.is_empty();
        let is_in_use = matches!(observed[*id].state, LoaderState::Active | LoaderState::Unused);
        is_in_use && roles[*id] != Role::Auxiliary && has_roots
    };
    let (mut applications, mut others): (Vec<LoaderId>, Vec<LoaderId>) =
        spec.loaders.indices().filter(is_asked).partition(|&id| roles[id] == Role::Application);
    // With no container, the application loader may hold the program itself, or only a server's launcher.
    if configured.is_empty() || configured == [APP] {
        if applications.is_empty() { applications.push(APP) } else { others.insert(0, APP) }
    } else {
        applications.splice(0..0, configured);
    }
    applications.iter().for_each(|&id| observed[id].is_application = true);
    // A configured loader that no initiating loader sees, such as a plugin of Flink, is left out as it is without a process.
    spec.initiators = [applications, others, servers].concat();
}

/// Renumbers the loaders so that each comes after its parent, and drops `unknown`. Gives the new id of each.
fn put_parents_first(
    spec: &mut Spec,
    observed: &mut IndexVec<LoaderId, ObservedLoader>,
) -> IndexVec<LoaderId, Option<LoaderId>> {
    let mut new_ids: IndexVec<LoaderId, Option<LoaderId>> = index_vec![None; spec.loaders.len()];
    let mut order = Vec::new();
    for id in spec.loaders.indices().filter(|&id| spec.loaders[id].policy != Policy::Unplaced) {
        let pending = spec.ancestry(id).take(spec.loaders.len()).take_while(|&above| new_ids[above].is_none());
        for above in pending.collect::<Vec<_>>().into_iter().rev() {
            if new_ids[above].is_none() {
                new_ids[above] = Some(LoaderId::new(order.len()));
                order.push(above);
            }
        }
    }
    let renumbered = |id: LoaderId| new_ids[id].unwrap_or(APP);
    let mut loaders: IndexVec<LoaderId, Option<Loader>> =
        std::mem::take(&mut spec.loaders).into_iter().map(Some).collect();
    spec.loaders = order.iter().filter_map(|&id| loaders[id].take()).collect();
    *observed = order.iter().map(|&id| std::mem::take(&mut observed[id])).collect();
    for (id, loader) in spec.loaders.iter_mut_enumerated() {
        loader.parent =
            loader.parent.map(|parent| Some(renumbered(parent)).filter(|&parent| parent < id).unwrap_or(APP));
        if let Policy::Realm { imports } = &mut loader.policy {
            imports.iter_mut().for_each(|import| import.from = renumbered(import.from));
        }
        if let Policy::Graph(routing) = &mut loader.policy {
            std::sync::Arc::make_mut(routing).renumber(renumbered);
        }
    }
    spec.notices.retain(|notice| new_ids[notice.loader].is_some());
    let mains = [&mut spec.mains, &mut spec.agents, &mut spec.job_mains, &mut spec.named].into_iter().flatten();
    let notices = spec.notices.iter_mut().map(|notice| &mut notice.loader);
    mains.map(|main| &mut main.loader).chain(notices).chain(&mut spec.initiators).for_each(|id| *id = renumbered(*id));
    new_ids
}
