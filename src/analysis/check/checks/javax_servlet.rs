//! A webapp that was written for `javax.servlet`, on a Tomcat that has `jakarta.servlet`.

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind, Severity};
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::count;
use crate::link::CodeLocation;
use crate::model::name::dotted;
use crate::model::{LoaderId, Name, Policy};
use crate::world::{Item, World};

pub static CHECK: Check = Check { kinds: &[&JAVAX_SERVLET], run };

static JAVAX_SERVLET: FindingKind = FindingKind {
    name: "javax-servlet",
    summary: "a webapp uses `javax.servlet` on Tomcat 10 or later",
    meaning: "Tomcat 10 moved from `javax.servlet` to `jakarta.servlet`. Servlets, filters and listeners that were \
              compiled for the old package fail to load, or are never called.",
    how_to_fix: "Migrate the webapp and its libraries to `jakarta.servlet`, or run it on Tomcat 9. Adding the old API \
                 jar does not help.",
    example: Example::Tomcat("folder webapps/shop/WEB-INF/classes\n class shop.Front implements javax.servlet.Servlet"),
    prevents_startup: true,
    ..FindingKind::DEFAULT
};

pub(super) fn tomcat_major(world: &World, loader: LoaderId) -> Option<u32> {
    if let Policy::Webapp { tomcat, .. } = world.loaders[loader].policy { Some(tomcat.0) } else { None }
}

pub(super) fn is_javax_on_jakarta(world: &World, loader: LoaderId, class: &str) -> bool {
    class.starts_with("javax/servlet/") && tomcat_major(world, loader) >= Some(10)
}

fn run(context: &CheckContext) -> Vec<Finding> {
    context.initiators.iter().filter_map(|&webapp| finding(context, webapp)).collect()
}

fn finding(context: &CheckContext, webapp: LoaderId) -> Option<Finding> {
    let (world, tomcat) = (context.world, tomcat_major(context.world, webapp)?);
    let old_type = |&item: &Item| {
        let in_code = world.code(item).references().filter(|used| used.usage().is_linked()).map(|used| used.owner());
        let mut named = world.class(item).ok()?.supertypes().chain(in_code).map(|name| name.as_str());
        Some((item, named.find(|name| is_javax_on_jakarta(world, webapp, name))?))
    };
    let own = world.loaders[webapp].roots.clone().filter(|&root| context.roles.is_own(root));
    let users: Vec<(Item, &str)> = own.flat_map(|root| context.links.classes_of(root)).filter_map(old_type).collect();
    let &(user, used) = users.first()?;
    let diagnostic = Diagnostic::new(webapp, format!("The webapp uses javax.servlet, which Tomcat {tomcat} lacks"))
        .row("Class", dotted(used))
        .with([Row::code("Used by", world, CodeLocation { class: user, method: None })])
        .with((users.len() > 1).then(|| Row::new("Used by", count(users.len() - 1, "more class"))))
        .graded(Severity::Error, "wrong-namespace", "Tomcat 10 and later call only code written for jakarta.servlet")
        .shown_by(Name::class(used))
        .blaming([user.root])
        .fixed_by(Fix::migrate_to_jakarta());
    Some(Finding::new(&JAVAX_SERVLET, dotted(used), diagnostic))
}
