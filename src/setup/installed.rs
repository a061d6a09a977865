//! The JDKs that a user could switch to.

use super::host::Host;
use super::jdk;
use super::request::Request;
use crate::model::Jdk;
use std::path::{Path, PathBuf};

/// Where package managers and version managers keep theirs. Relative ones are below the user's home.
const SHELVES: [&str; 18] = [
    "/usr/lib/jvm",
    "/usr/lib64/jvm",
    "/usr/java",
    "/opt",
    "/opt/java",
    "/Library/Java/JavaVirtualMachines",
    "Library/Java/JavaVirtualMachines",
    "/opt/homebrew/opt",
    "/usr/local/opt",
    "/home/linuxbrew/.linuxbrew/opt",
    "scoop/apps",
    "AppData/Local/Programs/Eclipse Adoptium",
    ".sdkman/candidates/java",
    ".jdks",
    ".gradle/jdks",
    ".jenv/versions",
    ".asdf/installs/java",
    ".local/share/mise/installs/java",
];

/// The folders in `Program Files` that installers use.
const WINDOWS_VENDORS: [&str; 7] =
    ["Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft", "Semeru"];

/// In the usual places and beside the one in use, the oldest first. The demo and the lessons have only their models.
pub fn installed_jdks(request: &Request, in_use: Option<&Jdk>) -> Vec<Jdk> {
    let library = request.library();
    let host = Host::new(&library, request);
    let mut shelves: Vec<PathBuf> = Vec::new();
    let mut homes: Vec<PathBuf> = Vec::from_iter(in_use.map(|jdk| jdk.home.clone()));
    if request.files.is_some() {
        shelves.push(request.folder.clone());
    } else {
        let user = host.home().unwrap_or(Path::new("/"));
        let programs = host.variable("PROGRAMFILES").map(Path::new);
        shelves.extend(programs.into_iter().flat_map(|programs| WINDOWS_VENDORS.map(|vendor| programs.join(vendor))));
        shelves.extend(SHELVES.map(|shelf| user.join(shelf)));
        let levels_up = |jdk: &Jdk| if jdk.home.ends_with("jre") { 2 } else { 1 };
        shelves.extend(in_use.and_then(|jdk| jdk.home.ancestors().nth(levels_up(jdk))).map(Path::to_owned));
        homes.extend(host.variable("JAVA_HOME").map(|home| host.path(home)));
        homes.extend(jdk::of_program(&host, "java"));
    }
    homes.extend(shelves.iter().flat_map(|shelf| host.children(shelf)));
    let mut found: Vec<Jdk> = homes.iter().filter_map(|home| jdk::open(&host, home).ok()).collect();
    found.sort_by(|one, other| (one.release, &one.home).cmp(&(other.release, &other.home)));
    found.dedup();
    found
}
