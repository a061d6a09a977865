//! How far an analysis has come, in a few words.

use crate::link::{Phase, Progress};

pub fn text(progress: &Progress) -> String {
    let (phase, percent) = progress.state();
    let doing = match phase {
        Phase::Listing => "listing the jars",
        Phase::Reading => "reading the classes",
        Phase::Linking => "linking",
        Phase::Following => "following the calls",
        Phase::TryingFixes => "simulating the fixes",
    };
    percent.map_or(doing.to_owned(), |percent| format!("{doing}: {percent}%"))
}
