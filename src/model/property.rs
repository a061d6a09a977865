//! The few settings of a launch that tell a framework which file, provider or driver to use.

use super::{Redacted, Sensitive};
use std::path::PathBuf;

/// The name under which the scheme of a JDBC URL is kept, whichever setting has it.
pub const JDBC_SCHEME: &str = "jdbc";

/// One value of a property that `frameworks` lists. A list gives one of these for each element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Property {
    /// Its usual name, however it was spelled.
    pub name: String,
    /// Where it is set, as written: `-Dlog4j.configurationFile`, `LOGGING_CONFIG`.
    pub set_by: String,
    pub value: Redacted,
    /// The file that the value names, if that exists.
    pub file: Option<PathBuf>,
}

/// How a framework looks for one of its properties.
#[derive(Debug)]
pub struct PropertyKey {
    /// The system properties that set it. The first is its usual name.
    pub names: &'static [&'static str],
    pub variable: Option<&'static str>,
    /// True if an argument `--name=value` sets it too.
    pub is_argument: bool,
    /// The resources that can set it, if the launch does not.
    pub resources: &'static [&'static str],
}

impl PropertyKey {
    pub const fn system(names: &'static [&'static str]) -> Self {
        Self { names, variable: None, is_argument: false, resources: &[] }
    }

    /// Spring Boot takes it from an argument, else a system property, else a variable.
    pub const fn spring(names: &'static [&'static str], variable: &'static str) -> Self {
        Self { names, variable: Some(variable), is_argument: true, resources: &[] }
    }

    pub const fn or_in(self, resources: &'static [&'static str]) -> Self {
        Self { resources, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }
}

impl Property {
    /// One for each element of `list`. `file_of` finds the file that an element names.
    pub fn all_of(name: &str, set_by: &str, list: &str, file_of: impl Fn(&str) -> Option<PathBuf>) -> Vec<Self> {
        // A URL's password may contain a separator, and a piece of it no longer looks like one.
        let is_splittable = !list.contains(['@', '?', '=']);
        let elements = list.split(|letter| is_splittable && matches!(letter, ',' | ';'));
        let property = |element: &str| Self {
            name: name.to_owned(),
            set_by: set_by.to_owned(),
            value: Sensitive::from(element).location(),
            file: file_of(element),
        };
        elements.map(str::trim).filter(|element| !element.is_empty()).map(property).collect()
    }
}

/// The schemes of the JDBC URLs in a text: `h2` for `jdbc:h2:mem:shop`.
pub fn jdbc_schemes(text: &[u8]) -> impl Iterator<Item = &str> {
    const START: &str = "jdbc:";
    /// Drivers that pass the rest of the URL to another.
    const WRAPPERS: [&str; 5] = ["aws-wrapper", "log4jdbc", "otel", "p6spy", "tc"];
    fn scheme(rest: &[u8]) -> Option<&str> {
        let end = rest.iter().position(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-')?;
        str::from_utf8(&rest[..end]).ok().filter(|scheme| !scheme.is_empty() && rest[end] == b':')
    }
    memchr::memmem::find_iter(text, START).flat_map(|at| {
        let rest = &text[at + START.len()..];
        let wrapper = scheme(rest).filter(|first| WRAPPERS.contains(first));
        scheme(rest).into_iter().chain(wrapper.and_then(|wrapper| scheme(&rest[wrapper.len() + 1..])))
    })
}
