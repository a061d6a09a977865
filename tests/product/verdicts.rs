//! What `check` calls an error, what it vouches for, and what it offers to do.

use crate::assert_has;
use crate::layouts::tomcat;
use crate::reach_cases::cases;
use crate::support::Site;
use classwalk::internals::{File, archive, build};
use serde_json::{Value, json};

fn check(site: &Site, target: &str) -> Vec<Value> {
    site.run(&format!("check --json {target}")).records()
}

#[test]
fn severity_follows_reach_guards_and_declarations() {
    for case in cases() {
        assert_eq!(case.worst_finding(&case.site(), "none"), case.expected, "{}", case.title);
        assert!(!case.crashes || case.expected.starts_with("error"), "{}", case.title);
    }
}

fn main_that(statements: &str) -> String {
    format!(
        "jar app.jar\n class app.Main\n  static void main(java.lang.String[])\n   {}\n",
        statements.replace('\n', "\n   ")
    )
}

const REQUIRES_WHAT_IS_GONE: &str = " file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId>\
    <dependencies><dependency><groupId>org.gone</groupId><artifactId>gone</artifactId></dependency></dependencies>\
    </project>\n";

/// The worst severity where `main` calls so many classes of one jar, each of which runs `statement` so many calls
/// below a flag.
fn behind_flags(users: usize, calls_down: usize, statement: &str, declaration: &str) -> String {
    let user = |at| {
        let step = |step| format!("call static acme.User{at}: void step{step}()\n  static void step{step}()\n   ");
        let steps: String = (0..calls_down).map(step).collect();
        format!(
            " class acme.User{at}\n  static boolean on\n  static void run()\n   if acme.User{at}.on\n    {steps}{statement}\n"
        )
    };
    let calls: Vec<String> = (0..users).map(|at| format!("call static acme.User{at}: void run()")).collect();
    let site = Site::new(&format!(
        "{}jar lib-1.jar\n{declaration}{}jar base-1.jar\n class base.Base\n",
        main_that(&calls.join("\n")),
        (0..users).map(user).collect::<String>()
    ));
    let findings = check(&site, "--jdk none -- java -cp app.jar:lib-1.jar:base-1.jar app.Main");
    findings[0]["severity"].as_str().unwrap().to_owned()
}

#[test]
fn a_flag_excuses_a_failure_only_if_it_is_near_or_the_library_may_be_optional() {
    const FAR: usize = 9;
    let (added, nested, gone) = ("call static base.Base: void added()", "new base.Base$Added", "new org.gone.Thing");
    let pom = REQUIRES_WHAT_IS_GONE;
    for (users, calls_down, statement, declaration, expected, why) in [
        (2, 0, added, "", "warning", "the flag may be a test of the version"),
        (2, 0, nested, "", "warning", "a missing nested class shows another version too"),
        (1, FAR, added, "", "error", "the flag is too far up to be about it"),
        (1, FAR, added, " maven g:a:1\n maven g:b:1\n", "warning", "but a fat jar holds much that is never run"),
        (1, FAR, gone, "", "note", "a loose end"),
        (1, FAR, "new base.Added", "", "error", "a library that has the package is of another version"),
        (1, FAR, "cast base.Added", "", "note", "but a package may be split, and a mere mention says too little"),
        (2, FAR, gone, "", "warning", "it may be needed"),
        (2, 0, gone, pom, "warning", "a setting may switch a required library off"),
        (1, FAR, gone, pom, "error", "no flag is about a required library"),
    ] {
        assert_eq!(behind_flags(users, calls_down, statement, declaration), expected, "{why}");
    }
}

#[test]
fn a_library_insists_on_a_class_that_it_looks_up_only_where_that_is_of_its_own_project() {
    for (lookup, is_an_error, why) in [
        ("load org.acme.engine.Main", true, "an API without its other half"),
        ("load org.other.Main", false, "another project's class may be optional"),
        ("try java.lang.Exception\n    load org.acme.engine.Main", false, "it goes on without it"),
        ("if always\n    load org.acme.engine.Main", false, "it may be one of several"),
    ] {
        let site = Site::new(&format!(
            "{}jar api-1.jar\n class org.acme.Api\n  static void run()\n   {lookup}\n",
            main_that("call static org.acme.Api: void run()")
        ));
        let findings = check(&site, "--jdk none -- java -cp app.jar:api-1.jar app.Main");
        assert_eq!(findings.iter().any(|found| found["severity"] == "error"), is_an_error, "{why}");
    }
}

