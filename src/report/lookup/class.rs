//! Helpers that describe a class, a resource or a root.

use crate::classfile::Flags;
use crate::facts::{ClassError, Member, Shape};
use crate::files::decode_text;
use crate::report::java::{member_in_java, written_members};
use crate::report::{Line, count};

/// Text beyond this is not shown.
const PREVIEW_BYTES: usize = 1 << 20;

/// The label at the start of a row of details.
pub fn fact(label: &str) -> Line {
    Line::new().dim(label).pad_to(12).hang()
}

/// `812 B`, `2.9 MB`.
pub fn bytes(size: usize) -> String {
    match size {
        ..1_000 => format!("{size} B"),
        1_000..999_950 => format!("{:.1} kB", size as f64 / 1e3),
        _ => format!("{:.1} MB", size as f64 / 1e6),
    }
}

pub fn unreadable(error: &ClassError) -> Line {
    Line::new().bad(match error {
        ClassError::Unreadable(cause) => format!("✗ cannot be read: {cause}"),
        ClassError::Malformed(cause, _) => format!("✗ damaged: {cause}"),
    })
}

/// A member as Java source declares it, without package names.
pub struct Declaration {
    pub name: String,
    pub descriptor: String,
    pub is_public: bool,
    /// `public static`.
    pub modifiers: String,
    /// The type of a field or a result; empty for a constructor.
    pub kind: String,
    /// `round(long, int)`.
    pub call: String,
}

impl Declaration {
    fn of(class: &Shape, member: Member) -> Self {
        let java = member_in_java(class.name, member);
        let java: String =
            java.split_inclusive([' ', '(']).map(|word| word.rsplit('.').next().unwrap_or(word)).collect();
        let name_at = java[..java.find('(').unwrap_or(java.len())].rfind(' ').map_or(0, |space| space + 1);
        let (before, call) = (java[..name_at].trim_end(), &java[name_at..]);
        let (modifiers, kind) = match member.name() {
            "<init>" => (before, ""),
            _ => before.rsplit_once(' ').unwrap_or(("", before)),
        };
        Self {
            name: member.name().to_owned(),
            descriptor: member.descriptor(),
            is_public: member.flags.intersects(Flags::PUBLIC),
            modifiers: modifiers.to_owned(),
            kind: kind.to_owned(),
            call: call.to_owned(),
        }
    }

    pub fn line(&self) -> Line {
        let words = [&self.modifiers, &self.kind].into_iter().filter(|word| !word.is_empty());
        words.fold(Line::new(), |line, word| line.dim(word).plain(" ")).hang().plain(&self.call)
    }
}

/// The members that are not synthetic: public ones first, and fields before methods.
pub fn declarations(class: &Shape) -> Vec<Declaration> {
    let mut members: Vec<_> = written_members(class).collect();
    members.sort_by_key(|member| (!member.flags.intersects(Flags::PUBLIC), member.is_method(), *member));
    members.into_iter().map(|member| Declaration::of(class, member)).collect()
}

/// A resource's text.
pub fn preview(content: &[u8]) -> Vec<Line> {
    let text = decode_text(&content[..content.len().min(PREVIEW_BYTES)]);
    if text.is_empty() || text.contains('\0') {
        return vec![Line::new().dim(format!(
            "{}, {}",
            if text.is_empty() { "empty" } else { "binary" },
            count(content.len(), "byte")
        ))];
    }
    let rest = content.len().saturating_sub(PREVIEW_BYTES);
    let rest = (rest > 0).then(|| Line::new().dim(format!("and {} more", bytes(rest))));
    text.lines().map(|line| Line::new().plain(line)).chain(rest).collect()
}
