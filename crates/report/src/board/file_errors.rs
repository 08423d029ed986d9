//! Mistakes in a TOML position.

use warcouncil_position::{Error, ErrorKind, Expected, Name};
use warcouncil_text::{ascii_twin, first_full_width};

use super::errors::setup_in_chinese;
use crate::{Diagnostic, Lang, Source, tr};

/// Words the mistakes in a position file, each at its line.
pub fn position_errors(lang: Lang, source: Source<'_>, errors: &[Error]) -> Vec<Diagnostic> {
    errors.iter().map(|error| position_error(lang, source, error)).collect()
}

#[expect(clippy::wildcard_enum_match_arm, reason = "most errors need no hint")]
fn position_error(lang: Lang, source: Source<'_>, Error { span, kind, .. }: &Error) -> Diagnostic {
    if let ErrorKind::Syntax(message) = kind {
        return Diagnostic::toml_syntax(lang, source, span.clone(), message);
    }
    let message = lang.word(kind, in_chinese);
    if span.is_empty() {
        return Diagnostic::error(format!("{}: {message}", source.name));
    }
    let diagnostic = Diagnostic::error(message).at(source, span.clone());
    let (closest, valid) = match kind {
        ErrorKind::UnknownKey { closest, valid, .. } => (closest, lang.list(valid)),
        ErrorKind::UnknownName { what: Name::Symbol, name, .. } if name.contains(|c| ascii_twin(c) == Some(',')) => {
            return diagnostic.typing_hints(lang, source, span.clone());
        }
        ErrorKind::UnknownName { name, .. } if first_full_width(name).is_some() => {
            return diagnostic.hint(lang.pick("it has full-width characters", "其中含有全角字符"));
        }
        ErrorKind::WrongType {
            expected: Expected::Integer | Expected::Number | Expected::Boolean | Expected::Hex,
            ..
        } if source.text[source.clamp(span.clone())].starts_with(['"', '\'']) => {
            return diagnostic
                .hint(lang.pick("quotes make it text; write it without them", "加了引号就成了文本；请去掉引号"));
        }
        ErrorKind::UnknownName { closest, valid, .. } => (closest, lang.list(valid)),
        _ => return diagnostic,
    };
    if closest.is_some() || valid.is_empty() {
        return diagnostic.suggest(lang, closest.as_deref());
    }
    diagnostic.hint(tr!(lang, "valid here: {valid}", "此处可用：{valid}"))
}

fn in_chinese(kind: &ErrorKind) -> Option<String> {
    use ErrorKind as E;
    Some(match kind {
        E::Syntax(message) => format!("TOML 语法错误：{message}"),
        E::NewerFormat { found } => format!("此文件使用第 {found} 版格式，需要更新的 warcouncil"),
        E::UnknownKey { key, .. } => format!("未知的键 `{key}`"),
        E::MissingKey { key } => format!("缺少 `{key}`"),
        E::Conflict { key, other } => format!("`{key}` 不能与 `{other}` 同时使用"),
        E::WrongType { key, expected } => format!("`{key}` 必须是{}", expected_in_chinese(*expected)?),
        E::OutOfRange { key, min, max } => format!("`{key}` 必须在 {min} 到 {max} 之间"),
        E::UnknownName { what, name, .. } => format!("未知的{} `{name}`", name_in_chinese(*what)?),
        E::SharedSymbol { symbol } => format!("符号 `{symbol}` 已用于另一种地形"),
        E::TwoTranslations { name, other } => {
            format!("`{name}` 在别处译作 `{other}`；同一文件中一个名字只能有一种译法")
        }
        E::RaggedMap { row, found, expected } => format!("地图第 {row} 行有 {found} 格，而第一行有 {expected} 格"),
        E::OffMap { width, height } => format!("这个格子在地图（{width} x {height}）之外"),
        E::NotVillage => "这个格子不是村庄".into(),
        E::Operands { expected } => format!("请先写运算符，再写操作数；此处需要 {expected} 个操作数"),
        E::Cycle { name } => format!("`{name}` 的定义引用了它自己"),
        E::TooLong { mebibytes } => format!("局面的文本超过了 {mebibytes} MiB"),
        E::TooLarge { limit } => format!("局面过大：展开每个单位的兵种后，数值超过 {limit} 个"),
        E::NoStart { side } => format!("地图没有标出第 {side} 方的起点"),
        E::NoFolder => "不是从文件读入的局面不能引用地图文件".into(),
        E::NoWesnoth => "这个程序编译时没有包含韦诺之战的地图和兵种".into(),
        E::Wesnoth(cause) => super::game_errors::in_chinese(cause)?,
        E::Setup(cause) => setup_in_chinese(cause)?,
        _ => return None,
    })
}

fn expected_in_chinese(expected: Expected) -> Option<&'static str> {
    Some(match expected {
        Expected::Integer => "整数",
        Expected::Number => "数字",
        Expected::Text => "加引号的文本",
        Expected::Boolean => " true 或 false",
        Expected::Table => "表",
        Expected::Version => "加引号的版本号，如 \"1.18\"",
        Expected::Hex => "格子，如 [12, 7]",
        Expected::Colour => "颜色，如 \"#3a7d44\"",
        Expected::Symbol => "不含空格和逗号的字符",
        _ => return None,
    })
}

fn name_in_chinese(name: Name) -> Option<&'static str> {
    Some(match name {
        Name::Terrain => "地形",
        Name::Symbol => "地图符号",
        Name::UnitType => "兵种",
        Name::Special => "武器特效",
        Name::Ability => "能力",
        Name::TimeOfDay => "时段",
        Name::Value => "值",
        _ => return None,
    })
}
