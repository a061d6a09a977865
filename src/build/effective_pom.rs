//! A module's POM as Maven sees it: merged with its parents and active profiles, with its properties filled in.

use crate::model::{Coordinates, PathText};
use crate::source::xml::{child, text_at};
use roxmltree::Node;
use std::path::{Path, PathBuf};

const BOOT_PLUGIN: &str = "spring-boot-maven-plugin";
const SHADE_PLUGIN: &str = "maven-shade-plugin";
/// The plugins whose `mainClass` is the application's, and no code generator's.
const PACKAGERS: [&str; 4] = ["maven-jar-plugin", SHADE_PLUGIN, "maven-assembly-plugin", BOOT_PLUGIN];
/// Spring Boot's plugin leaves each of these out, unless the setting is `false`.
const ONLY_FOR_DEVELOPMENT: [(&str, &str); 2] =
    [("spring-boot-devtools", "excludeDevtools"), ("spring-boot-docker-compose", "excludeDockerCompose")];

pub struct EffectivePom<'a> {
    pub project: Node<'a, 'a>,
    pub module: Coordinates,
    /// The module's own `pom.xml`.
    pub file: PathBuf,
    /// The file that it was read from.
    report: &'a Path,
}

impl<'a> EffectivePom<'a> {
    pub fn new(project: Node<'a, 'a>, report: &'a Path, asked_folder: &Path) -> Self {
        // It does not name its own file, but its paths start from that folder.
        let inside = ["scriptSourceDirectory", "sourceDirectory", "directory"]
            .into_iter()
            .filter_map(|name| text_at(project, &["build", name]));
        let mut folders = inside.flat_map(|path| Path::new(path).ancestors());
        let file = folders.find_map(|folder| dunce::canonicalize(folder.join("pom.xml")).ok());
        let file = file.unwrap_or_else(|| asked_folder.join("pom.xml"));
        Self { project, module: Self::coordinates_in(project), file, report }
    }

    pub fn coordinates_in(node: Node) -> Coordinates {
        let field = |name| text_at(node, &[name]).unwrap_or_default().to_owned();
        Coordinates { group: field("groupId"), name: field("artifactId"), version: field("version") }
    }

    pub fn packaging(&self) -> &str {
        text_at(self.project, &["packaging"]).unwrap_or("jar")
    }

    pub fn property(&self, name: &str) -> Option<&'a str> {
        text_at(self.project, &["properties", name])
    }

    /// A folder that `<build>` names. Our `-Doutput` has replaced any property of that name in it.
    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        let path = text_at(self.project, &["build", name])?;
        let path = path.replace(&*self.report.text(), self.property("output").unwrap_or_default());
        Some(self.file.parent()?.join(path))
    }

    fn elements_at(&self, path: &[&str]) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
        let list = path.iter().try_fold(self.project, |node, name| child(node, name));
        list.into_iter().flat_map(|list| list.children()).filter(Node::is_element)
    }

    pub fn dependencies(&self) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
        self.elements_at(&["dependencies"])
    }

    pub fn managed(&self) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
        self.elements_at(&["dependencyManagement", "dependencies"])
    }

    pub fn system_path(&self, library: &Coordinates) -> Option<&'a Path> {
        let mut with_a_path = self.dependencies().filter_map(|node| Some((node, text_at(node, &["systemPath"])?)));
        with_a_path.find(|(node, _)| Self::coordinates_in(*node) == *library).map(|(_, path)| Path::new(path))
    }

    fn plugin(&self, name: &str) -> Option<Node<'a, 'a>> {
        self.elements_at(&["build", "plugins"]).find(|plugin| text_at(*plugin, &["artifactId"]) == Some(name))
    }

    /// The first execution of a plugin's goal that is not switched off.
    fn execution(&self, plugin: &str, goal: &str) -> Option<Node<'a, 'a>> {
        child(self.plugin(plugin)?, "executions")?.children().find(|execution| {
            execution.descendants().any(|node| node.has_tag_name("goal") && node.text() == Some(goal))
                && text_at(*execution, &["phase"]) != Some("none")
                && text_at(*execution, &["configuration", "skip"]) != Some("true")
        })
    }

    pub fn shades(&self) -> bool {
        self.execution(SHADE_PLUGIN, "shade").is_some()
    }

    fn repackaging(&self) -> Option<Node<'a, 'a>> {
        self.execution(BOOT_PLUGIN, "repackage").filter(|_| self.property("spring-boot.repackage.skip") != Some("true"))
    }

    pub fn is_repackaged(&self) -> bool {
        self.repackaging().is_some()
    }

    /// True if the application runs with a dependency of this scope.
    pub fn ships(&self, library: &Coordinates, scope: &str) -> bool {
        let Some(execution) = self.repackaging().filter(|_| self.packaging() != "war") else {
            return matches!(scope, "compile" | "runtime");
        };
        let setting = |name| text_at(execution, &["configuration", name]);
        let is_packed = match scope {
            "compile" | "runtime" | "provided" => true,
            "system" => setting("includeSystemScope") == Some("true"),
            _ => false,
        };
        let excludes = child(execution, "configuration").and_then(|settings| child(settings, "excludes"));
        let mut excludes = excludes.into_iter().flat_map(|list| list.children()).map(Self::coordinates_in);
        let is_excluded = excludes.any(|excluded| excluded.is_same_library(library))
            || setting("excludeGroupIds")
                .is_some_and(|groups| groups.split(',').any(|one| one.trim() == library.group))
            || ONLY_FOR_DEVELOPMENT.iter().any(|&(name, flag)| library.name == name && setting(flag) != Some("false"));
        is_packed && !is_excluded
    }

    pub fn main_class(&self) -> Option<String> {
        let settings = PACKAGERS.iter().filter_map(|name| self.plugin(name)).flat_map(|plugin| plugin.descendants());
        let named = settings.filter(|node| node.has_tag_name("mainClass")).filter_map(|node| Some(node.text()?.trim()));
        named.chain(self.property("start-class")).find(|name| !name.is_empty() && !name.contains("${")).map(Into::into)
    }

    /// A POM's settings for a plugin outrank those on the command line.
    pub fn filters_the_class_path(&self) -> bool {
        let managed = self.elements_at(&["build", "pluginManagement", "plugins"]);
        let plugins = self.elements_at(&["build", "plugins"]).chain(managed);
        let ours = plugins.filter(|plugin| text_at(*plugin, &["artifactId"]) == Some("maven-dependency-plugin"));
        let settings = ours.filter_map(|plugin| child(plugin, "configuration")).flat_map(|all| all.children());
        let may_filter = |name: &str| {
            ["include", "exclude", "prefix", "localRepoProperty"].iter().any(|start| name.starts_with(start))
        };
        settings.map(|setting| setting.tag_name().name()).any(may_filter)
    }
}

/// The POM and the line that an element comes from. A verbose report says so in a comment after it.
pub fn origin_of(element: Node) -> Option<(Coordinates, usize)> {
    let mut following = element.next_siblings().skip(1).take_while(|node| !node.is_element());
    let (pom, line) = following.find(Node::is_comment)?.text()?.trim().split_once(", line ")?;
    let [group, name, version] = <[&str; 3]>::try_from(Vec::from_iter(pom.split(':'))).ok()?.map(str::to_owned);
    Some((Coordinates { group, name, version }, line.parse().ok()?))
}
