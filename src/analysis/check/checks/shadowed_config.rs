//! A configuration file that its framework does not read, because it finds another one first.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::config_files::{Fate, Search, located, overridden_keys, searches};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::uses::{has_the_main_class, is_the_application};
use crate::analysis::wording::{count, some_of, why_first};
use crate::link::Role;
use crate::model::frameworks::config_files::Reads;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::find;
use crate::world::{Item, World};

pub static CHECK: Check = Check { kinds: &[&SHADOWED_CONFIG], run };

static SHADOWED_CONFIG: FindingKind = FindingKind {
    name: "shadowed-config",
    summary: "a framework reads another configuration file instead of the application's",
    meaning: "Log4j, Logback and Spring Boot each try several file names in a fixed order, and search the whole class \
              path for each. So a `log4j2.properties` in any library takes precedence over the application's \
              `log4j2.xml`, whatever the order of the jars.",
    how_to_fix: "Remove the file from the library: only an application should contain one. Until then, name your own \
                 file in the framework's property.",
    example: Example::Command {
        files: "jar shop.jar\n class shop.Main\n  static void main(java.lang.String[])\n file log4j2.xml\n\
                jar minifier-1.3.jar\n file log4j2.properties\n\
                jar log4j-core-2.24.3.jar\n class org.apache.logging.log4j.core.config.ConfigurationFactory",
        command: "java -cp shop.jar:minifier-1.3.jar:log4j-core-2.24.3.jar shop.Main",
    },
    ..FindingKind::DEFAULT
};

type Grade = (Severity, &'static str, &'static str);

fn run(context: &CheckContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &from in context.initiators.iter().filter(|_| !context.is_simulation()) {
        for search in searches(context.world, from) {
            for &(loser, fate) in &search.files {
                let winners =
                    if let Fate::Shadowed(winner) = fate { vec![winner] } else { search.stronger_than(loser) };
                findings.extend(winners.into_iter().find_map(|winner| finding(context, from, &search, winner, loser)));
            }
        }
    }
    findings
}

fn finding(context: &CheckContext, from: LoaderId, search: &Search, winner: Item, loser: Item) -> Option<Finding> {
    let (world, framework) = (context.world, search.framework.name);
    let [first, second] = [winner, loser].map(|file| world.file_name(file));
    let checksum = |file: Item| world.listing(file).checksum(file.entry);
    if first == second && checksum(winner).is_some() && checksum(winner) == checksum(loser) {
        return None;
    }
    let (severity, rule, reason) = grade(context, search, winner, loser)?;
    let row = |label, file: Item| Row { root: Some(file.root), ..Row::new(label, located(world, file)) };
    let diagnostic = match search.fate_of(loser) {
        Some(Fate::Read) => {
            let keys = overridden_keys(world, search, winner, loser);
            let (some, listed) = match &keys {
                Some(keys) if keys.is_empty() => return None,
                Some(keys) => (format!("overrides {}", count(keys.len(), "setting")), some_of(keys, 4)),
                None => ("can override the settings".into(), "not known, as the files could not be compared".into()),
            };
            Diagnostic::new(from, format!("{} {some} of {second}", located(world, winner)))
                .with([row("Stronger", winner), row("Weaker", loser)])
                .row("Settings", listed)
                .row("Why", format!("{framework} reads both, and prefers {first} wherever it is on the class path"))
        }
        _ => {
            let found = match search.fate_of(winner) {
                Some(Fate::Unparsed(parser)) => row("Found", winner).fails(format!("it needs {}", parser.library)),
                _ => row("Read", winner),
            };
            let why = match first == second {
                true => why_first(world, winner.root, loser.root),
                false => format!("{framework} searches the whole class path for {first} before it tries {second}"),
            };
            Diagnostic::new(from, format!("{framework} ignores {}", located(world, loser)))
                .with([found, row("Shadowed", loser)])
                .row("Why", why)
        }
    };
    let diagnostic = diagnostic
        .with(search.doubt.iter().map(|doubt| Row::new("Unless", doubt)))
        .graded(severity, rule, reason)
        .shown_by(Name::resource(second))
        .blaming([winner.root, loser.root])
        .fixed_by(fix(world, search, winner, loser));
    Some(Finding::new(&SHADOWED_CONFIG, second, diagnostic))
}

