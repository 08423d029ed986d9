//! Lists as players write them: by the supply in use, with changes of job, and without what goes without saying.

use warcouncil_economy::{BrokenRule, Game, PlanMistake, Tick, WrittenPlan};

const HIVE: &str = r#"
    tick = "1s"
    clock = "supply"
    goal = { reach.ling = 2, by = "3:00" }
    item.ore.start = 50
    item.supply.start = 5
    item.nest.start = 1
    item.drone = { start = 3, time = 10, cost.ore = 20, uses.nest = 1, holds.supply = 1 }
    item.miner = { start = 3, time = 0, release = 0, holds.drone = 1, yields.ore = 1 }
    item.scout = { time = 0, release = 4, holds.drone = 1 }
    item.lord = { time = 10, cost.ore = 40, gives.supply = 4 }
    item.ling = { time = 5, cost.ore = 10, holds.supply = 1, requires.lord = 1 }
    item.den.levels = [{ time = 2, cost.ore = 1 }, { time = 2, cost.ore = 1 }]
"#;

fn hive() -> Game {
    Game::from_toml(HIVE).unwrap()
}

pub fn told(game: &Game, written: &WrittenPlan) -> String {
    let placements = written.plan().placements().iter();
    let each: Vec<_> = placements.map(|it| format!("{}@{}x{}", game[it.order].name, it.tick, it.count)).collect();
    each.join(" ")
}

fn read(game: &Game, text: &str) -> String {
    told(game, &WrittenPlan::read(game, text).unwrap_or_else(|error| panic!("{error} in {text}")))
}

#[test]
fn supply_figures_imply_the_workers_between_them() {
    let game = hive();
    let forms = [
        "5 0:20 Lord\n5 0:40 Ling x2",
        "  5\t  0:20\t  Lord\t  send it 2 ramps away\r\n  5\t  0:40\t  Ling, Ling\t  \r\n",
        "5/5 0:20 - Lord\n5/9 0:40 - Ling (Ling)",
        "Supply,Time,Action\n5,0:20,Lord\n5,0:40,2 Lings",
        "Supply Time Order\n5 0:20 Lord\n5 0:40 Ling x2",
    ];
    for form in forms {
        assert_eq!(read(&game, form), "drone@0x1 drone@10x1 lord@20x1 ling@40x2", "{form}");
    }
    let implied: Vec<_> = WrittenPlan::read(&game, forms[0]).unwrap().implied().collect();
    assert_eq!(implied, [(game.order_named("drone").unwrap(), 2)]);
}

#[test]
fn an_order_that_comes_too_early_waits_and_is_reported() {
    let game = hive();
    let written = WrittenPlan::read(&game, "3 0:00 lord\n3 0:04 ling").unwrap();
    let late: Vec<_> = written.late().map(|(asked, placed)| (asked, placed.tick)).collect();
    assert_eq!(late, [(Tick(4), Tick(10))]);
    // Without supply figures, a time is to be kept.
    let exact = WrittenPlan::read(&game, "0:00 lord\n0:04 ling").unwrap();
    assert!(matches!(game.replay(exact.plan()).unwrap_err().rule, BrokenRule::Requires(..)));
}

#[test]
fn a_number_with_no_time_is_a_count_unless_it_is_said_to_be_supply() {
    let game = hive();
    assert_eq!(read(&game, "2 drone"), "drone@0x1 drone@10x1");
    for form in ["4 Lord\n5 Ling x2", "4 - Lord, 5 - 2 Ling", "4: Lord\n5: Ling, Ling"] {
        assert!(WrittenPlan::could_be_by_supply(&game, form));
        let written = WrittenPlan::read_by_supply(&game, form).unwrap();
        assert_eq!(told(&game, &written), "drone@0x1 lord@4x1 drone@10x1 ling@14x1 ling@17x1", "{form}");
    }
    assert!(!WrittenPlan::could_be_by_supply(&game, "4 0:10 Lord"));
}

#[test]
fn a_count_before_a_tick_stays_a_count() {
    assert_eq!(read(&hive(), "2 @5 lord\n3 9t lord"), "lord@5x2 lord@9x3");
}

#[test]
fn a_supply_column_among_stocks_or_beside_ticks_implies_nothing() {
    for table in ["time,ore,supply,order\n20s,110,5,1 lord", "Tick,Supply,Order\n20,5,lord"] {
        assert_eq!(read(&hive(), table), "lord@20x1", "{table}");
    }
}

