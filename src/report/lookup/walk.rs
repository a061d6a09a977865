//! The text of a walk's result: which copy is loaded, which are shadowed, and what is uncertain.

use crate::analysis::answer::Answer;
use crate::analysis::likeness::Relation;
use crate::model::Kind;
use crate::model::name::dotted;
use crate::report::{Line, Tone, launch, steps};
use crate::report::{count, wording};
use crate::resolve::{Action, Bar, Basis, Doubt, Outcome, Step};
use crate::world::{Item, RootId, World};

pub fn relation(relation: Relation) -> Line {
    match relation {
        Relation::Identical => Line::new().dim("identical"),
        Relation::Differs => Line::new().plain("differs"),
        Relation::Api => Line::new().warn("API differs"),
    }
}

/// The simple name of what the JVM throws.
pub fn java_error(world: &World, answer: &Answer) -> Option<&'static str> {
    match &answer.walk.outcome {
        Outcome::Found(_) | Outcome::Undecided => None,
        Outcome::NotFound => (answer.walk.name.kind == Kind::Class).then_some("ClassNotFoundException"),
        Outcome::Error(_, failure) => Some(failure.kind.java_error(world.release())),
    }
}

pub fn doubt(world: &World, doubt: &Doubt) -> String {
    match doubt {
        Doubt::Opaque(root) => {
            format!("{} may also contain it ({})", world.roots[*root].label, why_opaque(world, *root))
        }
        Doubt::UnknownOrder(root) => format!("it is not known whether {} comes first", world.roots[*root].label),
        Doubt::Notice(notice) => world.notices[*notice].what.to_string(),
        Doubt::NoJdk => "there is no JDK to search, and a JDK may contain this name".into(),
        Doubt::ModelJdk => "the built-in JDK has only a few dozen classes; a real JDK may contain this name".into(),
        Doubt::NoContainer => "the container's own jars are not available, and may contain this name".into(),
        Doubt::CustomLoader(loader) => crate::report::observed::custom_loader_doubt(world, *loader),
        Doubt::MayDelegate { from, to } => {
            let [from, to] = [from, to].map(|&loader| &world.loaders[loader].name);
            format!("the server decides at run time whether {from} gets it from {to}")
        }
        Doubt::StackSize => "a JVM with a larger stack (-Xss) may load it".into(),
        Doubt::Unread => "the file could not be read here".into(),
    }
}

fn why_opaque(world: &World, root: RootId) -> String {
    world.roots[root].problem().map_or("partly unreadable".into(), |problem| problem.cause.to_string())
}

/// The heading of one of two walks.
pub fn asked(world: &World, answer: &Answer) -> Line {
    Line::new()
        .accent(&world.loaders[answer.walk.from].name)
        .dim(format!(" looks up {}", steps::short_name(&answer.walk.name)))
}

/// A doubt worded for a whole target, not for one name.
pub fn skipped_reason(world: &World, reason: &Doubt) -> String {
    match reason {
        Doubt::Opaque(root) => format!("{} ({})", world.roots[*root].label, why_opaque(world, *root)),
        _ => doubt(world, reason),
    }
}

pub fn verdict(world: &World, answer: &Answer) -> Line {
    let walk = &answer.walk;
    if let Some(observed) = crate::report::observed::verdict(world, walk) {
        return observed;
    }
    match &walk.outcome {
        Outcome::Undecided => {
            let candidates = count(walk.candidates.len(), "candidate");
            Line::new().warn("? ").hang().strong(candidates).plain(": any of them may be loaded")
        }
        Outcome::Found(item) if walk.basis == Basis::Unknown => {
            Line::new().warn("? ").hang().plain("the only candidate is ").strong(world.label(*item))
        }
        Outcome::NotFound if walk.basis == Basis::Unknown => {
            Line::new().warn("? ").hang().plain("not found in any jar")
        }
        Outcome::Found(item) => {
            let verb = if walk.name.kind == Kind::Class { "defined by " } else { "found by " };
            let line = Line::new().good("● ").hang().plain(verb).accent(wording::loader_of(world, *item));
            let is_cache_hit = |step: &Step| matches!(step.action, Action::Cache(Some(_)) | Action::OwnCache(Some(_)));
            let line = line.plain(", from ").strong(world.label(*item));
            if walk.steps.iter().any(is_cache_hit) { line.dim(" (already loaded)") } else { line }
        }
        Outcome::NotFound => {
            Line::new().bad("✗ ").hang().bad(java_error(world, answer).unwrap_or("not found: getResource returns null"))
        }
        Outcome::Error(_, failure) => Line::new()
            .bad("✗ ")
            .hang()
            .bad(failure.kind.java_error(world.release()))
            .plain(": ")
            .plain(wording::failure(world, failure)),
    }
}

