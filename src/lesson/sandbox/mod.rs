//! The sandbox: a lesson that is made up as it goes, one typed line at a time.
//!
//! Each line becomes a lesson's step, and is evaluated as any other. So undo drops the last step, and the steps so far
//! are a lesson file.

mod change;
mod complete;
mod error;
mod grammar;
mod names;
mod request;
mod save;
mod tree;

pub use error::SandboxError;
pub use grammar::{COMMANDS, Usage, usage_of};

use super::evaluate::{evaluate, outcome};
use super::format::StepFile;
use super::{Cast, InMemoryTarget, Lesson, LessonStep, StepError};
use crate::model::LoaderId;
use grammar::Instruction;
use request::Request;
use std::path::PathBuf;
use std::sync::Arc;

/// Each step keeps a world in memory.
const MAX_STEPS: usize = 500;
const TITLE: &str = "Sandbox";

#[derive(Clone)]
pub struct Sandbox {
    /// Never empty. The first is the world that the sandbox started with.
    entries: Vec<Arc<Entry>>,
}

/// The state after one line.
struct Entry {
    /// The step as it is saved, but for its files, target and JDK.
    written: StepFile,
    /// A lesson of this one step.
    lesson: Arc<Lesson>,
    threads: Vec<NamedThread>,
    /// What `again` repeats.
    last_request: Option<Request>,
}

#[derive(Clone)]
struct NamedThread {
    name: String,
    context_loader: String,
}

/// What the front end has to do after a line.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// Show the new step.
    Advanced,
    /// Show the step before the one that was undone.
    Undone,
    ToggleCode,
    /// Write this lesson to a new file.
    Save {
        file: PathBuf,
        text: String,
    },
}

impl Sandbox {
    /// A sandbox with a step's files and loaders, in a new JVM.
    pub fn at(step: &LessonStep) -> Result<Self, StepError> {
        let loader_name = |loader: LoaderId| step.world.loaders[loader].name.clone();
        let say = if step.opens_sandbox { &step.narration } else { "These are the class loaders to start with." };
        let written = StepFile { say: say.to_owned(), ..StepFile::default() };
        let threads = step.thread.iter().map(|thread| NamedThread {
            name: thread.name.clone(),
            context_loader: loader_name(thread.context_loader),
        });
        let first = Entry {
            threads: threads.collect(),
            last_request: Request::of(step),
            ..entry(written, &step.example, &[])?
        };
        Ok(Self { entries: vec![Arc::new(first)] })
    }

    fn latest(&self) -> &Entry {
        &self.entries[self.entries.len() - 1]
    }

    fn step(&self) -> &LessonStep {
        self.latest().step()
    }

    /// The latest step, as a lesson of its own.
    pub fn shown(&self) -> Arc<Lesson> {
        self.latest().lesson.clone()
    }

    pub fn has_steps_of_its_own(&self) -> bool {
        self.entries.len() > 1
    }

    /// True if there is a request that has not been made since the last change.
    pub fn has_request_to_repeat(&self) -> bool {
        self.latest().last_request.is_some() && self.step().answers.is_empty()
    }

    /// Carries out one line. After an error, the sandbox is as it was.
    pub fn run(&mut self, line: &str) -> Result<Reply, SandboxError> {
        let words: Vec<&str> = line.trim().trim_end_matches('?').split_whitespace().collect();
        let is_question = line.trim_end().ends_with('?');
        let next = match grammar::parse(&words)? {
            Instruction::Undo if !self.has_steps_of_its_own() => return Err(SandboxError::NothingToUndo),
            Instruction::Undo => {
                self.entries.pop();
                return Ok(Reply::Undone);
            }
            Instruction::Code => return Ok(Reply::ToggleCode),
            Instruction::Save => return Ok(self.saving(line.trim()[words[0].len()..].trim())),
            _ if self.entries.len() > MAX_STEPS => return Err(SandboxError::TooManySteps(MAX_STEPS)),
            Instruction::Request(typed) => self.asking(Request::resolve(&typed, self.latest())?, is_question)?,
            Instruction::Again => {
                self.asking(self.latest().last_request.clone().ok_or(SandboxError::NothingToRepeat)?, is_question)?
            }
            Instruction::Thread { name, context } => self.with_thread(name, context)?,
            Instruction::Change(typed) => {
                let (example, say) = change::apply(&typed, self.step())?;
                self.followed_by(StepFile { say, forget: true, ..StepFile::default() }, &example)?
            }
        };
        self.entries.push(Arc::new(next));
        Ok(Reply::Advanced)
    }

    fn followed_by(&self, written: StepFile, example: &InMemoryTarget) -> Result<Entry, StepError> {
        let latest = self.latest();
        let next = entry(written, example, &latest.lesson.steps)?;
        Ok(Entry { threads: latest.threads.clone(), last_request: latest.last_request.clone(), ..next })
    }

    fn asking(&self, request: Request, is_question: bool) -> Result<Entry, SandboxError> {
        let (example, mut written) = (&self.step().example, request.step(&self.latest().threads));
        let result = evaluate(&written, example, &self.latest().lesson.steps)?;
        written.expect = Some(outcome(&result));
        if is_question {
            written.question = Some(request.question());
            written.answer = result.cast.map(|cast| if cast == Cast::Succeeds { "yes" } else { "no" }.to_owned());
        }
        Ok(Entry { last_request: Some(request), ..self.followed_by(written, example)? })
    }

    fn with_thread(&self, name: &str, context: &str) -> Result<Entry, SandboxError> {
        let world = &self.step().world;
        if world.loader_named(name).is_ok() {
            return Err(SandboxError::ThreadNamedAsLoader(name.to_owned()));
        }
        let (name, context_loader) = (names::new_word(name)?, names::loader_name(world, context)?);
        let written = StepFile {
            say: format!("The context class loader of the thread `{name}` is now `{context_loader}`."),
            thread: Some(name.clone()),
            context: Some(context_loader.clone()),
            ..StepFile::default()
        };
        let mut next = self.followed_by(written, &self.step().example)?;
        next.threads.retain(|thread| thread.name != name);
        next.threads.push(NamedThread { name, context_loader });
        Ok(next)
    }
}

impl Entry {
    fn step(&self) -> &LessonStep {
        &self.lesson.steps[0]
    }
}

/// Evaluates a step. One that starts a JVM lists what the jars contain, since a small picture has no room for that.
fn entry(mut written: StepFile, example: &InMemoryTarget, earlier: &[LessonStep]) -> Result<Entry, StepError> {
    let mut step = evaluate(&written, example, earlier)?;
    if step.is_new_jvm {
        written.why = names::contents(&step.world);
        step.explanation = written.why.clone();
    }
    let lesson = Arc::new(Lesson { title: TITLE.to_owned(), steps: vec![step] });
    Ok(Entry { written, lesson, threads: Vec::new(), last_request: None })
}
