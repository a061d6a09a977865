//! Divides the pane between the picture, a block of text and the caption below.
//!
//! Each gets the space that it needs at its largest, so nothing jumps while a walk plays.

use crate::report::Line;
use crate::report::picture::{self, Moment, Panel, Subject};
use std::ops::Range;

const GUTTER: usize = 2;
/// The minimum and the preferred width of one panel of the picture.
const MIN_PANEL_WIDTH: usize = 30;
const PREFERRED_PANEL_WIDTH: usize = 44;
const BOX_HEIGHT: usize = 3;
const MAX_PANE_HEIGHT: usize = 28;
const MIN_CAPTION_HEIGHT: usize = 4;
/// Prose is hard to read in longer lines.
const MAX_CAPTION_WIDTH: usize = 110;

/// Everything that the view shows at one moment.
#[derive(Default)]
pub struct Content<'a> {
    pub subjects: Vec<Subject<'a>>,
    /// The text above each panel, and below it once its walk has ended. Both are empty for a single panel.
    pub headings: Vec<Line>,
    pub verdicts: Vec<Line>,
    /// The panel that is shown if there is no room for two.
    pub active_panel: usize,
    pub block: Option<TextBlock>,
    /// The captions of all moments, and the index of the current one.
    pub captions: Vec<Vec<Line>>,
    pub caption: usize,
    /// True for a lesson, whose caption may take half of the height. Any other gets a third.
    pub is_lesson: bool,
}

/// Code, a figure or a list.
pub struct TextBlock {
    pub lines: Vec<Line>,
    /// The row to keep in sight where not all fit.
    pub focus: usize,
    /// The width of a side pane, which is always beside the picture. `None` puts the block where it fits best.
    pub fixed_width: Option<usize>,
}

pub struct Composed {
    /// The rows, which end with the caption's last.
    pub lines: Vec<Line>,
    /// The panels, whose regions are counted from the first row.
    pub panels: Vec<Panel>,
    /// For each line of the caption, the rows that it is wrapped to.
    pub caption_rows: Vec<Range<usize>>,
}

