//! `grep` beside `unzip -p` piped to `grep`.

use crate::corpus::Corpus;
use crate::measure::{in_turns, process};
use crate::{BINARY, Table};

/// A message of Spark's, which is in a few of its classes.
const TEXT: &str = "Only one SparkContext should be running";

pub fn text(table: &mut Table, corpus: &Corpus) {
    if !corpus.is_smallest() {
        return;
    }
    let jars = corpus.jars.to_str().unwrap();
    let pipeline = r#"unzip -p "$1/*.jar" | grep --count --text --fixed-strings "$2""#;
    let [ours, unzip] = in_turns([&mut || process(&[BINARY, "grep", TEXT, jars, "--jdk", "none"], None), &mut || {
        process(&["sh", "-c", pipeline, "sh", jars, TEXT], None)
    }]);
    assert!(ours.output.contains("SparkContext$"), "{}", ours.output);
    assert_eq!(ours.output.lines().count().to_string(), unzip.output.trim(), "matches");
    table.row("`grep`", corpus, &ours, Some(("`unzip -p` piped to `grep`", &unzip)));
}
