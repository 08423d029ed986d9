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
