//! Launchers that are known to make loaders which are not modelled. Their jars go to the loader of unknown place.

use crate::model::{APP, Extent, LayoutRule, MainClass, NamedBy, NoticeDetail, NoticeKind, Origin, Root, Spec};
use crate::setup::config::glob;
use crate::setup::container::{Container, Loaders};
use crate::setup::error::{Part, SetupError};
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use crate::setup::unplaced;
use std::path::{Path, PathBuf};

pub const CONTAINER: Container = Container {
    names: &["other-launcher"],
    is_at: |host, home| product_at(host, home).is_some(),
    launch,
    loaders: Some(Loaders { is_main: |main| PRODUCTS.iter().any(|product| product.main == main), add }),
};

struct Product {
    name: &'static str,
    /// The class path of its launcher, as a pattern that starts at its home.
    jars: &'static str,
    main: &'static str,
}

const GROOVY_STARTER: &str = "org/codehaus/groovy/tools/GroovyStarter";

/// The first two are modelled, unless the files that describe their loaders are missing.
const PRODUCTS: [Product; 9] = [
    Product { name: "JBoss Modules", jars: "jboss-modules.jar", main: "org/jboss/modules/Main" },
    Product { name: "Quarkus", jars: "quarkus-run.jar", main: "io/quarkus/bootstrap/runner/QuarkusEntryPoint" },
    Product {
        name: "Equinox",
        jars: "plugins/org.eclipse.equinox.launcher_*.jar",
        main: "org/eclipse/equinox/launcher/Main",
    },
    Product { name: "Felix", jars: "bin/felix.jar", main: "org/apache/felix/main/Main" },
    Product {
        name: "Karaf",
        jars: "lib/boot/{org.apache.karaf,org.osgi,osgi}.*.jar",
        main: "org/apache/karaf/main/Main",
    },
    Product { name: "ActiveMQ", jars: "bin/activemq.jar", main: "org/apache/activemq/console/Main" },
    Product { name: "Gradle", jars: "lib/gradle-gradle-cli-main-*.jar", main: "org/gradle/launcher/GradleMain" },
    Product { name: "Gradle", jars: "lib/gradle-launcher-*.jar", main: "org/gradle/launcher/GradleMain" },
    Product { name: "Groovy", jars: "lib/groovy-[0-9]*.jar", main: GROOVY_STARTER },
];

fn product_at(host: &Host, home: &Path) -> Option<(&'static Product, Vec<PathBuf>)> {
    // Many applications have Groovy's jar in their `lib`.
    let may_be = |product: &&Product| {
        product.main != GROOVY_STARTER || host.disk().exists(&home.join("conf/groovy-starter.conf"))
    };
    let with_jars = |product: &'static Product| {
        let mut jars = glob::matching(host, home, product.jars);
        jars.retain(|jar| host.disk().exists(jar));
        (!jars.is_empty()).then_some((product, jars))
    };
    PRODUCTS.iter().filter(may_be).find_map(with_jars)
}

fn launch(host: &mut Host, home: &Path) -> Result<Launch, SetupError> {
    let (product, jars) =
        product_at(host, home).ok_or(SetupError::Lacks { path: home.to_owned(), part: Part::KnownLauncher })?;
    let mut launch = Launch::of_roots(
        jars.iter().map(|jar| Root::new(host.source(jar), Origin::Layout(LayoutRule::StartScript))).collect(),
    );
    launch.main = Some(MainClass::new(product.main, NamedBy::StartScript, APP));
    Ok(launch)
}

pub(super) fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let Some(product) = PRODUCTS.iter().find(|product| product.main == launch.main_class()) else { return Ok(()) };
    spec.title = product.name.into();
    spec.mark_platform(|loader, root| loader == APP && root.why != Origin::Agent);
    if launch.are_loaders_observed {
        return Ok(());
    }
    spec.notice(NoticeKind::OwnLoaders.doubt(NoticeDetail::OwnLoaders(product.name.into())).limited_to(Extent::Misses));
    let depth = product.jars.split('/').count();
    let above_jars = launch.class_path.iter().filter_map(|root| root.source.path()?.ancestors().nth(depth));
    let mut homes = launch.target.as_deref().into_iter().chain(above_jars);
    if let Some(home) = homes.find(|home| product_at(host, home).is_some()) {
        unplaced::add_jars_below(host, home, spec);
    }
    Ok(())
}
