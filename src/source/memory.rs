//! Files that exist only in memory, so that the demo and the lessons need no writable disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct MemoryFiles {
    /// The folder in which they appear.
    pub mount: PathBuf,
    /// Paths below the mount. A folder lists its children in this order.
    pub files: Vec<(PathBuf, Arc<Vec<u8>>)>,
}

impl MemoryFiles {
    pub(super) fn file(&self, path: &Path) -> Option<&Arc<Vec<u8>>> {
        let path = path.strip_prefix(&self.mount).ok()?;
        self.files.iter().find(|(file, _)| file == path).map(|(_, bytes)| bytes)
    }

    /// Empty where `folder` is none.
    pub(super) fn children(&self, folder: &Path) -> Vec<PathBuf> {
        let mut children = Vec::new();
        for (file, _) in &self.files {
            let file = self.mount.join(file);
            let child =
                file.strip_prefix(folder).ok().and_then(|rest| rest.iter().next()).map(|name| folder.join(name));
            children.extend(child.filter(|child| !children.contains(child)));
        }
        children
    }
}
