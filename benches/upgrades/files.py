"""Writes a case as the files of a Maven or Gradle project."""

from cases import WORKLOADS, Case

PLUGINS = {"compiler": "3.14.0", "resources": "3.3.1", "surefire": "3.5.3", "jar": "3.4.2", "war": "3.4.0"}
SERVLET_API = "jakarta.servlet:jakarta.servlet-api:6.0.0 scope=provided"
SHADE = """<plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.0</version>
  <executions><execution><goals><goal>shade</goal></goals></execution></executions>
  <configuration><createDependencyReducedPom>false</createDependencyReducedPom><transformers>
    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
    <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
      <mainClass>shop.Shop</mainClass><manifestEntries><Multi-Release>true</Multi-Release></manifestEntries>
    </transformer>
  </transformers></configuration>
</plugin>"""
BOOT = "<plugin><groupId>org.springframework.boot</groupId><artifactId>spring-boot-maven-plugin</artifactId></plugin>"
# Other threads would keep a program alive, so it ends itself either way.
RUN_AND_HALT = """try {
    work();
    System.out.println("the workload is done");
} catch (Throwable error) {
    System.err.print("Exception in thread \\"main\\" ");
    error.printStackTrace();
}
Runtime.getRuntime().halt(0);"""


def files_of(case: Case) -> dict[str, str]:
    """By their paths in the project."""
    return (gradle_files(case) if case.tool == "gradle" else maven_files(case)) | source(case)


def source(case: Case) -> dict[str, str]:
    work = f"static void work() throws Exception {{\n{WORKLOADS[case.workload]}\n}}\n{case.members}"
    if case.shape == "test":
        test = "@org.junit.jupiter.api.Test void works() throws Exception { work(); }"
        return {"src/test/java/shop/ShopTest.java": f"package shop;\nclass ShopTest {{\n{test}\n{work}\n}}\n"}
    head, start = "public class Shop", "public static void main(String[] arguments)"
    if case.shape == "war":
        head = f"@jakarta.servlet.annotation.WebListener {head} implements jakarta.servlet.ServletContextListener"
        start = "public void contextInitialized(jakarta.servlet.ServletContextEvent event)"
    elif "SpringApplication" in work:
        head = f"@org.springframework.boot.autoconfigure.SpringBootApplication {head}"
    return {"src/main/java/shop/Shop.java": f"package shop;\n{head} {{\n{start} {{\n{RUN_AND_HALT}\n}}\n{work}\n}}\n"}


def settings(library: str, name: str) -> list[str]:
    return [word.split("=")[1] for word in library.split() if word.startswith(f"{name}=")]


def element(name: str, *children: str) -> str:
    """Nothing if it would be empty."""
    lines = "".join(f"  {line}\n" for child in children for line in child.splitlines())
    return f"<{name}>\n{lines}</{name}>" if lines else ""


def coordinates(library: str) -> str:
    parts = zip(("groupId", "artifactId", "version"), library.split()[0].split(":"), strict=False)
    return "\n".join(f"<{tag}>{value}</{tag}>" for tag, value in parts)


def dependency(library: str, *more: str) -> str:
    scopes = (f"<scope>{scope}</scope>" for scope in settings(library, "scope"))
    exclusions = (element("exclusion", coordinates(excluded)) for excluded in settings(library, "exclude"))
    return element("dependency", coordinates(library), *scopes, element("exclusions", *exclusions), *more)


def dependencies(libraries: list[str], *more: str) -> str:
    return element("dependencies", *(dependency(library, *more) for library in libraries))


def pom(name: str, *body: str) -> str:
    return element("project", "<modelVersion>4.0.0</modelVersion>", coordinates(f"shop:{name}:1.0"), *body) + "\n"


def maven_files(case: Case) -> dict[str, str]:
    values = {"maven.compiler.release": "17", "project.build.sourceEncoding": "UTF-8"} | case.properties
    properties = element("properties", *(f"<{name}>{value}</{name}>" for name, value in values.items()))
    files, parent = {}, element("parent", coordinates(case.parent), "<relativePath/>") if case.parent else ""
    if case.inherited:
        managed = element("dependencyManagement", dependencies(case.inherited))
        files["parent/pom.xml"] = pom(f"{case.name}-parent", "<packaging>pom</packaging>", properties, managed)
        parent = element("parent", coordinates(f"shop:{case.name}-parent:1.0"), "<relativePath>parent</relativePath>")
        properties = ""
    plugins = [
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        for name, version in PLUGINS.items()
    ]
    plugins += {"fat-jar": [SHADE], "spring-boot": [BOOT]}.get(case.shape, [])
    active = "<id>shop</id><activation><activeByDefault>true</activeByDefault></activation>"
    files["pom.xml"] = pom(
        case.name,
        parent,
        "<packaging>war</packaging>" if case.shape == "war" else "",
        properties,
        element("dependencyManagement", dependencies(case.boms, "<type>pom</type>", "<scope>import</scope>")),
        dependencies(case.libraries + ([SERVLET_API] if case.shape == "war" else [])),
        element("profiles", element("profile", active, dependencies(case.profile))) if case.profile else "",
        element("build", "<finalName>shop</finalName>", element("plugins", *plugins)),
    )
    return files


def gradle_files(case: Case) -> dict[str, str]:
    def declaration(library: str) -> str:
        excluded = (name.split(":") for name in settings(library, "exclude"))
        block = "".join(f"        exclude group: '{group}', module: '{name}'\n" for group, name in excluded)
        return f"    implementation('{library.split()[0]}')" + (f" {{\n{block}    }}\n" if block else "\n")

    script = f"""plugins {{ id 'application' }}
repositories {{ mavenCentral() }}
application {{ mainClass = 'shop.Shop' }}
tasks.register('classPath') {{
    dependsOn classes
    doLast {{ file('class-path.txt').text = sourceSets.main.runtimeClasspath.asPath }}
}}
dependencies {{
{"".join(map(declaration, case.libraries))}}}
{case.script}
"""
    return {"settings.gradle": f"rootProject.name = '{case.name}'\n", "build.gradle": script}
