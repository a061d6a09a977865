//! `catalina.properties`: the loaders common, server and shared.

use super::server::{ASSUMED_VERSION, Server, read_version};
use crate::files::is_absent;
use crate::model::{
    APP, Assumption, Extent, Feature, LoaderId, NoticeDetail, NoticeKind, Order, Origin, PathText, Policy, Problem,
    ProblemCause, ProblemKind, Refusal, Root, Setting, Source, Spec, Unset, tomcat,
};
use crate::setup::config::budget::Budget;
use crate::setup::config::properties::{self, Placeholders, Properties};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::source::url;
use std::collections::HashSet;
use std::path::Path;

const FILE: &str = "conf/catalina.properties";
/// How the names of the jars that ship with Tomcat start. Users put their own beside them.
const OWN_JARS: [&str; 14] = [
    "annotations-api",
    "bootstrap",
    "catalina",
    "commons-daemon",
    "ecj",
    "eclipse-jdt",
    "el-api",
    "jakartaee-migration",
    "jasper",
    "jaspic-api",
    "jsp-api",
    "servlet-api",
    "tomcat",
    "websocket-",
];
const STOCK_COMMON: &str =
    "${catalina.base}/lib,${catalina.base}/lib/*.jar,${catalina.home}/lib,${catalina.home}/lib/*.jar";
const URL_SCHEMES: [&str; 5] = ["file", "jar", "http", "https", "ftp"];

pub fn start<'a>(host: &'a Host<'a>, launch: &Launch, spec: &mut Spec) -> Server<'a> {
    let folder = |property| launch.property(property).map(|folder| host.disk().canonical(&host.path(folder)));
    let home = folder("catalina.home").unwrap_or(host.folder.clone());
    let base = folder("catalina.base").unwrap_or(home.clone());
    let mut properties = launch.system_properties(host, spec.jdk.as_ref());
    for (name, folder) in [("catalina.home", &home), ("catalina.base", &base)] {
        properties.insert(name.to_owned(), folder.text().into_owned());
    }
    let version = read_version(host, &home, &base).unwrap_or_else(|| {
        let assumption = Assumption::StockContainer { product: "Tomcat 10.1".into(), variable: "CATALINA_HOME" };
        spec.notice(NoticeKind::Assumed.doubt(assumption).within(home.text().into_owned()));
        spec.provided = tomcat::packages(ASSUMED_VERSION).collect();
        ASSUMED_VERSION
    });
    if !(7..=11).contains(&version.0) {
        spec.notice(
            NoticeKind::Assumed.doubt(NoticeDetail::NotModelled(Feature::Named(format!("Tomcat {}", version.0)))),
        );
    }
    spec.title = format!("Tomcat {}.{}.{}", version.0, version.1, version.2);
    let mut server = Server { host, base, version, properties, shared: APP, catalina: APP };
    server.add_server_loaders(&home, spec);
    spec.mark_platform(|loader, root| {
        loader >= APP && OWN_JARS.iter().any(|own| root.source.file_name().starts_with(own))
    });
    server
}

