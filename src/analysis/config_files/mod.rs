//! Which configuration files a framework reads. A file can be shadowed by one of another name.
//!
//! The orders are in `model::frameworks::config_files`. Which copy of each name is found is up to `resolve`.

mod spring;

pub use spring::overridden_keys;

use super::profiles::Profiles;
use super::properties;
use crate::model::frameworks::config_files::{
    FRAMEWORKS, FileName, Framework, Parser, Reads, profile_of, spring_files,
};
use crate::model::{Kind, LoaderId, Property, Source};
use crate::resolve::{contest, find};
use crate::source::url;
use crate::world::{Item, World};

/// What one framework does with the files that one loader has.
#[derive(Debug, Clone)]
pub struct Search {
    pub framework: &'static Framework,
    /// The loader with which the framework searches.
    pub loader: LoaderId,
    /// The files of each of Spring Boot's profiles are a search of their own.
    pub profile: Option<Profile>,
    /// Every file of its order, the strongest first.
    pub files: Vec<(Item, Fate)>,
    /// The property that has replaced the usual order.
    pub overridden_by: Vec<Property>,
    /// Why the framework may choose otherwise.
    pub doubt: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Profile {
    pub name: String,
    pub is_active: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Read,
    /// The search ends at this other file.
    Shadowed(Item),
    /// A property names other files.
    NotNamed,
    /// It cannot be read without this library.
    Unparsed(Parser),
    /// The framework's loader does not see it.
    NotVisible,
}

impl Search {
    pub fn fate_of(&self, file: Item) -> Option<Fate> {
        self.files.iter().find(|&&(own, _)| own == file).map(|&(_, fate)| fate)
    }

    /// The profile that would have to be activated for these files to be read.
    pub fn inactive_profile(&self) -> Option<&str> {
        self.profile.as_ref().filter(|profile| !profile.is_active).map(|profile| &*profile.name)
    }

