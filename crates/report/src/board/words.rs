//! Names and figures as players read them.

use warcouncil_query::Scene;
use warcouncil_tactics::{Hex, Kill, Move, Power, Proof, SideId, Sight, Status, Unit};

use crate::{Lang, tr};

/// Differences below this are the noise of floating-point sums.
const NOISE: f64 = 1e-12;

/// The common words of the rules, as `english=chinese`.
const GLOSSARY: &str = "flat=平地,forest=森林,hills=丘陵,mountains=山地,shallow water=浅水,deep water=深水,\
    swamp water=沼泽,reef=礁石,sand=沙地,frozen=冰雪,cave=洞穴,fungus=蘑菇林,village=村庄,castle=城堡,keep=主楼,rails=轨道,\
    impassable=不可通行,unwalkable=不可行走,dawn=黎明,morning=上午,afternoon=下午,dusk=黄昏,first watch=上半夜,\
    second watch=下半夜,midday=正午,midnight=午夜,underground=地下,deep underground=地下深处,indoors=室内,melee=近战,\
    ranged=远程,blade=刀刃,pierce=穿刺,impact=冲击,fire=火焰,cold=冰冷,arcane=奥术,backstab=背刺,berserk=狂暴,charge=冲锋,\
    deflect=格挡,drain=吸血,drains=吸血,firststrike=先攻,first strike=先攻,magical=魔法,marksman=神射,petrify=石化,\
    petrifies=石化,plague=瘟疫,poison=毒,slow=减速,slows=减速,swarm=群攻,cures=治愈,diversion=牵制,feeding=吞食,\
    heals+4=治疗+4,heals+8=治疗+8,heals +4=治疗+4,heals +8=治疗+8,illuminates=照明,leadership=领导,nightstalk=夜行,\
    regenerates=再生,skirmisher=散兵,steadfast=坚守,teleport=传送,ambush=伏击,concealment=隐匿,submerge=潜水,poisoned=中毒,\
    slowed=减速,petrified=石化,leader=首领";

/// A word of the rules, such as a terrain class, a time of day or a special. One that is not known stays as it is.
pub fn term(lang: Lang, word: &str) -> String {
    let word = word.replace('_', " ");
    if lang != Lang::Zh {
        return word;
    }
    let mut pairs = GLOSSARY.split(',').filter_map(|pair| pair.split_once('='));
    pairs.find(|(english, _)| english.eq_ignore_ascii_case(&word)).map_or(word, |(_, chinese)| chinese.to_owned())
}

/// A chance as a percentage. Only the impossible shows as 0%, and only the certain as 100%.
pub fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".into(),
        ..0.0005 => "<0.1%".into(),
        _ if chance >= 1.0 - NOISE => "100%".into(),
        0.9995.. => ">99.9%".into(),
        _ => format!("{:.1}%", chance * 100.0),
    }
}

pub(super) fn power(power: Power) -> String {
    format!("{:.1}", power.value())
}

/// A sequence's chance, with the bound if it is not proved to be the best.
pub(super) fn chance_or_range(lang: Lang, kill: &Kill) -> String {
    let (chance, bound) = (percent(kill.chance), percent(kill.bound));
    if kill.proof == Proof::Optimal || chance == bound {
        chance
    } else {
        tr!(lang, "{chance} to {bound}", "{chance} 至 {bound}")
    }
}

/// Chinese text has a space before a name in Latin letters, and none before one of its own.
pub(super) fn gap_before(name: &str) -> &'static str {
    if name.starts_with(|c| c < '\u{2e80}') { " " } else { "" }
}

/// A name from a file can be of any length; a table cannot.
pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A unit's type or its name, whichever tells more. Units with a picture come from a game that names them at random.
fn known_as(unit: &Unit) -> &str {
    if unit.name.is_empty() || !unit.image.is_empty() { &unit.type_id } else { &unit.name }
}

/// What a weapon deals, as in `7×3`.
#[derive(Clone, Copy)]
pub(super) struct Strikes {
    pub damage: i32,
    pub count: i32,
}

/// Words one scene in one language.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub scene: &'a Scene,
    pub lang: Lang,
}

