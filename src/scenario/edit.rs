//! A scenario as a tree of blocks, which can be changed and written back as text.

use super::ScenarioError;
use super::outline::{self, Node};
use std::fmt;

/// One line of a scenario, with the lines that are indented below it.
#[derive(Debug, Clone, Default)]
pub struct Block {
    text: String,
    children: Vec<Block>,
}

impl Block {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), children: Vec::new() }
    }

    pub fn text_file(path: &str, contents: &str) -> Self {
        let children = contents.lines().map(|line| Self::new(format!("| {line}").trim_end())).collect();
        Self { text: format!("file {path}"), children }
    }

    /// A block for the whole scenario. Comments are dropped.
    pub fn parse(scenario: &str) -> Result<Self, ScenarioError> {
        Ok(Self { text: String::new(), children: outline::parse(scenario)?.iter().map(Self::of).collect() })
    }

    fn of(node: &Node) -> Self {
        Self { text: node.text.to_owned(), children: node.children.iter().map(Self::of).collect() }
    }

    /// The path of the file or folder that it creates, within its parent.
    fn path(&self) -> Option<String> {
        let (word, rest) = self.text.split_once(' ')?;
        match word {
            "jar" => Some(rest.trim().trim_end_matches(" compressed").to_owned()),
            "folder" | "file" => Some(rest.trim().trim_end_matches('/').to_owned()),
            "manifest" | "maven" | "module" => None,
            _ => {
                let mut words = self.text.split_whitespace().skip_while(|word| !["class", "interface"].contains(word));
                Some(format!("{}.class", words.nth(1)?.replace('.', "/")))
            }
        }
    }

    /// The index of each block on the way to a path, which may lead through folders and jars.
    fn route_to(&self, path: &str) -> Option<Vec<usize>> {
        self.children.iter().enumerate().find_map(|(at, child)| match path.strip_prefix(&child.path()?)? {
            "" => Some(vec![at]),
            rest => Some([vec![at], child.route_to(rest.strip_prefix('/')?)?].concat()),
        })
    }

    fn at_the_end_of(&mut self, route: &[usize]) -> &mut Self {
        route.iter().fold(self, |block, &at| &mut block.children[at])
    }

    pub fn get(&self, path: &str) -> Option<&Self> {
        Some(self.route_to(path)?.iter().fold(self, |block, &at| &block.children[at]))
    }

    pub fn remove(&mut self, path: &str) -> Option<Self> {
        let mut route = self.route_to(path)?;
        let last = route.pop()?;
        Some(self.at_the_end_of(&route).children.remove(last))
    }

    pub fn push(&mut self, child: Self) {
        self.children.push(child);
    }

    /// The block of a jar or folder, which is added if there is none.
    pub fn root(&mut self, path: &str) -> &mut Self {
        let route = self.route_to(path).unwrap_or_else(|| {
            self.push(Self::new(format!("{} {path}", if path.ends_with(".jar") { "jar" } else { "folder" })));
            vec![self.children.len() - 1]
        });
        self.at_the_end_of(&route)
    }

    fn write_children(&self, out: &mut fmt::Formatter, indent: usize) -> fmt::Result {
        self.children.iter().try_for_each(|child| {
            writeln!(out, "{:indent$}{}", "", child.text)?;
            child.write_children(out, indent + 2)
        })
    }
}

/// The scenario's text.
impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_children(out, 0)
    }
}
