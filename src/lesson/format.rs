//! The TOML of a lesson file. `docs/lessons.md` explains each key.

use serde::{Deserialize, Serialize};
use std::ops::Not;
use toml::Spanned;

/// The current format. Each format only added keys to the one before, so older files need no conversion.
pub const FORMAT: u32 = 3;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    /// Checked by `parse_versioned_toml`.
    pub format: u32,
    pub title: String,
    #[serde(default = "default_java")]
    pub java: u16,
    pub target: String,
    pub files: Spanned<String>,
    #[serde(default, rename = "step")]
    pub steps: Vec<Spanned<StepFile>>,
}

fn default_java() -> u16 {
    17
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct StepFile {
    pub say: String,
    pub ask: Option<String>,
    pub from: Option<String>,
    pub versus: Option<String>,
    pub cast: Option<String>,
    pub question: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    pub answer: Option<String>,
    pub why: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub check: bool,
    pub expect: Option<String>,
    pub java: Option<u16>,
    pub target: Option<String>,
    pub files: Option<Spanned<String>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub forget: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub first: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flip: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<String>,
    pub picture: Option<bool>,
    pub thread: Option<String>,
    pub context: Option<String>,
    pub figure: Option<String>,
    pub code: Option<String>,
    pub lit: Option<String>,
    pub prints: Option<String>,
    pub throws: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub sandbox: bool,
}
