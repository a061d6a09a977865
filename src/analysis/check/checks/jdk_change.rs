//! Code that links on this JDK and always throws there, although it works on an earlier one.

use crate::analysis::check::severity::Exposure;
use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::count;
use crate::classfile::{Dispatch, Guards, Usage};
use crate::facts::{ClassName, Reference, Signature};
use crate::link::{Caller, CodeLocation};
use crate::model::jdk_changes::{DISABLED, Disabled, SECURITY_MANAGER_REMOVED, SET_SECURITY_MANAGER, URL_CLASS_LOADER};
use crate::model::name::dotted;
use crate::model::{APP, LoaderId, Name, OptIn};
use crate::world::{RootId, World};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

pub static CHECK: Check = Check { kinds: &[&JDK_CHANGE], run };

static JDK_CHANGE: FindingKind = FindingKind {
    name: "jdk-change",
    summary: "code that works on an earlier JDK always throws on this one",
    meaning: "Some methods still exist and throw `UnsupportedOperationException`: `System.setSecurityManager` since \
              Java 18, `Thread.stop` since 20, `Subject.getSubject` since 23. Since Java 9 the system class loader is \
              no `URLClassLoader`, so a cast to that throws `ClassCastException`.",
    how_to_fix: "Upgrade the library that does it, or change your own code. Until then, run on an earlier JDK.",
    example: Example::Program {
        main: "call static java.lang.ClassLoader: java.lang.ClassLoader getSystemClassLoader()\n\
               cast java.net.URLClassLoader",
        jars: "",
    },
    ..FindingKind::DEFAULT
};

/// A handler so many calls above the failure is assumed to be meant for it.
const HANDLER_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub enum Change {
    Call(&'static Disabled),
    SystemLoaderCast,
}

impl Change {
    fn subject(self) -> String {
        match self {
            Self::Call(call) => format!("{}.{}", dotted(call.class), call.method),
            Self::SystemLoaderCast => dotted(URL_CLASS_LOADER),
        }
    }

    fn error(self) -> &'static str {
        match self {
            Self::Call(_) => "UnsupportedOperationException",
            Self::SystemLoaderCast => "ClassCastException",
        }
    }

    /// `caller` is the code that runs into it, where that is on the class path.
    pub fn diagnostic(self, world: &World, from: LoaderId, caller: Option<CodeLocation>) -> Diagnostic {
        let (title, class, since, instead, opt_in) = match self {
            Self::Call(call) => (self.subject(), call.class, call.since, call.instead, call.opt_in_on(world.release())),
            Self::SystemLoaderCast => {
                let instead = "read java.class.path, or create a URLClassLoader for further jars";
                ("the system class loader is not a URLClassLoader".into(), URL_CLASS_LOADER, 9, instead, None)
            }
        };
        let root = caller.map(|caller| caller.class.root);
        let mut fix =
            Fix::from(format!("{} Until then, run on Java {} or earlier.", change_of(world, root, instead), since - 1));
        fix.how.extend(opt_in.map(|opt_in| Row::new("Or", format!("run with {}, up to Java 23", opt_in.option()))));
        Diagnostic::new(from, title)
            .throwing(self.error())
            .caused_by(Cause::JdkChange)
            .with(caller.map(|caller| Row::code("Used by", world, caller)))
            .row("Problem", format!("this throws since Java {since}"))
            .shown_by(Name::class(class))
            .blaming(root)
            .fixed_by(fix)
    }
}

/// A released library is upgraded, and other code is changed.
fn change_of(world: &World, root: Option<RootId>, instead: &str) -> String {
    match root
        .filter(|&root| world.identity(root).artifact.version.as_ref().is_some_and(|it| !it.ends_with("SNAPSHOT")))
    {
        Some(root) => format!("Upgrade {} to a version that supports this JDK.", world.roots[root].label),
        None => format!("Change the code: {instead}."),
    }
}

fn run(context: &CheckContext) -> Vec<Finding> {
    let Some(release) = context.world.release().filter(|_| !context.is_simulation()) else { return Vec::new() };
    let mut by_cause = BTreeMap::<(RootId, String), Vec<Finding>>::new();
    for (change, caller) in disabled_calls(context, release).into_iter().chain(casts(context, release)) {
        let key = (caller.place.class.root, change.subject());
        by_cause.entry(key).or_default().extend(finding(context, change, caller));
    }
    let worst = |mut findings: Vec<Finding>| {
        findings.sort_by_key(|finding| finding.severity);
        let places = findings.len();
        let mut first = findings.into_iter().next()?;
        first.rows.extend((places > 1).then(|| Row::new("Also", format!("{} in all", count(places, "place")))));
        Some(first)
    };
    by_cause.into_values().filter_map(worst).collect()
}

