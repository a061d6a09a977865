//! Errors from linking: the classes that the trace names are linked again, and the link is picked out.

use super::case::Case;
use crate::analysis::diagnosis::{self, symptom, with_what_ifs, working_copy};
use crate::analysis::diagnostic::Diagnostic;
use crate::classfile::Usage;
use crate::classfile::descriptor::member_to_java;
use crate::facts::{ClassName, Signature};
use crate::link::{BrokenLink, LinkFailure, Linker, Lookup, Trial};
use crate::logs::{JavaError, LoggedProblem, Member, classes_in, words};
use crate::model::Kind;
use crate::model::name::dotted;
use crate::resolve::{FailureKind, contest, find_class};
use crate::world::Item;

/// The frames at the top that may contain the failing reference.
const SUSPECT_FRAMES: usize = 3;

pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    among_suspects(case).or_else(|| anywhere(case))
}

pub fn missing_member(case: &Case, member: &Member) -> Option<Diagnostic> {
    among_suspects(case).or_else(|| anywhere(case)).or_else(|| without_caller(case, member))
}

fn among_suspects(case: &Case) -> Option<Diagnostic> {
    let (world, linker) = (case.world, &case.context.linker);
    let at_the_top =
        case.frames.iter().filter_map(|placed| placed.item).take(SUSPECT_FRAMES).filter(|&item| !case.is_in_jdk(item));
    let suspects: Vec<Item> = case.caller.into_iter().chain(case.named_classes()).chain(at_the_top).collect();
    let mut links = suspects
        .iter()
        .flat_map(|&suspect| [linker.broken_links(suspect), linker.unverifiable_links(suspect)].concat());
    match links.find(|link| matches_the_log(case, link)) {
        Some(link) => Some(diagnosis::of_link(world, &link)),
        None => in_another_order(case, &suspects),
    }
}

/// The log may come from a machine with another directory order.
fn in_another_order(case: &Case, suspects: &[Item]) -> Option<Diagnostic> {
    let world = case.world;
    let used = suspects.iter().flat_map(|&suspect| world.code(suspect).references());
    let owners = used.filter_map(|reference| find_class(world, case.from, reference.owner()));
    let types = suspects.iter().copied().chain(owners).flat_map(|item| case.context.linker.hierarchy.types(item));
    let mut contests: Vec<(Item, Item)> = types
        .flat_map(|(winner, _)| order_dependent_copies(case, winner).into_iter().map(move |rival| (winner, rival)))
        .collect();
    contests.sort_by_key(|(winner, rival)| (winner.root, rival.root));
    contests.dedup_by_key(|(winner, rival)| (winner.root, rival.root));
    contests.into_iter().find_map(|(winner, rival)| {
        let trial = with_what_ifs(world, winner, rival)?;
        let linker = Linker::new(&trial.world);
        let mut links = suspects.iter().filter_map(|&suspect| trial.broken_links(&linker, suspect, true)).flatten();
        let link = links.find(|link| matches_the_log(case, link))?;
        let symptom = Diagnostic { from: case.from, ..symptom::of_link(world, &link) };
        Some(diagnosis::other_order(world, symptom, rival, winner))
    })
}

fn order_dependent_copies(case: &Case, winner: Item) -> Vec<Item> {
    let (_, mut rivals) = contest(case.world, case.from, Kind::Class, case.world.class_name(winner));
    rivals.retain(|rival| case.world.order_is_fragile(winner.root, rival.root));
    rivals
}

/// The frames may be missing, or a wrapper's. A message that names nothing would fit any link.
fn anywhere(case: &Case) -> Option<Diagnostic> {
    let is_specific = !names_nothing(case.message()) || case.caller.is_none();
    let link = is_specific.then(|| case.likeliest_link(|link| matches_the_log(case, link)))??;
    Some(diagnosis::of_link(case.world, link))
}

fn names_nothing(message: &str) -> bool {
    message.is_empty() || message.starts_with("Cannot inherit") || message.starts_with("Implementing class")
}

fn throws_it(case: &Case, link: &BrokenLink) -> bool {
    let extends_final = match &link.failure {
        LinkFailure::Unloadable(failure) => matches!(failure.kind, FailureKind::ExtendsFinal(_)),
        _ => false,
    };
    // JVMs differ on which of these the verifier reports.
    let may_be_the_verifiers = extends_final || matches!(link.failure, LinkFailure::Constraint(..));
    // HotSpot reports conflicting defaults as a missing body if the call is on an interface.
    let may_lack_a_body = matches!(link.failure, LinkFailure::ConflictingDefaults(..));
    case.trace.error.is_some_and(|error| {
        link.java_error(case.world) == error.name()
            || (may_be_the_verifiers && error == JavaError::Verify)
            || (may_lack_a_body && error == JavaError::AbstractMethod)
    })
}

