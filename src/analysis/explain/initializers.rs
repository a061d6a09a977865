//! A static initializer that failed. Later uses of its class say no more than that.

use super::case::Case;
use super::conflicts;
use crate::analysis::check::Severity;
use crate::analysis::diagnosis::{self, Cause};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::classfile::{Guards, Usage};
use crate::facts::{MemberId, Signature};
use crate::link::{BrokenLink, Linker, Place};
use crate::logs::{Complaint, Log, Thrown, Trace};
use crate::model::Name;
use crate::model::name::dotted;
use crate::resolve::find_class;
use crate::world::Item;
use foldhash::HashSet;
use std::collections::VecDeque;

const INITIALIZER: &str = "<clinit>";
const MAX_METHODS: usize = 5000;

/// Whether the log also has the failure that this one only repeats or wraps.
pub fn follows_another(trace: &Trace, log: &Log) -> bool {
    let tells_more =
        |other: &&Trace| !matches!(other.complaint, Some(Complaint::Uninitialized(_) | Complaint::InitializerFailed));
    let mut others = log.errors.iter().filter(tells_more);
    match &trace.complaint {
        Some(Complaint::Uninitialized(class)) => others
            .any(|other| other.thrown.frames.iter().any(|frame| frame.class == *class && frame.method == INITIALIZER)),
        Some(Complaint::InitializerFailed) => trace.root_cause.is_none() && others.next().is_some(),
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
    let initializer = Place { class, method: Some(Signature::of(INITIALIZER, "()V")) };
    let mut errors = case.context.analysis().findings.iter().filter(|finding| finding.severity == Severity::Error);
    let finding = errors.find(|finding| finding.link.is_some() && finding.path.contains(&initializer))?;
    Some(Diagnostic { evidence: Vec::new(), ..finding.diagnostic.clone() }.caused_by(finding.cause?))
}

/// What initializing one class runs, the nearest first. Overrides and guarded code are left out.
struct Initialization<'a> {
    linker: &'a Linker<'a>,
    initialized: HashSet<Item>,
    methods: Vec<(Item, Signature)>,
    pending: VecDeque<(Item, MemberId)>,
}

fn is_unguarded(guards: Guards) -> bool {
    !guards.has(Guards::GATE | Guards::CATCHES_ABSENCE | Guards::CATCHES_MISMATCH | Guards::CATCHES_ALL)
}

impl<'a> Initialization<'a> {
    fn of(linker: &'a Linker<'a>, class: Item) -> Self {
        let mut run = Self { linker, initialized: HashSet::default(), methods: Vec::new(), pending: VecDeque::new() };
        let mut seen = HashSet::default();
        run.initialize(class);
        while let Some(method) = run.pending.pop_front().filter(|_| seen.len() < MAX_METHODS) {
            if seen.insert(method) {
                run.follow(method);
            }
        }
        run
    }

    fn initialize(&mut self, class: Item) {
        for (item, shape) in self.linker.hierarchy.types(class) {
            if !self.linker.world.roots[item.root].in_jdk && self.initialized.insert(item) {
                self.pending.extend(shape.member_id(Signature::of(INITIALIZER, "()V")).map(|method| (item, method)));
            }
        }
    }

    fn follow(&mut self, (class, method): (Item, MemberId)) {
        let (world, loader) = (self.linker.world, self.linker.world.loader_of(class));
        self.methods.extend(world.class(class).map(|shape| (class, shape.members[method as usize].signature)));
        for used in world.code(class).uses_of(method).iter().filter(|used| is_unguarded(used.guards())) {
            let Some(reference) = used.reference() else { continue };
            if matches!(reference.usage(), Usage::New | Usage::Field { .. } | Usage::Call { .. }) {
                find_class(world, loader, reference.owner()).into_iter().for_each(|owner| self.initialize(owner));
                let called = self.linker.resolve(loader, reference).member;
                self.pending.extend(called.filter(|(declarer, _)| !world.roots[declarer.root].in_jdk));
            }
        }
    }

    /// Prefers a reference that is not inside a branch.
    fn first_broken_link(&self) -> Option<BrokenLink> {
        let mut classes = HashSet::default();
        let each_class = self.methods.iter().map(|&(class, _)| class).filter(|&class| classes.insert(class));
        let position = |link: &BrokenLink| {
            self.methods
                .iter()
                .position(|&(class, method)| class == link.caller.class && link.caller.method == Some(method))
        };
        let links = each_class.flat_map(|class| self.linker.broken_links(class));
        let fatal = links.filter(|link| is_unguarded(link.guards) && link.usage.is_some_and(Usage::is_linked));
        let placed = fatal.filter_map(|link| Some(((link.guards.has(Guards::BRANCH), position(&link)?), link)));
        placed.min_by_key(|(order, _)| *order).map(|(_, link)| link)
    }
}
