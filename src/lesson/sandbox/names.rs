//! From a typed name to the loader, jar or class that it means. A class may be given by its simple name.

use super::SandboxError;
use super::grammar::KEYWORDS;
use crate::analysis::interpret;
use crate::analysis::wording::some_of;
use crate::lesson::in_memory::MOUNT;
use crate::model::name::simple_name;
use crate::model::{BOOTSTRAP, Kind, LoaderId, Name, PathText};
use crate::resolve::copies;
use crate::world::{PlacedRoot, RootId, World};

const MAX_NAME_LENGTH: usize = 120;
const MAX_JARS_LISTED: usize = 6;
const MAX_CLASSES_LISTED: usize = 3;

/// The loader of this name. `null` is bootstrap, as in Java.
pub fn loader(world: &World, typed: &str) -> Result<LoaderId, SandboxError> {
    let named = if typed == "null" { Ok(BOOTSTRAP) } else { world.loader_named(typed) };
    named.map_err(|_| SandboxError::NoLoader(typed.to_owned()))
}

pub fn loader_name(world: &World, typed: &str) -> Result<String, SandboxError> {
    Ok(world.loaders[loader(world, typed)?].name.clone())
}

/// The jars and folders that are not the JDK's.
pub fn own_roots(world: &World) -> impl Iterator<Item = (RootId, &PlacedRoot)> {
    world.roots.iter_enumerated().filter(|(_, placed)| !placed.in_jdk && !placed.is_missing_as_usual())
}

/// The path of a root in the scenario. `None` for one that is inside an archive.
pub fn path_of(placed: &PlacedRoot) -> Option<String> {
    let path = placed.root.source.path().filter(|path| path.text().into_owned() == placed.root.source.to_string())?;
    Some(path.strip_prefix(MOUNT).ok()?.text().into_owned())
}

/// The path of the jar or folder of this name, if there is one.
pub fn root(world: &World, typed: &str) -> Result<Option<String>, SandboxError> {
    let wanted = typed.trim_end_matches('/').to_lowercase();
    let paths: Vec<String> = own_roots(world).filter_map(|(_, placed)| path_of(placed)).collect();
    let exact = paths.iter().find(|path| path.to_lowercase() == wanted).cloned();
    let ending = paths.into_iter().filter(|path| path.to_lowercase().ends_with(&format!("/{wanted}")));
    if exact.is_some() { Ok(exact) } else { only(typed, ending.collect()) }
}

fn only(typed: &str, mut meanings: Vec<String>) -> Result<Option<String>, SandboxError> {
    meanings.sort();
    meanings.dedup();
    match &meanings[..] {
        [one, other, ..] => {
            Err(SandboxError::Ambiguous { typed: typed.to_owned(), meanings: [one.clone(), other.clone()] })
        }
        _ => Ok(meanings.pop()),
    }
}

fn names_in(placed: &PlacedRoot) -> impl Iterator<Item = Name> {
    let files = placed.listing.iter().flat_map(|listing| listing.ids().map(move |id| listing.name(id)));
    files.filter(|file| !file.ends_with('/') && *file != "module-info.class").map(Name::of_file)
}

/// The classes and resources of the JDK, or those of all other roots.
pub fn all(world: &World, in_jdk: bool) -> impl Iterator<Item = Name> {
    world.roots.iter().filter(move |placed| placed.in_jdk == in_jdk).flat_map(names_in)
}

/// The full name of the class or resource with this simple name, in the JDK or outside it.
fn expanded(world: &World, typed: &str, in_jdk: bool) -> Result<Option<String>, SandboxError> {
    let meanings = all(world, in_jdk).filter(|name| simple_name(&name.path) == typed);
    only(typed, meanings.map(|name| name.to_string()).collect())
}

/// The name that is meant where the JDK's classes are not: `Date` is then a new class, and not `java.util.Date`.
pub fn own_name(world: &World, typed: &str) -> Result<Name, SandboxError> {
    let as_typed = interpret(world, typed, None);
    if !copies(world, as_typed.kind, &as_typed.path).is_empty() {
        return Ok(as_typed);
    }
    Ok(expanded(world, typed, false)?.map_or(as_typed, |full| interpret(world, &full, None)))
}

/// The name that is meant. It need not exist.
pub fn any_name(world: &World, typed: &str) -> Result<Name, SandboxError> {
    let own = own_name(world, typed)?;
    if !copies(world, own.kind, &own.path).is_empty() {
        return Ok(own);
    }
    Ok(expanded(world, typed, true)?.map_or(own, |full| interpret(world, &full, None)))
}

fn checked(typed: &str, is_valid: bool) -> Result<String, SandboxError> {
    match is_valid && typed.len() <= MAX_NAME_LENGTH && !KEYWORDS.contains(&typed) {
        true => Ok(typed.to_owned()),
        false => Err(SandboxError::InvalidName(typed.to_owned())),
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
}

/// A name for a new loader, thread or jar.
pub fn new_word(typed: &str) -> Result<String, SandboxError> {
    checked(typed, is_word(typed))
}

pub fn new_resource(typed: &str) -> Result<String, SandboxError> {
    checked(typed, typed.split('/').all(is_word) && !typed.ends_with(".class"))
}

/// The binary name of a class, if Java allows it.
pub fn valid_class(name: &Name) -> Result<String, SandboxError> {
    let is_identifier = |part: &str| {
        part.starts_with(|it: char| !it.is_numeric())
            && part.chars().all(|it| it.is_alphanumeric() || "_$".contains(it))
            && !["class", "interface"].contains(&part)
    };
    checked(&name.to_string(), name.kind == Kind::Class && name.path.split('/').all(is_identifier))
}

/// The classes in each jar, as a sentence. With many jars, it lists those of the lowest loaders.
pub fn contents(world: &World) -> Option<String> {
    let mut listed: Vec<String> = Vec::new();
    for (_, placed) in own_roots(world) {
        let classes = names_in(placed).filter(|name| name.kind == Kind::Class);
        let classes: Vec<String> = classes.map(|name| simple_name(&name.path).to_owned()).collect();
        let entry = format!("`{}`: {}.", placed.label, some_of(&classes, MAX_CLASSES_LISTED));
        if !classes.is_empty() && !listed.contains(&entry) {
            listed.push(entry);
        }
    }
    (!listed.is_empty()).then(|| listed[listed.len().saturating_sub(MAX_JARS_LISTED)..].join(" "))
}
