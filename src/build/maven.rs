//! Maven runs twice. The first run only writes each module's tree and effective POM, and the second builds.
//!
//! The reports need properties with common names, such as `output`, which would reach the project's own plugins if
//! they were set during a build. The effective POMs also tell how far the build has to go.

use super::effective_pom::EffectivePom;
use super::maven_sources::Sources;
use super::run::{Invocation, Progress, wrapper_in};
use super::{BuildError, bad_report, maven_tree, read_file, read_text};
use crate::model::{Build, Dependency, Scope, Tool};
use crate::source::xml::{self, child, text_at};
use roxmltree::Node;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Pinned, since their reports are parsed. Both run on Maven 3.6.3 and Java 8.
const DEPENDENCY_PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";
const HELP_PLUGIN: &str = "org.apache.maven.plugins:maven-help-plugin:3.5.1";
const EFFECTIVE_POMS: &str = "effective-poms.xml";
/// Maven fills this in for each module.
const REPORT_NAME: &str = "${project.groupId}/${project.artifactId}";

pub fn ask(
    folder: &Path,
    scope: Scope,
    scratch: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Build>, BuildError> {
    let top = reactor_of(folder);
    let invocation = |goals: Vec<OsString>| {
        let mut arguments = [vec!["--batch-mode".into()], goals].concat();
        if let Some(module) = folder.strip_prefix(top).ok().filter(|_| top != folder && modules_of(folder).is_empty()) {
            arguments.extend(["--projects".into(), module.into(), "--also-make".into()]);
        }
        let mut inside = folder.ancestors().take_while(|above| above.starts_with(top));
        let wrapper = inside.find_map(|above| wrapper_in(Tool::Maven, above));
        Invocation { tool: Tool::Maven, wrapper, folder: top, arguments }
    };
    invocation(report_goals(scratch)).run(progress)?;

    let report = scratch.join(EFFECTIVE_POMS);
    let text = read_report(&report)?;
    let poms = xml::parse(&text)
        .map_err(|error| bad_report(Tool::Maven, &report, format!("it is not well-formed XML at {}", error.pos())))?;
    let is_pom = |node: &Node| node.has_tag_name("project") && child(*node, "modelVersion").is_some();
    let reactor: Vec<EffectivePom> =
        poms.descendants().filter(is_pom).map(|project| EffectivePom::new(project, &report, folder)).collect();
    invocation(build_goals(&reactor, scope, scratch)).run(&mut |step| match step {
        Progress::Starting { .. } => {}
        step => progress(step),
    })?;

    let with_classes = reactor.iter().filter(|pom| !matches!(pom.packaging(), "pom" | "ear"));
    let mut modules = with_classes.map(|pom| module(pom, &reactor, scope, scratch)).collect::<Result<Vec<_>, _>>()?;
    adopt_from_siblings(&mut modules);
    // Siblings were built only for the sake of this folder's modules.
    if top != folder {
        let own = with_all_modules(folder);
        modules.retain(|module| own.iter().any(|folder| module.file.path.starts_with(folder)));
    }
    Ok(modules)
}

fn file_property(property: &str, file: PathBuf) -> OsString {
    let mut argument = OsString::from(format!("-D{property}="));
    argument.push(file);
    argument
}

fn report_goals(scratch: &Path) -> Vec<OsString> {
    vec![
        format!("{DEPENDENCY_PLUGIN}:tree").into(),
        "-Dverbose=true".into(),
        file_property("outputFile", scratch.join(format!("{REPORT_NAME}.tree"))),
        format!("{HELP_PLUGIN}:effective-pom").into(),
        file_property("output", scratch.join(EFFECTIVE_POMS)),
    ]
}

fn build_goals(reactor: &[EffectivePom], scope: Scope, scratch: &Path) -> Vec<OsString> {
    let on_siblings = reactor.iter().flat_map(EffectivePom::dependencies).filter_map(|node| {
        let library = EffectivePom::coordinates_in(node);
        Some((node, reactor.iter().find(|pom| pom.module.is_same_library(&library))?))
    });
    let (mut needs_tests, mut needs_archives) = (scope == Scope::Test, false);
    for (node, sibling) in on_siblings {
        let classifier = text_at(node, &["classifier"]);
        let is_test_jar = text_at(node, &["type"]) == Some("test-jar") || classifier == Some("tests");
        needs_tests |= is_test_jar;
        // Before `package`, the reactor offers only the folders of a sibling's classes.
        needs_archives |= sibling.shades() || (classifier.is_some() && !is_test_jar);
    }
    vec![
        if needs_archives { "package" } else { "test-compile" }.into(),
        if needs_tests { "-DskipTests" } else { "-Dmaven.test.skip=true" }.into(),
        // It lists every scope, and the tree tells which is which.
        format!("{DEPENDENCY_PLUGIN}:build-classpath").into(),
        file_property("mdep.outputFile", scratch.join(format!("{REPORT_NAME}.path"))),
    ]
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
    let project = pom.root_element();
    let has_any_name = |node: &Node, names: [&str; 2]| names.contains(&node.tag_name().name());
    // Maven 4 takes every subfolder with a POM, unless there is a list.
    let discovers = text_at(project, &["packaging"]) == Some("pom")
        && text_at(project, &["modelVersion"]) != Some("4.0.0")
        && !pom.descendants().any(|node| has_any_name(&node, ["modules", "subprojects"]));
    if discovers {
        let children = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        return children.filter(|child| child.join("pom.xml").is_file()).collect();
    }
    let names = pom.descendants().filter(|node| has_any_name(node, ["module", "subproject"]));
    names
        .filter_map(|name| dunce::canonicalize(folder.join(name.text()?.trim().trim_end_matches("pom.xml"))).ok())
        .collect()
}

fn read_report(report: &Path) -> Result<String, BuildError> {
    read_text(report).map_err(|error| bad_report(Tool::Maven, report, error))
}

fn module(pom: &EffectivePom, reactor: &[EffectivePom], scope: Scope, scratch: &Path) -> Result<Build, BuildError> {
    let report = |ending: &str| scratch.join(&pom.module.group).join(format!("{}.{ending}", pom.module.name));
    let tree = read_report(&report("tree"))?;
    let is_in_scope = |library: &_, its_scope: &str| scope == Scope::Test || pom.ships(library, its_scope);
    let mut dependencies =
        maven_tree::parse(&tree, &is_in_scope).map_err(|line| bad_report(Tool::Maven, &report("tree"), line))?;

    let listed = read_report(&report("path"))?;
    // The plugin also lists what Maven keeps off a class path: dependencies of type pom, war or zip.
    let is_element =
        |path: &PathBuf| path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"));
    // A module without sources has no reason to make these folders.
    let output = |name| pom.folder(name).filter(|folder| folder.exists());
    let test_classes = output("testOutputDirectory").filter(|_| scope == Scope::Test);
    let mut class_path: Vec<PathBuf> = test_classes.iter().cloned().chain(output("outputDirectory")).collect();
    for file in std::env::split_paths(listed.trim()).filter(is_element) {
        let candidates = dependencies.iter_mut().filter(|one| !one.is_repeat && is_file_of(one, &file, pom, reactor));
        // A library's plain jar is the one that has none of its classifiers.
        match candidates.max_by_key(|dependency| dependency.classifier.as_ref().map(String::len)) {
            Some(dependency) if !dependency.is_in_scope => continue,
            Some(dependency) => dependency.files.push(file.clone()),
            None => {}
        }
        class_path.push(file);
    }

    let file = read_file(&pom.file).map_err(|error| BuildError::Unreadable(pom.file.clone(), error))?;
    let sources = Sources::of(pom, &file, reactor);
    sources.locate(&mut dependencies);
    Ok(Build {
        tool: Tool::Maven,
        scope,
        module: pom.module.clone(),
        file,
        class_path,
        dependencies,
        exclusions: sources.exclusions(),
        main_class: pom.main_class(),
        is_webapp: pom.packaging() == "war",
        is_repackaged: pom.is_repackaged(),
        has_tests: test_classes.is_some(),
        may_be_filtered: pom.filters_the_class_path(),
        locking_task: None,
    })
}

/// A sibling's files are in its build folder, and any other's where the repository's layout puts them.
fn is_file_of(dependency: &Dependency, file: &Path, pom: &EffectivePom, reactor: &[EffectivePom]) -> bool {
    let library = &dependency.library;
    let sibling = reactor.iter().find(|pom| pom.module == *library);
    let is_in = |name| sibling.and_then(|pom| pom.folder(name)).is_some_and(|folder| file.starts_with(folder));
    if is_in("testOutputDirectory") {
        return dependency.classifier.as_deref() == Some("tests");
    }
    let is_stored = || {
        let folder = file.ancestors().nth(2).filter(|folder| folder.ends_with(&library.name));
        folder.and_then(Path::parent).is_some_and(|group| group.ends_with(library.group.replace('.', "/")))
    };
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let has_its_classifier = dependency.classifier.as_ref().is_none_or(|word| stem.ends_with(&format!("-{word}")));
    ((is_stored() || is_in("directory") || is_in("outputDirectory")) && has_its_classifier)
        || (dependency.parent.is_none() && pom.system_path(library) == Some(file))
}

/// What a module depends on through a sibling has its version and exclusions in that sibling's POM.
fn adopt_from_siblings(modules: &mut [Build]) {
    let siblings = modules.to_vec();
    for module in modules {
        for id in module.dependencies.indices() {
            let request = &module.dependencies[id];
            let Some(sibling) = siblings.iter().find(|one| one.module == request.library && !request.is_repeat) else {
                continue;
            };
            module.exclusions.extend(sibling.exclusions.iter().cloned());
            for below in module.dependencies.iter_mut().filter(|one| one.parent == Some(id) && !one.is_repeat) {
                let own = sibling.dependencies.iter().find(|own| own.parent.is_none() && own.library == below.library);
                below.version_source = below.version_source.take().or_else(|| own?.version_source.clone());
            }
        }
    }
}

#[test]
fn modules_are_listed_under_either_name_or_discovered() {
    for (body, expected) in [
        ("<modelVersion>4.0.0</modelVersion><modules><module>shop</module></modules>", 1),
        ("<modelVersion>4.1.0</modelVersion><subprojects><subproject>shop</subproject></subprojects>", 1),
        ("<modelVersion>4.1.0</modelVersion><subprojects/>", 0),
        ("<modelVersion>4.1.0</modelVersion>", 1),
        ("<modelVersion>4.0.0</modelVersion>", 0),
    ] {
        let top = tempfile::tempdir().unwrap();
        std::fs::create_dir(top.path().join("shop")).unwrap();
        std::fs::write(top.path().join("shop/pom.xml"), "<project/>").unwrap();
        std::fs::write(top.path().join("pom.xml"), format!("<project><packaging>pom</packaging>{body}</project>"))
            .unwrap();
        assert_eq!(modules_of(top.path()).len(), expected, "{body}");
    }
}