#[test]
fn the_static_methods_of_a_provider_that_has_no_others_are_called() {
    for (other_method, is_reached) in [("", true), ("  void other()\n", false)] {
        let site = Site::new(&format!(
            "{}jar lib-1.jar\n class lib.Api\n class lib.Factory\n{other_method}  static void create()\n   \
             new org.gone.Thing\n file META-INF/services/lib.Api\n  | lib.Factory\n",
            main_that("load lib.Api")
        ));
        let findings = check(&site, "--jdk none -- java -cp app.jar:lib-1.jar app.Main");
        let is_missing = |found: &Value| found["kind"] == "missing-class" && found["severity"] == "error";
        assert_eq!(findings.iter().any(is_missing), is_reached, "{findings:#?}");
    }
}

#[test]
fn patched_classes_of_other_vendors_make_no_fat_jar_of_one_whose_libraries_lie_beside_it() {
    let site = Site::new(
        "jar tool-1.jar\n file META-INF/maven/g/tool/pom.xml\n  | <project><artifactId>tool</artifactId><dependencies>\
         <dependency><groupId>g</groupId><artifactId>base</artifactId></dependency></dependencies></project>\n \
         class org.one.A\n class org.two.B\n class org.three.C\n class org.tool.Main\n  \
         static void main(java.lang.String[])\n   if always\n    new org.gone.Thing\njar base-1.jar\n class base.Base\n",
    );
    for (path, severity) in [("tool-1.jar:base-1.jar", "error"), ("tool-1.jar", "warning")] {
        let findings = check(&site, &format!("--jdk none -- java -cp {path} org.tool.Main"));
        assert_eq!(findings[0]["severity"], severity, "{path}");
    }
}

/// The worst severity where `tool.Main`, in a jar of this name and with these lines, calls so many users of what is gone.
fn with_users(jar: &str, lines: &str, users: usize, main: &str) -> String {
    let calls: String = (0..users).map(|at| format!("   call static tool.User{at}: void run()\n")).collect();
    let user = |at| format!(" class tool.User{at}\n  static void run()\n   if always\n    new org.gone.Thing\n");
    let site = Site::new(&format!(
        "{}jar {jar}\n{lines} class tool.Main\n  static void main(java.lang.String[])\n{calls}{}",
        main_that("call static tool.Main: void main(java.lang.String[])"),
        (0..users).map(user).collect::<String>()
    ));
    let findings = check(&site, &format!("--jdk none -- java -cp app.jar:{jar} {main}"));
    findings[0]["severity"].as_str().unwrap().to_owned()
}

#[test]
fn wide_use_outweighs_a_hint_that_a_library_is_optional() {
    let import = " manifest Import-Package: org.gone;resolution:=optional\n";
    let probe =
        " class tool.Probe\n  static void run()\n   try java.lang.ClassNotFoundException\n    load org.gone.Thing\n";
    for (jar, lines, users, main, expected, why) in [
        ("tool-1.jar", import, 6, "tool.Main", "error", "a program has no users who could go without it"),
        ("tool-1.jar", import, 30, "app.Main", "note", "a library has"),
        ("tool-1.jar", probe, 30, "app.Main", "note", "it tests for the library"),
        ("jakarta.tool-api-1.jar", "", 1, "app.Main", "warning", "an API names a class of an implementation"),
    ] {
        assert_eq!(with_users(jar, lines, users, main), expected, "{why}");
    }
}

#[test]
fn one_stray_use_in_a_fat_jar_is_no_error() {
    let fat = " maven g:a:1\n maven g:b:1\n class org.gone.other.Part\n".to_owned() + REQUIRES_WHAT_IS_GONE;
    for (users, expected) in [(1, "note"), (2, "error")] {
        assert_eq!(behind_flags(users, 9, "new org.gone.part.Thing", &fat), expected);
    }
}

#[test]
fn a_manifest_that_calls_every_import_optional_does_not_outweigh_a_pom() {
    for (imports, expected) in
        [("a;b;org.gone;resolution:=optional", "error"), ("a,b;org.gone;resolution:=optional", "note")]
    {
        let declarations = format!(" manifest Import-Package: {imports}\n{REQUIRES_WHAT_IS_GONE}");
        assert_eq!(behind_flags(1, 9, "new org.gone.Thing", &declarations), expected, "{imports}");
    }
}

