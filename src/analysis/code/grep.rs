//! Finds a text in the string constants of classes and in text resources.

use crate::analysis::coverage::{Coverage, Skipped};
use crate::classfile::Malformed;
use crate::classfile::disassembly::{Annotation, Class, Element, Member, Operand, Value};
use crate::facts::Signature;
use crate::files::decode_text;
use crate::source::EntryId;
use crate::world::{Item, RootId, World};
use foldhash::HashSet;
use memchr::memmem::Finder;
use rayon::prelude::*;
use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

/// Files that are known to be no text, and so need not be inflated.
const BINARY_ENDINGS: [&str; 16] = [
    "dll", "dylib", "gif", "gz", "ico", "jar", "jnilib", "jpeg", "jpg", "png", "so", "tasty", "ttf", "woff", "woff2",
    "zip",
];
/// One thread reads so many neighbouring entries, and so many such runs are searched before their matches are reported.
const ENTRIES_IN_A_RUN: usize = 256;
const RUNS_IN_A_BATCH: usize = 128;
/// Of a longer line of a resource, only so many bytes on each side of the match are kept.
const MAX_CONTEXT: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub item: Item,
    /// `None` in a resource, and in an annotation of the class itself.
    pub member: Option<Signature>,
    /// In a resource, or in the source file of a class.
    pub line: Option<usize>,
    /// The string, or the line of the resource. `{}` stands for each operand of a concatenation.
    pub text: String,
}

pub struct Pattern {
    ignores_case: bool,
    as_text: Finder<'static>,
    /// In the modified UTF-8 of class files.
    as_constant: Finder<'static>,
}

impl Pattern {
    /// Only the case of ASCII letters can be ignored.
    pub fn new(text: &str, ignores_case: bool) -> Self {
        let text = if ignores_case { text.to_ascii_lowercase() } else { text.to_owned() };
        let as_constant = Finder::new(&*cesu8::to_java_cesu8(&text)).into_owned();
        Self { ignores_case, as_text: Finder::new(&text).into_owned(), as_constant }
    }

    fn folded<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        if self.ignores_case { bytes.to_ascii_lowercase().into() } else { bytes.into() }
    }

    /// The bytes of its first match.
    pub fn find_in(&self, text: &str) -> Option<Range<usize>> {
        self.as_text.find(&self.folded(text.as_bytes())).map(|start| start..start + self.as_text.needle().len())
    }
}

/// Reports the matches in the order of the roots, with the JDK's last, until `report` breaks. It is called at short
/// intervals even if nothing matches.
pub fn grep(world: &World, pattern: &Pattern, mut report: impl FnMut(Vec<Match>) -> ControlFlow<()>) -> Coverage {
    let mut sources = HashSet::default();
    let mut roots: Vec<RootId> =
        world.roots.indices().filter(|&root| sources.insert(world.roots[root].source_id)).collect();
    roots.sort_by_key(|&root| world.roots[root].in_jdk);
    let mut runs: Vec<(RootId, Vec<EntryId>)> = Vec::new();
    let mut coverage = Coverage::of_files(world);
    for root in roots {
        let Some(listing) = &world.roots[root].listing else { continue };
        if listing.captured().is_some() {
            let reason = "a capture holds no file's contents".into();
            coverage.skip(Skipped::File { path: world.roots[root].label.clone(), reason });
            continue;
        }
        let entries: Vec<EntryId> = listing.ids().filter(|&id| may_be_text(listing.name(id))).collect();
        runs.extend(entries.chunks(ENTRIES_IN_A_RUN).map(|run| (root, run.to_vec())));
    }
    for root in &world.spec.off_path {
        coverage.skip(Skipped::File { path: root.source.to_string(), reason: "on no class path".into() });
    }
    let mut unread = Vec::new();
    for batch in runs.chunks(RUNS_IN_A_BATCH) {
        let results =
            batch.par_iter().with_max_len(1).map(|(root, entries)| search_run(world, pattern, *root, entries));
        let (matches, failures): (Vec<_>, Vec<_>) = results.unzip();
        unread.extend(failures.into_iter().flatten());
        if report(matches.into_iter().flatten().collect()).is_break() {
            break;
        }
    }
    let (classes, resources): (Vec<_>, Vec<_>) = unread.into_iter().partition(|(item, _)| is_class(world, *item));
    coverage.skip_classes(classes.into_iter().map(|(item, _)| item));
    for (item, reason) in resources {
        coverage.skip(Skipped::File { path: format!("{} in {}", world.file_name(item), world.label(item)), reason });
    }
    coverage
}

fn may_be_text(name: &str) -> bool {
    !name.ends_with('/') && !name.rsplit_once('.').is_some_and(|(_, ending)| BINARY_ENDINGS.contains(&ending))
}

fn is_class(world: &World, item: Item) -> bool {
    world.file_name(item).ends_with(".class")
}