/// Why a copy is not loaded, and how it compares with the one that is.
fn copy_status(answer: &Answer, copy: Item, likeness: Relation) -> Line {
    if answer.providers.is_some() {
        return Line::new().dim("also read by ServiceLoader");
    }
    let is_hidden = answer.walk.steps.iter().any(|step| step.action == Action::Barred(Bar::Hidden(copy)));
    let winner = answer.walk.outcome.item();
    let status = match winner {
        _ if is_hidden => "hidden by Jetty",
        Some(_) => "shadowed",
        None => "not used",
    };
    Line::new().plain(status).beside(winner.map_or(Line::new(), |_| relation(likeness)))
}

/// A copy that is not loaded: where it is, and why it is not.
pub fn copy(world: &World, answer: &Answer, (copy, likeness): (Item, Relation)) -> Line {
    let root = Line::new().dim("○ ").hang().plain(world.label(copy));
    root.dim(format!(" in {}: ", wording::loader_of(world, copy))).join(copy_status(answer, copy, likeness))
}

/// The notes that follow the verdict: the main method, doubts, hints, versions and service providers.
pub fn remarks(world: &World, answer: &Answer) -> Vec<Line> {
    let marked = |tone, mark: &str| Line::new().with(tone, format!("{mark} ")).hang();
    let (walk, mut lines) = (&answer.walk, Vec::new());
    if walk.outcome == Outcome::Undecided || walk.candidates.len() > 1 {
        let place = |item: &Item| {
            let exports = super::routes::export_note(world, *item).unwrap_or_default();
            let path = marked(Tone::Dim, "○").plain(world.roots[item.root].root.source.to_string());
            path.beside(Line::new().dim(exports))
        };
        lines.extend(walk.candidates.iter().map(place));
    }
    lines.extend(crate::report::observed::remarks(world, walk));
    lines.extend(crate::report::frameworks::remarks(world, answer));
    if let Some((main, verdict)) = &answer.launch {
        let named = format!("the main class, named by {}: ", main.named_by);
        lines.push(match verdict {
            Ok(method) => {
                marked(Tone::Good, "✓").plain(named).plain(format!("the launcher calls {}", launch::method(*method)))
            }
            Err(error) => marked(Tone::Bad, "✗").plain(named).bad(format!("Error: {}", launch::failure(world, error))),
        });
    }
    if let Some(winner) = walk.outcome.item().filter(|_| answer.providers.is_none())
        && let Some((other, _)) = answer
            .shadowed
            .iter()
            .find(|(copy, likeness)| *likeness != Relation::Identical && world.order_is_fragile(winner.root, copy.root))
    {
        lines.push(
            marked(Tone::Warn, "!")
                .plain(format!("depends on directory order: another machine may load {}", world.label(*other))),
        );
    }
    lines.extend(
        walk.doubts
            .iter()
            .take(3)
            .map(|reason| marked(Tone::Warn, "?").warn("uncertain: ").plain(doubt(world, reason))),
    );
    if walk.doubts.len() > 3 {
        lines.push(Line::indented(2).dim(format!("and {}", count(walk.doubts.len() - 3, "more reason"))));
    }
    lines.extend(answer.hints.iter().map(|hint| marked(Tone::Accent, "→").plain(hint.describe(world, walk.from))));
    if !answer.variants.is_empty() {
        let variant = |&(release, item): &(Option<u16>, Item)| {
            let name = release.map_or("base".to_owned(), |release| format!("Java {release}"));
            if Some(item) == walk.outcome.item() {
                Line::new().strong(name + " (picked)")
            } else {
                Line::new().plain(name)
            }
        };
        lines.push(
            marked(Tone::Dim, "·")
                .plain("Multi-Release: ")
                .join(answer.variants.iter().map(variant).fold(Line::new(), Line::beside)),
        );
    }
    if answer.listed.len() > 1 {
        let order: Vec<&str> = answer.listed.iter().map(|&item| world.label(item)).collect();
        lines.push(marked(Tone::Dim, "·").plain(format!("getResources lists {}", order.join(", "))));
    }
    for provider in answer.providers.iter().flatten() {
        lines.push(match (wording::provider_failure(world, provider), provider.item) {
            (None, Some(item)) => {
                marked(Tone::Good, "✓").plain(format!("provider {} ", dotted(&provider.class))).dim(world.label(item))
            }
            (failure, _) => marked(Tone::Bad, "✗").plain(failure.unwrap_or_default()),
        });
    }
    lines
}

