//! Java 9 and later: gives each resolved module to its loader.

mod finder;
mod graph;
mod loader_map;

use super::config::unresolved::split_paths;
use super::error::SetupError;
use super::host::Host;
use super::launch::{Launch, ModuleOptions};
use crate::model::name::dotted;
use crate::model::{
    APP, BOOTSTRAP, GivenBy, Grant, LeftOut, MainClass, Module, ModuleFault, NamedBy, Notice, NoticeKind, Opener,
    Origin, Root, Spec,
};
use finder::Candidate;
use graph::Observable;
use std::collections::HashMap;

pub fn add_roots(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let options = &launch.modules;
    let mut errors = Vec::new();
    let mut on_path = |path: &Option<String>, why| {
        path.as_ref()
            .map(|path| finder::on_path(host, path, why, &spec.multi_release(), &mut errors))
            .unwrap_or_default()
    };
    let mut candidates = on_path(&options.upgrade_path, "--upgrade-module-path");
    let from_module_path = on_path(&options.path, "--module-path");
    let system = match &spec.jdk {
        Some(jdk) => finder::in_image(host, &jdk.home.join("lib/modules"))?,
        None => Vec::new(),
    };
    for upgrade in &mut candidates {
        upgrade.is_system = true;
        if system.iter().any(|candidate| candidate.module.hashed.contains(&upgrade.module.name)) {
            let name = &upgrade.module.name;
            errors.push(NoticeKind::Module(name.clone()).fatal(ModuleFault::NotUpgradeable(name.clone())));
        }
    }
    candidates.extend(system.into_iter().chain(from_module_path));

    let mut observable: Observable = candidates.iter().rev().map(|found| (found.module.name.as_str(), found)).collect();
    graph::limit(&mut observable, options, &mut errors);
    let names = graph::resolve(&observable, options, spec.release(), &mut errors);
    observable.retain(|name, _| names.contains(name));
    for candidate in &candidates {
        let name = &candidate.module.name;
        match observable.get(name.as_str()) {
            Some(chosen) if std::ptr::eq(*chosen, candidate) => {
                place(host, options, candidate, &observable, spec, &mut errors)
            }
            Some(chosen) => spec.add_off_path(
                candidate.source.clone(),
                LeftOut::ShadowedModule(name.clone(), chosen.source.to_string()),
            ),
            None => spec.add_off_path(candidate.source.clone(), LeftOut::UnresolvedModule(name.clone())),
        }
    }
    if let Some(main) = options.main.as_deref().and_then(|name| observable.get(name)).filter(|_| spec.mains.is_empty())
    {
        let name = &main.module.name;
        match main.main_class.clone() {
            Some(class) => {
                spec.mains.push(MainClass { class, named_by: NamedBy::DescriptorOf(name.to_string()), loader: APP })
            }
            None => errors.push(NoticeKind::NoMainClass.fatal(ModuleFault::NoMainClass(name.clone()))),
        }
    }
    errors.extend(split_package(&spec.modules));
    for error in errors {
        spec.notice(error.on(BOOTSTRAP));
    }
    Ok(())
}

fn place(
    host: &Host,
    options: &ModuleOptions,
    found: &Candidate,
    resolved: &Observable,
    spec: &mut Spec,
    errors: &mut Vec<Notice>,
) {
    let mut module = found.module.clone();
    let name = &found.module.name;
    let loader = loader_map::loader_of(name, spec.release());
    let in_module = Some(spec.modules.len());
    let root = |source, why| Root { module: in_module, ..Root::new(source, why).opened_by(Opener::Container) };
    let addressed = |values: &'_ [String], separator: char| -> Vec<String> {
        values.iter().filter_map(|value| value.strip_prefix(name)?.strip_prefix(separator)).map(str::to_owned).collect()
    };

    let patches = addressed(&options.patches, '=');
    if patches.len() > 1 {
        errors.push(NoticeKind::option("--patch-module").fatal(ModuleFault::PatchedTwice(name.clone())));
    }
    for element in patches.iter().flat_map(|path| split_paths(host, path, host.conventions.separator())) {
        let source = host.source(&host.path(element));
        if let Ok(listing) = host.library.list(&source) {
            module.packages.extend(finder::packages_in(&listing, &spec.multi_release(), |_| true));
        }
        spec.loaders[loader]
            .roots
            .push(root(source, Origin::Given(GivenBy::Setting(format!("--patch-module {name}")))));
    }
    spec.loaders[loader].roots.push(root(found.source.clone(), found.why.clone()));

    module.reads = graph::reads(&module, resolved);
    module.reads.extend(addressed(&options.reads, '=').iter().flat_map(|others| others.split(',')).map(str::to_owned));
    for (package, readers) in addressed(&options.exports, '/').iter().filter_map(|export| export.split_once('=')) {
        module
            .exports
            .push(Grant { package: package.replace('.', "/"), to: readers.split(',').map(str::to_owned).collect() });
    }
    spec.modules.push(module);
}

fn split_package(modules: &[Module]) -> Option<Notice> {
    let mut owners = HashMap::new();
    let mut packages =
        modules.iter().flat_map(|module| module.packages.iter().map(move |package| (package, &module.name)));
    packages.find_map(|(package, module)| {
        let other = owners.insert(package, module)?;
        let fault = ModuleFault::SplitPackage { package: package.clone(), modules: [other.clone(), module.clone()] };
        Some(NoticeKind::Module(dotted(package)).fatal(fault))
    })
}
