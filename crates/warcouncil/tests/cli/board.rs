//! The subcommands about a position, on the built-in example and on files.

use std::fs;

use serde_json::{Value, json};

use crate::{stderr, stdout, warcouncil};

fn answer(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).unwrap()
}

fn replies(input: impl Into<Vec<u8>>) -> Vec<Value> {
    let run = warcouncil(&["query"]).write_stdin(input).assert().success();
    str::from_utf8(&run.get_output().stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_example_gives_the_classic_figures() {
    let classic = |assign| stdout(&["threat", "--rating", "classic", "--assign", assign]);
    assert!(classic("greedy").starts_with("Hex 7,4: threat 40.8, support 58.0\n"));
    assert!(classic("best").starts_with("Hex 7,4: threat 40.8, support 100.0\n"));
}

#[test]
fn the_trace_has_one_candidate_a_line() {
    let arguments = ["threat", "--rating", "classic", "--assign", "greedy", "--explain"];
    let text = stdout(&arguments);
    let answer: Value = serde_json::from_str(&stdout(&[&arguments[..], &["--json"]].concat())).unwrap();
    let [threat, support] = ["threat", "support"].map(|side| answer["trace"][side].as_array().unwrap());
    assert_eq!((threat.len(), support.len()), (8, 16));
    // Each candidate has the next line that names its hex and its unit's.
    let mut lines = text.lines();
    for candidate in threat.iter().chain(support) {
        let hexes = ["at", "unit"].map(|key| format!(" {},{} ", candidate[key][0], candidate[key][1]));
        assert!(lines.any(|line| hexes.iter().all(|hex| line.contains(hex))), "{candidate} has no line in {text}");
    }
    assert_eq!(text.matches("hex wasted").count(), 3 + 2);
}

#[test]
fn the_heat_map_reads_without_colour_and_the_same_with_it() {
    let plain = stdout(&["threat", "--map"]);
    assert!(plain.is_ascii() && plain.contains("/[H]\\_41/") && plain.contains("<A> enemy"), "{plain}");
    let run = warcouncil(&["threat", "--map"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").assert().success();
    let pieces: Vec<&str> = str::from_utf8(&run.get_output().stdout).unwrap().split('\x1b').collect();
    let stripped: String = pieces[1..].iter().map(|piece| piece.split_once('m').unwrap().1).collect();
    assert_eq!(stripped, plain);
}

#[test]
fn a_subcommand_and_a_query_give_the_same_json_in_any_language() {
    let pairs = [
        (&["units"][..], json!({ "ask": "units" })),
        (&["threat", "--hex", " 8, 4 ", "--side", "2"], json!({ "ask": "threat", "hex": [8, 4], "side": 2 })),
        (
            &["reach", "--move", "7,7:7,5", "--unit", "7,5"],
            json!({ "ask": "reach", "unit": [7, 5], "moves": [{ "from": [7, 7], "to": [7, 5] }] }),
        ),
        (
            &["fight", "--attacker", "9,7", "--defender", "7,3"],
            json!({ "ask": "fight", "attacker": [9, 7], "defender": [7, 3], "compare": true }),
        ),
    ];
    for (arguments, request) in pairs {
        assert_eq!(answer(&[arguments, &["--lang", "zh"]].concat()), replies(request.to_string())[0]);
    }
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_is_answered() {
    let long = "x".repeat(3 << 20);
    let input = [b"{\n\xff\n\r\n", long.as_bytes(), b"\n{\"ask\": \"units\", \"id\": 7}"].concat();
    let replies = replies(input);
    assert_eq!(replies.iter().map(|reply| reply["error"].is_string()).collect::<Vec<_>>(), [true, true, true, false]);
    assert_eq!(replies[3]["id"], 7);
}

#[test]
fn requests_saved_as_utf16_get_the_same_answers() {
    let saved = "\u{feff}{\"ask\": \"units\", \"id\": \"上\"}\r\n{\"ask\": \"reach\", \"unit\": [7.0, 7]}\r\n";
    let plain = replies(saved);
    assert_eq!(plain[1]["unit"], json!([7, 7]));
    assert_eq!(replies(saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), plain);
    assert!(replies("{\"ask\"：\"units\"}")[0]["error"].as_str().unwrap().contains("`：` is a full-width"));
}

#[test]
fn language_changes_names_and_no_figure() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("position.toml");
    let rule = "[special.firststrike]\nkind = 'damage'\nadd = 5\nwhen.weapon_name = 'halberd'";
    fs::write(&path, format!("{}\n{rule}", warcouncil_position::EXAMPLE)).unwrap();
    let fight = |lang| stdout(&["fight", path.to_str().unwrap(), "--attacker=6,4", "--defender=6,3", "--lang", lang]);
    assert!(fight("en").contains("21 x 3") && fight("zh").contains("21 x 3") && fight("zh").contains("张辽"));
}

#[test]
fn an_impossible_move_is_refused_with_the_reason() {
    assert!(stderr(&["units", "--move", "7,7:7,3"], 1).contains("another unit stands at 7,3"));
    assert!(stderr(&["units", "--move", "7,7:13,9", "--lang", "zh"], 1).contains("无法进入 13,9 的地形"));
}

#[test]
fn a_weapon_is_asked_for_by_number() {
    assert!(stderr(&["fight", "--attacker=9,7", "--defender=7,3", "--weapon=bow"], 2).contains("its number, from 0"));
}

#[test]
fn a_hex_in_full_width_characters_is_named_as_such() {
    assert!(stderr(&["threat", "--hex", "7，4"], 2).contains("full-width"));
}

#[test]
fn a_mistake_in_a_position_is_shown_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("赤壁 之战.toml");
    fs::write(&path, warcouncil_position::EXAMPLE.replacen("max_moves", "max_movs", 1)).unwrap();
    let line = warcouncil_position::EXAMPLE.lines().position(|line| line.starts_with("max_moves")).unwrap() + 1;
    let error = stderr(&["threat", path.to_str().unwrap()], 1);
    assert!(
        error.contains(&format!("赤壁 之战.toml:{line}:1")) && error.contains("did you mean `max_moves`?"),
        "{error}"
    );
    assert_eq!(error.matches("error").count(), 1);
}

#[test]
fn a_rule_that_many_units_have_is_one_warning_in_text_and_one_each_in_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("position.toml");
    let doubtful = warcouncil_position::EXAMPLE.replace("[type.Archer]", "[type.Archer]\nunmodelled.rule = 'volley'");
    fs::write(&path, doubtful).unwrap();
    let arguments = ["units", path.to_str().unwrap()];
    assert!(stdout(&arguments).contains("warning: `volley` of Han Dang (Archer) at 2,3 and 1 more is not"));
    assert_eq!(answer(&arguments)["warnings"].as_array().unwrap().len(), 2);
}

#[test]
fn reports_are_whole_pages_that_load_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    for question in [&["threat", "--map"][..], &["danger", "--unit", "9,7"], &["kill", "--target", "7,3"]] {
        let text = stdout(&[question, &["--lang", "zh", "--html", path.to_str().unwrap()]].concat());
        let html = fs::read_to_string(&path).unwrap();
        assert!(html.contains(&format!("<h1>{}", text.lines().next().unwrap())) && html.contains("class=\"map\""));
        assert!(html.ends_with("</html>") && !html.contains("href=") && !html.contains("src="));
    }
}

#[test]
fn names_stay_text_in_terminals_and_reports() {
    let folder = tempfile::tempdir().unwrap();
    let (position, report) = (folder.path().join("position.toml"), folder.path().join("report.html"));
    fs::write(&position, warcouncil_position::EXAMPLE.replace("en = \"", "en = \"<script>\\\"\\u001b[2J")).unwrap();
    let (position, report) = (position.to_str().unwrap(), report.to_str().unwrap());
    assert!(!stdout(&["threat", position, "--html", report]).contains('\x1b'));
    let html = fs::read_to_string(report).unwrap();
    assert!(html.contains("<svg") && html.contains("&lt;script&gt;") && !html.contains("<script"));
    assert!(stderr(&["threat", position, "--html", position], 1).contains("will not be overwritten"));
}

#[test]
fn text_has_a_line_for_each_cause_with_those_that_matter_first() {
    let later: String = (1..=8).map(|n| format!("{{ rule = \"tide {n}\", topic = \"later_turns\" }},")).collect();
    let twice = "{ rule = \"wrath\", topic = \"combat\", detail = \"a\" }, { rule = \"wrath\", detail = \"b\" }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("position.toml");
    std::fs::write(&path, format!("unmodelled = [{later} {twice}]\n{}", warcouncil_position::EXAMPLE)).unwrap();
    let text = stdout(&["units", path.to_str().unwrap()]);
    let lines: Vec<&str> = text.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!((lines.len(), text.matches("wrath").count()), (6, 1), "{text}");
    assert!(lines[0].contains("wrath") && lines[5].contains("4 more") && lines[5].contains("`tide 8`"), "{text}");
}
