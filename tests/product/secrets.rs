//! Made-up secrets in every kind of input, and a search for them in every kind of output.

use crate::assert_has;
use crate::support::{BINARY, Site, words};
use classwalk::internals::{Explorer, Request, Start, Target, parts_of_capture};
use serde_json::json;

/// Every planted secret holds this, in some letter case.
const MARK: &str = "madeup";
const URL: &str = "https://ci:MadeUp1@repo.test:8443/MadeUp2/a.jar?sig=MadeUp3";
const APP: &str = "
jar app.jar
  manifest Main-Class: com.shop.Main
  class com.shop.Main
    static void main(java.lang.String[])
      call static com.shop.Gone: void run()
";
const COMMANDS: [&str; 10] = [
    "tree --all",
    "tree --json",
    "check --all",
    "check --json",
    "check --format markdown",
    "check --format sarif",
    "check --all --format github",
    "which a.Absent",
    "dups --all",
    "inventory --json",
];

#[track_caller]
fn assert_no_secret(what: &str, text: &str) {
    if let Some(line) = text.lines().find(|line| line.to_lowercase().contains(MARK)) {
        panic!("{what} shows a secret:\n{line}");
    }
}

/// Stdout and stderr of every command, and the decompressed capture. Gives all of it.
#[track_caller]
fn search(site: &Site, target: &str) -> String {
    let mut outputs = String::new();
    for command in COMMANDS {
        let reply = site.run(&format!("{command} {target}"));
        let text = reply.out + &reply.err;
        assert_no_secret(&format!("`{command} {target}`"), &text);
        outputs += &text;
    }
    let capture = site.command(BINARY).args(words(&format!("capture -o - {target}"))).output().unwrap();
    if capture.status.success() {
        let text = String::from_utf8_lossy(&parts_of_capture(&capture.stdout).concat()).into_owned();
        assert_no_secret(&format!("the capture of `{target}`"), &text);
        site.write("it.classwalk", capture.stdout);
        assert_eq!(site.run("tree it.classwalk").status, 0, "the capture of `{target}` opens");
        outputs += &text;
    }
    outputs
}

#[track_caller]
fn search_the_explorer(site: &Site, target: &str) {
    let environment = site.environment.iter().cloned().collect();
    let target = Target::Paths(vec![target.into()]);
    let request = Request { target, folder: site.root.clone(), environment, ..Request::default() };
    let mut explorer = Explorer::new(Start::Target(Box::new(request)), (240, 60));
    for view in ["0", "1", "3", "4", "6"] {
        explorer.press(view);
        for _ in 0..6 {
            assert_no_secret("the explorer", &explorer.press("j").screen());
        }
        explorer.press("<Esc>");
    }
}

#[test]
fn a_command_line_gives_none_away() {
    let site = Site::new(APP).on_model(17);
    site.write("options", format!("-Dkey=MadeUp -cp app.jar:{URL} com.shop.Main"));
    for (arguments, kept) in [
        (format!("-cp app.jar:{URL}:gone.jar com.shop.Main --key MadeUp"), "gone.jar"),
        ("-cp app.jar:s3a://MadeUp:se/MadeUp@bucket/a.jar com.shop.Main".into(), "bucket/a.jar"),
        ("-cp -Dkey=MadeUp:MadeUp com.shop.Main".into(), "-Dkey=…"),
        (format!("-Xbootclasspath/a:{URL} --patch-module java.base={URL} -jar app.jar"), "repo.test"),
        (format!("-javaagent:{URL} -javaagent:app.jar=key=MadeUp -jar app.jar"), "repo.test"),
        (format!("-XX:VMOptionsFile={URL} @{URL} -jar app.jar"), "repo.test"),
        (format!("-jar {URL}"), "repo.test:8443/…/a.jar"),
        ("-cp app.jar key=MadeUp com.shop.Main".into(), "app.jar"),
        ("@options".into(), "repo.test"),
    ] {
        let shown = search(&site, &format!("-- java {arguments}"));
        // Windows splits the class path elsewhere, so other harmless parts are left.
        assert!(cfg!(windows) || shown.contains(kept), "{shown}");
    }
    for target in [URL, "-- KEY=MadeUp java -jar app.jar", "--db-password=MadeUp"] {
        assert_has(&search(&site, target), &["error"]);
    }
}

