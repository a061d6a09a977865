//! Which webapps a Jetty deploys, and the roots of each.

use super::context::Context;
use super::rules;
use super::server::Server;
use crate::files::{decode_text, is_denied};
use crate::model::{
    Extent, LayoutRule, LoaderId, NoticeDetail, NoticeKind, Opener, Origin, PathText, Policy, Root, Source, Spec,
};
use crate::setup::config::properties;
use crate::setup::descriptors;
use crate::setup::host::{Host, file_name, is_archive_name};
use std::path::{Path, PathBuf};

const CLASSES: &str = "WEB-INF/classes";
const LIB: &str = "WEB-INF/lib";

pub fn deploy(server: &Server, environment: &str, parent: LoaderId, spec: &mut Spec) {
    if !server.environments[environment].deploys {
        return;
    }
    let folder = server.webapps(environment);
    for file in server.host.sorted_children(&folder) {
        let Some(stem) = deployed_name(server.host, &file) else { continue };
        if environment_of(server, &folder.join(format!("{stem}.properties")))
            .is_some_and(|own| own.eq_ignore_ascii_case(environment))
        {
            add_webapp(server, environment, &file, &stem, parent, spec);
        }
    }
}

/// Of an XML file, a WAR and a folder of one name, only the first is deployed.
fn deployed_name(host: &Host, file: &Path) -> Option<String> {
    let name = file_name(file);
    let has_twin = |stem: &str, endings: &[&str]| {
        endings.iter().any(|ending| host.disk().exists(&file.with_file_name(format!("{stem}.{ending}"))))
    };
    if host.disk().is_folder(file) {
        let is_ignored =
            name.starts_with('.') || name.to_lowercase().ends_with(".d") || name.eq_ignore_ascii_case("cvs");
        return (!is_ignored && !has_twin(&name, &["xml", "XML", "war", "WAR"])).then_some(name);
    }
    let (stem, ending) = name.rsplit_once('.')?;
    let is_deployed =
        ending.eq_ignore_ascii_case("xml") || (ending.eq_ignore_ascii_case("war") && !has_twin(stem, &["xml", "XML"]));
    is_deployed.then(|| stem.to_owned())
}

/// The one that its properties file names, else the newest that deploys.
fn environment_of(server: &Server, file: &Path) -> Option<String> {
    let named = properties::read(server.host, file)
        .ok()
        .filter(|_| server.has_environments())
        .and_then(|mut read| read.remove("environment"));
    let deploying = server.environments.iter().filter(|(_, environment)| environment.deploys).map(|(name, _)| name);
    named.map(|name| name.trim().to_owned()).or(deploying.max_by_key(|name| (name.len(), *name)).cloned())
}

fn add_webapp(server: &Server, environment: &str, file: &Path, stem: &str, parent: LoaderId, spec: &mut Spec) {
    let host = server.host;
    let mut context = Context { rules: rules::of_environment(server, environment), ..Context::default() };
    if !file_name(file).to_lowercase().ends_with(".xml") || host.disk().is_folder(file) {
        context.content = Some(file.to_owned());
    } else if !context.apply(server, environment, file, host.text(file)) {
        return;
    }
    let mut roots = extra_roots(host, &mut context);
    if let Some(content) = context.content.clone().map(|path| host.disk().canonical(&path)) {
        let written = content.text().into_owned();
        if written.contains("${") {
            let what = NoticeDetail::UndefinedProperty { setting: "war".into(), entry: written.into() };
            context.notices.push(NoticeKind::option("war").doubt(what));
        } else if host.is_absent(&content) {
            context.notices.push(
                NoticeKind::option("war").fatal(NoticeDetail::Absent { setting: "war".into(), path: written.into() }),
            );
        } else {
            roots.extend(if host.disk().is_folder(&content) {
                folder_roots(host, &content)
            } else {
                war_roots(host, &content)
            });
            apply_own_file(server, environment, &content, &mut context);
        }
    }
    let is_root = stem.eq_ignore_ascii_case("root") || stem.to_lowercase().starts_with("root-");
    let mut name = format!("webapp:{}", context.path.unwrap_or(format!("/{}", if is_root { "" } else { stem })));
    if spec.loader_named(&name).is_some() {
        name += &format!("##{stem}");
    }
    let loader = spec.add_loader(&name, parent, Policy::Jetty(context.rules), roots);
    if let Some(content) = &context.content {
        descriptors::add_named_classes(host, content, loader, spec);
    }
    context.notices.into_iter().for_each(|notice| spec.notice(notice.on(loader).within(&name)));
}