/// Also gives the files that cannot be read, with the cause.
fn search_run(
    world: &World,
    pattern: &Pattern,
    root: RootId,
    entries: &[EntryId],
) -> (Vec<Match>, Vec<(Item, String)>) {
    let mut reader = world.listing(Item { root, entry: entries[0] }).reader();
    let (mut matches, mut failures) = (Vec::new(), Vec::new());
    for &entry in entries {
        let item = Item { root, entry };
        let found =
            reader.read(entry).map_err(|error| error.to_string()).and_then(|bytes| match is_class(world, item) {
                true => in_class(pattern, item, bytes).map_err(|cause| cause.to_string()),
                false => Ok(in_resource(pattern, item, world.file_name(item), bytes)),
            });
        match found {
            Ok(found) => matches.extend(found),
            Err(cause) => failures.push((item, cause)),
        }
    }
    (matches, failures)
}

fn in_class(pattern: &Pattern, item: Item, bytes: &[u8]) -> Result<Vec<Match>, Malformed> {
    if pattern.as_constant.find(&pattern.folded(bytes)).is_none() {
        return Ok(Vec::new());
    }
    let (class, mut matches, mut seen) = (Class::read(bytes)?, Vec::new(), HashSet::default());
    let mut add = |member: Option<&Member>, line: Option<u16>, strings: Vec<String>| {
        for text in strings.into_iter().filter(|text| pattern.find_in(text).is_some()) {
            let member = member.map(|it| Signature::of(&it.name.decoded(), &it.descriptor.decoded()));
            if seen.insert((member, line, text.clone())) {
                matches.push(Match { item, member, line: line.map(usize::from), text });
            }
        }
    };
    let in_all = |annotations: Vec<Annotation>| annotations.iter().flat_map(strings_in_annotation).collect();
    add(None, None, in_all(class.annotations(&class.attributes)?));
    for member in &class.members {
        add(Some(member), None, in_all(class.annotations(&member.attributes)?));
        add(Some(member), None, in_all(class.parameter_annotations(member)?.concat()));
        add(Some(member), None, class.default_value(member)?.iter().flat_map(strings_in_element).collect());
        add(Some(member), None, class.constant_value(member)?.iter().flat_map(strings_in).collect());
        let Some(code) = class.code(member)? else { continue };
        let debug_data = class.debug_data(&code);
        for instruction in &code.instructions {
            if let Operand::Value(value) = &instruction.operand {
                add(Some(member), debug_data.line_at(instruction.offset), strings_in(value));
            }
        }
    }
    Ok(matches)
}

/// The strings in a constant, as `Match::text` has them.
pub fn strings_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.to_string()],
        Value::Dynamic(call) => match call.recipe() {
            Some(recipe) => vec![recipe.decoded().replace('\u{1}', "{}")],
            None => call.arguments.iter().flat_map(strings_in).collect(),
        },
        _ => Vec::new(),
    }
}

fn strings_in_annotation(annotation: &Annotation) -> Vec<String> {
    let elements = annotation.elements.iter().filter(|_| !annotation.is_compiler_metadata());
    elements.flat_map(|(_, element)| strings_in_element(element)).collect()
}

fn strings_in_element(element: &Element) -> Vec<String> {
    match element {
        Element::Constant(_, value) => strings_in(value),
        Element::Annotation(annotation) => strings_in_annotation(annotation),
        Element::Array(elements) => elements.iter().flat_map(strings_in_element).collect(),
        Element::Enum(..) | Element::Class(_) => Vec::new(),
    }
}

fn in_resource(pattern: &Pattern, item: Item, name: &str, bytes: &[u8]) -> Vec<Match> {
    let may_be_escaped = name.ends_with(".properties") && !pattern.as_text.needle().is_ascii();
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    if !may_be_escaped && !is_utf16 && pattern.as_text.find(&pattern.folded(bytes)).is_none() {
        return Vec::new();
    }
    let text = match may_be_escaped && !is_utf16 {
        true => Vec::from_iter(bytes.split(|&byte| byte == b'\n').map(properties_line)).join("\n"),
        false => decode_text(bytes),
    };
    let in_line = |(line, number): (&str, usize)| {
        let found = pattern.find_in(line)?;
        let start = line.floor_char_boundary(found.start.saturating_sub(MAX_CONTEXT));
        let text = line[start..line.ceil_char_boundary(found.end + MAX_CONTEXT)].to_owned();
        Some(Match { item, member: None, line: Some(number), text })
    };
    if text.contains('\0') { Vec::new() } else { text.lines().zip(1..).filter_map(in_line).collect() }
}

/// A translated message is often stored in ISO 8859-1, or with `\u` escapes.
fn properties_line(line: &[u8]) -> String {
    let is_plain = str::from_utf8(line).is_ok_and(|line| !line.contains("\\u"));
    let entry = (!is_plain).then(|| java_properties::read(line).ok()?.into_iter().next()).flatten();
    entry.map_or_else(|| decode_text(line), |(key, value)| format!("{key}={}", value.replace('\n', "\\n")))
}
