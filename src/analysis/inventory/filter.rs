//! `--match`: a name, a package or a file name, and perhaps a range of versions.

use super::{Form, naming};
use crate::facts::Artifact;
use crate::files::ArchiveName;
use crate::model::Version;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::str::FromStr;

/// Each with how a version in the range compares to the one that follows it. Longer ones come first.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];
/// A range starts at the first of these. Some start only a syntax that is refused.
const RANGE_STARTS: [char; 6] = ['<', '>', '=', '!', '[', '('];

#[derive(Debug, Clone)]
pub struct Filter {
    /// In lower case.
    text: String,
    bounds: Vec<Bound>,
}

#[derive(Debug, Clone)]
struct Bound {
    accepted: &'static [Ordering],
    version: Version,
}

/// What a filter looks at in one copy of a library.
pub struct Description<'a> {
    pub artifact: &'a Artifact,
    pub resembles: Option<&'a Artifact>,
    pub form: Form,
    pub packages: &'a [String],
    /// Of the jar or folder that holds it.
    pub path: &'a str,
}

/// How a copy matches, the weaker first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// The name matches, and the version is not known to be outside the range.
    UnknownVersion,
    Certain,
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a range of versions")]
pub struct BadRange(String);

impl FromStr for Filter {
    type Err = BadRange;

    fn from_str(typed: &str) -> Result<Self, BadRange> {
        let typed = typed.trim().to_lowercase();
        // `a (1).jar` and `a.war!/b.jar` are file names.
        let is_file_name = ArchiveName::of(&typed).is_some();
        let start = typed.find(RANGE_STARTS).filter(|_| !is_file_name);
        let (text, range) = typed.split_at(start.unwrap_or(typed.len()));
        let bounds = bounds(range).ok_or_else(|| BadRange(range.to_owned()))?;
        Ok(Self { text: text.trim().trim_end_matches(':').to_owned(), bounds })
    }
}

/// From `>=2.0, <2.17`.
fn bounds(mut range: &str) -> Option<Vec<Bound>> {
    let mut bounds = Vec::new();
    while !range.is_empty() {
        let (rest, accepted) =
            OPERATORS.iter().find_map(|&(sign, accepted)| Some((range.strip_prefix(sign)?, accepted)))?;
        let rest = rest.trim_start();
        let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && !".-_+".contains(letter));
        let (written, rest) = rest.split_at(end.unwrap_or(rest.len()));
        // Maven would take `2.x` for a version just after 2.0.
        let is_a_pattern = written.ends_with(".x");
        let version = Some(Version::parse(written)).filter(|version| !version.numbers().is_empty() && !is_a_pattern)?;
        bounds.push(Bound { accepted, version });
        range = rest.trim_start_matches([',', ' ']);
    }
    Some(bounds)
}

impl Filter {
    pub fn has_range(&self) -> bool {
        !self.bounds.is_empty()
    }

    pub fn matches(&self, copy: &Description) -> Option<Match> {
        let package = copy.packages.iter().find(|package| self.names_package(package));
        // A jar's version says nothing about a foreign package that it holds.
        let is_own_package = package.is_some_and(|package| {
            copy.form != Form::Jar || naming::fit(&package.replace('.', "/"), copy.artifact).is_some()
        });
        let is_named = self.names_library(copy.artifact) || self.names_file(copy) || is_own_package;
        let by_name = if is_named { self.admits(copy.artifact.parsed_version()) } else { None };
        let holds_it =
            (package.is_some() && !is_named) || copy.resembles.is_some_and(|known| self.names_library(known));
        by_name.max(if holds_it { self.admits(None) } else { None })
    }

    fn admits(&self, version: Option<Version>) -> Option<Match> {
        // `${project.version}` and `unspecified` tell nothing.
        match version.filter(|version| !version.numbers().is_empty()) {
            Some(version) => {
                let is_within = |bound: &Bound| bound.accepted.contains(&version.cmp(&bound.version));
                self.bounds.iter().all(is_within).then_some(Match::Certain)
            }
            None if self.has_range() => Some(Match::UnknownVersion),
            None => Some(Match::Certain),
        }
    }

    /// The text as a name or a package: `a/b/*` is `a.b`.
    fn dotted(&self) -> String {
        self.text.replace('/', ".").trim_end_matches(".*").to_owned()
    }

