//! What this repository's tests, benchmarks and fuzz targets reach into. It is no API, and may change.

pub use crate::analysis::verify::parse_line as parse_class_load;
pub use crate::lesson::{Lesson, Stage, demo, text_of as lesson_text, titles as lesson_titles};
pub use crate::scenario::{File, archive, build, model_jdk};
pub use crate::search::Catalog;
pub use crate::setup::{JdkChoice, Request, Target};
pub use crate::tui::Start;
pub use crate::tui::harness::{Explorer, panic_on_screen};
pub use crate::world::World;

use crate::analysis::answer::Answer;
use crate::analysis::{check, explain, interpret, verify};
use crate::report::{self, json};
use crate::resolve::walk;
use crate::source::MemoryFiles;
use std::sync::Arc;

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
    let mut files = build(include_str!("../assets/every-format.txt")).expect("it is a valid scenario");
    files.extend(model_jdk(17));
    files.push(File::new("scenario.txt", include_str!("../assets/demo.txt")));
    files.push(File::new("lesson.toml", lesson_text("namespaces").unwrap_or_default()));
    files
}

/// Runs all that reads `path`, with these bytes in it. Gives what a user would be shown.
pub fn exercise(files: &[File], path: &str, bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let target = match path.split('/').next() {
        Some("scenario.txt") => return format!("{:?}", build(&text).map(|files| files.len())),
        Some("lesson.toml") => return format!("{:?}", Lesson::parse(&text).map(|lesson| lesson.title)),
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
    let stage = Stage { files: Arc::new(files), java: 17, target: target.into(), wishes: Default::default() };
    let request = stage.request().expect("there is a model of Java 17");
    match World::load(&request, &request.library()) {
        Ok(world) => ask_everything(&world, if path == "error.log" { &text } else { "" }),
        Err(error) => report::Line::new().plain(error.to_string()).text(),
    }
}

fn ask_everything(world: &World, log: &str) -> String {
    let (askers, analysis) = (&world.spec.askers, check::analyse(world, &world.spec.askers));
    let mut lines = report::tree::lines(world, true);
    lines.extend(report::findings::lines(world, &analysis.findings, true, None));
    lines.extend(report::duplicates::lines(world, &analysis.groups, true));
    for name in Catalog::new(world).search("a", 10).into_iter().chain([interpret(world, "a.Absent", None)]) {
        let answer = Answer::full(world, walk(world, askers[0], &name));
        lines.push(report::Line::new().plain(json::line(&json::which(world, &answer))));
        lines.extend(
            answer.walk.outcome.item().into_iter().flat_map(|item| report::class::item(world, askers[0], item)),
        );
    }
    lines.extend(
        explain::explain(world, askers, log).iter().flat_map(|found| report::findings::explanation_body(world, found)),
    );
    verify::verify(world, askers, log, "/demo".as_ref());
    lines.iter().flat_map(|line| line.wrapped(30)).map(|line| line.text() + "\n").collect()
}
