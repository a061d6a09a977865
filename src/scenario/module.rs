//! Compiles a `module` block to a `module-info.class`.

use super::outline::Node;
use super::pool::{CLASS, MODULE, PACKAGE, Pool, table, u2s};
use super::{Expected, ScenarioError};

const JAVA_9: u16 = 53;
const IS_MODULE: u16 = 0x8000;

pub fn compile(name: &str, directives: &[Node]) -> Result<Vec<u8>, ScenarioError> {
    let mut pool = Pool::default();
    let [mut requires, mut exports, mut opens, mut uses, mut provides] = [const { Vec::new() }; 5];
    if name != "java.base" {
        requires.push(u2s(&[pool.named(MODULE, "java.base"), 0, 0]));
    }
    for directive in directives {
        match directive.text.split_whitespace().collect::<Vec<_>>()[..] {
            ["requires", other] => requires.push(u2s(&[pool.named(MODULE, other), 0, 0])),
            ["requires", "transitive", other] => requires.push(u2s(&[pool.named(MODULE, other), 0x20, 0])),
            ["requires", "static", other] => requires.push(u2s(&[pool.named(MODULE, other), 0x40, 0])),
            ["exports", package] => exports.push(u2s(&[pool.named(PACKAGE, package), 0, 0])),
            ["opens", package] => opens.push(u2s(&[pool.named(PACKAGE, package), 0, 0])),
            ["uses", service] => uses.push(u2s(&[pool.named(CLASS, service)])),
            ["provides", service, "with", provider] => {
                provides.push(u2s(&[pool.named(CLASS, service), 1, pool.named(CLASS, provider)]));
            }
            _ => return Err(directive.error(Expected::Directive)),
        }
    }
    let tables = [requires, exports, opens, uses, provides].map(|items| table(&items)).concat();
    let declaration = [u2s(&[pool.named(MODULE, name), 0, 0]), tables].concat();
    let attribute = pool.attribute("Module", &declaration);
    let body = [u2s(&[IS_MODULE, pool.named(CLASS, "module-info"), 0, 0, 0, 0]), table(&[attribute])].concat();
    Ok(pool.finish(JAVA_9, 0, &body))
}
