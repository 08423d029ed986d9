//! Whole turns, on boards that are made here.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use warcouncil_advisor::{AdviceOptions, Adviser, ThreatModel, TurnStep};
use warcouncil_tactics::*;

const VILLAGE: TerrainId = TerrainId(1);
const KEEP: TerrainId = TerrainId(2);
const CASTLE: TerrainId = TerrainId(3);
const WALL: TerrainId = TerrainId(4);

fn field() -> Setup {
    let mut terrains = ["grass", "village", "keep", "castle", "wall"].map(Terrain::new);
    (terrains[1].village, terrains[1].heals, terrains[2].keep, terrains[3].castle) = (true, 8, true, true);
    Setup::new(Board::filled(14, 9, terrains.into()), vec![Side::default(); 2])
}

fn soldier(side: u8, at: Hex, hp: i32, damage: i32) -> Unit {
    let footing = [40, 60, 60, 60].map(|defence| Footing::new(1, defence));
    let mut unit = Unit::new("soldier", SideId(side), at, 30, 4, [&footing[..], &[Footing::IMPASSABLE]].concat());
    (unit.hp, unit.price, unit.weapons) = (hp, 15, vec![Weapon::new("sword", damage, 3)]);
    unit
}

fn leader(side: u8, at: Hex) -> Unit {
    let mut unit = soldier(side, at, 30, 8);
    unit.leader = true;
    unit
}

fn plan(setup: &Setup) -> Vec<TurnStep> {
    Adviser::default().plan(&Position::new(setup.clone()).unwrap().view(SideId(1), Sight::Player).unwrap())
}

fn end_of(steps: &[TurnStep], start: Hex) -> Hex {
    let moved =
        |step: &TurnStep| if let TurnStep::Move(it) = step { (it.from == start).then_some(it.to) } else { None };
    steps.iter().find_map(moved).unwrap_or(start)
}

/// Two keeps, villages and walls at random, and recruits with specials.
fn random_game(random: &mut Random) -> Setup {
    let mut setup = field();
    for hex in setup.board.hexes() {
        setup.board.set(hex, *[VILLAGE, WALL].get(random.random_range(0..14)).unwrap_or(&TerrainId(0)));
    }
    for (side, keep) in [(1, Hex::new(2, 5)), (2, Hex::new(13, 5))] {
        setup.board.set(keep, KEEP);
        for near in keep.neighbours() {
            setup.board.set(near, CASTLE);
        }
        setup.units.push(leader(side, keep));
        for special in ["backstab", "berserk", "charge", "drain", "magical", "plague", "poison", "slow", "swarm"] {
            let mut recruit = soldier(side, keep, 30, random.random_range(4..8));
            recruit.weapons[0].specials.extend(Special::standard(special));
            (recruit.max_experience, recruit.advancements) = (10, vec![soldier(side, keep, 30, 9)]);
            setup.recruits.extend(random.random_bool(0.4).then_some(recruit));
        }
        setup.recruits.push(soldier(side, keep, 30, 5));
    }
    for side in &mut setup.sides {
        (side.gold, side.defeat) = (60, Defeat::NoLeader);
    }
    setup
}

#[test]
fn it_gangs_up_on_the_enemy_that_can_be_killed() {
    let (mut setup, hurt) = (field(), Hex::new(6, 3));
    setup.units = vec![soldier(1, Hex::new(4, 4), 30, 6), soldier(1, Hex::new(4, 5), 30, 6)];
    setup.units.extend([soldier(2, hurt, 16, 6), soldier(2, Hex::new(6, 7), 30, 6)]);
    let targets =
        plan(&setup).into_iter().filter_map(|it| if let TurnStep::Attack(it) = it { Some(it.target) } else { None });
    assert_eq!(targets.collect::<Vec<_>>(), [hurt, hurt]);
}

#[test]
fn a_hurt_leader_leaves_the_reach_of_the_enemy() {
    let (mut setup, start) = (field(), Hex::new(6, 5));
    setup.units = vec![leader(1, start), soldier(2, Hex::new(9, 4), 30, 7), soldier(2, Hex::new(9, 6), 30, 7)];
    setup.units[0].hp = 12;
    let to = end_of(&plan(&setup), start);
    let view = Position::new(setup).unwrap().view(SideId(1), Sight::Player).unwrap();
    assert_eq!(view.after_move(Move { from: start, to }).unwrap().kill(to, &Limits::default()).unwrap().bound, 0.0);
}

