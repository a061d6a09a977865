//! What a shell script such as `setenv.sh` sets. Nothing is ever run.

mod expansion;
mod reader;
mod syntax;

pub use expansion::UNKNOWN;
pub use reader::{Command, Reading};

use super::argfile::split_variable;
use crate::model::{Circumstance, Extent, Notice, NoticeKind};
use crate::setup::host::Host;
use crate::setup::request::JdkChoice;
use std::path::Path;

/// Options that never change what is loaded. Any other property may be one that a file refers to.
const HARMLESS_OPTIONS: [&str; 17] = [
    "-Xm",
    "-Xss",
    "-Xlog",
    "-XX:+",
    "-XX:-",
    "-server",
    "-verbose",
    "-agentlib:jdwp",
    "-Djava.awt.",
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
    /// A folder that decides where other settings are read.
    Folder,
}

pub fn may_bear_on_loading(option: &str) -> bool {
    let is_tuning =
        option.starts_with("-XX:") && !option.starts_with("-XX:VMOptionsFile") && !option.starts_with("-XX:Flags");
    !is_tuning && !HARMLESS_OPTIONS.iter().any(|harmless| option.starts_with(harmless))
}

/// Reads a script, if there is one, into the host's environment. Says what it left open of the `wanted` variables.
pub fn source(host: &mut Host, script: &Path, wanted: &[(&str, Role)]) -> Vec<Notice> {
    if host.is_absent(script) {
        return Vec::new();
    }
    let mut reading = Reading::in_environment(host.environment.clone());
    if let Err(error) = reading.read(host, script) {
        return vec![error.doubt()];
    }
    let Reading { mut variables, unsettled, mut notices, .. } = reading;
    for &(variable, role) in wanted {
        let Some(unsettled) = unsettled.get(variable) else { continue };
        variables.entry(variable.to_owned()).and_modify(|value| *value = known_part(value, role));
        let extent = match role {
            Role::JvmOptions if !unsettled.words.iter().any(|word| may_bear_on_loading(word)) => continue,
            Role::JdkHome if host.jdk != JdkChoice::Automatic => continue,
            Role::JdkHome => Extent::Jdk,
            Role::ClassPath => Extent::Path,
            Role::JvmOptions | Role::Folder => Extent::All,
        };
        let what = Circumstance::Unsettled { at: unsettled.at.clone(), variable: variable.into() };
        notices.push(NoticeKind::file(&unsettled.at.script).doubt(what).limited_to(extent));
    }
    variables.retain(|_, value| !value.contains(UNKNOWN));
    host.environment = variables;
    notices
}

fn known_part(value: &str, role: Role) -> String {
    let is_known = |part: &&str| !part.contains(UNKNOWN);
    match role {
        _ if is_known(&value) => value.to_owned(),
        Role::JvmOptions => {
            let options = split_variable(value);
            options.iter().map(String::as_str).filter(is_known).map(|option| format!("'{option}' ")).collect()
        }
        Role::ClassPath => value.split(':').filter(is_known).collect::<Vec<_>>().join(":"),
        Role::JdkHome | Role::Folder => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{File, in_memory};
    use crate::setup::Request;

    /// The value of `V`, and whether it is in doubt.
    fn read(script: &str, role: Role) -> (String, bool) {
        let files = vec![File::new("env.sh", script), File::new("other.sh", "V=other")];
        let request = Request { files: Some(in_memory("/demo", files).into()), ..Request::default() };
        let library = request.library();
        let mut host = Host::new(&library, &request);
        let notices = source(&mut host, Path::new("/demo/env.sh"), &[("V", role)]);
        (host.variable("V").unwrap_or_default().trim().to_owned(), !notices.is_empty())
    }

    #[test]
    fn a_value_is_known_unless_a_command_or_a_condition_decides_it() {
        for (script, value, is_in_doubt, why) in [
            ("A=/opt # it's here\nV=\"$A/x:${A}/y\\\nz\"", "/opt/x:/opt/yz", false, "variables are filled in"),
            ("V='$A'${NONE:-${NO:-!}}", "$A!", false, "single quotes hold, and defaults nest"),
            ("export A=x V=y", "y", false, "export takes several"),
            ("A=x; V=$A; V+=:z", "x:z", false, "a line may hold several statements"),
            ("V=a\nV=b java Main", "a", false, "an assignment in front of a command is its own"),
            ("V=a\nunset V", "", false, "unset empties"),
            (": ${V:=d}", "d", false, "the idiom for a default"),
            ("cat <<END\nV=it's\nEND\nV=a", "a", false, "a here-document is text"),
            ("V=a:$(ls | head -1):b", "a:b", true, "what a command gives is left out"),
            ("D=`pwd`\nV=a:$D/b", "a", true, "also through another variable"),
            ("V=a\nif true; then V=b; fi", "a", true, "a condition"),
            ("[ -f x ] && V=b", "", true, "a guard"),
            ("case $X in\n a|b) V=b;;\nesac", "", true, "a case"),
            ("f() {\n V=b\n}", "", true, "a function"),
            ("if true; then D=b; fi\nV=a$D", "a", true, "a condition on another variable"),
            ("if true; then V=b; fi\nV=a", "a", false, "a later assignment settles it"),
            ("V=a\nif $cygwin; then V=b; fi", "a", false, "a branch for another system"),
            (". /demo/other.sh", "other", false, "another script is read too"),
            (". /demo/absent.sh", "", true, "unless it is not there"),
            ("[ -r /demo/absent.sh ] && . /demo/absent.sh", "", false, "which it may have expected"),
            (". /demo/env.sh", "", true, "a script that reads itself ends"),
        ] {
            assert_eq!(read(script, Role::ClassPath), (value.to_owned(), is_in_doubt), "{why}");
        }
    }

    #[test]
    fn options_are_in_doubt_only_where_they_could_change_what_is_loaded() {
        for (script, is_in_doubt, why) in [
            ("if x; then V=-Djava.awt.headless=true; fi", false, "Debian's default"),
            ("V=\"-Da=b -Xmx$(free)\"", false, "a heap's size"),
            ("V=-Da=b\nif x; then V=\"$V -Xmx1g\"; fi", false, "what was there stays"),
            ("V=-Da=b\nif x; then V=-Xmx1g; fi", true, "what was there may go"),
            ("if x; then V=-Dshared=/opt; fi", true, "a file may refer to a property"),
            ("V=$(cat options)", true, "it could be anything"),
        ] {
            assert_eq!(read(script, Role::JvmOptions).1, is_in_doubt, "{why}");
        }
    }
}
