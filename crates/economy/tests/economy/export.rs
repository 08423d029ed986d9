//! What the export writes and refuses. `scripts/check_export.py` has a solver check the optima.

use warcouncil_economy::{ExportError, Feature, Game, Rules, builtin};

fn export(rules: &str) -> Result<String, ExportError> {
    Game::from_toml(rules).unwrap().to_lp()
}

fn largest_number(lp: &str) -> f64 {
    lp.split_whitespace().filter_map(|word| word.parse::<f64>().ok()).map(f64::abs).fold(0.0, f64::max)
}

#[test]
fn workers_who_change_jobs_are_not_counted_anew_each_time() {
    let lp = export(
        "item.meat.start = 100
        item.food = { cap.idle = 50 }
        item.field = { time = 1, cost = { idle = 1, food = 5 }, gives.idle = 1 }
        item.farmer = { time = 1, cost = { idle = 1, field = 1 }, yields.food = 1 }
        action.stop = { time = 1, cost.farmer = 1, gives = { idle = 1, field = 1 } }
        item.idle = { start = 3, time = 1, cost.hunter = 1 }
        item.hunter = { time = 1, cost.idle = 1, yields = { food = 1, meat = -1 } }
        goal = { reach.food = 20, by = 300 }",
    );
    assert!(largest_number(&lp.unwrap()) <= 300.0);
}

#[test]
fn a_stock_that_cannot_fall_needs_no_bound() {
    let mut rules = Rules::from_toml(builtin::ARCHERS.rules).unwrap();
    rules.set_reach("archer=10").unwrap();
    rules.set("goal.by", "60d").unwrap();
    assert_eq!(rules.check().unwrap().to_lp(), Err(ExportError::TooManyDigits("gold".into())));
    for item in ["barracks", "archer"] {
        rules.set(&format!("item.{item}.yields.gold"), "0").unwrap();
    }
    assert_eq!(largest_number(&rules.check().unwrap().to_lp().unwrap()), 450.0);
}

#[test]
fn a_number_that_solvers_refuse_is_an_error() {
    let rules = "item.gold.start = 10
        item.hall = { start = 1, yields.gold = 0.3333333333333333 }
        item.farm = { time = 1, cost.gold = 3 }
        goal = { maximize.farm = 1, by = 3 }";
    assert_eq!(export(rules), Err(ExportError::TooManyDigits("gold".into())));
    assert!(export(&rules.replace("0.3333333333333333", "'1/3'")).is_ok());
}

#[test]
fn an_objective_is_never_empty() {
    let lp = export("item.farm = { time = 1, limit = 1 }\ngoal = { maximize.farm = 0, by = 4 }").unwrap();
    assert!(lp.contains("objective: 0 one\n"), "{lp}");
}

#[test]
fn a_rule_that_is_not_linear_is_declined_by_its_key() {
    let rules = "item.hall.start = 1
        item.unit = { time = 3, uses.hall = 1 }
        item.boost = { time = 1, limit = 1, speeds.hall = 2 }
        goal = { maximize.unit = 1, by = 9 }";
    assert_eq!(export(rules), Err(ExportError::Unsupported { feature: Feature::Speeds, key: "speeds" }));
}
