//! A handle to a Java object, through which a caller reads the fields of a loader.

use super::LoaderIdentity;
use super::identity::{CLASS_LOADER, Identities};
use super::java::{Heap, Instance};
use super::memory::{Address, Read, Torn};
use std::cell::{Cell, RefCell};
use std::sync::Arc;

/// One call of the caller's function.
pub(super) struct Inspection<'a> {
    heap: &'a Heap<'a>,
    identities: &'a Identities,
    is_torn: Cell<bool>,
    /// The loaders whose identity the caller asked for.
    mentioned: RefCell<Vec<(LoaderIdentity, Address)>>,
}

impl<'a> Inspection<'a> {
    pub fn new(heap: &'a Heap<'a>, identities: &'a Identities) -> Self {
        Self { heap, identities, is_torn: Cell::new(false), mentioned: RefCell::default() }
    }

    /// What `inspect` returns for an object, and the loaders that it mentioned.
    pub fn run<T>(
        &self,
        address: Address,
        inspect: &dyn Fn(Object<'_>) -> T,
    ) -> Read<(T, Vec<(LoaderIdentity, Address)>)> {
        let details = inspect(Object { inspection: self, address });
        if self.is_torn.get() { Err(Torn) } else { Ok((details, self.mentioned.take())) }
    }
}

/// An object in the JVM's heap, valid during one call of the caller's function.
///
/// Each method returns `None` for `null`, for a missing field and for an object of another type. It also does so
/// for memory that makes no sense, but then the caller's result is discarded and its function is called again.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    inspection: &'a Inspection<'a>,
    address: Address,
}

impl<'a> Object<'a> {
    fn read<T>(self, read: impl FnOnce(Instance<'a>) -> Read<Option<T>>) -> Option<T> {
        let inspection = self.inspection;
        if inspection.is_torn.get() {
            return None;
        }
        let outcome = inspection.heap.instance(self.address).and_then(read);
        inspection.is_torn.set(outcome.is_err());
        outcome.ok().flatten()
    }

    fn handle(self, instance: &Instance) -> Self {
        Self { address: instance.address, ..self }
    }

    fn reference_in(self, owner: &Instance, name: &str) -> Read<Option<Self>> {
        match owner.field(name) {
            Some(field) if field.is_reference() => Ok(owner.get(name)?.map(|value| self.handle(&value))),
            _ => Ok(None),
        }
    }

    /// The value of a primitive field whose descriptor is one of `kinds`.
    fn number(self, name: &str, kinds: &[u8]) -> Option<i64> {
        self.read(|this| {
            this.field(name).filter(|field| kinds.contains(&field.kind)).map(|_| this.number(name)).transpose()
        })
    }

    /// Equal for two handles to one object. It means nothing after this call of the caller's function.
    pub fn key(self) -> u64 {
        self.address.0
    }

    /// The binary name of its class.
    pub fn class_name(self) -> Option<Arc<str>> {
        self.read(|this| Ok(Some(this.class.name.clone())))
    }

    /// True if it is an instance of this class or of a subclass. Interfaces do not count.
    pub fn is_a(self, class_name: &str) -> bool {
        self.read(|this| Ok(this.cast(class_name))).is_some()
    }

    /// The value of a reference field. Of several with this name, it is the most derived class's.
    pub fn field(self, name: &str) -> Option<Self> {
        self.read(|this| self.reference_in(&this, name))
    }

    /// The value of a reference field as that class sees it, whatever its subclasses declare.
    pub fn field_of(self, class_name: &str, name: &str) -> Option<Self> {
        self.read(|this| this.cast(class_name).map_or(Ok(None), |owner| self.reference_in(&owner, name)))
    }

    /// The object at the end of a chain of reference fields.
    pub fn follow(self, names: &[&str]) -> Option<Self> {
        names.iter().try_fold(self, |object, name| object.field(name))
    }

    /// The value of a `boolean` field.
    pub fn boolean(self, name: &str) -> Option<bool> {
        self.number(name, b"Z").map(|value| value != 0)
    }

    /// The value of a `byte`, `short`, `char`, `int` or `long` field.
    pub fn integer(self, name: &str) -> Option<i64> {
        self.number(name, b"BSCIJ")
    }

    /// The text of a `String`.
    pub fn string(self) -> Option<String> {
        self.read(|this| this.as_string())
    }

    /// The name of an enum constant.
    pub fn enum_name(self) -> Option<String> {
        self.read(|this| this.as_enum_name())
    }

    /// The path of a `File`, of a `Path` in the default file system, or of a `ZipFile`.
    pub fn path(self) -> Option<String> {
        self.read(|this| this.as_path())
    }

    /// A `URL` or `URI` as text, without a user name or password.
    pub fn url(self) -> Option<String> {
        self.read(|this| this.as_url())
    }

    /// The elements of an array, or of one of the JDK's lists and sets, other than `null`.
    pub fn elements(self) -> Option<Vec<Self>> {
        let elements = self.read(|this| this.as_elements())?;
        Some(elements.iter().map(|element| self.handle(element)).collect())
    }

    /// The entries of one of the JDK's maps, other than those with `null` as key or value.
    pub fn entries(self) -> Option<Vec<(Self, Self)>> {
        let entries = self.read(|this| this.as_entries())?;
        Some(entries.into_iter().filter_map(|(key, value)| Some((self.handle(&key?), self.handle(&value?)))).collect())
    }

    /// The identity of a class loader. The snapshot then includes that loader, unless it counts it as skipped.
    pub fn loader(self) -> Option<LoaderIdentity> {
        let inspection = self.inspection;
        let identity =
            self.read(|this| this.cast(CLASS_LOADER).map(|_| inspection.identities.of(&this)).transpose())?;
        inspection.mentioned.borrow_mut().push((identity, self.address));
        Some(identity)
    }
}
