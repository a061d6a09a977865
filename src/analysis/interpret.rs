//! A name as people type or paste it, to the class or resource that they mean.

use crate::classfile::descriptor::class_in;
use crate::model::name::{class_of_file, simple_name};
use crate::model::{Kind, Name};
use crate::resolve::copies;
use crate::world::World;

const RESOURCE_ENDINGS: &str = "xml properties yml yaml json txt conf config cfg xsd dtd sql html js css ini mf tld toml \
    csv dat jks pem png factories proto";

pub fn interpret(world: &World, typed: &str, forced: Option<Kind>) -> Name {
    let text = typed.trim().trim_start_matches('\u{feff}').trim_matches(['"', '\'']);
    let exists = |name: &Name| !copies(world, name.kind, &name.path).is_empty();
    let resource = Name::resource(text);
    if forced == Some(Kind::Resource) {
        return resource;
    }
    let written = class_in(text).or(text.strip_suffix(".class")).unwrap_or(text).replace('\\', "/");
    let class = Name::class(&written);
    if forced.is_none() && text.contains('/') && written.contains('.') && class_of_file(text).is_none() {
        return resource;
    }
    let nested = |name: &Name| {
        let (outer, inner) = name.path.rsplit_once('/')?;
        Some(Name::class(&format!("{outer}${inner}")))
    };
    if let Some(found) = std::iter::successors(Some(class.clone()), nested).find(exists) {
        return found;
    }
    let ending = simple_name(text).rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    let is_file_like = text.starts_with("META-INF/")
        || text.ends_with('/')
        || ending
            .is_some_and(|ending| text.ends_with(&ending) && RESOURCE_ENDINGS.split(' ').any(|known| known == ending));
    if forced.is_none() && (is_file_like || (written == text && exists(&resource))) { resource } else { class }
}
