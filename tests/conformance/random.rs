//! Seeded random class paths and loader trees, over few enough names that they collide.

use crate::compare::{Tally, questions_about};
use crate::jvm::{Jvm, RELEASES, loaders_of, probed};
use crate::support::Site;
use fastrand::Rng;

const SEEDS_PER_JDK: u64 = 20;
const ROOTS: usize = 8;
const NAMES: [&str; 9] = ["a.A", "a.B", "a.C", "b.D", "b.E", "F", "org.w3c.dom.Node", "javax.sql.Extra", "java.x.G"];

fn root_name(number: usize) -> String {
    if number % 4 == 3 { format!("r{number}/") } else { format!("r{number}.jar") }
}

fn class(random: &mut Rng, at: usize, indent: &str) -> String {
    // Supertypes come from earlier names only: the rules cover cycles, and what a failed load leaves behind differs.
    let supertype = (at > 0 && random.u8(..3) == 0).then(|| format!(" extends {}", NAMES[random.usize(..at.min(6))]));
    let flaw =
        ["named x.Other", "release 17", "release 25"].get(random.usize(..25)).map(|flaw| format!("{indent}  {flaw}\n"));
    let kind = ["final class", "package-private class"].get(random.usize(..14)).unwrap_or(&"class");
    format!("{indent}{kind} {}{}\n{}", NAMES[at], supertype.unwrap_or_default(), flaw.unwrap_or_default())
}

fn some_roots(random: &mut Rng, most: usize) -> Vec<String> {
    (0..random.usize(..=most)).map(|_| root_name(random.usize(..=ROOTS))).collect()
}

fn scenario(random: &mut Rng) -> (String, Vec<String>) {
    let mut text = String::new();
    for name in (0..ROOTS).map(root_name) {
        text += &format!("{} {name}\n", if name.ends_with('/') { "folder" } else { "jar" });
        if random.u8(..3) == 0 {
            text += &format!("  manifest Class-Path: {}\n", some_roots(random, 2).join(" "));
        }
        for at in 0..NAMES.len() {
            text += &if random.u8(..10) < 3 { class(random, at, "  ") } else { String::new() };
        }
        text += if random.bool() { "  file a/data.txt\n" } else { "" };
        if random.u8(..4) == 0 {
            let at = random.usize(..6);
            text += &format!(
                "  manifest Multi-Release: true\n  folder META-INF/versions/{}\n{}",
                [9, 17, 21][random.usize(..3)],
                class(random, at, "    ")
            );
        }
    }
    let class_path = [some_roots(random, 2), vec![root_name(random.usize(..ROOTS))]].concat();
    text += &format!("file tree.toml\n  | class-path = {class_path:?}\n");
    let mut loaders = vec!["app".to_owned()];
    for name in (0..random.usize(1..5)).map(|number| format!("l{number}")) {
        let parent = loaders.get(random.usize(..=loaders.len())).map_or("bootstrap", String::as_str);
        let policy = if random.bool() { "parent-first" } else { "child-first" };
        let prefixes = if random.bool() { vec!["b.", "java."] } else { Vec::new() };
        text += &format!("  | [[loader]]\n  | name = {name:?}\n  | parent = {parent:?}\n  | policy = {policy:?}\n");
        text += &format!("  | parent-first = {prefixes:?}\n  | roots = {:?}\n", some_roots(random, 4));
        loaders.push(name);
    }
    (text, loaders)
}

#[test]
#[ignore = "needs real JDKs"]
fn random_loader_trees() {
    let mut tally = Tally::default();
    for (release, seed) in RELEASES
        .into_iter()
        .flat_map(|release| (0..SEEDS_PER_JDK).map(move |seed| (release, u64::from(release) * 1000 + seed)))
    {
        let (text, loaders) = scenario(&mut Rng::with_seed(seed));
        let site = Site::new(&text);
        let (mut questions, options) = loaders_of(&site, "tree.toml");
        questions.extend(questions_about(&text, &loaders.iter().map(String::as_str).collect::<Vec<_>>()));
        let jvm = Jvm::start(&site, &probed(release, "now", &options), &questions);
        let target = ["tree.toml".into(), "--jdk".into(), crate::jvm::jdk(release).display().to_string()];
        tally.compare(&format!("seed {seed}"), &site, &target, &questions, &jvm);
    }
    assert_eq!(tally.excused, 0, "nothing here is beyond the model");
    tally.finish(&format!("{} random trees", SEEDS_PER_JDK * 5));
}
