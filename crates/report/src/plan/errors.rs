//! The planner's other errors.

use warcouncil_economy::limits::MAX_EXPORT_TERMS;
use warcouncil_economy::{BrokenRule, Doubt, ExportError, Game, OrderId, PlanError, PlanMistake, Tick, TimeError};
use warcouncil_planner::SolveError;
use warcouncil_planner::analysis::{MAX_VARIANTS, SweepError, Variation, VariationError};

use super::rules_errors::{full_width_in_chinese, number_problem, rules_errors, time_problem};
use super::violation::{broken_rule, violation};
use super::words::Words;
use crate::{Diagnostic, Lang, Source, tr};

/// Words why `source` is no plan for `game`.
#[expect(clippy::wildcard_enum_match_arm, reason = "most errors need no hint")]
pub fn plan_error(game: &Game, error: &PlanError, source: Source<'_>, lang: Lang) -> Diagnostic {
    let words = Words { game, lang };
    let message = if let PlanMistake::NeverPossible { order, tick, rule } = &error.mistake {
        never_possible(words, *order, *tick, rule)
    } else {
        lang.word(&error.mistake, |mistake| plan_mistake_in_chinese(game, mistake))
    };
    let diagnostic = Diagnostic::error(message).at(source, error.span.clone());
    match &error.mistake {
        PlanMistake::UnknownOrder { closest: Some(closest), .. } => diagnostic.suggest(lang, Some(closest)),
        PlanMistake::UnknownOrder { .. } | PlanMistake::Empty | PlanMistake::NoOrder => {
            let orders = words.orders(&game.order_ids().collect::<Vec<_>>());
            diagnostic.hint(tr!(
                lang,
                "write a line such as `0 3 NAME` (time, count, order) with one of: {orders}",
                "每行写成 `0 3 名称`（时间、数量、指令），可用的指令：{orders}"
            ))
        }
        PlanMistake::SupplyOrCount => diagnostic.hint(lang.pick("write a count as `3x`", "数量请写成 `3x`")),
        _ => diagnostic,
    }
}

/// Words a part of a plan that was passed over.
pub fn plan_doubt(game: &Game, doubt: &Doubt, source: Source<'_>, lang: Lang) -> Diagnostic {
    Diagnostic::warning(passed_over(Words { game, lang }, doubt)).at(source, doubt.span.clone())
}

pub(super) fn passed_over(words: Words<'_>, doubt: &Doubt) -> String {
    let (lang, text) = (words.lang, &doubt.text);
    let reason = lang.word(&doubt.mistake, |mistake| plan_mistake_in_chinese(words.game, mistake));
    tr!(lang, "`{text}` was passed over, but {reason}", "已跳过 `{text}`，但{reason}")
}

fn never_possible(words: Words<'_>, order: OrderId, tick: Tick, rule: &BrokenRule) -> String {
    let (order, time, rule) = (words.order(order), words.time_and_tick(tick), broken_rule(words, rule));
    tr!(
        words.lang,
        "{order} can never be ordered at this point of the list: even at {time}, {rule}",
        "列表此处的{order}永远无法下令：即使等到{time}，{rule}"
    )
}

fn plan_mistake_in_chinese(game: &Game, mistake: &PlanMistake) -> Option<String> {
    Some(match mistake {
        PlanMistake::Json(message) => format!("这不是 JSON 格式的方案：{message}"),
        PlanMistake::Empty => "方案中没有任何指令".to_owned(),
        PlanMistake::UnknownOrder { name, .. } => format!("没有名为 `{name}` 的指令"),
        PlanMistake::AmbiguousName(name) => format!("`{name}` 可能指多种指令，请按规则文件中的写法书写"),
        PlanMistake::NoOrder => "这一行没有写出指令".to_owned(),
        PlanMistake::StrayNumber => "看不出这个数字的含义：请依次写时间、数量和指令，如 `8h 3 tent`".to_owned(),
        PlanMistake::TimeOrCount => "这可能是时间，也可能是数量：时间请带单位（`3t`），数量请写成 `3x`".to_owned(),
        PlanMistake::ExtraCell => "这一行的单元格比表头多".to_owned(),
        PlanMistake::UnknownColumn(title) => {
            format!("看不出 `{title}` 一列中数字的含义：请把这一列的标题写成“时间”“数量”或“备注”")
        }
        PlanMistake::TwoColumns(first, second) => {
            format!("`{first}` 和 `{second}` 两列可能是同一个意思，内容却不同：请只留一列，或把其中一列改名为“备注”")
        }
        PlanMistake::CommentOrHeader => {
            "这一行可能是注释，也可能是表头，两种读法得到的指令不同：请删去 `#`，或删去整行".to_owned()
        }
        PlanMistake::SupplyOrCount => "这可能是数量，也可能是已用人口，而规则没有用 `clock` 指明人口".to_owned(),
        PlanMistake::NoRelease(job) => format!("`{job}` 没有 `release`，不是可以更换的工作"),
        PlanMistake::WrongLevel(level) => format!("此处应是第 {level} 级：每一级都须单独写一行"),
        PlanMistake::TitleOrOrder => "这一行可能是标题，也可能是指令：标题请以 `#` 开头，指令请只写名称".to_owned(),
        PlanMistake::BadCount => "数量须为不小于 1 的整数".to_owned(),
        PlanMistake::Number(error) => number_problem(*error, Lang::Zh),
        PlanMistake::Time(error) => format!("时间无效：{}", time_problem(error, Lang::Zh)),
        PlanMistake::FullWidth { found, ascii } => full_width_in_chinese(*found, *ascii),
        PlanMistake::NeverPossible { order, tick, rule } => {
            never_possible(Words { game, lang: Lang::Zh }, *order, *tick, rule)
        }
        _ => return None,
    })
}

