//! From bytes to text: decompression and encodings.

use std::io::{self, Read};
use std::path::Path;

use warcouncil_text::{Decoded, line_at};

use crate::{Error, ErrorKind, Files, Limit};

const GZIP: &[u8] = b"\x1f\x8b";
const BZIP2: &[u8] = b"BZh";

/// Whether the bytes begin as a gzip or bzip2 file does.
#[must_use]
pub fn is_compressed(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP) || bytes.starts_with(BZIP2) && bytes.get(3).is_some_and(u8::is_ascii_digit)
}

/// Reads a file from the disk and [`unpack`]s it.
pub fn read(path: &Path) -> Result<String, Error> {
    Files::default().read_text(path)
}

/// Reads a file from the disk as it is, up to [`Limit::FileSize`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    Files::default().read_bytes(path)
}

/// Turns gzip, bzip2 or plain bytes, in UTF-8 or UTF-16, into text with `\n` line ends and no byte order mark.
pub fn unpack(bytes: &[u8]) -> Result<String, Error> {
    let (limit, guess) = (Limit::UnpackedSize, bytes.len().min(1 << 20) * 16);
    let unpacked = if bytes.starts_with(GZIP) {
        read_at_most(flate2::bufread::MultiGzDecoder::new(bytes), guess, limit)
    } else if is_compressed(bytes) {
        read_at_most(bzip2::bufread::MultiBzDecoder::new(bytes), guess, limit)
    } else if bytes.len() > Limit::FileSize.most() {
        return Err(ErrorKind::TooLarge(Limit::FileSize).into());
    } else {
        return decode(bytes);
    };
    match unpacked {
        Ok(Some(bytes)) => decode(&bytes),
        Ok(None) => Err(ErrorKind::TooLarge(limit).into()),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(ErrorKind::Truncated.into()),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => Err(error.into()),
        Err(_) => Err(ErrorKind::Damaged.into()),
    }
}

fn read_at_most(reader: impl Read, expected: usize, limit: Limit) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    reader.take(limit.most() as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit.most()).then_some(bytes))
}

fn decode(bytes: &[u8]) -> Result<String, Error> {
    let Decoded { text, malformed_at } = warcouncil_text::decode(bytes);
    match malformed_at {
        Some(offset) => Err(Error::at_line(line_at(&text, offset) as u32, ErrorKind::Encoding)),
        None => Ok(without_carriage_returns(&text)),
    }
}

/// Reads a file of game data. The game runs add-ons that have Latin-1 in comments and names, so stray bytes pass.
pub(crate) fn read_data_file(files: &Files, path: &Path) -> Result<String, Error> {
    Ok(without_carriage_returns(&warcouncil_text::decode(&files.read_bytes(path)?).text))
}

/// In WML a stray `\r` ends no line, unless the file has no other line breaks.
fn without_carriage_returns(text: &str) -> String {
    text.replace('\r', if text.contains('\n') { "" } else { "\n" })
}
