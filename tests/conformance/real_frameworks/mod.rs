//! The tables of `model::frameworks` against the real frameworks. `.ci/frameworks` runs these.

mod config_files;
mod data_sources;
mod xml_factories;

use crate::conflicts::compile;
use crate::jvm::{jdk, need};
use crate::support::{Site, words};

/// With the programs of this folder of `java/users` in `app`, and the real jars in `lib`.
fn site(programs: &str) -> Site {
    let site = Site::new("");
    site.link("lib", need("frameworks").to_str().unwrap());
    let libraries = format!("{} {JACKSON} log4j-api-2.24.3 reload4j-1.2.25 slf4j-api-2.0.17", boot("3.5.16"));
    compile(
        &site,
        &format!("users/{programs}"),
        8,
        &class_path(&format!("{libraries} spring-boot-autoconfigure-3.5.16")),
    );
    site
}

const JACKSON: &str = "jackson-annotations-2.19.2 jackson-core-2.19.2 jackson-databind-2.19.2";

/// Spring Boot, and what it needs to start.
fn boot(version: &str) -> String {
    let spring = match version {
        "2.7.18" => "5.3.31",
        "3.5.16" => "6.2.19",
        _ => "7.0.8",
    };
    let parts =
        ["aop", "beans", "context", "core", "expression"].map(|part| format!("spring-{part}-{spring}")).join(" ");
    let others = "commons-logging-1.3.5 micrometer-commons-1.15.12 micrometer-observation-1.15.12 snakeyaml-2.4";
    format!("spring-boot-{version} {parts} {others}")
}

/// Jars in `lib`, by their names without `.jar`.
fn class_path(jars: &str) -> String {
    jars.split_whitespace().map(|jar| format!("lib/{jar}.jar")).collect::<Vec<_>>().join(":")
}

/// A command line, after the `--` that makes it classwalk's target.
fn java(release: u16, arguments: &str) -> Vec<String> {
    words(&format!("-- {}/bin/java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC {arguments}", jdk(release).display()))
}
