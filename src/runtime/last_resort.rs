//! Ends the process from any thread when nothing more can be done. It allocates nothing and waits for no lock.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

static RESTORE_TERMINAL: OnceLock<fn()> = OnceLock::new();

#[derive(Debug, Clone, Copy)]
pub(super) enum Shortage {
    Memory,
    Threads,
}

impl Shortage {
    /// The text to print. It is a constant, since there may be no memory to format one.
    fn message(self) -> &'static str {
        match self {
            Self::Memory => {
                "error: out of memory\n\
                 next:  raise `ulimit -d` or `ulimit -v`, name fewer jars, or run classwalk on a copy elsewhere\n"
            }
            Self::Threads => {
                "error: cannot start a thread\n\
                 next:  raise `ulimit -u` or `ulimit -v`, or use a command such as `classwalk tree`, which needs none\n"
            }
        }
    }
}

/// Registers the function that restores the terminal. It must not allocate or lock.
#[cfg(unix)]
pub fn restore_terminal_with(restore: fn()) {
    RESTORE_TERMINAL.get_or_init(|| restore);
}

pub(super) fn give_up(shortage: Shortage) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    while IS_ENDING.swap(true, Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    if let Some(restore) = RESTORE_TERMINAL.get() {
        restore();
    }
    exit_with(shortage.message())
}

#[cfg(unix)]
fn exit_with(message: &str) -> ! {
    let _ = rustix::io::write(std::io::stderr(), message.as_bytes());
    signal_hook::low_level::exit(2)
}

#[cfg(not(unix))]
fn exit_with(message: &str) -> ! {
    eprint!("{message}");
    std::process::exit(2)
}
