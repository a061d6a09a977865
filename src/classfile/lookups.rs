//! Finds a method's reflective lookups, and the code that it falls back on if they fail. It is run on demand.

use super::body::{Body, Handler};
use super::bytes::Malformed;
use super::class::{ClassFile, Declaration};
use super::descriptor::reads_as_class_name;
use super::guards::continues_at;
use super::opcode::*;
use super::pool::{self, Pool};
use crate::model::frameworks::calls::{is_class_lookup, is_member_lookup};
use std::collections::BTreeSet;

/// A class or a member, by its names. Each is `None` where the code does not give it as a constant.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    /// As `a/b/C`.
    pub class: Option<String>,
    pub member: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lookups {
    pub sought: Vec<Mention>,
    /// What the code names where it runs only after a lookup has failed, or after a test of the result.
    pub in_fallback: BTreeSet<Mention>,
}

pub fn lookups(class: &ClassFile, method: &Declaration) -> Result<Lookups, Malformed> {
    let (pool, mut found) = (&class.pool, Lookups::default());
    let Some(code) = method.code else { return Ok(found) };
    let body = Body::read(code)?;
    // The last class that was named, and that class with the last string that may be a member's name.
    let (mut last_class, mut last_member) = (None, None);
    let (mut fallbacks, mut branch_ends) = (Vec::new(), 0);
    // Where a member that may be null has been looked up, any later branch may be the test of it.
    let mut tests_from = usize::MAX;
    for instruction in body.instructions_from(0) {
        let instruction = instruction?;
        let (at, constant) = (instruction.at, instruction.constant());
        let is_in_fallback = (tests_from..branch_ends).contains(&at)
            || fallbacks.iter().any(|range: &std::ops::Range<usize>| range.contains(&at));
        let mention = match (instruction.opcode, pool.tag(constant)) {
            (LDC | LDC_W, Some(pool::STRING)) => {
                let text = pool.name(constant, pool::STRING)?;
                match reads_as_class_name(text.as_bytes()) {
                    true => last_class = Some(text.replace('.', "/")),
                    false => last_member = Some(Mention { class: last_class.take(), member: Some(text.into_owned()) }),
                }
                None
            }
            (LDC | LDC_W | NEW | CHECKCAST | INSTANCEOF | ANEWARRAY, Some(pool::CLASS)) => {
                let class = Some(pool.class_name(constant)?.into_owned());
                if matches!(instruction.opcode, LDC | LDC_W) {
                    last_class.clone_from(&class);
                }
                Some(Mention { class, member: None })
            }
            _ if instruction.names_a_member() => {
                let member = pool.member(constant)?;
                let (name, descriptor) = (pool.bytes(member.name)?, pool.bytes(member.descriptor)?);
                let is_of_a_member = instruction.is_call() && is_member_lookup(descriptor);
                if (is_of_a_member || is_class_lookup(name)) && !is_in_fallback {
                    let of_class = Mention { class: last_class.clone(), member: None };
                    found.sought.push(last_member.take().filter(|_| is_of_a_member).unwrap_or(of_class));
                    let handlers = handlers_of(pool, &body, at)?;
                    if is_of_a_member && handlers.is_empty() {
                        tests_from = tests_from.min(at);
                    }
                    for handler in handlers {
                        let Some(end) = continues_at(pool, &body, handler)? else { continue };
                        // Where the covered code returns, all that follows is the fallback.
                        let next = body.instructions_from(handler.covers.end).next().transpose()?;
                        let has_returned = next.is_some_and(|next| next.is_return());
                        fallbacks.push(handler.starts_at..if has_returned { usize::MAX } else { end });
                        if is_of_a_member {
                            tests_from = tests_from.min(end);
                        }
                    }
                }
                let class = Some(pool.class_name(member.owner)?.into_owned());
                Some(Mention { class, member: Some(pool.text(member.name)?.into_owned()) })
            }
            _ => None,
        };
        found.in_fallback.extend(mention.filter(|_| is_in_fallback));
        branch_ends =
            if instruction.is_return() { usize::MAX } else { branch_ends.max(instruction.jump().unwrap_or(0)) };
    }
    Ok(found)
}

/// The handlers that a failed lookup at this offset leads to.
fn handlers_of<'b>(pool: &Pool, body: &'b Body, at: usize) -> Result<Vec<&'b Handler>, Malformed> {
    const CAUGHT: [&[u8]; 6] = [
        b"java/lang/ClassNotFoundException",
        b"java/lang/NoSuchMethodException",
        b"java/lang/NoSuchFieldException",
        b"java/lang/ReflectiveOperationException",
        b"java/lang/Exception",
        b"java/lang/Throwable",
    ];
    let mut handlers = Vec::new();
    for handler in body.handlers.iter().filter(|handler| handler.covers.contains(&at)) {
        let caught = handler.catches.map(|caught| pool.class_bytes(caught)).transpose()?;
        handlers.extend(caught.filter(|caught| CAUGHT.contains(caught)).map(|_| handler));
    }
    Ok(handlers)
}
