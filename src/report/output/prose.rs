//! Renders the markup of a lesson's text: `` `code` `` and `**new terms**`.

use crate::report::{Line, Tone, markdown};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Run<'a> {
    Plain(&'a str),
    Code(&'a str),
    Term(&'a str),
}

/// Splits the text at its markup. A delimiter that is never closed is plain text.
pub fn runs(mut text: &str) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    loop {
        let enclosed = |mark: &'static str| {
            let (before, rest) = text.split_once(mark)?;
            let (inside, after) = rest.split_once(mark)?;
            Some((before, if mark == "`" { Run::Code(inside) } else { Run::Term(inside) }, after))
        };
        let first = ["`", "**"].into_iter().filter_map(enclosed).min_by_key(|(before, ..)| before.len());
        let Some((before, marked, after)) = first else { break };
        runs.extend([Run::Plain(before), marked]);
        text = after;
    }
    runs.push(Run::Plain(text));
    runs
}

/// The text for a terminal, with `tone` for the words that have no markup.
pub fn line(text: &str, tone: Tone) -> Line {
    runs(text).into_iter().fold(Line::new(), |line, run| match run {
        Run::Plain(words) => line.with(tone, words),
        Run::Code(code) => line.accent(code),
        Run::Term(term) => line.with(Tone::Match, term),
    })
}

/// The text as Markdown. Everything but code and terms is escaped.
pub fn markdown(text: &str) -> String {
    let written = |run| match run {
        Run::Plain(words) => {
            // A full stop after markup cannot start a numbered list, so it needs no escape.
            let rest = words.trim_start_matches([',', '.', ':', ';', '?', ')']);
            format!("{}{}", &words[..words.len() - rest.len()], markdown::text(rest))
        }
        Run::Code(code) => markdown::code(code),
        Run::Term(term) => format!("**{}**", markdown::text(term)),
    };
    runs(text).into_iter().map(written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marks_that_are_closed_are_taken_out() {
        for (written, shown) in [
            ("a **jar** for `-cp`", "a jar for -cp"),
            ("`a ** b` and `c ** d`", "a ** b and c ** d"),
            ("lib/* and one ` alone", "lib/* and one ` alone"),
        ] {
            assert_eq!(line(written, Tone::Plain).text(), shown);
        }
    }

    #[test]
    fn markdown_keeps_our_marks_and_no_others() {
        assert_eq!(markdown("A **jar**. Is `-cp`, or <b>, it?"), "A **jar**. Is `-cp`, or `<b>`, it?");
    }
}
