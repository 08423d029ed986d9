//! The odds of one fight.

use warcouncil_tactics::{Fight, Fighter};

use super::Report;
use super::report::columns;
use super::words::{Strikes, Words, gap_before, percent};
use crate::{Lang, Table, tr};

/// `other` is the game's prediction if `fight` is the truth, and the reverse.
pub fn odds(report: &mut Report<'_>, fight: &Fight, as_game: bool, other: Option<&Fight>) {
    let words @ Words { lang, .. } = report.words();
    let (attacker, defender) = (&fight.attacker, &fight.defender);
    let (who, whom, from) = (words.name(attacker.unit), words.name(defender.unit), attacker.at);
    let (kills, dies) = (percent(defender.hp.death()), percent(attacker.hp.death()));
    let gap = gap_before(&whom);
    report.set_title(tr!(
        lang,
        "{who} attacks {whom} from {from}: {kills} to kill, {dies} to die",
        "{who}从 {from} 攻击{gap}{whom}：击杀 {kills}，阵亡 {dies}"
    ));
    report.paragraph(agreement(lang, as_game, other));
    report.table(side_by_side(words, fight));
    for fighter in [attacker, defender] {
        let name = words.name(fighter.unit);
        report.heading(tr!(lang, "Hit points of {name} afterwards", "{name}战后的生命值"));
        report.chart(&fighter.hp);
    }
    report.heading(tr!(lang, "From base damage to final damage", "从基础伤害到最终伤害"));
    report.table(steps(words, fight));
}

fn agreement(lang: Lang, as_game: bool, other: Option<&Fight>) -> String {
    let Some(other) = other else {
        return tr!(lang, "The game's own prediction of hit points is the same.", "游戏自己预测的生命值与此相同。");
    };
    let [kills, dies] = [&other.defender, &other.attacker].map(|fighter| percent(fighter.hp.death()));
    let [theirs, ours] = [&other.defender, &other.attacker].map(|fighter| fighter.hp.mean());
    let figures = tr!(
        lang,
        "{kills} to kill, {dies} to die, and on average {ours:.1} hit points against {theirs:.1}",
        "击杀 {kills}，阵亡 {dies}，平均生命值 {ours:.1} 对 {theirs:.1}"
    );
    let why = lang.pick(
        "It stops berserk early, counts a level-up as healing, misjudges drain in a fight with petrify, and overlooks \
         biased dice and rules that switch during the fight.",
        "游戏会提前结束狂暴的计算，把升级算作回满生命，算错有石化的战斗中的吸血，并忽略有偏骰子和战斗中途切换的规则。",
    );
    if as_game {
        tr!(
            lang,
            "This is the game's prediction. {why} The true odds differ: {figures}.",
            "这是游戏的预测。{why}真实概率不同：{figures}。"
        )
    } else {
        tr!(lang, "The game's prediction differs: {figures}. {why}", "游戏的预测与此不同：{figures}。{why}")
    }
}

/// A table with a column for each fighter.
struct Pair<'a> {
    table: Table,
    lang: Lang,
    fighters: [&'a Fighter; 2],
}

impl<'a> Pair<'a> {
    fn new(lang: Lang, fight: &'a Fight) -> Self {
        let table = columns(lang, &["|", ">attacker|进攻方", ">defender|防守方"]);
        Self { table, lang, fighters: [&fight.attacker, &fight.defender] }
    }

    fn row(&mut self, english: &str, chinese: &str, cell: impl Fn(&Fighter) -> String) {
        self.table.row([self.lang.pick(english, chinese).to_owned()].into_iter().chain(self.fighters.map(cell)));
    }

    /// A row that only a fighter with a weapon has a cell in.
    fn armed(&mut self, english: &str, chinese: &str, cell: impl Fn(&Fighter) -> String) {
        self.row(english, chinese, |fighter| if fighter.weapon.is_some() { cell(fighter) } else { "-".into() });
    }

    /// A row of chances, left out if both are nil.
    fn possible(&mut self, english: &str, chinese: &str, chance: fn(&Fighter) -> f64) {
        if self.fighters.into_iter().any(|fighter| chance(fighter) > 0.0) {
            self.row(english, chinese, |fighter| percent(chance(fighter)));
        }
    }
}

