//! An `[attack]`: its strikes, and the deaths and levels that follow.

use warcouncil_tactics::{Battle, Deed, FightRequest, Hex, Sight, Soldier, Source, State, Status, Strike};
use warcouncil_wml::Node;

use super::dice::draw_new_unit;
use super::events::Occasion;
use super::player::Player;
use super::record::{hex, path};
use super::units::UNTIL_LEVEL;
use super::world::write_unit;
use super::{Followed, Reason};
use crate::rule::RAISES;
use crate::tags::{child_mut, set, tag_with, without};
use crate::unit::{Promotion, UNDEAD_VARIATION};
use crate::values::{Values, list};

/// What a unit keeps when it levels up. The rest comes from its new type.
const LASTING_KEYS: &[&str] = &[
    "id",
    "name",
    "type",
    "gender",
    "variation",
    "canrecruit",
    "role",
    "upkeep",
    "extra_recruit",
    "recall_cost",
    "underlying_id",
];
const LASTING_TAGS: &[&str] = &["modifications", "variables", "status"];

impl Player<'_> {
    pub(super) fn attack(&mut self, tag: &Node) -> Followed<Deed> {
        let hexes = [hex(tag.child("source"))?, hex(tag.child("destination"))?];
        self.check_fighters(tag, hexes)?;
        let weapon =
            tag.int("weapon").and_then(|index| usize::try_from(index).ok()).ok_or(Reason::missing("weapon"))?;
        let reply = tag.int("defender_weapon").ok_or(Reason::missing("defender_weapon"))?;
        let weapons = [Some(weapon), usize::try_from(reply).ok()];
        self.catch_up_on_sight();
        self.fire_before_strikes(hexes, weapons)?;

        let engagement = self.world.state.engage(hexes[0], hexes[1], weapon)?;
        let usual = engagement.reply().map_or(-1, |index| index as i64);
        let engagement = engagement.with_reply(weapons[1]).ok_or(Reason::differs("defender_weapon", reply, usual))?;
        let mut failure = Ok(());
        let mut dice = |sides| match self.draws.below(sides) {
            Ok(number) => number,
            Err(reason) => {
                failure = Err(reason);
                0
            }
        };
        let battle = Battle::roll(engagement, &mut dice);
        failure?;
        self.world.spend(size_of::<Strike>() * battle.strikes.len())?;
        self.check_strikes(&battle)?;
        self.fire_after_strikes(&battle, weapons)?;
        let before = self.world.state.clone();
        self.conclude(&battle, weapons)?;
        self.heal_after(&battle, &before)?;
        Ok(Deed::Attack(Box::new(battle)))
    }

    /// Carries out the healing that the last events of a fight have ordered. Its place among a death, feeding and a
    /// level-up is not followed, so it must be for a unit that has had none.
    fn heal_after(&mut self, battle: &Battle, before: &State) -> Followed {
        for (at, action) in std::mem::take(&mut self.healings) {
            let figures = |unit: Soldier| (unit.form.id.clone(), unit.form.type_id.clone(), unit.max_hp);
            let is_same = before.unit_at(at).map(figures) == self.world.state.unit_at(at).map(figures)
                && (self.command().choices.is_empty() || !battle.engagement.hexes().contains(&at));
            if !is_same || !self.heal(at, &action)? {
                return Err(Reason::Script { event: "attack end,die".into(), action: "[heal_unit]".into() });
            }
        }
        Ok(())
    }

    /// Even a server's replay says who fights, and when.
    fn check_fighters(&self, tag: &Node, hexes: [Hex; 2]) -> Followed {
        let mut found = vec![("turn".to_owned(), self.world.state.turn().to_string())];
        for (role, at) in ["attacker", "defender"].into_iter().zip(hexes) {
            let unit = self.world.soldier(at)?.form;
            found.extend([
                (format!("{role}_type"), unit.type_id.clone()),
                (format!("{role}_lvl"), unit.level.to_string()),
            ]);
        }
        match found.iter().find(|(key, value)| tag.filled(key).is_some_and(|recorded| recorded != value)) {
            Some((key, value)) => Err(Reason::differs(key, tag.text(key), value)),
            None => Ok(()),
        }
    }

    fn check_strikes(&self, battle: &Battle) -> Followed {
        let results = &self.command().results;
        let recorded: Vec<&Node> = results.iter().copied().filter(|result| result.get("hits").is_some()).collect();
        if recorded.is_empty() {
            return self.check_modelled(battle);
        }
        let word = |yes: bool| if yes { "yes" } else { "no" };
        for (result, strike) in recorded.iter().zip(&battle.strikes) {
            if result.int("chance") != Some(strike.chance) {
                return Err(Reason::differs("chance", result.text("chance"), strike.chance));
            } else if result.flag("hits") != Some(strike.hit) {
                return Err(Reason::differs("hits", result.text("hits"), word(strike.hit)));
            } else if result.int("damage") != Some(strike.damage) {
                return Err(Reason::differs("damage", result.text("damage"), strike.damage));
            }
        }
        let dies = battle.outcome.attacker.hp.min(battle.outcome.defender.hp) == 0;
        match results.iter().rev().find_map(|result| result.flag("dies")) {
            Some(recorded) if recorded != dies => Err(Reason::differs("dies", word(recorded), word(dies))),
            _ if recorded.len() != battle.strikes.len() => {
                Err(Reason::differs("strikes", recorded.len(), battle.strikes.len()))
            }
            _ => Ok(()),
        }
    }

    /// With no strikes to compare, every rule of the fight must be one that is modelled.
    fn check_modelled(&self, battle: &Battle) -> Followed {
        let (state, [attacker, defender]) = (&self.world.state, battle.engagement.hexes());
        let mut request = FightRequest::new(attacker, defender);
        request.weapon = Some(battle.engagement.weapon());
        let warnings = state.view(state.to_move(), Sight::All)?.fight(&request)?.warnings;
        // The events are tested as they fire, and the replay says which weapon the defender chose.
        let mut doubts =
            warnings.into_iter().filter(|it| it.source != Source::Scenario && it.note.rule != "choice of weapon");
        doubts.next().map_or(Ok(()), |warning| Err(Reason::Unmodelled { rule: warning.note.rule }))
    }

    fn conclude(&mut self, battle: &Battle, weapons: [Option<usize>; 2]) -> Followed {
        let (hexes, before) = (battle.engagement.hexes(), self.world.state.clone());
        let defender = self.world.soldier(hexes[1])?.side;
        let ends = [battle.outcome.attacker, battle.outcome.defender];
        let corpse = match ends.iter().position(|end| end.hp == 0) {
            Some(loser) => Some((hexes[loser], self.corpse(hexes[1 - loser], weapons[1 - loser], hexes[loser])?)),
            None => None,
        };
        self.world.state.conclude(&battle.engagement, &battle.outcome)?;
        let mut risen = None;
        if let Some((at, tag)) = corpse
            && self.world.tags.remove(&at).is_some()
        {
            risen = self.world.state.unit_at(at).map(|unit| (at, unit.side, tag));
        }
        for at in hexes.into_iter().filter(|at| risen.as_ref().is_none_or(|(hex, ..)| hex != at)) {
            if before.unit_at(at).zip(self.world.state.unit_at(at)).is_some_and(|(old, new)| new.max_hp > old.max_hp) {
                child_mut(self.world.tag_mut(at)?, "modifications").children_mut().push(feeding_bonus());
            }
        }
        let mut arrivals = Vec::new();
        if let Some((at, side, mut tag)) = risen {
            self.world.unit_count += 1;
            draw_new_unit(&mut tag, self.world.unit_count, &self.world.data, &mut self.draws)?;
            let unit = self.world.build(&tag, side, at)?;
            self.world.state.put(unit)?;
            self.world.tags.insert(at, tag);
            arrivals.push((at, "unit placed"));
        }
        // The state knows who is advancing only until it is built again, so all advance before any is adopted.
        let mut choices = self.command().choices.iter();
        while let Some(at) = self.world.state.advancing() {
            self.advance(at, choices.next().and_then(|tag| tag.int("value")).ok_or(Reason::missing("[choose]"))?)?;
            arrivals.push((at, "post advance"));
        }
        if choices.next().is_some() {
            return Err(Reason::unsupported("[choose]"));
        }
        let count = arrivals.len();
        for (at, event) in arrivals {
            let tag = self.world.tag_mut(at)?.clone();
            // Only the event of a lone arrival comes when all else is done.
            let occasion = if count == 1 { Occasion::of(Some(at)) } else { Occasion::perhaps(at, None) };
            self.arrived(tag, at, event, &occasion)?;
            self.world.state.look_from(at, at)?;
        }
        // The game lets the fog close in on a defender that sees less than it did.
        if ends[1].hp == 0 || ends[1].slowed || ends[1].petrified {
            self.world.state.restore_fog(defender);
        }
        Ok(())
    }

    /// The `[unit]` that a victim would rise as, if its killer's weapon has plague.
    fn corpse(&self, killer: Hex, weapon: Option<usize>, victim: Hex) -> Followed<Node> {
        let (killer, victim) = (self.world.soldier(killer)?.form, self.world.soldier(victim)?.form);
        let specials = weapon.and_then(|index| killer.weapons.get(index)).into_iter().flat_map(|it| &it.specials);
        let raised = specials.flat_map(|special| &special.tags).find_map(|tag| tag.strip_prefix(RAISES));
        let variation = victim.tags.iter().find_map(|tag| tag.strip_prefix(UNDEAD_VARIATION));
        let mut tag = Node::new("unit");
        tag.set("type", raised.unwrap_or(&killer.type_id));
        tag.set("variation", variation.unwrap_or_default());
        for (key, value) in [("gender", "male"), ("generate_name", "no"), ("moves", "0"), ("attacks_left", "0")] {
            tag.set(key, value);
        }
        Ok(tag)
    }

    fn advance(&mut self, at: Hex, choice: i32) -> Followed {
        self.fire(&["pre advance", "advance"], &Occasion::perhaps(at, None))?;
        let mut promotions = self.world.promotions(at);
        let index = usize::try_from(choice).ok().filter(|&index| index < promotions.len());
        let index = index.ok_or(Reason::differs("value", choice, format!("0-{}", promotions.len().max(1) - 1)))?;
        let promotion = promotions.swap_remove(self.planned(at, index, &promotions)?);
        let mut tag = tag_with("unit", self.world.tag_mut(at)?, LASTING_KEYS, LASTING_TAGS);
        child_mut(&mut tag, "modifications").children_mut().retain(|it| it.get(UNTIL_LEVEL).is_none());
        let mut soldier = self.world.soldier(at)?;
        match promotion {
            Promotion::To(type_id) => tag.set("type", &type_id),
            Promotion::Within(advancement) => {
                let effects = || advancement.all("effect");
                let cures = |status: Status| {
                    !soldier.statuses.has(status)
                        || effects().any(|it| list(it.text("remove")).any(|name| name == status.name()))
                };
                if !(effects().any(|it| it.flag("heal_full") == Some(true))
                    && cures(Status::Poisoned)
                    && cures(Status::Slowed))
                {
                    return Err(Reason::unsupported(&format!("[advancement] id={}", advancement.text("id"))));
                }
                child_mut(&mut tag, "modifications").children_mut().push(advancement);
            }
        }
        soldier.experience -= soldier.form.max_experience;
        for status in [Status::Poisoned, Status::Slowed, Status::Petrified] {
            soldier.statuses.set(status, false);
        }
        write_unit(&soldier, &mut tag);
        let (tag, side) = (without(&tag, &["hitpoints"]), soldier.side);
        let unit = self.world.build(&tag, side, at)?;
        self.world.tags.insert(at, tag);
        Ok(self.world.state.put(unit)?)
    }

    /// The promotion that a choice stands for.
    ///
    /// "Plan Unit Advance" lets a player narrow a unit's list, and the choice then counts in that. The plans name their
    /// types in `[input]`s, so a type that none names was not planned. Otherwise the unit's next fight tells.
    fn planned(&self, at: Hex, choice: usize, promotions: &[Promotion]) -> Followed<usize> {
        let is_type = |index: usize, id: &str| matches!(&promotions[index], Promotion::To(own) if own == id);
        let inputs = self.past.iter().chain([self.command()]).flat_map(|command| &command.inputs);
        let named: Vec<&str> = inputs.flat_map(|input| input.attributes()).flat_map(|(_, value)| list(value)).collect();
        let is_rival = |index: usize| index != choice && named.iter().any(|id| is_type(index, id));
        if !self.events.has_known_modification() || !(0..promotions.len()).any(is_rival) {
            return Ok(choice);
        }
        let id = self.next_named_type(at).ok_or(Reason::UnknownAdvancement)?;
        (0..promotions.len()).find(|&index| is_type(index, id)).ok_or(Reason::UnknownAdvancement)
    }

    /// The type that the unit on a hex has in its next fight. It can neither die nor advance before that.
    fn next_named_type(&self, mut at: Hex) -> Option<&str> {
        for command in &self.commands[1..] {
            let tag = command.action?;
            if tag.name() == "move" && path(tag).ok()?[0] == at {
                at = command.final_hex()?;
            }
            for (place, key) in [("source", "attacker_type"), ("destination", "defender_type")] {
                if tag.name() == "attack" && hex(tag.child(place)) == Ok(at) {
                    return tag.filled(key);
                }
            }
        }
        None
    }
}

/// The `[object]` by which feeding outlasts a level-up.
fn feeding_bonus() -> Node {
    let (mut object, mut effect) = (Node::new("object"), Node::new("effect"));
    effect.set("apply_to", "hitpoints");
    set(&mut effect, "increase_total", 1);
    object.children_mut().push(effect);
    object
}
