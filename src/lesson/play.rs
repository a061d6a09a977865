//! Puts a written step to the real resolver, and holds the step to what it expects.

use super::format::StepFile;
use super::{Listing, Stage, Step, StepError, Thread};
use crate::analysis::answer::Answer;
use crate::analysis::check::{Finding, Severity, analyse};
use crate::analysis::interpret;
use crate::model::{BOOTSTRAP, LoaderId, Name};
use crate::resolve::{Memory, Outcome, walk_remembering};
use crate::world::World;
use std::sync::Arc;

/// Every JVM has loaded these, and hundreds more, before it makes its first loader.
pub const LOADED_AT_START: [&str; 6] = [
    "java.lang.Object",
    "java.lang.String",
    "java.lang.Class",
    "java.lang.ClassLoader",
    "java.lang.System",
    "java.lang.Thread",
];

pub fn step(step: &StepFile, format: u32, stage: &Stage, earlier: &[Step]) -> Result<Step, StepError> {
    let same_jvm = earlier.last().filter(|last| !step.forget && last.stage == *stage);
    let world = match same_jvm {
        Some(before) => before.world.clone(),
        None => Arc::new(stage.world()?),
    };
    let named = |name: &Option<String>| name.as_ref().map(|name| world.loader_named(name)).transpose();
    let from = named(&step.from)?.unwrap_or(world.spec.askers[0]);
    let versus = named(&step.versus)?;

    let known = same_jvm.map_or_else(|| memory_at_start(&world), |before| before.memory[1].clone());
    let mut memory = known.clone();
    let mut answers = Vec::new();
    if let Some(name) = step.ask.as_ref().map(|name| interpret(&world, name, None)) {
        let ask = |loader| Answer::full(&world, walk_remembering(&world, loader, &name, &mut memory));
        answers.extend([from].into_iter().chain(versus).map(ask));
    } else if step.question.is_some() || versus.is_some() {
        return Err(StepError::NothingAsked);
    }
    let findings = step.check.then(|| errors(&world, from, step.expect.as_deref().filter(|_| format == 1)));
    if let Some(expected) = &step.expect {
        let outcomes = outcomes(&world, &answers, findings.as_deref()).join(", ");
        if *expected != outcomes {
            return Err(StepError::WrongClaim { expected: expected.clone(), outcome: outcomes });
        }
    }
    if step.context.is_some() && step.thread.is_none() {
        return Err(StepError::ContextWithoutThread);
    }
    let context_loader = named(&step.context)?.unwrap_or(from);
    Ok(Step {
        narration: flowed(&step.say),
        question: step.question.as_deref().map(flowed),
        why: step.why.as_deref().map(flowed),
        stage: stage.clone(),
        request: stage.request()?,
        from,
        answers,
        findings,
        memory: [known, memory],
        is_new_jvm: same_jvm.is_none(),
        cast: cast(&world, &step.show)?,
        thread: step.thread.clone().map(|name| Thread { name, context_loader }),
        listing: Listing::of(step, earlier)?,
        world,
    })
}

fn flowed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn memory_at_start(world: &World) -> Memory {
    let mut memory = Memory::default();
    for class in LOADED_AT_START {
        walk_remembering(world, BOOTSTRAP, &Name::class(class), &mut memory);
    }
    memory
}

fn cast(world: &World, shown: &[String]) -> Result<Vec<LoaderId>, StepError> {
    if shown.is_empty() {
        return Ok(world.tree_order().into_iter().map(|(loader, _)| loader).collect());
    }
    shown.iter().map(|name| Ok(world.loader_named(name)?)).collect()
}

/// Format 1 counts some warnings as errors, so its lessons get those of the kinds that they expect.
fn errors(world: &World, from: LoaderId, expected_by_format_1: Option<&str>) -> Vec<Finding> {
    let mut findings = analyse(world, &[from]).findings;
    for kind in expected_by_format_1.into_iter().flat_map(|kinds| kinds.split(", ")) {
        let mut of_kind = findings.iter_mut().filter(|finding| finding.kind.name == kind);
        of_kind.next().into_iter().for_each(|finding| finding.severity = Severity::Error);
    }
    findings.retain(|finding| finding.severity == Severity::Error);
    findings
}

/// As `expect` writes them.
fn outcomes(world: &World, answers: &[Answer], findings: Option<&[Finding]>) -> Vec<String> {
    match findings {
        Some([]) => vec!["nothing".into()],
        Some(findings) => findings.iter().map(|finding| finding.kind.name.to_owned()).collect(),
        None => answers.iter().map(|answer| outcome_in_words(world, answer)).collect(),
    }
}

/// `app: lib.jar`, the loader alone for the JDK, or the error's name.
fn outcome_in_words(world: &World, answer: &Answer) -> String {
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
