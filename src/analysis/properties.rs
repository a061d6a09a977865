//! The value of a framework's property: from the launch, or else from a settings file on the class path.

use super::profiles::Profiles;
use crate::model::frameworks::config_files::{SPRING_FILES, spring_files};
use crate::model::{Kind, LoaderId, Property, PropertyKey};
use crate::resolve::find;
use crate::source::settings_file::list;
use crate::world::World;

/// Empty if it is not set.
pub fn values(world: &World, from: LoaderId, key: &PropertyKey) -> Vec<Property> {
    let of_launch: Vec<Property> = world.spec.properties.iter().filter(|it| it.name == key.name()).cloned().collect();
    if !of_launch.is_empty() {
        return of_launch;
    }
    let profiles = if key.resources == SPRING_FILES { Profiles::active(world, from) } else { Profiles::default() };
    let in_resource = |name: String| {
        let file = find(world, from, Kind::Resource, &name)?;
        let settings = profiles.settings_in(world, file)?;
        let list = key.names.iter().find_map(|name| list(&settings, name))?;
        Some(Property::all_of(key.name(), &format!("{name} in {}", world.label(file)), &list, |_| None))
    };
    let of_profiles = profiles.strongest_first().flat_map(spring_files);
    of_profiles.chain(key.resources.iter().map(|&name| name.to_owned())).find_map(in_resource).unwrap_or_default()
}

/// `-Dlog4j.configuration=shop.xml`, or `logging.config=shop.xml (application.yml in shop.jar)`.
pub fn describe(values: &[Property]) -> String {
    let Some(Property { name, set_by, .. }) = values.first() else { return String::new() };
    let list = values.iter().map(|property| &*property.value).collect::<Vec<_>>().join(",");
    let is_an_option_or_variable = set_by.starts_with('-') || !set_by.contains(char::is_lowercase);
    if is_an_option_or_variable { format!("{set_by}={list}") } else { format!("{name}={list} ({set_by})") }
}
