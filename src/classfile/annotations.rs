//! The classes that annotations name. Frameworks find, make and switch off code by them.

use super::bytes::{Bytes, Malformed};
use super::descriptor::reads_as_class_name;
use super::pool::Pool;
use super::usage::{Guards, Site, Target, Usage};
use crate::model::frameworks::annotations::{Meaning, is_negated_element, is_reactive_condition, meaning};

const DEEPEST_VALUE: usize = 16;

struct Scan<'a, 'f> {
    pool: &'a Pool<'a>,
    sites: &'f mut Vec<Site>,
}

/// Adds the sites of a `RuntimeVisibleAnnotations` attribute.
pub fn annotation_sites(pool: &Pool, mut attribute: Bytes, sites: &mut Vec<Site>) -> Result<(), Malformed> {
    let mut scan = Scan { pool, sites };
    (0..attribute.u16()?).try_for_each(|_| scan.annotation(&mut attribute, 0))
}

impl Scan<'_, '_> {
    fn annotation(&mut self, input: &mut Bytes, depth: usize) -> Result<(), Malformed> {
        let kind = input.u16()?;
        let meaning = meaning(&self.pool.text(kind)?);
        let usage = match meaning {
            Meaning::Inert | Meaning::NegatedCondition => None,
            Meaning::ClassCondition | Meaning::RuntimeCondition => Some(Usage::Condition),
            Meaning::Import => Some(Usage::Imported),
            Meaning::Other => Some(Usage::Named),
        };
        if meaning != Meaning::Inert {
            let guards = Guards::GATE.when(meaning == Meaning::RuntimeCondition);
            self.sites.push(Site::new(Target::Descriptor(kind), Usage::Annotation, guards));
        }
        for _ in 0..input.u16()? {
            let is_negated = is_negated_element(self.pool.bytes(input.u16()?)?);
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
                if !is_reactive_condition(kind, value) {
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
