//! Writes a class file's constant pool and header.

use std::collections::HashMap;

const UTF8: u8 = 1;
pub const CLASS: u8 = 7;
pub const FIELD: u8 = 9;
pub const METHOD: u8 = 10;
pub const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const STRING: u8 = 8;
const METHOD_HANDLE: u8 = 15;
const METHOD_TYPE: u8 = 16;
const INVOKE_DYNAMIC: u8 = 18;
pub const MODULE: u8 = 19;
pub const PACKAGE: u8 = 20;

/// The values as big-endian bytes, which the class file format calls `u2`.
pub fn u2s(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// A count, then the items.
pub fn table(items: &[Vec<u8>]) -> Vec<u8> {
    [u2s(&[items.len() as u16]), items.concat()].concat()
}

#[derive(Default)]
pub struct Pool {
    bytes: Vec<u8>,
    indexes: HashMap<Vec<u8>, u16>,
    /// The entries of the class's `BootstrapMethods`.
    pub bootstraps: Vec<Vec<u8>>,
}

impl Pool {
    fn add(&mut self, tag: u8, body: &[u8]) -> u16 {
        let next = (self.indexes.len() + 1) as u16;
        *self.indexes.entry([&[tag], body].concat()).or_insert_with_key(|constant| {
            self.bytes.extend(constant);
            next
        })
    }

    pub fn text(&mut self, text: &str) -> u16 {
        let encoded = cesu8::to_java_cesu8(text);
        self.add(UTF8, &[&u2s(&[encoded.len() as u16])[..], &encoded].concat())
    }

    /// The constant for a class, package or module, whose name is given with dots.
    pub fn named(&mut self, tag: u8, name: &str) -> u16 {
        let text = self.text(&if tag == MODULE { name.to_owned() } else { name.replace('.', "/") });
        self.add(tag, &u2s(&[text]))
    }

    pub fn member(&mut self, tag: u8, owner: &str, name: &str, descriptor: &str) -> u16 {
        let signature = u2s(&[self.text(name), self.text(descriptor)]);
        let body = u2s(&[self.named(CLASS, owner), self.add(NAME_AND_TYPE, &signature)]);
        self.add(tag, &body)
    }

    pub fn string(&mut self, text: &str) -> u16 {
        let text = self.text(text);
        self.add(STRING, &u2s(&[text]))
    }

    fn static_handle(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        const INVOKE_STATIC: u8 = 6;
        let method = self.member(METHOD, owner, name, descriptor);
        self.add(METHOD_HANDLE, &[&[INVOKE_STATIC][..], &u2s(&[method])].concat())
    }

    /// The `invokedynamic` constant that implements an interface's `void run()` with a static method.
    pub fn lambda(&mut self, owner: &str, name: &str, interface: &str) -> u16 {
        let [lookup, kind, handle, site] = ["MethodHandles$Lookup", "MethodType", "MethodHandle", "CallSite"]
            .map(|name| format!("Ljava/lang/invoke/{name};"));
        let descriptor = format!("({lookup}Ljava/lang/String;{kind}{kind}{handle}{kind}){site}");
        let factory = self.static_handle("java.lang.invoke.LambdaMetafactory", "metafactory", &descriptor);
        let no_arguments = u2s(&[self.text("()V")]);
        let (kind, body) = (self.add(METHOD_TYPE, &no_arguments), self.static_handle(owner, name, "()V"));
        self.bootstraps.push(u2s(&[factory, 3, kind, body, kind]));
        let signature = u2s(&[self.text("run"), self.text(&format!("()L{};", interface.replace('.', "/")))]);
        let call = u2s(&[self.bootstraps.len() as u16 - 1, self.add(NAME_AND_TYPE, &signature)]);
        self.add(INVOKE_DYNAMIC, &call)
    }

    pub fn attribute(&mut self, name: &str, body: &[u8]) -> Vec<u8> {
        [&u2s(&[self.text(name)])[..], &(body.len() as u32).to_be_bytes(), body].concat()
    }

    /// The whole class file, given all that follows the pool.
    pub fn finish(self, major: u16, minor: u16, body: &[u8]) -> Vec<u8> {
        let count = (self.indexes.len() + 1) as u16;
        [&u2s(&[0xCAFE, 0xBABE, minor, major, count])[..], &self.bytes, body].concat()
    }
}
