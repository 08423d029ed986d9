//! Ties the table of keys to [`Feature`], so that no key can change play without the searches hearing of it.

use std::collections::BTreeSet;

use super::{KEYS, Kind, Meaning, Section, key_that_brings, kind_of};
use crate::{Feature, Features, Game, Rules};

/// A game that has only basic keys, and the one feature that its goal cannot avoid.
const PLAIN: &str = "item.gold.start = 9\nitem.hall = { start = 1, time = 2 }\ngoal = { reach.gold = 1, by = 5 }\n";

const TIERED: &str = "{ yields.gold = 1, tiers = [{ per.hall = 1, rate = 2 }] }";

/// For each key that brings a feature, a path and a value that use it.
const USES: &[(&str, &str, &str)] = &[
    ("payout", "payout", "2"),
    ("action", "action", "{ rest.time = 1 }"),
    ("deadline", "deadline", "[{ at = 1, have.gold = 1 }]"),
    ("have", "deadline", "[{ at = 1, have.gold = 1 }]"),
    ("event", "event", "[{ at = 1, gain.gold = 1 }]"),
    ("gain", "event", "[{ at = 1, gain.gold = 1 }]"),
    ("lose", "event", "[{ at = 1, lose.gold = 1 }]"),
    ("under_way", "under_way", "[{ name = 'hall', at = 1 }]"),
    ("name", "under_way", "[{ name = 'hall', at = 1 }]"),
    ("count", "under_way", "[{ name = 'hall', count = 2, at = 1 }]"),
    ("at", "deadline", "[{ at = 1, have.gold = 1 }]"),
    ("at", "event", "[{ at = 1, gain.gold = 1 }]"),
    ("at", "under_way", "[{ name = 'hall', at = 1 }]"),
    ("yields", "item.hall.yields.gold", "1"),
    ("yields", "item.hall.yields.gold", "-1"),
    ("yields", "item.hall.yields.hall", "1"),
    ("cap", "item.gold.cap.hall", "20"),
    ("cost", "item.hall.cost.gold", "1"),
    ("gives", "item.hall.gives.gold", "1"),
    ("uses", "item.hall.uses.hall", "1"),
    ("requires", "item.hall.requires.gold", "1"),
    ("limit", "item.hall.limit", "1"),
    ("growth", "item.hall", "{ time = 1, cost.gold = 1, growth = 2 }"),
    ("maximize", "goal.maximize.gold", "-1"),
    ("reach", "goal.reach.hall", "2"),
    ("yield_cap", "item.gold.yield_cap.hall", "3"),
    ("draws", "item.hall.draws.gold", "1"),
    ("tiers", "item.hall", TIERED),
    ("per", "item.hall", TIERED),
    ("rate", "item.hall", TIERED),
    ("boosts", "item.hall", "{ yields.gold = 1, boosts.hall = 2 }"),
    ("speeds", "item.hall", "{ time = 3, uses.hall = 1, speeds.hall = 2 }"),
    ("holds", "item.hall.holds.gold", "1"),
    ("release", "item.hall.release", "1"),
    ("lasts", "item.hall.lasts", "1"),
    ("sum", "item.gold", "{ sum.hall = 2 }"),
    ("count", "item.gold", "{ sum.hall = 2, count = 'kinds' }"),
    ("levels", "item.hall.levels", "[{}, {}]"),
    ("then", "goal.then.maximize.hall", "1"),
    ("maximize", "goal.then.maximize.hall", "1"),
];

fn features_with(path: &str, value: &str) -> Features {
    let mut rules = Rules::from_toml(PLAIN).unwrap();
    rules.set(path, value).unwrap();
    rules.check().unwrap().features()
}

fn names_of(meaning: Meaning) -> BTreeSet<&'static str> {
    KEYS.iter().filter(|key| key.meaning == meaning).map(|key| key.name).collect()
}

