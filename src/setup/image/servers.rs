//! The start scripts of known servers. They are not evaluated: a container models each, with what it is given here.

use crate::model::{APP, Extent, Feature, MainClass, NamedBy, Notice, NoticeDetail, NoticeKind, ScriptLine, Spec};
use crate::setup::config::argfile::split_variable;
use crate::setup::config::shell::ScriptCause;
use crate::setup::config::shell::{Evaluation, Invocation, JVM_VARIABLES, Role, is_known, is_open};
use crate::setup::containers;
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name, is_archive_name};
use crate::setup::launch::Launch;
use crate::setup::request::Request;
use crate::source::url;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

struct Server {
    /// The name of its container.
    container: &'static str,
    /// The scripts in its `bin` that start it. Any other is evaluated, and usually leads to one of these.
    scripts: &'static [&'static str],
    /// What its scripts read from the environment.
    variables: &'static [(&'static str, Role)],
    read: fn(&Call, &mut Start),
}

const SERVERS: [Server; 5] = [
    Server {
        container: "tomcat",
        scripts: &["catalina.sh", "startup.sh"],
        variables: &[
            ("CATALINA_BASE", Role::Folder),
            ("CATALINA_OPTS", Role::JvmOptions),
            ("JAVA_OPTS", Role::JvmOptions),
            ("JAVA_ENDORSED_DIRS", Role::Folder),
            ("JRE_HOME", Role::JdkHome),
        ],
        read: tomcat,
    },
    Server {
        container: "jetty",
        scripts: &["jetty.sh"],
        variables: &[("JETTY_BASE", Role::Folder), ("JETTY_ARGS", Role::Folder), ("JAVA_OPTIONS", Role::JvmOptions)],
        read: jetty,
    },
    Server {
        container: "spark",
        scripts: &["spark-submit", "spark-class", "spark-shell", "spark-sql", "pyspark"],
        variables: &[
            ("SPARK_CONF_DIR", Role::Folder),
            ("SPARK_SUBMIT_OPTS", Role::JvmOptions),
            ("SPARK_DIST_CLASSPATH", Role::ClassPath),
            ("HADOOP_CONF_DIR", Role::ClassPath),
            ("YARN_CONF_DIR", Role::ClassPath),
        ],
        read: spark,
    },
    Server {
        container: "flink",
        scripts: &[
            "flink",
            "standalone-job.sh",
            "jobmanager.sh",
            "taskmanager.sh",
            "historyserver.sh",
            "start-cluster.sh",
            "sql-client.sh",
            "sql-gateway.sh",
            "kubernetes-jobmanager.sh",
            "kubernetes-taskmanager.sh",
            FLINK_CONFIGURATION_TOOL,
        ],
        variables: &[
            ("FLINK_CONF_DIR", Role::Folder),
            ("FLINK_LIB_DIR", Role::Folder),
            ("FLINK_PLUGINS_DIR", Role::Folder),
            ("FLINK_PROPERTIES", Role::Folder),
            ("FLINK_ENV_JAVA_OPTS", Role::JvmOptions),
            ("JVM_ARGS", Role::JvmOptions),
            ("HADOOP_CLASSPATH", Role::ClassPath),
            ("HADOOP_CONF_DIR", Role::ClassPath),
            ("YARN_CONF_DIR", Role::ClassPath),
        ],
        read: flink,
    },
    Server {
        container: CONNECT,
        scripts: &["connect-distributed.sh", "connect-standalone.sh"],
        variables: &[("KAFKA_OPTS", Role::JvmOptions), ("CLASSPATH", Role::ClassPath)],
        read: connect,
    },
];

/// Any script of a container that has no row above.
const OTHER: Server = Server {
    container: "",
    scripts: &[],
    variables: &[("MAVEN_OPTS", Role::JvmOptions), ("LOADER_PATH", Role::Folder)],
    read: other,
};
const CONNECT: &str = "kafka-connect";
/// The entry point of Flink's own image calls it to write `FLINK_PROPERTIES` to the configuration.
const FLINK_CONFIGURATION_TOOL: &str = "config-parser-utils.sh";
/// Folders of a server that no class comes from.
const SCRATCH_FOLDERS: [&str; 6] = ["log", "logs", "temp", "tmp", "work", "work-dir"];

