//! The declaration of a class or a member, with its generics, annotations and constant value.

use super::operands::{annotation, class as class_name, element, listed, typed_value};
use crate::classfile::disassembly::signature::{self, Names, Signature};
use crate::classfile::disassembly::{Attributes, Class, Member};
use crate::classfile::{Flags, Malformed};
use crate::report::Line;

const ACCESS: [(u16, &str); 6] =
    [(0x1, "public"), (0x4, "protected"), (0x2, "private"), (0x400, "abstract"), (0x8, "static"), (0x10, "final")];
const OF_FIELDS: [(u16, &str); 2] = [(0x80, "transient"), (0x40, "volatile")];
const OF_METHODS: [(u16, &str); 2] = [(0x20, "synchronized"), (0x100, "native")];
const BRIDGE: u16 = 0x40;
const VARARGS: u16 = 0x80;
const ANNOTATION: u16 = 0x2000;
const ENUM: u16 = 0x4000;

fn modifiers(flags: Flags, further: &[(u16, &str)]) -> String {
    ACCESS
        .iter()
        .chain(further)
        .filter(|(bit, _)| flags.bits() & bit != 0)
        .map(|(_, word)| format!("{word} "))
        .collect()
}

/// A line for each.
pub fn annotations<'a>(class: &Class<'a>, attributes: &Attributes<'a>, names: Names) -> Result<Vec<Line>, Malformed> {
    Ok(class.annotations(attributes)?.iter().map(|one| annotation(one, names)).collect())
}

pub fn of_class(class: &Class, names: Names) -> Line {
    let is_interface = class.flags.intersects(Flags::INTERFACE);
    let kind = match class.flags.bits() {
        bits if bits & ANNOTATION != 0 => "@interface",
        _ if is_interface => "interface",
        bits if bits & ENUM != 0 => "enum",
        _ => "class",
    };
    let erased = || {
        let supertypes = class.superclass.iter().chain(&class.interfaces);
        Signature { types: supertypes.map(|name| names.of_class(&name.decoded())).collect(), ..Signature::default() }
    };
    let generic = class.signature(&class.attributes).and_then(|text| signature::parse(&text.decoded(), names));
    let Signature { type_parameters, types, .. } = generic.unwrap_or_else(erased);
    let flags = if is_interface { class.flags - Flags::ABSTRACT } else { class.flags };
    let mut line = Line::new().dim(format!("{}{kind} ", modifiers(flags, &[]))).hang();
    line = line.strong(class_name(class.name, Names::Qualified).text()).plain(type_parameters);
    let Some((superclass, interfaces)) = types.split_first() else { return line };
    if class.superclass.is_some_and(|name| !name.is("java/lang/Object")) {
        line = line.dim(" extends ").plain(superclass);
    }
    if !interfaces.is_empty() {
        line = line.dim(if is_interface { " extends " } else { " implements " }).plain(interfaces.join(", "));
    }
    line
}

pub fn of_member<'a>(class: &Class<'a>, member: &Member<'a>, names: Names) -> Result<Line, Malformed> {
    if member.name.is("<clinit>") {
        return Ok(Line::new().strong("static").dim("  // initializer"));
    }
    let mut texts = class.signature(&member.attributes).into_iter().chain([member.descriptor]);
    let parsed = texts.find_map(|text| signature::parse(&text.decoded(), names));
    let Signature { type_parameters, parameters, types, throws } =
        parsed.ok_or(Malformed::Invalid("a bad descriptor"))?;
    let mut line = Line::new().dim(modifiers(member.flags, if member.is_method() { &OF_METHODS } else { &OF_FIELDS }));
    if !type_parameters.is_empty() {
        line = line.plain(type_parameters + " ");
    }
    line = match member.name.is("<init>") {
        true => line.strong(Names::Simple.of_class(&class.name.decoded())),
        false => line.plain(format!("{} ", types[0])).strong(member.name.decoded()),
    };
    if let Some(parameters) = parameters {
        line = line.plain("(").join(parameter_list(class, member, parameters, names)?).plain(")");
    }
    let erased = class.exceptions(member)?.into_iter().map(|name| names.of_class(&name.decoded()));
    let throws = if throws.is_empty() { erased.collect() } else { throws };
    if !throws.is_empty() {
        line = line.dim(" throws ").plain(throws.join(", "));
    }
    if let Some(constant) = class.constant_value(member)? {
        line = line.plain(" = ").join(typed_value(member.descriptor.0.first().copied().unwrap_or(0), &constant, names));
    }
    if let Some(default) = class.default_value(member)? {
        line = line.dim(" default ").join(element(&default, names));
    }
    Ok(match member.is_synthetic() {
        true if member.is_method() && member.flags.bits() & BRIDGE != 0 => line.dim("  // bridge"),
        true => line.dim("  // synthetic"),
        false => line,
    })
}

fn parameter_list<'a>(
    class: &Class<'a>,
    method: &Member<'a>,
    mut types: Vec<String>,
    names: Names,
) -> Result<Line, Malformed> {
    if let Some(last) = types.last_mut().filter(|last| method.flags.bits() & VARARGS != 0 && last.ends_with("[]")) {
        last.replace_range(last.len() - 2.., "...");
    }
    // The parameters that the compiler adds come first, and have no entry.
    let mut annotations = class.parameter_annotations(method)?;
    let mut parameters: Vec<Line> = Vec::new();
    for kind in types.into_iter().rev() {
        let own = annotations.pop().unwrap_or_default();
        parameters
            .push(own.iter().fold(Line::new(), |line, one| line.join(annotation(one, names)).plain(" ")).plain(kind));
    }
    Ok(listed(parameters.into_iter().rev()))
}
