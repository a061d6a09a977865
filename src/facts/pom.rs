//! The `pom.xml` that Maven packs into a jar. Its parent POM is not available, so much stays unknown.

use super::artifact::Artifact;
use crate::source::xml::{self, child, text_at};
use roxmltree::Node;

/// Properties may be defined by other properties, even in a circle.
const MAX_PROPERTY_DEPTH: usize = 4;

/// How much a jar says that it needs another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Required,
    /// Optional, or to be provided by whoever wants the feature.
    Optional,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    /// Its version is the one that the jar was built against, where the file gives it.
    pub artifact: Artifact,
    pub need: Need,
    /// The names of its own dependencies that are to be left out; `*` for all.
    pub exclusions: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pom {
    pub artifact: Artifact,
    /// Without those for tests.
    pub dependencies: Vec<Dependency>,
}

impl Pom {
    /// `None` for a file that is no POM. No JVM reads it, so that is no fault of the jar.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let document = xml::parse(text).ok()?;
        let project = document.root_element();
        let artifact = Artifact {
            group: value(project, inherited(project, "groupId")),
            name: value(project, text_at(project, &["artifactId"]))?,
            version: value(project, inherited(project, "version")),
        };
        let declared = child(project, "dependencies").into_iter().flat_map(|list| list.children());
        Some(Self { artifact, dependencies: declared.filter_map(|node| dependency(project, node)).collect() })
    }
}

fn dependency(project: Node, node: Node) -> Option<Dependency> {
    let field = |name| value(project, text_at(node, &[name]));
    let name = text_at(node, &["artifactId"])?;
    let managed = child(project, "dependencyManagement").and_then(|managed| child(managed, "dependencies"));
    let managed = managed.and_then(|list| list.children().find(|other| text_at(*other, &["artifactId"]) == Some(name)));
    let setting = |name| text_at(node, &[name]).or_else(|| text_at(managed?, &[name]));
    let need = match (setting("scope"), setting("optional")) {
        (Some("test" | "import"), _) => return None,
        (None | Some("compile" | "runtime"), None | Some("false")) => Need::Required,
        _ => Need::Optional,
    };
    // A name such as `core_${scala.binary.version}` is still worth its known part.
    let name = field("artifactId").or_else(|| Some(name.split_once("${")?.0.trim_end_matches(['_', '-']).to_owned()));
    let name = name.filter(|name| !name.is_empty())?;
    let artifact = Artifact { group: field("groupId"), name, version: value(project, setting("version")) };
    let exclusions = child(node, "exclusions").into_iter().flat_map(|list| list.children());
    let exclusions = exclusions.filter_map(|exclusion| value(project, text_at(exclusion, &["artifactId"]))).collect();
    Some(Dependency { artifact, need, exclusions })
}

fn inherited<'a>(project: Node<'a, '_>, name: &str) -> Option<&'a str> {
    text_at(project, &[name]).or_else(|| text_at(project, &["parent", name]))
}

/// With its properties filled in. `None` where one of them is unknown.
fn value(project: Node, written: Option<&str>) -> Option<String> {
    let mut text = written?.to_owned();
    for _ in 0..MAX_PROPERTY_DEPTH {
        let Some((before, rest)) = text.split_once("${") else { return Some(text) };
        let (name, after) = rest.split_once('}')?;
        let filling = match name {
            "project.version" | "project.parent.version" | "pom.version" | "version" => inherited(project, "version"),
            "project.groupId" | "project.parent.groupId" | "pom.groupId" => inherited(project, "groupId"),
            _ => text_at(project, &["properties", name]),
        };
        text = format!("{before}{}{after}", filling?);
    }
    None
}

#[test]
fn a_dependency_is_required_unless_the_pom_says_otherwise() {
    for (declared, expected, why) in [
        ("<version>2</version>", Some(("g:lib:2", Need::Required)), "the plain case"),
        ("<version>${lib.version}</version>", Some(("g:lib:3", Need::Required)), "a property of this file"),
        ("<version>${project.version}</version>", Some(("g:lib:1", Need::Required)), "inherited from the parent"),
        ("<version>${elsewhere}</version>", Some(("g:lib", Need::Required)), "a property of the parent is unknown"),
        ("<version>${loop}</version>", Some(("g:lib", Need::Required)), "a circle ends"),
        ("<optional>true</optional>", Some(("g:lib", Need::Optional)), "optional"),
        ("<scope>provided</scope>", Some(("g:lib", Need::Optional)), "provided"),
        ("<scope>test</scope>", None, "tests are not shipped"),
    ] {
        let pom = Pom::parse(&format!(
            "<project><parent><groupId>g</groupId><version>1</version></parent><artifactId>app</artifactId>\
             <properties><lib.version>3</lib.version><loop>${{loop}}</loop></properties><dependencies><dependency>\
             <groupId>${{project.groupId}}</groupId><artifactId>lib</artifactId>{declared}</dependency></dependencies></project>"
        ));
        let found = pom.unwrap().dependencies.pop().map(|found| (found.artifact.to_string(), found.need));
        assert_eq!(found, expected.map(|(name, need)| (name.to_owned(), need)), "{why}");
    }
}
