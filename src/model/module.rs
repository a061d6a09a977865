//! A module as its descriptor declares it. Packages and classes are written with slashes.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Module {
    pub name: String,
    pub automatic: bool,
    pub open: bool,
    /// An incubator module, which the JVM leaves out unless it is asked for.
    pub resolved_on_request: bool,
    pub requires: Vec<Requirement>,
    pub exports: Vec<Grant>,
    pub opens: Vec<Grant>,
    pub uses: Vec<String>,
    /// Each service with its providers.
    pub provides: Vec<(String, Vec<String>)>,
    pub packages: BTreeSet<String>,
    /// Modules whose exact bytes this one records, and which therefore cannot be upgraded.
    pub hashed: Vec<String>,
    /// Filled in once the graph is resolved; may hold `ALL-UNNAMED`.
    pub reads: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    pub name: String,
    pub transitive: bool,
    /// `requires static`.
    pub optional: bool,
}

/// A package that is exported or opened: to everyone, unless `to` names some modules.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Grant {
    pub package: String,
    pub to: Vec<String>,
}

impl Module {
    /// How the JVM's options name all code outside modules.
    pub const UNNAMED: &str = "ALL-UNNAMED";

    /// Whether `reader` may link to the public types of `package`. To the VM, open means exported.
    pub fn exports_to(&self, package: &str, reader: &str) -> bool {
        let reaches =
            |grant: &Grant| grant.package == package && (grant.to.is_empty() || grant.to.iter().any(|to| to == reader));
        self.automatic || self.open || self.exports.iter().chain(&self.opens).any(reaches)
    }

    /// Whether a class loader hands out the resources of `package`.
    pub fn opens_to_all(&self, package: &str) -> bool {
        self.automatic || self.open || self.opens.iter().any(|grant| grant.package == package && grant.to.is_empty())
    }
}
