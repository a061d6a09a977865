//! The `classwalk` program. Its interface is the command line; `ARCHITECTURE.md` maps the code.

mod analysis;
mod build;
mod capture;
mod classfile;
mod cli;
mod facts;
mod files;
mod index;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lesson;
mod link;
mod live;
mod logs;
mod model;
mod report;
mod resolve;
mod runtime;
mod scenario;
mod search;
mod setup;
mod source;
mod tui;
mod world;

// For this package's own binary: a library must not choose the allocator of a program that calls it.
#[doc(hidden)]
pub use runtime::Allocator;

/// Runs the program with the arguments of this process.
pub fn run() -> std::process::ExitCode {
    runtime::start();
    cli::main()
}
