//! Generic signatures (JVMS 4.7.9.1) in Java's syntax. A descriptor is a signature without generics.

use crate::classfile::descriptor::type_to_java;
use crate::model::name::{dotted, simple_name};

const MAX_NESTING: usize = 64;

/// How classes are named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Qualified,
    Simple,
}

impl Names {
    /// For a name such as `a/b/C`, or an array's descriptor.
    pub fn of_class(self, name: &str) -> String {
        match self {
            _ if name.starts_with('[') => self.of_type(name),
            Self::Qualified => dotted(name),
            Self::Simple => simple_name(name).to_owned(),
        }
    }

    /// For the descriptor of one type. One that is not valid is given as it is.
    pub fn of_type(self, descriptor: &str) -> String {
        parse(descriptor, self).and_then(|mut parsed| parsed.types.pop()).unwrap_or_else(|| descriptor.to_owned())
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// Such as `<T extends Number>`, or empty.
    pub type_parameters: String,
    /// `None` unless it is a method's.
    pub parameters: Option<Vec<String>>,
    /// A field's type, a method's result, or a class's superclass and interfaces.
    pub types: Vec<String>,
    pub throws: Vec<String>,
}

pub fn parse(text: &str, names: Names) -> Option<Signature> {
    let mut parser = Parser { rest: text, names };
    let mut signature = Signature { type_parameters: parser.type_parameters()?, ..Signature::default() };
    if parser.eat('(') {
        let parameters = signature.parameters.insert(Vec::new());
        while !parser.eat(')') {
            parameters.push(parser.one_type(0)?);
        }
    }
    while !parser.rest.is_empty() {
        let list = if parser.eat('^') { &mut signature.throws } else { &mut signature.types };
        list.push(parser.one_type(0)?);
    }
    (!signature.types.is_empty()).then_some(signature)
}

struct Parser<'a> {
    rest: &'a str,
    names: Names,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, marks: &[char]) -> Option<&'a str> {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(marks)?);
        Some(name)
    }

    fn type_parameters(&mut self) -> Option<String> {
        if !self.eat('<') {
            return Some(String::new());
        }
        let mut parameters = Vec::new();
        while !self.eat('>') {
            let (name, mut bounds) = (self.until(&[':'])?, Vec::new());
            while self.eat(':') {
                // The class bound is empty if only interfaces follow.
                let is_trivial = self.rest.starts_with("Ljava/lang/Object;");
                if !self.rest.starts_with(':') {
                    bounds.extend(Some(self.one_type(0)?).filter(|_| !is_trivial));
                }
            }
            parameters.push(if bounds.is_empty() {
                name.to_owned()
            } else {
                format!("{name} extends {}", bounds.join(" & "))
            });
        }
        Some(format!("<{}>", parameters.join(", ")))
    }

    fn one_type(&mut self, depth: usize) -> Option<String> {
        let first = self.rest.chars().next().filter(|_| depth < MAX_NESTING)?;
        self.eat(first);
        Some(match first {
            '[' => self.one_type(depth + 1)? + "[]",
            '*' => "?".to_owned(),
            '+' => format!("? extends {}", self.one_type(depth + 1)?),
            '-' => format!("? super {}", self.one_type(depth + 1)?),
            'T' => self.until(&[';']).filter(|_| self.eat(';'))?.to_owned(),
            'L' => self.class_type(depth)?,
            'B' | 'C' | 'D' | 'F' | 'I' | 'J' | 'S' | 'V' | 'Z' => type_to_java(&first.to_string()),
            _ => return None,
        })
    }

    fn class_type(&mut self, depth: usize) -> Option<String> {
        const ENDS: [char; 3] = ['<', '.', ';'];
        let name = self.until(&ENDS).filter(|name| !name.starts_with('['))?;
        let mut java = self.names.of_class(name);
        while !self.eat(';') {
            if self.eat('<') {
                let mut arguments = Vec::new();
                while !self.eat('>') {
                    arguments.push(self.one_type(depth + 1)?);
                }
                java += &format!("<{}>", arguments.join(", "));
            } else if self.eat('.') {
                java += &format!(".{}", self.until(&ENDS)?);
            } else {
                return None;
            }
        }
        Some(java)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_reads_as_its_declaration() {
        let text = "<K::Ljava/lang/Comparable<-TK;>;V:Ljava/lang/Object;>([[ILa/Map<TK;*>.Entry<+TV;>;)TV;^La/Oops;";
        let expected = Signature {
            type_parameters: "<K extends Comparable<? super K>, V>".into(),
            parameters: Some(vec!["int[][]".into(), "Map<K, ?>.Entry<? extends V>".into()]),
            types: vec!["V".into()],
            throws: vec!["Oops".into()],
        };
        assert_eq!(parse(text, Names::Simple), Some(expected));
        for damaged in ["", "(I", "La/B", "La/B<I;", "<T>V", "Q"] {
            assert_eq!(parse(damaged, Names::Simple), None, "{damaged}");
        }
    }
}
