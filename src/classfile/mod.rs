//! Reads a class file in place: its declarations, its instructions, and what they name.
//!
//! Nothing here outlives the bytes. `facts` copies out the little that is kept.

mod annotations;
mod assignments;
mod body;
mod bytes;
mod class;
pub mod descriptor;
mod details;
pub mod disassembly;
mod flags;
mod guards;
mod lookups;
mod module_info;
mod opcode;
mod operands;
mod pool;
mod sites;
#[cfg(test)]
mod tests;
mod usage;

pub use annotations::annotation_sites;
pub use assignments::{Receiver, assignments};
pub use bytes::Malformed;
pub use class::{ClassFile, parse};
pub use details::MethodDetails;
pub use flags::Flags;
pub use lookups::{Lookups, Mention};
pub use module_info::parse_module;
pub use pool::{Constant, MemberConstant, class_constants, decode, integer_constants};
pub use sites::code_sites;
pub use usage::{Dispatch, Guards, Site, Target, Usage};

/// A class file's major version is its Java release plus this.
pub const MAJOR_OFFSET: u16 = 44;
