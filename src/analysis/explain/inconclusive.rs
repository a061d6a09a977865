//! An error for which the files show no cause: whether they rule it out, and if not, why not.

use super::case::{Case, is_of_a_loader};
use super::casts::other_loader;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnosis::symptom::class_row;
use crate::analysis::diagnostic::Diagnostic;
use crate::facts::{ClassName, Signature};
use crate::link::Lookup;
use crate::logs::{LoggedProblem, Member};
use crate::model::name::{dotted, may_be_in_a_jdk};
use crate::model::{APP, Kind, Name};
use crate::resolve::{candidates, copies, walk};
use crate::world::Item;

const COMPARE_VERSIONS: &str =
    "Compare these versions with a run that works. `classwalk check` lists what fails to link.";

/// Why the files neither explain an error nor rule it out.
enum Inconclusive {
    NoLoadingError,
    CutShort,
    UnknownLoader(String),
    /// A frame's class is in no root.
    ForeignClass(ClassName),
    /// The log has a frame's class from another file.
    OtherJar {
        class: Item,
        logged: String,
    },
    /// This copy would throw it, but no known loader loads it.
    OtherCopy(Item),
    /// An object's class, and the class of another library that it was cast to.
    UnrelatedTypes([Item; 2]),
    /// Deserialization left a placeholder in a field.
    Deserialized,
    /// The class loaders are not known, and any of these copies may have been loaded.
    Candidates(Vec<Item>),
    /// Something could not be read.
    Unseen,
    NoSign,
}

fn use_that_jvm(case: &Case) -> &'static str {
    match case.world.spec.pid {
        Some(_) => {
            "Check that this process wrote the log, and after its last start or redeploy. `classwalk ps` lists the JVMs."
        }
        None => "Run classwalk on the JVM that threw it, with --pid or its full command line.",
    }
}

fn see_what_is_loaded(case: &Case) -> &'static str {
    match case.world.observed() {
        Some(_) => "`classwalk loaded NAME` shows each loader and jar that a class of the trace was loaded from.",
        None => "Run that JVM with -verbose:class, and give its log to `classwalk verify`.",
    }
}

/// Its title is left empty, for the subject of the error.
pub fn diagnose(case: &Case) -> Diagnostic {
    let (world, present) = (case.world, case.named_classes().first().copied().or(case.caller));
    let name = Name::class(present.map_or("java/lang/Object", |item| world.class_name(item)));
    match why_inconclusive(case, &name) {
        Some(why) => cannot_tell(case, present, name, why),
        None => Diagnostic::new(case.from, "")
            .caused_by(Cause::NotReproduced)
            .row("Result", "this error cannot happen on this class path")
            .with(present.map(|item| class_row("Loaded", world, item)))
            .shown_by(name)
            .fixed_by(use_that_jvm(case)),
    }
}

/// Where the loaders are not known, a cause that rests on the choice of a copy is a guess, and so is any remedy.
pub fn unless_guessed(case: &Case, mut diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.cause == Some(Cause::LeakedLoader) {
        return diagnostic;
    }
    let named = case.named_classes().into_iter().map(|class| Name::class(case.world.class_name(class)));
    for name in diagnostic.name.clone().into_iter().chain(named) {
        let copies = candidates(case.world, case.initiator, name.kind, &name.path);
        if copies.len() > 1 && name.kind == Kind::Class {
            return cannot_tell(case, None, name, Inconclusive::Candidates(copies));
        }
    }
    if diagnostic.roots.iter().any(|&root| case.world.is_unplaced(case.world.roots[root].loader)) {
        diagnostic.fix = use_that_jvm(case).into();
    }
    diagnostic
}

/// `present` is the class that the error names, if it is on the class path.
fn cannot_tell(case: &Case, present: Option<Item>, name: Name, why: Inconclusive) -> Diagnostic {
    let world = case.world;
    let mut loaded_here = present.map(|item| class_row("Loaded", world, item));
    let mut diagnostic = Diagnostic::new(case.from, "")
        .caused_by(Cause::CannotTell)
        .row("Result", "the files show no cause")
        .shown_by(name);
    let (rule, reason, fix) = match why {
        Inconclusive::NoLoadingError => {
            loaded_here = None;
            ("not-a-loading-error", "this is not a class loading error", COMPARE_VERSIONS)
        }
        Inconclusive::CutShort => (
            "message-cut-short",
            "the message is cut short, and the rest matches nothing that fails here",
            "Give explain the full trace. Surefire keeps it in target/surefire-reports.",
        ),
        Inconclusive::UnknownLoader(loader) => {
            diagnostic = diagnostic.row("Loader", loader);
            ("unknown-loader", "the files do not show where that class loader searches", see_what_is_loaded(case))
        }
        Inconclusive::ForeignClass(class) => {
            diagnostic = diagnostic.row("Not found", dotted(class.as_str()));
            ("unknown-frame", "the trace has a class that is not on this class path", use_that_jvm(case))
        }
        Inconclusive::OtherJar { class, logged } => {
            loaded_here = Some(class_row("Loaded", world, class).note(format!("the log has it from {logged}")));
            ("other-jar", "the log comes from another class path", use_that_jvm(case))
        }
        Inconclusive::OtherCopy(copy) => {
            let row = class_row("Shadowed", world, copy).fails("this copy would throw it");
            diagnostic = diagnostic.with([row]).blaming([copy.root]);
            (
                "unused-copy-fails",
                "only a loader that the application creates could load that copy",
                see_what_is_loaded(case),
            )
        }
        Inconclusive::UnrelatedTypes([object, target]) => {
            loaded_here = None;
            let rows = [class_row("Object", world, object), class_row("Cast to", world, target)];
            diagnostic = diagnostic.with(rows).blaming([object.root, target.root]);
            ("unrelated-types", "the cast may be a bug, or may work with other versions", COMPARE_VERSIONS)
        }
        Inconclusive::Candidates(copies) => {
            let rows = copies.iter().map(|&copy| class_row("Candidate", world, copy));
            diagnostic = diagnostic.with(rows).blaming(copies.iter().map(|copy| copy.root));
            (
                "unknown-loaders",
                "the class loaders are not known, so any of these may have been loaded",
                use_that_jvm(case),
            )
        }
        Inconclusive::Deserialized => (
            "deserialized",
            "this happens when a class is missing or different in the JVM that deserializes the object",
            "Give the JVM that reads the object the same jars as the one that wrote it. In Spark, list them in --jars.",
        ),
        Inconclusive::Unseen => {
            ("partly-read", "not everything that this JVM loads from could be read", see_what_is_loaded(case))
        }
        Inconclusive::NoSign => return diagnostic.with(loaded_here).fixed_by(see_what_is_loaded(case)),
    };
    diagnostic.with(loaded_here).decided_by(rule, reason).fixed_by(fix)
}

