//! Compression and encodings.

use std::io::Read;

use warcouncil_wml::{ErrorKind, Limit, read, unpack};

use crate::fault;

const TEXT: &str = "[side]\nname=\"韦诺 é\"\n[/side]\n";

fn all_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    all_of(flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()))
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    all_of(bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast()))
}

#[test]
fn every_container_and_encoding_gives_the_same_text() {
    let marked = format!("\u{feff}{}", TEXT.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        TEXT.into(),
        TEXT.replace('\n', "\r").into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(TEXT, u16::to_le_bytes),
    ] {
        for packed in [gzip(&bytes), bzip2(&bytes), bytes] {
            assert_eq!(unpack(&packed).unwrap(), TEXT);
        }
    }
}

#[test]
fn gbk_is_refused_at_its_line() {
    assert_eq!(fault(unpack(b"[side]\nname=\"\xbe\xab\xc1\xe9\"")), (Some(2), ErrorKind::Encoding));
}

#[test]
fn an_archive_cut_anywhere_is_refused() {
    for packed in [gzip(TEXT.as_bytes()), bzip2(TEXT.as_bytes())] {
        for length in 4..packed.len() {
            assert_eq!(fault(unpack(&packed[..length])).1, ErrorKind::Truncated, "{length}");
        }
    }
}

#[test]
fn a_wrong_checksum_is_refused() {
    let mut packed = gzip(TEXT.as_bytes());
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert_eq!(fault(unpack(&packed)).1, ErrorKind::Damaged);
}

#[test]
fn gigabytes_of_blank_lines_in_a_small_gzip_are_refused() {
    let packed = gzip(&vec![b'\n'; 1 << 20]).repeat(4096);
    assert_eq!(fault(unpack(&packed)).1, ErrorKind::TooLarge(Limit::UnpackedSize));
}

#[test]
fn a_huge_file_is_refused_by_name() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Limit::FileSize.most() as u64 + 1).unwrap();
    let error = read(file.path()).unwrap_err();
    assert_eq!((error.file.as_deref(), *error.kind), (Some(file.path()), ErrorKind::TooLarge(Limit::FileSize)));
}
