//! A Kafka Connect worker: Kafka's own jars, and a loader for each plugin on `plugin.path`.

use crate::files::Links;
use crate::model::{
    APP, Assumption, Extent, LayoutRule, MainClass, NamedBy, NoticeDetail, NoticeKind, Origin, PathText, Policy, Root,
    Source, Spec,
};
use crate::setup::class_path;
use crate::setup::config::properties;
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name, is_archive_name};
use crate::setup::launch::Launch;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["kafka-connect", "connect"],
    is_at,
    launch,
    loaders: Some(Loaders { is_main: |main| main == DISTRIBUTED || main == STANDALONE, add }),
};

const DISTRIBUTED: &str = "org/apache/kafka/connect/cli/ConnectDistributed";
const STANDALONE: &str = "org/apache/kafka/connect/cli/ConnectStandalone";
const PLUGIN_PATH: &str = "plugin.path";
const RUNTIME: &str = "connect-runtime";
const WORKER_FILES: [&str; 2] = ["config/connect-distributed.properties", "config/connect-standalone.properties"];
/// The start script leaves out the jars whose names end so.
const LEFT_OUT: [&str; 5] = ["-test.jar", "-test-sources.jar", "-src.jar", "-scaladoc.jar", "-javadoc.jar"];

/// A worker's file, or a Kafka home in which one names plugins.
fn is_at(host: &Host, path: &Path) -> bool {
    match host.disk().is_folder(path) {
        true => {
            is_home(host, path)
                && (worker_file(host, path).is_some() || host.request.settings.contains_key(PLUGIN_PATH))
        }
        false => file_name(path).ends_with(".properties") && names_plugins(host, path),
    }
}

fn is_home(host: &Host, folder: &Path) -> bool {
    host.child_starting(&folder.join("libs"), RUNTIME).is_some()
}

fn names_plugins(host: &Host, file: &Path) -> bool {
    properties::read(host, file).is_ok_and(|settings| settings.contains_key(PLUGIN_PATH))
}

fn worker_file(host: &Host, home: &Path) -> Option<PathBuf> {
    WORKER_FILES.iter().map(|file| home.join(file)).find(|file| names_plugins(host, file))
}

fn launch(host: &mut Host, target: &Path) -> Result<Launch, SetupError> {
    let target = host.disk().canonical(target);
    let file = if host.disk().is_folder(&target) { worker_file(host, &target) } else { Some(target.clone()) };
    let near = target.ancestors().take(3).map(Path::to_owned);
    let home = near.chain(host.variable("KAFKA_HOME").map(|home| host.path(home))).find(|folder| is_home(host, folder));

    let mut launch = Launch::default();
    launch.apply_all(host, host.variable("KAFKA_OPTS"));
    launch.class_path = class_path::expand_named(host, host.variable("CLASSPATH"), "CLASSPATH");
    if let Some(home) = home {
        let libs = home.join("libs");
        let mut jars = host.children(&libs);
        jars.retain(|jar| {
            let name = file_name(jar);
            name.ends_with(".jar")
                && !name.starts_with("connect-file")
                && !LEFT_OUT.iter().any(|end| name.ends_with(end))
        });
        launch.class_path.extend(class_path::sorted_by_shell(
            host,
            &libs,
            jars,
            &Origin::Layout(LayoutRule::Sorted("libs")),
        ));
        let is_standalone = file.as_deref().is_some_and(|file| file_name(file).contains("standalone"));
        launch.main =
            Some(MainClass::new(if is_standalone { STANDALONE } else { DISTRIBUTED }, NamedBy::StartScript, APP));
        // A relative `plugin.path` starts where the worker is started, which is its home in Kafka's own guide.
        host.folder = home;
    }
    launch.arguments.extend(file.map(|file| file.text().into_owned()));
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    spec.title = "Kafka Connect".into();
    match launch.root_starting(RUNTIME).map(|root| &root.source) {
        Some(runtime) => {
            spec.title += &runtime.file_name().replace(RUNTIME, "").replacen('-', " ", 1).replace(".jar", "");
            let folder = |source: &Source| source.path().and_then(Path::parent).map(Path::to_owned);
            spec.mark_platform(|loader, root| loader == APP && folder(&root.source) == folder(runtime));
        }
        None => {
            let assumption = Assumption::StockContainer { product: "Kafka Connect".into(), variable: "KAFKA_HOME" };
            spec.notice(NoticeKind::Assumed.doubt(assumption).limited_to(Extent::Misses));
            spec.provided = vec!["org/apache/kafka/", "org/slf4j/"];
        }
    }
    let mut settings = match launch.arguments.first().map(|file| properties::read(host, &host.path(file))) {
        Some(Ok(settings)) => settings,
        Some(Err(error)) => {
            spec.notice(error.fatal());
            Default::default()
        }
        None => Default::default(),
    };
    settings.extend(host.request.settings.clone());
    let first = spec.loaders.next_idx();
    for entry in settings.get(PLUGIN_PATH).into_iter().flat_map(|path| path.split(',')) {
        add_plugins(host, entry.trim(), spec);
    }
    if first < spec.loaders.len() {
        spec.initiators = spec.loaders_from(first).collect();
    }
    Ok(())
}

/// An entry is a folder of plugins, or one plugin as a jar.
fn add_plugins(host: &Host, entry: &str, spec: &mut Spec) {
    let (path, kind) = (host.path(entry), NoticeKind::option(PLUGIN_PATH));
    if entry.contains("${") {
        let what = NoticeDetail::UndefinedProperty { setting: PLUGIN_PATH.into(), entry: entry.into() };
        return spec.notice(kind.doubt(what));
    }
    if host.is_absent(&path) {
        return spec.notice(kind.remark(NoticeDetail::Absent { setting: PLUGIN_PATH.into(), path: entry.into() }));
    }
    let mut plugins = if host.disk().is_folder(&path) { host.sorted_children(&path) } else { vec![path] };
    plugins.retain(|plugin| is_archive_name(&file_name(plugin)) || host.disk().is_folder(plugin));
    for plugin in plugins {
        let short = format!("plugin:{}", file_name(&plugin));
        let name = if spec.loader_named(&short).is_none() { short } else { format!("plugin:{}", plugin.text()) };
        if spec.loader_named(&name).is_none() {
            spec.add_loader(&name, APP, Policy::ConnectPlugin, plugin_roots(host, &plugin));
        }
    }
}

/// Every archive below it, sorted by real path. Only with none is it a class folder.
fn plugin_roots(host: &Host, plugin: &Path) -> Vec<Root> {
    let files = host.descendants(plugin, Links::Follow).into_iter().filter(|file| is_archive_name(&file_name(file)));
    let mut paths: Vec<PathBuf> = files.map(|jar| host.disk().canonical(&jar)).collect();
    paths.sort_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    if paths.is_empty() {
        paths.push(plugin.to_owned());
    }
    paths.iter().map(|path| Root::new(host.source(path), Origin::layout(PLUGIN_PATH))).collect()
}
