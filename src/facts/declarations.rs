//! What a jar says that it depends on: in its POMs, its OSGi manifest and its module descriptor.

use super::pom::{Need, Pom};
use crate::classfile::parse_module;
use crate::files::decode_text;
use crate::model::Requirement;
use crate::source::{Key, Listing};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Declarations {
    /// Its own, and those of the libraries that it embeds.
    pub poms: Vec<Pom>,
    /// `Import-Package`, by package as `a/b`.
    pub imports: BTreeMap<String, Need>,
    pub requires: Vec<Requirement>,
}

impl Declarations {
    /// No author means a package of `java` to be optional, nor all of several, so a wildcard has marked them.
    pub fn imports_optional_by_default(&self) -> bool {
        self.imports.iter().any(|(package, need)| package.starts_with("java/") && *need == Need::Optional)
            || (self.imports.len() > 2 && self.imports.values().all(|&need| need == Need::Optional))
    }

    pub(super) fn of(listing: &Listing) -> Self {
        let is_pom = |name: &str| name.starts_with("META-INF/maven/") && name.ends_with("/pom.xml");
        let poms = listing.ids().filter(|&id| is_pom(listing.name(id))).filter_map(|id| listing.read(id).ok());
        let descriptor = listing.variants(Key::class("module-info")).next().and_then(|id| listing.read(id).ok());
        let module = descriptor.and_then(|bytes| parse_module(&bytes).ok());
        Self {
            poms: poms.filter_map(|bytes| Pom::parse(&decode_text(&bytes))).collect(),
            imports: imports(listing.header("Import-Package").unwrap_or_default()),
            requires: module.map(|info| info.module.requires).unwrap_or_default(),
        }
    }
}

fn imports(header: &str) -> BTreeMap<String, Need> {
    let mut imports = BTreeMap::new();
    for clause in crate::source::bundle::clauses(header) {
        let need = if clause.is_optional() { Need::Optional } else { Need::Required };
        imports.extend(clause.names.iter().map(|package| (package.replace('.', "/"), need)));
    }
    imports
}

#[test]
fn import_package_tells_optional_from_required() {
    let read = imports(r#"a.b;version="[1,2)", c;d.e;resolution:="optional";version="[1,2)",f"#);
    let expected = [("a/b", Need::Required), ("c", Need::Optional), ("d/e", Need::Optional), ("f", Need::Required)];
    assert_eq!(read, expected.map(|(package, need)| (package.to_owned(), need)).into());
}
