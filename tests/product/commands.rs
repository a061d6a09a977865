//! The command line's contract: fields, exit statuses and ways to write a name.

use crate::assert_has;
use crate::support::{BINARY, Site, words};
use serde_json::{Value, json};

const TWO_VERSIONS: &str = "
jar old.jar
  class a.Lib
    static void old()
  class a.Same
  class a.Rebuilt
    build one
  class a.Lib$Inner
  file log4j2.xml
    | <old/>
  file META-INF/LICENSE
    | one
jar new.jar
  class a.Lib
    static void fresh()
  class a.Same
  class a.Rebuilt
    build two
  file log4j2.xml
    | <new/>
  file META-INF/LICENSE
    | two
";

fn site() -> Site {
    Site::new(TWO_VERSIONS).on_model(17)
}

#[test]
fn each_command_writes_the_fields_that_scripts_rely_on() {
    let site = Site::new("");
    site.write("error.log", "java.lang.NoSuchMethodError: org.example.money.Money.round(JI)Lorg/example/money/Money;");
    site.write("load.log", "[Loaded com.example.shop.Main from file:/elsewhere.jar]");
    for (command, fields) in [
        ("tree", "name parent policy roots"),
        ("find Money", "name loader root copies"),
        ("which java.lang.System", "name kind from outcome loader root entry error certain steps shadowed"),
        ("dups", "from roots severity order_sensitive classes resources"),
        ("diff logging.properties", "name winner root relation only_in_winner only_in_shadowed changed"),
        ("check", "kind severity from subject roots message fix"),
        ("explain error.log", "error subject cause roots message fix"),
        ("verify load.log", "name logged predicted"),
        ("learn --list", "name title"),
    ] {
        let records = site.run(&format!("{command} --json --demo")).records();
        let written: Vec<&str> = records[0].as_object().unwrap().keys().map(String::as_str).collect();
        assert!(written.join(" ").starts_with(fields), "{command}: {written:?}");
    }
}

#[test]
fn the_exit_status_tells_yes_from_no_from_no_answer() {
    let site = site();
    site.write("quiet.log", "all is well");
    for (command, status) in [
        ("which a.Lib old.jar", 0),
        ("which a.Absent old.jar", 1),
        ("find zzzzzz old.jar", 1),
        ("diff a.Absent old.jar", 0),
        ("dups --demo", 0),
        ("check --demo", 1),
        ("check --demo --fail-on never", 0),
        ("check --demo --without money-1.4.jar", 0),
        ("check --demo --without money-1.4.jar --fail-on warning", 1),
        ("explain quiet.log old.jar", 1),
        ("verify quiet.log old.jar", 2),
        ("explain absent.log old.jar", 2),
        ("tree absent.jar", 2),
        ("tree --cp absent.jar", 2),
        ("tree old.jar absent.jar", 0),
        ("tree old.jar --from nobody", 2),
        ("tree old.jar --without nothing.jar", 2),
        ("tree old.jar --jdk nowhere", 2),
        ("tree old.jar --demo", 2),
        ("tree --no-such-option", 2),
    ] {
        let reply = site.run(command);
        assert_eq!(reply.status, status, "{command}: {}", reply.err);
    }
}

#[test]
fn a_name_may_be_written_in_any_usual_way() {
    let site = site();
    for (typed, name, kind) in [
        ("a.Lib", "a.Lib", "class"),
        ("a/Lib", "a.Lib", "class"),
        ("a/Lib.class", "a.Lib", "class"),
        ("La/Lib;", "a.Lib", "class"),
        ("a.Lib$Inner", "a.Lib$Inner", "class"),
        ("a.Lib.Inner", "a.Lib$Inner", "class"),
        ("log4j2.xml", "log4j2.xml", "resource"),
        ("absent.properties", "absent.properties", "resource"),
        ("META-INF/services/x.Y", "META-INF/services/x.Y", "resource"),
    ] {
        let record = &site.run_words(&["which", typed, "old.jar", "--json"], "").records()[0];
        assert_eq!((&record["name"], &record["kind"]), (&json!(name), &json!(kind)), "{typed}");
    }
    assert_eq!(site.run("which a/Lib.class --resource old.jar --json").records()[0]["kind"], "resource");
}

#[test]
fn names_on_stdin_are_answered_in_their_order() {
    let reply = site().run_words(&words("which - old.jar --json"), "\u{feff}a.Same\r\n\r\na.Absent\r\n  a.Lib \r\n");
    let outcomes: Vec<Value> =
        reply.records().iter().map(|record| json!([record["name"], record["outcome"]])).collect();
    assert_eq!(outcomes, [json!(["a.Same", "found"]), json!(["a.Absent", "not-found"]), json!(["a.Lib", "found"])]);
    assert_eq!(reply.status, 1);
}

#[test]
fn each_way_to_give_a_class_path_gives_its_order() {
    let mut site = site();
    let path = std::env::join_paths(["new.jar", "old.jar"]).unwrap().into_string().unwrap();
    site.write("path.txt", format!("{path}\r\n"));
    site.write("tree.toml", "class-path = ['new.jar', 'old.jar']");
    site.set("CLASSPATH", &path);
    let given = [format!("--cp '{path}'"), format!("-classpath '{path}'"), format!("-- java -cp '{path}' Main")];
    let others = [
        "",
        "new.jar old.jar",
        "--cp @path.txt",
        "tree.toml",
        "old.jar new.jar --first new.jar",
        "old.jar new.jar --without old.jar",
    ];
    for target in given.iter().map(String::as_str).chain(others) {
        assert_eq!(
            site.short(&site.run(&format!("which a.Lib --json {target}")).records()[0]["root"]),
            "new.jar",
            "{target}"
        );
    }
}

