//! Loaders and roots in words.

use crate::analysis::launch::launches;
use crate::files::Layer;
use crate::model::name::dotted;
use crate::model::{
    APP, BOOTSTRAP, Extent, LoaderId, ModuleSystem, Notice, NoticeLevel, Order, Policy, ProblemKind, Via,
};
use crate::report::{Line, Tone};
use crate::report::{count, grouped, observed};
use crate::world::{PlacedRoot, World};
use std::collections::BTreeMap;

pub fn policy(policy: &Policy) -> &'static str {
    match policy {
        Policy::Unplaced => "place-unknown",
        Policy::Graph(_) => "graph",
        Policy::Custom { parent_first: false } => "custom",
        _ if policy.is_child_first() => "child-first",
        _ => "parent-first",
    }
}

/// A webapp by its path alone.
pub fn short_name(world: &World, loader: LoaderId) -> &str {
    let name = &world.loaders[loader].name;
    name.strip_prefix("webapp:").unwrap_or(name)
}

pub fn class_count(world: &World, loader: LoaderId) -> usize {
    world.roots_of(loader).iter().map(PlacedRoot::class_count).sum()
}

pub fn loader_summary(world: &World, id: LoaderId) -> Line {
    let loader = &world.loaders[id];
    let (missing, roots): (Vec<_>, Vec<_>) =
        loader.roots.clone().map(|root| &world.roots[root]).partition(|placed| placed.is_missing());
    let modules = roots.iter().filter(|placed| placed.root.module.is_some()).count();
    let jars = roots.iter().filter(|placed| placed.root.module.is_none() && placed.root.source.is_jar()).count();
    let jdk = (id == BOOTSTRAP).then(|| match &world.spec.jdk {
        Some(jdk) if jdk.is_model => format!("model of JDK {}", jdk.version),
        Some(jdk) => format!("JDK {}", jdk.version),
        None => "no JDK".to_owned(),
    });
    let order = (loader.policy != Policy::Builtin).then(|| policy(&loader.policy).to_owned());
    let counts = [(modules, "module"), (jars, "jar"), (roots.len() - modules - jars, "folder")];
    let counts = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    let missing = (!missing.is_empty()).then(|| format!("{} missing", grouped(missing.len())));
    let summary =
        Line::new().dim(jdk.into_iter().chain(order).chain(counts).chain(missing).collect::<Vec<_>>().join(" · "));
    match roots
        .iter()
        .filter(|placed| {
            placed.problem().is_some_and(|problem| {
                matches!(problem.kind, ProblemKind::Unreadable | ProblemKind::Denied | ProblemKind::Skipped)
            })
        })
        .count()
    {
        0 => summary,
        broken => summary.beside(Line::new().bad(format!("✗ {broken} unusable"))),
    }
}

/// Every loader in the order of the tree, with the lines that lead to it.
pub fn branches(world: &World) -> Vec<(LoaderId, Line)> {
    branches_among(world, |_| true)
}

pub fn branches_among(world: &World, is_shown: impl Fn(LoaderId) -> bool) -> Vec<(LoaderId, Line)> {
    let is_last_child = |id: LoaderId| {
        let parent = world.loaders[id].parent;
        world.spec.loaders_from(id + 1).all(|later| world.loaders[later].parent != parent || !is_shown(later))
    };
    let branch = |(id, _): (LoaderId, usize)| {
        let below_the_top = world.spec.ancestry(id).filter(|&loader| world.loaders[loader].parent.is_some());
        let part = |loader: LoaderId| match (loader == id, is_last_child(loader)) {
            (true, true) => "└ ",
            (true, false) => "├ ",
            (false, true) => "  ",
            (false, false) => "│ ",
        };
        let parts: Vec<&str> = below_the_top.map(part).collect();
        (id, Line::new().dim(parts.into_iter().rev().collect::<String>()))
    };
    world.tree_order().into_iter().filter(|&(id, _)| is_shown(id)).map(branch).collect()
}

/// Why it is there, and what its place rests on.
pub fn root_origin(placed: &PlacedRoot) -> Line {
    let layer = placed.layer.iter().map(|layer| Line::new().dim(format!("layer {}", layer.number)));
    let why = layer.fold(Line::new().dim(placed.root.why.to_string()), Line::beside);
    match placed.root.order {
        Order::Directory(_) if !placed.in_jdk => why.beside(Line::new().dim("directory order")),
        Order::Unknown(_) => Line::new().warn("order unknown").beside(why),
        _ => why,
    }
}

/// The step of an image's build that made a layer.
pub fn layer(layer: &Layer) -> Line {
    const LONGEST_STEP: usize = 100;
    let words = [&layer.created_by, &layer.comment].into_iter().flatten().filter(|text| !text.is_empty());
    let step = words.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(" · ");
    let step = if step.is_empty() { layer.digest.clone().unwrap_or_default() } else { step };
    Line::new().dim(format!("layer {}  ", layer.number)).join(Line::new().plain(step).clipped(LONGEST_STEP))
}

/// Its problem, or else its origin.
pub fn root_summary(placed: &PlacedRoot) -> Line {
    let why = Line::new().dim(placed.root.why.to_string());
    match placed.problem() {
        Some(problem) if problem.kind == ProblemKind::Pending => Line::new().dim("scanning…"),
        Some(problem) if !placed.has_notable_problem() => Line::new().dim(problem.cause.to_string()).beside(why),
        Some(problem) if placed.is_missing() => Line::new().warn(format!("✗ {}", problem.cause)).beside(why),
        Some(problem) => Line::new().bad(format!("✗ {}", problem.cause)).beside(why),
        None => root_origin(placed),
    }
}

