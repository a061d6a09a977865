//! Tomcat 7 to 11: the server's loaders, and one for each webapp.

mod context;
mod deploy;
mod lone_war;
mod server;
mod server_loaders;
mod startup;
mod webapp;

pub use deploy::context_path;
pub use lone_war::CONTAINER as LONE_WAR;

use crate::model::Spec;
use crate::setup::container::{Container, Loaders};
use crate::setup::error::SetupError;
use crate::setup::host::Host;
use crate::setup::launch::Launch;
use std::path::Path;

pub const SERVER: Container = Container {
    names: &["tomcat"],
    is_at,
    launch: |host, folder| Ok(startup::of_folder(host, folder)),
    loaders: Some(Loaders { is_main: |main| main == startup::MAIN, add }),
};

fn is_at(host: &Host, folder: &Path) -> bool {
    let marks = ["conf/server.xml", "conf/catalina.properties", "lib/catalina.jar", "bin/bootstrap.jar"];
    let is_there = |mark: &str| host.disk().exists(&folder.join(mark));
    // A base often keeps its `conf` from other users.
    let hides_its_conf = || is_there("webapps") && is_there("conf") && !host.is_absent(&folder.join(marks[0]));
    marks.into_iter().any(is_there) || hides_its_conf()
}

fn add(host: &Host, launch: &Launch, spec: &mut Spec) -> Result<(), SetupError> {
    let server = server_loaders::start(host, launch, spec);
    let first = spec.loaders.next_idx();
    for deployment in server.deployments(spec) {
        server.add_webapp(&deployment, spec);
    }
    spec.initiators = if first < spec.loaders.len() { spec.loaders_from(first).collect() } else { vec![server.shared] };
    Ok(())
}
