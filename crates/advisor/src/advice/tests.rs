//! The adviser's quick odds and reach, against the exact ones of the tactics.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use warcouncil_tactics::{
    Board, FightRequest, Footing, Hex, Moves, Position, Setup, Side, SideId, Sight, Special, Terrain, TerrainId, Unit,
    View, Weapon,
};

use super::Weights;
use super::atlas::Atlas;
use super::duel::Duel;
use super::field::Field;
use super::reach::EnemyReach;

fn unit(side: u8, at: Hex, random: &mut Random) -> Unit {
    let footing = [1, 2, 3, 99].map(|cost| Footing::new(cost, 10 * random.random_range(2..8)));
    let mut unit = Unit::new("unit", SideId(side), at, random.random_range(5..40), random.random_range(1..7), footing);
    let mut weapon = Weapon::new("weapon", random.random_range(1..12), random.random_range(1..5));
    let specials = ["", "", "charge", "firststrike", "magical", "marksman", "poison"];
    weapon.specials.extend(Special::standard(specials.choose(random).unwrap()));
    (unit.weapons, unit.zone_of_control) = (vec![weapon], random.random_bool(0.8));
    unit
}

fn view(units: Vec<Unit>, random: &mut Random) -> View {
    let mut board = Board::filled(8, 8, ["flat", "hill", "swamp", "wall"].map(Terrain::new).into());
    for hex in board.hexes().filter(|&hex| units.iter().all(|unit| unit.at != hex)) {
        board.set(hex, TerrainId(random.random_range(0..7u16).saturating_sub(3)));
    }
    let mut setup = Setup::new(board, vec![Side::default(); 2]);
    setup.units = units;
    Position::new(setup).unwrap().view(SideId(1), Sight::Player).unwrap()
}

#[test]
fn quick_odds_are_exact_for_plain_weapons() {
    let (mut random, hexes) = (Random::seed_from_u64(1), [Hex::new(3, 3), Hex::new(3, 4)]);
    for _ in 0..500 {
        let view = view(vec![unit(1, hexes[0], &mut random), unit(2, hexes[1], &mut random)], &mut random);
        let (state, exact) = (view.state(), view.fight(&FightRequest::new(hexes[0], hexes[1])).unwrap());
        let fighters = hexes.map(|hex| state.unit_at(hex).unwrap());
        let exposure = fighters.map(|it| 1.0 - f32::from(it.form.footing[0].defence) / 100.0);
        let duel = Duel::all(&fighters[0], &fighters[1], 0).next().unwrap();
        let ending = duel.resolve(fighters.map(|it| it.hp), fighters.map(|it| it.max_hp), exposure);
        for (quick, exact) in [(ending.attacker, exact.attacker), (ending.defender, exact.defender)] {
            assert!(quick.iter().all(|&(hp, chance)| (f64::from(chance) - exact.hp.chance_of(hp)).abs() < 1e-5));
            assert!((quick.iter().map(|it| it.1).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn the_enemy_reaches_what_the_rules_say_however_our_units_came_to_their_hexes() {
    let mut random = Random::seed_from_u64(2);
    for _ in 0..200 {
        let mut hexes: Vec<Hex> = Board::filled(8, 8, Vec::new()).hexes().collect();
        hexes.shuffle(&mut random);
        let units = hexes.iter().zip([1, 1, 1, 1, 2, 2, 2]).map(|(&at, side)| unit(side, at, &mut random)).collect();
        let view = view(units, &mut random);
        let (state, mut atlas) = (view.state(), Atlas::default());
        atlas.update(&view);
        let field = Field::new(&view, &state, Weights::default(), &mut atlas);
        let mut reach = EnemyReach::new(&field, &atlas);
        for piece in &field.own {
            let elsewhere = atlas.cell(*hexes.choose(&mut random).unwrap());
            for (cell, is_placed) in [(elsewhere, true), (elsewhere, false), (piece.cell, true)] {
                reach.toggle(&atlas, piece, cell, is_placed);
                reach.update(&field, &atlas);
            }
        }
        for (index, enemy) in field.enemies.iter().enumerate() {
            let exact = view.reach(enemy.unit.at, Moves::Full).unwrap().hexes;
            for &hex in &hexes {
                let is_reached = reach.now[atlas.cell(hex) as usize] >> index & 1 == 1;
                assert_eq!(is_reached, exact.iter().any(|it| it.at == hex), "{hex} in {view:?}");
            }
        }
    }
}
