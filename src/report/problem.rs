//! Why a root contributes nothing, in words.

use crate::model::ProblemCause;
use std::fmt::{Display, Formatter, Result};

impl Display for ProblemCause {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::NoSuchFile => "no such file or folder",
            Self::PermissionDenied => "permission denied",
            Self::Scanning => "scanning",
            Self::NoJars => "the folder holds no jars",
            Self::UnresolvedProperty => "an unresolved ${} property",
            Self::CompressedInArchive { launcher_aborts: true } => {
                "compressed inside the archive: this launcher aborts on it"
            }
            Self::CompressedInArchive { launcher_aborts: false } => {
                "compressed inside the archive: this launcher silently finds nothing in it"
            }
            Self::IgnoredLink => "a link, which Tomcat ignores without allowLinking=\"true\"",
            Self::EarlierNamesake => "replaced by an earlier jar of the same name",
            Self::HoldsServletApi => "Tomcat 7 drops a jar that holds the servlet or EL API",
            Self::ChangedSinceLoaded => "changed since classes were loaded from it, and the old file is gone",
            Self::DeletedSinceLoaded => "deleted since classes were loaded from it",
            Self::Worded(words) => words,
        })
    }
}
