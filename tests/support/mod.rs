//! A scenario's files in a temporary folder, and the real binary run on them.

use classwalk::internals::{File, build, model_jdk};
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_classwalk");

pub struct Site {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub environment: Vec<(String, String)>,
}

pub struct Reply {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Reply {
    pub fn records(&self) -> Vec<Value> {
        assert!(self.status < 2, "no answer: {}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
    }
}

impl Site {
    pub fn new(scenario: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        // As classwalk writes it.
        let root = if cfg!(windows) { root.to_str().unwrap().replace('\\', "/").into() } else { root };
        let site = Self { root, _folder: folder, environment: Vec::new() };
        site.add(scenario);
        site
    }

    pub fn add(&self, scenario: &str) {
        self.put(build(scenario).unwrap_or_else(|mistake| panic!("{mistake:?}")));
    }

    pub fn put(&self, files: Vec<File>) {
        files.into_iter().for_each(|file| self.write(&file.path, file.bytes));
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn rewrite(&self, path: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.root.join(path)).unwrap();
        change(&mut bytes);
        self.write(path, bytes);
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, to: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(self.root.join(to), self.root.join(path)).unwrap();
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        let name = if cfg!(windows) && name == "HOME" { "USERPROFILE" } else { name };
        self.environment.retain(|(known, _)| known != name);
        self.environment.push((name.into(), value.as_ref().display().to_string()));
    }

    /// With a model of this Java release as `JAVA_HOME`.
    pub fn on_model(mut self, release: u16) -> Self {
        self.put(model_jdk(release));
        self.set("JAVA_HOME", self.root.join(format!("jdk-{release}")));
        self
    }

    /// In this folder, and with none of the caller's environment.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env_clear().env("LC_ALL", "C.UTF-8").envs(self.environment.clone());
        command
    }

    pub fn run_words(&self, words: &[impl AsRef<str>], input: &str) -> Reply {
        finish(self.command(BINARY).args(words.iter().map(AsRef::as_ref)), input)
    }

    pub fn run(&self, line: &str) -> Reply {
        self.run_words(&words(line), "")
    }

    /// A root as the JSON writes it, from this folder on.
    pub fn short(&self, root: &Value) -> String {
        root.as_str().unwrap_or("-").replace(&format!("{}/", self.root.display()), "")
    }
}

/// The tests write class paths with colons, which become the system's separator.
pub fn words(line: &str) -> Vec<String> {
    let mut words = shlex::split(line).expect("the quotes are balanced");
    for at in (1..words.len()).filter(|_| cfg!(windows)) {
        if ["-cp", "--cp", "-classpath", "-p", "--module-path"].contains(&words[at - 1].as_str()) {
            words[at] = words[at].replace(':', ";").replace(";/", ":/");
        }
    }
    words
}

pub fn finish(command: &mut Command, input: &str) -> Reply {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the program starts");
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that fails early does not read its input.
        scope.spawn(move || drop(stdin.write_all(input.as_bytes())));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Reply { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

/// A build file's text, with the `paste` of a finding applied.
#[cfg(unix)]
pub fn pasted(text: &str, patches: &Value) -> String {
    let offset = |line: &Value, column: &Value| {
        let [line, column] = [line, column].map(|number| number.as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let mut pasted = text.to_owned();
    for patch in patches.as_array().unwrap().iter().rev() {
        let bytes = offset(&patch["line"], &patch["column"])..offset(&patch["end_line"], &patch["end_column"]);
        pasted.replace_range(bytes, patch["text"].as_str().unwrap());
    }
    pasted
}
