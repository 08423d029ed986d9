//! `check`

use serde_json::{Value, json};

use super::json;
use crate::{Folder, stderr, stdout, warcouncil};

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

/// Checks that each form in which `plan` prints a plan fits a terminal, and is read back with the same result.
fn assert_read_back(folder: &Folder, game: &[&str], search: &[&str]) {
    let found = json(&[&["plan"], game, search].concat());
    let Some(orders) = found["orders"].as_array().filter(|_| !found["objective"].is_null()) else { return };
    let start = folder.file("start.json", found.to_string());
    let again = [&["plan"], game, &["--from", &start, "--time-limit", "0"]].concat();
    let result = json(&again)["objective"].take();
    for form in [&["--lang=en"][..], &["--lang=zh"], &["--list"], &["--list", "--lang=zh"]] {
        let text = stdout(&[&again, form].concat());
        let widest = text.lines().map(|line| line.chars().map(|c| 1 + usize::from(c > '\u{2e80}')).sum()).max();
        assert!(widest <= Some(100usize), "{game:?}:\n{text}");
        let checked = json(&[&["check"], game, &[&folder.file("plan", &text), "--time-limit", "0"]].concat());
        assert_eq!(checked["objective"], result, "{game:?} with {} orders:\n{text}", orders.len());
    }
}

#[test]
fn whatever_plan_prints_for_a_built_in_game_can_be_checked() {
    let folder = Folder::new();
    for game in json(&["games"]).as_array().unwrap() {
        assert_read_back(&folder, &[game["name"].as_str().unwrap()], &["--time-limit", "1"]);
    }
    assert_read_back(&folder, &["archers", "--by", "30d"], &[]);
    assert_read_back(&folder, &["archers", "--maximize", "gold", "--by", "1"], &[]);
}

#[test]
fn no_label_keeps_a_printed_plan_from_being_checked() {
    let folder = Folder::new();
    let labels =
        ["Level 2 wall", "2 gates", "order", "time", "a, b", "a  b", "#1", "x2", "tower", "8h", "(old)", "a\"b"];
    for label in labels {
        let rules = format!(
            "item.gold = {{ start = 3, label = '{label}' }}
            item.wall = {{ label = '{label}', time = 1, cost.gold = 1, limit = 2 }}
            item.tower = {{ time = 1, cost.gold = 1 }}
            goal = {{ maximize = {{ wall = 2, tower = 1 }}, by = 1 }}"
        );
        assert_read_back(&folder, &[&folder.file("game.toml", rules)], &[]);
    }
}

#[test]
fn a_list_has_supply_time_and_order() {
    let list = stdout(&["plan", "protoss", "--reach", "probe=6,pylon=1", "--list"]);
    let lines: Vec<_> = list.lines().collect();
    assert!(lines[0].starts_with("# 6 probes, 1 pylon by 0:") && lines[0].ends_with(": optimal"), "{list}");
    assert_eq!((lines.len(), lines[1]), (4, "4  0:00  probe"), "{list}");
}

#[test]
fn an_opening_gets_its_timings_and_its_best_finish() {
    let folder = Folder::new();
    let check = ["check", "protoss", &folder.file("opening.txt", "6 pylon"), "--supply", "--reach", "gateway=1"];
    let run = warcouncil(&check).assert().code(1);
    let text = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    for part in
        ["stops short: the goal asks for 1 gateway", "implies them: 2 probes", "pylon\n# Best finish: 1 gateway"]
    {
        assert!(text.contains(part), "{text}");
    }
    let run = warcouncil(&[&check[..], &["--json"]].concat()).assert().code(1);
    let answer: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    let finish = &answer["opening"]["finish"];
    assert_eq!(
        [&answer["valid"], &answer["error"]["rule"], &finish["status"]],
        [&json!(false), &json!("goal"), &json!("optimal")]
    );
    let finished = json(&["check", "protoss", &folder.file("whole.txt", text), "--reach", "gateway=1"]);
    assert_eq!(finished["objective"], finish["objective"]);
}

#[test]
fn a_list_by_supply_that_fails_as_counts_is_pointed_to_the_option() {
    let folder = Folder::new();
    let plan = folder.file("opening.txt", "8 pylon\n10 gateway");
    assert!(stderr(&["check", "protoss", &plan, "--time-limit", "0"], 1).contains("add `--supply`"));
    assert!(!stderr(&["check", "archers", &folder.file("many.txt", "99 barracks")], 1).contains("--supply"));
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
fn a_title_that_could_be_an_order_is_pointed_out_wherever_a_plan_is_read() {
    let folder = Folder::new();
    let plan = folder.file("plan.txt", format!("Build a barracks\n{FIVE_BARRACKS}"));
    let doubt = "`Build a barracks` was passed over, but this could be a title or an order";
    for command in [&["check", "archers"][..], &["plan", "archers", "--from"], &["plan", "archers", "--after"]] {
        let warning = stderr(&[command, &[&plan]].concat(), 0);
        assert!(warning.contains(doubt) && warning.contains("plan.txt:1:1"), "{warning}");
    }
    assert!(json(&["check", "archers", &plan])["doubts"][0].as_str().unwrap().starts_with(doubt));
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
