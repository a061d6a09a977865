//! Two copies, compared in words.

use crate::analysis::code::{ClassIn, CodeComparison};
use crate::analysis::likeness::{Aspect, Declarations, Diff, Relation};
use crate::classfile::MAJOR_OFFSET;
use crate::model::Name;
use crate::model::name::dotted;
use crate::report::code::comparison::{self, Layout};
use crate::report::java::{kind_in_java, member_in_java};
use crate::report::{Line, count, walk};
use crate::world::World;

pub fn aspect(aspect: &Aspect) -> String {
    match aspect {
        Aspect::Validity(true) => "a valid class file".into(),
        Aspect::Validity(false) => "not a valid class file".into(),
        Aspect::Version(major) => {
            format!("class file version {major} ({})", crate::report::java::release(major.saturating_sub(MAJOR_OFFSET)))
        }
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

/// The relation, and for copies of a class with the same API whether their code differs.
pub fn verdict(relation: Relation, code: &[CodeComparison]) -> Line {
    match relation {
        Relation::Differs if code.iter().any(|one| !one.changed().is_empty()) => Line::new().warn("code differs"),
        Relation::Differs if !code.is_empty() && !code.contains(&CodeComparison::Unknown) => {
            Line::new().dim("same code")
        }
        _ => walk::relation(relation),
    }
}

pub fn lines(world: &World, name: &Name, diff: &Diff, layout: Layout) -> Vec<Line> {
    let heading = vec![
        Line::new()
            .strong(name.to_string())
            .strong(layout.only.map(|only| format!("#{}", only.name)).unwrap_or_default())
            .plain("  ")
            .join(verdict(diff.relation, diff.code.as_slice())),
        Line::new().bad("- ").plain(world.label(diff.winner)).dim("  wins"),
        Line::new().good("+ ").plain(world.label(diff.shadowed)).dim("  shadowed"),
    ];
    let remark = |text| vec![Line::new().dim(text)];
    let declarations = declarations(diff);
    let rest = match &diff.code {
        _ if diff.relation == Relation::Identical => remark("The same bytes."),
        Some(CodeComparison::Same) if layout.only.is_none() && diff.declarations.are_equal_but_for_the_version() => {
            remark("The same declarations and code; only debug data or the compiler's choices differ.")
        }
        Some(code) => comparison::lines([diff.winner, diff.shadowed].map(|item| ClassIn { world, item }), code, layout),
        None if declarations.is_empty() => remark("The same text; only the line endings or the encoding differ."),
        None => Vec::new(),
    };
    let parts: Vec<Vec<Line>> = [heading, declarations, rest].into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(&Line::new())
}

/// For a resource, its lines.
fn declarations(diff: &Diff) -> Vec<Line> {
    let removed = |text: &str| Line::new().bad("- ").hang().bad(text);
    let added = |text: &str| Line::new().good("+ ").hang().good(text);
    if !diff.lines.is_empty() {
        let styled = |line: &String| match line.split_at_checked(1) {
            Some(("-", rest)) => removed(rest),
            Some(("+", rest)) => added(rest),
            Some((" ", rest)) => Line::indented(2).plain(rest),
            _ => Line::new().dim(line),
        };
        return diff.lines.iter().map(styled).collect();
    }
    let Declarations { changed, only_in_first, only_in_second } = &diff.declarations;
    let mut lines: Vec<Line> =
        changed.iter().flat_map(|(before, after)| [removed(&aspect(before)), added(&aspect(after))]).collect();
    lines.extend(only_in_first.iter().map(|only| removed(&aspect(only))));
    lines.extend(only_in_second.iter().map(|only| added(&aspect(only))));
    lines
}
