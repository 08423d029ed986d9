//! `plan`, `games` and `export`.

use serde_json::json;

use super::json;
use crate::{Folder, stderr, stdout};

/// Far more than any search proves in the time that a test gives it.
const ENDLESS: [&str; 4] = ["plan", "colony", "--by", "120"];

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[test]
fn the_answer_comes_first_then_the_phases_and_the_table() {
    let text = stdout(&["plan"]);
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[0], "24 archers by 120h: optimal");
    assert!(lines[1].starts_with("Phases: until ") && lines[1].contains("only tents; barracks from "));
    assert_eq!(words(lines[3]), ["time", "gold", "income", "tent", "barracks", "archer", "order"]);
    assert_eq!(words(lines[5]), ["0h", "100", "200", "0", "0", "0", "3", "tent"]);
}

#[test]
fn chinese_has_its_own_table_and_the_same_json() {
    let text = stdout(&["plan", "--lang", "zh"]);
    assert_eq!(words(text.lines().nth(3).unwrap()), ["时间", "金币", "收入", "营地", "兵营", "弓手", "下令"]);
    let [mut english, mut chinese] = ["en", "zh"].map(|lang| json(&["plan", "--lang", lang]));
    (english["seconds"], chinese["seconds"]) = (json!(0), json!(0));
    assert_eq!(english, chinese);
}

#[test]
fn the_method_and_the_threads_do_not_change_the_answer() {
    let plan = |more: &[&str]| json(&[&["plan", "--by", "8"], more].concat());
    let exhaustive = plan(&["--method", "exhaustive"]);
    assert_eq!((&exhaustive["status"], &exhaustive["objective"]), (&json!("optimal"), &plan(&[])["objective"]));
    assert_eq!(plan(&["--threads", "1"])["orders"], plan(&["--threads", "3", "--memory", "64MiB"])["orders"]);
}

#[test]
fn numbers_past_64_bits_keep_every_digit() {
    let folder = Folder::new();
    let rules = "item.gold = { start = 1, yields.gold = 2 }\ngoal = { maximize.gold = 1, by = 50 }";
    let game = folder.file("tripling.toml", rules);
    assert!(stdout(&["plan", &game]).starts_with("717,897,987,691,852,588,770,249 gold by tick 50: optimal"));
    assert!(stdout(&["plan", &game, "--json"]).contains(&format!("\"objective\":{},", 3u128.pow(50))));
    assert!(stderr(&["plan", &game, "--by", "100"], 1).contains("choose an earlier horizon"));
}

