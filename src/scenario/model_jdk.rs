//! A JDK of a few dozen classes, laid out like a real one, for machines that have no Java.

use super::{File, archive, build};
use crate::source::image::{BASE, EXTENSION, MAGIC, MODULE, OFFSET, PARENT, SIZE, VERSION};

pub const MODEL_RELEASES: [u16; 5] = [8, 11, 17, 21, 25];

const CLASSES: &str = include_str!("../../assets/model-jdk.txt");
const EXTENSION_ON_8: &str = "jdk.crypto.ec";
const ONLY_ON_8: &str = "java.xml.bind";

/// True if the model has the class `a/b/C`, and so knows which releases and which loader have it.
pub fn is_modelled(class: &str) -> bool {
    let declared =
        |line: &'static str| line.split(' ').skip_while(|word| !["class", "interface"].contains(word)).nth(1);
    CLASSES.lines().filter_map(declared).any(|name| name.replace('.', "/") == class)
}

/// The files of the model JDK for a release, in the folder `jdk-RELEASE`.
pub fn model_jdk(release: u16) -> Vec<File> {
    let classes = build(CLASSES).expect("the model JDK is a valid scenario");
    let by_module: Vec<(&str, &str, &[u8])> = classes
        .iter()
        .filter_map(|file| file.path.split_once('/').map(|(module, path)| (module, path, &*file.bytes)))
        .collect();
    let file = |path: &str, bytes: Vec<u8>| File::new(format!("jdk-{release}/{path}"), bytes);
    let mut files = vec![file("release", format!("JAVA_VERSION=\"{release}\"\n").into())];
    if release == 8 {
        for (path, is_extension) in [("lib/rt.jar", false), ("lib/ext/sunec.jar", true)] {
            let entries = by_module.iter().filter(|(module, path, _)| {
                (*module == EXTENSION_ON_8) == is_extension && *path != "module-info.class"
            });
            let entries: Vec<File> = entries.map(|&(_, path, bytes)| File::new(path, bytes)).collect();
            files.push(file(path, archive(&entries).expect("no name is repeated")));
        }
    } else {
        files.push(file("lib/modules", image(by_module.into_iter().filter(|(module, ..)| *module != ONLY_ON_8))));
    }
    files
}

/// A `lib/modules` image of these files. Its hash table is left empty, since only a JVM reads that.
fn image<'a>(files: impl Iterator<Item = (&'a str, &'a str, &'a [u8])>) -> Vec<u8> {
    let (mut offsets, mut locations, mut data) = (Vec::new(), Vec::new(), Vec::new());
    let mut strings = vec![0];
    let mut known = std::collections::HashMap::new();
    for (module, path, bytes) in files {
        let (parent, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (base, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let mut string = |text: &'a str| {
            *known.entry(text).or_insert_with(|| {
                strings.extend(text.bytes().chain([0]));
                strings.len() - text.len() - 1
            })
        };
        let names = [(MODULE, module), (PARENT, parent), (BASE, base), (EXTENSION, extension)];
        offsets.extend((locations.len() as u32).to_le_bytes());
        for (kind, value) in names
            .map(|(kind, text)| (kind, string(text)))
            .into_iter()
            .chain([(OFFSET, data.len()), (SIZE, bytes.len())])
        {
            locations.push((kind << 3 | 3) as u8);
            locations.extend((value as u32).to_be_bytes());
        }
        locations.push(0);
        data.extend(bytes);
    }
    let count = offsets.len() as u32 / 4;
    let header = [MAGIC, VERSION, 0, count, count, locations.len() as u32, strings.len() as u32];
    [header.map(u32::to_le_bytes).concat(), vec![0; offsets.len()], offsets, locations, strings, data].concat()
}
