//! The words and the JSON for each result, shared by the commands and the explorer.

pub mod code;
mod lookup;
mod output;
mod problems;
mod target;
mod teaching;

pub use crate::analysis::wording::{self, count, grouped, some_of};
pub use lookup::{
    class, contents, diff, frameworks, launch, loader_code, picture, search, steps, syntax, verify, walk,
};
pub use output::svg;
pub use output::text::{Line, Tone, ascii_for};
pub use output::user_error::UserError;
pub use output::{annotation, java, json, markdown, progress, prose, text};
pub use problems::{advice, changes, checks, compare, diagnostic, duplicates, explain, findings, ticket, verdict};
pub use target::unused;
pub use target::{coverage, inventory, loaded, observed, processes, tree, uses, which_library};
pub use teaching::{handout, lesson, listing, slides};
