//! A Spark home: the driver's class path, and the loader of the user's jars.

use crate::model::{
    APP, Extent, LayoutRule, MainClass, NamedBy, Notice, NoticeDetail, NoticeKind, Order, Origin, PathText, Policy,
    Root, Setting, Source, Spec, Version,
};
use crate::setup::class_path;
use crate::setup::config::batch;
use crate::setup::config::glob;
use crate::setup::config::properties::{self, Properties};
use crate::setup::config::shell::{self, Role};
use crate::setup::container::{Container, Loaders};
use crate::setup::conventions::Conventions;
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name, unreadable};
use crate::setup::launch::Launch;
use crate::source::url;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["spark"],
    is_at: |host, home| {
        ["spark-core", "spark-launcher"].iter().any(|jar| host.child_starting(&home.join("jars"), jar).is_some())
    },
    launch,
    loaders: Some(Loaders { is_main: |main| Process::of(main).is_some(), add }),
};

const VARIABLES: [(&str, Role); 4] = [
    ("HADOOP_CONF_DIR", Role::ClassPath),
    ("YARN_CONF_DIR", Role::ClassPath),
    ("SPARK_DIST_CLASSPATH", Role::ClassPath),
    ("JAVA_HOME", Role::JdkHome),
];
const SWITCHES: [&str; 4] = ["--verbose", "-v", "--supervise", "--load-spark-defaults"];

/// Spark's own main classes. Any other is the user's, whatever its package.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Process {
    Submit,
    /// The driver on a standalone cluster.
    DriverWrapper,
    /// The driver on YARN.
    ApplicationMaster,
    Executor,
    Daemon,
}

impl Process {
    fn of(main: &str) -> Option<Self> {
        Some(match main.strip_prefix("org/apache/spark/")? {
            "deploy/SparkSubmit" => Self::Submit,
            "deploy/worker/DriverWrapper" => Self::DriverWrapper,
            "deploy/yarn/ApplicationMaster" => Self::ApplicationMaster,
            "executor/CoarseGrainedExecutorBackend"
            | "executor/YarnCoarseGrainedExecutorBackend"
            | "scheduler/cluster/k8s/KubernetesExecutorBackend" => Self::Executor,
            "deploy/master/Master"
            | "deploy/worker/Worker"
            | "deploy/history/HistoryServer"
            | "deploy/yarn/ExecutorLauncher" => Self::Daemon,
            _ => return None,
        })
    }
}

fn launch(host: &mut Host, home: &Path) -> Result<Launch, SetupError> {
    let home = host.disk().canonical(home);
    host.set_variable("SPARK_HOME", &home);
    let (mut launch, conf) = (Launch::default(), conf_folder(host));
    let inherited_jdk = host.variable("JAVA_HOME").map(str::to_owned);
    if host.conventions == Conventions::Windows {
        let [script, for_unix] =
            ["spark-env.cmd", "spark-env.sh"].map(|name| Some(conf.join(name)).filter(|it| !host.is_absent(it)));
        launch.notices.extend(batch::call_instead_of(host, script, for_unix));
    } else {
        launch.notices.extend(shell::source(host, &conf.join("spark-env.sh"), &VARIABLES));
    }
    if let Some(jdk) = host.variable("JAVA_HOME").filter(|&jdk| Some(jdk) != inherited_jdk.as_deref()) {
        launch.use_jdk(host, "JAVA_HOME", jdk);
    }
    let mut settings = read_settings(host, &conf.join("spark-defaults.conf"), &mut launch.notices);
    settings.extend(host.request.settings.clone());
    let setting = |name| settings.get(name).map(String::as_str);
    launch.apply_all(host, setting("spark.driver.extraJavaOptions"));

    launch.class_path =
        class_path::expand_named(host, setting("spark.driver.extraClassPath"), "spark.driver.extraClassPath");
    launch.class_path.extend(
        host.disk().is_folder(&conf).then(|| Root::new(host.source(&conf), Origin::Layout(LayoutRule::SparkConf))),
    );
    let folder = home.join("jars");
    let mut jars =
        class_path::wildcard(host, &folder, &Origin::layout("jars/*")).map_err(|error| unreadable(&folder, error))?;
    if version_of(&jars).is_some_and(|version| Version::parse(&version).major() >= 4) {
        let is_logging_api = |jar: &mut Root| jar.source.file_name().starts_with("slf4j-api-");
        let first = jars.extract_if(.., is_logging_api);
        launch.class_path.extend(first.map(|jar| Root::new(jar.source, Origin::Layout(LayoutRule::PutFirstBySpark))));
    }
    launch.class_path.extend(jars);
    for (name, _) in VARIABLES.iter().filter(|(_, role)| *role == Role::ClassPath) {
        launch.class_path.extend(class_path::expand_named(host, host.variable(name), name));
    }
    Ok(launch)
}

