//! What `catalina.sh` would do: find home and base, read `setenv.sh`, and build the command.

use super::server::read_version;
use crate::model::{APP, MainClass, NamedBy, Origin, PathText, Root};
use crate::setup::config::batch;
use crate::setup::config::shell::{self, Role};
use crate::setup::conventions::Conventions;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::setup::{class_path, jdk};
use std::path::{Path, PathBuf};

pub const MAIN: &str = "org/apache/catalina/startup/Bootstrap";
const VARIABLES: [(&str, Role); 9] = [
    ("CLASSPATH", Role::ClassPath),
    ("JAVA_HOME", Role::JdkHome),
    ("JRE_HOME", Role::JdkHome),
    ("JAVA_OPTS", Role::JvmOptions),
    ("CATALINA_OPTS", Role::JvmOptions),
    ("JAVA_ENDORSED_DIRS", Role::Folder),
    ("JAVA_TOOL_OPTIONS", Role::JvmOptions),
    ("JDK_JAVA_OPTIONS", Role::JvmOptions),
    ("_JAVA_OPTIONS", Role::JvmOptions),
];
/// `catalina.sh` sets a variable of each name to `true` or `false` before it reads `setenv.sh`.
const OTHER_SYSTEMS: [&str; 4] = ["cygwin", "darwin", "os400", "hpux"];

pub fn of_folder(host: &mut Host, folder: &Path) -> Launch {
    let (home, base) = home_and_base(host, &host.disk().canonical(folder));
    let before = host.clone();
    let started = launch(host, &home, &base);
    // The bases that Debian's tomcat10-instance-create makes name their home in `setenv.sh`.
    let named = host.variable("CATALINA_HOME").map(|named| host.disk().canonical(&host.path(named)));
    let Some(named) = named.filter(|named| !is_home(host, &home) && is_home(host, named)) else { return started };
    *host = before;
    launch(host, &named, &base)
}

fn is_home(host: &Host, folder: &Path) -> bool {
    ["bin/bootstrap.jar", "lib/catalina.jar"].iter().any(|jar| host.disk().exists(&folder.join(jar)))
}

fn home_and_base(host: &Host, folder: &Path) -> (PathBuf, PathBuf) {
    let disk = host.disk();
    let is_home = |path: &PathBuf| is_home(host, path);
    let is_base = |path: &PathBuf| disk.exists(&path.join("conf"));
    let variable = |name| host.variable(name).map(|path| disk.canonical(&host.path(path)));
    // Debian keeps the two apart, in folders of the same name.
    let debian = |top: &str| Some(Path::new(top).join(file_name(folder)));
    let folder = folder.to_owned();
    if is_home(&folder) {
        let is_this_home = variable("CATALINA_HOME").is_none_or(|home| home == folder);
        let base = variable("CATALINA_BASE").filter(|_| is_this_home).or(Some(folder.clone()).filter(is_base));
        (folder.clone(), base.or(debian("/var/lib").filter(is_base)).unwrap_or(folder))
    } else {
        (variable("CATALINA_HOME").or(debian("/usr/share").filter(is_home)).unwrap_or(folder.clone()), folder)
    }
}

pub fn launch(host: &mut Host, home: &Path, base: &Path) -> Launch {
    let mut launch = Launch::default();
    let inherited = host.environment.clone();
    host.environment.remove("CLASSPATH");
    host.set_variable("CATALINA_HOME", home);
    host.set_variable("CATALINA_BASE", base);
    if base.starts_with("/var/lib") {
        host.folder = base.to_owned();
        launch.notices.extend(shell::source(host, &Path::new("/etc/default").join(file_name(base)), &VARIABLES));
    }
    let in_bin = |host: &Host, file| {
        [base, home].map(|top| top.join("bin").join(file)).into_iter().find(|path| !host.is_absent(path))
    };
    let (start_script, setenv) = match host.conventions {
        Conventions::Unix => ("catalina.sh", "setenv.sh"),
        Conventions::Windows => ("catalina.bat", "setenv.bat"),
    };
    match (host.conventions, in_bin(host, "setenv.sh")) {
        (Conventions::Unix, Some(script)) => {
            host.environment.extend(OTHER_SYSTEMS.map(|system| (system.to_owned(), "false".to_owned())));
            launch.notices.extend(shell::source_from(host, Some(&home.join("bin/catalina.sh")), &script, &VARIABLES));
        }
        (Conventions::Unix, None) => {}
        (Conventions::Windows, for_unix) => {
            launch.notices.extend(batch::call_instead_of(host, in_bin(host, setenv), for_unix))
        }
    }
    let is_set_here = |name: &&str| host.environment.get(*name) != inherited.get(*name) || *name == "JRE_HOME";
    let mut jdks = ["JRE_HOME", "JAVA_HOME"].into_iter().filter(is_set_here);
    if let Some((variable, jdk)) = jdks.find_map(|variable| Some((variable, host.variable(variable)?))) {
        launch.use_jdk(host, variable, jdk);
    }
    launch.read_variable(host, "JAVA_TOOL_OPTIONS");
    if jdk::choose(host, launch.jdk_home.as_deref()).ok().flatten().is_none_or(|jdk| jdk.release >= 9) {
        launch.apply_all(host, host.variable("JDK_JAVA_OPTIONS"));
    }
    launch.apply_all(host, host.variable("JAVA_OPTS"));
    launch.apply_all(host, host.variable("CATALINA_OPTS"));
    launch.read_variable(host, "_JAVA_OPTIONS");
    launch.properties.extend(endorsed_folders(host, home, base).map(|folders| ("java.endorsed.dirs".into(), folders)));

    launch.class_path =
        host.variable("CLASSPATH").map(|path| class_path::expand(host, path, setenv)).unwrap_or_default();
    let bootstrap = Some(home.join("bin/bootstrap.jar")).filter(|jar| !host.is_absent(jar));
    launch.main = bootstrap.as_ref().map(|_| MainClass::new(MAIN, NamedBy::File(start_script.into()), APP));
    let jars = [bootstrap, in_bin(host, "tomcat-juli.jar")].into_iter().flatten();
    launch.class_path.extend(jars.map(|jar| Root::new(host.source(&jar), Origin::layout(start_script))));
    for (name, folder) in [("catalina.home", home), ("catalina.base", base)] {
        launch.properties.insert(name.into(), folder.text().into_owned());
    }
    launch
}

/// The script passes them on up to Tomcat 10.0, even to a JVM that refuses them.
fn endorsed_folders(host: &Host, home: &Path, base: &Path) -> Option<String> {
    read_version(host, home, base).filter(|&version| version < (10, 1, 0))?;
    let usual = Some(home.join("endorsed")).filter(|folder| host.disk().is_folder(folder));
    host.variable("JAVA_ENDORSED_DIRS").map(str::to_owned).or(usual.map(|folder| folder.text().into_owned()))
}
