//! A YAML file as Flink reads it: nested keys joined with dots, and lists with semicolons.

use super::budget::Budget;
use super::properties::Properties;
use crate::model::FileFault;
use std::collections::HashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

const MAX_DEPTH: usize = 64;
/// No setting has a longer name.
const MAX_KEY_BYTES: usize = 256;
/// About what a node takes in memory, beside its text.
const NODE_BYTES: usize = 64;

pub fn parse(text: &str) -> Result<Properties, FileFault> {
    measure(text)?;
    let mut settings = Properties::new();
    for document in YamlLoader::load_from_str(text).map_err(malformed)? {
        flatten("", &document, &mut settings);
    }
    Ok(settings)
}

/// Two of the parser's messages quote the file.
fn malformed(error: ScanError) -> FileFault {
    let quoting = ["duplicated key in mapping", "unexpected character"];
    let cause = quoting.into_iter().find(|words| error.info().contains(words)).unwrap_or(error.info());
    FileFault::Malformed { line: Some(error.marker().line()), cause: cause.to_owned() }
}

/// The loader recurses, and copies what each alias stands for. Its events tell the cost beforehand.
fn measure(text: &str) -> Result<(), FileFault> {
    struct Open {
        anchor: usize,
        bytes_before: usize,
    }
    let (mut parser, mut budget) = (Parser::new_from_str(text), Budget::default());
    let mut open: Vec<Open> = Vec::new();
    let mut anchored: HashMap<usize, usize> = HashMap::new();
    let mut bytes = 0;
    loop {
        match parser.next_token().map_err(malformed)?.0 {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(FileFault::NestedPast(MAX_DEPTH));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open { anchor, bytes_before: bytes });
                bytes += NODE_BYTES;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|node| (node.anchor, bytes - node.bytes_before)));
            }
            Event::Scalar(value, _, anchor, _) => {
                anchored.insert(anchor, NODE_BYTES + value.len());
                bytes += NODE_BYTES + value.len();
            }
            Event::Alias(anchor) => {
                let copied = anchored.get(&anchor).copied().unwrap_or(0);
                budget.spend(copied)?;
                bytes += copied;
            }
            _ => {}
        }
    }
}

fn flatten(key: &str, value: &Yaml, settings: &mut Properties) {
    let text = match value {
        _ if key.len() > MAX_KEY_BYTES => return,
        Yaml::Hash(entries) => {
            for (name, value) in entries {
                let key = format!("{key}.{}", name.as_str().unwrap_or_default());
                flatten(key.trim_start_matches('.'), value, settings);
            }
            return;
        }
        Yaml::Array(items) => items.iter().filter_map(Yaml::as_str).collect::<Vec<_>>().join(";"),
        Yaml::String(text) => text.clone(),
        _ => return,
    };
    settings.insert(key.to_owned(), text);
}
