//! Which of the JVM's loaders defines each of the JDK's modules.

use crate::model::{APP, BOOTSTRAP, LoaderId, PLATFORM};

const BOOT_MODULES: &str = "java.base java.datatransfer java.desktop java.instrument java.logging java.management \
    java.management.rmi java.naming java.prefs java.rmi java.security.sasl java.xml jdk.incubator.concurrent \
    jdk.incubator.foreign jdk.incubator.vector jdk.internal.vm.ci jdk.jfr jdk.management jdk.management.agent \
    jdk.management.jfr jdk.naming.ldap jdk.naming.rmi jdk.net jdk.nio.mapmode jdk.sctp jdk.unsupported";

const PLATFORM_MODULES: &str = "java.activation java.compiler java.corba java.net.http java.scripting java.se \
    java.se.ee java.security.jgss java.smartcardio java.sql java.sql.rowset java.transaction java.transaction.xa \
    java.xml.bind java.xml.crypto java.xml.ws java.xml.ws.annotation jdk.accessibility jdk.aot jdk.charsets \
    jdk.crypto.cryptoki jdk.crypto.mscapi jdk.dynalink jdk.graal.compiler jdk.graal.compiler.management \
    jdk.httpserver jdk.incubator.httpclient jdk.internal.vm.compiler jdk.internal.vm.compiler.management \
    jdk.jsobject jdk.localedata jdk.naming.dns jdk.scripting.nashorn jdk.security.auth jdk.security.jgss \
    jdk.xml.dom jdk.zipfs";

pub fn loader_of(module: &str, release: Option<u16>) -> LoaderId {
    let is_in = |list: &str| list.split(' ').any(|name| name == module);
    if is_in(BOOT_MODULES) {
        BOOTSTRAP
    } else if is_in(PLATFORM_MODULES) || (module == "jdk.crypto.ec" && release < Some(22)) {
        PLATFORM
    } else {
        APP
    }
}
