//! The files of the exercise in which a student writes a class loader.

use crate::scenario::{self, File};

/// The lesson that introduces the exercise.
pub const LESSON: &str = "write-a-loader";

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../assets/write-a-loader/", $name)))),*]
    };
}

/// The instructions, the Java sources, and the class files that the student's loader has to load.
pub fn files() -> Vec<File> {
    let sources = sources!["README.md", "FolderLoader.java", "Check.java", "Watch.java"];
    let classes = scenario::build(include_str!("../../assets/write-a-loader/classes.txt"));
    let sources = sources.into_iter().map(|(name, text)| File::new(name, text));
    sources.chain(classes.expect("the exercise's classes are a valid scenario")).collect()
}
