//! The loader of an OSGi bundle, in Felix and in Equinox.

use super::{Description, LoaderType, PLAIN, Role, elements, named, text};
use crate::live::Object;

pub const FELIX: LoaderType = LoaderType {
    classes: &["org.apache.felix.framework.BundleWiringImpl$BundleClassLoader"],
    describe: felix,
    ..PLAIN
};

pub const EQUINOX: LoaderType =
    LoaderType { classes: &["org.eclipse.osgi.internal.loader.EquinoxClassLoader"], describe: equinox, ..PLAIN };

const MAX_WRAPPERS: usize = 4;

fn felix(loader: Object) -> Description {
    let Some(wiring) = loader.field("m_wiring") else { return Description::default() };
    let name =
        bundle_name(text(wiring, &["m_revision", "m_symbolicName"]), wiring.follow(&["m_revision", "m_version"]));
    let file = |content: Object| content.field("m_file").or_else(|| content.field("m_dir"))?.path();
    // A wrapper stands for a folder in the bundle, or adds the versions of a Multi-Release jar.
    let root = |content: Object| {
        let mut layers = std::iter::successors(Some(content), |outer| outer.field("m_content")).take(MAX_WRAPPERS);
        let folder = layers.clone().find_map(|layer| text(layer, &["m_rootPath"]));
        let file = layers.find_map(file)?;
        Some(folder.map_or(file.clone(), |folder| inside(file, &folder)))
    };
    // The class path is worked out when it is first searched.
    let mut contents = elements(wiring, &["m_revision", "m_contentPath"]);
    if contents.is_empty() {
        contents.extend(wiring.follow(&["m_revision", "m_content"]));
    }
    Description {
        roots: contents.into_iter().filter_map(root).collect(),
        is_stopped: wiring.boolean("m_isDisposed") == Some(true),
        ..named(name, Role::Unknown)
    }
}

fn equinox(loader: Object) -> Description {
    let revision = loader.follow(&["generation", "revision"]);
    let name = revision.and_then(|revision| bundle_name(text(revision, &["symbolicName"]), revision.field("version")));
    let root = |entry: Object| {
        let file = entry.field("bundlefile")?;
        let path = file.field("basefile")?.path()?;
        Some(text(file, &["nestedDirName"]).map_or(path.clone(), |folder| inside(path, &folder)))
    };
    let fragments = elements(loader, &["manager", "fragments"]).into_iter();
    let of_fragments = fragments.flat_map(|fragment| elements(fragment, &["entries"]));
    let entries = elements(loader, &["manager", "entries"]).into_iter().chain(of_fragments);
    Description { roots: entries.filter_map(root).collect(), ..named(name, Role::Unknown) }
}

/// A folder in a bundle, which is a jar or a folder itself.
fn inside(bundle: String, folder: &str) -> String {
    let is_archive = [".jar", ".war"].iter().any(|ending| bundle.ends_with(ending));
    format!("{bundle}{}{folder}", if is_archive { "!/" } else { "/" })
}

/// The symbolic name and the version, as `org.example.api_1.2.0`.
fn bundle_name(symbolic_name: Option<String>, version: Option<Object>) -> Option<String> {
    let numbers = |version: Object| {
        let [major, minor, micro] = ["major", "minor", "micro"].map(|part| version.integer(part));
        Some(format!("_{}.{}.{}", major?, minor?, micro?))
    };
    Some(symbolic_name? + &version.and_then(numbers).unwrap_or_default())
}
