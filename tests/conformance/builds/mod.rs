//! Real conflicts between published libraries, built by real Maven and Gradle.
//!
//! Each must crash on the class path that classwalk reports, which must be the tool's own, and must
//! run once the text that `check` gives is pasted.

mod gradle;
mod maven;
mod shipping;

use crate::jvm::{jdk, need};
use crate::support::{BINARY, Reply, Site, finish};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

const QUICK_START: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

pub struct Project {
    site: Site,
}

impl Project {
    fn new() -> Self {
        Self { site: Site::new("") }
    }

    /// A class `shop.NAME` in a module's folder, whose `main` runs these statements.
    fn write_class(&self, module: &str, name: &str, statements: &str) {
        let source = format!(
            "package shop; public class {name} {{ public static void main(String[] words) throws Exception {{ {statements} }} }}"
        );
        self.site.write(&format!("{module}/src/main/java/shop/{name}.java"), source);
    }

    /// With the caller's environment, which tells the tools where their repositories are.
    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Reply {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = [need("conda-gradle/bin")].into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.site.root).env("PATH", std::env::join_paths(path).unwrap());
        command.env("JAVA_HOME", jdk(17)).env("LC_ALL", "C.UTF-8").env("MAVEN_OPTS", QUICK_START);
        // Gradle's daemon serves the runs of one test, and then ends by itself.
        let daemon = format!("\"-Dorg.gradle.jvmargs={QUICK_START}\" -Dorg.gradle.daemon.idletimeout=30000");
        command.env("GRADLE_OPTS", format!("{QUICK_START} {daemon}"));
        finish(&mut command, "")
    }

    fn classwalk(&self, command: &str) -> Vec<Value> {
        self.run(BINARY, &[command, "--build", "--json"]).records()
    }

    fn class_path(&self) -> Vec<PathBuf> {
        let loaders = self.classwalk("tree");
        let roots = loaders.last().unwrap()["roots"].as_array().unwrap();
        let paths = roots.iter().map(|root| root["path"].as_str().unwrap());
        paths.filter(|path| !path.starts_with("jrt:")).map(PathBuf::from).collect()
    }

    /// What a tool prints after `class path: `, for the last module, less the folders that it never made.
    fn class_path_by(&self, tool: &str, arguments: &[&str]) -> Vec<PathBuf> {
        let reply = self.run(tool, arguments);
        let line = reply.out.lines().rev().find_map(|line| Some(line.split_once("class path: ")?.1));
        let line = line.unwrap_or_else(|| panic!("{tool} printed no class path:\n{}{}", reply.out, reply.err));
        std::env::split_paths(line).filter_map(|path| path.canonicalize().ok()).collect()
    }

    fn launch(&self, class_path: &[PathBuf]) -> Reply {
        let class_path = std::env::join_paths(class_path).unwrap();
        self.run(
            jdk(17).join("bin/java"),
            &["-XX:TieredStopAtLevel=1", "-cp", class_path.to_str().unwrap(), "shop.Main"],
        )
    }

    /// `branches` are those of some finding, each as `name version > name version: fate`.
    fn crashes_until_the_fix_is_pasted(
        &self,
        tools_own: impl Fn(&Self) -> Vec<PathBuf>,
        error: &str,
        branches: &[&str],
    ) {
        let class_path = self.class_path();
        assert_eq!(class_path, tools_own(self), "our class path is the tool's own");
        let crash = self.launch(&class_path);
        assert!(crash.status != 0 && crash.err.contains(error), "no {error} in:\n{}", crash.err);

        let findings = self.classwalk("check");
        let worst = findings.first().filter(|finding| finding["severity"] == "error");
        let worst = worst.unwrap_or_else(|| panic!("no error for:\n{}\namong {findings:#?}", crash.err));
        let branches_of =
            |finding: &Value| finding["build"]["branches"].as_array().into_iter().flatten().map(branch).collect();
        let found: Vec<Vec<String>> = findings.iter().map(branches_of).collect();
        assert!(found.iter().any(|found| found == branches), "{found:#?}");
        paste(&worst["build"]);

        let mended = self.launch(&tools_own(self));
        assert_eq!(mended.status, 0, "after {:#}\n{}", worst["build"], mended.err);
    }
}

fn branch(branch: &Value) -> String {
    let step = |step: &Value| step.as_str().unwrap().split_once(':').unwrap().1.replace(':', " ");
    let steps: Vec<String> = branch["via"].as_array().unwrap().iter().skip(1).map(step).collect();
    format!("{}: {}", steps.join(" > "), branch["fate"].as_str().unwrap())
}

fn paste(build: &Value) {
    assert_ne!(build["paste"], Value::Array(Vec::new()), "nothing to paste in {build:#}");
    let file = build["file"].as_str().unwrap();
    std::fs::write(file, crate::support::pasted(&std::fs::read_to_string(file).unwrap(), &build["paste"])).unwrap();
}