/// `None` if the files prove that this target does not throw it.
fn why_inconclusive(case: &Case, name: &Name) -> Option<Inconclusive> {
    let Some(problem) = &case.trace.problem else { return Some(Inconclusive::NoLoadingError) };
    let by_its_kind = match problem {
        LoggedProblem::CutShort(_) => return Some(Inconclusive::CutShort),
        LoggedProblem::Cast { object, .. } if object.contains("Serializ") => return Some(Inconclusive::Deserialized),
        LoggedProblem::Cast { object, target } => Some(
            case.class(object)
                .zip(case.class(target))
                .map_or(Inconclusive::NoSign, |both| Inconclusive::UnrelatedTypes(both.into())),
        ),
        LoggedProblem::Absent(class) => why_maybe_absent(case, class),
        LoggedProblem::MissingMember(member) => why_maybe_lacking(case, member),
        _ => Some(Inconclusive::NoSign),
    };
    let is_in_doubt = || !walk(case.world, case.from, name).doubts.is_empty() || !case.world.spec.agents.is_empty();
    let from_the_trace =
        other_jar(case).or_else(|| other_loader(case).map(Inconclusive::UnknownLoader)).or_else(|| foreign_class(case));
    match by_its_kind {
        None | Some(Inconclusive::NoSign) => {
            from_the_trace.or(by_its_kind).or_else(|| is_in_doubt().then_some(Inconclusive::Unseen))
        }
        specific => specific,
    }
}

/// A logger noted another file for a frame than the one that has its class here.
fn other_jar(case: &Case) -> Option<Inconclusive> {
    case.frames.iter().filter(|placed| !placed.is_in_jdk(case.world)).find_map(|placed| {
        let (class, logged) = (placed.item?, placed.frame.jar.as_ref()?);
        let is_the_same = case.world.roots[class.root].root.source.to_string().contains(logged.as_str());
        (!is_the_same).then(|| Inconclusive::OtherJar { class, logged: logged.clone() })
    })
}

fn foreign_class(case: &Case) -> Option<Inconclusive> {
    let foreign = case.frames.iter().find(|placed| placed.item.is_none() && !placed.is_in_jdk(case.world))?;
    let class = ClassName::of(&foreign.frame.class);
    Some(if is_of_a_loader(&foreign.frame) {
        Inconclusive::UnknownLoader(class.as_str().replace('/', "."))
    } else {
        Inconclusive::ForeignClass(class)
    })
}

/// Any loader can fail to find a class. Only of the JVM's own can the frames show that it was the one.
fn why_maybe_absent(case: &Case, class: &str) -> Option<Inconclusive> {
    if case.class(class).is_none() {
        return Some(Inconclusive::Unseen);
    }
    if let Some(custom) = case.loader_frames().filter(|frame| !may_be_in_a_jdk(&frame.class)).last() {
        return Some(Inconclusive::UnknownLoader(custom.class.replace('/', ".")));
    }
    let asked_the_app_loader = case.loader_frames().any(|frame| frame.class.ends_with("$AppClassLoader"));
    let is_proven =
        (asked_the_app_loader && case.from == APP) || (case.frames.is_empty() && case.world.loaders.len() == APP + 1);
    (!is_proven).then_some(Inconclusive::NoSign)
}

/// Whichever loader threw it, it had one of the copies that we see.
fn why_maybe_lacking(case: &Case, member: &Member) -> Option<Inconclusive> {
    let (Some(owner), Some(descriptor)) = (&member.owner, &member.descriptor) else {
        return Some(Inconclusive::NoSign);
    };
    let (world, signature) = (case.world, Signature::of(&member.name, descriptor));
    let declarer = |copy: Item| match case.context.linker.hierarchy.member(copy, signature) {
        Lookup::Found(declarer, ..) => Some(declarer),
        _ => None,
    };
    let Some(winner) = case.class(owner).and_then(declarer) else { return Some(Inconclusive::NoSign) };
    // A log from an older JVM lacks what this JDK has.
    if case.is_in_jdk(winner) {
        return Some(Inconclusive::NoSign);
    }
    let mut rivals = [owner, world.class_name(winner)].into_iter().flat_map(|class| copies(world, Kind::Class, class));
    rivals.find(|&copy| declarer(copy).is_none()).map(Inconclusive::OtherCopy)
}
