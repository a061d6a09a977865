//! Reads each loaded class: its name and state from the VM, and its origin from its `java.lang.Class`.

use super::Reader;
use crate::live::confirm::Mutability;
use crate::live::hotspot::{ClassEntry, LoaderData};
use crate::live::identity::Owner;
use crate::live::java::Instance;
use crate::live::memory::{Address, Read, Torn, ensure};
use crate::live::{Class, ClassHandle, LoaderIdentity};
use foldhash::HashMap;
use std::sync::Arc;

/// The first release with hidden classes, whose names end with an address.
const HIDDEN_CLASSES_SINCE: u32 = 15;

pub struct Classes {
    /// Newest first.
    pub values: Vec<Class>,
    /// The list of each class that could not be read. A list that broke off counts as one class.
    pub failed: Vec<LoaderData>,
}

/// What the classes of one batch share.
#[derive(Default)]
struct Shared<'h> {
    owner: Option<(LoaderData, Owner<'h>)>,
    /// The text for each protection domain and module.
    texts: HashMap<Address, Option<Arc<str>>>,
}

impl<'a, T> Reader<'a, T> {
    pub(super) fn classes(&self) -> Read<Classes> {
        let mut walk = self.vm.classes_of(&self.lists);
        let confirmed = self.confirmer.each(&mut walk, Mutability::Fixed, |entry, shared| self.class(entry, shared))?;
        let failed = confirmed.failed.iter().map(|entry| entry.data).chain(walk.broken).collect();
        Ok(Classes { values: confirmed.values.into_iter().map(|(_, class)| class).collect(), failed })
    }

    fn class(&self, ClassEntry { data, klass }: ClassEntry, shared: &mut Shared<'a>) -> Read<Class> {
        let vm = self.vm;
        let owner = match &shared.owner {
            Some((known, owner)) if *known == data => owner,
            _ => &shared.owner.insert((data, self.identities.owner(self.heap, data)?)).1,
        };
        let (loader, is_own_data) = (owner.identity, owner.is_own_data);
        let mirror = vm.root(klass.0, vm.layout.klass.mirror)?.ok_or(Torn)?;
        let mirror = self.heap.instance(mirror)?.checked("java.lang.Class")?;
        ensure(
            vm.loader_data_of(klass)? == data && vm.pointer(mirror.address + vm.layout.heap.mirror_klass)? == klass.0,
        )?;
        // The data of a loader that is being unloaded no longer names it, just like the bootstrap loader's.
        if loader == LoaderIdentity::BOOTSTRAP && mirror.field("classLoader").is_some() {
            ensure(mirror.address_in("classLoader")?.is_none())?;
        }

        let mut text_of = |field: &str, read: fn(&Instance) -> Read<Option<String>>| -> Read<Option<Arc<str>>> {
            let Some(address) = mirror.field(field).map(|_| mirror.address_in(field)).transpose()?.flatten() else {
                return Ok(None);
            };
            if let Some(known) = shared.texts.get(&address) {
                return Ok(known.clone());
            }
            let text = read(&self.heap.instance(address)?)?.map(Arc::from);
            shared.texts.insert(address, text.clone());
            Ok(text)
        };
        // The VM added this field itself, until it became an ordinary one.
        let domain_field =
            ["protectionDomain", "protection_domain"].into_iter().find(|name| mirror.field(name).is_some());
        let code_source = text_of(domain_field.ok_or(Torn)?, code_source)?;
        // The first classes get their module only when the module system starts.
        ensure(mirror.field("module").is_none() || mirror.address_in("module")?.is_some())?;
        let module = text_of("module", |module| module.checked("java.lang.Module")?.text("name"))?;

        let name = vm.binary_name(vm.name_symbol(klass)?)?;
        let hidden_name = (vm.layout.release >= HIDDEN_CLASSES_SINCE).then(|| hidden_name(&name)).flatten();
        Ok(Class {
            is_hidden: !is_own_data || hidden_name.is_some(),
            name: hidden_name.unwrap_or(name),
            loader,
            code_source,
            module,
            state: vm.state(klass)?.ok_or(Torn)?,
            references: None,
            handle: ClassHandle(ClassEntry { data, klass }),
        })
    }
}

fn code_source(domain: &Instance) -> Read<Option<String>> {
    let Some(source) = domain.checked("java.security.ProtectionDomain")?.get("codesource")? else { return Ok(None) };
    source.checked("java.security.CodeSource")?.get("location")?.map(|location| location.url()).transpose()
}

/// What `getName()` returns for a hidden class, which the VM calls `Name+0x…`.
fn hidden_name(name: &str) -> Option<Arc<str>> {
    let (stem, suffix) = name.rsplit_once('+')?;
    let digits = suffix.strip_prefix("0x")?;
    (digits.len() >= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
        .then(|| format!("{stem}/{suffix}").into())
}
