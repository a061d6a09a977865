//! Compiles a `class` or `interface` block to a class file. Everything is public unless it says otherwise.

use super::outline::Node;
use super::pool::{CLASS, Pool, table, u2s};
use super::{Expected, File, ScenarioError, code};
use crate::classfile::descriptor::member_from_java;
use crate::classfile::{Flags, MAJOR_OFFSET};

const OBJECT: &str = "java.lang.Object";

/// The leading modifiers as flags, and the rest of the line.
fn modifiers(mut text: &str) -> (Flags, &str) {
    let mut flags = Flags::PUBLIC;
    while let Some((word, rest)) = text.split_once(' ') {
        flags = match word {
            "public" => flags,
            "private" => (flags - Flags::PUBLIC) | Flags::PRIVATE,
            "protected" => (flags - Flags::PUBLIC) | Flags::PROTECTED,
            "package-private" => flags - Flags::PUBLIC,
            "static" => flags | Flags::STATIC,
            "final" => flags | Flags::FINAL,
            "abstract" => flags | Flags::ABSTRACT,
            "native" => flags | Flags::NATIVE,
            _ => break,
        };
        text = rest.trim_start();
    }
    (flags, text)
}

struct Header<'a> {
    flags: Flags,
    name: &'a str,
    superclass: &'a str,
    interfaces: Vec<&'a str>,
}

fn header<'a>(node: &Node<'a>) -> Result<Header<'a>, ScenarioError> {
    let (flags, rest) = modifiers(node.text);
    let mut words = rest.split([' ', ',']).filter(|word| !word.is_empty());
    let is_interface = match words.next() {
        Some("class") => false,
        Some("interface") => true,
        _ => return Err(node.error(Expected::Item)),
    };
    let name = words.next().ok_or_else(|| node.error(Expected::Name))?;
    let flags = flags | if is_interface { Flags::INTERFACE | Flags::ABSTRACT } else { Flags::SUPER };
    let mut header = Header { flags, name, superclass: OBJECT, interfaces: Vec::new() };
    let mut clause = "";
    for word in words {
        match (clause, word) {
            (_, "extends" | "implements") => clause = word,
            ("", _) => return Err(node.error(Expected::Supertypes)),
            ("extends", _) if !is_interface => header.superclass = word,
            _ => header.interfaces.push(word),
        }
    }
    Ok(header)
}

pub fn compile(node: &Node) -> Result<File, ScenarioError> {
    let header = header(node)?;
    let is_interface = header.flags.intersects(Flags::INTERFACE);
    let superclass = (header.name != OBJECT).then_some(header.superclass);
    let mut pool = Pool::default();
    let (mut declared_name, mut release, mut minor) = (header.name, 8, 0);
    let (mut fields, mut methods, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_constructor = is_interface;
    for child in &node.children {
        match child.split() {
            ("named", name) => declared_name = name,
            ("build", label) => {
                let label = u2s(&[pool.text(label)]);
                attributes.push(pool.attribute("SourceFile", &label));
            }
            ("host", name) => {
                let host = u2s(&[pool.named(CLASS, name)]);
                attributes.push(pool.attribute("NestHost", &host));
            }
            (kind @ ("nest" | "permits"), names) => {
                let members: Vec<_> = names.split_whitespace().map(|name| u2s(&[pool.named(CLASS, name)])).collect();
                attributes.push(
                    pool.attribute(
                        if kind == "nest" { "NestMembers" } else { "PermittedSubclasses" },
                        &table(&members),
                    ),
                );
            }
            (kind @ ("release" | "preview"), number) => {
                release = number.parse::<u8>().map_err(|_| child.error(Expected::Release))?;
                minor = if kind == "preview" { u16::MAX } else { 0 };
            }
            _ => {
                let (mut flags, java) = modifiers(child.text.trim_start_matches("default "));
                let (name, descriptor) = member_from_java(java).ok_or_else(|| child.error(Expected::Member))?;
                has_constructor |= name == "<init>";
                let is_method = descriptor.starts_with('(');
                if is_interface && !is_method {
                    flags |= Flags::STATIC | Flags::FINAL;
                } else if is_interface && !child.text.starts_with("default ") && !flags.intersects(Flags::STATIC) {
                    flags |= Flags::ABSTRACT;
                }
                let member = member(&mut pool, flags, (name, &descriptor), superclass, &child.children)?;
                if is_method { methods.push(member) } else { fields.push(member) }
            }
        }
    }
    if !has_constructor {
        methods.push(member(&mut pool, Flags::PUBLIC, ("<init>", "()V"), superclass, &[])?);
    }
    if !pool.bootstraps.is_empty() {
        attributes.push(pool.attribute("BootstrapMethods", &table(&pool.bootstraps)));
    }
    let interfaces: Vec<_> = header.interfaces.iter().map(|name| u2s(&[pool.named(CLASS, name)])).collect();
    let own = pool.named(CLASS, declared_name);
    let head = u2s(&[header.flags.bits(), own, superclass.map_or(0, |name| pool.named(CLASS, name))]);
    let body = [head, table(&interfaces), table(&fields), table(&methods), table(&attributes)].concat();
    let bytes = pool.finish(u16::from(release) + MAJOR_OFFSET, minor, &body);
    Ok(File::new(format!("{}.class", header.name.replace('.', "/")), bytes))
}

fn member(
    pool: &mut Pool,
    flags: Flags,
    (name, descriptor): (&str, &str),
    superclass: Option<&str>,
    statements: &[Node],
) -> Result<Vec<u8>, ScenarioError> {
    let mut attributes = Vec::new();
    if descriptor.starts_with('(') && !flags.intersects(Flags::ABSTRACT | Flags::NATIVE) {
        let body = code::compile(pool, descriptor, superclass.filter(|_| name == "<init>"), statements)?;
        attributes.push(pool.attribute("Code", &body));
    }
    Ok([u2s(&[flags.bits(), pool.text(name), pool.text(descriptor)]), table(&attributes)].concat())
}
