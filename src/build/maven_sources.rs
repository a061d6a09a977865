//! Finds where a project's own POMs declare a dependency, set its version or exclude it.

use super::effective_pom::{EffectivePom, origin_of};
use super::read_file;
use crate::model::{BuildFile, Coordinates, Dependency, DependencyId, Exclusion, Span, VersionSource};
use crate::source::xml::{self, child, text_at};
use oxc_index::IndexVec;
use roxmltree::Node;
use std::sync::Arc;

/// Parents, and properties that name other properties, may form a circle.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Direct,
    Managed,
    /// A BOM.
    Imported,
}

/// A `<dependency>`, with its properties filled in.
struct Entry {
    role: Role,
    library: Coordinates,
    classifier: Option<String>,
    span: Span,
    /// The line of its `<version>`, and where that gets its value from.
    version: Option<(usize, VersionSource)>,
    exclusions: Vec<Exclusion>,
}

struct Property {
    name: String,
    text: String,
    source: VersionSource,
}

/// What a module's POM and its parents within the project say, the nearest file first.
pub struct Sources<'a> {
    pom: &'a EffectivePom<'a>,
    files: Vec<Arc<BuildFile>>,
    /// Those that are in effect.
    properties: Vec<Property>,
    entries: Vec<Entry>,
}

impl<'a> Sources<'a> {
    pub fn of(pom: &'a EffectivePom<'a>, file: &Arc<BuildFile>, reactor: &'a [EffectivePom<'a>]) -> Self {
        let mut sources = Self::of_lineage(pom, file);
        let is_imported =
            |other: &&EffectivePom| sources.with_role(Role::Imported).any(|one| one.library == other.module);
        let boms: Vec<Self> = reactor
            .iter()
            .filter(is_imported)
            .filter_map(|bom| Some(Self::of_lineage(bom, &read_file(&bom.file).ok()?)))
            .collect();
        sources.entries.extend(boms.into_iter().flat_map(|bom| bom.entries).filter(|one| one.role != Role::Direct));
        sources
    }

    fn of_lineage(pom: &'a EffectivePom<'a>, file: &Arc<BuildFile>) -> Self {
        let files: Vec<_> = std::iter::successors(Some(file.clone()), |file| parent_of(file)).take(MAX_DEPTH).collect();
        let documents: Vec<_> = files.iter().filter_map(|file| Some((file, xml::parse(&file.text).ok()?))).collect();
        let mut sections = Vec::new();
        for (file, document) in &documents {
            let project = document.root_element();
            let profiles = elements_in(child(project, "profiles"));
            sections.extend([project].into_iter().chain(profiles).map(|section| (*file, section)));
        }
        let mut sources = Self { pom, files: files.clone(), properties: Vec::new(), entries: Vec::new() };
        for &(file, section) in &sections {
            let properties = elements_in(child(section, "properties"));
            sources.properties.extend(properties.filter_map(|node| property(pom, file, node)));
        }
        for &(file, section) in &sections {
            let managed = child(section, "dependencyManagement").and_then(|all| child(all, "dependencies"));
            for (role, list) in [(Role::Direct, child(section, "dependencies")), (Role::Managed, managed)] {
                let entries = elements_in(list).map(|node| sources.entry(role, file, node));
                let is_active = |entry: &Entry| section.has_tag_name("project") || sources.is_in_effect(entry);
                let entries: Vec<Entry> = entries.filter(is_active).collect();
                sources.entries.extend(entries);
            }
        }
        sources
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.role == role)
    }

    /// Maven does not say which profiles are active, but their entries show in the effective POM.
    fn is_in_effect(&self, entry: &Entry) -> bool {
        let is_it = |node| {
            let library = EffectivePom::coordinates_in(node);
            library == entry.library || (entry.version.is_none() && library.is_same_library(&entry.library))
        };
        match entry.role {
            Role::Direct => self.pom.dependencies().any(is_it),
            Role::Managed => self.pom.managed().any(is_it),
            // It counts only where its version is the one in use.
            Role::Imported => true,
        }
    }

    fn filled_in(&self, written: &str) -> String {
        let mut text = written.to_owned();
        for _ in 0..MAX_DEPTH {
            let Some((before, (name, after))) = text.split_once("${").and_then(|(a, b)| Some((a, b.split_once('}')?)))
            else {
                break;
            };
            let path: Vec<&str> = name.strip_prefix("project.").unwrap_or(name).split('.').collect();
            let Some(value) = self.pom.property(name).or_else(|| text_at(self.pom.project, &path)) else { break };
            text = format!("{before}{value}{after}");
        }
        text
    }

    fn entry(&self, role: Role, file: &Arc<BuildFile>, node: Node) -> Entry {
        let field = |node: Node, name: &str| text_at(node, &[name]).map(|text| self.filled_in(text));
        let coordinates = |node: Node| {
            let [group, name, version] = ["groupId", "artifactId", "version"].map(|name| field(node, name));
            let [group, name, version] = [group, name, version].map(Option::unwrap_or_default);
            Coordinates { group, name, version }
        };
        let library = coordinates(node);
        let exclusion = |node: Node| {
            let Coordinates { group, name, .. } = coordinates(node);
            Exclusion { group, name, below: Some(library.clone()), span: span(file, node) }
        };
        let is_test_jar = text_at(node, &["type"]) == Some("test-jar");
        Entry {
            role: if text_at(node, &["scope"]) == Some("import") { Role::Imported } else { role },
            classifier: field(node, "classifier")
                .filter(|word| !word.is_empty())
                .or(is_test_jar.then(|| "tests".into())),
            span: span(file, node),
            version: child(node, "version").and_then(|node| Some((span(file, node).line(), self.version(file, node)?))),
            exclusions: elements_in(child(node, "exclusions")).map(exclusion).collect(),
            library,
        }
    }

    /// The element itself, or the property that it stands for.
    fn version(&self, file: &Arc<BuildFile>, element: Node) -> Option<VersionSource> {
        let named_by = |text: &str| {
            let name = text.strip_prefix("${")?.strip_suffix('}')?;
            self.properties.iter().find(|property| property.name == name)
        };
        let properties = std::iter::successors(named_by(element.text()?.trim()), |property| named_by(&property.text));
        properties.take(MAX_DEPTH).last().map(|property| property.source.clone()).or_else(|| source(file, element))
    }

    pub fn locate(&self, dependencies: &mut IndexVec<DependencyId, Dependency>) {
        for dependency in dependencies.iter_mut().filter(|dependency| !dependency.is_repeat) {
            let direct = self.with_role(Role::Direct).find(|entry| dependency.parent.is_none() && entry.is(dependency));
            dependency.declaration = direct.map(|entry| entry.span.clone());
            dependency.version_source = self.version_source(dependency);
        }
    }

    fn version_source(&self, dependency: &Dependency) -> Option<VersionSource> {
        let (library, is_direct) = (&dependency.library, dependency.parent.is_none());
        let is_it = |node: &Node| {
            text_at(*node, &["artifactId"]) == Some(&library.name) && EffectivePom::coordinates_in(*node) == *library
        };
        let effective = self.pom.dependencies().filter(|_| is_direct).chain(self.pom.managed()).find(is_it);
        let origin = effective.and_then(|node| origin_of(child(node, "version")?));

        let direct = self.with_role(Role::Direct).filter(|_| is_direct);
        let own = direct.chain(self.with_role(Role::Managed)).filter(|entry| entry.is(dependency));
        let is_elsewhere = |line: usize| origin.as_ref().is_some_and(|(_, true_line)| *true_line != line);
        let stated = own.filter_map(|entry| entry.version.as_ref()).min_by_key(|(line, _)| is_elsewhere(*line));
        if let Some((_, source)) = stated {
            return Some(source.clone());
        }
        let (pom, line) = origin?;
        // The version of a library's own BOM is the library's.
        let bom = self.with_role(Role::Imported).find(|entry| entry.library == pom && pom.version == library.version);
        let of_bom = bom.and_then(|entry| Some(entry.version.as_ref()?.1.clone()));
        of_bom.or_else(|| self.overriding_property(library, &pom)).or(Some(VersionSource::Published { pom, line }))
    }

    /// A property that the project sets and never uses is there for a published parent, as `jackson-bom.version` is.
    fn overriding_property(&self, library: &Coordinates, manager: &Coordinates) -> Option<VersionSource> {
        let names = format!("{} {} {}", library.group, library.name, manager.name).replace(['-', '.'], "");
        let overrides = |property: &&Property| {
            let (reference, first_word) = (format!("${{{}}}", property.name), property.name.split(['-', '.']).next());
            property.text == library.version
                && first_word.is_some_and(|word| names.contains(word))
                && !self.files.iter().any(|file| file.text.contains(&reference))
        };
        self.properties.iter().find(overrides).map(|property| property.source.clone())
    }

    pub fn exclusions(&self) -> Vec<Exclusion> {
        self.entries.iter().flat_map(|entry| entry.exclusions.iter().cloned()).collect()
    }
}

