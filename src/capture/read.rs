//! A capture to a spec and its listings. A source's facts stay packed until they are asked for.

use super::envelope::{CaptureError, blocks_of};
use super::model::{Contents, Head};
use super::{earlier, searched_sources};
use crate::model::{APP, Loader, LoaderId, Policy, Source, Spec};
use crate::source::stored::{Stored, inflated};
use crate::source::{CapturedHost, KeptListing, Listing, SourceError};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub fn read(file: &[u8]) -> Result<(Spec, CapturedHost), CaptureError> {
    let (format, blocks) = blocks_of(file)?;
    unpack(format, &blocks).ok_or(CaptureError::Damaged)
}

fn decode<T: Stored>(block: &[u8]) -> Option<T> {
    let mut bytes = inflated(block)?;
    bytes.extend(earlier::ADDED_FIELDS);
    postcard::from_bytes(&bytes).ok().map(T::from_form)
}

fn unpack(format: u32, blocks: &[&[u8]]) -> Option<(Spec, CapturedHost)> {
    let Head { mut spec, sources, pid, observed, properties, opt_ins, jdk_platform } = decode(blocks.last()?)?;
    (spec.pid, spec.properties, spec.opt_ins) = (pid, properties, opt_ins);
    if let Some(kept) = observed {
        spec.observed = Some(Arc::new(kept.into_observed(spec.loaders.len())?));
    }
    let numbers = sources.iter().filter_map(|kept| match kept.contents {
        Contents::Listed { listing, facts } => Some((listing, facts)),
        Contents::Unlisted(_) => None,
    });
    let listing = |(listing, facts): (usize, Option<usize>)| {
        let packed_facts = facts.map_or(Some(&[][..]), |facts| blocks.get(facts).copied())?;
        let kept: KeptListing = decode(blocks.get(listing)?)?;
        Some(((listing, facts), Arc::new(kept.into_listing(packed_facts.to_vec())?)))
    };
    let listings: HashMap<_, Arc<Listing>> =
        numbers.collect::<HashSet<_>>().into_par_iter().map(listing).collect::<Option<_>>()?;

    let mut host = CapturedHost { jdk_platform, ..CapturedHost::default() };
    for kept in sources {
        let path = kept.source.path().map(ToOwned::to_owned);
        host.real_paths.extend(path.clone().zip(kept.real_path));
        host.layers.extend(path.zip(kept.layer));
        host.web_xmls.extend(kept.web_xml.map(|text| (kept.source.clone(), text)));
        let listed = match kept.contents {
            Contents::Listed { listing, facts } => Ok(listings[&(listing, facts)].clone()),
            Contents::Unlisted(problem) => Err(problem),
        };
        host.listings.insert(kept.source, listed);
    }
    if format == 1 {
        earlier::convert(&mut spec, &mut host);
    }
    // A source that it lacked would be looked for on this machine.
    searched_sources(&spec, |source| match source {
        Source::Remote(_) => Some(Err(SourceError::Remote.into())),
        _ => host.listings.get(source).cloned(),
    })?;
    let has_off_path_jars = spec.off_path.iter().all(|root| host.listings.contains_key(&root.source));
    (has_off_path_jars && is_consistent(&spec)).then_some((spec, host))
}

/// Whether every number in it stands for something, and the loaders form a tree.
fn is_consistent(spec: &Spec) -> bool {
    let is_in_place = |(id, loader): (LoaderId, &Loader)| {
        let imports = if let Policy::Realm { imports } = &loader.policy { &imports[..] } else { &[] };
        let is_built_in =
            loader.policy == Policy::Builtin && loader.parent == id.index().checked_sub(1).map(LoaderId::new);
        let is_below = loader.policy != Policy::Builtin && loader.parent.is_some_and(|parent| parent < id);
        (if id <= APP { is_built_in } else { is_below })
            && imports.iter().all(|import| import.from < spec.loaders.len())
            && loader.policy.routing().is_none_or(|routing| routing.loaders().all(|id| id < spec.loaders.len()))
            && loader.roots.iter().filter_map(|root| root.module).all(|module| module < spec.modules.len())
    };
    let mains = [&spec.mains, &spec.agents, &spec.job_mains, &spec.named].into_iter().flatten();
    let mut named = mains.map(|main| main.loader).chain(spec.notices.iter().map(|notice| notice.loader));
    spec.loaders.len() > APP
        && spec.loaders.iter_enumerated().all(is_in_place)
        && !spec.initiators.is_empty()
        && spec.initiators.iter().all(|&initiator| initiator < spec.loaders.len())
        && named.all(|loader| loader < spec.loaders.len())
}