/// `None` where the outcome is the intended one.
fn grade(context: &CheckContext, search: &Search, winner: Item, loser: Item) -> Option<Grade> {
    use Severity::{Note, Warning};
    let world = context.world;
    let (wins_own, loses_own) = (is_own(context, winner, loser), is_own(context, loser, winner));
    let is_a_folder = !world.roots[winner.root].root.source.is_jar();
    Some(match (wins_own || is_a_folder, loses_own) {
        (true, false) if winner.root != loser.root => return None,
        // That is a plain duplicate, which `dups` lists.
        (_, false) if world.file_name(winner) == world.file_name(loser) => return None,
        (true, true) if is_put_first_on_purpose(world, winner, loser) => return None,
        _ if search.doubt.is_some() => (Note, "custom-configuration", "other code may choose the file"),
        (_, false) => (Note, "library-config", "the file that is shadowed seems to be a library's"),
        _ if winner.root != loser.root => {
            (Warning, "own-config", "the application's own file is shadowed, and no property names it")
        }
        _ if world.file_name(winner).contains("-test.") && search.profile.is_none() => {
            (Warning, "test-config", "a file that is meant for tests is packaged with the application")
        }
        _ if context.roles.of_root(winner.root) == Role::FatJar => {
            (Warning, "merged-config", "in a fat jar, one of the two files is likely to come from a library")
        }
        _ => (Note, "two-own-configs", "both files are the application's own"),
    })
}

/// Where no main class is known, a jar that nothing uses is taken for the application, if the other is a used one.
fn is_own(context: &CheckContext, file: Item, other: Item) -> bool {
    let (world, used) = (context.world, &context.links.used_roots);
    let is_on_top = !used.contains(&file.root) && used.contains(&other.root);
    is_the_application(world, context.roles, file.root)
        || (world.spec.mains.is_empty() && is_on_top && !world.roots[file.root].root.is_platform)
}

/// As `conf` or `test-classes` is put before the application's classes. Another module is first only by chance.
fn is_put_first_on_purpose(world: &World, winner: Item, loser: Item) -> bool {
    let is_same_name = world.file_name(winner) == world.file_name(loser);
    if world.loader_of(winner) != world.loader_of(loser) {
        return world.loader_of(winner) > world.loader_of(loser) || is_same_name;
    }
    let placed = &world.roots[winner.root];
    let is_for_tests = placed.root.source.file_name().contains("test");
    let is_another_module = match placed.root.source.is_jar() {
        true => !is_same_name && !has_the_main_class(world, winner.root),
        false => placed.class_count() > 0 && has_the_main_class(world, loser.root),
    };
    winner.root < loser.root && !world.order_is_fragile(winner.root, loser.root) && (is_for_tests || !is_another_module)
}

fn fix(world: &World, search: &Search, winner: Item, loser: Item) -> Fix {
    let [first, second] = [winner, loser].map(|file| world.file_name(file));
    let framework = search.framework;
    // Without the winner, the next file in the order would take its place.
    let in_the_way: Vec<Item> = match framework.reads {
        Reads::First(_) => {
            let files = search.files.iter().map(|&(file, _)| file);
            files.skip_while(|&file| file != winner).take_while(|&file| file != loser).collect()
        }
        Reads::SpringSettings => vec![winner],
    };
    let removals = in_the_way.iter().map(|&file| format!("{} from {}", world.file_name(file), world.label(file)));
    let removal = Fix::from(format!("Remove {}.", some_of(removals, 3)));
    let is_first_copy = find(world, search.loader, Kind::Resource, second) == Some(loser);
    match (&framework.reads, framework.overrides.first()) {
        (Reads::SpringSettings, _) if !first.contains('/') && search.overridden_by.is_empty() => {
            removal.and(format!("Or move your file to config/{second}, which takes precedence."))
        }
        (Reads::First(_), Some(key)) if is_first_copy => {
            let option = Row::new("Option", format!("-D{}={}{second}", key.name(), framework.resource_prefix));
            Fix { how: vec![option], ..removal.and("Or name your file in a system property.") }
        }
        (Reads::First(_), _) if first == second && world.loader_of(winner) == world.loader_of(loser) => {
            removal.and(format!("Or put {} before {}.", world.label(loser), world.label(winner)))
        }
        _ => removal,
    }
}
