//! Picks the copies of a class that are worth a trial, where hundreds of jars have one and a trial each is too slow.

use super::contest::Rivalry;
use crate::classfile::Flags;
use crate::facts::{ClassName, Member, Signature};
use crate::link::Links;
use crate::world::World;
use foldhash::HashSet;

/// Up to this many different copies of a class are all tried.
const ALWAYS_TRIED: usize = 16;

/// Of one winner's `rivalries`: the first few, and each later one that looks different to the class's users.
pub fn worth_trying(world: &World, links: &Links, rivalries: &[Rivalry]) -> Vec<Rivalry> {
    if rivalries.len() <= ALWAYS_TRIED {
        return rivalries.to_vec();
    }
    let winner = rivalries[0].winner;
    let names = links.with_subtypes(world, HashSet::from_iter([ClassName::of(world.class_name(winner))]));
    let references =
        links.referrers(world, &names, |_| true).into_iter().flat_map(|user| world.code(user).references());
    let used: HashSet<Signature> =
        references.filter(|used| names.contains(&used.owner())).filter_map(|used| used.member()).collect();
    let has_subtypes = names.len() > 1;
    let matters = |member: &&Member| {
        used.contains(&member.signature) || (has_subtypes && !member.flags.intersects(Flags::PRIVATE))
    };
    let mut seen = HashSet::default();
    let is_worth_it = |(at, rivalry): &(usize, &Rivalry)| {
        let api = world.class(rivalry.rival).ok().map(|class| {
            let members = class.members.iter().filter(matters).map(|member| (member.signature, member.flags.bits()));
            (class.flags.bits(), class.major, Vec::from_iter(class.supertypes()), Vec::from_iter(members))
        });
        let place = (world.loader_of(rivalry.rival), world.order_is_fragile(winner.root, rivalry.rival.root));
        seen.insert((place, api)) || *at < ALWAYS_TRIED
    };
    rivalries.iter().enumerate().filter(is_worth_it).map(|(_, &rivalry)| rivalry).collect()
}
