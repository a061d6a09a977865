//! JBoss Modules, as WildFly and JBoss EAP use it.

use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;
use crate::model::Source;
use crate::setup::host::Host;
use crate::setup::live::code_source;
use crate::setup::process::Process;
use std::path::{Path, PathBuf};

pub const MODULE: LoaderType =
    LoaderType { classes: &["org.jboss.modules.ModuleClassLoader"], describe: module, locate: in_vfs, ..PLAIN };

/// Resource loaders wrap one another, to filter paths.
const MAX_WRAPPERS: usize = 4;

fn module(loader: Object) -> Description {
    let name = text(loader, &["module", "name"]).or_else(|| text(loader, &["module", "identifier", "name"]));
    let is_deployment = name.as_ref().is_some_and(|name| name.starts_with("deployment."));
    let specs = elements(loader, &["paths", "value", "sourceList"]);
    Description {
        roots: specs.into_iter().filter_map(|spec| root(spec.field("resourceLoader")?)).collect(),
        ..named(name, if is_deployment { Role::Application } else { Role::Server })
    }
}

fn root(resource_loader: Object) -> Option<String> {
    let loader =
        std::iter::successors(Some(resource_loader), |outer| outer.field("loader")).take(MAX_WRAPPERS).last()?;
    // A module's folder of native libraries holds no classes.
    let folder =
        || loader.field("root")?.path().filter(|_| !loader.is_a("org.jboss.modules.NativeLibraryResourceLoader"));
    loader.field("rootUrl").and_then(Object::url).or_else(folder)
}

/// An unpacked deployment is mounted at its own path. A packed one is mounted below `/content`, and is either in the
/// `deployments` folder, or known only by the copy that the server unpacks.
fn in_vfs(host: &Host, process: &Process, url: &str) -> Vec<Source> {
    let Some(path) = url.strip_prefix("vfs:").map(|path| crate::source::url::decode(path.trim_end_matches('/'))) else {
        return Vec::new();
    };
    let property =
        |name: &str| process.command.iter().rev().find_map(|word| word.strip_prefix(name)).map(PathBuf::from);
    let base = property("-Djboss.server.base.dir=").or_else(|| Some(property("-Djboss.home.dir=")?.join("standalone")));
    let (Some(content), Some(base)) = (path.strip_prefix("/content/"), base) else {
        return vec![host.source_as_named(Path::new(&path))];
    };
    let (deployment, inner) = content.split_once('/').unwrap_or((content, ""));
    let packed = format!("{}!/{inner}", host.path(&base).join("deployments").join(deployment).display());
    let in_last_war = content.rsplit_once(".war/").map_or(inner, |(_, rest)| rest);
    let unpacked = host.sorted_children(&host.path(base).join("tmp/vfs/temp")).into_iter();
    let unpacked = unpacked.flat_map(|folder| host.sorted_children(&folder)).filter(|_| !in_last_war.is_empty());
    let copies = unpacked.map(|folder| host.source_as_named(&folder.join(in_last_war)));
    code_source::to_source(&packed, &host.folder).into_iter().chain(copies).collect()
}
