//! Images that `jlink` and `jpackage` make.

use super::sample::{FROM_FILES, RUNNING, Sample, classes_in};
use super::server::Server;
use crate::jvm::{jdk, need};
use crate::support::Site;

/// `java.sql` is in the image, and nothing requires it.
const MODULES: [&str; 4] = ["java.base", "java.logging", "java.instrument", "java.sql"];

const SOURCES: [(&str, &str); 3] = [
    ("module-info.java", "module shop { requires java.logging; requires java.instrument; }"),
    ("shop/Idle.java", "package shop; class Idle {}"),
    (
        "shop/Main.java",
        "package shop; public class Main { public static void main(String[] arguments) throws Exception { \
         System.out.println(\"shop is open\"); Thread.sleep(Long.MAX_VALUE); } }",
    ),
];

/// Builds the image `runtime` with these further options, and then runs `script`.
fn start(jlink_options: &str, script: &str) -> Server {
    let site = Site::new("");
    SOURCES.iter().for_each(|(path, text)| site.write(&format!("src/{path}"), text));
    let build = format!(
        "javac -J-XX:TieredStopAtLevel=1 -d classes $(find src -name '*.java'); \
         jlink -J-XX:TieredStopAtLevel=1 --output runtime --add-modules {}{jlink_options}",
        MODULES.join(",")
    );
    Server::start(site, &format!("{build}; {script}"), "shop is open")
}

fn assert_image(server: &Server, title: &str, image: &str, more: Vec<String>) {
    let of_module = |module: &str| classes_in(&format!("{}/jmods/{module}.jmod!/classes", jdk(17).display()));
    let some = |classes: Vec<String>| classes.iter().step_by(classes.len() / 60 + 1).cloned().collect::<Vec<_>>();
    let in_modules = MODULES.iter().chain(&["java.xml", "java.naming"]).flat_map(|module| some(of_module(module)));
    server.assert_all(title, &["app"]);
    Sample::of_names(server, &[("app", "shop.Main")], in_modules.chain(some(more)))
        .and_names("shop.Main shop.Idle shop.Nothing")
        .predict(&format!("{title}, running"), &server.process(), RUNNING)
        .predict(&format!("{title}, from files"), image, FROM_FILES)
        .assert_against_the_server();
}

#[test]
#[ignore = "needs JDK 17"]
fn jlink() {
    let server =
        start(",shop -p classes --launcher shop=shop/shop.Main", "JDK_JAVA_OPTIONS=$OPTIONS exec runtime/bin/shop");
    assert_image(&server, "jlink", "runtime", Vec::new());
}

#[test]
#[ignore = "needs JDK 17"]
fn jpackage() {
    let library = need("pf4j/dependency/commons-lang3-3.14.0.jar").display().to_string();
    let script = format!(
        "mkdir input; cp {library} input; jar -J-XX:TieredStopAtLevel=1 -cf input/shop.jar -C classes shop; \
         jpackage -J-XX:TieredStopAtLevel=1 --type app-image --name shop --input input --main-jar shop.jar \
         --main-class shop.Main --runtime-image runtime --java-options \"$OPTIONS\"; exec shop/bin/shop"
    );
    assert_image(&start("", &script), "jpackage", "shop", classes_in(&library));
}
