//! Targets in which many things resemble each other, at 100 and at 1,000, where comparing each with each would show.

use crate::corpus::in_target;
use crate::measure::{in_turns, process};
use crate::shapes::made;
use crate::{BINARY, Table};
use std::path::PathBuf;

const SIZES: [usize; 2] = [100, 1000];

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Each jar has its own version of `p.C`, and a class that calls it.
fn sharing_a_class(count: usize, version: usize) -> PathBuf {
    let jar = |at| {
        format!(
            "jar j{at}-1.{version}.jar\n class p.C\n  void all()\n  void m{at}()\n \
             class u.User{at}\n  void run()\n   call p.C: void all()\n   call p.C: void none()\n"
        )
    };
    made(&format!("sharing-{count}-{version}"), || each(count, jar), |_| ())
}

fn fat_jar(count: usize, version: usize) -> PathBuf {
    let library = |at| format!(" maven com.acme:acme-part{at}:1.{version}\n class com.acme.part{at}.Api\n");
    made(&format!("fat-{count}-{version}"), || "jar all.jar\n".to_owned() + &each(count, library), |_| ())
}

/// The two sides have the same files, in jars of other names and in the opposite order.
fn renamed_jars(count: usize, side: usize) -> PathBuf {
    let jar = |at| format!("jar side{side}n{}.jar\n class p{at}.C\n", if side == 0 { at } else { count - at });
    made(&format!("renamed-jars-{count}-{side}"), || each(count, jar), |_| ())
}

fn renamed_loaders(count: usize, side: usize) -> PathBuf {
    let jar = |at| format!("jar l{at}.jar\n class p{at}.C\n");
    // Half of the loaders keep their names.
    let loader =
        |at: usize| format!(" | [[loader]]\n | name = 's{}l{at}'\n | roots = ['l{at}.jar']\n", side * (at % 2));
    let scenario = || each(count, jar) + "file tree.toml\n | class-path = []\n" + &each(count, loader);
    made(&format!("renamed-loaders-{count}-{side}"), scenario, |_| ()).join("tree.toml")
}

pub fn all(table: &Table) {
    let jdk = in_target("needs/jdk17").display().to_string();
    // `sign` shows that the command got to the end of the target.
    let grown = |command: &str, shape: &str, make: fn(usize, usize) -> PathBuf, sign: &str| {
        let sides = if command == "compare" { 0..2 } else { 0..1 };
        let targets =
            SIZES.map(|count| Vec::from_iter(sides.clone().map(|side| make(count, side).display().to_string())));
        let run = |targets: &[String]| {
            let targets = Vec::from_iter(targets.iter().map(String::as_str));
            process(&[&[BINARY, command, "--all", "--jdk", &jdk], &targets[..]].concat(), None)
        };
        let [small, large] = in_turns([&mut || run(&targets[0]), &mut || run(&targets[1])]);
        assert!([&small, &large].iter().all(|sample| sample.output.contains(sign)), "{command} on {shape}");
        table.shape_row(command, shape, &large, Some(&small));
    };
    let (sharing, fat) = ("1,000 jars, each with another `p.C`", "a fat jar of 1,000 libraries");
    grown("inventory", sharing, sharing_a_class, "j99");
    grown("compare", sharing, sharing_a_class, "j99");
    grown("check", sharing, sharing_a_class, "p.C.none()");
    grown("inventory", fat, fat_jar, "acme-part99");
    grown("compare", fat, fat_jar, "acme-part99");
    grown("compare", "1,000 renamed jars", renamed_jars, "No difference");
    grown("compare", "1,000 loaders, half of them renamed", renamed_loaders, "s1l99");
}
