//! The files that unpacking would leave: of one archive, or of an image's layers, one over the other.

use super::archive::{Content, Member, MemberKind, Permissions};
use super::paths::{below, resolve_links};
use super::{Blob, Child, ChildKind, FileKind, FileSystem, Format, ReadError, Stat, limits, normalize};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// In a layer, `.wh.x` deletes what lower layers have as `x`, and `.wh..wh..opq` all that they have in its folder.
const WHITEOUT: &str = ".wh.";
const OPAQUE: &str = ".wh..opq";

type Children = BTreeMap<OsString, Node>;

#[derive(Clone)]
struct Node {
    kind: NodeKind,
    /// The last that wrote it, or anything below it.
    layer: usize,
    modified: Option<SystemTime>,
    permissions: Option<Permissions>,
}

#[derive(Clone)]
enum NodeKind {
    Folder(Children),
    File(Content),
    Link(PathBuf),
    Special,
}

pub(super) struct Tree {
    /// Where its top appears. No link and no `..` leads above it.
    mount: PathBuf,
    top: Node,
}

impl Node {
    fn folder(layer: usize) -> Self {
        Self { kind: NodeKind::Folder(Children::new()), layer, modified: None, permissions: None }
    }

    fn child_kind(&self) -> ChildKind {
        match self.kind {
            NodeKind::Folder(_) => ChildKind::Plain(FileKind::Folder),
            NodeKind::File(_) => ChildKind::Plain(FileKind::File),
            NodeKind::Special => ChildKind::Plain(FileKind::Special),
            NodeKind::Link(_) => ChildKind::Link,
        }
    }

    /// Makes it a folder if it is none, and notes that `layer` writes to it.
    fn open_for(&mut self, layer: usize) -> &mut Children {
        if !matches!(self.kind, NodeKind::Folder(_)) {
            *self = Self::folder(layer);
        }
        self.layer = layer;
        let NodeKind::Folder(children) = &mut self.kind else { unreachable!("it was just made a folder") };
        children
    }

    /// Drops what came from below `layer`, and tells whether anything is left.
    fn keep_only(&mut self, layer: usize) -> bool {
        if let NodeKind::Folder(children) = &mut self.kind {
            children.retain(|_, child| child.keep_only(layer));
        }
        self.layer == layer
    }
}

impl Tree {
    pub fn of_archive(mount: PathBuf, members: Vec<Member>) -> io::Result<Self> {
        let mut tree = Self { mount, top: Node::folder(0) };
        members.into_iter().try_for_each(|member| tree.add(member, 0))?;
        Ok(tree)
    }

    pub fn empty_image() -> Self {
        Self { mount: "/".into(), top: Node::folder(0) }
    }

    pub fn add_layer(&mut self, members: Vec<Member>, layer: usize) -> io::Result<()> {
        for member in members {
            match member.path.file_name().and_then(OsStr::to_str).and_then(|name| name.strip_prefix(WHITEOUT)) {
                Some(OPAQUE) => self.folder_for(&member.path, layer)?.retain(|_, child| child.keep_only(layer)),
                Some(name) => {
                    let folder = self.folder_for(&member.path, layer)?;
                    if folder.get_mut(OsStr::new(name)).is_some_and(|node| !node.keep_only(layer)) {
                        folder.remove(OsStr::new(name));
                    }
                }
                None => self.add(member, layer)?,
            }
        }
        Ok(())
    }

    /// Which layer wrote what is at `path`, counted from 0.
    pub fn layer_of(&self, path: &Path) -> Option<usize> {
        self.followed(path).ok().map(|node| node.layer)
    }

    pub fn permissions_of(&self, path: &Path) -> Option<Permissions> {
        self.followed(path).ok()?.permissions
    }

    fn add(&mut self, member: Member, layer: usize) -> io::Result<()> {
        let Some(name) = member.path.file_name() else { return Ok(()) };
        let kind = match member.kind {
            MemberKind::Folder => {
                let folder = self.folder_for(&member.path, layer)?;
                let node = folder.entry(name.to_owned()).or_insert_with(|| Node::folder(layer));
                node.open_for(layer);
                node.permissions = member.permissions;
                return Ok(());
            }
            MemberKind::File(content) => NodeKind::File(content),
            MemberKind::Link(target) => NodeKind::Link(target),
            MemberKind::Special => NodeKind::Special,
            MemberKind::HardLink(target) => match self.unfollowed(&normalize(&Path::new("/").join(target))) {
                Ok(Node { kind: NodeKind::Folder(_), .. }) | Err(_) => return Err(ReadError::DamagedTar.into()),
                Ok(original) => original.kind.clone(),
            },
        };
        let node = Node { kind, layer, modified: member.modified, permissions: member.permissions };
        self.folder_for(&member.path, layer)?.insert(name.to_owned(), node);
        Ok(())
    }

    /// The folder that a member goes into, made if need be.
    fn folder_for(&mut self, member: &Path, layer: usize) -> io::Result<&mut Children> {
        if member.iter().count() > limits::FOLDER_DEPTH {
            return Err(ReadError::TooDeep.into());
        }
        let path = normalize(&Path::new("/").join(member));
        let parent = path.parent().unwrap_or(&path);
        let is_plain_folder = matches!(self.node(parent), Ok(Node { kind: NodeKind::Folder(_), .. }));
        let real = if is_plain_folder { parent.to_owned() } else { self.resolve(parent)? };
        let mut folder = self.top.open_for(layer);
        for name in real.iter().skip(1) {
            folder = folder.entry(name.to_owned()).or_insert_with(|| Node::folder(layer)).open_for(layer);
        }
        Ok(folder)
    }

