# shellcheck shell=bash
# The large servers whose memory tests/conformance/live_servers.rs reads. Only .ci/servers asks for them.
[[ -n ${WITH_SERVERS:-} ]] || return 0

# Unpacks the one folder in a zip from Maven's repository as NAME: maven_zip NAME COORDINATES
maven_zip() {
    [[ -d $1 ]] && return
    rm -rf "download-$1"
    quiet_maven "${dependency_plugin:?}:copy" -Dartifact="$2" -DoutputDirectory="$PWD/download-$1"
    unzip -q "download-$1"/*.zip -d "download-$1/top"
    mv "download-$1"/top/* "$1"
    rm -rf "download-$1"
}

maven_home karaf org.apache.karaf:apache-karaf:4.4.6:tar.gz
maven_zip wildfly org.wildfly:wildfly-dist:26.1.3.Final:zip
maven_zip liberty io.openliberty:openliberty-runtime:24.0.0.12:zip
maven_zip opensearch org.opensearch.distribution.integ-test-zip:opensearch:2.18.0:zip

built webapp webapp target quiet_maven -f build-webapp package
built quarkus quarkus target/quarkus-app quiet_maven -f build-quarkus -Dquarkus.analytics.disabled=true package
built pf4j pf4j target quiet_maven -f build-pf4j compile "$dependency_plugin:copy-dependencies"
