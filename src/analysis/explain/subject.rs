//! What an error is about, as the JSON and the headline name it.

use super::providers::property_in;
use crate::analysis::conflicts::rule_with;
use crate::facts::Signature;
use crate::link;
use crate::logs::{JavaError, LoggedProblem, Member, NativeFailure, NativeProblem, Trace, words};
use crate::model::frameworks::xml_factories::JDK_PROPERTIES;
use crate::model::name::{dotted, simple_name};

pub fn of(trace: &Trace) -> String {
    let thrower = || trace.thrown.frames.first().map(|frame| dotted(&frame.class)).unwrap_or_default();
    let Some(problem) = &trace.problem else { return thrower() };
    match problem {
        LoggedProblem::Absent(class)
        | LoggedProblem::WrongName([class, _])
        | LoggedProblem::Uninitialized(class)
        | LoggedProblem::Cast { target: class, .. }
        | LoggedProblem::Contested(class)
        | LoggedProblem::NotAssignable { found: class, .. }
        | LoggedProblem::TooNew { class, .. }
        | LoggedProblem::Service { service: class, .. } => dotted(class),
        LoggedProblem::InitializerFailed => "a static initializer".into(),
        LoggedProblem::MissingMember(member) => of_member(member),
        LoggedProblem::GuardedPackage(package) | LoggedProblem::SplitPackage { package, .. } => package.clone(),
        LoggedProblem::Phrase { phrase, .. } if JDK_PROPERTIES.contains(phrase) => property_in(trace).to_owned(),
        LoggedProblem::Phrase { phrase, .. } => rule_with(phrase).map_or(*phrase, |rule| rule.subject).into(),
        LoggedProblem::Encapsulated(closed) => format!("{}/{}", closed.module, closed.package),
        LoggedProblem::Native(NativeProblem { failure: NativeFailure::Unbound(method), .. }) => of_member(method),
        LoggedProblem::Native(problem) if problem.library.is_empty() => "a native library".into(),
        LoggedProblem::Native(problem) => problem.library.clone(),
        LoggedProblem::StaleSignature => "a jar's signature".into(),
        LoggedProblem::CutShort(start) => format!("{start}..."),
        LoggedProblem::Worded(message) if message.is_empty() => thrower(),
        LoggedProblem::Worded(message) => of_message(trace.error, message).unwrap_or_else(|| message.clone()),
    }
}

fn of_member(Member { owner, name, descriptor }: &Member) -> String {
    match (owner, descriptor) {
        (Some(owner), Some(descriptor)) => link::subject(owner, Some(Signature::of(name, descriptor))),
        (Some(owner), None) => format!("{}.{name}", dotted(owner)),
        (None, _) => name.clone(),
    }
}

fn of_message(error: Option<JavaError>, message: &str) -> Option<String> {
    use JavaError::{AbstractMethod, ClassCircularity, ClassFormat, Instantiation, Security};
    match error? {
        Security => words(message).last().map(|word| dotted(word.trim_end_matches(".class"))),
        AbstractMethod | ClassCircularity | ClassFormat | Instantiation => {
            words(message).find(|word| word.contains(['.', '/']) && simple_name(word).len() > 1).map(dotted)
        }
        _ => None,
    }
}
