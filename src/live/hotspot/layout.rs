//! Where this JVM keeps each thing that is read. All differences between releases are settled here.

use super::tables::{Tables, unknown};
use super::zgc::Zgc;
use super::{Klass, LoaderData};
use crate::live::ReadError;
use crate::live::memory::{Address, Cache, Read, Torn};
use std::ops::{Range, RangeInclusive};

/// The releases whose formats are known. The tables give offsets, but not every encoding.
const RELEASES: RangeInclusive<u32> = 8..=25;
/// More classes than the bootstrap loader ever has.
const MAX_BOOTSTRAP_CLASSES: usize = 1 << 20;

type Known<T> = Result<T, ReadError>;

/// Each `u64` in these structures is the offset of a field, unless its name says otherwise.
pub struct Layout {
    pub release: u32,
    pub arguments: Arguments,
    pub collector: Collector,
    pub heap: Heap,
    pub loader_data: LoaderDataLayout,
    pub klass: KlassLayout,
    pub states: States,
    pub symbol: Symbol,
    pub array: Array,
    pub pool: Pool,
    pub method: Method,
    pub threads: Threads,
    pub dictionary: Option<Dictionary>,
}

/// A field of a VM structure that refers to a Java object.
#[derive(Clone, Copy)]
pub struct Root {
    pub offset: u64,
    /// True if the field points to a slot that holds the reference.
    pub is_handle: bool,
}

pub struct Arguments {
    pub version: Address,
    pub options: Address,
    pub option_count: Address,
    pub command: Address,
}

pub struct Collector {
    pub collections: Address,
    pub is_paused: Address,
    pub relocation: Relocation,
}

/// When the collector moves objects, and how their new place is found.
pub enum Relocation {
    /// Only in pauses, which also update every reference.
    InPauses,
    /// While the program runs, leaving the new address in the old header.
    Shenandoah,
    /// While the program runs, keeping the new address in a table.
    Zgc(Zgc),
}

pub struct Heap {
    pub reserved: Range<Address>,
    /// `None` without compressed oops.
    pub references: Option<Compression>,
    pub headers: Headers,
    /// The field of a `java.lang.Class` that points back to its `Klass`.
    pub mirror_klass: u64,
}

/// How an object's header names its class.
#[derive(Clone, Copy)]
pub enum Headers {
    /// A pointer follows the mark word.
    Wide,
    /// A compressed pointer follows the mark word.
    Compressed(Compression),
    /// A compressed pointer is in the mark word, from this bit up.
    Compact(Compression, u32),
}

#[derive(Clone, Copy)]
pub struct Compression {
    base: Address,
    shift: u32,
}

impl Compression {
    pub fn expand(self, narrow: u32) -> Address {
        if narrow == 0 { Address(0) } else { self.base + (u64::from(narrow) << self.shift) }
    }
}

pub struct LoaderDataLayout {
    /// Holds the newest `ClassLoaderData`.
    pub head: Address,
    pub bootstrap: LoaderData,
    pub next: u64,
    pub loader: Root,
    pub first_klass: u64,
}

pub struct KlassLayout {
    pub name: u64,
    pub superclass: u64,
    pub layout_helper: u64,
    pub loader_data: u64,
    /// The next class of the same `ClassLoaderData`.
    pub next: u64,
    pub mirror: Root,
    pub state: u64,
    pub pool: u64,
    pub methods: u64,
    pub interfaces: u64,
    pub fields: FieldTable,
    /// In an array class, the class of its innermost elements.
    pub element: u64,
}

#[derive(Clone, Copy)]
pub enum FieldTable {
    /// Six 16-bit values for each field, up to Java 20.
    Shorts(u64),
    /// A stream of variable-length integers.
    Stream(u64),
}

/// Values of `InstanceKlass::_init_state`, which rise as a class progresses.
pub struct States {
    pub loaded: u8,
    pub initialized: u8,
    pub failed: u8,
}

