//! Reviews of games that are played here, move by move.

use warcouncil_advisor::{Fault, Review, ReviewOptions, Weights, review};
use warcouncil_tactics::*;

const GRUNT: Hex = Hex::new(5, 5);

fn field() -> Setup {
    Setup::new(Board::filled(16, 9, vec![Terrain::new("grass")]), vec![Side::default(); 2])
}

/// Adds a unit of 20 gold that is hit 70% of the time.
fn add(setup: &mut Setup, side: u8, at: Hex, hp: i32, weapons: &[(i32, i32)]) -> usize {
    let mut unit = Unit::new("soldier", SideId(side), at, hp, 3, [Footing::new(1, 30)]);
    unit.weapons = weapons.iter().map(|&(damage, strikes)| Weapon::new("sword", damage, strikes)).collect();
    unit.price = 20;
    setup.units.push(unit);
    setup.units.len() - 1
}

struct Game(History);

impl Game {
    fn new(setup: &Setup) -> Self {
        Self(History::new(Position::new(setup.clone()).unwrap().state()))
    }

    fn play(mut self, deed: Deed, action: impl Fn(&State) -> Action) -> Self {
        let mut state = self.0.last().state.clone();
        state.apply(action(&state), &mut |_| 0).unwrap();
        self.0.push(deed, state);
        self
    }

    fn walk(self, from: Hex, to: Hex) -> Self {
        self.play(Deed::Move(Move { from, to }), |state| state.move_to(from, to).unwrap())
    }

    fn end_turn(self) -> Self {
        self.play(Deed::TurnBegins, |_| Action::EndTurn)
    }

    /// `hits` has an `x` for each strike that hits and a `.` for each that misses.
    fn attack(mut self, unit: Hex, target: Hex, weapon: usize, hits: &str) -> Self {
        let (mut state, mut hits) = (self.0.last().state.clone(), hits.chars());
        let mut dice = |_| if hits.next() == Some('x') { 0 } else { 99 };
        let battle = Battle::roll(state.engage(unit, target, weapon).unwrap(), &mut dice);
        state.conclude(&battle.engagement, &battle.outcome).unwrap();
        self.0.push(Deed::Attack(Box::new(battle)), state);
        self
    }

    fn review(&self) -> Review {
        review(&self.0, &ReviewOptions::default(), &|_| {})
    }