#[test]
fn a_time_limit_ends_the_search_without_a_claim() {
    let stopped = json(&[&ENDLESS[..], &["--time-limit", "0.5"]].concat());
    // On a busy machine there may be no plan yet.
    let (status, objective) = stopped["objective"].as_f64().map_or(("unknown", 0.0), |found| ("feasible", found));
    assert_eq!([&stopped["status"], &stopped["stopped_by"]], [status, "time"]);
    assert!(stopped["bound"].as_f64().is_none_or(|bound| bound > objective));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_the_search_with_an_answer() {
    use std::process::{Command, Stdio};

    let mut command = Command::new(env!("CARGO_BIN_EXE_warcouncil"));
    let child = command.args(ENDLESS).arg("--json").stdout(Stdio::piped()).spawn().unwrap();
    let catches_interrupt = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 0b10 != 0 || status.contains("zombie")
    };
    while !catches_interrupt() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // The handler is set in two steps.
    std::thread::sleep(std::time::Duration::from_millis(300));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(r#""stopped_by":"interrupt""#));
}

#[test]
fn overrides_equal_edits_of_the_file() {
    let folder = Folder::new();
    let edited = folder.file("dear.toml", stdout(&["games", "archers"]).replace("gold = 30", "gold = 35"));
    assert_eq!(stdout(&["plan", "--set", "item.tent.cost.gold=35"]), stdout(&["plan", &edited]));
    assert!(stdout(&["plan", "--maximize", "tent", "--by", "2"]).starts_with("10 tents by 16h: optimal"));
    assert!(stdout(&["plan", "--reach", "archer=24"]).starts_with("24 archers by 120h: optimal"));
    assert!(stdout(&["plan", "colony", "--reach", "tent=4"]).starts_with("4 tents by 16h: optimal"));
    assert!(stderr(&["plan", "--set", "item.tnet.time=2"], 1).contains("did you mean `tent`?"));
    assert!(stderr(&["plan", "--set", "tent.time=2"], 1).contains("did you mean `item.tent`?"));
}

#[test]
fn an_opening_is_kept_and_finished() {
    let folder = Folder::new();
    let opening = folder.file("opening.txt", "0h 1 tent\n16h 1 tent\n40h 99 tent");
    for game in [["archers", "--by", "15"], ["colony", "--by", "14"]] {
        let finished = json(&[&["plan", "--after", &opening, "--at", "32h"], &game[..]].concat());
        let kept = finished["orders"].as_array().unwrap().iter().filter(|order| order["tick"].as_u64() < Some(4));
        assert_eq!(kept.map(|order| [&order["tick"], &order["count"]]).collect::<Vec<_>>(), [[0, 1], [2, 1]]);
        assert_eq!(finished["status"], "optimal");
        assert!(finished["objective"].as_u64() < json(&[&["plan"], &game[..]].concat())["objective"].as_u64());
    }
    assert!(stderr(&["plan", "--after", &opening], 1).contains("opening.txt:3:8"));
}

#[test]
fn the_archer_game_has_exactly_two_counts_of_barracks() {
    let answer = json(&["plan", "--distinct", "barracks"]);
    let plans = answer["plans"].as_array().unwrap().iter().map(|plan| [&plan["count"], &plan["objective"]]);
    assert_eq!(plans.collect::<Vec<_>>(), [[5, 24], [6, 24]]);
    assert_eq!(answer["plans_complete"], true);
}

#[test]
fn a_run_of_distinct_counts_is_told_by_its_ends() {
    let rules = "goal = { maximize.gold = 1, by = 1 }\nitem.gold.start = 1\nitem.flag = { time = 1, limit = 4 }";
    let folder = Folder::new();
    assert!(stdout(&["plan", &folder.file("game.toml", rules), "--distinct", "flag"]).contains("no other: 0 to 4.\n"));
}

#[test]
fn each_distinct_plan_of_the_colony_is_optimal() {
    let (folder, answer) = (Folder::new(), json(&["plan", "colony", "--by", "13", "--distinct", "hunter"]));
    assert!(answer["plans"].as_array().unwrap().len() > 1);
    for plan in answer["plans"].as_array().unwrap() {
        let checked = json(&["check", "colony", &folder.file("plan.json", plan.to_string()), "--by", "13"]);
        assert_eq!((&checked["objective"], &checked["optimum"]), (&answer["objective"], &answer["objective"]));
    }
}

#[test]
fn an_impossible_deadline_is_named_with_the_most_that_is_possible() {
    let folder = Folder::new();
    let game = folder.game("colony", "[[deadline]]\nat = '6d'\nhave = { ranger = 20 }");
    let why = json!({"cause": "deadline", "tick": 18, "item": "ranger", "needed": 20, "most": 14, "bound": 14});
    assert_eq!(json(&["plan", &game])["why"], why);
    let game = folder.game("archers", "[[event]]\nat = '8h'\nlose = { tent = 5 }");
    assert!(stdout(&["plan", &game]).contains("No plan gets past the event at 8h (tick 1), which takes 5 tents"));
    assert!(stdout(&["plan", &game, "--lang", "zh"]).contains("5 营地"));
}

#[test]
fn a_report_is_one_page_with_its_pictures() {
    let folder = Folder::new();
    stdout(&["plan", "--by", "20d", "--html", &folder.path("plan.html")]);
    let page = std::fs::read_to_string(folder.path("plan.html")).unwrap();
    for part in ["archers by 20d: optimal</h1>", "What is being built", "Income (log scale)", "Goal", "<table>"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href="));
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    let game = folder.game("archers", "");
    for command in [&["plan", "--html"][..], &["export", "--output"], &["sweep", "--vary", "goal.by=1..2", "--html"]] {
        assert!(stderr(&[command, &[&game, &game]].concat(), 1).contains("is an input"));
    }
    assert_eq!(std::fs::read_to_string(game).unwrap(), stdout(&["games", "archers"]));
}

#[test]
fn every_builtin_game_says_where_it_is_from_and_those_of_format_1_can_be_planned_and_exported() {
    for game in json(&["games"]).as_array().unwrap() {
        assert!(game["about"].as_str().unwrap().contains("The figures are "));
    }
    for name in ["archers", "colony", "geodes", "protoss", "apiary"] {
        assert!(["optimal", "infeasible"].contains(&json(&["plan", name, "--by", "6"])["status"].as_str().unwrap()));
        assert!(stdout(&["export", name, "--by", "6"]).ends_with("End\n"));
    }
    assert!(stderr(&["plan", "colonie"], 1).contains("did you mean `colony`?"));
}

#[test]
fn a_plan_to_start_from_is_matched_with_no_time_and_beaten_with_some() {
    let folder = Folder::new();
    let best = folder.file("best.json", stdout(&["plan", "colony", "--by", "18", "--json"]));
    assert_eq!(json(&["plan", "colony", "--by", "18", "--from", &best, "--time-limit", "0"])["objective"], 14);
    let poor = folder.file("poor.txt", "1 barracks, 2 archer");
    assert!(stdout(&["plan", "--from", &poor]).starts_with("24 archers by 120h: optimal\n"));
}

#[test]
fn a_plan_to_start_from_that_breaks_a_rule_gets_a_warning_and_an_answer() {
    let folder = Folder::new();
    let broken = folder.file("broken.txt", "0h 3 tent\n8h 2 barracks");
    let warning = stderr(&["plan", "--from", &broken], 0);
    assert!(warning.starts_with("warning: at 8h (tick 1)") && warning.contains("broken.txt:2"), "{warning}");
    let opening = folder.file("opening.txt", "0h 3 tent");
    assert_eq!(stderr(&["plan", "--reach", "archer=5", "--from", &opening], 0), "");
}

#[test]
fn no_plural_is_made_up() {
    let folder = Folder::new();
    let rules = "item.sheep = { time = 1, limit = 2 }
        item.larva = { time = 1, limit = 3, plural = 'larvae' }
        goal = { reach = { sheep = 2, larva = 3 }, by = 1 }";
    assert!(stdout(&["plan", &folder.file("game.toml", rules)]).starts_with("2 sheep, 3 larvae by tick 1"));
}

#[test]
fn large_numbers_in_a_table_have_separators() {
    let text = stdout(&["plan", "--by", "30d"]);
    assert!(text.lines().last().unwrap().contains("69,510,494"), "{text}");
    assert!(!text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() > 4), "{text}");
}
