//! Finds a JDK and reads its version, without running it.

use super::config::properties;
use super::config::unresolved::split_paths;
use super::error::{JdkFault, SetupError};
use super::host::{Host, file_name};
use super::request::JdkChoice;
use crate::model::{Jdk, Source, Version};
use crate::source::Key;
use std::path::{Path, PathBuf};

const HOMEBREW_HOME: &str = "libexec/openjdk.jdk/Contents/Home";

pub fn is_java(program: &str) -> bool {
    let name = file_name(Path::new(program));
    let name = if cfg!(windows) || name.contains('.') { name.to_lowercase() } else { name };
    ["java", "javaw", "java.exe", "javaw.exe"].contains(&name.as_str())
}

/// The launcher that a shell would run for `program`.
pub fn of_program(host: &Host, program: &str) -> Option<PathBuf> {
    if program.contains(std::path::is_separator) {
        return Some(host.path(program));
    }
    let search_path = host.variable("PATH")?;
    // A script of another system still gets this host's `PATH`.
    let folders = split_paths(host, search_path, if search_path.contains(';') { ';' } else { ':' });
    let mut launchers =
        folders.into_iter().flat_map(|folder| ["java", "java.exe"].map(|name| host.path(folder).join(name)));
    let found = launchers.find(|path| host.disk().is_file(path));
    // A version manager's shim is a script, which leads to no JDK.
    found.filter(|launcher| open(host, launcher).is_ok())
}

/// `--jdk`, else the target's own, else `JAVA_HOME`, else `java` on the `PATH`.
pub fn choose(host: &Host, targets_own: Option<&Path>) -> Result<Option<Jdk>, SetupError> {
    match (&host.jdk, targets_own) {
        (JdkChoice::None, _) => Ok(None),
        (JdkChoice::Home(home), _) => open(host, &host.request.folder.join(home)).map(Some),
        (JdkChoice::Automatic, Some(home)) => open(host, home).map(Some),
        (JdkChoice::Automatic, None) => {
            let from_variable = host.variable("JAVA_HOME").and_then(|home| open(host, &host.path(home)).ok());
            let on_path = || open(host, &of_program(host, "java")?).ok();
            Ok(from_variable.or_else(on_path).or_else(|| default_of_macos(host)))
        }
    }
}

/// `/usr/bin/java` is not a link there. Without `JAVA_HOME`, it starts the newest JDK in these folders.
fn default_of_macos(host: &Host) -> Option<Jdk> {
    let tops = [Path::new("/")].into_iter().chain(host.home()).filter(|_| cfg!(target_os = "macos"));
    let homes = tops.flat_map(|top| host.children(&top.join("Library/Java/JavaVirtualMachines")));
    homes.filter_map(|home| open(host, &home).ok()).max_by_key(|jdk| (jdk.release, Version::parse(&jdk.version)))
}

/// Takes a home, a folder that holds one in a usual place, or the launcher inside one.
pub fn open(host: &Host, path: &Path) -> Result<Jdk, SetupError> {
    let disk = host.disk();
    let mut top = disk.canonical(path);
    if !disk.is_folder(&top) && top.parent().is_some_and(|bin| bin.ends_with("bin")) {
        top = top.ancestors().nth(2).unwrap_or(&top).to_owned();
    }
    let is_home = |home: &PathBuf| ["lib/modules", "lib/rt.jar"].iter().any(|file| disk.is_file(&home.join(file)));
    let places = [".", "jre", "Contents/Home", "Contents/Home/jre", "lib/jvm", HOMEBREW_HOME, "libexec", "current"];
    let home = places.iter().map(|place| disk.canonical(&top.join(place))).find(is_home).ok_or_else(|| {
        let fault = match host.existing(path) {
            Ok(_) => JdkFault::NoRuntime,
            Err(_) if host.is_absent(path) => JdkFault::Absent,
            Err(error) => return error.into(),
        };
        SetupError::Jdk(path.to_owned(), fault)
    })?;
    let version = version_of(host, &home).ok_or_else(|| SetupError::Jdk(home.clone(), JdkFault::NoVersion))?;
    let release = match Version::parse(&version).numbers() {
        [1, release, ..] | [release, ..] => u16::try_from(*release).ok(),
        [] => None,
    };
    Ok(Jdk {
        release: release.ok_or_else(|| SetupError::Jdk(home.clone(), JdkFault::OddVersion(version.clone())))?,
        is_model: host.request.files.as_ref().is_some_and(|files| home.starts_with(&files.mount)),
        home,
        version,
    })
}

fn version_of(host: &Host, home: &Path) -> Option<String> {
    let holders = [Some(home), home.parent().filter(|_| home.ends_with("jre"))];
    let from_release_file = holders.into_iter().flatten().find_map(|folder| {
        let values = properties::read(host, &folder.join("release")).ok()?;
        Some(values.get("JAVA_VERSION")?.trim().trim_matches('"').to_owned())
    });
    from_release_file.or_else(|| {
        let image = Source::Module { image: home.join("lib/modules"), name: "java.base".into() };
        let base = host.library.list(&image).or_else(|_| host.library.list_jar(&home.join("lib/rt.jar"))).ok()?;
        let object = base.variants(Key::class("java/lang/Object")).next()?;
        Some(crate::facts::read_shape(&base, object).ok()?.release().to_string())
    })
}
