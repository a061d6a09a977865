//! A change as XML for a module's POM, fitted to what that file already contains.

use super::{Change, Patch, Placement, Position, is_plain};
use crate::model::{Build, Coordinates};
use crate::source::xml::{self, child, text_at};
use roxmltree::Node;

const INDENT: &str = "  ";

/// `None` for a POM that Maven's lenient parser reads and ours does not.
pub fn patches(build: &Build, change: &Change) -> Option<Vec<Patch>> {
    let document = xml::parse(&build.file_text).ok()?;
    let pom = Pom { build, project: document.root_element() };
    let mut patches = match change {
        Change::Pin(libraries) => pom.pin(libraries),
        Change::Exclude(library) => pom.exclude(library)?,
        Change::Add(library) => pom.add(library),
        Change::DeclareFirst(library) => pom.declare_first(library)?,
    };
    patches.sort_by_key(|patch| (patch.start.line, patch.start.column));
    Some(patches)
}

pub fn line_of(text: &str, library: &Coordinates) -> Option<usize> {
    let document = xml::parse(text).ok()?;
    let project = document.root_element();
    let declared =
        declaration(child(project, "dependencies"), library).or_else(|| declaration(managed(project), library))?;
    Some(Position::of(text, declared.range().start).line)
}

fn managed<'a>(project: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    child(child(project, "dependencyManagement")?, "dependencies")
}

/// A property may stand for the end of a name, as in `core_${scala.version}`, or for a whole group.
fn declaration<'a>(list: Option<Node<'a, 'a>>, library: &Coordinates) -> Option<Node<'a, 'a>> {
    let fits = |node: &Node, field, value: &str| {
        text_at(*node, &[field]).is_some_and(|written| {
            written.split_once("${").map_or(written == value, |(start, _)| value.starts_with(start))
        })
    };
    list?.children().find(|node| fits(node, "groupId", &library.group) && fits(node, "artifactId", &library.name))
}

struct Pom<'a> {
    build: &'a Build,
    project: Node<'a, 'a>,
}

impl<'a> Pom<'a> {
    fn direct(&self, library: &Coordinates) -> Option<Node<'a, 'a>> {
        declaration(child(self.project, "dependencies"), library)
    }

    /// `<dependencyManagement>` does not change a version that a direct dependency states.
    fn pin(&self, libraries: &[Coordinates]) -> Vec<Patch> {
        let (mut patches, mut inherited, mut indirect) = (Vec::new(), Vec::new(), Vec::new());
        for library in libraries {
            let is_direct = self
                .build
                .dependencies
                .iter()
                .any(|request| request.parent.is_none() && request.library.is_same_library(library));
            let stated = self.direct(library).filter(|node| child(*node, "version").is_some());
            match stated.or_else(|| declaration(managed(self.project), library)) {
                Some(node) => {
                    patches.push(self.rewrite(node, library, "version", vec![field("version", &library.version)]))
                }
                None if is_direct && self.direct(library).is_none() => {
                    inherited.extend(dependency(library, Vec::new()))
                }
                None => indirect.extend(dependency(library, Vec::new())),
            }
        }
        patches.extend(self.insert(&["dependencies"], inherited));
        patches.extend(self.insert(&["dependencyManagement", "dependencies"], indirect));
        patches
    }

    /// On every direct dependency that leads to it, or it would come back by another way.
    fn exclude(&self, unwanted: &Coordinates) -> Option<Vec<Patch>> {
        let exclusion =
            element("exclusion", vec![field("groupId", &unwanted.group), field("artifactId", &unwanted.name)]);
        let requests = &self.build.dependencies;
        let (mut patches, mut inherited) = (Vec::new(), Vec::new());
        for (id, direct) in
            requests.iter_enumerated().filter(|(_, request)| request.parent.is_none() && request.is_for_run_time)
        {
            let library = &direct.library;
            if library.is_same_library(unwanted) {
                patches.push(self.replace(self.direct(library)?, library, Vec::new()));
            } else if self
                .build
                .requests_below(Some(id))
                .iter()
                .any(|&below| requests[below].library.is_same_library(unwanted))
            {
                let declared = self.direct(library);
                let earlier =
                    declared.and_then(|node| child(node, "exclusions")).into_iter().flat_map(children_as_lines);
                let exclusions = element("exclusions", earlier.chain(exclusion.clone()).collect());
                match declared {
                    Some(node) => patches.push(self.rewrite(node, library, "exclusions", exclusions)),
                    None => {
                        inherited.extend(dependency(Some(library).filter(|library| is_plain(library))?, exclusions))
                    }
                }
            }
        }
        patches.extend(self.insert(&["dependencies"], inherited));
        Some(patches)
    }

