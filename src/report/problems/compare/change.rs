//! One difference between two targets, in words.

use crate::analysis::check::checks::leaked_loader::running_name;
use crate::analysis::compare::{
    Both, Comparison, Difference, Library, LibraryChange, LoadedElsewhere, LoaderChange, Move, Reason, Setting, Side,
    What,
};
use crate::analysis::inventory::Form;
use crate::model::{LoaderState, Name};
use crate::report::{Line, count, some_of, tree};
use crate::world::World;

const MAX_NAMED: usize = 2;

/// The `change` of the JSON contract.
pub fn word(what: &What) -> &'static str {
    match what {
        What::Library(library) => match library.difference {
            Difference::Added => "library-added",
            Difference::Removed => "library-removed",
            Difference::Version => "library-version",
            Difference::Files { .. } | Difference::Unusable(_) => "library-content",
        },
        What::LoadedElsewhere(_) => "loaded",
        What::LoadedOnOneSide(_) => "library-loaded",
        What::Winners(_) => "winner",
        What::Loader(_) => "loader",
        What::Jdk => "jdk",
    }
}

pub fn badge(what: &What) -> Line {
    match what {
        What::Library(library) => match library.difference {
            Difference::Added => Line::new().good("+ added"),
            Difference::Removed => Line::new().bad("- removed"),
            Difference::Version => Line::new().accent("→ version"),
            Difference::Files { .. } | Difference::Unusable(_) => Line::new().warn("! altered"),
        },
        What::LoadedElsewhere(_) => Line::new().warn("● loaded"),
        What::LoadedOnOneSide(_) => Line::new().dim("○ loaded"),
        What::Winners(moved) if moved.differing == 0 => Line::new().dim("○ winner"),
        What::Winners(_) => Line::new().warn("● winner"),
        What::Loader(_) => Line::new().accent("→ loader"),
        What::Jdk => Line::new().accent("→ jdk"),
    }
}

pub fn subject(comparison: &Comparison, what: &What) -> String {
    match what {
        What::Library(library) => latest(library).1.artifact.name.clone(),
        What::LoadedElsewhere(loaded) => loaded.names[0].to_string(),
        What::LoadedOnOneSide(jar) => comparison.world(jar.side).identity(jar.roots[jar.side]).artifact.name.clone(),
        What::Winners(moved) => moved.names[0].to_string(),
        What::Loader(loader) => {
            let (side, loader) = loader.loaders.latest();
            running_name(&comparison.world(side).loaders[loader].name).to_owned()
        }
        What::Jdk => "jdk".into(),
    }
}

pub fn latest(change: &LibraryChange) -> (Side, &Library) {
    change.libraries.as_ref().map(Option::as_ref).latest()
}

/// What one side has: a version, a root's path, or a setting's value.
pub fn value(comparison: &Comparison, what: &What, side: Side) -> Option<String> {
    let world = comparison.world(side);
    match what {
        What::Library(library) => library.libraries[side].as_ref()?.artifact.version.clone(),
        What::LoadedElsewhere(loaded) => Some(world.roots[loaded.roots[side]].root.source.to_string()),
        What::LoadedOnOneSide(jar) => Some(world.loaded_count(jar.roots[side])?.to_string()),
        What::Loader(loader) if loader.setting == Setting::Stopped => Some(loader.own[side].len().to_string()),
        What::Winners(moved) => Some(world.roots[moved.winners[side]?].root.source.to_string()),
        What::Loader(loader) => setting_value(world, loader, side),
        What::Jdk => Some(world.spec.jdk.as_ref()?.version.clone()),
    }
}

fn setting_value(world: &World, change: &LoaderChange, side: Side) -> Option<String> {
    let loader = &world.loaders[change.loaders[side]?];
    let switch = |is_on| if is_on { "on" } else { "off" }.to_owned();
    match change.setting {
        Setting::Presence | Setting::Delegation => Some(tree::policy(&loader.policy).into()),
        Setting::State => {
            let is_absent = world.observed()?.loaders[change.loaders[side]?].state == LoaderState::Absent;
            Some(if is_absent { "absent" } else { "active" }.into())
        }
        Setting::Parent => Some(world.loaders[loader.parent?].name.clone()),
        Setting::Preview => Some(switch(world.spec.preview)),
        Setting::MultiRelease => Some(world.spec.jar_release.map_or(switch(false), |release| release.to_string())),
        _ => Some(change.own[side].join(", ")).filter(|list| !list.is_empty()),
    }
}

