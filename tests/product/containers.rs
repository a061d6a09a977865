//! What a target's files cannot tell, or tell in more than one way, and the limits on what they may expand to.

use crate::assert_has;
use crate::layouts::tomcat;
use crate::support::Site;
use serde_json::Value;

const SHOP: &str = "jar webapps/shop/WEB-INF/lib/own.jar\n class a.Own\njar lib/common.jar\n class a.Common\n";

fn answer(site: &Site, name: &str, target: &str) -> Value {
    site.run(&format!("which {name} --json {target}")).records().remove(0)
}

fn tomcat_with(file: &str, text: &str) -> Site {
    let site = Site::new(&tomcat("10.1.0.0", SHOP)).on_model(17);
    site.write(&format!("tomcat/{file}"), text);
    site
}

#[test]
#[cfg(unix)]
fn a_doubt_touches_only_the_answers_that_it_could_change() {
    let resources = "<Context><Resources className='my.Resources'/></Context>";
    let included = "<!DOCTYPE Context [<!ENTITY more SYSTEM 'more.xml'>]><Context>&more;</Context>";
    for (file, text, own, common, why) in [
        ("bin/setenv.sh", "if x; then JAVA_OPTS=-Xmx1g; fi", true, true, "a heap's size changes nothing"),
        ("bin/setenv.sh", "if x; then JAVA_HOME=/x; fi", true, true, "no JDK has these names"),
        ("bin/setenv.sh", "CLASSPATH=$(hadoop classpath)", true, false, "the webapp is asked before the class path"),
        ("bin/setenv.sh", "if x; then JAVA_OPTS=-Xbootclasspath/a:x; fi", false, false, "it could come first"),
        ("webapps/shop/META-INF/context.xml", resources, false, false, "that class may serve anything"),
        ("webapps/shop/META-INF/context.xml", included, false, false, "the other file may say anything"),
    ] {
        let site = tomcat_with(file, text);
        let certain = ["a.Own", "a.Common"].map(|name| answer(&site, name, "tomcat")["certain"] == true);
        assert_eq!(certain, [own, common], "{text}: {why}");
        assert!(!site.run("tree tomcat").err.contains("would not start"), "{text}");
    }
}

#[test]
fn the_same_jars_have_the_same_entry_point_however_they_are_given() {
    let main = |class, body| {
        format!(" manifest Main-Class: {class}\n class {class}\n  static void main(java.lang.String[])\n   {body}\n")
    };
    let site = Site::new(&format!(
        "jar lib/a-tool-1.0.jar\n{} class tool.Library\n  static void run()\n   new needed.ByTheShop\njar lib/shop-1.0.jar\n{}",
        main("tool.Console", "new needed.ByTheConsole"),
        main("shop.Main", "call static tool.Library: void run()")
    ))
    .on_model(17);
    for target in ["lib", "lib/a-tool-1.0.jar lib/shop-1.0.jar", "--cp lib/*", "-- java -cp lib/* shop.Main"] {
        let findings = site.run(&format!("check --json {target}")).records();
        let errors: Vec<&Value> = findings.iter().filter(|finding| finding["severity"] == "error").collect();
        assert_eq!(errors.len(), 1, "{target}: {findings:?}");
        assert_has(&errors[0]["path"].to_string(), &["shop.Main"]);
        assert_has(&errors[0].to_string(), &["needed.ByTheShop"]);
    }
}

#[test]
#[cfg(unix)]
fn one_export_may_set_several_variables() {
    let site = tomcat_with("bin/setenv.sh", "export JAVA_OPTS=-Xbootclasspath/a:boot.jar CLASSPATH=app.jar");
    site.add("jar boot.jar\n class a.Boot\njar app.jar\n class a.App");
    assert_eq!(["a.Boot", "a.App"].map(|name| answer(&site, name, "tomcat")["loader"].clone()), ["bootstrap", "app"]);
}

