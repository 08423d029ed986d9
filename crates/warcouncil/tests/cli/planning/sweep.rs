//! `sweep`

use serde_json::json;

use super::json;
use crate::{Folder, stderr, stdout};

#[test]
fn each_row_is_the_plan_for_its_value() {
    for (game, by) in [("archers", "15"), ("colony", "13")] {
        let sweep = json(&["sweep", game, "--by", by, "--vary", "item.tent.cost.gold=20..60:20"]);
        assert_eq!(sweep["rows"].as_array().unwrap().len(), 3);
        for (row, price) in sweep["rows"].as_array().unwrap().iter().zip([20, 40, 60]) {
            let plan = json(&["plan", game, "--by", by, "--set", &format!("item.tent.cost.gold={price}")]);
            assert_eq!((&row["status"], &row["objective"]), (&json!("optimal"), &plan["objective"]));
            assert_eq!(row["values"], json!({"item.tent.cost.gold": price}));
        }
        assert_eq!(sweep["unused"].as_array().unwrap().contains(&json!("warehouse")), game == "colony");
    }
}

#[test]
fn the_table_marks_where_the_strategy_changes() {
    let arguments = ["sweep", "archers", "--vary", "item.tent.cost.gold=30..230:100"];
    let text = stdout(&arguments);
    let marked: Vec<_> = text.lines().filter(|line| line.ends_with("* drops tent")).collect();
    assert!(matches!(marked[..], [line] if line.trim_start().starts_with("130 ")), "{text}");
    assert!(stdout(&[&arguments[..], &["--lang", "zh"]].concat()).contains("* 放弃营地"));
}

#[test]
fn two_paths_make_a_grid_in_csv_and_a_heat_map() {
    let folder = Folder::new();
    let page = folder.path("sweep.html");
    let csv = stdout(&[
        "sweep",
        "--vary",
        "goal.by=4d..5d:1d",
        "--vary",
        "item.barracks.time=1..2",
        "--csv",
        "--html",
        &page,
    ]);
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines[0], "goal.by,item.barracks.time,objective,bound,status,change,tent,barracks,archer");
    assert!(lines.len() == 5 && lines[1].starts_with("12,1,") && lines[4].starts_with("15,2,24,24,optimal,"));
    assert!(std::fs::read_to_string(page).unwrap().contains("goal.by = 5d, item.barracks.time = 16h → 24"));
}

#[test]
fn a_bad_range_or_path_is_explained() {
    assert!(stderr(&["sweep", "--vary", "goal.by=5-9"], 2).contains("PATH=FROM..TO"));
    assert!(stderr(&["sweep", "--vary", "goal.by=1..999999"], 2).contains("at most 10000 variants"));
    assert!(stderr(&["sweep", "--vary", "item.tent.cots.gold=1..2"], 1).contains("did you mean `cost`?"));
    assert!(stderr(&["sweep", "--vary", "item.tent.time=-1..2"], 1).contains("item.tent.time = -1"));
}

#[test]
fn a_sweep_with_unproved_rows_does_not_say_that_the_strategy_stays() {
    let text = stdout(&["sweep", "colony", "--vary", "goal.by=100..101", "--time-limit", "0"]);
    assert!(text.contains("Whether the best strategy changes is not known"), "{text}");
}

#[test]
fn a_sweep_that_finds_no_plan_does_not_say_that_there_is_none() {
    let text = stdout(&["sweep", "colony", "--reach", "ranger=9000", "--vary", "goal.by=30..31", "--time-limit", "0"]);
    assert!(text.lines().next().unwrap().ends_with("no plan was found"), "{text}");
}
