//! What annotations mean to Spring, Micronaut and similar frameworks.

use crate::model::name::simple_name;

/// Annotations in these packages, or with these words in their names, are for compilers and readers.
const INERT_PACKAGES: [&str; 4] = ["Ljava/lang/", "Lscala/", "Lkotlin/", "Lorg/checkerframework/"];
const INERT_WORDS: [&str; 6] = ["null", "deprecated", "beta", "experimental", "visiblefortesting", "returnvalue"];
/// An element whose name starts with one of these lists classes that are not wanted.
const NEGATED_ELEMENTS: [&[u8]; 2] = [b"missing", b"exclude"];
/// Spring evaluates these conditions only after it has read all imports.
const LATE_CONDITIONS: [&str; 2] = ["OnBean", "OnSingleCandidate"];
/// Spring Boot takes an application for a reactive one only if this class is present.
pub const REACTIVE_MARKER_CLASS: &str = "org/springframework/web/reactive/HandlerResult";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// No framework acts on it.
    Inert,
    /// The annotated code applies only if the named classes are present.
    ClassCondition,
    /// The annotated code applies only if something is absent.
    NegatedCondition,
    /// The annotated code needs the named classes, and also depends on settings or beans.
    RuntimeCondition,
    /// The framework fails without the named classes.
    Import,
    /// Some framework may instantiate the named classes.
    Other,
}

/// Takes the annotation's descriptor, such as `La/B;`.
pub fn meaning(descriptor: &str) -> Meaning {
    let name = simple_name(descriptor).trim_end_matches(';');
    let is_condition = name.starts_with("Conditional") || name == "Requires";
    match name {
        _ if is_condition && name.contains("Missing") => Meaning::NegatedCondition,
        _ if is_condition && name.ends_with("OnClass") => Meaning::ClassCondition,
        _ if is_condition => Meaning::RuntimeCondition,
        _ if is_inert(descriptor, &name.to_ascii_lowercase()) => Meaning::Inert,
        "Import" => Meaning::Import,
        _ => Meaning::Other,
    }
}

fn is_inert(descriptor: &str, lower_case_name: &str) -> bool {
    INERT_PACKAGES.iter().any(|package| descriptor.starts_with(package))
        || INERT_WORDS.iter().any(|word| lower_case_name.contains(word))
}

pub fn is_negated_element(name: &[u8]) -> bool {
    NEGATED_ELEMENTS.iter().any(|start| name.starts_with(start))
}

/// True for an annotation, as `a/B`, that makes its class a Spring bean.
pub fn is_component_annotation(annotation: &str) -> bool {
    const NAMES: [&str; 7] = [
        "Component",
        "Service",
        "Repository",
        "Controller",
        "RestController",
        "Configuration",
        "SpringBootApplication",
    ];
    annotation.starts_with("org/springframework/") && NAMES.contains(&simple_name(annotation))
}

pub fn is_late_condition(annotation: &str) -> bool {
    LATE_CONDITIONS.iter().any(|end| annotation.ends_with(end))
}

/// True for the enum constant that stands for a condition on `REACTIVE_MARKER_CLASS`.
pub fn is_reactive_condition(enum_descriptor: &[u8], constant: &[u8]) -> bool {
    enum_descriptor.ends_with(b"/ConditionalOnWebApplication$Type;") && constant == b"REACTIVE"
}
