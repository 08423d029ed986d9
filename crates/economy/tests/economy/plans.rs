//! Reading plans as people write them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use warcouncil_economy::{
    BrokenRule, Game, NumberError, OrderId, Placement, Plan, PlanMistake, State, Tick, TimeError, WrittenPlan,
};

use crate::builtin;

/// One plan, in every form that must give the same.
pub const FORMS: &[&str] = &[
    "0h 3 tent\n8h 1 tent\n56h 2 barracks",
    "\u{feff}\r\n0H  3  TENTS\r\n\r\n8 hours\u{a0}1 Tent # cheap\r\n2d 8h 2 Barracks\r\n",
    "0 3 tent\n1 1 tent\n7 2 barracks",
    "0,tent,3\n1,tent,1\n7,barracks,2\n,,",
    "0;3;tent\n1;1;tent\n2;0;tent\n7;2;barracks",
    "0h\t3\ttent\n8h\t\ttent\n56h\t2\tbarracks",
    "0: 3x tent\n1: tent\n7: barracks x2",
    "- 3 tents at 0h\n- tent at 8h\n- 2 × barracks @56h",
    "1. tent x3 @0\n2) tent@1 barracks@7 barracks@7",
    "56h 2 barracks\n0h 2 tent, 1 tent\n8h tent",
    "tick,name,count\n0,tent,3\n1,tent,1\n7,barracks,2",
    "sep=;\nMy build\n\n\"Count\";\"Order\";\"Time (h)\";\"Notes\"\n3.0;tent;0;\"first; of all\"\n1;tent;8;\n2;barracks;56;",
    "hour count name\n0 3 tent\n8 1 tent\n56 2 barracks",
    "count tick name\n3 0 tent\n1 1 tent\n2 7 barracks",
    "Time (h) Order\n0 3 tent\n8 tent\n56 2 barracks",
    "| time | order |\n|---|---|\n| 0h | 3 tent |\n| 8h | tent |\n| 16h | |\n| 56h | 2 barracks |",
    "时间,数量,名称\n0小时,3,营地\n8小时,1,营地\n56小时,2,兵营",
    "0小时 3个营地\n8小时 营地\n56小时 兵营x2",
    "4x tent\n56h 2 barracks",
    "```csv\nhour,name,count\n0,tent,3\n8.00E+00,tent,1\n5.60E+01,barracks,2\n```\n",
    "My build\n4x tent\n56h 2 barracks",
    "Build order for day one\n0 3 tent\n1 1 tent\n7 2 barracks",
    "#,Time,Gold,Order,Qty\n1,0h,100,tent,3\n2,8h,210,tent,1\n3,16h,224,-,\n4,56h,920,barracks,2",
    "Step number;Hour;Order\n1;0;3 tent\n2;8;tent\n3;56;2 barracks",
    "Best so far\n\ntime  gold  +gold  order       now held\n----\n  0h   100    200  3 tent      base 1\n  8h   210    \
        224  1 tent      tent 3\n 16h   404    232  -           tent 4\n 56h  1564    232  2 barracks\n120h  2408    204",
    "Hour,Order,Count,Notes\n0,tent,3,\"first line\r\n8h tent, \"\"not\"\" an order\"\n8, tent, 1, \"a, b\"\n56,barracks,2,\"open",
    "Hour,Order,Count,Notes\n0,tent,3,\"never closed\n8,tent,1,5\" deep\n56,barracks,2,6\" deep",
    "Tick,Hour,Order,Count,Build time,Total count\n0,0,tent,3,8,3\n1,8,tent,1,8,4\n7,56,barracks,2,16,2",
    "# tick,name,count\n0,tent,3\n1,tent,1\n7,barracks,2",
    "# count,hour,order\n3,0h,tent\n1,8h,tent\n2,56h,barracks",
    "time\u{a0} gold \u{a0}order\n---\n0h\u{a0}\u{a0}100  3 tent\n8h  210  1 tent\n2d 8h  11,564  1 barracks\n2d 8h     1 barracks",
    "# 24 archers by 120h: optimal\n   0h  tent x3\n   8h  tent\n2d 8h  barracks x2",
    r#"{"status": "optimal", "ticks": 15, "orders": [{"tick": 0, "name": "tent", "count": 3},
        {"tick": "8h", "name": "Tent", "count": 1.0}, {"tick": 7, "name": "\u5175\u8425", "count": 2}]}"#,
];

