//! A static initializer that failed. Later uses of its class say no more than that.

use super::case::Case;
use super::conflicts;
use crate::analysis::check::Severity;
use crate::analysis::diagnosis::{self, Cause, INITIALIZER, Initialization};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::facts::Signature;
use crate::link::CodeLocation;
use crate::logs::{Log, LoggedProblem, Thrown, Trace};
use crate::model::Name;
use crate::model::name::dotted;
use crate::world::Item;

/// Whether the log also has the failure that this one only repeats or wraps.
pub fn follows_another(trace: &Trace, log: &Log) -> bool {
    let tells_more = |other: &&Trace| {
        !matches!(other.problem, Some(LoggedProblem::Uninitialized(_) | LoggedProblem::InitializerFailed))
    };
    let mut others = log.errors.iter().filter(tells_more);
    match &trace.problem {
        Some(LoggedProblem::Uninitialized(class)) => others
            .any(|other| other.thrown.frames.iter().any(|frame| frame.class == *class && frame.method == INITIALIZER)),
        Some(LoggedProblem::InitializerFailed) => trace.root_cause.is_none() && others.next().is_some(),
        _ => false,
    }
}

pub fn failed(case: &Case) -> Diagnostic {
    let frames = case.trace.root_cause.iter().chain([&case.trace.thrown]).flat_map(|thrown| &thrown.frames);
    let class = frames.clone().find(|frame| frame.method == INITIALIZER).or(frames.clone().next());
    threw(case, class.map_or("java/lang/ExceptionInInitializerError", |frame| &frame.class))
}

fn threw(case: &Case, class: &str) -> Diagnostic {
    let thrown = case.trace.root_cause.as_ref().map(Thrown::quoted);
    let whose = if thrown.is_some() {
        format!("The static initializer of {}", dotted(class))
    } else {
        "A static initializer".into()
    };
    Diagnostic::new(case.from, format!("{whose} threw an exception"))
        .caused_by(Cause::StaticInitializer)
        .with(thrown.map(|thrown| Row::new("Exception", thrown)))
        .shown_by(Name::class(class))
        .fixed_by("Start from that exception: the last `Caused by` of the trace.")
}

pub fn failed_earlier(case: &Case, class: &str) -> Diagnostic {
    // Since Java 17 the first failure is repeated as the cause. A loading error there would have been explained.
    if case.trace.root_cause.is_some() {
        return threw(case, class);
    }
    let predicted = case.class(class).and_then(|item| {
        let run = Initialization::of(&case.context.linker, item);
        let of_link = || run.first_broken_link().map(|link| diagnosis::of_link(case.world, &link));
        conflicts::triggered_by(case, |class| run.initialized.contains(&class))
            .or_else(of_link)
            .or_else(|| found_by_check(case, item))
    });
    predicted.unwrap_or_else(|| {
        Diagnostic::new(case.from, format!("The static initializer of {} failed earlier", dotted(class)))
            .caused_by(Cause::StaticInitializer)
            .shown_by(Name::class(class))
            .fixed_by("Look further up the log for the first failure, often an ExceptionInInitializerError.")
    })
}

/// An error of `check` whose path leads through this class's initializer.
fn found_by_check(case: &Case, class: Item) -> Option<Diagnostic> {
    let initializer = CodeLocation { class, method: Some(Signature::of(INITIALIZER, "()V")) };
    let mut errors = case.context.analysis().findings.iter().filter(|finding| finding.severity == Severity::Error);
    let finding = errors.find(|finding| finding.link.is_some() && finding.path.contains(&initializer))?;
    Some(Diagnostic { evidence: Vec::new(), ..finding.diagnostic.clone() }.caused_by(finding.cause?))
}
