//! Faults that players have reported in Wesnoth, each with the right value.

use warcouncil_tactics::*;

use crate::fixture::*;

const HERE: Hex = hex(5, 5);
const NEXT: Hex = hex(5, 6);

fn fight(setup: &Setup, weapon: Option<usize>, as_game: bool) -> Fight {
    let mut request = FightRequest::new(HERE, NEXT);
    (request.weapon, request.as_game) = (weapon, as_game);
    view(setup).fight(&request).unwrap()
}

fn reach(view: &View, unit: Hex) -> Vec<Hex> {
    view.reach(unit, Moves::Full).unwrap().hexes.iter().map(|hex| hex.at).collect()
}

fn assert_is_a_distribution(hp: &Distribution) {
    assert!(hp.outcomes().iter().all(|(_, chance)| (0.0..=1.0).contains(chance)));
    assert_close(hp.outcomes().iter().map(|outcome| outcome.1).sum(), 1.0);
}

#[test]
fn both_sides_can_die() {
    let mut setup = field(9, 9);
    grunt(&mut setup, 1, HERE).hp = 1;
    grunt(&mut setup, 2, NEXT).hp = 1;
    let fight = fight(&setup, None, false);
    assert_close(fight.attacker.untouched, 0.7216);
    assert_close(fight.attacker.hp.at_least(1), 0.7216);
    assert_close(fight.defender.hp.death(), 0.696);
}

#[test]
fn a_unit_with_no_level_to_gain_is_not_healed() {
    let mut setup = field(9, 9);
    let veteran = grunt(&mut setup, 1, HERE);
    (veteran.hp, veteran.experience) = (20, 41);
    grunt(&mut setup, 2, NEXT);
    let (truth, game) = (fight(&setup, None, false), fight(&setup, None, true));
    for (hp, chance) in [(20, 0.16), (11, 0.48), (2, 0.36)] {
        assert_close(truth.attacker.hp.chance_of(hp), chance);
    }
    assert!(truth.game_differs && truth.attacker.level_up == 0.0);
    assert_close(game.attacker.hp.chance_of(38), 1.0);
}

#[test]
fn only_the_kill_that_levels_a_unit_cures_its_poison() {
    let mut setup = field(9, 9);
    let veteran = grunt(&mut setup, 1, HERE);
    veteran.experience = 36;
    give_advancement(veteran);
    add(&mut setup, 2, NEXT, 8, [weapon(4, 3, &["poison"])]);
    assert_close(fight(&setup, None, false).attacker.poisoned, 0.14976);
    assert_close(fight(&setup, None, false).attacker.level_up, 0.84);
}

#[test]
fn berserk_goes_on_past_the_games_cut_off() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 48, [weapon(4, 3, &[]), ranged(13, 2, &["magical"])]);
    let berserker = add(&mut setup, 2, NEXT, 48, [weapon(7, 4, &["berserk"])]);
    (berserker.footing, berserker.damage_taken) = ([Footing::new(1, 30); 4].into(), vec![("blade".into(), 80)]);
    let (truth, game) = (fight(&setup, Some(0), false), fight(&setup, Some(0), true));
    let figures = [&truth.attacker, &truth.defender, &game.attacker, &game.defender].map(|it| it.hp.death());
    assert_eq!(figures.map(|chance| (chance * 1e6).round()), [999_748.0, 252.0, 993_534.0, 0.0]);
    let best = fight(&setup, None, false);
    assert_eq!((best.attacker.weapon, best.defender.weapon), (Some(1), None));
}

#[test]
fn an_almost_certain_slow_keeps_a_chain_of_fights_a_distribution() {
    for hp in [150, 222, 300] {
        let mut setup = field(9, 9);
        add(&mut setup, 2, HERE, hp, [weapon(12, 3, &[])]);
        for (index, at) in HERE.neighbours().into_iter().enumerate() {
            let arm = if index == 0 { weapon(1, 40, &["slow", "magical"]) } else { weapon(13, 4, &[]) };
            add(&mut setup, 1, at, 30, [arm]);
        }
        let kill = kill(&setup, HERE);
        assert_is_a_distribution(&kill.hp);
        assert_eq!((order(&kill)[0], kill.attacks.len()), (HERE.neighbours()[0], 6));
        assert!(kill.attacks.iter().all(|odds| (0.0..=1.0).contains(&odds.chance) && (0.0..=1.0).contains(&odds.risk)));
    }
}

#[test]
fn very_many_strikes_and_hit_points_are_exact() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 1000, [weapon(2, 90, &[]), weapon(9, 4, &["drain", "berserk", "slow"])]);
    add(&mut setup, 2, NEXT, 1000, [weapon(3, 70, &[])]);
    let plain = fight(&setup, Some(0), false);
    assert_close(plain.defender.hp.mean(), 1000.0 - 2.0 * 90.0 * 0.6);
    assert_close(plain.attacker.hp.chance_of(1000) / 0.4_f64.powi(70), 1.0);
    setup.units[1].weapons[0] = weapon(11, 3, &[]);
    let tangled = fight(&setup, Some(1), false);
    assert_is_a_distribution(&tangled.attacker.hp);
    assert_is_a_distribution(&tangled.defender.hp);
}

