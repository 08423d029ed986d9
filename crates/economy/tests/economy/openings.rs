//! A model is right when real play fits it: players' openings are valid in the built-in games, at the players' times.

use std::ops::RangeInclusive;

use warcouncil_economy::{Game, Plan, Rules, State, Tick, WrittenPlan, builtin};

/// How many seconds later than the player an order may start. Players wait now and then, and walk, so it may be sooner.
const LATENESS: RangeInclusive<i64> = -12..=5;

/// A built-in game, with another goal if `reach` is not empty.
fn game(name: &str, reach: &str) -> Game {
    let mut rules = Rules::from_toml(builtin::find(name).unwrap().rules).unwrap();
    if !reach.is_empty() {
        rules.set_reach(reach).unwrap();
    }
    rules.check().unwrap()
}

fn scheduled(game: &Game, lines: &[&str]) -> Plan {
    WrittenPlan::read(game, &lines.join("\n")).unwrap().plan().clone()
}

fn supply_after(game: &Game, plan: &Plan) -> String {
    let (mut state, supply) = (State::new(game), game.supply().unwrap());
    state.play(plan, Tick(plan.placements().last().unwrap().tick.0 + 1)).unwrap();
    game.amount(supply, state.occupied(supply).unwrap()).to_string()
}

fn fits(game: &Game, tick: u32, time: &str) -> bool {
    LATENESS.contains(&(i64::from(tick) - i64::from(game.parse_time(time).unwrap().0)))
}

/// Places each order of `list` as early as can be, compares it with its note `# [SUPPLY] TIME`, and returns the tick
/// at which the goal is reached.
fn follow(game: &Game, list: &str) -> u32 {
    let lines: Vec<&str> = list.lines().filter(|line| !line.starts_with('#')).collect();
    let mut misfits = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((_, note)) = line.split_once(" # ") else { continue };
        let (supply, time) = note.split_once(' ').map_or((None, note), |(supply, time)| (Some(supply), time));
        let start = scheduled(game, &lines[..=index]).placements().last().unwrap().tick;
        let in_use = supply_after(game, &scheduled(game, &lines[..index]));
        if !fits(game, start.0, time) || supply.is_some_and(|it| it != in_use) {
            misfits.push(format!("{line}: {in_use} {}", game.clock().unwrap().write(start)));
        }
    }
    assert!(misfits.is_empty(), "{misfits:#?}");
    game.replay(&scheduled(game, &lines)).unwrap().try_into().unwrap()
}

#[test]
fn the_starcraft_openings_fit() {
    for (name, reach, list, finish) in [
        ("sc2-protoss", "", include_str!("../openings/protoss-expansion.txt"), "3:55"),
        ("sc2-protoss", "nexus=2, stalker=4", include_str!("../openings/protoss-two-gateways.txt"), "4:10"),
        ("sc2-terran", "", include_str!("../openings/terran-reaper.txt"), "3:34"),
        ("sc2-zerg", "", include_str!("../openings/zerg-hatchery-first.txt"), "3:52"),
    ] {
        let game = game(name, reach);
        assert!(fits(&game, follow(&game, list), finish), "{name}");
    }
}

#[test]
fn the_fast_castle_never_leaves_the_town_center_idle() {
    assert_eq!(follow(&game("aoe2", ""), include_str!("../openings/aoe2-fast-castle.txt")), 15 * 60 + 15);
}

/// The route finder takes 2132.3 and 1275.2 seconds. Whole seconds add about 4, and the fixed bonus of Farmer grandmas 8.
#[test]
fn the_cookie_routes_take_as_long_as_the_route_finder_says() {
    let game = game("cookies", "");
    assert_eq!(follow(&game, include_str!("../openings/cookies-buildings.txt")), 2136);
    assert_eq!(follow(&game, include_str!("../openings/cookies-upgrades.txt")), 1287);
}