/// It is read once the loader exists, so it can change the rules but not the roots.
fn apply_own_file(server: &Server, environment: &str, content: &Path, context: &mut Context) {
    let host = server.host;
    let text_of = |name: &str| match host.disk().is_folder(content) {
        true => host.disk().exists(&content.join(name)).then(|| host.text(&content.join(name))),
        false => Some(Ok(decode_text(&host.listing(content).ok()?.read_named(name)?))),
    };
    let names = [format!("WEB-INF/jetty-{environment}-web.xml"), "WEB-INF/jetty-web.xml".into()];
    if let Some((name, text)) = names.iter().find_map(|name| Some((name, text_of(name)?))) {
        context.apply(server, environment, &content.join(name), text);
    }
}

fn extra_roots(host: &Host, context: &mut Context) -> Vec<Root> {
    const SETTING: &str = "extraClasspath";
    let mut paths = Vec::new();
    for entry in context.extra_class_path.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty()) {
        match entry.strip_suffix('*') {
            _ if entry.contains("${") => {
                let what = NoticeDetail::UndefinedProperty { setting: SETTING.into(), entry: entry.into() };
                context.notices.push(NoticeKind::option(SETTING).doubt(what).limited_to(Extent::Path));
            }
            Some(folder) => paths.extend(archives_in(host, &host.path(folder))),
            None => paths.push(host.path(entry.trim_start_matches("file:"))),
        }
    }
    paths.iter().map(|path| Root::new(host.source(path), Origin::layout(SETTING))).collect()
}

fn archives_in(host: &Host, folder: &Path) -> Vec<PathBuf> {
    host.sorted_children(folder).into_iter().filter(|file| is_archive_name(&file_name(file))).collect()
}

fn folder_roots(host: &Host, folder: &Path) -> Vec<Root> {
    let (classes, lib) = (folder.join(CLASSES), folder.join(LIB));
    match host.disk().kind(&classes) {
        Err(error) if is_denied(&error) => {
            vec![Root::new(Source::Folder(folder.to_owned()), Origin::Layout(LayoutRule::Webapp)).with_problem(error)]
        }
        found => {
            let classes = found.ok().map(|_| Root::new(host.source(&classes), Origin::layout(CLASSES)));
            let jars = archives_in(host, &lib)
                .into_iter()
                .map(|jar| Root::new(host.source_as_named(&jar), Origin::layout(LIB)));
            classes.into_iter().chain(jars).chain(host.unlistable(&lib, Origin::layout(LIB))).collect()
        }
    }
}

fn war_roots(host: &Host, war: &Path) -> Vec<Root> {
    let Ok(listing) = host.listing(war) else {
        return vec![Root::new(Source::Jar(war.to_owned()), Origin::Layout(LayoutRule::War))];
    };
    let names = || listing.distinct().map(|id| listing.stored_name(id));
    let root = |source, why| Root::new(source, Origin::layout(why)).opened_by(Opener::Container);
    let prefix = format!("{CLASSES}/");
    let has_classes = names().any(|name| name.starts_with(&prefix));
    let classes = has_classes.then(|| root(Source::Subtree { archive: war.to_owned(), prefix }, CLASSES));
    let mut jars: Vec<&str> =
        names().filter(|name| Path::new(name).parent() == Some(LIB.as_ref()) && is_archive_name(name)).collect();
    jars.sort_unstable();
    let jars =
        jars.into_iter().map(|name| root(Source::Nested { archive: war.to_owned(), entry: name.to_owned() }, LIB));
    classes.into_iter().chain(jars).collect()
}