pub fn setting_word(setting: Setting) -> &'static str {
    match setting {
        Setting::Presence => "presence",
        Setting::State => "state",
        Setting::Stopped => "stopped",
        Setting::Parent => "parent",
        Setting::Delegation => "delegation",
        Setting::Exceptions => "exceptions",
        Setting::MainClass => "main-class",
        Setting::Agents => "agents",
        Setting::Preview => "preview",
        Setting::MultiRelease => "multi-release",
        Setting::Modules => "modules",
        Setting::Opened => "opened-packages",
    }
}

/// For JSON, and for a sentence.
pub fn reason_words(reason: Reason) -> (&'static str, &'static str) {
    match reason {
        Reason::DirectoryOrder => ("directory-order", "the directory order differs"),
        Reason::PathOrder => ("path-order", "the class path order differs"),
        Reason::Loaders => ("loaders", "the loaders differ"),
        Reason::Libraries => ("libraries", "the libraries differ"),
        Reason::Jdk => ("jdk", "the JDK differs"),
    }
}

/// Its subject, with how many more names it stands for.
pub fn heading(comparison: &Comparison, what: &What) -> Line {
    heading_for(comparison, what, None)
}

/// Of many names that moved together, `wanted` stands for the others if it is among them.
pub fn heading_for(comparison: &Comparison, what: &What, wanted: Option<&Name>) -> Line {
    let (What::Winners(Move { names, .. }) | What::LoadedElsewhere(LoadedElsewhere { names, .. })) = what else {
        return Line::new().strong(subject(comparison, what));
    };
    let wanted = wanted.filter(|wanted| names.contains(wanted));
    let line = Line::new().strong(wanted.map_or_else(|| subject(comparison, what), Name::to_string));
    if names.len() > 1 { line.dim(format!(" +{}", names.len() - 1)) } else { line }
}

/// What became of the subject.
pub fn detail(comparison: &Comparison, what: &What) -> Line {
    let values = |absent: &str| Both::of(|side| value(comparison, what, side).unwrap_or(absent.into()));
    match what {
        What::Library(change) => library_detail(comparison, change, values("unknown")),
        What::LoadedElsewhere(loaded) => loaded_detail(comparison, loaded),
        What::LoadedOnOneSide(jar) => {
            let classes = comparison.world(jar.side).loaded_count(jar.roots[jar.side]).unwrap_or_default();
            Line::new().plain(format!("{} loaded, {}", count(classes, "class"), only_in(comparison, jar.side)))
        }
        What::Winners(moved) => move_detail(comparison, moved),
        What::Loader(change) if change.setting == Setting::Stopped => {
            Line::new().dim("stopped, still in memory: ").join(arrow(values("0")))
        }
        What::Loader(change) if change.setting == Setting::Presence => {
            Line::new().plain(only_in(comparison, change.loaders.latest().0))
        }
        What::Loader(change) => {
            let shortened = |side| Some(some_of(&change.own[side], MAX_NAMED)).filter(|list| !list.is_empty());
            let values = Both::of(|side| shortened(side).unwrap_or_else(|| values("none")[side].clone()));
            Line::new().dim(format!("{}: ", setting_word(change.setting))).join(arrow(values))
        }
        What::Jdk => arrow(values("none")),
    }
}

pub fn only_in(comparison: &Comparison, side: Side) -> String {
    let names = comparison.targets.as_ref().map(|target| &target.name);
    match side {
        _ if names.old != names.new => format!("only in {}", names[side]),
        Side::Old => "only without the what-if".into(),
        Side::New => "only with the what-if".into(),
    }
}

fn arrow(values: Both<String>) -> Line {
    Line::new().plain(values.old).dim(" → ").plain(values.new)
}

fn library_detail(comparison: &Comparison, change: &LibraryChange, versions: Both<String>) -> Line {
    let (side, library) = latest(change);
    let version = Line::new().plain(library.artifact.version.as_deref().unwrap_or_default());
    let line = match &change.difference {
        Difference::Added | Difference::Removed => version,
        Difference::Version => arrow(versions),
        Difference::Files { added, removed, altered } => {
            let parts = [(altered, "changed"), (added, "added"), (removed, "removed")]
                .into_iter()
                .filter(|(files, _)| !files.is_empty())
                .map(|(files, verb)| format!("{verb} {}", some_of(files, MAX_NAMED)));
            version.beside(Line::new().plain(parts.collect::<Vec<_>>().join("; ")))
        }
        Difference::Unusable(side) => {
            let placed = change.libraries[*side].as_ref().map(|copy| &comparison.world(*side).roots[copy.root]);
            let cause =
                placed.and_then(|placed| placed.problem()).map(|problem| problem.cause.to_string()).unwrap_or_default();
            version.beside(Line::new().plain(format!("{}: {cause}", only_in(comparison, *side))))
        }
    };
    match library.form {
        Form::Jar => line,
        _ => line.beside(Line::new().dim(format!("inside {}", comparison.world(side).roots[library.root].label))),
    }
}

