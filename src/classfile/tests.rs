use super::body::Body;
use super::bytes::Bytes;
use super::*;

/// Each instruction's offset, and how far it can jump.
fn layout(code: &[u8]) -> Result<Vec<(usize, Option<usize>)>, Malformed> {
    let attribute = [&[0, 0, 0, 0], &(code.len() as u32).to_be_bytes(), code, &[0, 0, 0, 0]].concat();
    let body = Body::read(Bytes(&attribute))?;
    body.instructions_from(0).map(|instruction| instruction.map(|found| (found.at, found.jump()))).collect()
}

fn switch(padding: usize, opcode: u8, words: &[i32]) -> Vec<u8> {
    let words = words.iter().flat_map(|word| word.to_be_bytes());
    let nops = std::iter::repeat_n(0, 3 - padding);
    nops.chain([opcode]).chain(std::iter::repeat_n(0, padding)).chain(words).chain([opcode::RETURN]).collect()
}

#[test]
fn instructions_of_every_length_are_stepped_over() {
    use opcode::*;
    let bad = |what| Err(Malformed::Invalid(what));
    for (code, expected, why) in [
        (vec![WIDE, IINC, 1, 0, 0, 5, RETURN], Ok(vec![(0, None), (6, None)]), "wide iinc has two wide operands"),
        (vec![WIDE, ALOAD, 1, 0, RETURN], Ok(vec![(0, None), (4, None)]), "another wide instruction has one"),
        (switch(3, TABLESWITCH, &[24, -1, 0, 40, 30]), Ok(vec![(0, Some(40)), (24, None)]), "a table of two cases"),
        (
            switch(2, LOOKUPSWITCH, &[19, 1, 900, 25]),
            Ok(vec![(0, None), (1, Some(26)), (20, None)]),
            "a key is no offset",
        ),
        (vec![0, GOTO, 0xFF, 0xFF], Ok(vec![(0, None), (1, Some(0))]), "a jump back"),
        (switch(3, TABLESWITCH, &[0, 5, 1]), bad("a switch with bad bounds"), "its bounds are reversed"),
        (switch(3, TABLESWITCH, &[0, i32::MIN, i32::MAX]), Err(Malformed::Truncated), "a huge table is not there"),
        (vec![0xFE], bad("an unknown instruction"), "a reserved opcode"),
        (vec![INVOKESTATIC, 0], Err(Malformed::Truncated), "an operand is cut off"),
    ] {
        assert_eq!(layout(&code), expected, "{why}");
    }
}

fn class_with(statements: &str) -> Vec<u8> {
    crate::scenario::build(&format!("class a.A\n static void run()\n  {statements}")).unwrap().remove(0).bytes
}

#[test]
fn a_site_knows_how_it_is_used_and_what_guards_it() {
    let call = Usage::Call { dispatch: Dispatch::Static, on_interface: false };
    for (statements, usage, guards, why) in [
        ("new b.B", Usage::New, Guards::empty(), "nothing guards it"),
        ("if always\n   new b.B", Usage::New, Guards::BRANCH, "a branch"),
        ("if a.A.on\n   new b.B", Usage::New, Guards::BRANCH | Guards::GATE, "a static flag"),
        ("if always\n   cast c.C\n  new b.B", Usage::New, Guards::empty(), "the branch has ended"),
        ("try java.lang.NoClassDefFoundError\n   new b.B", Usage::New, Guards::CATCHES_ABSENCE, "a handler"),
        ("try java.lang.NoSuchMethodError\n   new b.B", Usage::New, Guards::CATCHES_MISMATCH, "one for members"),
        ("try java.lang.Throwable\n   new b.B", Usage::New, Guards::CATCHES_ALL, "one for anything"),
        ("try java.lang.Throwable and throw\n   new b.B", Usage::New, Guards::empty(), "one that throws again"),
        ("try java.lang.Exception\n   new b.B", Usage::New, Guards::empty(), "an exception is no error"),
        ("try java.lang.Exception\n   load b.B", Usage::ForName, Guards::CATCHES_ABSENCE, "but a lookup throws one"),
        ("try b.B\n   cast c.C", Usage::Catch, Guards::empty(), "a caught type"),
        ("lambda b.B.run", call, Guards::BRANCH, "a lambda's body may run later"),
    ] {
        let bytes = class_with(statements);
        let (class, mut sites) = (parse(&bytes).unwrap(), Vec::new());
        code_sites(&class, &class.members[0], &mut sites).unwrap();
        let name = |site: &Site| match site.target {
            Target::Class(constant) => class.pool.class_name(constant),
            Target::Member(constant) => class.pool.class_name(class.pool.member(constant)?.owner),
            Target::Dotted(text) | Target::Descriptor(text) => class.pool.text(text),
            Target::Lambda(call) => class.pool.text(class.pool.member(call)?.descriptor),
            Target::ReactiveMark => unreachable!(),
        };
        let site = sites.iter().find(|site| name(site).unwrap().replace('.', "/") == "b/B").unwrap();
        assert_eq!((site.usage(), site.guards), (usage, guards), "{why}");
    }
}

#[test]
fn bad_code_leaves_the_class_readable_and_is_reported() {
    let mut bytes = class_with("new b.B");
    let at = bytes.iter().rposition(|&byte| byte == opcode::NEW).unwrap();
    bytes[at] = 0xFE;
    let class = parse(&bytes).unwrap();
    assert_eq!(
        code_sites(&class, &class.members[0], &mut Vec::new()),
        Err(Malformed::Invalid("an unknown instruction"))
    );
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let bytes = class_with("lambda b.B.run");
    assert!(parse(&bytes).is_ok() && (0..bytes.len()).all(|length| parse(&bytes[..length]).is_err()));
}

#[test]
fn an_object_that_is_made_only_for_one_value_of_a_setting_is_behind_a_gate() {
    use super::opcode::{GETSTATIC, IF_ACMPNE, IFEQ, INVOKEVIRTUAL};
    const PUSH_TRUE: u8 = 0x04;
    for (test, branch, is_a_gate) in [
        ("call java.lang.String: boolean equals(java.lang.Object)", IFEQ, true),
        ("call c.C: boolean equals(java.lang.Object)", IFEQ, false),
        ("get static c.Mode: c.Mode FAST", IF_ACMPNE, true),
        ("get static c.C: java.lang.Object NOTHING", IF_ACMPNE, false),
    ] {
        let mut bytes = class_with(&format!("{test}\n  if always\n   new b.B"));
        // A scenario cannot branch on a result, so the test is moved up to the branch.
        let jump = bytes.windows(2).rposition(|code| code == [PUSH_TRUE, IFEQ]).unwrap() + 1;
        let start = bytes[..jump].iter().rposition(|byte| [INVOKEVIRTUAL, GETSTATIC].contains(byte)).unwrap();
        bytes[start..jump].rotate_left(3);
        bytes[jump] = branch;
        let (class, mut sites) = (parse(&bytes).unwrap(), Vec::new());
        code_sites(&class, &class.members[0], &mut sites).unwrap();
        let [.., made, constructed] = &sites[..] else { panic!("{sites:?}") };
        assert_eq!(made.usage(), Usage::New);
        let guards = Guards::BRANCH | Guards::GATE.when(is_a_gate);
        assert_eq!([made.guards, constructed.guards], [guards; 2], "{test}");
    }
}
