//! Simple commands: their assignments, redirections and function calls.

use super::interpreter::Interpreter;
use super::parameters::is_name;
use super::state::{Flow, Function, Scope, State, Status};
use super::unknown::is_open;
use brush_parser::ast::{
    self, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect, RedirectList, SimpleCommand, SubshellCommand,
};
use std::rc::Rc;

/// Builtins whose arguments are expanded as assignments are.
pub const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

/// An assignment whose value has been expanded.
pub struct Assignment {
    pub name: String,
    /// `Some(None)` for an unknown index.
    pub index: Option<Option<i64>>,
    pub value: Value,
    pub appends: bool,
}

pub enum Value {
    Text(String),
    Array(Vec<String>),
}

/// Where a command's standard streams lead, if not where the shell's do.
#[derive(Default)]
struct Streams {
    input: Option<String>,
    diverts_output: bool,
    adds_errors_to_output: bool,
    /// A file or its folder is not there, so the command runs only if that changes at run time.
    may_fail: bool,
}

impl Interpreter<'_> {
    pub fn run_command(&mut self, mut state: State, command: &Command) -> Vec<State> {
        match command {
            Command::Simple(simple) => self.run_simple(state, simple),
            Command::Compound(block, redirects) => {
                self.redirected(state, &redirects_of(redirects), |this, state| this.run_block(state, block))
            }
            Command::ExtendedTest(test) => {
                self.move_to(Some(&test.loc));
                self.read_unset.clear();
                let holds = self.extended_test(&mut state, &test.expr);
                self.note_tested_variables();
                vec![state.with(Status::of(holds))]
            }
            Command::Function(definition) => {
                self.move_to(definition.fname.loc.as_ref());
                let (at, is_inline) = (self.context.at.clone(), self.context.is_inline);
                let function = Function { body: Rc::new(definition.body.clone()), at, is_inline };
                Rc::make_mut(&mut state.functions).insert(definition.fname.value.clone(), function);
                vec![state.with(Status::Success)]
            }
        }
    }

    fn run_simple(&mut self, mut state: State, command: &SimpleCommand) -> Vec<State> {
        let prefix = command.prefix.as_ref().map_or(&[][..], |prefix| &prefix.0);
        let suffix = command.suffix.as_ref().map_or(&[][..], |suffix| &suffix.0);
        let (mut assignments, mut redirects) = (Vec::new(), Vec::new());
        for item in prefix {
            match item {
                Item::AssignmentWord(assignment, word) => {
                    self.move_to(word.loc.as_ref().or(Some(&assignment.loc)));
                    assignments.push(assignment);
                }
                Item::IoRedirect(redirect) => redirects.push(redirect),
                Item::Word(_) | Item::ProcessSubstitution(..) => {}
            }
        }
        self.read_unset.clear();
        self.substitution_status = None;
        let (mut words, mut declared) = (Vec::new(), Vec::new());
        let mut is_declaration = false;
        if let Some(name) = &command.word_or_name {
            self.move_to(name.loc.as_ref());
            // The parser takes `list[${#list[@]}]=item` for a command.
            if let Some((target, value)) = name.value.split_once("]=")
                && let Some((array, index)) = target.split_once('[').filter(|(array, _)| is_name(array))
            {
                if !prefix.is_empty() || !suffix.is_empty() {
                    self.unsupported(&mut state, "this assignment");
                }
                let index = Some(self.arithmetic(&mut state, index));
                let value = Value::Text(self.expand_assigned(&mut state, value));
                self.assign(&mut state, Assignment { name: array.to_owned(), index, value, appends: false });
                return vec![state.with(Status::Success)];
            }
            is_declaration = DECLARATIONS.contains(&name.value.as_str());
            words = self.expand(&mut state, &name.value);
        }
        for item in suffix {
            match item {
                Item::AssignmentWord(assignment, _) if is_declaration => {
                    declared.push(self.expand_assignment(&mut state, assignment));
                }
                Item::Word(word) | Item::AssignmentWord(_, word) => words.extend(self.expand(&mut state, &word.value)),
                Item::IoRedirect(redirect) => redirects.push(redirect),
                Item::ProcessSubstitution(..) => words.push(self.unknown()),
            }
        }
        let is_temporary = !words.is_empty() && !assignments.is_empty();
        if is_temporary {
            state.scopes.push(Scope::new());
        }
        for assignment in assignments {
            let assignment = self.expand_assignment(&mut state, assignment);
            if is_temporary {
                state.make_local(&assignment.name);
                state.variable_mut(&assignment.name).is_exported = true;
            }
            self.assign(&mut state, assignment);
        }
        if words == ["exec"] {
            let streams = self.open_streams(&mut state, &redirects);
            state.input = streams.input.map_or(state.input.clone(), Rc::from);
            if streams.diverts_output && state.output.is_some() {
                self.unsupported(&mut state, "a redirection by `exec`");
            }
            redirects.clear();
        }
        let status = self.substitution_status.unwrap_or_default();
        let mut states = self.redirected(state, &redirects, |this, mut state| match words.split_first() {
            None => vec![state.with(status)],
            Some((builtin, arguments)) if is_declaration => {
                let status = this.declare(&mut state, builtin, arguments, declared);
                vec![state.with(status)]
            }
            Some((name, arguments)) => match state.functions.get(name).cloned() {
                Some(function) => this.call(state, &function, arguments),
                None => this.run_builtin_or_program(state, &words),
            },
        });
        if is_temporary {
            states.iter_mut().for_each(State::leave_scope);
        }
        states
    }

    fn call(&mut self, mut state: State, function: &Function, arguments: &[String]) -> Vec<State> {
        let outer_arguments = std::mem::replace(&mut state.arguments, arguments.to_vec());
        state.scopes.push(Scope::new());
        let mut states = self.nested(|this| {
            this.context.at = function.at.clone();
            this.context.is_inline = function.is_inline;
            this.context.is_in_function = true;
            let redirects = redirects_of(&function.body.1);
            this.redirected(state, &redirects, |this, state| this.run_block(state, &function.body.0))
        });
        for state in &mut states {
            state.leave_scope();
            state.arguments = outer_arguments.clone();
            if state.flow != Flow::Exit {
                state.flow = Flow::Next;
            }
        }
        states
    }

    fn expand_assignment(&mut self, state: &mut State, assignment: &ast::Assignment) -> Assignment {
        let (name, index) = match &assignment.name {
            AssignmentName::VariableName(name) => (name, None),
            AssignmentName::ArrayElementName(name, index) => (name, Some(self.arithmetic(state, index))),
        };
        let value = match &assignment.value {
            AssignmentValue::Scalar(word) => Value::Text(self.expand_assigned(state, &word.value)),
            AssignmentValue::Array(items) if items.iter().any(|(key, _)| key.is_some()) => {
                Value::Array(vec![self.unknown()])
            }
            AssignmentValue::Array(items) => {
                Value::Array(items.iter().flat_map(|(_, word)| self.expand(state, &word.value)).collect())
            }
        };
        Assignment { name: name.clone(), index, value, appends: assignment.append }
    }

    pub fn assign(&mut self, state: &mut State, Assignment { name, index, value, appends }: Assignment) {
        if state.variable(&name).is_some_and(|variable| variable.is_read_only) {
            self.unsupported(state, "an assignment to a read-only variable");
            return;
        }
        if ["GLOBIGNORE", "CDPATH", "BASH_ENV"].contains(&name.as_str())
            && !matches!(&value, Value::Text(text) if text.is_empty())
        {
            self.unsupported(state, "a variable that changes how the shell works");
        }
        let exports = state.options.allexport;
        let variable = state.variable_mut(&name);
        variable.is_exported |= exports;
        variable.is_array |= index.is_some() || matches!(value, Value::Array(_));
        let items = &mut variable.items;
        match value {
            Value::Array(more) if appends => items.extend(more),
            Value::Array(all) => *items = all,
            Value::Text(text) => {
                let is_placed = |at: &usize| *at <= items.len() && !items[..*at].iter().any(|item| is_open(item));
                let at = index.unwrap_or(Some(0)).and_then(|at| usize::try_from(at).ok()).filter(is_placed);
                let is_within_unknown =
                    variable.is_array && at.and_then(|at| items.get(at)).is_some_and(|item| is_open(item));
                match at {
                    Some(at) if at == items.len() => items.push(text),
                    Some(at) if appends => items[at].push_str(&text),
                    Some(at) if !is_within_unknown => items[at] = text,
                    // Arrays with gaps are not modelled.
                    _ => *items = vec![self.unknown()],
                }
            }
        }
        self.allow_value(items.iter().map(|item| item.len() + size_of::<String>()).sum());
    }

    fn redirected(
        &mut self,
        mut state: State,
        redirects: &[&IoRedirect],
        run: impl FnOnce(&mut Self, State) -> Vec<State>,
    ) -> Vec<State> {
        let streams = self.open_streams(&mut state, redirects);
        let skipped = streams.may_fail.then(|| state.clone().with(Status::of(false)));
        let outer_input = streams.input.map(|input| std::mem::replace(&mut state.input, input.into()));
        let outer_output = streams.diverts_output.then(|| state.output.take());
        let outer_errors = self.context.errors_are_output;
        self.context.errors_are_output |= streams.adds_errors_to_output;
        let mut states = run(self, state);
        self.context.errors_are_output = outer_errors;
        for state in &mut states {
            if let Some(input) = &outer_input {
                state.input = input.clone();
            }
            if let Some(output) = &outer_output {
                state.output = output.clone();
            }
            if streams.adds_errors_to_output && state.status != Status::Success {
                state.print(&self.unknown());
            }
            self.allow_value(state.output.as_ref().map_or(0, String::len));
        }
        states.extend(skipped);
        states
    }

    fn open_streams(&mut self, state: &mut State, redirects: &[&IoRedirect]) -> Streams {
        let mut streams = Streams::default();
        for redirect in redirects {
            match redirect {
                IoRedirect::HereString(None | Some(0), word) => {
                    streams.input = Some(self.expand_to_text(state, &word.value) + "\n");
                }
                IoRedirect::HereDocument(None | Some(0), document) => {
                    let text = &document.doc.value;
                    streams.input = Some(if document.requires_expansion {
                        self.expand_document(state, text)
                    } else {
                        text.clone()
                    });
                }
                IoRedirect::HereString(..) | IoRedirect::HereDocument(..) => {}
                IoRedirect::OutputAndError(file, _) => {
                    let file = self.expand_to_text(state, &file.value);
                    self.note_change(state, &file);
                    streams.diverts_output = true;
                }
                IoRedirect::File(descriptor, kind, target) => {
                    use IoFileRedirectKind::{DuplicateInput, Read, ReadAndWrite};
                    let is_input = matches!(kind, Read | ReadAndWrite | DuplicateInput);
                    let descriptor = descriptor.unwrap_or(if is_input { 0 } else { 1 });
                    self.redirect(state, descriptor, is_input, target, &mut streams);
                }
            }
        }
        streams
    }

    fn redirect(
        &mut self,
        state: &mut State,
        descriptor: i32,
        is_input: bool,
        target: &IoFileRedirectTarget,
        streams: &mut Streams,
    ) {
        let mut contents = None;
        let mut copied = None;
        match target {
            IoFileRedirectTarget::Filename(word) => {
                let file = self.expand_to_text(state, &word.value);
                let needed = if is_input { &file } else { super::text_tools::dirname(&file) };
                streams.may_fail |= self.file_kind(state, needed) == Some(None);
                if is_input {
                    contents = self.read_file(state, &file)
                } else {
                    self.note_change(state, &file)
                }
                copied = (file == "/dev/stdout").then_some(1);
            }
            IoFileRedirectTarget::ProcessSubstitution(_, SubshellCommand { list, .. }) if is_input => {
                let outer = State { output: Some(String::new()), ..state.clone() };
                let inner = outer.clone();
                contents = self.subshell(outer, |this| this.run_list(vec![inner], list)).output;
            }
            IoFileRedirectTarget::ProcessSubstitution(..) => copied = Some(-1),
            IoFileRedirectTarget::Fd(other) => copied = Some(*other),
            IoFileRedirectTarget::Duplicate(word) => copied = Some(word.value.parse().unwrap_or(-1)),
        }
        match (descriptor, copied) {
            (0, _) => streams.input = Some(contents.unwrap_or_else(|| self.unknown())),
            (1, Some(1)) => {}
            (1, None) => streams.diverts_output = true,
            (1, Some(2)) if !self.context.errors_are_output => streams.diverts_output = true,
            // Another descriptor may lead back to what is being read.
            (1, Some(_)) => {
                state.print(&self.unknown());
                streams.diverts_output = true;
            }
            (2, Some(1)) => streams.adds_errors_to_output = !streams.diverts_output,
            _ => {}
        }
    }
}

fn redirects_of(list: &Option<RedirectList>) -> Vec<&IoRedirect> {
    list.iter().flat_map(|list| &list.0).collect()
}
