//! `META-INF/MANIFEST.MF`, read as strictly as the JVM reads it.

use std::collections::BTreeMap;

const LONGEST_LINE: usize = 512;

#[derive(Debug, Default)]
pub struct Manifest {
    /// By lower-case name.
    main: BTreeMap<String, String>,
    /// Each `Name: a/b/` section that says whether its package is sealed.
    sealing: Vec<(String, bool)>,
    /// The SHA-256 that each `Name:` section records.
    digests: BTreeMap<String, String>,
    /// Why the JVM cannot parse it.
    pub malformed: Option<String>,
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
    pub(super) fn unreadable(error: &std::io::Error) -> Self {
        Self { malformed: Some(error.to_string()), mentions_class_path: true, ..Self::default() }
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

    fn read_sections(&mut self, bytes: &[u8]) -> Result<(), String> {
        let mut in_main = true;
        let mut section = String::new();
        for (number, line) in self.logical_lines(bytes)? {
            if line.is_empty() {
                in_main = false;
                section.clear();
                continue;
            }
            let line = String::from_utf8_lossy(&line);
            let valid_name = |name: &str| {
                (1..=70).contains(&name.len())
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            };
            let (name, value) = match line.split_once(": ") {
                _ if line.starts_with('\u{feff}') => return Err("it starts with a byte order mark".into()),
                Some((name, value)) if valid_name(name) => (name, value),
                _ => return Err(format!("line {number} is not `Name: value`")),
            };
            if in_main {
                self.repeats_a_header |= self.main.insert(name.to_ascii_lowercase(), value.to_owned()).is_some();
            } else if section.is_empty() {
                if !name.eq_ignore_ascii_case("Name") {
                    return Err(format!("line {number} follows a blank line but is not a `Name:` header"));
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

    /// Lines with their continuations joined, each with the number of its first.
    fn logical_lines(&mut self, mut rest: &[u8]) -> Result<Vec<(usize, Vec<u8>)>, String> {
        let mut lines: Vec<(usize, Vec<u8>)> = Vec::new();
        for number in 1.. {
            let Some(end) = memchr::memchr2(b'\r', b'\n', rest) else { break };
            if end >= LONGEST_LINE {
                return Err(format!("line {number} is longer than {LONGEST_LINE} bytes"));
            }
            match (&rest[..end], lines.last_mut()) {
                ([b' ', more @ ..], Some((_, last))) if !last.is_empty() => last.extend(more),
                ([], Some((_, last))) if last.is_empty() => {}
                (line, _) => lines.push((number, line.to_vec())),
            }
            rest = &rest[end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 }..];
        }
        if !rest.is_empty() {
            let mut dropped = if rest.starts_with(b" ") { lines.pop().unwrap_or_default().1 } else { Vec::new() };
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

    /// Whether it seals the package `a/b`.
    pub fn seals(&self, package: &str) -> bool {
        let own = self.sealing.iter().rev().find(|(section, _)| section.strip_suffix('/') == Some(package));
        own.map_or_else(|| self.is_true("Sealed"), |&(_, sealed)| sealed)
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
            assert!(Manifest::parse(text.as_bytes()).malformed.unwrap().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_package_section_overrides_the_main_seal() {
        let manifest = Manifest::parse(b"Sealed: true\n\nName: a/open/\nSealed: false\n");
        assert!(manifest.seals("a/shut") && !manifest.seals("a/open"));
    }
}
