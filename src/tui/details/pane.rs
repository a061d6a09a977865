//! The details pane: a row of tabs over a text or a table.

use super::sheet::{Content, Sheet};
use crate::report::{Line, Tone};
use crate::tui::jobs::{Derived, Lane};
use crate::tui::keys::{ENTER, ESCAPE, Hint, Key, letter};
use crate::tui::session::{Revision, Scene};
use crate::tui::subject::Destination;
use crate::tui::widgets::list::{List, RowKey};
use crate::tui::widgets::{Canvas, MOVES, Move, Pane, Reader, Reply, SELECTED, style};
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Tabs;

/// The padding on both sides of a tab's name, and the divider.
const AROUND_A_TAB: usize = 3;

#[derive(Clone)]
enum Page {
    Text(Reader<Destination>),
    Table(List<Destination>),
}

/// Identifies a page by its subject and its tab.
type PageKey = (RowKey, &'static str);

#[derive(Clone, Default)]
pub struct Details {
    tabs: Vec<&'static str>,
    /// The user's choice, which holds for each later sheet that has such a tab.
    chosen: Option<&'static str>,
    /// The position of the tab to show without such a choice.
    default: usize,
    content: Derived<(Revision, PageKey, usize), Content>,
    is_slow: bool,
    /// The page on screen. It stays until the next one is ready, which saves a frame on a slow link.
    page: Option<(PageKey, Page)>,
    area: Rect,
}

impl Details {
    pub fn refresh(&mut self, sheet: Option<Sheet>, scene: &Scene, area: Rect) {
        self.area = area;
        let Some(Sheet { key, mut tabs }) = sheet.filter(|sheet| !sheet.tabs.is_empty()) else {
            *self = Self { chosen: self.chosen, area, ..Self::default() };
            return;
        };
        self.tabs = tabs.iter().map(|tab| tab.name).collect();
        self.default = tabs.iter().position(|tab| tab.is_default).unwrap_or(0);
        let tab = tabs.swap_remove(self.position());
        let (wanted, revision) = ((key, tab.name), scene.revision());
        self.is_slow = tab.lane != Lane::Lookup;
        let is_same_page = |(old, page, _): &(Revision, PageKey, usize)| old.stamp == revision.stamp && *page == wanted;
        if self.is_slow && !self.content.key().is_some_and(is_same_page) {
            self.page = None;
        }
        let width = if tab.depends_on_width { Reader::<Destination>::row_width(area) } else { 0 };
        let fill = move || scene.start(tab.lane, move |study, from| (tab.fill)(study, from, width));
        self.content.follow((revision, wanted, width), fill);
        if let Some(content) = self.content.collect().cloned() {
            self.show(wanted, content);
        }
        match &mut self.page {
            Some((_, Page::Text(reader))) => reader.place(area),
            Some((_, Page::Table(list))) => list.place(area),
            None => {}
        }
    }

    /// Shows a page. If it is an update of the same page, the cursor stays where it is.
    fn show(&mut self, key: PageKey, content: Content) {
        let old = self.page.take().filter(|(old, _)| *old == key).map(|(_, page)| page);
        let page = match content {
            Content::Text { entries, start } => {
                let is_new = old.is_none();
                let mut reader = if let Some(Page::Text(reader)) = old { reader } else { Reader::default() };
                reader.place(self.area);
                reader.set(entries);
                if is_new {
                    reader.open_at(start);
                }
                Page::Text(reader)
            }
            Content::Table(table) => {
                let mut list = if let Some(Page::Table(list)) = old { list } else { List::default() };
                list.place(self.area);
                list.set(table);
                Page::Table(list)
            }
        };
        self.page = Some((key, page));
    }

    fn position(&self) -> usize {
        self.tabs.iter().position(|&name| Some(name) == self.chosen).unwrap_or(self.default)
    }

    pub fn is_empty(&self) -> bool {
        self.tabs.is_empty()
    }

    pub fn is_at(&self, tab: &str) -> bool {
        self.tabs.get(self.position()) == Some(&tab)
    }

    pub fn choose(&mut self, tab: Option<&'static str>) {
        self.chosen = tab;
    }

    pub fn move_tab(&mut self, by: isize) {
        if !self.is_empty() {
            let at = (self.position() as isize + by).rem_euclid(self.tabs.len() as isize);
            self.chosen = Some(self.tabs[at as usize]);
        }
    }

    /// Whether the page is about to be replaced.
    pub fn is_turning(&self) -> bool {
        self.content.is_pending() && !self.is_slow
    }

    /// The page, unless it is about to be replaced: it may then describe another world.
    fn current(&self) -> Option<&Page> {
        self.page.as_ref().filter(|_| !self.is_turning()).map(|(_, page)| page)
    }

    /// Where the row under the cursor leads.
    pub fn link(&self) -> Option<&Destination> {
        match self.current()? {
            Page::Text(reader) => reader.selected(),
            Page::Table(list) => list.selected(),
        }
    }

    pub fn is_typing(&self) -> bool {
        match self.current() {
            Some(Page::Text(reader)) => reader.is_typing(),
            Some(Page::Table(list)) => list.is_typing(),
            None => false,
        }
    }

    pub fn press(&mut self, key: Key) -> Reply {
        match (MOVES.action(key).filter(|_| !self.is_typing()), &mut self.page) {
            (Some(Move::Fold), _) => self.move_tab(-1),
            (Some(Move::Unfold), _) => self.move_tab(1),
            (_, Some((_, Page::Text(reader)))) => return reader.press(key),
            (_, Some((_, Page::Table(list)))) => return list.press(key),
            (_, None) => return Reply::Ignored,
        }
        Reply::Handled
    }

    pub fn scroll(&mut self, rows: isize) {
        match &mut self.page {
            Some((_, Page::Text(reader))) => reader.scroll(rows),
            Some((_, Page::Table(list))) => drop(list.apply(Move::Rows(rows))),
            None => {}
        }
    }

    pub fn contains(&self, position: Position) -> bool {
        self.area.contains(position)
    }

    pub fn click(&mut self, position: Position) -> Reply {
        if position.y == self.area.y && !self.is_empty() {
            let mut right = usize::from(self.area.x) + 1;
            let is_hit = |name: &&&str| {
                right += name.len() + AROUND_A_TAB;
                usize::from(position.x) < right
            };
            self.chosen = self.visible_tabs().iter().find(is_hit).copied().or(self.chosen);
            return Reply::Handled;
        }
        match &mut self.page {
            Some((_, Page::Text(reader))) => reader.click(position),
            Some((_, Page::Table(list))) => list.click(position),
            None => Reply::Handled,
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        let opening = match self.link() {
            Some(Destination::Walk { .. }) => "walk",
            Some(Destination::Details(_, super::USERS)) => "its users",
            Some(Destination::Details(_, super::CODE)) => "its code",
            _ => "follow",
        };
        let mut hints = match self.current() {
            Some(Page::Table(list)) => list.hints(opening),
            Some(Page::Text(reader)) if reader.is_typing() => {
                vec![MOVES.hint(Move::Rows(1), "next"), Hint::new(ENTER, "keep"), Hint::new(ESCAPE, "clear")]
            }
            Some(Page::Text(reader)) => {
                let follow = self.link().map(|_| MOVES.hint(Move::Open, opening));
                let next = reader.is_finding().then(|| Hint::new(letter('n'), "next match"));
                follow.into_iter().chain(next).chain([MOVES.hint(Move::Filter, "find")]).collect()
            }
            None => Vec::new(),
        };
        if !self.is_typing() {
            hints.extend((self.tabs.len() > 1).then(|| MOVES.hint(Move::Unfold, "tab")));
            hints.push(Hint::new(ESCAPE, "back"));
        }
        hints
    }

    /// As many tabs as fit, including the chosen one.
    fn visible_tabs(&self) -> &[&'static str] {
        let room = usize::from(self.area.width).saturating_sub(2);
        let fits = |tabs: &[&str]| tabs.iter().map(|name| name.len() + AROUND_A_TAB).sum::<usize>() <= room;
        let at = self.position();
        let first = (0..at).find(|&first| fits(&self.tabs[first..=at])).unwrap_or(at);
        let end = (at + 1..=self.tabs.len()).rfind(|&end| fits(&self.tabs[first..end]));
        &self.tabs[first..end.unwrap_or(self.tabs.len().min(at + 1))]
    }

    pub fn draw(&self, canvas: &mut Canvas, is_focused: bool, footer: Line) {
        if self.is_empty() {
            return Pane::default().draw(canvas, self.area);
        }
        let tabs = self.visible_tabs();
        let width = tabs.iter().map(|name| name.len() + AROUND_A_TAB).sum::<usize>().saturating_sub(1);
        // The tabs take the place of a title, which keeps the pane's own note clear of them.
        let room_for_tabs = Line::new().pad_to(width.saturating_sub(2));
        let pane = Pane { footer, ..Pane::new(room_for_tabs, is_focused) };
        match &self.page {
            Some((_, Page::Text(reader))) => reader.draw(canvas, pane),
            Some((_, Page::Table(list))) => list.draw(canvas, pane),
            None => {
                pane.draw(canvas, self.area);
                let waiting = if self.is_slow { "Reading every class…" } else { "" };
                canvas.line(Pane::inside(self.area), 0, Line::new().dim(waiting));
            }
        }
        let chosen = style(Tone::Strong);
        let tabs = Tabs::new(tabs.iter().copied())
            .select(tabs.iter().position(|&name| name == self.tabs[self.position()]))
            .style(style(Tone::Dim))
            .highlight_style(if is_focused { chosen.patch(SELECTED) } else { chosen.underlined() });
        let width = (width as u16).min(self.area.width.saturating_sub(2));
        canvas.render(tabs, Rect { x: self.area.x + 1, width, height: self.area.height.min(1), ..self.area });
    }
}
