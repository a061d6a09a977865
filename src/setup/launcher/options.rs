//! What each option of `java` does to a launch.

use crate::model::{APP, Feature, MainClass, NamedBy, NoticeDetail, NoticeKind, Refusal};
use crate::setup::class_path;
use crate::setup::config::argfile::split_variable;
use crate::setup::host::Host;
use crate::setup::launch::Launch;

const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];
const MODULE_OPTIONS: [&str; 13] = [
    "-p",
    "--module-path",
    "-m",
    "--module",
    "--upgrade-module-path",
    "--add-modules",
    "--limit-modules",
    "--patch-module",
    "--add-exports",
    "--add-opens",
    "--add-reads",
    "--enable-native-access",
    "--source",
];

pub fn takes_a_word(option: &str) -> bool {
    CLASS_PATH.contains(&option) || MODULE_OPTIONS.contains(&option)
}

impl Launch {
    /// Options that a start script passes on from a variable or a setting.
    pub fn apply_all(&mut self, host: &Host, options: Option<&str>) {
        let mut words = split_variable(options.unwrap_or_default()).into_iter();
        while let Some(word) = words.next() {
            let value = if takes_a_word(&word) { words.next() } else { None };
            self.apply(host, &word, value.as_deref());
        }
    }

    /// The JDK that a start script would use. One that is not on this host leaves the choice to us.
    pub fn use_jdk(&mut self, host: &Host, setting: &str, home: &str) {
        if host.disk().exists(&host.path(home)) {
            self.jdk_home = Some(host.path(home));
        } else if host.jdk == crate::setup::request::JdkChoice::Automatic {
            let what = NoticeDetail::Absent { setting: setting.into(), path: home.into() };
            self.notices.push(NoticeKind::Jdk.doubt(what));
        }
    }

    pub fn apply(&mut self, host: &Host, word: &str, next: Option<&str>) {
        let joined = word.split_once('=').filter(|_| word.starts_with("--"));
        let (option, value) = joined.map_or((word, next), |(option, value)| (option, Some(value)));
        match value {
            Some(value) if CLASS_PATH.contains(&option) => self.class_path = class_path::expand(host, value, "-cp"),
            Some(value) if MODULE_OPTIONS.contains(&option) => self.apply_module_option(option, value),
            None if takes_a_word(option) => {
                self.fatal(NoticeKind::option(option), Refusal::OptionNeedsValue(option.to_owned()))
            }
            _ => self.apply_vm_option(host, word),
        }
    }

    fn apply_module_option(&mut self, option: &str, value: &str) {
        let modules = &mut self.modules;
        modules.first_option.get_or_insert_with(|| option.to_owned());
        let list = || value.split(',').filter(|name| !name.is_empty()).map(str::to_owned);
        match option {
            "-p" | "--module-path" => modules.path = Some(value.to_owned()),
            "--upgrade-module-path" => modules.upgrade_path = Some(value.to_owned()),
            "--add-modules" => modules.add.extend(list()),
            "--limit-modules" => modules.limit = list().collect(),
            "--patch-module" => modules.patches.push(value.to_owned()),
            "--add-exports" | "--add-opens" => modules.exports.push(value.to_owned()),
            "--add-reads" => modules.reads.push(value.to_owned()),
            "-m" | "--module" => {
                let (module, class) =
                    value.split_once('/').map_or((value, None), |(module, class)| (module, Some(class)));
                modules.main = Some(module.to_owned());
                self.main =
                    class.map(|class| MainClass::new(class, NamedBy::Setting(format!("{option} {value}")), APP));
            }
            _ => {}
        }
    }

    fn apply_vm_option(&mut self, host: &Host, word: &str) {
        if let Some(definition) = word.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
            if name == "java.class.path" {
                self.class_path = class_path::literal(host, value, "-Djava.class.path");
            }
            self.properties.insert(name.to_owned(), value.to_owned());
        } else if let Some(path) = word.strip_prefix("-Xbootclasspath/a:") {
            self.boot.append.push(path.to_owned());
        } else if let Some(path) = word.strip_prefix("-Xbootclasspath/p:") {
            self.boot.prepend.insert(0, path.to_owned());
        } else if let Some(path) = word.strip_prefix("-Xbootclasspath:") {
            self.boot.replace = Some(path.to_owned());
            self.boot.append.clear();
        } else if let Some(agent) = word.strip_prefix("-javaagent:") {
            self.modules.add.push("java.instrument".into());
            self.agents.push(host.path(agent.split('=').next().unwrap_or(agent)));
        } else if let Some(file) = word.strip_prefix("-XX:VMOptionsFile=") {
            match host.text(&host.path(file)) {
                Ok(text) => {
                    let words =
                        split_variable(&text).into_iter().filter(|word| !word.starts_with("-XX:VMOptionsFile="));
                    words.for_each(|word| self.apply(host, &word, None));
                }
                Err(error) => self.notices.push(error.fatal()),
            }
        } else if word.starts_with("-XX:Flags=") {
            self.notices.push(
                NoticeKind::option("-XX:Flags").remark(NoticeDetail::NotModelled(Feature::Named(word.to_owned()))),
            );
        } else if word == "--enable-preview" {
            self.preview = true;
        }
    }
}
