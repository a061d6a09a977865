//! The TOML of a lesson file. `docs/lessons.md` explains each key.

use serde::Deserialize;
use toml::Spanned;

/// The current format. It only added keys to format 1, so a format 1 file needs no conversion.
pub const FORMAT: u32 = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    /// Checked by `parse_versioned_toml`.
    #[serde(rename = "format")]
    _format: u32,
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

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub struct StepFile {
    pub say: String,
    pub ask: Option<String>,
    pub from: Option<String>,
    pub versus: Option<String>,
    pub question: Option<String>,
    pub why: Option<String>,
    pub check: bool,
    pub expect: Option<String>,
    pub java: Option<u16>,
    pub target: Option<String>,
    pub forget: bool,
    pub without: Vec<String>,
    pub first: Vec<String>,
    pub flip: Vec<String>,
    pub show: Vec<String>,
    pub thread: Option<String>,
    pub context: Option<String>,
    pub figure: Option<String>,
    pub code: Option<String>,
    pub lit: Option<String>,
    pub prints: Option<String>,
    pub throws: Option<String>,
}
