//! What changes before the enemies attack.

use warcouncil_tactics::*;

use crate::fixture::*;

const OURS: Hex = hex(5, 5);

#[test]
fn the_enemies_strike_at_the_time_of_day_of_their_turn() {
    for (side, damage) in [(1, 9.0), (2, 11.0)] {
        let mut setup = field(9, 9);
        (setup.schedule.current, setup.to_move) = (3, SideId(side));
        add(&mut setup, side, OURS, 50, []);
        grunt(&mut setup, 3 - side, hex(5, 8));
        let kill = kill(&setup, OURS);
        assert!(!kill.this_turn);
        assert_close(kill.expected_damage, 2.0 * 0.6 * damage);
    }
}

#[test]
fn healing_and_poison_change_an_attacker_before_it_strikes() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, OURS, 50, []);
    let swarm = add(&mut setup, 2, hex(5, 8), 40, [weapon(1, 10, &["swarm"])]);
    swarm.hp = 20;
    assert_close(kill(&setup, OURS).expected_damage, 0.6 * 5.0);
    setup.board.set(hex(5, 8), VILLAGE);
    assert_close(kill(&setup, OURS).expected_damage, 0.6 * 7.0);
    setup.board.set(hex(5, 8), FOREST);
    setup.units[1].statuses.set(Status::Poisoned, true);
    assert_close(kill(&setup, OURS).expected_damage, 0.6 * 3.0);
}

#[test]
fn every_enemy_side_attacks_and_an_ally_heals_in_between() {
    let mut setup = field(9, 9);
    setup.sides = vec![Side::new("side"); 4];
    for (side, team) in setup.sides.iter_mut().zip(["us", "them", "us", "them"]) {
        side.teams = vec![team.into()];
    }
    add(&mut setup, 1, OURS, 10, []);
    add(&mut setup, 4, hex(5, 2), 30, [weapon(5, 1, &[])]);
    add(&mut setup, 2, hex(5, 8), 30, [weapon(5, 1, &[])]);
    assert_eq!(order(&kill(&setup, OURS)), [hex(5, 8), hex(5, 2)]);
    assert_close(kill(&setup, OURS).chance, 0.36);
    add(&mut setup, 3, hex(4, 5), 30, []).abilities.push(ability("heals+4"));
    assert_close(kill(&setup, OURS).chance, 0.0);
}

#[test]
fn a_unit_in_a_gap_leaves_its_hex_and_is_reached_from_one_side() {
    let mut setup = field(3, 9);
    for at in [hex(1, 5), hex(3, 5), hex(1, 6), hex(3, 6)] {
        setup.board.set(at, WALL);
    }
    add(&mut setup, 1, hex(2, 4), 30, []).moves = 2;
    for x in 1..=3 {
        grunt(&mut setup, 2, hex(x, 9));
    }
    let danger = view(&setup).danger(hex(2, 4), &Limits::default()).unwrap().hexes;
    let attacks = |at| danger.iter().find(|hex| hex.target == at).unwrap().attacks.len();
    assert_eq!([hex(2, 2), hex(2, 3), hex(2, 5), hex(2, 6)].map(attacks), [0, 1, 1, 3]);
    assert!(danger.is_sorted_by(|a, b| (a.chance, a.expected_damage) <= (b.chance, b.expected_damage + 1e-9)));
}

#[test]
fn the_leader_heads_the_list_of_units_in_danger() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, hex(1, 1), 30, []);
    add(&mut setup, 1, hex(9, 1), 30, []).leader = true;
    add(&mut setup, 1, OURS, 9, []);
    grunt(&mut setup, 2, hex(5, 9));
    let kills = view(&setup).standing_danger(&Limits::default());
    assert_eq!(kills.iter().map(|kill| kill.target).collect::<Vec<_>>(), [hex(9, 1), OURS, hex(1, 1)]);
}

#[test]
fn an_effect_that_runs_out_is_reported_only_for_later_turns() {
    let (mut setup, theirs) = (field(9, 9), hex(5, 7));
    grunt(&mut setup, 1, OURS).notes.push(Note::new(Topic::LaterTurns, "stun", ""));
    grunt(&mut setup, 2, theirs);
    assert_eq!(kill(&setup, theirs).warnings, []);
    assert_eq!(kill(&setup, OURS).warnings[0].source, Source::Unit(OURS));
}
