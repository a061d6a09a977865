//! Jetty 9.4 and 12: the server's loader, one for each environment, and one for each webapp.

mod context;
mod modules;
mod rules;
mod server;
mod webapps;

use crate::model::{
    APP, Assumption, Feature, MainClass, NamedBy, NoticeDetail, NoticeKind, Origin, PathText, Policy, Root, Spec,
    Unset, Version,
};
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use crate::setup::unplaced;
use server::{SERVER, Server};
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["jetty"],
    is_at: |host, folder| is_home(host, folder) || is_base(host, folder),
    launch,
    loaders: Some(Loaders { is_main: |main| main == START || main == FORKED, add }),
};

const START: &str = "org/eclipse/jetty/start/Main";
/// What `start.jar` starts in a second JVM, or prints with `--dry-run`.
const FORKED: &str = "org/eclipse/jetty/xml/XmlConfiguration";
const HOME_VARIABLE: &str = "JETTY_HOME";
const USUAL_HOMES: [&str; 4] = ["/usr/local/jetty", "/opt/jetty", "/usr/share/jetty12", "/usr/share/jetty9"];

fn is_home(host: &Host, folder: &Path) -> bool {
    host.disk().exists(&folder.join("start.jar")) && host.disk().exists(&folder.join("modules"))
}

fn is_base(host: &Host, folder: &Path) -> bool {
    ["start.ini", "start.d"].iter().any(|name| host.disk().exists(&folder.join(name)))
}

fn launch(host: &mut Host, folder: &Path) -> Result<Launch, SetupError> {
    let folder = host.disk().canonical(folder);
    let named = |property, variable| {
        let path = host.request.settings.get(property).map(String::as_str).or(host.variable(variable))?;
        Some(host.disk().canonical(&host.path(path)))
    };
    let mut launch = Launch::default();
    let (home, base) = if is_home(host, &folder) {
        (folder.clone(), named("jetty.base", "JETTY_BASE").unwrap_or(folder))
    } else if let Some(home) = named("jetty.home", HOME_VARIABLE).filter(|home| is_home(host, home)) {
        (home, folder)
    } else {
        let home =
            home_nearby(host, &folder).ok_or(SetupError::NoHome { base: folder.clone(), variable: HOME_VARIABLE })?;
        launch
            .notices
            .push(NoticeKind::Assumed.remark(Assumption::Home { home: home.clone(), variable: HOME_VARIABLE }));
        (home, folder)
    };
    launch.class_path = vec![Root::new(host.source(&home.join("start.jar")), Origin::given("-jar"))];
    let named_by = NamedBy::Header { header: "Main-Class".into(), jar: "start.jar".into() };
    launch.main = Some(MainClass::new(START, named_by, APP));
    launch.arguments = vec![format!("jetty.home={}", home.text()), format!("jetty.base={}", base.text())];
    host.folder = base;
    Ok(launch)
}

/// Above the base, as its only such neighbour, or where packages put it.
fn home_nearby(host: &Host, base: &Path) -> Option<PathBuf> {
    let parent = base.parent()?;
    let mut neighbours = host.sorted_children(parent);
    neighbours.retain(|folder| is_home(host, folder));
    let only_neighbour = neighbours.pop().filter(|_| neighbours.is_empty());
    let places = [Some(parent.to_owned()), only_neighbour].into_iter().flatten().chain(USUAL_HOMES.map(PathBuf::from));
    places.into_iter().find(|folder| is_home(host, folder))
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let is_forked = launch.main_class() == FORKED;
    let mut server = Server::of(host, launch, spec.jdk.as_ref());
    if is_forked {
        server.read_forked_arguments(&launch.arguments)
    } else {
        modules::start(&mut server, &launch.arguments)
    }
    spec.title = format!("Jetty {}", server.version).trim_end().to_owned();
    let (major, minor, _) = Version::parse(&server.version).major_minor_patch();
    if major != 12 && (major, minor) != (9, 4) {
        spec.notice(NoticeKind::Assumed.doubt(NoticeDetail::NotModelled(Feature::Named(spec.title.clone()))));
    }
    std::mem::take(&mut server.notices).into_iter().for_each(|notice| spec.notice(notice));

    let libraries =
        |name: &str| server.environments.get(name).map_or(Vec::new(), |environment| environment.libraries.clone());
    let has_libraries = !libraries(SERVER).is_empty();
    let server_loader =
        if has_libraries { spec.add_loader("server", APP, Policy::ParentFirst, libraries(SERVER)) } else { APP };
    let mut parents = vec![(SERVER, server_loader)];
    for name in server.environments.keys().filter(|name| *name != SERVER) {
        parents.push((name, spec.add_loader(name, server_loader, Policy::ParentFirst, libraries(name))));
    }
    spec.mark_platform(|loader, root| loader >= APP && server.ships(&root.source));

    let first = spec.loaders.next_idx();
    for (environment, parent) in parents {
        webapps::deploy(&server, environment, parent, spec);
    }
    spec.initiators = if first < spec.loaders.len() { spec.loaders_from(first).collect() } else { vec![first - 1] };
    if !has_libraries && !is_forked {
        let settings = Unset::JettyModules;
        spec.notice(
            NoticeKind::file(&server.base).remark(NoticeDetail::SetsNothing { file: server.base.clone(), settings }),
        );
        unplaced::add_jars_below(host, &server.home, spec);
    }
    Ok(())
}
