//! Every kind of target. One more is a file here and a line in `CONTAINERS`.

mod boot;
mod connect;
mod distribution;
mod ear;
mod flink;
mod jetty;
pub mod jpackage;
pub mod plain;
mod plexus;
pub mod quarkus;
mod spark;
mod tomcat;
mod toml_graph;
mod toml_tree;
mod unmodelled;
pub mod wildfly;

pub(super) use tomcat::context_path;

use super::container::Container;
use super::error::SetupError;
use super::host::Host;
use super::launch::Launch;
use super::{jvm, own_loaders, unplaced};
use crate::model::Spec;
use std::path::Path;

/// The first that recognises a path takes it.
static CONTAINERS: [Container; 16] = [
    toml_tree::CONTAINER,
    ear::CONTAINER,
    boot::CONTAINER,
    tomcat::SERVER,
    tomcat::LONE_WAR,
    jetty::CONTAINER,
    spark::CONTAINER,
    flink::CONTAINER,
    plexus::CONTAINER,
    connect::CONTAINER,
    wildfly::CONTAINER,
    quarkus::CONTAINER,
    jpackage::CONTAINER,
    unmodelled::CONTAINER,
    distribution::CONTAINER,
    plain::CONTAINER,
];

/// What `--as` takes: the name of each container, with its aliases.
pub fn kinds() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    CONTAINERS.iter().map(|container| (container.names[0], &container.names[1..]))
}

/// The container that `--as` names, else the one that is at `path`. `None` for plain jars and classes.
pub fn at(host: &Host, path: &Path) -> Option<&'static Container> {
    CONTAINERS.iter().find(|container| match &host.request.kind {
        Some(kind) => container.names.iter().any(|name| name.eq_ignore_ascii_case(kind)),
        None => (container.is_at)(host, path),
    })
}

/// Whether a JVM with this main class runs a container, which reads settings of its own.
pub fn runs_one(main: &str) -> bool {
    CONTAINERS.iter().filter_map(|container| container.loaders.as_ref()).any(|loaders| (loaders.is_main)(main))
}

pub fn open(host: &Host, path: &Path) -> Result<Spec, SetupError> {
    open_with(host, path, |_, _| {})
}

/// `adjust` adds what the container's start script was given.
pub fn open_with(host: &Host, path: &Path, adjust: impl FnOnce(&mut Host, &mut Launch)) -> Result<Spec, SetupError> {
    let container = at(host, path).unwrap_or(&plain::CONTAINER);
    let mut host = host.clone();
    let mut launch = (container.launch)(&mut host, path)?;
    adjust(&mut host, &mut launch);
    launch.target.get_or_insert_with(|| host.disk().canonical(path));
    assemble(&host, launch, Some(container))
}

/// The JVM of a launch, and the loaders that its main class goes on to make.
pub fn start(host: &Host, launch: Launch) -> Result<Spec, SetupError> {
    assemble(host, launch, None)
}

fn assemble(host: &Host, mut launch: Launch, opened: Option<&Container>) -> Result<Spec, SetupError> {
    launch.properties.extend(host.request.settings.clone());
    let mut spec = jvm::assemble(host, &launch)?;
    let main = spec.mains.first().map_or("", |main| &main.class);
    let runs = |container: &&Container| container.loaders.as_ref().is_some_and(|loaders| (loaders.is_main)(main));
    let container = opened.filter(|container| container.loaders.is_some()).or_else(|| CONTAINERS.iter().find(runs));
    match container {
        Some(Container { names, loaders: Some(loaders), .. }) => {
            spec.container = Some(names[0].to_owned());
            if opened.is_none_or(|opened| opened.names != *names) {
                // What was opened is only a script or a jar that leads to this container.
                launch.target = None;
            }
            (loaders.add)(host, &launch, &mut spec)?;
        }
        _ => {
            own_loaders::admit(host, &launch, &mut spec);
            let home = launch.target.as_deref().unwrap_or(&host.folder);
            if opened.is_some_and(|opened| opened.names == distribution::CONTAINER.names) {
                unplaced::add_other_folders(host, home, &mut spec);
            }
            unplaced::add(host, launch.unplaced.clone(), &unplaced::found_below(home), &mut spec);
        }
    }
    super::framework_properties::add(host, &launch, &mut spec);
    Ok(spec)
}
