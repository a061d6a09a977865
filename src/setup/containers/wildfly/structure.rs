//! What a deployment itself says about its modules: `jboss-deployment-structure.xml`, and `Dependencies` in manifests.

use super::module::{self, Dependency, Module, items};
use crate::model::{Notice, NoticeKind, NoticeLevel, Origin, Sensitive, Source};
use crate::setup::config::xml::Element;
use crate::setup::enterprise;
use crate::setup::host::Host;
use std::path::Path;

const FILE: &str = "jboss-deployment-structure.xml";

/// The file of one top-level deployment. It is empty where there is none.
#[derive(Default)]
pub struct Structure {
    top: Element,
    pub notice: Option<Notice>,
}

impl Structure {
    pub fn read(host: &Host, folder: &Path) -> Self {
        let files = ["META-INF", "WEB-INF"].iter().map(|place| folder.join(place).join(FILE));
        match files.map(|file| enterprise::read_xml(host, &file)).find_map(Result::transpose) {
            Some(Ok(top)) => Self { top, notice: None },
            Some(Err(error)) => Self { top: Element::default(), notice: Some(error.fatal()) },
            None => Self::default(),
        }
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.top.all(name).next().map(|element| element.text == "true")
    }

    pub fn deployment(&self) -> Element {
        self.top.all("deployment").next().cloned().unwrap_or_default()
    }

    /// The element for a module of an EAR, with those of the EAR's exclusions that reach it.
    pub fn sub_deployment(&self, name: &str) -> Element {
        let Some(own) = self.top.all("sub-deployment").find(|element| element.get("name") == Some(name)) else {
            return Element::default();
        };
        let mut own = own.clone();
        if self.flag("ear-exclusions-cascaded-to-subdeployments") == Some(true) {
            own.children.extend(self.deployment().all("exclusions").cloned());
        }
        own
    }

    /// The further modules that it defines.
    pub fn modules(&self) -> impl Iterator<Item = (String, &Element)> {
        self.top.all("module").filter_map(|element| Some((module::name_of(element)?, element)))
    }
}

pub fn exclusions(element: &Element) -> Vec<String> {
    items(element, "exclusions").filter_map(module::name_of).collect()
}

pub fn excluded_subsystems(element: &Element) -> Vec<String> {
    items(element, "exclude-subsystems").filter_map(|subsystem| subsystem.get("name")).map(str::to_owned).collect()
}

pub fn is_local_last(element: &Element) -> bool {
    element.all("local-last").any(|setting| setting.flag("value") == Some(true))
}

pub fn dependencies(element: &Element) -> Vec<Dependency> {
    items(element, "dependencies").filter_map(Dependency::of_element).collect()
}

/// Adds the `<resources>` of the element, whose paths start at `folder`.
pub fn add_resources(host: &Host, element: &Element, folder: &Path, module: &mut Module) {
    for resource in items(element, "resources") {
        let path = resource.get("path").map(|path| crate::files::normalize(&folder.join(path)));
        let Some(path) = path.filter(|path| host.disk().exists(path)) else { continue };
        let root = enterprise::root(host, &path, Origin::layout(FILE));
        let rules = module::rules_in(resource, "filter");
        module.root_filters.extend((!rules.is_empty()).then(|| (root.source.clone(), module::filter(rules, true))));
        if module.roots.iter().all(|known| known.source != root.source) {
            module.roots.push(root);
        }
    }
}

/// From a header such as `org.slf4j export, org.hibernate services optional`.
pub fn manifest_dependencies(host: &Host, source: &Source) -> Vec<Dependency> {
    let dependency = |item: &str| {
        let words: Vec<&str> = item.split_whitespace().collect();
        let has = |flag: &str| words[1..].contains(&flag);
        let mut dependency = Dependency::on_module(words.first()?, has("services"), has("export"));
        dependency.is_optional = has("optional");
        if has("meta-inf") {
            dependency.imports = module::ALL.clone();
        }
        Some(dependency)
    };
    host.header(source, "Dependencies").unwrap_or_default().split(',').filter_map(dependency).collect()
}

/// The server refuses a deployment that needs a module which does not exist. Another deployment may yet bring it.
pub fn missing_module(deployment: &str, module: &str, are_all_modules_known: bool) -> Notice {
    let name = Sensitive::from(module).location().to_string();
    let is_refused = are_all_modules_known && !module.starts_with("deployment.");
    let what = format!("{deployment} depends on the module {name}, which the server does not have");
    NoticeKind::Module(name).with(if is_refused { NoticeLevel::Fatal } else { NoticeLevel::Doubt }, what)
}
