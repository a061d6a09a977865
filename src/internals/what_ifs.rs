//! Links each simulated change twice, so that a test can compare the two ways.

use super::World;
use crate::analysis::check::{Shortcuts, analyse, analyse_with};
use crate::link::{Delta, Linker, Links, Progress};
use crate::world::Edit;

/// One change, with its links and findings as text.
pub struct LinkedTwice {
    pub edit: String,
    /// Made from the links of the unchanged world. `None` where that is not possible.
    pub incremental: Option<String>,
    pub afresh: String,
}

/// Every removal, move and flip.
fn all_edits(world: &World) -> Vec<Edit> {
    let roots = world.application_roots(&world.spec.initiators);
    let loaders = || world.loaders.indices().filter(|&loader| loader >= crate::model::APP);
    let moves = roots.iter().flat_map(|&root| loaders().map(move |loader| world.moving(root, loader, 0)));
    let flips = loaders().filter_map(|loader| world.flipping(loader).ok());
    roots.iter().map(|&root| world.dropping(root)).chain(moves).chain(flips).collect()
}

/// `is_wanted` picks the changes by their description.
pub fn linked_twice(world: &World, is_wanted: impl Fn(&str) -> bool) -> Vec<LinkedTwice> {
    let (initiators, progress) = (&world.spec.initiators, &Progress::default());
    let before = analyse(world, initiators).links;
    let text = |world: &World, links: Links| {
        let of_links = format!("{:?}", (&links.classes, &links.used_roots, &links.probes, &links.broken));
        let shortcuts = Shortcuts { links: Some(links), ..Shortcuts::default() };
        let findings = analyse_with(world, initiators, shortcuts, progress).map(|analysis| analysis.findings);
        format!("{of_links} {findings:?}")
    };
    let both = |edit: Edit| {
        let [one, other] = [(); 2].map(|()| world.with_edits(vec![edit.clone()]));
        let incremental = Delta::between(world, &one).and_then(|delta| before.after(&delta, initiators, progress));
        let afresh = Links::of(&Linker::new(&other), initiators, progress);
        LinkedTwice {
            edit: format!("{edit:?}"),
            incremental: incremental.map(|links| text(&one, links)),
            afresh: text(&other, afresh),
        }
    };
    all_edits(world).into_iter().filter(|edit| is_wanted(&format!("{edit:?}"))).map(both).collect()
}
