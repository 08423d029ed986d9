//! `check`

use serde_json::{Value, json};

use super::{Folder, json};
use crate::{stderr, stdout, warcouncil};

const FIVE_BARRACKS: &str = "0 3 tent\n1 7 tent\n2 7 tent\n3 9 tent\n4 12 tent\n5 13 tent\n6 7 tent\n7 2 barracks
8: tent, barracks\n9: barracks, 2 archer\n10: barracks, 3 archer\n11: 5 tent, 4 archer\n12: 5 archer
13: tent, 5 archer\n14: 5 archer";

#[test]
fn an_optimal_plan_is_called_so_and_has_its_timeline() {
    let folder = Folder::new();
    let plan = folder.file("plan.txt", FIVE_BARRACKS);
    assert!(stdout(&["check", "archers", &plan]).starts_with("24 archers by 120h: valid and optimal"));
    let checked = json(&["check", "archers", &plan]);
    assert_eq!((&checked["objective"], &checked["losses"]), (&json!(24), &json!([])));
    assert_eq!(checked["columns"], json!(["hour", "gold", "income", "tent", "barracks", "archer"]));
    assert_eq!(checked["timeline"][9], json!([72, 868, 644, 59, 2, 0]));
    assert_eq!(checked["timeline"][15], json!([120, 683, 626, 65, 5, 24]));
}

#[test]
fn whatever_plan_prints_can_be_checked() {
    let folder = Folder::new();
    for game in [["archers", "--by", "15"], ["colony", "--by", "16"], ["protoss", "--reach", "probe=6"]] {
        let orders = &json(&[&["plan"], &game[..]].concat())["orders"];
        for form in ["--json", "--lang=en", "--lang=zh"] {
            let plan = folder.file("plan", stdout(&[&["plan", form], &game[..]].concat()));
            let checked = json(&[&["check"], &game[..], &[&plan, "--time-limit", "0"]].concat());
            assert_eq!(&checked["orders"], orders, "{game:?} {form}");
        }
    }
}

#[test]
fn the_losses_add_up_to_the_distance_from_the_optimum() {
    let colony = "4 tent, hunter, sawmill, 4 tent, quarry, soldiers center, ranger";
    for (game, by, plan, result) in
        [("archers", "15", "30 tent, 2 barracks, 10 archer", 10), ("colony", "16", colony, 5)]
    {
        let run = warcouncil(&["check", game, "-", "--by", by, "--json"]).write_stdin(plan).assert().success();
        let checked: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
        let lost: u64 = checked["losses"].as_array().unwrap().iter().map(|loss| loss["lost"].as_u64().unwrap()).sum();
        assert_eq!((&checked["objective"], &checked["optimum"]), (&json!(result), &json!(result + lost)));
        assert!(lost > 0 && checked["losses_complete"] == true);
    }
}

#[test]
fn an_invalid_plan_is_told_what_is_short_and_when_it_would_be_affordable() {
    let folder = Folder::new();
    let plan = folder.file("greedy.txt", "0h 3 tent\n8h 2 barracks");
    let english = stderr(&["check", "archers", &plan], 1);
    for part in ["at 8h (tick 1)", "690 gold short", "greedy.txt:2:6", "would be affordable at 40h (tick 5)"] {
        assert!(english.contains(part), "{english}");
    }
    assert!(stderr(&["check", "archers", &plan, "--lang", "zh"], 1).contains("还差 690 金币"));
    let run = warcouncil(&["check", "archers", &plan, "--json"]).assert().code(1);
    let error = &serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()["error"];
    assert_eq!([&error["tick"], &error["short_by"], &error["possible_at"]], [1, 690, 5]);

    let plan = folder.file("early.txt", "16h 1 cottage");
    assert!(stderr(&["check", "colony", &plan], 1).contains("cottage requires 1 cottage_research"));
}

#[test]
fn a_plan_for_another_horizon_is_pointed_out() {
    let folder = Folder::new();
    let made_for = |by| folder.file("plan.json", stdout(&["plan", "--by", by, "--json"]));
    assert!(stderr(&["check", "archers", &made_for("10")], 0).contains("add `--by 10`"));
    assert!(stderr(&["check", "archers", &made_for("20")], 1).contains("add `--by 20`"));
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_recorded_archer_plans_give_their_recorded_timelines() {
    for name in ["five", "six"] {
        let path = crate::manual::root().join(format!("../shared/economy/cases/archers-{name}-barracks.json"));
        let recorded: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let checked = json(&["check", "archers", path.to_str().unwrap()]);
        assert_eq!(checked["objective"], 24);
        assert_eq!((&checked["columns"], &checked["timeline"]), (&recorded["columns"], &recorded["timeline"]));
    }
}
