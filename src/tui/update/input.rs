//! Keys, pastes and the mouse: to whatever has the focus.

use super::{act, lists, overlay, results, show};
use crate::tui::keys::{Action, action_of};
use crate::tui::state::{App, Effect, Overlay, View};
use crate::tui::views;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

const LONGEST_TYPED: usize = 2000;

/// What a key does depends on where an earlier Enter or what-if leads, or on there being a target at all.
pub fn has_to_wait(app: &App) -> bool {
    app.search.opens_when_ready || app.is_trying || (app.scene.is_none() && app.overlay.is_none())
}

pub fn handle(app: &mut App, input: Event) {
    let is_a_way_out = input.as_key_press_event().is_some_and(|key| {
        let quits = key.code == KeyCode::Char('q') && app.held.is_empty();
        // Not any control key: an Enter typed before the explorer had the terminal arrives as Ctrl-J.
        let interrupts = key.modifiers == KeyModifiers::CONTROL && matches!(key.code, KeyCode::Char('c' | 'z'));
        quits || interrupts || key.code == KeyCode::Esc
    });
    if has_to_wait(app) && is_a_way_out {
        app.held.clear();
        app.search.is_typing &= !std::mem::take(&mut app.search.opens_when_ready);
    }
    match input {
        Event::Key(_) | Event::Paste(_) if has_to_wait(app) && !is_a_way_out => app.held.push(input),
        Event::Key(key) if key.kind != KeyEventKind::Release => {
            app.message = None;
            if std::mem::take(&mut app.is_mouse_released) {
                app.effects.push(Effect::Mouse(true));
            }
            press(app, key);
        }
        Event::Paste(text) => paste(app, &text),
        Event::Mouse(mouse) => point(app, mouse),
        Event::Resize(columns, rows) => app.size = (columns, rows),
        _ => {}
    }
}

fn press(app: &mut App, key: KeyEvent) {
    let has_control = key.modifiers == KeyModifiers::CONTROL;
    match key.code {
        KeyCode::Char('c') if has_control => return act(app, Action::Quit),
        KeyCode::Char('z') if has_control => return app.effects.push(Effect::Suspend),
        KeyCode::Char('l') if has_control => return app.effects.push(Effect::Redraw),
        KeyCode::Char('h') if has_control => return press(app, KeyCode::Backspace.into()),
        KeyCode::Char('j') if has_control => return press(app, KeyCode::Enter.into()),
        // Over a slow link, Esc and the next key can arrive together.
        code if key.modifiers.contains(KeyModifiers::ALT) && !key.modifiers.contains(KeyModifiers::CONTROL) => {
            press(app, KeyCode::Esc.into());
            return press(app, code.into());
        }
        _ => {}
    }
    let action = action_of(key.code).filter(|_| !has_control);
    if let Some(Overlay::Prompt { text, .. }) = &mut app.overlay {
        if let Some(edited) = edited(text, key) {
            return *text = edited;
        }
    } else if app.overlay.is_none() && app.view == View::Search && app.search.is_typing {
        let is_command = matches!(action, Some(Action::Show(_) | Action::Help | Action::Quit | Action::Search));
        if !(is_command && app.search.query.is_empty() && !app.search.is_insistent)
            && let Some(edited) = edited(&app.search.query, key)
        {
            return lists::set_query(app, edited);
        }
        if action == Some(Action::Back) && !app.search.query.is_empty() {
            return app.search.is_typing = false;
        }
    }
    action.into_iter().for_each(|action| dispatch(app, action));
}

fn dispatch(app: &mut App, action: Action) {
    if app.overlay.is_some() { overlay::act(app, action) } else { act(app, action) }
}

/// `None` for a key that is not for editing.
fn edited(text: &str, key: KeyEvent) -> Option<String> {
    match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        (KeyCode::Char('u'), true) => Some(String::new()),
        (KeyCode::Char('w'), true) => Some(
            text.trim_end_matches(|letter: char| !letter.is_alphanumeric())
                .trim_end_matches(char::is_alphanumeric)
                .to_owned(),
        ),
        (KeyCode::Char(letter), false) => {
            Some(if text.len() < LONGEST_TYPED { format!("{text}{letter}") } else { text.to_owned() })
        }
        (KeyCode::Backspace, _) => Some(text[..text.floor_char_boundary(text.len().saturating_sub(1))].to_owned()),
        _ => None,
    }
}

fn paste(app: &mut App, pasted: &str) {
    let pasted = pasted.trim();
    let is_a_trace = pasted.contains(['\n', '\r'])
        || pasted.contains("Error:")
        || pasted.contains("Exception:")
        || pasted.len() > LONGEST_TYPED;
    if is_a_trace {
        app.overlay = None;
        results::explain(app, pasted.into());
    } else if let Some(Overlay::Prompt { text, .. }) = &mut app.overlay {
        *text += pasted;
    } else if app.overlay.is_none() {
        let typed = if app.view == View::Search && app.search.is_typing { &app.search.query } else { "" };
        lists::set_query(app, format!("{typed}{pasted}"));
        show(app, View::Search);
        app.search.is_typing = true;
    }
}

fn point(app: &mut App, mouse: MouseEvent) {
    match mouse.kind {
        MouseEventKind::ScrollUp => dispatch(app, Action::Move(-3)),
        MouseEventKind::ScrollDown => dispatch(app, Action::Move(3)),
        MouseEventKind::Drag(_) if !app.is_mouse_released => {
            app.is_mouse_released = true;
            app.effects.push(Effect::Mouse(false));
            app.say("the mouse is yours: drag again to select text; any key takes it back");
        }
        MouseEventKind::Down(MouseButton::Left) if app.overlay.is_none() => {
            if let Some(view) = views::tab_at(app, mouse.column, mouse.row) {
                show(app, view);
            } else if let Some((row, (selected, _))) = views::row_at(app, mouse.column, mouse.row).zip(app.cursor()) {
                act(app, if row == selected { Action::Open } else { Action::Move(row as isize - selected as isize) });
            }
        }
        _ => {}
    }
}
