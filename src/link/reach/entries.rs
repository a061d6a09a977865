//! Finds a program's entry points from its files.

use super::likelihood::Likelihood;
use crate::classfile::Usage;
use crate::facts::{ClassName, Reference};
use crate::link::links::Links;
use crate::link::roles::{Role, Roles};
use crate::model::name::package_of;
use crate::model::{Kind, LoaderId, MainClass, Origin};
use crate::resolve::{find, find_class};
use crate::world::{Item, RootId, World};
use foldhash::HashMap;

/// How a class is entered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// A launcher calls its `main`, `premain` or `agentmain`.
    Launched,
    /// A framework instantiates it.
    Instantiated,
    /// Any of its methods may be called.
    AllMethods,
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub class: Item,
    pub kind: EntryKind,
    pub likelihood: Likelihood,
}

/// The entry points of one initiating loader. `guessed` ones stand in where no main class is known.
#[derive(Default)]
pub struct Entries {
    pub known: Vec<Entry>,
    pub guessed: Vec<Entry>,
    /// The providers of each service. They are entered when code that runs names the service.
    pub providers: HashMap<ClassName, Vec<Item>>,
    /// The providers that the JDK asks for once code uses one of its optional parts, such as `javax/script`.
    pub for_the_jdk: HashMap<&'static str, Vec<Item>>,
}

/// `javax/script` for `javax/script/ScriptEngine`. `None` outside `javax`.
pub fn part_of_the_jdk(class: ClassName) -> Option<&'static str> {
    const TOP: &str = "javax/";
    let name = class.as_str();
    Some(&name[..TOP.len() + name.strip_prefix(TOP)?.find('/')?])
}

struct Finder<'a> {
    world: &'a World,
    links: &'a Links,
    roles: &'a Roles,
    initiator: LoaderId,
    entries: Entries,
}

pub fn find_entries(world: &World, links: &Links, roles: &Roles, initiator: LoaderId) -> Entries {
    let mut finder = Finder { world, links, roles, initiator, entries: Entries::default() };
    let spec = &world.spec;
    for main in spec.mains.iter().chain(&spec.agents).chain(&spec.job_mains) {
        finder.resolve(main).into_iter().for_each(|class| finder.launch(class));
    }
    for name in &world.entry_points {
        finder.add(find(world, initiator, Kind::Class, name), EntryKind::AllMethods, Likelihood::Called);
    }
    let mut loaders: Vec<LoaderId> = spec.ancestry(initiator).collect();
    loaders.reverse();
    loaders.into_iter().for_each(|loader| finder.enter_loader(loader));
    for named in &spec.named {
        finder.add(finder.resolve(named), EntryKind::Instantiated, Likelihood::Reflected);
    }
    world.application_roots(&[initiator]).into_iter().for_each(|root| finder.read_lists(root));
    finder.entries
}

