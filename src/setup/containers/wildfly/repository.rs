//! The modules on the module path, through its layers, overlays and add-ons.

use super::module::{self, Dependency, Module, Supplier, items};
use crate::files::{Links, Next};
use crate::model::{Extent, FileError, Opener, Origin, Root, Spec};
use crate::setup::config::properties;
use crate::setup::config::xml::Element;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const DESCRIPTOR: &str = "module.xml";
/// Descriptors of these versions depend on the whole of Java SE without saying so.
const EARLY_SCHEMAS: [&str; 7] = ["1.0", "1.1", "1.2", "1.3", "1.5", "1.6", "1.7"];

#[derive(Default)]
pub struct Repository {
    /// Sorted by name.
    pub modules: Vec<Module>,
    /// The name that each alias stands for.
    pub aliases: BTreeMap<String, String>,
    /// False if a descriptor could not be read.
    pub is_complete: bool,
}

enum Descriptor {
    Module(Module),
    Alias(String),
    Absent,
}

impl Repository {
    pub fn read(host: &Host, launch: &Launch, module_path: &[PathBuf], spec: &mut Spec) -> Self {
        let folders = module_path.iter().flat_map(|folder| layers(host, folder));
        let mut names = BTreeSet::new();
        // The first folder that has a module hides it in all later ones.
        let mut files: Vec<(String, PathBuf)> = folders
            .flat_map(|folder| descriptors(host, &folder))
            .filter(|(name, _)| names.insert(name.clone()))
            .collect();
        files.sort();
        let release = spec.release();
        let read: Vec<_> = files.par_iter().map(|(name, file)| describe(host, launch, release, name, file)).collect();

        let mut repository = Self { is_complete: host.disk().denied().is_empty(), ..Self::default() };
        for ((name, _), descriptor) in files.into_iter().zip(read) {
            match descriptor {
                Ok(Descriptor::Module(module)) => repository.modules.push(module),
                Ok(Descriptor::Alias(target)) => drop(repository.aliases.insert(name, target)),
                Ok(Descriptor::Absent) => {}
                Err(error) => {
                    repository.is_complete = false;
                    spec.notice(error.doubt().limited_to(Extent::Misses));
                    let unknown = Dependency::new(Supplier::Unknown, module::ALL.clone(), Some(module::ALL.clone()));
                    repository.modules.push(Module { name, dependencies: vec![unknown], ..Module::default() });
                }
            }
        }
        repository
    }

    pub fn module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name == name)
    }
}

/// The folders that one entry of the module path stands for, in the order of the search.
fn layers(host: &Host, top: &Path) -> Vec<PathBuf> {
    let settings = properties::read(host, &top.join("layers.conf")).unwrap_or_default();
    let mut names: Vec<&str> = settings.get("layers").map_or("", String::as_str).split(',').map(str::trim).collect();
    names.retain(|name| !name.is_empty());
    if !names.contains(&"base") {
        names.push("base");
    }
    let layers = names.iter().map(|name| top.join("system/layers").join(name));
    let with_overlays = |layer: PathBuf| {
        let overlays = layer.join(".overlays");
        let list = host.text(&overlays.join(".overlays")).unwrap_or_default();
        let patches = list.lines().map(str::trim).filter(|name| !name.is_empty()).map(|name| overlays.join(name));
        patches.chain([layer]).collect::<Vec<_>>()
    };
    let others = layers.chain(host.children(&top.join("system/add-ons"))).flat_map(with_overlays);
    [top.to_owned()].into_iter().chain(others).collect()
}

/// Each descriptor below a folder, with the name under which it is found there.
fn descriptors(host: &Host, top: &Path) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    let visit = |path: &Path, _| {
        let below = path.strip_prefix(top).unwrap_or(path);
        if ["system/layers", "system/add-ons", ".overlays"].iter().any(|other| below == Path::new(other)) {
            return Next::Skip;
        }
        let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
        if let [name @ .., slot, _] = &parts[..]
            && file_name(path) == DESCRIPTOR
        {
            found.push((module::canonical_name(&name.join("."), Some(slot)), path.to_owned()));
        }
        Next::Continue
    };
    // What may not be read is remembered by `Files::denied`.
    drop(host.disk().walk(top, Links::Follow, visit));
    found
}

fn describe(
    host: &Host,
    launch: &Launch,
    release: Option<u16>,
    name: &str,
    file: &Path,
) -> Result<Descriptor, FileError> {
    let text = host.text(file)?;
    let element = Element::parse(&text, None).map_err(|fault| fault.of(file))?;
    match (element.name.as_str(), element.get("target-name")) {
        ("module", _) => {}
        (_, Some(target)) => return Ok(Descriptor::Alias(module::canonical_name(target, element.get("target-slot")))),
        _ => return Ok(Descriptor::Absent),
    }
    let mut described = Module { name: name.to_owned(), ..Module::default() };
    let is_early = EARLY_SCHEMAS.iter().any(|version| text.contains(&format!("\"urn:jboss:module:{version}\"")));
    let implied = if is_early { &["java.base", "java.se", "jdk.unsupported"][..] } else { &["java.base"] };
    described.dependencies.extend(implied.iter().map(|name| Dependency::on_module(name, false, false)));
    described.dependencies.push(Dependency::own(match module::rules_in(&element, "exports") {
        rules if rules.is_empty() => module::ALL.clone(),
        rules => module::filter(rules, true),
    }));
    described.dependencies.extend(items(&element, "dependencies").filter_map(Dependency::of_element));

    for resource in items(&element, "resources").filter(|resource| conditions_hold(resource, launch, release)) {
        let path = match resource.name.as_str() {
            "resource-root" => resource.get("path").map(|path| file.with_file_name("").join(path)),
            "artifact" => resource.get("name").and_then(|name| maven_artifact(host, launch, name)),
            _ => None,
        };
        let Some(path) = path else { continue };
        let root = Root::new(host.source_as_named(&path), Origin::layout(DESCRIPTOR)).opened_by(Opener::Container);
        let rules = module::rules_in(resource, "filter");
        described.root_filters.extend((!rules.is_empty()).then(|| (root.source.clone(), module::filter(rules, true))));
        described.roots.push(Root { is_platform: true, ..root });
    }
    Ok(Descriptor::Module(described))
}

fn conditions_hold(resource: &Element, launch: &Launch, release: Option<u16>) -> bool {
    let java = release.map(|release| if release == 8 { "1.8".to_owned() } else { release.to_string() });
    items(resource, "conditions").all(|condition| {
        let value = match condition.get("name") {
            Some("java.specification.version") => java.as_deref(),
            name => name.and_then(|name| launch.property(name)),
        };
        (value == condition.get("value")) == (condition.name == "property-equal")
    })
}

/// Where the local Maven repository has `group:name:version[:classifier]`.
fn maven_artifact(host: &Host, launch: &Launch, coordinates: &str) -> Option<PathBuf> {
    let [group, name, version, classifier @ ..] = &coordinates.split(':').collect::<Vec<_>>()[..] else { return None };
    let named = ["maven.repo.local", "local.maven.repo.path"].iter().find_map(|name| launch.property(name));
    let usual = || host.path(host.home().unwrap_or(Path::new("/"))).join(".m2/repository");
    let file = [&[*name, *version][..], classifier].concat().join("-") + ".jar";
    Some(
        named
            .map_or_else(usual, |folder| host.path(folder))
            .join(group.replace('.', "/"))
            .join(name)
            .join(version)
            .join(file),
    )
}
