//! The severity of a broken reference, from three facts: what is wrong, how surely the code runs, and how much the
//! calling jar needs what it refers to. `evidence` establishes the facts, and `docs/rules.md` is the user's view.

use super::evidence::{Rule, SHADOWED_COPY, VERSION_CHECK};

/// Worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// A copy that works is on the class path too, and is or can be shadowed.
    Shadowed,
    /// The library is present in a binary-incompatible version, or a class file is damaged.
    Incompatible,
    /// The class is not on the class path.
    Missing,
    /// The code was written for another JDK. Libraries test for that in ways that the analysis cannot follow.
    OtherJdk,
}

/// How surely the JVM executes a reference, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// Reachable from an entry point with no branch on the way.
    Certain,
    /// Reachable from an entry point by calls or reflection.
    Reached,
    /// Reachable only past a flag or handler, which is too many calls away to be meant for this reference.
    Remote,
    /// No entry point is known, and it is reachable from a jar that nothing refers to.
    Guessed,
    /// Closely behind a flag or a feature test.
    Gated,
    Unreached,
    /// A handler catches the error and continues.
    Caught,
}

/// How much the calling jar needs what it refers to, going by what it declares and how it uses it. Most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declared {
    /// The caller is the application's own code.
    Own,
    Required,
    /// Required by a manifest or module descriptor, which a tool may have generated from the code.
    Imported,
    /// Not declared, but probably required.
    Implied,
    /// There is no sign either way.
    Silent,
    /// Probably optional.
    Doubtful,
    Optional,
}

/// The facts that decide the severity of one broken reference.
#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    pub gap: Gap,
    pub exposure: Exposure,
    pub declared: Declared,
    /// The rule that gave `declared`.
    pub(super) rule: &'static Rule,
    /// What `declared` would be without the rules that judge by a name.
    pub(super) declared_without_names: Declared,
    /// True if the only guards on the way are calls that are taken for feature tests because of their names.
    pub(super) is_guarded_by_name: bool,
}

/// A severity, with what decided it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    pub severity: Severity,
    /// A name that `docs/rules.md` lists.
    pub rule: &'static str,
    /// For the user: in lower case, with no full stop.
    pub reason: String,
}

/// The rule name and reason for a guard that is recognised only by its name.
pub(super) const GUARD_NAME: (&str, &str) =
    ("guard-name", "the code is reachable, and only the name of a method (such as isAvailable) suggests a guard");

impl Exposure {
    /// The rule name that a finding gets if this decides its severity, and the reason.
    pub(super) fn rule(self) -> (&'static str, &'static str) {
        match self {
            Self::Certain => ("always-runs", "the code runs on every start, with no branch on the way"),
            Self::Reached => ("reachable", "the code is reachable from an entry point"),
            Self::Remote => ("distant-guard", "the code is reachable, but only past a distant flag or error handler"),
            Self::Guessed => ("no-entry-point", "no entry point is known, so the code may or may not run"),
            Self::Gated => ("feature-test", "the code runs only behind a flag or a feature test"),
            Self::Unreached => ("unreachable", "no call path from an entry point was found"),
            Self::Caught => ("caught", "a handler catches the error and continues"),
        }
    }
}

#[rustfmt::skip]
pub(super) fn severity(gap: Gap, exposure: Exposure, declared: Declared) -> Severity {
    use {Declared::*, Exposure::*, Gap::*, Severity::*};
    match (gap, exposure, declared) {
        (_,            Caught,    _)                     => Note,
        (_,            Certain,   _)                     => Error,   // it fails, whatever is declared

        (Shadowed,     Unreached, _)                     => Warning, // reflection may still reach it
        (Shadowed,     _,         _)                     => Error,   // nobody shadows a working copy on purpose

        (Missing,      _,         Optional)              => Note,
        (_,            Unreached, Own)                   => Warning, // it was written to be called from somewhere
        (_,            _,         Own)                   => Error,
        (Incompatible, Unreached, Required)              => Warning, // the versions are known to disagree
        (_,            Unreached, _)                     => Note,

        (OtherJdk,     Reached,   _)                     => Warning, // it may be behind a test of the Java version
        (OtherJdk,     _,         _)                     => Note,

        (_,            Reached,   Doubtful | Optional)   => Warning,
        (_,            Reached,   _)                     => Error,
        (_,            Remote,    Required)              => Error,   // the guard is not about this library
        (Incompatible, Remote,    Implied)               => Error,   // nor about its version
        (_,            Guessed,   Required | Imported)   => Error,   // whatever starts, that jar is incomplete
        (_,            Gated,     Required)              => Warning, // a setting decides
        (_,            Remote,    Implied)               => Warning,
        (Incompatible, _,         _)                     => Warning,
        (Missing,      _,         _)                     => Note,
    }
}

