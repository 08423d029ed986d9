//! Rules of the kind that add-ons have. The twins do not know them, so here the search is compared with evaluating
//! every sequence, which uses none of its bounds or shortcuts.

use warcouncil_tactics::*;

use crate::fixture::view;
use crate::random::{CENTRE, Dice, seeds, siege};

fn condition(dice: &mut Dice) -> Condition {
    let beside = |relation, test, count| Condition::Adjacent {
        directions: Direction::ALL.into(),
        relation,
        condition: Box::new(test),
        count,
    };
    let limit = dice.between(2, 14);
    dice.pick(&[
        Condition::Always,
        Condition::Always,
        Condition::HitPoints(1..=limit),
        Condition::Opponent(Box::new(Condition::HitPoints(limit..=100))),
        Condition::LawfulBonus(1..=100),
        Condition::Unmoved,
        beside(Relation::Friend, Condition::Always, 1..=6),
        beside(Relation::Friend, Condition::Always, 0..=0),
        beside(Relation::Enemy, Condition::Always, 2..=6),
        beside(Relation::Any, Condition::Level(2..=2), 1..=6),
        Condition::Opponent(Box::new(beside(Relation::Enemy, Condition::Always, 2..=2))),
    ])
}

/// Conditions that look far, at other specials, or at a formula.
fn rarer_condition(dice: &mut Dice) -> Condition {
    let within = |radius, test| Condition::Within { radius, condition: Box::new(test) };
    let figure = |whose, name: &str| Formula::Figure(whose, name.into());
    let half = Formula::Apply(Operator::Times, vec![figure(Whose::Subject, "max_hp"), Formula::Thousandths(500)]);
    let (radius, level) = (dice.between(1, 3) as u32, dice.between(0, 2));
    let condition = dice.pick(&[
        within(radius, Condition::Level(level..=level)),
        within(radius, Condition::All(vec![Condition::Level(level..=level), Condition::Unmoved])),
        Condition::Opponent(Box::new(within(radius, Condition::Level(level..=level)))),
        Condition::ActiveSpecial { names: vec!["odd".into(), "backstab".into()], of_abilities: true },
        Condition::HitPointsBelow(half.clone()),
        Condition::Opponent(Box::new(Condition::HitPointsBelow(half))),
        Condition::Formula(Formula::Apply(
            Operator::Less,
            vec![figure(Whose::Subject, "level"), figure(Whose::Defender, "level")],
        )),
    ]);
    if dice.percent(35) { Condition::Not(Box::new(condition)) } else { condition }
}

fn rarer_special(dice: &mut Dice) -> Special {
    let mut calculated = Modifier::default();
    calculated.formulas.push((Term::Add, Formula::Figure(dice.pick(&[Whose::Other, Whose::Affected]), "level".into())));
    let mut special = special(dice);
    if dice.percent(30) {
        special.kind = SpecialKind::Damage(calculated);
    }
    special.overwrites = dice.pick(&[Overwrites::Nothing, Overwrites::OneSide, Overwrites::BothSides]);
    (special.id, special.condition) = ("rare".into(), rarer_condition(dice));
    special
}

fn tunnel(dice: &mut Dice, setup: &Setup) -> Tunnel {
    let hexes: Vec<Hex> = setup.board.hexes().collect();
    let entrances = vec![dice.pick(&setup.units).at, dice.pick(&hexes)];
    let mut tunnel =
        Tunnel::new(entrances, vec![dice.pick(&hexes), dice.pick(&CENTRE.neighbours()), dice.pick(&setup.units).at]);
    (tunnel.needs_free_entrance, tunnel.needs_free_exit) = (dice.percent(50), dice.percent(50));
    tunnel.condition = if dice.percent(70) { Condition::Always } else { condition(dice) };
    tunnel
}

fn special(dice: &mut Dice) -> Special {
    let kind = dice.pick(&[
        SpecialKind::Damage(Modifier::add(4)),
        SpecialKind::Damage(Modifier::multiply(0.5)),
        SpecialKind::ChanceToHit(Modifier::set(100)),
        SpecialKind::Strikes(Modifier::add(1)),
        SpecialKind::HealOnHit(Modifier::add(3)),
        SpecialKind::HealOnHit(Modifier::add(-2)),
        SpecialKind::Drain(Modifier::set(150)),
        SpecialKind::Swarm { min: 3, max: Some(1) },
        SpecialKind::Slow,
        SpecialKind::FirstStrike,
        SpecialKind::Disable,
    ]);
    let mut special = Special::new("odd", kind);
    special.condition = condition(dice);
    special.applies_to = dice.pick(&[AppliesTo::Owner, AppliesTo::Owner, AppliesTo::Opponent, AppliesTo::Both]);
    special
}

