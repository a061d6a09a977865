//! Two copies, compared in words.

use crate::analysis::likeness::{Aspect, Diff, Relation};
use crate::classfile::MAJOR_OFFSET;
use crate::model::Name;
use crate::model::name::dotted;
use crate::report::java::{kind_in_java, member_in_java};
use crate::report::{Line, count, walk};
use crate::world::World;

pub fn aspect(aspect: &Aspect) -> String {
    match aspect {
        Aspect::Validity(true) => "a valid class file".into(),
        Aspect::Validity(false) => "not a valid class file".into(),
        Aspect::Version(major) => format!("class file version {major} (Java {})", major.saturating_sub(MAJOR_OFFSET)),
        Aspect::Kind(flags) => kind_in_java(*flags),
        Aspect::Extends(superclass) => {
            format!("extends {}", dotted(superclass.map_or("nothing", |name| name.as_str())))
        }
        Aspect::Implements(interface) => format!("implements {}", dotted(interface.as_str())),
        Aspect::Member(class, member) => member_in_java(*class, *member),
        Aspect::Binary(size) => format!("binary, {}", count(*size, "byte")),
        Aspect::Unread(cause) => format!("not read: {cause}"),
        Aspect::Line(line) => line.clone(),
    }
}

pub fn lines(world: &World, name: &Name, diff: &Diff) -> Vec<Line> {
    let mut lines = vec![
        Line::new().strong(name.to_string()).plain("  ").join(walk::relation(diff.relation)),
        Line::new().bad("- ").plain(world.label(diff.winner)).dim("  wins"),
        Line::new().good("+ ").plain(world.label(diff.shadowed)).dim("  shadowed"),
        Line::new(),
    ];
    let removed = |text: &str| Line::new().bad("- ").hang().bad(text);
    let added = |text: &str| Line::new().good("+ ").hang().good(text);
    if diff.lines.is_empty() {
        lines.extend(diff.changed.iter().flat_map(|(before, after)| [removed(&aspect(before)), added(&aspect(after))]));
        lines.extend(diff.only_in_winner.iter().map(|only| removed(&aspect(only))));
        lines.extend(diff.only_in_shadowed.iter().map(|only| added(&aspect(only))));
    }
    lines.extend(diff.lines.iter().map(|line| match line.split_at_checked(1) {
        Some(("-", rest)) => removed(rest),
        Some(("+", rest)) => added(rest),
        Some((" ", rest)) => Line::indented(2).plain(rest),
        _ => Line::new().dim(line),
    }));
    if lines.len() == 4 {
        lines.push(Line::new().dim(match (diff.relation, name.kind) {
            (Relation::Identical, _) => "The same bytes.",
            (_, crate::model::Kind::Class) => "The same declarations; only the code or the debug data differs.",
            _ => "The same text; only the line endings or the encoding differ.",
        }));
    }
    lines
}
