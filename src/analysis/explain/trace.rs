//! Finds class-loading errors in a log, whatever stands in front of them or quotes them.

use regex_lite::Regex;
use std::sync::LazyLock;

const ERRORS: &str = "ClassNotFoundException|NoClassDefFoundError|NoSuchMethodError|NoSuchFieldError|AbstractMethodError|\
    IncompatibleClassChangeError|IllegalAccessError|UnsupportedClassVersionError|ClassCastException|LinkageError|\
    SecurityException|ServiceConfigurationError|InstantiationError|VerifyError|ClassFormatError|\
    ClassCircularityError|ExceptionInInitializerError";
const FRAMES_KEPT: usize = 30;
const LONGEST_MESSAGE: usize = 2000;

static THROWN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?:^|[^\w$])({ERRORS})(:\s*|\s*$)")));
static NO_MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"Could not find or load main class (\S+)"));
static FRAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)at (?:[^\s(]*/)?([^\s(/]+)\.([^\s.(]+) ?\("));
static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern("\u{1b}\\[[0-9;]*m"));

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a valid constant")
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thrown {
    pub error: String,
    pub message: String,
    /// Each frame's class as `a/b/C`, and its method; the innermost first.
    pub frames: Vec<(String, String)>,
}

#[derive(Default)]
pub struct Reader {
    pub found: Vec<Thrown>,
    /// Whether frames still belong to the last error.
    is_open: bool,
}

impl Reader {
    pub fn read(&mut self, log: &str) {
        for line in log.split(['\n', '\r']) {
            if !self.is_open && !line.contains("Error") && !line.contains("Exception") {
                continue;
            }
            match line.find('{').and_then(|at| serde_json::from_str(&line[at..]).ok()) {
                Some(record) => self.read_record(&record),
                None => {
                    let unescaped = ["\\r", "\\n", "#012"]
                        .iter()
                        .fold(line.to_owned(), |line, newline| line.replace(newline, "\n"));
                    unescaped
                        .replace("\\t", " ")
                        .replace("#011", " ")
                        .replace("\\\"", "\"")
                        .replace("\\/", "/")
                        .lines()
                        .for_each(|line| self.read_line(line));
                }
            }
        }
    }

    fn read_record(&mut self, record: &serde_json::Value) {
        use serde_json::Value;
        match record {
            Value::String(text) if text.contains("Error") || text.contains("Exception") || text.contains("at ") => {
                self.read(text)
            }
            Value::Array(values) => values.iter().for_each(|value| self.read_record(value)),
            Value::Object(fields) => {
                // Some layouts give the class and the message as two fields.
                let field = |endings: &[&str]| {
                    let mut named = fields
                        .iter()
                        .filter(|(name, _)| endings.iter().any(|ending| name.to_lowercase().ends_with(ending)));
                    named.find_map(|(_, value)| value.as_str())
                };
                fields.values().for_each(|value| self.read_record(value));
                if let Some((class, message)) = field(&["class", "type", "name"])
                    .zip(field(&["message"]))
                    .filter(|(class, _)| class.starts_with("java."))
                {
                    self.read_line(&format!("{class}: {message}"));
                }
            }
            _ => {}
        }
    }

    fn read_line(&mut self, line: &str) {
        let line = COLOUR.replace_all(&line[..line.floor_char_boundary(LONGEST_MESSAGE * 4)], "");
        let mut open = |error: &str, message: &str| {
            let message = message[..message.floor_char_boundary(LONGEST_MESSAGE)].trim().to_owned();
            self.found.push(Thrown { error: error.to_owned(), message, frames: Vec::new() });
            self.is_open = true;
        };
        // Wrappers repeat their cause's message, so the last error on a line is the real one.
        let thrown = THROWN.captures_iter(&line).last();
        if let Some(class) = line.split_once("Could not initialize class ").map(|(_, class)| class) {
            open("NoClassDefFoundError", &format!("Could not initialize class {class}"));
        } else if let Some((found, end)) = thrown.as_ref().and_then(|found| Some((found, found.get(2)?.end()))) {
            open(&found[1], &line[end..]);
        } else if let Some(found) = NO_MAIN.captures(&line) {
            open("ClassNotFoundException", &found[1]);
        } else if let Some((frame, last)) = FRAME.captures(&line).zip(self.found.last_mut().filter(|_| self.is_open)) {
            last.frames.push((frame[1].replace('.', "/"), frame[2].to_owned()));
            self.is_open = last.frames.len() < FRAMES_KEPT;
        } else if !line.trim().is_empty() {
            self.is_open = false;
        }
    }
}
