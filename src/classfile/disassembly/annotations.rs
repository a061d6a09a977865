//! Annotations with their values.

use super::{Attributes, Class, Member, Text, Value};
use crate::classfile::bytes::{Bytes, Malformed};

const MAX_NESTING: usize = 16;
/// Compilers keep their own symbol tables and debug data in these, as unreadable strings.
const COMPILER_METADATA: [&str; 5] = [
    "Lkotlin/Metadata;",
    "Lkotlin/coroutines/jvm/internal/DebugMetadata;",
    "Lkotlin/jvm/internal/SourceDebugExtension;",
    "Lscala/reflect/ScalaLongSignature;",
    "Lscala/reflect/ScalaSignature;",
];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Annotation<'a> {
    /// The descriptor of its type.
    pub kind: Text<'a>,
    pub elements: Vec<(Text<'a>, Element<'a>)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Element<'a> {
    /// A number or a string, with the first letter of its type's descriptor.
    Constant(u8, Value<'a>),
    /// The descriptor of an enum, and the name of one of its constants.
    Enum(Text<'a>, Text<'a>),
    /// A descriptor.
    Class(Text<'a>),
    Annotation(Annotation<'a>),
    Array(Vec<Self>),
}

impl Annotation<'_> {
    pub fn is_compiler_metadata(&self) -> bool {
        COMPILER_METADATA.iter().any(|kind| self.kind.is(kind))
    }
}

impl<'a> Class<'a> {
    /// The annotations that reflection sees.
    pub fn visible_annotations(&self, attributes: &Attributes<'a>) -> Result<Vec<Annotation<'a>>, Malformed> {
        self.annotations_in(attributes.get("RuntimeVisibleAnnotations"))
    }

    /// The visible annotations, then those that are only in the class file.
    pub fn annotations(&self, attributes: &Attributes<'a>) -> Result<Vec<Annotation<'a>>, Malformed> {
        let mut annotations = self.visible_annotations(attributes)?;
        annotations.extend(self.annotations_in(attributes.get("RuntimeInvisibleAnnotations"))?);
        Ok(annotations)
    }

    /// For each parameter, the annotations that reflection sees. Empty if no parameter has any.
    pub fn parameter_annotations(&self, method: &Member<'a>) -> Result<Vec<Vec<Annotation<'a>>>, Malformed> {
        let Some(mut body) = method.attributes.get("RuntimeVisibleParameterAnnotations") else { return Ok(Vec::new()) };
        (0..body.u8()?).map(|_| body.list(|input| self.annotation(input, 0))).collect()
    }

    /// The `default` of an annotation's element.
    pub fn default_value(&self, method: &Member<'a>) -> Result<Option<Element<'a>>, Malformed> {
        method.attributes.get("AnnotationDefault").map(|mut body| self.element(&mut body, 0)).transpose()
    }

    fn annotations_in(&self, attribute: Option<Bytes<'a>>) -> Result<Vec<Annotation<'a>>, Malformed> {
        attribute.map_or(Ok(Vec::new()), |mut body| body.list(|input| self.annotation(input, 0)))
    }

    fn annotation(&self, input: &mut Bytes<'a>, depth: usize) -> Result<Annotation<'a>, Malformed> {
        let kind = self.text(input.u16()?)?;
        let elements = input.list(|input| Ok((self.text(input.u16()?)?, self.element(input, depth)?)))?;
        Ok(Annotation { kind, elements })
    }

    fn element(&self, input: &mut Bytes<'a>, depth: usize) -> Result<Element<'a>, Malformed> {
        if depth > MAX_NESTING {
            return Err(Malformed::Invalid("annotations nested too deeply"));
        }
        Ok(match input.u8()? {
            b'@' => Element::Annotation(self.annotation(input, depth + 1)?),
            b'[' => Element::Array(input.list(|input| self.element(input, depth + 1))?),
            b'e' => Element::Enum(self.text(input.u16()?)?, self.text(input.u16()?)?),
            b'c' => Element::Class(self.text(input.u16()?)?),
            b's' => Element::Constant(b'L', Value::String(self.text(input.u16()?)?)),
            letter => Element::Constant(letter, self.value(input.u16()?)?),
        })
    }
}
