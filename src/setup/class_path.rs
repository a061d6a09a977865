//! A class path as the launcher expands it.

use super::config::argfile::split_argfile;
use super::config::unresolved::split_paths;
use super::error::SetupError;
use super::host::{Host, file_name, is_archive_name};
use crate::files::{ChildKind, FileKind};
use crate::index::follow_class_path;
use crate::model::{GivenBy, LeftOut, Opener, Order, Origin, Problem, ProblemCause, ProblemKind, Root, Source};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const SEPARATOR: char = super::conventions::Conventions::NATIVE.separator();

/// With wildcards, as in `-cp` and `CLASSPATH`.
pub fn expand(host: &Host, class_path: &str, why: &str) -> Vec<Root> {
    elements(host, class_path).flat_map(|element| element_roots(host, element, why)).collect()
}

/// Without wildcards, as in `-Djava.class.path`.
pub fn literal(host: &Host, class_path: &str, why: impl Into<GivenBy>) -> Vec<Root> {
    let why = Origin::given(why);
    elements(host, class_path).map(|element| Root::new(host.source(&host.path(element)), why.clone())).collect()
}

/// The JVM opens each element once.
fn elements<'t>(host: &Host, class_path: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
    let mut seen = HashSet::new();
    split_paths(host, class_path, host.conventions.separator()).into_iter().filter(move |element| seen.insert(*element))
}

/// With wildcards, from a variable whose empty elements the start script drops.
pub fn expand_named(host: &Host, class_path: Option<&str>, why: &str) -> Vec<Root> {
    let named = elements(host, class_path.unwrap_or_default()).filter(|element| !element.is_empty());
    named.flat_map(|element| element_roots(host, element, why)).collect()
}

/// A path of the boot loader, whose reader is the VM's own.
pub fn boot_roots(host: &Host, path: &str, why: &str) -> Vec<Root> {
    let named = elements(host, path).filter(|element| !element.is_empty());
    named
        .map(|element| Root::new(host.source(&host.path(element)), Origin::given(why)).opened_by(Opener::Boot))
        .collect()
}

/// Jars as a start script sorts them. Where the server's locale could change a jar's place, that is unknown.
pub fn sorted_by_shell(host: &Host, folder: &Path, mut jars: Vec<PathBuf>, why: &Origin) -> Vec<Root> {
    jars.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    let mut in_locale = jars.clone();
    in_locale.sort_by_cached_key(|jar| {
        jar.to_string_lossy().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
    });
    let root = |(jar, in_locale): (&PathBuf, &PathBuf)| {
        let order = if jar == in_locale { Order::Fixed } else { Order::Unknown(folder.to_owned()) };
        Root::new(host.source(jar), why.clone()).ordered(order)
    };
    jars.iter().zip(&in_locale).map(root).collect()
}

/// What the `Class-Path` of these roots brings in, directly or not.
pub fn named_by_manifests(host: &Host, roots: &[Root]) -> Vec<Root> {
    let named_by = |root: &Root| match &root.source {
        Source::Jar(_) => host.library.list(&root.source).map_or(Vec::new(), |jar| follow_class_path(root, &jar).roots),
        _ => Vec::new(),
    };
    let mut seen: HashSet<Source> = roots.iter().map(|root| root.source.clone()).collect();
    let mut round = roots.to_vec();
    let mut named = Vec::new();
    while !round.is_empty() {
        round = round.par_iter().flat_map_iter(named_by).collect();
        round.retain(|root| seen.insert(root.source.clone()));
        named.extend(round.iter().cloned());
    }
    named
}

/// The real paths of those `jars` that are not among `roots`, and that no manifest there names.
pub fn not_named_by_manifests(host: &Host, roots: &[Root], jars: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut jars: Vec<PathBuf> = jars.iter().map(|jar| host.disk().canonical(jar)).collect();
    jars.sort();
    jars.dedup();
    let remove = |jars: &mut Vec<PathBuf>, roots: &[Root]| {
        let paths = roots.iter().filter_map(|root| root.source.path());
        let known: HashSet<PathBuf> = paths.map(|path| host.disk().canonical(path)).collect();
        jars.retain(|jar| !known.contains(jar));
    };
    if !jars.is_empty() {
        remove(&mut jars, roots);
    }
    // Only now is it worth opening every root.
    if !jars.is_empty() {
        remove(&mut jars, &named_by_manifests(host, roots));
    }
    jars
}