impl Evidence {
    pub(super) fn by_rule(rule: &'static Rule, gap: Gap, exposure: Exposure) -> Self {
        let declared = rule.declared;
        Self { gap, exposure, declared, rule, declared_without_names: declared, is_guarded_by_name: false }
    }

    /// For a library's own check of another library's version, which throws when its class is initialized.
    pub fn of_version_check(has_shadowed_copy: bool, exposure: Exposure) -> Self {
        match has_shadowed_copy {
            true => Self::by_rule(&SHADOWED_COPY, Gap::Shadowed, exposure),
            false => Self::by_rule(&VERSION_CHECK, Gap::Incompatible, exposure),
        }
    }

    /// A name is weak evidence, so it never lowers a reachable reference below a warning.
    pub fn severity(self) -> Severity {
        let with_names = severity(self.gap, self.exposure, self.declared);
        if self.is_lowered_by_a_name() { with_names.min(Severity::Warning) } else { with_names }
    }

    fn is_lowered_by_a_name(self) -> bool {
        let exposure = if self.is_guarded_by_name { self.exposure.min(Exposure::Reached) } else { self.exposure };
        let without_names = severity(self.gap, exposure, self.declared_without_names);
        exposure <= Exposure::Reached && without_names < severity(self.gap, self.exposure, self.declared)
    }

    /// The rule is the exposure's if plainly reachable code would get another severity, and otherwise the jar's.
    pub fn verdict(self) -> Verdict {
        let is_by_name = self.is_lowered_by_a_name();
        let is_by_guard_name = is_by_name && self.is_guarded_by_name;
        let is_by_exposure = !is_by_name && self.severity() != severity(self.gap, Exposure::Reached, self.declared);
        let (exposure_rule, how_it_runs) = if is_by_guard_name { GUARD_NAME } else { self.exposure.rule() };
        let rule = if is_by_guard_name || is_by_exposure { exposure_rule } else { self.rule.name };
        let reason = match self.exposure {
            Exposure::Certain | Exposure::Caught if is_by_exposure => how_it_runs.to_owned(),
            _ => format!("{how_it_runs}; {}", self.rule.reason),
        };
        Verdict { severity: self.severity(), rule, reason }
    }
}

#[test]
fn an_error_is_reachable_unguarded_and_not_declared_optional() {
    use {Declared::*, Exposure::*, Gap::*, Severity::*};
    for (gap, exposure, declared, expected, why) in [
        (Missing, Reached, Required, Error, "a deleted dependency"),
        (Missing, Reached, Silent, Error, "a jar with no POM is not excused"),
        (Missing, Reached, Optional, Note, "an optional feature"),
        (Missing, Certain, Optional, Error, "main always uses that feature"),
        (Missing, Caught, Own, Note, "a handler continues"),
        (Missing, Remote, Required, Error, "a handler around the whole command excuses no deleted dependency"),
        (Missing, Gated, Silent, Note, "behind a feature flag"),
        (Missing, Unreached, Required, Note, "an excluded dependency that nothing needs"),
        (Missing, Unreached, Own, Warning, "own code that only reflection can reach"),
        (Missing, Reached, Doubtful, Warning, "an adapter for some other library"),
        (Missing, Guessed, Required, Error, "a folder of jars without a dependency"),
        (Incompatible, Reached, Optional, Warning, "an optional library is present, in another version"),
        (Incompatible, Gated, Required, Warning, "the flag may be a test of the version"),
        (Incompatible, Remote, Implied, Error, "the flag is too far away to be a test of the version"),
        (Missing, Remote, Implied, Warning, "a jar with no POM may need what several of its classes use"),
        (Shadowed, Gated, Optional, Error, "the working copy is shadowed"),
        (OtherJdk, Reached, Silent, Warning, "a library may test the Java version first"),
    ] {
        assert_eq!(severity(gap, exposure, declared), expected, "{why}");
    }
}
