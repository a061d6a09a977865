//! A class loader that its server has stopped, and that is still in memory.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{count, some_of};
use crate::model::{LoaderId, LoaderState, Observed};
use crate::world::World;
use std::collections::{BTreeMap, BTreeSet};

pub static CHECK: Check = Check { kinds: &[&LEAKED_LOADER], run };

static LEAKED_LOADER: FindingKind = FindingKind {
    name: "leaked-loader",
    summary: "a stopped webapp's class loader is still in memory (`--pid`)",
    meaning: "Each redeploy gives a webapp a new class loader. The old one, with all its classes and static fields, \
              stays in memory for as long as anything refers to it, such as a thread that the webapp did not stop. \
              Enough of them end in OutOfMemoryError: Metaspace. classwalk sees the threads that have it as their \
              context class loader. If there are none, it may only be waiting for a garbage collection, so that is \
              a note.",
    how_to_fix: "Stop the webapp's threads, timers and pools in ServletContextListener.contextDestroyed. Restart the \
                 JVM to free what has leaked. If a loader that no thread holds outlives a full collection, look for \
                 its GC root in a heap dump: a ThreadLocal and a registered JDBC driver are the usual ones.",
    example: Example::Output(
        "$ classwalk check --pid 4242
! warning  2 stopped class loaders of /shop are still in memory  [leaked-loader]
  Stopped    webapp:/shop (stopped)  (6,511 classes)
  Stopped    webapp:/shop (stopped)#2  (6,498 classes)
  Held by    thread \"price-poller\"  (as its context class loader)
  Fix        Stop that thread when the webapp stops, in ServletContextListener.contextDestroyed. Restart the JVM to \
         free the memory.",
    ),
    is_observed: true,
    ..FindingKind::DEFAULT
};

const MAX_LISTED: usize = 3;

/// The stopped loaders of one webapp that threads hold, or those that none does.
pub struct Leak<'w> {
    world: &'w World,
    observed: &'w Observed,
    /// The name that the loaders had while they ran.
    pub name: &'w str,
    pub loaders: Vec<LoaderId>,
    pub is_held: bool,
}

/// Those that threads hold come first.
pub fn leaks(world: &World) -> Vec<Leak<'_>> {
    let Some(observed) = world.observed() else { return Vec::new() };
    let mut groups: BTreeMap<(&str, bool), Vec<LoaderId>> = BTreeMap::new();
    for loader in observed.loaders.indices().filter(|&id| observed.loaders[id].state == LoaderState::Stopped) {
        let is_held = observed.threads.iter().any(|thread| world.descends_from(thread.context_loader, loader));
        groups.entry((running_name(&world.loaders[loader].name), is_held)).or_default().push(loader);
    }
    let leak = |((name, is_held), loaders)| Leak { world, observed, name, loaders, is_held };
    let mut leaks: Vec<Leak> = groups.into_iter().map(leak).collect();
    leaks.sort_by_key(|leak| !leak.is_held);
    leaks
}

/// `webapp:/shop` for `webapp:/shop (stopped)#2`.
pub fn running_name(name: &str) -> &str {
    name.rsplit_once(" (stopped)").map_or(name, |(running, _)| running)
}

impl Leak<'_> {
    pub fn defines(&self, class: &str) -> bool {
        self.observed.named(class).any(|class| self.loaders.contains(&class.loader))
    }

    /// A row for each loader, and one for the threads that hold them.
    pub fn rows(&self) -> Vec<Row> {
        let stopped = |&loader: &LoaderId| {
            Row::new("Stopped", &self.world.loaders[loader].name).note(count(self.class_count(loader), "class"))
        };
        let (listed, others) = self.loaders.split_at(self.loaders.len().min(MAX_LISTED));
        let mut rows: Vec<Row> = listed.iter().map(stopped).collect();
        if !others.is_empty() {
            let classes = others.iter().map(|&loader| self.class_count(loader)).sum();
            rows.push(Row::new("Also", count(others.len(), "more loader")).note(count(classes, "class")));
        }
        let threads = self.threads();
        let names = some_of(threads.iter().map(|name| format!("\"{name}\"")), MAX_LISTED);
        rows.push(match threads.len() {
            0 => Row::new("Held by", "no thread").note("other references to it are not visible"),
            1 => Row::new("Held by", format!("thread {names}")).note("as its context class loader"),
            _ => Row::new("Held by", format!("threads {names}")).note("as their context class loader"),
        });
        rows
    }

    /// For loaders that threads hold.
    pub fn fix(&self) -> Fix {
        let threads = if self.threads().len() == 1 { "that thread" } else { "those threads" };
        Fix::from(format!("Stop {threads} when the webapp stops, in ServletContextListener.contextDestroyed."))
            .and("Restart the JVM to free the memory.")
    }

    /// With the classes of the loaders below it, such as those of JSPs.
    fn class_count(&self, loader: LoaderId) -> usize {
        let below = self.world.spec.loaders_from(loader).filter(|&other| self.world.descends_from(other, loader));
        below.map(|loader| self.observed.defined_by(loader).len()).sum()
    }

    fn threads(&self) -> BTreeSet<&str> {
        let is_below = |context| self.loaders.iter().any(|&loader| self.world.descends_from(context, loader));
        let holders = self.observed.threads.iter().filter(|thread| is_below(thread.context_loader));
        holders.map(|thread| thread.name.as_str()).collect()
    }
}

fn run(context: &CheckContext) -> Vec<Finding> {
    if context.is_simulation() {
        return Vec::new();
    }
    let world = context.world;
    // With `--from`, a webapp's earlier loaders count as its own.
    let is_asked = |leak: &Leak| {
        let is_its_own = |&initiator: &LoaderId| running_name(&world.loaders[initiator].name) == leak.name;
        context.initiators == world.modelled(&world.spec.initiators) || context.initiators.iter().any(is_its_own)
    };
    leaks(world).into_iter().filter(is_asked).map(|leak| finding(&leak)).collect()
}

fn finding(leak: &Leak) -> Finding {
    let webapp = leak.name.strip_prefix("webapp:").unwrap_or(leak.name);
    let title = match leak.loaders.len() {
        1 => format!("A stopped class loader of {webapp} is still in memory"),
        number => format!("{number} stopped class loaders of {webapp} are still in memory"),
    };
    // It belongs with the webapp that is running now, if there is one.
    let from = leak.world.spec.loader_named(leak.name).unwrap_or(leak.loaders[0]);
    let diagnostic = Diagnostic::new(from, title).with(leak.rows());
    let diagnostic = if leak.is_held {
        let reason = "a live thread refers to it, so no garbage collection can free it";
        diagnostic.graded(Severity::Warning, "held-by-thread", reason).fixed_by(leak.fix())
    } else {
        let reason = "no thread holds it, so it may only be waiting for a garbage collection";
        let fix = "Nothing, if it is gone after a full collection (jcmd PID GC.run). If not, find its GC root in a heap dump.";
        diagnostic.graded(Severity::Note, "no-known-holder", reason).fixed_by(fix)
    };
    Finding::new(&LEAKED_LOADER, leak.name, diagnostic)
}
