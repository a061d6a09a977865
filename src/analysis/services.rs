//! The providers that `ServiceLoader` gives one loader, and whether each loads.

use super::link::Linker;
use crate::classfile::Flags;
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId};
use crate::resolve::{Failure, Outcome, all_resources, find, load};
use crate::source::provider_names;
use crate::world::{Item, RootId, World};

pub const FOLDER: &str = "META-INF/services/";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trouble {
    NotFound,
    Unloadable(Box<Failure>),
    NotASubtype,
    NoConstructor,
    /// This line of the file is no class name, which loses the whole file.
    Syntax(usize),
}

#[derive(Debug, Clone)]
pub struct Provider {
    /// As `a/b/C`; empty for a file that cannot be read.
    pub class: String,
    /// The root whose service file or module descriptor names it.
    pub listed_in: RootId,
    pub item: Option<Item>,
    pub trouble: Option<Trouble>,
}

/// In the order in which they are tried. `service` is written `a/b/C`.
pub fn providers(world: &World, from: LoaderId, service: &str) -> Vec<Provider> {
    let mut providers = Vec::new();
    for root in world.spec.ancestry(from).flat_map(|loader| world.loaders[loader].roots.clone()) {
        let declared = world.module_of(root).into_iter().flat_map(|module| &module.provides);
        for class in declared.filter(|(provided, _)| provided == service).flat_map(|(_, classes)| classes) {
            if providers.iter().all(|known: &Provider| known.class != *class) {
                let outcome = load(world, world.roots[root].loader, class);
                providers.push(Provider {
                    class: class.clone(),
                    listed_in: root,
                    item: outcome.item(),
                    trouble: trouble(outcome).err(),
                });
            }
        }
    }
    let service_type = find(world, from, Kind::Class, service);
    let mut linker = Linker::new(world, None);
    for file in all_resources(world, from, &format!("{FOLDER}{}", dotted(service))) {
        // The JVM does not strip a byte order mark here.
        let bytes = world.read(file).unwrap_or_default();
        let names = provider_names(&String::from_utf8_lossy(&bytes)).unwrap_or_else(|line| {
            providers.push(Provider {
                class: String::new(),
                listed_in: file.root,
                item: None,
                trouble: Some(Trouble::Syntax(line)),
            });
            Vec::new()
        });
        for class in names {
            let outcome = load(world, from, &class);
            let item = outcome.item();
            // A class in a module counts only where its descriptor provides it.
            if item.is_some_and(|item| world.module_of(item.root).is_some())
                || providers.iter().any(|known| known.class == class)
            {
                continue;
            }
            let trouble = trouble(outcome).map_or_else(Some, |item| unfit(&mut linker, item, service_type));
            providers.push(Provider { class, listed_in: file.root, item, trouble });
        }
    }
    providers
}

fn trouble(outcome: Outcome) -> Result<Item, Trouble> {
    match outcome {
        Outcome::Found(item) => Ok(item),
        Outcome::NotFound => Err(Trouble::NotFound),
        Outcome::Error(_, failure) => Err(Trouble::Unloadable(failure)),
    }
}

pub fn unfit(linker: &mut Linker, provider: Item, service: Option<Item>) -> Option<Trouble> {
    if service.is_some_and(|service| !linker.is_subtype(provider, service)) {
        return Some(Trouble::NotASubtype);
    }
    let class = linker.world.class(provider).ok()?;
    let can_be_made = class.flags.has(Flags::PUBLIC)
        && !class.flags.has(Flags::ABSTRACT)
        && class.member("<init>", "()V").is_some_and(|constructor| constructor.flags.has(Flags::PUBLIC));
    (!can_be_made).then_some(Trouble::NoConstructor)
}
