//! The code of classes: as a listing, beside another copy's, as the changes of a patch, and as search results.

mod alignment;
pub mod comparison;
mod declarations;
pub mod grep;
pub mod listing;
pub mod members;
mod operands;
pub mod patch;
pub mod records;
mod rows;
