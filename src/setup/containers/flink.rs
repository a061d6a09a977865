//! A Flink home: its class path, its plugins, and the loader of a job's jars.

use crate::files::Links;
use crate::model::{
    APP, FileError, LayoutRule, LoaderId, MainClass, NamedBy, NoticeKind, Opener, Order, Origin, Policy, Refusal, Root,
    Source, Spec, Version,
};
use crate::setup::class_path;
use crate::setup::config::properties::Properties;
use crate::setup::config::yaml;
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::source::url;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["flink"],
    is_at: |host, home| host.child_starting(&home.join("lib"), DIST).is_some(),
    launch,
    loaders: Some(Loaders { is_main, add }),
};

const DIST: &str = "flink-dist";
const CLIENT: &str = "org/apache/flink/client/cli/CliFrontend";
/// The packages of Flink's own main classes, below `org/apache/flink/`. Any other main class is the user's.
const ENTRY_PACKAGES: [&str; 10] = [
    "client/cli/",
    "container/entrypoint/",
    "kubernetes/entrypoint/",
    "kubernetes/taskmanager/",
    "runtime/entrypoint/",
    "runtime/taskexecutor/",
    "runtime/webmonitor/history/",
    "table/client/",
    "table/gateway/",
    "yarn/",
];
const LOGGING: &str = "org.slf4j;org.apache.log4j;org.apache.logging;org.apache.commons.logging;ch.qos.logback";
const JOB_PARENT_FIRST: &str = "java.;scala.;org.apache.flink.;com.esotericsoftware.kryo;org.apache.hadoop.;\
                                javax.annotation.;org.xml;javax.xml;org.apache.xerces;org.w3c;org.rocksdb.";
const PLUGIN_PARENT_FIRST: &str = "java.;org.apache.flink.;javax.annotation.";

fn is_main(main: &str) -> bool {
    let rest = main.strip_prefix("org/apache/flink/").unwrap_or_default();
    ENTRY_PACKAGES.iter().any(|package| rest.starts_with(package))
}

/// Flink's folders, and the version in the name of its own jar.
struct Home<'a> {
    host: &'a Host<'a>,
    path: PathBuf,
    version: String,
}

impl<'a> Home<'a> {
    fn of(host: &'a Host, launch: &Launch) -> Self {
        let dist = launch.root_starting(DIST).map(|root| &root.source);
        let version =
            dist.and_then(|jar| Some(jar.file_name().strip_suffix(".jar")?.splitn(3, '-').nth(2)?.to_owned()));
        let above_lib = dist.and_then(|jar| jar.path()?.ancestors().nth(2)).unwrap_or(&host.folder);
        let path = host.variable("FLINK_HOME").map_or(above_lib.to_owned(), |home| host.path(home));
        Self { host, path, version: version.unwrap_or_default() }
    }

    fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.host.variable(variable).map_or(self.path.join(usual), |folder| self.host.path(folder))
    }

    /// Before Flink 2 the older file wins where both exist.
    fn settings_file(&self) -> PathBuf {
        let conf = self.folder("FLINK_CONF_DIR", "conf");
        let older = conf.join("flink-conf.yaml");
        if Version::parse(&self.version).major() < 2 && !self.host.is_absent(&older) {
            older
        } else {
            conf.join("config.yaml")
        }
    }

    fn settings(&self) -> Result<Properties, FileError> {
        let file = self.settings_file();
        match self.host.text(&file) {
            Err(_) if self.host.is_absent(&file) => Ok(Properties::new()),
            text if file.ends_with("config.yaml") => yaml::parse(&text?).map_err(|fault| fault.of(file)),
            text => Ok(line_by_line(&text?)),
        }
    }

    /// Users add connectors and jobs to `lib`, which carry versions of their own.
    fn ships(&self, jar: &Source) -> bool {
        let name = jar.file_name();
        name.starts_with("log4j-") || (name.starts_with("flink-") && name.ends_with(&format!("-{}.jar", self.version)))
    }
}

/// As Flink reads `flink-conf.yaml`, and as its scripts read either file.
fn line_by_line(text: &str) -> Properties {
    let pairs = text.lines().filter_map(|line| line.split('#').next()?.split_once(": "));
    pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect()
}

