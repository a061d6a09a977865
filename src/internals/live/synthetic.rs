//! The memory of a small imaginary JVM, laid out as Java 17 does without compressed pointers.
//!
//! It has two loaders. `app` has defined `app.Main` and `app.PluginLoader` from `/app.jar`. Its child `plugin` has
//! defined `plugin.Entry` from `/plugin.jar`, where `plugin.Broken` failed to initialize. The thread `worker` has
//! `plugin` as its context loader.

use super::Image;
use super::library::Library;
use crate::live::Address;
use std::collections::HashMap;

const LIBRARY: u64 = 0x10_0000;
const NATIVE: u64 = 0x20_0000;
const HEAP: u64 = 0x40_0000;
const HEAP_SIZE: u64 = 0x10_0000;
const HEADER_SIZE: u64 = 16;
const ARRAY_HEADER_SIZE: u64 = 24;

/// The VM's structures, each with its fields, which take eight bytes each.
const STRUCTURES: [(&str, &str); 10] = [
    ("ClassLoaderData", "_next _class_loader _klasses"),
    ("CollectedHeap", "_total_collections _is_gc_active _reserved"),
    ("MemRegion", "_start _word_size"),
    ("ConstantPool", "_length _tags _pool_holder _cache _resolved_klasses"),
    ("Method", "_constMethod"),
    ("ConstMethod", "_constants _name_index _signature_index"),
    ("JavaThread", "_threadObj"),
    ("ThreadsList", "_length _threads"),
    ("JVMFlag", "_name _addr"),
    (
        "Klass",
        "_name _super _layout_helper _class_loader_data _next_link _java_mirror InstanceKlass::_init_state \
         InstanceKlass::_constants InstanceKlass::_methods InstanceKlass::_local_interfaces InstanceKlass::_fields \
         ObjArrayKlass::_bottom_klass",
    ),
];
const OTHER_OFFSETS: [(&str, u64); 5] = [
    ("Symbol::_length", 0),
    ("Symbol::_body", 2),
    ("Array<u1>::_data", 4),
    ("Array<u2>::_data", 4),
    ("Array<Klass*>::_data", 8),
];
const HANDLES: [&str; 3] = ["ClassLoaderData::_class_loader", "Klass::_java_mirror", "JavaThread::_threadObj"];

const LOADED: u64 = 1;
const INITIALIZED: u64 = 4;
const FAILED: u64 = 5;

/// The JDK's classes, each with its superclass and its fields. A field is a reference unless it names its type.
const JDK_CLASSES: [(&str, &str, &str); 16] = [
    ("java/lang/Object", "", ""),
    ("java/lang/System", "java/lang/Object", ""),
    ("java/lang/Class", "java/lang/Object", "klass:J protection_domain module classLoader"),
    ("java/lang/String", "java/lang/Object", "value coder:B"),
    ("java/lang/Module", "java/lang/Object", "name"),
    ("java/lang/Thread", "java/lang/Object", "name eetop:J contextClassLoader"),
    ("java/lang/ClassLoader", "java/lang/Object", "parent name nameAndId parallelLockMap loader_data:J"),
    ("java/net/URLClassLoader", "java/lang/ClassLoader", "ucp"),
    ("java/net/URL", "java/lang/Object", "protocol authority path query ref"),
    ("java/security/ProtectionDomain", "java/lang/Object", "codesource"),
    ("java/security/CodeSource", "java/lang/Object", "location"),
    ("java/util/ArrayList", "java/lang/Object", "elementData size:I"),
    ("java/util/HashMap", "java/lang/Object", "table size:I"),
    ("java/util/HashMap$Node", "java/lang/Object", "key value next"),
    ("jdk/internal/loader/URLClassPath", "java/lang/Object", "path loaders"),
    ("jdk/internal/loader/URLClassPath$JarLoader", "java/lang/Object", "csu"),
];

/// The imaginary JVM, and ways to change it as a real one would.
#[derive(Clone)]
pub struct Synthetic {
    pub image: Image,
    library: Library,
    next_native: u64,
    next_object: u64,
    klasses: HashMap<&'static str, u64>,
    /// The fields of each class, with the inherited ones first.
    fields: HashMap<&'static str, Vec<&'static str>>,
    /// The addresses of the things that are changed later.
    places: HashMap<&'static str, u64>,
}

