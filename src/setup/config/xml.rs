//! XML files as plain trees. No entity reads another file.

use super::budget::Budget;
use super::properties::Placeholders;
use crate::model::FileFault;
use std::collections::BTreeMap;

/// Nothing that bears on loading lies deeper.
const MAX_DEPTH: usize = 8;
/// The parser recurses, so nesting is bounded by bounding the elements.
const MAX_NODES: u32 = 200_000;
/// The parser follows no more references from one entity than this.
const MAX_NESTED_REFERENCES: usize = 256;

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    /// The text in front of its first child, and that behind it.
    pub text: String,
    pub tail: String,
}

impl Element {
    /// `placeholders` fills in the attributes.
    pub fn parse(text: &str, placeholders: Option<Placeholders>) -> Result<Self, FileFault> {
        let mut budget = Budget::default();
        budget.spend(max_entity_bytes(text))?;
        let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| fault(text, error))?;
        Self::of_node(document.root_element(), placeholders, MAX_DEPTH, &mut budget)
    }

    fn of_node(
        node: roxmltree::Node,
        placeholders: Option<Placeholders>,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Self, FileFault> {
        let mut element = Self {
            name: node.tag_name().name().to_owned(),
            text: node.text().unwrap_or_default().trim().to_owned(),
            tail: node.tail().unwrap_or_default().trim().to_owned(),
            ..Self::default()
        };
        for pair in node.attributes() {
            let value = placeholders.map_or(Ok(pair.value().to_owned()), |names| names.fill(pair.value(), budget))?;
            element.attributes.insert(pair.name().to_owned(), value);
        }
        for child in node.children().filter(|child| child.is_element() && depth > 0) {
            element.children.push(Self::of_node(child, placeholders, depth - 1, budget)?);
        }
        Ok(element)
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    pub fn flag(&self, attribute: &str) -> Option<bool> {
        self.get(attribute).map(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }
}

/// The parser's own messages quote the file, as for a password with a `&` or a `<` in it.
fn fault(text: &str, error: roxmltree::Error) -> FileFault {
    use roxmltree::Error as Xml;
    let (mut line, is_declared) = (error.pos().row as usize, |name: &str| {
        text.split("<!ENTITY").skip(1).any(|rest| rest.split_whitespace().next() == Some(name))
    });
    let cause = match error {
        Xml::UnknownEntityReference(name, _) if is_declared(&name) => return FileFault::Includes(name),
        Xml::UnknownEntityReference(..) | Xml::MalformedEntityReference(_) => {
            "a `&` starts no known entity; write `&amp;`"
        }
        Xml::UnclosedRootNode | Xml::UnexpectedEndOfStream => {
            line = text.lines().count();
            "the file ends before its root element is closed"
        }
        Xml::UnexpectedCloseTag(..) => "an end tag does not match the open element",
        Xml::DuplicatedAttribute(..) => "an attribute is given twice",
        Xml::UnexpectedDeclaration(_) => "the XML declaration is not at the very start",
        Xml::InvalidComment(_) => "a comment holds `--`, or is not closed",
        Xml::NoRootNode => "it has no root element",
        Xml::NodesLimitReached => "it has too many elements",
        _ => "it is not well-formed XML",
    };
    FileFault::Malformed { line: Some(line), cause: cause.into() }
}

/// An upper bound on the text that entities add, since the parser has no limit on it.
fn max_entity_bytes(text: &str) -> usize {
    let values = text.split("<!ENTITY").skip(1).filter_map(|declaration| {
        let value = &declaration[declaration.find(['"', '\''])?..];
        value[1..].split(&value[..1]).next()
    });
    let (mut longest, mut nested) = (0, false);
    for value in values {
        longest = longest.max(value.len());
        nested |= value.contains('&');
    }
    let references = text.matches('&').count() * if nested { MAX_NESTED_REFERENCES } else { 1 };
    references.saturating_mul(longest)
}
