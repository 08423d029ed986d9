//! Why a question has no answer.

use warcouncil_query::{EditError, Error, Expected, MAX_MOVES, MAX_WORK};
use warcouncil_tactics::{MAX_BOARD_SIDE, MAX_SIDES, MAX_UNITS, SetupError};

use super::assume::edit_error_in_chinese;
use super::quantities::quantity_in_chinese;
use crate::{Diagnostic, Lang, tr};

/// Words the reason why a request has no answer.
#[expect(clippy::wildcard_enum_match_arm, reason = "most errors need no hint")]
pub fn query_error(lang: Lang, error: &Error) -> Diagnostic {
    let diagnostic = Diagnostic::error(lang.word(error, query_in_chinese));
    match error {
        Error::Tactics(warcouncil_tactics::Error::NoUnit { .. }) => diagnostic.hint(lang.pick(
            "`units` lists the units that are seen; hexes are column,row as the game shows them",
            "`units` 会列出可见的单位；格子写作“列,行”，与游戏中显示的一致",
        )),
        Error::EnemyMove { side, .. } => diagnostic.hint(tr!(
            lang,
            "to plan that side's coming turn, add --side {side}",
            "要试走该方的下一回合，请加上 --side {side}"
        )),
        Error::Unfollowed { last, .. } => diagnostic.hint(tr!(
            lang,
            "--when {last} shows that moment, and any before it can be shown too",
            "用 --when {last} 可查看该时刻，更早的时刻也都可以查看"
        )),
        Error::Edit { cause: EditError::UnknownType { closest, .. }, .. } => {
            diagnostic.suggest(lang, closest.as_deref())
        }
        _ => diagnostic,
    }
}

fn query_in_chinese(error: &Error) -> Option<String> {
    Some(match error {
        Error::Syntax(detail) => format!("JSON 语法错误：{detail}"),
        Error::WideCharacter(wide) => format!("JSON 语法错误：`{wide}` 是全角字符，请改用半角"),
        Error::NotAnObject => "请求必须是 JSON 对象".into(),
        Error::MissingField { field } => format!("缺少 `{field}`"),
        Error::UnknownField { field, valid } => format!("未知字段 `{field}`；可用的字段有 {}", Lang::Zh.list(valid)),
        Error::WrongValue { field, expected } => {
            let expected = match expected {
                Expected::Hex => "格子，如 [12, 7]".into(),
                Expected::Boolean => " true 或 false".into(),
                Expected::Index => "从 0 开始的整数".into(),
                Expected::Side => "某一方的编号".into(),
                Expected::Seconds => "不小于 0 的秒数".into(),
                Expected::Moves => "移动的列表".into(),
                Expected::Attacks => "攻击的列表".into(),
                Expected::Moment => r#"时刻，如 {"turn": 7, "side": 2}"#.into(),
                Expected::Text => "文本".into(),
                Expected::Edits => r#"假设的列表，每项如 {"remove": [3, 4]} 或 {"unit": [3, 4], "hp": 12}"#.into(),
                Expected::End => r#"战斗后的状态，如 {"hp": 12}"#.into(),
                Expected::Work => format!(" 0 到 {MAX_WORK} 之间的整数"),
                Expected::Weights => r#"权重的名称及 0 到一百万之间的数，如 {"caution": 0.8}"#.into(),
                Expected::OneOf(words) => format!("以下之一：{}", Lang::Zh.list(words)),
                _ => return None,
            };
            format!("`{field}` 必须是{expected}")
        }
        Error::TooManyMoves { count } => format!("共有 {count} 步移动，上限为 {MAX_MOVES}"),
        Error::Move { number, step, cause } => {
            format!("第 {number} 步（从 {} 到 {}）无法执行：{}", step.from, step.to, tactics_in_chinese(cause)?)
        }
        Error::EnemyMove { number, step, side } => {
            format!("第 {number} 步（从 {} 到 {}）无法执行：那是第 {side} 方的敌方单位", step.from, step.to)
        }
        Error::TooManyEdits { count } => format!("共有 {count} 项假设，上限为 {MAX_MOVES}"),
        Error::Edit { number, cause } => format!("第 {number} 项假设无法成立：{}", edit_error_in_chinese(cause)?),
        Error::Moved { from, to } => format!("移动之后 {from} 处已没有单位；请改用它的新位置 {to}"),
        Error::OffBoard { at, last } => format!("格子 {at} 在地图之外；地图范围是 1,1 到 {last}"),
        Error::NoSuchSide { side, count } => format!("没有第 {side} 方；编号是 1 到 {count}"),
        Error::Unreadable { translations, .. } => translations.get("zh")?.clone(),
        Error::NotToMove { side, to_move } => format!("现在轮到第 {to_move} 方行动，第 {side} 方没有可规划的回合"),
        Error::NoHistory => "该局面没有历史记录；只有录像和存档才有".into(),
        Error::NoSuchMoment { when, first, last } => format!("对局中没有 {when} 这一时刻；范围是 {first} 到 {last}"),
        Error::NoSuchAction { when, count } => format!("对局中没有 {when} 这一时刻；该回合共有 {count} 次行动"),
        Error::Unfollowed { last, why } => format!("对局只能重现到 {last}：{}", why.translations.get("zh")?),
        Error::Position(cause) => setup_in_chinese(cause)?,
        Error::Tactics(cause) => tactics_in_chinese(cause)?,
        _ => return None,
    })
}

