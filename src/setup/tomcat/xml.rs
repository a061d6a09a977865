//! Tomcat's XML files as plain trees, with `${name}` filled in. No entity reads another file.

use crate::setup::properties::{Properties, substitute};
use std::collections::BTreeMap;

/// Nothing that bears on loading lies deeper.
const DEPTH: usize = 8;
/// The parser recurses, so nesting is bounded by bounding the elements.
const MOST_NODES: u32 = 200_000;

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
}

impl Element {
    /// The error starts with the line.
    pub fn parse(text: &str, properties: &Properties) -> Result<Self, String> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
            use roxmltree::Error::{UnclosedRootNode, UnexpectedEndOfStream};
            let at_end = matches!(error, UnclosedRootNode | UnexpectedEndOfStream);
            format!("line {}: {error}", if at_end { text.lines().count() } else { error.pos().row as usize })
        })?;
        Ok(Self::of_node(document.root_element(), properties, DEPTH))
    }

    fn of_node(node: roxmltree::Node, properties: &Properties, depth: usize) -> Self {
        let children = node.children().filter(|child| child.is_element() && depth > 0);
        Self {
            name: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|pair| (pair.name().to_owned(), substitute(pair.value(), properties)))
                .collect(),
            children: children.map(|child| Self::of_node(child, properties, depth - 1)).collect(),
        }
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