    /// From the tree's own `/`, and following no link.
    fn node(&self, path: &Path) -> io::Result<&Node> {
        path.iter().skip(1).try_fold(&self.top, |node, name| match &node.kind {
            NodeKind::Folder(children) => children.get(name).ok_or(ErrorKind::NotFound.into()),
            _ => Err(ErrorKind::NotADirectory.into()),
        })
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let real = resolve_links(path, |path| match self.node(path) {
            Ok(Node { kind: NodeKind::Link(target), .. }) => Some(target.clone()),
            _ => None,
        })?;
        if real.iter().count() > limits::FOLDER_DEPTH { Err(ReadError::TooDeep.into()) } else { Ok(real) }
    }

    /// Follows the links on the way to it, but not one at `path` itself.
    fn unfollowed(&self, path: &Path) -> io::Result<&Node> {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.node(&self.resolve(folder)?.join(name)),
            _ => self.node(&self.resolve(path)?),
        }
    }

    fn inside(&self, path: &Path) -> PathBuf {
        Path::new("/").join(path.strip_prefix(&self.mount).unwrap_or(path))
    }

    fn followed(&self, path: &Path) -> io::Result<&Node> {
        self.node(&self.resolve(&self.inside(path))?)
    }
}

impl FileSystem for Tree {
    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let node = self.followed(path)?;
        match node.child_kind() {
            ChildKind::Plain(kind) => Ok(Stat { kind, modified: node.modified }),
            ChildKind::Link => Err(ReadError::LinkLoop.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Child>> {
        let NodeKind::Folder(children) = &self.followed(folder)?.kind else {
            return Err(ErrorKind::NotADirectory.into());
        };
        Ok(children.iter().map(|(name, node)| Child { name: name.clone(), kind: node.child_kind() }).collect())
    }

    fn open(&self, path: &Path) -> io::Result<Blob> {
        match &self.followed(path)?.kind {
            NodeKind::File(content) => content.open(),
            _ => Err(ReadError::IsSpecial.into()),
        }
    }

    fn magic(&self, path: &Path) -> io::Result<Format> {
        match &self.followed(path)?.kind {
            NodeKind::File(Content::Plain(_, format)) => Ok(*format),
            _ => self.open(path)?.magic_at(0),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalize(&below(&self.mount, &self.resolve(&self.inside(path))?)))
    }

    fn own_kind(&self, path: &Path) -> io::Result<ChildKind> {
        self.unfollowed(&self.inside(path)).map(Node::child_kind)
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        match &self.unfollowed(&self.inside(link))?.kind {
            NodeKind::Link(target) if target.is_absolute() => Ok(below(&self.mount, target)),
            NodeKind::Link(target) => Ok(target.clone()),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn knows_order(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a/b` is a file, `a/` a folder, `a -> b` a link and `a = b` a hard link.
    fn member(line: &str) -> Member {
        let (path, kind) = match line.split(' ').collect::<Vec<_>>()[..] {
            [path, "->", target] => (path, MemberKind::Link(target.into())),
            [path, "=", target] => (path, MemberKind::HardLink(target.into())),
            _ if line.ends_with('/') => (line, MemberKind::Folder),
            _ => (line, MemberKind::File(Content::Unsupported)),
        };
        Member { path: path.into(), kind, modified: None, permissions: None }
    }

    fn files_below(tree: &Tree, folder: &Path) -> Vec<String> {
        let of_child = |child: Child| {
            let path = folder.join(child.name);
            match child.kind {
                ChildKind::Plain(FileKind::Folder) => files_below(tree, &path),
                ChildKind::Plain(_) => {
                    vec![format!("{}@{}", crate::model::PathText::text(&*path), tree.layer_of(&path).unwrap())]
                }
                ChildKind::Link => Vec::new(),
            }
        };
        tree.list(folder).unwrap().into_iter().flat_map(of_child).collect()
    }

    #[test]
    fn layers_add_up_as_a_container_runtime_unpacks_them() {
        for (lower, upper, expected, why) in [
            ("./a/x, a/y", "a/x", "/a/x@1 /a/y@0", "a later file replaces an earlier one"),
            ("a/x, a/y", "a/.wh.x", "/a/y@0", "a whiteout deletes a file"),
            ("a/x, b", ".wh.a", "/b@0", "or a whole folder"),
            ("a/x", "a/y, .wh.a", "/a/y@1", "but nothing of its own layer"),
            ("a/x, a/b/y", "a/b/z, a/.wh..wh..opq", "/a/b/z@1", "an opaque folder hides all from below, in any order"),
            ("a/x", "a/", "/a/x@0", "folders merge"),
            ("a/x", "a", "/a@1", "a file replaces a folder"),
            ("usr/lib/x, lib -> usr/lib", "lib/y", "/usr/lib/x@0 /usr/lib/y@1", "a member goes through a link"),
            ("b/x, a -> b", "a/, a/.wh..wh..opq, a/y", "/a/y@1 /b/x@0", "a folder replaces a link, not its target"),
            ("a/x", "y = a/x, a/.wh.x", "/y@1", "a hard link outlives its first name"),
            ("up -> ../../..", "../../x, up/y, /z", "/x@1 /y@1 /z@1", "nothing leaves the image"),
        ] {
            let mut tree = Tree::empty_image();
            for (layer, members) in [lower, upper].into_iter().enumerate() {
                tree.add_layer(members.split(", ").map(member).collect(), layer).unwrap();
            }
            assert_eq!(files_below(&tree, Path::new("/")).join(" "), expected, "{why}");
        }
    }
}
