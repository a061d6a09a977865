//! Java properties files, and Tomcat's `${name}` substitution.

use std::collections::BTreeMap;

pub type Properties = BTreeMap<String, String>;

pub fn parse(bytes: &[u8]) -> Result<Properties, String> {
    let read = java_properties::read(bytes).map_err(|error| {
        let line = error.line_number().map(|line| format!("line {line}: ")).unwrap_or_default();
        let text = error.to_string();
        format!("{line}{}", text.split(" (line_number").next().unwrap_or(&text))
    })?;
    Ok(read.into_iter().collect())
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
