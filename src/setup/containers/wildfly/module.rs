//! One module as its XML describes it. `module.xml` and `jboss-deployment-structure.xml` share these elements.

use crate::model::{Notice, PathFilter, PathPattern, Root, Source};
use crate::setup::config::xml::Element;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

pub type Filter = Arc<PathFilter>;
type Rule = (PathPattern, bool);

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub roots: Vec<Root>,
    pub root_filters: Vec<(Source, Filter)>,
    /// In the order of the search.
    pub dependencies: Vec<Dependency>,
    pub is_deployment: bool,
    pub has_unknown_dependencies: bool,
    pub notices: Vec<Notice>,
    /// The archive or folder, if it is a webapp.
    pub war: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Supplier {
    OwnRoots,
    Module(String),
    /// The JVM's application loader.
    System,
    /// Something that is not modelled.
    Unknown,
}

#[derive(Clone)]
pub struct Dependency {
    pub on: Supplier,
    pub imports: Filter,
    /// What the modules that depend on this one get of it. `None` for nothing.
    pub exports: Option<Filter>,
    pub is_optional: bool,
    pub is_implicit: bool,
    /// False if the server adds it only on a condition that the files do not settle.
    pub is_certain: bool,
}

pub static ALL: LazyLock<Filter> = LazyLock::new(|| filter(Vec::new(), true));
static WITHOUT_META_INF: LazyLock<Filter> = LazyLock::new(|| filter(meta_inf_rules(false), true));
static WITH_SERVICES: LazyLock<Filter> = LazyLock::new(|| filter(meta_inf_rules(true), true));

pub fn filter(rules: Vec<Rule>, otherwise: bool) -> Filter {
    Arc::new(PathFilter { rules, otherwise })
}

fn meta_inf_rules(has_services: bool) -> Vec<Rule> {
    let services = has_services.then(|| (PathPattern::Prefix("META-INF/services/".into()), true));
    services.into_iter().chain([(PathPattern::Prefix("META-INF/".into()), false)]).collect()
}

impl Dependency {
    pub fn new(on: Supplier, imports: Filter, exports: Option<Filter>) -> Self {
        Self { on, imports, exports, is_optional: false, is_implicit: false, is_certain: true }
    }

    pub fn own(exports: Filter) -> Self {
        Self::new(Supplier::OwnRoots, ALL.clone(), Some(exports))
    }

    pub fn on_module(name: &str, has_services: bool, is_exported: bool) -> Self {
        let imports = if has_services { &WITH_SERVICES } else { &WITHOUT_META_INF };
        Self::new(
            Supplier::Module(canonical_name(name, None)),
            Filter::clone(imports),
            is_exported.then(|| ALL.clone()),
        )
    }

    /// A `<module>` or `<system>` element in `<dependencies>`.
    pub fn of_element(element: &Element) -> Option<Self> {
        let is_exported = element.flag("export") == Some(true);
        let (import_rules, mut export_rules) = (rules_in(element, "imports"), rules_in(element, "exports"));
        if element.name == "system" {
            let paths = element.all("paths").flat_map(paths_in);
            let exports = (is_exported || !export_rules.is_empty()).then(|| filter(export_rules, is_exported));
            return Some(Self::new(
                Supplier::System,
                filter(vec![(PathPattern::packages(paths), true)], false),
                exports,
            ));
        }
        let [services, meta_inf] =
            ["services", "meta-inf"].map(|name| element.get(name).filter(|&value| value != "none"));
        let mut dependency = Self::on_module(&name_of(element)?, services.is_some(), false);
        dependency.is_optional = element.flag("optional") == Some(true);
        if meta_inf.is_some() {
            dependency.imports = filter(import_rules, true);
        } else if !import_rules.is_empty() {
            dependency.imports = filter([import_rules, meta_inf_rules(services.is_some())].concat(), true);
        }
        let exports_services = services == Some("export");
        dependency.exports = match () {
            _ if meta_inf == Some("export") => {
                export_rules.push((PathPattern::Prefix("META-INF/".into()), true));
                Some(filter(export_rules, is_exported))
            }
            _ if export_rules.is_empty() && is_exported => {
                Some(Filter::clone(if exports_services { &WITH_SERVICES } else { &WITHOUT_META_INF }))
            }
            _ if export_rules.is_empty() && !exports_services => None,
            _ => Some(filter([export_rules, meta_inf_rules(exports_services)].concat(), is_exported)),
        };
        Some(dependency)
    }

    pub fn module_name(&self) -> Option<&str> {
        if let Supplier::Module(name) = &self.on { Some(name) } else { None }
    }
}

/// A module's name has its slot after a colon, unless that is `main`.
pub fn canonical_name(name: &str, slot: Option<&str>) -> String {
    let name = name.trim();
    match slot.filter(|&slot| slot != "main") {
        Some(slot) => format!("{name}:{slot}"),
        None => name.strip_suffix(":main").unwrap_or(name).to_owned(),
    }
}

pub fn name_of(element: &Element) -> Option<String> {
    Some(canonical_name(element.get("name")?, element.get("slot")))
}

/// The children of each `<group>` in `element`.
pub fn items<'a>(element: &'a Element, group: &'a str) -> impl Iterator<Item = &'a Element> {
    element.all(group).flat_map(|group| &group.children)
}

/// The includes and excludes in the `<group>` of `element`.
pub fn rules_in(element: &Element, group: &str) -> Vec<Rule> {
    let rule = |rule: &Element| {
        let pattern = match rule.get("path") {
            None => PathPattern::packages(paths_in(rule)),
            Some(glob) if glob.contains(['*', '?']) => PathPattern::Glob(as_glob(glob)),
            Some(folder) if folder.ends_with('/') => PathPattern::Below(folder.to_owned()),
            Some(path) => PathPattern::packages([path.to_owned()]),
        };
        (pattern, rule.name.starts_with("include"))
    };
    items(element, group).map(rule).collect()
}

/// A pattern matches what is below a folder that it matches, so `a/**` is `a/*`, and `**` is `*`.
fn as_glob(pattern: &str) -> String {
    let pattern = if pattern.ends_with('/') { format!("{pattern}*") } else { pattern.to_owned() };
    pattern.strip_suffix("**").map_or(pattern.clone(), |start| format!("{start}*"))
}

fn paths_in(element: &Element) -> impl Iterator<Item = String> + '_ {
    element.all("path").filter_map(|path| path.get("name")).map(str::to_owned)
}
