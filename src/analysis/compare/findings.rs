//! What breaks in one target and not in the other, and the changes that account for it.

use super::loaders::{Pairing, Setting};
use super::sides::{Both, Side};
use super::{Change, Checked, Reason, What};
use crate::analysis::check::checks::linkage::TOO_NEW;
use crate::analysis::check::{Finding, FindingKind, Severity};
use crate::model::{LoaderId, NoticeKind};
use crate::resolve::find;
use crate::world::{RootId, World};
use std::cmp::Reverse;
use std::collections::HashMap;

const MAX_CAUSES: usize = 3;

pub struct FindingChange {
    /// The one that has it.
    pub side: Side,
    /// With only those subjects that the other side lacks, or has at a lower severity.
    pub finding: Finding,
    /// The loader that it is seen from, and its counterpart if there is one.
    pub initiators: Both<Option<LoaderId>>,
    /// Indexes into `Comparison::changes`, the most direct first.
    pub causes: Vec<usize>,
}

pub fn changes(targets: &Both<Checked>, pairing: &Pairing, changes: &[Change]) -> Vec<FindingChange> {
    let mut found = Vec::new();
    for side in Side::ALL {
        for finding in only_on(side, targets, pairing) {
            let world = &targets[side].world;
            let pair = pairing.initiators.iter().find(|pair| pair[side] == finding.from);
            let pair =
                pair.or_else(|| pairing.initiators.iter().find(|pair| world.descends_from(pair[side], finding.from)));
            let initiators = Both::of(|of| pair.map(|pair| pair[of]).or((of == side).then_some(finding.from)));
            let mut change = FindingChange { side, finding, initiators, causes: Vec::new() };
            change.causes = causes(&change, targets, changes);
            found.push(change);
        }
    }
    found.sort_by_key(|change| (change.finding.severity, Reverse(change.side)));
    found
}

fn only_on(side: Side, targets: &Both<Checked>, pairing: &Pairing) -> Vec<Finding> {
    let (own, other) = (&targets[side], &targets[side.other()]);
    let mut known: HashMap<(&FindingKind, PortableKey), Vec<&Finding>> = HashMap::new();
    for finding in &other.findings {
        for key in portable_keys(finding) {
            known.entry((finding.kind, key)).or_default().push(finding);
        }
    }
    let new_in = |finding: &Finding| {
        let covers = |theirs: &&Finding| {
            let froms = Both::of(|of| if of == side { finding.from } else { theirs.from });
            let are_shared = is_shared(&own.world, finding) && is_shared(&other.world, theirs);
            // Another directory order is a difference that a comparison of two machines must show.
            let is_as_bad =
                theirs.severity <= finding.severity && (theirs.fails_on_this_host() || !finding.fails_on_this_host());
            // A stopped loader is paired with none, and the subject names its webapp.
            let is_about_a_loader = finding.kind.is_observed && finding.roots.is_empty();
            is_as_bad && (are_shared || is_about_a_loader || pairing.are_paired(froms))
        };
        let is_known = |key| known.get(&(finding.kind, key)).is_some_and(|theirs| theirs.iter().any(covers));
        let keyed = finding.subjects.iter().zip(portable_keys(finding));
        let subjects: Vec<String> =
            keyed.filter_map(|(subject, key)| (!is_known(key)).then(|| subject.clone())).collect();
        finding.clone().with_only(subjects)
    };
    own.findings.iter().filter(|finding| finding.severity != Severity::Note).filter_map(new_in).collect()
}

/// What makes a subject the same on both sides.
#[derive(PartialEq, Eq, Hash)]
enum PortableKey {
    Subject(String),
    /// The subject of a refused launch is its loader, and paired loaders may have different names.
    Refusal(NoticeKind),
    /// So may the archives that they are named after.
    RefusedArchive,
}

/// One for each subject.
fn portable_keys(finding: &Finding) -> Vec<PortableKey> {
    let key = |subject: &String| match &finding.refused {
        Some(NoticeKind::Archive(_)) => PortableKey::RefusedArchive,
        Some(kind) => PortableKey::Refusal(kind.clone()),
        _ => PortableKey::Subject(subject.clone()),
    };
    finding.subjects.iter().map(key).collect()
}

/// What is wrong in a shared loader is reported from the first loader below it, whichever that is.
fn is_shared(world: &World, finding: &Finding) -> bool {
    !finding.roots.is_empty() && finding.roots.iter().all(|&root| world.roots[root].loader != finding.from)
}

/// What a change has in common with a finding. The closest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    /// It changed where the finding's name comes from, or what is there.
    Name,
    BlamedRoot,
    Loaders,
}

fn causes(change: &FindingChange, targets: &Both<Checked>, changes: &[Change]) -> Vec<usize> {
    let (side, finding) = (change.side, &change.finding);
    // It comes from what happened to one JVM, and not from how the two are set up.
    if finding.kind.is_observed {
        return Vec::new();
    }
    let winners: Both<Option<RootId>> = Both::of(|of| {
        let name = finding.name.as_ref()?;
        find(&targets[of].world, change.initiators[of]?, name.kind, &name.path).map(|item| item.root)
    });
    let is_jdks = |of: Side| winners[of].is_some_and(|root| targets[of].world.roots[root].in_jdk);
    let is_about_the_jdk = Side::ALL.into_iter().any(is_jdks) || finding.kind == &TOO_NEW;
    let is_blamed = |root: Option<RootId>| root.is_some_and(|root| finding.roots.contains(&root));
    let has_its_name = |what: &What, reason: Option<Reason>| match (what, &finding.name) {
        (What::Winners(moved), Some(name)) => reason.is_none_or(|it| it == moved.reason) && moved.names.contains(name),
        _ => false,
    };
    let has_moved_with_loaders = changes.iter().any(|other| has_its_name(&other.what, Some(Reason::Loaders)));
    let relevance = |other: &Change| match &other.what {
        _ if !other.initiators.is_empty()
            && !other.initiators.iter().any(|pair| pair.map(Some) == change.initiators) =>
        {
            None
        }
        What::Library(library) => {
            let roots = library.libraries.as_ref().map(|library| library.as_ref().map(|library| library.root));
            let has_the_name = Side::ALL.iter().any(|&of| roots[of].is_some() && roots[of] == winners[of]);
            has_the_name.then_some(Relevance::Name).or(is_blamed(roots[side]).then_some(Relevance::BlamedRoot))
        }
        What::Winners(_) if has_its_name(&other.what, None) => Some(Relevance::Name),
        What::Winners(moved) => is_blamed(moved.winners[side]).then_some(Relevance::BlamedRoot),
        What::LoadedElsewhere(_) | What::LoadedOnOneSide(_) => None,
        What::Jdk => is_about_the_jdk.then_some(Relevance::Name),
        What::Loader(loader) => {
            let is_seen = loader.loaders[side].is_some_and(|own| targets[side].world.descends_from(finding.from, own));
            let relevance = match loader.setting {
                Setting::Stopped => return None,
                Setting::Parent | Setting::Delegation if has_moved_with_loaders => Relevance::Name,
                Setting::Modules | Setting::Opened if is_about_the_jdk => Relevance::Name,
                _ => Relevance::Loaders,
            };
            is_seen.then_some(relevance)
        }
    };
    let relevances: Vec<Option<Relevance>> = changes.iter().map(relevance).collect();
    let closest = relevances.iter().flatten().min().copied();
    (0..changes.len()).filter(|&at| closest.is_some() && relevances[at] == closest).take(MAX_CAUSES).collect()
}