/// How a server's script is called. Unknown arguments are left out.
struct Call<'a> {
    host: &'a Host<'a>,
    script: String,
    home: &'a Path,
    arguments: Vec<&'a str>,
    /// The line that calls it.
    at: &'a ScriptLine,
}

/// What a call adds to the container's own model.
#[derive(Default)]
struct Start {
    /// What the container opens, if not the home.
    target: Option<PathBuf>,
    main: Option<&'static str>,
    arguments: Vec<String>,
    /// The variables that hold options for the JVM, and that the container does not read itself.
    option_variables: &'static [&'static str],
    /// As `--set` gives them.
    settings: BTreeMap<String, String>,
    /// Changes to its configuration folder are accounted for.
    knows_configuration: bool,
    notices: Vec<Notice>,
}

impl Start {
    fn not_modelled(&mut self, feature: &'static str, extent: Extent) {
        let what = NoticeDetail::NotModelled(Feature::Named(feature.into()));
        self.notices.push(NoticeKind::option(feature).doubt(what).limited_to(extent));
    }
}

/// The server whose own `bin` holds the script, with its home.
fn server_of<'p>(host: &Host, script: &'p Path) -> Option<(&'static Server, &'p Path)> {
    let home = script.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let starts_it = |server: &&Server| server.scripts.contains(&file_name(script).as_str());
    // Kafka's home counts as Connect's only with a worker's file, which here is an argument.
    if let Some(server) = SERVERS.iter().find(starts_it).filter(|server| server.container == CONNECT) {
        return Some((server, home));
    }
    let container = containers::at(host, home).filter(|container| container.loaders.is_some())?;
    match SERVERS.iter().find(|server| server.container == container.names[0]) {
        Some(server) => starts_it(&server).then_some((server, home)),
        None => Some((&OTHER, home)),
    }
}

/// True for a server's start script, and for a jar with a script in front, which starts itself.
pub fn is_known_program(host: &Host, program: &Path) -> bool {
    server_of(host, program).is_some() || host.library.list_jar(program).is_ok()
}

pub fn starts_a_jvm(invocation: &Invocation) -> bool {
    file_name(Path::new(&invocation.program)) != FLINK_CONFIGURATION_TOOL
}

