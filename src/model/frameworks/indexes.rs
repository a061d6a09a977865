//! Files that many libraries have under one name, and that a framework reads from all of them.
//!
//! A fat jar must merge them. Service files are such files too, but the JDK's own rules tell what they should list.

#[derive(Debug)]
pub struct IndexFile {
    pub path: &'static str,
    pub lists: Lists,
    /// True if each class that it accounts for throws when it is used without its entry.
    pub is_required: bool,
    /// What is thrown or logged when an entry is lost.
    pub signs: &'static [&'static str],
    /// How Maven's Shade plugin and Gradle's Shadow plugin merge it.
    pub merged_by: Merger,
}

impl IndexFile {
    /// What a copy of the file has of its `lists`: the texts, or all the words that may be the names of classes.
    pub fn entries_in<'a>(&self, contents: &'a [u8]) -> Vec<&'a str> {
        let is_in_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$".contains(byte) || !byte.is_ascii();
        match self.lists {
            Lists::Unknown => Vec::new(),
            Lists::Texts(texts) => {
                let texts = texts.iter().map(|&(_, text)| text);
                texts.filter(|text| memchr::memmem::find(contents, text.as_bytes()).is_some()).collect()
            }
            Lists::Annotated(_) | Lists::Subclasses(_) => {
                // In a binary file, a NUL and a length come before each name.
                let parts = contents.split(|&byte| byte == 0).enumerate();
                let texts = parts.filter_map(|(at, part)| part.get(usize::from(at > 0)..));
                let words = texts.flat_map(|text| text.split(|byte| !is_in_a_name(byte)));
                words.filter_map(|word| std::str::from_utf8(word).ok()).filter(|word| !word.is_empty()).collect()
            }
        }
    }
}

/// How the classes of a jar show what the file should contain.
#[derive(Debug)]
pub enum Lists {
    /// The names of classes with this annotation.
    Annotated(&'static str),
    /// The names of direct subclasses of this class.
    Subclasses(&'static str),
    /// For each class that is present, a text without which that class fails.
    Texts(&'static [(&'static str, &'static str)]),
    /// It is not known.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub enum Merger {
    Append,
    Other { maven: &'static str, gradle: &'static str },
}

const UNKNOWN_CONVERSION: &str = "Unrecognized format specifier";
const UNKNOWN_PLUGIN: &str = "Unable to locate plugin";
/// The signs that come without an exception.
pub const LOGGED_SIGNS: [&str; 2] = [UNKNOWN_CONVERSION, UNKNOWN_PLUGIN];

const fn appended(path: &'static str, lists: Lists, signs: &'static [&'static str]) -> IndexFile {
    IndexFile { path, lists, is_required: false, signs, merged_by: Merger::Append }
}

pub const INDEX_FILES: &[IndexFile] = &[
    IndexFile {
        path: "META-INF/org/apache/logging/log4j/core/config/plugins/Log4j2Plugins.dat",
        lists: Lists::Annotated("org/apache/logging/log4j/core/config/plugins/Plugin"),
        is_required: false,
        signs: &[UNKNOWN_CONVERSION, UNKNOWN_PLUGIN, "CLASS_NOT_FOUND"],
        merged_by: Merger::Other {
            maven: "Log4j2PluginCacheFileTransformer, from log4j-transform-maven-shade-plugin-extensions",
            gradle: "transform(Log4j2PluginsCacheFileTransformer)",
        },
    },
    IndexFile {
        path: "META-INF/spring.factories",
        lists: Lists::Texts(&[
            ("org/springframework/boot/context/event/EventPublishingRunListener", "EventPublishingRunListener"),
            ("org/springframework/boot/autoconfigure/condition/OnClassCondition", "OnClassCondition"),
        ]),
        is_required: false,
        signs: &["No auto configuration classes found", "ServletWebServerFactory", "Could not resolve placeholder"],
        merged_by: Merger::Other {
            maven: "PropertiesMergingResourceTransformer, from spring-boot-maven-plugin",
            gradle: "transform(PropertiesFileTransformer) with mergeStrategy 'append'",
        },
    },
    appended(
        "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports",
        Lists::Annotated("org/springframework/boot/autoconfigure/AutoConfiguration"),
        &["No auto configuration classes found", "ServletWebServerFactory", "No qualifying bean"],
    ),
    appended(
        "META-INF/spring.handlers",
        Lists::Subclasses("org/springframework/beans/factory/xml/NamespaceHandlerSupport"),
        &["Unable to locate Spring NamespaceHandler"],
    ),
    appended(
        "META-INF/spring.schemas",
        Lists::Texts(&[
            ("org/springframework/beans/factory/xml/PluggableSchemaResolver", "spring-beans.xsd"),
            ("org/springframework/context/config/ContextNamespaceHandler", "spring-context.xsd"),
        ]),
        &["Failed to read schema document", "Cannot find the declaration of element", "no declaration can be found"],
    ),
    IndexFile {
        path: "reference.conf",
        lists: Lists::Texts(&[
            ("akka/actor/ActorSystem", "creation-timeout"),
            ("akka/stream/Materializer", "initial-input-buffer-size"),
            ("org/apache/pekko/actor/ActorSystem", "creation-timeout"),
            ("org/apache/pekko/stream/Materializer", "initial-input-buffer-size"),
        ]),
        is_required: true,
        signs: &["No configuration setting found for key", "Could not resolve substitution"],
        merged_by: Merger::Append,
    },
    appended("META-INF/cxf/bus-extensions.txt", Lists::Unknown, &[]),
    appended("META-INF/sisu/javax.inject.Named", Lists::Unknown, &[]),
];
