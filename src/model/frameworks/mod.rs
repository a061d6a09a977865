//! Tables of what the analysis knows about particular frameworks, libraries and naming habits.
//!
//! `annotations` and `calls` are applied while a class is read, so a capture keeps the answers that they gave then.

pub mod annotations;
pub mod apis;
pub mod calls;
pub mod config_files;
pub mod data_sources;
pub mod indexes;
pub mod start_up;
pub mod words;
pub mod xml_factories;

use super::PropertyKey;

/// Every property that these tables depend on. No other is kept from a launch or in a capture.
pub fn property_keys() -> impl Iterator<Item = &'static PropertyKey> {
    use config_files::{ACTIVE_PROFILES, DEFAULT_PROFILES, INCLUDED_PROFILES};
    static OTHERS: [PropertyKey; 4] = [data_sources::POOL_TYPE, ACTIVE_PROFILES, INCLUDED_PROFILES, DEFAULT_PROFILES];
    let of_files = config_files::FRAMEWORKS.iter().flat_map(|row| row.overrides.iter().chain(row.custom_properties));
    of_files.chain(xml_factories::FACTORIES.iter().map(|factory| &factory.property)).chain(&OTHERS)
}
