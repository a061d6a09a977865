//! Bytes of a `module-info.class` to a `Module`.

use super::bytes::{Bytes, Malformed};
use super::pool::{CLASS, MODULE, PACKAGE, Pool};
use crate::model::{Grant, Module, Requirement};

pub struct ModuleInfo {
    /// Parses a `module-info.class`. Its `packages` are empty unless the descriptor lists them.
    pub module: Module,
    pub main_class: Option<String>,
}

pub fn parse_module(bytes: &[u8]) -> Result<ModuleInfo, Malformed> {
    let input = &mut Bytes(bytes);
    let pool = Pool::read(input)?;
    // Flags, own class, superclass, and three empty tables.
    input.take(12)?;
    let mut info = ModuleInfo { module: Module::default(), main_class: None };
    for _ in 0..input.u16()? {
        let (attribute, mut body) = input.attribute()?;
        let module = &mut info.module;
        match &*pool.text(attribute)? {
            "Module" => read_declarations(&pool, &mut body, module)?,
            "ModulePackages" => module.packages.extend(names(&pool, &mut body, PACKAGE)?),
            "ModuleMainClass" => info.main_class = Some(name(&pool, &mut body, CLASS)?),
            "ModuleResolution" => module.resolved_on_request = body.u16()? & 1 != 0,
            "ModuleHashes" => {
                body.u16()?;
                module.hashed = body.list(|body| {
                    let hashed = name(&pool, body, MODULE)?;
                    let length = body.u16()?;
                    body.take(usize::from(length)).map(|_| hashed)
                })?;
            }
            _ => {}
        }
    }
    if info.module.name.is_empty() {
        return Err(Malformed::Invalid("no module declaration"));
    }
    Ok(info)
}

fn name(pool: &Pool, body: &mut Bytes, tag: u8) -> Result<String, Malformed> {
    Ok(pool.name(body.u16()?, tag)?.into_owned())
}

fn names(pool: &Pool, body: &mut Bytes, tag: u8) -> Result<Vec<String>, Malformed> {
    body.list(|body| name(pool, body, tag))
}

fn read_declarations(pool: &Pool, body: &mut Bytes, module: &mut Module) -> Result<(), Malformed> {
    module.name = name(pool, body, MODULE)?;
    module.open = body.u16()? & 0x20 != 0;
    body.u16()?;
    module.requires = body.list(|body| {
        let (name, flags, _version) = (name(pool, body, MODULE)?, body.u16()?, body.u16()?);
        Ok(Requirement { name, transitive: flags & 0x20 != 0, optional: flags & 0x40 != 0 })
    })?;
    let grant = |body: &mut Bytes| {
        let (package, _flags) = (name(pool, body, PACKAGE)?, body.u16()?);
        Ok(Grant { package, to: names(pool, body, MODULE)? })
    };
    module.exports = body.list(grant)?;
    module.opens = body.list(grant)?;
    module.uses = names(pool, body, CLASS)?;
    module.provides = body.list(|body| Ok((name(pool, body, CLASS)?, names(pool, body, CLASS)?)))?;
    Ok(())
}
