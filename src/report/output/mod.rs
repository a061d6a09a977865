//! How results are written: styled lines, Markdown, JSON, CI annotations and errors.

pub mod annotation;
pub mod java;
pub mod json;
pub mod markdown;
pub mod progress;
pub mod prose;
pub mod svg;
pub mod text;
pub mod user_error;
