//! Renders a lesson's figure or Java code.

use crate::lesson::{Listing, ListingKind};
use crate::report::{Line, Tone};

const KEYWORDS: &str = "boolean byte catch class else extends for if instanceof new null protected public return static \
    super synchronized throw throws try var";

/// The listing and its output. Until `is_revealed` the output is blank, so that the layout does not change.
pub fn lines(listing: &Listing, is_revealed: bool) -> Vec<Line> {
    let row = |text: &str| {
        let is_highlighted = listing.highlight.as_ref().is_some_and(|highlight| text.contains(highlight));
        let margin = match listing.kind {
            _ if is_highlighted => Line::new().warn("▶ "),
            ListingKind::Code => Line::new().dim("│ "),
            ListingKind::Figure if listing.highlight.is_some() => Line::new().plain("  "),
            ListingKind::Figure => Line::new(),
        };
        margin.hang().join(match listing.kind {
            ListingKind::Code if is_highlighted => highlighted(text),
            ListingKind::Code => java(text),
            ListingKind::Figure => drawing(text, if is_highlighted { Tone::Warn } else { Tone::Plain }),
        })
    };
    let output = output(listing).into_iter().map(|line| if is_revealed { line } else { Line::indented(line.width()) });
    listing.text.lines().map(row).chain(output).collect()
}

pub fn output(listing: &Listing) -> Vec<Line> {
    let labelled = |label: &str| Line::new().dim(label).pad_to(9).hang();
    let printed = listing.prints.iter().flat_map(|text| text.lines()).enumerate();
    let printed = printed.map(|(row, text)| labelled(if row == 0 { "→ prints" } else { "" }).good(text));
    printed.chain(listing.throws.iter().map(|error| labelled("✗ throws").bad(error))).collect()
}

/// One line of code, highlighted except for its indentation.
pub fn highlighted(code: &str) -> Line {
    let words = code.trim_start();
    Line::new().pad_to(code.len() - words.len()).with(Tone::Lit, words)
}

/// One line of Java, with its keywords and its comment coloured.
pub fn java(text: &str) -> Line {
    let (code, comment) = text.split_at(text.find("// ").unwrap_or(text.len()));
    let (mut line, mut is_quoted) = (Line::new(), false);
    for piece in code.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let is_keyword = !is_quoted && KEYWORDS.split(' ').any(|keyword| keyword == word);
        line = line.with(if is_keyword { Tone::Accent } else { Tone::Plain }, word).plain(&piece[word.len()..]);
        is_quoted ^= piece.ends_with('"');
    }
    line.dim(comment)
}

fn drawing(text: &str, words: Tone) -> Line {
    let tone_of = |letter: &char| match letter {
        '\u{2500}'..='\u{257F}' | '▶' | '◀' | '▲' | '▼' => Tone::Accent,
        _ => words,
    };
    let letters: Vec<char> = text.chars().collect();
    let runs = letters.chunk_by(|a, b| tone_of(a) == tone_of(b));
    runs.fold(Line::new(), |line, run| line.with(tone_of(&run[0]), run.iter().collect::<String>()))
}
