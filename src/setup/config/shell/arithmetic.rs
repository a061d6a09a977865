//! `$(( … ))`. `None` is a number that only running the script would tell.

use super::interpreter::Interpreter;
use super::parse;
use super::state::State;
use super::unknown::is_marker;
use brush_parser::ast::{ArithmeticExpr, ArithmeticTarget, BinaryOperator, UnaryAssignmentOperator, UnaryOperator};

impl Interpreter<'_> {
    /// An expression as it is written.
    pub fn arithmetic(&mut self, state: &mut State, written: &str) -> Option<i64> {
        let text = self.expand_to_text(state, written);
        self.calculate(state, &text)
    }

    /// An expression whose variables with a `$` have been expanded.
    pub fn calculate(&mut self, state: &mut State, text: &str) -> Option<i64> {
        if text.trim().is_empty() {
            return Some(0);
        }
        // The value of `RANDOM` is unknown too.
        match parse::arithmetic(&text.replace(is_marker, "RANDOM")) {
            Some(expression) => self.value_of(state, &expression),
            None => {
                if !text.contains(is_marker) || text.contains('=') {
                    self.unsupported(state, "this arithmetic");
                }
                None
            }
        }
    }

    fn value_of(&mut self, state: &mut State, expression: &ArithmeticExpr) -> Option<i64> {
        match expression {
            ArithmeticExpr::Literal(number) => Some(*number),
            ArithmeticExpr::Reference(target) => self.read_number(state, target),
            ArithmeticExpr::UnaryOp(operator, operand) => {
                let operand = self.value_of(state, operand)?;
                match operator {
                    UnaryOperator::UnaryPlus => Some(operand),
                    UnaryOperator::UnaryMinus => operand.checked_neg(),
                    UnaryOperator::BitwiseNot => Some(!operand),
                    UnaryOperator::LogicalNot => Some((operand == 0).into()),
                }
            }
            ArithmeticExpr::BinaryOp(
                operator @ (BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr),
                left,
                right,
            ) => {
                let deciding = matches!(operator, BinaryOperator::LogicalOr);
                match self.value_of(state, left).map(|left| left != 0) {
                    Some(left) if left == deciding => Some(left.into()),
                    Some(_) => self.value_of(state, right).map(|right| (right != 0).into()),
                    None => self.perhaps(state, right),
                }
            }
            ArithmeticExpr::BinaryOp(operator, left, right) => {
                let (left, right) = (self.value_of(state, left), self.value_of(state, right));
                apply(operator, left?, right?)
            }
            ArithmeticExpr::Conditional(condition, then, otherwise) => match self.value_of(state, condition) {
                Some(condition) => self.value_of(state, if condition != 0 { then } else { otherwise }),
                None => self.perhaps(state, then).or(self.perhaps(state, otherwise)),
            },
            ArithmeticExpr::Assignment(target, value) => {
                let value = self.value_of(state, value);
                self.write_number(state, target, value)
            }
            ArithmeticExpr::BinaryAssignment(operator, target, operand) => {
                let operands = self.read_number(state, target).zip(self.value_of(state, operand));
                self.write_number(state, target, operands.and_then(|(old, operand)| apply(operator, old, operand)))
            }
            ArithmeticExpr::UnaryAssignment(operator, target) => {
                use UnaryAssignmentOperator::{PostfixIncrement, PrefixDecrement, PrefixIncrement};
                let step = if matches!(operator, PrefixIncrement | PostfixIncrement) { 1 } else { -1 };
                let old = self.read_number(state, target);
                let new = self.write_number(state, target, old.and_then(|old| old.checked_add(step)));
                if matches!(operator, PrefixIncrement | PrefixDecrement) { new } else { old }
            }
        }
    }

    /// An operand that may or may not be evaluated.
    fn perhaps(&mut self, state: &mut State, expression: &ArithmeticExpr) -> Option<i64> {
        let mut evaluated = state.clone();
        self.value_of(&mut evaluated, expression);
        if !evaluated.is_like(state) {
            self.unsupported(state, "this arithmetic");
        }
        None
    }

    fn read_number(&mut self, state: &State, target: &ArithmeticTarget) -> Option<i64> {
        let ArithmeticTarget::Variable(name) = target else { return None };
        match self.lookup(state, name).first().map_or("", |value| value.trim()) {
            "" | "0" => Some(0),
            // A leading zero makes it octal.
            value => value.parse().ok().filter(|_| !value.trim_start_matches('-').starts_with('0')),
        }
    }

    fn write_number(&mut self, state: &mut State, target: &ArithmeticTarget, value: Option<i64>) -> Option<i64> {
        match target {
            ArithmeticTarget::Variable(name) => state.set(name, self.number_text(value)),
            ArithmeticTarget::ArrayElement(name, _) => state.variable_mut(name).items = vec![self.unknown()],
        }
        value
    }
}

fn apply(operator: &BinaryOperator, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOperator::Add => left.checked_add(right),
        BinaryOperator::Subtract => left.checked_sub(right),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Divide => left.checked_div(right),
        BinaryOperator::Modulo => left.checked_rem(right),
        BinaryOperator::Comma => Some(right),
        BinaryOperator::LessThan => Some((left < right).into()),
        BinaryOperator::LessThanOrEqualTo => Some((left <= right).into()),
        BinaryOperator::GreaterThan => Some((left > right).into()),
        BinaryOperator::GreaterThanOrEqualTo => Some((left >= right).into()),
        BinaryOperator::Equals => Some((left == right).into()),
        BinaryOperator::NotEquals => Some((left != right).into()),
        _ => None,
    }
}