/// A signature block in outline: the certificates are the fourth field of the data inside.
fn signed_jar(scenario: &str, class: &str) -> Vec<u8> {
    let block = [0x30, 17, 6, 0, 0xA0, 13, 0x30, 11, 2, 0, 0x31, 0, 0x30, 0, 0xA0, 3, 1, 2, 3];
    let mut files = build(scenario).unwrap();
    let digest = {
        use base64::Engine;
        use sha2::Digest;
        base64::engine::general_purpose::STANDARD.encode(sha2::Sha256::digest(&files[0].bytes))
    };
    files.push(File::new("META-INF/MANIFEST.MF", format!("A: b\n\nName: {class}\nSHA-256-Digest: {digest}\n")));
    files.extend([File::new("META-INF/K.SF", "A: b\n"), File::new("META-INF/K.RSA", block)]);
    archive(&files).unwrap()
}

/// Every other kind has an example in its check, which `checks.rs` runs.
#[test]
fn a_signed_package_with_an_unsigned_class_is_an_error() {
    let site = Site::new(&(main_that("") + "jar lib-1.jar\n class lib.Lib\n")).on_model(17);
    site.write("signed.jar", signed_jar("class lib.Signed", "lib/Signed.class"));
    let finding = &check(&site, "-- java -cp app.jar:lib-1.jar:signed.jar app.Main")[0];
    assert_eq!((&finding["kind"], &finding["severity"]), (&json!("signed-package"), &json!("error")));
    assert_eq!(finding["title"], "SecurityException: the signed package lib is split between two jars");
    assert_has(finding["fix"].as_str().unwrap(), &["Remove lib-1.jar"]);
}

#[test]
fn a_tick_says_what_it_covers_and_only_where_all_was_read() {
    let site = Site::new(&(main_that("") + "jar lib-1.jar\n class lib.A\n class lib.B\njar empty.jar\n file a.txt\n"))
        .on_model(17);
    assert_has(&site.run("check app.jar lib-1.jar").out, &["✓ 0 errors, 0 warnings, 0 notes in 2 jars, 3 classes"]);
    assert_eq!(site.run("check empty.jar").status, 2);

    site.add(&main_that("new far.Away"));
    site.write("tree.toml", "class-path = ['app.jar', 'https://example.invalid/far.jar']");
    let missing = check(&site, "tree.toml").into_iter().find(|found| found["kind"] == "missing-class").unwrap();
    assert_eq!((&missing["severity"], &missing["certain"]), (&json!("warning"), &json!(false)));
    assert_has(&missing["doubts"].to_string(), &["far.jar"]);
    assert!(!site.run("check tree.toml").out.contains('✓'));
}

#[test]
fn an_entry_makes_what_it_reaches_an_error() {
    let site = Site::new(&(main_that("") + "jar lib-1.jar\n class lib.Job\n  void run()\n   new gone.Thing\n"));
    let target = "-- java -cp app.jar:lib-1.jar app.Main";
    assert_eq!(site.run(&format!("check {target}")).status, 0);
    assert_eq!(check(&site, &format!("--entry lib.Job {target}"))[0]["path"], json!(["lib.Job.run"]));
    assert_has(&site.run(&format!("check --entry lib.Typo {target}")).err, &["lib.Typo"]);
}

const NEEDS_CORE: &str = " file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId><dependencies><dependency><groupId>org.acme</groupId><artifactId>acme-core</artifactId><version>2.1</version></dependency></dependencies></project>\n";

#[test]
fn a_pom_names_the_library_to_add_or_the_version_to_move_to() {
    let lib = format!(
        "jar lib/lib-1.jar\n{NEEDS_CORE} class lib.Lib\n  static void run()\n   call static org.acme.core.Core: void fresh()\n"
    );
    let (site, wanted) = (Site::new(&lib), json!({ "group": "org.acme", "name": "acme-core", "version": "2.1" }));
    let absent = &check(&site, "lib")[0];
    assert_eq!(
        (&absent["severity"], &absent["wanted"], site.short(&absent["roots"][0])),
        (&json!("error"), &wanted, "lib/lib-1.jar".into())
    );

    site.add("jar lib/acme-core-1.0.jar\n class org.acme.core.Core\n");
    let old = &check(&site, "lib")[0];
    assert_eq!((&old["kind"], &old["wanted"]), (&json!("missing-method"), &wanted));
    assert_has(
        old["fix"].as_str().unwrap(),
        &["acme-core-1.0.jar is too old for lib-1.jar: upgrade it to org.acme:acme-core:2.1"],
    );
}

