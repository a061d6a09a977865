//! Calls `brush-parser`, after refusing input that would cost it too much.
//!
//! Its tokenizer recurses and its grammars backtrack, so nesting costs stack, and some kinds take exponential time.

use super::ScriptCause;
use brush_parser::ast::{ArithmeticExpr, Program, TestExpr};
use brush_parser::word::WordPieceWithSource;
use brush_parser::{ParseError, ParserOptions, SourceInfo, Token};

/// How many `$(` and `${` a script may have. That bounds the tokenizer's depth, whatever the quotes are.
const MAX_SUBSTITUTIONS: usize = 3000;
const MAX_BLOCK_DEPTH: usize = 40;
const MAX_WORD_DEPTH: usize = 10;
/// What a level counts for if the parser may go through its contents several times.
const BACKTRACKING_WEIGHT: usize = 4;
/// Of a condition or an arithmetic expression.
const MAX_EXPRESSION_LENGTH: usize = 200;
const MAX_EXPRESSION_BRACKETS: usize = 8;
/// The parser panics on a file descriptor that does not fit its type.
const MAX_DESCRIPTOR_DIGITS: usize = 9;

/// The cause, and its line or 0.
pub type Refusal = (ScriptCause, usize);

fn options() -> ParserOptions {
    ParserOptions { tilde_expansion: false, ..ParserOptions::default() }
}

pub fn program(text: &str) -> Result<Program, Refusal> {
    if text.matches("$(").count() + text.matches("${").count() > MAX_SUBSTITUTIONS {
        return Err((ScriptCause::TooLarge, 0));
    }
    let mut tokens = brush_parser::uncached_tokenize_str(&format!("{text}\n"), &options().tokenizer_options())
        .map_err(|_| (ScriptCause::Syntax, 0))?;
    check_tokens(&tokens)?;
    restore_spaces(&mut tokens, text);
    brush_parser::parse_tokens(&tokens, &options(), &SourceInfo::default()).map_err(|error| match error {
        ParseError::ParsingNearToken(token) => (ScriptCause::Syntax, token.location().start.line),
        _ => (ScriptCause::Syntax, 0),
    })
}

/// The tokenizer turns each run of blanks inside `${…}` into one space.
fn restore_spaces(tokens: &mut [Token], text: &str) {
    let letters: Vec<char> = text.chars().collect();
    for token in tokens {
        if let Token::Word(word, location) = token
            && word.contains("${")
            && !word.ends_with(char::is_whitespace)
            && let Some(written) = letters.get(location.start.index..location.end.index)
        {
            let written = String::from_iter(written);
            if written.split_whitespace().eq(word.split_whitespace()) {
                *word = written.trim().to_owned();
            }
        }
    }
}

fn check_tokens(tokens: &[Token]) -> Result<(), Refusal> {
    // The token that ends each open block, and the depth inside it.
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut starts_command = true;
    for (at, token) in tokens.iter().enumerate() {
        let (text, is_operator) = (token.to_str(), matches!(token, Token::Operator(..)));
        let refuse = |cause| Err((cause, token.location().start.line));
        let is_redirected = tokens.get(at + 1).is_some_and(|next| next.to_str().starts_with(['<', '>']));
        if is_redirected && text.len() > MAX_DESCRIPTOR_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return refuse(ScriptCause::Syntax);
        }
        // The parser takes an empty list for none, which would stand for the arguments.
        let is_empty_list =
            at > 2 && is_operator && tokens[at - 1].to_str() == "in" && tokens[at - 3].to_str() == "for";
        if is_empty_list {
            return refuse(ScriptCause::Syntax);
        }
        let block = match text {
            "(" => Some((")", BACKTRACKING_WEIGHT)),
            "{" => Some(("}", 1)),
            _ if !starts_command => None,
            "case" => Some(("esac", BACKTRACKING_WEIGHT)),
            "if" => Some(("fi", 1)),
            "for" | "while" | "until" => Some(("done", 1)),
            "[[" if tokens[at..].iter().take(MAX_EXPRESSION_LENGTH).all(|token| token.to_str() != "]]") => {
                return refuse(ScriptCause::TooDeep);
            }
            _ => None,
        };
        let (end, depth) = open.last().copied().unwrap_or_default();
        match block {
            Some((_, weight)) if depth + weight > MAX_BLOCK_DEPTH => return refuse(ScriptCause::TooDeep),
            Some((end, weight)) => open.push((end, depth + weight)),
            None if text == end && (starts_command || is_operator) => drop(open.pop()),
            None => {}
        }
        let keywords =
            ["if", "then", "elif", "else", "while", "until", "do", "{", "!", "time", "fi", "done", "esac", "}"];
        starts_command = is_operator || keywords.contains(&text);
    }
    Ok(())
}

pub fn word(text: &str) -> Result<Vec<WordPieceWithSource>, ScriptCause> {
    let mut open: Vec<(char, usize)> = Vec::new();
    for letter in text.chars() {
        let (end, depth) = open.last().copied().unwrap_or_default();
        match letter {
            '(' => open.push((')', depth + 1)),
            '{' => open.push(('}', depth + 1)),
            '[' if matches!(end, '}' | ']') => open.push((']', depth + BACKTRACKING_WEIGHT)),
            _ if letter == end => drop(open.pop()),
            _ => {}
        }
        if depth > MAX_WORD_DEPTH {
            return Err(ScriptCause::TooDeep);
        }
    }
    brush_parser::word::parse(text, &options()).map_err(|_| ScriptCause::Syntax)
}

pub fn arithmetic(text: &str) -> Option<ArithmeticExpr> {
    let is_small =
        text.len() <= MAX_EXPRESSION_LENGTH && text.matches(['(', '[', '?']).count() <= MAX_EXPRESSION_BRACKETS;
    is_small.then(|| brush_parser::arithmetic::parse(text.trim()).ok())?
}

/// The arguments of `test`.
pub fn test(words: &[String]) -> Option<TestExpr> {
    let brackets = words.iter().filter(|word| *word == "(").count();
    let is_small = words.len() <= MAX_EXPRESSION_LENGTH && brackets <= MAX_EXPRESSION_BRACKETS;
    is_small.then(|| brush_parser::test_command::parse(words).ok())?
}
