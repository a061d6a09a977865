//! Conflicts as Gradle makes them: the highest version wins, unless the build says otherwise.

use super::Project;
use std::path::PathBuf;

/// Lines that mean the same in Groovy and in Kotlin.
fn script(plugin: &str, dependencies: &[&str]) -> String {
    format!(
        "plugins {{ id(\"{plugin}\") }}\nrepositories {{ mavenCentral() }}\ndependencies {{\n    {}\n}}\n",
        dependencies.join("\n    ")
    )
}

/// What `gradle run` starts the program with.
fn gradles_own(project: &Project) -> Vec<PathBuf> {
    project.class_path_by("gradle", &["-q", "showClassPath"])
}

const GROOVY_TASK: &str = "
application { mainClass = 'shop.Main' }
tasks.register('showClassPath') { dependsOn run.classpath; doLast { println 'class path: ' + tasks.run.classpath.asPath } }
";

#[test]
#[ignore = "needs Gradle and its repository"]
fn a_snakeyaml_that_is_too_new_is_forced_back() {
    let project = Project::new();
    let libraries = [
        "implementation(\"com.fasterxml.jackson.dataformat:jackson-dataformat-yaml:2.13.0\")",
        "implementation(\"org.yaml:snakeyaml:2.0\")",
    ];
    project.site.write("settings.gradle", "rootProject.name = 'shop'");
    project.site.write("build.gradle", script("application", &libraries) + GROOVY_TASK);
    project.write_class(".", "Main", "new com.fasterxml.jackson.dataformat.yaml.YAMLMapper().readTree(\"a: 1\");");
    let branches = [
        "jackson-dataformat-yaml 2.13.0: used",
        "jackson-dataformat-yaml 2.13.0 > snakeyaml 1.28: lost",
        "snakeyaml 2.0: highest",
    ];
    project.crashes_until_the_fix_is_pasted(gradles_own, "NoSuchMethodError", &branches);
}

#[test]
#[ignore = "needs Gradle and its repository"]
fn a_strict_version_that_breaks_another_project_is_overruled_in_a_kotlin_script() {
    let project = Project::new();
    let libraries = ["implementation(project(\":billing\"))", "implementation(\"com.google.guava:guava:18.0!!\")"];
    let task = "
application { mainClass = \"shop.Main\" }
val classPath = tasks.named<JavaExec>(\"run\").get().classpath
tasks.register(\"showClassPath\") { dependsOn(classPath); doLast { println(\"class path: \" + classPath.asPath) } }
";
    project.site.write("settings.gradle", "rootProject.name = 'all'\ninclude 'billing', 'shop'");
    project
        .site
        .write("billing/build.gradle", script("java-library", &["implementation(\"com.google.inject:guice:5.1.0\")"]));
    project.site.write("shop/build.gradle.kts", script("application", &libraries) + task);
    project.write_class("billing", "Billing", "com.google.inject.Guice.createInjector().getInstance(Object.class);");
    project.write_class("shop", "Main", "Billing.main(words);");
    let branches = ["billing unspecified > guice 5.1.0 > guava 30.1-jre: lost", "guava 18.0: pinned"];
    project.crashes_until_the_fix_is_pasted(gradles_own, "NoSuchMethodError", &branches);
}

#[test]
#[ignore = "needs Gradle"]
fn flat_and_included_builds_and_a_missing_jar_are_not_dropped() {
    let project = Project::new();
    project.site.write("all/settings.gradle", "includeFlat 'shop'\nincludeBuild '../admin'\nincludeBuild '../plugin'");
    project.site.write("admin/settings.gradle", "includeBuild '../batch'");
    for (name, plugin) in [("shop", "java"), ("admin", "java"), ("batch", "java"), ("plugin", "java-gradle-plugin")] {
        project.site.write(&format!("{name}/build.gradle"), script(plugin, &["runtimeOnly(files(\"gone.jar\"))"]));
        project.write_class(name, "Main", "");
    }
    let reply = project.run(crate::support::BINARY, &["tree", "--json", "--build", "all"]);
    let mut modules = Vec::from_iter(reply.records()[3..].iter().map(|loader| loader["name"].to_string()));
    modules.sort();
    assert_eq!(modules.join(" ").replace('"', ""), "module:admin module:batch module:shop");
    assert!(reply.err.contains("shop/gone.jar: no such file") && !reply.err.contains("resources"), "{}", reply.err);
}
