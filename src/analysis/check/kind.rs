//! What a check declares about itself. `classwalk checks`, SARIF and the manual all show this.

use super::{CheckContext, Finding, all_kinds};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// One detection, which may report several kinds of finding.
pub struct Check {
    pub kinds: &'static [&'static FindingKind],
    pub run: fn(&CheckContext) -> Vec<Finding>,
}

#[derive(Debug)]
pub struct FindingKind {
    /// Stored in baselines, so never changed.
    pub name: &'static str,
    /// One line in lower case, without a full stop.
    pub summary: &'static str,
    /// What it means and when it happens.
    pub meaning: &'static str,
    pub how_to_fix: &'static str,
    pub example: Example,
    /// Such a finding is listed before others of its severity.
    pub prevents_startup: bool,
    /// Such a finding is at most a warning if something that could not be read may contain what is missing.
    pub is_an_absence: bool,
    /// Such a finding is a fact read from a running JVM, and rests on no prediction.
    pub is_observed: bool,
}

impl FindingKind {
    /// The base of each kind, so that it need only state the flags that are true.
    pub const DEFAULT: Self = Self {
        name: "",
        summary: "",
        meaning: "",
        how_to_fix: "",
        example: Example::Output(""),
        prevents_startup: false,
        is_an_absence: false,
        is_observed: false,
    };

    pub fn named(name: &str) -> Option<&'static Self> {
        all_kinds().find(|kind| kind.name.eq_ignore_ascii_case(name))
    }

    fn position(&self) -> Option<usize> {
        all_kinds().position(|kind| std::ptr::eq(kind, self))
    }
}

impl PartialEq for FindingKind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for FindingKind {}

impl Hash for FindingKind {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

/// The order of the registry.
impl Ord for FindingKind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.position().cmp(&other.position())
    }
}

impl PartialOrd for FindingKind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A target that has the finding. `classwalk checks KIND` builds it in memory and shows what the check reports, and
/// a test keeps a snapshot of that. Files are in the scenario format of `docs/lessons.md`.
#[derive(Debug)]
pub enum Example {
    /// `shop.jar`, whose `main` has these statements, followed on the class path by the `jars` in their order.
    Program { main: &'static str, jars: &'static str },
    /// Files below the home folder of a Tomcat 10.
    Tomcat(&'static str),
    /// Any files, and the `java` command to check.
    Command { files: &'static str, command: &'static str },
    /// The output itself, where a scenario cannot describe the target.
    Output(&'static str),
}

const TOMCAT_HOME: &str = "\
jar lib/catalina.jar
 file org/apache/catalina/util/ServerInfo.properties
  | server.number=10.1.0.0
file conf/catalina.properties
 | common.loader=${catalina.base}/lib/*.jar
file conf/server.xml
 | <Server><Service><Engine name='Catalina'><Host name='localhost'/></Engine></Service></Server>";

impl Example {
    /// The scenario, and the target to check in it.
    pub fn scenario(&self) -> Option<(String, String)> {
        let indented = |text: &str, by: &str| text.lines().map(|line| format!("{by}{line}\n")).collect::<String>();
        match *self {
            Self::Program { main, jars } => {
                let program = "jar shop.jar\n class shop.Main\n  static void main(java.lang.String[])";
                let files = format!("{program}\n{}{jars}", indented(main, "   "));
                let class_path: Vec<&str> = files.lines().filter_map(|line| line.strip_prefix("jar ")).collect();
                let command = format!("java -cp {} shop.Main", class_path.join(":"));
                Some((files, command))
            }
            Self::Tomcat(files) => Some((
                format!("folder tomcat\n{}{}", indented(TOMCAT_HOME, " "), indented(files, " ")),
                "tomcat".into(),
            )),
            Self::Command { files, command } => Some((files.into(), command.into())),
            Self::Output(_) => None,
        }
    }
}