pub struct Symbol {
    pub length: u64,
    pub body: u64,
    /// The VM's own symbols, which name the fields that it adds to Java classes.
    pub vm_symbols: Address,
}

/// Where the elements of a metadata `Array` start. Its length comes first.
pub struct Array {
    pub bytes: u64,
    pub shorts: u64,
    pub pointers: u64,
}

pub struct Pool {
    pub entries: u64,
    pub length: u64,
    pub tags: u64,
    pub holder: u64,
    pub cache: u64,
    /// `None` on Java 8, where a resolved class replaces its name in the entry.
    pub resolved_klasses: Option<u64>,
    pub resolutions: Option<Resolutions>,
}

/// How the constant pool cache records resolved fields and methods.
pub enum Resolutions {
    /// One array within the cache, up to Java 21.
    Inline { length: u64, entries: u64, entry_size: u64, indices: u64 },
    /// An array for fields and one for methods.
    Separate([ResolutionArray; 2]),
}

pub struct ResolutionArray {
    pub array: u64,
    pub entry_size: u64,
    pub pool_index: u64,
    /// Two bytes: the instructions that have resolved the entry.
    pub bytecodes: u64,
}

pub struct Method {
    pub constant_part: u64,
    pub pool: u64,
    pub name_index: u64,
    pub descriptor_index: u64,
}

pub struct Threads {
    pub list: ThreadList,
    pub object: Root,
}

pub enum ThreadList {
    Linked { head: Address, next: u64, count: Address },
    Array { current: Address, length: u64, threads: u64 },
}

/// The hash table of the classes that loaders have defined or initiated.
pub struct Dictionary {
    pub owner: DictionaryOwner,
    pub bucket_count: u64,
    pub buckets: u64,
    pub next: u64,
    pub klass: u64,
}

pub enum DictionaryOwner {
    /// One table for the JVM, whose entries name their loader.
    Shared { table: Address, loader_data: u64 },
    /// A table in each `ClassLoaderData`.
    LoaderData { table: u64 },
}

impl Layout {
    pub fn new(cache: &Cache, tables: &Tables) -> Known<Self> {
        let source = Source { cache, tables };
        source.ensure_started()?;
        let collected_heap = source.started(&["Universe::_collectedHeap"])?;
        let release = source.release()?;
        let klass = source.klass()?;
        Ok(Self {
            release,
            arguments: Arguments {
                version: tables.address(&["Abstract_VM_Version::_s_vm_release"])?,
                options: tables.address(&["Arguments::_jvm_args_array"])?,
                option_count: tables.address(&["Arguments::_num_jvm_args"])?,
                command: tables.address(&["Arguments::_java_command"])?,
            },
            collector: source.collector(collected_heap)?,
            heap: source.heap(collected_heap)?,
            loader_data: source.loader_data(&klass)?,
            klass,
            states: States {
                loaded: tables.constant("InstanceKlass::loaded")? as u8,
                initialized: tables.constant("InstanceKlass::fully_initialized")? as u8,
                failed: tables.constant("InstanceKlass::initialization_error")? as u8,
            },
            symbol: Symbol {
                length: tables.offset("Symbol::_length")?,
                body: tables.offset("Symbol::_body")?,
                vm_symbols: tables.address(&["Symbol::_vm_symbols[0]", "vmSymbols::_symbols[0]"])?,
            },
            array: Array {
                bytes: tables.offset("Array<u1>::_data")?,
                shorts: tables.offset("Array<u2>::_data")?,
                pointers: tables.offset("Array<Klass*>::_data")?,
            },
            pool: source.pool()?,
            method: Method {
                constant_part: tables.offset("Method::_constMethod")?,
                pool: tables.offset("ConstMethod::_constants")?,
                name_index: tables.offset("ConstMethod::_name_index")?,
                descriptor_index: tables.offset("ConstMethod::_signature_index")?,
            },
            threads: Threads { list: source.thread_list()?, object: source.root("JavaThread::_threadObj")? },
            dictionary: source.dictionary().ok(),
        })
    }
}

