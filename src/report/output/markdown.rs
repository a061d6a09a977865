//! Markdown for a ticket or a pull request. Whatever comes from a file stays text.

use crate::report::{Line, Tone};

/// Prose in which nothing is markup: no link, image, tag, mention or table cell's end.
pub fn text(words: &str) -> String {
    let printable = Line::new().plain(words).text();
    let spans =
        words_of(&printable).into_iter().map(|word| if is_plain(word) { word.to_owned() } else { code_word(word) });
    spans.collect::<Vec<_>>().join(" ")
}

/// Splits at spaces, except for those in a method's parameters.
fn words_of(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    loop {
        let first = rest.split(' ').next().unwrap_or_default();
        let opens_parameters = first.find('(').is_some_and(|at| at > 0) && !first.contains(')');
        let skipped = rest.find(')').filter(|_| opens_parameters).unwrap_or(0);
        let Some(end) = rest[skipped..].find(' ').map(|at| skipped + at) else { break };
        words.push(&rest[..end]);
        rest = &rest[end + 1..];
    }
    words.push(rest);
    words
}

/// Escaping would do for CommonMark, but trackers link `@name`, `#12` and `www.a.b` afterwards, except in code.
fn is_plain(word: &str) -> bool {
    let bare = word.trim_start_matches('(').trim_end_matches([',', '.', ':', ';', '?', ')']);
    let is_a_list_mark = bare.len() < word.len() && bare.chars().all(|letter| letter.is_ascii_digit());
    let is_harmless = |letter: char| !letter.is_ascii_punctuation() || matches!(letter, '-' | '\'' | ',');
    bare.chars().all(is_harmless) && !bare.starts_with('-') && !(is_a_list_mark && word.ends_with(['.', ')']))
}

/// The sentence's punctuation stays outside.
fn code_word(word: &str) -> String {
    let bare = word.trim_end_matches([',', '.', ':', ';', '?']);
    if bare.is_empty() { code(word) } else { code(bare) + &word[bare.len()..] }
}

/// A code span, whatever backticks the name holds.
pub fn code(name: &str) -> String {
    let name = Line::new().plain(name).text();
    let fence = "`".repeat(longest_run_of_backticks(&name) + 1);
    let padding = if name.contains('`') || name.is_empty() { " " } else { "" };
    format!("{fence}{padding}{name}{padding}{fence}")
}

/// A line of ours as prose, its strong parts in bold.
pub fn line(line: &Line) -> String {
    let mut runs: Vec<(bool, String)> = Vec::new();
    for (tone, words) in &line.spans {
        let is_strong = *tone == Tone::Strong && !words.trim().is_empty();
        match runs.last_mut().filter(|(was_strong, _)| *was_strong == is_strong) {
            Some((_, run)) => run.push_str(words),
            None => runs.push((is_strong, words.clone())),
        }
    }
    // Bold that touches a neighbour's letters or backticks would be read in another way.
    let words = runs.iter().filter(|(_, run)| !run.trim().is_empty()).map(|(is_strong, run)| match is_strong {
        true => format!("**{}**", text(run.trim())),
        false => text(run.trim()),
    });
    words.fold(String::new(), |line, words| {
        let gap = if line.is_empty() || words.starts_with([':', ',']) { "" } else { " " };
        format!("{line}{gap}{words}")
    })
}

/// A fenced block that nothing inside it can close.
pub fn block(language: &str, body: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(body).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", body.trim_end_matches('\n'))
}

/// Each cell is Markdown already, made by `text`, `code` or `line`.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| {
        // A table is split at bars before code spans are read, and a backslash could disarm our own.
        let cells: Vec<String> = cells.iter().map(|cell| cell.replace("\\|", "\\ |").replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let head = format!("| {} |\n|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    head + &rows.into_iter().map(row).collect::<String>()
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_a_file_is_never_markup() {
        for (words, expected) in [
            ("guava-18.0.jar lacks it, as of 1,200 classes.", "`guava-18.0.jar` lacks it, as of 1,200 classes."),
            ("<img src=x> [a](b) @all #12", "`<img` `src=x>` `[a](b)` `@all` `#12`"),
            ("a`b\nc", "`` a`b\\nc ``"),
            ("calls a.B.run(long, int) (twice, too)", "calls `a.B.run(long, int)` (twice, too)"),
            ("- 1. x", "`-` `1`. x"),
        ] {
            assert_eq!(text(words), expected);
        }
        assert_eq!(block("text", "```\n"), "````text\n```\n````\n");
        assert_eq!(table(&["a"], [vec![code("x|y")]]), "| a |\n|---|\n| `x\\|y` |\n");
    }
}