fn conf_folder(host: &Host) -> PathBuf {
    let in_home = || host.path(host.variable("SPARK_HOME").unwrap_or(".")).join("conf");
    host.variable("SPARK_CONF_DIR").map_or_else(in_home, |conf| host.path(conf))
}

fn version_of(class_path: &[Root]) -> Option<String> {
    let core = class_path.iter().map(|root| root.source.file_name()).find(|name| name.starts_with("spark-core"))?;
    Some(core.strip_suffix(".jar")?.splitn(3, '-').nth(2)?.to_owned())
}

fn read_settings(host: &Host, file: &Path, notices: &mut Vec<Notice>) -> Properties {
    let settings = properties::read(host, file).unwrap_or_else(|error| {
        notices.extend((!host.is_absent(file)).then(|| error.doubt()));
        Properties::new()
    });
    settings.into_iter().map(|(key, value)| (key, value.trim().to_owned())).collect()
}

/// What a process was asked to run.
#[derive(Default)]
struct Job {
    /// Spark's settings, and the options that have none under their own names.
    settings: Properties,
    jar: Option<String>,
    notices: Vec<Notice>,
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    spec.title = format!("Spark {}", version_of(&launch.class_path).unwrap_or_default()).trim_end().to_owned();
    mark_platform(launch, spec);
    let process = Process::of(launch.main_class());
    let Job { mut settings, jar, notices } = Job::of(host, launch, process);
    settings.extend(host.request.settings.clone());
    notices.into_iter().for_each(|notice| spec.notice(notice));

    let given = host.jobs()?.into_iter().map(|job| host.source(&job));
    let mut sources: Vec<Source> = given.chain(jar.iter().flat_map(|jar| sources_of(host, jar))).collect();
    let application = sources.first().cloned();
    sources.extend(
        settings.get("spark.jars").into_iter().flat_map(|list| split_list(list)).flat_map(|jar| sources_of(host, jar)),
    );
    if !sources.is_empty() {
        let setting = if process == Some(Process::Executor) {
            "spark.executor.userClassPathFirst"
        } else {
            "spark.driver.userClassPathFirst"
        };
        let is_user_first = settings.get(setting).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let policy = if is_user_first { Policy::SparkUserFirst } else { Policy::ParentFirst };
        let roots = sources.into_iter().map(|source| Root::new(source, Origin::Job)).collect();
        let loader = spec.add_loader("job", APP, policy, roots);
        spec.initiators = vec![loader];
        match settings.get("--class") {
            Some(class) => spec.mains.push(MainClass::new(class, NamedBy::Setting("--class".into()), loader)),
            None => spec.job_mains.extend(application.and_then(|jar| host.class_in_header(&jar, "Main-Class", loader))),
        }
    }
    let fetched = match process {
        Some(Process::Executor) => Some((NoticeKind::OwnLoaders, Setting::ExecutorJars)),
        Some(Process::ApplicationMaster) => None,
        _ => settings
            .get("spark.jars.packages")
            .map(|_| (NoticeKind::option("spark.jars.packages"), "spark.jars.packages".into())),
    };
    if let Some((kind, jars)) = fetched {
        let initiator = spec.initiators[0];
        let extent = if spec.loaders[initiator].policy.is_child_first() { Extent::Path } else { Extent::Misses };
        spec.notice(kind.doubt(NoticeDetail::FetchedAtRunTime(jars)).on(initiator).limited_to(extent));
    }
    Ok(())
}

/// Spark's own jars and the Hadoop behind them. What comes before is the user's `extraClassPath`.
fn mark_platform(launch: &Launch, spec: &mut Spec) {
    let Some(core) = launch.root_starting("spark-core") else { return };
    let folder = |root: &Root| root.source.path().and_then(Path::parent).map(Path::to_owned);
    let is_beside_core =
        |root: &Root| folder(root) == folder(core) || (root.order == core.order && root.order != Order::Fixed);
    let own: Vec<&Source> =
        launch.class_path.iter().skip_while(|root| !is_beside_core(root)).map(|root| &root.source).collect();
    spec.mark_platform(|loader, root| loader == APP && own.contains(&&root.source));
}

