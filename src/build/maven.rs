//! One run of Maven compiles the reactor and writes each module's class path, tree and effective POM.

use super::run::{Invocation, Progress, wrapper_in};
use super::{BuildError, bad_report, maven_tree, read_text};
use crate::model::{Build, Coordinates, Dependency, Tool};
use crate::source::xml::{self, child, text_at};
use roxmltree::Node;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Pinned, since their reports are parsed. Both run on Maven 3.6.3 and Java 8.
const DEPENDENCY_PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";
const HELP_PLUGIN: &str = "org.apache.maven.plugins:maven-help-plugin:3.5.1";
const EFFECTIVE_POMS: &str = "effective-poms.xml";
/// The plugins whose `mainClass` is the application's, and no code generator's.
const PACKAGERS: [&str; 4] =
    ["maven-jar-plugin", "maven-shade-plugin", "maven-assembly-plugin", "spring-boot-maven-plugin"];

pub fn ask(folder: &Path, scratch: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Vec<Build>, BuildError> {
    let top = reactor_of(folder);
    let mut arguments = arguments(scratch);
    if let Some(module) = folder.strip_prefix(top).ok().filter(|_| top != folder && modules_of(folder).is_empty()) {
        arguments.extend(["--projects".into(), module.into(), "--also-make".into()]);
    }
    let wrapper =
        folder.ancestors().take_while(|above| above.starts_with(top)).find_map(|above| wrapper_in(Tool::Maven, above));
    Invocation { tool: Tool::Maven, wrapper, folder: top, arguments }.run(progress)?;

    let report = scratch.join(EFFECTIVE_POMS);
    let text = read_report(&report)?;
    let poms = xml::parse(&text)
        .map_err(|error| bad_report(Tool::Maven, &report, format!("it is not well-formed XML at {}", error.pos())))?;
    let is_pom = |node: &Node| node.has_tag_name("project") && child(*node, "modelVersion").is_some();
    let poms: Vec<Node> = poms.descendants().filter(is_pom).collect();
    let with_classes = poms.iter().filter(|pom| !matches!(text_at(**pom, &["packaging"]), Some("pom" | "ear")));
    let mut modules =
        with_classes.map(|&pom| module(pom, &poms, folder, scratch)).collect::<Result<Vec<Build>, _>>()?;
    // Siblings were built only for the sake of this folder's modules.
    if top != folder {
        let own = with_all_modules(folder);
        modules.retain(|module| own.iter().any(|folder| module.file.starts_with(folder)));
    }
    Ok(modules)
}

/// The folder, its modules, theirs, and so on. A module may lie outside it, as `../shop` does.
fn with_all_modules(folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        if !found.contains(&next) {
            pending.extend(modules_of(&next));
            found.push(next);
        }
    }
    found
}

fn arguments(scratch: &Path) -> Vec<OsString> {
    let file = |property: &str, name: &str| {
        let mut argument = OsString::from(format!("-D{property}="));
        argument.push(scratch.join(name));
        argument
    };
    vec![
        "--batch-mode".into(),
        // No test is compiled, but only after this phase does the reactor offer a sibling's test jar.
        "test-compile".into(),
        "-Dmaven.test.skip=true".into(),
        format!("{DEPENDENCY_PLUGIN}:build-classpath").into(),
        "-DincludeScope=runtime".into(),
        file("mdep.outputFile", "${project.groupId}/${project.artifactId}.path"),
        format!("{DEPENDENCY_PLUGIN}:tree").into(),
        "-Dverbose=true".into(),
        file("outputFile", "${project.groupId}/${project.artifactId}.tree"),
        format!("{HELP_PLUGIN}:effective-pom").into(),
        file("output", EFFECTIVE_POMS),
    ]
}

/// A module's siblings can be found only from the topmost POM that lists it.
fn reactor_of(folder: &Path) -> &Path {
    folder
        .ancestors()
        .skip(1)
        .fold(folder, |top, above| if modules_of(above).iter().any(|module| module == top) { above } else { top })
}

/// Maven itself reports a POM that cannot be read.
fn modules_of(folder: &Path) -> Vec<PathBuf> {
    let text = read_text(&folder.join("pom.xml")).unwrap_or_default();
    let Ok(pom) = xml::parse(&text) else { return Vec::new() };
    let names = pom.descendants().filter(|node| node.has_tag_name("module")).filter_map(|node| node.text());
    names.filter_map(|name| folder.join(name.trim().trim_end_matches("pom.xml")).canonicalize().ok()).collect()
}

fn read_report(report: &Path) -> Result<String, BuildError> {
    read_text(report).map_err(|error| bad_report(Tool::Maven, report, error))
}