#[test]
fn a_small_file_that_expands_without_end_is_refused_and_the_rest_loads() {
    let large = "x".repeat(100_000);
    let entities = format!("<!DOCTYPE Context [<!ENTITY a '{large}'>]><Context b='{}'/>", "&a;".repeat(30_000));
    let in_one_value =
        format!("a={large}\ncommon.loader=${{catalina.base}}/lib/*.jar\nshared.loader={}", "${a}".repeat(30_000));
    let doubling = format!("CLASSPATH=a.jar\n{}", "CLASSPATH=$CLASSPATH:$CLASSPATH\n".repeat(40));
    let script = match cfg!(windows) {
        true => ("bin/setenv.bat", format!("set P=a.jar\n{}", "set P=%P%;%P%\n".repeat(40))),
        false => ("bin/setenv.sh", doubling),
    };
    for (file, text) in [("conf/context.xml", entities), ("conf/catalina.properties", in_one_value), script] {
        let reply = tomcat_with(file, &text).run("which a.Own tomcat --json");
        assert_has(&reply.err, &[file, "expands past the limit"]);
        assert_eq!(
            (reply.records()[0]["outcome"].as_str(), reply.records()[0]["certain"].as_bool()),
            (Some("found"), Some(false))
        );
    }
    let site = tomcat_with("conf/context.xml", &format!("<Context>{}</Context>", "<b c='${a}'/>".repeat(30_000)));
    site.write("tomcat/conf/catalina.properties", format!("a={large}"));
    assert_has(&site.run("tree tomcat").err, &["context.xml", "expands past the limit"]);

    let aliases: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    for (text, limit) in
        [(format!("a0: &a0 x\n{aliases}"), "expands past"), ("- ".repeat(100_000), "nested deeper than")]
    {
        let site = Site::new("jar flink/lib/flink-dist-1.20.0.jar\n class a.A");
        site.write("flink/conf/config.yaml", text);
        assert_has(&site.run("tree flink").err, &["config.yaml", limit]);
    }
}

#[test]
fn a_class_folder_keeps_its_classes_beside_a_jar() {
    let site = Site::new("folder out\n class a.Loose\n jar tool.jar\n  class a.Packed");
    assert_eq!(
        ["a.Loose", "a.Packed"].map(|name| site.short(&answer(&site, name, "out")["root"])),
        ["out", "out/tool.jar"]
    );
}

#[test]
fn a_folder_of_jars_says_what_it_leaves_out() {
    let site = Site::new(
        "folder app\n jar top.jar\n  manifest Class-Path: lib/named.jar\n jar lib/named.jar\n jar more/b.jar\n  class a.B",
    );
    assert_has(&site.run("tree app").err, &["the class loaders of 1 jar", "are not known"]);
    assert_has(&site.run("which a.B app").out, &["the only candidate is b.jar"]);
    assert_has(&site.run("tree app --as class-path").err, &["leaves out 1 jar below"]);
    assert_has(&site.run("which a.B app --as class-path").out, &["b.jar", "only those directly in it"]);
}

#[test]
fn a_target_with_nothing_to_check_says_what_it_looks_like() {
    let site = Site::new(
        "file src/a/A.java\nfile notes.txt\nclass a.A\nfile empty/.keep\njar wars/a.war\n file WEB-INF/web.xml",
    );
    for (target, looks_like) in [
        ("src", "source code"),
        ("src/a/A.java", "source code"),
        ("notes.txt", "text file"),
        ("a/A.class", "one class file"),
        ("empty", "contains no classes"),
        ("wars", "contains archives"),
    ] {
        let reply = site.run(&format!("check {target}"));
        assert_eq!(reply.status, 2, "{target}: {}", reply.out);
        assert_has(&reply.err, &[looks_like, "next:"]);
    }
}

