//! A webapp's settings, after the defaults and its own file have been applied in Tomcat's order.

use super::deploy::{Deployment, Settings};
use super::server::Server;
use crate::files::decode_text;
use crate::model::{Feature, FileError, Notice, NoticeDetail, NoticeKind, PathText, Refusal};
use crate::setup::config::xml::Element;
use std::path::Path;

/// The attributes that name a class which would load in its own way, each with Tomcat's own package for it.
const CUSTOM_CLASSES: [(&str, &str, &str); 4] = [
    ("Loader", "loaderClass", "org.apache.catalina.loader."),
    ("Loader", "className", "org.apache.catalina.loader."),
    ("Loader", "jakartaConverter", "org.apache.catalina.loader."),
    ("Resources", "className", "org.apache.catalina.webresources."),
];

#[derive(Default)]
pub struct Context {
    /// `<Context>` elements, weakest first.
    layers: Vec<Element>,
    pub notices: Vec<Notice>,
}

impl Context {
    pub fn flag(&self, attribute: &str) -> Option<bool> {
        self.layers.iter().rev().find_map(|layer| layer.flag(attribute))
    }

    /// A later element replaces an earlier one whole.
    pub fn element(&self, name: &'static str) -> Option<&Element> {
        self.layers.iter().rev().find_map(|layer| layer.all(name).last())
    }

    pub fn delegates(&self) -> bool {
        self.element("Loader").map_or(self.flag("delegate"), |loader| loader.flag("delegate")) == Some(true)
    }

    fn keep(&mut self, read: Result<Element, FileError>) -> Option<Element> {
        read.map_err(|error| self.notices.push(error.fatal())).ok()
    }
}

impl Server<'_> {
    pub fn context(&self, deployment: &Deployment, content: &Path) -> Context {
        let mut context = Context::default();
        let own = match &deployment.settings {
            Settings::ServerXml(element) => Some(element.clone()),
            Settings::File(file) => context.keep(self.read_xml(file)),
            Settings::Inside => match self.packaged_context(content) {
                Some(_) if !deployment.allows_own_context => {
                    context.notices.push(NoticeKind::option("deployXML").fatal(Refusal::OwnContextForbidden));
                    None
                }
                read => read.and_then(|read| context.keep(read)),
            },
        };
        if own.as_ref().and_then(|own| own.flag("override")) != Some(true) {
            for file in deployment.defaults.iter().filter(|file| !self.host.is_absent(file)) {
                let layer = context.keep(self.read_xml(file));
                context.layers.extend(layer);
            }
        }
        // `server.xml` is read before the defaults are, and so loses to them.
        let at = if matches!(deployment.settings, Settings::ServerXml(_)) { 0 } else { context.layers.len() };
        context.layers.splice(at..at, own);

        for (element, attribute, own_package) in CUSTOM_CLASSES {
            let named = context.element(element).and_then(|element| element.get(attribute));
            if let Some(class) = named.filter(|class| !class.starts_with(own_package)) {
                let what = NoticeDetail::NotModelled(Feature::Named(format!("<{element} {attribute}=\"{class}\">")));
                context.notices.push(NoticeKind::option(element).doubt(what));
            }
        }
        context
    }

    fn packaged_context(&self, content: &Path) -> Option<Result<Element, FileError>> {
        const FILE: &str = "META-INF/context.xml";
        if self.host.disk().is_folder(content) {
            return self.host.disk().exists(&content.join(FILE)).then(|| self.read_xml(&content.join(FILE)));
        }
        let text = decode_text(&self.host.library.list_jar(content).ok()?.read_named(FILE)?);
        Some(self.parse_xml(&text, Path::new(&format!("{}!/{FILE}", content.text()))))
    }
}
