//! The dependencies that the server's subsystems add to a deployment.
//!
//! The lists are what WildFly 26 and 36 log at the level `DEBUG` of `org.jboss.as.server.deployment`.

use super::module::{self, Dependency};
use super::server::Server;
use crate::model::{PathPattern, Source};
use crate::setup::enterprise;
use crate::setup::host::Host;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Releases {
    All,
    /// WildFly up to 26, and EAP 7.
    Javax,
    Jakarta,
}

/// A technology that a deployment may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Web,
    Cdi,
    Persistence,
    Faces,
    /// One whose modules are not listed here.
    Other,
}

/// A subsystem, the releases and the feature that the row is for, and the modules that it adds.
///
/// A leading `*` stands for `javax` or `jakarta`. A module's service files are imported unless its name ends in `-`,
/// and it is exported if that ends in `!`.
type Row = (&'static str, Releases, Option<Feature>, &'static str);

use Releases::{All, Jakarta, Javax};

/// The subsystem of the rows that every server has.
const CORE: &str = "";

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("naming", Jakarta, None, "jdk.naming.dns- jdk.naming.rmi-"),
    ("ejb3", All, None, "*.ejb.api org.jboss.ejb-client org.wildfly.naming-client org.jboss.iiop-client- \
        org.jboss.as.ejb3 org.wildfly.http-client.ejb org.wildfly.http-client.naming org.wildfly.http-client.transaction"),
    ("ejb3", Javax, None, "javax.xml.rpc.api"),
    ("ejb3", Jakarta, None, "org.wildfly.clustering.ejb.client"),
    ("ee", All, None, "*.resource.api- org.jboss.invocation- org.jboss.as.ee- org.wildfly.naming- *.annotation.api \
        *.enterprise.concurrent.api *.interceptor.api *.json.api *.json.bind.api javax.rmi.api *.xml.bind.api"),
    ("ee", Javax, None, "javax.api org.eclipse.yasson"),
    ("ee", All, None, "org.glassfish.javax.el org.glassfish.*.enterprise.concurrent"),
    ("bean-validation", All, None, "org.hibernate.validator *.validation.api"),
    ("bean-validation", All, Some(Feature::Cdi), "org.hibernate.validator.cdi"),
    ("undertow", All, None, "*.servlet.api *.servlet.jsp.api *.websocket.api *.servlet.jstl.api-"),
    ("undertow", All, Some(Feature::Web), "io.undertow.core io.undertow.servlet io.undertow.jsp io.undertow.websocket"),
    ("undertow", Javax, Some(Feature::Web), "io.undertow.js org.wildfly.clustering.web.api-"),
    ("weld", All, None, "*.enterprise.api *.inject.api"),
    ("weld", All, Some(Feature::Cdi), "org.jboss.weld.core org.jboss.weld.probe org.jboss.weld.api org.jboss.weld.spi \
        org.jboss.as.weld- org.jboss.as.weld.ejb-"),
    ("webservices", All, None, "org.jboss.ws.api! org.jboss.ws.spi! *.xml.soap.api *.xml.ws.api"),
    ("webservices", Javax, None, "javax.jws.api org.apache.xerces"),
    ("elytron", All, None, "org.wildfly.security.elytron *.security.jacc.api *.security.auth.message.api"),
    ("jaxrs", All, None, "*.ws.rs.api *.xml.bind.api *.json.api org.jboss.resteasy.resteasy-atom-provider \
        org.jboss.resteasy.resteasy-client org.jboss.resteasy.resteasy-client-api org.jboss.resteasy.resteasy-core \
        org.jboss.resteasy.resteasy-core-spi org.jboss.resteasy.resteasy-client-microprofile \
        org.jboss.resteasy.resteasy-jaxb-provider org.jboss.resteasy.resteasy-jackson2-provider \
        org.jboss.resteasy.resteasy-json-p-provider org.jboss.resteasy.resteasy-json-binding-provider \
        org.jboss.resteasy.resteasy-jsapi org.jboss.resteasy.resteasy-multipart-provider \
        org.jboss.resteasy.resteasy-crypto com.fasterxml.jackson.datatype.jackson-datatype-jdk8 \
        com.fasterxml.jackson.datatype.jackson-datatype-jsr310 org.eclipse.microprofile.restclient \
        org.jboss.resteasy.resteasy-validator-provider"),
    ("jaxrs", Jakarta, None, "org.jboss.resteasy.microprofile.config"),
    ("jaxrs", All, Some(Feature::Cdi), "org.jboss.resteasy.resteasy-cdi"),
    ("ee-security", All, None, "*.security.enterprise.api"),
    ("jpa", All, None, "*.persistence.api"),
    ("jpa", Javax, None, "org.hibernate.bytecodetransformer"),
    ("jpa", All, Some(Feature::Persistence), "org.jboss.as.jpa org.jboss.as.jpa.spi org.hibernate"),
    ("transactions", All, None, "*.transaction.api org.wildfly.transaction.client"),
    (CORE, Javax, None, "javax.api- sun.jdk ibm.jdk"),
    (CORE, Jakarta, None, "java.se-"),
    (CORE, All, None, "org.jboss.vfs-"),
    ("jsf", All, None, "*.faces.api-"),
    ("jsf", All, Some(Feature::Faces), "com.sun.jsf-impl jakarta.faces.impl org.jboss.as.jsf org.jboss.as.jsf-injection!"),
    ("microprofile-config-smallrye", All, None, "org.eclipse.microprofile.config.api io.smallrye.config"),
    ("microprofile-opentracing-smallrye", Javax, None, "io.opentracing.contrib.opentracing-tracerresolver \
        io.opentracing.opentracing-api io.opentracing.opentracing-util org.eclipse.microprofile.opentracing \
        io.opentracing.contrib.opentracing-jaxrs2 io.smallrye.opentracing! org.wildfly.microprofile.opentracing-smallrye! \
        io.opentracing.contrib.opentracing-interceptors! io.jaegertracing.jaeger"),
    ("batch-jberet", All, None, "*.batch.api- org.jberet.jberet-core"),
    ("infinispan", All, None, "org.wildfly.clustering.marshalling.api-"),
    ("infinispan", Javax, None, "org.wildfly.clustering.api- org.wildfly.clustering.singleton-"),
    ("infinispan", Jakarta, None, "org.wildfly.clustering.server.api- org.wildfly.clustering.singleton.api-"),
    ("logging", All, None, "org.apache.commons.logging- org.apache.logging.log4j.api org.jboss.logging- \
        org.jboss.logging.jul-to-slf4j-stub- org.jboss.logmanager- org.slf4j- org.slf4j.impl-"),
    ("logging", Javax, None, "org.apache.log4j-"),
    ("mail", All, None, "*.mail.api *.activation.api"),
    ("mail", Jakarta, None, "org.eclipse.angus.mail org.eclipse.angus.activation"),
];