#[test]
fn a_lone_war_is_for_the_namespace_that_its_classes_use() {
    let war = |api: &str, more: &str| {
        format!("jar shop.war\n folder WEB-INF/classes\n  class a.Shop extends {api}.servlet.GenericServlet\n{more}")
    };
    let log4j = "  file log4j.xml\n   | <log4j:configuration xmlns:log4j='http://jakarta.apache.org/log4j/'/>";
    for (scenario, tomcat) in [(war("javax", log4j), "Tomcat 9.0"), (war("jakarta", ""), "Tomcat 10.1")] {
        let site = Site::new(&scenario).on_model(17);
        assert_has(&site.run("tree shop.war").out, &[tomcat]);
        assert_eq!(site.run("check shop.war").status, 0);
        for provided in ["org.apache.naming.ContextBindings", "org.apache.el.ExpressionFactoryImpl"] {
            assert_eq!(answer(&site, provided, "shop.war")["certain"], false, "{provided}");
        }
    }
}

#[test]
fn a_job_in_a_platforms_package_is_the_users_own() {
    for (platform, jar) in
        [("flink", "flink/lib/flink-dist-1.20.0.jar"), ("spark", "spark/jars/spark-core_2.12-3.5.3.jar")]
    {
        let main = format!("org.apache.{platform}.examples.Count");
        let job = format!(
            "jar job.jar\n manifest Main-Class: {main}\n class {main}\n  static void main(java.lang.String[])\n   new no.Such"
        );
        let site = Site::new(&format!("jar {jar}\n class a.A\n{job}")).on_model(17);
        for target in [format!("{platform} --job job.jar"), format!("-- java -cp job.jar:{jar} {main}")] {
            let reply = site.run(&format!("check {target}"));
            assert_eq!(reply.status, 1, "{target}: {}{}", reply.out, reply.err);
            assert_has(&reply.out, &["no.Such"]);
        }
    }
}

#[test]
fn a_launcher_that_makes_a_loader_is_never_sure_of_a_miss() {
    let main = |body| {
        format!(
            "jar boot.jar\n manifest Main-Class: a.Main\n class a.Main\n  static void main(java.lang.String[])\n   {body}"
        )
    };
    for (body, is_certain) in [("new java.net.URLClassLoader", false), ("new java.lang.Object", true)] {
        let site = Site::new(&main(body)).on_model(17);
        assert_eq!(answer(&site, "a.Absent", "boot.jar")["certain"], is_certain, "{body}");
        assert_eq!(answer(&site, "a.Main", "boot.jar")["certain"], true, "{body}");
    }
}

#[test]
fn the_jars_of_an_unmodelled_container_are_searched_as_uncertain() {
    for (launcher, main) in [
        ("jboss-modules.jar", "org.jboss.modules.Main"),
        ("quarkus-run.jar", "io.quarkus.bootstrap.runner.QuarkusEntryPoint"),
        ("bin/felix.jar", "org.apache.felix.main.Main"),
    ] {
        let scenario = format!(
            "folder home\n jar {launcher}\n  manifest Main-Class: {main}\n  class {main}\n jar deep/down/a.jar\n  class a.A"
        );
        let site = Site::new(&scenario).on_model(17);
        for target in ["home".to_owned(), format!("-- java -jar home/{launcher}")] {
            let found = answer(&site, "a.A", &target);
            assert_eq!(
                (found["loader"].as_str(), found["certain"].as_bool()),
                (Some("unknown"), Some(false)),
                "{target}"
            );
            assert_eq!(answer(&site, main, &target)["certain"], true, "{target}");
        }
    }
}

