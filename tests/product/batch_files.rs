//! Windows batch files, which are read on every system.

use crate::assert_has;
use crate::support::Site;
use serde_json::Value;

const JARS: &str = "
jar shop/lib/a.jar
  class lib.Twice
  class shop.Main
    static void main(java.lang.String[])
jar shop/lib/B.jar
  class lib.Twice
";

fn site(script: &str) -> Site {
    let site = Site::new(JARS).on_model(17);
    site.write("shop/bin/shop.bat", script.replace('\n', "\r\n"));
    site.write("shop/bin/env.bat", "set FIRST=%~dp0..\\lib\\B.jar\r\n");
    site.write(&format!("jdk-17/bin/java{}", std::env::consts::EXE_SUFFIX), "");
    site
}

fn winner(site: &Site) -> (String, bool) {
    let answer: &Value = &site.run("which lib.Twice shop --json").records()[0];
    (site.short(&answer["root"]), answer["certain"] == true)
}

#[test]
fn a_simple_batch_file_gives_its_class_path() {
    for (script, first) in [
        ("@echo off\njava -cp lib\\a.jar;lib\\B.jar shop.Main %*", "a"),
        ("rem java -cp lib\\a.jar shop.Main\nJAVA.EXE -cp \"lib\\B.jar;lib\\a.jar\" shop.Main", "B"),
        ("cd /d \"%~dp0\"\nset \"cp=..\\lib\\B.jar\"\nset CP=%Cp%;..\\lib\\a.jar\njava -cp %cp% shop.Main", "B"),
        ("call \"%~dp0env.bat\"\njava -cp %FIRST%;lib\\a.jar ^\n  shop.Main\npause", "B"),
        (
            "if exist lib\\c.jar (\n set P=lib\\a.jar\n) else (\n set P=lib\\B.jar\n)\njava -cp %P%;lib\\a.jar shop.Main",
            "B",
        ),
        ("set P=lib\\B.jar\nif \"%1\"==\"\" goto run\nset P=lib\\a.jar\n:run\njava -cp %P%;lib\\a.jar shop.Main", "B"),
        ("set P=lib\\B.jar\nsetlocal\nset P=lib\\a.jar\nendlocal\njava -cp %P%;lib\\a.jar shop.Main", "B"),
        (
            "setlocal EnableDelayedExpansion\nset P=.\nfor %%j in (lib\\*.jar) do set P=!P!;%%j\njava -cp !P! shop.Main",
            "a",
        ),
        // Without delayed expansion, only the last jar stays.
        ("set P=.\nfor %%j in (lib\\*.jar) do set P=%P%;%%j\njava -cp %P%;lib\\a.jar shop.Main", "B"),
        (
            "for %%i in (\"%~dp0..\") do set TOP=%%~fi\nset JAVA_HOME=%JAVA_HOME:\"=%\nset EXE=%JAVA_HOME%/bin/java.exe\n\
             if not exist \"%EXE%\" exit /b 1\n\"%EXE%\" -version >NUL 2>&1\nif %ERRORLEVEL% neq 0 exit /b 1\n\
             \"%EXE%\" -classpath \"%TOP%\\lib\\B.jar;%TOP%\\lib\\a.jar\" shop.Main",
            "B",
        ),
    ] {
        assert_eq!(winner(&site(script)), (format!("shop/lib/{first}.jar"), true), "{script}");
    }
}

#[test]
fn any_other_makes_the_answer_uncertain() {
    let start = "java -cp lib\\B.jar;lib\\a.jar shop.Main";
    for (before, cause) in [
        ("for /f %%p in (path.txt) do set P=%%p", "line 1: this command is not evaluated"),
        ("echo off\ncopy new.jar lib\\B.jar", "line 2: this command is not evaluated"),
        ("set /p P=Which?", "this command is not evaluated"),
        ("set P=%PATH:~0,5%", "this use of % is not evaluated"),
        ("set A=1 & set B=2", "a command with &"),
        ("echo x > lib\\B.jar", "it may change files"),
        ("call missing.bat", "another script"),
        (":again\ngoto again", "past the limit"),
        ("call \"%~f0\"", "nested deeper"),
        (start, "others before it"),
    ] {
        let site = site(&format!("{before}\n{start}\n"));
        assert!(!winner(&site).1, "{before}");
        assert_has(&site.run("tree shop").err, &["shop.bat", cause]);
    }
}

#[test]
fn each_system_takes_its_own_script() {
    let site = site("java -cp lib\\B.jar;lib\\a.jar shop.Main");
    site.write("shop/bin/shop", "#!/bin/sh\nexec java -cp lib/a.jar:lib/B.jar shop.Main\n");
    assert_eq!(winner(&site), (format!("shop/lib/{}.jar", if cfg!(windows) { "B" } else { "a" }), true));
}

#[test]
fn a_class_load_log_from_windows_is_matched_by_file_names() {
    let site = Site::new(JARS).on_model(17);
    site.write(
        "classes.log",
        "[0.1s][info][class,load] lib.Twice source: file:/C:/Program%20Files/shop/lib/B.jar\r\n\
         [Loaded shop.Main from C:\\shop\\lib\\a.jar]\r\n",
    );
    let loaded = site.run("loaded --load-log classes.log shop/lib --json").records();
    let roots: Vec<String> = loaded.iter().map(|class| site.short(&class["root"])).collect();
    assert_eq!(roots, ["shop/lib/B.jar", "shop/lib/a.jar"]);
}

#[test]
fn tomcat_reads_the_setenv_of_this_system() {
    let site = Site::new("jar tomcat/bin/bootstrap.jar\n class a.Boot\njar tomcat/lib/catalina.jar\n class a.Server\n\
                          jar tomcat/a.jar\n class lib.Twice\njar tomcat/B.jar\n class lib.Twice\nfile tomcat/conf/server.xml\n | <Server/>")
    .on_model(17);
    site.write("tomcat/bin/setenv.bat", "set \"CLASSPATH=%CATALINA_HOME%\\B.jar;%CATALINA_HOME%\\a.jar\"\r\n");
    site.write("tomcat/bin/setenv.sh", "CLASSPATH=$CATALINA_HOME/a.jar:$CATALINA_HOME/B.jar\n");
    let answer = &site.run("which lib.Twice tomcat --from app --json").records()[0];
    assert_eq!(site.short(&answer["root"]), if cfg!(windows) { "tomcat/B.jar" } else { "tomcat/a.jar" });
}