impl Job {
    fn of(host: &Host, launch: &Launch, process: Option<Process>) -> Self {
        let mut job = Self::default();
        match process {
            None | Some(Process::Submit) => job.read_submission(host, launch),
            Some(Process::ApplicationMaster) => job.read_yarn_container(host, launch),
            Some(Process::DriverWrapper) => {
                job.settings = launch.properties.clone();
                job.jar = launch.arguments.get(1).cloned();
                job.settings.extend(launch.arguments.get(2).map(|class| ("--class".to_owned(), class.clone())));
                // The worker has copied the application's own jar already.
                let own = job.jar.as_deref().map(|jar| file_name(Path::new(jar)));
                job.settings.entry("spark.jars".into()).and_modify(|list| {
                    *list = split_list(list)
                        .filter(|jar| Some(file_name(Path::new(jar))) != own)
                        .collect::<Vec<_>>()
                        .join(",");
                });
            }
            Some(Process::Executor | Process::Daemon) => {}
        }
        job
    }

    fn read_submission(&mut self, host: &Host, launch: &Launch) {
        let mut given = launch.properties.clone();
        self.jar = read_submit_arguments(&launch.arguments, &mut given);
        let own_file = given.get("--properties-file").map(|file| host.path(file));
        if own_file.is_none() || given.contains_key("--load-spark-defaults") {
            self.settings = read_settings(host, &conf_folder(host).join("spark-defaults.conf"), &mut self.notices);
        }
        self.settings.extend(own_file.map(|file| read_settings(host, &file, &mut self.notices)).unwrap_or_default());
        self.settings.extend(given);
    }

    /// YARN has put the jars in the working folder, but for those that every node has.
    fn read_yarn_container(&mut self, host: &Host, launch: &Launch) {
        if let Some(file) = launch.argument_after(&["--properties-file"]) {
            self.settings = read_settings(host, &host.path(file), &mut self.notices);
        }
        self.settings.extend(launch.argument_after(&["--class"]).map(|class| ("--class".to_owned(), class.to_owned())));
        self.jar = match self.settings.get("spark.yarn.user.jar") {
            Some(jar) if url::scheme(jar) == Some("local") => Some(jar.clone()),
            _ => Some("__app__.jar".to_owned()).filter(|jar| !host.is_absent(&host.path(jar))),
        };
        let secondary = self.settings.get("spark.yarn.secondary.jars").cloned().unwrap_or_default();
        self.settings.insert("spark.jars".into(), secondary);
    }
}

fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|jar| !jar.is_empty())
}

fn sources_of(host: &Host, jar: &str) -> Vec<Source> {
    let path = match url::scheme(jar) {
        None => jar.to_owned(),
        Some("file") => url::to_path(jar, &host.folder).text().into_owned(),
        Some("local") => return vec![host.source(&url::to_path(jar, &host.folder))],
        Some(_) => return vec![Source::remote(jar)],
    };
    // Spark takes a `?` for the start of a query, and not for a wildcard.
    let path = path.split('?').next().unwrap_or(&path);
    if !glob::is_pattern(path) {
        return vec![host.source(&host.path(path))];
    }
    let files = glob::matching(host, &host.folder, path).into_iter().filter(|file| !host.disk().is_folder(file));
    files.map(|file| host.source(&file)).collect()
}

/// Gives the application's jar.
fn read_submit_arguments(arguments: &[String], settings: &mut Properties) -> Option<String> {
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            return Some(word.clone()).filter(|resource| resource.ends_with(".jar"));
        }
        let (option, value) = match word.split_once('=') {
            _ if SWITCHES.contains(&word.as_str()) => (word.as_str(), ""),
            Some(joined) => joined,
            None => (word.as_str(), words.next()?.as_str()),
        };
        let (key, value) = match option {
            "--conf" | "-c" => value.split_once('=')?,
            "--jars" => ("spark.jars", value),
            "--packages" => ("spark.jars.packages", value),
            _ => (option, value),
        };
        settings.insert(key.to_owned(), value.trim().to_owned());
    }
    None
}