impl Content<'_> {
    /// The depth of the tallest loader tree.
    fn levels(&self) -> usize {
        let of_subject = |subject: &Subject| {
            let shown =
                subject.shown_loaders.unwrap_or_default().iter().copied().chain(subject.walk.map(|walk| walk.from));
            shown.map(|loader| subject.world.spec.ancestry(loader).count()).max()
        };
        self.subjects.iter().filter_map(of_subject).max().unwrap_or(0)
    }

    pub fn compose(&self, width: usize, height: usize) -> Composed {
        let caption_width = width.min(MAX_CAPTION_WIDTH);
        let wrapped =
            |caption: &Vec<Line>| caption.iter().flat_map(|line| line.wrapped(caption_width)).collect::<Vec<_>>();
        let tallest = self.captions.iter().map(|caption| wrapped(caption).len()).max().unwrap_or(0);
        // A minimum height keeps the picture the same size from one step of a lesson to the next.
        let caption_rows =
            tallest.max(MIN_CAPTION_HEIGHT.min(height / 6)).min(height / if self.is_lesson { 2 } else { 3 });
        let room = height.saturating_sub(caption_rows + 1);
        let (body, panels) = self.body(width, room);

        // The whole is centred, so that the caption stays close to the picture in a tall window.
        let top = room.saturating_sub(body.len()) / 2;
        let mut lines = vec![Line::new(); top];
        lines.extend(body);
        lines.push(Line::new());
        let mut caption = self.captions.get(self.caption).map(wrapped).unwrap_or_default();
        let rows_of = |next: &mut usize, line: &Line| {
            let first = std::mem::replace(next, *next + line.wrapped(caption_width).len());
            Some(first..*next)
        };
        let caption_rows = self.captions.get(self.caption).into_iter().flatten().scan(lines.len(), rows_of).collect();
        let rows_left = height.saturating_sub(lines.len());
        if caption.len() > rows_left && rows_left > 0 {
            caption.truncate(rows_left - 1);
            caption.push(Line::new().dim("… i shows the rest"));
        }
        lines.extend(caption.into_iter().map(|line| line.indent((width - caption_width) / 2)));
        Composed { lines, panels: shifted_down(panels, top), caption_rows }
    }

    fn body(&self, width: usize, height: usize) -> (Vec<Line>, Vec<Panel>) {
        let Some(block) = &self.block else { return self.picture(width, height) };
        let natural = block.lines.iter().map(Line::width).max().unwrap_or(0);
        let block_width = block.fixed_width.unwrap_or(natural).min(width);
        let rows = block.rows(block_width, height);
        let (beside, above) = (width.saturating_sub(block_width + GUTTER), height.saturating_sub(rows.len() + 1));
        let has_walk = self.subjects.iter().any(|subject| subject.walk.is_some());
        let is_pane = block.fixed_width.is_some();
        let centred = |rows: Vec<Line>| rows.into_iter().map(|row| row.indent((width - block_width) / 2));

        let fits_above = !is_pane && above >= self.levels() * BOX_HEIGHT;
        let is_cramped_above = !is_pane && has_walk && above >= self.levels();
        let least_beside =
            if is_pane || (has_walk && !is_cramped_above) { MIN_PANEL_WIDTH } else { PREFERRED_PANEL_WIDTH };
        if self.subjects.is_empty() {
            (centred(rows).collect(), Vec::new())
        } else if !fits_above && beside >= least_beside {
            let (picture, panels) = self.picture(beside, height);
            let tallest = picture.len().max(if is_pane { MAX_PANE_HEIGHT.min(height) } else { 0 }).max(rows.len());
            let (left, right) = (in_the_middle(picture.len(), tallest), in_the_middle(rows.len(), tallest));
            let right = if is_pane { 0 } else { right };
            let row_of = |lines: &[Line], first: usize, row: usize| {
                row.checked_sub(first).and_then(|at| lines.get(at)).cloned().unwrap_or_default()
            };
            let joined = |row| row_of(&picture, left, row).pad_to(beside + GUTTER).join(row_of(&rows, right, row));
            ((0..tallest).map(joined).collect(), shifted_down(panels, left))
        } else if fits_above || is_cramped_above {
            let (mut lines, panels) = self.picture(width, above);
            lines.push(Line::new());
            lines.extend(centred(rows));
            (lines, panels)
        } else {
            (centred(rows).collect(), Vec::new())
        }
    }

    fn picture(&self, width: usize, height: usize) -> (Vec<Line>, Vec<Panel>) {
        let is_crowded = self.subjects.len() > 1 && width < self.subjects.len() * MIN_PANEL_WIDTH + GUTTER;
        let shown = if is_crowded { self.active_panel..self.active_panel + 1 } else { 0..self.subjects.len() };
        let subjects = &self.subjects[shown.clone()];
        let (Some(headings), Some(verdicts)) = (self.headings.get(shown.clone()), self.verdicts.get(shown)) else {
            let drawn = picture::draw(subjects, width, height);
            return (drawn.lines, drawn.panels);
        };
        // A first drawing tells how the words wrap, and so how many rows are left.
        let trial = picture::draw(subjects, width, usize::MAX);
        let (above, verdict_rows) = (trial.captions(headings), trial.captions(verdicts).len());
        let drawn = picture::draw(subjects, width, height.saturating_sub(above.len() + verdict_rows));
        let so_far = |(subject, verdict): (&Subject, &Line)| match subject.moment {
            Moment::After => verdict.clone(),
            _ => Line::new(),
        };
        let mut below = drawn.captions(&subjects.iter().zip(verdicts).map(so_far).collect::<Vec<_>>());
        below.resize(verdict_rows, Line::new());
        let panels = shifted_down(drawn.panels, above.len());
        ([above, drawn.lines, below].concat(), panels)
    }
}

impl TextBlock {
    fn rows(&self, width: usize, height: usize) -> Vec<Line> {
        let mut rows: Vec<Line> = self.lines.iter().flat_map(|line| line.wrapped(width)).collect();
        let first = (self.focus + 2).saturating_sub(height).min(rows.len().saturating_sub(height));
        rows.truncate(first + height);
        // The first row is a heading, and stays.
        rows.drain(1.min(rows.len())..(first + 1).min(rows.len()));
        rows
    }
}

fn in_the_middle(rows: usize, of: usize) -> usize {
    of.saturating_sub(rows) / 2
}

fn shifted_down(mut panels: Vec<Panel>, by: usize) -> Vec<Panel> {
    for region in panels.iter_mut().flat_map(|panel| &mut panel.regions) {
        region.rows = region.rows.start + by..region.rows.end + by;
    }
    panels
}
