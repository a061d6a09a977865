//! A file in `META-INF/services`, read as `ServiceLoader` reads it.

/// The providers as `a/b/C`, or the number of the line that makes the JVM give up on the file.
pub fn provider_names(text: &str) -> Result<Vec<String>, usize> {
    let names =
        text.lines().flat_map(|line| line.split('\r')).map(|line| line.split('#').next().unwrap_or(line).trim());
    let is_class_name = |name: &str| {
        name.starts_with(|first: char| !first.is_numeric() && first != '.')
            && name.chars().all(|letter| letter.is_alphanumeric() || "_$.".contains(letter))
    };
    let numbered = names.zip(1..).filter(|(name, _)| !name.is_empty());
    numbered.map(|(name, line)| if is_class_name(name) { Ok(name.replace('.', "/")) } else { Err(line) }).collect()
}
