//! Defers Ctrl-C and its kin during a build, until the tool has stopped and its reports are deleted.

#[cfg(not(unix))]
pub use elsewhere::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, c_int, sigaction};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::atomic::{AtomicI32, Ordering};
    use std::time::{Duration, Instant};
    use std::{mem, ptr, thread};

    /// How long the tool has to end by itself.
    const GRACE: Duration = Duration::from_secs(3);

    /// The signal that has arrived, or zero.
    static PENDING: AtomicI32 = AtomicI32::new(0);

    /// While it lives, a signal is only noted. Dropping it lets that signal end the process.
    ///
    /// `signal-hook` cannot give a signal its default action back, which the rest of the command needs.
    pub struct DeferredSignals(Vec<(c_int, sigaction)>);

    extern "C" fn note(signal: c_int) {
        PENDING.store(signal, Ordering::SeqCst);
    }

    impl DeferredSignals {
        pub fn new() -> Self {
            let defer = |signal: c_int| {
                // SAFETY: all zeros are a valid `sigaction`, and the handler only stores to an atomic.
                unsafe {
                    let (mut previous, mut action): (sigaction, sigaction) = (mem::zeroed(), mem::zeroed());
                    sigaction(signal, ptr::null(), &mut previous);
                    action.sa_sigaction = note as extern "C" fn(c_int) as usize;
                    action.sa_flags = libc::SA_RESTART;
                    // What `nohup` ignores stays ignored.
                    if previous.sa_sigaction != libc::SIG_IGN {
                        sigaction(signal, &action, ptr::null_mut());
                    }
                    (signal, previous)
                }
            };
            Self([SIGHUP, SIGINT, SIGQUIT, SIGTERM].map(defer).into())
        }
    }

    impl Drop for DeferredSignals {
        fn drop(&mut self) {
            for (signal, previous) in &self.0 {
                // SAFETY: it is the action that this signal had before.
                unsafe { sigaction(*signal, previous, ptr::null_mut()) };
            }
            if is_interrupted() {
                let _ = signal_hook::low_level::raise(PENDING.load(Ordering::SeqCst));
            }
        }
    }

    pub fn is_interrupted() -> bool {
        PENDING.load(Ordering::SeqCst) != 0
    }

    /// Gives the tool a process group of its own, through which `stop` reaches its children.
    pub fn isolate(command: &mut Command) {
        command.process_group(0);
    }

    pub fn stop(tool: &mut Child) {
        let group = tool.id() as libc::pid_t;
        // SAFETY: `killpg` touches no memory, and the group is the one that `isolate` made.
        let send = |signal| unsafe { libc::killpg(group, signal) } == 0;
        send(SIGTERM);
        let start = Instant::now();
        while tool.try_wait().is_ok() && send(0) {
            if start.elapsed() > GRACE {
                send(SIGKILL);
                break;
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}

/// A console sends Ctrl-C to all its processes, and a user's temporary folder is private.
#[cfg(not(unix))]
mod elsewhere {
    use std::process::{Child, Command};

    pub struct DeferredSignals;

    impl DeferredSignals {
        pub fn new() -> Self {
            Self
        }
    }

    pub fn is_interrupted() -> bool {
        false
    }

    pub fn isolate(_: &mut Command) {}

    pub fn stop(_: &mut Child) {}
}
