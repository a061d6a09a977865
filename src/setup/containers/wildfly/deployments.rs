//! The modules that the server makes for its deployments: one for each, and one for each part of an EAR.

use super::implicit::{self, Feature};
use super::module::{self, Dependency, Module, Supplier};
use super::server::Server;
use super::structure::{self, Structure};
use crate::model::{Extent, Opener, Origin, PathText, Root, Source, Spec};
use crate::setup::config::xml::Element;
use crate::setup::enterprise::{self, Ear, EarModule, ModuleKind};
use crate::setup::host::{Host, file_name};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A deployment, or a part of one, before the server has given it dependencies.
struct Unit {
    /// With its name and its roots.
    module: Module,
    archive: PathBuf,
    /// Its element in `jboss-deployment-structure.xml`.
    settings: Element,
    /// What its `Dependencies` headers ask for.
    requested: Vec<Dependency>,
    /// Other modules of the same deployment.
    local: Vec<Dependency>,
}

pub fn modules(host: &Host, server: &Server, spec: &mut Spec) -> Vec<Module> {
    let mut modules = Vec::new();
    for (name, path) in &server.deployments {
        match enterprise::open(host, path) {
            Ok(folder) => modules.extend(Deployment::new(host, server, name, folder).modules(path)),
            Err(error) => spec.notice(error.doubt().limited_to(Extent::Misses)),
        }
    }
    modules
}

struct Deployment<'a> {
    host: &'a Host<'a>,
    server: &'a Server,
    name: String,
    folder: PathBuf,
    structure: Structure,
    /// The top-level module first.
    units: Vec<Unit>,
}

impl<'a> Deployment<'a> {
    fn new(host: &'a Host<'a>, server: &'a Server, name: &str, folder: PathBuf) -> Self {
        let structure = Structure::read(host, &folder);
        Self { host, server, name: format!("deployment.{name}"), folder, structure, units: Vec::new() }
    }

    fn modules(mut self, path: &Path) -> Vec<Module> {
        let (host, name) = (self.host, PathBuf::from(&self.name));
        let is_a = |extension| enterprise::has_extension(&name, extension);
        if is_a("ear") {
            self.add_ear(path);
        } else {
            let roots = match () {
                _ if is_a("war") => war_roots(host, path),
                _ if is_a("jar") => vec![enterprise::root(host, path, Origin::layout("the deployment"))],
                _ => enterprise::connector_roots(host, path),
            };
            self.add_unit(self.name.clone(), path, roots, self.structure.deployment()).module.war =
                is_a("war").then(|| path.to_owned());
        }
        self.units[0].module.notices.extend(self.structure.notice.clone());
        let declared = self.units.len();
        self.add_defined_modules();
        self.add_class_paths();

        let features = self.features();
        let dependencies: Vec<_> =
            (0..self.units.len()).map(|at| self.dependencies(at, at >= declared, &features)).collect();
        let has_unknown_dependencies = implicit::are_incomplete(self.server, &features);
        let finish = |(unit, dependencies): (Unit, _)| Module { dependencies, has_unknown_dependencies, ..unit.module };
        let mut modules: Vec<Module> = self.units.into_iter().zip(dependencies).map(finish).collect();
        // An EAR's webapps are what a user asks about.
        modules.sort_by_key(|module| module.war.is_none());
        modules
    }

    fn add_unit(&mut self, name: String, archive: &Path, roots: Vec<Root>, settings: Element) -> &mut Unit {
        let host = self.host;
        let mut module = Module { name, roots, is_deployment: true, ..Module::default() };
        if let Ok(folder) = enterprise::open(host, archive) {
            structure::add_resources(host, &settings, &folder, &mut module);
        }
        let own = enterprise::source(host, archive);
        let inner = module.roots.iter().map(|root| &root.source).filter(|&source| *source != own);
        let requested =
            [&own].into_iter().chain(inner).flat_map(|source| structure::manifest_dependencies(host, source));
        let requested = requested.collect();
        self.units.push(Unit { module, archive: archive.to_owned(), settings, requested, local: Vec::new() });
        self.units.last_mut().expect("it was just added")
    }

