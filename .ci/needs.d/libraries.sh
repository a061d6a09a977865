# shellcheck shell=bash
# Real libraries that refuse one another, for tests/conformance/conflicts.rs.
command -v mvn >/dev/null || debian_packages maven
libraries=(
    ch.qos.logback:logback-classic:1.2.3
    ch.qos.logback:logback-classic:1.5.18
    ch.qos.logback:logback-core:1.2.3
    ch.qos.logback:logback-core:1.5.18
    com.fasterxml.jackson.core:jackson-annotations:2.19.2
    com.fasterxml.jackson.core:jackson-core:2.19.2
    com.fasterxml.jackson.core:jackson-databind:2.19.2
    com.h2database:h2:2.3.232
    org.antlr:antlr4-runtime:4.13.2
    org.apache.logging.log4j:log4j-to-slf4j:2.20.0
    org.ow2.asm:asm:{7.2,9.9}
    org.scala-lang:scala-library:2.13.16
    org.slf4j:jcl-over-slf4j:1.7.36
    org.slf4j:log4j-over-slf4j:1.7.36
    org.slf4j:slf4j-api:1.7.36
    org.slf4j:slf4j-jcl:1.7.36
    org.slf4j:slf4j-reload4j:1.7.36
    org.slf4j:slf4j-simple:1.7.36
    org.springframework.boot:spring-boot{,-autoconfigure}:3.5.16
    org.springframework:spring-{aop,beans,context,core,expression,jcl}:6.2.19
)
items=
for library in "${libraries[@]}"; do
    IFS=: read -r group artifact version <<<"$library"
    [[ -f libraries/$artifact-$version.jar ]] ||
        items+="<artifactItem><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version></artifactItem>"
done
if [[ $items ]]; then
    mkdir -p libraries
    cat >libraries/pom.xml <<POM
<project>
  <modelVersion>4.0.0</modelVersion><groupId>needs</groupId><artifactId>libraries</artifactId><version>1</version>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
    <configuration><outputDirectory>.</outputDirectory><artifactItems>$items</artifactItems></configuration>
  </plugin></plugins></build>
</project>
POM
    mvn --batch-mode --quiet --file libraries/pom.xml dependency:copy
fi