pub fn element_roots(host: &Host, element: &str, by: impl Into<GivenBy>) -> Vec<Root> {
    let (path, by) = (host.path(element), by.into());
    let mut root = Root::new(host.source(&path), Origin::Given(by.clone()));
    if let Some(folder) = path.parent().filter(|_| element.ends_with('*') && file_name(&path) == "*")
        && !host.disk().exists(&path)
    {
        let why = Origin::Given(GivenBy::Wildcard { by: Box::new(by), element: element.to_owned() });
        match wildcard(host, folder, &why) {
            Ok(jars) if !jars.is_empty() => return jars,
            Ok(_) => root.problem = Some(Problem::new(ProblemKind::Missing, ProblemCause::NoJars)),
            Err(error) => root.problem = Some(error.into()),
        }
    }
    vec![root]
}

/// `folder/*`: unsorted, and blind to `.zip` and `.Jar`.
pub fn wildcard(host: &Host, folder: &Path, why: &Origin) -> std::io::Result<Vec<Root>> {
    let (disk, real) = (host.disk(), host.disk().canonical(folder));
    // Resolving the whole path anew for each of thousands of jars would hold up the scan.
    let source = |(jar, kind): (PathBuf, ChildKind)| match (jar.file_name(), kind) {
        (Some(name), ChildKind::Plain(FileKind::File)) => Source::Jar(real.join(name)),
        _ => host.source(&jar),
    };
    let jars = disk.list_with_kinds(folder)?.into_iter().filter(|(child, _)| matches_wildcard(child));
    Ok(jars.map(|jar| Root::new(source(jar), why.clone()).ordered(Order::Directory(real.clone()))).collect())
}

pub fn matches_wildcard(path: &Path) -> bool {
    let name = file_name(path);
    (name.ends_with(".jar") || name.ends_with(".JAR")) && !name.contains(SEPARATOR)
}

/// The archives that lie beside the jars of a wildcard, and that it passes over.
pub fn skipped_by_wildcards(host: &Host, roots: &[Root]) -> Vec<Root> {
    let mut folders: Vec<&PathBuf> = roots
        .iter()
        .filter_map(|root| if let Order::Directory(folder) = &root.order { Some(folder) } else { None })
        .collect();
    folders.dedup();
    let files = folders.into_iter().flat_map(|folder| host.sorted_children(folder));
    let skipped = files.filter(|file| is_archive_name(&file_name(file)) && !matches_wildcard(file)).map(Source::Jar);
    let why = Origin::LeftOut(LeftOut::ByWildcard);
    skipped.map(|source| Root::new(source, why.clone())).collect()
}

/// The value of `--cp`. A file may hold one path, an element on each line, or `-cp` and its value.
pub fn from_option(host: &Host, value: &str) -> Result<Vec<Root>, SetupError> {
    let Some(file) = value.strip_prefix('@') else { return Ok(expand(host, value, "-cp")) };
    let text = host.text(&host.path(file))?;
    let words = split_argfile(&text);
    let class_path = match words.iter().position(|word| ["-cp", "-classpath", "--class-path"].contains(&word.as_str()))
    {
        Some(option) => words.get(option + 1).cloned().unwrap_or_default(),
        None => {
            let lines: Vec<&str> = text.split(['\r', '\n']).map(str::trim).collect();
            let lines: Vec<&str> =
                lines.into_iter().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
            // Between lines a separator only joins; alone on its line it still means the working folder.
            let edges: &[char] = if lines.len() > 1 { &['"', SEPARATOR] } else { &['"'] };
            lines.iter().map(|line| line.trim_matches(edges)).collect::<Vec<_>>().join(&SEPARATOR.to_string())
        }
    };
    if class_path.is_empty() {
        return Err(SetupError::NoClassPathIn(file.into()));
    }
    Ok(expand(host, &class_path, "-cp"))
}
