//! Word expansion: quotes, tildes, substitutions, field splitting and wildcards.

use super::interpreter::{Interpreter, PARSING_COST};
use super::state::{DEFAULT_IFS, State};
use super::unknown::is_known;
use super::{parse, patterns};
use brush_parser::word::{WordPiece, WordPieceWithSource};

/// A part of a word after substitution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// Written without quotes: its wildcards count.
    Bare(String),
    /// The result of an unquoted substitution: it is split too.
    Substituted(String),
    Quoted(String),
    /// Between two items of `$@` or of an array.
    Boundary,
}

impl Part {
    pub fn of_value(text: String, is_quoted: bool) -> Self {
        if is_quoted { Self::Quoted(text) } else { Self::Substituted(text) }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Bare(text) | Self::Substituted(text) | Self::Quoted(text) => text,
            Self::Boundary => " ",
        }
    }
}

/// One word after splitting.
#[derive(Default)]
struct Field {
    text: String,
    /// The text with its quoted wildcards escaped.
    pattern: String,
}

impl Interpreter<'_> {
    /// The arguments that a word becomes.
    pub fn expand(&mut self, state: &mut State, word: &str) -> Vec<String> {
        let mut parts = self.parts(state, word, false);
        self.expand_tildes(state, &mut parts, false);
        let separators = state.get("IFS").unwrap_or(DEFAULT_IFS).to_owned();
        let is_split = parts.iter().any(|part| matches!(part, Part::Substituted(_)));
        if has_brace_expansion(&parts) || (is_split && !is_known(&separators)) {
            return vec![self.unknown()];
        }
        let mut words = Vec::new();
        for Field { text, pattern } in split_fields(&parts, &separators) {
            if state.options.noglob || !patterns::has_wildcard(&pattern) {
                words.push(text);
                continue;
            }
            match self.matching_files(state, &pattern) {
                Some(files) if files.is_empty() && !state.options.nullglob => words.push(text),
                Some(files) => words.extend(files),
                // Hardly any file is named like an option.
                None if text.starts_with('-') => words.push(text),
                None => words.push(self.unknown()),
            }
        }
        words
    }

    /// Without splitting and wildcards.
    pub fn expand_to_text(&mut self, state: &mut State, word: &str) -> String {
        let mut parts = self.parts(state, word, false);
        self.expand_tildes(state, &mut parts, false);
        parts.iter().map(Part::text).collect()
    }

    pub fn expand_assigned(&mut self, state: &mut State, word: &str) -> String {
        let mut parts = self.parts(state, word, false);
        self.expand_tildes(state, &mut parts, true);
        parts.iter().map(Part::text).collect()
    }

    /// `escape` makes quoted text match only itself.
    pub fn expand_to_pattern(&mut self, state: &mut State, word: &str, escape: fn(&str) -> String) -> String {
        let mut parts = self.parts(state, word, false);
        self.expand_tildes(state, &mut parts, false);
        let written = |part: &Part| if let Part::Quoted(text) = part { escape(text) } else { part.text().to_owned() };
        parts.iter().map(written).collect()
    }

    /// A here-document, in which quotes are ordinary characters.
    pub fn expand_document(&mut self, state: &mut State, text: &str) -> String {
        match (text.contains(['$', '`', '\\']), text.contains('"')) {
            (false, _) => text.to_owned(),
            (true, false) => self.expand_to_text(state, &format!("\"{}\"", text.replace("\\\n", ""))),
            (true, true) => self.unknown(),
        }
    }

    /// The word inside `${name:-word}` and its like.
    pub fn inner_parts(&mut self, state: &mut State, word: &str, is_quoted: bool) -> Vec<Part> {
        if !is_quoted {
            let mut parts = self.parts(state, word, false);
            self.expand_tildes(state, &mut parts, false);
            let split = |part| if let Part::Bare(text) = part { Part::Substituted(text) } else { part };
            return parts.into_iter().map(split).collect();
        }
        // Within double quotes, single quotes and most backslashes stand for themselves.
        match (word.contains('"'), word.contains(['\'', '\\'])) {
            (false, _) => self.parts(state, &format!("\"{word}\""), true),
            (true, false) => self.parts(state, word, true),
            (true, true) => vec![Part::Quoted(self.unknown())],
        }
    }

    fn parts(&mut self, state: &mut State, word: &str, is_quoted: bool) -> Vec<Part> {
        if !self.spend(word.len() * PARSING_COST) {
            return Vec::new();
        }
        if !is_quoted && !word.contains(['$', '`', '\\', '"', '\'']) {
            return vec![Part::Bare(word.to_owned())];
        }
        let mut parts = Vec::new();
        match parse::word(word) {
            Ok(pieces) => self.nested(|this| this.add_pieces(state, &pieces, is_quoted, &mut parts)),
            Err(cause) => {
                self.doubt(state, cause);
                parts.push(Part::Substituted(self.unknown()));
            }
        }
        if self.allow_value(parts.iter().map(|part| part.text().len()).sum()) { parts } else { Vec::new() }
    }

    fn add_pieces(
        &mut self,
        state: &mut State,
        pieces: &[WordPieceWithSource],
        is_quoted: bool,
        parts: &mut Vec<Part>,
    ) {
        for piece in pieces {
            let first_new = parts.len();
            match &piece.piece {
                WordPiece::Text(text) if !is_quoted => parts.push(Part::Bare(text.clone())),
                WordPiece::Text(text) | WordPiece::SingleQuotedText(text) => parts.push(Part::Quoted(text.clone())),
                WordPiece::EscapeSequence(escape) => parts.push(Part::Quoted(escape.chars().skip(1).collect())),
                WordPiece::AnsiCQuotedText(text) => {
                    parts.push(Part::Quoted(unescape(text).unwrap_or_else(|| self.unknown())));
                }
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    parts.extend(inner.is_empty().then(|| Part::Quoted(String::new())));
                    self.add_pieces(state, inner, true, parts);
                }
                WordPiece::TildePrefix(_) => parts.push(Part::Quoted(self.unknown())),
                WordPiece::ParameterExpansion(parameter) => {
                    parts.extend(self.expand_parameter(state, parameter, is_quoted))
                }
                WordPiece::CommandSubstitution(command) => {
                    let output = self.substitute(state, command);
                    parts.push(Part::of_value(output.trim_end_matches('\n').to_owned(), is_quoted));
                }
                WordPiece::BackquotedCommandSubstitution(command) => {
                    let output = self.substitute(state, &without_backquote_escapes(command, is_quoted));
                    parts.push(Part::of_value(output.trim_end_matches('\n').to_owned(), is_quoted));
                }
                WordPiece::ArithmeticExpression(expression) => {
                    let value = self.arithmetic(state, &expression.value);
                    parts.push(Part::of_value(self.number_text(value), is_quoted));
                }
            }
            if !self.allow_value(parts[first_new..].iter().map(|part| part.text().len()).sum()) {
                return;
            }
        }
    }

    pub fn number_text(&mut self, number: Option<impl ToString>) -> String {
        number.map_or_else(|| self.unknown(), |number| number.to_string())
    }

    /// At the start of a word, and in an assignment after each colon too.
    fn expand_tildes(&mut self, state: &mut State, parts: &mut Vec<Part>, is_assignment: bool) {
        let count = parts.len();
        for (at, part) in std::mem::take(parts).into_iter().enumerate() {
            let text = match part {
                Part::Bare(text) if text.contains('~') => text,
                other => {
                    parts.push(other);
                    continue;
                }
            };
            for (nth, element) in text.split_inclusive(':').enumerate() {
                let is_start = if nth == 0 { at == 0 } else { is_assignment };
                let end = element.find(['/', ':']).or((at + 1 == count).then_some(element.len()));
                match end.filter(|_| is_start && element.starts_with('~')).map(|end| element.split_at(end)) {
                    Some((prefix, rest)) => {
                        let home = state.get("HOME").filter(|_| prefix == "~").map(str::to_owned);
                        parts.extend([
                            Part::Quoted(home.unwrap_or_else(|| self.unknown())),
                            Part::Bare(rest.to_owned()),
                        ]);
                    }
                    None => parts.push(Part::Bare(element.to_owned())),
                }
            }
        }
    }
}