fn loaded_detail(comparison: &Comparison, loaded: &LoadedElsewhere) -> Line {
    let place = |side| {
        let (world, root) = (comparison.world(side), loaded.roots[side]);
        let name = world.roots[root].root.source.file_name();
        match &world.identity(root).artifact.version {
            Some(version) if !name.contains(version) => format!("{name} ({version})"),
            _ => name,
        }
    };
    let places = Both::of(place);
    let with_loader = |side: Side| {
        let world = comparison.world(side);
        format!("{} in {}", places[side], world.loaders[world.roots[loaded.roots[side]].loader].name)
    };
    let in_loaders = Both::of(with_loader);
    let has_changed_loader = places.old == places.new && in_loaders.old != in_loaders.new;
    let differing = match loaded.differing {
        0 => String::new(),
        differing => format!("{} with other contents", count(differing, "class")),
    };
    arrow(if has_changed_loader { in_loaders } else { places }).beside(Line::new().dim(differing))
}

fn move_detail(comparison: &Comparison, moved: &Move) -> Line {
    let place = |side| {
        let world = comparison.world(side);
        let Some(placed) = moved.winners[side].map(|root| &world.roots[root]) else { return "not found".into() };
        match moved.reason {
            Reason::Loaders => format!("{} in {}", placed.root.source.file_name(), world.loaders[placed.loader].name),
            _ => placed.label.clone(),
        }
    };
    let copies = match moved.differing {
        0 => "the copies are identical".into(),
        differing if differing < moved.names.len() => format!("the copies of {} differ", count(differing, "name")),
        _ => String::new(),
    };
    let line = arrow(Both::of(place)).beside(Line::new().dim(reason_words(moved.reason).1));
    line.beside(Line::new().dim(copies)).beside(Line::new().warn(if moved.is_certain { "" } else { "uncertain" }))
}

pub fn line(comparison: &Comparison, what: &What) -> Line {
    badge(what).tab_to(11).hang().join(heading(comparison, what)).plain("  ").join(detail(comparison, what))
}

/// Each side's root, and every file or name that the change stands for.
pub fn evidence(comparison: &Comparison, what: &What) -> Vec<Line> {
    let fact = |label: &str, text: String| Line::new().dim(label).tab_to(9).hang().plain(text);
    let facts = |label: &'static str, texts: &[String]| Vec::from_iter(texts.iter().map(|it| fact(label, it.clone())));
    let places = |roots: Both<Option<crate::world::RootId>>| {
        let path = |side| Some(comparison.world(side).roots[roots[side]?].root.source.to_string());
        let labelled = [("old", path(Side::Old)), ("new", path(Side::New))].into_iter();
        Vec::from_iter(labelled.filter_map(|(label, path)| Some(fact(label, path?))))
    };
    match what {
        What::Library(change) => {
            let mut lines = places(change.libraries.as_ref().map(|copy| copy.as_ref().map(|copy| copy.root)));
            if let Difference::Files { added, removed, altered } = &change.difference {
                lines.extend([facts("changed", altered), facts("added", added), facts("removed", removed)].concat());
            }
            lines
        }
        What::LoadedElsewhere(loaded) => {
            let names: Vec<String> = loaded.names.iter().map(ToString::to_string).collect();
            let (differing, others) = names.split_at(loaded.differing);
            [places(loaded.roots.map(Some)), facts("differs", differing), facts("loaded", others)].concat()
        }
        What::LoadedOnOneSide(jar) => places(jar.roots.map(Some)),
        What::Winners(moved) => {
            let names: Vec<String> = moved.names.iter().map(ToString::to_string).collect();
            let (differing, identical) = names.split_at(moved.differing);
            [places(moved.winners), facts("differs", differing), facts("same", identical)].concat()
        }
        What::Loader(change) => [facts("old", &change.own.old), facts("new", &change.own.new)].concat(),
        What::Jdk => Vec::new(),
    }
}
