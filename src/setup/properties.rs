//! Java properties files, and Tomcat's `${name}` substitution.

use std::collections::BTreeMap;

pub type Properties = BTreeMap<String, String>;

/// In Latin-1, as Java reads it: a byte order mark is just letters of the first key.
pub fn parse(bytes: &[u8]) -> Result<Properties, String> {
    let (text, mut read) = (encoding_rs::mem::decode_latin1(bytes), Properties::new());
    let mut lines = java_properties::PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
    lines.read_into(|key, value| drop(read.insert(key, value))).map_err(|error| {
        let line = error.line_number().map(|line| format!("line {line}: ")).unwrap_or_default();
        let text = error.to_string();
        format!("{line}{}", text.split(" (line_number").next().unwrap_or(&text))
    })?;
    Ok(read)
}

/// Once, without recursion. A name with no value stays as written.
pub fn substitute(text: &str, properties: &Properties) -> String {
    let mut result = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        result += before;
        let (key, default) = name.split_once(":-").map_or((name, None), |(key, default)| (key, Some(default)));
        match properties.get(key).map(String::as_str).or(default) {
            Some(value) => result += value,
            None => result += &format!("${{{name}}}"),
        }
        rest = after;
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_does_not_change_the_encoding() {
        let pairs = |bytes: &[u8]| format!("{:?}", parse(bytes).unwrap());
        assert_eq!(pairs(b"\xef\xbb\xbfa=1\nb=\xe9"), r#"{"b": "é", "ï»¿a": "1"}"#);
        // As UTF-16 this ends in half a character.
        assert_eq!(pairs(b"\xfe\xffa=1"), r#"{"þÿa": "1"}"#);
    }
}