pub fn notice(notice: &Notice) -> Line {
    let (tone, label) = match notice.level {
        NoticeLevel::Remark => (Tone::Dim, "note: "),
        NoticeLevel::Doubt if notice.extent == Extent::Jdk => (Tone::Dim, "note: "),
        NoticeLevel::Doubt => (Tone::Warn, "warning: "),
        NoticeLevel::Fatal => (Tone::Bad, "warning: would not start: "),
    };
    Line::new().with(tone, label).plain(notice.what.to_string())
}

/// A loader, a root, or what a loader has besides.
struct Row {
    name: Line,
    classes: Option<usize>,
    loaded: Option<usize>,
    summary: Line,
}

fn rows(world: &World, all: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    let is_listed =
        world.loaders_seen_from(&Vec::from_iter(world.loaders.indices().filter(|&id| !world.is_server(id))));
    let (listed, folded): (Vec<_>, Vec<_>) = world.tree_order().into_iter().partition(|&(id, _)| all || is_listed[id]);
    for (id, depth) in listed {
        rows.push(Row {
            name: Line::indented(depth * 2).accent(&world.loaders[id].name),
            classes: Some(class_count(world, id)),
            loaded: observed::loaded_count(world, id),
            summary: observed::loader_summary(world, id).beside(loader_summary(world, id)),
        });
        let below = || Line::indented(depth * 2 + 2);
        for root in world.loaders[id].roots.clone().filter(|&root| all || !world.roots[root].in_jdk) {
            let placed = &world.roots[root];
            rows.push(Row {
                name: below().dim("· ").plain(&placed.label),
                classes: Some(placed.class_count()),
                loaded: world.loaded_count(root),
                summary: observed::root_summary(world, root).beside(root_summary(placed)),
            });
        }
        for (what, loaded) in observed::folded(world, id) {
            rows.push(Row { name: below().dim("▸ ").dim(what), classes: None, loaded, summary: Line::new() });
        }
    }
    if let Some(&(first, depth)) = folded.first() {
        let ids = || folded.iter().map(|&(id, _)| id);
        rows.push(Row {
            name: Line::indented(depth * 2).dim("▸ ").dim(server_loaders(world, first, folded.len())),
            classes: Some(ids().map(|id| class_count(world, id)).sum()),
            loaded: ids().map(|id| observed::loaded_count(world, id)).sum(),
            summary: Line::new().dim("--all lists them"),
        });
    }
    rows
}

/// `12 server modules`, where `example` is one of them.
pub fn server_loaders(world: &World, example: LoaderId, number: usize) -> String {
    match world.routing(example).map(|routing| routing.system) {
        Some(ModuleSystem::JBossModules) => count(number, "server module"),
        Some(ModuleSystem::Osgi) => count(number, "server bundle"),
        _ => count(number, "other loader"),
    }
}

/// The loaders that one in a graph gets packages from, other than the JVM's own. Sorted by name.
pub fn suppliers(world: &World, loader: LoaderId) -> Vec<LoaderId> {
    let routes = world.routing(loader).into_iter().flat_map(|routing| &routing.routes);
    let wired = routes.filter(|route| route.is_certain && route.via != Via::DynamicImport);
    let mut suppliers: Vec<LoaderId> = wired.filter_map(|route| route.to.loader().copied()).collect();
    suppliers.retain(|&id| id > APP && id != loader);
    suppliers.sort_by_key(|&id| &world.loaders[id].name);
    suppliers.dedup();
    suppliers
}

fn table(rows: Vec<Row>, has_loaded: bool) -> Vec<Line> {
    const WIDEST_NAME: usize = 52;
    let column = rows.iter().map(|row| row.name.width()).max().unwrap_or(0).min(WIDEST_NAME);
    let number = |number: Option<usize>| number.map(grouped).unwrap_or_default();
    let heading = has_loaded.then(|| Line::new().pad_to(column).dim(format!(" {:>9} {:>7}", "classes", "loaded")));
    let line = |row: Row| {
        let line = row.name.pad_to(column).plain(format!(" {:>9}", number(row.classes)));
        let tone = if row.loaded == Some(0) { Tone::Dim } else { Tone::Good };
        let line = if has_loaded { line.with(tone, format!(" {:>7}", number(row.loaded))) } else { line };
        line.plain("  ").hang().join(row.summary)
    };
    heading.into_iter().chain(rows.into_iter().map(line)).collect()
}

/// The JDK's own roots and a server's own modules are listed only with `all`.
pub fn lines(world: &World, all: bool) -> Vec<Line> {
    let mut lines: Vec<Line> = Some(&world.spec.title)
        .filter(|title| !title.is_empty())
        .map(|title| Line::new().strong(title))
        .into_iter()
        .collect();
    lines.extend(table(rows(world, all), world.observed().is_some()));
    let shown = world.roots.iter().filter(|placed| all || !placed.in_jdk);
    let layers: BTreeMap<_, _> =
        shown.filter_map(|placed| placed.layer.as_ref()).map(|layer| (layer.number, layer)).collect();
    lines.extend(layers.into_values().map(layer));
    for launch in launches(world) {
        let line = Line::new()
            .plain("main class ")
            .strong(dotted(&launch.main.class))
            .dim(format!(" ({}): ", launch.main.named_by));
        lines.push(match launch.verdict {
            Ok(method) => line.good(crate::report::launch::method(method)),
            Err(error) => line.bad(format!("Error: {}", crate::report::launch::failure(world, &error))),
        });
    }
    lines
}