/// The other subsystems of the stock `standalone.xml`. Any further one may add modules that are not listed here.
const SUBSYSTEMS_WITHOUT_ROWS: &str = "core-management datasources deployment-scanner discovery distributable-ejb \
    distributable-web elytron-oidc-client health io jca jdr jmx metrics microprofile-jwt-smallrye pojo remoting \
    request-controller resource-adapters sar security-manager";

/// Of these modules, a deployment gets only some packages.
const PARTIAL_IMPORTS: [(&str, &str); 2] = [
    ("org.jboss.invocation", "org/jboss/invocation/proxy/classloading"),
    (
        "org.jboss.as.ee",
        "org/jboss/as/ee/component/serialization org/jboss/as/ee/concurrent org/jboss/as/ee/concurrent/handle",
    ),
];

/// What in a class file shows that a feature may be in use.
const SIGNS_IN_CLASSES: [(&str, Feature); 17] = [
    ("/enterprise/context/", Feature::Cdi),
    ("/enterprise/inject/", Feature::Cdi),
    ("/inject/Inject;", Feature::Cdi),
    ("/inject/Singleton;", Feature::Cdi),
    ("/interceptor/Interceptor;", Feature::Cdi),
    ("/decorator/Decorator;", Feature::Cdi),
    ("javax/ejb/", Feature::Cdi),
    ("jakarta/ejb/", Feature::Cdi),
    ("/ws/rs/", Feature::Cdi),
    ("/persistence/Persistence", Feature::Persistence),
    ("javax/faces/", Feature::Faces),
    ("jakarta/faces/", Feature::Faces),
    ("/jws/WebService;", Feature::Other),
    ("/xml/ws/WebService", Feature::Other),
    ("/security/enterprise/", Feature::Other),
    ("/microprofile/auth/LoginConfig;", Feature::Other),
    ("/resource/spi/Connector;", Feature::Other),
];

