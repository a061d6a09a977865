//! The classes that annotations name. Frameworks find, make and switch off code by them.

use super::bytes::{Bytes, Malformed};
use super::descriptor::reads_as_class_name;
use super::pool::Pool;
use super::usage::{Guards, Site, Target, Usage};
use crate::model::name::simple_name;

const DEEPEST_VALUE: usize = 16;
/// These describe code to compilers and readers. No framework acts on them.
const INERT_PACKAGES: [&str; 4] = ["Ljava/lang/", "Lscala/", "Lkotlin/", "Lorg/checkerframework/"];
const INERT_WORDS: [&str; 6] = ["null", "deprecated", "beta", "experimental", "visiblefortesting", "returnvalue"];
/// Spring Boot takes no application for a reactive one that lacks this class.
pub const MARK_OF_A_REACTIVE_APPLICATION: &str = "org/springframework/web/reactive/HandlerResult";

struct Scan<'a, 'f> {
    pool: &'a Pool<'a>,
    sites: &'f mut Vec<Site>,
}

/// Adds the sites of a `RuntimeVisibleAnnotations` attribute.
pub fn annotation_sites(pool: &Pool, mut attribute: Bytes, sites: &mut Vec<Site>) -> Result<(), Malformed> {
    let mut scan = Scan { pool, sites };
    (0..attribute.u16()?).try_for_each(|_| scan.annotation(&mut attribute, 0))
}

fn is_inert(descriptor: &str) -> bool {
    INERT_PACKAGES.iter().any(|package| descriptor.starts_with(package)) || {
        let name = simple_name(descriptor).to_ascii_lowercase();
        INERT_WORDS.iter().any(|word| name.contains(word))
    }
}

impl Scan<'_, '_> {
    fn annotation(&mut self, input: &mut Bytes, depth: usize) -> Result<(), Malformed> {
        let kind = input.u16()?;
        let descriptor = self.pool.text(kind)?;
        let name = simple_name(&descriptor);
        let is_condition = name.starts_with("Conditional") || name == "Requires;";
        let usage = match (is_inert(&descriptor), is_condition) {
            (true, _) => None,
            (_, true) if name.contains("Missing") => None,
            (_, true) => Some(Usage::Condition),
            (_, false) if name == "Import;" => Some(Usage::Imported),
            (_, false) => Some(Usage::Named),
        };
        if is_condition || usage.is_some() {
            // A condition on classes is settled by its values. Any other is settled at run time.
            let is_gate = is_condition && !name.ends_with("OnClass;") && !name.contains("Missing");
            let guards = Guards(if is_gate { Guards::GATE } else { 0 });
            self.sites.push(Site::new(Target::Descriptor(kind), Usage::Annotation, guards));
        }
        for _ in 0..input.u16()? {
            let element = self.pool.bytes(input.u16()?)?;
            let is_negated = element.starts_with(b"missing") || element.starts_with(b"exclude");
            self.value(input, usage.filter(|_| !is_negated), depth)?;
        }
        Ok(())
    }

    fn value(&mut self, input: &mut Bytes, usage: Option<Usage>, depth: usize) -> Result<(), Malformed> {
        if depth > DEEPEST_VALUE {
            return Err(Malformed::Invalid("annotations nested too deeply"));
        }
        let target = match input.u8()? {
            b'@' => return self.annotation(input, depth + 1),
            b'[' => return (0..input.u16()?).try_for_each(|_| self.value(input, usage, depth + 1)),
            b'e' => {
                let (kind, value) = (self.pool.bytes(input.u16()?)?, self.pool.bytes(input.u16()?)?);
                if !(kind.ends_with(b"/ConditionalOnWebApplication$Type;") && value == b"REACTIVE") {
                    return Ok(());
                }
                Target::ReactiveMark
            }
            b'c' => Target::Descriptor(input.u16()?),
            b's' => match input.u16()? {
                text if reads_as_class_name(self.pool.bytes(text)?) => Target::Dotted(text),
                _ => return Ok(()),
            },
            _ => return input.take(2).map(drop),
        };
        self.sites.extend(usage.map(|usage| Site::new(target, usage, Guards::default())));
        Ok(())
    }
}