/// The full result of one walk, or a comparison of two. Two walks show their verdicts in their own panels.
pub fn result(world: &World, answers: &[Answer]) -> Vec<Line> {
    match answers {
        [one, other] => {
            let doubts = one.walk.doubts.iter().chain(&other.walk.doubts).take(1);
            let doubts =
                doubts.map(|reason| Line::new().warn("? ").hang().warn("uncertain: ").plain(doubt(world, reason)));
            [comparison(one, other)].into_iter().chain(doubts).collect()
        }
        _ => answers
            .iter()
            .flat_map(|answer| {
                [vec![verdict(world, answer)], restrictions(world, answer), remarks(world, answer)].concat()
            })
            .collect(),
    }
}

/// The restrictions that made a walk fail although the file exists. `lines` shows them as steps.
fn restrictions(world: &World, answer: &Answer) -> Vec<Line> {
    let walk = &answer.walk;
    let barred =
        walk.steps.iter().filter(|step| matches!(step.action, Action::Barred(_)) && walk.outcome == Outcome::NotFound);
    barred.map(|step| Line::new().accent("→ ").hang().plain(steps::sentence(world, walk, step))).collect()
}

pub fn comparison(one: &Answer, other: &Answer) -> Line {
    let is_class = one.walk.name.kind == Kind::Class;
    match (one.walk.outcome.loaded(), other.walk.outcome.loaded()) {
        (Some(a), Some(b)) if a == b => {
            Line::new().good(if is_class { "✓ the same class" } else { "✓ the same file" })
        }
        (Some(_), Some(_)) if is_class => {
            // Not marked as an error: keeping two classes apart is often the purpose of having two loaders.
            Line::new().strong("two different classes").plain(" with the same name: a cast between them would fail")
        }
        (Some(_), Some(_)) => Line::new().strong("two different files").plain(" with the same name"),
        (None, None) => Line::new().bad("✗ neither loader can load it"),
        _ => Line::new().warn("! only one of the two loaders can load it"),
    }
}

/// The whole walk, for `which`.
pub fn lines(world: &World, answer: &Answer) -> Vec<Line> {
    let walk = &answer.walk;
    let mut lines =
        vec![Line::new().strong(walk.name.to_string()).dim("  from ").accent(&world.loaders[walk.from].name)];
    for (step, number) in walk.steps.iter().zip(1..) {
        lines.push(Line::new().dim(format!("{number:>3}  ")).hang().plain(steps::sentence(world, walk, step)));
    }
    lines.push(verdict(world, answer));
    if let Some(root) = crate::report::observed::root_of(world, walk).filter(|_| walk.candidates.len() <= 1) {
        lines.push(Line::indented(2).dim(world.roots[root].root.source.to_string()));
    }
    lines.extend(answer.shadowed.iter().map(|&shadowed| copy(world, answer, shadowed)));
    lines.extend(remarks(world, answer));
    lines
}