#[test]
fn a_special_that_needs_hit_points_ends_with_the_first_wound() {
    let mut setup = field(9, 9);
    let mut vigour = Special::new("vigour", SpecialKind::Damage(Modifier::add(4)));
    vigour.condition = Condition::HitPoints(51..=i32::MAX);
    add(&mut setup, 1, HERE, 51, [weapon(10, 2, &[])]).weapons[0].specials.push(vigour);
    grunt(&mut setup, 2, NEXT);
    let hp = fight(&setup, None, false).defender.hp;
    assert_close(hp.chance_of(38 - 14 - 10), 0.6 * 0.6 * 0.6);
    assert_close(hp.chance_of(38 - 14 - 14), 0.6 * 0.4 * 0.6);
}

#[test]
fn halves_of_damage_round_towards_the_base() {
    let mut setup = field(9, 9);
    setup.schedule.current = 1;
    add(&mut setup, 1, HERE, 38, [weapon(10, 2, &["charge"]), weapon(6, 1, &[])]).alignment = Alignment::Lawful;
    add(&mut setup, 2, NEXT, 18, []).damage_taken = vec![("blade".into(), 50)];
    let charge = fight(&setup, Some(0), false).attacker;
    assert_eq!((charge.steps.after_specials, charge.steps.exact, charge.damage), (20, 12.5, 13));
    setup.units[1].damage_taken.clear();
    assert_eq!(fight(&setup, Some(1), false).attacker.damage, 7);
}

#[test]
fn poison_earns_nothing_against_a_unit_that_any_hit_kills() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 30, [weapon(5, 3, &["poison"]), ranged(5, 3, &[])]);
    grunt(&mut setup, 2, NEXT).hp = 1;
    assert_eq!(fight(&setup, None, false).attacker.weapon, Some(1));
    assert_eq!(kill(&setup, NEXT).attacks[0].attack.weapon, 1);
}

#[test]
fn more_strikes_win_even_when_a_level_up_is_certain() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 30, [weapon(5, 2, &[]), weapon(5, 3, &[])]);
    grunt(&mut setup, 2, NEXT);
    for unit in &mut setup.units {
        unit.experience = unit.max_experience - 1;
        give_advancement(unit);
    }
    assert_eq!(fight(&setup, None, false).attacker.weapon, Some(1));
    assert_eq!(kill(&setup, NEXT).attacks[0].attack.weapon, 1);
}

#[test]
fn a_tie_between_weapons_that_end_differently_is_reported() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 40, [weapon(1, 1, &[])]);
    add(&mut setup, 2, NEXT, 40, [weapon(14, 2, &[]), weapon(7, 4, &[])]);
    assert_eq!(fight(&setup, None, false).warnings[0].source, Source::Unit(NEXT));
    assert_eq!(kill(&setup, NEXT).warnings, fight(&setup, None, false).warnings);
    setup.units[1].weapons[1] = weapon(14, 2, &[]);
    assert_eq!(fight(&setup, None, false).warnings, []);
    assert_eq!(kill(&setup, NEXT).warnings, []);
}

#[test]
fn the_game_predicts_that_a_petrifying_hit_drains_everything() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 50, [weapon(4, 1, &["petrify", "drain"])]).hp = 10;
    add(&mut setup, 2, NEXT, 30, []);
    let (truth, game) = (fight(&setup, None, false), fight(&setup, None, true));
    assert_close(truth.attacker.hp.chance_of(12), 0.6);
    assert_close(game.attacker.hp.chance_of(25), 0.6);
    assert!(truth.game_differs && game.defender.hp == truth.defender.hp);
}

#[test]
fn the_game_forgets_what_a_unit_drained_before_it_was_petrified() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 50, [weapon(10, 1, &["drain"])]).hp = 20;
    add(&mut setup, 2, NEXT, 30, [weapon(3, 1, &["petrify"])]);
    assert_close(fight(&setup, None, false).attacker.hp.chance_of(22), 0.36);
    assert_close(fight(&setup, None, true).attacker.hp.chance_of(17), 0.6);
}

#[test]
fn a_single_strike_of_no_damage_is_reported() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 30, [weapon(0, 1, &[]), weapon(0, 2, &[])]);
    add(&mut setup, 2, NEXT, 30, []);
    assert_eq!(fight(&setup, Some(0), true).warnings[0].source, Source::Unit(HERE));
    assert_eq!(fight(&setup, Some(1), true).warnings, []);
}

