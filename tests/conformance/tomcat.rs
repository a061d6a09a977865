//! A real Tomcat 10 with no connector, started by its own script on a private base.

use crate::compare::{Tally, questions_about};
use crate::jvm::{Jvm, Question, agent, jdk};
use crate::support::{Site, words};
use std::path::Path;

const HOME: &str = "/usr/share/tomcat10";

/// On the base in the folder `base`.
pub fn start(site: &mut Site, base: &str, questions: &[Question]) -> Jvm {
    assert!(Path::new(HOME).exists(), "{HOME} is missing; .ci/needs installs it");
    site.write(&format!("{base}/conf/web.xml"), "<web-app metadata-complete=\"true\"/>");
    for (name, value) in [("PATH", "/usr/bin:/bin"), ("CATALINA_HOME", HOME), ("CATALINA_OPTS", &agent("tomcat"))] {
        site.set(name, value);
    }
    site.set("CATALINA_BASE", site.root.join(base));
    site.set("JAVA_HOME", jdk(17));
    Jvm::of(site, site.command(format!("{HOME}/bin/catalina.sh")).arg("run"), questions)
}

/// A root of this name, with a class of its own and a copy of everything that is fought over.
fn contender(kind: &str, path: &str, own: &str) -> String {
    let shared = "class p.Same\n class org.apache.tomcat.Filtered\n class org.apache.tomcat.jdbc.Exempt\n file same.txt\n file jakarta/servlet/filtered.txt";
    format!("{kind} {path}\n class own.{own}\n {shared}\n")
}

fn webapp(kind: &str, path: &str, more: &str) -> String {
    let jars =
        ["zeta", "alpha", "mid"].map(|name| contender("jar", &format!("WEB-INF/lib/{name}.jar"), "Lib")).concat();
    let inside = format!("folder WEB-INF/classes\n class own.Classes\n file same.txt\n{jars}{more}");
    format!("{kind} {path}\n{}", inside.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn scenario() -> String {
    let odd = "jar WEB-INF/lib/odd.jar\n manifest Class-Path: ../named.jar\n manifest Multi-Release: true\n interface jakarta.servlet.Filter\n \
        class jakarta.servlet.Extra\n class jakarta.servlet.jsp.jstl.Exempt\n interface org.w3c.dom.Node\n class org.w3c.dom.Extra\n \
        class com.sun.tools.javac.Main\n class java.foo.Stray\n class own.System\n folder META-INF/versions/11\n  class own.Versioned\n\
        jar WEB-INF/named.jar\n class own.Named\njar WEB-INF/lib/UPPER.JAR\n class own.Upper\n";
    let context = |xml: &str| format!("file META-INF/context.xml\n | {xml}\n");
    let set = |kind: &str, class: &str, base: &str, mount: &str| {
        format!(
            "<{kind}Resources className='org.apache.catalina.webresources.{class}ResourceSet' base='${{catalina.base}}/{base}' webAppMount='/WEB-INF/{mount}'/>"
        )
    };
    let sets = [
        set("Post", "Dir", "post", "lib"),
        set("Jar", "Jar", "mounted.jar", "classes"),
        set("Pre", "Dir", "pre", "classes"),
        set("Pre", "File", "pinned/mid.jar", "lib/mid.jar"),
        set("Pre", "File", "single.jar", "lib/single.jar"),
    ];
    let parts = [
        include_str!("tomcat.txt").to_owned(),
        contender("jar", "base/lib/common.jar", "Common"),
        contender("jar", "base/server/server.jar", "Server"),
        contender("jar", "base/shared/one.jar", "Shared"),
        contender("jar", "base/shared/TWO.JAR", "Shared"),
        contender("folder", "base/shared classes", "SharedFolder"),
        contender("jar", "base/url.jar", "Url"),
        contender("folder", "base/pre", "Pre"),
        contender("jar", "base/post/post.jar", "Post"),
        contender("jar", "base/mounted.jar", "Mounted"),
        contender("jar", "base/pinned/mid.jar", "Pinned"),
        contender("jar", "base/single.jar", "Single"),
        webapp("folder", "base/webapps/ROOT", odd),
        webapp("folder", "base/webapps/a#b##2", ""),
        webapp("folder", "base/webapps/delegate", &(context("<Context><Loader delegate='true'/></Context>") + odd)),
        webapp("folder", "base/webapps/privileged", &context("<Context privileged='true'/>")),
        webapp(
            "folder",
            "base/webapps/sets",
            &context(&format!("<Context><Resources>{}</Resources></Context>", sets.concat())),
        ),
        webapp("folder", "base/webapps/linking", &context("<Context><Resources allowLinking='true'/></Context>")),
        webapp("folder", "base/webapps/overridden", &context("<Context><Loader delegate='true'/></Context>")),
        webapp("folder", "base/webapps/ignored", ""),
        webapp("folder", "base/elsewhere", ""),
        webapp("folder", "base/in-server-xml", ""),
        webapp("jar", "base/webapps/unpacked.war", ""),
        webapp("jar", "base/webapps/packed.war", &(context("<Context unpackWAR='false'/>") + odd)),
        "folder base/webapps/broken\n file WEB-INF/lib/empty.jar\n".to_owned(),
    ];
    parts.concat()
}

#[test]
#[ignore = "needs Tomcat 10 and JDK 17"]
fn every_loader_of_a_tomcat_agrees() {
    let text = scenario();
    let mut site = Site::new(&text);
    site.add("jar linked.jar\n class own.Linked");
    ["ROOT", "linking"]
        .iter()
        .for_each(|webapp| site.link(&format!("base/webapps/{webapp}/WEB-INF/lib/link.jar"), "linked.jar"));
    let webapps = "/ /a/b##2 /delegate /privileged /sets /linking /overridden /outside /listed /unpacked /packed";
    let webapps: Vec<String> = webapps.split(' ').map(|path| format!("webapp:{path}")).collect();
    let loaders: Vec<&str> =
        ["app", "common", "server", "shared"].into_iter().chain(webapps.iter().map(String::as_str)).collect();
    let mut questions = questions_about(
        &(text + "ask own.Linked\nask org.apache.catalina.Context\nask org.apache.juli.logging.Log"),
        &loaders,
    );
    // Tomcat gives the first folder mounted there as the source of everything in WEB-INF/classes.
    questions.retain(|asked| *asked != Question::new("class", "webapp:/sets", "own.Classes"));
    questions.extend(["webapp:/ignored", "webapp:/broken"].map(|from| Question::new("class", from, "p.Same")));

    site.set("CATALINA_HOME", HOME);
    let before = site.run("which p.Same base --json --from webapp:/unpacked").records();
    assert_eq!(before[0]["certain"], false, "a WAR's order is unknown until it is unpacked");

    let mut jvm = start(&mut site, "base", &questions);
    assert_eq!(jvm.answers.split_off(questions.len() - 2), ["no such loader"; 2], "{}", jvm.log);
    questions.truncate(questions.len() - 2);
    assert!(site.run("tree base --from webapp:/ignored").err.contains("no loader is named"));
    assert!(site.run("check base --from webapp:/broken").out.contains("Tomcat does not start a webapp"));
    for started in ["webapp:/", "webapp:/sets"] {
        assert!(!site.run(&format!("check base --from {started}")).out.contains("Tomcat does not start"), "{started}");
    }
    let mut tally = Tally::default();
    for target in ["base".to_owned(), format!("--pid {}", jvm.pid())] {
        tally.compare(&target, &site, &words(&target), &questions, &jvm);
    }
    assert_eq!(tally.excused, 0);
    tally.finish("Tomcat");
}
