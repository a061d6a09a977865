//! From a file as a server left it to the lines that the program wrote, in constant memory.

use super::binary;
use super::records::{Collected, CriRecord, PrettyJson, journal_message, text_of_bytes};
use crate::files::Format;
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

const CHUNK_BYTES: usize = 128 << 10;
/// A longer line is taken in pieces.
const MAX_LINE_BYTES: usize = 1 << 20;
/// Records quoted inside records.
const MAX_QUOTE_DEPTH: usize = 5;
const DOCKER_CUTS_AT: usize = 16_000;

/// Calls `take` for each line that is not empty, without colours, line ends or a collector's JSON.
/// After an error, all that could be read has been taken. Data that is not text is an error.
pub fn for_each_line(input: impl Read, mut take: impl FnMut(&str)) -> io::Result<()> {
    let mut input = BufReader::with_capacity(CHUNK_BYTES, decompressed(input)?);
    let start = input.fill_buf()?;
    if let Some(refusal) = binary::refusal(start) {
        return Err(refusal);
    }
    let is_utf_16 = encoding_rs::Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8);
    let (mut has_binary_data, mut is_zeroed) = (false, !start.is_empty());
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let mut unwrapper = Unwrapper { take: &mut take, unfinished: Default::default(), pretty: Default::default() };
    let mut text = String::new();
    let outcome = loop {
        let bytes = match input.fill_buf() {
            Ok([]) if has_binary_data || is_zeroed => break Err(binary::not_text()),
            Ok([]) => break Ok(()),
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => break Err(error),
        };
        has_binary_data |= !is_utf_16 && binary::holds_binary_data(bytes);
        is_zeroed = is_zeroed && bytes.iter().all(|&byte| byte == 0);
        let known = text.len();
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, read, _) = decoder.decode_to_string(bytes, &mut text, false);
        input.consume(read);
        let whole = match memchr::memrchr3(b'\n', b'\r', 0, &text.as_bytes()[known..]) {
            Some(at) => known + at + 1,
            None if text.len() > MAX_LINE_BYTES => text.len(),
            None => continue,
        };
        unwrapper.text(&text[..whole], 0);
        text.drain(..whole);
    };
    unwrapper.text(&text, 0);
    unwrapper.finish();
    outcome
}

/// The file's bytes, inflated if it is gzip.
fn decompressed<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(Format::GLANCE).read_to_end(&mut start)?;
    let is_gzip = Format::of_start(&start) == Format::Gzip;
    let whole = Cursor::new(start).chain(input);
    Ok(if is_gzip { Box::new(flate2::read::MultiGzDecoder::new(whole)) } else { Box::new(whole) })
}

#[derive(Deserialize)]
struct DockerRecord<'a> {
    #[serde(borrow)]
    log: Cow<'a, str>,
}

struct Unwrapper<'a> {
    take: &'a mut dyn FnMut(&str),
    /// The pieces so far of a line that a collector cut up: of the standard output, and of the standard error.
    unfinished: [String; 2],
    /// For the file's own lines, and for those inside a collector's records.
    pretty: [PrettyJson; 2],
}

