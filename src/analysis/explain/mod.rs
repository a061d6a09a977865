//! From the errors in a log to their causes on this class path.
//!
//! A log is evidence and our model is not: an error is denied only where the files rule it out.

mod absence;
mod case;
mod casts;
mod conflicts;
mod inconclusive;
mod initializers;
mod jdk_changes;
mod launcher;
mod linking;
mod loading;
mod natives;
mod packing;
mod providers;
mod running;
mod stopped;
mod subject;
mod system_loader;
mod version_checks;

pub use case::PlacedFrame;

use super::check::Severity;
use super::conflicts::RULES;
use super::diagnosis::Cause;
use super::diagnostic::{Diagnostic, Row};
use super::wording::with_simple_parameters;
use crate::logs::{Gravity, Log, LoggedProblem, Scanner, Trace, for_each_line};
use crate::model::LoaderId;
use crate::model::frameworks::indexes::LOGGED_SIGNS;
use crate::model::frameworks::xml_factories::JDK_PROPERTIES;
use crate::resolve::walk;
use crate::world::World;
use case::{Case, LogContext};
use std::cmp::Reverse;

#[derive(Debug, Clone)]
pub struct Explanation {
    /// The throwable's simple name. Empty where the log gives none.
    pub error: String,
    pub subject: String,
    /// How often the log has it.
    pub times: usize,
    /// An error if the class path causes it, and otherwise a warning. Its path is set if the frames do not show it.
    pub diagnostic: Diagnostic,
    /// The innermost first.
    pub frames: Vec<PlacedFrame>,
    /// True if a library only logged it and went on.
    pub is_remark: bool,
    gravity: Gravity,
    /// True for a conflict between libraries, which they may report in several messages.
    is_conflict: bool,
}

impl Explanation {
    pub fn cause(&self) -> Cause {
        self.diagnostic.cause.unwrap_or(Cause::CannotTell)
    }

    pub fn blames_the_class_path(&self) -> bool {
        use Cause::{CannotTell, NotClassPath, NotReproduced, StaticInitializer};
        !matches!(self.cause(), StaticInitializer | NotClassPath | NotReproduced | CannotTell)
    }

    /// True if the log shows that the program expected it.
    fn is_harmless(&self) -> bool {
        self.is_remark || self.gravity == Gravity::Information
    }

    pub fn is_certain(&self) -> bool {
        self.diagnostic.doubts.is_empty() && self.cause() != Cause::CannotTell
    }
}

/// Takes the lines of a log, and knows what libraries write when they reject something.
pub fn scanner() -> Scanner {
    let of_libraries = RULES.iter().flat_map(|rule| rule.phrases.iter().copied());
    Scanner::new(of_libraries.chain([stopped::ILLEGAL_ACCESS]).chain(LOGGED_SIGNS).chain(JDK_PROPERTIES))
}

/// For a log that is in memory already.
pub fn explain_text(world: &World, initiators: &[LoaderId], text: &str) -> Vec<Explanation> {
    let mut scanner = scanner();
    // Text that starts like a compressed file contains no error.
    drop(for_each_line(text.as_bytes(), |line| scanner.read(line)));
    explain(world, initiators, &scanner.finish())
}

/// The answer that most likely ended the program comes first. A trace that is not about class loading is included only
/// if it ended the program, or the class path causes nothing that matters.
pub fn explain(world: &World, initiators: &[LoaderId], log: &Log) -> Vec<Explanation> {
    let context = LogContext::new(world, initiators);
    let firsts = log.errors.iter().filter(|trace| !initializers::follows_another(trace, log));
    let mut explanations: Vec<Explanation> = Vec::new();
    for explanation in firsts.map(|trace| explain_trace(&context, trace)) {
        let is_repeat = |known: &&mut Explanation| {
            let has_same_roots = known.diagnostic.roots == explanation.diagnostic.roots;
            explanation.is_conflict && known.subject == explanation.subject && has_same_roots
        };
        match explanations.iter_mut().find(is_repeat) {
            Some(known) if known.frames.is_empty() && !explanation.frames.is_empty() => *known = explanation,
            Some(_) => {}
            None => explanations.push(explanation),
        }
    }
    let has_an_answer = explanations.iter().any(|one| one.blames_the_class_path() && !one.is_harmless());
    let others = log.other_traces.iter().filter(|trace| !has_an_answer || trace.gravity == Gravity::Fatal);
    explanations.extend(others.map(|trace| explain_trace(&context, trace)));
    explanations.sort_by_key(|one| (one.is_harmless(), !one.blames_the_class_path(), Reverse(one.gravity)));
    explanations
}

