//! A standalone server's release and configuration: its subsystems, global modules and deployments.

use super::module::{self, Dependency, Supplier, items};
use super::repository::Repository;
use crate::facts::from_file_name;
use crate::model::{Extent, NoticeKind, Sensitive, Spec, Version};
use crate::setup::config::xml::Element;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use std::path::{Path, PathBuf};

pub const BASE: &str = "jboss.server.base.dir";
const DEPLOYED_EXTENSIONS: [&str; 5] = ["war", "ear", "jar", "rar", "sar"];
/// The major releases of WildFly whose implicit dependencies were compared with the real server's.
const TESTED_RELEASES: [u32; 2] = [26, 36];

#[derive(Default)]
pub struct Server {
    /// `None` if it is no WildFly or EAP.
    version: Option<String>,
    pub subsystems: Vec<String>,
    /// What the `ee` subsystem gives every deployment.
    pub global_dependencies: Vec<Dependency>,
    pub isolates_subdeployments: bool,
    pub adds_logging_apis: bool,
    /// The name of each, and its archive or folder.
    pub deployments: Vec<(String, PathBuf)>,
    /// True if the memory tells the deployments' routes, so that nothing needs to be found out about them.
    pub is_observed: bool,
}

impl Server {
    pub fn read(host: &Host, launch: &Launch, home: &Path, repository: &Repository, spec: &mut Spec) -> Self {
        let jar = repository.module("org.jboss.as.ee").and_then(|module| module.roots.first());
        let version = jar.and_then(|jar| from_file_name(&jar.source.file_name()).version);
        let is_observed = launch.are_loaders_observed;
        let mut server = Self { version, adds_logging_apis: true, is_observed, ..Self::default() };
        let base = launch.property(BASE).map_or(home.join("standalone"), |base| host.path(base));
        let folder = |property, usual| launch.property(property).map_or(base.join(usual), |folder| host.path(folder));
        let file = folder("jboss.server.config.dir", "configuration").join(configuration_name(launch));
        let mut scanned = vec![base.join("deployments")];
        if !host.is_absent(&file) {
            let parsed = host.text(&file).and_then(|text| {
                server.subsystems = subsystems(&text);
                Element::parse(&text, None).map_err(|fault| fault.of(&file))
            });
            match parsed {
                Ok(configuration) => {
                    server.configure(&configuration);
                    scanned = scanned_folders(&configuration, &base);
                    server.add_managed(host, &configuration, &folder("jboss.server.data.dir", "data"));
                }
                Err(error) => spec.notice(error.doubt().limited_to(Extent::Misses)),
            }
        }
        scanned.iter().for_each(|folder| server.add_scanned(host, folder));
        if !server.is_tested() && !server.deployments.is_empty() && !is_observed {
            let what = "the modules that this release adds to each deployment are known only in part; --pid reads them";
            spec.notice(NoticeKind::Assumed.remark(what.to_owned()));
        }
        server
    }

    fn is_eap(&self) -> bool {
        self.version.as_ref().is_some_and(|version| version.contains("redhat"))
    }

    fn major(&self) -> u32 {
        self.version.as_deref().map_or(0, |version| Version::parse(version).major())
    }

    pub fn title(&self) -> String {
        match &self.version {
            Some(version) if self.is_eap() => format!("JBoss EAP {version}"),
            Some(version) => format!("WildFly {version}"),
            None => "JBoss Modules".to_owned(),
        }
    }

    /// Whether its APIs are in `jakarta.*`.
    pub fn is_jakarta(&self) -> bool {
        self.major() >= if self.is_eap() { 8 } else { 27 }
    }

    pub fn is_tested(&self) -> bool {
        !self.is_eap() && TESTED_RELEASES.contains(&self.major())
    }

    fn configure(&mut self, configuration: &Element) {
        for setting in items(configuration, "profile").flat_map(|subsystem| &subsystem.children) {
            match setting.name.as_str() {
                "global-modules" => self.global_dependencies.extend(setting.children.iter().filter_map(global_module)),
                "global-directories" => self.add_unknown(),
                "ear-subdeployments-isolated" => self.isolates_subdeployments = setting.text == "true",
                "add-logging-api-dependencies" => self.adds_logging_apis = setting.flag("value") != Some(false),
                _ => {}
            }
        }
        if items(configuration, "deployment-overlays").next().is_some() {
            self.add_unknown();
        }
    }

    fn add_unknown(&mut self) {
        self.global_dependencies.push(Dependency::new(Supplier::Unknown, module::ALL.clone(), None));
    }

    /// Those that were deployed through the console or the CLI.
    fn add_managed(&mut self, host: &Host, configuration: &Element, data: &Path) {
        for deployment in items(configuration, "deployments").filter(|it| it.flag("enabled") != Some(false)) {
            let place = deployment.children.iter().find_map(|content| match content.get("sha1") {
                Some(hash) => hash
                    .split_at_checked(2)
                    .map(|(start, rest)| data.join("content").join(start).join(rest).join("content")),
                None => content.get("path").map(|path| host.path(path)),
            });
            let name = deployment.get("runtime-name").or(deployment.get("name"));
            self.deployments.extend(name.map(|name| Sensitive::from(name).location().to_string()).zip(place));
        }
    }

    fn add_scanned(&mut self, host: &Host, folder: &Path) {
        for path in host.sorted_children(folder) {
            let name = file_name(&path);
            let has_marker = |marker: &str| host.disk().exists(&folder.join(format!("{name}.{marker}")));
            let is_archive =
                DEPLOYED_EXTENSIONS.iter().any(|ending| crate::setup::enterprise::has_extension(&path, ending));
            let is_known = self.deployments.iter().any(|(known, _)| *known == name);
            if is_archive && !is_known && !has_marker("skipdeploy") {
                self.deployments.push((name, path));
            }
        }
    }
}

fn configuration_name(launch: &Launch) -> &str {
    let attached = |word: &'_ String| {
        ["--server-config=", "-c="].iter().find_map(|option| word.strip_prefix(option).map(str::len))
    };
    let joined = launch.arguments.iter().find_map(|word| Some(&word[word.len() - attached(word)?..]));
    let named = joined.or(launch.argument_after(&["-c", "--server-config"]));
    named.or(launch.property("jboss.server.default.config")).unwrap_or("standalone.xml")
}

/// A subsystem is named by its XML namespace, such as `urn:jboss:domain:undertow:12.0` or `urn:wildfly:elytron:15.1`.
fn subsystems(text: &str) -> Vec<String> {
    let outside_comments = text.split("-->").map(|part| part.split("<!--").next().unwrap_or_default());
    let tags = outside_comments.flat_map(|part| part.split("<subsystem").skip(1));
    let name = |tag: &str| {
        let namespace = tag.split_once("xmlns=")?.1.split(['"', '\'']).nth(1)?;
        let known = ["urn:jboss:domain:", "urn:wildfly:"].iter().find_map(|start| namespace.strip_prefix(start));
        known.unwrap_or(namespace).split(':').next().map(str::to_owned)
    };
    tags.filter_map(name).collect()
}

fn scanned_folders(configuration: &Element, base: &Path) -> Vec<PathBuf> {
    let scanners = items(configuration, "profile").flat_map(|subsystem| subsystem.all("deployment-scanner"));
    scanners.filter_map(|scanner| scanner.get("path")).map(|path| base.join(path)).collect()
}

fn global_module(element: &Element) -> Option<Dependency> {
    let dependency = Dependency::on_module(&module::name_of(element)?, element.flag("services") != Some(false), false);
    Some(Dependency { is_implicit: true, ..dependency })
}
