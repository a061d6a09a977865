//! Colours a resource by its syntax. It only changes tones, never text.

use crate::report::{Line, Tone};
use regex_lite::Regex;

/// Later lines stay plain, so that a huge file opens at once.
const MAX_LINES: usize = 2000;
const MAX_LINE_WIDTH: usize = 1000;

/// The tone of each named group in the patterns.
const TONES: [(&str, Tone); 4] =
    [("comment", Tone::Dim), ("key", Tone::Accent), ("string", Tone::Good), ("literal", Tone::Warn)];

const XML: &str = r#"(?s)(?<comment><!--.*?-->|<\?.*?\?>)|(?<key></?[\w:.-]+|/?>)|=\s*(?<string>"[^"]*"|'[^']*')"#;
const JSON: &str = r#"(?<key>"(?:[^"\\\n]|\\.)*")\s*:|(?<string>"(?:[^"\\\n]|\\.)*")|(?<literal>-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b)"#;
/// A value may go on in the next line, after a backslash.
const PROPERTIES: &str = r"(?m)^ *(?:(?<comment>[#!].*)|(?<key>(?:[^\s=:\\]|\\.)+)(?:.*\\\n)*.*)";
const YAML: &str = r#"(?m)(?:^|\s)(?<comment>#.*)|^[ -]*(?<key>[\w.$/-]+) *(?:[=\{]|:(?: |$))|(?<string>"[^"\n]*")"#;
const MANIFEST: &str = r"(?m)^(?<key>[\w-]+):";
const CLASS_LIST: &str = r"(?<comment>#.*)";

fn pattern(file: &str) -> Option<&'static str> {
    Some(match file.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        _ if file.starts_with("META-INF/services/") => CLASS_LIST,
        "xml" | "xsd" | "xsl" | "xslt" | "tld" | "wsdl" | "pom" | "html" | "xhtml" => XML,
        "json" | "avsc" => JSON,
        "properties" | "factories" | "handlers" | "schemas" => PROPERTIES,
        "yml" | "yaml" | "conf" | "toml" | "ini" => YAML,
        "mf" | "sf" => MANIFEST,
        "imports" => CLASS_LIST,
        _ => return None,
    })
}

/// `lines` are the text of `file`. Those that are not plain are remarks about it, and stay as they are.
pub fn coloured(file: &str, mut lines: Vec<Line>) -> Vec<Line> {
    let Some(pattern) = pattern(file) else { return lines };
    let is_text =
        |line: &&Line| line.spans.iter().all(|(tone, _)| *tone == Tone::Plain) && line.width() <= MAX_LINE_WIDTH;
    let text: String = lines.iter().take(MAX_LINES).take_while(is_text).map(|line| line.text() + "\n").collect();
    let mut tones = vec![Tone::Plain; text.len()];
    for groups in Regex::new(pattern).expect("the patterns are valid").captures_iter(&text) {
        for (name, tone) in TONES {
            groups.name(name).into_iter().for_each(|group| tones[group.range()].fill(tone));
        }
    }
    let mut start = 0;
    for (line, own) in lines.iter_mut().zip(text.split_terminator('\n')) {
        *line = Line::new();
        for run in tones[start..start + own.len()].chunk_by(|a, b| a == b) {
            *line = std::mem::take(line).with(run[0], &text[start..start + run.len()]);
            start += run.len();
        }
        start += 1;
    }
    lines
}