    fn add_ear(&mut self, path: &Path) {
        let host = self.host;
        let ear = Ear::read(host, path).unwrap_or_else(|error| Ear {
            folder: self.folder.clone(),
            libraries: Vec::new(),
            modules: Vec::new(),
            notices: vec![error.doubt()],
        });
        let top = self.add_unit(self.name.clone(), path, ear.libraries.clone(), self.structure.deployment());
        top.module.notices.clone_from(&ear.notices);
        let of_the_ear = top.requested.clone();

        let is_isolated =
            self.structure.flag("ear-subdeployments-isolated").unwrap_or(self.server.isolates_subdeployments);
        let is_public = |part: &&EarModule| match part.kind {
            ModuleKind::Web | ModuleKind::Client => false,
            ModuleKind::Ejb => !is_isolated,
            ModuleKind::Connector => true,
        };
        let public: Vec<String> = ear.modules.iter().filter(is_public).map(|part| self.name_of(&part.name)).collect();
        self.units[0].local.extend(public.iter().map(|name| with_all_resources(name)));
        for part in &ear.modules {
            let (name, is_web) = (self.name_of(&part.name), part.kind == ModuleKind::Web);
            let visible = [&self.name].into_iter().chain(&public).filter(|&other| *other != name);
            let local = visible.map(|name| with_all_resources(name)).collect();
            let roots = if is_web { war_roots(host, &part.path) } else { part.roots(host) };
            let unit = self.add_unit(name, &part.path, roots, self.structure.sub_deployment(&part.name));
            unit.requested.extend(of_the_ear.iter().cloned());
            unit.local = local;
            unit.module.war = is_web.then(|| part.path.clone());
        }
    }

    /// The name of the module for a path in the deployment.
    fn name_of(&self, inner: &str) -> String {
        format!("{}.{}", self.name, inner.replace('/', "."))
    }

    fn add_defined_modules(&mut self) {
        for (name, element) in self.structure.modules() {
            let mut module = Module { name, is_deployment: true, ..Module::default() };
            structure::add_resources(self.host, element, &self.folder, &mut module);
            let (archive, settings) = (self.folder.clone(), element.clone());
            self.units.push(Unit { module, archive, settings, requested: Vec::new(), local: Vec::new() });
        }
    }

    /// A jar that a `Class-Path` names becomes a module of its own, unless it is a root or a module already.
    fn add_class_paths(&mut self) {
        let (host, mut at) = (self.host, 0);
        while at < self.units.len() {
            let unit = &self.units[at];
            let jars = unit.module.roots.iter().filter(|root| root.source.is_jar());
            let mut archives: Vec<PathBuf> = jars.map(|root| root.source.to_string().into()).collect();
            archives.insert(0, unit.archive.clone());
            archives.dedup();
            let mut named = Vec::new();
            for archive in &archives {
                for entry in enterprise::class_path(host, archive, &self.folder) {
                    named.extend(self.module_for(&entry, archive, at));
                }
            }
            let is_itself = |name: &String| *name == self.units[at].module.name;
            let dependencies =
                named.iter().filter(|name| !is_itself(name)).map(|name| Dependency::on_module(name, true, true));
            let dependencies: Vec<Dependency> = dependencies.collect();
            self.units[at].local.splice(0..0, dependencies);
            at += 1;
        }
    }

    /// The name of the module that has a `Class-Path` entry of `named_by`. `None` if the unit at `user` sees it anyway.
    fn module_for(&mut self, entry: &Path, named_by: &Path, user: usize) -> Option<String> {
        let root = enterprise::root(self.host, entry, Origin::ClassPathOf(file_name(named_by)));
        let has_it = |unit: &Unit| unit.module.roots.iter().any(|own| own.source == root.source);
        if has_it(&self.units[0]) || has_it(&self.units[user]) {
            return None;
        }
        if let Some(unit) = self.units.iter().find(|unit| unit.archive == entry) {
            return Some(unit.module.name.clone());
        }
        let name = format!("{}.{}", self.name, entry.strip_prefix(&self.folder).ok()?.text());
        let module = Module { name: name.clone(), roots: vec![root], is_deployment: true, ..Module::default() };
        let (settings, requested, local) = Default::default();
        self.units.push(Unit { module, archive: entry.to_owned(), settings, requested, local });
        Some(name)
    }

