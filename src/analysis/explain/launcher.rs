//! A JVM that gave up before `main`.

use super::case::Case;
use crate::analysis::check::checks::launch;
use crate::analysis::diagnosis;
use crate::analysis::diagnostic::Diagnostic;
use crate::logs::{JavaError, Trace};

pub fn is_the_launchers(trace: &Trace) -> bool {
    use JavaError::{Launcher, LayerInstantiation, ModuleFind, ModuleResolution};
    matches!(trace.error, Some(Launcher | LayerInstantiation | ModuleFind | ModuleResolution))
}

pub fn diagnose(case: &Case) -> Option<Diagnostic> {
    launch::first_failure(case.world, case.initiator)
}

pub fn split_package(case: &Case, package: &str, modules: &[String; 2]) -> Option<Diagnostic> {
    diagnosis::split_package(case.world, package, modules)
}
