//! What a framework makes of the name that was looked up: a file that it ignores, or a factory that is replaced.

use crate::analysis::answer::Answer;
use crate::analysis::config_files::{Fate, Search, located, overridden_keys};
use crate::analysis::properties;
use crate::model::name::dotted;
use crate::report::{Line, json, some_of, wording};
use crate::world::{Item, World};
use serde::Serialize;

pub fn remarks(world: &World, answer: &Answer) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some((search, file)) = answer.config.as_ref().zip(answer.walk.outcome.item()) {
        lines.extend(of_file(world, search, file));
        lines.extend(search.doubt.iter().map(|doubt| Line::new().warn("? ").hang().warn("uncertain: ").plain(doubt)));
    }
    lines.extend(answer.replacement.map(|replacement| {
        let line = Line::new().warn("! ").hang().strong(world.label(replacement.provider));
        let provider = wording::class(world, replacement.provider);
        line.plain(format!(" replaces the JDK's own {}: code gets {provider}", replacement.factory_name()))
    }));
    lines
}

fn of_file(world: &World, search: &Search, file: Item) -> Vec<Line> {
    let (name, property) = (search.framework.name, properties::describe(&search.overridden_by));
    let ignored =
        |why: String| vec![Line::new().warn("! ").hang().warn(format!("{name} ignores this file: ")).plain(why)];
    match search.fate_of(file) {
        None => Vec::new(),
        Some(Fate::Shadowed(other)) => ignored(match search.fate_of(other) {
            Some(Fate::Unparsed(parser)) => {
                format!("it stops at {}, which it cannot read without {}", located(world, other), parser.library)
            }
            _ => format!("it reads {}, a name that it tries first", located(world, other)),
        }),
        // The doubt says what is known.
        Some(Fate::NotNamed) if search.doubt.is_some() => Vec::new(),
        Some(Fate::NotNamed) => ignored(format!("{property} is set")),
        Some(Fate::Unparsed(parser)) => ignored(format!("it cannot read it without {}", parser.library)),
        Some(Fate::NotVisible) => {
            ignored(format!("it searches with its own class loader, {}", world.loaders[search.loader].name))
        }
        Some(Fate::Read) => {
            let is_displaced = |&&(other, fate): &&(Item, Fate)| {
                fate == Fate::Shadowed(file) && world.file_name(other) != world.file_name(file)
            };
            let displaced = some_of(search.files.iter().filter(is_displaced).map(|&(it, _)| located(world, it)), 3);
            let rest = match (displaced.is_empty(), property.is_empty()) {
                (false, _) => format!(", and so ignores {displaced}"),
                (_, false) => format!(", as {property} is set"),
                _ => String::new(),
            };
            let read = match (search.inactive_profile(), &search.doubt) {
                (Some(profile), _) => Line::new()
                    .plain("○ ")
                    .hang()
                    .plain(format!("{name} reads this file only with the profile {profile}")),
                (None, Some(_)) => Line::new().plain("○ ").hang().plain(format!("{name} would read this file{rest}")),
                (None, None) => Line::new().good("✓ ").hang().plain(format!("{name} reads this file{rest}")),
            };
            let overrides = overriding(world, search, file).into_iter().map(|(other, keys)| {
                let keys = keys.map_or("any key that both have".to_owned(), |keys| some_of(keys, 4));
                Line::new().warn("! ").hang().plain(format!("{} overrides {keys}", located(world, other)))
            });
            [read].into_iter().chain(overrides).collect()
        }
    }
}

/// The files that override some of this one's keys, with those keys if they are known.
fn overriding(world: &World, search: &Search, file: Item) -> Vec<(Item, Option<Vec<String>>)> {
    let others =
        search.stronger_than(file).into_iter().map(|other| (other, overridden_keys(world, search, other, file)));
    others.filter(|(_, keys)| keys.as_ref().is_none_or(|keys| !keys.is_empty())).collect()
}

#[derive(Serialize)]
pub struct ConfigRecord<'a> {
    framework: &'static str,
    read: bool,
    reason: Option<&'static str>,
    by: Vec<FileRecord<'a>>,
    property: Option<String>,
    doubt: Option<String>,
}

#[derive(Serialize)]
struct FileRecord<'a> {
    name: &'a str,
    root: String,
    keys: Option<Vec<String>>,
}

pub fn config_record<'a>(world: &'a World, answer: &Answer) -> Option<ConfigRecord<'a>> {
    let (search, file) = answer.config.as_ref().zip(answer.walk.outcome.item())?;
    let fate = search.fate_of(file)?;
    let others = if let Fate::Shadowed(other) = fate { vec![(other, None)] } else { overriding(world, search, file) };
    let record =
        |(file, keys): (Item, _)| FileRecord { name: world.file_name(file), root: json::path(world, file.root), keys };
    Some(ConfigRecord {
        framework: search.framework.name,
        read: fate == Fate::Read && search.inactive_profile().is_none(),
        reason: match fate {
            Fate::Read => search.inactive_profile().map(|_| "profile"),
            Fate::Shadowed(_) => Some("shadowed"),
            Fate::NotNamed => Some("property"),
            Fate::Unparsed(_) => Some("no-parser"),
            Fate::NotVisible => Some("not-visible"),
        },
        by: others.into_iter().map(record).collect(),
        property: search.overridden_by.first().map(|property| property.name.clone()),
        doubt: search.doubt.clone(),
    })
}

#[derive(Serialize)]
pub struct ReplacementRecord {
    name: String,
    root: String,
}

pub fn replacement_record(world: &World, answer: &Answer) -> Option<ReplacementRecord> {
    let provider = answer.replacement?.provider;
    Some(ReplacementRecord { name: dotted(world.class_name(provider)), root: json::path(world, provider.root) })
}
