//! The state of a shell on one path through a script.

use super::ScriptCause;
use super::unknown::{either, is_known};
use crate::model::{PathText, ScriptLine};
use crate::setup::request::Environment;
use brush_parser::ast::FunctionBody;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub const DEFAULT_IFS: &str = " \t\n";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Variable {
    /// One for a string, and none if it is only declared.
    pub items: Vec<String>,
    pub is_array: bool,
    pub is_exported: bool,
    pub is_read_only: bool,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub body: Rc<FunctionBody>,
    pub at: ScriptLine,
    /// Defined by `eval` or in a substitution, whose lines are not those of the file.
    pub is_inline: bool,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.body, &other.body) || (self.at == other.at && self.body.to_string() == other.body.to_string())
    }
}

impl Eq for Function {}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    pub errexit: bool,
    pub nounset: bool,
    pub noglob: bool,
    pub allexport: bool,
    pub pipefail: bool,
    pub nullglob: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Success,
    /// With its code, if that is known.
    Failure(Option<u8>),
    Unknown,
}

impl Status {
    pub fn of(holds: impl Into<Option<bool>>) -> Self {
        holds.into().map_or(Self::Unknown, |holds| if holds { Self::Success } else { Self::Failure(Some(1)) })
    }

    pub fn holds(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Success)
    }
}

/// What is left to skip before the next command runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Next,
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

/// The earlier values of variables that are local to a function or a command.
pub type Scope = BTreeMap<String, Option<Rc<Variable>>>;

/// A condition that could not be evaluated, by its marker, and the branch that was taken.
pub type Choice = (char, bool);

#[derive(Debug, Clone, Default)]
pub struct State {
    pub variables: Rc<BTreeMap<String, Rc<Variable>>>,
    pub scopes: Vec<Scope>,
    pub functions: Rc<BTreeMap<String, Function>>,
    /// `$0`.
    pub name: String,
    pub arguments: Vec<String>,
    /// The working folder as `pwd` prints it.
    pub folder: String,
    pub folder_stack: Vec<String>,
    pub options: Options,
    pub flow: Flow,
    /// What is left of the standard input.
    pub input: Rc<str>,
    /// The standard output so far, if something reads it.
    pub output: Option<String>,
    /// What was skipped on this path, and could have changed anything.
    pub doubts: Vec<(ScriptLine, ScriptCause)>,
    pub status: Status,
    pub choices: Vec<Choice>,
}

impl State {
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name).map(Rc::as_ref)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variable(name)?.items.first().map(String::as_str)
    }

    pub fn variable_mut(&mut self, name: &str) -> &mut Variable {
        Rc::make_mut(Rc::make_mut(&mut self.variables).entry(name.to_owned()).or_default())
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        let exports = self.options.allexport;
        let variable = self.variable_mut(name);
        variable.is_exported |= exports;
        match variable.items.first_mut() {
            Some(first) => *first = value.into(),
            None => variable.items.push(value.into()),
        }
    }

    pub fn export(&mut self, name: &str, value: impl Into<String>) {
        self.set(name, value);
        self.variable_mut(name).is_exported = true;
    }

    pub fn unset(&mut self, name: &str) {
        Rc::make_mut(&mut self.variables).remove(name);
    }

    /// Has `leave_scope` restore a variable. False if it is local already.
    pub fn make_local(&mut self, name: &str) -> bool {
        let earlier = self.variables.get(name).cloned();
        let scope = self.scopes.last_mut().filter(|scope| !scope.contains_key(name));
        scope.map(|scope| scope.insert(name.to_owned(), earlier)).is_some()
    }

    pub fn leave_scope(&mut self) {
        for (name, earlier) in self.scopes.pop().unwrap_or_default() {
            match earlier {
                Some(variable) => drop(Rc::make_mut(&mut self.variables).insert(name, variable)),
                None => self.unset(&name),
            }
        }
    }

    /// What a program that the shell starts would get.
    pub fn environment(&self) -> Environment {
        let exported = self.variables.iter().filter(|(_, variable)| variable.is_exported && !variable.is_array);
        exported.filter_map(|(name, variable)| Some((name.clone(), variable.items.first()?.clone()))).collect()
    }

    /// `None` if it is unknown.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        let path = Path::new(&self.folder).join(name);
        is_known(&path.text()).then_some(path)
    }

    pub fn print(&mut self, text: &str) {
        if let Some(output) = &mut self.output {
            output.push_str(text);
        }
    }

    pub fn with(mut self, status: Status) -> Self {
        self.status = status;
        self
    }

    pub fn add_doubt(&mut self, at: ScriptLine, cause: ScriptCause) {
        if !self.doubts.iter().any(|(_, known)| *known == cause) {
            self.doubts.push((at, cause));
        }
    }

    /// Equal but for the last status and for how they came about.
    pub fn is_like(&self, other: &Self) -> bool {
        self.flow == other.flow
            && self.variables == other.variables
            && self.scopes == other.scopes
            && self.functions == other.functions
            && self.arguments == other.arguments
            && self.folder == other.folder
            && self.folder_stack == other.folder_stack
            && self.options == other.options
            && self.input == other.input
            && self.output == other.output
            && self.doubts == other.doubts
    }

    /// Takes in a state that `is_like` this one.
    pub fn absorb(&mut self, other: &Self) {
        if self.status != other.status {
            let both_fail = [self.status, other.status].iter().all(|status| status.holds() == Some(false));
            self.status = if both_fail { Status::Failure(None) } else { Status::Unknown };
        }
        self.choices.retain(|choice| other.choices.contains(choice));
    }

    /// Takes in any state of the same flow. Whatever differs becomes unknown.
    pub fn widen(&mut self, other: &Self, at: &ScriptLine, marker: char) {
        self.absorb(other);
        let names: Vec<String> = self.variables.keys().chain(other.variables.keys()).cloned().collect();
        for name in names {
            if self.variable(&name) != other.variable(&name) {
                let theirs = other.variable(&name).cloned().unwrap_or_default();
                let ours = self.variable_mut(&name);
                ours.is_array |= theirs.is_array;
                ours.items = match (&ours.items[..], &theirs.items[..]) {
                    _ if ours.is_exported != theirs.is_exported => vec![marker.into()],
                    ([one], [other]) if !ours.is_array => vec![either(one, other, marker)],
                    (one, other) => either_list(one, other, marker),
                };
                ours.is_exported |= theirs.is_exported;
            }
        }
        self.arguments = either_list(&self.arguments, &other.arguments, marker);
        self.folder = either(&self.folder, &other.folder, marker);
        if self.input != other.input {
            self.input = marker.to_string().into();
        }
        if let (Some(ours), Some(theirs)) = (&mut self.output, &other.output) {
            *ours = either(ours, theirs, marker);
        }
        other.doubts.iter().for_each(|(at, cause)| self.add_doubt(at.clone(), *cause));
        let has_same_rest = self.scopes == other.scopes
            && self.functions == other.functions
            && self.folder_stack == other.folder_stack
            && self.options == other.options;
        if !has_same_rest {
            self.add_doubt(at.clone(), ScriptCause::UnknownValue("which commands it runs"));
        }
    }
}

/// What both lists start with, and then an unknown rest.
fn either_list(one: &[String], other: &[String], marker: char) -> Vec<String> {
    if one == other {
        return one.to_vec();
    }
    let common = one.iter().zip(other).take_while(|(left, right)| left == right && is_known(left));
    common.map(|(item, _)| item.clone()).chain([marker.into()]).collect()
}
