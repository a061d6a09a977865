//! A class that is found but does not fit, where no other copy would do better.

use super::{Cause, Search, missing};
use crate::analysis::dependencies::{Mismatch, Older};
use crate::analysis::diagnostic::Diagnostic;
use crate::analysis::fix::Fix;
use crate::analysis::upgrade;
use crate::analysis::wording::label;
use crate::model::Name;
use crate::model::name::{dotted, package_of};
use crate::resolve::{Failure, FailureKind, is_accessible};
use crate::world::{Item, RootId, World};

/// `culprit` is binary incompatible with what `caller` was compiled against.
pub fn wrong_version(world: &World, symptom: Diagnostic, culprit: Item, caller: Option<Item>) -> Diagnostic {
    let user = caller.map(|caller| caller.root);
    let symptom = symptom.shown_by(Name::class(world.class_name(culprit)));
    if !world.roots[culprit.root].in_jdk {
        return of_library(world, symptom, culprit.root, user);
    }
    let jar = user.map_or("the calling code", |user| label(world, user));
    let is_encapsulated = caller.is_some_and(|caller| !is_accessible(world, caller, culprit));
    let fix = match world.module_of(culprit.root) {
        Some(module) if is_encapsulated => {
            let reader = user.and_then(|user| world.module_of(user)).map_or("ALL-UNNAMED", |module| &module.name);
            let package = dotted(package_of(world.class_name(culprit)));
            format!("Upgrade {jar}, or run with --add-exports {}/{package}={reader}.", module.name)
        }
        _ => format!("Use a version of {jar} that supports this JDK, or run on the JDK that it was built for."),
    };
    symptom.caused_by(Cause::WrongVersion).blaming(user.into_iter().chain([culprit.root])).fixed_by(fix)
}

/// The library in `root` is not in the version that `user` needs.
pub(super) fn of_library(world: &World, symptom: Diagnostic, root: RootId, user: Option<RootId>) -> Diagnostic {
    let symptom = symptom.caused_by(Cause::WrongVersion);
    let Some(user) = user.filter(|&user| user != root) else {
        return symptom.blaming([root]).fixed_by(Fix::change_version(world, root, user, None));
    };
    let mismatch = Mismatch::of(world, root, user);
    if world.roots[root].root.is_platform && !world.roots[user].root.is_platform {
        let fix = Fix::adapt_to_platform(world, root, Some(user), root);
        return symptom.wanting(mismatch.needed).blaming([root, user]).fixed_by(fix);
    }
    of_mismatch(world, symptom, &mismatch)
}

fn of_mismatch(world: &World, symptom: Diagnostic, mismatch: &Mismatch) -> Diagnostic {
    symptom.wanting(mismatch.target(world)).blaming(mismatch.by_fault(world)).fixed_by(upgrade::fix(world, mismatch))
}

/// A class in `user` lacks a method that its supertype `api` declares. Most often `user` is the older.
pub(super) fn unimplemented(world: &World, symptom: Diagnostic, api: Item, user: RootId) -> Diagnostic {
    let symptom = symptom.caused_by(Cause::WrongVersion).shown_by(Name::class(world.class_name(api)));
    let mismatch = Mismatch::of(world, api.root, user);
    match mismatch.target(world) {
        Some(_) if mismatch.user_has_to_change(world) => of_mismatch(world, symptom, &mismatch),
        Some(_) if mismatch.older == Older::Library => of_library(world, symptom, api.root, Some(user)),
        _ => symptom.blaming([user, api.root]).fixed_by(Fix::build_against(world, user, api.root)),
    }
}

/// For a class that is found and cannot be defined.
pub fn of_failure(world: &World, symptom: Diagnostic, failure: &Failure, search: Search) -> Diagnostic {
    let (class, jar) = (failure.class, world.label(failure.class));
    let (cause, fix) = match (&failure.kind, failure.kind.supertype()) {
        (FailureKind::MissingSupertype(name), _) => {
            let symptom = Diagnostic { from: world.loader_of(class), ..symptom };
            return missing(world, symptom, &Name::class(name.as_str()), Some(class), search);
        }
        (_, Some(supertype)) => return wrong_version(world, symptom, supertype, Some(class)),
        (&FailureKind::TooNew(needs), _) => (Cause::TooNew, Fix::newer_java(world, class.root, needs, world.release())),
        (&FailureKind::Preview(release), _) => {
            (Cause::TooNew, format!("Run on Java {release} with --enable-preview, or rebuild {jar}.").into())
        }
        (FailureKind::StaleSignature | FailureKind::AlteredSinceSigning, _) => {
            let fix = format!("Restore the original {jar}, or delete its META-INF/*.SF, *.RSA and *.DSA files.");
            let fix = Fix::from(fix).in_builds(
                "in a fat jar, a Shade <filter> for *:* that excludes those files",
                "in a fat jar, exclude 'META-INF/*.SF', 'META-INF/*.RSA', 'META-INF/*.DSA'",
            );
            (Cause::BrokenClass, fix)
        }
        (&FailureKind::WrongName(declared), _) => {
            let (name, path) = (dotted(declared.as_str()), declared.as_str());
            let fix = format!("Load it as {name}, from the class path entry under which it is {path}.class.");
            (Cause::BrokenClass, fix.into())
        }
        (FailureKind::Prohibited, _) => {
            (Cause::BrokenClass, format!("Move the class in {jar} to a package outside java.*.").into())
        }
        _ => return damaged(world, symptom, class),
    };
    symptom.caused_by(cause).shown_by(Name::class(world.class_name(class))).blaming([class.root]).fixed_by(fix)
}

pub(super) fn damaged(world: &World, symptom: Diagnostic, class: Item) -> Diagnostic {
    symptom
        .caused_by(Cause::BrokenClass)
        .shown_by(Name::class(world.class_name(class)))
        .blaming([class.root])
        .fixed_by(format!("Replace {} with an intact copy.", world.label(class)))
}