/// `paths` are the calls of one known program. The last is taken, and whatever differs between them is in doubt.
pub fn open(host: &Host, evaluation: &Evaluation, paths: &[&Invocation]) -> Result<Spec, SetupError> {
    let chosen = paths[paths.len() - 1];
    let program = chosen.known_program.clone().unwrap_or_default();
    let (server, home) = server_of(host, &program).unwrap_or((&OTHER, &program));
    let mut notices = evaluation.notices.clone();
    let jvm_options = JVM_VARIABLES.iter().filter(|(_, role)| *role == Role::JvmOptions);
    let wanted: Vec<_> = jvm_options.chain(server.variables).chain(&[("JAVA_HOME", Role::JdkHome)]).copied().collect();
    let mut host = Host { environment: evaluation.settle(host, paths, &wanted, &mut notices), ..host.clone() };
    if is_known(&chosen.folder) {
        host.folder = host.disk().canonical(Path::new(&chosen.folder));
    }
    let mut doubt =
        |at: Option<ScriptLine>, what| notices.extend(at.map(|at| at.doubt(ScriptCause::UnknownValue(what))));
    doubt(evaluation.uncertainty(paths, |path| vec![path.folder.clone()]), "the working folder");
    if !server.container.is_empty() {
        doubt(evaluation.uncertainty(paths, |path| path.arguments.clone()), "the server's arguments");
    }

    // What follows an unknown word may be the value of an option, and so a secret.
    let arguments = chosen.arguments.iter().map(String::as_str).take_while(|word| !is_open(word));
    let arguments = arguments.filter(|word| is_known(word)).collect();
    let mut start = Start::default();
    (server.read)(&Call { host: &host, script: file_name(&program), home, arguments, at: &chosen.at }, &mut start);
    let target = start.target.take().unwrap_or(home.to_owned());
    let is_read =
        |file: &Path| [home, &target].iter().any(|top| is_read_by_server(file, top, start.knows_configuration));
    let change = paths.iter().flat_map(|path| &path.changed_files).find(|(file, _)| is_read(file));
    notices.extend(change.map(|(_, at)| at.clone().doubt(ScriptCause::ChangesFiles)));

    let mut request: Request = host.request.clone();
    request.settings = start.settings.into_iter().chain(request.settings).collect();
    if server.container == CONNECT {
        request.kind.get_or_insert(CONNECT.to_owned());
        host.set_variable("KAFKA_HOME", home);
    }
    let folder = host.folder.clone();
    containers::open_with(&Host { request: &request, ..host }, &target, |host: &mut Host, launch: &mut Launch| {
        if server.container == CONNECT {
            host.folder = folder;
        }
        // Tomcat's model reads them, since `setenv.sh` may set them.
        if server.container != "tomcat" {
            launch.read_variable(host, "JAVA_TOOL_OPTIONS");
            launch.read_variable(host, "_JAVA_OPTIONS");
        }
        start.option_variables.iter().for_each(|name| launch.apply_all(host, host.variable(name)));
        launch.main = start.main.map(|main| MainClass::new(main, NamedBy::StartScript, APP)).or(launch.main.take());
        launch.arguments.extend(start.arguments);
        launch.notices.extend(notices.into_iter().chain(start.notices));
    })
}

fn is_read_by_server(changed: &Path, home: &Path, knows_configuration: bool) -> bool {
    let name = file_name(changed);
    let Ok(below) = changed.strip_prefix(home) else {
        return home.starts_with(changed) || is_archive_name(&name) || name.ends_with(".war");
    };
    let is_scratch = SCRATCH_FOLDERS.iter().any(|folder| below.starts_with(folder));
    !(is_scratch || (knows_configuration && below.starts_with("conf")))
}

impl Call<'_> {
    /// The base that a variable names.
    fn base(&self, variable: &str) -> Option<PathBuf> {
        let base = self.host.path(self.host.variable(variable)?);
        let kind = |folder| containers::at(self.host, folder).map(|container| container.names);
        (kind(&base) == kind(self.home)).then_some(base.clone())
    }

    /// The value of each use of an option, as `--name value` or `--name=value`.
    fn values_of<'s>(&'s self, names: &'s [&str]) -> impl Iterator<Item = &'s str> {
        self.arguments.iter().enumerate().filter_map(|(at, word)| match word.split_once('=') {
            Some((name, value)) if names.contains(&name) => Some(value),
            _ => self.arguments.get(at + 1).copied().filter(|_| names.contains(word)),
        })
    }

    fn arguments_from(&self, first: usize) -> Vec<String> {
        self.arguments.iter().skip(first).map(|&word| word.to_owned()).collect()
    }
}

fn other(_: &Call, _: &mut Start) {}

fn tomcat(call: &Call, start: &mut Start) {
    start.target = call.base("CATALINA_BASE");
    let base = start.target.as_deref().unwrap_or(call.home);
    if call.values_of(&["-config"]).any(|file| base.join(file) != base.join("conf/server.xml")) {
        start.not_modelled("Tomcat's -config", Extent::All);
    }
}

/// `jetty.sh` passes on none of its arguments.
fn jetty(call: &Call, start: &mut Start) {
    start.target = call.base("JETTY_BASE");
    start.arguments = split_variable(call.host.variable("JETTY_ARGS").unwrap_or_default());
    start.option_variables = &["JAVA_OPTIONS"];
    let mut defaults = ["/etc/default/jetty", "/etc/default/jetty9"].iter();
    if defaults.any(|file| !call.host.is_absent(Path::new(file))) {
        start.not_modelled("/etc/default/jetty", Extent::All);
    }
}

