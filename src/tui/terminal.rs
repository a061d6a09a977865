//! Takes over the terminal, turns its input and signals into events, and always gives it back.

use super::app::App;
use super::event::{Effect, Event};
use crate::runtime;
use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::{Hide, Show};
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste, Event as Input, KeyCode, KeyEvent, KeyModifiers};
use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::Terminal;
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use std::io::{self, BufWriter, Stdout, stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::Sender;
use std::time::Duration;

/// Clicks, drags and the wheel. crossterm's own command also reports every movement, which floods a slow link.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1002l\x1b[?1000l";

pub struct Screen {
    /// Its destructor prints to stderr if the terminal is gone, and would panic there.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    /// The frame that the terminal shows.
    shown: Buffer,
}

fn take_over() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All), Hide, EnableBracketedPaste, Print(MOUSE_ON))
}

/// Restores the terminal. Failures are ignored, since after a hang-up there is nothing to restore.
fn give_back() {
    let _ = execute!(stdout(), Print(MOUSE_OFF), DisableBracketedPaste, LeaveAlternateScreen, Show);
    let _ = disable_raw_mode();
}

/// What was typed before the explorer had the terminal, which turned each Enter into Ctrl-J.
fn typed_ahead() -> impl Iterator<Item = Input> {
    let control_j = Input::Key(KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL));
    let next = || crossterm::event::poll(Duration::ZERO).ok()?.then(crossterm::event::read)?.ok();
    std::iter::from_fn(next)
        .map(move |input| if input == control_j { Input::Key(KeyCode::Enter.into()) } else { input })
}

impl Screen {
    pub fn open(events: Sender<Event>) -> io::Result<Self> {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
            // A worker's panic would otherwise leave the explorer waiting for ever.
            std::process::exit(101);
        }));
        #[cfg(unix)]
        unix::prepare_for_the_worst();
        #[cfg(unix)]
        unix::watch(&events)?;
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout()));
        let screen = Self { terminal: ManuallyDrop::new(Terminal::new(backend)?), shown: Buffer::default() };
        take_over()?;
        runtime::spawn(move || {
            typed_ahead().for_each(|input| drop(events.send(Event::Input(input))));
            while let Ok(input) = crossterm::event::read() {
                drop(events.send(Event::Input(input)));
            }
            drop(events.send(Event::Quit));
        });
        Ok(screen)
    }

    pub fn size(&self) -> (u16, u16) {
        crossterm::terminal::size().unwrap_or((80, 24))
    }

    pub fn show(&mut self, app: &mut App) -> io::Result<()> {
        for effect in app.take_effects() {
            match effect {
                Effect::Copy(text) => execute!(stdout(), CopyToClipboard::to_clipboard_from(text))?,
                Effect::Mouse(is_on) => execute!(stdout(), Print(if is_on { MOUSE_ON } else { MOUSE_OFF }))?,
                Effect::Suspend => {
                    give_back();
                    #[cfg(unix)]
                    signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
                    take_over()?;
                    self.forget_what_is_shown();
                }
                Effect::Redraw => {
                    execute!(stdout(), Clear(ClearType::All))?;
                    self.forget_what_is_shown();
                }
            }
        }
        app.resize(self.size());
        self.terminal.autoresize()?;
        let frame = self.terminal.current_buffer_mut();
        app.draw(frame);
        // `Terminal::draw` would send a few control sequences even for a frame that has not changed.
        if *frame == self.shown {
            frame.reset();
            return Ok(());
        }
        self.shown.clone_from(frame);
        self.terminal.flush()?;
        self.terminal.swap_buffers();
        self.terminal.backend_mut().flush()
    }

    /// Forces a full redraw. `Terminal::clear` asks for the cursor's position, and the input thread would swallow the
    /// reply.
    fn forget_what_is_shown(&mut self) {
        self.shown = Buffer::default();
        self.terminal.swap_buffers();
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

#[cfg(unix)]
mod unix {
    use super::{Event, MOUSE_OFF, Sender, io, runtime};
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    use std::sync::OnceLock;

    /// Ends bracketed paste, resets colours, leaves the alternate screen and shows the cursor.
    const LEAVE: &str = "\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";

    /// Registers a way to restore the terminal without locks, which a thread that ran out of memory may hold.
    pub fn prepare_for_the_worst() {
        static MODE: OnceLock<Option<Termios>> = OnceLock::new();
        MODE.get_or_init(|| tcgetattr(io::stdout()).ok());
        runtime::last_resort::restore_terminal_with(|| {
            for sequence in [MOUSE_OFF, LEAVE] {
                let _ = rustix::io::write(io::stdout(), sequence.as_bytes());
            }
            if let Some(Some(mode)) = MODE.get() {
                let _ = tcsetattr(io::stdout(), OptionalActions::Now, mode);
            }
        });
    }

    pub fn watch(events: &Sender<Event>) -> io::Result<()> {
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
        let (on_signal, on_hang_up) = (events.clone(), events.clone());
        runtime::spawn(move || {
            for signal in &mut signals {
                drop(on_signal.send(if signal == SIGTSTP { Event::Suspend } else { Event::Quit }));
            }
        });
        // Not every dropped link sends SIGHUP, and crossterm spins on a terminal that is gone.
        runtime::spawn(move || {
            let terminal = io::stdout();
            let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
            while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
            if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
                drop(on_hang_up.send(Event::Quit));
            }
        });
        Ok(())
    }
}