#[test]
fn a_jar_gets_one_verdict_as_a_folder_a_list_and_a_launch() {
    let site = Site::new(
        "jar lib/tool-1.0.jar\n manifest Main-Class: tool.Main\n class tool.Main\n  static void main(java.lang.String[])\n   new gone.Used\n class tool.Extra\n  void run()\n   new other.Unused\n",
    );
    let verdicts = ["lib", "lib/tool-1.0.jar", "-- java -jar lib/tool-1.0.jar"].map(|target| check(&site, target));
    assert_eq!(verdicts[0][0]["subjects"], json!(["gone.Used"]));
    assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{verdicts:#?}");
}

#[test]
fn errors_with_one_cause_are_told_once_with_what_the_fix_did() {
    let app = main_that("call static lib.Lib: void run()\nget static lib.Lib: int size");
    let site = Site::new(
        &(app
            + "jar lib-1.jar\n class lib.Lib\njar lib-2.jar\n class lib.Lib\n  static void run()\n  static int size\n"),
    );
    let text = site.run("check app.jar lib-1.jar lib-2.jar").out;
    assert_has(&text, &["Remove lib-1.jar", "fixes 2 errors, adds none", "Same fix   NoSuchFieldError"]);
    assert_eq!(text.matches("  Fix  ").count(), 1, "{text}");
}

#[test]
fn where_each_order_breaks_something_no_order_is_offered() {
    let users = "jar new-1.jar\n class n.New\n  static void run()\n   call static lib.Lib: void fresh()\njar old-1.jar\n class o.Old\n  static void run()\n   call static lib.Lib: void gone()\n";
    let copies = "jar lib/lib-1.jar\n class lib.Lib\n  static void gone()\njar lib/lib-2.jar\n class lib.Lib\n  static void fresh()\n";
    let site = Site::new(&(main_that("call static n.New: void run()\ncall static o.Old: void run()") + users + copies));
    for path in ["lib/lib-1.jar:lib/lib-2.jar", "lib/lib-2.jar:lib/lib-1.jar", "lib/*"] {
        for finding in check(&site, &format!("-- java -cp app.jar:new-1.jar:old-1.jar:{path} app.Main")) {
            assert_eq!(finding["remedy"], Value::Null, "{path}: {finding}");
            assert_has(finding["fix"].as_str().unwrap(), &["Neither reordering nor removing works", "relocat"]);
        }
    }
}

#[test]
fn a_containers_own_jar_is_never_the_one_to_go() {
    let webapp = "folder webapps/a/WEB-INF/classes\n class a.Page\n  void show()\n   call static org.apache.juli.Log: void fresh()\n\
                  jar webapps/a/WEB-INF/lib/juli-2.jar\n class org.apache.juli.Log\n  static void fresh()\njar lib/juli-1.jar\n class org.apache.juli.Log\n";
    let site = Site::new(&tomcat("10.1.0.0", webapp).replace("lib/juli-1.jar", "lib/tomcat-juli-1.jar")).on_model(17);
    let error = &check(&site, "tomcat")[0];
    assert_eq!(error["remedy"], Value::Null);
    assert_has(error["fix"].as_str().unwrap(), &["has to stay", "relocate"]);
}

#[test]
fn a_baseline_tells_one_refused_launch_from_another_and_an_old_one_still_accepts_them() {
    let site = Site::new(&main_that("")).on_model(17);
    assert_eq!(
        site.run("check --write-baseline agent.toml -- java -javaagent:gone.jar -cp app.jar app.Main").status,
        0
    );
    assert_eq!(site.run("check --baseline agent.toml -- java -javaagent:gone.jar -cp app.jar app.Main").status, 0);
    assert_eq!(site.run("check --baseline agent.toml -- java -jar app.jar").status, 1);

    site.write("old.toml", "format = 1\n[accepted]\nlaunch = ['app']\n");
    let with_old = site.run("check --baseline old.toml -- java -jar app.jar");
    assert_eq!(with_old.status, 0, "{}", with_old.out);
}

#[test]
fn a_jar_that_is_put_first_takes_its_class_path_along() {
    let site = Site::new(
        "jar a.jar\n class p.Shared\njar b.jar\n manifest Class-Path: c.jar\n class p.B\njar c.jar\n class p.Shared\n",
    );
    for target in ["a.jar b.jar", "a.jar c.jar b.jar"] {
        let answer = &site.run(&format!("which p.Shared --json --first b.jar {target}")).records()[0];
        assert_eq!(site.short(&answer["root"]), "c.jar", "{target}");
    }
}

#[test]
fn an_old_release_under_another_name_goes_and_a_jar_with_code_of_its_own_stays() {
    let shared = " class lib.A\n class lib.B\n";
    for (extra, action) in [("lib.Retired", "without"), ("vendor.Client", "first")] {
        let jars = format!(
            "jar sdk.jar\n class {extra}\n class lib.Lib\n{shared}jar lib-2.jar\n{shared} class lib.Lib\n  static void fresh()"
        );
        let site = Site::new(&(main_that("call static lib.Lib: void fresh()") + &jars));
        assert_eq!(check(&site, "-- java -cp app.jar:sdk.jar:lib-2.jar app.Main")[0]["remedy"]["action"], action);
    }
}

#[test]
fn a_guessed_entry_makes_no_error_of_a_package_of_adapters() {
    for (package, severity) in [("org.kit.maker", "note"), ("org.kit.core", "error")] {
        let user = |number| format!(" class {package}.Part{number}\n  void run()\n   new com.maker.Task\n");
        let site = Site::new(&format!("jar lib/kit-1.0.jar\n{}", (0..6).map(user).collect::<String>()));
        assert_eq!(check(&site, "lib")[0]["severity"], severity, "{package}");
    }
}

#[test]
fn a_fat_jars_own_program_needs_what_it_calls_where_a_bundled_library_may_not() {
    let main = |call| format!(" class org.shop.Main\n  static void main(java.lang.String[])\n   {call}\n");
    let rest = " class com.one.A\n class com.two.B\n class com.parser.Old\n class com.helper.Helper\n  static void run()\n   new com.parser.Gone\n";
    for (call, severity) in [("new com.parser.Gone", "error"), ("call static com.helper.Helper: void run()", "warning")]
    {
        let jar = format!(
            "jar all.jar\n manifest Main-Class: org.shop.Main\n{}{rest}",
            main(format!("if always\n    {call}"))
        );
        assert_eq!(check(&Site::new(&jar), "-- java -jar all.jar")[0]["severity"], severity, "{call}");
    }
}

#[test]
fn no_library_is_wanted_where_only_the_projects_name_fits_several() {
    let wanted = |parts: &[&str]| {
        let dependency =
            |part| format!("<dependency><groupId>org.acme</groupId><artifactId>{part}</artifactId></dependency>");
        let site = Site::new(&format!(
            "jar lib/lib-1.jar\n file META-INF/maven/g/lib/pom.xml\n  | <project><artifactId>lib</artifactId>\
             <dependencies>{}</dependencies></project>\n class lib.Lib\n  static void run()\n   new org.acme.text.Util\n",
            parts.iter().map(dependency).collect::<String>()
        ));
        check(&site, "lib")[0]["wanted"]["name"].clone()
    };
    assert_eq!(wanted(&["acme-compiler"]), "acme-compiler");
    assert_eq!(wanted(&["acme-compiler", "acme-text"]), "acme-text");
    assert_eq!(wanted(&["acme-compiler", "acme-runner"]), Value::Null);
}

#[test]
fn a_library_that_a_pom_excludes_is_optional_also_for_a_jar_without_a_pom() {
    for (excluded, severity) in [("org.gone", "note"), ("org.other", "error")] {
        let site = Site::new(&format!(
            "{} file META-INF/maven/g/app/pom.xml\n  | <project><artifactId>app</artifactId><dependencies><dependency>\
             <groupId>g</groupId><artifactId>lib</artifactId><exclusions><exclusion><artifactId>{excluded}</artifactId>\
             </exclusion></exclusions></dependency></dependencies></project>\n\
             jar lib-1.jar\n class lib.Lib\n  static void run()\n   if always\n    new org.gone.part.Thing\n",
            main_that("call static lib.Lib: void run()")
        ));
        assert_eq!(check(&site, "--jdk none -- java -cp app.jar:lib-1.jar app.Main")[0]["severity"], severity);
    }
}
