//! The details of a class or a resource.

use super::code::{Detail, Focus};
use super::sheet::{Content, Text};
use super::{USERS, loaded};
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId, Name};
use crate::report::class::{declarations, fact, preview, unreadable};
use crate::report::java::kind_in_java;
use crate::report::{Line, count, java, syntax, wording};
use crate::resolve::{copies, find, variants};
use crate::tui::subject::{Destination, Subject};
use crate::tui::widgets::list::{Column, Row, RowKey, Table};
use crate::tui::widgets::{Cut, Entry};
use crate::world::{Item, World};

const MEMBER_COLUMNS: [Column; 3] =
    [Column::text("member", Cut::End), Column::text("type", Cut::End), Column::text("modifiers", Cut::End).optional()];

pub fn about(world: &World, from: LoaderId, item: Item) -> Text {
    let name = Line::new().strong(dotted(world.class_name(item)));
    let walk = Destination::walk_to(world, from, item);
    let class = match world.class(item) {
        Ok(class) => class,
        Err(error) => return vec![Entry::linked(name, walk), place(world, item), unreadable(error).into()],
    };
    let mut text = vec![Entry::linked(Line::new().dim(kind_in_java(class.flags)).plain(" ").join(name), walk)];
    text.push(place(world, item));
    text.extend(loaded::of_class(world, item));
    text.extend(rivalry(world, from, item));
    text.extend(supertypes(world, item, "superclass", class.superclass.map(|name| name.as_str())));
    text.extend(supertypes(world, item, "interfaces", class.interfaces().iter().map(|name| name.as_str())));
    text.push(fact("needs").plain(java::release(class.release())).into());
    let releases: Vec<String> =
        variants(world, item).iter().filter_map(|(release, _)| Some(format!("Java {}", (*release)?))).collect();
    if !releases.is_empty() {
        text.push(fact("variants").plain(releases.join(", ")).into());
    }
    text.push(Line::new().into());
    for member in declarations(class).into_iter().filter(|member| member.is_public) {
        let subject = Subject::Member { class: item, name: member.name.clone(), descriptor: member.descriptor.clone() };
        text.push(Entry::linked(member.line(), Destination::Details(subject, USERS)));
    }
    text
}

fn place(world: &World, item: Item) -> Entry<Destination> {
    let line = fact("in").plain(world.label(item)).dim(" in ").accent(wording::loader_of(world, item));
    Entry::linked(line, Subject::Root(item.root).into())
}

/// Whether this copy is the one that is loaded. `None` if it is the only copy, and visible.
fn rivalry(world: &World, from: LoaderId, item: Item) -> Option<Entry<Destination>> {
    let (name, initiator) = (world.class_name(item), &world.loaders[from].name);
    let others = copies(world, Kind::Class, name).len().saturating_sub(1);
    let line = fact("");
    Some(match find(world, from, Kind::Class, name) {
        Some(winner) if winner.root != item.root => {
            let line =
                line.warn("○ shadowed").plain(format!(": {initiator} loads the copy in ")).strong(world.label(winner));
            Entry::linked(line, Subject::Item(winner).into())
        }
        Some(_) if others == 0 => return None,
        Some(_) => line.good("● wins").plain(format!(" for {initiator}, and shadows {}", count(others, "copy"))).into(),
        None => line.warn("○ not visible").plain(format!(" to {initiator}")).into(),
    })
}

fn supertypes<'a>(world: &World, item: Item, label: &str, names: impl IntoIterator<Item = &'a str>) -> Text {
    let entry = |(at, name): (usize, &str)| {
        let (line, from) = (fact(if at == 0 { label } else { "" }).plain(dotted(name)), world.loader_of(item));
        match find(world, from, Kind::Class, name) {
            Some(found) => Entry::linked(line, Subject::Item(found).into()),
            None => {
                let walk = Destination::Walk { name: Name::class(name), from: Some(from), versus: None };
                Entry::linked(line.warn(if world.spec.may_be_provided(name) { "" } else { "  not found" }), walk)
            }
        }
    };
    let text: Text = names.into_iter().enumerate().map(entry).collect();
    if text.is_empty() { vec![fact(label).dim("none").into()] } else { text }
}

pub fn members(world: &World, item: Item) -> Table<Destination> {
    let class = match world.class(item) {
        Ok(class) => class,
        Err(error) => return Table::saying(unreadable(error)),
    };
    let rows = declarations(class).into_iter().map(|member| {
        let name = if member.is_public { Line::new().plain(&member.call) } else { Line::new().dim(&member.call) };
        let cells = vec![name.into(), Line::new().dim(&member.kind).into(), Line::new().dim(&member.modifiers).into()];
        let subject = Subject::Member { class: item, name: member.name, descriptor: member.descriptor };
        Row::new(RowKey::of(&subject), Destination::Details(subject, USERS), cells)
    });
    Table::new(&MEMBER_COLUMNS, rows).or_else([Line::new().dim("It declares no members.")])
}

pub fn content(world: &World, item: Item, focus: &Focus) -> Content {
    let start = if let Some(Detail::SourceLine(line)) = focus.detail { usize::from(line).saturating_sub(1) } else { 0 };
    let lines = match world.contents(item) {
        Ok(bytes) => syntax::coloured(world.file_name(item), preview(&bytes)),
        Err(cause) => vec![Line::new().bad(format!("✗ cannot be read: {cause}"))],
    };
    Content::Text { entries: lines.into_iter().map(Entry::from).collect(), start }
}