/// The same, by the name of a descriptor or a text in `web.xml`.
const SIGNS_IN_DESCRIPTORS: [(&str, Feature); 14] = [
    ("beans.xml", Feature::Cdi),
    ("inject.spi.Extension", Feature::Cdi),
    ("ejb-jar.xml", Feature::Cdi),
    ("persistence.xml", Feature::Persistence),
    ("<persistence-", Feature::Persistence),
    ("faces-config.xml", Feature::Faces),
    (".faces.", Feature::Faces),
    ("webservices.xml", Feature::Other),
    ("oidc.json", Feature::Other),
    (">OIDC<", Feature::Other),
    ("<distributable", Feature::Other),
    ("/ra.xml", Feature::Other),
    ("jboss-service.xml", Feature::Other),
    ("jboss-beans.xml", Feature::Other),
];

/// The features that a deployment shows signs of. `descriptors` has the names and texts of those outside its roots.
pub fn features(host: &Host, server: &Server, sources: &[&Source], descriptors: &str) -> BTreeSet<Feature> {
    /// A larger deployment would take seconds to read, so it is taken to use everything.
    const MAX_CLASSES: usize = 60_000;
    let listings: Vec<_> = sources.iter().filter_map(|source| host.library.list(source).ok()).collect();
    if server.is_observed || listings.iter().map(|listing| listing.class_count()).sum::<usize>() > MAX_CLASSES {
        return [Feature::Cdi, Feature::Persistence, Feature::Faces, Feature::Other].into();
    }
    let in_classes = enterprise::texts_in_classes(host, sources, &SIGNS_IN_CLASSES.map(|(text, _)| text));
    let mut features: BTreeSet<Feature> = in_classes.into_iter().map(|sign| SIGNS_IN_CLASSES[sign].1).collect();
    let names = listings.iter().flat_map(|listing| listing.ids().map(|id| listing.name(id)));
    let names: Vec<&str> = names.filter(|name| name.starts_with("META-INF/")).chain([descriptors]).collect();
    let is_shown = |text: &str| names.iter().any(|name| name.contains(text));
    features.extend(SIGNS_IN_DESCRIPTORS.iter().filter(|(text, _)| is_shown(text)).map(|(_, feature)| feature));
    // Faces brings CDI with it.
    if features.contains(&Feature::Faces) {
        features.insert(Feature::Cdi);
    }
    features
}

/// Whether the server may add modules that `dependencies` does not give.
pub fn are_incomplete(server: &Server, features: &BTreeSet<Feature>) -> bool {
    let is_known = |subsystem: &String| {
        ROWS.iter().map(|row| row.0).chain(SUBSYSTEMS_WITHOUT_ROWS.split_whitespace()).any(|known| known == subsystem)
    };
    !server.is_tested()
        || server.subsystems.is_empty()
        || features.contains(&Feature::Other)
        || !server.subsystems.iter().all(is_known)
}

/// `excluded` has the subsystems that the deployment turns off. A feature only shows signs of use, so its modules are
/// not certain.
pub fn dependencies(
    server: &Server,
    is_web: bool,
    features: &BTreeSet<Feature>,
    excluded: &[String],
) -> Vec<Dependency> {
    let (own_releases, namespace) = if server.is_jakarta() { (Jakarta, "jakarta") } else { (Javax, "javax") };
    let is_active = |subsystem: &str| {
        let is_named = |names: &[String]| names.iter().any(|name| name == subsystem);
        let is_turned_off = is_named(excluded) || (subsystem == "logging" && !server.adds_logging_apis);
        subsystem == CORE || (is_named(&server.subsystems) && !is_turned_off)
    };
    let mut dependencies: Vec<Dependency> = Vec::new();
    for &(subsystem, releases, feature, modules) in ROWS {
        let applies = match feature {
            None => true,
            Some(Feature::Web) => is_web,
            Some(feature) => features.contains(&feature),
        };
        if !applies || !is_active(subsystem) || ![All, own_releases].contains(&releases) {
            continue;
        }
        let is_in_every_release = server.is_tested() || releases == All || subsystem == CORE;
        for entry in modules.split_whitespace() {
            let name = entry.trim_end_matches(['-', '!']).replace('*', namespace);
            let mut dependency = Dependency::on_module(&name, !entry.ends_with('-'), entry.ends_with('!'));
            if let Some((_, packages)) = PARTIAL_IMPORTS.iter().find(|(partial, _)| *partial == name) {
                let packages = PathPattern::packages(packages.split_whitespace().map(str::to_owned));
                dependency.imports = module::filter(vec![(packages, true)], false);
            }
            dependency.is_certain = is_in_every_release && matches!(feature, None | Some(Feature::Web));
            dependency.is_implicit = true;
            if dependencies.iter().all(|known| known.on != dependency.on) {
                dependencies.push(dependency);
            }
        }
    }
    dependencies
}
