//! Equinox's regions, by which Liberty decides which of the server's packages an application may import.

use super::osgi::{Bundle, PACKAGE_NAMESPACE};
use super::{elements, text};
use crate::live::Object;
use std::collections::BTreeMap;

const SERVICE: &str = "org.eclipse.equinox.region.RegionDigraph";
const ANY_NAMESPACE: &str = "org.eclipse.equinox.allow.all";
const NAMESPACE_ATTRIBUTE: &str = "org.eclipse.equinox.allow.all.namespace";
const BUNDLE_NAMESPACE: &str = "org.eclipse.equinox.allow.bundle";
const MAX_FILTER_DEPTH: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Regions {
    /// The region of each bundle, by the bundle's id.
    members: BTreeMap<i64, String>,
    /// For each region, those that it may look into.
    edges: BTreeMap<String, Vec<Edge>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Edge {
    to: String,
    /// For each namespace, what passes.
    filters: BTreeMap<String, Filter>,
}

/// An LDAP filter.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Filter {
    Equal(String, String),
    Present(String),
    /// With `*` for any text.
    Like(String, String),
    And(Vec<Filter>),
    Or(Vec<Filter>),
    Not(Box<Filter>),
    Unknown,
}

impl Regions {
    /// `None` if the framework has no regions. If they cannot be read, no bundle is in a known one.
    pub fn of(container: Object) -> Option<Self> {
        let services = container.follow(&["serviceRegistry", "publishedServicesByClass"])?.entries()?;
        let (_, registrations) = services.into_iter().find(|(name, _)| name.string().as_deref() == Some(SERVICE))?;
        Some(
            registrations
                .elements()
                .and_then(|all| Self::of_digraph(all.first()?.field("service")?))
                .unwrap_or_default(),
        )
    }

    fn of_digraph(digraph: Object) -> Option<Self> {
        let name = |region: Object| text(region, &["regionName"]);
        let members = digraph.follow(&["bundleIdToRegionMapping", "bundleToRegion"])?.entries()?.into_iter();
        let edge = |edge: Object| {
            let filters = edge.follow(&["regionFilter", "filters"])?.entries()?.into_iter().map(|(namespace, any)| {
                Some((
                    namespace.string()?,
                    Filter::Or(any.elements()?.into_iter().map(|it| Filter::of(it, 0)).collect()),
                ))
            });
            Some(Edge { to: name(edge.field("region")?)?, filters: filters.collect::<Option<_>>()? })
        };
        let edges = digraph.field("edges")?.entries()?.into_iter().map(|(region, edges)| {
            Some((name(region)?, edges.elements()?.into_iter().map(edge).collect::<Option<_>>()?))
        });
        Some(Self {
            members: members.map(|(id, region)| id.integer("value").zip(name(region))).collect::<Option<_>>()?,
            edges: edges.collect::<Option<_>>()?,
        })
    }

    /// Whether the importer may get this package, as `a/b`, from the exporter. `None` if that is not known.
    pub fn shows(&self, importer: &Bundle, exporter: &Bundle, package: &str) -> Option<bool> {
        let (from, to) = (self.members.get(&importer.id)?, self.members.get(&exporter.id)?);
        let package = package.replace('/', ".");
        let is_connected = |in_doubt: bool| {
            let mut reached = vec![from];
            let mut next = 0;
            while let Some(&region) = reached.get(next).filter(|&&region| region != to) {
                for edge in self.edges.get(region).into_iter().flatten() {
                    if !reached.contains(&&edge.to) && edge.allows(exporter, &package).unwrap_or(in_doubt) {
                        reached.push(&edge.to);
                    }
                }
                next += 1;
            }
            reached.contains(&to)
        };
        if is_connected(false) { Some(true) } else { (!is_connected(true)).then_some(false) }
    }
}

/// What a filter finds under an attribute's name.
enum Attribute<'a> {
    Is(&'a str),
    Absent,
    Unknown,
}

impl Edge {
    /// A package passes if a filter allows it, or the whole of its bundle.
    fn allows(&self, exporter: &Bundle, package: &str) -> Option<bool> {
        let id = exporter.id.to_string();
        let passes = |filters: &str, namespace: &str| {
            let is_bundle = namespace == BUNDLE_NAMESPACE;
            let attribute = |name: &str| match name {
                NAMESPACE_ATTRIBUTE => Attribute::Is(namespace),
                PACKAGE_NAMESPACE if !is_bundle => Attribute::Is(package),
                BUNDLE_NAMESPACE if is_bundle => Attribute::Is(&exporter.symbolic_name),
                "id" if is_bundle => Attribute::Is(&id),
                "bundle-symbolic-name" => Attribute::Is(&exporter.symbolic_name),
                // The filter that allows everything tests for this name.
                "all" | PACKAGE_NAMESPACE | BUNDLE_NAMESPACE => Attribute::Absent,
                _ => Attribute::Unknown,
            };
            self.filters.get(filters).map_or(Some(false), |filter| filter.matches(&attribute))
        };
        let namespaces = [PACKAGE_NAMESPACE, BUNDLE_NAMESPACE].into_iter();
        any(namespaces.flat_map(|namespace| [passes(namespace, namespace), passes(ANY_NAMESPACE, namespace)]))
    }
}

impl Filter {
    fn of(filter: Object, depth: usize) -> Self {
        let operands = || elements(filter, &["operands"]).into_iter().map(|it| Self::of(it, depth + 1)).collect();
        let read = || {
            let class = filter.class_name().filter(|_| depth < MAX_FILTER_DEPTH)?;
            let attribute = || text(filter, &["attr"]);
            Some(match class.rsplit_once("FilterImpl$")?.1 {
                "And" => Self::And(operands()),
                "Or" => Self::Or(operands()),
                "Not" => Self::Not(Box::new(Self::of(filter.field("operand")?, depth + 1))),
                "Equal" => Self::Equal(attribute()?, text(filter, &["value"])?),
                "Present" => Self::Present(attribute()?),
                // The stars are nulls in this array, and so the parts may be anywhere in a value.
                "Substring" => {
                    let parts: Vec<String> =
                        elements(filter, &["substrings"]).into_iter().filter_map(Object::string).collect();
                    Self::Like(attribute()?, format!("*{}*", parts.join("*")))
                }
                _ => return None,
            })
        };
        read().unwrap_or(Self::Unknown)
    }

    /// `None` if that depends on something unknown.
    fn matches<'a>(&self, attribute: &dyn Fn(&str) -> Attribute<'a>) -> Option<bool> {
        let test = |name: &str, test: &dyn Fn(&str) -> Option<bool>| match attribute(name) {
            Attribute::Is(value) => test(value),
            Attribute::Absent => Some(false),
            Attribute::Unknown => None,
        };
        match self {
            Self::Equal(name, wanted) => test(name, &|value| Some(value == wanted)),
            Self::Present(name) => test(name, &|_| Some(true)),
            Self::Like(name, pattern) => test(name, &|value| (!fast_glob::glob_match(pattern, value)).then_some(false)),
            Self::And(all) => any(all.iter().map(|filter| filter.matches(attribute).map(|it| !it))).map(|it| !it),
            Self::Or(all) => any(all.iter().map(|filter| filter.matches(attribute))),
            Self::Not(filter) => filter.matches(attribute).map(|it| !it),
            Self::Unknown => None,
        }
    }
}

/// True if one is true. Otherwise `None` if one is unknown.
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}
