//! Who uses something, in words and as JSON. The verdict comes first: can it go?

use super::routes;
use crate::analysis::uses::{OffPathReference, OffPathUser, Standing, Topic, Use, Uses, Way};
use crate::link::{CodeLocation, Likelihood, Reached, subject};
use crate::model::name::dotted;
use crate::report::diagnostic::call_steps;
use crate::report::wording::shortened;
use crate::report::{Line, count, coverage, some_of};
use crate::world::{RootId, World};
use serde::Serialize;
use std::collections::BTreeSet;

const MAX_ROOTS: usize = 8;
const MIN_USES_PER_ROOT: usize = 3;

fn way_word(way: Way) -> &'static str {
    match way {
        Way::Supertype => "supertype",
        Way::Call => "call",
        Way::Field => "field",
        Way::Type => "type",
        Way::Signature => "signature",
        Way::Annotation => "annotation",
        Way::Name => "name",
        Way::Provider => "provider",
    }
}

fn verb(way: Way) -> &'static str {
    match way {
        Way::Supertype => "extends",
        Way::Call => "calls",
        Way::Field | Way::Type => "uses",
        Way::Signature => "is declared with",
        Way::Annotation => "is annotated with",
        Way::Name => "has a string that names",
        Way::Provider => "is provided by",
    }
}

pub fn title(world: &World, topic: &Topic) -> String {
    match topic {
        Topic::Class(class) => dotted(class.as_str()),
        Topic::Member(class, pattern) => {
            let parameters = pattern.parameters.as_ref().map(|types| format!("({})", types.join(", ")));
            format!("{}#{}{}", dotted(class.as_str()), pattern.name, parameters.unwrap_or_default())
        }
        Topic::Package(package) => format!("{}.*", dotted(package)),
        Topic::Roots(roots) => some_of(labels(world, roots), 3),
    }
}

fn labels<'w>(world: &'w World, roots: &[RootId]) -> BTreeSet<&'w str> {
    roots.iter().map(|&root| world.roots[root].label.as_str()).collect()
}

pub fn lines(world: &World, topic: &Topic, found: &Uses, all: bool) -> Vec<Line> {
    let mut lines =
        vec![Line::new().strong(title(world, topic)).dim("  from ").accent(&world.loaders[found.from].name)];
    lines.extend(verdict(world, topic, found));
    lines.extend(routes::dependencies(world, &found.dependencies, all));
    lines.extend(coverage::skipped_lines(world, &found.coverage, "not searched", all));
    let (reached, others) = found.uses.split_at(found.uses.partition_point(|one| one.reached.is_some()));
    for (heading, uses) in [("reached", reached), ("not reached", others)] {
        if !uses.is_empty() {
            lines.extend([Line::new(), Line::new().strong(heading).dim(format!(": {}", tally(uses)))]);
            lines.extend(by_root(world, uses, all));
        }
    }
    lines
}

/// The references from jars and class folders that no loader searches.
pub fn off_path_lines(users: &[OffPathUser], all: bool) -> Vec<Line> {
    let classes = users.iter().map(|user| user.references.len()).sum();
    let mut lines = vec![Line::new().strong("on no loader's path").dim(format!(": {}", count(classes, "class")))];
    let (max_users, max_references) = if all { (usize::MAX, usize::MAX) } else { (MAX_ROOTS, MIN_USES_PER_ROOT) };
    for OffPathUser { location, references } in users.iter().take(max_users) {
        let share = (references.len() > max_references)
            .then(|| format!("  {max_references} of {}", count(references.len(), "class")));
        lines.push(Line::indented(2).accent(location.label()).dim(share.unwrap_or_default()));
        for reference in references.iter().take(max_references) {
            let used = shortened(&subject(&reference.class, reference.member));
            lines.push(Line::indented(4).plain(dotted(&reference.caller)).dim(" refers to ").plain(used));
        }
    }
    if users.len() > max_users {
        let labels = some_of(users[max_users..].iter().map(|user| user.location.label()), 3);
        lines.push(Line::indented(2).dim("▸ ").hang().dim(format!("folded: {labels} (--all shows every use)")));
    }
    lines
}

/// `12 uses by 5 classes in 2 roots`.
fn tally(uses: &[Use]) -> String {
    let classes: BTreeSet<_> = uses.iter().map(|one| one.caller.class).collect();
    let roots: BTreeSet<RootId> = classes.iter().map(|class| class.root).collect();
    format!("{} by {} in {}", count(uses.len(), "use"), count(classes.len(), "class"), count(roots.len(), "root"))
}

