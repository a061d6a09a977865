//! Tomcat rejects a webapp in which two jars give their `web-fragment.xml` one name.

use super::{Check, Conflict, Effect, Scope};
use crate::analysis::diagnostic::Row;
use crate::analysis::fix::Choice;
use crate::model::{Name, Policy};
use crate::resolve::all_resources;
use crate::world::RootId;
use roxmltree::Document;
use std::collections::BTreeMap;

const FRAGMENT: &str = "META-INF/web-fragment.xml";

#[derive(Debug)]
pub struct FragmentNames;

impl Check for FragmentNames {
    fn conflicts(&self, scope: Scope) -> Vec<Conflict> {
        repeated_names(scope).into_iter().map(|(name, roots)| conflict(scope, name, roots)).collect()
    }

    fn behind(&self, scope: Scope, word: &str) -> Option<Conflict> {
        let (name, roots) = repeated_names(scope).into_iter().find(|(name, _)| name.starts_with(word))?;
        Some(conflict(scope, name, roots))
    }
}

fn repeated_names(scope: Scope) -> BTreeMap<String, Vec<RootId>> {
    let world = scope.world;
    if !matches!(world.loaders[scope.from].policy, Policy::Webapp { .. }) {
        return BTreeMap::new();
    }
    let mut by_name: BTreeMap<String, Vec<RootId>> = BTreeMap::new();
    for file in all_resources(world, scope.from, FRAGMENT) {
        let is_in_lib = world.loader_of(file) == scope.from && world.roots[file.root].root.source.is_jar();
        if let Some(name) = top_element(&scope.text(file), "name").filter(|name| is_in_lib && !name.is_empty()) {
            by_name.entry(name).or_default().push(file.root);
        }
    }
    // An absolute ordering takes the first of each name.
    let web_xml = |root: RootId| world.index.library.web_xml_around(&world.roots[root].root.source);
    let is_ordered = |root| web_xml(root).and_then(|text| top_element(&text, "absolute-ordering")).is_some();
    by_name.retain(|_, roots| roots.len() > 1 && !roots.iter().copied().any(is_ordered));
    by_name
}

fn conflict(scope: Scope, name: String, mut roots: Vec<RootId>) -> Conflict {
    let artifact = |root: RootId| &scope.world.identity(root).artifact;
    roots.sort_by_key(|&root| artifact(root).parsed_version());
    let is_spare =
        roots.len() == 2 && artifact(roots[0]).is_same_library(artifact(roots[1])) && scope.is_removable(roots[0]);
    let fix = match is_spare {
        true => Choice::new(roots[1], roots[0]).keep_one_version(scope.world),
        false => "Keep only one of these jars, or add an <absolute-ordering> to WEB-INF/web.xml.".into(),
    };
    let diagnostic = scope
        .diagnostic(
            format!("Tomcat rejects the webapp: several web fragments are named {name}"),
            Name::resource(FRAGMENT),
        )
        .with(roots.iter().map(|&root| Row::root("Fragment", scope.world, root)))
        .blaming(roots)
        .fixed_by(fix);
    scope.conflict(Effect::PreventsStartup, diagnostic)
}

/// The text of the document's child element of this name.
fn top_element(xml: &str, name: &str) -> Option<String> {
    let document = Document::parse(xml).ok()?;
    let element = document.root_element().children().find(|node| node.tag_name().name() == name)?;
    Some(element.text().unwrap_or_default().trim().to_owned())
}