fn matches_the_log(case: &Case, link: &BrokenLink) -> bool {
    if !throws_it(case, link) {
        return false;
    }
    let message = case.message();
    let is_named = |class: &str| classes_in(message).iter().any(|name| name == class);
    let caller = case.world.class_name(link.caller.class);
    match (&case.trace.problem, link.member) {
        (Some(LoggedProblem::MissingMember(logged)), Some(member)) => {
            let is_on_its_owner = logged.owner.as_deref().is_none_or(|owner| owner == link.owner.as_str());
            let has_its_type = logged.descriptor.as_deref().is_none_or(|descriptor| descriptor == member.descriptor());
            logged.name == member.name() && has_its_type && is_on_its_owner
        }
        _ if names_nothing(message) => true,
        // The verifier's message does not always name the member.
        _ if matches!(link.failure, LinkFailure::ProtectedReceiver(_)) => {
            message.contains("protected") && is_named(caller)
        }
        // OpenJ9 names the two classes of an illegal access, and not the member.
        _ if message.contains(" illegally accessing ") => is_named(caller),
        (_, Some(member)) if !matches!(link.failure, LinkFailure::WrongKind(_)) => {
            let is_about_it = Some(link.caller.class) == case.caller
                || is_named(caller)
                || is_named(link.owner.as_str())
                || (link.usage == Some(Usage::Lambda)
                    && dotted(message).contains(&format!("{}$$Lambda", dotted(caller))));
            is_about_it && words(message).any(|word| word.rsplit('.').next() == Some(member.name()))
        }
        _ => is_named(link.owner.as_str()) || is_named(caller),
    }
}

/// The message alone names the member, so the caller need not be on the path.
fn without_caller(case: &Case, logged: &Member) -> Option<Diagnostic> {
    let (world, from, owner) = (case.world, case.from, ClassName::of(logged.owner.as_deref()?));
    let member = Signature::of(&logged.name, logged.descriptor.as_deref()?);
    let item = find_class(world, from, owner)?;
    let lookup = |linker: &Linker| Some(linker.hierarchy.member(find_class(linker.world, from, owner)?, member));
    let lacks = |linker: &Linker| matches!(lookup(linker), Some(Lookup::Missing));
    let symptom = |class| symptom::of_missing_member(world, from, class, owner, member);
    if !lacks(&case.context.linker) {
        let lacks_there =
            |&rival: &Item| with_what_ifs(world, item, rival).is_some_and(|trial| lacks(&Linker::new(&trial.world)));
        let rival = order_dependent_copies(case, item).into_iter().find(lacks_there)?;
        return Some(diagnosis::other_order(world, symptom(rival), rival, item));
    }
    let has_it = |_: &Trial, linker: &Linker| matches!(lookup(linker), Some(Lookup::Found(..)));
    Some(match working_copy(world, from, [item], has_it) {
        Some((winner, rival)) => diagnosis::shadowed(world, symptom(item), winner, rival),
        None => diagnosis::wrong_version(world, symptom(item), item, case.caller),
    })
}

/// Surefire cuts a message to fit a line. It is explained if a link's message would start so.
pub fn cut_short(case: &Case, start: &str) -> Option<Diagnostic> {
    let start = dotted(start);
    let is_absence = matches!(case.trace.error, Some(JavaError::ClassNotFound | JavaError::NoClassDefFound));
    let fits = |link: &BrokenLink| {
        let is_the_error = if is_absence { link.failure == LinkFailure::MissingClass } else { throws_it(case, link) };
        is_the_error && wordings(link).iter().any(|message| message.starts_with(&start))
    };
    let link = (!start.is_empty()).then(|| case.likeliest_link(fits))??;
    Some(diagnosis::of_link(case.world, link))
}

/// How JVMs name the class or member of a link, with dots throughout.
fn wordings(link: &BrokenLink) -> Vec<String> {
    let owner = dotted(link.owner.as_str());
    let Some(member) = link.member else { return vec![owner] };
    let qualified = format!("{owner}.{}", member.name());
    vec![
        dotted(&format!("{qualified}{}", member.descriptor())),
        format!("'{}'", member_to_java(&qualified, &member.descriptor())),
        format!("Class {owner} does not have member field '{}'", member_to_java(member.name(), &member.descriptor())),
        member.name().to_owned(),
    ]
}