    fn add(&self, library: &Coordinates) -> Vec<Patch> {
        match self.direct(library) {
            Some(node) => vec![self.rewrite(node, library, "scope", vec![field("scope", "compile")])],
            None => self.insert(&["dependencies"], dependency(library, Vec::new())).into_iter().collect(),
        }
    }

    /// Maven's class path follows the declarations, depth first.
    fn declare_first(&self, library: &Coordinates) -> Option<Vec<Patch>> {
        let (first, declared) = (child(self.project, "dependencies")?.first_element_child()?, self.direct(library));
        if declared == Some(first) {
            return None;
        }
        let text = declared.map_or_else(|| dependency(library, Vec::new()), as_lines).join("\n") + "\n";
        let start = first.range().start;
        let leading = Patch::new(&self.build.file_text, start..start, text, Placement::FirstDependency);
        Some([leading].into_iter().chain(declared.map(|node| self.replace(node, library, Vec::new()))).collect())
    }

    /// The declaration as it is, but with `lines` in place of its child `name`, or after its other children.
    fn rewrite(&self, declared: Node, library: &Coordinates, name: &str, mut lines: Vec<String>) -> Patch {
        let mut children = Vec::new();
        for node in declared.children().filter(|node| node.is_element() || node.is_comment()) {
            children.extend(if node.tag_name().name() == name { std::mem::take(&mut lines) } else { as_lines(node) });
        }
        children.extend(lines);
        self.replace(declared, library, element("dependency", children))
    }

    fn replace(&self, declared: Node, library: &Coordinates, lines: Vec<String>) -> Patch {
        Patch::new(
            &self.build.file_text,
            declared.range(),
            lines.join("\n"),
            Placement::InPlaceOf(library.name.clone()),
        )
    }

    /// At the end of the element at `path`, wrapped in as much of that path as the file lacks.
    fn insert(&self, path: &[&'static str], lines: Vec<String>) -> Option<Patch> {
        if lines.is_empty() {
            return None;
        }
        let (mut parent, mut parent_name, mut lacking) = (self.project, "project", path);
        // An element with nothing in it, such as `<dependencies/>`, is replaced.
        let mut empty = None;
        while let Some((&name, rest)) = lacking.split_first() {
            match child(parent, name) {
                Some(node) if node.has_children() => (parent, parent_name, lacking) = (node, name, rest),
                node => {
                    empty = node;
                    break;
                }
            }
        }
        let text = lacking.iter().rev().fold(lines, |lines, name| element(name, lines)).join("\n") + "\n";
        let end = parent.last_child()?.range().end;
        let bytes = empty.map_or(end..end, |node| node.range());
        let placement =
            empty.map_or(Placement::Inside(parent_name), |_| Placement::InPlaceOf(format!("<{}/>", lacking[0])));
        Some(Patch::new(&self.build.file_text, bytes, text, placement))
    }
}

fn field(name: &str, value: &str) -> String {
    format!("<{name}>{value}</{name}>")
}

fn element(name: &str, children: Vec<String>) -> Vec<String> {
    let children = children.into_iter().map(|line| format!("{INDENT}{line}"));
    [format!("<{name}>")].into_iter().chain(children).chain([format!("</{name}>")]).collect()
}

fn dependency(library: &Coordinates, more: Vec<String>) -> Vec<String> {
    let fields =
        [field("groupId", &library.group), field("artifactId", &library.name), field("version", &library.version)];
    element("dependency", fields.into_iter().chain(more).collect())
}

fn as_lines(node: Node) -> Vec<String> {
    match node.children().any(|child| child.is_element()) {
        true => element(node.tag_name().name(), children_as_lines(node)),
        false => node.document().input_text()[node.range()].lines().map(|line| line.trim().to_owned()).collect(),
    }
}

fn children_as_lines(node: Node) -> Vec<String> {
    node.children().filter(|child| child.is_element() || child.is_comment()).flat_map(as_lines).collect()
}
