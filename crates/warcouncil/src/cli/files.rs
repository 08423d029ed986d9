//! What only the program does with files: it reads standard input, and writes outputs.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use warcouncil_report::{Diagnostic, Lang, io_cause, read_error, tr};

use crate::{Files, MAX_TEXT_BYTES};

/// What errors call standard input.
pub const STDIN: &str = "<stdin>";

/// The rest of standard input, up to the limit of a text.
pub fn read_standard_input(input: impl Read, lang: Lang) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable_input(&error, lang))?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(unreadable_input(&io::ErrorKind::FileTooLarge.into(), lang));
    }
    Ok(bytes)
}

/// Words a failure to read standard input.
pub fn unreadable_input(error: &io::Error, lang: Lang) -> Diagnostic {
    read_error(STDIN.as_ref(), error, MAX_TEXT_BYTES, lang)
}

/// Reads a file of at most `most` bytes from the disk.
pub fn read_bytes(path: &Path, most: usize, lang: Lang) -> Result<Vec<u8>, Diagnostic> {
    Files::default().read(path, most).map_err(|error| read_error(path, &error, most, lang))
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
    let (name, cause) = (path.display(), io_cause(error, lang));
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

#[cfg(test)]
mod tests {
    use super::*;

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
