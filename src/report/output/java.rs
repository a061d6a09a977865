//! Classes and members as Java's source would declare them.

use crate::classfile::Flags;
use crate::classfile::descriptor::member_to_java;
use crate::facts::{ClassName, Member, Shape};
use crate::model::name::simple_name;

const MODIFIERS: [(Flags, &str); 6] = [
    (Flags::PUBLIC, "public "),
    (Flags::PROTECTED, "protected "),
    (Flags::PRIVATE, "private "),
    (Flags::ABSTRACT, "abstract "),
    (Flags::STATIC, "static "),
    (Flags::FINAL, "final "),
];

fn modifiers(flags: Flags) -> String {
    MODIFIERS.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| *word).collect()
}

/// `Java 17`. The releases before 5 were called 1.1 to 1.4.
pub fn release(release: u16) -> String {
    if release < 5 { format!("Java 1.{release}") } else { format!("Java {release}") }
}

/// `public final class`, `public interface`.
pub fn kind_in_java(flags: Flags) -> String {
    match flags.intersects(Flags::INTERFACE) {
        true => modifiers(flags - Flags::ABSTRACT) + "interface",
        false => modifiers(flags) + "class",
    }
}

/// As it would be declared in `class`.
pub fn member_in_java(class: ClassName, member: Member) -> String {
    let java = member_to_java(member.name(), &member.descriptor());
    modifiers(member.flags) + &java.replacen("void <init>", simple_name(class.as_str()), 1)
}

/// Those that its author wrote, in the file's order.
pub fn written_members(class: &Shape) -> impl Iterator<Item = Member> {
    class
        .members
        .iter()
        .copied()
        .filter(|member| !member.flags.intersects(Flags::SYNTHETIC) && member.name() != "<clinit>")
}
