//! Names for the loaders that the files do not describe.

use super::seen::SeenLoader;
use crate::model::{Root, Sensitive, Source};
use foldhash::{HashMap, HashSet};

/// A loader's own name is free text, and some hold a whole class path.
const MAX_LENGTH: usize = 80;

/// The name that its server gives it, or else the simple name of its class.
pub fn base_name(seen: &SeenLoader, roots: &[Root]) -> String {
    let given = seen.description.name.clone().or_else(|| webapp_name(seen, roots)).or(seen.loader.name.clone());
    let given = given.map(|name| Sensitive::from(name).location().to_string());
    given.filter(|name| !name.trim().is_empty() && name.len() <= MAX_LENGTH).unwrap_or_else(|| simple_class_name(seen))
}

fn simple_class_name(seen: &SeenLoader) -> String {
    seen.loader.class_name().and_then(|class| class.rsplit('.').next()).unwrap_or_default().to_owned()
}

/// A stopped webapp has let go of its context, so only its folder tells its name.
fn webapp_name(seen: &SeenLoader, roots: &[Root]) -> Option<String> {
    seen.description.delegate?;
    let path = roots.first()?.source.to_string();
    let folder = Source::Folder(path.split_once("/WEB-INF/")?.0.into()).file_name();
    let stem = folder.trim_end_matches('!').trim_end_matches(".war");
    Some(format!("webapp:{}", crate::setup::containers::context_path(stem)))
}

/// Makes names unique, in any letter case.
pub struct Names {
    taken: HashSet<String>,
    /// How often each name was asked for.
    uses: HashMap<String, usize>,
}

impl Names {
    pub fn new<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.map(str::to_lowercase).collect(), uses: HashMap::default() }
    }

    /// Adds `#2`, `#3` and so on to a name that is taken.
    pub fn claim(&mut self, name: String) -> String {
        let uses = self.uses.entry(name.clone()).or_default();
        loop {
            *uses += 1;
            let candidate = if *uses == 1 { name.clone() } else { format!("{name}#{uses}") };
            if self.taken.insert(candidate.to_lowercase()) {
                return candidate;
            }
        }
    }
}

/// A class's name alone does not tell its instances apart, so each gets the name of its first root, too.
pub fn with_first_root(name: String, seen: &SeenLoader, roots: &[Root]) -> String {
    match roots.first() {
        Some(first) if name == simple_class_name(seen) => format!("{name}:{}", first.source.file_name()),
        _ => name,
    }
}
