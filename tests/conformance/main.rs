//! Asks real JVMs and containers the same questions as classwalk, and compares the answers.
//!
//! Every test here is ignored unless asked for. `.ci/conformance` fetches what they need and runs them.
#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "shared with the product tests, which use the rest")]
#[path = "../support/mod.rs"]
mod support;

#[path = "../support/reach_cases.rs"]
mod reach_cases;

#[allow(dead_code, reason = "shared with the product tests, which use the rest")]
#[path = "../support/pty.rs"]
mod pty;

mod apis;
mod archives;
mod boot;
mod builds;
mod captures;
mod compare;
mod compilers;
mod conflicts;
mod errors;
mod flink;
mod follow;
mod images;
mod javap;
mod jetty;
mod jvm;
mod large_servers;
mod launch;
mod launchers;
mod lessons;
mod live_findings;
mod live_reader;
mod live_servers;
mod observed;
mod process;
mod random;
mod reach;
mod real_frameworks;
mod reports;
mod rules;
mod run_time;
mod sarif;
mod spark;
mod spark_jobs;
mod tomcat;
