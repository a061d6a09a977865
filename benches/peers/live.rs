//! `loaded` on running JVMs, beside `jcmd`.

use crate::corpus::{in_target, jars_in};
use crate::measure::{Sample, in_turns, process};
use crate::{BINARY, Table};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

const CLASSES: usize = 20_000;

/// A JVM that has loaded classes and is idle. It ends when it is dropped.
struct Jvm {
    child: Child,
    jdk: PathBuf,
    classes: usize,
}

impl Jvm {
    fn start(release: u16, loaders: usize, classes_each: usize, jars: &[PathBuf]) -> Self {
        let jdk = in_target(&format!("needs/jdk{release}"));
        let mut command = Command::new(jdk.join("bin/java"));
        command.arg("-cp").arg(in_target("corpora/peers")).arg("KeepLoaded");
        command.args([loaders.to_string(), classes_each.to_string()]).args(jars);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        assert_eq!(first_line.unwrap().unwrap(), "ready");
        Self { child, jdk, classes: loaders * classes_each }
    }

    /// Runs a command that must list each class on a line.
    fn listed_by(&self, words: &[&str]) -> Sample {
        let sample = process(words, None);
        assert!(sample.output.lines().count() >= self.classes, "{words:?} lists every class");
        sample
    }

    fn loaded(&self) -> Sample {
        self.listed_by(&[BINARY, "loaded", "--pid", &self.child.id().to_string()])
    }

    fn jcmd(&self) -> Sample {
        let (jcmd, pid) = (self.jdk.join("bin/jcmd"), self.child.id().to_string());
        self.listed_by(&[jcmd.to_str().unwrap(), &pid, "VM.classloaders", "show-classes=true", "fold=false"])
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.child.wait().unwrap();
    }
}

pub fn loaded(table: &Table) {
    let jars = jars_in(&in_target("needs/spark/jars"));
    for release in [17, 25] {
        let jvm = Jvm::start(release, 1, CLASSES, &jars);
        let [ours, jcmd] = in_turns([&mut || jvm.loaded(), &mut || jvm.jcmd()]);
        table.peer_row("loaded", &format!("20,000 classes, JDK {release}"), &ours, ("`jcmd VM.classloaders`", &jcmd));
    }
    let grown = |shape: &str, [small, large]: [Jvm; 2]| {
        let [small, large] = in_turns([&mut || small.loaded(), &mut || large.loaded()]);
        table.shape_row("loaded", shape, &large, Some(&small));
    };
    grown("200,000 classes", [1, 10].map(|loaders| Jvm::start(17, loaders, CLASSES, &jars)));
    let is_lang = |jar: &&PathBuf| jar.file_name().unwrap().to_string_lossy().starts_with("commons-lang3");
    let one_jar: Vec<_> = jars.iter().filter(is_lang).cloned().collect();
    grown("2,000 loaders of ten classes", [200, 2000].map(|loaders| Jvm::start(17, loaders, 10, &one_jar)));
}
