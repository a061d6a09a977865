//! An error for which the files show no cause: what keeps them from ruling it out, if anything.

use super::case::{Case, is_of_a_loader};
use super::casts::other_loader;
use crate::analysis::diagnosis::{Cause, Diagnosis, Logged, Symptom, Unsettled};
use crate::analysis::fix::Advice;
use crate::facts::{ClassName, Signature};
use crate::link::Lookup;
use crate::logs::{Complaint, Member};
use crate::model::name::may_be_in_a_jdk;
use crate::model::{APP, Kind, Name};
use crate::resolve::{candidates, copies, walk};
use crate::world::Item;

pub fn diagnose(case: &Case) -> Diagnosis {
    let present = case.named_classes().first().copied().or(case.caller);
    let name = Name::class(present.map_or("java/lang/Object", |item| case.world.class_name(item)));
    let Some(why) = why_unsettled(case, &name) else {
        let symptom = Symptom::Logged(Logged::NotReproduced(present));
        return Diagnosis::new(Cause::NotReproduced, symptom, name, case.from).advising(Advice::PointAtTheJvm);
    };
    cannot_tell(case, present, name, why)
}

/// Where the loaders are not known, a cause that rests on the choice of a copy is a guess, and so is any remedy.
pub fn unless_guessed(case: &Case, mut diagnosis: Diagnosis) -> Diagnosis {
    let named = case.named_classes().into_iter().map(|class| Name::class(case.world.class_name(class)));
    for name in [diagnosis.name.clone()].into_iter().chain(named) {
        let copies = candidates(case.world, case.asker, name.kind, &name.path);
        if copies.len() > 1 && name.kind == Kind::Class {
            return cannot_tell(case, None, name, Unsettled::Candidates(copies));
        }
    }
    if diagnosis.roots.iter().any(|&root| case.world.is_unplaced(case.world.roots[root].loader)) {
        diagnosis.fix = Advice::PointAtTheJvm.into();
    }
    diagnosis
}

fn cannot_tell(case: &Case, present: Option<Item>, name: Name, why: Unsettled) -> Diagnosis {
    let (suspects, advice) = match &why {
        Unsettled::NoLoadingError => (Vec::new(), Advice::CompareVersions),
        Unsettled::CutShort => (Vec::new(), Advice::GiveWholeTrace),
        Unsettled::Deserialized => (Vec::new(), Advice::ShipToTheReader),
        Unsettled::OtherCopy(copy) => (vec![copy.root], Advice::LogClassLoads),
        Unsettled::Candidates(copies) => (copies.iter().map(|copy| copy.root).collect(), Advice::PointAtTheJvm),
        Unsettled::UnrelatedTypes(both) => (both.iter().map(|item| item.root).collect(), Advice::CompareVersions),
        Unsettled::ForeignClass(_) | Unsettled::OtherJar { .. } => (Vec::new(), Advice::PointAtTheJvm),
        Unsettled::UnknownLoader(_) | Unsettled::Unseen | Unsettled::NoSign => (Vec::new(), Advice::LogClassLoads),
    };
    let symptom = Symptom::Logged(Logged::Unsettled { present, why });
    Diagnosis::new(Cause::CannotTell, symptom, name, case.from).blaming(suspects).advising(advice)
}

/// `None` if the files prove that this target does not throw it.
fn why_unsettled(case: &Case, name: &Name) -> Option<Unsettled> {
    let Some(complaint) = &case.trace.complaint else { return Some(Unsettled::NoLoadingError) };
    let by_its_kind = match complaint {
        Complaint::CutShort(_) => return Some(Unsettled::CutShort),
        Complaint::Cast { object, .. } if object.contains("Serializ") => return Some(Unsettled::Deserialized),
        Complaint::Cast { object, target } => Some(
            case.class(object)
                .zip(case.class(target))
                .map_or(Unsettled::NoSign, |both| Unsettled::UnrelatedTypes(both.into())),
        ),
        Complaint::Absent(class) => why_maybe_absent(case, class),
        Complaint::MissingMember(member) => why_maybe_lacking(case, member),
        _ => Some(Unsettled::NoSign),
    };
    let is_in_doubt = || !walk(case.world, case.from, name).doubts.is_empty() || !case.world.spec.agents.is_empty();
    let from_the_trace =
        other_jar(case).or_else(|| other_loader(case).map(Unsettled::UnknownLoader)).or_else(|| foreign_class(case));
    match by_its_kind {
        None | Some(Unsettled::NoSign) => {
            from_the_trace.or(by_its_kind).or_else(|| is_in_doubt().then_some(Unsettled::Unseen))
        }
        specific => specific,
    }
}

/// A logger noted another file for a frame than the one that has its class here.
fn other_jar(case: &Case) -> Option<Unsettled> {
    case.frames.iter().filter(|placed| !placed.is_in_jdk(case.world)).find_map(|placed| {
        let (class, logged) = (placed.item?, placed.frame.jar.as_ref()?);
        let is_the_same = case.world.roots[class.root].root.source.to_string().contains(logged.as_str());
        (!is_the_same).then(|| Unsettled::OtherJar { class, logged: logged.clone() })
    })
}

fn foreign_class(case: &Case) -> Option<Unsettled> {
    let foreign = case.frames.iter().find(|placed| placed.item.is_none() && !placed.is_in_jdk(case.world))?;
    let class = ClassName::of(&foreign.frame.class);
    Some(if is_of_a_loader(&foreign.frame) {
        Unsettled::UnknownLoader(class.as_str().replace('/', "."))
    } else {
        Unsettled::ForeignClass(class)
    })
}

/// Any loader can fail to find a class. Only of the JVM's own can the frames show that it was the one.
fn why_maybe_absent(case: &Case, class: &str) -> Option<Unsettled> {
    if case.class(class).is_none() {
        return Some(Unsettled::Unseen);
    }
    if let Some(custom) = case.loader_frames().filter(|frame| !may_be_in_a_jdk(&frame.class)).last() {
        return Some(Unsettled::UnknownLoader(custom.class.replace('/', ".")));
    }
    let asked_the_app_loader = case.loader_frames().any(|frame| frame.class.ends_with("$AppClassLoader"));
    let is_proven =
        (asked_the_app_loader && case.from == APP) || (case.frames.is_empty() && case.world.loaders.len() == APP + 1);
    (!is_proven).then_some(Unsettled::NoSign)
}

/// Whichever loader threw it, it had one of the copies that we see.
fn why_maybe_lacking(case: &Case, member: &Member) -> Option<Unsettled> {
    let (Some(owner), Some(descriptor)) = (&member.owner, &member.descriptor) else { return Some(Unsettled::NoSign) };
    let (world, signature) = (case.world, Signature::of(&member.name, descriptor));
    let declarer = |copy: Item| match case.inquiry.linker.hierarchy.member(copy, signature) {
        Lookup::Found(declarer, ..) => Some(declarer),
        _ => None,
    };
    let Some(winner) = case.class(owner).and_then(declarer) else { return Some(Unsettled::NoSign) };
    // A log from an older JVM lacks what this JDK has.
    if case.is_in_jdk(winner) {
        return Some(Unsettled::NoSign);
    }
    let mut rivals = [owner, world.class_name(winner)].into_iter().flat_map(|class| copies(world, Kind::Class, class));
    rivals.find(|&copy| declarer(copy).is_none()).map(Unsettled::OtherCopy)
}
