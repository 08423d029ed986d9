//! From bytes to text: decompression and encodings.

use std::io::{self, Read};
use std::path::Path;

use crate::error::line_at;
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
        return decode(bytes.to_vec());
    };
    match unpacked {
        Ok(Some(bytes)) => decode(bytes),
        Ok(None) => Err(ErrorKind::TooLarge(limit).into()),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(ErrorKind::Truncated.into()),
        Err(_) => Err(ErrorKind::Damaged.into()),
    }
}

fn read_at_most(reader: impl Read, expected: usize, limit: Limit) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::with_capacity(expected + 1);
    reader.take(limit.most() as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit.most()).then_some(bytes))
}

fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => decode_utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            Error::at_line(line_at(error.as_bytes(), error.utf8_error().valid_up_to()), ErrorKind::Encoding)
        })?,
    };
    Ok(tidy(text))
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let fault = |text: &str| Error::at_line(line_at(text.as_bytes(), text.len()), ErrorKind::Encoding);
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| fault(&text))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(fault(&text)) }
}

/// Reads a file of game data. The game runs add-ons that have Latin-1 in comments and names, so stray bytes pass.
pub(crate) fn read_data_file(files: &Files, path: &Path) -> Result<String, Error> {
    let text = String::from_utf8(files.read_bytes(path)?);
    Ok(tidy(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())))
}

fn tidy(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    match (text.contains('\r'), text.contains('\n')) {
        (false, _) => text,
        (true, true) => text.replace('\r', ""),
        (true, false) => text.replace('\r', "\n"),
    }
}
