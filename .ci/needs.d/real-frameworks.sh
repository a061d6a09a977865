# shellcheck shell=bash
# The libraries of tests/conformance/real_frameworks. Only .ci/frameworks asks for them.
[[ -n ${WITH_FRAMEWORKS:-} ]] || return 0

frameworks=(
    ch.qos.logback:logback-{classic,core}:{1.2.13,1.5.18}
    ch.qos.reload4j:reload4j:1.2.25
    com.fasterxml.jackson.core:jackson-{annotations,core,databind}:2.19.2
    com.fasterxml.jackson.dataformat:jackson-dataformat-yaml:2.19.2
    com.fasterxml.woodstox:woodstox-core:6.6.2
    com.h2database:h2:2.3.232
    com.zaxxer:HikariCP:6.3.3
    commons-logging:commons-logging:1.3.5
    io.micrometer:micrometer-{commons,observation}:1.15.12
    net.logicsquad:minifier:1.3
    org.apache.commons:commons-dbcp2:2.13.0
    org.apache.commons:commons-pool2:2.12.1
    org.apache.logging.log4j:log4j-{api,core}:{2.17.2,2.24.3}
    org.apache.tomcat:tomcat-{jdbc,juli}:10.1.48
    org.codehaus.woodstox:stax2-api:4.2.2
    org.hsqldb:hsqldb:2.7.4
    org.postgresql:postgresql:42.7.8
    org.slf4j:slf4j-api:{1.7.36,2.0.17}
    org.springframework.boot:spring-boot:{2.7.18,3.5.16,4.0.7}
    org.springframework.boot:spring-boot-autoconfigure:3.5.16
    org.springframework:spring-{aop,beans,context,core,expression}:{5.3.31,6.2.19,7.0.8}
    org.springframework:spring-{jdbc,tx}:6.2.19
    org.yaml:snakeyaml:2.4
    xalan:{serializer,xalan}:2.7.3
    xerces:xercesImpl:2.12.2
)
maven_jars frameworks "${frameworks[@]}"