fn read(game: &Game, text: &str) -> Vec<(u32, String, i128)> {
    let written = WrittenPlan::read(game, text).unwrap_or_else(|error| panic!("{error} at {:?} in {text}", error.span));
    written.plan().placements().iter().map(|one| (one.tick.0, game[one.order].name.clone(), one.count)).collect()
}

#[test]
fn every_form_of_a_plan_reads_the_same() {
    let game = builtin("archers");
    for form in FORMS {
        assert_eq!(
            read(&game, form),
            [(0, "tent".into(), 3), (1, "tent".into(), 1), (7, "barracks".into(), 2)],
            "{form}"
        );
        assert_eq!(WrittenPlan::read(&game, form).unwrap().doubts(), [], "{form}");
    }
}

#[test]
fn names_of_several_words_are_found_however_they_are_joined() {
    let game = builtin("colony");
    for name in ["soldiers_center", "Soldiers Center", "SoldiersCenter", "soldiers-centers"] {
        assert_eq!(read(&game, &format!("8h 2 {name}")), [(1, "soldiers_center".into(), 2)]);
    }
    assert_eq!(read(&game, "8h cottage research, cottage").len(), 2);
}

#[test]
fn what_is_unclear_is_refused_at_its_place() {
    let cases = [
        ("0h 3 tnet", "tnet", PlanMistake::UnknownOrder { name: "tnet".into(), closest: Some("tent".into()) }),
        ("0 3 tent\n7 barracks", "7", PlanMistake::TimeOrCount),
        ("0 tent\n1 tent", "0", PlanMistake::TimeOrCount),
        ("4 tent\n56h 2 barracks", "4", PlanMistake::TimeOrCount),
        ("0h 3 4 tent", "4", PlanMistake::StrayNumber),
        ("0h 3", "0h 3", PlanMistake::NoOrder),
        ("0h -3 tent", "-3", PlanMistake::BadCount),
        ("0h 2.5 tent", "2.5", PlanMistake::BadCount),
        ("0h 1.000 tent", "1.000", PlanMistake::BadCount),
        ("1,500 tent", "1,500", PlanMistake::Number(NumberError::Comma)),
        ("0,5;3;tent", "0,5", PlanMistake::Number(NumberError::Comma)),
        ("0h，3，tent", "，", PlanMistake::FullWidth { found: '，', ascii: ',' }),
        ("4h 3 tent", "4h", PlanMistake::Time(TimeError::BetweenTicks { before: Tick(0) })),
        ("1:30 tent", "1:30", PlanMistake::Time(TimeError::HoursOrMinutes(1, 30))),
        ("time,name,count\n0,tent,1,500", "500", PlanMistake::ExtraCell),
        ("time,name,Anzahl\n0,tent,3", "3", PlanMistake::UnknownColumn("Anzahl".into())),
        ("Zeit,name,count\n8h,tent,3", "8h", PlanMistake::UnknownColumn("Zeit".into())),
        ("tick,name,count\n#N/A,tent,3", "#N/A", PlanMistake::Time(TimeError::Malformed)),
        ("0h,tent,#REF!", "#REF!", PlanMistake::UnknownOrder { name: "#REF!".into(), closest: None }),
        ("Day,Hour,Order\n0,0,tent\n1,8,tent", "8", PlanMistake::TwoColumns("Day".into(), "Hour".into())),
        ("Day,Hour,Order\n,8,tent", "8", PlanMistake::TwoColumns("Day".into(), "Hour".into())),
        ("day hour order\n1 8 tent", "8", PlanMistake::TwoColumns("day".into(), "hour".into())),
        ("13 8:00:00 tent", "13", PlanMistake::SupplyOrCount),
        ("8h tent -> archer", "->", PlanMistake::NoRelease("tent".into())),
        ("8h tent x1,500", "1,500", PlanMistake::Number(NumberError::Comma)),
        ("# nothing yet\n", "", PlanMistake::Empty),
        (r#"{"orders": [{"tick": 0, "name": "tent", "count": 0}]}"#, "0", PlanMistake::BadCount),
        (r#"{"orders": [{"tick": 0, "name": "tent"}]}"#, "}", PlanMistake::Json("missing field `count`".into())),
    ];
    let game = builtin("archers");
    for (text, at, mistake) in cases {
        let error = WrittenPlan::read(&game, text).expect_err(text);
        assert_eq!((&text[error.span], error.mistake), (at, mistake), "{text}");
    }
}

#[test]
fn a_quoted_cell_has_up_to_200_lines_with_any_line_break() {
    for line_break in ["\n", "\r\n"] {
        let note = format!("tent{line_break}").repeat(199);
        let table = format!("Hour,Order,Notes{line_break}8,tent,\"{note}tent\"{line_break}");
        assert_eq!(read(&builtin("archers"), &table), [(1, "tent".into(), 1)]);
    }
}

#[test]
fn counts_past_64_bits_are_read_exactly() {
    let json = r#"{"orders": [{"tick": 0, "name": "tent", "count": 123456789012345678901234567}]}"#;
    assert_eq!(read(&builtin("archers"), json)[0].2, 123_456_789_012_345_678_901_234_567);
}

#[test]
fn a_list_without_times_ends_when_the_goal_is_reached() {
    let game = builtin("protoss");
    let written = WrittenPlan::read(&game, "2 probe, pylon, 2 gateway, 4 zealot").unwrap();
    assert!(written.was_scheduled());
    assert_eq!(game.replay(written.plan()), Ok(3917));
}

#[test]
fn an_order_that_can_never_be_placed_says_what_stops_it() {
    let error = WrittenPlan::read(&builtin("archers"), "tent\narcher\nbarracks").unwrap_err();
    assert_eq!(error.span, 5..11);
    assert!(matches!(error.mistake, PlanMistake::NeverPossible { rule, .. } if matches!(*rule, BrokenRule::InUse(_))));
}

/// Tries each order at each tick in turn, replaying from the start every time.
fn place_one_by_one(game: &Game, orders: impl Iterator<Item = OrderId>) -> Option<Plan> {
    let mut placed: Vec<Placement> = Vec::new();
    for order in orders {
        let candidates = (placed.last().map_or(0, |last| last.tick.0)..game.by().0).map(Tick);
        let fits = |next: &Placement| {
            let plan = Plan::new(game.by(), placed.iter().copied().chain([*next]));
            State::new(game).play(&plan, Tick(next.tick.0 + 1)).is_ok()
        };
        placed.push(candidates.map(|tick| Placement { tick, order, count: 1 }).find(fits)?);
    }
    Some(Plan::new(game.by(), placed))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(120) })]

    #[test]
    fn scheduling_in_batches_equals_placing_one_by_one(
        name in prop::sample::select(vec!["archers", "apiary", "geodes"]),
        list in prop::collection::vec((0..3usize, 1..6usize), 1..5),
    ) {
        let game = builtin(name);
        let text: String = list.iter().map(|&(order, count)| format!("{count} {}\n", game[OrderId(order)].name)).collect();
        let singles = list.iter().flat_map(|&(order, count)| vec![OrderId(order); count]);
        let scheduled = WrittenPlan::read(&game, &text).ok().map(|written| written.plan().clone());
        prop_assert_eq!(scheduled, place_one_by_one(&game, singles));
    }
}
