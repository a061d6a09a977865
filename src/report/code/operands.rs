//! Constants, references and annotations as Java would write them.

use crate::classfile::disassembly::signature::{self, Names};
use crate::classfile::disassembly::{Annotation, Dynamic, Element, MemberRef, Operand, Text, Value};
use crate::report::Line;

pub fn operand(operand: &Operand, names: Names) -> Line {
    match operand {
        Operand::Local(slot) => Line::new().plain(slot.to_string()),
        Operand::Increment(slot, by) => Line::new().plain(format!("{slot}, {by}")),
        Operand::Value(constant) => value(constant, names),
        Operand::Class(name) => class(*name, names),
        Operand::Array(name, dimensions) => class(*name, names).plain(format!(", {dimensions}")),
        Operand::Member(reference) => member(*reference, names),
        Operand::None | Operand::Jump(_) | Operand::Switch(..) | Operand::Concatenation(_) => Line::new(),
    }
}

/// With its package dimmed.
pub fn class(name: Text, names: Names) -> Line {
    let java = names.of_class(&name.decoded());
    let (package, simple) = java.split_at(java.rfind('.').map_or(0, |dot| dot + 1));
    Line::new().dim(package).plain(simple)
}

/// `Tax.rate(String): double`, or `Tax.RATE: double`.
fn member(member: MemberRef, names: Names) -> Line {
    class(member.owner, names).plain(".").strong(member.name.decoded()).join(typed(member.descriptor, names))
}

fn typed(descriptor: Text, names: Names) -> Line {
    let Some(parsed) = signature::parse(&descriptor.decoded(), names) else {
        return Line::new().dim(format!(": {descriptor}"));
    };
    let parameters = parsed.parameters.map(|parameters| format!("({})", parameters.join(", ")));
    let result = parsed.types.first().filter(|&result| result != "void").map(|result| format!(": {result}"));
    Line::new().plain(parameters.unwrap_or_default()).dim(result.unwrap_or_default())
}

pub fn value(constant: &Value, names: Names) -> Line {
    let literal = |text: String| Line::new().good(text);
    match constant {
        Value::Int(number) => literal(number.to_string()),
        Value::Long(number) => literal(format!("{number}L")),
        Value::Float(bits) => literal(decimal(format!("{:?}", f32::from_bits(*bits)), "f")),
        Value::Double(bits) => literal(decimal(format!("{:?}", f64::from_bits(*bits)), "")),
        Value::String(text) => literal(quoted(&text.decoded())),
        Value::Class(name) => class(*name, names).plain(".class"),
        Value::MethodType(descriptor) => typed(*descriptor, names),
        Value::Handle(_, method) => class(method.owner, names).plain("::").strong(method.name.decoded()),
        Value::Dynamic(call) => dynamic(call, names),
    }
}

fn decimal(digits: String, suffix: &str) -> String {
    if digits.ends_with("inf") || digits == "NaN" { digits.replace("inf", "Infinity") } else { digits + suffix }
}

/// `Line` escapes what cannot be printed, but would turn a tab into a space.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t"))
}

fn dynamic(call: &Dynamic, names: Names) -> Line {
    let site = Line::new().strong(call.name.decoded()).join(typed(call.descriptor, names));
    match (call.recipe(), &call.arguments[..]) {
        (Some(recipe), _) => Line::new().good(quoted(&recipe.decoded().replace('\u{1}', "{}"))).plain(" ").join(site),
        (_, [_, body @ Value::Handle(..), ..]) if call.bootstrap.owner.is("java/lang/invoke/LambdaMetafactory") => {
            value(body, names).dim(" as ").join(site)
        }
        (_, arguments) => {
            let bootstrap = class(call.bootstrap.owner, names).plain(format!(".{}(", call.bootstrap.name));
            site.dim(" by ").join(bootstrap).join(listed(arguments.iter().map(|one| value(one, names)))).plain(")")
        }
    }
}

/// A constant whose type's descriptor starts with this letter. A class file stores a `boolean` or a `char` as an `int`.
pub fn typed_value(letter: u8, constant: &Value, names: Names) -> Line {
    match (letter, constant) {
        (b'Z', Value::Int(number)) => Line::new().good((*number != 0).to_string()),
        (b'C', &Value::Int(number)) if let Some(letter) = char::from_u32(number as u32) => {
            Line::new().good(format!("{letter:?}"))
        }
        _ => value(constant, names),
    }
}

pub fn annotation(annotation: &Annotation, names: Names) -> Line {
    let name = Line::new().warn(format!("@{}", names.of_type(&annotation.kind.decoded())));
    let named = |(name, one): &(Text, Element)| Line::new().plain(format!("{name} = ")).join(element(one, names));
    match &annotation.elements[..] {
        [] => name,
        _ if annotation.is_compiler_metadata() => name.dim("(…)"),
        [(only, one)] if only.is("value") => name.plain("(").join(element(one, names)).plain(")"),
        elements => name.plain("(").join(listed(elements.iter().map(named))).plain(")"),
    }
}

pub fn element(one: &Element, names: Names) -> Line {
    match one {
        Element::Constant(letter, constant) => typed_value(*letter, constant, names),
        Element::Enum(kind, name) => Line::new().plain(format!("{}.{name}", names.of_type(&kind.decoded()))),
        Element::Class(kind) => Line::new().plain(format!("{}.class", names.of_type(&kind.decoded()))),
        Element::Annotation(inner) => annotation(inner, names),
        Element::Array(all) => {
            Line::new().plain("{").join(listed(all.iter().map(|one| element(one, names)))).plain("}")
        }
    }
}

/// With commas between them.
pub fn listed(lines: impl IntoIterator<Item = Line>) -> Line {
    lines.into_iter().reduce(|all, next| all.plain(", ").join(next)).unwrap_or_default()
}
