//! Keeps what has been read from each source. Jars with the same bytes share it.

use super::artifact::Identity;
use super::code::{Assignment, Code};
use super::declarations::Declarations;
use super::listed::{Listed, listed_classes};
use super::packed::Unpacked;
use super::reader::{read_assignments, read_details, read_shape, read_shape_and_code};
use super::shape::{ClassError, MemberId, Shape};
use crate::classfile::MethodDetails;
use crate::files::locked;
use crate::model::Source;
use crate::model::name::{class_of_file, package_of};
use crate::source::{EntryId, EntryReader, Listing};
use foldhash::HashMap;
use rayon::prelude::*;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

/// One slot for each entry, made when the first is needed.
type Slots<T> = OnceLock<Box<[OnceLock<T>]>>;

/// All that depends on a source's contents alone.
#[derive(Default)]
struct Contents {
    shapes: Slots<Result<Shape, ClassError>>,
    code: Slots<Code>,
    assignments: Mutex<HashMap<EntryId, Arc<[Assignment]>>>,
    details: Mutex<HashMap<(EntryId, MemberId), Arc<MethodDetails>>>,
    packages: OnceLock<Box<[Box<str>]>>,
    declarations: OnceLock<Declarations>,
    listed: OnceLock<Box<[Listed]>>,
    unpacked: OnceLock<Unpacked>,
}

/// The facts of one source. Each is read when it is first asked for.
pub struct Facts {
    source: Source,
    listing: Arc<Listing>,
    contents: OnceLock<Arc<Contents>>,
    identity: OnceLock<Identity>,
}

impl Facts {
    pub fn new(source: Source, listing: Arc<Listing>) -> Self {
        Self { source, listing, contents: OnceLock::new(), identity: OnceLock::new() }
    }

    #[inline]
    fn contents(&self) -> &Contents {
        self.contents.get_or_init(Arc::default)
    }

    /// The facts of a capture, which has no files to read and gives all of a source's facts at once.
    #[inline]
    fn unpacked(&self) -> Option<&Unpacked> {
        let packed = &self.listing.captured()?.packed_facts;
        Some(self.contents().unpacked.get_or_init(|| Unpacked::of(packed, self.listing.ids().len())))
    }

