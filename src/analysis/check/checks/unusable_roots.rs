//! A class path entry that does not exist or cannot be read.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::Diagnostic;
use crate::model::{OnDisk, Policy, ProblemKind};
use crate::resolve::Doubt;
use crate::world::{RootId, World};

pub static CHECK: Check = Check { kinds: &[&UNREADABLE_ROOT, &MISSING_ROOT], run };

static UNREADABLE_ROOT: FindingKind = FindingKind {
    name: "unreadable-root",
    summary: "a jar or folder on the class path is damaged or cannot be read",
    meaning: "The JVM silently skips a jar that it cannot open, so its classes are missing later on. Tomcat refuses to \
              start a webapp that has one. If only classwalk lacks permission, its results may be incomplete.",
    how_to_fix: "Copy or download the jar again, or run classwalk as the JVM's user.",
    example: Example::Command {
        files: "jar shop.jar\n class shop.Main\n  static void main(java.lang.String[])\nfile pdf-1.0.jar\n | 404",
        command: "java -cp shop.jar:pdf-1.0.jar shop.Main",
    },
    prevents_startup: true,
    ..FindingKind::DEFAULT
};

static MISSING_ROOT: FindingKind = FindingKind {
    name: "missing-root",
    summary: "a jar or folder on the class path does not exist",
    meaning: "The JVM silently skips a class path entry that does not exist. This is often a typo, or a jar whose \
              version has changed. It is only a note where such entries are usual, as in a manifest's Class-Path.",
    how_to_fix: "Correct the path, put the file there, or remove the entry.",
    example: Example::Command {
        files: "jar shop.jar\n class shop.Main\n  static void main(java.lang.String[])",
        command: "java -cp shop.jar:pdf-1.0.jar shop.Main",
    },
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    context.roots.iter().filter_map(|&root| finding(context.world, root)).collect()
}

fn finding(world: &World, root: RootId) -> Option<Finding> {
    use Severity::{Error, Note, Warning};
    let placed = &world.roots[root];
    let (problem, source, origin) = (placed.problem()?, &placed.root.source, &placed.root.why);
    let is_in_webapp = matches!(world.loaders[placed.loader].policy, Policy::Webapp { .. });
    let is_missing = problem.kind == ProblemKind::Missing;
    let was_loaded_from = world.observed_root(root).is_some();
    let is_unknown = !is_missing && (problem.kind == ProblemKind::Denied || source.path().is_none() || was_loaded_from);
    let (severity, rule, reason) = match problem.kind {
        ProblemKind::Pending | ProblemKind::Replaced => return None,
        // That is `changed-on-disk`.
        _ if world.observed_root(root).is_some_and(|root| root.on_disk != OnDisk::Same) => return None,
        _ if is_missing && placed.is_missing_as_usual() => (Note, "optional-entry", "such an entry is often absent"),
        _ if is_missing => (Warning, "skipped-entry", "the JVM skips it silently"),
        _ if is_unknown => (Warning, "contents-unknown", "the JVM may be able to read what classwalk cannot"),
        ProblemKind::Skipped if is_in_webapp => (Warning, "skipped-entry", "the webapp starts without it"),
        _ if is_in_webapp => (Error, "start-refused", "Tomcat does not start a webapp with a jar that it cannot open"),
        _ => (Error, "nothing-loads", "no class can be loaded from it"),
    };
    let fix = match problem.kind {
        _ if severity == Note => "Nothing, unless classes that it would contain are missing.".to_owned(),
        ProblemKind::Skipped => format!("Correct that, or remove {source}."),
        ProblemKind::Denied => format!("Run classwalk as the JVM's user, or as one who may read {source}."),
        ProblemKind::Missing => format!("Put it at {source}, or remove it from {origin}."),
        _ => format!("Compare {source} with the original and copy it again, or remove it."),
    };
    let (kind, state) =
        if is_missing { (&MISSING_ROOT, "does not exist") } else { (&UNREADABLE_ROOT, "cannot be used") };
    let mut diagnostic = Diagnostic::new(placed.loader, format!("{} {state}", placed.label))
        .row("Problem", problem.cause.to_string())
        .row("Listed by", origin.to_string())
        .graded(severity, rule, reason)
        .blaming([root])
        .fixed_by(fix);
    diagnostic.doubts.extend(is_unknown.then_some(Doubt::Opaque(root)));
    Some(Finding::new(kind, source.file_name(), diagnostic))
}
