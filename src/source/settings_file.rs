//! The keys and values of a `.properties` or YAML file, with nested keys joined by dots.

use crate::files::decode_text;
use std::collections::BTreeMap;
use yaml_rust2::parser::{Event, Parser};

/// No setting has a longer name. It also bounds how deep a file can nest.
const MAX_KEY_BYTES: usize = 256;

pub type Settings = BTreeMap<String, String>;

/// `None` for a file of another format, or one that is malformed.
pub fn parse(file_name: &str, bytes: &[u8]) -> Option<Settings> {
    match file_name.rsplit_once('.')?.1 {
        "properties" => Some(java_properties::read(bytes).ok()?.into_iter().collect()),
        "yml" | "yaml" => yaml(&decode_text(bytes)),
        _ => None,
    }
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

/// A later document overrides an earlier one. An alias is not expanded, so a file cannot blow up.
fn yaml(text: &str) -> Option<Settings> {
    let (mut parser, mut settings) = (Parser::new_from_str(text), Settings::new());
    let mut open: Vec<Open> = Vec::new();
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(settings),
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
        ("a.yml", "", Some("")),
        ("a.yml", "a: [", None),
        ("a.yml", &"- ".repeat(100_000), None),
        ("a.xml", "<a/>", None),
    ] {
        let pairs = |settings: Settings| Vec::from_iter(settings.iter().map(|(key, value)| format!("{key}={value}")));
        assert_eq!(parse(name, text.as_bytes()).map(|settings| pairs(settings).join(" ")).as_deref(), expected);
    }
}
