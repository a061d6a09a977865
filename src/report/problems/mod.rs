//! Diagnostics, as `check`, `explain`, `dups` and `compare` show them.

pub mod advice;
pub mod changes;
pub mod checks;
pub mod compare;
pub mod diagnostic;
pub mod duplicates;
pub mod explain;
pub mod findings;
pub mod ticket;
pub mod verdict;
