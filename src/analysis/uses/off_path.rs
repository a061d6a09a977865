//! References to a topic from classes that are on no loader's path. Nothing links them, so names alone count.

use super::Topic;
use super::topic::{lies_in, names_of_classes};
use crate::analysis::coverage::{Coverage, Skipped};
use crate::analysis::inventory::search_off_path;
use crate::classfile::{self, ClassFile, Constant};
use crate::facts::Signature;
use crate::model::name::class_of_file;
use crate::source::Listing;
use crate::source::search::{CLASS_FOLDERS, Location};
use crate::world::World;
use foldhash::HashSet;

/// A jar or a class folder off the class path, with its references.
pub struct OffPathUser {
    pub location: Location,
    pub references: Vec<OffPathReference>,
}

/// The first reference that one class makes to the topic. Both names are as `a/b/C`.
pub struct OffPathReference {
    pub caller: String,
    pub class: String,
    pub member: Option<Signature>,
}

#[derive(Default)]
struct Scanned {
    references: Vec<OffPathReference>,
    unreadable: usize,
}

/// Adds to `coverage` what it read and what it could not. A capture has no code off the class path.
pub fn off_path_users(world: &World, topic: &Topic, coverage: &mut Coverage) -> Vec<OffPathUser> {
    if world.index.library.is_captured() {
        return Vec::new();
    }
    let names = if let Topic::Roots(roots) = topic { names_of_classes(world, roots) } else { HashSet::default() };
    let scan = Scan { topic, names };
    let mut users = Vec::new();
    for (location, Scanned { references, unreadable }) in search_off_path(world, coverage, |find| scan.of(find.listing))
    {
        if unreadable > 0 {
            let reason = format!("{unreadable} of its class files could not be read");
            coverage.skip(Skipped::File { path: location.label().to_owned(), reason });
        }
        if !references.is_empty() {
            users.push(OffPathUser { location, references });
        }
    }
    users
}

struct Scan<'a> {
    topic: &'a Topic,
    /// For a root: its classes.
    names: HashSet<&'a str>,
}

impl Scan<'_> {
    fn of(&self, listing: &Listing) -> Scanned {
        let (mut scanned, mut reader) = (Scanned::default(), listing.reader());
        for id in listing.distinct() {
            // A WAR's own classes are visited as a class folder.
            let is_a_caller =
                |class: &&str| !self.is_inside(class) && !CLASS_FOLDERS.iter().any(|folder| class.starts_with(folder));
            let Some(caller) = class_of_file(listing.name(id)).filter(is_a_caller) else { continue };
            match reader.read(id).ok().and_then(|bytes| classfile::parse(bytes).ok()) {
                Some(class) => scanned.references.extend(self.first_reference(caller, &class)),
                None => scanned.unreadable += 1,
            }
        }
        scanned
    }

    fn is_inside(&self, class: &str) -> bool {
        match self.topic {
            Topic::Class(own) | Topic::Member(own, _) => {
                class.strip_prefix(own.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
            }
            Topic::Package(package) => lies_in(class, package),
            Topic::Roots(_) => self.names.contains(class),
        }
    }

    fn first_reference(&self, caller: &str, class: &ClassFile) -> Option<OffPathReference> {
        let pool = &class.pool;
        let reference = |class: &str, member| OffPathReference { caller: caller.into(), class: class.into(), member };
        let in_constant = |constant: Constant| match self.topic {
            Topic::Member(owner, pattern) => {
                let member = pool.member(constant).ok()?;
                let is_owners = pool.class_name(member.owner).ok()? == owner.as_str();
                let name = pool.text(member.name).ok().filter(|name| is_owners && *name == pattern.name)?;
                let signature = Signature::of(&name, &pool.text(member.descriptor).ok()?);
                pattern.fits(signature).then(|| reference(owner.as_str(), Some(signature)))
            }
            _ => {
                let text = pool.text(constant).ok()?;
                let text = if text.contains('.') { text.replace('.', "/").into() } else { text };
                names_in(&text).find(|name| self.is_inside(name)).map(|name| reference(name, None))
            }
        };
        (0..=Constant::MAX).take(pool.slots()).find_map(in_constant)
    }
}

/// The classes that a text constant may name: as a whole, or as the types in a descriptor.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let types = text.split_inclusive([';', '<']).filter_map(|part| part.strip_suffix([';', '<']));
    let whole = Some(text).filter(|text| !text.contains([';', ' ']));
    whole.into_iter().chain(types.filter_map(|part| Some(part.split_once('L')?.1)))
}
