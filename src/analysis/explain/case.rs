//! One error as seen from one loader, and what is computed once for all errors of a log.

use crate::analysis::check::{Analysis, Severity, analyse, harmless_fix};
use crate::analysis::conflicts::{Conflict, conflicts};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::Choice;
use crate::link::{BrokenLink, CodeLocation, Linker};
use crate::logs::{Frame, JavaError, LoggedProblem, Trace, classes_in};
use crate::model::name::may_be_in_a_jdk;
use crate::model::{Kind, LoaderId};
use crate::resolve::{copies, find};
use crate::world::{Item, RootId, World};
use oxc_index::IndexVec;
use std::cell::OnceCell;

#[derive(Debug, Clone)]
pub struct PlacedFrame {
    pub frame: Frame,
    /// Its class on this target.
    pub item: Option<Item>,
}

impl PlacedFrame {
    pub fn is_in_jdk(&self, world: &World) -> bool {
        self.item.map_or(may_be_in_a_jdk(&self.frame.class), |item| world.roots[item.root].in_jdk)
    }
}

/// True for a frame that only passes on a request for a class.
pub fn is_of_a_loader(frame: &Frame) -> bool {
    let loads = ["loadClass", "findClass", "defineClass"].iter().any(|verb| frame.method.starts_with(verb));
    loads || frame.class.contains("ClassLoader")
}

pub struct LogContext<'w> {
    pub world: &'w World,
    initiators: &'w [LoaderId],
    pub linker: Linker<'w>,
    analysis: OnceCell<Analysis>,
    conflicts: IndexVec<LoaderId, OnceCell<Vec<Conflict>>>,
}

pub struct Case<'a> {
    pub context: &'a LogContext<'a>,
    pub world: &'a World,
    pub trace: &'a Trace,
    /// The application's own loader, which may be below `from`.
    pub initiator: LoaderId,
    pub from: LoaderId,
    pub frames: Vec<PlacedFrame>,
    /// The innermost frame outside the JDK and the class loaders, where it is on the path.
    pub caller: Option<Item>,
}

impl<'w> LogContext<'w> {
    pub fn new(world: &'w World, initiators: &'w [LoaderId]) -> Self {
        let conflicts = world.loaders.iter().map(|_| OnceCell::new()).collect();
        Self { world, initiators, linker: Linker::new(world), analysis: OnceCell::new(), conflicts }
    }

    pub fn conflicts(&self, initiator: LoaderId) -> &[Conflict] {
        self.conflicts[initiator].get_or_init(|| conflicts(self.world, initiator))
    }

    /// The results of `check`. That links every class, so it runs only if the trace alone is not enough.
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| analyse(self.world, self.initiators))
    }

    /// Of several webapps, only those that contain the most of the trace's classes can have thrown it.
    pub fn cases<'a>(&'a self, trace: &'a Trace) -> Vec<Case<'a>>
    where
        'w: 'a,
    {
        let throwers = crate::analysis::hosts::throwers(self.world, trace);
        if !throwers.is_empty() {
            return throwers.into_iter().map(|from| Case { from, ..Case::new(self, trace, from) }).collect();
        }
        let is_known = |initiator, frame: &Frame| find(self.world, initiator, Kind::Class, &frame.class).is_some();
        let known =
            |&initiator: &LoaderId| trace.thrown.frames.iter().filter(|frame| is_known(initiator, frame)).count();
        let most = self.initiators.iter().map(known).max();
        self.initiators
            .iter()
            .filter(|initiator| Some(known(initiator)) == most)
            .map(|&initiator| Case::new(self, trace, initiator))
            .collect()
    }

    /// `check` simulates its remedies, so the fix that it found for the same roots applies here too. Any other
    /// remedy is simulated now.
    pub fn with_simulated_fix(&self, diagnostic: Diagnostic) -> Diagnostic {
        if diagnostic.fix.remedy.is_none() {
            return diagnostic;
        }
        let mut serious = self.analysis().findings.iter().filter(|finding| finding.severity != Severity::Note);
        let pair = |choice: Choice| (choice.wanted, choice.unwanted);
        let same =
            serious.find(|finding| finding.choice.is_some() && finding.choice.map(pair) == diagnostic.choice.map(pair));
        let fix = match same {
            Some(finding) => finding.fix.clone(),
            None => harmless_fix(self.world, self.initiators, self.analysis(), &diagnostic),
        };
        diagnostic.fixed_by(fix)
    }

    pub fn path_to(&self, link: &BrokenLink) -> Vec<CodeLocation> {
        let reached = self.analysis().reach.link(&self.linker, link);
        reached.map(|found| found.path(self.world)).unwrap_or_default()
    }
}

