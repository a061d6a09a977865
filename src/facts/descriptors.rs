//! Descriptors, with each class in them as its number. That saves over 20 MB on Spark, a tenth of all memory.

use super::class_names::ClassName;
use std::num::NonZeroU32;

/// An `L` is followed by this many digits of seven bits, so that the whole is still text.
const DIGITS: usize = 4;
const DIGIT_BITS: usize = 7;

enum Piece<'a> {
    Text(&'a str),
    Class(ClassName),
}

/// The text before the first `L`, and the text after it.
#[inline]
fn split_at_class(text: &str) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == b'L')?;
    Some((&text[..at], &text[at + 1..]))
}

pub fn pack(descriptor: &str) -> String {
    let (mut packed, mut rest) = (String::with_capacity(descriptor.len()), descriptor);
    while let Some((text, after)) = split_at_class(rest) {
        let index;
        (index, rest) = match memchr::memchr(b';', after.as_bytes()) {
            Some(end) => (ClassName::of(&after[..end]).index(), &after[end + 1..]),
            None => (0, after),
        };
        packed.extend([text, "L"]);
        packed.extend((0..DIGITS).rev().map(|place| char::from((index >> (place * DIGIT_BITS)) as u8 & 0x7f)));
    }
    packed + rest
}

#[inline]
fn pieces(packed: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = packed;
    std::iter::from_fn(move || {
        let text_len = rest.bytes().take_while(|&byte| byte != b'L').count();
        if text_len > 0 {
            let text;
            (text, rest) = rest.split_at(text_len);
            return Some(Piece::Text(text));
        }
        let digits;
        (digits, rest) = rest.get(1..)?.split_at_checked(DIGITS)?;
        let index = digits.bytes().fold(0, |index, digit| index << DIGIT_BITS | u32::from(digit));
        // An `L` that no `;` closes has the number 0.
        Some(NonZeroU32::new(index).map_or(Piece::Text("L"), |index| Piece::Class(ClassName(index))))
    })
}

pub fn unpack(packed: &str) -> String {
    let mut whole = String::with_capacity(128);
    for piece in pieces(packed) {
        match piece {
            Piece::Text(text) => whole.push_str(text),
            Piece::Class(class) => whole.extend(["L", class.as_str(), ";"]),
        }
    }
    whole
}

pub fn classes_in(packed: &str) -> impl Iterator<Item = ClassName> {
    pieces(packed).filter_map(|piece| if let Piece::Class(class) = piece { Some(class) } else { None })
}

#[test]
fn a_descriptor_comes_back_as_it_was_however_it_is_formed() {
    for (descriptor, classes) in [
        ("(I[[La/List;J)Lé/L;", "[a/List, é/L]"),
        ("(I[[La/List;J)Lé/L;I", "[a/List, é/L]"),
        ("()V", "[]"),
        ("", "[]"),
        ("(La/B;Lnot/cLosed", "[a/B]"),
        ("L;;", "[]"),
    ] {
        let packed = pack(descriptor);
        assert_eq!(unpack(&packed), descriptor);
        assert_eq!(format!("{:?}", classes_in(&packed).collect::<Vec<_>>()), classes);
    }
}
