//! One case for each rule of the launcher and the JDK's loaders, on every release that has it.
//!
//! The cases are in `rules.txt`. After `==` and a title, a case is a scenario with these extra lines:
//! `java OPTIONS` (each is run), `on FIRST-LAST`, `env NAME=VALUE`, `link PATH TO`, `damage PATH HOW`,
//! `ask CLASS`, `list RESOURCE`, and `unmodelled` where the answers have to be marked uncertain.

use crate::compare::{Tally, as_target, questions_about};
use crate::jvm::{Jvm, RELEASES, probed};
use crate::support::Site;

const DIRECTIVES: [&str; 11] =
    ["java", "on", "env", "link", "damage", "ask", "list", "unmodelled", "expect", "run", "fixed"];

pub struct Case<'a> {
    pub title: &'a str,
    pub text: &'a str,
}

pub fn cases(text: &str) -> impl Iterator<Item = Case<'_>> {
    text.split("== ").skip(1).map(|case| case.split_once('\n').unwrap()).map(|(title, text)| Case { title, text })
}

impl<'a> Case<'a> {
    pub fn all(&self, directive: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.lines().filter_map(move |line| {
            line.strip_prefix(directive).filter(|rest| rest.is_empty() || rest.starts_with(' ')).map(str::trim)
        })
    }

    pub fn releases(&self) -> impl Iterator<Item = u16> {
        let (first, last) = self.all("on").next().unwrap_or("8-99").split_once('-').unwrap();
        let range = first.parse().unwrap()..=last.parse().unwrap();
        RELEASES.into_iter().filter(move |release| range.contains(release))
    }

    pub fn site(&self) -> Site {
        let is_scenario = |line: &&str| !DIRECTIVES.contains(&line.split(' ').next().unwrap());
        let mut site = Site::new(&self.text.lines().filter(is_scenario).collect::<Vec<_>>().join("\n"));
        self.all("env").for_each(|pair| site.set(pair.split_once('=').unwrap().0, pair.split_once('=').unwrap().1));
        self.all("link").for_each(|pair| site.link(pair.split_once(' ').unwrap().0, pair.split_once(' ').unwrap().1));
        for (path, how) in self.all("damage").map(|pair| pair.split_once(' ').unwrap()) {
            if how.starts_with("sign") {
                crate::errors::sign(&site, path, how)
            } else {
                site.rewrite(path, |bytes| damage(bytes, how))
            }
        }
        site
    }
}

fn damage(bytes: &mut Vec<u8>, how: &str) {
    let last_entry = memchr::memmem::rfind(bytes, b"PK\x01\x02").unwrap_or(0);
    match how.split(' ').collect::<Vec<_>>()[..] {
        ["cut"] => bytes.truncate(bytes.len() / 2),
        ["script"] => drop(bytes.splice(0..0, *b"#!/bin/sh\nexec java -jar \"$0\"\n")),
        ["junk"] => bytes.extend(b"trailing junk"),
        ["encrypt"] => bytes[last_entry + 8] |= 1,
        ["method"] => bytes[last_entry + 10] = 12,
        ["crc"] => bytes[last_entry + 16] ^= 1,
        ["bad-name"] => bytes[last_entry + 46] = 0xFF,
        ["rename", old, new] => {
            let places: Vec<usize> = memchr::memmem::find_iter(bytes, old).collect();
            places.into_iter().for_each(|at| bytes[at..at + old.len()].copy_from_slice(new.as_bytes()));
        }
        ["manifest", ..] => {
            let manifest =
                how["manifest ".len()..].replace("\\n", "\n").replace("\\r", "\r").replace("BOM", "\u{feff}");
            let mut writer = zip::ZipWriter::new_append(std::io::Cursor::new(&mut *bytes)).unwrap();
            writer.start_file("META-INF/MANIFEST.MF", zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut writer, manifest.as_bytes()).unwrap();
            writer.finish().unwrap();
        }
        _ => panic!("no such damage: {how}"),
    }
}

#[test]
#[ignore = "needs real JDKs"]
fn each_rule_holds_on_each_jdk() {
    let mut tally = Tally::default();
    for case in cases(include_str!("rules.txt")) {
        let (site, questions, excused) = (case.site(), questions_about(case.text, &["app"]), tally.excused);
        for (release, options) in
            case.releases().flat_map(|release| case.all("java").map(move |options| (release, options)))
        {
            let command = probed(release, "now", &format!("-verbose:class {options}"));
            let (title, jvm) =
                (format!("{} (Java {release}: {options})", case.title), Jvm::start(&site, &command, &questions));
            let before = tally.excused;
            tally.compare(&title, &site, &as_target(&command), &questions, &jvm);
            if tally.excused == before {
                let verified =
                    site.run_words(&[vec!["verify".into(), "-".into()], as_target(&command)].concat(), &jvm.log);
                tally.expect(verified.status == 0, || {
                    format!("{title}: verify disagrees\n{}{}", verified.out, verified.err)
                });
            }
        }
        let is_unmodelled = case.all("unmodelled").next().is_some();
        tally.expect(is_unmodelled == (tally.excused > excused), || {
            format!("{}: `unmodelled` is {is_unmodelled}", case.title)
        });
    }
    tally.finish(&format!("{} rule cases", cases(include_str!("rules.txt")).count()));
}
