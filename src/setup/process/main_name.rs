//! The name of a running JVM's main class, jar or module.
//!
//! The word after it is a program argument, and can be a secret. So where it is not certain which word is the main
//! one, there is no name.

use super::performance_data;
use super::running::Listed;
use crate::files::Files;
use crate::setup::config::argfile::split_argfile;
use crate::setup::containers::jpackage;
use crate::setup::{jdk, launcher};
use std::collections::VecDeque;
use std::path::Path;

/// One of these shows that a launcher of another name takes `java`'s options.
const JAVA_OPTIONS: [&str; 6] = ["-cp", "-classpath", "--class-path", "-jar", "-m", "--module"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct MainName {
    pub main: Option<String>,
    /// Every Tomcat has the same main class, and this tells them apart.
    pub tomcat_base: Option<String>,
}

pub fn find(disk: &Files, jvm: &Listed) -> MainName {
    let read_argfile = |file: &str| disk.text(&jvm.folder.as_ref()?.join(file)).ok();
    let found = match java_arguments(disk, &jvm.program, jvm.java_home.as_deref(), &jvm.arguments) {
        Some(arguments) => in_arguments(&arguments, read_argfile),
        None => MainName::default(),
    };
    let in_performance_data = || performance_data::main_name(&disk.read(jvm.performance_data.as_ref()?).ok()?);
    MainName { main: found.main.or_else(in_performance_data), ..found }
}

/// The arguments in the form that `java` takes. `None` for a launcher whose arguments are its own.
pub fn java_arguments(
    disk: &Files,
    program: &Path,
    java_home: Option<&Path>,
    arguments: &[String],
) -> Option<Vec<String>> {
    if jdk::is_java(&program.to_string_lossy()) {
        return Some(arguments.to_vec());
    }
    // A copy of `java` is the same file. The JDK's tools are not, and they take other arguments.
    let is_copy_of_java = || {
        let java = format!("bin/java{}", std::env::consts::EXE_SUFFIX);
        let launchers = java_home.into_iter().flat_map(|home| home.ancestors().take(2)).map(|top| top.join(&java));
        let own = disk.read(program).ok();
        own.is_some() && launchers.into_iter().any(|java| disk.read(&java).ok() == own)
    };
    let is_in_bin = program.parent().is_some_and(|folder| folder.ends_with("bin"));
    let takes_java_options = is_in_bin || arguments.iter().any(|word| JAVA_OPTIONS.contains(&word.as_str()));
    let of_jpackage = jpackage::Image::at(disk, program).and_then(|image| image.arguments());
    of_jpackage.or_else(|| (takes_java_options && is_copy_of_java()).then(|| arguments.to_vec()))
}

fn in_arguments(arguments: &[String], read_argfile: impl Fn(&str) -> Option<String>) -> MainName {
    let mut found = MainName::default();
    let mut pending: VecDeque<String> = arguments.iter().cloned().collect();
    while let Some(word) = pending.pop_front() {
        if let Some(file) = word.strip_prefix('@') {
            // The file may have been rewritten since the start, so only a main class that it names itself counts.
            let words = read_argfile(file).map(|text| split_argfile(&text)).unwrap_or_default();
            pending = words.into_iter().filter(|word| !word.starts_with('@')).collect();
        } else if let Some(base) = word.strip_prefix("-Dcatalina.base=") {
            found.tomcat_base = Some(base.to_owned());
        } else if word == "-m" || word == "--module" {
            return MainName { main: pending.pop_front(), ..found };
        } else if let Some(module) = word.strip_prefix("--module=") {
            return MainName { main: Some(module.to_owned()), ..found };
        } else if launcher::takes_a_word(&word) {
            pending.pop_front();
        } else if !word.starts_with('-') {
            return MainName { main: Some(word), ..found };
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_argument_is_never_taken_for_the_main_class() {
        let read_argfile = |file: &str| match file {
            "all.args" => Some("-cp lib/* shop.Main".to_owned()),
            "options.args" => Some("-cp lib/*".to_owned()),
            _ => None,
        };
        for (line, expected) in [
            ("-Xmx1g -cp a.jar shop.Main SECRET", Some("shop.Main")),
            ("-jar shop.jar --password SECRET", Some("shop.jar")),
            ("-p mods -m shop/shop.Main SECRET", Some("shop/shop.Main")),
            ("--module=shop SECRET", Some("shop")),
            ("@all.args SECRET", Some("shop.Main")),
            ("@options.args SECRET", None),
            ("@deleted.args SECRET", None),
        ] {
            let arguments: Vec<String> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(in_arguments(&arguments, read_argfile).main.as_deref(), expected, "{line}");
        }
    }
}
