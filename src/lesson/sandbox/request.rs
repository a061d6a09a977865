//! A request that the sandbox makes of one loader or two, and the step that shows it.

use super::grammar::TypedRequest;
use super::{Entry, NamedThread, SandboxError, names};
use crate::lesson::LessonStep;
use crate::lesson::format::StepFile;
use crate::model::name::simple_name;
use crate::model::{Kind, Name};

/// It names loaders and threads, so that it can be repeated after they have changed.
#[derive(Clone)]
pub struct Request {
    /// A loader, or a thread whose context class loader is asked.
    from: String,
    name: Name,
    versus: Option<String>,
    cast_to: Option<Name>,
}

impl Request {
    /// The request of a lesson's step, if it makes one.
    pub fn of(step: &LessonStep) -> Option<Self> {
        let (first, second) = (&step.answers.first()?.walk, step.answers.get(1).map(|answer| &answer.walk));
        let thread = step.thread.as_ref().filter(|thread| thread.context_loader == first.from);
        Some(Self {
            from: thread.map_or(&step.world.loaders[first.from].name, |thread| &thread.name).clone(),
            name: first.name.clone(),
            versus: second.map(|walk| step.world.loaders[walk.from].name.clone()),
            cast_to: second.filter(|_| step.cast.is_some()).map(|walk| walk.name.clone()),
        })
    }

    pub(super) fn resolve(typed: &TypedRequest, latest: &Entry) -> Result<Self, SandboxError> {
        let world = &latest.step().world;
        let loader_or_thread = |typed: &str| match latest.threads.iter().find(|it| it.name.eq_ignore_ascii_case(typed))
        {
            Some(thread) => Ok(thread.name.clone()),
            None => names::loader_name(world, typed),
        };
        let name = names::any_name(world, typed.name)?;
        let cast_to = typed.cast_to.map(|wanted| names::any_name(world, wanted)).transpose()?;
        if let Some(resource) = cast_to.iter().flat_map(|wanted| [&name, wanted]).find(|it| it.kind != Kind::Class) {
            return Err(SandboxError::CastOfResource(resource.to_string()));
        }
        let (from, versus) = (loader_or_thread(typed.from)?, typed.versus.map(loader_or_thread).transpose()?);
        Ok(Self { from, name, versus, cast_to })
    }

    pub(super) fn step(&self, threads: &[NamedThread]) -> StepFile {
        let thread_of = |name: &String| threads.iter().find(|thread| thread.name == *name);
        let loader_of = |name: &String| thread_of(name).map_or(name, |thread| &thread.context_loader).clone();
        let (from, versus, thread) =
            (loader_of(&self.from), self.versus.as_ref().map(loader_of), thread_of(&self.from));
        let name = short(&self.name);
        let say = match (&versus, &self.cast_to, thread) {
            (Some(versus), Some(wanted), _) => {
                format!("An object of the {name} from `{from}` is cast to the {} from `{versus}`.", short(wanted))
            }
            (Some(versus), None, _) => format!("`{from}` and `{versus}` are each asked for {name}."),
            (None, _, Some(thread)) => {
                format!("The thread `{}` asks its context class loader, `{from}`, for {name}.", thread.name)
            }
            (None, _, None) => format!("`{from}` is asked for {name}."),
        };
        StepFile {
            say,
            ask: Some(self.name.to_string()),
            from: Some(from),
            versus,
            cast: self.cast_to.as_ref().map(Name::to_string),
            thread: thread.map(|thread| thread.name.clone()),
            ..StepFile::default()
        }
    }

    pub fn question(&self) -> String {
        match (&self.versus, &self.cast_to) {
            (_, Some(_)) => "Does the cast succeed?".into(),
            (Some(_), None) => format!("Where does each loader get {} from?", short(&self.name)),
            (None, None) => format!("Where does `{}` get {} from?", self.from, short(&self.name)),
        }
    }
}

fn short(name: &Name) -> &str {
    if name.kind == Kind::Class { simple_name(&name.path) } else { &name.path }
}
