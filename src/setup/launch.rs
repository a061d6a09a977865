//! The options of one JVM, as far as they bear on loading.

use super::config::properties::Properties;
use super::host::Host;
use crate::model::{Jdk, MainClass, Notice, NoticeDetail, NoticeKind, PathText, Root, Source};
use std::path::PathBuf;

#[derive(Debug, Clone, Default)]
pub struct Launch {
    /// The home, base or archive that the user pointed at. A command line has none.
    pub target: Option<PathBuf>,
    /// The JDK that the target itself names.
    pub jdk_home: Option<PathBuf>,
    pub class_path: Vec<Root>,
    /// Jars that lie near the class path and are not on it.
    pub off_path: Vec<Root>,
    /// Archives and class folders of the target that loaders which are not modelled may search.
    pub unplaced: Vec<PathBuf>,
    pub properties: Properties,
    pub boot: BootOptions,
    pub modules: ModuleOptions,
    pub agents: Vec<PathBuf>,
    pub preview: bool,
    pub main: Option<MainClass>,
    /// What `-jar` names.
    pub jar: Option<Source>,
    pub arguments: Vec<String>,
    pub notices: Vec<Notice>,
    /// The JVM's memory tells its loaders, so nothing needs to stand in for those that are not modelled.
    pub are_loaders_observed: bool,
}

#[derive(Debug, Clone, Default)]
pub struct BootOptions {
    pub prepend: Vec<String>,
    pub replace: Option<String>,
    pub append: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct ModuleOptions {
    pub main: Option<String>,
    pub path: Option<String>,
    pub upgrade_path: Option<String>,
    pub add: Vec<String>,
    pub limit: Vec<String>,
    /// Each as typed: `module=path`, `module/package=reader`, `module=other`.
    pub patches: Vec<String>,
    pub exports: Vec<String>,
    pub reads: Vec<String>,
    /// The first such option, which Java 8 would refuse.
    pub first_option: Option<String>,
}

impl Launch {
    pub fn of_roots(class_path: Vec<Root>) -> Self {
        Self { class_path, ..Self::default() }
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.get(name).map(String::as_str)
    }

    /// What `-D` sets, over the properties that every JVM has.
    pub fn system_properties(&self, host: &Host, jdk: Option<&Jdk>) -> Properties {
        let user_home = host.home().map(PathBuf::from);
        let folders = [
            ("user.dir", Some(&host.folder)),
            ("user.home", user_home.as_ref()),
            ("java.home", jdk.map(|jdk| &jdk.home)),
        ];
        let known =
            folders.into_iter().filter_map(|(name, folder)| Some((name.to_owned(), folder?.text().into_owned())));
        known.chain(self.properties.clone()).collect()
    }

    /// As `a/b/C`; empty where there is none.
    pub fn main_class(&self) -> &str {
        self.main.as_ref().map_or("", |main| &main.class)
    }

    /// The word after one of these options, among the program's arguments.
    pub fn argument_after(&self, options: &[&str]) -> Option<&str> {
        self.arguments.windows(2).find(|pair| options.contains(&pair[0].as_str())).map(|pair| pair[1].as_str())
    }

    /// The first root on the class path whose file name starts so.
    pub fn root_starting(&self, prefix: &str) -> Option<&Root> {
        self.class_path.iter().find(|root| root.source.file_name().starts_with(prefix))
    }

    pub fn fatal(&mut self, kind: NoticeKind, what: impl Into<NoticeDetail>) {
        self.notices.push(kind.fatal(what));
    }
}
