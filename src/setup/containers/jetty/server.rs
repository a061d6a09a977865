//! One Jetty's settings and libraries, by environment.

use crate::model::{Jdk, Notice, Origin, PathText, Root, Source, Version};
use crate::setup::config::budget::Budget;
use crate::setup::config::properties::{self, Placeholders, Properties};
use crate::setup::host::{Host, file_name};
use crate::setup::launch::Launch;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The environment of the server itself. Before Jetty 12 there is no other.
pub const SERVER: &str = "";

#[derive(Default)]
pub struct Environment {
    pub properties: Properties,
    pub libraries: Vec<Root>,
    /// Whether it is set up to deploy the webapps in a folder.
    pub deploys: bool,
}

pub struct Server<'a> {
    pub host: &'a Host<'a>,
    pub home: PathBuf,
    pub base: PathBuf,
    pub version: String,
    pub environments: BTreeMap<String, Environment>,
    pub notices: Vec<Notice>,
    budget: RefCell<Budget>,
}

impl<'a> Server<'a> {
    pub fn of(host: &'a Host<'a>, launch: &Launch, jdk: Option<&Jdk>) -> Self {
        let folder = |name: &str| {
            let argument = launch
                .arguments
                .iter()
                .find_map(|word| word.trim_start_matches("-D").strip_prefix(name)?.strip_prefix('='));
            argument.or(launch.property(name)).map(|folder| host.disk().canonical(&host.path(folder)))
        };
        let own_jar = ["start.jar", "jetty-start", "jetty-xml"]
            .iter()
            .find_map(|name| launch.root_starting(name))
            .map(|root| &root.source);
        let beside_jar = own_jar.and_then(|jar| Some(jar.path()?.parent()?.to_owned()));
        let home = folder("jetty.home").or(beside_jar).unwrap_or(host.folder.clone());
        let base = folder("jetty.base").unwrap_or(host.folder.clone());
        let version = own_jar.and_then(|jar| host.header(jar, "Implementation-Version")).unwrap_or_default();

        let mut properties = launch.system_properties(host, jdk);
        for (name, folder) in [("jetty.home", &home), ("jetty.base", &base)] {
            properties.insert(name.into(), folder.text().into_owned());
            properties.insert(format!("{name}.uri"), format!("file:{}", folder.text()));
        }
        properties.entry("jetty.version".into()).or_insert(version.clone());
        properties.extend(jdk.map(|jdk| ("java.version.platform".into(), jdk.release.to_string())));
        properties.insert("runtime.feature.alpn".into(), "true".into());
        let environments = BTreeMap::from([(SERVER.to_owned(), Environment { properties, ..Environment::default() })]);
        Self { host, home, base, version, environments, notices: Vec::new(), budget: RefCell::default() }
    }

    pub fn has_environments(&self) -> bool {
        Version::parse(&self.version).major() >= 12
    }

    pub fn environment(&mut self, name: &str) -> &mut Environment {
        self.environments.entry(name.to_owned()).or_default()
    }

    fn written(&self, environment: &str, name: &str) -> Option<String> {
        [environment, SERVER]
            .iter()
            .find_map(|environment| self.environments.get(*environment)?.properties.get(name))
            .cloned()
    }

    pub fn property(&self, environment: &str, name: &str) -> Option<String> {
        self.written(environment, name).map(|value| self.fill(environment, &value))
    }

    /// Past the limit the names stay, as undefined ones do.
    pub fn fill(&self, environment: &str, text: &str) -> String {
        let value_of = |name: &str| self.written(environment, name);
        let placeholders = Placeholders { value_of: &value_of, before_default: None, is_recursive: true };
        placeholders.fill(text, &mut self.budget.borrow_mut()).unwrap_or_else(|_| text.to_owned())
    }

    /// `name=value`; `name?=value` sets a default, and `name+=value` appends.
    pub fn set(&mut self, environment: &str, assignment: &str) {
        let Some((name, value)) =
            assignment.split_once('=').filter(|(name, _)| !["jetty.home", "jetty.base"].contains(name))
        else {
            return;
        };
        let properties = &mut self.environment(environment).properties;
        match (name.strip_suffix('?'), name.strip_suffix('+')) {
            (Some(name), _) => drop(properties.entry(name.into()).or_insert(value.into())),
            (_, Some(name)) => properties.entry(name.into()).or_default().push_str(value),
            _ => drop(properties.insert(name.into(), value.into())),
        }
    }

    /// The folder whose webapps an environment deploys.
    pub fn webapps(&self, environment: &str) -> PathBuf {
        let named = ["jetty.deploy.monitoredPath", "jetty.deploy.monitoredDir"]
            .iter()
            .find_map(|name| self.property(environment, name));
        self.base.join(named.unwrap_or("webapps".into()))
    }

    pub fn note_xml(&mut self, environment: &str, file: &str) {
        // Jetty 12's own `jetty-deploy.xml` only sets up what its environments use.
        let deploys = file.ends_with("-deploy.xml")
            && (environment != SERVER) == self.has_environments()
            && environment != "core";
        self.environment(environment).deploys |= deploys;
    }

    /// The arguments that `start.jar` has worked out for a second JVM.
    pub fn read_forked_arguments(&mut self, arguments: &[String]) {
        let (host, mut environment) = (self.host, SERVER);
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--env" => environment = words.next().map_or(SERVER, String::as_str),
                "-cp" | "-p" => {
                    let root = words.next().map(|path| Root::new(host.source(&host.path(path)), Origin::given("-cp")));
                    self.environment(environment).libraries.extend(root);
                }
                _ if word.contains('=') => self.set(environment, word),
                _ if word.ends_with(".properties") => match properties::read(host, &host.path(word)) {
                    Ok(read) => read.iter().for_each(|(name, value)| self.set(environment, &format!("{name}={value}"))),
                    Err(error) => self.notices.push(error.doubt()),
                },
                _ => self.note_xml(environment, word),
            }
        }
    }

    /// The home may be the base too, and then holds the user's `lib/ext`.
    pub fn ships(&self, source: &Source) -> bool {
        let is_own =
            |path: &Path| path.starts_with(self.home.join("lib")) && !path.starts_with(self.home.join("lib/ext"));
        source.path().is_some_and(|path| {
            is_own(path) || path == self.home.join("start.jar") || file_name(path).starts_with("jetty")
        })
    }
}
