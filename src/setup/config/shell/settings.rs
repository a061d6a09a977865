//! Decides what the paths through a script leave certain of the variables that a program reads.

use super::ScriptCause;
use super::{Evaluation, Invocation, is_known};
use crate::model::{Extent, Notice, ScriptLine};
use crate::setup::config::argfile::split_variable;
use crate::setup::config::unresolved::split_paths;
use crate::setup::host::Host;
use crate::setup::request::{Environment, JdkChoice};

/// What a JVM or its launcher reads from the environment.
pub const JVM_VARIABLES: [(&str, Role); 4] = [
    ("JAVA_TOOL_OPTIONS", Role::JvmOptions),
    ("JDK_JAVA_OPTIONS", Role::JvmOptions),
    ("_JAVA_OPTIONS", Role::JvmOptions),
    ("CLASSPATH", Role::ClassPath),
];

/// Options that never change what is loaded. Any other property may be one that a file refers to.
const HARMLESS_OPTIONS: [&str; 21] = [
    "-Xm",
    "-Xss",
    "-Xlog",
    "-Xdebug",
    "-Xrunjdwp",
    "-XX:+",
    "-XX:-",
    "-server",
    "-verbose",
    "-agentlib:jdwp",
    "--enable-native-access",
    "-Djava.awt.",
    "-Djava.io.tmpdir",
    "-Djava.net.",
    "-Djavax.net.",
    "-Djava.rmi.server.hostname",
    "-Djava.security.egd",
    "-Dcom.sun.management.",
    "-Dfile.encoding",
    "-Duser.timezone",
    "-Duser.language",
];

/// What a variable is to the program that the script starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    JvmOptions,
    ClassPath,
    JdkHome,
    /// A folder that decides where other settings are read, or any other setting that could change every answer.
    Folder,
}

pub fn may_bear_on_loading(option: &str) -> bool {
    let is_tuning =
        option.starts_with("-XX:") && !option.starts_with("-XX:VMOptionsFile") && !option.starts_with("-XX:Flags");
    !is_tuning && !HARMLESS_OPTIONS.iter().any(|harmless| option.starts_with(harmless))
}

impl Evaluation {
    /// The known part of the last path's environment. Adds the doubts of all paths, and one for each `wanted` variable
    /// that is unknown or differs between them.
    pub fn settle(
        &self,
        host: &Host,
        paths: &[&Invocation],
        wanted: &[(&'static str, Role)],
        notices: &mut Vec<Notice>,
    ) -> Environment {
        let Some(chosen) = paths.last() else { return host.environment.clone() };
        let mut add = |notice: Notice| notices.extend((!notices.contains(&notice)).then_some(notice));
        paths.iter().flat_map(|path| &path.doubts).for_each(|(at, cause)| add(at.clone().doubt(*cause)));
        let mut environment = chosen.environment.clone();
        for &(name, role) in wanted {
            environment.entry(name.to_owned()).and_modify(|value| *value = known_part(host, value, role));
            let extent = match role {
                Role::JdkHome if host.jdk != JdkChoice::Automatic => continue,
                Role::JdkHome => Extent::Jdk,
                Role::ClassPath => Extent::Path,
                Role::JvmOptions | Role::Folder => Extent::All,
            };
            let value =
                |path: &Invocation| significant_part(path.environment.get(name).map_or("", String::as_str), role);
            if let Some(at) = self.uncertainty(paths, value) {
                add(at.doubt(ScriptCause::UnknownValue(name)).limited_to(extent));
            }
        }
        environment.retain(|_, value| is_known(value));
        environment
    }

    /// The line that makes some words unknown, or different from those of the last path.
    pub fn uncertainty(&self, paths: &[&Invocation], words: impl Fn(&Invocation) -> Vec<String>) -> Option<ScriptLine> {
        let chosen = paths.last()?;
        let expected = words(chosen);
        paths.iter().rev().find_map(|path| match words(path) {
            words if !is_known(&words.concat()) => Some(self.origin(&words.concat()).unwrap_or(path.at.clone())),
            words => (words != expected).then(|| self.fork(path, chosen).unwrap_or(path.at.clone())),
        })
    }
}

fn significant_part(value: &str, role: Role) -> Vec<String> {
    match role {
        Role::JvmOptions => split_variable(value).into_iter().filter(|word| may_bear_on_loading(word)).collect(),
        _ => vec![value.to_owned()],
    }
}

fn known_part(host: &Host, value: &str, role: Role) -> String {
    match role {
        _ if is_known(value) => value.to_owned(),
        Role::JvmOptions => {
            let options = split_variable(value);
            options.iter().filter(|option| is_known(option)).map(|option| format!("'{option}' ")).collect()
        }
        Role::ClassPath => {
            split_paths(host, value, ':').into_iter().filter(|element| is_known(element)).collect::<Vec<_>>().join(":")
        }
        Role::JdkHome | Role::Folder => String::new(),
    }
}
