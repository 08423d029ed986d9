//! The reasons of moves that are given here, whatever the adviser would choose.

use warcouncil_advisor::{Advice, Reason, TurnStep};
use warcouncil_tactics::*;

fn hex(y: i32) -> Hex {
    Hex::new(1, y)
}

/// A corridor with a keep at its head: a frail leader, a guard behind it, and an enemy that can come five hexes.
fn explain(moves: &[(i32, i32)]) -> Advice {
    let mut keep = Terrain::new("keep");
    keep.keep = true;
    let mut board = Board::filled(1, 12, vec![Terrain::new("grass"), keep]);
    board.cells[0] = TerrainId(1);
    let mut setup = Setup::new(board, vec![Side::default(); 2]);
    for (side, y, hp) in [(1, 5, 5), (1, 4, 60), (2, 9, 30)] {
        let mut unit = Unit::new("soldier", SideId(side), hex(y), hp, 5, [Footing::new(1, 30); 2]);
        unit.weapons.push(Weapon::new("sword", 9, 1));
        unit.leader = y == 5;
        setup.units.push(unit);
    }
    let view = Position::new(setup).unwrap().view(SideId(1), Sight::Player).unwrap();
    let steps: Vec<_> = moves.iter().map(|&(from, to)| TurnStep::Move(Move { from: hex(from), to: hex(to) })).collect();
    Advice::explain(&view, &steps, &Limits::default())
}

#[test]
fn a_guard_that_steps_before_its_leader_screens_it_and_takes_its_risk_away() {
    assert!((explain(&[]).risk_at(hex(5)).unwrap().bound - 0.7).abs() < 1e-9);
    let advice = explain(&[(4, 6)]);
    assert_eq!(advice.steps[0].reasons, [Reason::Screens { friend: hex(5), enemies: 1 }]);
    assert_eq!(advice.risk_at(hex(5)).unwrap().bound, 0.0);
}

#[test]
fn a_leader_goes_to_the_keep_or_falls_back() {
    assert_eq!(explain(&[(5, 1)]).steps[0].reasons, [Reason::Keep]);
    assert_eq!(explain(&[(5, 2)]).steps[0].reasons, [Reason::Retreats { enemies: 1 }]);
    assert_eq!(explain(&[(5, 2), (4, 5)]).steps[0].reasons, [Reason::MakesRoom]);
}

#[test]
fn a_step_that_the_rules_refuse_is_left_out() {
    assert_eq!(explain(&[(5, 12)]).steps, []);
}
