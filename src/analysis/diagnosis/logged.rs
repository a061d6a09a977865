//! What only a log can show.

use crate::facts::ClassName;
use crate::world::Item;

#[derive(Debug, Clone)]
pub enum Logged {
    InitializerFailedEarlier,
    /// With what it threw as the log has it, if it does.
    InitializerThrew(Option<String>),
    ImpossibleCast {
        object: ClassName,
    },
    NotASubtype {
        class: Item,
        expected: ClassName,
    },
    /// The only copy was defined once more, by a loader that we do not model.
    DefinedAgain {
        class: Item,
        by: Option<String>,
    },
    /// With the class that the error names, where it is on the path.
    NotReproduced(Option<Item>),
    Unsettled {
        present: Option<Item>,
        why: Unsettled,
    },
}

/// Why the files neither explain an error nor rule it out.
#[derive(Debug, Clone)]
pub enum Unsettled {
    NoLoadingError,
    CutShort,
    UnknownLoader(String),
    /// A frame's class is in no root.
    ForeignClass(ClassName),
    /// A frame's class came from the logged file.
    OtherJar {
        class: Item,
        logged: String,
    },
    /// This copy would throw it, and no loader that we know picks it.
    OtherCopy(Item),
    /// An object's class, and the class of another library that it was cast to.
    UnrelatedTypes([Item; 2]),
    /// A field was left with a stand-in of serialization.
    Deserialized,
    /// The class loaders are not known, and any of these copies may have been loaded.
    Candidates(Vec<Item>),
    /// The answer has doubts.
    Unseen,
    NoSign,
}
