//! Start scripts: compared with bash, in images, and at their limits.

use crate::assert_has;
use crate::layouts::tomcat;
use crate::support::{Site, finish};
use classwalk::internals::{File, build, model_jdk};
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Stands in for `java`. It writes its working folder, two variables and its arguments, a line for each.
const STUB: &str = "#!/bin/bash\nprintf '%s\\n' \"$(pwd -P)\" \"$CLASSPATH\" $JAVA_TOOL_OPTIONS \"$@\" > \"$RECORD\"\n";
const JARS: [&str; 5] = ["lib/a.jar", "lib/b.jar", "lib/c.jar", "one/d.jar", "with space/e.jar"];
/// Its own folder holds no jar, which would count as a plugin where the script leaves it out.
const SCRIPT: &str = "app/start/app";
const GENERATED_SCRIPTS: usize = 150;

/// An application in `app`, whose jars all hold `a.Main`.
fn application() -> Site {
    let mut site = Site::new("").on_model(17);
    let jar = build("jar x.jar\n class a.Main\n  static void main(java.lang.String[])").unwrap().remove(0).bytes;
    JARS.iter().for_each(|name| site.write(&format!("app/{name}"), &jar));
    site.link("app/linked.jar", "app/lib/a.jar");
    for (file, text) in [
        ("path.txt", "lib/c.jar:lib/a.jar\n"),
        ("jars.txt", "lib/c.jar\nlib/b.jar\n"),
        ("arguments.txt", "-cp lib/b.jar a.Main\n"),
        ("app.env", "NAME=shop\nCLASSPATH=lib/b.jar:lib/c.jar\n"),
        ("commented.env", "# the jars\n\nCLASSPATH=lib/c.jar\n"),
    ] {
        site.write(&format!("app/{file}"), text);
    }
    write_program(&site, "app/inner.sh", "#!/bin/sh\nexec java -cp $CP$OTHER a.Main\n");
    write_program(&site, "jdk-17/bin/java", STUB);
    site.set("PATH", format!("{}/jdk-17/bin:/usr/bin:/bin", site.root.display()));
    site.set("HOME", site.root.join("app/one"));
    site.set("RECORD", site.root.join("record"));
    site.set("MODE", "prod");
    site
}

/// An application that has only its `lib`.
fn distribution() -> Site {
    let main = " class a.Main\n  static void main(java.lang.String[])\n";
    Site::new(&JARS[..3].iter().map(|jar| format!("jar app/{jar}\n{main}")).collect::<String>()).on_model(17)
}

