//! A loader tree written by hand, in `classwalk.toml`.

use super::toml_graph::{self, Edges};
use crate::model::{
    APP, FileFault, ModuleSystem, NoticeDetail, NoticeKind, Origin, PLATFORM, Policy, Root, Routing, Spec,
    TomcatVersion, Unset,
};
use crate::setup::class_path;
use crate::setup::container::{Container, Loaders};
use crate::setup::error::{SetupError, TreeFault};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::request::JdkChoice;
use crate::source::url;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub const CONTAINER: Container = Container {
    names: &["toml"],
    is_at: |_, path| file_name(path).to_lowercase().ends_with(".toml"),
    launch,
    loaders: Some(Loaders { is_main: |_| false, add }),
};

const FORMAT: u32 = 1;
/// The release whose rules the policy `tomcat` follows.
const TOMCAT: TomcatVersion = (10, 1, 0);

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Tree {
    #[serde(rename = "format")]
    _format: Option<u32>,
    jdk: Option<String>,
    #[serde(default)]
    class_path: Vec<String>,
    #[serde(default)]
    boot_class_path: Vec<String>,
    #[serde(default, rename = "loader")]
    loaders: Vec<Custom>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Custom {
    name: String,
    parent: Option<String>,
    policy: Option<String>,
    #[serde(default)]
    parent_first: Vec<String>,
    #[serde(default)]
    roots: Vec<String>,
    delegate: Option<bool>,
    #[serde(default)]
    imports: BTreeMap<String, String>,
    #[serde(default)]
    dependencies: Vec<String>,
    own_first: Option<bool>,
}

fn read(host: &Host, file: &Path) -> Result<Tree, SetupError> {
    let tree = crate::source::parse_versioned_toml(&host.text(file)?, FORMAT);
    Ok(tree.map_err(|cause| FileFault::Malformed { line: None, cause: cause.to_string() }.of(file))?)
}

fn launch(host: &mut Host, file: &Path) -> Result<Launch, SetupError> {
    let tree = read(host, file)?;
    host.folder = file.parent().unwrap_or(file).to_owned();
    let mut launch = Launch::of_roots(roots(host, &tree.class_path, "class-path"));
    launch.target = Some(file.to_owned());
    launch.boot.append.clone_from(&tree.boot_class_path);
    match tree.jdk.as_deref() {
        Some("none") if host.jdk == JdkChoice::Automatic => host.jdk = JdkChoice::None,
        home => launch.jdk_home = home.map(|home| host.path(home)),
    }
    if tree.class_path.is_empty() && tree.loaders.is_empty() {
        let what = NoticeDetail::SetsNothing { file: file.to_owned(), settings: Unset::PathAndLoaders };
        launch.notices.push(NoticeKind::file(file).remark(what));
    }
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let file = launch.target.clone().unwrap_or_default();
    add_loaders(host, &read(host, &file)?.loaders, spec).map_err(|fault| SetupError::Tree(file, fault))?;
    // The user's own tree has no platform.
    spec.container = None;
    let is_leaf = |id: &crate::model::LoaderId| spec.loaders.iter().all(|loader| loader.parent != Some(*id));
    let leaves: Vec<_> = spec.loaders_from(APP + 1).filter(is_leaf).collect();
    spec.initiators = if leaves.is_empty() { vec![APP] } else { leaves };
    Ok(())
}

/// A parent may be written after its child.
fn add_loaders(host: &Host, loaders: &[Custom], spec: &mut Spec) -> Result<(), TreeFault> {
    let mut waiting: Vec<&Custom> = loaders.iter().collect();
    while let Some(first) = waiting.first() {
        let parent_of = |loader: &Custom| match loader.parent.as_deref().unwrap_or("app").to_lowercase().as_str() {
            "platform" | "extension" => Some(PLATFORM),
            name => spec.loader_named(name),
        };
        let Some((at, parent)) = waiting.iter().enumerate().find_map(|(at, loader)| Some((at, parent_of(loader)?)))
        else {
            let is_declared = |loader: &Custom| loaders.iter().any(|other| Some(&other.name) == loader.parent.as_ref());
            return Err(match waiting.iter().find(|loader| !is_declared(loader)) {
                Some(orphan) => TreeFault::UnknownParent {
                    loader: orphan.name.clone(),
                    parent: orphan.parent.clone().unwrap_or_default(),
                },
                None => TreeFault::Cycle(first.name.clone()),
            });
        };
        let loader = waiting.remove(at);
        if spec.loader_named(&loader.name).is_some() || ["platform", "extension", ""].contains(&loader.name.as_str()) {
            return Err(TreeFault::NameTaken(loader.name.clone()));
        }
        spec.add_loader(&loader.name, parent, policy(loader)?, roots(host, &loader.roots, "roots"));
    }
    for loader in loaders {
        let is_a_graph = |&id: &crate::model::LoaderId| spec.loaders[id].policy.routing().is_some();
        let Some(id) = spec.loader_named(&loader.name).filter(is_a_graph) else { continue };
        let is_own_first = loader.own_first == Some(true);
        let edges = Edges { imports: &loader.imports, dependencies: &loader.dependencies, is_own_first };
        spec.loaders[id].policy = Policy::Graph(Arc::new(toml_graph::routing(spec, id, &edges)?));
    }
    Ok(())
}

fn policy(loader: &Custom) -> Result<Policy, TreeFault> {
    let written = loader.policy.as_deref().unwrap_or("parent-first");
    let name = written.trim().to_lowercase().replace(['_', ' '], "-");
    let keys = [
        ("delegate", "tomcat", loader.delegate.is_some()),
        ("imports", "graph", !loader.imports.is_empty()),
        ("dependencies", "graph", !loader.dependencies.is_empty()),
        ("own-first", "graph", loader.own_first.is_some()),
    ];
    if let Some(&(key, policy, _)) = keys.iter().find(|(_, policy, is_set)| *is_set && *policy != name) {
        return Err(TreeFault::MisplacedKey { loader: loader.name.clone(), key, policy });
    }
    match name.as_str() {
        "tomcat" => Ok(Policy::Webapp { tomcat: TOMCAT, delegate: loader.delegate == Some(true) }),
        // It gets its routes once all loaders exist.
        "graph" => Ok(Policy::Graph(Arc::new(Routing::new(ModuleSystem::Written, Vec::new())))),
        "parent-first" => Ok(Policy::ParentFirst),
        "child-first" => {
            let prefixes = loader.parent_first.iter().map(|prefix| prefix.trim_end_matches('*').replace('.', "/"));
            Ok(Policy::ChildFirst { parent_first: prefixes.collect() })
        }
        _ => Err(TreeFault::UnknownPolicy { loader: loader.name.clone(), policy: written.to_owned() }),
    }
}

fn roots(host: &Host, entries: &[String], why: &str) -> Vec<Root> {
    let of_entry = |entry: &String| match url::scheme(entry) {
        Some(scheme) if ["file", "jar", "http", "https"].contains(&scheme) => {
            vec![Root::new(url::to_source(entry, &host.folder), Origin::given(why))]
        }
        _ => class_path::element_roots(host, &entry.replace('\\', "/"), why),
    };
    entries.iter().flat_map(of_entry).collect()
}
