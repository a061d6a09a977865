//! Compound commands: groups, branches and loops.

use super::interpreter::Interpreter;
use super::state::{Flow, State, Status};
use super::unknown::{is_marker, is_open};
use brush_parser::ast::{
    CaseClauseCommand, CaseItemPostAction, CompoundCommand, CompoundList, ForClauseCommand, IfClauseCommand,
    UnexpandedArithmeticExpr,
};

/// How many rounds of a loop may depend on unknown conditions before its states are widened.
const MAX_UNCERTAIN_ROUNDS: usize = 3;

/// True if `set -e` looks at the commands inside the block, and not at the block.
pub fn is_transparent(block: &CompoundCommand) -> bool {
    !matches!(block, CompoundCommand::Subshell(_) | CompoundCommand::Arithmetic(_))
}

impl Interpreter<'_> {
    pub fn run_block(&mut self, state: State, block: &CompoundCommand) -> Vec<State> {
        self.nested(|this| match block {
            CompoundCommand::BraceGroup(group) => this.run_list(vec![state], &group.list),
            CompoundCommand::Subshell(group) => {
                let inner = state.clone();
                vec![this.subshell(state, |this| this.run_list(vec![inner], &group.list))]
            }
            CompoundCommand::Arithmetic(command) => {
                this.move_to(Some(&command.loc));
                vec![this.test_arithmetic(state, Some(&command.expr))]
            }
            CompoundCommand::IfClause(clause) => this.run_if(state, clause),
            CompoundCommand::CaseClause(clause) => this.run_case(state, clause),
            CompoundCommand::ForClause(clause) => this.run_for(state, clause),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                let is_until = matches!(block, CompoundCommand::UntilClause(_));
                let condition = |this: &mut Self, states| {
                    let (holds, fails) = this.decide(states, &clause.0);
                    if is_until { (fails, holds) } else { (holds, fails) }
                };
                this.run_loop(vec![state], condition, &clause.1.list, None)
            }
            CompoundCommand::ArithmeticForClause(clause) => {
                this.move_to(Some(&clause.loc));
                let state = this.test_arithmetic(state, clause.initializer.as_ref());
                let condition = |this: &mut Self, states: Vec<State>| {
                    let test = |state| this.test_arithmetic(state, clause.condition.as_ref());
                    let states = states.into_iter().map(test).collect();
                    this.split(states)
                };
                this.run_loop(vec![state], condition, &clause.body.list, clause.updater.as_ref())
            }
        })
    }

    /// An absent expression holds.
    fn test_arithmetic(&mut self, mut state: State, expression: Option<&UnexpandedArithmeticExpr>) -> State {
        let text = expression.map(|expression| expression.value.trim()).filter(|text| !text.is_empty());
        let value = self.arithmetic(&mut state, text.unwrap_or("1"));
        state.with(Status::of(value.map(|value| value != 0)))
    }

    fn decide(&mut self, states: Vec<State>, condition: &CompoundList) -> (Vec<State>, Vec<State>) {
        let states = self.tested(|this| this.run_list(states, condition));
        self.split(states)
    }

    fn run_if(&mut self, state: State, clause: &IfClauseCommand) -> Vec<State> {
        let others = clause.elses.iter().flatten().map(|other| (other.condition.as_ref(), &other.body));
        let (mut undecided, mut ends) = (vec![state], Vec::new());
        for (condition, body) in [(Some(&clause.condition), &clause.then)].into_iter().chain(others) {
            let chosen;
            (chosen, undecided) = match condition {
                Some(condition) => self.decide(undecided, condition),
                None => (undecided, Vec::new()),
            };
            ends.extend(self.run_list(chosen, body));
        }
        ends.extend(undecided.into_iter().map(|state| state.with(Status::Success)));
        ends
    }

    fn run_case(&mut self, mut state: State, clause: &CaseClauseCommand) -> Vec<State> {
        self.move_to(clause.value.loc.as_ref());
        self.read_unset.clear();
        let value = self.expand_to_text(&mut state, &clause.value.value);
        self.note_tested_variables();
        let (mut undecided, mut falling_through, mut ends) = (vec![state], Vec::new(), Vec::new());
        for item in &clause.cases {
            self.move_to(clause.value.loc.as_ref());
            for state in &mut undecided {
                let mut matches = Some(false);
                for pattern in &item.patterns {
                    matches = super::conditions::or(matches, self.matches_word(state, &value, &pattern.value));
                }
                state.status = Status::of(matches);
            }
            let mut chosen;
            (chosen, undecided) = self.split(undecided);
            chosen.append(&mut falling_through);
            if let Some(body) = &item.cmd {
                chosen = self.run_list(chosen, body);
            }
            let (running, left): (Vec<State>, _) = chosen.into_iter().partition(|state| state.flow == Flow::Next);
            ends.extend(left);
            match item.post_action {
                CaseItemPostAction::ExitCase => ends.extend(running),
                CaseItemPostAction::UnconditionallyExecuteNextCaseItem => falling_through = running,
                CaseItemPostAction::ContinueEvaluatingCases => {
                    undecided = self.merge(undecided.into_iter().chain(running).collect());
                }
            }
        }
        ends.extend(falling_through);
        ends.extend(undecided.into_iter().map(|state| state.with(Status::Success)));
        ends
    }

    fn run_for(&mut self, mut state: State, clause: &ForClauseCommand) -> Vec<State> {
        self.move_to(Some(&clause.loc));
        let items: Vec<String> = match &clause.values {
            Some(words) => words.iter().flat_map(|word| self.expand(&mut state, &word.value)).collect(),
            None => state.arguments.clone(),
        };
        let (mut states, mut ends) = (vec![state.with(Status::Success)], Vec::new());
        for item in items {
            if !is_open(&item) {
                states.iter_mut().for_each(|state| state.set(&clause.variable_name, &item));
                let after = self.run_list(states, &clause.body.list);
                states = end_round(after, &mut ends);
                continue;
            }
            // It stands for any number of items, of which even the known parts may belong to one only.
            let item: String = item.chars().filter(|&letter| is_marker(letter)).take(1).collect();
            let has_more = |this: &mut Self, states: Vec<State>| {
                let (mut more, done) =
                    this.split(states.into_iter().map(|state| state.with(Status::Unknown)).collect());
                more.iter_mut().for_each(|state| state.set(&clause.variable_name, &item));
                (more, done)
            };
            let after = self.run_loop(states, has_more, &clause.body.list, None);
            let left;
            (states, left) = after.into_iter().partition(|state| state.flow == Flow::Next);
            ends.extend::<Vec<State>>(left);
            // Some of them may have left with `break`, and so skip the other items.
            ends.extend(states.iter().cloned());
        }
        ends.extend(states);
        ends
    }

    /// `condition` gives the states that enter the body, and those that leave the loop.
    fn run_loop(
        &mut self,
        mut states: Vec<State>,
        mut condition: impl FnMut(&mut Self, Vec<State>) -> (Vec<State>, Vec<State>),
        body: &CompoundList,
        update: Option<&UnexpandedArithmeticExpr>,
    ) -> Vec<State> {
        let (mut ends, mut uncertain_rounds) = (Vec::new(), 0);
        while !states.is_empty() {
            let (before, splits) = (states.clone(), self.splits);
            let (entering, leaving) = condition(self, states);
            let is_exit_uncertain = !entering.is_empty() && !leaving.is_empty();
            let leaving = end_round(leaving, &mut ends);
            ends.extend(leaving.into_iter().map(|state| state.with(Status::Success)));
            let (after, earlier_ends) = (self.run_list(entering, body), ends.len());
            states = end_round(after, &mut ends);
            if update.is_some() {
                states = states.into_iter().map(|state| self.test_arithmetic(state, update)).collect();
            }
            // A loop over known input, such as the lines of a file, ends by itself.
            let is_reading = states.iter().all(|state| before.iter().all(|old| state.input.len() < old.input.len()));
            let may_end = is_exit_uncertain || ends.len() > earlier_ends || (self.splits > splits && !is_reading);
            uncertain_rounds += usize::from(may_end);
            if uncertain_rounds > MAX_UNCERTAIN_ROUNDS && !states.is_empty() {
                states = self.widen(before.iter().cloned().chain(states).collect());
            }
            // A state that has been through the body already leads to nothing new.
            states.retain(|state| !before.iter().any(|old| old.is_like(state)));
            ends = self.merge(ends);
        }
        ends
    }
}

/// Gives the states that go on to a loop's next round, and moves the others to `ends`.
fn end_round(states: Vec<State>, ends: &mut Vec<State>) -> Vec<State> {
    let mut going_on = Vec::new();
    for mut state in states {
        let (flow, goes_on) = match state.flow {
            Flow::Next | Flow::Continue(1) => (Flow::Next, true),
            Flow::Break(1) => (Flow::Next, false),
            Flow::Break(loops) => (Flow::Break(loops - 1), false),
            Flow::Continue(loops) => (Flow::Continue(loops - 1), false),
            flow @ (Flow::Return | Flow::Exit) => (flow, false),
        };
        state.flow = flow;
        if goes_on { going_on.push(state) } else { ends.push(state) }
    }
    going_on
}
