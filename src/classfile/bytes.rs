//! A big-endian cursor that fails, and never panics, at the end of its input.

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Malformed {
    Magic(u32),
    Truncated,
    Invalid(&'static str),
}

impl std::fmt::Display for Malformed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Magic(magic) => write!(out, "it does not start like a class file (magic value {magic})"),
            Self::Truncated => out.write_str("it is cut short"),
            Self::Invalid(what) => write!(out, "it has {what}"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        let (taken, rest) = self.0.split_at_checked(count).ok_or(Malformed::Truncated)?;
        self.0 = rest;
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (taken, rest) = self.0.split_first_chunk().ok_or(Malformed::Truncated)?;
        self.0 = rest;
        Ok(*taken)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Malformed> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, Malformed> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Malformed> {
        self.array().map(u32::from_be_bytes)
    }

    /// A 16-bit count, then that many items.
    #[inline]
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        let count = usize::from(self.u16()?);
        let mut items = Vec::with_capacity(count.min(self.0.len()));
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// An attribute: the pool index of its name, and its body.
    #[inline]
    pub fn attribute(&mut self) -> Result<(u16, Self), Malformed> {
        let name = self.u16()?;
        let length = self.u32()? as usize;
        Ok((name, Self(self.take(length)?)))
    }
}