#[test]
fn the_environment_gives_none_away() {
    let mut site = Site::new(APP).on_model(17);
    site.set("DB_PASSWORD", "MadeUp");
    site.set("CLASSPATH", format!("app.jar:{URL}"));
    for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        site.set(variable, "-Dkey=MadeUp -agentlib:probe=MadeUp");
    }
    assert_has(&search(&site, "-- java com.shop.Main"), &["repo.test"]);
}

#[test]
fn a_jar_gives_none_away() {
    let site = Site::new(&format!(
        "{APP}
  manifest Built-By: MadeUp
  manifest Class-Path: {URL} s3a://KEY:se/MadeUp@bucket/b.jar lib/c.jar?sig=MadeUp file://ci:MadeUp@host/d.jar
  file application.properties
    | password=Winter.MadeUp2024
    | other=com.shop.MadeUp2024
  file META-INF/services/a.Service
    | com.shop.Main # MadeUp
jar other.jar
  file application.properties
    | password=MadeUp
"
    ))
    .on_model(17);
    assert_has(&search(&site, "--cp app.jar:other.jar"), &["https://repo.test:8443/…/a.jar", "s3a://bucket/b.jar"]);
    search_the_explorer(&site, "app.jar");
    site.write("classwalk.toml", format!("class-path = ['app.jar', '{URL}', 's3a://KEY:MadeUp@bucket/a.jar']"));
    assert_has(&search(&site, "classwalk.toml"), &["bucket/a.jar"]);
    site.write("classwalk.toml", format!("class-path = '{URL}'"));
    assert_has(&search(&site, "classwalk.toml"), &["expected a sequence"]);
}