#[test]
fn it_takes_a_village_and_recruits_what_hurts_the_enemy() {
    let (mut setup, keep, scout, village) = (field(), Hex::new(2, 2), Hex::new(2, 7), Hex::new(5, 8));
    for (hex, terrain) in [(keep, KEEP), (Hex::new(2, 3), CASTLE), (village, VILLAGE)] {
        setup.board.set(hex, terrain);
    }
    setup.units = vec![leader(1, keep), soldier(1, scout, 30, 5)];
    for y in 1..=3 {
        setup.units.push(soldier(2, Hex::new(14, y), 30, 5));
        setup.units[1 + y as usize].damage_taken = vec![("blade".into(), 40)];
    }
    setup.recruits = vec![soldier(1, keep, 30, 6), soldier(1, keep, 30, 5)];
    setup.recruits[1].weapons[0].damage_type = "impact".into();
    setup.sides[0].gold = 20;
    let steps = plan(&setup);
    assert_eq!(end_of(&steps, scout), village);
    assert!(steps.contains(&TurnStep::Recruit { choice: 1, at: Hex::new(2, 3) }), "{steps:?}");
}

#[test]
fn a_unit_in_the_fog_changes_no_step() {
    let mut setup = field();
    setup.sides[0].fog = Cover::BeyondVision;
    setup.units = vec![soldier(1, Hex::new(2, 5), 30, 6), soldier(2, Hex::new(5, 5), 20, 6)];
    let alone = plan(&setup);
    setup.units.push(soldier(2, Hex::new(9, 5), 30, 30));
    assert!(!alone.is_empty());
    assert_eq!(plan(&setup), alone);
}

#[test]
fn whole_games_are_legal_and_the_same_each_time() {
    let play = |seed: u64| {
        let mut random = Random::seed_from_u64(seed);
        let mut state = Position::new(random_game(&mut random)).unwrap().state();
        let mut players = [ThreatModel::Reply, ThreatModel::PowerProjection].map(|threat| {
            let mut options = AdviceOptions::default();
            (options.work, options.threat) = (5, threat);
            Adviser::new(options)
        });
        while state.ending().is_none() && state.turn() <= 8 {
            let player = &mut players[usize::from(state.to_move().0) - 1];
            assert_eq!(player.play_turn(&mut state, &mut |sides| random.random_range(0..sides)), [], "seed {seed}");
        }
        state
    };
    let ends: Vec<State> = (0..8).map(play).collect();
    assert!(ends.iter().flat_map(State::units).filter(|unit| unit.experience > 0).count() > 8);
    assert_eq!(format!("{:?}", play(0)), format!("{:?}", ends[0]));
}

#[test]
fn the_largest_damage_can_drain() {
    let (mut setup, target) = (field(), Hex::new(4, 5));
    setup.units = vec![soldier(1, Hex::new(4, 4), 30, 30_000), soldier(2, target, 30, 1)];
    setup.units[0].weapons[0].specials.extend(Special::standard("drain"));
    setup.units[0].weapons[0].specials.push(Special::new("huge", SpecialKind::Damage(Modifier::multiply(1000.0))));
    setup.units[1].damage_taken = vec![("blade".into(), 30_000)];
    assert!(plan(&setup).iter().any(|step| matches!(step, TurnStep::Attack(attack) if attack.target == target)));
}

#[test]
fn recruits_that_pay_the_largest_price_to_their_side_fill_the_castle() {
    let (mut setup, keep) = (field(), Hex::new(3, 3));
    setup.board.set(keep, KEEP);
    for near in keep.neighbours() {
        setup.board.set(near, CASTLE);
    }
    setup.units = vec![leader(1, keep), leader(2, Hex::new(14, 9))];
    setup.recruits = vec![soldier(1, keep, 30, 6)];
    setup.recruits[0].price = -1_000_000_000;
    assert_eq!(plan(&setup).iter().filter(|step| matches!(step, TurnStep::Recruit { .. })).count(), 6);
}