fn write_program(site: &Site, path: &str, text: &str) {
    site.write(path, text);
    fs::set_permissions(site.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// The jars that hold `a.Main` in the order of the search, if classwalk is certain of them.
fn predicted(site: &Site, target: &str) -> Option<Vec<PathBuf>> {
    let reply = site.run(&format!("which a.Main {target} --json"));
    if reply.status == 2 {
        assert_has(&reply.err, &["nothing to check"]);
        return None;
    }
    let answer = &reply.records()[0];
    let shadowed = answer["shadowed"].as_array().into_iter().flatten().map(|copy| &copy["root"]);
    let roots = [&answer["root"]].into_iter().chain(shadowed).filter_map(Value::as_str);
    (answer["certain"] == true).then(|| roots.map(PathBuf::from).collect())
}

/// The same for the last `java` that bash starts, if it starts one.
fn observed(site: &Site) -> Option<Vec<PathBuf>> {
    let record = site.root.join("record");
    drop(fs::remove_file(&record));
    finish(site.command("bash").arg(site.root.join(SCRIPT)).current_dir(site.root.join("app/start")), "");
    let mut text = fs::read_to_string(record).ok()?;
    if text.contains("@arguments.txt") {
        text += &fs::read_to_string(site.root.join("app/arguments.txt")).unwrap().replace(' ', "\n");
    }
    let lines: Vec<&str> = text.lines().collect();
    let boot = lines.iter().filter_map(|word| word.strip_prefix("-Xbootclasspath/a:"));
    let option = lines.windows(2).rfind(|pair| ["-cp", "-classpath"].contains(&pair[0]));
    let elements = boot.chain(option.map_or(lines[1], |pair| pair[1]).split(':'));
    let jars = |element: &str| match element.strip_suffix("/*") {
        Some(folder) => Path::new(lines[0]).join(folder).read_dir().unwrap().map(|jar| jar.unwrap().path()).collect(),
        None => vec![Path::new(lines[0]).join(element)],
    };
    let mut found: Vec<PathBuf> = Vec::new();
    for jar in elements.flat_map(jars).filter(|jar| jar.is_file()).map(|jar| jar.canonicalize().unwrap()) {
        found.extend((!found.contains(&jar)).then_some(jar));
    }
    Some(found)
}

/// Fails if a script is certain and wrong, or uncertain though it must be certain. Gives how many are certain.
fn compare_with_bash(scripts: &[(bool, String)]) -> usize {
    let site = application();
    let (mut certain, mut faults) = (0, Vec::new());
    for (must_be_certain, script) in scripts {
        drop(fs::remove_dir_all(site.root.join("app/scratch")));
        fs::create_dir(site.root.join("app/scratch")).unwrap();
        site.write(SCRIPT, format!("#!/bin/bash\ncd ..\n{script}\n"));
        let (predicted, observed) = (predicted(&site, SCRIPT), observed(&site));
        certain += usize::from(predicted.is_some());
        if predicted != observed && predicted.is_some() {
            faults.push(format!("{script}\n  predicted {predicted:?}\n  observed {observed:?}"));
        } else if predicted.is_none() && *must_be_certain {
            faults.push(format!("{script}\n  is uncertain: {}", site.run(&format!("tree {SCRIPT}")).err));
        }
    }
    assert!(faults.is_empty(), "{} of {} scripts:\n\n{}", faults.len(), scripts.len(), faults.join("\n\n"));
    println!("{} scripts: {certain} certain and right, the others uncertain", scripts.len());
    certain
}

#[test]
fn each_written_form_is_evaluated_as_bash_does_or_is_uncertain() {
    let forms = include_str!("scripts.txt").split("\n== ").skip(1).map(|form| form.split_once('\n').unwrap());
    let scripts: Vec<_> = forms.map(|(demand, script)| (demand == "certain", script.to_owned())).collect();
    assert!(compare_with_bash(&scripts) < scripts.len(), "some forms cannot be told from the files");
}

/// Statements that change `CP`, in which `JAR` is any jar. The first list is within the subset.
const STEPS: [&[&str]; 2] = [
    &[
        "CP=JAR",
        "CP=\"$CP:JAR\"",
        "CP=JAR${CP:+:$CP}",
        "CP+=:$PWD/JAR",
        ": ${CP:=JAR}",
        "CP=${CP#*:}",
        "CP=${CP/a.jar/c.jar}",
        "for j in lib/*.jar; do CP=$j:$CP; done",
        "read CP < path.txt",
        "eval \"CP=JAR:\\$CP\"",
        "list=(JAR \"$CP\"); CP=${list[0]}:${list[1]}",
        "set -- JAR \"$CP\"; CP=$2:$1",
        "CP=$(cd lib && pwd)/b.jar:$CP",
        "export $(cat app.env | xargs); CP=$CLASSPATH",
        "CP=~/d.jar:$CP",
        "pushd lib > /dev/null; CP=$PWD/c.jar:$CP; popd > /dev/null",
    ],
    &[
        "CP=$(awk 'BEGIN { print \"JAR\" }'):$CP",
        "eval \"$(awk 'BEGIN { print \"CP=JAR\" }')\"",
        "for j in $(find lib -name b.jar); do CP=$j:$CP; done",
    ],
];
/// What may surround a statement.
const BLOCKS: [&[&str]; 2] = [
    &[
        "STEP",
        "( STEP )",
        "{ STEP; } > /dev/null",
        "{ STEP; } | cat",
        "NAME() { STEP; }; NAME",
        "NAME() { local CP=JAR; STEP; }; NAME",
        "NAME() { [ -d lib ] && return; STEP; }; NAME",
        "if [ -f JAR ]; then STEP; fi",
        "if [[ $CP == *b.jar* ]]; then STEP; else CP=JAR:$CP; fi",
        "[ -z \"$MODE\" ] || { STEP; }",
        "case $CP in lib/a*) STEP;; *) CP=$CP:JAR;; esac",
        "for n in 1 2; do STEP; done",
        "while true; do STEP; break; done",
    ],
    &["if id > /dev/null; then STEP; fi", "id > /dev/null || { STEP; }", "for n in $(seq 2); do STEP; done"],
];
const STARTS: [&str; 5] = [
    "java -cp \"$CP:one/d.jar\" a.Main",
    "CLASSPATH=$CP:one/d.jar exec java a.Main",
    "options=(-cp \"$CP:one/d.jar\"); exec -a shop java \"${options[@]}\" a.Main",
    "set -- -cp \"$CP:one/d.jar\" a.Main; java \"$@\"",
    "export CP; bash -c 'java -cp $CP:one/d.jar a.Main'",
];

#[test]
fn generated_combinations_are_evaluated_as_bash_does_or_are_uncertain() {
    let mut random = fastrand::Rng::with_seed(25);
    let mut generate = || {
        let mut is_ordinary = true;
        let mut pick = |random: &mut fastrand::Rng, [ordinary, others]: [&[&str]; 2]| {
            let is_other = random.u8(..12) == 0;
            is_ordinary &= !is_other;
            random.choice(if is_other { others } else { ordinary }).unwrap().replace("JAR", JARS[random.usize(..3)])
        };
        let mut lines = Vec::new();
        for _ in 0..random.usize(2..5) {
            let mut statement = pick(&mut random, STEPS);
            for depth in 0..random.usize(1..3) {
                let block = pick(&mut random, BLOCKS).replace("NAME", &format!("f{depth}"));
                statement = block.replace("STEP", &statement);
            }
            lines.push(statement);
        }
        lines.push(random.choice(STARTS).unwrap().to_owned());
        (is_ordinary, lines.join("\n"))
    };
    compare_with_bash(&(0..GENERATED_SCRIPTS).map(|_| generate()).collect::<Vec<_>>());
}

#[test]
fn a_script_that_is_not_understood_never_gets_a_tick() {
    let start = "exec java -cp lib/b.jar a.Main\n";
    let nested = |open: &str, inside: &str, close: &str, depth| {
        format!("{}{inside}{}\n{start}", open.repeat(depth), close.repeat(depth))
    };
    let site = distribution();
    for (script, said) in [
        (format!("cd .\n{start}").replace('\n', "\r\n"), "Windows line endings"),
        (format!("cd .\n{start}").replace('\n', "\r"), "Windows line endings"),
        (format!("if then fi\n{start}"), "syntax is not understood"),
        (format!("echo 99999999999999999999>x\n{start}"), "syntax is not understood"),
        ("exec java -cp \"$(find . -name '*.jar')\" a.Main".to_owned(), "no java command"),
        (format!("exit 1\n{start}"), "it exits here"),
        (nested("{ ", "x; ", "} ", 20_000), "nested deeper"),
        (nested("( ", "x", "", 20_000), "nested deeper"),
        (nested("case x in x) ", "x\n", "esac\n", 30), "nested deeper"),
        (nested("$(", "x", ")", 2_900), "nested deeper"),
        (nested("\"${x:-", "x", "}\"", 2_900), "nested deeper"),
        (nested("${x[", "0", "]}", 9), "nested deeper"),
        (nested("$(", "x", ")", 100_000), "past the limit"),
        (format!("[[ {} x ]]\n{start}", "! ".repeat(50_000)), "nested deeper"),
        (format!("f() {{ f; }}; f\n{start}"), "nested deeper"),
        (format!("X='eval $X'; eval $X\n{start}"), "nested deeper"),
        (format!("while :; do i=$((i + 1)); done\n{start}"), "past the limit"),
        (format!("X=x; while :; do X=$X$X; done\n{start}"), "past the limit"),
        (format!("set -- x; while :; do set -- \"$@\" \"$@\"; done\n{start}"), "past the limit"),
    ] {
        site.write("app/bin/app", format!("#!/bin/sh\n{script}"));
        let shown: String = script.chars().take(60).collect();
        let reply = site.run("check app");
        assert!(!reply.out.contains('✓'), "{shown}: {}", reply.out);
        assert!(reply.err.contains(said), "{shown}: {}", reply.err);
    }
}

#[test]
fn a_script_at_the_top_of_a_folder_counts_and_so_does_the_argument_that_it_needs() {
    let site = distribution();
    site.write("app/run.sh", "#!/bin/sh\ncase $1 in start) java -cp lib/c.jar a.Main;; *) echo usage; exit 1;; esac");
    assert_eq!(predicted(&site, "app"), Some(vec![site.root.join("app/lib/c.jar")]));
}

#[test]
fn an_order_that_the_locale_decides_is_unknown() {
    let site = distribution();
    fs::copy(site.root.join("app/lib/a.jar"), site.root.join("app/lib/Z.jar")).unwrap();
    let script = "for j in lib/*.jar; do CP=$CP${CP:+:}$j; done; java -cp $CP a.Main";
    site.write("app/bin/app", format!("#!/bin/sh\n{script}"));
    assert_eq!(predicted(&site, "app"), None);
    site.write("app/bin/app", format!("#!/bin/sh\nexport LC_ALL=C\n{script}"));
    assert_eq!(predicted(&site, "app").unwrap()[0], site.root.join("app/lib/Z.jar"));
}

fn tar_of(files: &[File]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        header.set_mode(0o755);
        tar.append_data(&mut header, &file.path, file.bytes.as_slice()).unwrap();
    }
    tar.into_inner().unwrap()
}

/// An image in `image.tar` with a JDK, a scenario's files, and a script as its entry point.
fn image(scenario: &str, script: &str, command: &[&str]) -> Site {
    let mut files = model_jdk(21);
    files.extend(build(scenario).unwrap());
    files.push(File::new("docker-entrypoint.sh", format!("#!/bin/bash\n{script}\n")));
    let variables = ["PATH=/jdk-21/bin:/usr/bin", "JAVA_HOME=/jdk-21"];
    let config = json!({ "config": { "Entrypoint": ["/docker-entrypoint.sh"], "Cmd": command, "Env": variables } });
    let manifest = json!([{ "Config": "config.json", "Layers": ["layer.tar"] }]);
    let parts = [
        File::new("manifest.json", manifest.to_string()),
        File::new("config.json", config.to_string()),
        File::new("layer.tar", tar_of(&files)),
    ];
    let site = Site::new("");
    site.write("image.tar", tar_of(&parts));
    site
}

/// The winner of `a.Same`, and whether it is certain.
fn winner(site: &Site) -> (String, bool) {
    let answer = &site.run("which a.Same image.tar --json").records()[0];
    (site.short(&answer["root"]), answer["certain"] == true)
}

#[test]
fn usual_entry_points_are_certain_unless_they_get_the_class_path_at_run_time() {
    let jars = "jar app/a.jar\n class a.Same\n  static void main(java.lang.String[])";
    for (script, is_certain) in [
        ("set -e\nif [ \"${1#-}\" != \"$1\" ]; then set -- java \"$@\"; fi\nexec \"$@\"", true),
        ("if [ \"$(id -u)\" = 0 ]; then chown -R app /app; exec gosu app \"$0\" \"$@\"; fi\nexec java \"$@\"", true),
        (": \"${DB_HOST:?}\"\nuntil nc -z \"$DB_HOST\" 5432; do sleep 1; done\nexec java $JAVA_OPTS \"$@\"", true),
        ("[ -n \"$DB_URL\" ] || { echo 'set DB_URL'; exit 1; }\nexec java -Ddb=\"$DB_URL\" \"$@\"", true),
        ("for f in /entrypoint.d/*.sh; do [ -f \"$f\" ] && . \"$f\"; done\nexec tini -- java \"$@\"", true),
        ("export PASSWORD=$(cat /run/secrets/db)\nexec java \"$@\" --password=\"$PASSWORD\"", true),
        ("[ -f /run/secrets/env ] && . /run/secrets/env\nexec java \"$@\"", false),
        ("curl -sSLo /app/a.jar \"$URL\"\nexec java \"$@\"", false),
        ("exec chpst -u app java \"$@\"", false),
        ("exec java -javaagent:$HOME/agent.jar \"$@\"", false),
    ] {
        let site = image(jars, script, &["-cp", "/app/a.jar", "a.Same"]);
        assert_eq!(winner(&site), ("/app/a.jar".into(), is_certain), "{script}");
    }
}

#[test]
fn the_arguments_and_variables_of_a_servers_script_count() {
    let holding = |jars: &[&str]| jars.iter().map(|jar| format!("jar {jar}\n class a.Same\n")).collect::<String>();
    let scripts = |paths: &[&str]| paths.iter().map(|path| format!("file {path}\n | #!/bin/sh\n")).collect::<String>();
    let servers = [
        holding(&["job.jar", "first.jar", "spark/jars/spark-core_2.12-3.5.3.jar", "flink/lib/flink-dist-1.20.0.jar"]),
        holding(&["kafka/libs/connect-runtime-4.1.1.jar", "plugins/jdbc/jdbc.jar"]),
        scripts(&["spark/bin/spark-submit", "flink/bin/flink", "flink/bin/standalone-job.sh"]),
        scripts(&["kafka/bin/connect-distributed.sh", "jetty/bin/jetty.sh"]),
        "file worker.properties\n | plugin.path=plugins\n".to_owned(),
        "jar jetty/start.jar\n manifest Implementation-Version: 9.4.58\nfile jetty/modules/x.mod\n | [lib]\n | x.jar\n"
            .to_owned(),
        holding(&["jetty/x.jar"]),
        tomcat("10.1.0.0", &(scripts(&["bin/catalina.sh"]) + "jar webapps/shop/WEB-INF/lib/own.jar\n class a.Same")),
    ]
    .concat();
    let (spark, flink) = ("/spark/jars/spark-core_2.12-3.5.3.jar", "/flink/lib/flink-dist-1.20.0.jar");
    let webapp = "/tomcat/webapps/shop/WEB-INF/lib/own.jar";
    for (script, expected, is_certain) in [
        ("/spark/bin/spark-submit --master local /job.jar --driver-class-path /first.jar", spark, true),
        ("/spark/bin/spark-submit --conf spark.driver.userClassPathFirst=true local:///job.jar", "/job.jar", true),
        ("/spark/bin/spark-submit --driver-class-path /first.jar /job.jar", "/first.jar", true),
        ("/spark/bin/spark-submit $(cat /run/options) /job.jar", spark, false),
        ("/flink/bin/flink run -d /job.jar", "/job.jar", true),
        ("/flink/bin/flink run -Dclassloader.resolve-order=parent-first /job.jar", flink, true),
        ("/flink/bin/standalone-job.sh start-foreground --jars /job.jar", "/job.jar", true),
        ("FLINK_PROPERTIES='classloader.resolve-order: parent-first' /flink/bin/flink run /job.jar", flink, true),
        ("/kafka/bin/connect-distributed.sh worker.properties", "/plugins/jdbc/jdbc.jar", true),
        ("JETTY_ARGS=--module=x /jetty/bin/jetty.sh run", "/jetty/x.jar", true),
        ("/tomcat/bin/catalina.sh run", webapp, true),
        ("CATALINA_OPTS=-Xbootclasspath/a:/first.jar /tomcat/bin/catalina.sh run", "/first.jar", true),
        ("JAVA_TOOL_OPTIONS=-Xbootclasspath/a:/first.jar /tomcat/bin/catalina.sh run", "/first.jar", true),
        ("CATALINA_OPTS=$(cat /run/options) /tomcat/bin/catalina.sh run", webapp, false),
        ("/tomcat/bin/catalina.sh run -config /other.xml", webapp, false),
        ("cp /job.jar /tomcat/lib/; /tomcat/bin/catalina.sh run", webapp, false),
    ] {
        assert_eq!(winner(&image(&servers, script, &[])), (expected.into(), is_certain), "{script}");
    }
}

#[test]
fn no_word_of_an_entry_point_reaches_the_output_or_a_capture() {
    const SECRET: &str = "MadeUpWinter2024";
    for script in [
        "exec java -Dcreds=SECRET:$(hostname) -Djava.ext.dirs=SECRET$(x) -cp /app/a.jar a.Same --db-password=SECRET",
        "exec java $(cat /run/options) SECRET",
        "exec java -cp /app/a.jar $(cat /run/options) SECRET",
        "exec server --db-password=SECRET",
        "eval \"$(vault SECRET)\"; . /run/SECRET; exec java -cp /app/a.jar a.Same",
        "if SECRET then fi (; exec java -cp /app/a.jar a.Same",
    ] {
        let site = image("jar app/a.jar\n class a.Same", &script.replace("SECRET", SECRET), &[]);
        assert!(!winner(&site).1, "{script}");
        assert_eq!(site.run("capture image.tar -o saved.classwalk").status, 0, "{script}");
        for command in
            ["tree image.tar", "check image.tar --json", "tree saved.classwalk", "check saved.classwalk --json"]
        {
            let reply = site.run(command);
            assert!(!(reply.out + &reply.err).contains(SECRET), "{script}: {command}");
        }
    }
    let site = image("jar app/a.jar\n class a.Same", "\nexec java $(x) -cp /app/a.jar a.Same", &[]);
    assert_has(&site.run("tree image.tar").err, &["/docker-entrypoint.sh, line 3", "the JVM's options"]);
}
