//! What a running JVM adds to the evidence on a broken reference: a loaded class outranks one that is only reachable.

use crate::analysis::check::Severity;
use crate::analysis::check::severity::{Evidence, Exposure, Verdict};
use crate::link::BrokenLink;
use crate::world::World;

/// How far the JVM has got with a reference, furthest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InJvm {
    /// It has tried to resolve the class, and failed.
    Failed,
    CallerLoaded,
    /// The caller is not loaded, or nothing was observed.
    Unseen,
}

impl InJvm {
    pub fn of(world: &World, link: &BrokenLink) -> Self {
        let Some(caller) = world.loaded_class(link.caller.class) else { return Self::Unseen };
        let mut failed = caller.resolved.iter().flat_map(|resolved| &resolved.failed);
        // The record is of the class as a whole, so it says nothing about a member that is missing.
        let has_failed = link.missing_class().is_some() && failed.any(|name| **name == *link.owner.as_str());
        if has_failed { Self::Failed } else { Self::CallerLoaded }
    }

    /// It never makes an error: a healthy JVM has loaded many classes whose broken references never run, or are caught.
    pub fn severity(self, evidence: Evidence) -> Severity {
        let is_surer_than_predicted = match self {
            Self::Failed => evidence.exposure != Exposure::Caught,
            Self::CallerLoaded => matches!(evidence.exposure, Exposure::Guessed | Exposure::Unreached),
            Self::Unseen => false,
        };
        let mut if_reachable = evidence;
        if_reachable.exposure = Exposure::Reached;
        match is_surer_than_predicted && if_reachable.severity() == Severity::Error {
            true => evidence.severity().min(Severity::Warning),
            false => evidence.severity(),
        }
    }

    pub fn verdict(self, evidence: Evidence) -> Verdict {
        let (severity, predicted) = (self.severity(evidence), evidence.verdict());
        let (rule, seen) = match self {
            _ if severity == Severity::Note => return predicted,
            Self::Unseen => return predicted,
            Self::Failed => ("failed-in-jvm", "the JVM has already tried this reference, and failed"),
            Self::CallerLoaded => ("loaded-class", "the JVM has loaded the calling class"),
        };
        Verdict { severity, rule, reason: format!("{seen}; {}", predicted.reason) }
    }
}
