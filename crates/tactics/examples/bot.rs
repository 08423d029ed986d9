//! Two small bots play each other. A bot attacks where `kill` gives good odds, and moves the rest by `danger`.

use std::error::Error;
use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use warcouncil_tactics::{Attack, Board, Distribution, FightRequest, Footing, Hex, Kill, Limits, Position, Setup};
use warcouncil_tactics::{Side, SideId, Sight, Terrain, TerrainId, Unit, View, Weapon};

/// A bot attacks if it expects to deal so many hit points for each that it loses, or has this chance to kill.
const FAIR_TRADE: f64 = 0.9;
const GOOD_CHANCE: f64 = 0.4;
/// It walks towards the enemy as long as its chance to die there is no higher than this.
const TOLERATED_DANGER: f64 = 0.1;

struct Game {
    setup: Setup,
    dice: Xoshiro256PlusPlus,
}

fn limits() -> Limits {
    Limits::time(Duration::from_millis(200))
}

fn is_worth_it(kill: &Kill) -> bool {
    let loss: f64 = kill.attacks.iter().map(|odds| odds.expected_loss).sum();
    !kill.attacks.is_empty() && (kill.chance >= GOOD_CHANCE || kill.expected_damage >= FAIR_TRADE * loss)
}

impl Game {
    fn new() -> Self {
        let mut board = Board::filled(12, 7, vec![Terrain::new("grass"), Terrain::new("hills")]);
        for hex in board.hexes().filter(|hex| (hex.x * 3 + hex.y * 5) % 7 == 0) {
            board.set(hex, TerrainId(1));
        }
        let mut setup = Setup::new(board, vec![Side::new("West"), Side::new("East")]);
        for (side, x, weapon) in [(1, 1, Weapon::new("spear", 7, 3)), (2, 12, Weapon::new("axe", 10, 2))] {
            for y in 2..=5 {
                let footing = [Footing::new(1, 40), Footing::new(2, 60)];
                let mut unit = Unit::new("Soldier", SideId(side), Hex::new(x, y), 34, 4, footing);
                unit.weapons.push(weapon.clone());
                setup.units.push(unit);
            }
        }
        Self { setup, dice: Xoshiro256PlusPlus::seed_from_u64(1) }
    }

    fn view(&self) -> Result<View, Box<dyn Error>> {
        Ok(Position::new(self.setup.clone())?.view(self.setup.to_move, Sight::Player)?)
    }

    fn unit(&mut self, at: Hex) -> &mut Unit {
        self.setup.units.iter_mut().find(|unit| unit.at == at).expect("answers name units that exist")
    }

    fn walk(&mut self, from: Hex, to: Hex) {
        let unit = self.unit(from);
        (unit.at, unit.moves) = (to, 0);
    }

    /// A real game would roll each strike. This one draws each fighter's hit points from its odds.
    fn draw(&mut self, hp: &Distribution) -> i32 {
        let roll: f64 = self.dice.random();
        hp.outcomes().iter().map(|outcome| outcome.0).rfind(|&least| hp.at_least(least) > roll).unwrap_or(0)
    }

    fn attack(&mut self, attack: &Attack, target: Hex) -> Result<(), Box<dyn Error>> {
        if let Some(step) = attack.step_aside {
            self.walk(step.from, step.to);
        }
        self.walk(attack.unit, attack.from);
        self.unit(attack.from).attacks_left = 0;
        let mut request = FightRequest::new(attack.from, target);
        request.weapon = Some(attack.weapon);
        let fight = self.view()?.fight(&request)?;
        for fighter in [fight.attacker, fight.defender] {
            self.unit(fighter.at).hp = self.draw(&fighter.hp);
        }
        self.setup.units.retain(|unit| unit.hp > 0);
        Ok(())
    }

    /// Makes the first attack of the best sequence and then asks again, since the dice have changed the position.
    fn attack_while_it_pays(&mut self) -> Result<(), Box<dyn Error>> {
        while let Some(kill) = self.view()?.targets(&limits()).into_iter().find(is_worth_it) {
            let attack = &kill.attacks[0].attack;
            println!("  {} attacks {}: {:.0}% to kill it this turn", attack.unit, kill.target, 100.0 * kill.chance);
            self.attack(attack, kill.target)?;
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<(), Box<dyn Error>> {
        let (side, units) = (self.setup.to_move, self.setup.units.clone());
        let gap = |hex: Hex| units.iter().filter(|unit| unit.side != side).map(|enemy| enemy.at.distance(hex)).min();
        for unit in units.iter().filter(|unit| unit.side == side && unit.moves > 0) {
            let hexes = self.view()?.danger(unit.at, &limits())?.hexes;
            let bearable = hexes.iter().filter(|hex| hex.bound <= TOLERATED_DANGER);
            let best = bearable.min_by_key(|hex| gap(hex.target)).unwrap_or(&hexes[0]);
            self.walk(unit.at, best.target);
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new();
    for side in [1, 2].map(SideId).into_iter().cycle().take(40) {
        let count = game.setup.units.iter().filter(|unit| unit.side == side).count();
        if count == 0 {
            println!("Side {side} has lost.");
            return Ok(());
        }
        println!("Side {side} has {count} left.");
        game.setup.to_move = side;
        for unit in &mut game.setup.units {
            (unit.moves, unit.attacks_left) = (unit.max_moves, 1);
        }
        game.attack_while_it_pays()?;
        game.advance()?;
    }
    println!("Neither side dares to go on.");
    Ok(())
}
