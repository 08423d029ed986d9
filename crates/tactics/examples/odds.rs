//! Builds a position in code, and asks for a fight, a kill and the safest hex.

use warcouncil_tactics::{Board, FightRequest, Footing, Hex, Limits, Position, Setup, Side, SideId, Sight, Special};
use warcouncil_tactics::{Terrain, TerrainId, Unit, Weapon};

const FOREST: TerrainId = TerrainId(1);

fn unit(name: &str, side: u8, at: Hex, hp: i32, weapon: Weapon) -> Unit {
    // The cost of a step and the defence, on grass and in forest.
    let footing = [Footing::new(1, 40), Footing::new(2, 60)];
    let mut unit = Unit::new(name, SideId(side), at, hp, 5, footing);
    unit.weapons.push(weapon);
    unit
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut board = Board::filled(8, 8, vec![Terrain::new("grass"), Terrain::new("forest")]);
    board.set(Hex::new(3, 4), FOREST);
    let (thief, guard, ogre) = (Hex::new(2, 3), Hex::new(6, 2), Hex::new(4, 4));
    let mut dagger = Weapon::new("dagger", 4, 3);
    dagger.specials.extend(Special::standard("backstab"));

    let mut setup = Setup::new(board, vec![Side::new("Outlaws"), Side::new("Monsters")]);
    setup.units = vec![
        unit("Thief", 1, thief, 24, dagger),
        unit("Guard", 1, guard, 36, Weapon::new("spear", 7, 3)),
        unit("Ogre", 2, ogre, 32, Weapon::new("cleaver", 12, 2)),
    ];
    let view = Position::new(setup)?.view(SideId(1), Sight::Player)?;

    let fight = view.fight(&FightRequest::new(thief, ogre))?;
    println!(
        "Alone, from {}, the thief leaves the ogre {:.1} hit points.",
        fight.attacker.at,
        fight.defender.hp.mean()
    );

    let kill = view.kill(ogre, &Limits::default())?;
    println!("Together they kill it with a chance of {:.1}%:", 100.0 * kill.chance);
    for odds in &kill.attacks {
        println!("  {} attacks from {} and dies with {:.1}%", odds.attack.unit, odds.attack.from, 100.0 * odds.risk);
    }

    let danger = view.danger(thief, &Limits::default())?;
    let safest = &danger.hexes[0];
    println!("The thief is safest on {}, where it dies with {:.1}%.", safest.target, 100.0 * safest.chance);
    Ok(())
}
