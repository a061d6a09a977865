//! All that a capture keeps of any file's contents. Whatever is not picked here stays on the host.

use super::framework_excerpts;
use crate::classfile;
use crate::facts::Facts;
use crate::files::decode_text;
use crate::model::frameworks::words::{INLINE_MOCK_MAKER, MOCK_MAKER_FILE};
use crate::model::name::{around_anonymous, simple_name};
use crate::model::{PathText, Source};
use crate::source::{EntryId, KeptListing, Library, Listing, Manifest, provider_names, url, xml};
use std::path::Path;

/// They decide what is loaded, or tell which library a jar is.
const HEADERS: [&str; 12] = [
    "automatic-module-name",
    "bundle-version",
    "class-path",
    "implementation-version",
    "import-package",
    "launcher-agent-class",
    "main-class",
    "manifest-version",
    "multi-release",
    "premain-class",
    "sealed",
    "start-class",
];
/// Libraries compare the versions in these at run time.
const VERSION_FILES: [&str; 2] = ["library.properties", "com/fasterxml/jackson/module/scala/build.properties"];
const VERSION_CLASS: &str = "com/fasterxml/jackson/databind/cfg/PackageVersion.class";

pub fn manifest(manifest: &Manifest) -> Manifest {
    let is_kept = |name: &str| HEADERS.contains(&name.trim().to_ascii_lowercase().as_str());
    let mut kept = manifest.clone();
    kept.main.retain(|name, _| is_kept(name));
    kept.dropped_line.take_if(|line| !is_kept(line.split(':').next().unwrap_or_default()));
    let class_paths = kept.main.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("class-path"));
    for text in class_paths.map(|(_, value)| value).chain(&mut kept.dropped_line) {
        *text = text.split_ascii_whitespace().map(class_path_entry).collect::<Vec<_>>().join(" ");
    }
    kept
}

/// An entry that names a file stays as it is, since it must lead to the same root.
fn class_path_entry(entry: &str) -> String {
    match url::to_source(entry, Path::new("")) {
        Source::Remote(allowed) => allowed.to_string(),
        _ => entry.to_owned(),
    }
}

/// A text that its readers take as they would the file. `None` for nearly every entry.
pub fn of_entry(library: &Library, source: &Source, listing: &Listing, entry: EntryId) -> Option<String> {
    let name = listing.name(entry);
    let bytes = || listing.read(entry).ok();
    match name {
        _ if listing.captured().is_some() => String::from_utf8(bytes()?).ok(),
        _ if name.ends_with('/') => None,
        _ if name.starts_with("META-INF/services/") => Some(providers(&bytes()?)),
        _ if name.starts_with("META-INF/maven/") && name.ends_with("/pom.properties") => {
            properties(&bytes()?, &["groupId", "artifactId", "version"])
        }
        _ if VERSION_FILES.contains(&name) => properties(&bytes()?, &["version", "version.number"]),
        "META-INF/INDEX.LIST" => Some(jar_index(&bytes()?, source.path()?.parent()?, library)),
        "META-INF/web-fragment.xml" => {
            let name = element(&decode_text(&bytes()?), "name")?.replace('&', "&amp;").replace('<', "&lt;");
            Some(format!("<web-fragment><name>{name}</name></web-fragment>"))
        }
        MOCK_MAKER_FILE => {
            let is_inline = decode_text(&bytes()?).to_lowercase().contains(INLINE_MOCK_MAKER);
            is_inline.then(|| INLINE_MOCK_MAKER.to_owned())
        }
        VERSION_CLASS => {
            constants(&bytes()?, |text| text.starts_with(|first: char| first.is_ascii_digit()).then_some(text))
        }
        _ if simple_name(name).ends_with("Driver.class") => constants(&bytes()?, jdbc_scheme),
        _ if name.ends_with("Lexer.class") || name.ends_with("Parser.class") => constants(&bytes()?, generator_version),
        _ => framework_excerpts::selecting_properties(listing, entry),
    }
}

