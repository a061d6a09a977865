//! A WAR or webapp folder with no server around it.

use super::deploy::{Deployment, Settings, context_path};
use super::server::{ASSUMED_VERSION, Server};
use super::{server_loaders, startup};
use crate::model::{APP, Assumption, NoticeKind, Policy, Source, Spec, TomcatVersion, tomcat};
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use crate::source::Listing;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container =
    Container { names: &["war"], is_at, launch, loaders: Some(Loaders { is_main: |_| false, add }) };

const LAST_JAVAX_VERSION: TomcatVersion = (9, 0, 100);
/// How many of a webapp's classes are searched for the servlet API.
const CLASSES_SEARCHED: usize = 2000;

fn is_at(host: &Host, path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let has_web_inf = |jar: &Listing| jar.ids().any(|id| jar.name(id).starts_with("WEB-INF/"));
    match host.disk().is_folder(path) {
        true => host.disk().exists(&path.join("WEB-INF")),
        false => {
            name.ends_with(".war") || (!name.ends_with(".jar") && host.listing(path).is_ok_and(|jar| has_web_inf(&jar)))
        }
    }
}

fn named_home(host: &Host) -> Option<PathBuf> {
    let home = host.path(host.variable("CATALINA_HOME")?);
    host.disk().exists(&home.join("lib/catalina.jar")).then_some(home)
}

fn launch(host: &mut Host, war: &Path) -> Result<Launch, SetupError> {
    host.listing(war)?;
    let Some(home) = named_home(host) else { return Ok(Launch::default()) };
    let base = host.variable("CATALINA_BASE").map_or(home.clone(), |base| host.path(base));
    Ok(startup::launch(host, &home, &base))
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let war = launch.target.clone().unwrap_or_default();
    let home = named_home(host);
    let server = match home {
        Some(_) => server_loaders::start(host, launch, spec),
        None => {
            stock_server(host, launch, if is_javax(host, &war) { LAST_JAVAX_VERSION } else { ASSUMED_VERSION }, spec)
        }
    };
    let webapp = file_name(&war);
    let deployment = Deployment {
        name: context_path(webapp.strip_suffix(".war").unwrap_or(&webapp)),
        folder: host.disk().is_folder(&war).then(|| war.clone()),
        war: Some(war).filter(|war| !host.disk().is_folder(war)),
        settings: Settings::Inside,
        defaults: Vec::new(),
        unpack_wars: true,
        allows_own_context: true,
    };
    let tomcat = format!("Tomcat {}.{}", server.version.0, server.version.1);
    spec.notice(NoticeKind::Assumed.remark(Assumption::WebappRunsOn { webapp, tomcat, home }).on(server.shared));
    server.add_webapp(&deployment, spec);
    spec.initiators = vec![spec.loaders.last_idx()];
    Ok(())
}

fn stock_server<'a>(host: &'a Host, launch: &Launch, version: TomcatVersion, spec: &mut Spec) -> Server<'a> {
    let common = spec.add_loader("common", APP, Policy::ParentFirst, Vec::new());
    spec.title = format!("Tomcat {}.{}, assumed", version.0, version.1);
    spec.provided = tomcat::packages(version).collect();
    let properties = launch.properties.clone();
    Server { host, base: host.folder.clone(), version, properties, shared: common, catalina: common }
}

/// Whether it was written for `javax.servlet`: by its classes, else its `web.xml`, else its jars' initializers.
fn is_javax(host: &Host, war: &Path) -> bool {
    let Ok(listing) = host.listing(war) else { return false };
    let files = |folder: &'static str, ending: &'static str| {
        let listing = &listing;
        listing.ids().filter(move |&id| listing.name(id).starts_with(folder) && listing.name(id).ends_with(ending))
    };
    let mentions =
        |id, text: &str| listing.read(id).is_ok_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some());
    let in_classes = |text| files("WEB-INF/classes/", ".class").take(CLASSES_SEARCHED).any(|id| mentions(id, text));
    let in_web_xml = |text| listing.find("WEB-INF/web.xml").is_some_and(|id| mentions(id, text));
    let in_jars = |namespace: &str| {
        let initializers = format!("META-INF/services/{namespace}.servlet.ServletContainerInitializer");
        files("WEB-INF/lib/", ".jar").any(|id| {
            let entry = listing.name(id).to_owned();
            let jar = match host.disk().is_folder(war) {
                true => Source::Jar(war.join(entry)),
                false => Source::Nested { archive: war.to_owned(), entry },
            };
            host.library.list(&jar).is_ok_and(|jar| jar.find(&initializers).is_some())
        })
    };
    match () {
        _ if in_classes("jakarta/servlet/") => false,
        _ if in_classes("javax/servlet/") => true,
        _ if in_web_xml("jakarta.ee/xml/ns") || in_jars("jakarta") => false,
        _ => ["/xml/ns/javaee", "/xml/ns/j2ee", "DTD Web Application"].into_iter().any(in_web_xml) || in_jars("javax"),
    }
}
