//! A capture's outside: a line that names the format, the length and CRC-32 of the rest, then a list of blocks.

use crate::model::Problem;

pub const FORMAT: u32 = 2;
const MAGIC: &[u8] = b"classwalk capture ";
/// So many bytes tell a capture from any other file.
pub const GLANCE: u64 = MAGIC.len() as u64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CaptureError {
    Unreadable(Problem),
    Empty,
    NotACapture,
    Newer(u32),
    CutShort,
    /// It went through a terminal or a transfer in text mode.
    LineEndsChanged,
    Damaged,
    AmongTargets,
    /// This option would change how the target is read, and that is over.
    TooLateFor(&'static str),
}

pub fn starts_like_one(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub fn sealed(blocks: &[&[u8]]) -> Vec<u8> {
    let body = postcard::to_allocvec(blocks).expect("lists of bytes can be encoded");
    [MAGIC, format!("{FORMAT}\n").as_bytes(), &(body.len() as u64).to_le_bytes(), &checksum(&body), &body].concat()
}

/// Its format, and its blocks.
pub fn blocks_of(file: &[u8]) -> Result<(u32, Vec<&[u8]>), CaptureError> {
    let rest = match file.strip_prefix(MAGIC) {
        Some(rest) => rest,
        None if file.is_empty() => return Err(CaptureError::Empty),
        None if MAGIC.starts_with(file) => return Err(CaptureError::CutShort),
        None => return Err(CaptureError::NotACapture),
    };
    let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let (format, rest) = match (String::from_utf8_lossy(digits).parse(), rest) {
        (_, []) => return Err(CaptureError::CutShort),
        (Ok(format), _) if format > FORMAT => return Err(CaptureError::Newer(format)),
        (Ok(format @ 1..), [b'\n', rest @ ..]) => (format, rest),
        (_, [b'\r', ..]) => return Err(CaptureError::LineEndsChanged),
        _ => return Err(CaptureError::Damaged),
    };
    let (length, rest) = rest.split_first_chunk().ok_or(CaptureError::CutShort)?;
    let (recorded, body) = rest.split_first_chunk().ok_or(CaptureError::CutShort)?;
    let (length, is_intact) = (u64::from_le_bytes(*length), checksum(body) == *recorded);
    match body.len() as u64 {
        found if found < length && !is_intact => Err(CaptureError::CutShort),
        found if found != length || !is_intact => Err(CaptureError::Damaged),
        _ => postcard::from_bytes(body).map(|blocks| (format, blocks)).map_err(|_| CaptureError::Damaged),
    }
}
