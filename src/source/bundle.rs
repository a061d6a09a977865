//! What the manifest of an OSGi bundle says about its packages.

use super::Listing;
use crate::model::PathPattern;

/// One item of a header such as `Import-Package`: `a.b;c.d;version="[1,2)"`.
pub struct Clause<'a> {
    pub names: Vec<&'a str>,
    settings: Vec<&'a str>,
}

impl<'a> Clause<'a> {
    /// The value of an attribute or a directive, without quotes.
    pub fn setting(&self, name: &str) -> Option<&'a str> {
        self.settings.iter().find_map(|setting| {
            let (key, value) = setting.split_once('=')?;
            (key.trim_end_matches(':').trim() == name).then(|| value.trim().trim_matches('"'))
        })
    }

    pub fn is_optional(&self) -> bool {
        self.setting("resolution") == Some("optional")
    }
}

pub fn clauses(header: &str) -> impl Iterator<Item = Clause<'_>> {
    // A version range holds a comma, inside quotes.
    let mut is_quoted = false;
    let items = header.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == ',' && !is_quoted
    });
    items.map(|item| {
        let parts = item.split(';').map(str::trim).filter(|part| !part.is_empty());
        let (settings, names) = parts.partition(|part| part.contains('='));
        Clause { names, settings }
    })
}

#[derive(Clone, Copy)]
pub struct Bundle<'a> {
    listing: &'a Listing,
    pub symbolic_name: &'a str,
}

impl<'a> Bundle<'a> {
    /// `None` for a jar that is no bundle.
    pub fn of(listing: &'a Listing) -> Option<Self> {
        let symbolic_name = *clauses(listing.header("Bundle-SymbolicName")?).next()?.names.first()?;
        Some(Self { listing, symbolic_name })
    }

    pub fn version(self) -> &'a str {
        self.listing.header("Bundle-Version").map_or("0.0.0", str::trim)
    }

    /// Packages are written `a/b`.
    pub fn export(self, package: &str) -> Option<Clause<'a>> {
        self.clause("Export-Package", package)
    }

    pub fn import(self, package: &str) -> Option<Clause<'a>> {
        self.clause("Import-Package", package)
    }

    /// Whether it may get the package other than by `Import-Package`.
    pub fn may_get_otherwise(self, package: &str) -> bool {
        self.clause("DynamicImport-Package", package).is_some()
            || ["Require-Bundle", "Fragment-Host"].iter().any(|header| self.listing.header(header).is_some())
    }

    /// The entries of `Bundle-ClassPath`, of which `.` is the bundle itself.
    pub fn class_path(self) -> Vec<&'a str> {
        clauses(self.listing.header("Bundle-ClassPath").unwrap_or(".")).flat_map(|clause| clause.names).collect()
    }

    fn clause(self, header: &str, package: &str) -> Option<Clause<'a>> {
        let inside = format!("{package}/");
        let names_it = |name: &&str| PathPattern::of_wildcard(name).matches(&inside);
        clauses(self.listing.header(header)?).find(|clause| clause.names.iter().any(names_it))
    }
}