    /// The files that are read together with `file`, and whose values take precedence.
    pub fn stronger_than(&self, file: Item) -> Vec<Item> {
        let is_merged = matches!(self.framework.reads, Reads::SpringSettings) && self.fate_of(file) == Some(Fate::Read);
        let earlier = self.files.iter().take_while(|&&(own, _)| is_merged && own != file);
        earlier.filter(|&&(_, fate)| fate == Fate::Read).map(|&(own, _)| own).collect()
    }
}

/// One for each framework that `from` has. None if its search order is not known.
pub fn searches(world: &World, from: LoaderId) -> Vec<Search> {
    let mut searches = Vec::new();
    for (framework, class) in present(world, from) {
        searches.push(search(world, from, framework, class, None));
        if matches!(framework.reads, Reads::SpringSettings) {
            let active = Profiles::active(world, from);
            let profile = |name: &str| Profile { name: name.to_owned(), is_active: active.contains(name) };
            let profiles = spring::profiles_with_files(world, from).into_iter().map(profile);
            searches.extend(profiles.map(|profile| search(world, from, framework, class, Some(profile))));
        }
    }
    searches
}

/// The search that concerns this file, if a framework looks for its name.
pub fn search_for(world: &World, from: LoaderId, file: Item) -> Option<Search> {
    let name = world.file_name(file);
    if profile_of(name).is_none() && !FRAMEWORKS.iter().any(|framework| framework.file_names().contains(&name)) {
        return None;
    }
    searches(world, from).into_iter().find(|search| search.fate_of(file).is_some())
}

/// The rows that apply, each with its first class.
fn present(world: &World, from: LoaderId) -> Vec<(&'static Framework, Item)> {
    let class = |name: &&str| find(world, from, Kind::Class, name);
    let applies = |framework: &&Framework| {
        world.is_predictable(from)
            && framework.classes.iter().all(|name| class(name).is_some())
            && framework.unless.iter().all(|name| class(name).is_none())
    };
    let rows = FRAMEWORKS.iter().filter(applies);
    let mut present: Vec<_> = rows.filter_map(|framework| Some((framework, class(&framework.classes[0])?))).collect();
    present.dedup_by_key(|&mut (_, class)| class);
    present
}

fn search(
    world: &World,
    from: LoaderId,
    framework: &'static Framework,
    class: Item,
    profile: Option<Profile>,
) -> Search {
    let loader = if framework.uses_own_loader { world.loader_of(class) } else { from };
    let names: Vec<String> = match &profile {
        Some(profile) => spring_files(&profile.name).collect(),
        None => framework.file_names().into_iter().map(str::to_owned).collect(),
    };
    let mut search = Search { framework, loader, profile, files: Vec::new(), overridden_by: Vec::new(), doubt: None };
    match framework.reads {
        Reads::SpringSettings => spring::read_settings(world, &mut search),
        Reads::First(groups) if !read_named(world, &mut search) => read_first(world, groups, &mut search),
        Reads::First(_) => {}
    }
    for file in names.iter().flat_map(|name| copies_seen(world, from, name)) {
        if search.fate_of(file).is_none() {
            let is_visible = world.descends_from(loader, world.loader_of(file));
            search.files.push((file, if is_visible { Fate::NotNamed } else { Fate::NotVisible }));
        }
    }
    search.doubt = doubt(world, &search, class);
    search
}

/// The copy that `getResource` returns, then those that it shadows.
fn copies_seen(world: &World, from: LoaderId, name: &str) -> Vec<Item> {
    let (winner, others) = contest(world, from, Kind::Resource, name);
    winner.map(|winner| [vec![winner], others].concat()).unwrap_or_default()
}

fn read_first(world: &World, groups: &[&[FileName]], search: &mut Search) {
    let mut read = None;
    for group in groups {
        let mut ended_at = read;
        for name in *group {
            let lacking = name.parser.filter(|parser| find(world, search.loader, Kind::Class, parser.class).is_none());
            for file in copies_seen(world, search.loader, name.name) {
                let fate = ended_at.map(Fate::Shadowed).or(lacking.map(Fate::Unparsed)).unwrap_or(Fate::Read);
                if fate == Fate::Read {
                    read = Some(file);
                }
                if fate == Fate::Read || name.ends_its_group {
                    ended_at = ended_at.or(Some(file));
                }
                search.files.push((file, fate));
            }
        }
    }
}

/// Reads what a property names. False if the usual order applies.
fn read_named(world: &World, search: &mut Search) -> bool {
    let (framework, loader) = (search.framework, search.loader);
    let mut set = framework.overrides.iter().map(|key| properties::values(world, loader, key));
    let Some(values) = set.find(|values| !values.is_empty()) else { return false };
    let named: Vec<Item> = values.iter().filter_map(|value| named_by(world, search, value)).collect();
    let is_elsewhere = |property: &Property| {
        property.file.is_some() || url::scheme(&property.value).is_some_and(|scheme| scheme != "classpath")
    };
    if framework.ignores_a_bad_override && named.is_empty() && !values.iter().any(is_elsewhere) {
        return false;
    }
    for file in named {
        let is_found = find(world, loader, Kind::Resource, world.file_name(file)) == Some(file);
        let shadowed = copies_seen(world, loader, world.file_name(file)).into_iter().skip(1).filter(|_| is_found);
        search.files.push((file, Fate::Read));
        search.files.extend(shadowed.map(|copy| (copy, Fate::Shadowed(file))));
    }
    search.overridden_by = values;
    true
}

/// The resource that a value names: by its name, or by its path in a class folder.
fn named_by(world: &World, search: &Search, property: &Property) -> Option<Item> {
    let (framework, loader) = (search.framework, search.loader);
    let prefixed = property.value.strip_prefix("classpath:").filter(|_| !framework.resource_prefix.is_empty());
    let name = prefixed.map_or(&*property.value, |name| name.trim_start_matches('/'));
    let by_name = find(world, loader, Kind::Resource, name);
    let Some(path) = &property.file else { return by_name };
    let is_at_path = |&file: &Item| match &world.roots[file.root].root.source {
        Source::Folder(folder) => world.index.library.real_path(folder).join(world.file_name(file)) == *path,
        _ => false,
    };
    let by_path = framework.file_names().into_iter().flat_map(|name| copies_seen(world, loader, name)).find(is_at_path);
    // Those that have no prefix for a resource try the name as one first.
    let by_path = by_path.filter(|_| framework.takes_a_path || url::scheme(&property.value).is_some());
    by_name.filter(|_| framework.resource_prefix.is_empty()).or(by_path)
}

fn doubt(world: &World, search: &Search, class: Item) -> Option<String> {
    let Search { framework, loader, .. } = *search;
    let name = framework.name;
    if search.overridden_by.iter().any(|property| property.value.contains("${")) {
        return Some(format!("{} has a placeholder", properties::describe(&search.overridden_by)));
    }
    // A property that names the file is consulted before the others.
    let custom = framework.custom_properties.iter().filter(|_| search.overridden_by.is_empty());
    let property = custom.map(|key| properties::values(world, loader, key)).find(|values| !values.is_empty());
    if let Some(values) = property {
        return Some(format!("{} may make {name} read another file", properties::describe(&values)));
    }
    let mut resources = framework.custom_resources.iter().flat_map(|name| copies_seen(world, loader, name));
    if let Some(resource) = resources.find(|resource| resource.root != class.root) {
        return Some(format!("{} can configure {name} in a way of its own", world.label(resource)));
    }
    let definer = world.loader_of(class);
    (definer != loader).then(|| {
        format!("{name} is shared through {}, and other code may have configured it first", world.loaders[definer].name)
    })
}

/// `log4j2.xml in shop.jar`.
pub fn located(world: &World, file: Item) -> String {
    format!("{} in {}", world.file_name(file), world.label(file))
}
