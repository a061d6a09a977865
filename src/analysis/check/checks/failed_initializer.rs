//! A class whose static initializer threw in a running JVM.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::{self, Initialization};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{place, some_of};
use crate::link::Linker;
use crate::model::name::dotted;
use crate::model::{ClassState, LoadedClass, LoaderId, LoaderState, Name};
use crate::resolve::item_of;
use crate::world::World;
use std::collections::BTreeMap;

pub static CHECK: Check = Check { kinds: &[&FAILED_INITIALIZER], run };

static FAILED_INITIALIZER: FindingKind = FindingKind {
    name: "failed-initializer",
    summary: "a class's static initializer threw, so every use of the class fails (`--pid`)",
    meaning: "A static initializer runs once. If it throws, the first use of the class gets that exception, and every \
              later one only \"NoClassDefFoundError: Could not initialize class\". Some libraries probe for a feature \
              in this way and carry on, so it is a warning.",
    how_to_fix: "Find the first failure in the log: a trace with a frame of the class's `<clinit>`. Fix that, then \
                 restart the JVM or reload the webapp, since the JVM never tries again.",
    example: Example::Output(
        "$ classwalk check --pid 4242
! warning  NoClassDefFoundError: Could not initialize class shop.Rates  [failed-initializer]
  Class      shop.Rates in shop.jar  ✗ its static initializer threw
  Fix        Search the log for \"shop.Rates.<clinit>\", and fix that first failure. Then restart the JVM: it never \
         runs an initializer twice.",
    ),
    is_observed: true,
    ..FindingKind::DEFAULT
};

const MAX_LISTED: usize = 3;

/// A class whose initialization failed.
pub struct FailedClass<'w> {
    world: &'w World,
    pub class: &'w LoadedClass,
}

impl<'w> FailedClass<'w> {
    /// `None` unless it failed, in a loader that is still in use.
    pub fn of(world: &'w World, class: &'w LoadedClass) -> Option<Self> {
        let is_in_use = world.observed()?.loaders[class.loader].state == LoaderState::Active;
        (class.state == ClassState::Failed && is_in_use && !class.is_hidden).then_some(Self { world, class })
    }

    /// The class, and what the JVM recorded that may have made it fail.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = vec![self.row("Class").fails("its static initializer threw")];
        rows.extend(self.origin().map(|origin| origin.row("Uses").fails("its static initializer threw too")));
        let unresolved = self.class.resolved.iter().flat_map(|resolved| &resolved.failed);
        let names = some_of(unresolved.map(|name| dotted(name)), MAX_LISTED);
        rows.extend((!names.is_empty()).then(|| Row::new("Needs", names).fails("the JVM could not load it")));
        rows
    }

    /// For a failure whose cause is only in the log.
    pub fn fix(&self) -> Fix {
        let first = self.origin().map_or(self.class, |origin| origin.class).binary_name();
        Fix::from(format!("Search the log for \"{first}.<clinit>\", and fix that first failure.")).and(self.restart())
    }

    /// The last sentence of any fix.
    pub fn restart(&self) -> String {
        match self.world.loaders[self.class.loader].policy.is_webapp() {
            true => format!(
                "Then reload {}: the JVM never runs an initializer twice.",
                place(self.world, self.class.loader)
            ),
            false => "Then restart the JVM: it never runs an initializer twice.".into(),
        }
    }

    fn row(&self, label: &'static str) -> Row {
        let (name, root) = (self.class.binary_name(), self.world.root_of_loaded(self.class));
        let text = root.map_or(name.clone(), |root| format!("{name} in {}", self.world.roots[root].label));
        Row { root, ..Row::new(label, text) }
    }

    /// The other failed classes that it has used or extends.
    fn failed_dependencies(&self) -> Vec<Self> {
        let (world, used) = (self.world, self.class.resolved.iter().flat_map(|resolved| &resolved.classes));
        let used = used.filter_map(|&id| Self::of(world, world.observed()?.class(id)));
        used.filter(|other| !std::ptr::eq(other.class, self.class)).collect()
    }

    /// A failure spreads to each initializer that uses the class. This follows it back, to the last one on the way.
    fn origin(&self) -> Option<Self> {
        let mut way: Vec<Self> = Vec::new();
        loop {
            let is_new = |next: &Self| way.iter().chain([self]).all(|known| !std::ptr::eq(known.class, next.class));
            match way.last().unwrap_or(self).failed_dependencies().into_iter().find(is_new) {
                Some(next) => way.push(next),
                None => return way.pop(),
            }
        }
    }
}

/// One finding for each jar, since one failure often takes several of its classes with it.
fn run(context: &CheckContext) -> Vec<Finding> {
    let world = context.world;
    let Some(observed) = world.observed().filter(|_| !context.is_simulation()) else { return Vec::new() };
    let is_seen = world.loaders_in_use(context.initiators);
    let mut by_root: BTreeMap<(LoaderId, Option<u32>), Vec<FailedClass>> = BTreeMap::new();
    for failed in observed.classes().iter().filter_map(|class| FailedClass::of(world, class)) {
        if is_seen[failed.class.loader] {
            by_root.entry((failed.class.loader, failed.class.root)).or_default().push(failed);
        }
    }
    by_root.into_values().map(|classes| finding(context.linker, classes)).collect()
}

fn finding(linker: &Linker, mut classes: Vec<FailedClass>) -> Finding {
    classes.sort_by_cached_key(|failed| failed.failed_dependencies().len());
    let (world, first) = (linker.world, &classes[0]);
    let subjects: Vec<String> = classes.iter().map(|failed| failed.class.binary_name()).collect();
    let mut diagnostic = Diagnostic::new(first.class.loader, format!("Could not initialize class {}", subjects[0]))
        .throwing("NoClassDefFoundError")
        .with(first.rows())
        .graded(
            Severity::Warning,
            "initializer-failed",
            "every use of the class throws, but its callers may expect that",
        )
        .shown_by(Name::class(&first.class.name))
        .blaming(world.root_of_loaded(first.class))
        .fixed_by(first.fix());
    let broken = item_of(world, first.class).and_then(|item| Initialization::of(linker, item).first_broken_link());
    if let Some(cause) = broken.map(|link| diagnosis::of_link(world, &link)) {
        // The edit is left out, since no simulation can undo a failure that has happened.
        let fix = Fix { remedy: None, ..cause.fix.clone() }.and(first.restart());
        diagnostic = diagnostic.row("Runs into", cause.headline()).blaming(cause.roots).fixed_by(fix);
    }
    let others =
        (subjects.len() > 1).then(|| Row::new("Also", some_of(&subjects[1..], MAX_LISTED)).fails("failed too"));
    Finding::of_all(&FAILED_INITIALIZER, subjects, diagnostic.with(others))
}
