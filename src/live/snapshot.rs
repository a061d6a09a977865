//! What one read of a running JVM found, as plain data.
//!
//! The JVM keeps running while it is read, so a snapshot is not one instant. Each item in it was true at some
//! moment during the read. An item that could not be read consistently is left out and counted in [`Skipped`].

use std::sync::Arc;

/// The loaders, classes and threads of a JVM. `T` is what the caller read from each loader object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot<T> {
    pub vm: Vm,
    /// The bootstrap loader first, then the others, oldest first. A parent always comes before its children.
    pub loaders: Vec<Loader<T>>,
    /// Classes and interfaces, without array classes. Those of one loader are adjacent, in the order of `loaders`.
    pub classes: Vec<Class>,
    /// Live platform threads. Virtual threads are not listed.
    pub threads: Vec<Thread>,
    pub skipped: Skipped,
}

#[cfg(feature = "internals")]
impl<T> Snapshot<T> {
    pub fn class(&self, index: ClassIndex) -> &Class {
        &self.classes[index.0 as usize]
    }
}

/// The JVM itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Vm {
    /// The Java release, such as 8 or 21.
    pub release: u32,
    /// HotSpot's own version, such as `17.0.9+9`, or `25.392-b08` on Java 8.
    pub version: String,
    /// The options that the JVM received, after argument files and `JAVA_TOOL_OPTIONS`. They may hold secrets.
    pub options: Vec<String>,
    /// The main class or jar and its arguments, joined by spaces. It may hold secrets, and a custom launcher may
    /// leave it unset.
    pub command: Option<String>,
}

/// Tells loaders apart, and stays the same from one read of a process to the next.
///
/// The exception is a loader that the JVM has not used yet: its identity changes at its first use, and on Java 8
/// also when the collector moves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoaderIdentity(pub u64);

impl LoaderIdentity {
    pub const BOOTSTRAP: Self = Self(0);
}

/// A position in [`Snapshot::classes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassIndex(pub u32);

/// A class loader.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loader<T> {
    pub identity: LoaderIdentity,
    /// Its class, then each superclass up to `java.lang.ClassLoader`. Empty for the bootstrap loader.
    pub class_chain: Vec<LoaderClass>,
    /// What `getName()` returns, from Java 9 on.
    pub name: Option<String>,
    /// `None` only for the bootstrap loader. It is always in the snapshot.
    pub parent: Option<LoaderIdentity>,
    /// The URLs that its `URLClassPath` was given, in order. `None` if it has no `URLClassPath`.
    pub urls: Option<Vec<String>>,
    /// The URLs that its `URLClassPath` has opened so far, in search order, with those from `Class-Path` attributes.
    pub opened_urls: Vec<String>,
    /// The names that its `loadClass` was asked for, found or not, sorted. `None` unless requested, and for a loader
    /// that is not parallel capable. A loader that never calls `getClassLoadingLock` leaves it empty.
    pub requested_names: Option<Vec<Arc<str>>>,
    /// Classes of other loaders for which the JVM recorded this one as an initiating loader. `None` unless
    /// requested, and where the JVM does not publish that table, which is from Java 21 on.
    pub initiated: Option<Vec<ClassIndex>>,
    /// What the caller's function returned for it. `None` for the bootstrap loader, which is no object.
    pub details: Option<T>,
}

impl<T> Loader<T> {
    /// The name of its class. `None` for the bootstrap loader.
    pub fn class_name(&self) -> Option<&str> {
        self.class_chain.first().map(|class| &*class.name)
    }

    /// True if it is an instance of the class with this binary name.
    pub fn is_a(&self, class_name: &str) -> bool {
        self.class_chain.iter().any(|class| &*class.name == class_name)
    }

    /// True if a class outside the JDK overrides `loadClass`, so that the loader may not be parent-first.
    #[cfg(feature = "internals")]
    pub fn overrides_load_class(&self) -> bool {
        self.class_chain.iter().any(|class| class.declares_load_class && !class.is_jdk)
    }

    /// True if a class outside the JDK overrides `findClass`, so that the loader may look beyond its URLs.
    pub fn overrides_find_class(&self) -> bool {
        self.class_chain.iter().any(|class| class.declares_find_class && !class.is_jdk)
    }
}

/// The class of a loader, or one of its superclasses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LoaderClass {
    /// The binary name, such as `java.net.URLClassLoader`.
    pub name: Arc<str>,
    /// True if the bootstrap loader defined it, in a package of the JDK.
    pub is_jdk: bool,
    /// True if it declares `loadClass(String)` or `loadClass(String, boolean)`.
    pub declares_load_class: bool,
    /// True if it declares `findClass(String)`.
    pub declares_find_class: bool,
}

/// A loaded class or interface.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Class {
    /// The binary name, such as `java.util.Map$Entry`. A hidden class's name ends in `/0x…` from Java 15 on.
    pub name: Arc<str>,
    /// The defining loader. It is always in the snapshot.
    pub loader: LoaderIdentity,
    /// The location in its `CodeSource`, such as `file:/app/lib/a.jar` or `jrt:/java.sql`, still percent-encoded.
    ///
    /// The loader chose it: a generated class often carries that of the class it was made for. The bootstrap
    /// loader's classes have none, and the JVM does not publish which entry of the boot class path supplied one.
    pub code_source: Option<Arc<str>>,
    /// The name of its module. `None` in an unnamed module, as on `-Xbootclasspath/a`, and on Java 8.
    pub module: Option<Arc<str>>,
    pub state: ClassState,
    /// True for a hidden class, such as a lambda's, and for a VM-anonymous class before Java 15.
    pub is_hidden: bool,
    /// `None` unless requested, for the bootstrap loader's classes, and if they changed during the read.
    pub references: Option<Box<References>>,
    /// Lets [`constant_hashes`](super::constant_hashes) find the class again.
    pub handle: ClassHandle,
}

/// Where the JVM keeps a class. The default refers to none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ClassHandle(pub(super) super::hotspot::ClassEntry);

/// How far the JVM has taken a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClassState {
    /// Loaded, and perhaps linked. Its static initializer has not finished.
    Loaded,
    Initialized,
    /// Its initialization failed, so each use throws "Could not initialize class".
    Failed,
}

/// The entries of a class's constant pool that the JVM has tried to resolve. Nothing follows for any other entry.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct References {
    /// Its superclass, its direct interfaces and the classes that its class references resolved to, sorted. An
    /// array class counts as its element class.
    pub classes: Vec<ClassIndex>,
    /// The binary names of class references whose resolution failed, and so will always fail.
    pub failed_classes: Vec<Arc<str>>,
    /// The field and method references that at least one instruction has resolved.
    pub members: Vec<MemberReference>,
}

/// A field or method reference, as the constant pool spells it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberReference {
    /// The binary name of the class in the reference, which may have inherited the member.
    pub class: Arc<str>,
    pub name: Arc<str>,
    /// Such as `(Ljava/lang/String;)V`.
    pub descriptor: Arc<str>,
}

/// A live thread.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thread {
    pub name: String,
    /// Its context class loader: the bootstrap loader where that is `null`.
    pub context_loader: LoaderIdentity,
}

/// How many items were left out because they kept changing, or made no sense, on every try.
///
/// Unless all are zero, "not in the snapshot" does not mean "not in the JVM".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Skipped {
    pub loaders: usize,
    pub classes: usize,
    pub threads: usize,
}
