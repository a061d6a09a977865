//! The product as its users meet it. These tests need nothing but Rust.

#[path = "../support/mod.rs"]
mod support;

#[path = "../support/reach_cases.rs"]
mod reach_cases;

#[cfg(target_os = "linux")]
#[path = "../support/pty.rs"]
mod pty;

mod actions;
mod advice;
mod apis;
mod bad_input;
mod batch_files;
mod captures;
mod checks;
mod code;
mod commands;
mod compare;
mod config_files;
mod conflicts;
mod containers;
mod damaged_images;
mod diagnostics;
mod explain;
mod findings;
mod formats;
mod hosts;
mod images;
mod inventory;
mod journeys;
mod layers;
mod layouts;
mod lessons;
mod live_findings;
mod live_journeys;
mod load_log;
mod navigation;
mod off_path;
mod overview;
#[cfg(unix)]
mod projects;
mod properties;
mod replaced_providers;
mod rules;
mod run_time;
mod sandbox;
mod screens;
#[cfg(unix)]
mod scripts;
mod secrets;
mod slides;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod tight_host;
mod unknown_loaders;
mod unused;
mod uses;
mod verdicts;
mod walks;
mod what_ifs;

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
