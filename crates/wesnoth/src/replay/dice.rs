//! The game's dice, and what it draws for a new unit.

use rand_mt::Mt;
use warcouncil_wml::Node;

use super::record::Command;
use super::{Followed, Reason};
use crate::GameData;
use crate::tags::child_mut;
use crate::values::{Values, list};

/// The draws that a name takes: from a grammar, and from a list of examples.
const NAME_DRAWS: [(&str, u32); 2] = [("name_generator", 20), ("names", 12)];
/// More than any unit has.
const MAX_TRAITS: usize = 100;

/// The random numbers of one action: a Mersenne Twister with the seed that the replay gives it.
pub(super) struct Draws {
    /// Or the reason why the numbers cannot be known.
    source: Followed<Box<Mt>>,
    pub count: u32,
}

impl Draws {
    /// `mode` is the game's `random_mode`.
    pub fn of(command: &Command, mode: &str) -> Self {
        if !mode.is_empty() {
            return Self::unknown(&format!("random_mode={mode}"));
        }
        let seed = command.seeds.first().and_then(|tag| u32::from_str_radix(tag.text("new_seed"), 16).ok());
        Self { source: seed.map(|seed| Mt::new(seed).into()).ok_or_else(|| Reason::missing("[random_seed]")), count: 0 }
    }

    /// Numbers that cannot be known, because the game has `what`.
    pub fn unknown(what: &str) -> Self {
        Self { source: Err(Reason::unsupported(what)), count: 0 }
    }

    pub fn is_known(&self) -> bool {
        self.source.is_ok()
    }

    pub fn check_known(&self) -> Followed {
        self.source.as_ref().map(drop).map_err(Reason::clone)
    }

    /// A choice among so many, from 0.
    pub fn below(&mut self, options: u32) -> Followed<u32> {
        self.count += 1;
        Ok(self.source.as_mut().map_err(|reason| reason.clone())?.next_u32() % options)
    }

    /// Passes over so many numbers, without counting them.
    pub fn skip(&mut self, numbers: u32) {
        if let Ok(source) = &mut self.source {
            for _ in 0..numbers {
                source.next_u32();
            }
        }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> Followed<T> {
        Ok(options[self.below(options.len() as u32)? as usize])
    }
}

/// Gives a new `[unit]` the id of its number, and draws its gender, its traits and its name, in that order.
/// A unit of unknown type is left as it is.
pub(super) fn draw_new_unit(unit: &mut Node, number: i32, data: &GameData, draws: &mut Draws) -> Followed {
    let type_id = unit.text("type").to_owned();
    unit.set("underlying_id", &number.to_string());
    if unit.filled("id").is_none() {
        unit.set("id", &format!("{type_id}-{number}"));
    }
    let Some(plain) = data.units.resolve(&type_id, "", "") else { return Ok(()) };
    if unit.filled("gender").is_none() {
        let genders = data.units.genders(&type_id);
        let is_drawn = genders.len() > 1 && unit.flag("random_gender") == Some(true);
        let gender = if is_drawn { draws.pick(&genders)? } else { plain.text("gender") };
        unit.set("gender", gender);
    }
    let kind = data.units.resolve(&type_id, unit.text("gender"), unit.text("variation")).unwrap_or(plain);
    add_traits(unit, &kind, data, draws)?;
    if unit.filled("name").is_none() && unit.flag("generate_name").or(kind.flag("generate_name")) != Some(false) {
        // A name depends on the player's language, so it is not made. Its draws come before those of the next unit.
        for _ in 0..name_draws(&kind, data) {
            draws.below(1)?;
        }
    }
    Ok(())
}

/// The draws that the name of a unit of this type takes.
pub(super) fn name_draws(kind: &Node, data: &GameData) -> u32 {
    let race = data.units.race(kind);
    let has = |key: &str| race.is_some_and(|race| race.attributes().any(|(own, _)| own.ends_with(key)));
    NAME_DRAWS.into_iter().find(|(key, _)| has(key)).map_or(0, |(_, count)| count)
}

fn add_traits(unit: &mut Node, kind: &Node, data: &GameData, draws: &mut Draws) -> Followed {
    let pool = data.units.trait_pool(kind);
    let wanted = kind.int("num_traits").or_else(|| data.units.race(kind)?.int("num_traits")).unwrap_or(0);
    let wanted = if unit.flag("random_traits") == Some(false) { 0 } else { (wanted.max(0) as usize).min(MAX_TRAITS) };
    let is_leader = unit.flag("canrecruit") == Some(true);
    let own = child_mut(unit, "modifications");
    let has = |own: &Node, id: &str| own.all("trait").any(|had| had.text("id") == id);
    for &required in pool.iter().filter(|tag| tag.text("availability") == "musthave") {
        if !has(own, required.text("id")) {
            own.children_mut().push(required.clone());
        }
    }
    while own.all("trait").count() < wanted {
        let is_available = |tag: &&Node| {
            let is_excluded =
                own.all("trait").any(|had| list(had.text("exclude_traits")).any(|id| id == tag.text("id")))
                    || list(tag.text("exclude_traits")).any(|id| has(own, id));
            !has(own, tag.text("id"))
                && !is_excluded
                && list(tag.text("require_traits")).all(|id| has(own, id))
                && (!is_leader || tag.text("availability") == "any")
        };
        let available: Vec<&Node> = pool.iter().copied().filter(is_available).collect();
        if available.is_empty() {
            break;
        }
        own.children_mut().push(draws.pick(&available)?.clone());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_games_numbers() {
        let mut seed = Node::new("random_seed");
        seed.set("new_seed", "ffaaca13");
        let mut draws = Draws::of(&Command { seeds: vec![&seed], ..Command::default() }, "");
        assert_eq!([(); 6].map(|()| draws.below(100).unwrap()), [6, 11, 26, 99, 84, 35]);
    }
}
