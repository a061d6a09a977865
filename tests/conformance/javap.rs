//! The disassembly of real jars beside that of `javap`: each instruction's offset, name, operand, targets and line.

use crate::jvm::{jdk, need};
use crate::support::{Site, finish};
use serde_json::Value;

/// Old and new javac, Scala, and generated parsers with large switches; with the share of each that is compared.
const JARS: [(&str, usize); 5] = [
    ("libraries/asm-9.9.jar", 1),
    ("libraries/spring-expression-6.2.19.jar", 2),
    ("libraries/h2-2.3.232.jar", 8),
    ("libraries/scala-library-2.13.16.jar", 30),
    ("spark/jars/commons-dbcp-1.4.jar", 2),
];

#[derive(Debug, Default, PartialEq)]
struct Instruction {
    offset: u64,
    opcode: String,
    operand: String,
    targets: Vec<u64>,
    line: Option<u64>,
}

#[derive(Debug, Default, PartialEq)]
struct Member {
    descriptor: String,
    instructions: Vec<Instruction>,
    /// The start, the target and the class of each.
    handlers: Vec<(u64, u64, String)>,
}

fn java_type(descriptor: &mut &str) -> String {
    let (first, rest) = descriptor.split_at(1);
    *descriptor = rest;
    match first {
        "[" => java_type(descriptor) + "[]",
        "L" => {
            let name;
            (name, *descriptor) = rest.split_once(';').unwrap();
            name.replace('/', ".")
        }
        _ => {
            let names = ["Bbyte", "Cchar", "Ddouble", "Ffloat", "Iint", "Jlong", "Sshort", "Vvoid", "Zboolean"];
            names.iter().find_map(|name| name.strip_prefix(first)).unwrap().to_owned()
        }
    }
}

fn java_class(name: &str) -> String {
    let mut name = name.trim_matches('"');
    if name.starts_with('[') { java_type(&mut name) } else { name.replace('/', ".") }
}

/// `run(int): long` for `run:(I)J`.
fn java_member(text: &str) -> String {
    let (name, mut descriptor) = text.rsplit_once(':').unwrap();
    let mut java = name.trim_matches('"').to_owned();
    if let Some(rest) = descriptor.strip_prefix('(') {
        let (mut parameters, mut types);
        ((parameters, descriptor), types) = (rest.split_once(')').unwrap(), Vec::new());
        while !parameters.is_empty() {
            types.push(java_type(&mut parameters));
        }
        java += &format!("({})", types.join(", "));
    }
    if descriptor == "V" { java } else { format!("{java}: {}", java_type(&mut descriptor)) }
}

/// The letters and digits of a string, which the two programs escape alike. Empty if it has anything but ASCII.
fn plain_part(text: &str) -> String {
    let is_comparable = text.is_ascii() && !["\\u", "\\f", "\\b"].iter().any(|escape| text.contains(escape));
    text.chars().filter(|letter| is_comparable && letter.is_ascii_alphanumeric()).collect()
}

fn number(text: &str) -> String {
    text.trim_end_matches(['f', 'd']).parse::<f64>().unwrap().to_string()
}

/// What follows `//` in javap's line, in our notation.
fn resolved(class: &str, comment: &str) -> String {
    let (kind, text) = comment.split_once(' ').unwrap_or((comment, ""));
    match kind {
        "Field" | "Method" | "InterfaceMethod" => {
            let (owner, member) = text.split_once('.').unwrap_or((class, text));
            format!("{}.{}", java_class(owner), java_member(member))
        }
        "InvokeDynamic" => java_member(text.split_once(':').unwrap().1),
        "class" => java_class(text),
        "String" => plain_part(text),
        "float" | "double" => number(text),
        "int" | "long" => text.to_uppercase(),
        _ => panic!("{comment}"),
    }
}

fn instruction(class: &str, offset: u64, text: &str) -> Instruction {
    let (code, comment) =
        text.split_once("//").map_or((text, None), |(code, comment)| (code, Some(comment.trim_start())));
    let (opcode, operand) = code.trim().split_once(' ').map_or((code.trim(), ""), |(name, rest)| (name, rest.trim()));
    // javap names an instruction after `wide` with this ending.
    let is_wide = opcode.ends_with("_w") && !["ldc_w", "ldc2_w", "goto_w", "jsr_w"].contains(&opcode);
    let opcode = if is_wide { opcode.trim_end_matches("_w") } else { opcode };
    let (operand, targets) = match (opcode, comment) {
        ("tableswitch" | "lookupswitch", _) => (String::new(), Vec::new()),
        ("multianewarray", Some(it)) => {
            (format!("{}, {}", resolved(class, it), operand.rsplit(' ').next().unwrap()), Vec::new())
        }
        (_, Some(comment)) => (resolved(class, comment), Vec::new()),
        ("newarray", _) => (format!("{operand}[]"), Vec::new()),
        _ if ["if", "goto", "jsr"].iter().any(|jump| opcode.starts_with(jump)) => {
            (String::new(), vec![operand.parse().unwrap()])
        }
        _ => (operand.to_owned(), Vec::new()),
    };
    Instruction { offset, opcode: opcode.to_owned(), operand, targets, line: None }
}

