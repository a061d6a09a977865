//! Applies a change to a step's files and loaders, and says what it did.

use super::grammar::Change;
use super::tree::Tree;
use super::{SandboxError, names};
use crate::lesson::{InMemoryTarget, LessonStep};
use crate::model::name::simple_name;
use crate::model::{APP, BOOTSTRAP, LoaderId, Name};
use crate::resolve::copies;
use crate::scenario::Block;
use crate::world::World;

type Said = Result<String, SandboxError>;

/// The changed target, and a sentence about the change.
pub fn apply(change: &Change, step: &LessonStep) -> Result<(InMemoryTarget, String), SandboxError> {
    let example = &step.example;
    let mut editor = Editor { step, world: &step.world, files: Block::parse(&example.scenario)?, tree: None };
    let said = match *change {
        Change::Java(java) => {
            return Ok((InMemoryTarget { java, ..example.clone() }, format!("The JVM is now Java {java}.")));
        }
        Change::Restart => return Ok((example.clone(), "A new JVM starts, with none of our classes loaded.".into())),
        Change::Loader { name, parent, is_child_first } => editor.set_loader(name, parent, is_child_first),
        Change::Jar { name, loader, is_first } => editor.add_jar(name, loader, is_first),
        Change::Class { name, is_interface, ref supertypes, ref places } => {
            editor.add_class(name, is_interface, supertypes, places)
        }
        Change::File { path, ref places } => {
            let path = names::new_resource(path)?;
            editor.add(&Name::resource(&path), &Block::text_file(&path, ""), places)
        }
        Change::Move { name, from, to, is_first } => editor.move_to(name, from, to, is_first),
        Change::Delete { name, from } => editor.delete(name, from),
    }?;
    let changed = match editor.tree {
        Some(tree) => tree.target(editor.files, example.java)?,
        None => example.with_scenario(&editor.files.to_string())?,
    };
    Ok((changed, said))
}

struct Editor<'a> {
    step: &'a LessonStep,
    /// The world before the change.
    world: &'a World,
    files: Block,
    /// `None` while only files have changed, so that the target stays what it was.
    tree: Option<Tree>,
}

