//! This process on a host that may be short of memory, threads or descriptors: it answers, or says why it cannot.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
pub mod last_resort;
mod memory;
mod quota;
mod threads;

pub use memory::Allocator;
pub use quota::Quota;
pub use threads::{pool, spawn, spawn_scoped};

/// Called before any other thread starts.
pub fn start() {
    // Past `ulimit -f`, a write should fail and be reported, and not kill the process in the middle of it.
    #[cfg(unix)]
    drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()));
    cfg_select! {
        all(target_os = "linux", target_env = "gnu") => heap::tune(threads::start_global_pool),
        _ => {
            threads::start_global_pool();
        }
    }
}
