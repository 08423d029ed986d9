//! Mistakes in rules. The English wording is that of the errors themselves.

use warcouncil_economy::limits::{MAX_DECIMALS, MAX_TICKS};
use warcouncil_economy::{Expected, Mistake, NumberError, RulesError, RulesErrors, TimeError};

use crate::{Diagnostic, Lang, Source, tr};

/// Words each mistake, at its line of `source`, or at its path if the value was set from outside the file.
pub fn rules_errors(errors: &RulesErrors, source: Source<'_>, lang: Lang) -> Vec<Diagnostic> {
    errors.as_slice().iter().map(|error| diagnostic(error, source, lang)).collect()
}

#[expect(clippy::wildcard_enum_match_arm, reason = "most errors need no hint")]
fn diagnostic(error: &RulesError, source: Source<'_>, lang: Lang) -> Diagnostic {
    let message = lang.word(&error.mistake, in_chinese);
    let diagnostic = match (&error.mistake, error.span.clone()) {
        (Mistake::Syntax(message), Some(span)) => return Diagnostic::toml_syntax(lang, source, span, message),
        (_, Some(span)) => Diagnostic::error(message).at(source, span),
        (_, None) => {
            let place = if error.path.is_empty() { source.name } else { &error.path };
            Diagnostic::error(tr!(lang, "{place}: {message}", "{place}：{message}"))
        }
    };
    match &error.mistake {
        Mistake::UnknownKey { name, allowed, .. } if name == "upkeep" && allowed.contains(&"yields") => diagnostic
            .hint(
                lang.pick(
                    "write a negative yield: `yields = { gold = -2 }`",
                    "请写成负的产出：`yields = { gold = -2 }`",
                ),
            ),
        Mistake::Expected(Expected::Amounts) if error.path.ends_with("cap") => diagnostic.hint(lang.pick(
            "a fixed cap is the room in something that the game starts with one of: `cap = { town = 40 }`",
            "固定上限可写成开局就有一个的物品的容量：`cap = { town = 40 }`",
        )),
        Mistake::Misplaced { has: "sum", key: "draws", .. } => diagnostic.hint(lang.pick(
            "for a workforce, let houses yield an item such as `labour`, and draw that",
            "如需劳动力，可让住房产出 `labour` 之类的物品，再消耗它",
        )),
        Mistake::NothingToBoost(_) => diagnostic.hint(
            lang.pick("name each item that yields, and no sum of them", "请逐一写出有产出的物品，不能写它们的合计"),
        ),
        Mistake::UnknownKey { closest: None, allowed, .. } => {
            diagnostic.hint(tr!(lang, "the keys here are {}", "此处可用的键：{}", lang.list(allowed.iter())))
        }
        Mistake::Missing("item") => diagnostic.hint(tr!(
            lang,
            "a whole game can be two lines: `{}` and `{}`",
            "最简单的游戏只需两行：`{}` 和 `{}`",
            "item.gold = { start = 10, yields.gold = 1 }",
            "goal = { maximize.gold = 1, by = 5 }"
        )),
        Mistake::UnknownItem { closest: None, name } if error.span.is_some() => diagnostic.hint(tr!(
            lang,
            "to declare it, add the line [item.{name:?}]",
            "如需声明，请加一行 [item.{name:?}]"
        )),
        Mistake::UnknownKey { closest, .. }
        | Mistake::UnknownItem { closest, .. }
        | Mistake::UnknownOrder { closest, .. } => diagnostic.suggest(lang, closest.as_deref()),
        _ => diagnostic,
    }
}

