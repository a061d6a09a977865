//! Classes on the class path that are never loaded, because the JDK has their name or owns their package.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::{count, some_of};
use crate::model::Name;
use crate::model::name::{class_of_file, dotted, may_be_in_a_jdk, package_of};
use crate::resolve::{Outcome, load};
use crate::world::{RootId, World};

pub static CHECK: Check = Check { kinds: &[&HIDDEN_BY_JDK], run };

pub static HIDDEN_BY_JDK: FindingKind = FindingKind {
    name: "hidden-by-jdk",
    summary: "the JDK's own class or package shadows classes on the class path",
    meaning: "A class that the JDK also has is loaded from the JDK. Since Java 9, a package that belongs to a JDK \
              module is not searched on the class path at all, so even classes that the JDK lacks cannot be loaded. \
              Old XML jars such as `xml-apis` are the usual case.",
    how_to_fix: "Remove the jar if it contains nothing else. Otherwise upgrade it, and do not rely on those classes.",
    example: Example::Program { main: "", jars: "jar xml-apis-1.0.jar\n class org.w3c.dom.ElementTraversal2" },
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    context.links.roots.iter().filter_map(|&root| finding(context.world, root)).collect()
}

fn finding(world: &World, root: RootId) -> Option<Finding> {
    let placed = &world.roots[root];
    let listing = placed.listing.as_ref()?;
    let (mut shadowed, mut unloadable) = (Vec::new(), Vec::new());
    for name in listing.distinct().filter_map(|id| class_of_file(listing.name(id))) {
        let is_owned = world.owner_of(package_of(name)).is_some_and(|(module, _)| placed.root.module != Some(module));
        if !is_owned && !may_be_in_a_jdk(name) {
            continue;
        }
        match load(world, placed.loader, name) {
            Outcome::Found(winner) if world.roots[winner.root].in_jdk => shadowed.push(dotted(name)),
            Outcome::NotFound if is_owned => unloadable.push(dotted(name)),
            _ => {}
        }
    }
    let subjects = [&unloadable[..], &shadowed[..]].concat();
    let first = Name::class(&subjects.first()?.replace('.', "/"));
    let row =
        |label, classes: &[String], why| (!classes.is_empty()).then(|| Row::new(label, some_of(classes, 2)).note(why));
    let fix = match subjects.len() == listing.class_count() && placed.root.source.is_jar() {
        true => Fix::remove(world, root),
        false => format!("Do not rely on these classes. A newer version of {} may omit them.", placed.label).into(),
    };
    let title = format!("The JDK shadows {} in {}", count(subjects.len(), "class"), placed.label);
    let diagnostic = Diagnostic::new(placed.loader, title)
        .with(row("Shadowed", &shadowed, "the JDK's copy is loaded"))
        .with(row("Not found", &unloadable, "a module owns the package"))
        .graded(Severity::Warning, "never-loaded", "these classes are never loaded, which matters if code needs them")
        .shown_by(first)
        .blaming([root])
        .fixed_by(fix);
    Some(Finding::of_all(&HIDDEN_BY_JDK, subjects, diagnostic))
}
