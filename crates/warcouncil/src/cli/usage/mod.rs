//! Shows help, reads the values of options, and words mistakes on the command line.

pub mod edits;
mod help;
pub mod values;

use std::error::Error as _;
use std::ffi::OsString;
use std::num::ParseIntError;

use clap::CommandFactory;
use clap::error::{ContextKind, ErrorKind};
use warcouncil_report::{Diagnostic, Lang};

use crate::cli::console::Console;
use crate::cli::failure::Failure;
use crate::cli::language;

/// Prints what clap has to say, and gives the exit status.
pub fn report(error: &clap::Error, arguments: &[OsString]) -> u8 {
    let console = Console::new(language::asked_for());
    let mut help = None;
    if console.lang == Lang::Zh {
        if let Some(diagnostic) = in_chinese(error) {
            return Failure::Usage(diagnostic).report(console);
        }
        // Clap gives help as an error, so the arguments are parsed again with the Chinese texts.
        help = help::in_chinese(crate::cli::Cli::command()).try_get_matches_from(arguments).err();
    }
    // Nobody is left to tell if this fails.
    let _ = help.as_ref().unwrap_or(error).print();
    if error.use_stderr() { 2 } else { 0 }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "clap words the rare ones itself")]
fn in_chinese(error: &clap::Error) -> Option<Diagnostic> {
    let context = |kind| error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let argument = context(ContextKind::InvalidArg).unwrap_or_default();
    let message = match error.kind() {
        ErrorKind::UnknownArgument => format!("无法识别的参数 `{argument}`"),
        ErrorKind::InvalidSubcommand => format!("没有子命令 `{}`", context(ContextKind::InvalidSubcommand)?),
        ErrorKind::MissingSubcommand => "缺少子命令".to_owned(),
        ErrorKind::InvalidUtf8 => "命令行中有不是 UTF-8 的文本".to_owned(),
        ErrorKind::MissingRequiredArgument => format!("缺少必需的参数：{argument}"),
        ErrorKind::ArgumentConflict => match context(ContextKind::PriorArg)? {
            prior if prior == argument => format!("`{argument}` 只能给出一次"),
            prior => format!("`{argument}` 不能与 `{prior}` 同时使用"),
        },
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            match context(ContextKind::InvalidValue) {
                Some(value) => format!("`{value}` 不是 `{argument}` 的有效值"),
                None => format!("`{argument}` 需要一个值"),
            }
        }
        _ => return None,
    };
    let suggestions = [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::SuggestedValue];
    let hints = [
        error.source().map(|cause| match cause.is::<ParseIntError>() {
            true => "请给出不太大的非负整数".to_owned(),
            false => cause.to_string(),
        }),
        context(ContextKind::ValidValue).map(|values| format!("可用的值：{values}")),
        Some("用 `--help` 查看用法和示例".to_owned()),
    ];
    let diagnostic = Diagnostic::error(message).suggest(Lang::Zh, suggestions.into_iter().find_map(context).as_deref());
    Some(hints.into_iter().flatten().fold(diagnostic, Diagnostic::hint))
}
