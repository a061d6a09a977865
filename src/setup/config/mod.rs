//! The formats that launchers and containers are configured in. Nothing here knows a container.

pub mod argfile;
pub mod batch;
pub mod budget;
pub mod glob;
pub mod properties;
pub mod shell;
pub mod unresolved;
pub mod xml;
pub mod yaml;