fn by_root(world: &World, uses: &[Use], all: bool) -> Vec<Line> {
    let mut groups: Vec<&[Use]> =
        uses.chunk_by(|one, other| one.caller.class.root == other.caller.class.root).collect();
    groups.sort_by_key(|group| (group.iter().filter_map(|one| one.reached).min(), std::cmp::Reverse(group.len())));
    let (shown, folded) = groups.split_at(if all { groups.len() } else { groups.len().min(MAX_ROOTS) });
    let max_uses =
        if all { usize::MAX } else { MIN_USES_PER_ROOT.max(MAX_ROOTS * MIN_USES_PER_ROOT / groups.len().max(2)) };
    let mut lines = Vec::new();
    for group in shown {
        let size = if group.len() > max_uses {
            format!("  {max_uses} of {}", count(group.len(), "use"))
        } else {
            String::new()
        };
        lines.push(Line::indented(2).accent(world.label(group[0].caller.class)).dim(size));
        let mut surest_first = group.to_vec();
        surest_first.sort_by_key(|one| (one.way >= Way::Signature, one.reached));
        lines.extend(surest_first.iter().take(max_uses).map(|one| row(world, one).indent(4)));
    }
    if !folded.is_empty() {
        let labels = some_of(folded.iter().map(|group| world.label(group[0].caller.class)), 3);
        lines.push(Line::indented(2).dim("▸ ").hang().dim(format!("folded: {labels} (--all shows every use)")));
    }
    lines
}

/// `a.b.Caller.method calls Lib.member()`.
pub fn row(world: &World, one: &Use) -> Line {
    let used = shortened(&subject(one.class.as_str(), one.member));
    Line::new().plain(one.caller.name(world)).dim(format!(" {} ", verb(one.way))).plain(used)
}

/// Whether it is needed, and what that rests on.
pub fn verdict(world: &World, topic: &Topic, found: &Uses) -> Vec<Line> {
    let roots = if let Topic::Roots(roots) = topic { &roots[..] } else { &[] };
    let loaded = routes::loaded(world, roots).filter(|_| !roots.is_empty());
    let is_loaded = roots.iter().any(|&root| world.loaded_count(root).unwrap_or(0) > 0);
    let mut lines = match (&found.route, &found.standing) {
        (Some(route), Standing::Reached(_, path)) if routes::has_a_telling_path(route) => {
            vec![routes::headline(world, route), path_line(world, path)]
        }
        (Some(route), _) => vec![routes::headline(world, route)],
        (None, Standing::Unreached | Standing::Shadowed) if is_loaded => {
            vec![Line::new().warn("● ").hang().strong("it is in use").plain(", though no known path leads to it")]
        }
        (None, _) => by_reachability(world, topic, found),
    };
    lines.extend(loaded);
    lines
}

fn path_line(world: &World, path: &[CodeLocation]) -> Line {
    Line::new().dim("path: ").hang().dim(call_steps(world, path, false)).indent(2)
}

fn by_reachability(world: &World, topic: &Topic, found: &Uses) -> Vec<Line> {
    let unsure = |text: &str| Line::new().warn("? ").hang().plain(text);
    let unneeded = |text: &str| Line::new().good("○ ").hang().plain(text);
    let bad = |text: &str| Line::new().bad("✗ ").hang().plain(text);
    let is_complete = found.coverage.all_read().is_some();
    let headline = match (&found.standing, found.uses.is_empty()) {
        (Standing::Unread, _) => return vec![bad("it cannot be read, so its users are unknown")],
        (Standing::Absent, false) => return vec![bad("this loader has no such name, yet code refers to it")],
        (Standing::Absent, true) => return vec![unsure("this loader has no such name")],
        (Standing::Reached(reached, path), is_unnamed) if !is_unnamed || !reached.is_guessed => {
            return needed(world, *reached, path, is_unnamed && is_complete);
        }
        _ if world.loaders.indices().any(|loader| world.is_unplaced(loader)) => {
            let references = if found.uses.is_empty() { "no reference to it was found" } else { "code refers to it" };
            unsure(&format!("{references}; whether it is needed is unknown, as some class loaders are not modelled"))
        }
        (Standing::Shadowed, _) => unneeded("nothing reaches it: each of its classes comes from another root"),
        (_, true) if !is_complete => unsure("no reference to it in what could be read"),
        (_, false) if !is_complete => unsure("nothing reaches it in what could be read"),
        (Standing::Reached(..), _) => unsure(
            "nothing on the class path refers to it, so it is either the application or unused; \
             --entry CLASS says where the program starts",
        ),
        (Standing::Unreached, true) => unneeded("nothing on the class path refers to it, and nothing reaches it"),
        (Standing::Unreached, false) => {
            unneeded("nothing reaches it: no entry point leads to the code that refers to it")
        }
    };
    [headline].into_iter().chain(unread(world, topic)).collect()
}