#[test]
fn a_start_script_gives_the_class_path_in_each_of_its_usual_forms() {
    let home = "JAVACMD=java\nAPP_HOME=$( cd -P \"${0%/*}/..\" > /dev/null && pwd )\nCLASSPATH=$APP_HOME/lib/z.jar:$APP_HOME/lib/a.jar\n\
                if \"$cygwin\" || \"$msys\" ; then\n CLASSPATH=$( cygpath --path \"$CLASSPATH\" )\nfi\n";
    for script in [
        format!("{home}set -- \\\n  -classpath \"$CLASSPATH\" \\\n  a.Main \\\n  \"$@\"\nexec \"$JAVACMD\" \"$@\""),
        format!(
            "{home}eval set -- $DEFAULT_JVM_OPTS $JAVA_OPTS -classpath \"\\\"$CLASSPATH\\\"\" a.Main \"$APP_ARGS\"\nexec java \"$@\""
        ),
        format!("{home}exec \"$JAVACMD\" \"${{JVM_OPTS[@]}}\" -classpath \"$CLASSPATH\" a.Main \"$@\""),
        "DIR=`dirname $0`\nexec java -cp $DIR/../lib/z.jar:$DIR/../lib/a.jar a.Main \"$@\"".to_owned(),
    ] {
        let site = Site::new("jar app/lib/a.jar\n class a.Main\njar app/lib/z.jar\n class a.Main\n  static void main(java.lang.String[])").on_model(17);
        site.write("app/bin/app", format!("#!/bin/sh\n{script}\n"));
        let found = answer(&site, "a.Main", "app");
        assert_eq!(
            (site.short(&found["root"]), found["certain"].as_bool()),
            ("app/lib/z.jar".into(), Some(true)),
            "{script}\n{}",
            found["doubts"]
        );
        assert_has(&site.run("tree app").out, &["main class a.Main (bin/app)"]);
    }
}

#[test]
fn a_jetty_hides_its_own_classes_and_protects_the_servlet_api() {
    let copies = "class org.eclipse.jetty.server.Server\n  class javax.servlet.Filter\n  class a.Same";
    let site = Site::new(&format!(
        "folder home\n jar start.jar\n  manifest Implementation-Version: 9.4.58\n file modules/deploy.mod\n  | [lib]\n  \
         | lib/*-${{jetty.version}}.jar\n  | [xml]\n  | etc/jetty-deploy.xml\n jar lib/server-9.4.58.jar\n  {copies}\n  class org.eclipse.jetty.Only\n\
         folder base\n file start.ini\n  | --module=deploy\n jar webapps/shop/WEB-INF/lib/own.jar\n  {copies}"
    ))
    .on_model(17);
    for (class, loader) in [
        ("a.Same", Some("webapp:/shop")),
        ("javax.servlet.Filter", Some("server")),
        ("org.eclipse.jetty.server.Server", Some("webapp:/shop")),
        ("org.eclipse.jetty.Only", None),
    ] {
        assert_eq!(answer(&site, class, "base")["loader"].as_str(), loader, "{class}");
    }
    assert_has(&site.run("tree home").err, &["names no module to enable"]);
    assert_eq!(answer(&site, "a.Same", "home")["certain"], false);
}

#[test]
fn a_connect_plugin_is_isolated_but_for_kafkas_api() {
    let copies =
        "class a.Same\n class org.apache.kafka.connect.data.Struct\n class org.apache.kafka.connect.json.JsonConverter";
    let site = Site::new(&format!(
        "jar kafka/libs/connect-runtime-4.1.1.jar\n {copies}\njar kafka/plugins/mine/lib/a.jar\n {copies}\n\
         file kafka/config/connect-distributed.properties\n | plugin.path=plugins"
    ));
    for (class, loader) in [
        ("a.Same", "plugin:mine"),
        ("org.apache.kafka.connect.data.Struct", "app"),
        ("org.apache.kafka.connect.json.JsonConverter", "plugin:mine"),
    ] {
        assert_eq!(answer(&site, class, "kafka")["loader"], loader, "{class}");
    }
}

#[test]
fn a_maven_home_has_its_extensions_before_its_own_jars() {
    let site = Site::new(
        "folder maven\n jar boot/plexus-classworlds-2.9.0.jar\n jar lib/core.jar\n  class a.Same\n jar lib/ext/mine.jar\n  class a.Same\n \
         file bin/m2.conf\n  | main is a.Same from core\n  | [core]\n  | optionally ${maven.home}/lib/ext/*.jar\n  | load ${maven.home}/lib/*.jar",
    );
    let found = answer(&site, "a.Same", "maven");
    assert_eq!(
        (found["loader"].as_str(), site.short(&found["root"])),
        (Some("realm:core"), "maven/lib/ext/mine.jar".into())
    );
}
