//! The providers that `ServiceLoader` gives one loader, and whether each loads.

use crate::classfile::Flags;
use crate::facts::Signature;
use crate::link::Linker;
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::{Failure, Outcome, all_resources, find, load};
use crate::source::provider_names;
use crate::world::{Item, RootId, World};
use std::sync::LazyLock;

pub const FOLDER: &str = "META-INF/services/";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ProviderFailure {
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
    pub failure: Option<ProviderFailure>,
}

/// The file that lists the providers of `a/b/C`.
pub fn file_of(service: &str) -> Name {
    Name::resource(&format!("{FOLDER}{}", dotted(service)))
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
                    failure: loaded(outcome).err(),
                });
            }
        }
    }
    let service_type = find(world, from, Kind::Class, service);
    // Its size grows with the number of loaders, and most services have no file.
    let linker = std::cell::LazyCell::new(|| Linker::new(world));
    for file in all_resources(world, from, &file_of(service).path) {
        // The JVM does not strip a byte order mark here.
        let bytes = world.read(file).unwrap_or_default();
        let names = provider_names(&String::from_utf8_lossy(&bytes)).unwrap_or_else(|line| {
            providers.push(Provider {
                class: String::new(),
                listed_in: file.root,
                item: None,
                failure: Some(ProviderFailure::Syntax(line)),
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
            let failure = loaded(outcome).map_or_else(Some, |item| unfit(&linker, item, service_type));
            providers.push(Provider { class, listed_in: file.root, item, failure });
        }
    }
    providers
}

fn loaded(outcome: Outcome) -> Result<Item, ProviderFailure> {
    match outcome {
        Outcome::Found(item) => Ok(item),
        Outcome::NotFound | Outcome::Undecided => Err(ProviderFailure::NotFound),
        Outcome::Error(_, failure) => Err(ProviderFailure::Unloadable(failure)),
    }
}

pub fn unfit(linker: &Linker, provider: Item, service: Option<Item>) -> Option<ProviderFailure> {
    if service.is_some_and(|service| !linker.hierarchy.is_subtype(provider, service)) {
        return Some(ProviderFailure::NotASubtype);
    }
    static CONSTRUCTOR: LazyLock<Signature> = LazyLock::new(|| Signature::of("<init>", "()V"));
    let class = linker.world.class(provider).ok()?;
    let can_be_made = class.can_be_made_by_anyone()
        && class.member(*CONSTRUCTOR).is_some_and(|constructor| constructor.flags.intersects(Flags::PUBLIC));
    (!can_be_made).then_some(ProviderFailure::NoConstructor)
}
