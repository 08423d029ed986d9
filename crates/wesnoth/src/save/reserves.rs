//! The units that may yet come onto the board: recruits, recalls, and the corpses that plague raises.

use std::collections::BTreeSet;

use warcouncil_tactics::{Board, Condition, Corpse, Hex, Position, Setup, Side, SideId, Unit};
use warcouncil_wml::Node;

use super::Save;
use super::scenario::place;
use crate::effort::{MAX_UNIT, weight};
use crate::rule::RAISES;
use crate::unit::{Builder, UNDEAD_VARIATION};
use crate::values::{Values, amount_of_gold, list};
use crate::{GameData, Series};

/// The most of each of the three kinds that are read.
const MAX_RESERVES: usize = 1000;
const USUAL_RECALL_COST: i32 = 20;

/// No answer about the position depends on these, so one that cannot be read is left out and is no error.
pub(super) fn read(save: &Save, data: &GameData, setup: &mut Setup) {
    let snapshot = &save.snapshot;
    let experience_modifier = snapshot.int("experience_modifier").unwrap_or(100);
    let mut builder = Builder::new(data, &setup.board, Series::of(save.version()), experience_modifier);
    builder.type_changes = snapshot.all("modify_unit_type").collect();
    let (mut recruits, mut recalls) = (Vec::new(), Vec::new());
    for (side, tag) in (1..).map(SideId).zip(snapshot.all("side")) {
        for type_id in recruit_list(tag).into_iter().take(MAX_RESERVES - recruits.len()) {
            recruits.extend(within_effort(&mut builder, |builder| builder.fresh(type_id, "", side)));
        }
        let waiting = tag.all("unit").filter(|unit| place(save, unit) == Ok(None) && weight(unit) <= MAX_UNIT);
        for saved in waiting.take(MAX_RESERVES - recalls.len()) {
            if let Some(mut unit) = within_effort(&mut builder, |builder| builder.unit(saved, side, Hex::default())) {
                let stated = [saved, tag].into_iter().filter_map(|tag| tag.int("recall_cost")).find(|&cost| cost >= 0);
                unit.recall_price = amount_of_gold(stated.unwrap_or(USUAL_RECALL_COST));
                recalls.push(unit);
            }
        }
    }
    let mut corpses = corpses(&mut builder, setup.units.iter().chain(&recruits).chain(&recalls));
    let is_legal = |unit: &Unit| is_legal(unit, &setup.board);
    recruits.retain(is_legal);
    recalls.retain(is_legal);
    corpses.retain(|corpse| is_legal(&corpse.unit));
    (setup.recruits, setup.recalls, setup.corpses) = (recruits, recalls, corpses);
}

fn within_effort<'a>(builder: &mut Builder<'a>, build: impl FnOnce(&mut Builder<'a>) -> Option<Unit>) -> Option<Unit> {
    if builder.is_exhausted() {
        return None;
    }
    let unit = build(builder);
    if builder.is_exhausted() { None } else { unit }
}

/// The side's types, and those that one of its leaders adds.
fn recruit_list(side: &Node) -> BTreeSet<&str> {
    let of_leaders = side.all("unit").flat_map(|unit| list(unit.text("extra_recruit")));
    list(side.text("recruit")).chain(of_leaders).collect()
}

/// A corpse for each type that a plague among these units raises, in each variation that their deaths call for.
fn corpses<'u>(builder: &mut Builder, units: impl Iterator<Item = &'u Unit>) -> Vec<Corpse> {
    let (mut plagues, mut variations) = (BTreeSet::new(), BTreeSet::new());
    for form in units.flat_map(|unit| unit.advancements.iter().chain([unit])) {
        let specials = form.weapons.iter().flat_map(|weapon| &weapon.specials);
        plagues.extend(specials.flat_map(|special| &special.tags).filter_map(|tag| tag.strip_prefix(RAISES)));
        variations.extend(form.tags.iter().filter_map(|tag| tag.strip_prefix(UNDEAD_VARIATION)));
    }
    variations.remove("null");
    let kinds = plagues.iter().flat_map(|plague| variations.iter().chain([&""]).map(move |it| (*plague, *it)));
    let mut corpses = Vec::new();
    for (type_id, variation) in kinds.take(MAX_RESERVES) {
        let Some(unit) = within_effort(builder, |builder| builder.fresh(type_id, variation, SideId(1))) else {
            continue;
        };
        let mut tests = vec![Condition::Opponent(Condition::WeaponSpecial(vec![format!("{RAISES}{type_id}")]).into())];
        if !variation.is_empty() {
            tests.push(Condition::Tagged(vec![format!("{UNDEAD_VARIATION}{variation}")]));
        }
        let mut corpse = Corpse::new(unit);
        corpse.condition = Condition::All(tests);
        corpses.push(corpse);
    }
    corpses
}

/// Whether a position would take the unit.
fn is_legal(unit: &Unit, board: &Board) -> bool {
    let terrains = vec![Default::default(); board.terrains.len()];
    let mut trial = Setup::new(Board::filled(1, 1, terrains), vec![Side::default()]);
    trial.corpses.push(Corpse::new(unit.clone()));
    Position::new(trial).is_ok()
}
