//! How far a change that a script makes can reach.

use warcouncil_tactics::{Condition, Relation};
use warcouncil_wml::Node;

use super::bounds::{Party, both, either, neighbour, never, opponent, somebody};
use crate::unit::is_cosmetic;

/// When an event runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Moment {
    /// Strikes may follow.
    During,
    After,
    /// After the strike that kills its primary unit.
    Death,
}

/// How far a change to a unit goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Nothing,
    /// What it can do next, but not how it fights.
    Orders,
    /// How it fights.
    Rules,
    /// It is hurt or removed, which is nothing to a unit that is dying.
    Harm,
    /// Its hit points or statuses, in any way.
    Anything,
}

impl Change {
    /// That of setting a field of a stored unit, or a key or tag of `[modify_unit]`.
    pub(super) fn of_field(field: &str) -> Self {
        match field {
            "filter" | "name" | "facing" | "upkeep" | "profile" | "overlays" | "halo" | "ellipse" | "goto_x"
            | "goto_y" | "description" => Self::Nothing,
            "moves" | "attacks_left" | "resting" => Self::Orders,
            "variables" | "set_variable" | "clear_variable" | "attack" | "abilities" | "defense" | "resistance"
            | "movement_costs" | "max_moves" | "x" | "y" | "role" | "alignment" | "zoc" => Self::Rules,
            _ => Self::Anything,
        }
    }

    pub(super) fn of_modify_unit(action: &Node) -> Self {
        let of_tag = |tag: &Node| match tag.name() {
            "object" | "trait" => Self::of_object(tag),
            name => Self::of_field(name),
        };
        let of_keys = action.attributes().map(|(key, _)| Self::of_field(key));
        of_keys.chain(action.children().iter().map(of_tag)).max().unwrap_or(Self::Nothing)
    }

    pub(super) fn of_object(object: &Node) -> Self {
        let of_effect = |effect: &Node| match effect.text("apply_to") {
            "attack" | "new_attack" | "remove_attacks" | "new_ability" | "remove_ability" | "defense"
            | "resistance" | "alignment" | "fearless" => Self::Rules,
            "movement" | "movement_costs" | "vision" | "vision_costs" | "zoc" | "max_attacks" => Self::Orders,
            kind if is_cosmetic(kind) => Self::Nothing,
            _ => Self::Anything,
        };
        object.all("effect").map(of_effect).max().unwrap_or(Self::Nothing)
    }
}

/// Upper bounds, as tests of the event's primary unit, on whether something changes.
#[derive(Clone)]
pub(super) struct Effect {
    /// The outcome of the fight that sets it off.
    pub fight: Condition,
    /// That, or anything after it.
    pub later: Condition,
}

impl Effect {
    pub(super) const UNKNOWN: Self = Self { fight: Condition::Always, later: Condition::Always };

    pub(super) fn none() -> Self {
        Self { fight: never(), later: never() }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self { fight: either(self.fight, other.fight), later: either(self.later, other.later) }
    }

    pub(super) fn given(self, condition: &Condition) -> Self {
        Self { fight: both(condition.clone(), self.fight), later: both(condition.clone(), self.later) }
    }

    /// The same for an event whose units are not known.
    pub(super) fn on_anybody(self) -> Self {
        let widened = |condition| if condition == never() { condition } else { Condition::Always };
        Self { fight: widened(self.fight), later: widened(self.later) }
    }
}

/// A change to units that meet a condition: to one of the event's own, or else to any.
pub(super) fn on_party(party: Option<Party>, units: Condition, change: Change, moment: Moment) -> Effect {
    let spares_primary = moment == Moment::Death && change <= Change::Harm;
    if change == Change::Nothing || spares_primary && party == Some(Party::Primary) {
        return Effect::none();
    }
    let later = party.map_or_else(|| somebody(units.clone()), |party| party.meets(units.clone()));
    let fight = match party {
        _ if change == Change::Orders || change == Change::Rules && moment != Moment::During => never(),
        Some(party) => party.meets(units),
        None if spares_primary => opponent(units),
        None => {
            // While strikes may follow, a neighbour's aura counts too.
            let beside = if moment == Moment::During { neighbour(Relation::Any, units.clone()) } else { never() };
            let at_hand = either(units, beside);
            either(at_hand.clone(), opponent(at_hand))
        }
    };
    Effect { fight, later }
}