impl Entry {
    fn is(&self, dependency: &Dependency) -> bool {
        self.library.is_same_library(&dependency.library) && self.classifier == dependency.classifier
    }
}

fn elements_in<'a, 'text>(list: Option<Node<'a, 'text>>) -> impl Iterator<Item = Node<'a, 'text>> {
    list.into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

fn span(file: &Arc<BuildFile>, node: Node) -> Span {
    Span { file: file.clone(), bytes: node.range() }
}

fn source(file: &Arc<BuildFile>, element: Node) -> Option<VersionSource> {
    let text =
        element.children().find(|node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty()));
    Some(VersionSource::Project { setting: span(file, element), value: text?.range() })
}

/// `None` if another file or a profile overrides it.
fn property(pom: &EffectivePom, file: &Arc<BuildFile>, node: Node) -> Option<Property> {
    let name = node.tag_name().name();
    let origin = child(pom.project, "properties").and_then(|all| child(all, name)).and_then(origin_of);
    if origin.is_some_and(|(_, line)| line != span(file, node).line()) {
        return None;
    }
    Some(Property { name: name.to_owned(), text: node.text()?.trim().to_owned(), source: source(file, node)? })
}

/// The parent POM, if it is a file of the project.
fn parent_of(file: &BuildFile) -> Option<Arc<BuildFile>> {
    let document = xml::parse(&file.text).ok()?;
    let parent = child(document.root_element(), "parent")?;
    let relative = child(parent, "relativePath").map_or(Some(".."), |path| path.text())?;
    let path = dunce::canonicalize(file.path.parent()?.join(relative.trim())).ok()?;
    let found = read_file(&if path.is_dir() { path.join("pom.xml") } else { path }).ok()?;
    // Maven 4 lets a POM leave out its parent's name.
    let is_named =
        |name| xml::parse(&found.text).is_ok_and(|pom| text_at(pom.root_element(), &["artifactId"]) == Some(name));
    text_at(parent, &["artifactId"]).is_none_or(is_named).then(|| found.clone())
}