#[test]
fn the_label_of_an_item_titles_a_stock_whatever_words_it_has() {
    let labelled = "item.a.label = 'guards at dawn'\nitem.b.label = 'kinds of building'\n";
    let game = Game::from_toml(&(HIVE.to_owned() + labelled)).unwrap();
    assert_eq!(read(&game, "time,guards at dawn,kinds of building,order\n20s,3,0,1 lord"), "lord@20x1");
}

#[test]
fn a_change_of_job_is_one_line_and_one_step() {
    let game = hive();
    let written = WrittenPlan::read(&game, "0:03 miner → scout x2\n0:10 scout -> miner").unwrap();
    assert_eq!(told(&game, &written), "scout@3x2 release miner@3x2 release scout@10x1 miner@14x1");
    let steps = game.steps(written.plan());
    let steps: Vec<_> =
        steps.iter().map(|it| (it.tick.0, &*game[it.order].name, it.count, it.release.is_some())).collect();
    assert_eq!(steps, [(3, "scout", 2, true), (10, "miner", 1, true)]);
}

#[test]
fn a_level_that_is_named_must_be_the_next() {
    let game = hive();
    assert_eq!(read(&game, "den (level 1)\nden (2 级)"), "den@0x1 den@2x1");
    assert_eq!(WrittenPlan::read(&game, "den (level 2)").unwrap_err().mistake, PlanMistake::WrongLevel(1));
}

#[test]
fn bookkeeping_is_added_only_where_it_helps() {
    let rules = |gift: &str| {
        Game::from_toml(&format!(
            "item.gold.start = 3
            item.token = {{}}
            item.farm = {{ time = 1, cost.gold = 1, gives.token = 1 }}
            action.cash = {{ time = 1, show = false, cost.token = 1, gives.gold = 5 }}
            goal = {{ maximize = {{ {gift} = 1 }}, by = 4 }}"
        ))
        .unwrap()
    };
    assert_eq!(read(&rules("gold"), "0t farm x2"), "farm@0x2 cash@1x2");
    assert_eq!(read(&rules("gold"), "0t farm x2\n3t cash"), "farm@0x2 cash@3x1");
    assert_eq!(read(&rules("token"), "0t farm x2"), "farm@0x2");
}

#[test]
fn a_whole_second_stands_for_its_first_frame_that_will_do() {
    let game = crate::builtin("protoss");
    // The 50 minerals for a second probe are there at frame 278, and the nexus is free at frame 300.
    assert_eq!(read(&game, "0:00 probe\n0:12 probe"), "probe@0x1 probe@300x1");
    assert_eq!(read(&game, "0:00 probe\n0:12.9 probe"), "probe@0x1 probe@310x1");
    let early = WrittenPlan::read(&game, "0:00 probe\n0:11 probe").unwrap();
    let violation = game.replay(early.plan()).unwrap_err();
    assert_eq!((violation.tick, early.span_of(violation.tick, |_| true)), (Tick(287), Some(16..21)));
}

#[test]
fn a_list_from_a_build_order_site_is_played_close_to_its_times() {
    let lists = [
        (
            "sc2-zerg",
            "13\t0:12\tOverlord\n16\t0:51\tHatchery\n18\t1:10\tExtractor\n17\t1:15\tSpawning Pool\n\
            20\t2:02\tQueen x2\n24\t2:04\tZergling x4\n26\t2:12\tMetabolic Boost",
        ),
        (
            "sc2-protoss",
            "14 0:18 Pylon\n16 0:38 Gateway\n16 0:40 Probe (Chrono Boost)\n17 0:45 Assimilator\n\
            20 1:20 Nexus\n20 1:30 Cybernetics Core\n22 1:50 Pylon\n23 2:10 Adept (Chrono Boost)",
        ),
        ("sc2-terran", "14 0:17 Supply Depot\n16 0:39 Barracks\n16 0:43 Refinery\n19 1:28 Reaper, Orbital Command"),
    ];
    for (name, list) in lists {
        let game = crate::builtin(name);
        let written = WrittenPlan::read(&game, list).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(matches!(game.replay(written.plan()).unwrap_err().rule, BrokenRule::Goal(_)));
        assert!(written.late().all(|(asked, it)| it.tick.0 <= asked.0 + 20), "{}", told(&game, &written));
        let total = |name| game.order_named(name).map(|order| written.plan().total(order));
        let on_gas = ["drone_on_gas", "probe_on_gas", "scv_on_gas"].into_iter().find_map(total);
        assert_eq!(on_gas, Some(3));
        assert!(total("zergling").is_none_or(|pairs| pairs == 2));
        assert!(["chrono_nexus", "chrono_gateway"].into_iter().all(|name| total(name).is_none_or(|count| count == 1)));
    }
}
