//! What a JVM was seen to do, in the words that a walk and a tree use for it.

use crate::analysis::duplicates::Group;
use crate::model::name::{dotted, package_of, simple_name};
use crate::model::{APP, ClassId, ClassState, Kind, LoadedClass, LoaderId, LoaderState, ObservedIn, OnDisk};
use crate::report::loaded::root_on_disk;
use crate::report::{Line, count, grouped, some_of, wording};
use crate::resolve::{Basis, Disagreement, Outcome, Walk};
use crate::world::{RootId, World};

pub fn loader_state_word(state: LoaderState) -> &'static str {
    match state {
        LoaderState::Active => "active",
        LoaderState::Stopped => "stopped",
        LoaderState::Absent => "absent",
        LoaderState::Unused => "unused",
    }
}

/// The loaded class that a walk leads to.
pub fn class_of<'a>(world: &'a World, walk: &Walk) -> Option<&'a LoadedClass> {
    Some(world.observed()?.class(walk.loaded?))
}

/// The root that a walk leads to, even if the class was loaded from a file that is gone.
pub fn root_of(world: &World, walk: &Walk) -> Option<RootId> {
    walk.outcome.item().map(|item| item.root).or_else(|| world.root_of_loaded(class_of(world, walk)?))
}

/// The verdict of a walk in a JVM that was observed. `None` where the usual one holds.
pub fn verdict(world: &World, walk: &Walk) -> Option<Line> {
    let is_loaded = walk.is_loaded(world).filter(|_| world.edits.is_empty());
    let loader = |id: LoaderId| &world.loaders[id].name;
    match (class_of(world, walk), &walk.outcome) {
        (_, &Outcome::Found(item)) if walk.basis == Basis::Unknown && walk.candidates.len() > 1 => {
            let line = Line::new().warn("? ").hang().plain("probably from ").strong(world.label(item));
            Some(line.plain(", in ").accent(wording::loader_of(world, item)))
        }
        _ if walk.basis == Basis::Unknown && !walk.candidates.is_empty() => None,
        (Some(class), outcome) if world.edits.is_empty() || outcome.item().is_none() => {
            let line = Line::new().good("● ").hang().plain("loaded by ").accent(loader(class.loader));
            Some(match world.root_of_loaded(class) {
                Some(root) => line.plain(", from ").strong(&world.roots[root].label),
                None => line.plain(", from no class file: it was generated at run time"),
            })
        }
        (None, &Outcome::Found(item)) if is_loaded == Some(false) => {
            let line = Line::new().dim("○ ").hang().plain("not loaded; ").accent(wording::loader_of(world, item));
            Some(line.plain(" would define it, from ").strong(world.label(item)))
        }
        _ => None,
    }
}

/// What else the observation tells about the name.
pub fn remarks(world: &World, walk: &Walk) -> Vec<Line> {
    let Some(observed) = world.observed().filter(|_| walk.name.kind == Kind::Class) else {
        return Vec::new();
    };
    let warning = |text: String| Line::new().warn("! ").hang().plain(text);
    let aside = |text: String| Line::new().dim("· ").hang().plain(text);
    let (class, mut lines) = (class_of(world, walk), Vec::new());
    lines.extend(walk.disagreement.map(|disagreement| warning(disagreement_text(world, disagreement))));
    if let Some(class) = class {
        if class.state == ClassState::Failed {
            let text = "its static initializer failed, so each use throws NoClassDefFoundError";
            lines.push(Line::new().bad("✗ ").hang().plain(text));
        }
        if let Some(root) = observed.root_of(class).filter(|_| class.on_disk > Some(OnDisk::Same)) {
            let successor =
                root.successor.as_ref().filter(|new| !new.file_name().starts_with(&root.source.file_name()));
            lines.push(warning(match (successor, class.on_disk) {
                (Some(successor), _) => format!("the disk now has {} in its place", successor.file_name()),
                (None, Some(OnDisk::Deleted)) => "its file was deleted after it was loaded".to_owned(),
                (None, _) => "its file has changed since it was loaded, so a restart would load another".to_owned(),
            }));
        }
        if walk.basis == Basis::Unknown {
            lines.push(aside(format!("{} has loaded that copy", world.loaders[class.loader].name)));
        }
    } else if walk.outcome == Outcome::NotFound && observed.loaders[walk.from].was_asked_for(&walk.name.path) {
        lines.push(aside(format!("{} has been asked for it", world.loaders[walk.from].name)));
    } else if walk.basis == Basis::Unknown && observed.is_complete && observed.named(&walk.name.path).next().is_none() {
        lines.push(aside("it is not loaded".to_owned()));
    }
    let is_another = |other: &&LoadedClass| class.is_none_or(|class| other.loader != class.loader);
    let others: Vec<&str> =
        observed.named(&walk.name.path).filter(is_another).map(|other| &*world.loaders[other.loader].name).collect();
    if !others.is_empty() {
        let article = if class.is_some() { "another" } else { "a" };
        lines.push(aside(format!("{article} class of this name is loaded by {}", some_of(others, 3))));
    }
    lines
}