impl Editor<'_> {
    fn tree(&mut self) -> Result<&mut Tree, SandboxError> {
        let tree = self.tree.take().map_or_else(|| Tree::of(self.step), Ok)?;
        Ok(self.tree.insert(tree))
    }

    fn name_of(&self, loader: LoaderId) -> String {
        self.world.loaders[loader].name.clone()
    }

    fn set_loader(&mut self, typed: &str, parent: Option<&str>, is_child_first: Option<bool>) -> Said {
        let existing = names::loader(self.world, typed).ok();
        let parent = parent.map(|parent| names::loader(self.world, parent)).transpose()?;
        let name = match (existing, parent) {
            (Some(loader), _) if loader <= APP => return Err(SandboxError::BuiltInLoader(self.name_of(loader))),
            (Some(loader), Some(parent)) if self.world.descends_from(parent, loader) => {
                return Err(SandboxError::Cycle { loader: self.name_of(loader), parent: self.name_of(parent) });
            }
            (Some(loader), _) => self.name_of(loader),
            (None, _) => names::new_word(typed)?,
        };
        let parent_name = parent.map(|parent| self.name_of(parent));
        self.tree()?.set_loader(&name, parent_name, is_child_first);

        let before = existing.map(|loader| &self.world.loaders[loader]);
        let is_child_first = is_child_first.unwrap_or(before.is_some_and(|loader| loader.policy.is_child_first()));
        let order = if is_child_first { "child-first" } else { "parent-first" };
        let parent = match parent.or(before.and_then(|loader| loader.parent)).unwrap_or(APP) {
            BOOTSTRAP => "null, which means `bootstrap`".to_owned(),
            parent => format!("`{}`", self.name_of(parent)),
        };
        let new = if existing.is_none() { "new " } else { "" };
        Ok(format!("The {new}class loader `{name}` is {order}, and its parent is {parent}."))
    }

    fn add_jar(&mut self, typed: &str, loader: &str, is_first: bool) -> Said {
        let (world, loader) = (self.world, names::loader(self.world, loader)?);
        let with_ending = format!("{}.jar", typed.trim_end_matches(".jar"));
        let existing = names::root(world, typed)?.or(names::root(world, &with_ending)?);
        let path = existing.map_or_else(|| names::new_word(&with_ending), Ok)?;
        self.files.root(&path);
        self.tree()?.add_root(&path, world, loader, is_first)?;
        let position = if is_first { "first" } else { "last" };
        Ok(format!("`{}` now has {} as its {position} entry.", self.name_of(loader), simple_name(&path)))
    }

    fn add_class(&mut self, typed: &str, is_interface: bool, supertypes: &[&str], places: &[&str]) -> Said {
        let name = names::own_name(self.world, typed)?;
        let mut header = vec![if is_interface { "interface" } else { "class" }.to_owned(), names::valid_class(&name)?];
        for &word in supertypes {
            header.push(match word {
                "extends" | "implements" => word.to_owned(),
                _ => names::valid_class(&names::any_name(self.world, word)?)?,
            });
        }
        // A class that exists is copied with its supertypes and members, unless it is declared anew.
        let original = self.holders(&name).into_iter().find_map(|root| self.files.get(&inside(&root, &name)).cloned());
        let class = original.filter(|_| supertypes.is_empty() && !is_interface);
        self.add(&name, &class.unwrap_or_else(|| Block::new(header.join(" "))), places)
    }

    fn add(&mut self, name: &Name, file: &Block, places: &[&str]) -> Said {
        let mut jars = Vec::new();
        for place in places {
            let root = self.place(place)?;
            let jar = simple_name(&root).to_owned();
            if self.files.get(&inside(&root, name)).is_some() {
                return Err(SandboxError::AlreadyInJar { name: name.to_string(), jar });
            }
            self.files.root(&root).push(file.clone());
            jars.push(jar);
        }
        Ok(format!("`{name}` is now in {}.", jars.join(" and ")))
    }

    /// The path of the jar that is meant. A loader means its first jar, and gets one if it has none.
    fn place(&mut self, typed: &str) -> Result<String, SandboxError> {
        let world = self.world;
        if let Some(path) = names::root(world, typed)? {
            return Ok(path);
        }
        let loader = names::loader(world, typed).map_err(|_| SandboxError::NoJar(typed.to_owned()))?;
        let mut roots = names::own_roots(world).filter(|(_, placed)| placed.loader == loader);
        if let Some(first) = roots.find_map(|(_, placed)| names::path_of(placed)) {
            return Ok(first);
        }
        let stem = self.name_of(loader).replace(|letter: char| !letter.is_alphanumeric(), "-");
        // The loader's name may be that of a jar which another loader has.
        let paths =
            (1..).map(|number| if number == 1 { format!("{stem}.jar") } else { format!("{stem}-{number}.jar") });
        let path = paths.into_iter().find(|path| self.files.get(path).is_none()).unwrap_or_default();
        self.tree()?.add_root(&path, world, loader, false)?;
        Ok(path)
    }

    /// The paths of the roots that contain a name, but for the JDK's.
    fn holders(&self, name: &Name) -> Vec<String> {
        let roots = copies(self.world, name.kind, &name.path).into_iter().map(|copy| &self.world.roots[copy.root]);
        let mut paths: Vec<String> = roots.filter(|placed| !placed.in_jdk).filter_map(names::path_of).collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// Takes a class or resource out of its jar. `from` is a jar or a loader, and is needed if there are copies.
    fn take(&mut self, typed: &str, from: Option<&str>) -> Result<(Name, Block, String), SandboxError> {
        let name = names::own_name(self.world, typed)?;
        let mut holders = self.holders(&name);
        if let Some(from) = from {
            let allowed = self.roots_meant_by(from)?;
            holders.retain(|path| allowed.contains(path));
        }
        let root = match (&holders[..], from) {
            ([only], _) => only,
            ([], Some(from)) => return Err(SandboxError::NotInJar { name: name.to_string(), jar: from.to_owned() }),
            ([], None) => return Err(SandboxError::NoFile(typed.to_owned())),
            ([first, ..], _) => {
                return Err(SandboxError::InSeveralJars { name: typed.to_owned(), jar: simple_name(first).to_owned() });
            }
        };
        let file = self.files.remove(&inside(root, &name)).ok_or_else(|| SandboxError::NoFile(typed.to_owned()))?;
        Ok((name, file, simple_name(root).to_owned()))
    }

    fn roots_meant_by(&self, typed: &str) -> Result<Vec<String>, SandboxError> {
        if let Some(path) = names::root(self.world, typed)? {
            return Ok(vec![path]);
        }
        let loader = names::loader(self.world, typed).map_err(|_| SandboxError::NoJar(typed.to_owned()))?;
        Ok(self.world.roots_of(loader).iter().filter_map(names::path_of).collect())
    }

    fn move_to(&mut self, typed: &str, from: Option<&str>, to: &str, is_first: bool) -> Said {
        if let Some(path) = names::root(self.world, typed)?.filter(|_| from.is_none() && !self.is_class(typed)) {
            self.tree()?.remove_root(&path);
            return self.add_jar(&path, to, is_first);
        }
        let (name, file, jar) = self.take(typed, from)?;
        Ok(format!("{} It is no longer in {jar}.", self.add(&name, &file, &[to])?))
    }

    /// Loaders and jars match in any letter case, so the class `Plugin` has to come before the loader `plugin`.
    fn is_class(&self, typed: &str) -> bool {
        names::all(self.world, false).any(|name| simple_name(&name.path) == typed)
    }

    fn delete(&mut self, typed: &str, from: Option<&str>) -> Said {
        let is_a_place = from.is_none() && !self.is_class(typed);
        if let Some(loader) = names::loader(self.world, typed).ok().filter(|_| is_a_place) {
            return self.delete_loader(loader);
        }
        if let Some(path) = names::root(self.world, typed)?.filter(|_| is_a_place) {
            self.tree()?.remove_root(&path);
            self.files.remove(&path);
            return Ok(format!("{} is deleted.", simple_name(&path)));
        }
        let (name, _, jar) = self.take(typed, from)?;
        Ok(format!("`{name}` is no longer in {jar}."))
    }

    fn delete_loader(&mut self, loader: LoaderId) -> Said {
        let name = self.name_of(loader);
        if loader <= APP {
            return Err(SandboxError::BuiltInLoader(name));
        }
        if let Some(child) = self.world.loaders.iter().find(|child| child.parent == Some(loader)) {
            return Err(SandboxError::HasChild { loader: name, child: child.name.clone() });
        }
        self.tree()?.remove_loader(&name);
        // A jar that no loader has left goes too, so that its name is free for an empty one.
        let (own, others): (Vec<_>, Vec<_>) = names::own_roots(self.world).partition(|(_, it)| it.loader == loader);
        for (_, placed) in own.iter().filter(|(_, own)| others.iter().all(|(_, it)| it.source_id != own.source_id)) {
            self.files.remove(&names::path_of(placed).unwrap_or_default());
        }
        Ok(format!("The class loader `{name}` is gone."))
    }
}

/// The path of a class or resource in the scenario.
fn inside(root: &str, name: &Name) -> String {
    format!("{root}/{}", name.file())
}
