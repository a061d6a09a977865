//! Spring Boot's launchers, packed and exploded.

mod archive;
mod loader_path;

use crate::model::{
    APP, Feature, MainClass, NamedBy, NoticeDetail, NoticeKind, Origin, PathText, Policy, Refusal, Root, Spec,
};
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use crate::setup::launcher;
use archive::Archive;
use loader_path::Settings;
use std::path::Path;

pub const CONTAINER: Container =
    Container { names: &["spring-boot", "boot"], is_at, launch, loaders: Some(Loaders { is_main: is_launcher, add }) };

const LAUNCHER_PACKAGE: &str = "org/springframework/boot/loader/";

pub fn is_launcher(class: &str) -> bool {
    class.starts_with(LAUNCHER_PACKAGE) && class.ends_with("Launcher")
}

fn is_at(host: &Host, path: &Path) -> bool {
    host.class_in_header(&host.source(path), "Main-Class", APP).is_some_and(|main| is_launcher(&main.class))
}

fn launch(host: &mut Host, archive: &Path) -> Result<Launch, SetupError> {
    host.listing(archive)?;
    let source = host.source(archive);
    let mut launch = Launch::of_roots(vec![Root::new(source.clone(), Origin::given("-jar"))]);
    match source.is_jar() {
        true => launcher::read_main_manifest(host, &source, &mut launch),
        false => launch.main = host.class_in_header(&source, "Main-Class", APP),
    }
    launch.main.take_if(|main| !is_launcher(&main.class));
    Ok(launch)
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let launcher = launch.main_class();
    let Some(mut archive) = Archive::of(host, launch) else { return Ok(()) };
    spec.mark_platform(|_, root| root.source == archive.source);
    spec.title = format!("Spring Boot {}", archive.written_version.clone().unwrap_or_default()).trim_end().to_owned();
    spec.takes_bare_main = archive.version >= (3, 5, 7);
    let loader = spec.add_loader("spring-boot", APP, Policy::ParentFirst, Vec::new());
    spec.initiators = vec![loader];

    let mut start_class = archive
        .listing
        .header("Start-Class")
        .map(|class| MainClass::new(class, NamedBy::Setting("Start-Class".into()), loader));
    let mut roots = Vec::new();
    if launcher.ends_with("/PropertiesLauncher") {
        let settings = Settings::read(&mut archive, launch);
        roots = settings.roots(&mut archive);
        start_class = settings
            .main
            .map(|class| MainClass::new(&class, NamedBy::Setting("loader.main".into()), loader))
            .or(start_class);
    }
    roots.extend(archive.own_roots(launcher));
    let has_old_lib = || archive.listing.ids().any(|id| archive.listing.name(id).starts_with("lib/"));
    if archive.version < (1, 4, 0) || (roots.is_empty() && has_old_lib()) {
        let what = NoticeDetail::NotModelled(Feature::OldBootLayout);
        archive.notices.push(NoticeKind::OwnLoaders.doubt(what));
    }
    match start_class {
        Some(class) => spec.mains.push(class),
        None => archive.notices.push(NoticeKind::NoMainClass.fatal(Refusal::NoStartClass)),
    }
    spec.loaders[loader].roots = roots;
    for notice in archive.notices {
        spec.notice(notice.on(loader).within(archive.path.text().into_owned()));
    }
    Ok(())
}
