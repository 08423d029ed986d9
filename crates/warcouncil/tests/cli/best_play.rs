//! Best play and suppositions, as a terminal shows them.

use crate::{Folder, stderr, stdout};

const SCREEN: &str = r#"
map = ".\n.\n.\n.\n."
terrain.flat = { symbol = ".", defence = 40 }
type.King = { max_hp = 18, max_moves = 0, weapons = [] }
type.Knave = { max_hp = 1, max_moves = 0, weapons = [] }
type.Mage = { max_hp = 24, max_moves = 5, weapons = { name = "missile", damage = 7, strikes = 3, specials = "magical" } }
type.Rider = { max_hp = 38, max_moves = 8, weapons = { name = "lance", damage = 9, strikes = 2, specials = "charge" } }
type.Viper = { max_hp = 9, max_moves = 1, weapons = { name = "fang", damage = 1, strikes = 2, specials = "poison" } }
unit = [
    { type = "King", side = 1, at = [1, 1] },
    { type = "Knave", side = 1, at = [1, 3] },
    { type = "Mage", side = 2, at = [1, 4], moves = 0 },
    { type = "Rider", side = 2, at = [1, 5] },
]
"#;

#[test]
fn text_names_the_screen_and_shows_the_way() {
    let folder = Folder::new();
    let file = folder.file("screen.toml", SCREEN);
    let run = |command, options: &[&str]| stdout(&[&[command, file.as_str()], options].concat());
    let has = |text: String, parts: &[&str]| assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    has(run("danger", &["--unit", "1,1"]), &["81.7% to die", "if Knave at 1,3 dies", "[K] King", "[N] Knave"]);
    has(run("danger", &["--unit", "1,1", "--play", "fixed"]), &["no fixed sequence kills it"]);
    has(run("danger", &["--unit", "1,1", "--json"]), &[r#""death":0.0"#]);
    has(run("danger", &["--unit", "1,1", "--assume", "1,3:hp=50"]), &["cannot be killed", "1,3: 50 hp"]);
    has(run("danger", &["--assume", "1,2:add=Viper:side=2"]), &["poison", "84.0%"]);
    has(
        run("kill", &["--target", "1,1"]),
        &["If Knave at 1,3 dies (97.3%)", "Rider 1,5 -> 1,2 attacks King", "step 2"],
    );
    has(run("reach", &["--unit", "1,4"]), &["--full-moves"]);
}

/// The dagger kills only if the knave first goes behind the king.
const BACKSTAB: &str = r#"
map = ". . .\n. . .\n. . ."
terrain.flat = { symbol = ".", defence = 40 }
type.King = { max_hp = 8, max_moves = 0, weapons = [] }
type.Knave = { max_hp = 9, max_moves = 4, weapons = [] }
type.Thief = { max_hp = 9, max_moves = 0, weapons = { name = "dagger", damage = 4, strikes = 1, specials = "backstab" } }
unit = [
    { type = "Thief", side = 1, at = [2, 1] },
    { type = "Knave", side = 1, at = [1, 3] },
    { type = "King", side = 2, at = [2, 2] },
]
"#;

#[test]
fn a_headline_rules_out_only_what_was_searched() {
    let folder = Folder::new();
    for (position, options, headline) in [
        (BACKSTAB, &[][..], "The likeliest kill is King at 2,2: 60.0%"),
        (BACKSTAB, &["--play", "fixed"], "No fixed sequence kills an enemy"),
        (SCREEN, &["--target", "1,1", "--play", "fixed"], "No fixed sequence hurts King"),
        (SCREEN, &["--target", "1,1", "--assume", "1,1:hp=99"], "Nobody who is seen can kill King"),
    ] {
        let file = folder.file("position.toml", position);
        let text = stdout(&[&["kill", file.as_str()], options].concat());
        assert!(text.starts_with(headline), "{text}");
    }
}

#[test]
fn a_danger_list_is_short_and_narrow_unless_all_is_asked_for() {
    let [few, all] = [&[][..], &["--all"]].map(|more| stdout(&[&["danger", "--unit", "7,7"], more].concat()));
    assert!(few.contains("--all lists the other") && few.lines().count() + 30 < all.lines().count());
    for text in [all, stdout(&["danger"]), stdout(&["kill"]), stdout(&["kill", "--target", "7,3"]), stdout(&["units"])]
    {
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    }
}

#[test]
fn a_wrong_supposition_says_how_to_write_one() {
    assert!(stderr(&["danger", "--assume", "7,7:health=3"], 2).contains("12,7:hp=9"));
    assert!(stderr(&["danger", "--assume", "7,4:add=Axman:side=2"], 1).contains("Axeman"));
}
