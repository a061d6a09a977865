//! An API whose jar contains no implementation, and fails on first use where no other jar has one.

use super::named::unlisted;
use super::{Check, Conflict, Effect, Scope};
use crate::analysis::apis::{Api, Usual};
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::Row;
use crate::analysis::services::{file_of, providers};
use crate::facts::Shape;

/// The generations of one API, such as `jakarta` and `javax`. An implementation serves only its own.
#[derive(Debug)]
pub struct Implemented(pub &'static [Api]);

impl Check for Implemented {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        self.0.iter().filter_map(|api| unimplemented(scope, api)).collect()
    }

    /// A fat jar may contain an implementation, and have lost its service file.
    fn behind(&self, scope: Scope, _: &str) -> Option<Conflict> {
        let (api, conflict) = self.0.iter().find_map(|api| Some((api, unimplemented(scope, api)?)))?;
        let is_instantiable = |class| scope.world.class(class).is_ok_and(Shape::can_be_made_by_anyone);
        let unlisted = api.bases.iter().find_map(|base| unlisted(scope, base, is_instantiable));
        Some(Conflict { diagnostic: unlisted.unwrap_or(conflict.diagnostic), ..conflict })
    }
}

/// The conflict if no service file lists an implementation.
fn unimplemented(scope: Scope, api: &'static Api) -> Option<Conflict> {
    let (world, front) = (scope.world, scope.class(api.fronts[0])?);
    let is_provided = |base: &&str| {
        // A JDK or a container implements what it has outside `java`.
        let is_built_in = world.spec.may_be_provided(base) || world.roots[front.root].in_jdk;
        (is_built_in && !base.starts_with("java/"))
            || providers(world, scope.from, base).iter().any(|provider| provider.item.is_some())
    };
    if api.bases.iter().any(is_provided) {
        return None;
    }
    let fix = match api.usual {
        Usual::Library([group, name, line]) => {
            format!("Add one, such as {group}:{name} ({line}), with its dependencies.")
        }
        Usual::OfTheDatabase => "Add the one for your database.".to_owned(),
    };
    let diagnostic = scope
        .diagnostic(format!("The program needs {}, and has none", api.needs), file_of(api.bases[0]))
        .caused_by(Cause::Missing)
        .with([Row::root("API", world, front.root)])
        .blaming([front.root])
        .wanting(api.usual_library())
        .fixed_by(fix);
    Some(scope.conflict(Effect::NeedsAnImplementation(api), diagnostic))
}