fn needed(world: &World, reached: Reached, path: &[CodeLocation], is_unnamed: bool) -> Vec<Line> {
    let how = match reached.likelihood {
        Likelihood::Certain | Likelihood::Called => "",
        Likelihood::Reflected => ", through reflection or a service",
        Likelihood::GatedByName | Likelihood::Gated => {
            ", though only if a feature is switched on or a framework asks for it"
        }
        Likelihood::Sheltered => ", though only below a handler for errors",
    };
    let start =
        if reached.is_guessed { "a jar that nothing refers to, as no entry point is known" } else { "an entry point" };
    let unnamed = if is_unnamed { "no code outside it names it, but " } else { "" };
    vec![
        Line::new().warn("● ").hang().plain(unnamed).strong("it is reached").plain(format!(" from {start}{how}")),
        path_line(world, path),
    ]
}

fn unread(world: &World, topic: &Topic) -> Vec<Line> {
    let mut unseen =
        vec!["names that code builds as it runs or reads from its settings".to_owned(), "native code".to_owned()];
    if let Topic::Roots(roots) = topic {
        let resources = resource_count(world, roots[0]);
        unseen.extend((resources > 0).then(|| format!("whoever reads its {}", count(resources, "resource"))));
    }
    let mut lines = vec![Line::new().dim("? ").hang().dim("cannot see: ").plain(unseen.join("; "))];
    if let Topic::Roots(roots) = topic {
        let option = |label| format!(" --without {}", shlex::try_quote(label).unwrap_or_default());
        let command = format!("check{}", labels(world, roots).into_iter().map(option).collect::<String>());
        lines.push(
            Line::new().accent("→ ").hang().plain(format!("`{command}` tries it; --entry CLASS adds an entry point")),
        );
    }
    lines
}

/// Less what every jar says about itself.
fn resource_count(world: &World, root: RootId) -> usize {
    let Some(listing) = &world.roots[root].listing else { return 0 };
    let is_about_the_jar = |name: &str| {
        ["META-INF/MANIFEST", "META-INF/maven/", "META-INF/LICENSE", "META-INF/NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    let names = listing.distinct().map(|id| listing.name(id));
    names.filter(|name| !name.ends_with('/') && !name.ends_with(".class") && !is_about_the_jar(name)).count()
}

/// The JSON for one reference.
#[derive(Serialize)]
pub struct Record<'a> {
    name: String,
    caller: String,
    root: String,
    from: Option<&'a str>,
    reached: bool,
    member: Option<String>,
    caller_class: String,
    how: &'static str,
    entry_guessed: Option<bool>,
    route: Option<&'static str>,
}

impl<'a> Record<'a> {
    pub fn on_path(world: &'a World, topic: &Topic, found: &Uses, one: &Use) -> Self {
        let member = one.member.map(|member| subject(one.class.as_str(), Some(member)));
        let asked_member = member.clone().filter(|_| matches!(topic, Topic::Member(..)));
        Self {
            name: asked_member.unwrap_or_else(|| dotted(one.class.as_str())),
            caller: one.caller.name(world),
            root: world.roots[one.caller.class.root].root.source.to_string(),
            from: Some(&world.loaders[found.from].name),
            reached: one.reached.is_some(),
            member,
            caller_class: dotted(world.class_name(one.caller.class)),
            how: way_word(one.way),
            entry_guessed: one.reached.map(|reached| reached.is_guessed),
            route: found.route.as_ref().map(routes::word),
        }
    }

    pub fn off_path(user: &OffPathUser, reference: &OffPathReference) -> Self {
        let member = reference.member.map(|member| subject(&reference.class, Some(member)));
        Self {
            name: member.clone().unwrap_or_else(|| dotted(&reference.class)),
            caller: dotted(&reference.caller),
            root: user.location.path.clone(),
            from: None,
            reached: false,
            member,
            caller_class: dotted(&reference.caller),
            how: "off-path",
            entry_guessed: None,
            route: None,
        }
    }
}
