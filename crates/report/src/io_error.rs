//! Errors of the operating system.

use std::io::{Error, ErrorKind};
use std::path::Path;

use crate::{Diagnostic, Lang, tr};

/// Words why a file of at most `most_bytes` could not be read.
pub fn read_error(path: &Path, error: &Error, most_bytes: usize, lang: Lang) -> Diagnostic {
    let (name, mebibytes, cause) = (path.display(), most_bytes >> 20, io_cause(error, lang));
    Diagnostic::error(if error.kind() == ErrorKind::FileTooLarge {
        tr!(lang, "{name} is larger than the limit of {mebibytes} MiB", "{name} 超过了 {mebibytes} MiB 的上限")
    } else {
        tr!(lang, "cannot read {name}: {cause}", "无法读取 {name}：{cause}")
    })
}

/// Words the cause of an error of the system.
#[expect(clippy::wildcard_enum_match_arm, reason = "the system words the rare ones itself")]
pub fn io_cause(error: &Error, lang: Lang) -> String {
    match error.kind() {
        ErrorKind::NotFound => tr!(lang, "no such file or folder", "文件或文件夹不存在"),
        ErrorKind::PermissionDenied => tr!(lang, "permission denied", "没有权限"),
        ErrorKind::IsADirectory => tr!(lang, "it is a folder", "这是一个文件夹"),
        ErrorKind::StorageFull => tr!(lang, "the disk is full", "磁盘已满"),
        _ => error.to_string(),
    }
}
