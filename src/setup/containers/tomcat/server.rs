//! One Tomcat, as its webapps depend on it.

use crate::model::{FileError, LoaderId, TomcatVersion, Version};
use crate::setup::config::properties::{self, Placeholders, Properties};
use crate::setup::config::xml::Element;
use crate::setup::host::Host;
use std::path::{Path, PathBuf};

pub const ASSUMED_VERSION: TomcatVersion = (10, 1, 60);

pub struct Server<'a> {
    pub host: &'a Host<'a>,
    pub base: PathBuf,
    pub version: TomcatVersion,
    /// What `${name}` can stand for.
    pub properties: Properties,
    /// The parent of an ordinary webapp.
    pub shared: LoaderId,
    /// The loader of Tomcat's own classes: the parent of a privileged webapp.
    pub catalina: LoaderId,
}

impl Server<'_> {
    pub fn read_xml(&self, file: &Path) -> Result<Element, FileError> {
        self.parse_xml(&self.host.text(file)?, file)
    }

    pub fn parse_xml(&self, text: &str, file: &Path) -> Result<Element, FileError> {
        let placeholders = Placeholders {
            value_of: &|name| self.properties.get(name).cloned(),
            before_default: Some(":-").filter(|_| self.version.0 >= 8),
            is_recursive: self.version.0 >= 10,
        };
        Element::parse(text, Some(placeholders)).map_err(|fault| fault.of(file))
    }
}

pub fn read_version(host: &Host, home: &Path, base: &Path) -> Option<TomcatVersion> {
    let from_catalina = [base, home].iter().find_map(|folder| {
        let jar = host.listing(&folder.join("lib/catalina.jar")).ok()?;
        properties::parse(&jar.read_named("org/apache/catalina/util/ServerInfo.properties")?)
            .ok()?
            .remove("server.number")
    });
    let from_bootstrap = || host.header(&host.source(&home.join("bin/bootstrap.jar")), "Implementation-Version");
    from_catalina
        .or_else(from_bootstrap)
        .map(|version| Version::parse(&version).major_minor_patch())
        .filter(|version| version.0 > 0)
}
