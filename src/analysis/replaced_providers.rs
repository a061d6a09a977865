//! The JDK's XML factories that a jar on the class path has taken over, by listing a provider of its own.

use super::diagnostic::Row;
use super::fix::Fix;
use super::services::{file_of, providers};
use super::wording::{class, label, some_of};
use crate::model::frameworks::xml_factories::{APACHE_PROVIDERS, FACTORIES, Factory};
use crate::model::name::{dotted, simple_name};
use crate::model::{Kind, LoaderId, Name};
use crate::resolve::find;
use crate::world::{Item, RootId, World};

#[derive(Debug, Clone, Copy)]
pub struct Replacement {
    pub factory: &'static Factory,
    pub provider: Item,
    /// The root whose service file names the provider.
    pub listed_in: RootId,
}

/// None if the loader's search order is not known.
pub fn replacements(world: &World, from: LoaderId) -> Vec<Replacement> {
    FACTORIES.iter().filter_map(|factory| replacement(world, from, factory)).collect()
}

/// For the name of a factory, or of its service file.
pub fn replacement_of(world: &World, from: LoaderId, name: &Name) -> Option<Replacement> {
    let is_meant = |factory: &&Factory| match name.kind {
        Kind::Class => name.path == factory.class,
        Kind::Resource => name.path.starts_with("META-INF/") && *name == file_of(factory.class),
    };
    replacement(world, from, FACTORIES.iter().find(is_meant)?)
}

fn replacement(world: &World, from: LoaderId, factory: &'static Factory) -> Option<Replacement> {
    // A property takes precedence, and whoever sets it has made a choice.
    let is_chosen = world.spec.properties.iter().any(|property| property.name == factory.property.name());
    if is_chosen || !world.is_predictable(from) {
        return None;
    }
    let first = providers(world, from, factory.class).into_iter().next()?;
    // One that cannot be created is a finding of its own. Without a JDK, none can be loaded.
    let provider = first.item.filter(|_| first.failure.is_none() || world.spec.jdk.is_none())?;
    let is_the_jdks = find(world, from, Kind::Class, factory.class).is_none_or(|api| world.roots[api.root].in_jdk);
    let replacement = Replacement { factory, provider, listed_in: first.listed_in };
    let is_used = !factory.is_per_language || replacement.is_apaches(world);
    (is_the_jdks && is_used && !world.roots[provider.root].in_jdk).then_some(replacement)
}

impl Replacement {
    /// True for Xerces and Xalan, which reject `XMLConstants.ACCESS_EXTERNAL_DTD`.
    pub fn is_apaches(&self, world: &World) -> bool {
        APACHE_PROVIDERS.iter().any(|package| world.class_name(self.provider).starts_with(package))
    }

    pub fn factory_name(&self) -> &'static str {
        simple_name(self.factory.class)
    }

    /// The provider, and why it is used.
    pub fn rows(&self, world: &World) -> [Row; 2] {
        let provider = Row::new("Provider", class(world, self.provider)).note(world.label(self.provider));
        let why = format!(
            "{} lists it in META-INF/services, and a listed provider takes precedence over the JDK's own",
            label(world, self.listed_in)
        );
        [Row { root: Some(self.provider.root), ..provider }, Row::new("Why", why)]
    }
}

/// `xercesImpl-2.12.2.jar replaces the JDK's DocumentBuilderFactory`. They are of one root, and at least one.
pub fn summary(world: &World, replacements: &[Replacement]) -> String {
    let factories = some_of(replacements.iter().map(Replacement::factory_name), 2);
    format!("{} replaces the JDK's {factories}", world.label(replacements[0].provider))
}

/// Restores the JDK's own factories. They are of one root, and at least one.
pub fn fix(world: &World, replacements: &[Replacement]) -> Fix {
    let option =
        |it: &Replacement| Row::new("Option", format!("-D{}={}", it.factory.property.name(), it.factory.default));
    let jar = label(world, replacements[0].listed_in);
    let mut fix =
        Fix::from(format!("Select the JDK's own with a system property, or remove {jar} if nothing needs it."));
    fix.how.extend(replacements.iter().map(option));
    if world.release().is_none_or(|release| release >= 9) {
        let factory = replacements[0].factory.class;
        let method = if factory.contains("/stream/") { "newDefaultFactory" } else { "newDefaultInstance" };
        fix.how.push(Row::new("In code", format!("{}.{method}()", simple_name(factory))));
    }
    fix
}

pub fn subjects(replacements: &[Replacement]) -> Vec<String> {
    replacements.iter().map(|replacement| dotted(replacement.factory.class)).collect()
}
