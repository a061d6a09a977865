//! The modules that a JVM could resolve: those of its image, and those on a module path.

use crate::classfile::parse_module;
use crate::files::decode_text;
use crate::model::name::package_of;
use crate::model::{DescriptorFault, Module, ModuleFault, MultiRelease, Notice, NoticeKind, Origin, Source};
use crate::setup::config::unresolved::split_paths;
use crate::setup::error::{JdkFault, SetupError};
use crate::setup::host::{Host, file_name, unreadable};
use crate::source::{EntryId, Key, Listing, provider_names};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null package private protected public return short static strictfp super switch synchronized this throw \
    throws transient true try void volatile while _";

pub struct Candidate {
    pub module: Module,
    pub main_class: Option<String>,
    pub source: Source,
    pub why: Origin,
    pub is_system: bool,
}

pub fn in_image(host: &Host, image: &Path) -> Result<Vec<Candidate>, SetupError> {
    let unversioned = MultiRelease::new(None, None);
    let read = |source| {
        describe(host, source, Origin::Jdk, None, &unversioned).map(|found| Candidate { is_system: true, ..found })
    };
    let sources = host.library.modules_in(image).map_err(DescriptorFault::Unreadable);
    let found = sources.and_then(|sources| sources.into_par_iter().map(read).collect());
    found.map_err(|fault| SetupError::Jdk(image.to_owned(), JdkFault::BadImage(fault)))
}

/// What the JVM would stop at goes to `errors`.
pub fn on_path(
    host: &Host,
    path: &str,
    why: &'static str,
    versions: &MultiRelease,
    errors: &mut Vec<Notice>,
) -> Vec<Candidate> {
    let disk = host.disk();
    let is_module = |path: &Path| {
        disk.is_file(&path.join("module-info.class")) || (file_name(path).ends_with(".jar") && disk.is_file(path))
    };
    let mut found: Vec<Candidate> = Vec::new();
    let elements = split_paths(host, path, host.conventions.separator()).into_iter();
    for element in elements.map(|element| host.path(element)).filter(|path| disk.exists(path)) {
        let first = found.len();
        if !is_module(&element) && !disk.is_folder(&element) {
            errors.push(NoticeKind::archive(&element).fatal(ModuleFault::UnknownFormat(element.clone())));
        }
        let members = if is_module(&element) { vec![element.clone()] } else { host.sorted_children(&element) };
        for member in members.iter().filter(|member| is_module(member)) {
            let (source, name) = (host.source(member), file_name(member));
            match describe(host, source.clone(), Origin::given(why), Some(&name), versions) {
                Err(DescriptorFault::Unreadable(problem)) if host.is_denied(member) => {
                    errors.push(unreadable(member, problem).doubt());
                }
                Err(fault) => errors.push(NoticeKind::archive(member).fatal(ModuleFault::NoDescriptor(source, fault))),
                Ok(new) => match found[first..].iter().find(|other| other.module.name == new.module.name) {
                    None => found.push(new),
                    Some(other) => {
                        let (module, files) = (new.module.name, [other.source.file_name(), name]);
                        let kind = NoticeKind::Module(module.clone());
                        errors.push(kind.fatal(ModuleFault::TwoVersions { module, folder: element.clone(), files }));
                    }
                },
            }
        }
    }
    found
}

/// `jar` is the file name of what may be an automatic module.
fn describe(
    host: &Host,
    source: Source,
    why: Origin,
    jar: Option<&str>,
    versions: &MultiRelease,
) -> Result<Candidate, DescriptorFault> {
    let listing = host.library.list(&source).map_err(DescriptorFault::Unreadable)?;
    let descriptors =
        listing.variants(Key::class("module-info")).filter_map(|id| Some((rank(&listing, versions, id)?, id)));
    let (module, main_class) = match descriptors.max() {
        Some((_, id)) => {
            let bytes = listing.read(id).map_err(|error| DescriptorFault::Unreadable(error.into()))?;
            let mut info = parse_module(&bytes).map_err(|cause| DescriptorFault::Malformed(cause.to_string()))?;
            if info.module.packages.is_empty() {
                info.module.packages =
                    packages_in(&listing, versions, |name| jar.is_some() || name.ends_with(".class"));
            }
            (info.module, info.main_class)
        }
        None => {
            let main_class = listing.main_class();
            (automatic(&listing, jar.ok_or(DescriptorFault::Missing)?, versions)?, main_class)
        }
    };
    Ok(Candidate { module, main_class, source, why, is_system: false })
}

fn rank(listing: &Listing, versions: &MultiRelease, id: EntryId) -> Option<u16> {
    let version = listing.version(id);
    versions.rank(version, version.is_some() && listing.is_multi_release())
}

pub fn packages_in(listing: &Listing, versions: &MultiRelease, counts: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let names = listing.ids().filter(|&id| rank(listing, versions, id).is_some()).map(|id| listing.name(id));
    let folders: BTreeSet<&str> = names.filter(|name| !name.ends_with('/') && counts(name)).map(package_of).collect();
    folders.into_iter().filter(|folder| folder.split('/').all(is_identifier)).map(str::to_owned).collect()
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_numeric())
        && word.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
        && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}

fn automatic(listing: &Listing, file_name: &str, versions: &MultiRelease) -> Result<Module, DescriptorFault> {
    let name = listing.header("Automatic-Module-Name").map_or_else(|| derived_name(file_name), str::to_owned);
    if let Some(part) = name.split('.').find(|part| !is_identifier(part)) {
        return Err(DescriptorFault::InvalidName { part: part.to_owned(), name: name.clone() });
    }
    let mut provides = Vec::new();
    for id in listing.distinct().filter(|&id| rank(listing, versions, id).is_some()) {
        let file = listing.name(id);
        if file.ends_with(".class") && !file.contains('/') && file != "module-info.class" {
            return Err(DescriptorFault::TopLevelClass(file.to_owned()));
        }
        if let Some(service) = file.strip_prefix("META-INF/services/").filter(|name| name.split('.').all(is_identifier))
        {
            let providers = provider_names(&decode_text(&listing.read(id).unwrap_or_default())).unwrap_or_default();
            provides.push((service.replace('.', "/"), providers));
        }
    }
    let packages = packages_in(listing, versions, |name| name.ends_with(".class"));
    let mut providers = provides.iter().flat_map(|(_, providers)| providers);
    if let Some(stray) = providers.find(|provider| !packages.contains(package_of(provider))) {
        return Err(DescriptorFault::StrayProvider(stray.clone()));
    }
    Ok(Module { name, automatic: true, packages, provides, ..Module::default() })
}

fn derived_name(file_name: &str) -> String {
    let stem = file_name.strip_suffix(".jar").unwrap_or(file_name);
    let starts_version = |&(at, _): &(usize, &str)| {
        let rest = &stem[at + 1..];
        let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        after.len() < rest.len() && (after.is_empty() || after.starts_with('.'))
    };
    let name = stem.match_indices('-').find(starts_version).map_or(stem, |(at, _)| &stem[..at]);
    name.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(".")
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_automatic_name_comes_from_the_file_name() {
        for (file, name) in
            [("foo-bar-1.2.3-SNAPSHOT.jar", "foo.bar"), ("log4j-1.2-api.jar", "log4j"), ("a_b--c-2x.jar", "a.b.c.2x")]
        {
            assert_eq!(super::derived_name(file), name);
        }
    }
}
