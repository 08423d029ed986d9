//! The keys beyond format 1, by example: what they refuse, and what the random games leave out.

use warcouncil_economy::{
    BrokenRule, Expected, Game, Mistake, Number, NumberError, Plan, Rules, State, Tick, TimeError, WrittenPlan,
};

const BASE: &str = "goal = { maximize.gold = 1, by = 9 }
    item.gold = { start = 9 }
    item.hall = { start = 1, yields.gold = 1 }\n";

fn game(more: &str) -> Game {
    Game::from_toml(&format!("{BASE}{more}")).unwrap()
}

fn plan(game: &Game, orders: &str) -> Plan {
    WrittenPlan::read(game, orders).unwrap().plan().clone()
}

#[test]
fn what_has_no_clear_meaning_is_refused_at_its_place() {
    use Mistake::*;
    let misplaced = |has, key| Misplaced { item: "a".into(), has, key };
    let many_boosts: String = (0..10).map(|it| format!("item.b{it}.boosts.hall = 1.01\n")).collect();
    let cases = [
        ("item.a = { sum.hall = 1, time = 1 }", "time", Conflict { key: "time".into(), other: "sum" }),
        ("item.a = { sum.hall = 1, start = 1 }", "start", Conflict { key: "start".into(), other: "sum" }),
        ("item.a = { levels = [{ time = 1 }], limit = 1 }", "limit", Conflict { key: "limit".into(), other: "levels" }),
        ("item.a = { lasts = 1, release = 0 }", "release", Conflict { key: "release".into(), other: "lasts" }),
        ("item.a.count = 'kinds'", "count", Needs { key: "count", other: "sum" }),
        ("item.a.tiers = [{ rate = 1 }]", "tiers", Needs { key: "tiers", other: "yields" }),
        ("item.a.sum.hall = 1\naction.b = { time = 1, cost.a = 1 }", "a", misplaced("sum", "cost")),
        ("item.a.lasts = 1\nevent = [{ at = 1, lose.a = 1 }]", "a", misplaced("lasts", "lose")),
        ("item.a.levels = [{ time = 1 }]\nitem.b.yields.a = 1", "a", misplaced("levels", "yields")),
        ("item.a.sum.b = 1\nitem.b.sum.hall = 1", "b", LaterSum("b".into())),
        ("item.a.sum.a = 1", "a", LaterSum("a".into())),
        ("item.a = { sum.hall = -1, count = 'earned' }", "-1", TooSmall(0)),
        ("item.a.sum.hall = -1\nitem.b.holds.a = 1", "a", NotAPool("a".into())),
        ("item.a.sum.b = 1\nitem.b.cap.hall = 1\nitem.c.cap.a = 1", "a", CappedMember("a".into())),
        ("item.a.boosts.gold = 2", "gold", NothingToBoost("gold".into())),
        ("item.a.boosts.hall = -2", "-2", TooSmall(0)),
        ("item.a.speeds.hall = 2", "hall", NothingToSpeed("hall".into())),
        ("item.a = { time = 1, uses.hall = 1, speeds.hall = 0.5 }", "0.5", TooSmall(1)),
        ("item.a = { time = 1, uses.hall = 1, speeds.hall = 1.0000000000001 }", "1.0000000000001", SpeedsTooFine),
        ("item.a.holds.a = 1", "a", HoldsItself("a".into())),
        ("item.a.release = 0\naction.'release a'.time = 1", "release", ReleaseNameTaken("release a".into())),
        ("item.a = { cost.gold = 1, levels = [{ time = 1, cost.gold = 2 }] }", "gold", SharedByLevels("gold".into())),
        ("item.a.levels = [{ time = 1 }, { time = 0 }]", "0", MixedLevels),
        ("item.a = { start = 2, levels = [{ time = 1 }] }", "2", PastLastLevel(1)),
        ("item.a.levels = [{ time = 1 }]\nunder_way = [{ name = 'a', at = 1, count = 2 }]", "'a'", SeveralLevels),
        ("item.a.levels = []", "[]", Expected(self::Expected::Tables)),
        ("item.a.levels = [{}]", "{}", Missing("time")),
        ("item.a = { yields.gold = 1, tiers = [{ rate = 1 }, { rate = 2 }] }", "{ rate = 1 }", Missing("per")),
        ("item.a = { yields.hall = 1, boosts.a = 1.5 }", "1", NotWhole("hall".into())),
        (&many_boosts, "1", TooFine("gold".into())),
        ("item.a.start = '1/0'", "'1/0'", Number(NumberError::Malformed)),
        ("item.a.show = 'no'", "'no'", Expected(self::Expected::Boolean)),
        ("round_times = 'down'", "'down'", NotOneOf(&["up"])),
        ("clock = 'halls'", "'halls'", UnknownItem { name: "halls".into(), closest: Some("hall".into()) }),
        ("tick = '2s'\nround_times = 'up'\npayout = '3s'", "'3s'", Time(TimeError::BetweenTicks { before: Tick(1) })),
    ];
    for (more, place, mistake) in cases {
        let text = format!("{BASE}{more}");
        let errors = Game::from_toml(&text).expect_err(more);
        let found: Vec<_> = errors.as_slice().iter().map(|it| (&text[it.span.clone().unwrap()], &it.mistake)).collect();
        assert_eq!(found, [(place, &mistake)], "{more}");
    }
}

