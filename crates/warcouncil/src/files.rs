//! Reads the files that users name, and writes the ones that they ask for.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use warcouncil_report::{Diagnostic, Lang, tr};
use warcouncil_text::{Decoded, decode, line_at, unix_line_breaks};

/// The largest rules file, plan or TOML position.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

/// What errors call standard input.
pub const STDIN: &str = "<stdin>";

/// Reads a text file as UTF-8 with `\n` line breaks, however it was saved.
pub fn read_text(path: &Path, lang: Lang) -> Result<String, Diagnostic> {
    let (bytes, name) = (read_bytes(path, MAX_TEXT_BYTES, lang)?, path.to_string_lossy());
    if warcouncil_wml::is_compressed(&bytes) {
        let message = tr!(lang, "{name} is a compressed file, not text", "{name} 是压缩文件，不是文本");
        return Err(Diagnostic::error(message).hint(for_the_board(lang)));
    }
    decode_text(&bytes, &name, lang)
}

/// As [`read_text`], for the rest of standard input.
pub fn read_standard_input(input: impl Read, lang: Lang) -> Result<String, Diagnostic> {
    decode_text(&read_bounded(input, STDIN.as_ref(), MAX_TEXT_BYTES, lang)?, STDIN, lang)
}

/// A hint for whoever gives the planner a file that is meant for the board.
pub fn for_the_board(lang: Lang) -> &'static str {
    lang.pick(
        "a Wesnoth save or a position goes with `danger`, `kill`, `threat` or `serve`",
        "韦诺之战存档或局面请用 `danger`、`kill`、`threat` 或 `serve` 打开",
    )
}

/// Reads a file of at most `limit` bytes. Pipes and devices have no size to ask for, so the reading itself is bounded.
pub fn read_bytes(path: &Path, limit: u64, lang: Lang) -> Result<Vec<u8>, Diagnostic> {
    read_bounded(File::open(path).map_err(|error| unreadable(path, &error, lang))?, path, limit, lang)
}

fn read_bounded(input: impl Read, name: &Path, limit: u64, lang: Lang) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error, lang))?;
    check_size(name, &bytes, limit, lang)?;
    Ok(bytes)
}

/// Words a failure to read.
pub fn unreadable(path: &Path, error: &io::Error, lang: Lang) -> Diagnostic {
    let (name, cause) = (path.display(), cause(error, lang));
    Diagnostic::error(tr!(lang, "cannot read {name}: {cause}", "无法读取 {name}：{cause}"))
}

/// Refuses the contents of a file if they are more than `limit` bytes.
pub fn check_size(path: &Path, bytes: &[u8], limit: u64, lang: Lang) -> Result<(), Diagnostic> {
    if bytes.len() as u64 > limit {
        let (name, mebibytes) = (path.display(), limit >> 20);
        let message =
            tr!(lang, "{name} is larger than the limit of {mebibytes} MiB", "{name} 超过了 {mebibytes} MiB 的上限");
        return Err(Diagnostic::error(message));
    }
    Ok(())
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and turns every kind of line break into `\n`.
pub fn decode_text(bytes: &[u8], name: &str, lang: Lang) -> Result<String, Diagnostic> {
    let Decoded { text, malformed_at } = decode(bytes);
    let Some(fault) = text.find('\0').into_iter().chain(malformed_at).min() else {
        return Ok(unix_line_breaks(text.trim_start_matches('\u{feff}')));
    };
    let line = line_at(&text, fault);
    let message = tr!(
        lang,
        "{name}:{line}: line {line} is not valid UTF-8 or UTF-16 text",
        "{name}:{line}：第 {line} 行不是有效的 UTF-8 或 UTF-16 文本"
    );
    Err(Diagnostic::error(message).hint(lang.pick(
        "if the file is in another encoding, such as GBK or Windows-1252 (\"ANSI\"), save it again as UTF-8",
        "如果文件使用 GBK（“ANSI”）等其他编码，请另存为 UTF-8",
    )))
}

/// Refuses an output path that has no folder, or is one of `inputs` under any name. Call it before long work;
/// [`write_whole`] does too.
pub fn check_output(path: &Path, inputs: &[&Path], lang: Lang) -> Result<(), Diagnostic> {
    if path == Path::new("-") {
        let message = lang.pick("the output needs a file's name, not `-`", "输出需要一个文件名，而不是 `-`");
        return Err(Diagnostic::error(message));
    }
    let Ok(output) = path.canonicalize() else {
        return fs::metadata(folder_of(path)).map(drop).map_err(|error| unwritable(path, &error, lang));
    };
    if output.is_dir() {
        return Err(unwritable(path, &io::ErrorKind::IsADirectory.into(), lang));
    }
    if !inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == output)) {
        return Ok(());
    }
    let name = path.display();
    let message = tr!(lang, "{name} is an input, so it will not be overwritten", "{name} 是输入文件，不能覆盖");
    Err(Diagnostic::error(message).hint(lang.pick("choose another name for the output", "请为输出文件另选一个名字")))
}

