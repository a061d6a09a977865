//! The throwables that loading and linking can end in.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum JavaError {
    ClassNotFound,
    NoClassDefFound,
    NoSuchMethod,
    NoSuchField,
    AbstractMethod,
    IncompatibleClassChange,
    IllegalAccess,
    Instantiation,
    Verify,
    UnsupportedClassVersion,
    ClassFormat,
    ClassCircularity,
    ClassCast,
    Linkage,
    Security,
    ServiceConfiguration,
    ExceptionInInitializer,
    TypeNotPresent,
    ModuleResolution,
    ModuleFind,
    LayerInstantiation,
    LambdaConversion,
    UnsatisfiedLink,
    InaccessibleObject,
    ReflectiveAccess,
    /// No throwable: the `java` command itself gave up.
    Launcher,
}

const NAMES: [(JavaError, &str); 26] = [
    (JavaError::ClassNotFound, "ClassNotFoundException"),
    (JavaError::NoClassDefFound, "NoClassDefFoundError"),
    (JavaError::NoSuchMethod, "NoSuchMethodError"),
    (JavaError::NoSuchField, "NoSuchFieldError"),
    (JavaError::AbstractMethod, "AbstractMethodError"),
    (JavaError::IncompatibleClassChange, "IncompatibleClassChangeError"),
    (JavaError::IllegalAccess, "IllegalAccessError"),
    (JavaError::Instantiation, "InstantiationError"),
    (JavaError::Verify, "VerifyError"),
    (JavaError::UnsupportedClassVersion, "UnsupportedClassVersionError"),
    (JavaError::ClassFormat, "ClassFormatError"),
    (JavaError::ClassCircularity, "ClassCircularityError"),
    (JavaError::ClassCast, "ClassCastException"),
    (JavaError::Linkage, "LinkageError"),
    (JavaError::Security, "SecurityException"),
    (JavaError::ServiceConfiguration, "ServiceConfigurationError"),
    (JavaError::ExceptionInInitializer, "ExceptionInInitializerError"),
    (JavaError::TypeNotPresent, "TypeNotPresentException"),
    (JavaError::ModuleResolution, "ResolutionException"),
    (JavaError::ModuleFind, "FindException"),
    (JavaError::LayerInstantiation, "LayerInstantiationException"),
    (JavaError::LambdaConversion, "LambdaConversionException"),
    (JavaError::UnsatisfiedLink, "UnsatisfiedLinkError"),
    (JavaError::InaccessibleObject, "InaccessibleObjectException"),
    (JavaError::ReflectiveAccess, "IllegalAccessException"),
    (JavaError::Launcher, "launcher"),
];

impl JavaError {
    pub fn named(simple_name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, name)| *name == simple_name).map(|&(error, _)| error)
    }

    /// Surefire's summary may leave out `Error` and `Exception`.
    pub fn abbreviated(word: &str) -> Option<Self> {
        let is_it = |name: &str| matches!(name.strip_prefix(word), Some("" | "Error" | "Exception"));
        NAMES.iter().find(|(_, name)| is_it(name)).map(|&(error, _)| error)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_variants() {
        for (error, name) in NAMES {
            assert_eq!(error.name(), name);
        }
    }
}
