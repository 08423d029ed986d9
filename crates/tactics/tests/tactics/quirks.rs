//! A rule means what it says, unless the setup asks for Wesnoth's quirks.

use warcouncil_tactics::*;

use crate::fixture::{add, field, view, weapon};

/// The damage and strikes of a 100×2 weapon with this special: without the quirks, and with them.
fn blows(kind: &SpecialKind) -> [(i32, i32); 2] {
    [false, true].map(|quirks| {
        let (mut setup, from, to) = (field(3, 3), Hex::new(1, 1), Hex::new(1, 2));
        setup.wesnoth_quirks |= quirks;
        let mut blade = weapon(100, 2, &[]);
        blade.specials.push(Special::new("odd", kind.clone()));
        add(&mut setup, 1, from, 30, [blade]);
        add(&mut setup, 2, to, 30, []);
        let attacker = view(&setup).fight(&FightRequest::new(from, to)).unwrap().attacker;
        (attacker.damage, attacker.strikes)
    })
}

#[test]
fn a_factor_counts_as_written() {
    assert_eq!(blows(&SpecialKind::Damage(Modifier::multiply(1.15))), [(115, 2), (113, 2)]);
}

#[test]
fn damage_and_strikes_stop_at_zero() {
    assert_eq!(blows(&SpecialKind::Damage(Modifier::add(-101))), [(0, 2), (1, 2)]);
    assert_eq!(blows(&SpecialKind::Strikes(Modifier::add(-3))), [(100, 0), (100, 2)]);
}
