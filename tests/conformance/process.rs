//! `--pid` on real JVMs.

use crate::compare::{Tally, questions_about};
use crate::jvm::{Jvm, RELEASES, probed};
use crate::support::{Site, words};

const FILES: &str =
    "jar lib/a.jar\n  class p.Same\njar lib/b.jar\n  class p.Same\n  class p.B\njar boot.jar\n  class p.Boot\n";

#[test]
#[ignore = "needs real JDKs"]
fn a_process_gives_its_jdk_folder_and_environment() {
    let mut tally = Tally::default();
    for release in RELEASES {
        let (mut site, questions) = (Site::new(FILES), questions_about(FILES, &["app"]));
        site.set("CLASSPATH", "lib/*");
        site.set("JAVA_TOOL_OPTIONS", "-Xbootclasspath/a:boot.jar");
        let jvm = Jvm::start(&site, &probed(release, "now", "-verbose:class Main"), &questions);
        site.environment.clear();
        let target = format!("--pid {}", jvm.pid());
        tally.compare(&format!("Java {release}"), &site, &words(&target), &questions, &jvm);
        assert!(site.run("ps").out.contains(&format!("{}  Main", jvm.pid())));
        assert_eq!(Site::new("").run(&format!("which p.B {target} --json")).records()[0]["certain"], true);

        std::fs::remove_file(site.root.join("lib/a.jar")).unwrap();
        std::fs::remove_file(site.root.join("lib/b.jar")).unwrap();
        site.add("jar lib/b.jar\n  class p.B");
        let reply = site.run(&format!("which p.B {target} --json"));
        assert!(reply.err.contains("a.jar was deleted") && reply.err.contains("b.jar was replaced"), "{}", reply.err);
        assert_eq!(reply.records()[0]["certain"], false);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("running processes");
}
