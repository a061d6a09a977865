//! A scanned target to a capture. The same target always gives the same bytes.

use super::checksums::{self, Withheld};
use super::method_details::{self, Declared};
use super::model::{Contents, Head, KeptSource};
use super::observed::KeptObserved;
use super::{code_digests, envelope, excerpts, framework_excerpts, searched_sources};
use crate::facts::packed::{Depth, pack};
use crate::facts::{ClassName, join_equal_jars};
use crate::index::Index;
use crate::model::{NamedBy, Problem, Source, Spec};
use crate::source::stored::{Stored, to_block};
use crate::source::{EntryId, KeptListing, Library, Listed, Listing};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// A class that is named and absent most often starts with one of these.
const USUAL_FIRST_PACKAGES: [&str; 8] = ["com", "io", "jakarta", "java", "javax", "net", "org", "sun"];

struct Blocks {
    listing: Vec<u8>,
    facts: Option<Vec<u8>>,
}

/// Of the sources in `jdk` only the shapes are kept, since no analysis follows their code.
pub fn write(spec: &Spec, index: &Index, jdk: &HashSet<&Source>, samples: &HashMap<&Source, Vec<EntryId>>) -> Vec<u8> {
    let library = &index.library;
    let mut sources = searched_sources(spec, |source| Some(library.list(source))).unwrap_or_default();
    // No loader searches these, and they explain a miss.
    let inner = sources.iter().filter_map(|(source, listed)| Some(inner_jars(source, listed.as_deref().ok()?)));
    let unsearched: Vec<Source> = inner.flatten().chain(spec.off_path.iter().map(|root| root.source.clone())).collect();
    sources.extend(unsearched.into_iter().map(|source| (source.clone(), library.list(&source))));
    let sources: Vec<_> = sources.into_iter().collect();

    let facts_of = |source: &Source| index.facts(index.source(source)?.0);
    let all_facts: Vec<_> = sources.iter().filter_map(|(source, _)| facts_of(source)).collect();
    join_equal_jars(all_facts.iter().map(|facts| &**facts));
    let mut listings: Vec<(&Source, &Listing)> =
        sources.iter().filter_map(|(source, listed)| Some((source, listed.as_deref().ok()?))).collect();
    let classes: HashSet<&str> = listings.iter().flat_map(|(_, listing)| checksums::classes_in(listing)).collect();
    let first_packages: HashSet<&str> =
        classes.iter().copied().map(first_package).chain(USUAL_FIRST_PACKAGES).collect();
    let with_facts: Vec<_> =
        listings.iter().filter_map(|&(source, listing)| Some((source, facts_of(source)?, listing))).collect();
    // Code first, since reading it gives the shapes too.
    let with_code = with_facts.par_iter().with_max_len(1).filter(|(source, ..)| !jdk.contains(source));
    with_code.for_each(|(_, facts, listing)| {
        facts.read_all(listing.ids().filter(|&entry| listing.name(entry).ends_with(".class")));
    });
    let declared = Declared::of(&Vec::from_iter(with_facts.iter().map(|(_, facts, listing)| (&**facts, *listing))));
    listings.retain(|(source, _)| !jdk.contains(source) && facts_of(source).is_some());
    let withheld: HashMap<&Source, Withheld> =
        listings.iter().map(|(source, _)| *source).zip(checksums::withheld(spec, &listings)).collect();
    let exists = |class: ClassName| classes.contains(class.as_str());
    let is_a_class_name = |class: ClassName| first_packages.contains(first_package(class.as_str()));
    let code_digests = code_digests::of_duplicates(index, jdk);
    let blocks_of = |source: &Source, listing: &Listing| {
        let depth = if jdk.contains(source) { Depth::Shapes } else { Depth::Code };
        let facts = facts_of(source).map(|facts| pack(&facts, listing, depth, &is_a_class_name, &exists));
        let mut kept =
            if facts.is_some() { keep(library, source, listing, withheld.get(source)) } else { names_of(listing) };
        if let Some(facts) = facts_of(source).filter(|_| depth == Depth::Code) {
            listing.ids().for_each(|entry| excerpts::add_api_levels(&mut kept, listing, &facts, entry));
            listing.ids().for_each(|entry| excerpts::add_xml_property(&mut kept, listing, &facts, entry));
            kept.excerpts.extend(framework_excerpts::index_files(listing, &classes));
            kept.method_details = method_details::of_source(&facts, listing, &declared, &is_a_class_name);
            kept.processors = listing.ids().filter_map(|entry| Some((entry, listing.processor_of(entry)?))).collect();
        }
        kept.code_digests = index.source(source).and_then(|(id, _)| code_digests.get(&id)).cloned().unwrap_or_default();
        let sample = samples.get(source).into_iter().flatten();
        sample.for_each(|&entry| excerpts::add_class_names(&mut kept, listing, entry));
        Blocks { listing: to_block(&kept.to_form()), facts }
    };
    let blocks: Vec<Result<Blocks, &Problem>> = (sources.par_iter().with_max_len(1))
        .map(|(source, listed)| listed.as_deref().map(|listing| blocks_of(source, listing)))
        .collect();

    let mut distinct = Distinct::default();
    let observed = spec.observed.as_deref().map(|observed| KeptObserved::of(observed, jdk, &classes));
    let mut head = Head {
        spec: spec.clone(),
        sources: Vec::new(),
        pid: spec.pid,
        observed,
        properties: spec.properties.clone(),
        opt_ins: spec.opt_ins.clone(),
        jdk_platform: spec.jdk.as_ref().map(|jdk| library.platform_of_jdk(&jdk.home)).unwrap_or_default(),
    };
    // These are words from XML files and program arguments. One that names no class may be a key or a token.
    head.spec.named.retain(|named| classes.contains(named.class.as_str()));
    head.spec.job_mains.retain(|main| main.named_by != NamedBy::CommandLine || classes.contains(main.class.as_str()));
    for ((source, listed), blocks) in sources.iter().zip(&blocks) {
        head.sources.push(describe(library, source, listed, distinct.contents(blocks)));
    }
    let head = to_block(&head.to_form());
    envelope::sealed(&[&distinct.blocks[..], &[&head]].concat())
}

