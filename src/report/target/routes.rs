//! Why a jar is needed, and what it needs itself, in words.

use crate::analysis::uses::{Dependency, Driver, Pool, Route, Selector};
use crate::report::wording::{class, label, shortened};
use crate::report::{Line, count, some_of, uses};
use crate::world::{RootId, World};

const MAX_DEPENDENCIES: usize = 6;

/// Its name in JSON.
pub fn word(route: &Route) -> &'static str {
    match route {
        Route::OwnCode(_) => "own-code",
        Route::Calls(_) => "called",
        Route::Pool(Pool { is_chosen: true, .. })
        | Route::Driver(Driver::Connected | Driver::Selected(_) | Driver::Embedded) => "selected",
        Route::Pool(_) | Route::Driver(Driver::InOtherProfile(_) | Driver::NotSelected(_)) => "not-selected",
        Route::Driver(Driver::Unknown) | Route::Provider(_) => "provider",
        Route::Optional(_) => "optional",
    }
}

/// True if the call path adds to the headline. For a pool or a driver it shows only that the jar is looked at.
pub fn has_a_telling_path(route: &Route) -> bool {
    !matches!(route, Route::Pool(_) | Route::Driver(_))
}

pub fn headline(world: &World, route: &Route) -> Line {
    let needed = |lead: &str, rest: String| Line::new().warn("● ").hang().strong(lead).plain(rest);
    let unsure = |lead: &str, rest: String| Line::new().warn("? ").hang().strong(lead).plain(rest);
    let driver_in_use = |how: String| needed("it is the JDBC driver in use", format!(": {how}"));
    match route {
        Route::OwnCode(one) => needed("the application's own code uses it", ": ".into()).join(uses::row(world, one)),
        Route::Calls(through) => {
            needed("it is called", format!(" from an entry point, through {}", label(world, *through)))
        }
        Route::Pool(Pool { is_chosen: true, property, .. }) => {
            let why = property
                .as_ref()
                .map_or("Spring Boot's first choice of those present".into(), |it| format!("{it} selects it"));
            needed("it is the connection pool in use", format!(": {why}, unless the application creates its own"))
        }
        Route::Pool(Pool { chosen, property, .. }) => {
            let why = property.as_ref().map_or(format!("Spring Boot prefers {chosen}"), |it| format!("{it} is set"));
            unsure("it is a connection pool that nothing selects", format!(": {why}"))
        }
        Route::Driver(Driver::Connected) => driver_in_use("the JVM has loaded its class for a connection".into()),
        Route::Driver(Driver::InOtherProfile(Selector { text, place })) => {
            unsure("it is a JDBC driver that only an inactive profile selects", format!(": {place} has {text}"))
        }
        Route::Driver(Driver::Selected(Selector { text, place })) => {
            needed("it is a JDBC driver that the application selects", format!(": {place} has {text}"))
        }
        Route::Driver(Driver::Embedded) => {
            driver_in_use("no URL is set, so Spring Boot starts it as an embedded database".into())
        }
        Route::Driver(Driver::NotSelected(others)) => {
            let urls =
                if others.is_empty() { "no JDBC URL".into() } else { format!("only URLs for {}", some_of(others, 3)) };
            unsure(
                "it is a JDBC driver that nothing selects",
                format!(": the target has {urls}, though one may come from outside"),
            )
        }
        Route::Driver(Driver::Unknown) => {
            unsure("it is a JDBC driver", ": a capture does not have the URLs that could select it".into())
        }
        Route::Provider(service) => {
            needed("only a service file leads to it", format!(": it provides {}", class(world, *service)))
        }
        Route::Optional(test) => {
            let user = format!("{} in {}", shortened(&class(world, test.class)), world.label(test.class));
            needed("it is used because it is present", format!(": {user} tests for it"))
        }
    }
}

/// What was observed outranks what is reachable, so it is always said.
pub fn loaded(world: &World, roots: &[RootId]) -> Option<Line> {
    let loaded: usize = roots.iter().map(|&root| world.loaded_count(root)).sum::<Option<_>>()?;
    let classes = roots.iter().map(|&root| world.roots[root].class_count()).sum();
    Some(match loaded {
        0 => Line::new().plain("○ ").hang().plain("the JVM has loaded none of its classes so far"),
        _ => Line::new()
            .warn("● ")
            .hang()
            .plain(format!("the JVM has loaded {loaded} of its {}", count(classes, "class"))),
    })
}

/// The jars that a root refers to, without the JDK.
pub fn dependencies(world: &World, all_of_them: &[Dependency], all: bool) -> Vec<Line> {
    let jars = all_of_them.iter().filter(|it| !world.roots[it.root].in_jdk);
    let (reached, others): (Vec<&Dependency>, Vec<&Dependency>) = jars.partition(|it| it.reached() > 0);
    let line = |(lead, jars): (&str, Vec<&Dependency>)| {
        let names = jars.iter().map(|it| label(world, it.root));
        let names = some_of(names, if all { usize::MAX } else { MAX_DEPENDENCIES });
        (!jars.is_empty()).then(|| Line::new().dim("· ").hang().dim(lead).plain(names))
    };
    [("it depends on ", reached), ("in code that is not reached, it depends on ", others)]
        .into_iter()
        .filter_map(line)
        .collect()
}