    fn features(&self) -> BTreeSet<Feature> {
        let host = self.host;
        let sources: Vec<&Source> =
            self.units.iter().flat_map(|unit| &unit.module.roots).map(|root| &root.source).collect();
        let wars = self.units.iter().filter_map(|unit| enterprise::open(host, unit.module.war.as_ref()?).ok());
        let folders = wars.map(|war| war.join("WEB-INF")).chain([self.folder.join("META-INF")]);
        let files = folders.flat_map(|folder| host.sorted_children(&folder));
        let describe = |file: PathBuf| match file_name(&file) {
            name if name == "web.xml" => host.text(&file).unwrap_or_default(),
            name => format!("/{name}"),
        };
        implicit::features(host, self.server, &sources, &files.map(describe).collect::<Vec<_>>().join("\n"))
    }

    /// The server's modules come first, then those that the deployment asks for, its own roots, and its other parts.
    /// An additional module has the dependencies of the top-level one too.
    fn dependencies(&self, at: usize, is_additional: bool, features: &BTreeSet<Feature>) -> Vec<Dependency> {
        let (unit, top) = (&self.units[at], &self.units[0]);
        let main = if is_additional { top } else { unit };
        let excluded = structure::exclusions(&main.settings);
        let is_kept =
            |dependency: &Dependency| dependency.module_name().is_none_or(|name| !excluded.iter().any(|it| it == name));
        let mut subsystems = structure::excluded_subsystems(&main.settings);
        if subsystems.is_empty() {
            subsystems = structure::excluded_subsystems(&top.settings);
        }
        let implicit = implicit::dependencies(self.server, main.module.war.is_some(), features, &subsystems);
        let added = implicit.into_iter().chain(self.server.global_dependencies.iter().cloned()).filter(is_kept);
        let is_system = |dependency: &Dependency| dependency.on == Supplier::System;
        let (system, declared): (Vec<_>, Vec<_>) =
            structure::dependencies(&main.settings).into_iter().partition(is_system);

        let mut all = vec![Dependency::on_module("java.base", false, false)];
        let mut local = unit.local.clone();
        if is_additional {
            all.extend(structure::dependencies(&unit.settings));
            local.push(Dependency::on_module(&top.module.name, true, false));
            local.extend(top.local.iter().cloned());
        }
        local.retain(is_kept);
        all.extend(system.into_iter().chain(added).chain(declared).chain(main.requested.iter().cloned()));
        let own = Dependency::own(module::ALL.clone());
        match structure::is_local_last(&unit.settings) {
            true => all.extend(local.into_iter().chain([own])),
            false => all.extend([own].into_iter().chain(local)),
        }
        all.retain(|dependency| dependency.module_name() != Some(&unit.module.name));
        all
    }
}

fn with_all_resources(name: &str) -> Dependency {
    Dependency::new(Supplier::Module(name.to_owned()), module::ALL.clone(), None)
}

/// Of the WAR's own files, its loader sees those in `META-INF`.
fn war_roots(host: &Host, war: &Path) -> Vec<Root> {
    let meta_inf = enterprise::open(host, war).ok().map(|folder| folder.join("META-INF"));
    let meta_inf = meta_inf.filter(|folder| host.disk().is_folder(folder)).map(|path| {
        let source = Source::Mounted { path, at: "META-INF/".into(), follow_links: true };
        Root::new(source, Origin::layout("the WAR")).opened_by(Opener::Container)
    });
    meta_inf.into_iter().chain(enterprise::war_roots(host, war)).collect()
}
