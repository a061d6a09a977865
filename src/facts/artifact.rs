//! Which library a jar is, going by its Maven metadata, its file name and its manifest.

use crate::files::ArchiveName;
use crate::model::frameworks::words::{Word, separate_project_of};
use crate::model::{Coordinates, Source, Version};
use crate::source::Listing;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Artifact {
    pub group: Option<String>,
    pub name: String,
    pub version: Option<String>,
}

impl Artifact {
    pub fn is_same_library(&self, other: &Self) -> bool {
        self.name == other.name && (self.group.is_none() || other.group.is_none() || self.group == other.group)
    }

    pub fn is_other_version(&self, other: &Self) -> bool {
        self.version.is_some() && other.version.is_some() && self.parsed_version() != other.parsed_version()
    }

    /// `jackson`, for two parts of it.
    pub fn family_shared_with<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let [own, theirs] = [self, other].map(|artifact| {
            separate_project_of(&artifact.name).or_else(|| artifact.name.split(['-', '.', '_']).next())
        });
        own.filter(|family| own == theirs && Word::of(family).names_a_project())
    }

    /// True for one family, and also for projects such as Spring and Spring Boot.
    pub fn is_related_to(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|artifact| artifact.name.split(['-', '.', '_']).next());
        own == theirs && own.is_some_and(|word| Word::of(word).names_a_project())
    }

    pub fn is_released_with(&self, other: &Self) -> bool {
        self.version.is_some() && self.version == other.version && self.family_shared_with(other).is_some()
    }

    /// The libraries whose `pom.properties` a jar or a folder holds, in order.
    pub fn all_declared_in(listing: &Listing) -> Vec<Self> {
        let is_metadata = |name: &str| name.starts_with("META-INF/maven/") && name.ends_with("/pom.properties");
        let read = |entry| {
            let mut values = java_properties::read(listing.read(entry).ok()?.as_slice()).ok()?;
            Some(Self {
                group: values.remove("groupId"),
                name: values.remove("artifactId")?,
                version: values.remove("version"),
            })
        };
        let mut declared: Vec<Self> =
            listing.ids().filter(|&id| is_metadata(listing.name(id))).filter_map(read).collect();
        declared.sort();
        declared
    }

    /// Its version, for comparing. An unknown one sorts before all others.
    pub fn parsed_version(&self) -> Option<Version> {
        self.version.as_deref().map(Version::parse)
    }
}

impl From<&Coordinates> for Artifact {
    fn from(Coordinates { group, name, version }: &Coordinates) -> Self {
        let group = Some(group.clone()).filter(|group| !group.is_empty());
        Self { group, name: name.clone(), version: Some(version.clone()) }
    }
}

impl std::fmt::Display for Artifact {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts = [self.group.as_deref(), Some(&self.name), self.version.as_deref()];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(":"))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Identity {
    pub artifact: Artifact,
    /// The other libraries whose metadata it holds.
    pub embedded: Vec<Artifact>,
}

impl Identity {
    /// For a source that cannot be read.
    pub fn by_name(source: &Source) -> Self {
        Self { artifact: from_file_name(&source.file_name()), embedded: Vec::new() }
    }

    pub(super) fn of(source: &Source, listing: &Listing) -> Self {
        if !source.is_jar() {
            return Self::by_name(source);
        }
        Self::of_archive(&source.file_name(), listing)
    }

    pub fn of_archive(file_name: &str, listing: &Listing) -> Self {
        let mut artifact = from_file_name(file_name);
        let mut embedded = Artifact::all_declared_in(listing);
        let is_only_renamed =
            embedded.len() == 1 && (artifact.version.is_none() || artifact.version == embedded[0].version);
        let is_the_jar = |found: &Artifact| {
            found.name == artifact.name
                || found.version.as_ref().is_some_and(|version| file_name == format!("{}-{version}.jar", found.name))
        };
        if let Some(own) = embedded.iter().position(is_the_jar).or(is_only_renamed.then_some(0)) {
            artifact = embedded.remove(own);
        }
        let from_manifest = || listing.header("Implementation-Version").or(listing.header("Bundle-Version"));
        artifact.version = artifact.version.or_else(|| from_manifest().map(|version| version.trim().to_owned()));
        Self { artifact, embedded }
    }
}

pub fn from_file_name(file: &str) -> Artifact {
    let stem = ArchiveName::split(file).map_or(file, |(stem, _)| stem);
    // The last number that follows a word: `log4j-1.2-api-2.20.0` is version 2.20.0.
    let starts_version = |&at: &usize| {
        let is_numbered = |part: &str| part.starts_with(|first: char| first.is_ascii_digit());
        is_numbered(&stem[at + 1..]) && stem[..at].rsplit_once('-').is_none_or(|(_, before)| !is_numbered(before))
    };
    let starts: Vec<usize> = stem.match_indices('-').map(|(at, _)| at).filter(starts_version).collect();
    match starts.iter().rev().find(|&&at| stem[at..].contains('.')).or(starts.first()) {
        Some(&at) => Artifact { group: None, name: stem[..at].to_owned(), version: Some(stem[at + 1..].to_owned()) },
        None => Artifact { name: stem.to_owned(), ..Artifact::default() },
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_name_gives_a_name_and_a_version() {
        for (file, artifact) in [
            ("guava-32.1.2-jre.jar", "guava:32.1.2-jre"),
            ("log4j-1.2-api-2.20.0.jar", "log4j-1.2-api:2.20.0"),
            ("spark-core_2.12-3.5.3.jar", "spark-core_2.12:3.5.3"),
            ("zstd-jni-1.5.5-4.jar", "zstd-jni:1.5.5-4"),
            ("log4j-core-2.14.1.jar.bak", "log4j-core:2.14.1"),
            ("git-5.2.hpi", "git:5.2"),
            ("lib-2.jar", "lib:2"),
            ("app.jar", "app"),
        ] {
            assert_eq!(super::from_file_name(file).to_string(), artifact);
        }
    }
}
