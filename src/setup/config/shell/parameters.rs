//! `$name`, and the forms of `${name…}`.

use super::expansion::Part;
use super::interpreter::{Interpreter, PARSING_COST};
use super::patterns::{self, Trim};
use super::state::{State, Status};
use super::unknown::{self, is_known, is_open};
use crate::model::PathText;
use brush_parser::word::{Parameter, ParameterExpr as Form, ParameterTestType, SpecialParameter, SubstringMatchKind};

/// Variables that the shell or the container runtime sets, to values that the files do not tell.
const SET_AT_RUN_TIME: [&str; 26] = [
    "_",
    "BASH",
    "BASHOPTS",
    "BASHPID",
    "BASH_REMATCH",
    "BASH_VERSINFO",
    "BASH_VERSION",
    "DIRSTACK",
    "EPOCHSECONDS",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "HOME",
    "HOSTNAME",
    "HOSTTYPE",
    "LINENO",
    "MACHTYPE",
    "OPTIND",
    "PATH",
    "PIPESTATUS",
    "PPID",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SHLVL",
    "UID",
];

/// A parameter's value.
struct Items {
    /// None if it is unset.
    items: Vec<String>,
    /// It is `$@` or `${name[@]}`, whose items stay apart within quotes.
    is_list: bool,
}

impl Items {
    fn of(item: impl Into<Option<String>>) -> Self {
        Self { items: Vec::from_iter(item.into()), is_list: false }
    }

    /// Whether `${name-word}` or `${name:-word}` takes the word.
    fn is_missing(&self, test: &ParameterTestType) -> Option<bool> {
        let is_empty = unknown::is_empty(&self.items.join(" "))?;
        Some(self.items.is_empty() || (is_empty && matches!(test, ParameterTestType::UnsetOrNull)))
    }
}