#[test]
fn fractions_add_up_exactly_and_print_as_decimals() {
    let game = game("item.larva = {}\nitem.hive = { start = 1, yields.larva = '1/11' }");
    let (larva, mut state) = (game.item_named("larva").unwrap(), State::new(&game));
    let mut at = |tick| {
        state.play(&Plan::default(), Tick(tick)).unwrap();
        game.amount(larva, state.stock()[larva])
    };
    assert_eq!(at(1).to_string(), "0.0909090");
    assert_eq!(at(11), Number::from(1));
}

#[test]
fn times_are_rounded_up_only_on_request() {
    let game = game("tick = '2s'\nround_times = 'up'\naction.a.time = '3s'\naction.b.time = '4s'");
    assert_eq!(game.orders().iter().map(|order| order.time).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn being_over_supply_is_legal_and_blocks_only_what_needs_more() {
    let game = game(
        "item.supply.start = 1
        item.drone = { start = 2, time = 1, holds.supply = 1 }
        item.den = { time = 1, cost.drone = 1 }",
    );
    assert!(game.replay(&plan(&game, "tick,name,count\n0,den,1")).is_ok());
    let refused = game.replay(&plan(&game, "tick,name,count\n0,den,1\n0,drone,1")).unwrap_err();
    assert!(matches!(refused.rule, BrokenRule::Held(_, short) if (short.needed, short.held) == (2, 1)));
    assert!(game.replay(&plan(&game, "tick,name,count\n0,den,2\n0,drone,1")).is_ok());
}

#[test]
fn deliveries_follow_levels_and_speeds() {
    let game = game(
        "item.mine.levels = [{ time = 1 }, { time = 3 }]
        item.sword = { time = 6, uses.hall = 1 }
        item.haste = { time = 0, lasts = 2, speeds.hall = 2 }",
    );
    let plan = plan(&game, "tick,name,count\n0,mine,1\n0,sword,1\n1,mine,1\n1,haste,1");
    assert_eq!(game.deliveries(&plan), [1, 4, 4, 1].map(Tick));
}

#[test]
fn overrides_reach_into_levels_and_tiers_but_add_none() {
    let mut rules = Rules::from_toml(BASE).unwrap();
    rules.item("mine").level(|level| level.time(1).cost("gold", 2));
    rules.item("hall").tier("hall", 1, 1);
    for (path, value) in [("item.mine.levels.0.cost.GOLD", "3"), ("item.hall.tiers[0].rate", "1/3")] {
        rules.set(path, value).unwrap();
    }
    let game = rules.check().unwrap();
    assert_eq!(game.value(game.replay(&plan(&game, "mine")).unwrap()), Number::from(9 - 3 + 3));
    assert!(Rules::is_time("item.mine.levels.0.time") && Rules::is_time("item.mule.lasts"));
    let missing = rules.set("item.mine.levels.1.time", "2").unwrap_err().mistake;
    assert_eq!(missing, Mistake::NoSuchEntry { index: "1".into(), count: 1 });
}

#[test]
fn a_million_ticks_of_drawing_add_up_exactly() {
    let game = Game::from_toml(
        "item.ore.start = 1_400_001
        item.iron = {}
        item.furnace = { start = 2, draws.ore = 1, yields.iron = 0.5 }
        goal = { maximize.iron = 1, by = 1_000_000 }",
    )
    .unwrap();
    assert_eq!(game.value(game.replay(&Plan::default()).unwrap()).to_string(), "700000.5");
}
