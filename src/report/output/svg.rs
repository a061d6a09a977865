//! Lines of text as an SVG picture for a slide: dark on white, with box-drawing characters as real lines.

use crate::report::{Line, Tone};
use std::collections::BTreeMap;
use unicode_width::UnicodeWidthStr;

const CELL_WIDTH: usize = 10;
const CELL_HEIGHT: usize = 22;
const BASELINE: usize = 16;
const MARGIN: usize = 12;
const FONT: &str = r#"font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="16.6""#;
const HIGHLIGHT: &str = "#ffe48a";

fn colour(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain | Tone::Strong | Tone::Lit => "#20232a",
        Tone::Dim => "#666c76",
        Tone::Good => "#1f7a26",
        Tone::Warn => "#a85c00",
        Tone::Bad => "#c0262d",
        Tone::Accent => "#0b6f8a",
        Tone::Match => "#8a2ba0",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Dashed,
    Thin,
    /// Stands for a double line.
    Thick,
}

/// The strokes of a box-drawing character, as paths from the centre of its cell.
fn strokes(letter: char) -> Option<&'static [(Weight, &'static str)]> {
    use Weight::*;
    Some(match letter {
        '─' => &[(Thin, "m-5 0h10")],
        '│' => &[(Thin, "m0-11v22")],
        '╭' => &[(Thin, "m0 11v-6q0-5 5-5")],
        '╮' => &[(Thin, "m0 11v-6q0-5-5-5")],
        '╰' | '└' => &[(Thin, "m0-11v6q0 5 5 5")],
        '╯' => &[(Thin, "m0-11v6q0 5-5 5")],
        '├' => &[(Thin, "h5m-5-11v22")],
        '┤' => &[(Thin, "h-5m5-11v22")],
        '┬' => &[(Thin, "v11m-5-11h10")],
        '┴' => &[(Thin, "v-11m-5 11h10")],
        '┼' => &[(Thin, "m-5 0h10m-5-11v22")],
        '╌' => &[(Dashed, "m-3 0h6")],
        '┆' => &[(Dashed, "m0-9v7m0 4v7")],
        '═' => &[(Thick, "m-5 0h10")],
        '║' => &[(Thick, "m0-11v22")],
        '╔' => &[(Thick, "m0 11v-11h5")],
        '╗' => &[(Thick, "m0 11v-11h-5")],
        '╚' => &[(Thick, "m0-11v11h5")],
        '╝' => &[(Thick, "m0-11v11h-5")],
        '╤' => &[(Thick, "m-5 0h10"), (Thin, "v11")],
        '╧' => &[(Thick, "m-5 0h10"), (Thin, "v-11")],
        _ => return None,
    })
}

fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // XML allows neither of these, and `Line` has escaped the control characters.
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

#[derive(Default)]
struct Drawing {
    texts: String,
    /// One path for each colour and weight.
    paths: BTreeMap<(&'static str, Weight), String>,
}

impl Drawing {
    fn add(&mut self, line: &Line, y: usize) {
        let mut x = MARGIN;
        for (tone, text) in &line.spans {
            let letters: Vec<char> = text.chars().collect();
            for run in letters.chunk_by(|a, b| strokes(*a).is_none() && strokes(*b).is_none()) {
                let piece: String = run.iter().collect();
                match strokes(run[0]) {
                    Some(strokes) => self.stroke(strokes, *tone, (x, y)),
                    None => self.write(&piece, *tone, (x, y)),
                }
                x += piece.width() * CELL_WIDTH;
            }
        }
    }

    fn stroke(&mut self, strokes: &[(Weight, &str)], tone: Tone, (x, y): (usize, usize)) {
        for (weight, path) in strokes {
            let centre = format!("M{} {}", x + CELL_WIDTH / 2, y + CELL_HEIGHT / 2);
            self.paths.entry((colour(tone), *weight)).or_default().extend([centre.as_str(), path]);
        }
    }

    /// Each word is placed at its own column, so the picture lines up in any font.
    fn write(&mut self, text: &str, tone: Tone, (mut x, y): (usize, usize)) {
        if tone == Tone::Lit {
            let width = text.width() * CELL_WIDTH;
            self.texts += &format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{CELL_HEIGHT}\" fill=\"{HIGHLIGHT}\"/>\n"
            );
        }
        let bold = if matches!(tone, Tone::Strong | Tone::Bad | Tone::Lit | Tone::Match) {
            " font-weight=\"bold\""
        } else {
            ""
        };
        for word in text.split(' ') {
            let (width, baseline, fill) = (word.width() * CELL_WIDTH, y + BASELINE, colour(tone));
            if width > 0 {
                let place = format!("x=\"{x}\" y=\"{baseline}\" textLength=\"{width}\"");
                self.texts += &format!("<text {place} fill=\"{fill}\"{bold}>{}</text>\n", escaped(word));
            }
            x += width + CELL_WIDTH;
        }
    }
}

/// A whole SVG file. The blank columns that all lines start with are cropped.
pub fn document(title: &str, lines: &[Line]) -> String {
    let lines: Vec<Line> = lines.iter().cloned().map(Line::trimmed).collect();
    let indent_of = |line: &Line| line.text().find(|letter| letter != ' ');
    let indent = lines.iter().filter_map(indent_of).min().unwrap_or(0);
    let lines: Vec<Line> = lines.iter().map(|line| line.slice(indent..usize::MAX)).collect();
    let mut drawing = Drawing::default();
    lines.iter().enumerate().for_each(|(row, line)| drawing.add(line, MARGIN + row * CELL_HEIGHT));

    let width = lines.iter().map(Line::width).max().unwrap_or(0) * CELL_WIDTH + 2 * MARGIN;
    let height = lines.len() * CELL_HEIGHT + 2 * MARGIN;
    let path = |((colour, weight), data): (&(&str, Weight), &String)| {
        let width = if *weight == Weight::Thick { "3.5" } else { "1.5" };
        format!("<path fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" d=\"{data}\"/>\n")
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" {FONT}>\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}{}</svg>\n",
        escaped(&Line::new().plain(title).text()),
        drawing.paths.iter().map(path).collect::<String>(),
        drawing.texts
    )
}
