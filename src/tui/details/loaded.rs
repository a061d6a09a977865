//! The details that only a running JVM or its class-load log can give. Each is empty for any other target.

use super::sheet::Text;
use crate::model::{ClassState, LoadedClass, LoaderId, LoaderState, Name, ObservedIn, OnDisk};
use crate::report::class::fact;
use crate::report::{Line, count, grouped, loaded, observed, some_of};
use crate::tui::live::Marks;
use crate::tui::subject::Destination;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Column, Row, RowKey, Table};
use crate::world::{Item, RootId, World};

const MAX_NAMES: usize = 3;

const COLUMNS: [Column; 3] =
    [Column::text("class", Cut::Start).outline(), Column::word("state"), Column::text("from", Cut::Apart).optional()];

/// A loader's state, its class, what it has loaded and the threads that use it.
pub fn of_loader(world: &World, id: LoaderId) -> Text {
    let Some(jvm) = world.observed() else { return Text::new() };
    let loader = &jvm.loaders[id];
    let mut lines = Vec::new();
    if jvm.observed_in == ObservedIn::Memory {
        lines.push(match loader.state {
            LoaderState::Active => fact("state").plain("active"),
            LoaderState::Unused => fact("state").plain("not used yet: the server creates it when it is needed"),
            LoaderState::Stopped => fact("state").warn("! stopped, and still in memory"),
            LoaderState::Absent => fact("state").warn("! configured, but not in the JVM"),
        });
    }
    lines.extend(loader.class.as_ref().map(|class| fact("class").plain(class)));
    let classes = fact("loaded").plain(count(jvm.defined_by(id).len(), "class"));
    lines.push(match jvm.defined_by(id).filter(|class| class.root.is_none()).count() {
        0 => classes,
        generated => classes.dim(format!(", {} of them generated at run time", grouped(generated))),
    });
    let threads = jvm.threads.iter().filter(|thread| thread.context_loader == id && world.loaders[id].parent.is_some());
    let threads = some_of(threads.map(|thread| &thread.name), MAX_NAMES);
    lines.extend((!threads.is_empty()).then(|| fact("threads").dim("context loader of ").plain(threads)));
    lines.into_iter().map(Into::into).collect()
}

/// Whether a jar or folder has changed on disk, and how much of it is loaded.
pub fn of_root(world: &World, root: RootId) -> Text {
    let Some(loaded) = world.loaded_count(root) else { return Text::new() };
    let change = Some(observed::root_summary(world, root)).filter(|line| line.width() > 0);

    let classes = fact("loaded").plain(if loaded == 0 { "none".to_owned() } else { count(loaded, "class") });
    change.into_iter().chain([classes]).map(Into::into).collect()
}

/// Whether the JVM has loaded this class file, and how far it has taken the class.
pub fn of_class(world: &World, item: Item) -> Text {
    let Some(jvm) = world.observed() else { return Text::new() };
    let own = world.loaded_class(item);
    let state = match own.map(|class| class.state) {
        Some(ClassState::Initialized) => Line::new().good("● loaded and initialized"),
        Some(ClassState::Loaded) if jvm.observed_in == ObservedIn::LoadLog => Line::new().good("● loaded"),
        Some(ClassState::Loaded) => Line::new().good("● loaded").plain(", not yet initialized"),
        Some(ClassState::Failed) => Line::new().bad("✗ its static initializer failed"),
        None if jvm.is_complete => Line::new().plain("○ not loaded"),
        None => Line::new().warn("? not seen, but the JVM changed while it was read"),
    };
    let change = loaded::on_disk(own.and_then(|class| class.on_disk).unwrap_or(OnDisk::Same));
    let mut lines = vec![fact("state").join(state.beside(change))];
    let others = jvm.named(world.class_name(item)).filter(|&other| own.is_none_or(|own| !std::ptr::eq(own, other)));
    let others = others.map(|other| format!("{} from {}", world.loaders[other.loader].name, origin(world, other)));
    let others = some_of(others, MAX_NAMES);
    let lead = if own.is_some() { "also loaded by " } else { "loaded by " };
    lines.extend((!others.is_empty()).then(|| fact("").dim(lead).plain(others)));
    lines.into_iter().map(Into::into).collect()
}

fn origin<'w>(world: &'w World, class: &LoadedClass) -> &'w str {
    world.root_of_loaded(class).map_or("no file", |root| &world.roots[root].label)
}

/// The classes that a loader has defined. Failed, changed and new ones come first, and generated ones are folded.
pub fn classes_of(world: &World, id: LoaderId, marks: &Marks) -> Table<Destination> {
    let walk = |class: &LoadedClass| Destination::Walk { name: Name::class(&class.name), from: Some(id), versus: None };
    let row = |class: &LoadedClass| {
        let (name, origin) = (Line::new().plain(class.binary_name()), Line::new().dim(origin(world, class)));
        Row::new(RowKey::of(&class.name), walk(class), vec![name.into(), marks.of_class(class), origin.into()])
    };
    let mut classes: Vec<&LoadedClass> = world.observed().into_iter().flat_map(|jvm| jvm.defined_by(id)).collect();
    classes.sort_by_cached_key(|class| std::cmp::Reverse(marks.of_class(class).weight));
    let (generated, from_files): (Vec<_>, Vec<_>) = classes.into_iter().partition(|class| class.root.is_none());
    let mut rows: Vec<_> = from_files.into_iter().map(row).collect();
    if let Some(&first) = generated.first() {
        let heading = Line::new().dim(format!("{} generated at run time", count(generated.len(), "class")));
        let heading = Row::new(RowKey::of(()), walk(first), vec![heading.into()]);
        rows.push(heading.holding(generated.into_iter().map(row).collect()));
    }
    Table::new(&COLUMNS, rows).or_else([Line::new().dim("It has defined no class.")])
}