fn explain_trace(context: &LogContext, trace: &Trace) -> Explanation {
    let cases = context.cases(trace);
    let diagnosed = cases.iter().find_map(|case| Some((case, diagnose(case)?)));
    let (case, diagnostic) = diagnosed.unwrap_or_else(|| (&cases[0], inconclusive::diagnose(&cases[0])));
    let diagnostic = context.with_simulated_fix(conflicts::behind_links(case, &diagnostic).unwrap_or(diagnostic));
    let mut diagnostic = running::revise(case, inconclusive::unless_guessed(case, diagnostic));
    match super::hosts::by_manifest(context.world, trace) {
        Some(of_bundle) => diagnostic = of_bundle,
        None => super::hosts::adapt(context.world, &mut diagnostic),
    }
    let link = diagnostic.link.as_deref().filter(|_| case.caller.is_none());
    diagnostic.path = link.map(|link| context.path_to(link)).unwrap_or_default();
    diagnostic.doubts =
        diagnostic.name.iter().flat_map(|name| walk(context.world, diagnostic.from, name).doubts).collect();
    diagnostic.rows.extend(trace.problem.is_none().then(|| providers::remark(case)).flatten());
    let subject = subject::of(trace);
    relate_to_the_log(&mut diagnostic, &trace.thrown.name, &subject);
    let is_phrase = matches!(trace.problem, Some(LoggedProblem::Phrase { .. }));
    let mut explanation = Explanation {
        error: trace.thrown.name.clone(),
        subject,
        times: trace.times,
        frames: case.frames.clone(),
        is_remark: case.frames.is_empty()
            && (trace.gravity == Gravity::Information
                || (is_phrase && (trace.thrown.name.is_empty() || trace.gravity == Gravity::Warning))),
        gravity: trace.gravity,
        is_conflict: matches!(
            diagnostic.cause,
            Some(Cause::LibraryConflict | Cause::SplitPackage | Cause::NativeLibrary)
        ),
        diagnostic,
    };
    let is_blamed = explanation.blames_the_class_path();
    explanation.is_conflict |= is_phrase && is_blamed;
    explanation.diagnostic.severity =
        if is_blamed && !explanation.is_remark { Severity::Error } else { Severity::Warning };
    explanation
}

/// Makes the title start with the log's own error. If the cause is another error, a row names the log's.
fn relate_to_the_log(diagnostic: &mut Diagnostic, error: &str, subject: &str) {
    let subject = with_simple_parameters(subject);
    if diagnostic.title.is_empty() {
        diagnostic.title = subject.clone();
    }
    if error.is_empty() {
        return;
    }
    match &diagnostic.error {
        Some(own) if own != error && diagnostic.title != subject => {
            diagnostic.rows.insert(0, Row::new("In the log", format!("{error}: {subject}")));
        }
        _ => diagnostic.error = Some(error.to_owned()),
    }
}

/// `None` where the files show no cause.
fn diagnose(case: &Case) -> Option<Diagnostic> {
    let by_its_kind = || {
        let diagnostic = diagnose_problem(case);
        let is_of_no_kind = match &diagnostic {
            Some(diagnostic) => diagnostic.cause == Some(Cause::StaticInitializer),
            None => matches!(case.trace.problem, None | Some(LoggedProblem::Phrase { .. })),
        };
        let by_other_signs = || packing::diagnose(case).or_else(|| version_checks::diagnose(case));
        is_of_no_kind.then(by_other_signs).flatten().or(diagnostic)
    };
    jdk_changes::diagnose(case).or_else(|| system_loader::diagnose(case)).or_else(by_its_kind)
}

fn diagnose_problem(case: &Case) -> Option<Diagnostic> {
    let Some(problem) = &case.trace.problem else { return conflicts::among_frames(case) };
    match problem {
        LoggedProblem::Absent(class) => absence::diagnose(case, class),
        LoggedProblem::WrongName(_) => loading::unloadable(case),
        LoggedProblem::Uninitialized(class) => Some(initializers::failed_earlier(case, class)),
        LoggedProblem::InitializerFailed => Some(initializers::failed(case)),
        LoggedProblem::MissingMember(member) => linking::missing_member(case, member),
        LoggedProblem::Cast { object, target } => casts::cast(case, object, target),
        LoggedProblem::Contested(class) => casts::defined_twice(case, class),
        LoggedProblem::NotAssignable { found, expected, user } => {
            casts::not_assignable(case, found, expected, user.as_deref())
        }
        LoggedProblem::TooNew { class, releases } => {
            loading::unloadable(case).or_else(|| loading::too_new_there(case, class, *releases))
        }
        LoggedProblem::GuardedPackage(package) => loading::guarded_package(case, package),
        LoggedProblem::Service { service, .. } => loading::service(case, service),
        LoggedProblem::SplitPackage { package, modules } => launcher::split_package(case, package, modules),
        LoggedProblem::Phrase { phrase: stopped::ILLEGAL_ACCESS, .. } => Some(stopped::illegal_access(case)),
        LoggedProblem::Phrase { phrase, .. } if JDK_PROPERTIES.contains(phrase) => providers::rejected_property(case),
        LoggedProblem::Phrase { phrase, next_word } => conflicts::behind_phrase(case, phrase, next_word),
        LoggedProblem::Encapsulated(closed) => Some(jdk_changes::encapsulated(case, closed)),
        LoggedProblem::Native(problem) => natives::diagnose(case, problem),
        LoggedProblem::StaleSignature => packing::stale_signature(case),
        LoggedProblem::CutShort(start) => linking::cut_short(case, start),
        LoggedProblem::Worded(_) if launcher::is_the_launchers(case.trace) => launcher::diagnose(case),
        LoggedProblem::Worded(_) => linking::diagnose(case).or_else(|| loading::unloadable(case)),
    }
}
