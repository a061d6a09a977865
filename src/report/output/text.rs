//! A line of text in a few tones. All that reaches a terminal goes through here, and is made harmless.

use std::borrow::Cow;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Dim,
    Strong,
    Good,
    Warn,
    Bad,
    /// Loaders, keys and other landmarks.
    Accent,
    Match,
    /// The one thing that the eye should be on.
    Lit,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Line {
    pub spans: Vec<(Tone, String)>,
    /// The column at which it goes on when wrapped.
    hang: usize,
}

/// Control characters, and those that reorder text or cannot be seen.
pub fn is_unprintable(letter: char) -> bool {
    let is_directional =
        matches!(letter, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{206F}');
    let is_invisible =
        matches!(letter, '\u{AD}' | '\u{180E}' | '\u{200B}'..='\u{200D}' | '\u{2060}'..='\u{2065}' | '\u{FEFF}');
    let is_annotation = matches!(letter, '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}');
    letter.is_control() || is_directional || is_invisible || is_annotation
}

/// A stand-in of the same width for each of our own glyphs.
pub fn ascii_for(letter: char) -> Option<char> {
    Some(match letter {
        '▸' | '▶' | '→' | '›' => '>',
        '▾' | '▼' | '↓' => 'v',
        '▲' | '↑' => '^',
        '←' | '◀' => '<',
        '●' | '◆' => '*',
        '○' => 'o',
        '✗' | '×' => 'x',
        '✓' => '+',
        '·' | '─' => '-',
        '…' => '~',
        '└' => '`',
        '│' | '┃' => '|',
        '┆' => ':',
        '↺' => '@',
        '═' | '━' => '=',
        '█' | '▐' | '║' | '■' => '#',
        '░' | '╌' => '.',
        '\u{2500}'..='\u{257F}' => '+',
        '▏' => '_',
        _ => return None,
    })
}

macro_rules! tone_methods {
    ($($method:ident $tone:ident,)*) => {
        $(pub fn $method(self, text: impl AsRef<str>) -> Self { self.with(Tone::$tone, text) })*
    };
}

impl Line {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn indented(columns: usize) -> Self {
        Self::new().pad_to(columns).hang()
    }

    pub fn with(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        let mut printable = String::with_capacity(text.as_ref().len());
        for letter in text.as_ref().chars() {
            match letter {
                ' '..='~' => printable.push(letter),
                '\t' => printable.push(' '),
                _ if is_unprintable(letter) => printable.extend(letter.escape_default()),
                _ => printable.push(letter),
            }
        }
        self.spans.push((tone, printable));
        self
    }

    tone_methods! { plain Plain, dim Dim, strong Strong, good Good, warn Warn, bad Bad, accent Accent, }

    pub fn join(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self
    }

    pub fn indent(self, columns: usize) -> Self {
        Self { hang: self.hang + columns, ..Self::new().pad_to(columns).join(self) }
    }

    /// Joins with a dot between, where both have text.
    pub fn beside(self, other: Self) -> Self {
        if self.width() == 0 || other.width() == 0 { self.join(other) } else { self.dim(" · ").join(other) }
    }

    pub fn hang(self) -> Self {
        Self { hang: self.width(), ..self }
    }

    pub fn hanging_at(self, column: usize) -> Self {
        Self { hang: column, ..self }
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(|(_, text)| text.width()).sum()
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|(_, text)| text.as_str()).collect()
    }

    pub fn pad_to(self, column: usize) -> Self {
        let missing = column.saturating_sub(self.width());
        self.plain(" ".repeat(missing))
    }

    /// As `pad_to`, but always leaves a gap.
    pub fn tab_to(self, column: usize) -> Self {
        let column = column.max(self.width() + 2);
        self.pad_to(column)
    }

    /// `right` ends at `width`, and this line is cut to make room.
    pub fn flush_right(self, right: Self, width: usize) -> Self {
        let room = width.saturating_sub(right.width());
        if right.width() == 0 {
            self.clipped(width)
        } else {
            self.clipped(room.saturating_sub(1)).pad_to(room).join(right)
        }
    }

    pub fn clipped(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        self.head(width.saturating_sub(1)).dim(if width > 0 { "…" } else { "" })
    }

    pub fn trimmed(self) -> Self {
        self.slice(0..self.text().trim_end().len())
    }

    /// Cuts the start, for names whose end says the most.
    pub fn clipped_left(self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        Self::new().dim("…").join(self.tail(width.saturating_sub(1)))
    }

    /// As much of its start as fits.
    pub fn head(&self, width: usize) -> Self {
        let text = self.text();
        self.slice(0..fitting(text.char_indices(), width).map_or(0, |(at, letter)| at + letter.len_utf8()))
    }

    /// As much of its end as fits.
    pub fn tail(&self, width: usize) -> Self {
        let text = self.text();
        self.slice(fitting(text.char_indices().rev(), width).map_or(text.len(), |(at, _)| at)..text.len())
    }

    /// Sets off each place where `word` stands, in any letter case.
    pub fn marking(self, word: &str) -> Self {
        if word.is_empty() {
            return self;
        }
        let text = self.text().to_ascii_lowercase();
        let (mut marked, mut end) = (Self { spans: Vec::new(), hang: self.hang }, 0);
        for (start, found) in text.match_indices(&word.to_ascii_lowercase()) {
            marked = marked.join(self.slice(end..start));
            end = start + found.len();
            marked = marked.with(Tone::Match, self.slice(start..end).text());
        }
        marked.join(self.slice(end..text.len()))
    }

    pub fn slice(&self, bytes: std::ops::Range<usize>) -> Self {
        let mut offset = 0;
        let part = |(tone, text): &(Tone, String)| {
            let [from, to] = [bytes.start, bytes.end].map(|at| at.saturating_sub(offset).min(text.len()));
            offset += text.len();
            (from < to).then(|| (*tone, text[from..to].to_owned()))
        };
        Self { spans: self.spans.iter().filter_map(part).collect(), hang: 0 }
    }

    pub fn wrapped(&self, width: usize) -> Vec<Self> {
        if self.width() <= width {
            return vec![self.clone()];
        }
        let (text, indent) = (self.text(), " ".repeat(self.hang.min(width / 2)));
        let options = textwrap::Options::new(width.max(1))
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let mut end = 0;
        let restyle = |(row, piece): (usize, Cow<str>)| {
            let margin = if row == 0 { 0 } else { indent.len().min(piece.len()) };
            let start = end + text[end..].find(&piece[margin..]).unwrap_or(0);
            end = start + piece.len() - margin;
            Self::new().pad_to(margin).join(self.slice(start..end))
        };
        textwrap::wrap(&text, options).into_iter().enumerate().map(restyle).collect()
    }
}

/// The last character that fits.
fn fitting(letters: impl Iterator<Item = (usize, char)>, width: usize) -> Option<(usize, char)> {
    let mut used = 0;
    let fits = |(_, letter): &(usize, char)| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    letters.take_while(fits).last()
}
