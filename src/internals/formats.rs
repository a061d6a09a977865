//! A file of each format that we parse, and ways to feed other bytes in its place.

use super::{Catalog, File, InMemoryTarget, JdkChoice, Lesson, Request, World, build, lesson_text, model_jdk};
use crate::analysis::answer::Answer;
use crate::analysis::{check, explain, interpret, verify};
use crate::classfile::parse_module;
use crate::facts::Facts;
use crate::files::MemoryFiles;
use crate::link::subject;
use crate::model::Source;
use crate::report::{self, json};
use crate::resolve::walk;
use crate::search::Found;
use crate::source::{EntryId, Library, Manifest, provider_names};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// One file of each kind that we parse, by its path in `assets/every-format.txt`.
pub const PARSED_FILES: [&str; 17] = [
    "app/classes/a/Main.class",
    "app/mods/m/module-info.class",
    "app/lib.jar",
    "app/signed.jar",
    "app/options",
    "app/classwalk.toml",
    "app/classes/META-INF/services/a.Service",
    "jdk-17/lib/modules",
    "boot/META-INF/MANIFEST.MF",
    "boot/BOOT-INF/classpath.idx",
    "tomcat/bin/setenv.sh",
    "tomcat/conf/catalina.properties",
    "tomcat/conf/server.xml",
    "tomcat/webapps/shop.war",
    "error.log",
    "scenario.txt",
    "lesson.toml",
];

pub fn every_format() -> Vec<File> {
    let mut files = build(include_str!("../../assets/every-format.txt")).expect("it is a valid scenario");
    files.extend(model_jdk(17));
    files.push(File::new("scenario.txt", include_str!("../../assets/demo.txt")));
    files.push(File::new("lesson.toml", lesson_text("namespaces").unwrap_or_default()));
    files
}

/// The target that reads `path`, with these bytes in it.
pub(super) fn request_with(files: &[File], path: &str, bytes: &[u8]) -> Request {
    let target = match path.split('/').next() {
        Some(layout @ ("boot" | "tomcat")) => layout,
        _ if path.ends_with(".toml") => path,
        _ => "java @app/options",
    };
    let contents = |file: &File| Arc::new(if file.path == path { bytes.to_vec() } else { file.bytes.clone() });
    // Mounted over everything, so that no damaged path leads to this machine's files.
    let files = MemoryFiles {
        mount: "/".into(),
        files: files.iter().map(|file| (format!("demo/{}", file.path).into(), contents(file))).collect(),
    };
    let in_memory = InMemoryTarget::of_files(Arc::new(files), 17, target);
    in_memory.request().expect("there is a model of Java 17")
}

/// Runs all that reads `path`, with these bytes in it. Gives what a user would be shown.
pub fn exercise(files: &[File], path: &str, bytes: &[u8]) -> String {
    let (text, request) = (String::from_utf8_lossy(bytes), request_with(files, path, bytes));
    match path {
        "scenario.txt" => format!("{:?}", build(&text).map(|files| files.len())),
        "lesson.toml" => {
            format!("{:?}", Lesson::parse(&text).map(|lesson| lesson.title).map_err(|error| error.to_string()))
        }
        _ => match World::load(&request, &request.library()) {
            Ok(world) => ask_everything(&world, if path == "error.log" { &text } else { "" }),
            Err(error) => report::Line::new().plain(error.to_string()).text(),
        },
    }
}

/// Runs the parser of `path` and little else, so that a fuzzer gets through many more inputs.
pub fn parse_alone(files: &[File], path: &str, bytes: &[u8]) {
    static SOUND: OnceLock<World> = OnceLock::new();
    let (text, request) = (String::from_utf8_lossy(bytes), || request_with(files, path, bytes));
    let file = Path::new("/demo").join(path);
    match path.rsplit(['/', '.']).next().unwrap_or_default() {
        "class" => {
            drop(parse_module(bytes));
            read_all(&request().library(), file.parent().map(|folder| Source::Folder(folder.to_owned())));
        }
        "jar" | "war" => read_all(&request().library(), [Source::Jar(file)]),
        "modules" => {
            let library = request().library();
            read_all(&library, library.modules_in(&file).unwrap_or_default());
        }
        "MF" => drop(Manifest::parse(bytes)),
        "Service" => drop(provider_names(&text)),
        "txt" => drop(build(&text)),
        "log" => {
            let world =
                SOUND.get_or_init(|| World::load(&request(), &request().library()).expect("the files are sound"));
            explain::explain_text(world, &world.spec.initiators, &text);
            verify_log(world, bytes);
        }
        _ => {
            let request = Request { jdk: JdkChoice::None, ..request() };
            drop(request.spec(&request.library()));
        }
    }
}

fn describe(facts: &Facts, entry: EntryId) -> Vec<String> {
    let used = facts.code(entry).references().map(|used| subject(used.owner().as_str(), used.member()));
    let members = facts.shape(entry).into_iter().flat_map(|class| &class.members);
    let passed =
        facts.assignments(entry).iter().map(|assignment| subject(assignment.value.as_str(), None)).collect::<Vec<_>>();
    used.chain(members.map(|member| subject("", Some(member.signature)))).chain(passed).collect()
}

fn read_all(library: &Library, sources: impl IntoIterator<Item = Source>) {
    for source in sources {
        let Ok(listing) = library.list(&source) else { continue };
        listing.signature();
        let facts = Facts::new(source, listing.clone());
        listing.ids().for_each(|id| drop(describe(&facts, id)));
        let _ = (facts.identity(), facts.declarations(), facts.listed_classes());
    }
}

fn verify_log(world: &World, log: &[u8]) {
    let mut verifier = verify::Verifier::new(world, &world.spec.initiators, "/demo".as_ref());
    drop(crate::logs::for_each_line(log, |line| verifier.read(line)));
}

pub(super) fn ask_everything(world: &World, log: &str) -> String {
    let (initiators, analysis) = (&world.spec.initiators, check::analyse(world, &world.spec.initiators));
    let mut lines = report::tree::lines(world, true);
    lines.extend(report::verdict::lines(world, &analysis.findings, &analysis.coverage, true, None));
    lines.extend(report::duplicates::lines(world, &analysis.groups, &analysis.coverage, true));
    let hits = Catalog::new(world).search("a", 10);
    lines.extend(report::search::lines(world, &hits, initiators));
    let names = hits.into_iter().filter_map(|hit| if let Found::Name(name) = hit.found { Some(name) } else { None });
    for name in names.chain([interpret(world, "a.Absent", None)]) {
        let answer = Answer::full(world, walk(world, initiators[0], &name));
        lines.push(report::Line::new().plain(json::line(&json::which(world, &answer))));
        let class = answer.walk.outcome.item().and_then(|item| world.class(item).ok());
        lines.extend(class.into_iter().flat_map(report::class::declarations).map(|member| member.line()));
    }
    lines.extend(super::code::read_all_code(world));
    lines.extend(
        explain::explain_text(world, initiators, log)
            .iter()
            .flat_map(|found| report::explain::lines(world, found, true)),
    );
    verify_log(world, log.as_bytes());
    lines.iter().flat_map(|line| line.wrapped(30)).map(|line| line.text() + "\n").collect()
}
