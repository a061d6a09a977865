//! A type that a loader and its ancestor each define, and that code on both sides handles.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnosis::defined_twice;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::duplicates::{Duplicate, Group};
use crate::classfile::Usage;
use crate::facts::ClassName;
use crate::link::CodeLocation;
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId};
use crate::resolve::{copies_in_loader, find};
use crate::world::{Item, World};
use foldhash::{HashMap, HashSet};

pub static CHECK: Check = Check { kinds: &[&DEFINED_TWICE], run };

static DEFINED_TWICE: FindingKind = FindingKind {
    name: "defined-twice",
    summary: "two class loaders each define a type, so a cast between them fails",
    meaning: "A class is identified by its name and its class loader. If an object of one copy reaches code that uses \
              the other, the cast throws `ClassCastException: X cannot be cast to X`.",
    how_to_fix: "Keep one copy, in a loader that both sides share. In a webapp, give its jar `provided` scope.",
    example: Example::Tomcat(
        "jar lib/sso-1.0.jar\n class api.User\n class sso.Login\n  static java.lang.Object user()\n   new api.User\n\
         jar webapps/shop/WEB-INF/lib/api-1.0.jar\n class api.User\n\
         folder webapps/shop/WEB-INF/classes\n class shop.Cart\n  void pay()\n   \
         call static sso.Login: java.lang.Object user()\n   cast api.User",
    ),
    ..FindingKind::DEFAULT
};

/// How a class handles a type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Creates,
    Casts,
}

fn run(context: &CheckContext) -> Vec<Finding> {
    context.groups.iter().filter(|group| group.defined_twice).filter_map(|group| finding(context, group)).collect()
}

fn finding(context: &CheckContext, group: &Group) -> Option<Finding> {
    let world = context.world;
    let is_loaded = |copy: Item| find(world, world.loader_of(copy), Kind::Class, world.class_name(copy)) == Some(copy);
    let pair = |member: &Duplicate| {
        let mut others = member.shadowed.iter().map(|&(copy, _)| copy);
        let other = others.find(|&copy| world.loader_of(copy) != world.loader_of(member.winner) && is_loaded(copy))?;
        Some((ClassName::of(world.class_name(other)), [member.winner, other]))
    };
    let duplicated: HashMap<ClassName, [Item; 2]> =
        group.members.iter().filter(|member| member.kind == Kind::Class).filter_map(pair).collect();
    let loaders = duplicated.values().min()?.map(|item| world.loader_of(item));
    let names: HashSet<ClassName> = duplicated.keys().copied().collect();
    let [lower, upper] = loaders.map(|loader| handlers(context, loader, loaders, &names));
    let crossing = lower.iter().find_map(|&(name, role, one)| {
        let &(.., other) = upper.iter().find(|&&(same, other_role, _)| same == name && other_role != role)?;
        Some((duplicated[&name], if role == Role::Creates { [one, other] } else { [other, one] }))
    });
    let (duplicated, [creator, caster]) = crossing?;
    let name = dotted(world.class_name(duplicated[0]));
    let code = |label, class| Row::code(label, world, CodeLocation { class, method: None });
    let symptom = Diagnostic::new(group.from, format!("Two class loaders define {name}, so a cast can fail"))
        .with([code("Created by", creator), code("Cast by", caster)]);
    let reason = "the files cannot show whether an object is really passed from one side to the other";
    let diagnostic = defined_twice(world, symptom, duplicated).graded(Severity::Warning, "cast-may-fail", reason);
    Some(Finding::new(&DEFINED_TWICE, name, diagnostic))
}

/// The classes of `loader` that the other of `both` lacks, and that instantiate or cast to one of `duplicated`.
fn handlers(
    context: &CheckContext,
    loader: LoaderId,
    both: [LoaderId; 2],
    duplicated: &HashSet<ClassName>,
) -> Vec<(ClassName, Role, Item)> {
    let world = context.world;
    let copies = |item: Item| {
        both.iter()
            .map(|&loader| copies_in_loader(world, loader, Kind::Class, world.class_name(item)).len())
            .sum::<usize>()
    };
    let users =
        context.links.referrers(world, duplicated, |own| own == loader).into_iter().filter(|&item| copies(item) == 1);
    let of_class = |item| {
        roles(world, item).filter(|(name, _)| duplicated.contains(name)).map(move |(name, role)| (name, role, item))
    };
    users.flat_map(of_class).collect()
}

fn roles(world: &World, item: Item) -> impl Iterator<Item = (ClassName, Role)> {
    let in_code = world.code(item).references().filter_map(|used| match used.usage() {
        Usage::New | Usage::Lambda => Some((used.owner(), Role::Creates)),
        Usage::Type | Usage::Literal | Usage::Catch => Some((used.owner(), Role::Casts)),
        _ => None,
    });
    let supertypes = world.class(item).into_iter().flat_map(|class| class.supertypes());
    supertypes.map(|name| (name, Role::Creates)).chain(in_code)
}