/// What a layout is made from.
struct Source<'a> {
    cache: &'a Cache<'a>,
    tables: &'a Tables,
}

impl Source<'_> {
    fn static_u32(&self, names: &[&str]) -> Known<u32> {
        self.cache.u32(self.tables.address(names)?).map_err(|Torn| unknown(names[0]))
    }

    fn static_pointer(&self, names: &[&str]) -> Known<Address> {
        self.cache.pointer(self.tables.address(names)?).map_err(|Torn| unknown(names[0]))
    }

    /// A static pointer that the VM sets as it starts.
    fn started(&self, names: &[&str]) -> Known<Address> {
        self.static_pointer(names)?.non_null().ok_or(ReadError::Starting)
    }

    /// By the time that `java.lang.System` is initialized, the VM has settled all that a layout holds.
    fn ensure_started(&self) -> Known<()> {
        let state = self.well_known_class("System")?.0 + self.tables.offset("InstanceKlass::_init_state")?;
        let state = self.cache.u8(state).map_err(|Torn| ReadError::Starting)?;
        if u64::from(state) != self.tables.constant("InstanceKlass::fully_initialized")? {
            return Err(ReadError::Starting);
        }
        self.cache.clear();
        Ok(())
    }

    fn well_known_class(&self, name: &str) -> Known<Klass> {
        let names = [
            format!("vmClasses::_klasses[static_cast<int>(vmClassID::{name}_klass_knum)]"),
            format!("SystemDictionary::_well_known_klasses[SystemDictionary::{name}_klass_knum]"),
        ];
        self.started(&[&names[0], &names[1]]).map(Klass)
    }

    fn root(&self, field: &str) -> Known<Root> {
        let offset = self.tables.offset(field)?;
        match self.tables.field_type(field) {
            Some("oop") => Ok(Root { offset, is_handle: false }),
            Some("OopHandle") => Ok(Root { offset, is_handle: true }),
            _ => Err(unknown(field)),
        }
    }

    fn release(&self) -> Known<u32> {
        // Up to Java 8, HotSpot had version numbers of its own, without a security part.
        let release = match self.tables.address(&["Abstract_VM_Version::_vm_security_version"]) {
            Ok(_) => self.static_u32(&["Abstract_VM_Version::_vm_major_version"])?,
            Err(_) => {
                let major =
                    self.tables.address(&["JDK_Version::_current"])? + self.tables.offset("JDK_Version::_major")?;
                self.cache.u8(major).map_err(|Torn| unknown("JDK_Version"))?.into()
            }
        };
        if RELEASES.contains(&release) { Ok(release) } else { Err(ReadError::UnknownLayout(format!("Java {release}"))) }
    }

    fn collector(&self, heap: Address) -> Known<Collector> {
        let offset = |field| self.tables.offset(field);
        let is_paused =
            offset("CollectedHeap::_is_stw_gc_active").or_else(|_| offset("CollectedHeap::_is_gc_active"))?;
        let relocation = if self.tables.is_on(self.cache, "UseZGC")? {
            Relocation::Zgc(Zgc::new(self.cache, self.tables, heap).map_err(|_| ReadError::Zgc)?)
        } else if self.tables.is_on(self.cache, "UseShenandoahGC")? {
            Relocation::Shenandoah
        } else {
            Relocation::InPauses
        };
        Ok(Collector {
            collections: heap + offset("CollectedHeap::_total_collections")?,
            is_paused: heap + is_paused,
            relocation,
        })
    }

    fn heap(&self, heap: Address) -> Known<Heap> {
        let is_on = |flag| self.tables.is_on(self.cache, flag);
        let region = heap + self.tables.offset("CollectedHeap::_reserved")?;
        let region_field = |field| self.cache.u64(region + self.tables.offset(field)?).map_err(|Torn| unknown(field));
        let start = Address(region_field("MemRegion::_start")?);
        let end = start + region_field("MemRegion::_word_size")?.wrapping_mul(8);
        let klasses = || self.compression("CompressedKlassPointers", "_narrow_klass");
        let headers = if is_on("UseCompactObjectHeaders")? {
            Headers::Compact(klasses()?, self.tables.constant("markWord::klass_shift")? as u32 % u64::BITS)
        } else if is_on("UseCompressedClassPointers")? {
            Headers::Compressed(klasses()?)
        } else {
            Headers::Wide
        };
        Ok(Heap {
            // ZGC's heap is not one range of addresses.
            reserved: if is_on("UseZGC")? { Address(0)..Address(u64::MAX) } else { start..end },
            references: is_on("UseCompressedOops")?
                .then(|| self.compression("CompressedOops", "_narrow_oop"))
                .transpose()?,
            headers,
            mirror_klass: self.static_u32(&["java_lang_Class::_klass_offset"])?.into(),
        })
    }

    fn compression(&self, owner: &str, structure: &str) -> Known<Compression> {
        let names = |field: &str| {
            [
                format!("{owner}::{field}"),
                format!("{owner}::{structure}.{field}"),
                format!("Universe::{structure}.{field}"),
            ]
        };
        let base = self.static_pointer(&names("_base").each_ref().map(String::as_str))?;
        let shift = self.static_u32(&names("_shift").each_ref().map(String::as_str))?;
        if shift < u32::BITS { Ok(Compression { base, shift }) } else { Err(unknown(owner)) }
    }

    fn klass(&self) -> Known<KlassLayout> {
        let offset = |field| self.tables.offset(field);
        let stream = offset("InstanceKlass::_fieldinfo_stream").map(FieldTable::Stream);
        Ok(KlassLayout {
            name: offset("Klass::_name")?,
            superclass: offset("Klass::_super")?,
            layout_helper: offset("Klass::_layout_helper")?,
            loader_data: offset("Klass::_class_loader_data")
                .or_else(|_| offset("InstanceKlass::_class_loader_data"))?,
            // Java 8 does not publish this field. `find_first_klass` checks the guess.
            next: offset("Klass::_next_link").or_else(|_| offset("Klass::_next_sibling").map(|sibling| sibling + 8))?,
            mirror: self.root("Klass::_java_mirror")?,
            state: offset("InstanceKlass::_init_state")?,
            pool: offset("InstanceKlass::_constants")?,
            methods: offset("InstanceKlass::_methods")?,
            interfaces: offset("InstanceKlass::_local_interfaces")?,
            fields: stream.or_else(|_| offset("InstanceKlass::_fields").map(FieldTable::Shorts))?,
            element: offset("ObjArrayKlass::_bottom_klass")?,
        })
    }

    fn loader_data(&self, klass: &KlassLayout) -> Known<LoaderDataLayout> {
        let object = self.well_known_class("Object")?;
        let bootstrap = self.cache.pointer(object.0 + klass.loader_data).map_err(|Torn| unknown("java.lang.Object"))?;
        let bootstrap = LoaderData(bootstrap);
        let first_klass = self.tables.offset("ClassLoaderData::_klasses");
        Ok(LoaderDataLayout {
            head: self.tables.address(&["ClassLoaderDataGraph::_head"])?,
            bootstrap,
            next: self.tables.offset("ClassLoaderData::_next")?,
            loader: self.root("ClassLoaderData::_class_loader")?,
            first_klass: first_klass.or_else(|_| self.find_first_klass(klass, bootstrap, object))?,
        })
    }

    /// Finds `ClassLoaderData::_klasses`, which Java 8 does not publish: it is the field of the bootstrap loader's
    /// data that starts a list of that loader's classes with `Object` in it.
    fn find_first_klass(&self, layout: &KlassLayout, bootstrap: LoaderData, object: Klass) -> Known<u64> {
        let leads_to_object = |offset: u64| -> Read<bool> {
            let mut klass = self.cache.pointer(bootstrap.0 + offset)?;
            // A class that was loaded a moment ago may lie in a block that was read before it.
            self.cache.clear();
            for _ in 0..MAX_BOOTSTRAP_CLASSES {
                if klass == object.0 || self.cache.pointer(klass + layout.loader_data)? != bootstrap.0 {
                    break;
                }
                klass = self.cache.pointer(klass + layout.next)?;
            }
            Ok(klass == object.0)
        };
        let mut offsets = (0..self.tables.size("ClassLoaderData")?).step_by(8);
        offsets.find(|offset| leads_to_object(*offset) == Ok(true)).ok_or_else(|| unknown("ClassLoaderData::_klasses"))
    }

    fn pool(&self) -> Known<Pool> {
        let offset = |field| self.tables.offset(field);
        Ok(Pool {
            entries: self.tables.size("ConstantPool")?,
            length: offset("ConstantPool::_length")?,
            tags: offset("ConstantPool::_tags")?,
            holder: offset("ConstantPool::_pool_holder")?,
            cache: offset("ConstantPool::_cache")?,
            resolved_klasses: offset("ConstantPool::_resolved_klasses").ok(),
            resolutions: self.separate_resolutions().or_else(|_| self.inline_resolutions()).ok(),
        })
    }

    fn inline_resolutions(&self) -> Known<Resolutions> {
        Ok(Resolutions::Inline {
            length: self.tables.offset("ConstantPoolCache::_length")?,
            entries: self.tables.size("ConstantPoolCache")?,
            entry_size: self.tables.size("ConstantPoolCacheEntry")?,
            indices: self.tables.offset("ConstantPoolCacheEntry::_indices")?,
        })
    }

    fn separate_resolutions(&self) -> Known<Resolutions> {
        // The bytecodes are not published, but lie a fixed distance after the index.
        let array = |field: &str, entry: &str, distance: u64| -> Known<ResolutionArray> {
            let pool_index = self.tables.offset(&format!("{entry}::_cpool_index"))?;
            let (array, entry_size) = (self.tables.offset(field)?, self.tables.size(entry)?);
            Ok(ResolutionArray { array, entry_size, pool_index, bytecodes: pool_index + distance })
        };
        Ok(Resolutions::Separate([
            array("ConstantPoolCache::_resolved_field_entries", "ResolvedFieldEntry", 4)?,
            array("ConstantPoolCache::_resolved_method_entries", "ResolvedMethodEntry", 6)?,
        ]))
    }

    fn thread_list(&self) -> Known<ThreadList> {
        let tables = self.tables;
        match tables.address(&["Threads::_thread_list"]) {
            Ok(head) => Ok(ThreadList::Linked {
                head,
                next: tables.offset("JavaThread::_next")?,
                count: tables.address(&["Threads::_number_of_threads"])?,
            }),
            Err(_) => Ok(ThreadList::Array {
                current: tables.address(&["ThreadsSMRSupport::_java_thread_list"])?,
                length: tables.offset("ThreadsList::_length")?,
                threads: tables.offset("ThreadsList::_threads")?,
            }),
        }
    }

    fn dictionary(&self) -> Known<Dictionary> {
        let offset = |field| self.tables.offset(field);
        let owner = match offset("ClassLoaderData::_dictionary") {
            Ok(table) => DictionaryOwner::LoaderData { table },
            Err(_) => DictionaryOwner::Shared {
                table: self.tables.address(&["SystemDictionary::_dictionary"])?,
                loader_data: offset("DictionaryEntry::_loader_data")?,
            },
        };
        Ok(Dictionary {
            owner,
            bucket_count: offset("BasicHashtable<mtInternal>::_table_size")?,
            buckets: offset("BasicHashtable<mtInternal>::_buckets")?,
            next: offset("BasicHashtableEntry<mtInternal>::_next")?,
            klass: offset("IntptrHashtableEntry::_literal")?,
        })
    }
}
