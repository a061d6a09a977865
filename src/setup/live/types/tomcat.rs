//! Tomcat's loaders for a webapp and for a JSP.

use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;
use crate::model::Policy;

pub const WEBAPP: LoaderType = LoaderType {
    classes: &["org.apache.catalina.loader.WebappClassLoaderBase", "org.apache.catalina.loader.WebappClassLoader"],
    describe: webapp,
    implements: |policy| matches!(policy, Policy::Webapp { .. }),
    ..PLAIN
};

pub const JSP: LoaderType = LoaderType {
    classes: &["org.apache.jasper.servlet.JasperLoader"],
    describe: |_| named(Some("jsp".into()), Role::Auxiliary),
    ..PLAIN
};

const STOPPED_STATES: [&str; 3] = ["STOPPED", "DESTROYING", "DESTROYED"];

/// Where two fields are tried, the second is Tomcat 7's.
fn webapp(loader: Object) -> Description {
    let context = text(loader, &["resources", "context", "name"]).or_else(|| text(loader, &["contextName"]));
    let urls = elements(loader, &["localRepositories"]).into_iter().filter_map(Object::url);
    let files = elements(loader, &["files"]).into_iter().chain(elements(loader, &["jarRealFiles"]));
    let is_stopped = match loader.field("state").and_then(Object::enum_name) {
        Some(state) => STOPPED_STATES.contains(&state.as_str()),
        None => loader.boolean("started") == Some(false),
    };
    Description {
        roots: urls.chain(files.filter_map(Object::path)).collect(),
        delegate: loader.boolean("delegate"),
        is_stopped,
        ..named(context.map(|context| format!("webapp:/{}", context.trim_start_matches('/'))), Role::Application)
    }
}