fn in_chinese(mistake: &Mistake) -> Option<String> {
    Some(match mistake {
        Mistake::Syntax(message) => format!("TOML 语法错误：{message}"),
        Mistake::FullWidth { found, ascii } => full_width_in_chinese(*found, *ascii),
        Mistake::TooLong { most } => format!("文件超过了 {most} 字节的上限"),
        Mistake::NewerFormat(format) => format!("这份规则的格式版本为 {format}，比本程序新，请升级 warcouncil"),
        Mistake::UnknownKey { name, .. } => format!("未知的键 `{name}`"),
        Mistake::UnknownItem { name, .. } => format!("没有名为 `{name}` 的物品"),
        Mistake::UnknownOrder { name, .. } => format!("没有名为 `{name}` 的指令"),
        Mistake::NoSuchEntry { index, count } => format!("没有第 {index} 项：共有 {count} 项，从 0 开始编号"),
        Mistake::Missing(key) => format!("缺少 `{key}`"),
        Mistake::NotOneOf(choices) => format!("此处应为 \"{}\"", choices.join("\" 或 \"")),
        Mistake::Expected(expected) => format!("此处应为{}", expected_in_chinese(*expected)?),
        Mistake::Number(error) => number_problem(*error, Lang::Zh),
        Mistake::Time(error) => format!("时间无效：{}", time_problem(error, Lang::Zh)),
        Mistake::TooSmall(least) => format!("此值不能小于 {least}"),
        Mistake::TooMany { most } => format!("条目数超过了 {most} 的上限"),
        Mistake::BadName { most } => format!("名称须为 1 到 {most} 个字符，不能含控制字符，首尾不能有空格"),
        Mistake::NameTaken(name) => format!("`{name}` 不能既是物品又是行动"),
        Mistake::NeedsTime(key) => format!("没有 `time` 的物品不能下令建造，`{key}` 不起作用"),
        Mistake::NotWhole(item) => {
            format!("`{item}` 有产出、提供仓储、会被占用或以其他方式按个数起作用，因此只能按整数计")
        }
        Mistake::CappedStore(store) => format!("仓储 `{store}` 自身也有上限，必须列在它所储存的物品之前"),
        Mistake::BadGrowth => "`growth` 须为 1，或不小于 1.001".to_owned(),
        Mistake::BadGoal => "目标须有 `maximize` 或 `reach` 之一，且至少写出一种物品".to_owned(),
        Mistake::DeadlineAfterEnd { by } => format!("此期限晚于游戏结束的第 {by} 刻"),
        Mistake::ArrivesTooLate { time } => format!("此指令耗时 {time} 刻，进行中的指令不可能更晚完成"),
        Mistake::StartInUse(item) => format!("进行中的指令占用的 `{item}` 超过了初始数量"),
        Mistake::TooFine(item) => format!("分数、加成、档位与合计共同把 `{item}` 分成了超过 10^18 份，请改用更整的数"),
        Mistake::SpeedsTooFine => "所有 `speeds` 的倍数共同把一刻分成了超过 10^12 份，请改用更整的数".to_owned(),
        Mistake::Conflict { key, other } => format!("有 `{other}` 的物品不能再有 `{key}`"),
        Mistake::Needs { key, other } => format!("没有 `{other}` 时，`{key}` 不起作用"),
        Mistake::Misplaced { item, has, key } => format!("`{item}` 有 `{has}`，因此不能出现在此处的 `{key}` 中"),
        Mistake::LaterSum(sum) => format!("`{sum}` 也是合计，必须列在计入它的合计之前"),
        Mistake::NotAPool(sum) => format!("合计 `{sum}` 须没有 `count`、没有负权重且成员中没有合计，才能被占用"),
        Mistake::CappedMember(sum) => format!("合计 `{sum}` 计入了有上限的物品，因此不能用作仓储"),
        Mistake::NothingToBoost(item) => format!("`{item}` 既无产出也无消耗，没有可加成的内容"),
        Mistake::NothingToSpeed(item) => format!("没有指令占用 `{item}`，无从加速：请写指令的 `uses` 中的物品"),
        Mistake::HoldsItself(item) => format!("`{item}` 不能占用它自己"),
        Mistake::ReleaseNameTaken(name) => format!("此键会生成名为 `{name}` 的指令，但该名称已被使用"),
        Mistake::SharedByLevels(item) => {
            format!("`{item}` 已为所有等级写过，此处既可理解为相加也可理解为替换：请只写在一处")
        }
        Mistake::MixedLevels => "一种物品的各个等级须全部为 `time = 0`，或全部不是".to_owned(),
        Mistake::PastLastLevel(last) => format!("超过了最高等级（{last} 级）"),
        Mistake::SeveralLevels => "一种物品同时只能有一个等级在进行中".to_owned(),
        _ => return None,
    })
}

pub(super) fn full_width_in_chinese(found: char, ascii: char) -> String {
    format!("`{found}` 是全角字符，请改用半角的 `{ascii}`")
}

fn expected_in_chinese(expected: Expected) -> Option<&'static str> {
    Some(match expected {
        Expected::Number => "不带引号的数字，或 \"1/3\" 这样的分数",
        Expected::WholeNumber => "整数",
        Expected::Time => "整数刻数，或带引号的时间，如 \"120h\"",
        Expected::Text => "带引号的文本",
        Expected::Amounts => "物品及其数量，如 { gold = 30 }",
        Expected::List => "以双方括号开头的条目，如 [[deadline]]",
        Expected::Language => "语言代码，如 en 或 zh",
        Expected::Path => "路径，如 item.tent.cost.gold",
        Expected::Table => "表，如 [item.gold]",
        Expected::Boolean => "不带引号的 true 或 false",
        Expected::Tables => "含一个或多个表的列表，如 [{ ... }, { ... }]",
        _ => return None,
    })
}

pub(super) fn number_problem(error: NumberError, lang: Lang) -> String {
    lang.word(&error, |error| {
        Some(match error {
            NumberError::Malformed => "不是数字".to_owned(),
            NumberError::Comma => "数字中的逗号有歧义：小数请用小数点，且不要加千位分隔符".to_owned(),
            NumberError::OutOfRange => format!("超出范围：数字最多 36 位，其中小数最多 {MAX_DECIMALS} 位"),
            _ => return None,
        })
    })
}

pub(super) fn time_problem(error: &TimeError, lang: Lang) -> String {
    lang.word(error, |error| {
        Some(match error {
            TimeError::Number(error) => number_problem(*error, lang),
            TimeError::Malformed => "请写整数刻数，或 3:26、120h、2d 4h 这样的时间".to_owned(),
            TimeError::FullWidth { found, ascii } => full_width_in_chinese(*found, *ascii),
            TimeError::UnknownUnit(unit) => format!("`{unit}` 不是时间单位，请用 ms、s、min、h、d、w 或 ticks"),
            TimeError::NoClock => "游戏没有用 `tick` 给出一刻的长度，时间只能写成整数刻数".to_owned(),
            TimeError::BetweenTicks { before } => format!("它落在第 {before} 刻与下一刻之间"),
            TimeError::TooLate => format!("超过了 {MAX_TICKS} 刻的上限"),
            TimeError::HoursOrMinutes(first, second) => {
                format!("它可能是 `{first}h {second}min`，也可能是 `{first}min {second}s`：请写成其中一种")
            }
            TimeError::BadLength => "一刻的长度须为带单位的正数，如 \"8h\"".to_owned(),
            _ => return None,
        })
    })
}
