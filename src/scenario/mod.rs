//! Turns a short text into real jars, folders and class files. The demo, the lessons and the tests
//! all describe their files this way; `docs/lessons.md` has the format.
//!
//! The classes run on a real JVM, so the conformance suite can compare classwalk's answers with the JVM's.

mod class;
mod code;
mod edit;
mod error;
mod model_jdk;
mod module;
mod outline;
mod pool;

pub use edit::Block;
pub use error::{Expected, ScenarioError};
pub use model_jdk::{MODEL_RELEASES, is_modelled, model_jdk};

use crate::files::MemoryFiles;
use outline::Node;
use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use zip::CompressionMethod::{Deflated, Stored};

pub struct File {
    pub path: String,
    pub bytes: Vec<u8>,
    /// True if it is left uncompressed inside a jar.
    stored: bool,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), stored: false }
    }
}

/// The files that the text describes, in its order.
pub fn build(text: &str) -> Result<Vec<File>, ScenarioError> {
    files_of(&outline::parse(text)?)
}

pub fn in_memory(mount: &str, files: Vec<File>) -> MemoryFiles {
    let files = files.into_iter().map(|file| (PathBuf::from(file.path), file.bytes.into())).collect();
    MemoryFiles { mount: mount.into(), files }
}

fn files_of(nodes: &[Node]) -> Result<Vec<File>, ScenarioError> {
    let mut files = Vec::new();
    let mut manifest = String::new();
    for node in nodes {
        match node.split() {
            ("manifest", header) => {
                manifest += &format!("{}{header}\r\n", if header.starts_with("Name:") { "\r\n" } else { "" })
            }
            ("file", path) => files.push(File::new(relative(node, path)?, node.quoted_text()?)),
            ("folder", path) => {
                let path = relative(node, path)?.trim_end_matches('/');
                let inside = files_of(&node.children)?.into_iter();
                files.extend(inside.map(|file| File { path: format!("{path}/{}", file.path), ..file }));
            }
            ("jar", rest) => {
                let path = rest.strip_suffix(" compressed");
                let bytes = archive(&files_of(&node.children)?)
                    .map_err(|error| node.error(Expected::Archivable(error.to_string())))?;
                files.push(File { path: relative(node, path.unwrap_or(rest))?.into(), bytes, stored: path.is_none() });
            }
            ("maven", coordinates) => files.push(maven_metadata(node, coordinates)?),
            ("module", name) => files.push(File::new("module-info.class", module::compile(name, &node.children)?)),
            _ => files.push(class::compile(node)?),
        }
    }
    if !manifest.is_empty() {
        files.insert(0, File::new("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\r\n{manifest}\r\n")));
    }
    Ok(files)
}

fn relative<'a>(node: &Node, path: &'a str) -> Result<&'a str, ScenarioError> {
    let escapes = path.is_empty() || path.starts_with('/') || path.split('/').any(|part| part == "..");
    if escapes { Err(node.error(Expected::RelativePath)) } else { Ok(path) }
}

fn maven_metadata(node: &Node, coordinates: &str) -> Result<File, ScenarioError> {
    let [group, name, version] = coordinates.split(':').collect::<Vec<_>>()[..] else {
        return Err(node.error(Expected::Coordinates));
    };
    let text = format!("groupId={group}\nartifactId={name}\nversion={version}\n");
    Ok(File::new(format!("META-INF/maven/{group}/{name}/pom.properties"), text))
}

/// A jar of these files, with an entry for each folder, as the `jar` tool writes it.
pub fn archive(files: &[File]) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let mut folders = HashSet::new();
    for file in files {
        for (end, _) in file.path.match_indices('/').filter(|&(end, _)| folders.insert(&file.path[..end])) {
            writer.add_directory(&file.path[..end], options)?;
        }
        writer.start_file(&file.path, options.compression_method(if file.stored { Stored } else { Deflated }))?;
        writer.write_all(&file.bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
