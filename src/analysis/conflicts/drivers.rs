//! `DriverManager` looks for drivers once, with the loader of whoever uses it first. In a container, that is
//! the container: a driver in a child loader stays unknown until some code loads it by name.

use super::named::unavailable;
use super::{Check, Conflict, Effect, Scope};
use crate::analysis::diagnosis::symptom::class_row;
use crate::analysis::fix::Fix;
use crate::analysis::services::providers;
use crate::analysis::wording;
use crate::model::{APP, Name};
use crate::world::Item;

const MANAGER: &str = "java/sql/DriverManager";
const DRIVER: &str = "java/sql/Driver";

#[derive(Debug)]
pub struct DriverScan;

impl Check for DriverScan {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        unscanned(scope).map(|driver| conflict(scope, driver)).collect()
    }

    /// `word` is the URL's subprotocol, or empty where the message has no URL.
    fn behind(&self, scope: Scope, word: &str) -> Option<Conflict> {
        let prefix = format!("jdbc:{word}");
        let takes_the_url = |driver: Item| {
            scope.world.class_name(driver).contains(word)
                || scope.texts(driver).iter().any(|text| text.starts_with(&prefix))
        };
        match unscanned(scope).find(|&driver| takes_the_url(driver)) {
            Some(driver) => Some(conflict(scope, driver)),
            None => unavailable(scope, DRIVER, &prefix, None, takes_the_url),
        }
    }
}

/// The drivers that only this loader can see, if it is below the application loader.
fn unscanned(Scope { world, from, .. }: Scope) -> impl Iterator<Item = Item> {
    let listed = if from > APP { providers(world, from, DRIVER) } else { Vec::new() };
    listed.into_iter().filter_map(|provider| provider.item).filter(move |&driver| world.loader_of(driver) == from)
}

fn conflict(scope: Scope, driver: Item) -> Conflict {
    let (world, from) = (scope.world, scope.from);
    // Tomcat scans with its common loader, which is above the shared one.
    let scanned = world.spec.ancestry(from).skip(1).take_while(|&loader| loader > APP).last();
    let is_movable = world.loaders[from].policy.is_webapp() && scope.is_removable(driver.root);
    let call = format!("Class.forName(\"{}\") before the first connection", wording::class(world, driver));
    let fix = match scanned.filter(|_| is_movable) {
        Some(loader) => Fix::move_to(world, driver.root, loader).and(format!("Or call {call}.")),
        None => format!("Call {call}, or name that class in the connection's settings.").into(),
    };
    let diagnostic = scope
        .diagnostic("DriverManager reports \"No suitable driver\"", Name::class(world.class_name(driver)))
        .with([class_row("Driver", world, driver)])
        .row("Why", "it scans for drivers only once, usually with the container's loader, which cannot see this one")
        .blaming([driver.root])
        .fixed_by(fix);
    scope.conflict(Effect::FailsIfCalled(MANAGER), diagnostic)
}
