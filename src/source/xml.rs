//! XML of the kind that a POM is: elements that hold either text or other elements.

use roxmltree::{Document, Node, ParsingOptions};

/// The effective POMs of a large reactor have about a million.
const MAX_NODES: u32 = 10_000_000;

/// No entity reads another file.
pub fn parse(text: &str) -> Result<Document<'_>, roxmltree::Error> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() })
}

pub fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.tag_name().name() == name)
}

/// The trimmed text of a child, or of that child's child, and so on.
pub fn text_at<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    path.iter().try_fold(node, |node, name| child(node, name))?.text().map(str::trim)
}