fn launch(host: &mut Host, home: &Path) -> Result<Launch, SetupError> {
    let home = host.disk().canonical(home);
    host.set_variable("FLINK_HOME", &home);
    let (mut launch, lib, why) = (Launch::default(), home.join("lib"), Origin::Layout(LayoutRule::Sorted("lib")));
    let jars = host.descendants(&lib, Links::ToFilesOnly).into_iter().filter(|file| file_name(file).ends_with(".jar"));
    let (dists, others): (Vec<PathBuf>, _) = jars.partition(|jar| file_name(jar).starts_with(DIST));
    if dists.len() != 1 {
        launch.fatal(NoticeKind::archive(DIST), Refusal::NotExactlyOne { folder: lib.clone(), jar: DIST });
    }
    let mut roots: Vec<Root> =
        [others, dists].into_iter().flat_map(|jars| class_path::sorted_by_shell(host, &lib, jars, &why)).collect();
    for name in ["HADOOP_CLASSPATH", "HADOOP_CONF_DIR", "YARN_CONF_DIR"] {
        roots.extend(class_path::expand_named(host, host.variable(name), name));
    }
    launch.class_path = roots;

    // `add` tells what is wrong with the file.
    let home = Home::of(host, &launch);
    let mut settings = home.settings().unwrap_or_default();
    settings.extend(host.request.settings.clone());
    // The script needs a JDK before it can read nested keys.
    let flat = line_by_line(&host.text(&home.settings_file()).unwrap_or_default());
    if let Some(jdk) = host.request.settings.get("env.java.home").or(flat.get("env.java.home")) {
        launch.use_jdk(host, "env.java.home", jdk);
    }
    let options = settings.get("env.java.opts.all").or(settings.get("env.java.opts"));
    launch.apply_all(host, options.map(|options| options.trim_matches('"')));
    // The stock options are for a later Java, and come with a flag that makes Java 8 pass over them.
    launch.modules.first_option = None;
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let home = Home::of(host, launch);
    spec.title = format!("Flink {}", home.version).trim_end().to_owned();
    let mut settings = home.settings().unwrap_or_else(|error| {
        spec.notice(error.doubt());
        Properties::new()
    });
    let overrides = launch.arguments.iter().filter_map(|word| word.trim_start_matches("-D").split_once('='));
    settings
        .extend(overrides.map(|(key, value)| (key.to_owned(), value.to_owned())).chain(host.request.settings.clone()));

    add_plugins(&home, &settings, spec);
    let after_dist = launch.class_path.iter().skip_while(|root| !root.source.file_name().starts_with(DIST));
    let hadoop: Vec<&Source> = after_dist
        .map(|root| &root.source)
        .filter(|source| source.path().is_some_and(|path| !path.starts_with(&home.path)))
        .collect();
    spec.mark_platform(|loader, root| loader >= APP && (home.ships(&root.source) || hadoop.contains(&&root.source)));

    let mut jobs = host.jobs()?;
    if jobs.is_empty() {
        jobs.extend(submitted_jar(host, launch, &settings));
    }
    let mut roots: Vec<Root> = jobs.iter().flat_map(|job| job_roots(host, job)).collect();
    // The client leaves `usrlib` alone.
    if launch.main_class() != CLIENT {
        roots.extend(user_library(&home));
    }
    let class =
        launch.argument_after(&["-c", "--class", "-j", "--job-classname"]).filter(|class| !class.ends_with(".jar"));
    let class = class.or(settings.get("$internal.application.main").map(String::as_str));
    // In application mode the job may be in `lib`, with no jar of its own.
    let loader = if roots.is_empty() { APP } else { spec.add_loader("job", APP, job_policy(&settings), roots) };
    spec.initiators = vec![loader];
    match class {
        Some(class) => spec.job_mains.push(MainClass::new(class, NamedBy::CommandLine, loader)),
        None if loader != APP => add_job_mains(host, loader, !jobs.is_empty(), spec),
        None => {}
    }
    Ok(())
}

