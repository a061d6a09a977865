//! Evaluates a lesson's step with the real resolver, and compares the outcome with the step's `expect`.

use super::format::StepFile;
use super::{Cast, CheckResult, Choices, InMemoryTarget, LessonStep, Listing, StepError, Thread};
use crate::analysis::answer::Answer;
use crate::analysis::check::{Analysis, Severity, analyse};
use crate::analysis::interpret;
use crate::model::{BOOTSTRAP, LoaderId, Name};
use crate::resolve::{Memory, Outcome, walk_remembering};
use crate::world::World;
use std::sync::Arc;

/// Classes that every JVM has loaded before it creates its first class loader. There are hundreds more.
pub const LOADED_AT_START: [&str; 6] = [
    "java.lang.Object",
    "java.lang.String",
    "java.lang.Class",
    "java.lang.ClassLoader",
    "java.lang.System",
    "java.lang.Thread",
];

pub fn evaluate(step: &StepFile, example: &InMemoryTarget, earlier: &[LessonStep]) -> Result<LessonStep, StepError> {
    let same_jvm = earlier.last().filter(|last| !step.forget && last.example == *example);
    let world = match same_jvm {
        Some(before) => before.world.clone(),
        None => Arc::new(example.world()?),
    };
    let named = |name: &Option<String>| name.as_ref().map(|name| world.loader_named(name)).transpose();
    let from = named(&step.from)?.unwrap_or(world.spec.initiators[0]);
    let versus = named(&step.versus)?;

    let known = same_jvm.map_or_else(|| memory_at_start(&world), |before| before.memory[1].clone());
    let mut memory = known.clone();
    let mut answers = Vec::new();
    let choices = Choices::of(step)?;
    if let Some(name) = &step.ask {
        let ask = |(loader, name): (LoaderId, &String)| {
            Answer::full(&world, walk_remembering(&world, loader, &interpret(&world, name, None), &mut memory))
        };
        let second = versus.map(|loader| (loader, step.cast.as_ref().unwrap_or(name)));
        answers.extend([(from, name)].into_iter().chain(second).map(ask));
    } else if (step.question.is_some() && choices.is_none()) || versus.is_some() {
        return Err(StepError::NothingAsked);
    }
    let cast = match (&step.cast, &answers[..]) {
        (None, _) => None,
        (Some(_), [object, wanted]) => Some(Cast::of(&world, &object.walk, &wanted.walk)),
        (Some(_), _) => return Err(StepError::CastWithoutLoaders),
    };
    let expected: Vec<&str> = step.expect.iter().flat_map(|expected| expected.split(", ")).collect();
    let check = step.check.then(|| check(&world, from, &expected));
    if step.context.is_some() && step.thread.is_none() {
        return Err(StepError::ContextWithoutThread);
    }
    let context_loader = named(&step.context)?.unwrap_or(from);
    let evaluated = LessonStep {
        narration: single_line(&step.say),
        question: step.question.as_deref().map(single_line),
        choices,
        explanation: step.why.as_deref().map(single_line),
        example: example.clone(),
        request: example.request()?,
        from,
        answers,
        cast,
        check,
        memory: [known, memory],
        is_new_jvm: same_jvm.is_none(),
        shown_loaders: shown_loaders(&world, &step.show)?,
        thread: step.thread.clone().map(|name| Thread { name, context_loader }),
        listing: Listing::of(step, earlier)?,
        has_picture: step.picture.unwrap_or(true),
        opens_sandbox: step.sandbox,
        world,
    };
    match (&step.expect, outcome(&evaluated)) {
        (Some(expected), outcome) if *expected != outcome => {
            Err(StepError::UnexpectedOutcome { expected: expected.clone(), outcome })
        }
        _ => Ok(evaluated),
    }
}

pub fn single_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn memory_at_start(world: &World) -> Memory {
    let mut memory = Memory::default();
    for class in LOADED_AT_START {
        walk_remembering(world, BOOTSTRAP, &Name::class(class), &mut memory);
    }
    memory
}

fn shown_loaders(world: &World, shown: &[String]) -> Result<Vec<LoaderId>, StepError> {
    if shown.is_empty() {
        return Ok(world.tree_order().into_iter().map(|(loader, _)| loader).collect());
    }
    shown.iter().map(|name| Ok(world.loader_named(name)?)).collect()
}

/// Runs `check`, and keeps a finding of each expected kind, in that order, followed by all other errors.
///
/// An expected finding is kept whatever its severity, so a lesson still opens after a release has regraded it.
fn check(world: &World, from: LoaderId, expected_kinds: &[&str]) -> CheckResult {
    let Analysis { findings: mut others, coverage, .. } = analyse(world, &[from]);
    let mut findings = Vec::new();
    for kind in expected_kinds {
        let worst = others.iter().position(|finding| finding.kind.name == *kind);
        findings.extend(worst.map(|at| others.remove(at)));
    }
    findings.extend(others.into_iter().filter(|finding| finding.severity == Severity::Error));
    CheckResult { findings, coverage }
}

/// The step's outcome, in the form that `expect` uses.
pub fn outcome(step: &LessonStep) -> String {
    let mut parts: Vec<String> = match step.check.as_ref().map(|check| &check.findings[..]) {
        Some([]) => vec!["nothing".into()],
        Some(findings) => findings.iter().map(|finding| finding.kind.name.to_owned()).collect(),
        None => step.answers.iter().map(|answer| describe_outcome(&step.world, answer)).collect(),
    };
    match step.cast {
        Some(Cast::Succeeds) => parts.push("cast succeeds".into()),
        Some(Cast::Fails) => parts.push("ClassCastException".into()),
        Some(Cast::NotReached) | None => {}
    }
    parts.join(", ")
}

/// A walk's outcome: `app: lib.jar`, the loader alone for a JDK class, or the error's name.
fn describe_outcome(world: &World, answer: &Answer) -> String {
    match &answer.walk.outcome {
        Outcome::Found(item) => {
            let (loader, root) = (&world.loaders[world.loader_of(*item)].name, &world.roots[item.root]);
            if root.in_jdk { loader.clone() } else { format!("{loader}: {}", root.root.source.file_name()) }
        }
        Outcome::NotFound => "not found".into(),
        Outcome::Undecided => "not known".into(),
        Outcome::Error(_, failure) => failure.kind.java_error(world.release()).into(),
    }
}