fn ability(dice: &mut Dice) -> Ability {
    let kinds = [
        AbilityKind::Special(special(dice)),
        AbilityKind::Special(special(dice)),
        AbilityKind::Leadership(Modifier::set(-50)),
        AbilityKind::Illuminates { light: -25, limit: -25 },
        AbilityKind::Skirmisher,
    ];
    let (mut ability, mut aura) = (Ability::new("odd", dice.pick(&kinds)), Aura::default());
    (aura.own_side, aura.allies, aura.enemies) = (dice.percent(60), dice.percent(50), dice.percent(40));
    (ability.condition, ability.affects_owner, ability.auras) = (condition(dice), dice.percent(50), vec![aura]);
    ability
}

/// Each next attack in which no unit moves twice, whether or not it can be played.
fn next_attacks(setup: &Setup, before: &[Attack]) -> Vec<Attack> {
    let place = |unit: &Unit| {
        before.iter().fold(unit.at, |at, attack| match attack.step_aside {
            _ if attack.unit == unit.at => attack.from,
            Some(step) if step.from == at => step.to,
            _ => at,
        })
    };
    let mut attacks = Vec::new();
    for unit in setup.units[1..].iter().filter(|unit| before.iter().all(|attack| attack.unit != unit.at)) {
        for from in CENTRE.neighbours().into_iter().filter(|&from| [unit.at, from].contains(&place(unit))) {
            let asides = match setup.units.iter().find(|other| other.at != unit.at && place(other) == from) {
                None => vec![None],
                Some(holder) if holder.at != from => Vec::new(),
                Some(_) => setup.board.hexes().filter(|&to| to != from).map(|to| Some(Move { from, to })).collect(),
            };
            for (weapon, aside) in (0..unit.weapons.len()).flat_map(|it| asides.iter().map(move |aside| (it, *aside))) {
                let mut attack = Attack::new(unit.at, from, weapon);
                attack.step_aside = aside;
                attacks.push(attack);
            }
        }
    }
    attacks
}

/// Gives the number of sequences that begin so.
fn check_from(setup: &Setup, view: &View, sequence: &[Attack], best: &Kill, seed: u64) -> usize {
    let Ok(other) = view.evaluate(CENTRE, sequence) else { return 0 };
    let hurts_more = other.chance >= best.chance - 1e-13 && other.expected_damage > best.expected_damage + 1e-8;
    assert!(other.chance < best.chance + 1e-9 && !hurts_more, "seed {seed}: {other:?} beats {best:?}");
    let longer = next_attacks(setup, sequence).into_iter().map(|attack| [sequence, &[attack]].concat());
    1 + longer.map(|sequence| check_from(setup, view, &sequence, best, seed)).sum::<usize>()
}

#[test]
fn no_sequence_beats_the_kill_under_unusual_rules() {
    let mut sequences = 0;
    for seed in seeds(60) {
        let (dice, mut setup) = (&mut Dice::new(5 << 32 | seed), siege(4 << 32 | seed, 3));
        for unit in &mut setup.units {
            unit.weapons[0].specials.extend(dice.percent(50).then(|| special(dice)));
            unit.abilities.extend(dice.percent(35).then(|| ability(dice)));
        }
        let view = view(&setup);
        let best = view.kill(CENTRE, &Limits::default()).unwrap();
        assert_eq!(best.proof, Proof::Optimal, "seed {seed}");
        sequences += check_from(&setup, &view, &[], &best, seed);
    }
    assert!(sequences > 1000);
}

#[test]
fn no_sequence_beats_the_kill_with_far_conditions_formulas_and_tunnels() {
    let mut sequences = 0;
    for seed in seeds(60) {
        let (dice, mut setup) = (&mut Dice::new(9 << 32 | seed), siege(8 << 32 | seed, 3));
        for unit in &mut setup.units {
            unit.weapons[0].specials.extend(dice.percent(30).then(|| special(dice)));
            unit.weapons[0].specials.extend(dice.percent(60).then(|| rarer_special(dice)));
            if dice.percent(30) {
                let mut ability = ability(dice);
                ability.condition = rarer_condition(dice);
                unit.abilities.push(ability);
            }
            unit.max_moves = unit.max_moves.min(2);
            unit.moves = unit.moves.min(2);
        }
        setup.tunnels = (0..dice.between(0, 2)).map(|_| tunnel(dice, &setup)).collect();
        let view = view(&setup);
        let best = view.kill(CENTRE, &Limits::default()).unwrap();
        assert_eq!(best.proof, Proof::Optimal, "seed {seed}");
        sequences += check_from(&setup, &view, &[], &best, seed);
    }
    assert!(sequences > 1000);
}
