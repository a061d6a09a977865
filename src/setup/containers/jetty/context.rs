//! A webapp's settings, from the XML in which Jetty has it call setters.

use super::rules::add_patterns;
use super::server::Server;
use crate::model::{ClassMatcher, Feature, FileError, JettyRules, Notice, NoticeDetail, NoticeKind, PathText};
use crate::setup::config::xml::Element;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Context {
    pub path: Option<String>,
    /// The WAR or folder.
    pub content: Option<PathBuf>,
    pub extra_class_path: String,
    pub rules: JettyRules,
    pub notices: Vec<Notice>,
}

impl Context {
    /// Gives whether the file is about a webapp. Other handlers have no loader of their own.
    pub fn apply(&mut self, server: &Server, environment: &str, file: &Path, text: Result<String, FileError>) -> bool {
        let root = text.and_then(|text| Element::parse(&text, None).map_err(|fault| fault.of(file)));
        let Ok(root) = root.map_err(|error| self.notices.push(error.fatal())) else { return true };
        let value = |element: &Element| value_of(server, environment, element);
        for call in &root.children {
            let name = call.get("name").unwrap_or_default();
            match (call.name.as_str(), name.to_lowercase().as_str()) {
                ("Set", "contextpath") => self.path = Some(value(call)),
                ("Set", "war" | "resourcebase" | "baseresourceasstring") => {
                    self.content = Some(server.host.path(value(call)))
                }
                ("Set", "extraclasspath") => self.extra_class_path = value(call),
                ("Set", "parentloaderpriority") => self.rules.parent_first = value(call) == "true",
                (_, lower) => match (self.matcher_named(lower), additions(call)) {
                    (Some(matcher), Some(arguments)) => {
                        arguments.iter().for_each(|argument| add_patterns(matcher, &value(argument)))
                    }
                    (None, _) if !lower.contains("classloader") && lower != "baseresource" => {}
                    _ => {
                        let what = NoticeDetail::NotModelled(Feature::JettyElement {
                            element: format!("<{} name=\"{name}\">", call.name),
                            file: file.to_path_buf(),
                        });
                        self.notices.push(NoticeKind::option(name).doubt(what));
                    }
                },
            }
        }
        root.get("class").is_none_or(|class| class.contains("WebApp"))
    }

    fn matcher_named(&mut self, name: &str) -> Option<&mut ClassMatcher> {
        match () {
            _ if name.contains("serverclass") || name.contains("hiddenclass") => Some(&mut self.rules.hidden),
            _ if name.contains("systemclass") || name.contains("protectedclass") => Some(&mut self.rules.protected),
            _ => None,
        }
    }
}

/// The arguments of `addServerClass` and its kin, or of `add` on a matcher. `None` for any other change.
fn additions(call: &Element) -> Option<Vec<&Element>> {
    let adds = |call: &&Element| {
        call.name == "Call"
            && call.get("name").is_some_and(|name| name.starts_with("add") || name.starts_with("prepend"))
    };
    let calls: Vec<&Element> = if adds(&call) { vec![call] } else { call.children.iter().collect() };
    let arguments: Vec<&Element> = calls.iter().flat_map(|call| call.all("Arg")).collect();
    let is_text = |argument: &&Element| argument.children.iter().all(|part| part.name.ends_with("Property"));
    (!calls.is_empty() && calls.iter().all(adds) && arguments.iter().all(is_text)).then_some(arguments)
}

/// Its text, with the properties in it filled in. One that has no value is left as `${name}`.
fn value_of(server: &Server, environment: &str, element: &Element) -> String {
    let property = |name: &str, default: Option<&str>| {
        let webapps = (name == "jetty.webapps").then(|| server.webapps(environment).text().into_owned());
        server.property(environment, name).or(webapps).or(default.map(str::to_owned)).unwrap_or(format!("${{{name}}}"))
    };
    let mut value = element.get("property").map_or(element.text.clone(), |name| property(name, None));
    for part in &element.children {
        let name = part.get("name").unwrap_or(&part.name);
        value += &match part.name.as_str() {
            "Env" => server.host.variable(name).or(part.get("default")).map_or(format!("${{{name}}}"), str::to_owned),
            _ => property(name, part.get("default")),
        };
        value += &part.tail;
    }
    value
}
