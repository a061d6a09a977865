//! What each kind of fit is worth. Fame and length then move a name by less than 8,000 either way.

pub const WHOLE_NAME: i32 = 130_000;
pub const SIMPLE_NAME: i32 = 96_000;
/// A jar, by the whole name of its library or with some of its version.
pub const JAR_NAME: i32 = 94_000;
/// Each of several words matched.
pub const WORDS: i32 = 90_000;
/// The whole simple name, with a typo.
pub const MISTYPED_NAME: i32 = 84_000;
pub const PREFIX: i32 = 80_000;
/// Below this score, other interpretations of the query are tried too.
pub const GOOD: i32 = 79_000;
pub const HUMPS: i32 = 78_000;
/// A jar, by some words of its name.
pub const JAR_WORDS: i32 = 68_000;
pub const MISTYPED_PREFIX: i32 = 66_000;
pub const LATER_HUMPS: i32 = 60_000;
pub const INSIDE: i32 = 45_000;
pub const IN_PATH: i32 = 40_000;
pub const SCATTERED: i32 = 25_000;
pub const LOOSE: i32 = 10_000;

/// Added where a name is given by all its package's initials.
pub const ALL_INITIALS: i32 = 8_000;

// The rest are taken off.
pub const VIA_PACKAGE: i32 = 3_000;
pub const PER_SKIPPED_WORD: i32 = 900;
pub const PER_TYPO: i32 = 7_000;
pub const OTHER_CASE: i32 = 200;
pub const NESTED: i32 = 9_000;
pub const ANONYMOUS: i32 = 45_000;
pub const WITHOUT_MEMBER: i32 = 10_000;
pub const RUN_TOGETHER: i32 = 15_000;
pub const TAKEN_APART: i32 = 15_000;