impl Interpreter<'_> {
    pub fn expand_parameter(&mut self, state: &mut State, expression: &Form, is_quoted: bool) -> Vec<Part> {
        let value = match expression {
            Form::UseDefaultValues { parameter, indirect, test_type, default_value: word }
            | Form::AssignDefaultValues { parameter, indirect, test_type, default_value: word }
            | Form::UseAlternativeValue { parameter, indirect, test_type, alternative_value: word } => {
                let value = self.items(state, parameter, *indirect, is_quoted);
                let is_alternative = matches!(expression, Form::UseAlternativeValue { .. });
                match value.is_missing(test_type) {
                    Some(is_missing) if is_missing != is_alternative => {
                        let parts = self.inner_parts(state, word.as_deref().unwrap_or_default(), is_quoted);
                        if let (Form::AssignDefaultValues { .. }, Parameter::Named(name)) = (expression, parameter) {
                            state.set(name, parts.iter().map(Part::text).collect::<String>());
                        }
                        return parts;
                    }
                    Some(true) => Some(Items::of(None)),
                    // The value itself is unknown, and tells where that arose.
                    Some(false) | None => Some(value),
                }
            }
            // The script ends unless whoever starts it has set the variable.
            Form::IndicateErrorIfNullOrUnset { parameter, indirect, test_type, .. } => {
                let value = self.items(state, parameter, *indirect, is_quoted);
                let is_missing = value.is_missing(test_type) == Some(true);
                if let (true, Parameter::Named(name)) = (is_missing, parameter) {
                    state.export(name, self.unknown());
                }
                (!is_missing).then_some(value)
            }
            Form::Parameter { parameter, indirect } => {
                let value = self.items(state, parameter, *indirect, is_quoted);
                (!state.options.nounset || value.is_list || !value.items.is_empty()).then_some(value)
            }
            other => self.transform(state, other, is_quoted),
        };
        let Items { items, is_list } = value.unwrap_or_else(|| Items::of(self.unknown()));
        if !is_list {
            return vec![Part::of_value(items.concat(), is_quoted)];
        }
        let parts = items.into_iter().flat_map(|item| [Part::Boundary, Part::of_value(item, is_quoted)]);
        parts.skip(1).collect()
    }

    /// The forms that compute a new value. `None` if it is unknown.
    fn transform(&mut self, state: &mut State, expression: &Form, is_quoted: bool) -> Option<Items> {
        match expression {
            Form::ParameterLength { parameter, indirect } => {
                let Items { items, .. } = self.items(state, parameter, *indirect, false);
                let length = match is_whole_list(parameter) {
                    true => count(&items)?,
                    false => Some(items.concat()).filter(|text| is_known(text))?.chars().count(),
                };
                Some(Items::of(length.to_string()))
            }
            Form::RemoveSmallestPrefixPattern { parameter, indirect, pattern }
            | Form::RemoveLargestPrefixPattern { parameter, indirect, pattern }
            | Form::RemoveSmallestSuffixPattern { parameter, indirect, pattern }
            | Form::RemoveLargestSuffixPattern { parameter, indirect, pattern } => {
                let trim = match expression {
                    Form::RemoveSmallestPrefixPattern { .. } => Trim::ShortestPrefix,
                    Form::RemoveLargestPrefixPattern { .. } => Trim::LongestPrefix,
                    Form::RemoveSmallestSuffixPattern { .. } => Trim::ShortestSuffix,
                    _ => Trim::LongestSuffix,
                };
                let pattern = self.expand_to_pattern(state, pattern.as_deref().unwrap_or_default(), patterns::escape);
                let value = self.items(state, parameter, *indirect, is_quoted);
                self.map(value, pattern.len(), |item| patterns::trim(item, &pattern, trim))
            }
            Form::ReplaceSubstring { parameter, indirect, pattern, replacement, match_kind } => {
                let pattern = self.expand_to_pattern(state, pattern, patterns::escape);
                let replacement = self.expand_to_text(state, replacement.as_deref().unwrap_or_default());
                let value = self.items(state, parameter, *indirect, is_quoted);
                let (start, end, limit) = match match_kind {
                    SubstringMatchKind::Prefix => ("^", "", 1),
                    SubstringMatchKind::Suffix => ("", "$", 1),
                    SubstringMatchKind::FirstOccurrence => ("", "", 1),
                    SubstringMatchKind::Anywhere => ("", "", 0),
                };
                // Versions of bash differ on `&`.
                let is_plain = !replacement.contains('&') && (!pattern.is_empty() || start != end);
                let regex = patterns::regex(start, &pattern, end).filter(|_| is_plain)?;
                self.map(value, pattern.len() + replacement.len(), |item| {
                    Some(regex.replacen(item, limit, regex_lite::NoExpand(&replacement)).into_owned())
                })
            }
            Form::LowercasePattern { parameter, indirect, pattern }
            | Form::UppercasePattern { parameter, indirect, pattern }
                if pattern.as_deref().is_none_or(str::is_empty) =>
            {
                let value = self.items(state, parameter, *indirect, is_quoted);
                let is_lower = matches!(expression, Form::LowercasePattern { .. });
                let convert = if is_lower { str::to_ascii_lowercase } else { str::to_ascii_uppercase };
                self.map(value, 0, |item| item.is_ascii().then(|| convert(item)))
            }
            Form::Substring { parameter, indirect: false, offset, length } => {
                let offset = self.arithmetic(state, &offset.value)?;
                let length = match length {
                    Some(length) => usize::try_from(self.arithmetic(state, &length.value)?).ok()?,
                    None => usize::MAX,
                };
                let Items { mut items, is_list } = self.items(state, parameter, false, is_quoted);
                if !is_whole_list(parameter) {
                    let letters: Vec<char> = Some(items.concat()).filter(|text| is_known(text))?.chars().collect();
                    return Some(Items::of(String::from_iter(slice(&letters, offset, length))));
                }
                if matches!(parameter, Parameter::Special(_)) {
                    items.insert(0, state.name.clone());
                }
                count(&items).filter(|_| is_list)?;
                Some(Items { items: slice(&items, offset, length).to_vec(), is_list })
            }
            _ => None,
        }
    }

    /// `cost` is what `change` may spend on each byte.
    fn map(&mut self, value: Items, cost: usize, change: impl Fn(&str) -> Option<String>) -> Option<Items> {
        let is_affordable = self.spend(value.items.iter().map(|item| item.len() * (PARSING_COST + cost)).sum());
        let changed = value.items.iter().map(|item| (is_affordable && is_known(item)).then(|| change(item))?);
        Some(Items { items: changed.collect::<Option<_>>()?, is_list: value.is_list })
    }

    fn items(&mut self, state: &mut State, parameter: &Parameter, is_indirect: bool, is_quoted: bool) -> Items {
        if is_indirect {
            let name = self.items(state, parameter, false, false).items.concat();
            return Items::of(if is_name(&name) {
                self.lookup(state, &name).into_iter().next()
            } else {
                Some(self.unknown())
            });
        }
        let (items, is_joined) = match parameter {
            Parameter::Named(name) => return Items::of(self.lookup(state, name).into_iter().next()),
            Parameter::Positional(number) => {
                return Items::of(self.item_at(&state.arguments, Some(i64::from(*number) - 1)));
            }
            Parameter::NamedWithIndex { name, index } => {
                let (index, items) = (self.arithmetic(state, index), self.lookup(state, name));
                return Items::of(self.item_at(&items, index));
            }
            Parameter::NamedWithAllIndices { name, concatenate } => (self.lookup(state, name), *concatenate),
            Parameter::Special(SpecialParameter::AllPositionalParameters { concatenate }) => {
                (state.arguments.clone(), *concatenate)
            }
            Parameter::Special(SpecialParameter::ShellName) => return Items::of(state.name.clone()),
            Parameter::Special(special) => {
                let number = match (special, state.status) {
                    (SpecialParameter::PositionalParameterCount, _) => count(&state.arguments),
                    (SpecialParameter::LastExitStatus, Status::Success) => Some(0),
                    (SpecialParameter::LastExitStatus, Status::Failure(code)) => code.map(usize::from),
                    _ => None,
                };
                return Items::of(self.number_text(number));
            }
        };
        let separator: String = state.get("IFS").unwrap_or(" ").chars().take(1).collect();
        // An assignment joins `$*` as quotes do.
        if is_joined && (is_quoted || (separator != " " && !separator.is_empty() && items.len() > 1)) {
            return Items::of(items.join(&separator));
        }
        Items { items, is_list: true }
    }

    /// A variable's items.
    pub fn lookup(&mut self, state: &State, name: &str) -> Vec<String> {
        match (state.variable(name), name) {
            (Some(variable), _) => variable.items.clone(),
            (None, "BASH_SOURCE") => vec![self.context.at.script.text().into_owned(), self.unknown()],
            (None, "OSTYPE") => vec![format!("{}{}", self.system_name().to_lowercase(), self.unknown())],
            (None, _)
                if SET_AT_RUN_TIME.contains(&name) || self.assumptions.required.iter().any(|other| other == name) =>
            {
                vec![self.unknown()]
            }
            (None, _) => {
                self.read_unset.push(name.to_owned());
                Vec::new()
            }
        }
    }

    fn item_at(&mut self, items: &[String], index: Option<i64>) -> Option<String> {
        let from_start = index.and_then(|index| usize::try_from(index).ok());
        let from_end = || count(items)?.checked_sub(usize::try_from(index?.unsigned_abs()).ok()?);
        let is_placed = |at: &usize| !items.iter().take(*at).any(|item| is_open(item));
        match from_start.or_else(from_end).filter(is_placed) {
            Some(at) => items.get(at).cloned(),
            None => Some(self.unknown()),
        }
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// `None` if an item may stand for any number of them.
pub fn count(items: &[String]) -> Option<usize> {
    (!items.iter().any(|item| is_open(item))).then_some(items.len())
}

fn is_whole_list(parameter: &Parameter) -> bool {
    matches!(
        parameter,
        Parameter::NamedWithAllIndices { .. } | Parameter::Special(SpecialParameter::AllPositionalParameters { .. })
    )
}

/// A negative offset counts from the end.
fn slice<T>(items: &[T], offset: i64, length: usize) -> &[T] {
    let distance = usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX);
    let start = if offset < 0 { items.len().checked_sub(distance) } else { Some(distance) };
    let rest = start.and_then(|start| items.get(start..)).unwrap_or_default();
    &rest[..length.min(rest.len())]
}
