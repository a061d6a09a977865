//! Every JVM on this host. No JVM's heap is read.

use super::main_name::{self, MainName};
use super::running::Listed;
use super::system;
use crate::files::Files;
use crate::model::Sensitive;
use crate::setup::config::properties;
use crate::setup::host::file_name;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A JVM as `ps` lists it. It holds no program argument, since those can be secrets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunningJvm {
    pub pid: u32,
    /// The main class, jar or module, after a Tomcat's base. Where that is unknown, the program's name.
    pub command: String,
    /// The main class, jar or module.
    pub main: Option<String>,
    /// The user's name, or else the number.
    pub user: Option<String>,
    /// The working directory. Like the Java version, it is unknown for another user's process.
    pub folder: Option<PathBuf>,
    pub java: Option<String>,
    pub started: Option<SystemTime>,
}

/// In the order of their process ids.
pub fn running_jvms() -> Vec<RunningJvm> {
    let mut jvms: Vec<RunningJvm> = system::jvms().into_iter().map(describe).collect();
    jvms.sort_by_key(|jvm| jvm.pid);
    jvms
}

fn describe(jvm: Listed) -> RunningJvm {
    let disk = system::disk(jvm.pid);
    let MainName { main, tomcat_base } = main_name::find(&disk, &jvm);
    let main = main.map(|main| Sensitive::from(main).location().to_string());
    let tomcat_base = tomcat_base.map(|base| Sensitive::from(base).location());
    let shown = main.clone().unwrap_or_else(|| file_name(&jvm.program));
    RunningJvm {
        pid: jvm.pid,
        command: tomcat_base.map_or(shown.clone(), |base| format!("-Dcatalina.base={base} {shown}")),
        main,
        user: jvm.user,
        folder: jvm.folder,
        java: jvm.java_home.and_then(|home| java_version(&disk, &home)),
        started: jvm.started,
    }
}

/// Java 8 has its `release` file above the `jre` folder.
fn java_version(disk: &Files, home: &Path) -> Option<String> {
    home.ancestors().take(if home.ends_with("jre") { 2 } else { 1 }).find_map(|folder| {
        let values = properties::parse(&disk.read(&folder.join("release")).ok()?).ok()?;
        Some(values.get("JAVA_VERSION")?.trim().trim_matches('"').to_owned())
    })
}
