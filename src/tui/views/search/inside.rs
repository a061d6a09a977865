//! The rows of a search inside classes and resources: `#name` for members, and `grep TEXT` for text.

use super::rows::Hit;
use crate::analysis::code::grep::{Match, Pattern, grep};
use crate::analysis::coverage::Coverage;
use crate::facts::Signature;
use crate::model::LoaderId;
use crate::report::code::{self, members};
use crate::report::coverage::{no_result, skipped_lines};
use crate::report::{Line, grouped};
use crate::search::{MAX_CLASSES, MemberName, find_members, member_after_class};
use crate::tui::details::code::{Detail, Focus};
use crate::tui::live::Marks;
use crate::tui::session::Study;
use crate::tui::widgets::Cut;
use crate::tui::widgets::list::{Column, Row, RowKey, Table};
use crate::world::{Item, World};
use std::ops::ControlFlow;
use std::sync::Weak;

const MAX_HITS: usize = 500;
const CONTEXT_BEFORE_A_MATCH: usize = 16;

const MEMBER_COLUMNS: [Column; 2] = [Column::text("member", Cut::End), Column::text("where", Cut::Apart)];
const TEXT_COLUMNS: [Column; 3] =
    [Column::text("text", Cut::End), Column::text("in", Cut::Start), Column::text("where", Cut::Apart)];

pub enum Query {
    /// The class, which may be empty, and the member.
    Member(String, MemberName),
    Text(String),
}

impl Query {
    pub fn of(typed: &str) -> Option<Self> {
        match typed.strip_prefix("grep ") {
            Some(text) => Some(Self::Text(text.trim().trim_matches(['"', '\'']).to_owned())),
            None => MemberName::split(typed).map(|(class, member)| Self::Member(class.to_owned(), member)),
        }
    }

    pub fn reads_every_class(&self) -> bool {
        !matches!(self, Self::Member(class, _) if !class.is_empty())
    }

    /// A search for text stops early once `is_wanted` has been dropped.
    pub fn table(&self, study: &Study, from: LoaderId, marks: &Marks, is_wanted: &Weak<()>) -> Table<Hit> {
        let is_shown = |item: Item| !marks.only_loaded || study.world.is_loaded(item) != Some(false);
        match self {
            Self::Member(class, member) if class.is_empty() && member.name.is_empty() => {
                Table::saying(Line::new().dim("Type the name of a method or a field."))
            }
            Self::Member(class, member) => member_table(study, from, class, member, is_shown),
            Self::Text(text) if text.is_empty() => Table::saying(Line::new().dim("Type the text to look for.")),
            Self::Text(text) => text_table(&study.world, text, is_shown, is_wanted),
        }
    }
}

fn member_table(
    study: &Study,
    from: LoaderId,
    class: &str,
    member: &MemberName,
    is_shown: impl Fn(Item) -> bool,
) -> Table<Hit> {
    let world = &*study.world;
    let classes = (!class.is_empty()).then(|| study.catalog().search(class, MAX_CLASSES));
    let hits = find_members(world, &[from], classes.as_deref(), member, MAX_HITS);
    let rows = hits.iter().filter(|hit| is_shown(hit.class)).map(|hit| {
        let cells = vec![members::short_name(world, hit).into(), members::place(world, hit).into()];
        let focus = Focus { member: Some(hit.member), detail: None };
        Row::new(RowKey::of((hit.class, hit.member)), Hit::Inside(hit.class, focus), cells)
    });
    Table::new(&MEMBER_COLUMNS, rows).or_else(no_result(
        world,
        &Coverage::of_files(world),
        "No method or field matches",
        false,
    ))
}

/// Letter case counts only if the text has a capital letter.
fn text_table(world: &World, text: &str, is_shown: impl Fn(Item) -> bool, is_wanted: &Weak<()>) -> Table<Hit> {
    if world.index.library.is_captured() {
        return Table::saying(Line::new().warn("A capture holds no string constants and no file's contents."));
    }
    let (pattern, mut matches) = (Pattern::new(text, !text.contains(char::is_uppercase)), Vec::new());
    let searched = grep(world, &pattern, |found: Vec<Match>| {
        matches.extend(found.into_iter().filter(|found| is_shown(found.item)));
        if matches.len() > MAX_HITS || is_wanted.strong_count() == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let row = |found: &Match| {
        let text = code::grep::text(found, &pattern, CONTEXT_BEFORE_A_MATCH);
        let cells = vec![text.into(), code::grep::place(world, found).into(), code::grep::root(world, found).into()];
        let detail = match found.member {
            Some(_) => Some(Detail::String(found.text.clone())),
            None => found.line.and_then(|line| line.try_into().ok()).map(Detail::SourceLine),
        };
        let key = RowKey::of((found.item, found.member, found.line, &found.text));
        Row::new(key, Hit::Inside(found.item, Focus { member: found.member, detail }), cells)
    };
    let table = Table::new(&TEXT_COLUMNS, matches.iter().take(MAX_HITS).map(row));
    match matches.len() {
        0 => table.or_else(no_result(world, &searched, "No string or resource contains it", false)),
        1..=MAX_HITS => table.below(skipped_lines(world, &searched, "not searched", false)),
        _ => table
            .below([Line::new().dim(format!("The first {} matches; `classwalk grep` lists all.", grouped(MAX_HITS)))]),
    }
}

/// The member of `class` that a query such as `SparkContext.runJob` or a stack frame ends in.
pub fn focus_in(world: &World, class: Item, query: &str) -> Option<Focus> {
    let (name, line) = member_after_class(query).filter(|_| world.file_name(class).ends_with(".class"))?;
    let mut members = world.class(class).ok()?.members.iter().map(|member| member.signature);
    let member = members.find(|&member| Signature::name(member) == name)?;
    Some(Focus { member: Some(member), detail: line.map(Detail::SourceLine) })
}
