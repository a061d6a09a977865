//! A Maven or Gradle project: what its tool reported, or without `--build` the one archive that it made.

use super::error::SetupError;
use super::host::{Host, file_name};
use super::launch::Launch;
use super::{containers, jvm};
use crate::model::{
    APP, Build, GivenBy, LoaderId, MainClass, NamedBy, NoticeDetail, NoticeKind, Origin, Policy, Root, Spec, Tool,
    tomcat,
};
use std::path::{Path, PathBuf};

/// How many folders deep a module may lie.
const MAX_MODULE_DEPTH: usize = 4;
const OUTPUT_FOLDERS: [&str; 2] = ["target", "build/libs"];
const NO_MODULES_IN: [&str; 5] = ["src", "target", "build", "buildSrc", "node_modules"];

/// One application is the class path of `app`. Of several, each gets a loader that stands for its own JVM.
pub fn of_builds(host: &Host, builds: &[Build]) -> Result<Spec, SetupError> {
    let launch = Launch { properties: host.request.settings.clone(), ..Launch::default() };
    let mut spec = jvm::assemble(host, &launch)?;
    spec.initiators.clear();
    for build in builds {
        let loader = match builds {
            [_] => APP,
            _ => spec.add_loader(&loader_name(build, builds), APP, Policy::ParentFirst, Vec::new()),
        };
        add_module(host, build, loader, &mut spec);
    }
    super::framework_properties::add(host, &launch, &mut spec);
    spec.title = builds.first().map(|build| format!("{} project", build.tool)).unwrap_or_default();
    Ok(spec)
}

fn loader_name(build: &Build, all: &[Build]) -> String {
    let module = &build.module;
    match all.iter().filter(|other| other.module.name == module.name).count() {
        1 => format!("module:{}", module.name),
        _ => format!("module:{}:{}", module.group, module.name),
    }
}

fn add_module(host: &Host, build: &Build, loader: LoaderId, spec: &mut Spec) {
    let name = &build.module.name;
    let why = Origin::Given(GivenBy::Build(build.tool));
    spec.loaders[loader].roots.extend(build.class_path.iter().map(|path| Root::new(host.source(path), why.clone())));
    let main = |class: &String| MainClass::new(class, NamedBy::File(file_name(&build.file.path).to_string()), loader);
    spec.mains.extend(build.main_class.as_ref().map(main));
    if build.is_webapp {
        spec.provided = tomcat::packages_of_any_version().collect();
        spec.notice(NoticeKind::Assumed.remark(NoticeDetail::BuildsAWar(name.clone())).on(loader));
    }
    if build.may_be_filtered {
        spec.notice(
            NoticeKind::file(&build.file.path).doubt(NoticeDetail::FilteredDependencies(name.clone())).on(loader),
        );
    }
    spec.initiators.push(loader);
    spec.builds.insert(loader, build.clone());
}

/// The tool and the folder, for a project's folder or its build file.
pub fn recognise<'a>(host: &Host, path: &'a Path) -> Option<(Tool, &'a Path)> {
    if !host.disk().is_folder(path) {
        return Tool::of_build_file(path).zip(path.parent());
    }
    let has_files = |tool: &Tool| tool.build_files().iter().any(|file| host.disk().is_file(&path.join(file)));
    Some((Tool::ALL.into_iter().find(has_files)?, path))
}

/// The one WAR or Spring Boot jar that the project has built. Its other jars lack their dependencies.
pub fn of_built_archive(host: &Host, tool: Tool, folder: &Path) -> Result<Spec, SetupError> {
    let archives = archives_in(host, folder, MAX_MODULE_DEPTH);
    let [archive] = &archives[..] else {
        let archives =
            archives.iter().map(|archive| archive.strip_prefix(folder).unwrap_or(archive).to_owned()).collect();
        return Err(SetupError::NotOneArchive { project: folder.to_owned(), tool, archives });
    };
    let mut spec = containers::open(host, archive)?;
    spec.notice(NoticeKind::archive(archive).remark(NoticeDetail::LastBuilt { archive: archive.clone(), tool }));
    Ok(spec)
}

fn archives_in(host: &Host, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_whole = |file: &PathBuf| match file_name(file).to_lowercase() {
        // Gradle's Spring Boot plugin leaves this beside the real one.
        name if name.ends_with("-plain.war") => false,
        name if name.ends_with(".jar") => containers::at(host, file).is_some(),
        name => name.ends_with(".war"),
    };
    let outputs = OUTPUT_FOLDERS.iter().map(|name| folder.join(name)).filter(|output| host.disk().is_folder(output));
    let mut archives: Vec<PathBuf> =
        outputs.flat_map(|output| host.sorted_children(&output)).filter(is_whole).collect();
    for child in host.sorted_children(folder).into_iter().filter(|_| depth > 0) {
        let name = file_name(&child);
        let may_hold_a_module = !name.starts_with('.') && !NO_MODULES_IN.contains(&name.as_str());
        if may_hold_a_module && host.disk().is_folder(&child) && !host.disk().is_link(&child) {
            archives.extend(archives_in(host, &child, depth - 1));
        }
    }
    archives
}
