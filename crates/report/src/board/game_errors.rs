//! Why a Wesnoth save, a map or the game's data could not be read.

use std::path::Path;

use warcouncil_tactics::{MAX_BOARD_SIDE, SetupError};
use warcouncil_wesnoth::wml::{self, ErrorKind, Limit};
use warcouncil_wesnoth::{Error, MapFault, Reason, Stop};

use super::errors::{setup_in_chinese, tactics_in_chinese};
use super::quantities::quantity_in_chinese;
use crate::{Diagnostic, Lang};

/// Words the reason why a save, a map or the game's data could not be read.
pub fn wesnoth_error(lang: Lang, error: &Error) -> Diagnostic {
    Diagnostic::error(lang.word(error, in_chinese))
}

/// Words the reason why what `file` holds is not a legal position.
pub fn setup_error(lang: Lang, file: &Path, error: &SetupError) -> Diagnostic {
    Diagnostic::error(format!("{}: {}", file.display(), lang.word(error, setup_in_chinese)))
}

/// Words where and why a replay cannot be followed.
pub fn replay_stop(lang: Lang, stop: &Stop) -> Diagnostic {
    Diagnostic::error(lang.word(stop, stop_in_chinese))
}

fn stop_in_chinese(stop: &Stop) -> Option<String> {
    let place = if stop.line > 0 { format!("第 {} 行，", stop.line) } else { String::new() };
    let reason = match &stop.reason {
        Reason::Script { event, action } => format!("事件 `{event}` 可能通过 {action} 改变对局，而这类脚本不会被执行"),
        Reason::Unsupported { what } => format!("对局中有尚不支持的 {what}"),
        Reason::Differs { recorded, found } => format!("录像记录的是 {recorded}，按规则却应为 {found}"),
        Reason::Illegal(cause) => format!("该行动不合规则：{}", tactics_in_chinese(cause)?),
        Reason::Missing { what } => format!("缺少有效的 {what}"),
        Reason::Unmodelled { rule } => format!("规则 `{rule}` 未被完整模拟，而录像没有记录它的效果"),
        Reason::UnknownAdvancement => "某个模组缩小了单位的升级选项，而录像看不出它选了哪一项".into(),
        Reason::TooLong => "就其地图和军队的规模而言，对局过长".into(),
        Reason::Position(cause) => setup_in_chinese(cause)?,
        Reason::Data(cause) => in_chinese(cause)?,
        _ => return None,
    };
    Some(place + &reason)
}

pub(super) fn in_chinese(error: &Error) -> Option<String> {
    let about = |file: &Path, message: &str| format!("{}：{message}", file.display());
    let install = |add_ons: &[String]| match add_ons {
        [] => String::new(),
        _ => format!("；请安装附加内容 {}", Lang::Zh.list(add_ons)),
    };
    let suggest =
        |closest: &Option<String>| closest.as_ref().map(|name| format!("；是否想写 {name:?}？")).unwrap_or_default();
    Some(match error {
        Error::Wml(error) => wml_in_chinese(error)?,
        Error::NotASave { file } => about(file, "这不是韦诺之战的存档：其中没有包含各方的 [snapshot]"),
        Error::Replay { file } => {
            about(file, "这是录像，只有行动记录而没有局面；请使用某一回合的自动存档，或在录像播放到所需时刻时存档")
        }
        Error::StartOfScenario { file } => {
            about(file, "这是关卡开始时的存档，还没有地图；请使用某一回合的自动存档，或在游戏中载入后重新存档")
        }
        Error::NoData { wanted } => {
            let series = wanted.map(|series| format!(" {series} ")).unwrap_or_default();
            format!("找不到韦诺之战{series}的数据；请安装游戏，或用 --data 或 WESNOTH_DATA 指定其数据文件夹")
        }
        Error::NotData { folder } => about(folder, "这不是韦诺之战的数据文件夹：其中没有 core/units.cfg"),
        Error::WrongVersion { wanted, found, folder } => format!(
            "需要韦诺之战 {wanted} 的数据，而 {} 属于 {found}，两者的单位不同；请安装 {wanted}，或用 --data 指定数据文件夹",
            folder.display()
        ),
        Error::UnknownUnitType { type_id, add_ons, closest } => {
            format!("游戏数据中没有兵种 {type_id:?}{}{}", install(add_ons), suggest(closest))
        }
        Error::UnknownTerrain { code, add_ons } => format!("游戏数据中没有地形 {code:?}{}", install(add_ons)),
        Error::UnknownOption { type_id, name, closest } => {
            format!("兵种 {type_id:?} 没有名为 {name:?} 的特质或变体{}", suggest(closest))
        }
        Error::BadValue { file, line, tag, key, value } => {
            format!("{}:{line}：[{tag}] 中的 {key}={value:?} 无效", file.display())
        }
        Error::TooMany { file, what, most } => about(file, &format!("{}超过了上限 {most}", quantity_in_chinese(what))),
        Error::Unplayable { file, stop } => about(file, &format!("无法重现这段录像：{}", stop_in_chinese(stop)?)),
        Error::Map { file, fault } => about(file, &map_in_chinese(fault)?),
        _ => return None,
    })
}