impl Finder<'_> {
    fn resolve(&self, named: &MainClass) -> Option<Item> {
        let is_visible = self.world.descends_from(self.initiator, named.loader);
        find(self.world, named.loader, Kind::Class, &named.class).filter(|_| is_visible)
    }

    fn add(&mut self, classes: impl IntoIterator<Item = Item>, kind: EntryKind, likelihood: Likelihood) {
        self.entries.known.extend(classes.into_iter().map(|class| Entry { class, kind, likelihood }));
    }

    /// Adds a main class. If it is annotated, a framework will also scan its package for annotated classes.
    fn launch(&mut self, main: Item) {
        let world = self.world;
        self.add([main], EntryKind::Launched, Likelihood::Certain);
        if !is_annotated(world, main) {
            return self.add(
                (has_an_annotated_method(world, main) || passes_itself(world, main)).then_some(main),
                EntryKind::Instantiated,
                Likelihood::Reflected,
            );
        }
        let package = package_of(world.class_name(main));
        let is_component = |class: &Item| world.class_name(*class).starts_with(package) && is_annotated(world, *class);
        self.add(
            self.links.classes_of(main.root).iter().copied().filter(is_component),
            EntryKind::Instantiated,
            Likelihood::Reflected,
        );
    }

    fn enter_loader(&mut self, loader: LoaderId) {
        let (world, links) = (self.world, self.links);
        let is_the_users = |&root: &RootId| {
            let placed = &world.roots[root];
            !placed.in_jdk
                && !placed.root.is_platform
                && placed.root.why != Origin::Agent
                && !links.classes_of(root).is_empty()
        };
        let roots: Vec<RootId> = world.loaders[loader].roots.clone().filter(is_the_users).collect();
        let own: Vec<RootId> = roots.iter().copied().filter(|&root| self.roles.is_own(root)).collect();
        let is_entered = |entry: &Entry| roots.contains(&entry.class.root);
        let mains = world.spec.mains.iter().chain(&world.spec.job_mains).filter_map(|main| self.resolve(main));
        if mains.into_iter().any(|main| roots.contains(&main.root)) {
            let is_component = |&&class: &&Item| is_annotated(world, class) || has_an_annotated_method(world, class);
            let components = own.iter().flat_map(|&root| links.classes_of(root)).filter(is_component);
            return self.add(components.copied(), EntryKind::Instantiated, Likelihood::Reflected);
        }
        let is_named = !world.entry_points.is_empty() && self.entries.known.iter().any(is_entered);
        let on_top: Vec<RootId> = roots.iter().copied().filter(|root| !links.used_roots.contains(root)).collect();
        // As `java -jar` would start it.
        let lone_main = if let [only] = on_top[..] { self.main_class_of(only) } else { None };
        if let Some(main) = lone_main.or_else(|| own.iter().find_map(|&root| self.main_class_of(root))) {
            self.launch(main);
            if lone_main.is_some() {
                return;
            }
        }
        if is_named {
            return;
        }
        self.add(
            own.iter().flat_map(|&root| links.classes_of(root)).copied(),
            EntryKind::AllMethods,
            Likelihood::Called,
        );
        // A class folder is surely the application. A jar without a version may be a stray library.
        if own.iter().all(|&root| world.roots[root].root.source.is_jar()) {
            let is_cyclic = on_top.is_empty() && loader == self.initiator;
            (if is_cyclic { roots } else { on_top }).into_iter().for_each(|root| self.guess(root));
        }
    }

    fn guess(&mut self, root: RootId) {
        let entry = |class, kind| Entry { class, kind, likelihood: Likelihood::Called };
        match self.main_class_of(root).filter(|_| self.roles.of_root(root) == Role::FatJar) {
            Some(main) => self.entries.guessed.push(entry(main, EntryKind::Launched)),
            None => self
                .entries
                .guessed
                .extend(self.links.classes_of(root).iter().map(|&class| entry(class, EntryKind::AllMethods))),
        }
    }

    fn main_class_of(&self, root: RootId) -> Option<Item> {
        let placed = &self.world.roots[root];
        find(self.world, placed.loader, Kind::Class, &placed.listing.as_ref()?.main_class()?)
    }

    fn read_lists(&mut self, root: RootId) {
        let world = self.world;
        let Some(facts) = world.roots[root].facts.as_deref() else { return };
        for listed in facts.listed_classes() {
            let Some(class) = find_class(world, self.initiator, listed.class) else { continue };
            let service =
                listed.key.map(|key| find_class(world, self.initiator, key).map(|item| &world.roots[item.root]));
            match service {
                _ if self.roles.is_own(root) => self.add([class], EntryKind::Instantiated, Likelihood::Reflected),
                // Neither the JDK's code nor all of a container's is followed, so both are assumed to load their services.
                Some(Some(holder)) if holder.root.is_platform && !world.roots[root].root.is_platform => {
                    self.add([class], EntryKind::Instantiated, Likelihood::Reflected);
                }
                Some(Some(holder)) if !holder.in_jdk => {}
                Some(Some(_)) if let Some(part) = listed.key.and_then(part_of_the_jdk) => {
                    self.entries.for_the_jdk.entry(part).or_default().push(class);
                }
                Some(None) if listed.key.is_some_and(|key| !world.spec.may_be_provided(key.as_str())) => {}
                None if world.roots[root].root.is_platform => {}
                _ => self.add([class], EntryKind::Instantiated, Likelihood::Gated),
            }
            if let Some(key) = listed.key {
                self.entries.providers.entry(key).or_default().push(class);
            }
        }
    }
}

pub fn is_annotated(world: &World, class: Item) -> bool {
    let mut references = world.code(class).uses_of_class().iter().filter_map(|one| one.reference());
    references.any(|reference| reference.usage() == Usage::Annotation)
}

/// True if `main` has its own class as a literal, as in `SpringApplication.run(Shop.class)`.
fn passes_itself(world: &World, main: Item) -> bool {
    let Ok(class) = world.class(main) else { return false };
    let literal = Reference::of(class.name, None, Usage::Literal);
    let mut users = world.code(main).references_by_member(|used| used == literal);
    users.any(|(method, ..)| class.members[method.index()].name() == "main")
}

/// True for a class such as a test, a command or a listener.
fn has_an_annotated_method(world: &World, class: Item) -> bool {
    let mut annotated = world.code(class).references_by_member(|reference| reference.usage() == Usage::Annotation);
    world.class(class).is_ok_and(|shape| annotated.any(|(member, ..)| shape.members[member.index()].is_method()))
}
