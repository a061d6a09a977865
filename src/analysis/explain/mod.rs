//! From the errors in a log to their causes on this class path.
//!
//! A log is evidence and our model is not: an error is denied only where the files rule it out.

mod absence;
mod case;
mod casts;
mod initializers;
mod launcher;
mod linking;
mod loading;
mod refusals;
mod subject;
mod unsettled;

pub use case::PlacedFrame;

use super::conflicts::RULES;
use super::diagnosis::{Cause, Diagnosis, Symptom};
use crate::link::Place;
use crate::logs::{Complaint, Log, Scanner, Trace, for_each_line};
use crate::model::LoaderId;
use crate::resolve::{Doubt, walk};
use crate::world::World;
use case::{Case, Inquiry};

#[derive(Debug, Clone)]
pub struct Explanation {
    /// The throwable's simple name. Empty where the log gives none.
    pub error: String,
    pub subject: String,
    /// How often the log has it.
    pub times: usize,
    pub diagnosis: Diagnosis,
    /// The innermost first.
    pub frames: Vec<PlacedFrame>,
    /// From an entry point to the failing reference, for an error whose frames do not show that.
    pub path: Vec<Place>,
    pub doubts: Vec<Doubt>,
    /// A library only remarked on it, and went on.
    pub is_remark: bool,
}

impl Explanation {
    pub fn blames_the_class_path(&self) -> bool {
        use Cause::{CannotTell, NotClassPath, NotReproduced, StaticInitializer};
        !matches!(self.diagnosis.cause, StaticInitializer | NotClassPath | NotReproduced | CannotTell)
    }

    pub fn is_certain(&self) -> bool {
        self.doubts.is_empty() && self.diagnosis.cause != Cause::CannotTell
    }
}

/// Takes the lines of a log, and knows what libraries write when they refuse something.
pub fn scanner() -> Scanner {
    Scanner::new(RULES.iter().flat_map(|rule| rule.phrases.iter().copied()))
}

/// For a log that is in memory already.
pub fn explain_text(world: &World, askers: &[LoaderId], text: &str) -> Vec<Explanation> {
    let mut scanner = scanner();
    // Text that starts like a packed file holds no error.
    drop(for_each_line(text.as_bytes(), |line| scanner.read(line)));
    explain(world, askers, &scanner.finish())
}

/// What the class path causes comes first. Other traces are told only if it causes nothing that is thrown.
pub fn explain(world: &World, askers: &[LoaderId], log: &Log) -> Vec<Explanation> {
    let inquiry = Inquiry::new(world, askers);
    let firsts = log.errors.iter().filter(|trace| !initializers::follows_another(trace, log));
    let mut explanations: Vec<Explanation> = Vec::new();
    for explanation in firsts.map(|trace| explain_trace(&inquiry, trace)) {
        // A library may tell of one conflict in several lines.
        let is_told = |told: &Explanation| {
            let is_conflict = matches!(explanation.diagnosis.symptom, Symptom::Conflict(_));
            is_conflict && told.subject == explanation.subject && told.diagnosis.roots == explanation.diagnosis.roots
        };
        match explanations.iter_mut().find(|told| is_told(told)) {
            Some(told) if told.frames.is_empty() && !explanation.frames.is_empty() => *told = explanation,
            Some(_) => {}
            None => explanations.push(explanation),
        }
    }
    if !explanations.iter().any(|explanation| explanation.blames_the_class_path() && !explanation.is_remark) {
        explanations.extend(log.other_traces.iter().map(|trace| explain_trace(&inquiry, trace)));
    }
    explanations.sort_by_key(|explanation| (!explanation.blames_the_class_path(), explanation.is_remark));
    explanations
}

fn explain_trace(inquiry: &Inquiry, trace: &Trace) -> Explanation {
    let cases = inquiry.cases(trace);
    let diagnosed = cases.iter().find_map(|case| Some((case, diagnose(case)?)));
    let (case, diagnosis) = diagnosed.unwrap_or_else(|| (&cases[0], unsettled::diagnose(&cases[0])));
    let diagnosis = inquiry.with_tried_fix(refusals::behind_links(case, &diagnosis).unwrap_or(diagnosis));
    let diagnosis = unsettled::unless_guessed(case, diagnosis);
    let path = match &diagnosis.symptom {
        Symptom::Link(link) if case.caller.is_none() => inquiry.path_to(link),
        _ => Vec::new(),
    };
    let is_phrase = matches!(trace.complaint, Some(Complaint::Phrase { .. }));
    Explanation {
        error: trace.thrown.name.clone(),
        subject: subject::of(trace),
        times: trace.times,
        doubts: walk(inquiry.world, diagnosis.from, &diagnosis.name).doubts,
        diagnosis,
        frames: case.frames.clone(),
        path,
        is_remark: is_phrase && trace.thrown.name.is_empty() && case.frames.is_empty(),
    }
}

/// `None` where the files show no cause.
fn diagnose(case: &Case) -> Option<Diagnosis> {
    let Some(complaint) = &case.trace.complaint else { return refusals::among_frames(case) };
    match complaint {
        Complaint::Absent(class) => absence::diagnose(case, class),
        Complaint::WrongName(_) => loading::unloadable(case),
        Complaint::Uninitialized(class) => Some(initializers::failed_earlier(case, class)),
        Complaint::InitializerFailed => Some(initializers::failed(case)),
        Complaint::MissingMember(member) => linking::missing_member(case, member),
        Complaint::Cast { object, target } => casts::cast(case, object, target),
        Complaint::Contested(class) => casts::defined_twice(case, class),
        Complaint::NotAssignable { found, expected, user } => {
            casts::not_assignable(case, found, expected, user.as_deref())
        }
        Complaint::TooNew { class, releases } => {
            loading::unloadable(case).or_else(|| loading::too_new_there(case, class, *releases))
        }
        Complaint::GuardedPackage(package) => loading::guarded_package(case, package),
        Complaint::Service { service, .. } => loading::service(case, service),
        Complaint::SplitPackage { package, modules } => launcher::split_package(case, package, modules),
        Complaint::Phrase { phrase, next_word } => refusals::behind_phrase(case, phrase, next_word),
        Complaint::CutShort(start) => linking::cut_short(case, start),
        Complaint::Worded(_) if launcher::is_the_launchers(case.trace) => launcher::diagnose(case),
        Complaint::Worded(_) => linking::diagnose(case).or_else(|| loading::unloadable(case)),
    }
}
