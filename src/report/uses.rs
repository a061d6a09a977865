//! Who uses something, in words and as JSON. The verdict comes first: can it go?

use super::findings::{self, shortened};
use super::{Line, count, some_of};
use crate::analysis::uses::{Standing, Topic, Use, Uses, Way};
use crate::link::{Likelihood, Place, Reached, subject};
use crate::model::name::dotted;
use crate::world::{RootId, World};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MOST_ROOTS: usize = 8;
const MOST_USES_OF_A_ROOT: usize = 3;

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
        Topic::Roots(roots) => world.roots[roots[0]].label.clone(),
    }
}

pub fn lines(world: &World, topic: &Topic, found: &Uses, all: bool) -> Vec<Line> {
    let mut lines =
        vec![Line::new().strong(title(world, topic)).dim("  from ").accent(&world.loaders[found.from].name)];
    lines.extend(verdict(world, topic, found));
    let (reached, others) = found.uses.split_at(found.uses.partition_point(|one| one.reached.is_some()));
    for (heading, uses) in [("reached", reached), ("not reached", others)] {
        if !uses.is_empty() {
            lines.extend([Line::new(), Line::new().strong(heading).dim(format!(": {}", tally(uses)))]);
            lines.extend(by_root(world, uses, all));
        }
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
    let (shown, folded) = groups.split_at(if all { groups.len() } else { groups.len().min(MOST_ROOTS) });
    let most_uses =
        if all { usize::MAX } else { MOST_USES_OF_A_ROOT.max(MOST_ROOTS * MOST_USES_OF_A_ROOT / groups.len().max(2)) };
    let mut lines = Vec::new();
    for group in shown {
        let size = if group.len() > most_uses {
            format!("  {most_uses} of {}", count(group.len(), "use"))
        } else {
            String::new()
        };
        lines.push(Line::indented(2).accent(world.label(group[0].caller.class)).dim(size));
        let mut surest_first = group.to_vec();
        surest_first.sort_by_key(|one| (one.way >= Way::Signature, one.reached));
        lines.extend(surest_first.iter().take(most_uses).map(|one| row(world, one).indent(4)));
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
    let unsure = |text: &str| Line::new().warn("? ").hang().plain(text);
    let unneeded = |text: &str| Line::new().good("○ ").hang().plain(text);
    let bad = |text: &str| Line::new().bad("✗ ").hang().plain(text);
    let headline = match (&found.standing, found.uses.is_empty()) {
        (Standing::Reached(reached, _), true) if reached.is_guessed => unsure(
            "nothing refers to it, so it is either the application or unused; \
             --entry CLASS says where the program starts",
        ),
        (Standing::Reached(reached, path), is_unnamed) => return needed(world, *reached, path, is_unnamed),
        (Standing::Unreached, true) => unneeded("nothing refers to it, and nothing reaches it"),
        (Standing::Unreached, false) => {
            unneeded("nothing reaches it: no entry point leads to the code that refers to it")
        }
        (Standing::Shadowed, _) => unneeded("nothing reaches it: each of its classes comes from another root"),
        (Standing::Unread, _) => return vec![bad("it cannot be read, so its users are unknown")],
        (Standing::Absent, true) => return vec![unsure("this loader has no such name, and nothing refers to it")],
        (Standing::Absent, false) => return vec![bad("this loader has no such name, yet code refers to it")],
    };
    [headline].into_iter().chain(blind_spots(world, topic, found)).collect()
}

fn needed(world: &World, reached: Reached, path: &[Place], is_unnamed: bool) -> Vec<Line> {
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
        findings::path(world, path, false).indent(2),
    ]
}

fn blind_spots(world: &World, topic: &Topic, found: &Uses) -> Vec<Line> {
    let mut unseen =
        vec!["names that code builds as it runs or reads from its settings".to_owned(), "native code".to_owned()];
    if let Topic::Roots(roots) = topic {
        let resources = resource_count(world, roots[0]);
        unseen.extend((resources > 0).then(|| format!("whoever reads its {}", count(resources, "resource"))));
    }
    let opaque: Vec<&str> = world
        .spec
        .ancestry(found.from)
        .flat_map(|loader| &world.loaders[loader].opaque)
        .map(|&root| world.roots[root].label.as_str())
        .collect();
    if !opaque.is_empty() {
        unseen.push(format!("the code in {}, which cannot be read", some_of(opaque, 2)));
    }
    let mut lines = vec![Line::new().dim("? ").hang().dim("cannot see: ").plain(unseen.join("; "))];
    if matches!(topic, Topic::Roots(_)) {
        let label = title(world, topic);
        let command = format!("check --without {}", shlex::try_quote(&label).unwrap_or_default());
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

pub fn json(world: &World, topic: &Topic, found: &Uses, one: &Use) -> Value {
    let member = one.member.map(|member| subject(one.class.as_str(), Some(member)));
    json!({
        "name": member.clone().filter(|_| matches!(topic, Topic::Member(..))).unwrap_or_else(|| dotted(one.class.as_str())),
        "caller": one.caller.name(world),
        "root": world.roots[one.caller.class.root].root.source.to_string(),
        "from": world.loaders[found.from].name,
        "reached": one.reached.is_some(),
        "member": member,
        "caller_class": dotted(world.class_name(one.caller.class)),
        "how": way_word(one.way),
        "entry_guessed": one.reached.map(|reached| reached.is_guessed),
    })
}