fn map_in_chinese(fault: &MapFault) -> Option<String> {
    Some(match fault {
        MapFault::Empty => "地图是空的：边框之内没有格子".into(),
        MapFault::BadCell { x, y, cell } => {
            format!("地图格子 {x},{y} 是 {cell:?}，不是 Gg 或 Hh^Fp 这样的地形代码（每层最多 4 个字符）")
        }
        MapFault::Ragged { y, found, expected } => format!("地图第 {y} 行有 {found} 格，而第一行有 {expected} 格"),
        MapFault::TooLarge => format!("地图的宽或高超过了 {MAX_BOARD_SIDE} 格"),
        MapFault::TooManyTerrains => "地图的地形种类过多".into(),
        _ => return None,
    })
}

fn wml_in_chinese(error: &wml::Error) -> Option<String> {
    let place = match (&error.file, error.line) {
        (Some(file), Some(line)) => format!("{}:{line}：", file.display()),
        (Some(file), None) => format!("{}：", file.display()),
        (None, Some(line)) => format!("第 {line} 行："),
        (None, None) => String::new(),
    };
    let cause = match &*error.kind {
        ErrorKind::Unreadable(reason) => format!("无法读取：{}", system_error_in_chinese(reason)),
        ErrorKind::Truncated => "压缩文件不完整".into(),
        ErrorKind::Damaged => "压缩文件已损坏".into(),
        ErrorKind::Encoding => "文本不是 UTF-8 或 UTF-16 编码；请另存为 UTF-8".into(),
        ErrorKind::TooLarge(limit) => limit_in_chinese(*limit)?,
        ErrorKind::Unexpected { expected, found } => format!("此处应为 {expected}，却是 {found:?}"),
        ErrorKind::Unclosed(what) => format!("{what} 没有闭合"),
        ErrorKind::Unopened(what) => format!("{what} 没有对应的开头"),
        ErrorKind::BadDirective(what) => format!("{what} 不是有效的预处理指令"),
        ErrorKind::UnknownMacro(name) => format!("没有名为 {name} 的宏或文件"),
        ErrorKind::Arguments { name, expected, found } => format!("{name} 需要 {expected} 个参数，却给了 {found} 个"),
        ErrorKind::Recursion(name) => format!("{name} 包含了它自己"),
        ErrorKind::OutsideData(name) => format!("{name} 在数据文件夹之外"),
        ErrorKind::NestedQuote => "引号之内又出现了引号".into(),
        ErrorKind::Raised(text) => format!("文件用 #error 报错：{text}"),
        _ => return None,
    };
    Some(place + &cause)
}

/// The system words its errors in English whatever the locale.
fn system_error_in_chinese(reason: &str) -> &str {
    let known =
        [("(os error 2)", "文件不存在"), ("Permission denied", "没有权限"), ("Is a directory", "这是一个文件夹")];
    known.into_iter().find(|(english, _)| reason.contains(english)).map_or(reason, |(_, chinese)| chinese)
}

fn limit_in_chinese(limit: Limit) -> Option<String> {
    let (most, mebibytes) = (limit.most(), limit.most() >> 20);
    Some(match limit {
        Limit::FileSize => format!("文件超过了 {mebibytes} MiB"),
        Limit::UnpackedSize => format!("文件解压后超过了 {mebibytes} MiB"),
        Limit::Nesting => format!("标签嵌套超过了 {most} 层"),
        Limit::Items => format!("标签和属性超过了 {most} 个"),
        Limit::MacroDepth => format!("宏和包含文件嵌套超过了 {most} 层"),
        Limit::MacroCalls => format!("宏调用超过了 {most} 次"),
        Limit::ExpandedSize => format!("宏和包含文件展开后超过了 {mebibytes} MiB"),
        _ => return None,
    })
}
