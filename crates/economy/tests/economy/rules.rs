//! Reading, building, overriding and checking rules.

use std::collections::BTreeSet;

use warcouncil_economy::{
    Expected, Game, Goal, ItemId, Mistake, Number, NumberError, Rules, SCHEMA, Tick, TimeError, builtin,
};

const BASE: &str = "tick = '8h'\ngoal = { maximize = { gold = 1 }, by = 9 }\n[item.gold]\n";

/// Each mistake in `BASE` followed by `more`, with the text that it points at.
fn mistakes(more: &str) -> Vec<(String, Mistake)> {
    let text = format!("{BASE}{more}");
    let errors = Game::from_toml(&text).unwrap_err();
    errors
        .as_slice()
        .iter()
        .map(|error| (text[error.span.clone().unwrap()].to_owned(), error.mistake.clone()))
        .collect()
}

fn archers_with(path: &str, value: &str) -> Result<Game, Mistake> {
    let mut rules = Rules::from_toml(builtin::ARCHERS.rules).unwrap();
    rules.set(path, value).map_err(|error| error.mistake)?;
    rules.check().map_err(|errors| errors.as_slice()[0].mistake.clone())
}

#[test]
fn every_builtin_game_has_its_sources_and_labels_in_both_languages() {
    for game in builtin::ALL.iter().map(|game| crate::builtin(game.name)) {
        assert!(game.about().get("en").is_some() && game.about().get("zh").is_some());
        assert!(game.items().iter().all(|item| item.labels.get("zh").is_some()));
        assert!(game.orders().iter().all(|order| order.labels.get("zh").is_some()));
    }
}

#[test]
fn decimals_are_counted_in_whole_units() {
    let game = crate::builtin("protoss");
    let (minerals, probe) = (game.item_named("minerals").unwrap(), game.item_named("probe").unwrap());
    assert_eq!((game[minerals].scale, game[minerals].start), (200, 10_000));
    assert_eq!(game[probe].yields, [(minerals, 9)]);
    assert_eq!(game.amount(minerals, 9).to_string(), "0.045");
}

#[test]
fn weights_share_one_denominator() {
    let game = Game::from_toml("item = { a.start = 0.5, b = {} }\ngoal = { maximize = { a = 0.1, b = -3 }, by = 1 }");
    let weights = vec![(ItemId(0), 1), (ItemId(1), -60)];
    assert_eq!(game.unwrap().goal(), &Goal::Maximize { weights, denominator: 20 });
}

#[test]
fn numbers_are_exact_or_refused() {
    for (text, shown) in
        [("1.50", "1.5"), ("+.5", "0.5"), ("-45e-3", "-0.045"), ("1e26", "100000000000000000000000000")]
    {
        assert_eq!(text.parse::<Number>().unwrap().to_string(), shown);
    }
    for text in ["1e37", "1e-19", "1e99999999999", "0.1234567890123456789"] {
        assert_eq!(text.parse::<Number>(), Err(NumberError::OutOfRange), "{text}");
    }
    assert_eq!("1,5".parse::<Number>(), Err(NumberError::Comma));
    assert!(["", "inf", "nan", "1.2.3", "--1", "e5"].iter().all(|text| text.parse::<Number>().is_err()));
}

#[test]
fn times_are_read_as_people_write_them() {
    let game = crate::builtin("archers");
    for text in ["90", "90 ticks", "720h", "30d", "30D", " 30 days ", "30 Days", "30天", "4w 2d", "29d24h", "30.0d"] {
        assert_eq!(game.parse_time(text), Ok(Tick(90)), "{text}");
    }
    assert_eq!(game.parse_time("100h"), Err(TimeError::BetweenTicks { before: Tick(12) }));
    assert_eq!(game.parse_time("1,5d"), Err(TimeError::Number(NumberError::Comma)));
    assert_eq!(game.parse_time("３０d"), Err(TimeError::FullWidth { found: '３', ascii: '3' }));
    assert_eq!(game.parse_time("4000000000"), Err(TimeError::TooLate));
    assert_eq!(game.parse_time("3 moons"), Err(TimeError::UnknownUnit("moons".into())));
    assert!(["", "-8h", "8h 1d", "1 2", "1:3"].iter().all(|text| game.parse_time(text) == Err(TimeError::Malformed)));
}