    fn faults(&self) -> Vec<Fault> {
        self.review().mistakes.into_iter().map(|mistake| mistake.fault).collect()
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn two_hits_of_three_strikes_at_70_and_one_at_60_are_not_rare() {
    let (mut setup, [first, second]) = (field(), [Hex::new(5, 4), Hex::new(5, 6)]);
    add(&mut setup, 1, first, 30, &[(5, 3)]);
    let clumsy = add(&mut setup, 1, second, 30, &[(5, 1)]);
    setup.units[clumsy].weapons[0].accuracy = -10;
    add(&mut setup, 2, GRUNT, 50, &[]);
    let luck = Game::new(&setup).attack(first, GRUNT, 0, "x.x").attack(second, GRUNT, 0, ".").end_turn().review().luck;
    let hits = luck[0].hits.dealt;
    assert_eq!((hits.actual, luck[1].hits.taken, luck[0].damage.dealt.actual), (2, hits, 10));
    assert_close(hits.expected, 2.7);
    assert_close(hits.at_most.unwrap(), 0.3924);
    assert_close(luck[0].damage.net.at_most.unwrap(), 0.3924);
    assert_close(luck[1].damage.net.at_least.unwrap(), 0.3924);
    assert_close(luck[0].course[1].1, 10.0 - 13.5);
}

#[test]
fn what_drain_gives_back_does_not_count_against_the_damage_dealt() {
    let (mut setup, bat) = (field(), Hex::new(5, 4));
    add(&mut setup, 1, GRUNT, 60, &[(1, 1)]);
    let drainer = add(&mut setup, 2, bat, 40, &[(10, 3)]);
    setup.units[drainer].hp = 10;
    setup.units[drainer].weapons[0].specials.extend(Special::standard("drain"));
    let dealt = Game::new(&setup).attack(GRUNT, bat, 0, "xxxx").review().luck[0].damage.dealt;
    assert_eq!(dealt.actual, 1);
    assert_close(dealt.expected, 0.7);
}

#[test]
fn an_unlikely_survival_is_a_swing() {
    let (mut setup, at) = (field(), Hex::new(5, 4));
    add(&mut setup, 1, at, 30, &[(9, 3)]);
    add(&mut setup, 2, GRUNT, 5, &[]);
    let review = Game::new(&setup).attack(at, GRUNT, 0, "...").review();
    assert_eq!((review.swings[0].favoured, review.luck[0].kills.dealt.actual), (SideId(2), 0));
    assert_close(review.swings[0].chance, 0.027);
    assert_close(review.luck[0].kills.dealt.at_most.unwrap(), 0.027);
    assert!(review.mistakes.is_empty());
}

#[test]
fn walking_into_danger_is_a_mistake_only_if_the_danger_was_seen() {
    let (mut setup, home, exposed) = (field(), Hex::new(11, 5), Hex::new(9, 5));
    add(&mut setup, 1, home, 5, &[]);
    let enemy = add(&mut setup, 2, GRUNT, 30, &[(9, 3)]);
    let faults = |setup: &Setup| Game::new(setup).walk(home, exposed).end_turn().faults();
    let [Fault::Exposed { unit, at, death, refuge, refuge_death, .. }] = faults(&setup)[..] else { panic!() };
    assert_eq!((unit, at, refuge_death), (home, exposed, 0.0));
    assert!(refuge.distance(GRUNT) > 4 && refuge.distance(home) <= 3);
    assert_close(death, 0.973);

    let mut foggy = setup.clone();
    (foggy.sides[0].fog, foggy.units[0].vision) = (Cover::BeyondVision, Some(3));
    assert!(faults(&foggy).is_empty(), "it came into sight only with the move");
    setup.units[enemy].abilities.push(Ability::new("ambush", AbilityKind::Hides));
    assert!(faults(&setup).is_empty());
}

#[test]
fn a_likely_kill_must_not_be_passed_up_for_nothing() {
    let (mut setup, home, other) = (field(), Hex::new(8, 5), Hex::new(8, 6));
    add(&mut setup, 1, home, 30, &[(9, 3)]);
    add(&mut setup, 2, GRUNT, 5, &[]);
    let [Fault::MissedKill { better, .. }] = &Game::new(&setup).end_turn().faults()[..] else { panic!() };
    assert_eq!((better.target, better.attacks[0].attack.unit), (GRUNT, home));
    assert!(Game::new(&setup).faults().is_empty(), "the turn is not over");

    add(&mut setup, 2, other, 5, &[]);
    assert!(Game::new(&setup).attack(home, other, 0, "x").end_turn().faults().is_empty(), "it had other work");
}

#[test]
fn the_backstabber_should_go_second() {
    let (mut setup, thief, guard, behind) = (field(), Hex::new(5, 4), Hex::new(5, 8), Hex::new(5, 6));
    let dagger = add(&mut setup, 1, thief, 30, &[(5, 1)]);
    setup.units[dagger].weapons[0].specials.extend(Special::standard("backstab"));
    add(&mut setup, 1, guard, 30, &[(7, 1)]);
    add(&mut setup, 2, GRUNT, 17, &[]);
    let faults = Game::new(&setup).attack(thief, GRUNT, 0, "x").faults();
    let [Fault::WorseAttack { played, chance, better, .. }] = &faults[..] else { panic!("{faults:?}") };
    assert_eq!((played.unit, *chance, better.attacks[0].attack.unit), (thief, 0.0, guard));
    assert_close(better.chance, 0.49);
    // Bad dice make no mistake of the right order.
    assert!(Game::new(&setup).walk(guard, behind).attack(behind, GRUNT, 0, ".").faults().is_empty());
}

#[test]
fn a_weapon_is_worse_only_if_it_is_in_no_way_better() {
    let (mut setup, at) = (field(), Hex::new(5, 4));
    add(&mut setup, 1, at, 30, &[(9, 3), (2, 3)]);
    add(&mut setup, 2, GRUNT, 40, &[]);
    let faults = |setup: &Setup| Game::new(setup).attack(at, GRUNT, 1, "xxx").faults();
    let [Fault::WorseWeapon { better, .. }] = &faults(&setup)[..] else { panic!() };
    assert_eq!(better.attacker.weapon, Some(0));
    setup.units[0].weapons[1].specials.extend(Special::standard("poison"));
    assert!(faults(&setup).is_empty());
}

#[test]
fn a_hex_behind_a_screen_that_can_fall_is_no_refuge() {
    let refuge = |start: i32, moves: i32| {
        let mut setup = Setup::new(Board::filled(1, 12, vec![Terrain::new("grass")]), vec![Side::default(); 2]);
        let frail = add(&mut setup, 1, Hex::new(1, start), 5, &[]);
        (setup.units[frail].moves, setup.units[frail].max_moves) = (moves, moves);
        let screen = add(&mut setup, 1, Hex::new(1, 8), 1, &[]);
        (setup.units[screen].moves, setup.units[screen].price) = (0, 0);
        for y in [10, 11] {
            let enemy = add(&mut setup, 2, Hex::new(1, y), 30, &[(9, 3)]);
            setup.units[enemy].max_moves = 5;
        }
        let faults = Game::new(&setup).end_turn().faults();
        faults.into_iter().find_map(|fault| match fault {
            Fault::Exposed { at, refuge, .. } if at.y == start => Some(refuge.y),
            _ => None,
        })
    };
    // Once the screen has fallen, the enemy can attack as far as the fifth hex, or the fourth with the nearer unit.
    assert_eq!((refuge(7, 2), refuge(7, 4)), (None, Some(3)));
}

#[test]
fn the_standing_counts_units_wounds_and_gold_and_gives_away_nothing_hidden() {
    let (mut setup, at) = (field(), Hex::new(5, 4));
    add(&mut setup, 1, at, 30, &[(10, 1)]);
    add(&mut setup, 2, GRUNT, 40, &[]);
    let hidden = add(&mut setup, 2, Hex::new(15, 5), 40, &[]);
    setup.units[hidden].abilities.push(Ability::new("ambush", AbilityKind::Hides));
    setup.sides[0].gold = 50;
    let standings = |setup: &Setup, side| {
        let mut options = ReviewOptions::default();
        options.side = side;
        review(&Game::new(setup).attack(at, GRUNT, 0, "x").end_turn().0, &options, &|_| {}).standings
    };
    let [first, second] = [0, 1].map(|side| standings(&setup, None)[side].course[0]);
    let wound = f64::from(Weights::default().health) * 20.0 / 4.0;
    assert_close(second.units, 40.0 - wound);
    assert_close(first.lead, 20.0 + 50.0 - second.units - f64::from(second.gold));
    assert_close(second.lead, -first.lead);

    assert_close(standings(&setup, Some(SideId(1)))[1].course[0].units, 20.0 - wound);
    setup.sides[0].fog = Cover::BeyondVision;
    assert_eq!((standings(&setup, Some(SideId(1))).len(), standings(&setup, None).len()), (0, 2));
}
