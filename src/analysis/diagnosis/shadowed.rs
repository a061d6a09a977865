//! Failures that another copy of the same class would not have.

use super::symptom::copy_row;
use super::{Cause, Search, missing};
use crate::analysis::dependencies::Dependencies;
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::Choice;
use crate::analysis::likeness::is_identical;
use crate::analysis::wording::{member_kind, why_first};
use crate::facts::ClassName;
use crate::link::{BrokenLink, LinkFailure, Linker, Lookup, Trial};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{contest, find_class};
use crate::world::{Item, World};

/// Each copy that is tried needs a world of its own.
const MAX_COPIES_TRIED: usize = 16;

/// The world in which `rival` is loaded instead of `winner`. `None` if the winner is the JDK's.
pub fn with_what_ifs(world: &World, winner: Item, rival: Item) -> Option<Trial<'_>> {
    let loader = world.loader_of(winner);
    match () {
        () if world.roots[winner.root].in_jdk => None,
        () if loader == world.loader_of(rival) => {
            Some(Trial::new(world, world.moving(rival.root, loader, 0), rival.root))
        }
        () => Some(Trial::new(world, world.dropping(winner.root), winner.root)),
    }
}

/// A loaded class among `suspects` and their supertypes, and a shadowed copy of it with which `works` is true.
pub fn working_copy(
    world: &World,
    from: LoaderId,
    suspects: impl IntoIterator<Item = Item>,
    works: impl Fn(&Trial, &Linker) -> bool,
) -> Option<(Item, Item)> {
    let linker = Linker::new(world);
    let with_supertypes = |suspect| {
        std::iter::once(suspect).chain(linker.hierarchy.types(suspect).into_iter().skip(1).map(|(item, _)| item))
    };
    suspects.into_iter().flat_map(with_supertypes).find_map(|winner| {
        let (_, rivals) = contest(world, from, Kind::Class, world.class_name(winner));
        let rivals = rivals.into_iter().filter(|&rival| rival != winner && !is_identical(world, winner, rival));
        let works_there = |&rival: &Item| {
            with_what_ifs(world, winner, rival).is_some_and(|trial| works(&trial, &Linker::new(&trial.world)))
        };
        rivals.take(MAX_COPIES_TRIED).find(works_there).map(|rival| (winner, rival))
    })
}

pub fn copy_that_links(world: &World, link: &BrokenLink) -> Option<(Item, Item)> {
    let (caller, from) = (link.caller.class, world.loader_of(link.caller.class));
    let suspects = link.culprit().into_iter().chain(find_class(world, from, link.owner)).chain([caller]);
    let is_same_place =
        |other: &BrokenLink| other.owner == link.owner && (other.member.is_none() || other.member == link.member);
    let links_there = |trial: &Trial, linker: &Linker| {
        trial
            .broken_links(linker, caller, link.stops_the_class())
            .is_some_and(|broken| !broken.iter().any(is_same_place))
    };
    copy_shadowed_by_the_jdk(&Linker::new(world), link).or_else(|| working_copy(world, from, suspects, links_there))
}

/// No edit can override a JDK class, so the shadowed copy is only inspected.
pub(in crate::analysis) fn copy_shadowed_by_the_jdk(linker: &Linker, link: &BrokenLink) -> Option<(Item, Item)> {
    let world = linker.world;
    let (LinkFailure::MissingMember(winner), Some(member)) = (&link.failure, link.member) else { return None };
    if !world.roots[winner.root].in_jdk {
        return None;
    }
    let (_, rivals) = contest(world, world.loader_of(link.caller.class), Kind::Class, world.class_name(*winner));
    let has_it = |&rival: &Item| matches!(linker.hierarchy.member(rival, member), Lookup::Found(..));
    rivals.into_iter().find(has_it).map(|rival| (*winner, rival))
}

/// `loaded` gives the symptom, and `working` would not.
pub fn shadowed(world: &World, symptom: Diagnostic, loaded: Item, working: Item) -> Diagnostic {
    if let Some(class) = symptom.link.as_deref().and_then(|link| lacking_dependency(world, link, loaded, working)) {
        return missing(world, symptom, &Name::class(class.as_str()), Some(loaded), Search::Quick);
    }
    let row = copy_row("Shadowed", world, working, known_class(world, &symptom, loaded)).works(remedy_note(&symptom));
    let symptom =
        symptom.caused_by(Cause::Shadowed).with([row]).row("Why", why_first(world, loaded.root, working.root));
    preferring(world, symptom, working, loaded)
}

/// The missing class, if the newer version of a library fails only for want of one of its dependencies.
/// An old copy that does not need that dependency is no reason to go back to it.
pub fn lacking_dependency(world: &World, link: &BrokenLink, loaded: Item, working: Item) -> Option<ClassName> {
    let class = link.missing_class()?;
    let [new, old] = [loaded, working].map(|copy| &world.identity(copy.root).artifact);
    let is_a_downgrade = new.is_same_library(old) && new.parsed_version() > old.parsed_version();
    let library = || {
        Dependencies::new(world, world.loader_of(link.caller.class))
            .absent_library(Some(loaded.root), package_of(class.as_str()))
    };
    (is_a_downgrade && library().is_some()).then_some(class)
}

/// `working` is loaded here. The symptom is what happens on a machine that lists `failing` first.
pub fn other_order(world: &World, mut symptom: Diagnostic, failing: Item, working: Item) -> Diagnostic {
    let row = copy_row("Loaded", world, working, known_class(world, &symptom, working)).works(remedy_note(&symptom));
    for row in symptom.rows.iter_mut().filter(|row| row.root == Some(failing.root) && row.is_failing()) {
        row.label = "Shadowed";
    }
    let why = "it works here only because of directory order, which can differ between machines";
    preferring(world, symptom.caused_by(Cause::OtherOrder).with([row]).row("Why", why), working, failing)
}

/// The class that the title already names.
fn known_class(world: &World, symptom: &Diagnostic, copy: Item) -> ClassName {
    symptom.link.as_ref().map_or_else(|| ClassName::of(world.class_name(copy)), |link| link.owner)
}

fn remedy_note(symptom: &Diagnostic) -> String {
    match symptom.link.as_deref() {
        Some(&BrokenLink { failure: LinkFailure::MissingMember(_), member: Some(member), .. }) => {
            format!("{} present", member_kind(member))
        }
        _ => "this copy works".to_owned(),
    }
}

fn preferring(world: &World, symptom: Diagnostic, wanted: Item, unwanted: Item) -> Diagnostic {
    let choice = Choice { user: symptom.calling_root(), ..Choice::new(wanted.root, unwanted.root) };
    let library = Some(world.identity(wanted.root).artifact.clone()).filter(|library| library.version.is_some());
    let name = Name::class(world.class_name(wanted));
    symptom.shown_by(name).wanting(library).blaming([unwanted.root, wanted.root]).choosing(world, choice)
}
