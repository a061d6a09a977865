# shellcheck shell=bash
# A real library's sources, for tests/conformance/compilers.rs.
[[ -f sources/commons-lang3-3.12.0-sources.jar ]] ||
    mvn --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy \
        -Dartifact=org.apache.commons:commons-lang3:3.12.0:jar:sources -DoutputDirectory=sources
