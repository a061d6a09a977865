//! `test` and `[[ … ]]`. `None` is a result that only running the script would tell.

use super::interpreter::{Interpreter, PARSING_COST};
use super::state::State;
use super::unknown::{self, is_known};
use super::{parse, patterns};
use brush_parser::ast::{BinaryPredicate, ExtendedTestExpr, TestExpr, UnaryPredicate};

pub fn or(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(true) || other == Some(true) { Some(true) } else { one.and(other) }
}

fn and(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    not(or(not(one), not(other)))
}

fn not(holds: Option<bool>) -> Option<bool> {
    holds.map(|holds| !holds)
}

impl Interpreter<'_> {
    /// Remembers the unset variables that a condition has read, in case the script then exits.
    pub fn note_tested_variables(&mut self) {
        if !self.read_unset.is_empty() {
            self.record.tested_unset = std::mem::take(&mut self.read_unset);
        }
    }

    pub fn test(&mut self, state: &State, words: &[String]) -> Option<bool> {
        self.note_tested_variables();
        let holds = self.test_expression(state, &parse::test(words)?);
        // The parser takes a malformed test for false. With an unknown word, it may be well formed.
        holds.filter(|&holds| holds || words.first().is_none_or(|word| unknown::is_empty(word).is_some()))
    }

    fn test_expression(&mut self, state: &State, expression: &TestExpr) -> Option<bool> {
        match expression {
            TestExpr::False => Some(false),
            TestExpr::Literal(text) => not(unknown::is_empty(text)),
            // The parser gives `-a` and `-o` the same precedence, and the shell does not.
            TestExpr::And(left, _) if matches!(**left, TestExpr::Or(..)) => None,
            TestExpr::And(left, right) => and(self.test_expression(state, left), self.test_expression(state, right)),
            TestExpr::Or(left, right) => or(self.test_expression(state, left), self.test_expression(state, right)),
            TestExpr::Not(inner) if matches!(**inner, TestExpr::False) => None,
            TestExpr::Not(inner) => not(self.test_expression(state, inner)),
            TestExpr::Parenthesized(inner) => self.test_expression(state, inner),
            TestExpr::UnaryTest(predicate, operand) => self.unary_test(state, predicate, operand),
            TestExpr::BinaryTest(predicate, left, right) => match is_equality(predicate) {
                Some(is_equal) => patterns::matches(left, &patterns::escape(right)).map(|holds| holds == is_equal),
                None => compare_numbers(predicate, left.trim().parse().ok()?, right.trim().parse().ok()?),
            },
        }
    }

    pub fn extended_test(&mut self, state: &mut State, expression: &ExtendedTestExpr) -> Option<bool> {
        match expression {
            ExtendedTestExpr::And(left, _) if matches!(**left, ExtendedTestExpr::Or(..)) => None,
            ExtendedTestExpr::And(left, right) => match self.extended_test(state, left) {
                Some(false) => Some(false),
                left => and(left, self.extended_test(state, right)),
            },
            ExtendedTestExpr::Or(left, right) => match self.extended_test(state, left) {
                Some(true) => Some(true),
                left => or(left, self.extended_test(state, right)),
            },
            ExtendedTestExpr::Not(inner) => not(self.extended_test(state, inner)),
            ExtendedTestExpr::Parenthesized(inner) => self.extended_test(state, inner),
            ExtendedTestExpr::UnaryTest(predicate, operand) => {
                let operand = self.expand_to_text(state, &operand.value);
                self.unary_test(state, predicate, &operand)
            }
            ExtendedTestExpr::BinaryTest(predicate, left, right) => {
                let left = self.expand_to_text(state, &left.value);
                if let Some(is_equal) = is_equality(predicate) {
                    return self.matches_word(state, &left, &right.value).map(|holds| holds == is_equal);
                }
                if matches!(predicate, BinaryPredicate::StringMatchesRegex | BinaryPredicate::StringContainsSubstring) {
                    return self.matches_regex(state, &left, &right.value);
                }
                let right = self.expand_to_text(state, &right.value);
                compare_numbers(predicate, self.calculate(state, &left)?, self.calculate(state, &right)?)
            }
        }
    }

    /// Whether a text matches a pattern as it is written.
    pub fn matches_word(&mut self, state: &mut State, text: &str, word: &str) -> Option<bool> {
        if self.asks_for_windows(text, word) {
            return Some(false);
        }
        let pattern = self.expand_to_pattern(state, word, patterns::escape);
        self.spend(text.len() * pattern.len().max(PARSING_COST)).then(|| patterns::matches(text, &pattern))?
    }

    fn matches_regex(&mut self, state: &mut State, text: &str, word: &str) -> Option<bool> {
        if self.asks_for_windows(text, word) {
            return Some(false);
        }
        // The parser puts spaces between the tokens of an expression with groups.
        if word.contains(' ') && word.contains(['(', '|']) {
            return None;
        }
        let expression = self.expand_to_pattern(state, word, regex_lite::escape);
        let is_affordable = self.spend(text.len() * expression.len().max(PARSING_COST));
        let regex = patterns::posix_regex(&expression, true).filter(|_| is_affordable && is_known(text))?;
        Some(regex.is_match(text))
    }

    /// True if a pattern looks for a Unix layer of Windows in what `uname -a` prints, whose rest is unknown.
    fn asks_for_windows(&self, text: &str, pattern: &str) -> bool {
        let is_windows = |name: &str| {
            ["CYGWIN", "MINGW", "MSYS"].contains(&name.trim_matches(|letter: char| !letter.is_alphabetic()))
        };
        !is_known(text)
            && unknown::known_start(text).trim_end() == self.system_name()
            && pattern.split('|').all(is_windows)
    }

    fn unary_test(&mut self, state: &State, predicate: &UnaryPredicate, operand: &str) -> Option<bool> {
        match predicate {
            UnaryPredicate::StringHasZeroLength => unknown::is_empty(operand),
            UnaryPredicate::StringHasNonZeroLength => not(unknown::is_empty(operand)),
            UnaryPredicate::ShellVariableIsSetAndAssigned if super::parameters::is_name(operand) => {
                let value = self.lookup(state, operand).into_iter().next();
                value.map_or(Some(false), |value| unknown::is_empty(&value).map(|_| true))
            }
            UnaryPredicate::ShellVariableIsSetAndAssigned
            | UnaryPredicate::ShellVariableIsSetAndNameRef
            | UnaryPredicate::ShellOptionEnabled
            | UnaryPredicate::FdIsOpenTerminal => None,
            _ => self.test_file(state, predicate, operand),
        }
    }
}

/// True for `=` and `==`, and false for `!=`.
fn is_equality(predicate: &BinaryPredicate) -> Option<bool> {
    match predicate {
        BinaryPredicate::StringExactlyMatchesPattern | BinaryPredicate::StringExactlyMatchesString => Some(true),
        BinaryPredicate::StringDoesNotExactlyMatchPattern | BinaryPredicate::StringDoesNotExactlyMatchString => {
            Some(false)
        }
        _ => None,
    }
}

fn compare_numbers(predicate: &BinaryPredicate, left: i64, right: i64) -> Option<bool> {
    Some(match predicate {
        BinaryPredicate::ArithmeticEqualTo => left == right,
        BinaryPredicate::ArithmeticNotEqualTo => left != right,
        BinaryPredicate::ArithmeticLessThan => left < right,
        BinaryPredicate::ArithmeticLessThanOrEqualTo => left <= right,
        BinaryPredicate::ArithmeticGreaterThan => left > right,
        BinaryPredicate::ArithmeticGreaterThanOrEqualTo => left >= right,
        _ => return None,
    })
}
