//! What a broken link is worth: the one rule that decides whether a build fails.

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
    /// A copy that works is here too, and loses or can lose.
    Shadowed,
    /// A library is here, in a version that does not fit; or a file is damaged.
    Misfit,
    /// Nothing in sight has the class.
    Absent,
    /// This JDK does not fit. Libraries test for that in ways that we cannot follow.
    OtherJdk,
}

/// How surely the JVM gets there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// From an entry point, with no branch on the way.
    Certain,
    /// From an entry point, by calls or reflection.
    Reached,
    /// From an entry point, past some flag or handler that is too far up to be about this.
    Remote,
    /// From a jar that nothing refers to, since no entry point is known.
    Guessed,
    /// Just behind a flag or a test for a feature.
    Gated,
    Unreached,
    /// A handler for this very error goes on without it.
    Caught,
}

/// What the jar that makes the reference says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declared {
    /// It is the application's own code.
    Own,
    /// Several of its classes that can run need a library that it requires, or another version of one that is here.
    Throughout,
    /// Its POM says so, it is the program's own jar, or it uses the library all over.
    Required,
    /// Its manifest or module descriptor says so, which a tool may have written from the code alone.
    Imported,
    /// It says nothing, and more than one class that can run uses the absent library, or one does not fit it.
    Implied,
    Silent,
    /// It says both, or says nothing and keeps the absent library to a few classes.
    Doubtful,
    /// It says so, or tests whether the library is there.
    Optional,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Evidence {
    pub gap: Gap,
    pub exposure: Exposure,
    pub declared: Declared,
}

impl Evidence {
    #[rustfmt::skip]
    pub fn severity(self) -> Severity {
        use {Declared::*, Exposure::*, Gap::*, Severity::*};
        match (self.gap, self.exposure, self.declared) {
            (_,        Caught,    _)                      => Note,    // the code goes on without it
            (_,        Certain,   _)                      => Error,   // whatever is declared, it happens

            (Shadowed, Unreached, _)                      => Warning, // reflection may lead there
            (Shadowed, _,         _)                      => Error,   // nobody means to hide the copy that works

            (Absent,   _,         Optional)               => Note,    // the library expects to go without
            (_,        Unreached, Own)                    => Warning, // it was written to run, from somewhere
            (_,        _,         Own)                    => Error,
            (Misfit,   Unreached, Throughout | Required)  => Warning, // the versions are known to disagree
            (_,        Unreached, _)                      => Note,    // nothing leads there

            (OtherJdk, Reached,   _)                      => Warning, // it may be behind a test of the version
            (OtherJdk, _,         _)                      => Note,

            (_,        _,         Throughout)             => Error,   // so many flags are not all about this library
            (_,        Reached,   Doubtful | Optional)    => Warning, // the files do not settle whether it is meant
            (_,        Reached,   _)                      => Error,
            (_,        Remote,    Required)               => Error,   // no guard is about this library
            (Misfit,   Remote,    Implied)                => Error,   // nor about its version
            (_,        Guessed,   Required | Imported)    => Error,   // whatever starts, that jar is incomplete
            (_,        Gated,     Required)               => Warning, // a setting decides
            (_,        Remote,    Imported | Implied)     => Warning,
            (Misfit,   _,         _)                      => Warning,
            (Absent,   _,         _)                      => Note,    // the usual loose end
        }
    }
}

#[test]
fn an_error_is_reached_unguarded_and_not_declared_optional() {
    use {Declared::*, Exposure::*, Gap::*, Severity::*};
    for (gap, exposure, declared, expected, why) in [
        (Absent, Reached, Required, Error, "a deleted dependency"),
        (Absent, Reached, Silent, Error, "a jar with no POM is not excused"),
        (Absent, Reached, Optional, Note, "an optional feature"),
        (Absent, Certain, Optional, Error, "main uses that feature for sure"),
        (Absent, Caught, Own, Note, "a handler goes on"),
        (Absent, Remote, Required, Error, "a handler around the whole command excuses no deleted dependency"),
        (Absent, Gated, Silent, Note, "behind a feature flag"),
        (Absent, Unreached, Required, Note, "an excluded dependency that nothing needs"),
        (Absent, Unreached, Own, Warning, "own code that only reflection can reach"),
        (Absent, Reached, Doubtful, Warning, "an adapter for some other library"),
        (Absent, Guessed, Required, Error, "a folder of jars without a dependency"),
        (Misfit, Reached, Optional, Warning, "an optional library is here, in another version"),
        (Misfit, Gated, Required, Warning, "the flag may be a test of the version"),
        (Misfit, Gated, Throughout, Error, "but not in so many classes"),
        (Misfit, Remote, Implied, Error, "the flag is too far up to be a test of the version"),
        (Absent, Gated, Throughout, Error, "a required library is used behind many flags"),
        (Absent, Remote, Implied, Warning, "a jar with no POM may need what several of its classes use"),
        (Shadowed, Gated, Optional, Error, "the working copy is hidden"),
        (OtherJdk, Reached, Silent, Warning, "a library may test the Java version first"),
    ] {
        assert_eq!(Evidence { gap, exposure, declared }.severity(), expected, "{why}");
    }
}