#[derive(Default)]
struct Distinct<'a> {
    blocks: Vec<&'a [u8]>,
    numbers: HashMap<&'a [u8], usize>,
}

impl<'a> Distinct<'a> {
    fn number(&mut self, block: &'a [u8]) -> usize {
        *self.numbers.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() - 1
        })
    }

    fn contents(&mut self, blocks: &'a Result<Blocks, &Problem>) -> Contents {
        match blocks {
            Ok(Blocks { listing, facts }) => Contents::Listed {
                listing: self.number(listing),
                facts: facts.as_ref().map(|facts| self.number(facts)),
            },
            Err(problem) => Contents::Unlisted((*problem).clone()),
        }
    }
}

fn inner_jars(source: &Source, listing: &Listing) -> Vec<Source> {
    let jars = listing.ids().map(|id| listing.name(id)).filter(|name| name.ends_with(".jar"));
    jars.filter_map(|entry| source.inner_jar(entry)).collect()
}

fn first_package(class: &str) -> &str {
    class.split('/').next().unwrap_or(class)
}

fn describe(library: &Library, source: &Source, listed: &Listed, contents: Contents) -> KeptSource {
    let is_fragment = listed.as_ref().is_ok_and(|listing| listing.find("META-INF/web-fragment.xml").is_some());
    KeptSource {
        source: source.clone(),
        contents,
        real_path: source.path().and_then(|path| Some(library.real_path(path)).filter(|real| real != path)),
        layer: library.layer_of(source).cloned(),
        web_xml: is_fragment.then(|| excerpts::web_xml(&library.web_xml_around(source)?)).flatten(),
    }
}

/// Enough for a source that no loader searches.
fn names_of(listing: &Listing) -> KeptListing {
    KeptListing {
        names: listing.ids().map(|id| listing.stored_name(id).to_owned()).collect(),
        sizes: listing.ids().map(|id| listing.size(id)).collect(),
        checksums: listing.ids().map(|_| None).collect(),
        has_versions: listing.ids().any(|id| listing.version(id).is_some()),
        ..KeptListing::default()
    }
}

fn keep(library: &Library, source: &Source, listing: &Listing, withheld: Option<&Withheld>) -> KeptListing {
    let is_allowed = |id: &EntryId| withheld.is_none_or(|withheld| !withheld.entries.contains(id));
    let signed = listing.signature().filter(|_| source.is_jar());
    let is_altered = |&id: &EntryId| listing.name(id).ends_with(".class") && listing.is_altered(id);
    let excerpt = |id| Some((id, excerpts::of_entry(library, source, listing, id)?));
    KeptListing {
        checksums: listing.ids().map(|id| is_allowed(&id).then(|| listing.checksum(id)).flatten()).collect(),
        copy_groups: withheld.map(|withheld| withheld.copy_groups.clone()).unwrap_or_default(),
        is_archive: listing.ids().filter(is_allowed).any(|id| listing.crc(id).is_some()),
        excerpts: listing.ids().filter_map(excerpt).collect(),
        manifest: listing.manifest().map(excerpts::manifest),
        signature: signed.cloned(),
        altered: signed.map(|_| listing.ids().filter(is_altered).collect()).unwrap_or_default(),
        oddities: listing.oddities.clone(),
        gaps: listing.gaps.clone(),
        month_built: listing.month_built(),
        ..names_of(listing)
    }
}