pub fn disagreement_text(world: &World, disagreement: Disagreement) -> String {
    let predicted = match disagreement.predicted {
        Some(item) => format!("{} in {}", world.label(item), wording::loader_of(world, item)),
        None => "that it is not found".to_owned(),
    };
    let observed_in = match world.observed().map(|observed| observed.observed_in) {
        Some(ObservedIn::LoadLog) => "the log says otherwise",
        _ => "the JVM did otherwise",
    };
    format!("the files predict {predicted}, but {observed_in}")
}

/// The step in which a loader of unknown policy goes where it got `example`.
pub fn same_package_step(world: &World, loader: LoaderId, example: ClassId) -> String {
    let Some(example) = world.observed().map(|observed| observed.class(example)) else { return String::new() };
    let (who, name) = (&world.loaders[loader].name, simple_name(&example.name));
    match example.loader == loader {
        true => format!("{who} defined {name}, of the same package, so it probably searches its own jars."),
        false => {
            let supplier = &world.loaders[example.loader].name;
            format!("{who} got {name}, of the same package, from {supplier}, so it probably asks there.")
        }
    }
}

/// The same, where the loader has defined classes of the package itself.
pub fn own_package_step(world: &World, loader: LoaderId, path: &str) -> String {
    let example = world.observed().and_then(|observed| observed.suppliers(loader, package_of(path)).first());
    example.map_or_else(|| dotted(package_of(path)), |&example| same_package_step(world, loader, example))
}

pub fn custom_loader_doubt(world: &World, loader: LoaderId) -> String {
    let class = world.observed().and_then(|observed| observed.loaders[loader].class.as_deref());
    let name = &world.loaders[loader].name;
    match class {
        Some(class) => format!("{name} finds classes with code of its own ({class}), which is not modelled"),
        None => format!("{name} finds classes with code of its own, which is not modelled"),
    }
}

/// How many classes a loader has defined. `None` where nothing was observed.
pub fn loaded_count(world: &World, loader: LoaderId) -> Option<usize> {
    Some(world.observed()?.defined_by(loader).len())
}

/// For a loader's row in a tree: its state if that is unusual, and its class.
pub fn loader_summary(world: &World, id: LoaderId) -> Line {
    let Some(loader) = world.observed().map(|observed| &observed.loaders[id]) else { return Line::new() };
    let state = match loader.state {
        LoaderState::Active => Line::new(),
        LoaderState::Stopped => Line::new().warn("! stopped, and still in memory"),
        LoaderState::Absent => Line::new().warn("! not in the JVM"),
        LoaderState::Unused => Line::new().dim("not used yet"),
    };
    let class = loader.class.as_deref().filter(|_| id > APP).and_then(|class| class.rsplit('.').next());
    let class = class.filter(|class| !world.loaders[id].name.starts_with(class));
    state.beside(Line::new().dim(class.unwrap_or_default()))
}

/// For a root's row in a tree. Empty unless it has changed on disk.
pub fn root_summary(world: &World, root: RootId) -> Line {
    world.observed_root(root).map_or(Line::new(), root_on_disk)
}

/// What a tree leaves out of a loader's roots and children, each with the number of loaded classes that it stands for.
pub fn folded(world: &World, id: LoaderId) -> Vec<(String, Option<usize>)> {
    let Some(observed) = world.observed() else { return Vec::new() };
    let generated = observed.defined_by(id).filter(|class| class.root.is_none()).count();
    let reflection_loaders = observed.loaders[id].reflection_loaders;
    let generated = (generated > 0).then(|| ("generated at run time".to_owned(), Some(generated)));
    let reflection = (reflection_loaders > 0).then(|| (count(reflection_loaders, "reflection loader"), None));
    generated.into_iter().chain(reflection).collect()
}

/// `120 loaded`, or `none loaded`.
pub fn loaded_words(loaded: usize) -> Line {
    match loaded {
        0 => Line::new().dim("none loaded"),
        _ => Line::new().good(format!("{} loaded", grouped(loaded))),
    }
}

/// Of a group's duplicate classes, how many the JVM has loaded from each root. `None` where nothing was observed.
pub fn loaded_copies(world: &World, group: &Group) -> Option<String> {
    world.observed()?;
    let classes = group.members.iter().filter(|member| member.kind == Kind::Class);
    let names: Vec<&str> = classes.map(|member| world.class_name(member.winner)).collect();
    let from_root = |&root: &RootId| {
        let loaded = names.iter().filter(|name| world.has_loaded(root, name)).count();
        (loaded > 0).then(|| format!("{} from {}", grouped(loaded), world.roots[root].label))
    };
    let parts: Vec<String> = group.roots.iter().filter_map(from_root).collect();
    (!names.is_empty()).then(|| if parts.is_empty() { "none of these classes".to_owned() } else { parts.join(", ") })
}
