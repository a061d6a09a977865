//! The types of loader that are known by name, and what their fields tell.
//!
//! A loader needs no row here: its parent, its classes and their jars are read from any type. A row adds the name that
//! its server gives it, the roots that it has not loaded from yet, and its order of delegation.

mod equinox;
mod felix;
mod jboss;
mod liberty;
mod osgi;
mod plugins;
mod quarkus;
mod regions;
mod tomcat;

use super::Jvm;
use super::links::{self, Links};
use super::seen::SeenLoader;
use crate::live::Object;
use crate::model::{ModuleSystem, Policy, Source};
use crate::setup::host::Host;
use crate::setup::process::Process;

pub struct LoaderType {
    /// The binary names that the class has had. Subclasses count too.
    pub classes: &'static [&'static str],
    pub describe: fn(Object) -> Description,
    /// Whether a loader that the files give this policy can be of this type.
    pub implements: fn(&Policy) -> bool,
    /// The files that a URL in a scheme of its own may stand for, the likeliest first.
    pub locate: fn(&Host, &Process, &str) -> Vec<Source>,
    /// Adds what is not in the loader's fields, but in the JVM's options or in files.
    pub(super) complete: fn(&Jvm, &mut Description),
}

/// What was read from one loader object.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Description {
    /// A position in `TYPES`.
    type_index: Option<usize>,
    pub name: Option<String>,
    /// URLs or paths that it keeps outside a `URLClassPath`.
    pub roots: Vec<String>,
    /// Files that the server has extracted, each with the one of `roots` that it is a copy of.
    pub copies: Vec<(String, String)>,
    /// `None` where the files must tell, or where it is not modelled.
    pub policy: Option<Policy>,
    /// A webapp's `delegate` flag.
    pub delegate: Option<bool>,
    pub role: Role,
    pub is_stopped: bool,
    /// Its routes, if it is part of a graph and its fields are as expected.
    pub links: Option<Links>,
    /// What the routes of other loaders call it.
    pub key: Option<String>,
    pub bundle: Option<osgi::Bundle>,
    pub framework: Option<Box<osgi::Framework>>,
    /// True for a bundle that has no loader yet.
    pub is_unused: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Unknown,
    Application,
    /// It loads a part of the server.
    Server,
    /// It serves another loader, and nobody would ask it a question.
    Auxiliary,
}

const PLAIN: LoaderType = LoaderType {
    classes: &[],
    describe: |_| Description::default(),
    implements: |_| false,
    locate: |_, _, _| Vec::new(),
    complete: |_, _| {},
};

/// A subclass comes before its superclass.
static TYPES: &[LoaderType] = &[
    LoaderType {
        classes: &[
            "org.springframework.boot.web.embedded.tomcat.TomcatEmbeddedWebappClassLoader",
            "org.springframework.boot.tomcat.TomcatEmbeddedWebappClassLoader",
        ],
        describe: |_| named(Some("embedded-tomcat".into()), Role::Auxiliary),
        ..PLAIN
    },
    tomcat::WEBAPP,
    tomcat::JSP,
    jboss::MODULE,
    felix::BUNDLE,
    equinox::BUNDLE,
    // Its `loadClass` only defines packages, and then delegates as usual.
    LoaderType {
        classes: &[
            "org.springframework.boot.loader.launch.LaunchedClassLoader",
            "org.springframework.boot.loader.LaunchedURLClassLoader",
        ],
        describe: |_| Description {
            policy: Some(Policy::ParentFirst),
            ..named(Some("spring-boot".into()), Role::Application)
        },
        implements: |policy| *policy == Policy::ParentFirst,
        ..PLAIN
    },
    LoaderType {
        classes: &[
            "org.eclipse.jetty.webapp.WebAppClassLoader",
            "org.eclipse.jetty.ee.webapp.WebAppClassLoader",
            "org.eclipse.jetty.ee8.webapp.WebAppClassLoader",
            "org.eclipse.jetty.ee9.webapp.WebAppClassLoader",
            "org.eclipse.jetty.ee10.webapp.WebAppClassLoader",
        ],
        describe: jetty_webapp,
        implements: |policy| matches!(policy, Policy::Jetty(_)),
        ..PLAIN
    },
    LoaderType {
        classes: &["org.codehaus.plexus.classworlds.realm.ClassRealm"],
        describe: |loader| named(prefixed("realm:", text(loader, &["id"])), Role::Unknown),
        implements: |policy| matches!(policy, Policy::Realm { .. }),
        ..PLAIN
    },
    LoaderType {
        classes: &["org.apache.kafka.connect.runtime.isolation.PluginClassLoader"],
        implements: |policy| *policy == Policy::ConnectPlugin,
        ..PLAIN
    },
    LoaderType {
        classes: &["org.apache.spark.util.ChildFirstURLClassLoader"],
        implements: |policy| *policy == Policy::SparkUserFirst,
        ..PLAIN
    },
    LoaderType {
        classes: &["org.apache.flink.util.ChildFirstClassLoader"],
        describe: flink_job,
        implements: |policy| matches!(policy, Policy::ChildFirst { .. }),
        ..PLAIN
    },
    LoaderType {
        classes: &["org.apache.flink.util.FlinkUserCodeClassLoaders$ParentFirstClassLoader"],
        describe: |_| Description { policy: Some(Policy::ParentFirst), ..named(Some("job".into()), Role::Application) },
        implements: |policy| *policy == Policy::ParentFirst,
        ..PLAIN
    },
    LoaderType {
        classes: &["org.apache.flink.core.plugin.PluginLoader$PluginClassLoader"],
        implements: |policy| matches!(policy, Policy::FlinkPlugin { .. }),
        ..PLAIN
    },
    plugins::PF4J,
    plugins::EXTENDED_PLUGINS,
    quarkus::RUNNER,
    liberty::APPLICATION,
    liberty::GATEWAY,
    liberty::KERNEL,
    liberty::THREAD_CONTEXT,
];

