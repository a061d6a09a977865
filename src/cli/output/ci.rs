//! Keeps text from files from being taken for a command by a CI runner, which reads both stdout and stderr.

use regex_lite::Regex;
use std::sync::LazyLock;

/// Puts a backslash in front of a `::` that starts a line, as in GitHub's `::error::`, and into inline commands.
pub fn without_commands(text: String) -> String {
    let text = without_inline_commands(text);
    if !text.contains("::") {
        return text;
    }
    let escape = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", r"\::", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(escape).collect()
}

/// Puts a backslash into `##[error]`, `##vso[` and `##teamcity[`, which count anywhere in a line.
pub fn without_inline_commands(text: String) -> String {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"#(#\w*\[)").expect("it is a valid pattern"));
    if text.contains("##") { COMMAND.replace_all(&text, r"#\$1").into_owned() } else { text }
}
