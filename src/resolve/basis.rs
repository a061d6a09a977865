//! What an answer rests on.

/// What an answer rests on, the most reliable first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The JVM has loaded this class, as its memory or its class-load log shows.
    Observed,
    /// Derived from a model of the class loaders that is tested against the real program.
    Model,
    /// The class loaders are not known. Such an answer has candidates, and never a winner, an error or a fix.
    Unknown,
}
