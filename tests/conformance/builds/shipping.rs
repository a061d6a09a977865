//! What a build really ships, and builds that our own flags must not break. `.ci/builds` runs these.

use super::maven::{GUICE, USE_GUICE, dependencies, pom};
use super::{Project, paste};
use crate::support::BINARY;

const PARENT: &str = "<parent><groupId>com.acme</groupId><artifactId>all</artifactId><version>1.0</version></parent>\n";
const BOOT: &str = "<plugin><groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId>\
    <version>2.7.18</version><executions><execution><goals><goal>repackage</goal></goals></execution></executions></plugin>";

fn plugins(inside: &str) -> String {
    format!("<build><plugins>{inside}</plugins></build>\n")
}

/// `common` goes into the parent.
fn reactor(common: &str, modules: &[(&str, String)]) -> Project {
    let project = Project::new();
    let list: String = modules.iter().map(|(name, _)| format!("<module>{name}</module>")).collect();
    project.site.write("pom.xml", pom("all", &format!("<packaging>pom</packaging><modules>{list}</modules>{common}")));
    for (name, body) in modules {
        project.site.write(&format!("{name}/pom.xml"), pom(name, &format!("{PARENT}{body}")));
    }
    project
}

fn file_names(project: &Project) -> Vec<String> {
    project.class_path().iter().map(|path| path.file_name().unwrap().to_string_lossy().into_owned()).collect()
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_boot_module_is_checked_with_its_provided_jars_and_a_library_is_no_application() {
    let inherited = plugins(
        "<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version><configuration><archive><manifest>\
         <mainClass>shop.Gone</mainClass></manifest></archive></configuration></plugin>",
    );
    let shop = dependencies(&["com.acme:billing:1.0", "com.google.guava:guava:15.0:provided"]) + &plugins(BOOT);
    let modules = [("billing", dependencies(&[GUICE])), ("shop", shop), ("e2e", dependencies(&["com.acme:shop:1.0"]))];
    let project = reactor(&inherited, &modules);
    project.site.write("billing/src/main/java/shop/Bill.java", "package shop; class Bill { }");
    project.site.write("e2e/src/main/java/shop/Help.java", "package shop; class Help { }");
    project.write_class("shop", "Main", USE_GUICE);
    let loaders = project.classwalk("tree");
    let modules: Vec<&str> = loaders[3..].iter().map(|loader| loader["name"].as_str().unwrap()).collect();
    assert_eq!(modules, ["module:shop", "module:e2e"]);
    let roots = loaders[3]["roots"].to_string();
    assert!(roots.contains("guava-15.0.jar"), "{roots}");
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_test_jar_and_a_property_named_output_do_not_break_the_build() {
    let test_jar = "<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version>\
        <executions><execution><goals><goal>test-jar</goal></goals></execution></executions></plugin>";
    let shop = dependencies(&["com.acme:billing:1.0"]).replace("</version>", "</version><type>test-jar</type>")
        + "<build><outputDirectory>${output}</outputDirectory></build>";
    let project = reactor("", &[("billing", plugins(test_jar)), ("shop", shop)]);
    project.site.rewrite("pom.xml", |text| {
        *text = String::from_utf8_lossy(text).replace("<properties>", "<properties><output>made</output>").into();
    });
    project.site.write("billing/src/test/java/shop/Sample.java", "package shop; class Sample { }");
    project.write_class("shop", "Main", "new Sample();");
    assert_eq!(file_names(&project), ["made", "test-classes"]);
}

#[test]
#[ignore = "needs Maven and its repository"]
fn a_sibling_that_shades_is_packed_first() {
    let shade = "<plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.0</version><executions><execution>\
        <goals><goal>shade</goal></goals><configuration><relocations><relocation><pattern>javax.inject</pattern>\
        <shadedPattern>shaded.inject</shadedPattern></relocation></relocations></configuration></execution></executions></plugin>";
    let billing = dependencies(&["javax.inject:javax.inject:1"]) + &plugins(shade);
    let project = reactor("", &[("billing", billing), ("shop", dependencies(&["com.acme:billing:1.0"]))]);
    project.write_class("billing", "Billing", "");
    project.write_class("shop", "Main", "shaded.inject.Provider.class.getName();");
    assert_eq!(file_names(&project)[..2], ["classes", "billing-1.0.jar"]);
}

#[test]
#[ignore = "needs Gradle and its repository"]
fn gradle_leaves_out_what_is_only_for_development_and_has_a_test_scope() {
    let project = Project::new();
    project.site.write("settings.gradle", "rootProject.name = 'shop'");
    project.site.write(
        "build.gradle",
        "buildscript { repositories { mavenCentral() }\n\
         dependencies { classpath 'org.springframework.boot:spring-boot-gradle-plugin:3.5.3' } }\n\
         apply plugin: 'java'\napply plugin: 'org.springframework.boot'\nrepositories { mavenCentral() }\n\
         dependencies { runtimeOnly 'javax.inject:javax.inject:1'; developmentOnly 'aopalliance:aopalliance:1.0'\n\
         testRuntimeOnly 'org.objenesis:objenesis:3.3' }",
    );
    project.write_class(".", "Main", "");
    project.site.write("src/test/java/shop/Sample.java", "package shop; class Sample { }");
    assert_eq!(file_names(&project), ["main", "javax.inject-1.jar"]);
    let for_tests = project.run(BINARY, &["tree", "--build", "--scope", "test"]);
    assert!(for_tests.out.contains("objenesis-3.3.jar"), "{}{}", for_tests.out, for_tests.err);
}

#[test]
#[ignore = "needs Gradle and its repository"]
fn a_pin_in_a_locked_build_comes_with_the_command_that_updates_the_lock() {
    let project = Project::new();
    project.site.write("settings.gradle", "rootProject.name = 'shop'");
    project.site.write("gradle.properties", "guavaVersion=18.0\n");
    project.site.write(
        "build.gradle",
        format!(
            "plugins {{ id 'application' }}\nrepositories {{ mavenCentral() }}\napplication {{ mainClass = 'shop.Main' }}\n\
             dependencyLocking {{ lockAllConfigurations() }}\n\
             dependencies {{ implementation '{GUICE}'; implementation \"com.google.guava:guava:$guavaVersion!!\" }}\n"
        ),
    );
    project.write_class(".", "Main", USE_GUICE);
    assert_eq!(project.run("gradle", &["dependencies", "--write-locks"]).status, 0);
    let build = &project.classwalk("check")[0]["build"];
    assert!(build["file"].as_str().unwrap().ends_with("gradle.properties"), "{build:#}");
    paste(build);
    let command: Vec<&str> = build["run"].as_str().unwrap().split(' ').collect();
    assert_eq!(project.run(command[0], &command[1..]).status, 0);
    let run = project.run("gradle", &["run"]);
    assert_eq!(run.status, 0, "{}", run.err);
}
