//! The wrappings that collectors put around a program's lines.

use serde_json::Value;

/// One record of a Kubernetes node's log: `TIME stderr P text`.
pub struct CriRecord<'a> {
    pub is_stderr: bool,
    /// True if the line goes on in the stream's next record.
    pub is_partial: bool,
    pub text: &'a str,
}

impl<'a> CriRecord<'a> {
    #[inline]
    pub fn of(line: &'a str) -> Option<Self> {
        const LONGEST_TIME: usize = "2026-01-02T03:04:05.123456789+00:00 ".len();
        let bytes = line.as_bytes();
        if bytes.get(10) != Some(&b'T') || bytes[4] != b'-' {
            return None;
        }
        let rest = &line[memchr::memchr(b' ', &bytes[..bytes.len().min(LONGEST_TIME)])? + 1..];
        let (is_stderr, rest) = match rest.strip_prefix("stderr ") {
            Some(rest) => (true, rest),
            None => (false, rest.strip_prefix("stdout ")?),
        };
        let (tag, text) = rest.split_once(' ').unwrap_or((rest, ""));
        matches!(tag, "P" | "F").then_some(Self { is_stderr, is_partial: tag == "P", text })
    }
}

/// The message in a record of `journalctl -o json`, and whether it goes on in the next record.
pub fn journal_message(record: &Value) -> Option<(String, bool)> {
    let text = match record.get("MESSAGE")? {
        Value::String(text) => text.clone(),
        other => text_of_bytes(other.as_array()?)?,
    };
    let has = |field, value| record.get(field).is_some_and(|own| own == value);
    let is_the_journals = record.as_object()?.keys().any(|field| field.starts_with('_'));
    let is_partial = has("_LINE_BREAK", "line-max")
        || (has("CONTAINER_PARTIAL_MESSAGE", "true") && !has("CONTAINER_PARTIAL_LAST", "true"));
    is_the_journals.then_some((text, is_partial))
}

/// The journal writes a text as an array of bytes if it has a control character, such as a colour's.
pub fn text_of_bytes(values: &[Value]) -> Option<String> {
    let bytes: Option<Vec<u8>> = values.iter().map(|value| value.as_u64()?.try_into().ok()).collect();
    Some(String::from_utf8_lossy(&bytes?).into_owned())
}

/// Collects the lines of a JSON object that is printed with a line for each field.
#[derive(Default)]
pub struct PrettyJson {
    text: String,
    indent: usize,
}

pub enum Collected {
    /// The line is no part of such an object.
    Nothing,
    Pending,
    Record(Value),
    /// These lines, with the last, were no JSON after all.
    Lines(String),
}

impl PrettyJson {
    #[inline]
    pub fn add(&mut self, line: &str, max_bytes: usize) -> Collected {
        if self.text.is_empty() && !line.ends_with('{') {
            return Collected::Nothing;
        }
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if self.text.is_empty() {
            if content == "{" {
                (self.text, self.indent) = (format!("{line}\n"), indent);
                return Collected::Pending;
            }
            return Collected::Nothing;
        }
        self.text.extend([line, "\n"]);
        match indent > self.indent && self.text.len() < max_bytes {
            true => Collected::Pending,
            false => self.finish(),
        }
    }

    pub fn finish(&mut self) -> Collected {
        let text = std::mem::take(&mut self.text);
        serde_json::from_str(text.trim_end().trim_end_matches(',')).map_or(Collected::Lines(text), Collected::Record)
    }
}
