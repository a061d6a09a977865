//! Why what a start script does is uncertain. It holds none of the script's text, which may be secret.

use crate::model::{Notice, NoticeDetail, NoticeKind, ScriptLine};
use std::path::PathBuf;

impl ScriptLine {
    pub fn whole(script: impl Into<PathBuf>) -> Self {
        Self { script: script.into(), line: 0 }
    }

    pub fn doubt(self, cause: ScriptCause) -> Notice {
        NoticeKind::file(&self.script).doubt(NoticeDetail::Script(self, cause.to_string()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ScriptCause {
    /// A variable by its name, or a part of the `java` command.
    #[error("cannot tell {0} without running it; --pid shows the result")]
    UnknownValue(&'static str),
    #[error("{0} is not evaluated, and may change the java command; --pid shows the result")]
    Unsupported(&'static str),
    #[error("it reads another script, which is not found here; --pid shows the result")]
    MissingScript,
    #[error("it may change files that the JVM reads; --pid shows the result")]
    ChangesFiles,
    #[error("it starts this JVM, and others before it or under other conditions")]
    SeveralJvms,
    #[error("it exits here with these files and variables; the answers assume that it goes on")]
    Exits,
    #[error("Windows does not run it, so its settings are left out; a capture from the server has them")]
    NotForWindows,
    #[error("it names files that are not here, or whose names have another letter case")]
    OtherLetterCase,
    #[error("it cannot be read")]
    Unreadable,
    #[error("its syntax is not understood")]
    Syntax,
    #[error("it has Windows line endings (CR LF), which a shell reads as part of each command; convert them to LF")]
    CarriageReturns,
    #[error("it starts with a byte order mark, which a shell reads as part of the first command; remove it")]
    ByteOrderMark,
    #[error("it is nested deeper than the limit, and is not evaluated further")]
    TooDeep,
    #[error("it expands past the limit on steps and size, and is not evaluated further")]
    TooLarge,
    #[error("no java command that uses these jars is found in it, so its class path is not known")]
    NoJvm,
}