pub(super) fn tactics_in_chinese(error: &warcouncil_tactics::Error) -> Option<String> {
    use warcouncil_tactics::Error as E;
    Some(match error {
        E::NoSuchSide { side } => format!("没有第 {side} 方"),
        E::OffBoard { at } => format!("格子 {at} 在地图之外"),
        E::NoUnit { at } => format!("{at} 处没有可见的单位"),
        E::Petrified { unit } => format!("{unit} 处的单位已被石化"),
        E::NotEnemies { attacker, defender } => format!("{attacker} 和 {defender} 处的单位不是敌对关系"),
        E::NoSuchWeapon { unit, weapon, count } => {
            format!("{unit} 处的单位没有 {weapon} 号武器；它有 {count} 件，从 0 开始编号")
        }
        E::WeaponUnusable { unit, weapon } => format!("{unit} 处的单位不能用 {weapon} 号武器进攻"),
        E::Unarmed { unit } => format!("{unit} 处的单位没有可用于进攻的武器"),
        E::NotAdjacent { from, target } => format!("格子 {from} 与 {target} 不相邻"),
        E::CannotEngage { unit, target } => format!("{unit} 处的单位到不了 {target} 旁边"),
        E::Occupied { at } => format!("{at} 处已有其他单位"),
        E::Shrouded { at } => format!("格子 {at} 在黑幕之下"),
        E::Impassable { unit, at } => format!("{unit} 处的单位无法进入 {at} 的地形"),
        E::Blocked { unit, at } => format!("敌人或其控制区使 {unit} 处的单位到不了 {at}"),
        E::TooFar { unit, at, moves } => format!("{unit} 处的单位只有 {moves} 点移动力，到不了 {at}"),
        E::NoAttackLeft { unit } => format!("{unit} 处的单位已没有攻击次数"),
        E::OutOfTurn { unit } => format!("此时不轮到 {unit} 处单位的一方行动"),
        E::TooManyAttacks { count, max } => format!("攻击序列有 {count} 次攻击，上限为 {max}"),
        E::FightTooLarge { target } => format!("对 {target} 的这次攻击，攻击次数和生命值过多，无法精确计算"),
        E::MustAdvance { unit } => format!("{unit} 处的单位必须先升级"),
        E::NoSuchChoice { choice, count } => format!("没有 {choice} 号选项；共有 {count} 项，从 0 开始编号"),
        E::TooDear { price, gold } => format!("需要 {price} 金币，而该方只有 {gold}"),
        E::OutsideCastle { at } => format!("格子 {at} 不在有首领坐镇主楼的城堡内"),
        E::BoardFull => "地图上的单位已达上限".into(),
        _ => return None,
    })
}

pub(super) fn setup_in_chinese(error: &SetupError) -> Option<String> {
    use SetupError as E;
    Some(match error {
        E::BoardSize { width, height } => format!("地图为 {width} x {height}；每边必须在 1 到 {MAX_BOARD_SIDE} 之间"),
        E::CellCount { found, expected } => format!("地图有 {found} 个格子，按其尺寸应有 {expected} 个"),
        E::UnknownTerrain { at } => format!("格子 {at} 的地形没有定义"),
        E::SideCount { count } => format!("共有 {count} 方；必须在 1 到 {MAX_SIDES} 之间"),
        E::TooManyUnits { count } => format!("共有 {count} 个单位，上限为 {MAX_UNITS}"),
        E::UnknownSideToMove { side } => format!("轮到第 {side} 方行动，但没有这一方"),
        E::UnknownSide { at, side } => format!("{at} 处的单位属于第 {side} 方，但没有这一方"),
        E::OffBoard { at } => format!("{at} 处的单位在地图之外"),
        E::SharedHex { at } => format!("{at} 处有两个单位"),
        E::FootingCount { at, found, expected } => {
            format!("{at} 处的单位有 {found} 种地形的数据，而地图有 {expected} 种")
        }
        E::OutOfRange { unit, what, value, min, max } => {
            let owner = unit.map(|at| format!("{at} 处单位的")).unwrap_or_default();
            let what = quantity_in_chinese(what);
            format!("{owner}数值超出范围（{what}）：{value}，必须在 {min} 到 {max} 之间")
        }
        _ => return None,
    })
}
