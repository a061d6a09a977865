//! Errors that a later JDK throws at code which works on an earlier one.

use super::case::Case;
use crate::analysis::check::checks::jdk_change::Change;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::link::CodeLocation;
use crate::logs::{Encapsulation, LoggedProblem};
use crate::model::Module;
use crate::model::jdk_changes::{DISABLED, URL_CLASS_LOADER};

pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    let thrown = case.trace.innermost();
    let change = match &case.trace.problem {
        Some(LoggedProblem::Cast { object, target })
            if object.ends_with("ClassLoaders$AppClassLoader") && target.ends_with(URL_CLASS_LOADER) =>
        {
            Change::SystemLoaderCast
        }
        _ if thrown.quoted().contains("UnsupportedOperationException") => {
            let top = thrown.frames.first()?;
            Change::Call(DISABLED.iter().find(|call| call.class == top.class && call.method == top.method)?)
        }
        _ => return None,
    };
    Some(change.diagnostic(case.world, case.from, calling_method(case)))
}

/// The method of the innermost frame that is on the class path. Of several overloads, any will do for its name.
pub fn calling_method(case: &Case) -> Option<CodeLocation> {
    let class = case.caller?;
    let frame = &case.frames.iter().find(|placed| placed.item == Some(class))?.frame;
    let members = case.world.class(class).into_iter().flat_map(|class| &class.members);
    let method =
        members.map(|member| member.signature).find(|member| member.is_method() && member.name() == frame.method);
    Some(CodeLocation { class, method })
}

/// Reflection into a package that its module keeps closed. The message has all that the option needs.
pub fn encapsulated(case: &Case, closed: &Encapsulation) -> Diagnostic {
    let Encapsulation { module, package, reader, needs_opening } = closed;
    let (verb, option, header) = match needs_opening {
        true => ("open", "--add-opens", "Add-Opens"),
        false => ("export", "--add-exports", "Add-Exports"),
    };
    let option = format!("{option} {module}/{package}={}", reader.as_deref().unwrap_or(Module::UNNAMED));
    let library = case.caller.filter(|caller| case.world.identity(caller.root).artifact.version.is_some());
    let upgrade = library.map(|caller| format!(" A later version of {} may not need it.", case.world.label(caller)));
    let mut fix = Fix::from(format!("Run with `{option}`.{}", upgrade.unwrap_or_default()));
    if reader.is_none() {
        fix.how.push(Row::new(
            "Or",
            format!("put `{header}: {module}/{package}` in the manifest of the jar that -jar starts"),
        ));
    }
    Diagnostic::new(case.from, format!("{module} does not {verb} {package}"))
        .caused_by(Cause::JdkChange)
        .decided_by("strong-encapsulation", "reflection cannot enter a package that its module keeps closed")
        .with(calling_method(case).map(|place| Row::code("Used by", case.world, place)))
        .blaming(case.caller.map(|caller| caller.root))
        .fixed_by(fix.in_builds(
            format!("for tests, <argLine>{option}</argLine>"),
            format!("jvmArgs '{}'", option.replace(' ', "=")),
        ))
}
