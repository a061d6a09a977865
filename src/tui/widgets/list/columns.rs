//! The columns of a list, and how they share a width.

use crate::tui::widgets::cut::Cut;

pub const SPACING: usize = 2;
/// The shortest that a text is cut while another column can still shrink.
const READABLE: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Right-aligned, and never cut.
    Number,
    /// A word or two, never cut.
    Word,
    Text(Cut),
    /// Takes the width that the others leave.
    Bar,
}

#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub title: &'static str,
    pub content: Content,
    /// Left out where the others would have to be cut.
    pub is_optional: bool,
    /// Left out only after the other optional ones.
    pub is_preferred: bool,
    pub is_sortable: bool,
    /// Indents, and carries the mark of a row that unfolds.
    pub is_outline: bool,
}

impl Column {
    const fn new(title: &'static str, content: Content) -> Self {
        Self { title, content, is_optional: false, is_preferred: false, is_sortable: true, is_outline: false }
    }

    pub const fn number(title: &'static str) -> Self {
        Self::new(title, Content::Number)
    }

    pub const fn word(title: &'static str) -> Self {
        Self::new(title, Content::Word)
    }

    pub const fn text(title: &'static str, cut: Cut) -> Self {
        Self::new(title, Content::Text(cut))
    }

    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub const fn preferred(self) -> Self {
        Self { is_preferred: true, ..self.optional() }
    }

    pub const fn bar() -> Self {
        Self::new("", Content::Bar).preferred().unsortable()
    }

    pub const fn unsortable(self) -> Self {
        Self { is_sortable: false, ..self }
    }

    pub const fn outline(self) -> Self {
        Self { is_outline: true, ..self }
    }
}

/// The width that a column needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Need {
    /// For all its cells. Zero for a column with nothing in it.
    pub all: usize,
    /// For all but the few longest.
    pub most: usize,
}

/// Each column's width within `room`. Zero leaves a column out.
pub fn fit(columns: &[Column], needs: &[Need], room: usize) -> Vec<usize> {
    let is_text = |at: usize| matches!(columns[at].content, Content::Text(_));
    let excess = |widths: &[usize]| {
        let used: usize = widths.iter().filter(|&&width| width > 0).map(|width| width + SPACING).sum();
        used.saturating_sub(room + SPACING)
    };
    // A few long names are no reason to give up a column.
    let mut usual: Vec<usize> =
        needs.iter().enumerate().map(|(at, need)| if is_text(at) { need.most } else { need.all }).collect();
    let mut optional: Vec<usize> = (0..columns.len()).rev().filter(|&at| columns[at].is_optional).collect();
    optional.sort_by_key(|&at| columns[at].is_preferred);
    for at in optional {
        let left = usual[at].saturating_sub(excess(&usual));
        usual[at] = if left == usual[at] || (is_text(at) && left >= READABLE) { left } else { 0 };
    }
    let mut widths: Vec<usize> =
        needs.iter().zip(&usual).map(|(need, &usual)| if usual == 0 { 0 } else { need.all }).collect();
    // A jar's name gives way last.
    let slack = |at: usize, width: usize| match columns[at].content {
        Content::Text(Cut::Apart) => width * 2 / 3,
        _ => width,
    };
    for floors in [usual, vec![READABLE; columns.len()], vec![1; columns.len()]] {
        for _ in 0..excess(&widths) {
            let shrinkable = (0..widths.len()).filter(|&at| is_text(at) && widths[at] > floors[at]);
            let Some(widest) = shrinkable.max_by_key(|&at| slack(at, widths[at])) else { break };
            widths[widest] -= 1;
        }
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn optional_columns_go_before_a_name_is_cut() {
        let columns =
            [Column::text("jar", Cut::Apart), Column::number("classes"), Column::text("why", Cut::End).optional()];
        for (room, widths, why) in [
            (100, [30, 7, 40], "all fits"),
            (65, [30, 7, 24], "the remark is still readable"),
            (50, [30, 7, 0], "too little of the remark would be left"),
            (29, [20, 7, 0], "a number is never cut"),
        ] {
            assert_eq!(fit(&columns, &[30, 7, 40].map(|all| Need { all, most: all }), room), widths, "{why}");
        }
    }
}