/// `{a,b}` or `{1..3}`, which bash expands and other shells do not.
fn has_brace_expansion(parts: &[Part]) -> bool {
    let bare: String = parts.iter().filter(|part| matches!(part, Part::Bare(_))).map(Part::text).collect();
    let inside = bare.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
    inside.is_some_and(|(inside, _)| inside.contains(',') || inside.contains(".."))
}

fn split_fields(parts: &[Part], separators: &str) -> Vec<Field> {
    let (mut fields, mut current) = (Vec::new(), None::<Field>);
    // White space has just ended a field, so another kind of separator ends none.
    let mut follows_space = false;
    for part in parts {
        match part {
            Part::Boundary => fields.extend(current.take()),
            Part::Bare(text) if text.is_empty() => {}
            Part::Bare(text) | Part::Quoted(text) => {
                let field = current.get_or_insert_default();
                field.text.push_str(text);
                field.pattern += &if matches!(part, Part::Bare(_)) { text.clone() } else { patterns::escape(text) };
            }
            Part::Substituted(text) => {
                for letter in text.chars() {
                    if !separators.contains(letter) {
                        let field = current.get_or_insert_default();
                        field.text.push(letter);
                        field.pattern.push(letter);
                    } else if DEFAULT_IFS.contains(letter) {
                        follows_space |= current.is_some();
                        fields.extend(current.take());
                    } else {
                        fields.extend(current.take().or_else(|| (!follows_space).then(Field::default)));
                        follows_space = false;
                    }
                }
            }
        }
    }
    fields.extend(current);
    fields
}

fn without_backquote_escapes(command: &str, is_quoted: bool) -> String {
    let mut text = String::new();
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_escapable = |next: &char| letter == '\\' && (matches!(next, '\\' | '$') || (is_quoted && *next == '"'));
        text.push(letters.next_if(is_escapable).unwrap_or(letter));
    }
    text
}

/// The backslash escapes of `$'…'`, `printf` and `tr`. `None` for a rare one.
pub fn unescape(text: &str) -> Option<String> {
    let mut plain = String::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        plain.push(match (letter == '\\').then(|| letters.next()) {
            None => letter,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(Some(same @ ('\\' | '\'' | '"'))) => same,
            Some(_) => return None,
        });
    }
    Some(plain)
}
