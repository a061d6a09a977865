//! Names of classes and resources. Inside the program a class is `a/b/C$D`, as in a class file.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Class,
    Resource,
}

/// Something a loader can be asked for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    pub kind: Kind,
    /// `a/b/C` for a class; the whole path for a resource.
    pub path: String,
}

impl Name {
    /// Takes `a.b.C` or `a/b/C`.
    pub fn class(name: &str) -> Self {
        Self { kind: Kind::Class, path: name.replace('.', "/") }
    }

    pub fn resource(path: &str) -> Self {
        Self { kind: Kind::Resource, path: path.to_owned() }
    }

    /// What a file in a root is usually asked for as.
    pub fn of_file(file: &str) -> Self {
        match class_of_file(file) {
            Some(class) => Self { kind: Kind::Class, path: class.to_owned() },
            None => Self::resource(file),
        }
    }

    /// The file that holds it.
    pub fn file(&self) -> String {
        match self.kind {
            Kind::Class => format!("{}.class", self.path),
            Kind::Resource => self.path.clone(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Class => out.write_str(&dotted(&self.path)),
            Kind::Resource => out.write_str(&self.path),
        }
    }
}

/// The class that a file would define. No class name leads to a module descriptor, to a path with
/// a dot or a leading slash, or to the versioned files of a jar that does not use them.
#[inline]
pub fn class_of_file(file: &str) -> Option<&str> {
    let stem = file.strip_suffix(".class")?;
    let reachable = !stem.is_empty()
        && memchr::memchr(b'.', stem.as_bytes()).is_none()
        && !stem.starts_with('/')
        && !stem.starts_with("META-INF/")
        && !stem.ends_with("module-info");
    reachable.then_some(stem)
}

pub fn dotted(path: &str) -> String {
    path.replace('/', ".")
}

/// The package as `a/b`; empty for the unnamed one.
pub fn package_of(path: &str) -> &str {
    memchr::memrchr(b'/', path.as_bytes()).map_or("", |slash| &path[..slash])
}

pub fn simple_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, simple)| simple)
}

/// `a/B` for `a/B$1`. It holds the code that makes the anonymous class, and so its constructor's arguments.
pub fn around_anonymous(path: &str) -> Option<&str> {
    path.rsplit_once('$').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(outer, _)| outer)
}

/// Whether this is a name that the JDK and libraries give to the classes that they generate.
pub fn looks_generated(path: &str) -> bool {
    const MARKS: [&str; 11] = [
        "$$",
        "$BoundMethodHandle",
        "$ByteBuddy",
        "$HibernateProxy",
        "$JaxbAccessor",
        "$MockitoMock",
        "$Proxy",
        "$Species_",
        "/reflect/Generated",
        "_Accessor_",
        "_Instantiator_",
    ];
    MARKS.iter().any(|mark| path.contains(mark))
}

/// Whether a JDK could be where this class lives. Used only when there is no JDK to look in.
pub fn may_be_in_a_jdk(path: &str) -> bool {
    ["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", "org/omg/"]
        .iter()
        .any(|prefix| path.starts_with(prefix))
}

/// Whether another JDK could answer otherwise: it may have dropped the package, or have added what this one lacks.
pub fn varies_between_jdks(path: &str, is_missing: bool) -> bool {
    const DROPPED: [&str; 10] = [
        "javax/activation/",
        "javax/annotation/",
        "javax/jws/",
        "javax/transaction/",
        "javax/xml/bind/",
        "javax/xml/soap/",
        "javax/xml/ws/",
        "jdk/nashorn/",
        "org/omg/",
        "sun/",
    ];
    DROPPED.iter().any(|package| path.starts_with(package)) || (is_missing && path.starts_with("java/"))
}
