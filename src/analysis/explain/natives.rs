//! Why a native library does not load.

use super::case::{Case, live_copies};
use super::jdk_changes::calling_method;
use crate::analysis::check::checks::native_library::files::{
    Builds, add_classifier, by_header, classifier, loaded_twice, native_libraries, platform_of_the_jdk, wrong_platform,
};
use crate::analysis::check::checks::native_library::has_native_methods;
use crate::analysis::diagnosis::Cause;
use crate::analysis::diagnostic::{Diagnostic, Row};
use crate::analysis::fix::Fix;
use crate::analysis::wording::label;
use crate::link::live_classes;
use crate::logs::{NativeFailure, NativeProblem};
use crate::model::name::dotted;
use crate::model::platform::{Platform, library_stem};
use crate::world::RootId;

/// `None` if a jar has a build that should load.
pub fn diagnose(case: &Case, problem: &NativeProblem) -> Option<Diagnostic> {
    let (world, library) = (case.world, problem.library.as_str());
    // The log may come from another machine than this JDK's.
    let jvm = problem.platform.or(platform_of_the_jdk(world));
    let (title, rule, reason, fix): (String, _, _, Fix) = match &problem.failure {
        NativeFailure::InAnotherLoader => return Some(in_another_loader(case)),
        NativeFailure::Needs(needed) => (
            format!("The native library {library} needs {needed}"),
            "system-library",
            "the library was found, and the operating system lacks what it depends on",
            format!("Install {needed}, or use a base image that has it. Alpine has musl in place of glibc.").into(),
        ),
        NativeFailure::NotExecutable => (
            format!("The native library {library} is in a folder that allows no execution"),
            "noexec",
            "the system refused to map the file, as it does on a file system mounted noexec",
            "Set -Djava.io.tmpdir to a folder that is not mounted noexec.".into(),
        ),
        _ if let Some((library, builds)) = builds_of(case, problem) => {
            let fits = builds.iter().any(|(_, platform)| platform.may_be(jvm));
            return (!fits).then(|| wrong_platform(world, case.from, &library, &builds, jvm));
        }
        NativeFailure::OtherProcessor => (
            format!("The native library {library} is not built for {jvm}"),
            "other-platform",
            "the file that was found is for another processor, and is in no jar",
            format!("Install the build of {library} for {jvm}.").into(),
        ),
        NativeFailure::Unbound(method) => (
            format!(
                "No native library implements {}.{}",
                dotted(method.owner.as_deref().unwrap_or_default()),
                method.name
            ),
            "not-bound",
            "the library was not loaded, or is of another version than its Java classes",
            "Load the library before the call, in the version that belongs to this jar.".into(),
        ),
        NativeFailure::NotFound => (
            format!("No jar has the native library {library}").trim_end().to_owned(),
            "not-found",
            "no jar has the library, and the JVM did not find it in java.library.path",
            add_it(case, library, jvm),
        ),
    };
    Some(symptom(case, title).decided_by(rule, reason).blaming(binding(case, library)).fixed_by(fix))
}

fn symptom(case: &Case, title: String) -> Diagnostic {
    let needed_by = calling_method(case).map(|place| Row::code("Loaded by", case.world, place));
    Diagnostic::new(case.from, title).caused_by(Cause::NativeLibrary).with(needed_by)
}

/// The builds of the library that the message names. If it names none, those that go by the name of the caller's jar.
fn builds_of(case: &Case, problem: &NativeProblem) -> Option<(String, Builds)> {
    let world = case.world;
    let name = |root| &world.identity(root).artifact.name;
    let of_caller = binding(case, "").map(name).filter(|_| problem.library.is_empty());
    let mut libraries = native_libraries(world, case.from).into_iter();
    let (library, builds) =
        libraries.find(|(library, builds)| *library == problem.library || Some(name(builds[0].0.root)) == of_caller)?;
    Some((library, builds.into_iter().map(|build| by_header(world, build)).collect()))
}

/// The jar with the library's Java side: one that is named like it, or else that of the innermost frame. A helper
/// that only loads libraries has no native methods, and is passed over.
fn binding(case: &Case, library: &str) -> Option<RootId> {
    let world = case.world;
    let has_natives =
        |&root: &RootId| live_classes(world, &[root]).into_iter().any(|class| has_native_methods(world, class));
    let ends = |name: &str| (name.split('_').next().map(str::to_owned), name.rsplit('_').next().map(str::to_owned));
    let is_named_alike = |&root: &RootId| ends(&library_stem(&world.identity(root).artifact.name)) == ends(library);
    let named = world.application_roots(&[case.from]).into_iter().filter(is_named_alike);
    let mut in_frames: Vec<RootId> = case
        .frames
        .iter()
        .filter(|placed| !placed.is_in_jdk(world))
        .filter_map(|placed| Some(placed.item?.root))
        .collect();
    in_frames.dedup();
    named.chain(in_frames).find(has_natives).or(case.caller.map(|caller| caller.root))
}

fn add_it(case: &Case, library: &str, jvm: Platform) -> Fix {
    let (world, root) = (case.world, binding(case, library));
    match root.and_then(|root| Some((root, classifier(world, root, jvm)?))) {
        Some((root, classifier)) => add_classifier(
            world,
            root,
            &world.identity(root).artifact.name.replace("-classes-", "-native-"),
            classifier,
        ),
        None => format!(
            "Add the jar with the native code of {} for {jvm}, which often has a classifier. If there is none, install \
             the library and name its folder in -Djava.library.path.",
            root.map_or("that library", |root| label(world, root))
        )
        .into(),
    }
}

fn in_another_loader(case: &Case) -> Diagnostic {
    let world = case.world;
    let copies = case.caller.map(|caller| live_copies(world, world.class_name(caller))).unwrap_or_default();
    if copies.len() > 1 {
        return loaded_twice(world, &copies);
    }
    let jar = case.caller.map_or("the jar that loads it", |caller| world.label(caller));
    symptom(case, "Another class loader has already loaded the native library".into())
        .decided_by("two-loaders", "a native library can belong to only one class loader")
        .row("Why", "the other may be that of an earlier deployment, which keeps the library until it is collected")
        .blaming(case.caller.map(|caller| caller.root))
        .fixed_by(format!(
            "Restart the JVM. To prevent it, move {jar} to a class loader that is shared and never replaced."
        ))
}
