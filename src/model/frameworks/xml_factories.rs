//! The JDK's XML factories, which any jar on the class path can replace with a service file.

use crate::model::PropertyKey;

#[derive(Debug)]
pub struct Factory {
    /// As `a/b/C`. It is also the service.
    pub class: &'static str,
    /// The JDK's own implementation.
    pub default: &'static str,
    /// It takes precedence over the service files.
    pub property: PropertyKey,
    /// True if a provider is used only for the languages that it supports, which the files do not show.
    pub is_per_language: bool,
    /// The methods that take a JAXP property, on the factory or on what it creates.
    pub setters: &'static [(&'static str, &'static str)],
}

pub static FACTORIES: [Factory; 9] = [
    Factory {
        class: "javax/xml/parsers/DocumentBuilderFactory",
        default: "com.sun.org.apache.xerces.internal.jaxp.DocumentBuilderFactoryImpl",
        property: PropertyKey::system(&["javax.xml.parsers.DocumentBuilderFactory"]),
        is_per_language: false,
        setters: &[("javax/xml/parsers/DocumentBuilderFactory", "setAttribute")],
    },
    Factory {
        class: "javax/xml/parsers/SAXParserFactory",
        default: "com.sun.org.apache.xerces.internal.jaxp.SAXParserFactoryImpl",
        property: PropertyKey::system(&["javax.xml.parsers.SAXParserFactory"]),
        is_per_language: false,
        setters: &[("javax/xml/parsers/SAXParser", "setProperty"), ("org/xml/sax/XMLReader", "setProperty")],
    },
    Factory {
        class: "javax/xml/transform/TransformerFactory",
        default: "com.sun.org.apache.xalan.internal.xsltc.trax.TransformerFactoryImpl",
        property: PropertyKey::system(&["javax.xml.transform.TransformerFactory"]),
        is_per_language: false,
        setters: &[("javax/xml/transform/TransformerFactory", "setAttribute")],
    },
    Factory {
        class: "javax/xml/validation/SchemaFactory",
        default: "com.sun.org.apache.xerces.internal.jaxp.validation.XMLSchemaFactory",
        property: PropertyKey::system(&["javax.xml.validation.SchemaFactory:http://www.w3.org/2001/XMLSchema"]),
        is_per_language: true,
        setters: &[
            ("javax/xml/validation/SchemaFactory", "setProperty"),
            ("javax/xml/validation/Validator", "setProperty"),
        ],
    },
    Factory {
        class: "javax/xml/xpath/XPathFactory",
        default: "com.sun.org.apache.xpath.internal.jaxp.XPathFactoryImpl",
        property: PropertyKey::system(&["javax.xml.xpath.XPathFactory:http://java.sun.com/jaxp/xpath/dom"]),
        is_per_language: true,
        setters: &[],
    },
    Factory {
        class: "javax/xml/stream/XMLInputFactory",
        default: "com.sun.xml.internal.stream.XMLInputFactoryImpl",
        property: PropertyKey::system(&["javax.xml.stream.XMLInputFactory"]),
        is_per_language: false,
        setters: &[("javax/xml/stream/XMLInputFactory", "setProperty")],
    },
    Factory {
        class: "javax/xml/stream/XMLOutputFactory",
        default: "com.sun.xml.internal.stream.XMLOutputFactoryImpl",
        property: PropertyKey::system(&["javax.xml.stream.XMLOutputFactory"]),
        is_per_language: false,
        setters: &[],
    },
    Factory {
        class: "javax/xml/stream/XMLEventFactory",
        default: "com.sun.xml.internal.stream.events.XMLEventFactoryImpl",
        property: PropertyKey::system(&["javax.xml.stream.XMLEventFactory"]),
        is_per_language: false,
        setters: &[],
    },
    Factory {
        class: "javax/xml/datatype/DatatypeFactory",
        default: "com.sun.org.apache.xerces.internal.jaxp.datatype.DatatypeFactoryImpl",
        property: PropertyKey::system(&["javax.xml.datatype.DatatypeFactory"]),
        is_per_language: false,
        setters: &[],
    },
];

/// The files in a JDK that can set the factories' properties, since Java 9 and before it.
pub const JDK_FILES: [&str; 4] =
    ["conf/stax.properties", "conf/jaxp.properties", "lib/stax.properties", "lib/jaxp.properties"];

/// The start of `XMLConstants.ACCESS_EXTERNAL_DTD` and its two siblings, which guard against XXE attacks.
pub const ACCESS_PROPERTY: &str = "http://javax.xml.XMLConstants/property/accessExternal";
/// The starts of the properties that the JDK's parsers have, and that others may reject.
pub const JDK_PROPERTIES: [&str; 2] =
    ["http://javax.xml.XMLConstants/property/", "http://www.oracle.com/xml/jaxp/properties/"];

/// The packages of Xerces and Xalan. They support the standard languages, and no release has `ACCESS_PROPERTY`.
pub const APACHE_PROVIDERS: [&str; 3] = ["org/apache/xerces/", "org/apache/xalan/", "org/apache/xpath/"];

pub fn is_setter(owner: &str, method: &str) -> bool {
    FACTORIES.iter().any(|factory| factory.setters.contains(&(owner, method)))
}
