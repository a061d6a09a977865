//! The order in which the built-in lessons are best taken. A lesson keeps its number wherever it stands.

use super::built_in::{SANDBOX, text_of, title_in, titles};

const PARTS: [(&str, &[&str]); 7] = [
    ("First steps", &["basics", "launch", "parent-first", "cache", "fake-system", "order", "initialization"]),
    (
        "Your own loaders",
        &["own-loader", "references", "namespaces", "family", "find-class", "write-a-loader", "reloading"],
    ),
    ("Context loaders", &["context-loader", "mixed-loaders"]),
    ("Servers", &["tomcat", "child-first", "inside-tomcat", "graphs"]),
    ("Versions", &["modules", "jar-hell"]),
    ("Inside the JVM", &["bootstrap", "native-lookup", "native-launcher", "transformers"]),
    ("On your own", &[SANDBOX]),
];

pub struct CourseEntry {
    pub part: &'static str,
    pub is_first_of_part: bool,
    /// `None` for the sandbox.
    pub number: Option<usize>,
    pub name: &'static str,
    pub title: String,
}

pub fn course() -> Vec<CourseEntry> {
    let numbered: Vec<(&str, String)> = titles().collect();
    let mut entries = Vec::new();
    for (part, names) in PARTS {
        for (at, &name) in names.iter().enumerate() {
            let number = numbered.iter().position(|(known, _)| *known == name);
            let title = number.map_or_else(|| title_in(text_of(name).unwrap_or_default()), |it| numbered[it].1.clone());
            entries.push(CourseEntry { part, is_first_of_part: at == 0, number, name, title });
        }
    }
    entries
}
