//! Parses indented lines into a tree.

use super::{Expected, ScenarioError};

const MAX_DEPTH: usize = 20;

#[derive(Debug, Clone)]
pub struct Node<'a> {
    pub line: usize,
    pub text: &'a str,
    pub children: Vec<Node<'a>>,
    indent: usize,
}

impl<'a> Node<'a> {
    /// The first word, and the rest.
    pub fn split(&self) -> (&'a str, &'a str) {
        self.text.split_once(' ').map_or((self.text, ""), |(word, rest)| (word, rest.trim()))
    }

    pub fn error(&self, expected: Expected) -> ScenarioError {
        ScenarioError { line: self.line, text: self.text.to_owned(), expected }
    }

    /// The children, each of which starts with `|`, as lines of text.
    pub fn quoted_text(&self) -> Result<String, ScenarioError> {
        let unquote = |child: &Node| {
            let line = child.text.strip_prefix('|').ok_or_else(|| child.error(Expected::QuotedLine))?;
            Ok(format!("{}\n", line.strip_prefix(' ').unwrap_or(line)))
        };
        self.children.iter().map(unquote).collect()
    }
}

pub fn parse(text: &str) -> Result<Vec<Node<'_>>, ScenarioError> {
    let mut top: Vec<Node> = Vec::new();
    for (raw, line) in text.lines().zip(1..).filter(|(raw, _)| !raw.trim().is_empty() && !raw.trim().starts_with('#')) {
        let node = Node { line, text: raw.trim(), children: Vec::new(), indent: raw.len() - raw.trim_start().len() };
        let (mut siblings, mut depth) = (&mut top, 0);
        while let Some(last) = siblings.len().checked_sub(1).filter(|&last| siblings[last].indent < node.indent) {
            siblings = &mut siblings[last].children;
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Err(node.error(Expected::DepthWithin(MAX_DEPTH)));
        }
        siblings.push(node);
    }
    Ok(top)
}
