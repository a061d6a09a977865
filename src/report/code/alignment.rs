//! Pairs the rows of two copies of a member, and finds those that differ.

use super::rows::{Role, Row};
use crate::classfile::disassembly::{Class, Operand, Value};
use foldhash::quality::FixedState;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::hash::BuildHasher;

/// Finding the shortest diff takes time by the square of the rows that differ. Past this many, none are paired.
const MAX_ROWS_ALIGNED: usize = 20_000;

/// A row of each copy, or of only one.
pub struct Pair {
    pub rows: [Option<usize>; 2],
    pub is_equal: bool,
}

pub struct Alignment {
    pub pairs: Vec<Pair>,
    /// For each copy, the pair of each of its rows.
    pub pair_of: [Vec<usize>; 2],
}

/// Equal for rows that say the same. `row` has qualified names.
pub fn key(class: &Class, row: &Row) -> u64 {
    let hasher = FixedState::default();
    let Role::Instruction(instruction) = &row.role else {
        // The name of a lambda's body has a number that the compiler chose.
        let member = class.members.get(row.member).filter(|member| row.is_declaration() && member.is_a_lambda());
        return member.map_or_else(|| hasher.hash_one(row.text.text()), |lambda| hasher.hash_one(lambda.descriptor));
    };
    match instruction.in_general_form() {
        (opcode, Operand::Jump(_) | Operand::Switch(..)) => hasher.hash_one(opcode),
        (_, Operand::Value(Value::Dynamic(call))) if !class.lambdas_of(&instruction.operand).is_empty() => {
            hasher.hash_one((call.name, call.descriptor))
        }
        general => hasher.hash_one(general),
    }
}

pub fn align(rows: [&[Row]; 2], keys: [&[u64]; 2]) -> Alignment {
    let runs = match keys[0].len().max(keys[1].len()) {
        ..=MAX_ROWS_ALIGNED => {
            Vec::from_iter(capture_diff_slices(Algorithm::Myers, keys[0], keys[1]).iter().map(|op| op.as_tag_tuple()))
        }
        _ => vec![(DiffTag::Replace, 0..keys[0].len(), 0..keys[1].len())],
    };
    let mut alignment = Alignment { pairs: Vec::new(), pair_of: [Vec::new(), Vec::new()] };
    for (tag, mut first, mut second) in runs {
        while let rows @ ([Some(_), _] | [_, Some(_)]) = [first.next(), second.next()] {
            for side in (0..2).filter(|&side| rows[side].is_some()) {
                alignment.pair_of[side].push(alignment.pairs.len());
            }
            alignment.pairs.push(Pair { rows, is_equal: tag == DiffTag::Equal });
        }
    }
    alignment.mark_jumps_that_part(rows);
    alignment
}

impl Alignment {
    /// Two jumps are equal only if they lead to the same pair, or into the same run of differences.
    fn mark_jumps_that_part(&mut self, rows: [&[Row]; 2]) {
        let mut next_equal = vec![self.pairs.len(); self.pairs.len() + 1];
        for at in (0..self.pairs.len()).rev() {
            next_equal[at] = if self.pairs[at].is_equal { at } else { next_equal[at + 1] };
        }
        for pair in &mut self.pairs {
            let [Some(first), Some(second)] = pair.rows else { continue };
            let destinations = |side: usize, row: usize| {
                Vec::from_iter(
                    rows[side][row].targets.iter().map(|&(_, target)| next_equal[self.pair_of[side][target]]),
                )
            };
            pair.is_equal &= destinations(0, first) == destinations(1, second);
        }
    }
}
