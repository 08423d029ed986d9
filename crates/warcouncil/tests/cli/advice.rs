//! `advise`

use std::fs;

use crate::{stderr, stdout};

#[test]
fn advice_fits_a_terminal_in_both_languages_and_says_that_it_is_no_proof() {
    for (lang, words) in [("en", ["Wins: ", "Risks: ", "not a proof"]), ("zh", ["收获：", "风险：", "不是证明"])]
    {
        let text = stdout(&["advise", "--lang", lang, "--time-limit", "0.1"]);
        assert!(words.iter().all(|word| text.contains(word)), "{text}");
        let width = |line: &str| line.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<usize>();
        assert!(text.lines().all(|line| width(line) <= 100), "{text}");
    }
}

#[test]
fn the_page_has_an_arrow_for_each_attack() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("advice.html");
    let json = stdout(&["advise", "--json", "--time-limit", "0.1", "--html", path.to_str().unwrap()]);
    let attacks = json.matches(r#""do":"attack""#).count();
    assert!(attacks > 0);
    assert!(fs::read_to_string(path).unwrap().matches(r#"<g class="order""#).count() >= attacks);
}

#[test]
fn a_side_that_is_not_to_move_gets_no_advice() {
    assert!(stderr(&["advise", "--side", "2"], 1).contains("side 2 is not to move"));
}

#[test]
fn the_bot_answers_every_line_and_always_ends_its_turn() {
    let fixture = crate::manual::root().join("crates/wesnoth/tests/wesnoth/fixture");
    let (folder, save) =
        (tempfile::tempdir().unwrap(), std::fs::read_to_string(fixture.join("skirmish.save")).unwrap());
    // The page starts beside an enemy's village.
    std::fs::write(folder.path().join("skirmish.save"), save.replace("x,y,canrecruit=4,2,yes", "x,y,moves=2,1,5"))
        .unwrap();
    let act = |name: &str| serde_json::json!({ "ask": "act", "save": folder.path().join(name) }).to_string();
    let requests = [act("skirmish.save"), act("missing.save"), "{}".to_owned(), act("skirmish.save")];
    let mut bot = crate::warcouncil(&["bot", "--data", fixture.join("data").to_str().unwrap()]);
    let output = bot.write_stdin(requests.join("\n")).assert().success().get_output().stdout.clone();
    let answers: Vec<serde_json::Value> = serde_json::Deserializer::from_slice(&output).into_iter().flatten().collect();
    assert_eq!(answers.iter().map(|it| it["error"].is_string()).collect::<Vec<_>>(), [false, true, true, false]);
    assert!(answers.iter().all(|it| it["actions"].as_array().unwrap().last().unwrap()["do"] == "end"));
    assert_eq!((&answers[0]["actions"][0]["to"], &answers[0]), (&serde_json::json!([2, 2]), &answers[3]));
}
