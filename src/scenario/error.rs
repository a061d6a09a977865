//! Errors in the text of a scenario.

/// A line of a scenario that cannot be compiled.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: `{text}`: {expected}")]
pub struct ScenarioError {
    pub line: usize,
    /// The text of that line.
    pub text: String,
    pub expected: Expected,
}

/// What the line should have been.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Expected {
    #[error("each line of a file must start with `|`")]
    QuotedLine,
    #[error("expected jar, folder, file, manifest, maven, module, class or interface")]
    Item,
    #[error("expected a name")]
    Name,
    #[error("expected `extends` or `implements` after the name")]
    Supertypes,
    #[error("expected a Java release, such as 17")]
    Release,
    #[error("expected a field or method as in Java, such as `void run(int)`")]
    Member,
    #[error("expected a relative path without `..`")]
    RelativePath,
    #[error("expected `maven GROUP:ARTIFACT:VERSION`")]
    Coordinates,
    #[error("expected requires, exports, opens, uses or provides")]
    Directive,
    #[error("expected the form `new a.B` or `new a.B(int)`")]
    New,
    #[error("expected the form `call static a.B: void run(int)`")]
    MemberUse,
    #[error("expected the form `lambda a.B.run`")]
    Lambda,
    #[error("expected the form `pass a.B as a.C`")]
    Pass,
    #[error("expected new, cast, call, get, set, load, service, lambda, pass, if or try")]
    Statement,
    #[error("expected `if always`, `if never` or `if a.B.flag`")]
    Condition,
    #[error("nested deeper than the limit of {0}")]
    DepthWithin(usize),
    /// Files that can be written to a zip. Holds the zip writer's message.
    #[error("{0}")]
    Archivable(String),
}
