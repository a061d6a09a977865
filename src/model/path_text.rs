//! How a path is written.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path};

pub trait PathText {
    /// With `/` on every system. Windows accepts that too, and paths inside an archive or an image need it.
    fn text(&self) -> Cow<'_, str>;
}

impl PathText for Path {
    fn text(&self) -> Cow<'_, str> {
        let text = self.to_string_lossy();
        if cfg!(windows) { text.replace(MAIN_SEPARATOR, "/").into() } else { text }
    }
}
