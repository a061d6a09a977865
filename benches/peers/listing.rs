//! Why jars are listed with rawzip: each library alone, reading every name on one thread.

use crate::Table;
use crate::corpus::{Corpus, jars_in};
use crate::measure::{call, in_turns};
use std::fs::File;
use std::io::BufReader;

const BUFFER_BYTES: usize = 1 << 16;

pub fn libraries(table: &mut Table, corpus: &Corpus) {
    let jars = jars_in(&corpus.jars);
    let total = |name_bytes: &dyn Fn(File) -> usize| {
        call(|| jars.iter().map(|jar| name_bytes(File::open(jar).unwrap())).sum::<usize>().to_string())
    };
    if corpus.is_smallest() {
        let [rawzip, zip] = in_turns([&mut || total(&with_rawzip), &mut || total(&with_zip)]);
        assert_eq!(rawzip.output, zip.output, "bytes of names");
        table.row("listing alone, with rawzip", corpus, &rawzip, Some(("the zip crate", &zip)));
    }
}

fn with_rawzip(jar: File) -> usize {
    let mut buffer = vec![0; BUFFER_BYTES];
    let archive = rawzip::ZipArchive::from_file(jar, &mut buffer).unwrap();
    let mut entries = archive.entries(&mut buffer);
    std::iter::from_fn(|| entries.next_entry().unwrap().map(|entry| entry.file_path().as_ref().len())).sum()
}

fn with_zip(jar: File) -> usize {
    let archive = zip::ZipArchive::new(BufReader::with_capacity(BUFFER_BYTES, jar)).unwrap();
    archive.file_names().map(|name| name.unwrap().len()).sum()
}