#[test]
fn a_tomcat_gives_none_away() {
    let site = Site::new(&format!(
        r#"
folder tomcat
  jar lib/catalina.jar
    file org/apache/catalina/util/ServerInfo.properties
      | server.number=10.1.0.0
  file bin/setenv.sh
    | CLASSPATH="$(fetch --key MadeUp):{URL}"
    | CATALINA_OPTS="-Dcreds=MadeUp:$(hostname) -javaagent:$(find /opt)=MadeUp"
  file conf/catalina.properties
    | common.loader=${{catalina.base}}/lib/*.jar,{URL},s3a://KEY:MadeUp@bucket/a.jar,${{repo}}/a.jar?sig=MadeUp
  file conf/server.xml
    | <Server><Service><Engine name="Catalina"><Host name="localhost">
    | <Context path="/a" docBase="{URL}"/>
    | <Context path="/shop" docBase="shop"><Resource password="MadeUp"/>
    | <Resources><PostResources className="org.apache.catalina.webresources.DirResourceSet"
    |   base="{URL}" webAppMount="/WEB-INF/lib"/></Resources></Context>
    | </Host></Engine></Service></Server>
  file conf/Catalina/localhost/b.xml
    | <Context><Resource password="a&MadeUp;"/></Context>
  file conf/Catalina/localhost/c.xml
    | <Context><Password>a<MadeUp></Password></Context>
  folder webapps/shop/WEB-INF
    folder classes
      class com.shop.Servlet
    file web.xml
      | <web-app><servlet-class>com.shop.Servlet</servlet-class>
      | <a>Winter.MadeUp2024</a><b>eyJhbGciOi.eyJzdWIiOi.MadeUpSignature</b><c>com.shop.MadeUp</c></web-app>
"#
    ))
    .on_model(17);
    assert_has(&search(&site, "tomcat"), &["repo.test", "b.xml, line 1", "c.xml, line 1", "WEB-INF/web.xml"]);
    search_the_explorer(&site, "tomcat");
}

#[test]
fn other_containers_give_none_away() {
    let site = Site::new(&format!(
        "{APP}
folder spark
  jar jars/spark-core_2.12-3.5.3.jar
    class org.apache.spark.deploy.SparkSubmit
  file conf/spark-defaults.conf
    | spark.jars {URL},s3a://KEY:se/MadeUp@bucket/b.jar,https://ci:MadeUp,MadeUp@host/c.jar
    | spark.driver.extraClassPath {URL}
    | spark.hadoop.fs.s3a.secret.key MadeUp
folder flink
  jar lib/flink-dist-2.0.0.jar
    class org.apache.flink.client.cli.CliFrontend
  file conf/config.yaml
    | MadeUp: a
    | MadeUp: b
folder kafka
  jar libs/connect-runtime-4.1.1.jar
    class a.A
  file config/connect-distributed.properties
    | plugin.path={URL},${{vault:MadeUp}}/plugins
folder jetty
  jar start.jar
    manifest Implementation-Version: 9.4.58
  file modules/deploy.mod
    | [exec]
    | -javaagent:agent.jar=key=MadeUp
  file start.ini
    | --module=deploy
    | --lib={URL}
    | -javaagent:agent.jar=key=MadeUp
jar boot.jar
  manifest Main-Class: org.springframework.boot.loader.PropertiesLauncher
  manifest Start-Class: a.Main
  manifest Spring-Boot-Version: 2.7.18
  folder BOOT-INF/classes
    class a.Main
"
    ))
    .on_model(17);
    let submit = "-cp spark/jars/* org.apache.spark.deploy.SparkSubmit --conf key=MadeUp";
    let client = "-cp flink/lib/* org.apache.flink.client.cli.CliFrontend run app.jar";
    for (target, kept) in [
        ("spark".into(), "s3a://bucket/b.jar"),
        (format!("-- java {submit} --jars {URL} app.jar MadeUp"), "repo.test"),
        (format!("-- java {client} -c Winter.MadeUp2024"), "config.yaml, line 2"),
        ("kafka".into(), "${vault}/plugins"),
        ("jetty".into(), "-javaagent:…"),
        (format!("-- java -Dloader.path={URL} -Dloader.config.location={URL} -jar boot.jar"), "repo.test"),
    ] {
        assert_has(&search(&site, &target), &[kept]);
    }
    search_the_explorer(&site, "spark");
}

#[test]
fn a_start_script_gives_none_away() {
    let site = Site::new(&APP.replace("app.jar", "shop/lib/app.jar")).on_model(17);
    for script in [
        "java -Dcreds=MadeUp:$(hostname) -cp lib/app.jar com.shop.Main --db-password=MadeUp",
        "KEY=MadeUp\njava $(options --key MadeUp) -cp \"lib/app.jar:$(get \"$KEY\")\" com.shop.Main",
        &format!("java -cp 'lib/app.jar:{URL}' com.shop.Main"),
        "eval \"$(vault login MadeUp)\"\nsource <(echo MadeUp)\njava -jar lib/app.jar",
        "if [ \"$KEY\" = MadeUp ]; then OPTIONS=-javaagent:a.jar=MadeUp; fi\njava $OPTIONS -jar lib/app.jar",
        "KEY=\"MadeUp\njava -jar lib/app.jar ) MadeUp",
        "KEY=a(MadeUp\njava -jar lib/app.jar",
    ] {
        site.write("shop/bin/start", format!("#!/bin/bash\ncd \"$(dirname \"$0\")/..\"\n{script}\n"));
        let outputs = search(&site, "shop/bin/start");
        assert!(outputs.contains("app.jar") || outputs.contains("bin/start"), "the script is read:\n{outputs}");
    }
}

#[test]
fn an_image_gives_none_away() {
    let site = Site::new("").on_model(17);
    let jar = &classwalk::internals::build(APP).unwrap()[0];
    let (mut layer, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(jar.bytes.len() as u64);
    header.set_mode(0o644);
    layer.append_data(&mut header, "app/app.jar", &jar.bytes[..]).unwrap();
    site.write("image/layer.tar", layer.into_inner().unwrap());
    site.write("image/manifest.json", json!([{ "Config": "config.json", "Layers": ["layer.tar"] }]).to_string());
    let shell = |script: &str| json!(["sh", "-c", script]);
    for (command, step, kept) in [
        (json!(["/run", "--db-password=MadeUp"]), "RUN |1 NEXUS_PASSWORD=MadeUp /bin/sh -c fetch", "RUN …"),
        (shell("KEY=MadeUp run MadeUp"), "|1 KEY=MadeUp /bin/sh -c fetch", "RUN …"),
        (shell("java -Dcreds=MadeUp:$(hostname) -jar app.jar"), &format!("ADD {URL} /app"), "ADD https://repo.test"),
        (shell("java -cp app.jar:$(get MadeUp) com.shop.Main"), "/bin/sh -c login MadeUp", "RUN …"),
    ] {
        let configuration = json!({
            "config": { "Entrypoint": command, "Env": ["KEY=MadeUp"], "WorkingDir": "/app" },
            "history": [{ "created_by": step, "comment": "the key is MadeUp" }],
        });
        site.write("image/config.json", configuration.to_string());
        assert_has(&search(&site, "image"), &[kept]);
        search_the_explorer(&site, "image");
    }
}

#[test]
fn a_log_gives_none_away() {
    let site = Site::new(APP).on_model(17);
    let log = format!(
        "java.io.IOException: 401 for {URL}\n\tat com.shop.Main.main(Main.java:1)\n\
         java.util.ServiceConfigurationError: a.Service: jar:{URL}!/META-INF/services/a.Service:1: Illegal syntax\n\
         [0.1s][info][class,load] com.shop.Main source: {URL}\n"
    );
    for command in ["explain - app.jar --all", "explain - app.jar --json", "verify - app.jar --all"] {
        let reply = site.run_words(&words(command), &log);
        assert!(reply.status < 2, "{}", reply.err);
        assert_no_secret(command, &(reply.out + &reply.err));
    }
}

#[test]
fn a_capture_of_an_earlier_release_gives_none_away() {
    let (site, capture) = (Site::new(""), include_bytes!("samples/capture-1-with-secrets.classwalk"));
    assert_has(&String::from_utf8_lossy(&parts_of_capture(capture).concat()), &["MadeUp"]);
    site.write("old.classwalk", capture);
    assert_has(&search(&site, "old.classwalk"), &["$(hostname)", "s3a://bucket/b.jar"]);
}

fn with_settings(password: &str) -> Site {
    let settings =
        format!("file application.properties\n  | password={password}\n file com/shop/db.xml\n  | {password}");
    let library = "jar lib.jar\n class org.lib.A\n file org/lib/messages.properties\n  | a=b";
    let site = Site::new(&format!("{APP}  class com.shop.Gone\n    static void run()\n{library}")).on_model(17);
    site.add(&format!("folder conf\n {settings}\njar copy.jar\n {settings}"));
    site
}

#[test]
fn a_capture_cannot_confirm_a_guessed_password() {
    const TARGET: &str = "-- java -cp conf:copy.jar:app.jar:lib.jar com.shop.Main";
    let site = with_settings("right");
    let capture = |password: &str| {
        let settings = with_settings(password);
        for file in ["copy.jar", "conf/application.properties", "conf/com/shop/db.xml"] {
            site.write(file, std::fs::read(settings.root.join(file)).unwrap());
        }
        assert_eq!(site.run(&format!("capture -o {password}.classwalk {TARGET}")).status, 0);
        std::fs::read(site.root.join(format!("{password}.classwalk"))).unwrap()
    };
    assert!(capture("right") == capture("wrong"), "nothing in it depends on the password");
    let duplicates = |target: &str| site.run(&format!("dups --all --json {target}")).out;
    assert_has(&duplicates(TARGET), &["identical"]);
    assert_eq!(duplicates("wrong.classwalk"), duplicates(TARGET), "identical copies are still known as such");

    let same_size = site.run("compare right.classwalk wrong.classwalk --all").out;
    assert_has(&same_size, &["? not compared: application.properties in ", "? No difference"]);
    assert!(!same_size.contains("messages.properties"), "a library's files are compared:\n{same_size}");
    capture("longer");
    assert_has(&site.run("compare right.classwalk longer.classwalk").out, &["changed application.properties"]);
}

#[cfg(unix)]
#[test]
fn a_file_name_is_no_command_to_a_ci_runner() {
    let names = ["::error::x.jar", "##[error]x.jar", "##vso[task.complete]x.jar", "###teamcity[a].jar"];
    let invisible = ['\u{200e}', '\u{200f}', '\u{61c}', '\u{200b}', '\u{e0041}'];
    let site = Site::new(APP).on_model(17);
    for name in names.map(String::from).into_iter().chain([String::from_iter(invisible) + ".jar"]) {
        site.write(&format!("lib/{name}"), std::fs::read(site.root.join("app.jar")).unwrap());
        site.write(&format!("lib/{name}.jar"), "no zip");
    }
    let more = ["inventory", "which com.shop.Main --json", "dups --format markdown", "ps ##[error]x.jar"];
    for command in COMMANDS.into_iter().chain(more) {
        let reply = site.run_words(&Vec::from_iter(command.split(' ').chain(["lib"])), "");
        let text = reply.out + &reply.err;
        assert_has(&text, &["x.jar"]);
        for line in text.lines() {
            let is_ours = command.ends_with("github") && line.contains("title=");
            assert!(is_ours || !line.trim_start().starts_with("::"), "{command}: {line}");
            assert!(!["##[", "##vso[", "##teamcity["].iter().any(|start| line.contains(start)), "{command}: {line}");
            assert!(!line.contains(invisible), "{command}: {line}");
        }
    }
    let roots = site.run("tree --json lib").records()[2]["roots"].to_string();
    assert_has(&roots, &[names[1], names[3], &String::from_iter(invisible)]);
}