fn add_plugins(home: &Home, settings: &Properties, spec: &mut Spec) {
    let host = home.host;
    let shared = patterns(settings, "plugin.classloader", PLUGIN_PARENT_FIRST);
    let plugins = host.sorted_children(&home.folder("FLINK_PLUGINS_DIR", "plugins"));
    for plugin in plugins.iter().filter(|path| host.disk().is_folder(path)) {
        let why = Origin::Layout(LayoutRule::Sorted("plugins"));
        let jars = host.sorted_children(plugin).into_iter().filter(|file| file_name(file).ends_with(".jar"));
        let roots = jars
            .map(|jar| Root::new(host.source(&jar), why.clone()))
            .chain(host.unlistable(plugin, why.clone()))
            .collect();
        spec.add_loader(
            &format!("plugin:{}", file_name(plugin)),
            APP,
            Policy::FlinkPlugin { shared: shared.clone() },
            roots,
        );
    }
}

/// The jar that `flink run` or an application cluster was given.
fn submitted_jar(host: &Host, launch: &Launch, settings: &Properties) -> Option<PathBuf> {
    let on_command_line = launch
        .arguments
        .iter()
        .find(|word| word.ends_with(".jar") && !word.contains('=') && url::scheme(word).is_none());
    let in_settings = || {
        let first = settings.get("pipeline.jars")?.split(';').next()?;
        matches!(url::scheme(first), None | Some("file" | "local")).then(|| url::to_path(first, &host.folder))
    };
    on_command_line.map(|jar| host.path(jar)).or_else(in_settings)
}

/// Flink also extracts the jars in a job's own `lib` folder.
fn job_roots(host: &Host, job: &Path) -> Vec<Root> {
    let archive = host.disk().canonical(job);
    let mut roots = vec![Root::new(host.source(job), Origin::Job)];
    if let Ok(listing) = host.library.list_jar(&archive) {
        let names = listing
            .distinct()
            .map(|id| listing.name(id))
            .filter(|name| name.starts_with("lib/") && name.ends_with(".jar"));
        let nested = names.map(|name| Source::Nested { archive: archive.clone(), entry: name.to_owned() });
        roots.extend(nested.map(|source| Root::new(source, Origin::JobLibrary).opened_by(Opener::Container)));
    }
    roots
}

/// The jars below `usrlib`, depth first and unsorted.
fn user_library(home: &Home) -> Vec<Root> {
    let host = home.host;
    let folder = home.folder("FLINK_LIB_DIR", "lib").with_file_name("usrlib");
    let mut jars = host.descendants(&folder, Links::Follow);
    jars.retain(|file| file_name(file).ends_with(".jar"));
    let place_in_folder = |path: &Path| host.children(path.parent()?).iter().position(|child| child == path);
    jars.sort_by_cached_key(|jar| {
        let mut places: Vec<_> = jar.ancestors().take_while(|path| *path != folder).map(place_in_folder).collect();
        places.reverse();
        places
    });
    let why = Origin::layout("usrlib");
    let root = |jar: &PathBuf| Root::new(host.source(jar), why.clone()).ordered(Order::Directory(folder.clone()));
    jars.iter().map(root).chain(host.unlistable(&folder, why.clone())).collect()
}

/// From the manifests of the job's jars, or with none given, of those in `usrlib`.
fn add_job_mains(host: &Host, loader: LoaderId, has_job: bool, spec: &mut Spec) {
    let jars = spec.loaders[loader].roots.iter().filter(|root| root.why == Origin::Job || !has_job);
    let main_of = |jar: &Root| {
        ["program-class", "Main-Class"].iter().find_map(|header| host.class_in_header(&jar.source, header, loader))
    };
    spec.job_mains = jars.filter_map(main_of).collect();
}

fn job_policy(settings: &Properties) -> Policy {
    match settings.get("classloader.resolve-order") {
        Some(order) if order.eq_ignore_ascii_case("parent-first") => Policy::ParentFirst,
        _ => Policy::ChildFirst { parent_first: patterns(settings, "classloader", JOB_PARENT_FIRST) },
    }
}

fn patterns(settings: &Properties, owner: &str, stock: &str) -> Vec<String> {
    let setting = |part| settings.get(&format!("{owner}.parent-first-patterns{part}")).cloned();
    let older_name = || setting("").filter(|_| owner == "classloader");
    let default = setting(".default").or_else(older_name).unwrap_or(format!("{stock};{LOGGING}"));
    let all = format!("{default};{}", setting(".additional").unwrap_or_default());
    all.split(';')
        .map(str::trim)
        .filter(|pattern| !pattern.is_empty())
        .map(|pattern| pattern.replace('.', "/"))
        .collect()
}
