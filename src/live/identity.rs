//! Names for loaders that survive a collection, which an object's address does not.

use super::LoaderIdentity;
use super::hotspot::LoaderData;
use super::java::{Heap, Instance};
use super::memory::{Address, Read, ensure};
use foldhash::HashSet;
use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

pub const CLASS_LOADER: &str = "java.lang.ClassLoader";
/// From Java 9 on, the object that finds resources for the bootstrap loader.
const BOOT_CLASS_LOADER: &str = "jdk.internal.loader.ClassLoaders$BootClassLoader";
/// Java 8's extension loader, which often has loaded nothing, and its application loader. There is one of each.
const JAVA_8_BUILT_IN: &str = "sun.misc.Launcher$";

/// Gives each loader its identity.
///
/// That is a hash of the address of its `ClassLoaderData`, which never moves, and of something that tells it from
/// an unloaded loader whose data lay at the same address.
pub struct Identities {
    /// The data that existed when the read began. Newer data is ignored, so that no identity changes in a read.
    listed: HashSet<LoaderData>,
    /// True once a loader had nothing but its address to be told by.
    pub has_used_an_address: Cell<bool>,
}

/// The loader that a `ClassLoaderData` belongs to.
#[derive(Clone)]
pub struct Owner<'h> {
    pub identity: LoaderIdentity,
    /// `None` for the bootstrap loader.
    pub object: Option<Instance<'h>>,
    /// False for the data of a hidden class.
    pub is_own_data: bool,
}

impl Identities {
    pub fn new(listed: &[LoaderData]) -> Self {
        Self { listed: listed.iter().copied().collect(), has_used_an_address: Cell::new(false) }
    }

    pub fn of(&self, loader: &Instance) -> Read<LoaderIdentity> {
        let (base, class) = (loader.checked(CLASS_LOADER)?, &loader.class);
        if &*class.name == BOOT_CLASS_LOADER {
            return Ok(LoaderIdentity::BOOTSTRAP);
        }
        let mut hasher = DefaultHasher::new();
        class.name.hash(&mut hasher);
        if !class.name.starts_with(JAVA_8_BUILT_IN) {
            let data = Some(own_data(&base)?).filter(|data| self.listed.contains(data));
            data.hash(&mut hasher);
            if base.field("nameAndId").is_some() {
                // It includes the loader's identity hash code.
                base.text("nameAndId")?.hash(&mut hasher);
            } else if data.is_some() {
                first_url(loader)?.hash(&mut hasher);
            } else {
                loader.address.hash(&mut hasher);
                self.has_used_an_address.set(true);
            }
        }
        Ok(LoaderIdentity(hasher.finish().max(1)))
    }

    /// The identity of the loader in a field, where `null` means the bootstrap loader.
    pub fn of_nullable(&self, loader: Option<&Instance>) -> Read<LoaderIdentity> {
        loader.map_or(Ok(LoaderIdentity::BOOTSTRAP), |loader| self.of(loader))
    }

    pub fn owner<'h>(&self, heap: &'h Heap<'h>, data: LoaderData) -> Read<Owner<'h>> {
        let layout = &heap.vm.layout.loader_data;
        let Some(address) = heap.vm.root(data.0, layout.loader)? else {
            return Ok(Owner {
                identity: LoaderIdentity::BOOTSTRAP,
                object: None,
                is_own_data: data == layout.bootstrap,
            });
        };
        ensure(data != layout.bootstrap)?;
        let object = heap.instance(address)?;
        let is_own_data = own_data(&object.checked(CLASS_LOADER)?)? == data;
        Ok(Owner { identity: self.of(&object)?, object: Some(object), is_own_data })
    }
}

/// The value of a field that the VM adds to `ClassLoader`. It is null until the VM first uses the loader.
fn own_data(base: &Instance) -> Read<LoaderData> {
    Ok(LoaderData(Address(base.number("loader_data")?.cast_unsigned())))
}

/// The `URLClassPath` of one of the JDK's loaders, or of a subclass.
pub fn class_path<'h>(loader: &Instance<'h>) -> Read<Option<Instance<'h>>> {
    let owner =
        loader.cast("java.net.URLClassLoader").or_else(|| loader.cast("jdk.internal.loader.BuiltinClassLoader"));
    owner.map_or(Ok(None), |owner| owner.get("ucp"))
}

fn first_url(loader: &Instance) -> Read<Option<String>> {
    let Some(class_path) = class_path(loader)? else { return Ok(None) };
    let urls = class_path.required("path")?.checked("java.util.ArrayList")?.required("elementData")?;
    urls.first_element()?.map(|url| url.url()).transpose()
}
