//! Reads what a JVM wrote, as a stream: its errors and traces, and the classes that it loaded.
//!
//! Knows the wordings of JVMs and build tools, and nothing of the target.

mod binary;
mod chain;
mod class_load;
mod frame;
mod gravity;
mod java_error;
mod lines;
mod load_log;
mod member;
mod native;
mod openings;
mod problem;
mod records;
mod scanner;
mod test_run;
#[cfg(test)]
mod tests;
mod thrown;
mod traces;
mod version_rejection;
mod words;

pub use class_load::ClassLoad;
pub use frame::Frame;
pub use gravity::Gravity;
pub use java_error::JavaError;
pub use lines::for_each_line;
pub use load_log::{logged_classes, logged_classes_so_far};
pub use member::Member;
pub use native::{NativeFailure, NativeProblem};
pub use problem::{Encapsulation, LoggedProblem, classes_in, loaders_in};
pub use scanner::Scanner;
pub use test_run::is_of_a_test_run;
pub use thrown::Thrown;
pub use traces::{Log, MAX_ERRORS, Trace};
pub use version_rejection::VersionRejection;
pub use words::words;
