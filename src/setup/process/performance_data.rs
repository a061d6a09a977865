//! The counters that HotSpot keeps in the file `hsperfdata_USER/PID`, in the temporary folder.

/// The first word of the counter with the main class and its arguments. The others may be secrets.
pub fn main_name(data: &[u8]) -> Option<String> {
    text(data, "sun.rt.javaCommand")?.split(' ').next().map(str::to_owned)
}

/// The value of a text counter, which follows its name.
pub fn text(data: &[u8], counter: &str) -> Option<String> {
    let name = format!("{counter}\0");
    let rest = &data[memchr::memmem::find(data, name.as_bytes())? + name.len()..];
    let value = rest.split(|&byte| byte == 0).next().filter(|value| !value.is_empty())?;
    Some(String::from_utf8_lossy(value).into_owned())
}