impl<'a> Words<'a> {
    pub fn unit(self, at: Hex) -> Option<&'a Unit> {
        self.scene.view().unit_at(at)
    }

    fn translation(self, name: &str) -> Option<String> {
        self.scene.translation(self.lang.pick("en", "zh"), name)
    }

    /// A name from the position, in the reader's language if the position or the game has it.
    pub fn local(self, name: &str) -> String {
        shortened(self.translation(name).as_deref().unwrap_or(name))
    }

    /// As [`Self::local`], for a word of the rules, which the glossary may have too.
    pub fn term(self, word: &str) -> String {
        shortened(&self.translation(word).unwrap_or_else(|| term(self.lang, word)))
    }

    /// What the unit on a hex is called: its type, after its own name if it has one.
    pub fn name(self, at: Hex) -> String {
        let Some(unit) = self.unit(at) else { return String::new() };
        let (name, kind) = (self.local(&unit.name), self.local(&unit.type_id));
        if name.is_empty() { kind } else { tr!(self.lang, "{name} ({kind})", "{name}（{kind}）") }
    }

    /// As [`Self::name`], where room is short.
    pub fn short_name(self, at: Hex) -> String {
        self.unit(at).map(|unit| self.local(known_as(unit))).unwrap_or_default()
    }

    pub fn name_at(self, at: Hex) -> String {
        let name = self.name(at);
        let gap = gap_before(&name);
        tr!(self.lang, "{name} at {at}", "{at} 的{gap}{name}")
    }

    pub fn health(self, at: Hex) -> String {
        self.unit(at).map(|unit| format!("{}/{}", unit.hp, unit.max_hp)).unwrap_or_default()
    }

    /// A weapon as the unit's card has it. A name alone will not do, since two weapons may share one.
    pub fn weapon(self, at: Hex, index: Option<usize>) -> String {
        self.weapon_dealing(at, index, None)
    }

    /// As [`Self::weapon`], with the `strikes` of a certain fight if they are given.
    pub fn weapon_dealing(self, at: Hex, index: Option<usize>, strikes: Option<Strikes>) -> String {
        let weapons = self.unit(at).map_or(&[][..], |unit| &unit.weapons[..]);
        let Some(weapon) = index.and_then(|index| weapons.get(index)) else { return tr!(self.lang, "none", "无") };
        let name = self.local(&weapon.name);
        let Strikes { damage, count } = strikes.unwrap_or(Strikes { damage: weapon.damage, count: weapon.strikes });
        let mut facts = format!("{} {damage}×{count}", self.term(&weapon.range));
        if weapons.iter().filter(|it| it.range == weapon.range && self.local(&it.name) == name).count() > 1 {
            facts = format!("{facts} {}", self.term(&weapon.damage_type));
        }
        let specials = self.terms(weapon.specials.iter().map(|special| special.name.as_str()));
        let facts = if specials.is_empty() { facts } else { self.lang.list([facts, specials]) };
        tr!(self.lang, "{name} ({facts})", "{name}（{facts}）")
    }

    /// The move of a friend that frees the hex for an attack.
    pub fn step_aside(self, step: Move) -> String {
        let (friend, to) = (self.name_at(step.from), step.to);
        tr!(self.lang, "first move {friend} to {to}", "先把 {friend}移到 {to}")
    }

    /// A list of rule words, without the nameless and the repeated.
    pub fn terms<'b>(self, words: impl Iterator<Item = &'b str>) -> String {
        let mut terms: Vec<String> = words.filter(|word| !word.is_empty()).map(|word| self.term(word)).collect();
        terms.dedup();
        shortened(&self.lang.list(terms))
    }

    /// Whether a unit is a leader, its statuses and its abilities.
    pub fn notes(self, unit: &Unit) -> String {
        let mut notes = Vec::new();
        if unit.leader {
            notes.push("leader");
        }
        for status in [Status::Poisoned, Status::Slowed, Status::Petrified] {
            if unit.is(status) {
                notes.push(status.name());
            }
        }
        notes.extend(unit.abilities.iter().map(|ability| ability.name.as_str()));
        self.terms(notes.into_iter())
    }

    pub fn terrain(self, at: Hex) -> String {
        let Some(terrain) = self.scene.terrain(at) else { return tr!(self.lang, "shroud", "黑幕") };
        let layers = || terrain.name.split(" / ").map(|layer| self.term(layer)).collect::<Vec<_>>().join(" / ");
        let name = self.translation(&terrain.name).unwrap_or_else(layers);
        let is_untranslated = self.lang == Lang::Zh && name.is_ascii() && !term(self.lang, &terrain.class).is_ascii();
        shortened(&if is_untranslated || name.is_empty() { term(self.lang, &terrain.class) } else { name })
    }

    /// The defence that the unit at `unit` would have on `at`.
    pub fn defence(self, unit: Hex, at: Hex) -> String {
        if self.scene.view().is_shrouded(at) {
            return String::new();
        }
        let terrain = self.scene.view().board().terrain_id(at);
        let footing = self.unit(unit).zip(terrain).and_then(|(unit, id)| unit.footing.get(usize::from(id.0)));
        footing.map(|footing| format!("{}%", footing.defence)).unwrap_or_default()
    }

    pub fn side(self, side: SideId) -> String {
        match self.local(self.scene.side_name(side)) {
            name if name.is_empty() => tr!(self.lang, "side {side}", "第 {side} 方"),
            name => tr!(self.lang, "side {side} ({name})", "第 {side} 方（{name}）"),
        }
    }

    /// Which game this is, when, and through whose eyes.
    pub fn setting(self) -> String {
        let (lang, scene, view) = (self.lang, self.scene, self.scene.view());
        let (turn, mover, viewer) = (scene.turn(), self.side(view.to_move()), self.side(view.side()));
        let time = scene.time_of_day(0).map(|time| self.term(&time.name));
        let sight = match view.sight() {
            Sight::All => Some(tr!(lang, "hidden units shown", "显示全部隐藏单位")),
            Sight::Ai => Some(tr!(lang, "as the game's AI sees it", "按游戏 AI 的视野")),
            Sight::Player => None,
            _ => None,
        };
        let parts = [
            Some(self.local(scene.name())),
            Some(tr!(lang, "turn {turn}", "第 {turn} 回合")),
            time,
            Some(tr!(lang, "{mover} to move", "{mover}行动")),
            (view.side() != view.to_move()).then(|| tr!(lang, "asked by {viewer}", "以{viewer}的视角")),
            sight,
        ];
        let parts: Vec<String> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
        parts.join(lang.pick(", ", "，"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_risk_never_reads_as_none() {
        let shown = [0.0, 1e-20, 0.0005, 0.4236, 0.9996, 1.0 - 1e-15].map(percent);
        assert_eq!(shown, ["0%", "<0.1%", "0.1%", "42.4%", ">99.9%", "100%"]);
    }

    #[test]
    fn known_words_are_translated() {
        assert_eq!(term(Lang::Zh, "First Watch"), "上半夜");
        assert_eq!(term(Lang::Zh, "deep_water"), "深水");
        assert_eq!(term(Lang::En, "deep_water"), "deep water");
    }
}
