//! Spring Boot's active profiles, which decide which settings files apply, and which documents in them.

use crate::model::frameworks::config_files::{
    ACTIVE_PROFILES, DEFAULT_PROFILES, INCLUDED_PROFILES, PROFILE_GROUP, SPRING_FILES,
};
use crate::model::{Kind, LoaderId, PropertyKey};
use crate::resolve::find;
use crate::source::settings_file::{self, Settings, list, profile_condition};
use crate::world::{Item, World};

/// Of two profiles, the later one is the stronger.
#[derive(Debug, Clone, Default)]
pub struct Profiles(Vec<String>);

impl Profiles {
    /// As the launch and the settings on the class path give them.
    pub fn active(world: &World, from: LoaderId) -> Self {
        let files = SPRING_FILES.iter().rev().filter_map(|name| find(world, from, Kind::Resource, name));
        let parse = |file: Item| settings_file::parse(world.file_name(file), &world.read(file).ok()?);
        let settings: Settings = files.filter_map(parse).flatten().collect();
        let in_files = |key: &str| elements(&list(&settings, key).unwrap_or_default());
        let value = |key: &PropertyKey| {
            let of_launch = world.spec.properties.iter().filter(|property| property.name == key.name());
            let of_launch: Vec<String> = of_launch.map(|property| property.value.to_string()).collect();
            if of_launch.is_empty() { in_files(key.name()) } else { of_launch }
        };
        let named = [[value(&INCLUDED_PROFILES), value(&ACTIVE_PROFILES)].concat(), value(&DEFAULT_PROFILES)];
        let mut pending = named.into_iter().find(|names| !names.is_empty()).unwrap_or_else(|| vec!["default".into()]);
        pending.reverse();
        let mut active = Vec::new();
        while let Some(name) = pending.pop() {
            if !active.contains(&name) {
                pending.extend(in_files(&format!("{PROFILE_GROUP}{name}")).into_iter().rev());
                active.push(name);
            }
        }
        Self(active)
    }

    /// A placeholder such as `${STAGE}` may stand for any profile.
    pub fn are_known(&self) -> bool {
        !self.0.iter().any(|name| name.contains("${"))
    }

    pub fn contains(&self, profile: &str) -> bool {
        self.0.iter().any(|active| active == profile)
    }

    pub fn strongest_first(&self) -> impl Iterator<Item = &str> {
        self.0.iter().rev().map(String::as_str)
    }

    /// True if the document applies. Of a condition with parentheses, that is assumed.
    pub fn admit(&self, document: &Settings) -> bool {
        let Some(condition) = profile_condition(document).filter(|it| !it.contains('(')) else { return true };
        let holds = |term: &str| match term.trim().strip_prefix('!') {
            Some(profile) => !self.contains(profile.trim()),
            None => self.contains(term.trim()),
        };
        condition.split([',', '|']).any(|terms| terms.split('&').all(holds))
    }

    /// What a file sets with these profiles. A capture has only the properties of `model::frameworks`.
    pub fn settings_in(&self, world: &World, file: Item) -> Option<Settings> {
        Some(documents_in(world, file)?.into_iter().filter(|document| self.admit(document)).flatten().collect())
    }
}

pub fn documents_in(world: &World, file: Item) -> Option<Vec<Settings>> {
    let name = Some(world.file_name(file)).filter(|name| !name.ends_with(".class"))?;
    settings_file::documents(name, &world.read(file).ok()?)
}

fn elements(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
