//! Since 4.26, a class that `protoc` generates refuses a runtime that is older than that `protoc`.

use super::Scope;
use super::stamps::Stamping;
use crate::model::Version;
use crate::model::frameworks::calls::PROTOBUF_VERSION_CLASS;
use crate::model::name::package_of;
use crate::world::{Item, RootId, World};
use foldhash::HashMap;
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// A level has three digits for each of the minor and patch numbers.
const STEP: u32 = 1000;

#[derive(Debug)]
pub struct GeneratedCode;

fn level(major: u32, minor: u32, patch: u32) -> Option<u32> {
    [major, minor, patch].iter().all(|&number| number < STEP).then(|| (major * STEP + minor) * STEP + patch)
}

/// The version that the class's static initializer passes to the runtime, or that the runtime gives as its own.
fn level_in(world: &World, class: Item) -> Option<u32> {
    let details = world.facts(class).details(class.entry, world.class(class).ok()?.initializer()?);
    let [major, minor, patch] = details.checked_version[..] else { return None };
    level(major.into(), minor.into(), patch.into())
}

impl Stamping for GeneratedCode {
    fn marker_class(&self) -> &'static str {
        PROTOBUF_VERSION_CLASS
    }

    fn accepted_by(&self, world: &World, marker: Item) -> Option<RangeInclusive<u32>> {
        let by_name = || {
            let artifact = &world.identity(marker.root).artifact;
            let version = artifact.version.as_deref().filter(|_| artifact.name.starts_with("protobuf-java"))?;
            let (major, minor, patch) = Version::parse(version).major_minor_patch();
            level(major, minor, patch)
        };
        level_in(world, marker).or_else(by_name).map(|own| 0..=own)
    }

    /// Every message has an `OrBuilder` interface. One run of `protoc` generates a package, so one message tells for all.
    fn suspects(&self, scope: Scope, accepted: &RangeInclusive<u32>) -> Vec<Item> {
        let world = scope.world;
        let in_root = |root: RootId| {
            let files = world.roots[root].listing.iter().flat_map(|listing| listing.ids().map(|id| listing.name(id)));
            let messages = files.filter_map(|file| scope.class(file.strip_suffix("OrBuilder.class")?));
            let mut is_rejected = HashMap::default();
            messages.filter(move |&message| {
                let of_this_one = || self.stamp_of(scope, message).is_some_and(|(level, _)| !accepted.contains(&level));
                message.root == root
                    && *is_rejected.entry(package_of(world.class_name(message))).or_insert_with(of_this_one)
            })
        };
        world.application_roots(&[scope.from]).into_par_iter().flat_map_iter(in_root).collect()
    }

    fn stamp_of(&self, scope: Scope, class: Item) -> Option<(u32, String)> {
        // Relocated code has a runtime of its own.
        scope.world.code(class).references().find(|used| used.owner().as_str() == self.marker_class())?;
        let level = level_in(scope.world, class)?;
        Some((level, format!("{}.{}.{}", level / STEP / STEP, level / STEP % STEP, level % STEP)))
    }

    fn title(&self, release: &str) -> String {
        format!("The Protobuf runtime is older than code that was generated for {release}")
    }
}
