//! What stops a JVM or a webapp before any of its code runs: an option, a file, or the main class.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::{self, Cause, Search, symptom};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::launch::{Launch, launches};
use crate::analysis::wording::launch_failure;
use crate::model::{APP, LoaderId, ModuleFault, Name, Notice, NoticeDetail, NoticeLevel, Refusal};
use crate::resolve::Outcome;
use crate::world::World;

pub static CHECK: Check = Check { kinds: &[&LAUNCH], run };

static LAUNCH: FindingKind = FindingKind {
    name: "launch",
    summary: "the JVM or the container would not start",
    meaning: "The launcher rejects an option, a jar or a module, cannot load the main class, or finds no main method \
              in it. A container may also reject its own configuration or a webapp's.",
    how_to_fix: "Correct what the message names. For a main class, check its name and package, and that its jar is on \
                 the class path.",
    example: Example::Command { files: "jar shop.jar\n class shop.Main", command: "java -cp shop.jar Main" },
    prevents_startup: true,
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    let world = context.world;
    let is_visible = |loader| context.initiators.iter().any(|&initiator| world.descends_from(initiator, loader));
    let mut findings = Vec::new();
    for notice in world.notices.iter().filter(|notice| notice.level == NoticeLevel::Fatal && is_visible(notice.loader))
    {
        let refusal = Diagnostic { from: notice.loader, name: None, ..refusal(world, notice) };
        let refusal = refusal.graded(Severity::Error, "start-refused", "the program or webapp does not start at all");
        let finding = Finding::new(&LAUNCH, &world.loaders[notice.loader].name, refusal);
        findings.push(Finding { refused: Some(notice.kind.clone()), ..finding });
    }
    let does_jvm_start = findings.iter().all(|finding| finding.from > APP);
    if does_jvm_start {
        for launch in launches(world).into_iter().filter(|launch| is_visible(launch.main.loader)) {
            let main = launch.walk.name.to_string();
            let Some(failure) = failing_main(world, launch) else { continue };
            let failure = failure.graded(Severity::Error, "main-class-fails", "the main method is never called");
            findings.push(Finding::new(&LAUNCH, main, failure));
        }
    }
    findings
}

/// What keeps this loader's `main` from being called.
pub fn first_failure(world: &World, initiator: LoaderId) -> Option<Diagnostic> {
    let is_fatal =
        |notice: &&Notice| notice.level == NoticeLevel::Fatal && world.descends_from(initiator, notice.loader);
    let refused = world.notices.iter().find(is_fatal).map(|notice| refusal(world, notice));
    refused.or_else(|| launches(world).into_iter().find_map(|launch| failing_main(world, launch)))
}

fn refusal(world: &World, notice: &Notice) -> Diagnostic {
    if let NoticeDetail::Refused(Refusal::Module(ModuleFault::SplitPackage { package, modules })) = &notice.what
        && let Some(split) = diagnosis::split_package(world, package, modules)
    {
        return split;
    }
    let what = if world.loaders[notice.loader].policy.is_webapp() { "webapp" } else { "program" };
    Diagnostic::new(notice.loader, format!("The {what} does not start"))
        .caused_by(Cause::Launch)
        .row("Problem", notice.what.to_string())
        .shown_by(Name::class(world.spec.mains.first().map_or("java/lang/Object", |main| &main.class)))
        .fixed_by("Correct that option or file.")
}

fn failing_main(world: &World, Launch { main, walk, verdict }: Launch) -> Option<Diagnostic> {
    let symptom = Diagnostic::new(main.loader, format!("The main class {} cannot be started", walk.name))
        .row("Java says", launch_failure(world, &verdict.err()?))
        .row("Named by", main.named_by.to_string());
    Some(match &walk.outcome {
        Outcome::NotFound | Outcome::Undecided => {
            diagnosis::missing(world, symptom, &walk.name, None, Search::Thorough)
        }
        Outcome::Error(_, failure) => diagnosis::of_failure(
            world,
            symptom.with([symptom::failure_row(world, failure)]),
            failure,
            Search::Thorough,
        ),
        Outcome::Found(item) => symptom
            .caused_by(Cause::BrokenClass)
            .shown_by(walk.name.clone())
            .blaming([item.root])
            .fixed_by(format!("Name a class with a usable main method in {}.", main.named_by)),
    })
}