#[test]
fn every_mistake_is_found_at_its_place_with_the_nearest_name() {
    let found = mistakes("strat = 1\n[item.tent]\ntime = 1\ncost = { glod = 30 }\n");
    assert!(
        matches!(&found[0], (at, Mistake::UnknownKey { closest: Some(key), .. }) if at == "strat" && key == "start")
    );
    assert_eq!(found[1], ("glod".into(), Mistake::UnknownItem { name: "glod".into(), closest: Some("gold".into()) }));
    assert_eq!(found.len(), 2);
}

#[test]
fn what_would_be_ignored_or_ambiguous_is_refused() {
    let cases = [
        ("cost = { gold = 1 }", "cost", Mistake::NeedsTime("cost".into())),
        ("start = -1", "-1", Mistake::TooSmall(0)),
        ("start = '1'", "'1'", Mistake::Expected(Expected::Number)),
        ("start = 1e37", "1e37", Mistake::Number(NumberError::OutOfRange)),
        ("time = -1", "-1", Mistake::TooSmall(0)),
        ("time = 1.5", "1.5", Mistake::Expected(Expected::WholeNumber)),
        ("time = 1\ngrowth = 0.9", "0.9", Mistake::BadGrowth),
        ("start = 0.5\nyields = { gold = 1 }", "0.5", Mistake::NotWhole("gold".into())),
        ("cap = { silo = 5 }\n[item.silo]\ncap = {}", "silo", Mistake::CappedStore("silo".into())),
        ("[action.gold]\ntime = 1", "gold", Mistake::NameTaken("gold".into())),
        ("[action.sell]", "sell", Mistake::Missing("time")),
        ("[item.' ']", "' '", Mistake::BadName { most: 100 }),
        ("label.Chinese = 'x'", "Chinese", Mistake::Expected(Expected::Language)),
        ("[deadline]\nat = 1", "deadline", Mistake::Expected(Expected::List)),
        ("[[deadline]]\nat = 0\nhave = {}", "0", Mistake::TooSmall(1)),
        ("[[deadline]]\nat = '4d'\nhave = {}", "'4d'", Mistake::DeadlineAfterEnd { by: Tick(9) }),
        ("time = 2\n[[under_way]]\nname = 'gold'\nat = 3", "3", Mistake::ArrivesTooLate { time: 2 }),
        ("time = 2\nuses.gold = 1\n[[under_way]]\nname = 'gold'\nat = 1", "'gold'", Mistake::StartInUse("gold".into())),
    ];
    for (more, at, mistake) in cases {
        assert_eq!(mistakes(more), [(at.to_owned(), mistake)], "{more}");
    }
}

#[test]
fn a_newer_format_is_the_only_complaint() {
    let errors = Game::from_toml("format = 2\nnovelty = true").unwrap_err();
    assert!(matches!(errors.as_slice(), [error] if error.mistake == Mistake::NewerFormat(2)));
}

#[test]
fn oversized_rules_are_refused() {
    let items: String = (0..500).map(|index| format!("[item.i{index}]\n")).collect();
    assert_eq!(mistakes(&items)[0].1, Mistake::TooMany { most: 500 });
    assert!(matches!(mistakes(&format!("start = {}", "[".repeat(100_000)))[0].1, Mistake::Syntax(_)));
    assert!(matches!(Rules::from_toml(&"\n".repeat(5 << 20)).unwrap_err().mistake, Mistake::TooLong { .. }));
}

#[test]
fn rules_built_in_code_equal_the_same_rules_in_a_file() {
    let mut rules = Rules::new();
    rules.name("Keep").tick("1h").payout(2).reach("knight", 2).by(30).deadline(9, "gold", 5).under_way("knight", 1, 2);
    rules.item("gold").start(50).cap("keep", 300).label("zh", "金币");
    rules.item("keep").start(1).yields("gold", 20);
    rules.item("knight").time(3).cost("gold", 60).uses("keep", 1).limit(4).growth(2);
    rules.action("ransom").time(1).requires("knight", 1).gives("gold", 7);
    rules.event(5).lose("gold", 10).gain("keep", 1);
    let file = r#"
        name = "Keep"
        tick = "1h"
        payout = "2h"
        goal = { reach.knight = 2, by = 30 }
        deadline = [{ at = 9, have.gold = 5 }]
        under_way = [{ name = "knight", at = 2 }]
        event = [{ at = 5, lose.gold = 10, gain.keep = 1 }]
        item.gold = { start = 50, cap.keep = 300, label.zh = "金币" }
        item.keep = { start = 1, yields.gold = 20 }
        item.knight = { time = 3, cost.gold = 60, uses.keep = 1, limit = 4, growth = 2 }
        action.ransom = { time = 1, requires.knight = 1, gives.gold = 7 }"#;
    assert_eq!(rules.check().unwrap(), Game::from_toml(file).unwrap());
}

