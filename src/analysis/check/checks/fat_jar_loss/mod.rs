//! What merging jars into one loses: the `Multi-Release` header, and all but one of the files that share a name.

pub mod indexes;
pub mod multi_release;

use crate::analysis::check::{Check, CheckContext, Example, Finding, FindingKind};
use crate::link::Role;
use crate::world::RootId;
use rayon::prelude::*;

pub static CHECK: Check = Check { kinds: &[&FAT_JAR_LOSS], run };

pub static FAT_JAR_LOSS: FindingKind = FindingKind {
    name: "fat-jar-loss",
    summary: "a fat jar has lost a header or a file that one of its libraries needs",
    meaning: "A fat jar gets a new manifest, so without `Multi-Release: true` the JVM ignores the classes in \
              `META-INF/versions`. And of files that several libraries have under one name, only one is kept unless \
              they are merged: service files, Spring's, Log4j's plugin list, `reference.conf`.",
    how_to_fix: "Have the build set the header or merge the file. The finding names the setting for Maven's Shade \
                 plugin and Gradle's Shadow plugin.",
    example: Example::Command {
        files: "jar all.jar\n class shop.Main\n  static void main(java.lang.String[])\n   \
                call static store.Files: void open()\n class store.Files\n  static void open()\n   \
                load store.Mapped\n folder META-INF/versions/17\n  class store.Mapped",
        command: "java -cp all.jar shop.Main",
    },
    ..FindingKind::DEFAULT
};

fn run(context: &CheckContext) -> Vec<Finding> {
    let world = context.world;
    let may_be_merged = |&&root: &&RootId| {
        let placed = &world.roots[root];
        let has_a_main_class = || context.main_classes().iter().any(|main| main.root == root);
        placed.root.source.is_jar()
            && !placed.root.is_platform
            && (context.roles.of_root(root) != Role::Library || has_a_main_class())
    };
    let roots: Vec<RootId> = context.links.roots.iter().filter(may_be_merged).copied().collect();
    let of_root = |root| multi_release::finding(context, root).into_iter().chain(indexes::findings(context, root));
    roots.into_par_iter().flat_map_iter(of_root).collect()
}
