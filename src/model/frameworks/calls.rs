//! What a call means, going by the name of the method.

use aho_corasick::AhoCorasick;
use std::sync::LazyLock;

/// Some lack their first letter, to match it in either case.
static FEATURE_WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(["Present", "vailable", "upported", "Installed", "lasspath"]).expect("five words fit")
});

/// True for a name such as `isAvailable` or `isOnClasspath`.
pub fn is_feature_test(method: &[u8]) -> bool {
    FEATURE_WORDS.is_match(method)
}

pub fn is_class_lookup(method: &[u8]) -> bool {
    matches!(method, b"forName" | b"loadClass")
}

/// True for the descriptor of a method that finds a method or a field by its name: the JDK's, or a helper's.
pub fn is_member_lookup(descriptor: &[u8]) -> bool {
    const RESULTS: [&[u8]; 3] =
        [b")Ljava/lang/reflect/Method;", b")Ljava/lang/reflect/Field;", b")Ljava/lang/invoke/MethodHandle;"];
    RESULTS.iter().any(|result| descriptor.ends_with(result))
        && memchr::memmem::find(descriptor, b"Ljava/lang/String;").is_some()
}

pub const PROTOBUF_VERSION_CLASS: &str = "com/google/protobuf/RuntimeVersion";

/// True for the method by which generated code gives Protobuf its version, and for that by which Protobuf gives its own.
pub fn takes_a_version(class: &[u8], method: &[u8]) -> bool {
    class == PROTOBUF_VERSION_CLASS.as_bytes() && matches!(method, b"validateProtobufGencodeVersion" | b"versionString")
}

/// True if the method ends the program or throws its argument.
pub fn never_returns(method: &[u8]) -> bool {
    matches!(method, b"exit" | b"halt") || method.starts_with(b"rethrow") || method.starts_with(b"sneakyThrow")
}

/// True for the helpers of Scala, Reactor and RxJava that treat every `LinkageError` as fatal.
pub fn rethrows_linkage_errors(class: &[u8], method: &[u8]) -> bool {
    class.ends_with(b"scala/util/control/NonFatal$") || matches!(method, b"throwIfFatal" | b"throwIfJvmFatal")
}