fn spark(call: &Call, start: &mut Start) {
    let is_class = call.script == "spark-class";
    if is_class && call.arguments.first() != Some(&"org.apache.spark.deploy.SparkSubmit") {
        return;
    }
    start.arguments = call.arguments_from(usize::from(is_class));
    start.option_variables = &["SPARK_SUBMIT_OPTS"];
    // What follows the application's jar is the application's.
    let own = call.arguments.iter().enumerate().position(|(at, word)| {
        let is_value = at > 0 && call.arguments[at - 1].starts_with("--") && !call.arguments[at - 1].contains('=');
        word.ends_with(".jar") && !word.starts_with('-') && !is_value
    });
    let call = Call {
        arguments: call.arguments[..own.unwrap_or(call.arguments.len())].to_vec(),
        script: String::new(),
        ..*call
    };
    // The script needs these before the JVM starts.
    for (option, setting) in [
        ("--driver-class-path", "spark.driver.extraClassPath"),
        ("--driver-java-options", "spark.driver.extraJavaOptions"),
    ] {
        let configured =
            call.values_of(&["--conf", "-c"]).filter_map(|pair| pair.strip_prefix(setting)?.strip_prefix('='));
        let options = [option];
        let value = call.values_of(&options).last().or(configured.last());
        start.settings.extend(value.map(|value| (setting.to_owned(), value.to_owned())));
    }
    let sets_the_driver = |file: &Path| call.host.text(file).is_ok_and(|text| text.contains("spark.driver.extra"));
    let defaults = call.host.variable("SPARK_CONF_DIR").map_or(call.home.join("conf"), |conf| call.host.path(conf));
    let mut own_files = call.values_of(&["--properties-file"]);
    if own_files
        .any(|file| sets_the_driver(&call.host.path(file)) || sets_the_driver(&defaults.join("spark-defaults.conf")))
    {
        start.not_modelled("the driver's class path with --properties-file", Extent::Path);
    }
}

fn flink(call: &Call, start: &mut Start) {
    start.option_variables = &["JVM_ARGS", "FLINK_ENV_JAVA_OPTS"];
    if file_name(&call.at.script) == "docker-entrypoint.sh" {
        start.knows_configuration = true;
        let lines = call.host.variable("FLINK_PROPERTIES").unwrap_or_default().lines();
        let pairs =
            lines.filter_map(|line| line.split_once(':')).map(|(key, value)| (key.trim().into(), value.trim().into()));
        start.settings.extend(pairs.filter(|(key, _): &(String, String)| {
            key.contains("classloader") || key.starts_with("env.java") || key == "pipeline.jars"
        }));
    }
    if call.host.variable("FLINK_LIB_DIR").is_some_and(|folder| call.host.path(folder) != call.home.join("lib")) {
        start.not_modelled("FLINK_LIB_DIR", Extent::All);
    }
    // The first argument is the action, such as `run` or `start-foreground`.
    start.arguments = call.arguments_from(1);
    if call.script == "flink" {
        start.main = Some("org/apache/flink/client/cli/CliFrontend");
    }
    let is_remote = |word: &&str| word.ends_with(".jar") && !word.starts_with('-') && url::scheme(word).is_some();
    let mut jar_lists = call.values_of(&["--jars"]);
    if call.values_of(&["-C", "--classpath"]).next().is_some()
        || jar_lists.any(|jars| jars.contains(','))
        || call.arguments.iter().any(is_remote)
    {
        start.not_modelled("a job's jars given as a list or by URL", Extent::All);
    }
}

fn connect(call: &Call, start: &mut Start) {
    let worker_file = call.arguments.iter().find(|word| !word.starts_with('-'));
    start.target = worker_file.map(|file| call.host.path(file));
    start.main = Some(match call.script.contains("standalone") {
        true => "org/apache/kafka/connect/cli/ConnectStandalone",
        false => "org/apache/kafka/connect/cli/ConnectDistributed",
    });
}