/// Writes a file whole or not at all, and never over one of `inputs`.
pub fn write_whole(path: &Path, contents: &str, inputs: &[&Path], lang: Lang) -> Result<(), Diagnostic> {
    check_output(path, inputs, lang)?;
    replace(path, contents.as_bytes()).map_err(|error| unwritable(path, &error, lang))
}

fn unwritable(path: &Path, error: &io::Error, lang: Lang) -> Diagnostic {
    let (name, cause) = (path.display(), cause(error, lang));
    Diagnostic::error(tr!(lang, "cannot write {name}: {cause}", "无法写入 {name}：{cause}"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A pipe or a device such as /dev/stdout is written to, not replaced.
        let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
        return fs::write(path, contents).or_else(|error| if is_closed(&error) { Ok(()) } else { Err(error) });
    }
    // Renaming would replace even a file that its owner has protected.
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // Made by hand, since a plain temporary file could be read by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |draft| File::create_new(draft))?;
    draft.write_all(contents)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}

/// Words an error of the system.
pub fn cause(error: &io::Error, lang: Lang) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => tr!(lang, "no such file or folder", "文件或文件夹不存在"),
        io::ErrorKind::PermissionDenied => tr!(lang, "permission denied", "没有权限"),
        io::ErrorKind::IsADirectory => tr!(lang, "it is a folder", "这是一个文件夹"),
        io::ErrorKind::StorageFull => tr!(lang, "the disk is full", "磁盘已满"),
        _ => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let saved = "a = 1\r\n# 营地\r\n";
        let marked = format!("\u{feff}{saved}");
        for text in [saved, &marked] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode_text(bytes, "f", Lang::En).unwrap(), "a = 1\n# 营地\n");
            }
        }
    }

    #[test]
    fn gbk_is_refused_at_its_line() {
        let error = decode_text(b"a = 1\r\n# \xd3\xaa\xb5\xd8\r\n", "f", Lang::En).unwrap_err();
        assert!(error.message().contains("line 2") && error.hints()[0].contains("GBK"));
    }

    #[test]
    fn an_output_that_cannot_be_written_is_refused_early_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        assert!(check_output(&folder.path().join("none/report.html"), &[], Lang::En).is_err());
        assert!(check_output(folder.path(), &[], Lang::En).is_err());
        let kept = folder.path().join("kept.html");
        fs::write(&kept, "old").unwrap();
        let mut permissions = fs::metadata(&kept).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&kept, permissions).unwrap();
        assert!(write_whole(&kept, "new", &[], Lang::En).is_err());
        assert_eq!(fs::read_to_string(&kept).unwrap(), "old");
    }

    #[test]
    fn an_input_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("game.toml");
        write_whole(&input, "rules", &[], Lang::En).unwrap();
        assert!(write_whole(&folder.path().join("./game.toml"), "report", &[&input], Lang::En).is_err());
        assert_eq!(fs::read_to_string(&input).unwrap(), "rules");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
