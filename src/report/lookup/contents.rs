//! What `cat` shows: a class's outline, or a resource made safe for a terminal.

use crate::files::decode_text;
use crate::model::name::dotted;
use crate::model::{Kind, LoaderId, Name};
use crate::report::code::records::MemberRecord;
use crate::report::java::{kind_in_java, member_in_java, written_members};
use crate::report::{Line, count};
use crate::world::{Item, World};
use base64::Engine;
use serde::Serialize;

/// As `javap -p` would have it, less what the compiler made up. `None` for a file that is no class.
pub fn outline(world: &World, item: Item) -> Option<Vec<Line>> {
    let class = world.class(item).ok()?;
    let mut heading = Line::new().plain(kind_in_java(class.flags)).plain(" ").strong(dotted(class.name.as_str()));
    if let Some(superclass) =
        class.superclass.map(|name| name.as_str()).filter(|&superclass| superclass != "java/lang/Object")
    {
        heading = heading.dim(" extends ").plain(dotted(superclass));
    }
    let interfaces: Vec<String> = class.interfaces().iter().map(|name| dotted(name.as_str())).collect();
    if !interfaces.is_empty() {
        heading =
            heading.dim(if class.is_interface() { " extends " } else { " implements " }).plain(interfaces.join(", "));
    }
    let origin =
        format!("// {}, for {}", world.roots[item.root].root.source, crate::report::java::release(class.release()));
    let mut lines = vec![Line::new().dim(origin), heading.plain(" {")];
    let written = written_members(class);
    lines.extend(written.map(|member| Line::indented(4).plain(member_in_java(class.name, member)).plain(";")));
    lines.push(Line::new().plain("}"));
    Some(lines)
}

/// Control characters are spelled out, and binary data is only described.
pub fn for_a_terminal(bytes: &[u8]) -> Vec<Line> {
    let text = decode_text(bytes);
    if text.contains('\0') {
        return vec![
            Line::new().dim(format!("binary, {}; redirect the output to get them", count(bytes.len(), "byte"))),
        ];
    }
    text.lines().map(|line| Line::new().plain(line.replace('\t', "    "))).collect()
}

#[derive(Serialize)]
pub struct ContentsRecord {
    name: String,
    kind: &'static str,
    from: String,
    root: String,
    text: Option<String>,
    base64: Option<String>,
    members: Option<Vec<MemberRecord>>,
}

impl ContentsRecord {
    /// With a class's code or source in place of its outline.
    pub fn showing(self, text: String, members: Option<Vec<MemberRecord>>) -> Self {
        Self { text: Some(text), members, ..self }
    }
}

pub fn json(world: &World, name: &Name, from: LoaderId, item: Item, bytes: Option<Vec<u8>>) -> ContentsRecord {
    let text = match name.kind {
        Kind::Class => outline(world, item).map(|lines| lines.iter().map(|line| line.text() + "\n").collect()),
        Kind::Resource => bytes.clone().and_then(|bytes| String::from_utf8(bytes).ok()),
    };
    ContentsRecord {
        name: name.to_string(),
        kind: if name.kind == Kind::Class { "class" } else { "resource" },
        from: world.loaders[from].name.clone(),
        root: world.roots[item.root].root.source.to_string(),
        text,
        members: None,
        base64: bytes.map(|bytes| base64::engine::general_purpose::STANDARD.encode(bytes)),
    }
}
