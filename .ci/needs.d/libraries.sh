# shellcheck shell=bash
# Real libraries, for tests/conformance/conflicts.rs, apis.rs and run_time.rs.
command -v mvn >/dev/null || debian_packages maven

# Fetches jars without their dependencies: maven_jars FOLDER GROUP:ARTIFACT:VERSION[:CLASSIFIER]...
maven_jars() {
    local folder=$1 items='' library group artifact version classifier
    shift
    for library in "$@"; do
        IFS=: read -r group artifact version classifier <<<"$library"
        [[ -f $folder/$artifact-$version${classifier:+-$classifier}.jar ]] ||
            items+="<artifactItem><groupId>$group</groupId><artifactId>$artifact</artifactId><version>$version</version><classifier>$classifier</classifier></artifactItem>"
    done
    [[ $items ]] || return 0
    mkdir -p "$folder"
    cat >"$folder/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion><groupId>needs</groupId><artifactId>$folder</artifactId><version>1</version>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
    <configuration><outputDirectory>.</outputDirectory><artifactItems>$items</artifactItems></configuration>
  </plugin></plugins></build>
</project>
POM
    mvn --batch-mode --quiet --file "$folder/pom.xml" dependency:copy
}

libraries=(
    ch.qos.logback:logback-classic:1.2.3
    ch.qos.logback:logback-classic:1.5.18
    ch.qos.logback:logback-core:1.2.3
    ch.qos.logback:logback-core:1.5.18
    com.fasterxml.jackson.core:jackson-annotations:2.19.2
    com.fasterxml.jackson.core:jackson-core:2.19.2
    com.fasterxml.jackson.core:jackson-databind:2.19.2
    com.h2database:h2:2.3.232
    io.micrometer:micrometer-{commons,observation}:1.15.12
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
maven_jars libraries "${libraries[@]}"
maven_jars module-systems org.apache.felix:org.apache.felix.framework:7.0.5 org.jboss.modules:jboss-modules:2.1.5.Final

apis=(
    com.h2database:h2:2.3.232
    jakarta.activation:jakarta.activation-api:2.1.3
    jakarta.enterprise:jakarta.enterprise.cdi-api:4.0.1
    jakarta.inject:jakarta.inject-api:2.0.1
    jakarta.json.bind:jakarta.json.bind-api:3.0.1
    jakarta.json:jakarta.json-api:2.1.3
    jakarta.persistence:jakarta.persistence-api:3.1.0
    jakarta.validation:jakarta.validation-api:3.0.2
    jakarta.ws.rs:jakarta.ws.rs-api:3.1.0
    jakarta.xml.bind:jakarta.xml.bind-api:4.0.2
    javax.activation:javax.activation-api:1.2.0
    javax.enterprise:cdi-api:2.0
    javax.inject:javax.inject:1
    javax.json.bind:javax.json.bind-api:1.0
    javax.json:javax.json-api:1.1.4
    javax.persistence:javax.persistence-api:2.2
    javax.validation:validation-api:2.0.1.Final
    javax.ws.rs:javax.ws.rs-api:2.1.1
    javax.xml.bind:jaxb-api:2.3.1
    org.eclipse.parsson:parsson:1.1.7
    org.glassfish:javax.json:1.1.4
)
maven_jars apis "${apis[@]}"

run_time=(
    com.google.protobuf:protobuf-java:4.31.0
    net.bytebuddy:byte-buddy:{1.15.11,1.17.8}
    org.apache.lucene:lucene-{backward-codecs,core}:9.10.0
    org.lwjgl:lwjgl:3.3.3{,:natives-linux,:natives-linux-arm64,:natives-macos}
    org.yaml:snakeyaml:{1.30,2.4}
)
maven_jars run-time "${run_time[@]}"