/// For a class that uses ASM, the constants that may be a level of its API.
pub fn add_api_levels(kept: &mut KeptListing, listing: &Listing, facts: &Facts, entry: EntryId) {
    let uses_asm =
        || facts.code(entry).references().any(|used| used.owner().as_str().starts_with("org/objectweb/asm/"));
    let Some(class) = listing.name(entry).strip_suffix(".class").filter(|_| uses_asm()) else { return };
    let levels_in = |bytes: Vec<u8>| {
        let mut integers = classfile::integer_constants(&bytes).ok()?;
        integers.retain(|integer| integer % (1 << 16) == 0 && integer >> 16 < 100);
        (!integers.is_empty()).then_some(integers)
    };
    let of_vendor = || levels_in(listing.read_named(&format!("{}.class", around_anonymous(class)?))?);
    if let Some(levels) = listing.contents(entry).ok().and_then(levels_in).or_else(of_vendor) {
        add_lines(kept, entry, levels.iter().map(u32::to_string).collect());
    }
}

pub fn add_xml_property(kept: &mut KeptListing, listing: &Listing, facts: &Facts, entry: EntryId) {
    let is_a_class = listing.name(entry).ends_with(".class");
    if let Some(property) = is_a_class.then(|| framework_excerpts::xml_property(listing, facts, entry)).flatten() {
        add_lines(kept, entry, vec![property.to_owned()]);
    }
}

fn add_lines(kept: &mut KeptListing, entry: EntryId, lines: Vec<String>) {
    let excerpt = kept.excerpts.entry(entry).or_default();
    *excerpt = excerpt.lines().map(str::to_owned).chain(lines).collect::<Vec<_>>().join("\n");
}

/// `4.13.2`.
fn generator_version(text: &str) -> Option<&str> {
    let is_a_number = |part: &str| part.parse::<u8>().is_ok();
    text.strip_prefix("4.").filter(|rest| rest.splitn(2, '.').all(is_a_number)).map(|_| text)
}

/// Those in a class's constant pool, one to a line.
pub fn add_class_names(kept: &mut KeptListing, listing: &Listing, entry: EntryId) {
    if let Ok(bytes) = listing.contents(entry) {
        add_lines(kept, entry, classfile::class_constants(&bytes).unwrap_or_default());
    }
}

/// Without comments. A line that the JVM would give up on becomes a `?` with the same number.
fn providers(bytes: &[u8]) -> String {
    match provider_names(&String::from_utf8_lossy(bytes)) {
        Ok(names) => names.join("\n").replace('/', "."),
        Err(line) => "\n".repeat(line - 1) + "?",
    }
}

/// The jars that exist, each by its real path and with its packages.
fn jar_index(bytes: &[u8], folder: &Path, library: &Library) -> String {
    let (mut kept, mut exists) = (String::new(), false);
    for line in String::from_utf8_lossy(bytes).lines() {
        let jar = line.ends_with(".jar").then(|| library.real_path(&folder.join(line)));
        exists = jar.as_ref().map_or(exists, |jar| library.files.exists(jar));
        if exists {
            kept += &jar.map_or(format!("{line}\n"), |jar| format!("{}\n", jar.text()));
        }
    }
    kept
}

fn properties(bytes: &[u8], keys: &[&str]) -> Option<String> {
    let values = java_properties::read(bytes).ok()?;
    let line = |key: &&str| Some(format!("{key}={}\n", values.get(*key)?));
    Some(keys.iter().filter_map(line).collect())
}

fn element(document: &str, name: &str) -> Option<String> {
    let document = xml::parse(document).ok()?;
    Some(xml::child(document.root_element(), name)?.text().unwrap_or_default().trim().to_owned())
}

/// One to a line.
fn constants(class: &[u8], pick: impl Fn(&str) -> Option<&str>) -> Option<String> {
    let class = classfile::parse(class).ok()?;
    let texts = (0..=u16::MAX).take(class.pool.slots()).filter_map(|slot| class.pool.text(slot).ok());
    let picked: Vec<String> = texts.filter_map(|text| pick(&text).map(str::to_owned)).collect();
    (!picked.is_empty()).then(|| picked.join("\n"))
}

/// `jdbc:mysql`, and nothing of what may follow it.
fn jdbc_scheme(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("jdbc:")?.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    Some(&text[..text.len() - rest.len()])
}

/// Only whether it orders the fragments.
pub fn web_xml(text: &str) -> Option<String> {
    element(text, "absolute-ordering").map(|_| "<web-app><absolute-ordering/></web-app>".into())
}