    #[inline]
    fn slot<'a, T>(&self, slots: &'a Slots<T>, entry: EntryId) -> &'a OnceLock<T> {
        &slots.get_or_init(|| self.listing.ids().map(|_| OnceLock::new()).collect())[entry.index()]
    }

    #[inline]
    pub fn shape(&self, entry: EntryId) -> Result<&Shape, &ClassError> {
        self.cached(|contents| &contents.shapes, entry).unwrap_or_else(|| self.fetch_shape(entry)).as_ref()
    }

    /// What the class's methods use; empty if it has no shape. Calling this first reads both in one pass.
    #[inline]
    pub fn code(&self, entry: EntryId) -> &Code {
        self.cached(|contents| &contents.code, entry).unwrap_or_else(|| self.fetch_code(entry))
    }

    #[inline]
    fn cached<T>(&self, slots: impl FnOnce(&Contents) -> &Slots<T>, entry: EntryId) -> Option<&T> {
        slots(self.contents.get()?).get()?[entry.index()].get()
    }

    #[inline(never)]
    fn fetch_shape(&self, entry: EntryId) -> &Result<Shape, ClassError> {
        match self.unpacked() {
            Some(unpacked) => &unpacked.class(entry).shape,
            None => self.slot(&self.contents().shapes, entry).get_or_init(|| read_shape(&self.listing, entry)),
        }
    }

    #[inline(never)]
    fn fetch_code(&self, entry: EntryId) -> &Code {
        if let Some(unpacked) = self.unpacked() {
            return &unpacked.class(entry).code;
        }
        self.slot(&self.contents().code, entry).get_or_init(|| self.read_code(&mut self.listing.reader(), entry))
    }

    /// As `code` for each, with few reads of the file if the entries are in order.
    pub fn read_all(&self, entries: impl IntoIterator<Item = EntryId>) {
        if self.unpacked().is_some() {
            return;
        }
        let mut files = self.listing.reader();
        for entry in entries {
            self.slot(&self.contents().code, entry).get_or_init(|| self.read_code(&mut files, entry));
        }
    }

    fn read_code(&self, files: &mut EntryReader, entry: EntryId) -> Code {
        let (shape, code) = match read_shape_and_code(files, entry) {
            Ok((shape, code)) => (Ok(shape), code),
            Err(error) => (Err(error), Code::default()),
        };
        self.slot(&self.contents().shapes, entry).get_or_init(|| shape);
        code
    }

    /// The assignments between class types that the verifier checks. It is costly, so it is only read for suspect
    /// classes.
    pub fn assignments(&self, entry: EntryId) -> Arc<[Assignment]> {
        if let Some(unpacked) = self.unpacked() {
            return unpacked.class(entry).assignments.clone();
        }
        cached_in(&self.contents().assignments, entry, || {
            read_assignments(&self.listing, entry).unwrap_or_default().into()
        })
    }

    /// The first call for a method parses the class file again, so use it sparingly. A capture has the details that a
    /// check can ask for.
    pub fn details(&self, entry: EntryId, method: MemberId) -> Arc<MethodDetails> {
        cached_in(&self.contents().details, (entry, method), || {
            Arc::new(self.details_of_all(entry, &[method]).pop().unwrap_or_default())
        })
    }

    /// As `details` for each, with one read and no caching. Empty if the class is damaged.
    pub fn details_of_all(&self, entry: EntryId, methods: &[MemberId]) -> Vec<MethodDetails> {
        match self.listing.captured() {
            None if methods.is_empty() => Vec::new(),
            None => read_details(&self.listing, entry, methods).unwrap_or_default(),
            Some(captured) => {
                let kept = methods.iter().map(|method| captured.method_details.get(&(entry, method.raw())));
                kept.map(|details| details.cloned().unwrap_or_default()).collect()
            }
        }
    }

    /// The packages that it has classes in, as `a/b`, sorted.
    pub fn packages(&self) -> &[Box<str>] {
        self.contents().packages.get_or_init(|| {
            let classes = self.listing.ids().filter_map(|id| class_of_file(self.listing.name(id)));
            let mut packages: Vec<&str> = classes.map(package_of).collect();
            packages.dedup();
            packages.sort_unstable();
            packages.dedup();
            packages.into_iter().map(Box::from).collect()
        })
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.packages().binary_search_by(|own| (**own).cmp(package)).is_ok()
    }

    pub fn identity(&self) -> &Identity {
        self.identity.get_or_init(|| Identity::of(&self.source, &self.listing))
    }

    pub fn declarations(&self) -> &Declarations {
        self.contents().declarations.get_or_init(|| {
            let read = Declarations::of(&self.listing);
            let Some(Unpacked { poms, requires, .. }) = self.unpacked() else { return read };
            Declarations { poms: poms.clone(), requires: requires.clone(), ..read }
        })
    }

    /// The classes that its service files and other configuration name.
    pub fn listed_classes(&self) -> &[Listed] {
        if let Some(unpacked) = self.unpacked() {
            return &unpacked.listed;
        }
        self.contents().listed.get_or_init(|| listed_classes(&self.listing))
    }

    /// A cheap value that is equal for jars with equal bytes. `None` for a source that is not an archive.
    fn fingerprint(&self) -> Option<(EntryId, u32)> {
        let mut checksums = self.listing.ids().map(|id| self.listing.crc(id));
        Some((self.listing.ids().end, checksums.try_fold(0, |sum: u32, crc| Some(sum.rotate_left(1) ^ crc?))?))
    }
}

/// The lock is not held while reading, so two threads may both read.
fn cached_in<K: Hash + Eq, V: Clone>(cache: &Mutex<HashMap<K, V>>, key: K, read: impl FnOnce() -> V) -> V {
    if let Some(known) = locked(cache).get(&key) {
        return known.clone();
    }
    let value = read();
    locked(cache).entry(key).or_insert(value).clone()
}

/// Lets jars with equal bytes share their facts, as fifty webapps' copies of a library do.
/// That reads them through, so it pays only before reading every class.
pub fn join_equal_jars<'a>(jars: impl IntoIterator<Item = &'a Facts>) {
    let mut alike: HashMap<(EntryId, u32), Vec<&Facts>> = HashMap::default();
    for facts in jars.into_iter().filter(|facts| facts.source.is_jar()) {
        if let Some(fingerprint) = facts.fingerprint() {
            alike.entry(fingerprint).or_default().push(facts);
        }
    }
    let pairs = alike.values().flat_map(|jars| jars[1..].iter().map(|&other| (jars[0], other)));
    let pairs: Vec<(&Facts, &Facts)> = pairs.filter(|&(first, other)| !std::ptr::eq(first, other)).collect();
    pairs.into_par_iter().filter(|(_, other)| other.contents.get().is_none()).for_each(|(first, other)| {
        if first.listing.has_same_bytes(&other.listing) {
            other.contents.get_or_init(|| first.contents.get_or_init(Arc::default).clone());
        }
    });
}