#[test]
fn an_override_equals_an_edit() {
    let edited = Game::from_toml(&builtin::ARCHERS.rules.replace("gold = 30", "gold = 35.5"));
    assert_eq!(archers_with("item.tent.cost.gold", "35.5").ok(), edited.clone().ok());
    assert_eq!(archers_with("item.营地.cost.Gold", "35.5").ok(), edited.clone().ok());
    assert_eq!(archers_with(" item . \"tent\".cost", "{ gold = 35.5 }").ok(), edited.ok());
    assert_eq!(archers_with("goal.by", "30 days").unwrap().by(), Tick(90));
    assert!(matches!(archers_with("goal.reach.archer", "3").unwrap().goal(), Goal::Reach { .. }));
}

#[test]
fn a_misspelt_override_is_an_error() {
    let unknown = Mistake::UnknownItem { name: "tnet".into(), closest: Some("tent".into()) };
    assert_eq!(archers_with("item.tnet.start", "1"), Err(unknown));
    assert!(matches!(archers_with("item.tent.cots.gold", "1"), Err(Mistake::UnknownKey { .. })));
    assert!(matches!(archers_with("deadline[0].at", "1"), Err(Mistake::NoSuchEntry { count: 0, .. })));
    assert_eq!(archers_with("item.tent.cost.gold", "3,5"), Err(Mistake::Number(NumberError::Comma)));
    assert_eq!(archers_with("item..cost", "1"), Err(Mistake::Expected(Expected::Path)));
}

#[test]
fn a_goal_can_be_written_in_several_ways() {
    let goal = |text: &str| {
        let mut rules = Rules::from_toml(builtin::ARCHERS.rules).unwrap();
        rules.set_reach(text).map_err(|error| error.mistake).map(|()| rules.check().unwrap().goal().clone())
    };
    let expected = Goal::Reach { amounts: vec![(ItemId(4), 4), (ItemId(2), 1)] };
    for text in ["archer=4,tent", "{ archer = 4, tent = 1 }", "4 archer, 1 tent", "弓手=4,Tent", "archer:4, \"tent\""]
    {
        assert_eq!(goal(text).as_ref(), Ok(&expected), "{text}");
    }
    assert_eq!(goal("archer=1,5"), Err(Mistake::Number(NumberError::Comma)));
    assert_eq!(goal("archer＝4"), Err(Mistake::FullWidth { found: '＝', ascii: '=' }));
}

#[test]
fn the_schema_has_exactly_the_keys_that_are_allowed() {
    let schema: serde_json::Value = serde_json::from_str(SCHEMA).unwrap();
    let places = [
        ("", "zz = 1\nitem.a = {}"),
        ("/properties/item/additionalProperties", "item.a.zz = 1"),
        ("/properties/action/additionalProperties", "item.a = {}\naction.b.zz = 1"),
        ("/properties/deadline/items", "item.a = {}\ndeadline = [{ zz = 1 }]"),
        ("/properties/event/items", "item.a = {}\nevent = [{ zz = 1 }]"),
        ("/properties/under_way/items", "item.a = {}\nunder_way = [{ zz = 1 }]"),
        ("/properties/goal", "item.a = {}\ngoal.zz = 1"),
    ];
    for (pointer, rules) in places {
        let errors = Game::from_toml(&format!("{rules}\ngoal.by = 1\ngoal.reach.a = 1")).unwrap_err();
        let allowed = errors.as_slice().iter().find_map(|error| match error.mistake {
            Mistake::UnknownKey { allowed, .. } => Some(allowed.iter().copied().collect::<BTreeSet<_>>()),
            _ => None,
        });
        let listed = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        assert_eq!(Some(listed.keys().map(String::as_str).collect()), allowed, "{pointer}");
    }
}
