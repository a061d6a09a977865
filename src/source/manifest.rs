//! `META-INF/MANIFEST.MF`, read as strictly as the JVM reads it.

use crate::files::limits::MANIFEST_LINE_BYTES;
use crate::model::Problem;
use std::collections::BTreeMap;
use std::fmt;

/// Why the JVM cannot parse a manifest. The numbers are those of lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ManifestFault {
    Unreadable(Problem),
    ByteOrderMark,
    LineTooLong(usize),
    NoHeader(usize),
    SectionWithoutName(usize),
}

/// Lines with their continuations joined, one behind the other.
struct Lines {
    text: Vec<u8>,
    /// Of each, the number of its first line in the file, and where it starts in `text`.
    starts: Vec<(usize, usize)>,
}

impl Lines {
    fn last(&self) -> Option<&[u8]> {
        self.starts.last().map(|&(_, start)| &self.text[start..])
    }

    fn pop(&mut self) -> Vec<u8> {
        self.starts.pop().map(|(_, start)| self.text.split_off(start)).unwrap_or_default()
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &[u8])> {
        let ends = self.starts.iter().skip(1).map(|&(_, start)| start).chain([self.text.len()]);
        self.starts.iter().zip(ends).map(|(&(number, start), end)| (number, &self.text[start..end]))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Manifest {
    /// By lower-case name.
    pub main: BTreeMap<String, String>,
    /// Each `Name: a/b/` section that says whether its package is sealed.
    pub sealing: Vec<(String, bool)>,
    /// The SHA-256 that each `Name:` section records.
    pub digests: foldhash::HashMap<String, String>,
    pub malformed: Option<ManifestFault>,
    /// Set if the JVM drops the last line, which has no line break.
    pub dropped_line: Option<String>,
    pub repeats_a_header: bool,
    /// The JVM searches the raw text for these two before it parses anything.
    pub mentions_class_path: bool,
    /// Java 8 looks for the bare word.
    pub mentions_class_path_loosely: bool,
    pub mentions_multi_release: bool,
}

impl Manifest {
    pub(super) fn unreadable(error: std::io::Error) -> Self {
        Self { malformed: Some(ManifestFault::Unreadable(error.into())), mentions_class_path: true, ..Self::default() }
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let lower = bytes.to_ascii_lowercase();
        let mentions = |text: &str| memchr::memmem::find(&lower, text.as_bytes()).is_some();
        let mut manifest = Self {
            mentions_class_path: mentions("class-path: "),
            mentions_class_path_loosely: mentions("class-path"),
            mentions_multi_release: mentions("multi-release: true"),
            ..Self::default()
        };
        manifest.malformed = manifest.read_sections(bytes).err();
        manifest
    }

    fn read_sections(&mut self, bytes: &[u8]) -> Result<(), ManifestFault> {
        let mut in_main = true;
        let mut section = String::new();
        for (number, line) in self.logical_lines(bytes)?.numbered() {
            if line.is_empty() {
                in_main = false;
                section.clear();
                continue;
            }
            let line = encoding_rs::UTF_8.decode_without_bom_handling(line).0;
            let valid_name = |name: &str| {
                (1..=70).contains(&name.len())
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            };
            let (name, value) =
                match line.split_once(':').and_then(|(name, rest)| Some((name, rest.strip_prefix(' ')?))) {
                    _ if line.starts_with('\u{feff}') => return Err(ManifestFault::ByteOrderMark),
                    Some((name, value)) if valid_name(name) => (name, value),
                    _ => return Err(ManifestFault::NoHeader(number)),
                };
            if in_main {
                self.repeats_a_header |= self.main.insert(name.to_ascii_lowercase(), value.to_owned()).is_some();
            } else if section.is_empty() {
                if !name.eq_ignore_ascii_case("Name") {
                    return Err(ManifestFault::SectionWithoutName(number));
                }
                section = value.to_owned();
            } else if name.eq_ignore_ascii_case("Sealed") {
                self.sealing.push((section.clone(), value.eq_ignore_ascii_case("true")));
            } else if name.eq_ignore_ascii_case("SHA-256-Digest") {
                self.digests.insert(section.clone(), value.to_owned());
            }
        }
        Ok(())
    }

    fn logical_lines(&mut self, mut rest: &[u8]) -> Result<Lines, ManifestFault> {
        let mut lines = Lines { text: Vec::with_capacity(rest.len()), starts: Vec::new() };
        for number in 1.. {
            let Some(end) = memchr::memchr2(b'\r', b'\n', rest) else { break };
            if end >= MANIFEST_LINE_BYTES {
                return Err(ManifestFault::LineTooLong(number));
            }
            match (&rest[..end], lines.last()) {
                ([b' ', more @ ..], Some([_, ..])) => lines.text.extend_from_slice(more),
                ([], Some([])) => {}
                (line, _) => {
                    lines.starts.push((number, lines.text.len()));
                    lines.text.extend_from_slice(line);
                }
            }
            rest = &rest[end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 }..];
        }
        if !rest.is_empty() {
            let mut dropped = if rest.starts_with(b" ") { lines.pop() } else { Vec::new() };
            dropped.extend(rest.strip_prefix(b" ").unwrap_or(rest));
            self.dropped_line = Some(String::from_utf8_lossy(&dropped).into_owned());
        }
        Ok(lines)
    }

    /// A header of the main section. Of repeats, the last counts.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.main.get(&name.to_ascii_lowercase()).map(String::as_str)
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.header(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn digest_of(&self, entry: &str) -> Option<&str> {
        self.digests.get(entry).map(String::as_str)
    }

    pub fn seals_any(&self) -> bool {
        self.is_true("Sealed") || self.sealing.iter().any(|&(_, is_sealed)| is_sealed)
    }

    /// Whether it seals the package `a/b`.
    pub fn seals(&self, package: &str) -> bool {
        let own = self.sealing.iter().rev().find(|(section, _)| section.strip_suffix('/') == Some(package));
        own.map_or_else(|| self.is_true("Sealed"), |&(_, sealed)| sealed)
    }
}

impl fmt::Display for ManifestFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(problem) => problem.cause.fmt(out),
            Self::ByteOrderMark => out.write_str("it starts with a byte order mark"),
            Self::LineTooLong(line) => write!(out, "line {line} is longer than {} bytes", MANIFEST_LINE_BYTES),
            Self::NoHeader(line) => write!(out, "line {line} is not `Name: value`"),
            Self::SectionWithoutName(line) => {
                write!(out, "line {line} follows a blank line but is not a `Name:` header")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_path_is_read_as_the_jvm_reads_it() {
        for (text, expected, why) in [
            ("class-PATH: a.jar\r\n", Some("a.jar"), "names ignore case"),
            ("Class-Path: a.j\n ar  b\n  c\n", Some("a.jar  b c"), "a continuation loses one space"),
            ("Class-Path: a.jar", None, "a last line needs its line break"),
            ("Class-Path: a.jar\n b.jar", None, "an unfinished continuation loses the whole header"),
            ("Class-Path: a.jar\nClass-Path: b.jar\n", Some("b.jar"), "the last repeat wins"),
            ("A: b\n\nName: x\nClass-Path: a.jar\n", None, "only the main section counts"),
        ] {
            assert_eq!(Manifest::parse(text.as_bytes()).header("Class-Path"), expected, "{why}");
        }
    }

    #[test]
    fn a_malformed_manifest_says_why() {
        let long = format!("A: {}\n", "x".repeat(600));
        for (text, cause) in [
            ("\u{feff}A: b\n", "byte order mark"),
            ("A: b\nC:d\n", "line 2"),
            ("A: b\n\nC: d\n", "line 3"),
            (&long, "longer"),
        ] {
            assert!(Manifest::parse(text.as_bytes()).malformed.unwrap().to_string().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_package_section_overrides_the_main_seal() {
        let manifest = Manifest::parse(b"Sealed: true\n\nName: a/open/\nSealed: false\n");
        assert!(manifest.seals("a/shut") && !manifest.seals("a/open"));
    }
}
