//! A change as XML for a module's POM, fitted to what that file already contains.

use super::{Change, Patch, Pin, Placement, is_plain, is_plain_word};
use crate::model::{Build, Coordinates, Dependency, Scope, Span};
use crate::source::xml::{self, child};
use roxmltree::Node;
use std::ops::Range;

const INDENT: &str = "  ";

/// `None` for a POM that Maven's lenient parser reads and ours does not.
pub fn patches(build: &Build, change: &Change) -> Option<Vec<Patch>> {
    let document = xml::parse(&build.file.text).ok()?;
    let pom = Pom { build, project: document.root_element() };
    match change {
        Change::Pin(pins) => Patch::all_at_the_source(build, pins).or_else(|| pom.pin(pins)),
        // Other modules keep the version that a parent sets.
        Change::Downgrade { pin, .. } => pom.pin(std::slice::from_ref(pin)),
        Change::Exclude(library) => pom.exclude(library),
        Change::Add(library) => Some(pom.add(library)),
        Change::DeclareFirst(library) => pom.declare_first(library),
        Change::Readmit(..) => None,
    }
}

struct Pom<'a> {
    build: &'a Build,
    project: Node<'a, 'a>,
}

impl<'a> Pom<'a> {
    /// The element that declares a direct dependency, if it is in this file.
    fn declaration(&self, request: &Dependency) -> Option<Node<'a, 'a>> {
        let span = request.declaration.as_ref().filter(|span| span.file == self.build.file)?;
        self.project.descendants().find(|node| node.range() == span.bytes)
    }

    fn direct(&self, library: &Coordinates) -> Option<Node<'a, 'a>> {
        let requests = self.build.dependencies.iter().filter(|request| request.library.is_same_library(library));
        requests.filter_map(|request| self.declaration(request)).next()
    }

    fn patch(&self, bytes: Range<usize>, text: String, placement: Placement) -> Patch {
        Patch::new(Span { file: self.build.file.clone(), bytes }, text, placement)
    }

    /// Within this file. `<dependencyManagement>` does not change a version that a direct dependency states.
    fn pin(&self, pins: &[Pin]) -> Option<Vec<Patch>> {
        let (mut patches, mut inherited, mut indirect) = (Vec::new(), Vec::new(), Vec::new());
        for pin in pins {
            let (request, library) = (&self.build.dependencies[pin.request], &pin.library);
            let at_the_source = Patch::at_the_source(self.build, pin).filter(|patch| patch.file == self.build.file);
            match (at_the_source, self.declaration(request)) {
                (Some(patch), _) => patches.push(patch),
                (None, Some(node)) => {
                    patches.push(self.rewrite(node, library, "version", vec![field("version", &library.version)]))
                }
                (None, None) if request.parent.is_none() => inherited.extend(dependency(library, variant(request)?)),
                (None, None) => indirect.extend(dependency(library, variant(request)?)),
            }
        }
        patches.extend(self.insert(&["dependencies"], inherited));
        patches.extend(self.insert(&["dependencyManagement", "dependencies"], indirect));
        Some(patches)
    }

    /// On every direct dependency that leads to it, or it would come back by another way.
    fn exclude(&self, unwanted: &Coordinates) -> Option<Vec<Patch>> {
        let exclusion =
            element("exclusion", vec![field("groupId", &unwanted.group), field("artifactId", &unwanted.name)]);
        let requests = &self.build.dependencies;
        let (mut patches, mut inherited) = (Vec::new(), Vec::new());
        for (id, direct) in
            requests.iter_enumerated().filter(|(_, request)| request.parent.is_none() && request.is_in_scope)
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
                let declared = self.declaration(direct);
                let earlier =
                    declared.and_then(|node| child(node, "exclusions")).into_iter().flat_map(children_as_lines);
                let exclusions = element("exclusions", earlier.chain(exclusion.clone()).collect());
                match declared {
                    Some(node) => patches.push(self.rewrite(node, library, "exclusions", exclusions)),
                    None => {
                        let library = Some(library).filter(|library| is_plain(library))?;
                        inherited.extend(dependency(library, [variant(direct)?, exclusions].concat()))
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
            None => {
                let scope = Vec::from_iter((self.build.scope == Scope::Test).then(|| field("scope", "test")));
                self.insert(&["dependencies"], dependency(library, scope)).into_iter().collect()
            }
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
        let leading = self.patch(start..start, text, Placement::FirstDependency);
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
        self.patch(declared.range(), lines.join("\n"), Placement::InPlaceOf(library.name.clone()))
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
        Some(self.patch(bytes, text, placement))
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

/// A declaration reaches only the artifact with its type and classifier. `None` if they are not safe to write.
fn variant(request: &Dependency) -> Option<Vec<String>> {
    let fields = [("type", &request.artifact_type), ("classifier", &request.classifier)];
    let stated = fields.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
    stated.map(|(name, value)| is_plain_word(value).then(|| field(name, value))).collect()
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