#[test]
fn only_the_keys_that_every_search_knows_change_play_without_a_feature() {
    assert_eq!(names_of(Meaning::Basic), ["by", "goal", "item", "start", "time"].into());
    for key in KEYS.iter().filter(|key| key.meaning == Meaning::Wording) {
        assert!(
            matches!(key.kind, Kind::Version | Kind::Text | Kind::Labels | Kind::Boolean | Kind::Choice(_)),
            "{}",
            key.name
        );
    }
    assert_eq!(Game::from_toml(PLAIN).unwrap().features(), Features::NONE.with(Feature::Reach));
}

#[test]
fn a_game_that_uses_a_key_has_its_features() {
    for key in KEYS {
        let Meaning::Brings(features) = key.meaning else { continue };
        let uses = USES.iter().filter(|(name, _, _)| *name == key.name);
        let found = uses.map(|(_, path, value)| features_with(path, value)).fold(Features::NONE, Features::union);
        assert!(!features.is_empty(), "{}", key.name);
        for &feature in features {
            assert!(found.contains(feature), "no entry of USES for `{}` gives {feature:?}", key.name);
        }
    }
}

#[test]
fn a_key_brings_no_feature_of_another() {
    let only = |feature| Features::NONE.with(Feature::Reach).with(feature);
    assert_eq!(features_with("item.hall.yields.gold", "1"), only(Feature::Yields));
    assert_eq!(features_with("item.hall.gives.hall", "1"), only(Feature::Gives));
    assert_eq!(features_with("event", "[{ at = 1, gain.gold = 1 }]"), only(Feature::Event));
    assert_eq!(features_with("item.gold.start", "0.5"), only(Feature::Fractions));
    assert_eq!(features_with("item.hall", "{ time = 1, cost.gold = 1, growth = 1 }"), only(Feature::Cost));
    assert_eq!(features_with("item.hall.time", "0"), only(Feature::Instant));
    assert_eq!(features_with("item.gold", "{ sum.hall = 1, count = 'earned' }"), only(Feature::Gives));
    assert_eq!(features_with("goal.maximize.gold", "1"), Features::NONE.with(Feature::Maximize));
}

#[test]
fn every_feature_is_listed_and_comes_from_a_key() {
    for (index, &feature) in Feature::ALL.iter().enumerate() {
        assert_eq!(feature as usize, index);
        assert!(key_that_brings(feature).is_some() || feature == Feature::Fractions, "{feature:?}");
    }
    for key in KEYS {
        let Meaning::Brings(features) = key.meaning else { continue };
        assert!(features.iter().all(|feature| Feature::ALL.contains(feature)), "{}", key.name);
    }
}

#[test]
fn format_1_has_the_features_of_its_keys_and_no_later_one() {
    assert!(Features::FORMAT_1.iter().eq(Feature::ALL[..20].iter().copied()));
    // A later key that borrowed an older feature would pass for one that every search knows.
    let keys = KEYS.iter().filter(|key| match key.meaning {
        Meaning::Brings(features) => Features::FORMAT_1.contains(features[0]),
        Meaning::Wording | Meaning::Basic => false,
    });
    assert_eq!(keys.count(), 23, "a new key needs a new feature");
}

#[test]
fn keys_of_one_name_have_one_kind_and_stand_in_different_tables() {
    for key in KEYS {
        let is_single = |kind| matches!(kind, Kind::Choice(_) | Kind::Whole { .. });
        let first = kind_of(key.name).unwrap();
        assert!(first == key.kind || is_single(first) && is_single(key.kind), "{}", key.name);
    }
    for (index, section) in Section::ALL.into_iter().enumerate() {
        assert_eq!(section as usize, index);
        assert_eq!(BTreeSet::from_iter(section.names()).len(), section.keys().count(), "{section:?}");
    }
}

#[test]
fn a_path_is_a_time_by_where_it_leads() {
    for path in ["payout", "goal.by", "deadline[0].at", "event.1.at", "item.'a.b'.time", "action.rest.time", "hut.time"]
    {
        assert!(Rules::is_time(path), "{path}");
    }
    for path in ["", "goal", "item.time", "item.time.start", "item.hut.cost.time", "goal.reach.payout", "goal.by.x"] {
        assert!(!Rules::is_time(path), "{path}");
    }
}