    /// Whether `name` contains `text`, or fits the filter's wildcards.
    fn is_in(&self, name: &str, text: &str) -> bool {
        let name = name.to_lowercase();
        name.contains(text) || (self.text.contains(['*', '?']) && fast_glob::glob_match(&self.text, &name))
    }

    /// By its coordinates, or by the name that its jar has in a Maven repository.
    fn names_library(&self, library: &Artifact) -> bool {
        let version = library.version.as_ref().map(|version| format!("-{version}")).unwrap_or_default();
        let extension = if self.text.ends_with(".jar") { ".jar" } else { "" };
        let names = [library.to_string(), library.name.clone(), format!("{}{version}{extension}", library.name)];
        names.iter().any(|name| self.is_in(name, &self.dotted()))
    }

    fn names_package(&self, package: &str) -> bool {
        let text = self.dotted();
        self.is_in(package, &text) || text.starts_with(&format!("{}.", package.to_lowercase()))
    }

    /// A part of a name matches the jar itself. An archive's whole name also matches all that lies inside it.
    fn names_file(&self, copy: &Description) -> bool {
        let path = copy.path.to_lowercase().replace('\\', "/");
        let file_name = path.rsplit('/').next().unwrap_or(&path);
        let is_in_archive = || format!("/{path}!").contains(&format!("/{}!", self.text.trim_start_matches('/')));
        // Without its extension, or else `jar` would match every one.
        let stem = ArchiveName::split(file_name).map_or(file_name, |(stem, _)| stem);
        let own_name = if self.text.contains('.') { file_name } else { stem };
        (copy.form == Form::Jar && self.is_in(own_name, &self.text)) || is_in_archive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Match::{Certain, UnknownVersion};

    #[test]
    fn only_a_known_version_can_be_outside_a_range() {
        for (typed, version, expected) in [
            ("log4j-core<2.17", Some("2.14.1"), Some(Certain)),
            ("log4j-core<2.17", Some("2.9"), Some(Certain)),
            ("log4j-core<2.17", Some("2.17.0-rc1"), Some(Certain)),
            ("log4j-core<2.17", Some("2.17.0"), None),
            ("log4j-core <= 2.17", Some("2.17.0"), Some(Certain)),
            ("LOG4J>=2.0-beta9, <2.15", Some("2.0"), Some(Certain)),
            ("log4j>=2.0-beta9,<2.15", Some("1.2.17"), None),
            ("log4j>2.14", Some("2.14.1"), Some(Certain)),
            ("log4j-core=2.14.1", Some("2.14.1"), Some(Certain)),
            ("log4j-core=2.14.1", Some("2.14.0"), None),
            ("log4j-core<2.17", None, Some(UnknownVersion)),
            ("log4j-core>2.17", Some("${project.version}"), Some(UnknownVersion)),
            ("org.apache.logging.log4j<2.17", Some("2.20"), None),
            ("com.foreign<2.17", Some("2.20"), Some(UnknownVersion)),
            ("guava<99", None, None),
            ("log4j-core-2.14.1.jar", Some("2.14.1"), Some(Certain)),
            ("log4j*.jar", Some("2.14.1"), Some(Certain)),
            ("renamed.jar", None, Some(Certain)),
            ("shop.war", None, Some(Certain)),
            ("shop", None, None),
        ] {
            let artifact = Artifact { group: None, name: "log4j-core".into(), version: version.map(Into::into) };
            let packages = ["org.apache.logging.log4j.core".to_owned(), "com.foreign".to_owned()];
            let path = "/srv/shop.war!/WEB-INF/lib/renamed.jar";
            let copy = Description { artifact: &artifact, resembles: None, form: Form::Jar, packages: &packages, path };
            assert_eq!(typed.parse::<Filter>().unwrap().matches(&copy), expected, "{typed} on {version:?}");
        }
    }

    #[test]
    fn a_range_that_is_not_understood_is_refused() {
        for typed in ["a<", "a<new", "a=<2", "a!=2", "a[2.0,2.17)", "a=2.x", "a=2.*", "a<2 b"] {
            assert!(typed.parse::<Filter>().is_err(), "{typed}");
        }
    }
}
