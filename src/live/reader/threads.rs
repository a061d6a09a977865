//! Reads each thread's name and context class loader.

use super::Reader;
use super::loaders::Mentions;
use crate::live::Thread;
use crate::live::confirm::{Confirmed, Mutability};
use crate::live::hotspot::JavaThread;
use crate::live::memory::Read;

impl<T> Reader<'_, T> {
    pub(super) fn threads(&self) -> Read<Confirmed<JavaThread, Option<Thread>>> {
        let read = |address, _: &mut ()| Ok(self.thread(address)?.map(|(thread, _)| thread));
        self.confirmer.each(self.vm.threads()?, Mutability::Changing, read)
    }

    /// `None` for a thread that is still starting or has ended.
    pub(super) fn thread(&self, address: JavaThread) -> Read<Option<(Thread, Mentions)>> {
        let Some(object) = self.vm.root(address.0, self.vm.layout.threads.object)? else { return Ok(None) };
        let object = self.heap.instance(object)?.checked("java.lang.Thread")?;
        // While a thread runs, this field points back to the VM's record of it.
        let is_running = object.number("eetop")?.cast_unsigned() == address.0.0;
        let Some(name) = object.get("name")?.filter(|_| is_running) else { return Ok(None) };
        // Early updates of Java 8 keep the name in a `char[]`.
        let name = name.as_string()?.map_or_else(|| name.chars(), Ok)?;
        let loader = object.get("contextClassLoader")?;
        let context_loader = self.identities.of_nullable(loader.as_ref())?;
        let mentions = loader.map(|loader| (context_loader, loader.address)).into_iter().collect();
        Ok(Some((Thread { name, context_loader }, mentions)))
    }
}
