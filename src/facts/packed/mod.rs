//! One source's facts as a capture stores them: part of formats 1 and 2.
//!
//! A class becomes numbers that are dealt out to columns, since like deflates well beside like. A name, a signature
//! or a reference is 0 where it first occurs, and is then spelled out; later it is its rank among its kind, from 1.
//! `pack` and `unpack` go through a source in the same order, which is all that gives the numbers a meaning.

mod pack;
mod unpack;

pub use pack::{Depth, pack};
pub use unpack::Unpacked;

use super::artifact::Artifact;
use super::code::Defect;
use super::pom::{Dependency, Need, Pom};
use super::shape::ClassError;
use crate::classfile::Malformed;
use crate::facts::MemberId;
use crate::model::Requirement;
use crate::source::stored::{Stored, choice, record};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct Columns {
    class_names: Vec<String>,
    member_name_texts: Vec<String>,
    descriptor_texts: Vec<String>,
    classes: Vec<u32>,
    member_names: Vec<u32>,
    descriptors: Vec<u32>,
    signatures: Vec<u32>,
    references: Vec<u32>,
    /// For a new reference: twice its usage's number, plus one if it has a member.
    usages: Vec<u32>,
    /// Four times its guards, plus one of the three kinds of use.
    uses: Vec<u32>,
    /// Methods of the class itself.
    methods: Vec<u32>,
    /// Of a class, its version and flags. Of a member, its flags.
    flags: Vec<u32>,
    /// What each entry is, and the length of each list.
    counts: Vec<u32>,
    errors: Vec<<ClassError as Stored>::Form>,
    defects: Vec<<Option<Defect> as Stored>::Form>,
    poms: <Vec<Pom> as Stored>::Form,
    requires: <Vec<Requirement> as Stored>::Form,
}

const NEW: u32 = 0;

const NO_CLASS: u32 = 0;
const BROKEN_CLASS: u32 = 1;
const SHAPE_ALONE: u32 = 2;
const SHAPE_AND_CODE: u32 = 3;

const REFERENCE: u32 = 0;
const DIRECT_OWN_CALL: u32 = 1;
const VIRTUAL_OWN_CALL: u32 = 2;

choice!(Malformed { Magic(magic: u32), Truncated, Invalid(what: &'static str) });
choice!(ClassError { Unreadable(cause: String), Malformed(malformed: Malformed, major: Option<u16>) });
choice!(Defect { Instructions(member: MemberId, malformed: Malformed), Annotations(malformed: Malformed) });
crate::source::stored::converted! {
    <> MemberId as u32: |id| id.raw(), MemberId::from_raw;
}
choice!(Need { Required, Optional });
record!(Artifact { group: Option<String>, name: String, version: Option<String> });
record!(Dependency { artifact: Artifact, need: Need, exclusions: Vec<String> });
record!(Pom { artifact: Artifact, dependencies: Vec<Dependency> });
record!(Requirement { name: String, transitive: bool, optional: bool });
