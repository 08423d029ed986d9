//! The sides, with their gold and the units that they can buy.

use warcouncil_tactics::ranges::GOLD;
use warcouncil_tactics::{Board, Cover, Defeat, Setup, Sharing, Side, SideId, Unit};

use crate::ErrorKind;
use crate::node::Node;
use crate::units::Types;

/// One `[[side]]`, before it has its number.
#[derive(Clone, Default)]
pub struct Player {
    side: Side,
    defeat: Option<Defeat>,
    recruits: Vec<Unit>,
    recalls: Vec<Unit>,
}

impl Player {
    /// Adds the side to a setup that has its units.
    pub fn join(mut self, id: SideId, setup: &mut Setup) {
        let has_leader = setup.units.iter().any(|unit| unit.side == id && unit.leader);
        self.side.defeat = self.defeat.unwrap_or(if has_leader { Defeat::NoLeader } else { Defeat::NoUnits });
        for unit in self.recruits.iter_mut().chain(&mut self.recalls) {
            unit.side = id;
        }
        setup.sides.push(self.side);
        setup.recruits.extend(self.recruits);
        setup.recalls.extend(self.recalls);
    }
}

pub fn side<'a>(node: Node<'a>, types: &Types<'a>) -> Option<Player> {
    let (mut fields, board) = (node.fields()?, &types.rules.map.board);
    let mut side = Side::default();
    fields.update("name", &mut side.name, Node::label);
    fields.update("human", &mut side.human, Node::flag);
    fields.update("secret_name", &mut side.secret_name, Node::flag);
    fields.update("hidden", &mut side.hidden, Node::flag);
    fields.update("skips_turns", &mut side.skips_turns, Node::flag);
    side.colour = fields.get("colour").and_then(Node::colour);
    side.teams = fields.each("team", Node::string);
    fields.update("fog", &mut side.fog, |node| cover(node, board));
    fields.update("shroud", &mut side.shroud, |node| cover(node, board));
    fields.update("shares", &mut side.sharing, |node| {
        node.choice(&[("all", Sharing::All), ("shroud", Sharing::Shroud), ("nothing", Sharing::Nothing)])
    });
    side.villages = fields.each("villages", |node| {
        let hex = node.hex(board)?;
        if board.terrain(hex)?.village { Some(hex) } else { node.fail(ErrorKind::NotVillage) }
    });
    fields.update("gold", &mut side.gold, |node| node.int(GOLD));
    fields.update("income", &mut side.income, |node| node.int(GOLD));
    fields.update("village_income", &mut side.village_income, |node| node.int(GOLD));
    fields.update("village_support", &mut side.village_support, |node| node.int(0..=*GOLD.end()));
    let defeats = [("no_leader", Defeat::NoLeader), ("no_units", Defeat::NoUnits), ("never", Defeat::Never)];
    Some(Player {
        side,
        defeat: fields.get("defeat").and_then(|node| node.choice(&defeats)),
        recruits: fields.each("recruits", |name| types.fresh(name)),
        recalls: fields.each("recalls", |node| types.individual(&mut node.fields()?)),
    })
}

/// `true`, `false` or `{ except = [hexes] }`.
fn cover(node: Node<'_>, board: &Board) -> Option<Cover> {
    if node.raw().is_table() {
        return Some(Cover::Except(node.fields()?.required("except")?.hexes(board)));
    }
    Some(if node.flag()? { Cover::BeyondVision } else { Cover::Off })
}