impl<'a> Case<'a> {
    fn new(context: &'a LogContext<'a>, trace: &'a Trace, initiator: LoaderId) -> Self {
        let world = context.world;
        let place = |frame: &Frame| PlacedFrame { item: class_of(world, initiator, frame), frame: frame.clone() };
        // What an initializer threw was thrown further in than the error that wraps it.
        let is_a_wrapper =
            matches!(trace.problem, Some(LoggedProblem::InitializerFailed | LoggedProblem::Uninitialized(_)));
        let thrown =
            trace.root_cause.as_ref().filter(|cause| is_a_wrapper && !cause.frames.is_empty()).unwrap_or(&trace.thrown);
        let frames: Vec<PlacedFrame> = thrown.frames.iter().map(place).collect();
        let first_own = frames.iter().find(|placed| !is_of_a_loader(&placed.frame) && !placed.is_in_jdk(world));
        let caller = first_own.and_then(|placed| placed.item);
        let mut case = Self { context, world, trace, initiator, from: initiator, frames, caller };
        // Code in a parent reaches a webapp's classes through the thread's context loader.
        let by_context = trace.error == Some(JavaError::ServiceConfiguration)
            || case.loader_frames().any(|frame| frame.class.to_lowercase().contains("webappclassloader"));
        case.from = caller.filter(|_| !by_context).map_or(initiator, |caller| world.loader_of(caller));
        case
    }

    pub fn message(&self) -> &'a str {
        &self.trace.thrown.message
    }

    pub fn class(&self, name: &str) -> Option<Item> {
        find(self.world, self.from, Kind::Class, name)
    }

    pub fn is_in_jdk(&self, item: Item) -> bool {
        self.world.roots[item.root].in_jdk
    }

    /// The classes of this target that the message names, the JDK's left out.
    pub fn named_classes(&self) -> Vec<Item> {
        classes_in(self.message())
            .iter()
            .filter_map(|name| self.class(name))
            .filter(|&item| !self.is_in_jdk(item))
            .collect()
    }

    /// The frames of the loaders that were asked last: those at the top of the root cause.
    pub fn loader_frames(&self) -> impl Iterator<Item = &'a Frame> {
        let innermost = self.trace.root_cause.as_ref().unwrap_or(&self.trace.thrown);
        let at_the_top =
            innermost.frames.iter().take_while(|frame| is_of_a_loader(frame) || may_be_in_a_jdk(&frame.class));
        at_the_top.filter(|frame| is_of_a_loader(frame))
    }

    pub fn has_a_frame_in(&self, root: RootId) -> bool {
        self.frames.iter().any(|placed| placed.item.is_some_and(|item| item.root == root))
    }

    /// Of the broken links of the whole target that `fits`, the one that this trace most likely ran into.
    pub fn likeliest_link(&self, fits: impl Fn(&BrokenLink) -> bool) -> Option<&'a BrokenLink> {
        let (world, analysis) = (self.world, self.context.analysis());
        let is_visible = |link: &&BrokenLink| world.sees(self.initiator, world.loader_of(link.caller.class));
        let used_by_caller: Vec<_> =
            self.caller.iter().flat_map(|&caller| world.code(caller).references()).map(|used| used.owner()).collect();
        analysis.links.broken.iter().filter(|link| fits(link)).filter(is_visible).min_by_key(|link| {
            let class = link.caller.class;
            let is_used_by_caller = world.class(class).is_ok_and(|class| used_by_caller.contains(&class.name));
            let reached = analysis.reach.link(&self.context.linker, link).map(|found| found.reached);
            (!is_used_by_caller, reached.is_none(), !self.has_a_frame_in(class.root), reached)
        })
    }
}

/// By the loader that the frame names, else as the initiating loader sees it, else wherever it is.
fn class_of(world: &World, initiator: LoaderId, frame: &Frame) -> Option<Item> {
    let named = frame.loader.as_deref().and_then(|name| world.spec.loader_named(name));
    let seen = named.into_iter().chain([initiator]).find_map(|loader| find(world, loader, Kind::Class, &frame.class));
    seen.or_else(|| live_copies(world, &frame.class).first().copied())
}

/// The copies that their own loaders load.
pub fn live_copies(world: &World, class: &str) -> Vec<Item> {
    let mut live = copies(world, Kind::Class, class);
    live.retain(|&copy| find(world, world.loader_of(copy), Kind::Class, class) == Some(copy));
    live
}
