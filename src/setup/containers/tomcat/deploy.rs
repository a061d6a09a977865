//! Which webapps a Tomcat deploys, and from where.

use super::server::Server;
use crate::model::{NoticeDetail, NoticeKind, Spec};
use crate::setup::config::xml::Element;
use crate::setup::host::file_name;
use std::path::{Path, PathBuf};

/// Where a webapp's own settings are written.
#[derive(Debug, Clone)]
pub enum Settings {
    ServerXml(Element),
    File(PathBuf),
    /// Its `META-INF/context.xml`, if it has one.
    Inside,
}

#[derive(Debug, Clone)]
pub struct Deployment {
    /// `/shop`, `/` or `/shop##2`; behind the host's name, where there are several hosts.
    pub name: String,
    pub war: Option<PathBuf>,
    /// Where it is or would be unpacked.
    pub folder: Option<PathBuf>,
    pub settings: Settings,
    /// The files of defaults, weakest first.
    pub defaults: Vec<PathBuf>,
    pub unpack_wars: bool,
    /// Its host's `deployXML`.
    pub allows_own_context: bool,
}

impl Server<'_> {
    pub fn deployments(&self, spec: &mut Spec) -> Vec<Deployment> {
        let file = self.base.join("conf/server.xml");
        let server = self.read_xml(&file).unwrap_or_else(|error| {
            let notice = if self.host.is_absent(&file) { error.doubt() } else { error.fatal() };
            spec.notice(notice.on(self.shared));
            Element::default()
        });
        let engines = server.all("Service").flat_map(|service| service.all("Engine"));
        let mut hosts: Vec<_> = engines.flat_map(|engine| engine.all("Host").map(move |host| (engine, host))).collect();
        let stock = Element::default();
        if hosts.is_empty() {
            hosts.push((&stock, &stock));
        }
        let mut all: Vec<Deployment> = Vec::new();
        for (engine, host) in &hosts {
            let host_name = host.get("name").unwrap_or("localhost");
            let is_default = hosts.len() == 1 || engine.get("defaultHost") == Some(host_name);
            for mut deployment in self.deployed_on(engine.get("name").unwrap_or("Catalina"), host, spec) {
                if !is_default || all.iter().any(|other| other.name == deployment.name) {
                    deployment.name.insert_str(0, host_name);
                }
                all.push(deployment);
            }
        }
        all
    }

    /// The first to claim a name keeps it: `server.xml`, context files, WARs, folders.
    fn deployed_on(&self, engine: &str, host: &Element, spec: &mut Spec) -> Vec<Deployment> {
        let app_base = self.base.join(host.get("appBase").unwrap_or("webapps"));
        let usual = Path::new("conf").join(engine).join(host.get("name").unwrap_or("localhost"));
        let xml_base = self.base.join(host.get("xmlBase").map_or(usual, PathBuf::from));
        let mut found: Vec<Deployment> = Vec::new();
        let mut claim = |name: String, doc_base: PathBuf, settings| {
            if found.iter().all(|other| other.name != name) {
                let defaults = vec![self.base.join("conf/context.xml"), xml_base.join("context.xml.default")];
                let (war, folder) = self.war_and_folder(&name, doc_base, &app_base);
                found.push(Deployment {
                    name,
                    war,
                    folder: Some(folder),
                    settings,
                    defaults,
                    unpack_wars: host.flag("unpackWARs") != Some(false),
                    allows_own_context: host.flag("deployXML") != Some(false),
                });
            }
        };
        for context in host.all("Context") {
            let path = context.get("path").unwrap_or_default().trim_matches('/');
            claim(
                format!("/{path}"),
                app_base.join(context.get("docBase").unwrap_or(&base_name(path))),
                Settings::ServerXml(context.clone()),
            );
        }
        if host.flag("deployOnStartup") != Some(false) || host.flag("autoDeploy") != Some(false) {
            let disk = self.host.disk();
            for file in self.host.sorted_children(&xml_base) {
                let Some(stem) = file_name(&file).strip_suffix(".xml").map(str::to_owned) else { continue };
                let written = self
                    .read_xml(&file)
                    .ok()
                    .and_then(|context| context.get("docBase").map(|path| app_base.join(path)));
                let outside = written.filter(|path| !disk.canonical(path).starts_with(disk.canonical(&app_base)));
                claim(context_path(&stem), outside.unwrap_or(app_base.join(&stem)), Settings::File(file));
            }
            let ignored =
                host.get("deployIgnore").and_then(|pattern| regex_lite::Regex::new(&format!("^(?:{pattern})$")).ok());
            for child in self.host.sorted_children(&app_base) {
                let name = file_name(&child);
                let is_reserved = ["meta-inf", "web-inf"].contains(&name.to_lowercase().as_str());
                let stem = if disk.is_folder(&child) { Some(name.as_str()) } else { name.strip_suffix(".war") };
                if let Some(stem) =
                    stem.filter(|_| !is_reserved && !ignored.as_ref().is_some_and(|pattern| pattern.is_match(&name)))
                {
                    claim(context_path(stem), app_base.join(stem), Settings::Inside);
                }
            }
        }
        let legacy = self.base.join(host.get("legacyAppBase").unwrap_or("webapps-javaee"));
        if self.version.0 >= 10 && !self.host.children(&legacy).is_empty() {
            spec.notice(NoticeKind::file(&legacy).remark(NoticeDetail::Migrated(legacy.clone())).on(self.shared));
        }
        found.sort_by(|a, b| a.name.cmp(&b.name));
        found
    }

    /// A WAR is unpacked into `appBase` under the webapp's name, wherever it lies and whatever lies beside it.
    fn war_and_folder(&self, name: &str, doc_base: PathBuf, app_base: &Path) -> (Option<PathBuf>, PathBuf) {
        let (disk, unpacked) = (self.host.disk(), app_base.join(base_name(name)));
        if file_name(&doc_base).to_lowercase().ends_with(".war") && disk.is_file(&doc_base) {
            return (Some(doc_base), unpacked);
        }
        let war =
            Some(doc_base.with_added_extension("war")).filter(|war| war.starts_with(app_base) && disk.is_file(war));
        let folder = if war.is_some() && self.host.is_absent(&doc_base) { unpacked } else { doc_base };
        (war, folder)
    }
}

/// The reverse of `context_path`.
fn base_name(name: &str) -> String {
    let name = name.trim_start_matches('/').replace('/', "#");
    if name.is_empty() || name.starts_with("##") { format!("ROOT{name}") } else { name }
}

/// `ROOT` is `/`, `a#b` is `/a/b`, and a `##version` stays.
pub fn context_path(stem: &str) -> String {
    let (path, version) = stem.split_at(stem.find("##").unwrap_or(stem.len()));
    format!("/{}{version}", if path == "ROOT" { "" } else { path }.replace('#', "/"))
}
