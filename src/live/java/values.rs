//! The JDK's objects that stand for text: strings, enum constants, paths and URLs.

use super::Instance;
use crate::live::memory::{Read, Torn};

pub const STRING: &str = "java.lang.String";

impl Instance<'_> {
    /// The text of an object that must be a `String`.
    pub fn string(&self) -> Read<String> {
        let string = self.checked(STRING)?;
        let value = string.required("value")?;
        if string.field("coder").is_none() {
            return value.chars();
        }
        let bytes = value.array_bytes("[B")?;
        match string.number("coder")? {
            0 if bytes.is_ascii() => String::from_utf8(bytes).map_err(|_| Torn),
            0 => Ok(bytes.into_iter().map(char::from).collect()),
            1 => Ok(utf16(&bytes)),
            _ => Err(Torn),
        }
    }

    /// The text of an object that must be a `char[]`.
    pub fn chars(&self) -> Read<String> {
        Ok(utf16(&self.array_bytes("[C")?))
    }

    /// The text in a `String` field that must exist.
    pub fn text(&self, field: &str) -> Read<Option<String>> {
        self.get(field)?.map(|string| string.string()).transpose()
    }

    /// `None` for an object of another class.
    pub fn as_string(&self) -> Read<Option<String>> {
        self.cast(STRING).map(|string| string.string()).transpose()
    }

    /// `None` unless it is an enum constant.
    pub fn as_enum_name(&self) -> Read<Option<String>> {
        self.cast("java.lang.Enum").map_or(Ok(None), |constant| constant.text("name"))
    }

    /// `None` unless it is a `File`, a `Path` of the default file system or a `ZipFile`.
    pub fn as_path(&self) -> Read<Option<String>> {
        if let Some(file) = self.cast("java.io.File") {
            file.text("path")
        } else if let Some(path) = self.cast("sun.nio.fs.UnixPath") {
            Ok(Some(String::from_utf8_lossy(&path.required("path")?.array_bytes("[B")?).into_owned()))
        } else if let Some(zip) = self.cast("java.util.zip.ZipFile") {
            zip.text(if zip.field("filePath").is_some() { "filePath" } else { "name" })
        } else {
            Ok(None)
        }
    }

    /// The text of an object that must be a `URL`.
    pub fn url(&self) -> Read<String> {
        let url = self.checked("java.net.URL")?;
        let authority = url.text("authority")?.filter(|authority| !authority.is_empty());
        let parts = [
            ("", Some(url.required("protocol")?.string()? + ":")),
            ("//", authority),
            ("", url.text("path")?),
            ("?", url.text("query")?),
            ("#", url.text("ref")?),
        ];
        Ok(join_url(parts))
    }

    /// `None` unless it is a `URL` or a `URI`.
    pub fn as_url(&self) -> Read<Option<String>> {
        let Some(uri) = self.cast("java.net.URI") else {
            return self.cast("java.net.URL").map(|url| url.url()).transpose();
        };
        // Only an opaque URI has no path.
        let path = uri.text("path")?.map_or_else(|| uri.text("schemeSpecificPart"), |path| Ok(Some(path)))?;
        let parts = [
            ("", uri.text("scheme")?.map(|scheme| scheme + ":")),
            ("//", uri.text("authority")?),
            ("", path),
            ("?", uri.text("query")?),
            ("#", uri.text("fragment")?),
        ];
        Ok(Some(join_url(parts)))
    }
}

fn utf16(bytes: &[u8]) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().map(|pair| u16::from_ne_bytes(*pair)).collect();
    String::from_utf16_lossy(&units)
}

/// Joins the parts that are present, each after its separator.
fn join_url(parts: [(&str, Option<String>); 5]) -> String {
    let url: String =
        parts.iter().filter_map(|(separator, part)| Some([*separator, part.as_deref()?])).flatten().collect();
    without_user(&url)
}

/// Drops each `user:password@`, also that of a URL nested in a `jar:` URL.
fn without_user(url: &str) -> String {
    let mut pieces = url.split("://");
    let mut clean = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let authority = piece.split('/').next().unwrap_or_default();
        clean += "://";
        clean += &piece[authority.rfind('@').map_or(0, |at| at + 1)..];
    }
    clean
}
