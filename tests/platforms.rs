//! `ps` and `--pid` on a real JVM of the system that these tests are built for, compared with its class-load log.
//!
//! `.ci/platforms` sets `TEST_JAVA` to the launcher, and `TEST_LOADERS` to the classes of `Loaders.java`.

#[allow(dead_code, reason = "shared with the product tests, which use the rest")]
#[path = "support/mod.rs"]
mod support;

use classwalk::internals::ClassLoad;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use support::Site;

const FILES: &str = "
jar first.jar
  class p.Same
jar lib/a.jar
  class p.Same
  class p.Either
jar lib/B.JAR
  class p.Either
  class p.Idle
jar plugin.jar
  class plugin.Used
";
const LOG: &str = "classes.log";

struct Jvm {
    site: Site,
    child: Child,
}

impl Jvm {
    fn start() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
        let site = Site::new(FILES);
        let (separator, jars) =
            if cfg!(windows) { (";", [r"FIRST.jar", r"lib\*"]) } else { (":", ["first.jar", "lib/*"]) };
        let class_path = [&variable("TEST_LOADERS"), jars[0], jars[1]].join(separator);
        let mut child = std::process::Command::new(variable("TEST_JAVA"))
            .current_dir(&site.root)
            .args([&format!("-Xlog:class+load:file={LOG}"), "-cp", &class_path, "Loaders"])
            .args(["app:.:p.Same:p.Either", "plain:plugin.jar:plugin.Used"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the JVM starts");
        let mut output = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(output.any(|line| line.unwrap().trim() == "@@done"), "the JVM ended early");
        Self { site, child }
    }

    fn records(&self, command: &str) -> Vec<Value> {
        self.site.run(&format!("{command} --pid {} --json", self.child.id())).records()
    }

    fn log(&self) -> String {
        std::fs::read_to_string(self.site.root.join(LOG)).unwrap()
    }

    fn logged_jar(&self, class: &str) -> String {
        file_name(self.log().lines().filter_map(ClassLoad::parse).find(|load| load.class == class).unwrap().source)
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        // It ends when its input is closed, which `wait` does.
        self.child.wait().unwrap();
    }
}

fn file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap().to_lowercase()
}

#[test]
#[ignore = "needs a JDK"]
fn ps_lists_it_with_its_main_class_and_folder() {
    let jvm = Jvm::start();
    let listed = jvm.site.run("ps --json").records();
    let own = listed.iter().find(|record| record["pid"] == jvm.child.id()).expect("it is listed");
    assert_eq!([&own["main"], &own["folder"]], [&json!("Loaders"), &json!(jvm.site.root)]);
    assert!(own["java"].as_str().is_some_and(|version| version.starts_with("17.")), "{own}");
}

#[test]
#[ignore = "needs a JDK"]
fn each_class_has_the_jar_that_the_jvm_logged() {
    let jvm = Jvm::start();
    // Where memory is not read, only the log shows what a program's own loader has loaded.
    let with_log = if cfg!(target_os = "linux") { String::new() } else { format!("--load-log {LOG}") };
    for (class, options) in [("p.Same", ""), ("p.Either", ""), ("plugin.Used", &with_log)] {
        let answer = &jvm.records(&format!("which {class} {options}"))[0];
        assert_eq!(file_name(answer["root"].as_str().unwrap()), jvm.logged_jar(class), "{answer}");
    }
    assert_eq!(file_name(jvm.records("which p.Idle")[0]["root"].as_str().unwrap()), "b.jar");
}

#[test]
#[ignore = "needs a JDK"]
fn its_memory_has_the_logged_classes_or_is_said_to_be_unread() {
    let jvm = Jvm::start();
    if cfg!(not(target_os = "linux")) {
        return assert_eq!(jvm.records("which p.Same")[0]["loaded"], Value::Null);
    }
    let (log, loaded) = (jvm.log(), jvm.records("loaded"));
    let loaded: BTreeSet<&str> = loaded.iter().map(|class| class["name"].as_str().unwrap()).collect();
    let logged = log.lines().filter_map(ClassLoad::parse).filter(|load| !load.is_hidden()).map(|load| load.class);
    assert_eq!(logged.filter(|class| !loaded.contains(class)).collect::<Vec<_>>(), [""; 0]);
    assert!(!loaded.contains("p.Idle"));
    let answer = &jvm.records("which plugin.Used")[0];
    assert_eq!([&answer["loader"], &answer["basis"]], [&json!("URLClassLoader:plugin.jar"), &json!("observed")]);
}