pub fn describe(loader: Object) -> Description {
    let type_index = TYPES.iter().position(|known| known.classes.iter().any(|class| loader.is_a(class)));
    type_index.map_or_else(Description::default, |index| Description { type_index, ..(TYPES[index].describe)(loader) })
}

impl Description {
    pub fn loader_type(&self) -> Option<&'static LoaderType> {
        self.type_index.map(|index| &TYPES[index])
    }

    /// The bundles of its framework that have no loader yet.
    pub fn unused_bundles(&self) -> impl Iterator<Item = Self> {
        let unused = self.framework.iter().flat_map(|framework| &framework.unused);
        unused.map(|bundle| Self { type_index: self.type_index, is_unused: true, ..bundle.clone() })
    }
}

/// Adds what only several loaders together tell.
pub(super) fn relate(jvm: &Jvm, seen: &mut [SeenLoader]) {
    osgi::add_dynamic_routes(seen);
    plugins::name_by_folder(seen);
    let frameworks = seen.iter().filter_map(|loader| loader.description.framework.as_ref());
    let hosts: Vec<_> = frameworks.filter_map(|framework| links::definer(jvm, framework.class)).collect();
    for loader in seen.iter_mut().filter(|loader| hosts.contains(&loader.loader.identity)) {
        if loader.builtin_id().is_none() {
            loader.description.role = Role::Server;
            loader.description.name.get_or_insert_with(|| "framework".into());
        }
    }
}

fn is_graph_of(policy: &Policy, system: ModuleSystem) -> bool {
    policy.routing().is_some_and(|routing| routing.system == system)
}

/// A system property, as the JVM's options set it.
fn property<'a>(jvm: &Jvm<'a>, name: &str) -> Option<&'a str> {
    let value = |option: &'a String| option.strip_prefix("-D")?.strip_prefix(name)?.strip_prefix('=');
    jvm.snapshot.vm.options.iter().rev().find_map(value)
}

fn named(name: Option<String>, role: Role) -> Description {
    Description { name, role, ..Description::default() }
}

fn prefixed(prefix: &str, name: Option<String>) -> Option<String> {
    name.map(|name| format!("{prefix}{name}"))
}

/// The string at the end of a chain of fields.
fn text(object: Object, fields: &[&str]) -> Option<String> {
    object.follow(fields)?.string()
}

/// The items of the array or collection at the end of a chain of fields.
fn elements<'a>(object: Object<'a>, fields: &[&str]) -> Vec<Object<'a>> {
    object.follow(fields).and_then(Object::elements).unwrap_or_default()
}

fn jetty_webapp(loader: Object) -> Description {
    let context = loader.field("_context");
    // Jetty 9 numbers its states, from 0 for stopped.
    let is_stopped = |context: Object| match context.field("_state") {
        Some(state) => state.enum_name().is_some_and(|state| state == "STOPPED"),
        None => context.integer("_state") == Some(0),
    };
    let path = context.and_then(|context| {
        text(context, &["_contextPath"]).or_else(|| text(context, &["_coreContextHandler", "_contextPath"]))
    });
    Description { is_stopped: context.is_some_and(is_stopped), ..named(prefixed("webapp:", path), Role::Application) }
}

fn flink_job(loader: Object) -> Description {
    let patterns = loader.field("alwaysParentFirstPatterns").and_then(Object::elements);
    let prefixes = |patterns: Vec<Object>| {
        patterns.into_iter().map(|pattern| Some(pattern.string()?.replace('.', "/"))).collect::<Option<Vec<_>>>()
    };
    Description {
        policy: patterns.and_then(prefixes).map(|parent_first| Policy::ChildFirst { parent_first }),
        ..named(Some("job".into()), Role::Application)
    }
}