/// The bonuses are those of Wesnoth 1.18.5.
#[test]
fn a_leadership_that_stacks_adds_to_the_highest_and_to_the_lowest() {
    let cases: [(&[i32], &[i32], i32); 5] = [
        (&[15], &[10], 25),
        (&[15, -20], &[10], 15),
        (&[15, -20], &[30], 45),
        (&[15, 40], &[-20], 15),
        (&[], &[9, 9], 18),
    ];
    for (plain, stacking, bonus) in cases {
        let mut setup = field(9, 9);
        let unit = add(&mut setup, 1, HERE, 30, [weapon(100, 1, &[])]);
        for (index, &value) in plain.iter().chain(stacking).enumerate() {
            let mut modifier = Modifier::set(value);
            modifier.stacks = index >= plain.len();
            unit.abilities.push(Ability::new("leadership", AbilityKind::Leadership(modifier)));
        }
        add(&mut setup, 2, NEXT, 30, []);
        assert_eq!(fight(&setup, None, false).attacker.damage, 100 + bonus);
    }
}

#[test]
fn negative_berserk_is_one_round() {
    let mut setup = field(9, 9);
    grunt(&mut setup, 1, HERE);
    grunt(&mut setup, 2, NEXT);
    let plain = fight(&setup, None, false);
    setup.units[0].weapons[0].specials.push(Special::new("berserk", SpecialKind::Berserk(-1)));
    assert_eq!(fight(&setup, None, false), plain);
}

#[test]
fn spent_enemies_still_threaten() {
    let mut setup = field(9, 9);
    add(&mut setup, 1, HERE, 36, []);
    for at in [hex(5, 8), hex(8, 5)] {
        let spent = grunt(&mut setup, 2, at);
        (spent.moves, spent.attacks_left) = (0, 0);
    }
    let mut options = ThreatOptions::default();
    assert_close(view(&setup).threat(HERE, options).unwrap().threat.total.value(), 14.4);
    options.as_saved = true;
    assert_eq!(view(&setup).threat(HERE, options).unwrap().threat.total, Power(0));
    assert_close(kill(&setup, HERE).chance, 0.6_f64.powi(4));
}

#[test]
fn a_friend_in_the_way_steps_aside() {
    let mut setup = field(1, 9);
    add(&mut setup, 1, hex(1, 1), 18, []);
    add(&mut setup, 2, hex(1, 2), 20, [weapon(1, 1, &[])]);
    grunt(&mut setup, 2, hex(1, 5));
    let attackers = view(&setup).attackers(hex(1, 1)).unwrap().units;
    assert_eq!(attackers.iter().map(|it| it.unit).collect::<Vec<_>>(), [hex(1, 2), hex(1, 5)]);
    let kill = kill(&setup, hex(1, 1));
    assert_close(kill.chance, 0.36);
    assert_eq!(kill.attacks[0].attack.step_aside, Some(Move { from: hex(1, 2), to: hex(1, 3) }));
}

#[test]
fn a_route_through_shroud_is_open_only_with_full_knowledge() {
    let mut setup = field(1, 5);
    add(&mut setup, 1, hex(1, 1), 30, []);
    setup.sides[0].shroud = Cover::Except(vec![hex(1, 1), hex(1, 2), hex(1, 4)]);
    let position = Position::new(setup).unwrap();
    assert_eq!(reach(&position.view(SideId(1), Sight::Player).unwrap(), hex(1, 1)), [hex(1, 1), hex(1, 2)]);
    assert_eq!(reach(&position.view(SideId(1), Sight::All).unwrap(), hex(1, 1)).len(), 5);
}

#[test]
fn an_unseen_ambusher_does_not_shorten_a_route() {
    let mut setup = field(9, 9);
    setup.board.set(hex(4, 4), FOREST);
    add(&mut setup, 1, hex(5, 8), 30, []);
    let alone = reach(&view(&setup), hex(5, 8));
    let mut ambush = Ability::new("ambush", AbilityKind::Hides);
    ambush.condition = Condition::OnTerrain(vec![FOREST]);
    add(&mut setup, 2, hex(4, 4), 52, []).abilities.push(ambush);
    assert_eq!(reach(&Position::new(setup.clone()).unwrap().view(SideId(1), Sight::Player).unwrap(), hex(5, 8)), alone);
    assert!(reach(&view(&setup), hex(5, 8)).len() < alone.len());
}

#[test]
fn a_zone_of_control_does_not_depend_on_the_level() {
    let mut setup = field(2, 9);
    add(&mut setup, 1, hex(1, 1), 30, []);
    add(&mut setup, 2, hex(2, 3), 10, []).level = 0;
    assert!(!reach(&view(&setup), hex(1, 1)).contains(&hex(1, 5)));
    setup.units[1].zone_of_control = false;
    assert!(reach(&view(&setup), hex(1, 1)).contains(&hex(1, 5)));
}
