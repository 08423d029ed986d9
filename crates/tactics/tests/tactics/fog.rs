//! A unit that a side cannot see changes none of its answers, warnings or errors.

use warcouncil_tactics::*;

use crate::random::{Dice, Theme, free_hex, land, seeds};

/// The view itself and every question about every hex, in words.
fn answers(view: &View) -> Vec<String> {
    let (limits, hexes) = (&Limits::default(), || view.board().hexes());
    let mut answers = vec![
        format!("{view:?}"),
        format!("{:?}", (view.units().collect::<Vec<_>>(), view.warnings(), view.threat_map(ThreatOptions::default()))),
        format!("{:?}", (view.targets(limits), view.standing_danger(limits))),
    ];
    for at in hexes() {
        answers.push(format!("{:?}", (view.reach(at, Moves::Full), view.lawful_bonus(at), view.attackers(at))));
        answers.push(format!("{:?}", (view.kill(at, limits), view.danger(at, limits), view.village_owner(at))));
        for unit in view.units().map(|unit| unit.at) {
            let planned = view.after_move(Move { from: unit, to: at }).map(|view| view.units().count());
            let given = view.evaluate(unit, &[Attack::new(at, unit.neighbours()[0], 0)]);
            answers.push(format!("{:?}", (planned, given, view.fight(&FightRequest::new(unit, at)))));
        }
    }
    answers
}

#[test]
fn hidden_units_change_nothing() {
    let mut hidden = 0;
    for seed in seeds(30) {
        let dice = &mut Dice::new(seed);
        let (mut setup, theme) = (land(dice, 7, 3), Theme::new(dice));
        setup.to_move = SideId(dice.between(1, 3) as u8);
        let clear: Vec<Hex> = setup.board.hexes().filter(|hex| hex.x <= 3 || dice.percent(30)).collect();
        let cover = if dice.percent(70) { Cover::Except(clear) } else { Cover::BeyondVision };
        *(if dice.percent(70) { &mut setup.sides[0].fog } else { &mut setup.sides[0].shroud }) = cover;
        for side in [1, 1, 2, 2, 2, 2, 3, 3] {
            let at = free_hex(dice, &setup, |_| true);
            let mut unit = theme.veteran(dice, side, at);
            unit.notes.push(Note::new(dice.pick(&[Topic::Anything, Topic::Combat]), "mystery", ""));
            unit.abilities.extend(dice.percent(30).then(|| Ability::new("hides", AbilityKind::Hides)));
            setup.units.push(unit);
        }
        let seen = |setup: &Setup| Position::new(setup.clone()).unwrap().view(SideId(1), Sight::Player).unwrap();
        let with = seen(&setup);
        setup.units.retain(|unit| unit.side == SideId(1) || with.unit_at(unit.at).is_some());
        let without = seen(&setup);
        // A hidden unit of a third side can give away an ambusher next to it, which the game then shows.
        if without.units().count() == with.units().count() {
            hidden += 8 - setup.units.len();
            for (a, b) in answers(&with).into_iter().zip(answers(&without)) {
                assert_eq!(a, b, "seed {seed}");
            }
        }
    }
    assert!(hidden > 30);
}
