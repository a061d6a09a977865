//! How the window is shared.
//!
//! ```text
//! header
//! tabs
//! view    │ details: beside it in a wide window, and else below
//! what-ifs
//! keys
//! ```

use super::Focus;
use crate::tui::view::{Room, Status};
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};

pub const SMALLEST: (u16, u16) = (40, 12);
/// From this width on, details stand beside a long list.
const WIDE: u16 = 150;
/// Below this many rows, details open over the view or not at all.
const ROWS_FOR_BOTH: u16 = 14;
/// From this many rows on, a view that has panes of its own leaves room for details.
const ROWS_TO_SPARE: u16 = 34;
const MIN_ROWS: u16 = 7;

#[derive(Default)]
pub struct Areas {
    pub screen: Rect,
    pub header: Rect,
    pub tabs: Rect,
    pub body: Rect,
    pub view: Rect,
    pub details: Option<Rect>,
    pub what_ifs: Rect,
    pub keys: Rect,
}

impl Areas {
    pub(super) fn new(screen: Rect, has_what_ifs: bool, view: &Status, focus: Focus) -> Self {
        let what_if_rows = if has_what_ifs { 1 + u16::from(screen.width < WIDE) } else { 0 };
        let (room, tab_rows) = (view.room, u16::from(!view.is_presenting));
        let rows = Layout::vertical([Length(1), Length(tab_rows), Fill(1), Length(what_if_rows), Length(1)]);
        let [header, tabs, body, what_ifs, keys] = screen.layout(&rows);
        let (view, details) = share(body, room, focus);
        let details = if focus == Focus::Zoomed { Some(body) } else { details };
        Self { screen, header, tabs, body, view, details, what_ifs, keys }
    }

    pub fn is_too_small(&self) -> bool {
        self.screen.width < SMALLEST.0 || self.screen.height < SMALLEST.1
    }
}

fn share(body: Rect, room: Room, focus: Focus) -> (Rect, Option<Rect>) {
    let layout = match room {
        Room::All => return (body, None),
        Room::Spare if body.width < WIDE && body.height < ROWS_TO_SPARE => return (body, None),
        Room::Most | Room::Spare if body.width >= WIDE => Layout::horizontal([Percentage(56), Fill(1)]),
        _ if body.height < ROWS_FOR_BOTH => return (body, None),
        // Details that have the focus take the room too.
        Room::Most | Room::Spare if focus == Focus::Details => {
            Layout::vertical([Length(MIN_ROWS.max(body.height / 3)), Fill(1)])
        }
        Room::Most | Room::Spare => Layout::vertical([Fill(1), Length(MIN_ROWS.max(body.height * 3 / 8))]),
        Room::Rows(rows) => Layout::vertical([Length(rows.min(MIN_ROWS.max(body.height * 9 / 20))), Fill(1)]),
    };
    let [view, details] = body.layout(&layout);
    (view, Some(details))
}
