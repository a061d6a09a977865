//! Finds the lines of a Gradle build that declare a dependency, set its version or exclude it.
//!
//! A script is a program, so this goes by what a line says, and finds nothing where a value is computed.

use super::read_file;
use crate::model::frameworks::words::Word;
use crate::model::{BuildFile, Coordinates, Dependency, Exclusion, Span, Tool, VersionSource};
use regex_lite::Regex;
use std::path::Path;
use std::sync::{Arc, LazyLock};

const FILES_WITH_VERSIONS: [&str; 2] = ["gradle.properties", "gradle/libs.versions.toml"];
/// `exclude group: 'a', module: 'b'` or `exclude(group = "a", module = "b")`, with either part or both.
static EXCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let part = r#"(group|module)\s*[:=]\s*["']([\w.-]+)["']"#;
    let parts = format!(r"{part}(?:\s*,\s*{part})?");
    Regex::new(&format!(r"(?:[\w*]+\.)*exclude(?:\s*\(\s*{parts}\s*\)|\s+{parts})")).expect("the pattern is valid")
});

/// The lines of a project's script, and of the files in its folder and above it up to the root project's.
pub struct Sources {
    lines: Vec<Span>,
}

impl Sources {
    pub fn of(script: &Arc<BuildFile>, root_folder: &Path) -> Self {
        let inside = script.path.ancestors().skip(1).take_while(|folder| folder.starts_with(root_folder));
        let names =
            || Tool::Gradle.build_files().iter().filter(|name| name.starts_with("build")).chain(&FILES_WITH_VERSIONS);
        let paths = inside.flat_map(|folder| names().map(|name| folder.join(name))).filter(|path| *path != script.path);
        let files = [script.clone()].into_iter().chain(paths.filter_map(|path| read_file(&path).ok()));
        Self { lines: files.flat_map(|file| lines_of(&file)).collect() }
    }

    pub fn locate(&self, dependency: &mut Dependency) {
        let library = &dependency.library;
        let names_it = |line: &&Span| quoted_in(line.text()).any(|quoted| is_name_of(library, quoted));
        dependency.declaration = self.lines.iter().find(names_it).filter(|_| dependency.parent.is_none()).cloned();
        // With several such lines, a change to one of them might change nothing.
        let mut sources = self.lines.iter().filter_map(|line| version_in(line, library));
        dependency.version_source = sources.next().filter(|_| sources.next().is_none());
    }

    pub fn exclusions(&self) -> Vec<Exclusion> {
        let mut exclusions = Vec::new();
        for line in &self.lines {
            for found in EXCLUDE.captures_iter(line.text()) {
                let words: Vec<&str> = found.iter().skip(1).flatten().map(|word| word.as_str()).collect();
                let part = |key| words.chunks(2).find(|pair| pair[0] == key).map_or("*", |pair| pair[1]).to_owned();
                let within = found.get(0).map_or(0..0, |whole| whole.range());
                let bytes = line.bytes.start + within.start..line.bytes.start + within.end;
                let span = Span { file: line.file.clone(), bytes };
                exclusions.push(Exclusion { group: part("group"), name: part("module"), below: None, span });
            }
        }
        exclusions
    }
}

/// Trimmed, and without those that are comments.
fn lines_of(file: &Arc<BuildFile>) -> Vec<Span> {
    let (mut lines, mut offset) = (Vec::new(), 0);
    for line in file.text.split_inclusive('\n') {
        let start = offset + line.len() - line.trim_start().len();
        offset += line.len();
        if !["//", "#", "*", "/*"].iter().any(|mark| line.trim_start().starts_with(mark)) {
            lines.push(Span { file: file.clone(), bytes: start..start + line.trim().len() });
        }
    }
    lines
}

fn quoted_in(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// As a module or a project.
fn is_name_of(library: &Coordinates, quoted: &str) -> bool {
    quoted.split(':').take(2).last() == Some(&library.name) || quoted.ends_with(&format!(":{}", library.name))
}

/// The line has the library's version, and is about that library, its BOM, or a variable that is named after either.
fn version_in(line: &Span, library: &Coordinates) -> Option<VersionSource> {
    let text = line.text();
    let is_in_a_version = |letter: char| letter.is_alphanumeric() || ".-+".contains(letter);
    let (at, version) = text.match_indices(&library.version).find(|(at, version)| {
        !text[..*at].ends_with(is_in_a_version) && !text[at + version.len()..].starts_with(is_in_a_version)
    })?;
    let family = library.name.split('-').next().filter(|word| Word::of(word).names_a_project());
    let is_about_it = match quoted_in(text).find_map(|quoted| quoted.split(':').nth(1)) {
        Some(name) => name == library.name || family.is_some_and(|family| name == format!("{family}-bom")),
        None => {
            let letters = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
            let variable = letters(&text[..at]);
            variable.contains(&letters(&library.name)) || family.is_some_and(|family| variable.contains(family))
        }
    };
    let start = line.bytes.start + at;
    (is_about_it && !version.is_empty())
        .then(|| VersionSource::Project { setting: line.clone(), value: start..start + version.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(text: &str) -> Sources {
        Sources { lines: lines_of(&Arc::new(BuildFile { text: text.into(), ..BuildFile::default() })) }
    }

    #[test]
    fn a_version_is_found_where_one_line_sets_it() {
        for (text, expected) in [
            ("implementation 'a:jackson-core:2.9'", true),
            ("  implementation(\"a:jackson-core:2.9!!\")\r\n", true),
            ("implementation enforcedPlatform('a:jackson-bom:2.9')", true),
            ("ext['jackson-bom.version'] = '2.9'", true),
            ("jacksonVersion=2.9", true),
            ("implementation 'a:jackson-core:2.9.1'", false),
            ("implementation 'a:jackson-databind:2.9'", false),
            ("// implementation 'a:jackson-core:2.9'", false),
            ("implementation 'a:jackson-core:2.9'\nforce 'a:jackson-core:2.9'", false),
        ] {
            let library = Coordinates { group: "a".into(), name: "jackson-core".into(), version: "2.9".into() };
            let mut dependency = Dependency { library, ..Dependency::default() };
            sources(text).locate(&mut dependency);
            let value = match dependency.version_source {
                Some(VersionSource::Project { value, .. }) => Some(&text[value]),
                _ => None,
            };
            assert_eq!(value, expected.then_some("2.9"), "{text}");
        }
    }

    #[test]
    fn an_exclusion_is_one_whole_statement() {
        for (text, expected) in [
            ("api('x:y:1') { exclude group: 'a', module: 'b' }", "a:b exclude group: 'a', module: 'b'"),
            ("exclude(module = \"b\", group = \"a\")", "a:b exclude(module = \"b\", group = \"a\")"),
            ("  all*.exclude group: 'a'", "a:* all*.exclude group: 'a'"),
        ] {
            let Exclusion { group, name, span, .. } = sources(text).exclusions().remove(0);
            assert_eq!(format!("{group}:{name} {}", span.text()), expected);
        }
    }
}