impl Server<'_> {
    fn add_server_loaders(&mut self, home: &Path, spec: &mut Spec) {
        let read = self.read_properties(home, spec);
        self.properties.extend(read);
        let common = self.add_loader("common", APP, spec);
        let server = self.add_loader("server", common, spec);
        self.shared = self.add_loader("shared", common, spec);
        let has_catalina = |root: &Root| root.source.file_name().contains("catalina");
        self.catalina = if spec.loaders[common].roots.iter().any(has_catalina) { common } else { server };
    }

    fn read_properties(&self, home: &Path, spec: &mut Spec) -> Properties {
        let named = self.properties.get("catalina.config").map(|config| url::to_path(config, &self.base.join("conf")));
        let file = named.filter(|file| !self.host.is_absent(file)).unwrap_or(self.base.join(FILE));
        let built_in = || {
            let jar = self.host.library.list(&self.host.source(&home.join("bin/bootstrap.jar"))).ok()?;
            properties::parse(&jar.read_named("org/apache/catalina/startup/catalina.properties")?).ok()
        };
        let stock = || built_in().unwrap_or(Properties::from([("common.loader".into(), STOCK_COMMON.into())]));
        let bytes = match self.host.read(&file) {
            Ok(bytes) => bytes,
            Err(_) if self.host.is_absent(&file) => return stock(),
            Err(error) => {
                spec.notice(error.doubt());
                return stock();
            }
        };
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            spec.notice(NoticeKind::file(&file).remark(NoticeDetail::ByteOrderMark(file.clone())));
        }
        let read = properties::parse(&bytes).unwrap_or_else(|fault| {
            spec.notice(fault.of(&file).fatal());
            stock()
        });
        if read.get("common.loader").is_none_or(|value| value.is_empty()) {
            let settings = Unset::CommonLoader;
            spec.notice(NoticeKind::file(&file).remark(NoticeDetail::SetsNothing { file: file.clone(), settings }));
        }
        read
    }

    /// An empty value makes no loader: the parent stands in.
    fn add_loader(&self, name: &str, parent: LoaderId, spec: &mut Spec) -> LoaderId {
        let key = format!("{name}.loader");
        let Some(value) = self.properties.get(&key).filter(|value| !value.is_empty()) else { return parent };
        let id = spec.add_loader(name, parent, Policy::ParentFirst, Vec::new());
        let value_of = |name: &str| self.properties.get(name).cloned();
        let value = Placeholders::plain(&value_of).fill(value, &mut Budget::default()).unwrap_or_else(|fault| {
            spec.notice(fault.of(self.base.join(FILE)).doubt().on(id));
            String::new()
        });
        let mut seen = HashSet::new();
        for entry in split_entries(&value, self.version.0 >= 8).into_iter().filter(|entry| seen.insert(*entry)) {
            let (kind, setting) = (NoticeKind::option(&key), key.clone());
            if entry.contains('"') && self.version.0 >= 8 {
                spec.notice(kind.fatal(Refusal::StrayQuote { setting, entry: entry.into() }).on(id));
            } else if entry.contains("${") {
                let what = NoticeDetail::UndefinedProperty { setting: Setting::Named(setting), entry: entry.into() };
                spec.notice(kind.doubt(what).on(id).limited_to(Extent::Path));
                let root = Root::new(Source::Jar(self.host.path(entry)), Origin::layout(key.as_str()));
                spec.loaders[id]
                    .roots
                    .push(root.with_problem(Problem::new(ProblemKind::Missing, ProblemCause::UnresolvedProperty)));
                continue;
            }
            spec.loaders[id].roots.extend(self.roots_of(entry, &key));
        }
        id
    }

    fn roots_of(&self, entry: &str, why: &str) -> Vec<Root> {
        let host = self.host;
        if url::scheme(entry).is_some_and(|scheme| URL_SCHEMES.contains(&scheme.to_lowercase().as_str())) {
            return vec![Root::new(url::to_source(entry, &host.folder), Origin::layout(why))];
        }
        if let Some(folder) = entry.strip_suffix("*.jar") {
            let folder = host.disk().canonical(&host.path(folder));
            let is_jar = |file: &std::path::PathBuf| file_name(file).to_lowercase().ends_with(".jar");
            return match host.disk().list(&folder) {
                Ok(files) => {
                    let jars = files.into_iter().filter(is_jar);
                    jars.map(|jar| {
                        Root::new(host.source(&jar), Origin::layout(why)).ordered(Order::Directory(folder.clone()))
                    })
                    .collect()
                }
                Err(error) if is_absent(&error) => Vec::new(),
                Err(error) => {
                    vec![Root::new(Source::Folder(folder), Origin::layout(why)).with_problem(error)]
                }
            };
        }
        let path = host.disk().canonical(&host.path(entry));
        // Every stock configuration names a `lib` in the base, and few bases have one.
        if path == self.base.join("lib") && host.is_absent(&path) {
            return Vec::new();
        }
        vec![Root::new(
            if entry.ends_with(".jar") { Source::Jar(path) } else { Source::Folder(path) },
            Origin::layout(why),
        )]
    }
}

fn split_entries(mut rest: &str, quoting: bool) -> Vec<&str> {
    let mut entries = Vec::new();
    while !rest.is_empty() {
        let quoted = rest.trim_start().strip_prefix('"').filter(|_| quoting).and_then(|inner| inner.split_once('"'));
        let (entry, after) = quoted.or_else(|| rest.split_once(',')).unwrap_or((rest, ""));
        entries.extend(Some(entry.trim()).filter(|entry| !entry.is_empty()));
        rest = after;
    }
    entries
}