fn coordinates(pom: Node) -> Coordinates {
    let field = |name| text_at(pom, &[name]).unwrap_or_default().to_owned();
    Coordinates { group: field("groupId"), name: field("artifactId"), version: field("version") }
}

fn module(pom: Node, reactor: &[Node], folder: &Path, scratch: &Path) -> Result<Build, BuildError> {
    let module = coordinates(pom);
    let report = |ending: &str| scratch.join(&module.group).join(format!("{}.{ending}", module.name));
    let own_classes = text_at(pom, &["build", "outputDirectory"]).map(PathBuf::from);
    // A module without sources has no reason to make that folder.
    let own_classes = own_classes.filter(|folder| folder.exists());
    let listed = read_report(&report("path"))?;
    // The plugin also lists what Maven keeps off a class path: dependencies of type pom, war or zip.
    let is_element =
        |path: &PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
    let class_path: Vec<PathBuf> =
        own_classes.into_iter().chain(std::env::split_paths(listed.trim()).filter(is_element)).collect();

    let tree = read_report(&report("tree"))?;
    let mut dependencies = maven_tree::parse(&tree).map_err(|line| bad_report(Tool::Maven, &report("tree"), line))?;
    for dependency in dependencies.iter_mut().filter(|dependency| !dependency.is_repeat) {
        dependency.files = files_of(dependency, &class_path, reactor);
    }
    let file = file_of(pom).unwrap_or_else(|| folder.join("pom.xml"));
    Ok(Build {
        tool: Tool::Maven,
        file_text: read_text(&file).map_err(|error| BuildError::Unreadable(file.clone(), error))?,
        file,
        class_path,
        dependencies,
        main_class: main_class(pom),
        is_webapp: text_at(pom, &["packaging"]) == Some("war"),
        may_be_filtered: filters_the_class_path(pom),
        module,
    })
}

/// An effective POM does not name its own file, but its paths start from that folder.
fn file_of(pom: Node) -> Option<PathBuf> {
    let inside = ["scriptSourceDirectory", "sourceDirectory", "directory"]
        .into_iter()
        .filter_map(|name| text_at(pom, &["build", name]));
    inside.flat_map(|path| Path::new(path).ancestors()).find_map(|folder| folder.join("pom.xml").canonicalize().ok())
}

/// A sibling's are in its build folder, and any other's where the repository's layout puts them.
fn files_of(dependency: &Dependency, class_path: &[PathBuf], reactor: &[Node]) -> Vec<PathBuf> {
    let library = &dependency.library;
    let sibling = reactor.iter().find(|pom| coordinates(**pom) == *library);
    let built =
        sibling.iter().flat_map(|pom| ["directory", "outputDirectory"].map(|name| text_at(**pom, &["build", name])));
    let built: Vec<&str> = built.flatten().collect();
    let stored = Path::new(&library.group.replace('.', "/")).join(&library.name);
    let is_own = |file: &&PathBuf| {
        built.iter().any(|folder| file.starts_with(folder))
            || file.ancestors().nth(2).is_some_and(|folder| folder.ends_with(&stored))
    };
    class_path.iter().filter(is_own).cloned().collect()
}

fn plugins<'a, 'text>(pom: Node<'a, 'text>, names: &[&str]) -> Vec<Node<'a, 'text>> {
    let all = child(pom, "build")
        .into_iter()
        .flat_map(|build| build.descendants())
        .filter(|node| node.has_tag_name("plugin"));
    all.filter(|plugin| text_at(*plugin, &["artifactId"]).is_some_and(|name| names.contains(&name))).collect()
}

fn main_class(pom: Node) -> Option<String> {
    let is_in_use = |plugin: &Node| !plugin.ancestors().any(|above| above.has_tag_name("pluginManagement"));
    let settings = plugins(pom, &PACKAGERS).into_iter().filter(is_in_use).flat_map(|plugin| plugin.descendants());
    let named = settings.filter(|node| node.has_tag_name("mainClass")).filter_map(|node| Some(node.text()?.trim()));
    named
        .chain(text_at(pom, &["properties", "start-class"]))
        .find(|name| !name.is_empty() && !name.contains("${"))
        .map(str::to_owned)
}

/// A POM's settings for a plugin outrank those on the command line.
fn filters_the_class_path(pom: Node) -> bool {
    let settings =
        plugins(pom, &["maven-dependency-plugin"]).into_iter().filter_map(|plugin| child(plugin, "configuration"));
    let mut names = settings.flat_map(|settings| settings.children()).map(|setting| setting.tag_name().name());
    names.any(|name| ["include", "exclude", "prefix", "localRepoProperty"].iter().any(|start| name.starts_with(start)))
}