impl Unwrapper<'_> {
    /// NULs end a line too: a log that was truncated while open starts with a run of them.
    fn text(&mut self, mut text: &str, depth: usize) {
        while let Some(start) = text.bytes().position(|byte| !matches!(byte, b'\n' | b'\r' | 0)) {
            text = &text[start..];
            let (line, rest) = text.split_at(memchr::memchr3(b'\n', b'\r', 0, text.as_bytes()).unwrap_or(text.len()));
            match CriRecord::of(line).filter(|_| depth == 0) {
                Some(record) => self.piece(record.text, record.is_stderr, record.is_partial, depth),
                None => self.whole_line(line, depth),
            }
            text = rest;
        }
    }

    fn whole_line(&mut self, line: &str, depth: usize) {
        match self.pretty.get_mut(depth).map_or(Collected::Nothing, |pretty| pretty.add(line, MAX_LINE_BYTES)) {
            Collected::Nothing if memchr::memchr(0x1b, line.as_bytes()).is_some() => {
                self.line(&anstream::adapter::strip_str(line).collect::<String>(), depth);
            }
            Collected::Nothing => self.line(line, depth),
            collected => self.collected(collected),
        }
    }

    fn collected(&mut self, collected: Collected) {
        const INSIDE_AN_OBJECT: usize = 2;
        match collected {
            Collected::Record(record) => self.record(&record, INSIDE_AN_OBJECT),
            Collected::Lines(lines) => self.text(&lines, INSIDE_AN_OBJECT),
            Collected::Nothing | Collected::Pending => {}
        }
    }

    fn line(&mut self, line: &str, depth: usize) {
        if depth >= MAX_QUOTE_DEPTH || memchr::memchr3(b'{', b'\\', b'#', line.as_bytes()).is_none() {
            return (self.take)(line);
        }
        let json = line.find("{\"").or_else(|| line.find("{ \"")).map_or("", |at| &line[at..]);
        if json.starts_with("{\"log\":")
            && let Ok(DockerRecord { log }) = serde_json::from_str(json)
        {
            self.piece(&log, false, log.len() >= DOCKER_CUTS_AT && !log.ends_with('\n'), depth);
        } else if json.trim_end().ends_with('}')
            && let Ok(record) = serde_json::from_str(json)
        {
            // The record may be only the end of a message, as with the body of a response.
            self.text(&line[..line.len() - json.len()], depth + 1);
            self.record(&record, depth + 1);
        } else if let Some(text) = unescaped(line) {
            self.text(&text, depth + 1);
        } else {
            (self.take)(line);
        }
    }

    fn piece(&mut self, piece: &str, is_stderr: bool, is_partial: bool, depth: usize) {
        let unfinished = &mut self.unfinished[usize::from(is_stderr)];
        let goes_on = is_partial && unfinished.len() < MAX_LINE_BYTES;
        if unfinished.is_empty() && !goes_on {
            return self.text(piece, depth + 1);
        }
        *unfinished += piece;
        if !goes_on {
            let line = std::mem::take(unfinished);
            self.text(&line, depth + 1);
        }
    }

    fn finish(&mut self) {
        for is_stderr in [false, true] {
            self.piece("", is_stderr, false, 0);
        }
        for mut pretty in std::mem::take(&mut self.pretty) {
            self.collected(pretty.finish());
        }
    }

    fn record(&mut self, record: &Value, depth: usize) {
        match record {
            _ if let Some((message, is_partial)) = journal_message(record) => {
                self.piece(&message, false, is_partial, depth - 1);
            }
            Value::Array(values) if let Some(text) = text_of_bytes(values) => self.text(&text, depth),
            // Levels, times and the names of threads are single words.
            Value::String(text) if text.contains(char::is_whitespace) => self.text(text, depth),
            Value::Array(values) => values.iter().for_each(|value| self.record(value, depth)),
            Value::Object(fields) => {
                // Some layouts give a throwable's class and its message as two fields.
                let texts = || fields.iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
                let class = texts().find(|(_, text)| text.starts_with("java.") && !text.contains([' ', ':']));
                let message = || texts().rfind(|(name, _)| name.ends_with("message") || name.ends_with("Message"));
                if let Some(((_, class), (_, message))) = class.and_then(|class| Some((class, message()?))) {
                    self.text(&format!("{class}: {message}"), depth);
                }
                fields.values().for_each(|value| self.record(value, depth));
            }
            _ => {}
        }
    }
}

/// A trace that logfmt or syslog put on one line, or a field of JSON without its object. A path such as `C:\new\rt.jar` is left alone.
fn unescaped(line: &str) -> Option<String> {
    const SIGNS: [&str; 7] = ["\\u00", "\\n\\", "\\n ", "\\n\"", "\\nCaused by", "\\tat ", "#01"];
    const ESCAPES: [(&str, &str); 8] = [
        ("\\r", "\n"),
        ("\\n", "\n"),
        ("#012", "\n"),
        ("#015", "\n"),
        ("\\t", " "),
        ("#011", " "),
        ("\\\"", "\""),
        ("\\/", "/"),
    ];
    let is_escaped = SIGNS.iter().any(|sign| line.contains(sign));
    is_escaped.then(|| {
        ESCAPES.iter().fold(without_unicode_escapes(line), |line, (escape, plain)| line.replace(escape, plain))
    })
}

/// JSON writers escape `<`, `>` and `'` in this way, and control characters.
fn without_unicode_escapes(line: &str) -> String {
    let mut parts = line.split("\\u00");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((code, rest)) => text.extend(std::iter::once(char::from(code)).chain(rest.chars())),
            None => text.extend(["\\u00", part]),
        }
    }
    text
}
