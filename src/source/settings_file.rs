//! The keys and values of a `.properties` or YAML file, with nested keys joined by dots.

use crate::files::decode_text;
use crate::model::frameworks::config_files::ON_PROFILE;
use std::collections::BTreeMap;
use yaml_rust2::parser::{Event, Parser};

/// No setting has a longer name. It also bounds how deep a file can nest.
const MAX_KEY_BYTES: usize = 256;

pub type Settings = BTreeMap<String, String>;

/// What a file sets whichever of Spring's profiles are active.
pub fn parse(file_name: &str, bytes: &[u8]) -> Option<Settings> {
    let documents = documents(file_name, bytes)?;
    Some(documents.into_iter().filter(|document| profile_condition(document).is_none()).flatten().collect())
}

/// A later document overrides an earlier one. `None` for a file of another format, or one that is malformed.
pub fn documents(file_name: &str, bytes: &[u8]) -> Option<Vec<Settings>> {
    match file_name.rsplit_once('.')?.1 {
        "properties" => properties(bytes),
        "yml" | "yaml" => yaml(&decode_text(bytes)),
        _ => None,
    }
}

/// The profiles for which a document applies, if it is not for all.
pub fn profile_condition(document: &Settings) -> Option<String> {
    ON_PROFILE.iter().find_map(|key| list(document, key))
}

/// The value of a key. The elements of a sequence are joined by commas.
pub fn list(settings: &Settings, key: &str) -> Option<String> {
    let elements: Vec<&str> = (0..).map_while(|index| Some(&**settings.get(&format!("{key}[{index}]"))?)).collect();
    settings.get(key).cloned().or((!elements.is_empty()).then(|| elements.join(",")))
}

/// Spring Boot starts a new document at a line `#---`.
fn properties(bytes: &[u8]) -> Option<Vec<Settings>> {
    let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let documents = lines.split(|line| matches!(line.trim_ascii_end(), b"#---" | b"!---"));
    documents.map(|lines| Some(java_properties::read(&lines.concat()[..]).ok()?.into_iter().collect())).collect()
}

/// A mapping or a sequence that is being read.
struct Open {
    path: String,
    next: Next,
}

enum Next {
    Key,
    ValueOf(String),
    Element(usize),
}

/// An alias is not expanded, so a file cannot blow up.
fn yaml(text: &str) -> Option<Vec<Settings>> {
    let (mut parser, mut documents, mut settings) = (Parser::new_from_str(text), Vec::new(), Settings::new());
    let mut open: Vec<Open> = Vec::new();
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(documents),
            Event::DocumentEnd => documents.push(std::mem::take(&mut settings)),
            Event::Scalar(key, ..) if let Some(Open { next: next @ Next::Key, .. }) = open.last_mut() => {
                *next = Next::ValueOf(key);
            }
            Event::Scalar(value, ..) if !open.is_empty() => drop(settings.insert(next_path(&mut open)?, value)),
            Event::Alias(_) => drop(settings.insert(next_path(&mut open)?, "*".to_owned())),
            event @ (Event::MappingStart(..) | Event::SequenceStart(..)) => {
                let next = if matches!(event, Event::MappingStart(..)) { Next::Key } else { Next::Element(0) };
                let path = next_path(&mut open)?;
                open.push(Open { path, next });
            }
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            _ => {}
        }
    }
}

/// The key of the value that starts here. `None` if it is too long, or is not text.
fn next_path(open: &mut [Open]) -> Option<String> {
    let Some(Open { path, next }) = open.last_mut() else { return Some(String::new()) };
    let (own, following) = match next {
        Next::Key => return None,
        Next::ValueOf(key) if path.is_empty() && !key.is_empty() => (key.clone(), Next::Key),
        Next::ValueOf(key) => (format!("{path}.{key}"), Next::Key),
        Next::Element(index) => (format!("{path}[{index}]"), Next::Element(*index + 1)),
    };
    *next = following;
    (own.len() <= MAX_KEY_BYTES).then_some(own)
}

#[test]
fn both_formats_give_dotted_keys() {
    for (name, text, expected) in [
        ("a.properties", "# no\r\nserver.port = 80\r\n", Some("server.port=80")),
        (
            "a.yml",
            "\u{FEFF}server:\r\n  port: 80\r\n  hosts: [a, b]",
            Some("server.hosts[0]=a server.hosts[1]=b server.port=80"),
        ),
        ("a.yaml", "a: 1\n---\na: 2\nb: &x {c: 3}\nd: *x", Some("a=2 b.c=3 d=*")),
        ("a.yml", "a: 1\n---\nspring.config.activate.on-profile: [dev, test]\na: 2", Some("a=1")),
        ("a.properties", "a=1\r\n#---\r\nspring.config.activate.on-profile=dev\r\na=2", Some("a=1")),
        ("a.yml", "", Some("")),
        ("a.yml", "a: [", None),
        ("a.yml", &"- ".repeat(100_000), None),
        ("a.xml", "<a/>", None),
    ] {
        let pairs = |settings: Settings| Vec::from_iter(settings.iter().map(|(key, value)| format!("{key}={value}")));
        assert_eq!(parse(name, text.as_bytes()).map(|settings| pairs(settings).join(" ")).as_deref(), expected);
    }
}