/// What a loader gives to its classes.
#[derive(Clone, Copy)]
struct Origin {
    data: u64,
    loader: u64,
    domain: u64,
    module: u64,
}

impl Default for Synthetic {
    fn default() -> Self {
        let mut jvm = Self {
            image: Image { library: Address(LIBRARY), ..Image::default() },
            library: Library::default(),
            next_native: NATIVE,
            next_object: HEAP,
            klasses: HashMap::new(),
            fields: HashMap::new(),
            places: HashMap::new(),
        };
        jvm.describe_structures();
        let bootstrap = jvm.add_jdk();
        jvm.add_program(bootstrap);
        jvm.add_statics();
        jvm.library.write(&mut jvm.image);
        jvm
    }
}

impl Synthetic {
    pub fn with_release(mut self, release: u64) -> Self {
        self.put(self.library.statics["Abstract_VM_Version::_vm_major_version"], release);
        self
    }

    /// With ZGC turned on, but without the tables that describe it.
    pub fn with_zgc(mut self) -> Self {
        self.put(self.places["UseZGC"], 1);
        self
    }

    pub fn with_collector(mut self, collections: u64, is_paused: bool) -> Self {
        let heap = self.places["heap"];
        self.set(heap, "CollectedHeap::_total_collections", collections);
        self.set(heap, "CollectedHeap::_is_gc_active", is_paused.into());
        self
    }

    /// As a collector may leave it for a moment: the plugin's classes point to an object of the right type, but
    /// not the right object.
    pub fn half_moved(mut self) -> Self {
        self.put(self.places["plugin.jar"] + HEADER_SIZE, self.places["app.jar url"]);
        self
    }

    /// With `plugin` unloaded, and the memory of a class's name used for another.
    pub fn without_plugin(mut self) -> Self {
        self.put(self.library.statics["ClassLoaderDataGraph::_head"], self.places["app data"]);
        self.put(self.places["context loader"], 0);
        self.image.write(self.places["plugin/Entry"] + 2, b"reused");
        self
    }

    fn put(&mut self, address: u64, value: u64) {
        self.image.write(address, &value.to_le_bytes());
    }

    fn set(&mut self, structure: u64, field: &str, value: u64) {
        self.put(structure + self.library.offsets[field], value);
    }

    fn get(&self, structure: u64, field: &str) -> u64 {
        self.image.word(structure + self.library.offsets[field])
    }

    fn native(&mut self, bytes: &[u8]) -> u64 {
        let address = self.next_native;
        self.image.write(address, bytes);
        self.next_native += (bytes.len() as u64 + 1).next_multiple_of(8);
        address
    }