/// Words why `text` is no time.
pub fn time_error(text: &str, error: &TimeError, lang: Lang) -> Diagnostic {
    Diagnostic::error(tr!(
        lang,
        "`{text}` is not a valid time: {}",
        "时间 `{text}` 无效：{}",
        time_problem(error, lang)
    ))
}

/// Words that `game` has no item called `name`.
pub fn unknown_item(game: &Game, name: &str, lang: Lang) -> Diagnostic {
    Diagnostic::error(tr!(lang, "there is no item `{name}`", "没有名为 `{name}` 的物品"))
        .suggest(lang, game.nearest_item(name).as_deref())
}

/// Words why `game` has no answer.
pub fn solve_error(game: &Game, error: &SolveError, lang: Lang) -> Diagnostic {
    match error {
        SolveError::Opening(broken) => violation(game, broken, lang),
        SolveError::Unbounded(order) => {
            let name = Words { game, lang }.order(*order);
            let message = tr!(
                lang,
                "`{name}` is free and unlimited, so the game has no best plan",
                "`{name}` 没有花费也没有上限，因此不存在最佳方案"
            );
            Diagnostic::error(message)
                .hint(lang.pick("give it a `cost`, `uses` or `limit`", "请给它加上 `cost`、`uses` 或 `limit`"))
        }
        SolveError::OutOfRange => Diagnostic::error(
            lang.pick(&*error.to_string(), "这个游戏中的数量可能超出能精确计算的范围，请选择更早的时限"),
        ),
        _ => Diagnostic::error(error.to_string()),
    }
}

/// Words why `text` is no variation.
pub fn variation_error(text: &str, error: &VariationError, lang: Lang) -> Diagnostic {
    let problem = lang.word(error, |error| {
        Some(match error {
            VariationError::Malformed => "请写成 路径=起点..终点 或 路径=起点..终点:步长".to_owned(),
            VariationError::Number(part, error) => format!("`{part}`：{}", number_problem(*error, lang)),
            VariationError::Time(part, error) => format!("`{part}`：{}", time_problem(error, lang)),
            VariationError::BadStep => "步长必须大于 0".to_owned(),
            VariationError::TooMany => format!("一次扫描最多 {MAX_VARIANTS} 个变体"),
            _ => return None,
        })
    });
    Diagnostic::error(tr!(lang, "cannot vary `{text}`: {problem}", "无法按 `{text}` 取值：{problem}")).typing_hints(
        lang,
        Source::new("", text),
        0..0,
    )
}

/// Words why the rules in `source` cannot be swept.
pub fn sweep_error(error: &SweepError, variations: &[Variation], source: Source<'_>, lang: Lang) -> Vec<Diagnostic> {
    let chinese = match error {
        SweepError::Rules(values, errors) => {
            let variant =
                lang.list(variations.iter().zip(values).map(|(one, value)| format!("{} = {value}", one.path)));
            let hint = tr!(lang, "in the variant with {variant}", "出现在变体 {variant} 中");
            return rules_errors(errors, source, lang).into_iter().map(|error| error.hint(&hint)).collect();
        }
        SweepError::Size => format!("一次扫描须有 1 到 {MAX_VARIANTS} 个变体"),
        SweepError::Repeated(path) => format!("`{path}` 重复出现"),
        _ => error.to_string(),
    };
    vec![Diagnostic::error(lang.pick(error.to_string(), chinese))]
}

/// Words why a game cannot be exported.
pub fn export_error(error: &ExportError, lang: Lang) -> Diagnostic {
    Diagnostic::error(lang.word(error, |error| {
        Some(match error {
            ExportError::TooLarge => format!("导出的模型将超过 {MAX_EXPORT_TERMS} 项，请缩短时限"),
            ExportError::NoBound(name) => {
                format!("规则没有给 `{name}` 一个可用的上界：请给指令加上 `limit`，或缩短时限")
            }
            ExportError::TooManyDigits(name) => format!(
                "`{name}` 的约束需要 10^15 以上的数，求解器不接受：请减少数量的小数位数、给指令加上 `limit`，或缩短时限"
            ),
            ExportError::Unsupported { key, .. } => format!("导出的模型无法表示这些规则对 `{key}` 的用法"),
            _ => return None,
        })
    }))
}