fn disabled_calls(context: &CheckContext, release: u16) -> Vec<(Change, Caller)> {
    let (world, links) = (context.world, context.links);
    let throws = |call: &&Disabled| {
        let is_allowed = call.opt_in_on(Some(release)).is_some_and(|opt_in| world.spec.opts_in(opt_in) == Some(true));
        (call.since..call.removed_in.unwrap_or(u16::MAX)).contains(&release) && !is_allowed
    };
    let mut subclasses = HashMap::<&str, HashSet<ClassName>>::default();
    let mut calls = HashMap::default();
    for call in DISABLED.iter().filter(throws) {
        let own = HashSet::from_iter([ClassName::of(call.class)]);
        let (dispatch, owners) = match call.is_static {
            true => (Dispatch::Static, &own),
            // These methods are final, so a call on a subclass runs them too.
            false => (
                Dispatch::Virtual,
                &*subclasses.entry(call.class).or_insert_with(|| links.with_subtypes(world, own.clone())),
            ),
        };
        let (method, usage) =
            (Signature::of(call.method, call.descriptor), Usage::Call { dispatch, on_interface: false });
        calls.extend(owners.iter().map(|&owner| (Reference::of(owner, Some(method), usage), call)));
    }
    let is_harmless = |Caller { place, reference, .. }: &Caller| {
        let method = place.method.and_then(|method| world.class(place.class).ok()?.member_id(method));
        let details = |method| world.facts(place.class).details(place.class.entry, method);
        *calls[reference] == SET_SECURITY_MANAGER
            && release < SECURITY_MANAGER_REMOVED
            && method.is_some_and(|method| details(method).only_clears_security_manager)
    };
    let mut callers = links.callers(world, &calls.keys().copied().collect());
    callers.retain(|caller| !is_harmless(caller));
    callers.into_iter().map(|caller| (Change::Call(calls[&caller.reference]), caller)).collect()
}

fn casts(context: &CheckContext, release: u16) -> Vec<(Change, Caller)> {
    let (world, target) = (context.world, ClassName::of(URL_CLASS_LOADER));
    if release < 9 {
        return Vec::new();
    }
    let (cast, mut found) = (Reference::of(target, None, Usage::Type), Vec::new());
    // A class's own loader is the system's only where the application has no loaders of its own.
    let is_plain = context.initiators == [APP];
    for class in context.links.referrers(world, &[target].into_iter().collect(), |_| true) {
        for (method, reference, guards) in world.code(class).references_by_member(|used| used == cast) {
            let calls = &world.facts(class).details(class.entry, method).cast_to_url_loader;
            let gives_the_systems = |call: &String| match call.as_str() {
                "getSystemClassLoader" => true,
                "getClassLoader" | "getContextClassLoader" => is_plain,
                _ => false,
            };
            if let (true, Ok(shape)) = (calls.iter().any(gives_the_systems), world.class(class)) {
                let place = CodeLocation { class, method: Some(shape.members[method.index()].signature) };
                found.push((Change::SystemLoaderCast, Caller { place, reference, guards }));
            }
        }
    }
    found
}

/// True if the method has a handler that this error would go to.
fn handles(world: &World, place: CodeLocation, error: &str) -> bool {
    let method = place.method.and_then(|method| world.class(place.class).ok()?.member_id(method));
    let uses = method.into_iter().flat_map(|method| world.code(place.class).uses_of(method));
    let mut caught = uses.filter_map(|one| one.reference()).filter(|used| used.usage() == Usage::Catch);
    caught.any(|caught| {
        let name = caught.owner().as_str().strip_prefix("java/lang/");
        name.is_some_and(|name| [error, "RuntimeException", "Exception", "Throwable"].contains(&name))
    })
}

/// `None` for a library's code that nothing reaches.
fn finding(context: &CheckContext, change: Change, caller: Caller) -> Option<Finding> {
    use Severity::{Error, Note, Warning};
    let (world, class) = (context.world, caller.place.class);
    let is_own = context.roles.is_own(class.root);
    let found = context.reach.place(world, caller.place);
    let path = found.map(|found| found.path(world)).unwrap_or_default();
    let exposure = Exposure::uncaught(found.map(|found| found.reached.behind(caller.guards)));
    let may_be_caught = path.iter().rev().take(HANDLER_DEPTH).any(|&place| handles(world, place, change.error()));
    let is_tested = caller.guards.intersects(Guards::BRANCH | Guards::GATE);
    let opt_in = if let Change::Call(call) = change { call.opt_in_on(world.release()) } else { None };
    let may_be_allowed = opt_in.is_some_and(|opt_in: OptIn| world.spec.opts_in(opt_in).is_none());
    let by_exposure = |severity| (severity, exposure.rule());
    let (severity, (rule, reason)) = match exposure {
        Exposure::Unreached if !is_own => return None,
        Exposure::Certain | Exposure::Reached if may_be_caught => {
            let is_expected = !is_own && handles(world, caller.place, change.error());
            (if is_expected { Note } else { Warning }, ("may-be-caught", "a handler nearby may catch the exception"))
        }
        Exposure::Certain | Exposure::Reached if may_be_allowed => {
            (Warning, ("options-unknown", "a JVM option can allow it, and the options are not known"))
        }
        Exposure::Certain => by_exposure(Error),
        Exposure::Reached if is_tested => {
            (if is_own { Warning } else { Note }, ("may-test-java", "a branch before it may test the Java version"))
        }
        Exposure::Reached if is_own => by_exposure(Error),
        Exposure::Reached => by_exposure(Warning),
        _ if is_own && !is_tested => by_exposure(Warning),
        _ => by_exposure(Note),
    };
    let diagnostic = Diagnostic { path, ..change.diagnostic(world, world.loader_of(class), Some(caller.place)) };
    Some(Finding::new(&JDK_CHANGE, change.subject(), diagnostic.graded(severity, rule, reason)))
}