    fn words(&mut self, values: &[u64]) -> u64 {
        self.native(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    fn symbol(&mut self, text: &'static str) -> u64 {
        let symbol = self.native(&[&(text.len() as u16).to_le_bytes(), text.as_bytes()].concat());
        self.places.insert(text, symbol);
        symbol
    }

    /// A metadata array of this many small elements.
    fn metadata_array(&mut self, length: usize, bytes: &[u8]) -> u64 {
        self.native(&[&(length as u32).to_le_bytes(), bytes].concat())
    }

    fn heap(&mut self, klass: &str, body: &[u8]) -> u64 {
        let address = self.next_object;
        self.image.write(address, &[&1_u64.to_le_bytes(), &self.klasses[klass].to_le_bytes(), body].concat());
        self.next_object += (HEADER_SIZE + body.len() as u64).next_multiple_of(8);
        address
    }

    /// An object with these values in all its fields.
    fn object(&mut self, class: &str, values: &[u64]) -> u64 {
        assert_eq!(values.len(), self.fields[class].len(), "fields of {class}");
        self.heap(class, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    fn array(&mut self, elements: &[u64]) -> u64 {
        let body = [&[elements.len() as u64], elements].concat();
        self.heap("[Ljava/lang/Object;", &body.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    fn string(&mut self, text: &str) -> u64 {
        let value = self.heap("[B", &[&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat());
        self.object("java/lang/String", &[value, 0])
    }

    fn list_of(&mut self, element: u64) -> u64 {
        let elements = self.array(&[element, 0]);
        self.object("java/util/ArrayList", &[elements, 1])
    }

    fn describe_structures(&mut self) {
        let library = &mut self.library;
        for (structure, fields) in STRUCTURES {
            let full_name =
                |field: &str| if field.contains("::") { field.into() } else { format!("{structure}::{field}") };
            library.offsets.extend(fields.split(' ').map(full_name).zip((0..).step_by(8)));
            library.sizes.insert(structure.into(), fields.split(' ').count() as u64 * 8);
        }
        library.offsets.extend(OTHER_OFFSETS.map(|(field, offset)| (field.into(), offset)));
        library.handles = HANDLES.to_vec();
        for (state, value) in [("loaded", LOADED), ("fully_initialized", INITIALIZED), ("initialization_error", FAILED)]
        {
            library.constants.insert(format!("InstanceKlass::{state}"), value);
        }
    }

    /// A `Klass` at the head of a loader's list.
    fn klass(&mut self, data: u64, name: &'static str, layout_helper: u64) -> u64 {
        let klass = self.native(&vec![0; self.library.sizes["Klass"] as usize]);
        let symbol = self.symbol(name);
        self.set(klass, "Klass::_name", symbol);
        self.set(klass, "Klass::_layout_helper", layout_helper);
        self.set(klass, "Klass::_class_loader_data", data);
        self.set(klass, "Klass::_next_link", self.get(data, "ClassLoaderData::_klasses"));
        self.set(data, "ClassLoaderData::_klasses", klass);
        self.klasses.insert(name, klass);
        klass
    }

    /// A class without its `java.lang.Class`. Each class whose name ends in `Loader` declares `loadClass`.
    fn class(
        &mut self,
        data: u64,
        (name, superclass, declared): (&'static str, &str, &'static str),
        state: u64,
    ) -> u64 {
        let mut fields = self.fields.get(superclass).cloned().unwrap_or_default();
        let (mut texts, mut rows) = (vec!["loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"], Vec::new());
        for field in declared.split_whitespace() {
            let (field, descriptor) = field.split_once(':').unwrap_or((field, "Ljava/lang/Object;"));
            let (index, offset) = (texts.len() as u16, HEADER_SIZE as u16 + 8 * fields.len() as u16);
            rows.extend([0, index, index + 1, 0, offset << 2 | 1, 0]);
            texts.extend([field, descriptor]);
            fields.push(field);
        }
        let klass = self.klass(data, name, HEADER_SIZE + 8 * fields.len() as u64);
        self.fields.insert(name, fields);

        let symbols: Vec<u64> = texts.iter().map(|text| self.symbol(text)).collect();
        let tags = self.metadata_array(texts.len(), &vec![1; texts.len()]);
        let pool = self.words(&[&[texts.len() as u64, tags, klass, 0, 0], &symbols[..]].concat());
        let constant_part = self.words(&[pool, 0, 1]);
        let method = self.words(&[constant_part]);
        let methods = self.words(&[name.ends_with("Loader").into(), method]);
        let table =
            self.metadata_array(rows.len(), &rows.iter().flat_map(|short| short.to_le_bytes()).collect::<Vec<_>>());
        let no_interfaces = self.words(&[0]);
        self.set(klass, "Klass::_super", self.klasses.get(superclass).copied().unwrap_or(0));
        self.set(klass, "InstanceKlass::_init_state", state);
        self.set(klass, "InstanceKlass::_constants", pool);
        self.set(klass, "InstanceKlass::_methods", methods);
        self.set(klass, "InstanceKlass::_fields", table);
        self.set(klass, "InstanceKlass::_local_interfaces", no_interfaces);
        klass
    }

    fn add_mirror(&mut self, klass: u64, origin: Origin) {
        let mirror = self.object("java/lang/Class", &[klass, origin.domain, origin.module, origin.loader]);
        let handle = self.words(&[mirror]);
        self.set(klass, "Klass::_java_mirror", handle);
    }

    fn add_jdk(&mut self) -> Origin {
        let data = self.words(&[0, 0, 0]);
        let klasses = JDK_CLASSES.map(|class| self.class(data, class, INITIALIZED));
        self.klass(data, "[B", 0xc000_0000 | ARRAY_HEADER_SIZE << 16);
        self.klass(data, "[Ljava/lang/Object;", 0x8000_0003 | ARRAY_HEADER_SIZE << 16);
        let name = self.string("java.base");
        let origin = Origin { data, loader: 0, domain: 0, module: self.object("java/lang/Module", &[name]) };
        klasses.into_iter().for_each(|klass| self.add_mirror(klass, origin));
        origin
    }

    /// A loader of one jar, which has been asked for `java.lang.Object`.
    fn add_loader(&mut self, class: &str, name: &str, jar: &'static str, parent: Origin) -> Origin {
        let [protocol, path, name, requested] =
            ["file", &format!("/{jar}"), name, "java.lang.Object"].map(|text| self.string(text));
        let url = self.object("java/net/URL", &[protocol, 0, path, 0, 0]);
        let source = self.object("java/security/CodeSource", &[url]);
        self.places.insert(jar, source);
        self.places.entry("app.jar url").or_insert(url);
        let opened = self.object("jdk/internal/loader/URLClassPath$JarLoader", &[url]);
        let lists = [url, opened].map(|element| self.list_of(element));
        let class_path = self.object("jdk/internal/loader/URLClassPath", &lists);
        let node = self.object("java/util/HashMap$Node", &[requested, requested, 0]);
        let table = self.array(&[0, node]);
        let locks = self.object("java/util/HashMap", &[table, 1]);

        let data = self.words(&[parent.data, 0, 0]);
        let loader = self.object(class, &[parent.loader, name, name, locks, data, class_path]);
        let handle = self.words(&[loader]);
        self.set(data, "ClassLoaderData::_class_loader", handle);
        let domain = self.object("java/security/ProtectionDomain", &[source]);
        Origin { data, loader, domain, module: self.object("java/lang/Module", &[0]) }
    }

    fn add_program(&mut self, bootstrap: Origin) {
        let define = |jvm: &mut Self, origin: Origin, name, superclass, state| {
            let klass = jvm.class(origin.data, (name, superclass, ""), state);
            jvm.add_mirror(klass, origin);
        };
        let app = self.add_loader("java/net/URLClassLoader", "app", "app.jar", bootstrap);
        define(self, app, "app/Main", "java/lang/Object", INITIALIZED);
        define(self, app, "app/PluginLoader", "java/net/URLClassLoader", INITIALIZED);
        let plugin = self.add_loader("app/PluginLoader", "plugin", "plugin.jar", app);
        define(self, plugin, "plugin/Entry", "java/lang/Object", LOADED);
        define(self, plugin, "plugin/Broken", "java/lang/Object", FAILED);
        self.class(plugin.data, ("plugin/StillBeingDefined", "java/lang/Object", ""), 0);

        let (thread, name) = (self.words(&[0]), self.string("worker"));
        let object = self.object("java/lang/Thread", &[name, thread, plugin.loader]);
        let handle = self.words(&[object]);
        self.set(thread, "JavaThread::_threadObj", handle);
        let threads = self.words(&[thread]);
        let list = self.words(&[1, threads]);
        let context_loader = object + HEADER_SIZE + 16;
        self.places.extend([
            ("app data", app.data),
            ("plugin data", plugin.data),
            ("threads", list),
            ("context loader", context_loader),
        ]);
    }

    fn add_statics(&mut self) {
        let heap = self.words(&[0, 0, HEAP, HEAP_SIZE / 8]);
        let (flag_name, flag) = (self.native(b"UseZGC"), self.words(&[0]));
        self.places.extend([("heap", heap), ("UseZGC", flag)]);
        let option = self.native(b"-Xmx1m");
        let well_known = |name| format!("vmClasses::_klasses[static_cast<int>(vmClassID::{name}_klass_knum)]");
        let statics = [
            ("Universe::_collectedHeap", heap),
            ("ClassLoaderDataGraph::_head", self.places["plugin data"]),
            ("ThreadsSMRSupport::_java_thread_list", self.places["threads"]),
            (&well_known("Object"), self.klasses["java/lang/Object"]),
            (&well_known("System"), self.klasses["java/lang/System"]),
            ("java_lang_Class::_klass_offset", HEADER_SIZE),
            ("Symbol::_vm_symbols[0]", 0),
            ("JVMFlag::flags", self.words(&[flag_name, flag, 0, 0])),
            ("JVMFlag::numFlags", 2),
            ("Abstract_VM_Version::_vm_major_version", 17),
            ("Abstract_VM_Version::_vm_security_version", 0),
            ("Abstract_VM_Version::_s_vm_release", self.native(b"17-synthetic")),
            ("Arguments::_jvm_args_array", self.words(&[option])),
            ("Arguments::_num_jvm_args", 1),
            ("Arguments::_java_command", self.native(b"app.Main")),
        ];
        for (name, value) in statics {
            let address = self.words(&[value]);
            self.library.statics.insert(name.into(), address);
        }
    }
}