fn by_javap(class: &str, text: &str) -> Vec<Member> {
    let (mut members, mut is_in_a_switch) = (Vec::<Member>::new(), false);
    for line in text.split('\n').map(str::trim_start) {
        if let Some(descriptor) = line.strip_prefix("descriptor: ") {
            members.push(Member { descriptor: descriptor.to_owned(), ..Member::default() });
        }
        let Some(member) = members.last_mut() else { continue };
        let words: Vec<&str> = line.split_whitespace().collect();
        match (line.split_once(": "), &words[..]) {
            (_, ["}"]) => is_in_a_switch = false,
            (Some((case, target)), _) if is_in_a_switch => {
                let switch = member.instructions.last_mut().unwrap();
                switch.targets.push(target.parse().unwrap());
                if case != "default" {
                    switch.operand += &format!("{}{case}", if switch.operand.is_empty() { "" } else { ", " });
                }
            }
            (Some((offset, rest)), _) if let Ok(offset) = offset.parse() => {
                member.instructions.push(instruction(class, offset, rest));
                is_in_a_switch = words[1].ends_with("switch");
            }
            (_, ["line", number, start]) => {
                let from_there = member.instructions.iter_mut().filter(|one| one.offset >= start.parse().unwrap());
                from_there.for_each(|one| one.line = number.trim_end_matches(':').parse().ok());
            }
            (_, [start, _, target, "any"] | [start, _, target, "Class", _]) if let Ok(start) = start.parse() => {
                member.handlers.push((start, target.parse().unwrap(), java_class(words[words.len() - 1])));
            }
            _ => {}
        }
    }
    members
}

fn by_us(record: &Value) -> Vec<Member> {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let instruction = |one: Value| {
        let (opcode, operand) = (one["opcode"].as_str().unwrap(), one["operand"].as_str().unwrap_or_default());
        let is_decimal = operand.trim_end_matches('f').parse::<f64>().is_ok() && operand.parse::<i64>().is_err();
        let operand = match opcode {
            // javap shows the call site alone, and we its text or its lambda too.
            "invokedynamic" if operand.starts_with('"') => operand.rsplit_once("\" ").unwrap().1.to_owned(),
            "invokedynamic" => operand.split(" by ").next().unwrap().rsplit(" as ").next().unwrap().to_owned(),
            _ if !opcode.starts_with("ldc") => operand.to_owned(),
            _ if operand.starts_with('"') => plain_part(operand),
            _ if is_decimal => number(operand),
            _ => operand.trim_end_matches(".class").to_owned(),
        };
        let targets = list(&one["targets"]).iter().map(|target| target.as_u64().unwrap()).collect();
        Instruction {
            offset: one["offset"].as_u64().unwrap(),
            opcode: opcode.into(),
            operand,
            targets,
            line: one["line"].as_u64(),
        }
    };
    let handler = |one: Value| {
        (
            one["start"].as_u64().unwrap(),
            one["target"].as_u64().unwrap(),
            one["catches"].as_str().unwrap_or("any").to_owned(),
        )
    };
    let member = |one: Value| Member {
        descriptor: one["descriptor"].as_str().unwrap().to_owned(),
        instructions: list(&one["instructions"]).into_iter().map(instruction).collect(),
        handlers: list(&one["handlers"]).into_iter().map(handler).collect(),
    };
    list(&record["members"]).into_iter().map(member).collect()
}

#[test]
#[ignore = "needs JDK 17, Spark and the libraries"]
fn every_instruction_is_as_javap_has_it() {
    let (site, mut compared) = (Site::new(""), 0);
    for (jar, one_in) in JARS {
        let jar = need(jar).display().to_string();
        let archive = zip::ZipArchive::new(std::fs::File::open(&jar).unwrap()).unwrap();
        let files: Vec<String> = archive.file_names().map(|name| name.unwrap().into_owned()).collect();
        let classes = files.iter().filter_map(|file| file.strip_suffix(".class")).filter(|name| !name.contains('-'));
        let classes: Vec<&str> = classes.step_by(one_in).collect();
        let ours = site
            .run_words(&["cat", "-", "--code", "--json", "--jdk", "none", "--cp", &jar], &classes.join("\n"))
            .records();
        let mut javap = site.command(jdk(17).join("bin/javap"));
        javap.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-c", "-l", "-p", "-s"]);
        let theirs = finish(javap.args(classes.iter().map(|class| format!("jar:file:{jar}!/{class}.class"))), "").out;
        let theirs: Vec<&str> = theirs.split_terminator("\n}\n").collect();
        assert_eq!((ours.len(), theirs.len()), (classes.len(), classes.len()), "{jar}");
        for ((class, record), text) in classes.iter().zip(&ours).zip(theirs) {
            let (ours, theirs) = (by_us(record), by_javap(class, text));
            assert_eq!(ours.len(), theirs.len(), "the members of {class}");
            for (ours, theirs) in ours.iter().zip(&theirs) {
                let first_difference =
                    ours.instructions.iter().zip(&theirs.instructions).find(|(ours, theirs)| ours != theirs);
                assert_eq!(first_difference, None, "{class} {}", ours.descriptor);
                assert_eq!(ours, theirs, "{class}");
                compared += ours.instructions.len();
            }
        }
    }
    println!("{compared} instructions agree");
    assert!(compared > 50_000, "{compared}");
}