/// A fighter's weapon, with the figures that the game's attack dialog shows.
fn wielded(words: Words<'_>, fighter: &Fighter) -> String {
    words.weapon_dealing(fighter.unit, fighter.weapon, Some(Strikes { damage: fighter.damage, count: fighter.strikes }))
}

fn side_by_side(words: Words<'_>, fight: &Fight) -> Table {
    let mut pair = Pair::new(words.lang, fight);
    pair.row("unit", "单位", |fighter| words.name(fighter.unit));
    pair.row("stands on", "所在地形", |fighter| format!("{} {}", fighter.at, words.terrain(fighter.at)));
    pair.row("weapon", "武器", |fighter| wielded(words, fighter));
    pair.armed("damage x strikes", "伤害 x 次数", |fighter| format!("{} x {}", fighter.damage, fighter.strikes));
    pair.armed("chance to hit", "命中率", |fighter| format!("{}%", fighter.chance_to_hit));
    pair.row("hit points now", "当前生命值", |fighter| words.health(fighter.unit));
    pair.row("on average afterwards", "战后平均生命值", |fighter| format!("{:.1}", fighter.hp.mean()));
    pair.row("dies", "阵亡", |fighter| percent(fighter.hp.death()));
    pair.row("is never hit", "未被击中", |fighter| percent(fighter.untouched));
    pair.row("is poisoned", "中毒", |fighter| percent(fighter.poisoned));
    pair.row("is slowed", "被减速", |fighter| percent(fighter.slowed));
    pair.possible("is petrified", "被石化", |fighter| fighter.petrified);
    pair.row("levels up", "升级", |fighter| percent(fighter.level_up));
    pair.table
}

fn steps(words: Words<'_>, fight: &Fight) -> Table {
    let mut pair = Pair::new(words.lang, fight);
    pair.armed("base damage", "基础伤害", |fighter| fighter.steps.base.to_string());
    pair.armed("after specials", "计入特效后", |fighter| fighter.steps.after_specials.to_string());
    pair.armed("time of day", "时段加成", |fighter| format!("{:+}%", fighter.steps.time_of_day));
    pair.armed("leadership", "领导加成", |fighter| format!("{:+}%", fighter.steps.leadership));
    pair.armed("opponent's resistance", "对手抗性", |fighter| format!("x {}%", fighter.steps.damage_taken));
    if pair.fighters.iter().any(|fighter| fighter.steps.slowed) {
        pair.armed("slowed", "减速", |fighter| if fighter.steps.slowed { "x 50%" } else { "-" }.into());
    }
    pair.armed("before rounding", "取整前", |fighter| ((fighter.steps.exact * 1e5).round() / 1e5).to_string());
    pair.armed("final (a half goes towards the base)", "最终伤害（半数向基础值取整）", |fighter| {
        fighter.damage.to_string()
    });
    pair.table
}

pub fn weapons(report: &mut Report<'_>, chosen: &Fight, fights: &[Fight]) {
    let words @ Words { lang, .. } = report.words();
    if fights.is_empty() {
        return;
    }
    let titles = [
        ">#|#",
        "weapon|武器",
        ">hits|命中率",
        "answered with|对方反击",
        ">hits|命中率",
        ">kills|击杀",
        ">dies|阵亡",
        ">their hp|对方生命",
        ">own hp|己方生命",
        "|",
    ];
    let mut table = columns(lang, &titles);
    let hits = |fighter: &Fighter| match fighter.weapon {
        Some(_) => format!("{}%", fighter.chance_to_hit),
        None => "-".into(),
    };
    for Fight { attacker, defender, .. } in fights {
        table.row([
            attacker.weapon.map(|index| index.to_string()).unwrap_or_default(),
            wielded(words, attacker),
            hits(attacker),
            wielded(words, defender),
            hits(defender),
            percent(defender.hp.death()),
            percent(attacker.hp.death()),
            format!("{:.1}", defender.hp.mean()),
            format!("{:.1}", attacker.hp.mean()),
            if attacker.weapon == chosen.attacker.weapon { lang.pick("<- above", "<- 见上") } else { "" }.to_owned(),
        ]);
    }
    report.heading(tr!(lang, "Each weapon compared", "各武器对比"));
    report.table(table);
}