#[test]
fn duplicates_are_graded_and_paperwork_is_left_out() {
    let groups = site().run("dups old.jar new.jar --json").records();
    let classes = groups[0]["classes"].as_array().unwrap().iter();
    let graded: Vec<_> = classes.map(|class| ["name", "relation", "code"].map(|field| &class[field])).collect();
    assert_eq!(groups.len(), 1);
    assert_eq!(
        graded,
        [["a.Lib", "api", "differs"], ["a.Rebuilt", "differs", "same"], ["a.Same", "identical", "same"]]
    );
    assert_eq!(groups[0]["resources"], json!([{ "name": "log4j2.xml", "relation": "differs" }]));
    assert_eq!((&groups[0]["severity"], &groups[0]["order_sensitive"]), (&json!("risky"), &json!(false)));
}

#[test]
fn a_diff_is_in_java_syntax_or_by_lines() {
    let site = site();
    assert_has(
        &site.run("diff a.Lib old.jar new.jar").out,
        &["- public static void old()", "+ public static void fresh()"],
    );
    assert_has(&site.run("diff log4j2.xml old.jar new.jar").out, &["- <old/>", "+ <new/>"]);
}

#[test]
fn search_puts_the_whole_name_and_the_humps_first() {
    let site = Site::new(
        "jar a.jar\n class x.ObjectMapperHolder\n class x.ObjectMapper\n class x.MyObjectMapper\n class obj.map.Other\n class y.x.ObjectMapper",
    );
    for (query, first) in [
        ("ObjMap", "x.ObjectMapper"),
        ("y.x.ObjectMapper", "y.x.ObjectMapper"),
        ("OMH", "x.ObjectMapperHolder"),
        ("omOther", "obj.map.Other"),
    ] {
        assert_eq!(site.run(&format!("find {query} a.jar --json")).records()[0]["name"], first, "{query}");
    }
    assert_eq!(site.run("find Obj a.jar --json --limit 2").records().len(), 2);
}

#[test]
fn a_miss_says_what_is_near() {
    let site = Site::new(
        "jar lib/a.jar\n class org.w3c.dom.Extra\n class jakarta.mail.Session\n class shaded.com.acme.Tool\n class com.acme.Spelling\n \
         jar inner.jar\n  class com.acme.Nested\njar lib/b.zip\n class com.acme.Zipped\njar mods/m.jar\n class m.Unresolved",
    )
    .on_model(17);
    for (name, hint) in [
        ("org.w3c.dom.Extra", "the module java.xml owns the package"),
        ("javax.mail.Session", "jakarta.mail.Session"),
        ("com.acme.Tool", "relocated"),
        ("com.acme.Speling", "com.acme.Spelling"),
        ("com.acme.Nested", "inner.jar inside a.jar"),
        ("com.acme.Zipped", "b.zip has it"),
        ("m.Unresolved", "--add-modules m"),
        ("javax.xml.bind.JAXBContext", "removed from the JDK in Java 11"),
    ] {
        assert_has(
            &site.run(&format!("which {name} --jdk jdk-17 -- java -p mods -cp 'lib/*' Main")).out,
            &["ClassNotFoundException", hint],
        );
    }
}

#[test]
fn with_no_java_it_says_so_once_and_doubts_the_jdks_names() {
    let site = Site::new(TWO_VERSIONS);
    let reply = site.run_words(&words("which - old.jar --json"), "a.Lib\njava.lang.String");
    assert_eq!(reply.err.lines().count(), 1, "{}", reply.err);
    assert_eq!(
        reply.records().iter().map(|record| record["certain"].as_bool()).collect::<Vec<_>>(),
        [Some(true), Some(false)]
    );
}

#[test]
fn without_a_terminal_the_explorer_prints_the_tree() {
    assert_eq!(site().run("--demo").out, site().run("tree --demo").out);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    use std::process::Stdio;
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        site().command(BINARY).args(["tree", "--demo"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn ascii_is_automatic_without_a_utf8_locale() {
    let mut site = site();
    assert!(!site.run("dups --demo").out.is_ascii());
    site.set("LC_ALL", "C");
    for command in ["dups --all", "check --all", "tree", "which java.lang.System", "learn 8 --print"] {
        assert!(cfg!(windows) || site.run(&format!("{command} --demo")).out.is_ascii(), "{command}");
    }
}

#[test]
fn the_man_page_and_completions_name_the_commands() {
    assert_has(&site().run("man").out, &[".TH classwalk", "explain"]);
    assert_has(&site().run("completions bash").out, &["complete -F", "--write-baseline"]);
    assert_has(&site().run("--help").out, &["Examples:"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pid_that_is_no_jvm_gets_its_own_message() {
    assert_has(&site().run(&format!("tree --pid {}", std::process::id())).err, &["is not a JVM"]);
    assert_has(&site().run("tree --pid 4194999").err, &["no such process"]);
}
