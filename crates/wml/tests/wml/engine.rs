//! Our tree against the one that the game's own preprocessor writes.

use std::path::Path;
use std::process::{Command, Stdio};

use warcouncil_wml::{Node, Preprocessor, parse, read};

fn first_difference(ours: &Node, theirs: &Node, path: &str) -> Option<String> {
    let path = format!("{path}[{}]{}", theirs.name(), theirs.text("id"));
    if let Some((key, _)) =
        ours.attributes().chain(theirs.attributes()).find(|(key, _)| ours.get(key) != theirs.get(key))
    {
        return Some(format!("{path} {key}: ours {:?}, the game's {:?}", ours.get(key), theirs.get(key)));
    }
    let inner = ours.children().iter().zip(theirs.children()).find_map(|(a, b)| first_difference(a, b, &path));
    inner.or_else(|| (ours != theirs).then(|| format!("{path}: the tags differ")))
}

fn games_tree(series: &str, target: &Path, defines: &[&str]) -> Node {
    let scratch = tempfile::tempdir().unwrap();
    let mut game = Command::new(format!("/usr/games/wesnoth-{series}"));
    game.arg("--userdata-dir").arg(scratch.path().join("user")).arg("--preprocess").arg(target).arg(scratch.path());
    if !defines.is_empty() {
        game.arg("--preprocess-defines").arg(defines.join(","));
    }
    if series != "1.16" {
        game.arg("--no-log-to-file");
    }
    assert!(game.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success(), "{game:?}");
    parse(&read(&scratch.path().join("_main.cfg")).unwrap()).unwrap()
}

/// The symbol of a campaign's `define=` key.
fn campaign_symbol(main: &Path) -> Option<String> {
    let text = read(main).unwrap();
    text.lines().find_map(|line| Some(line.trim().strip_prefix("define=")?.trim_matches('"').to_owned()))
}

fn compare_all(series: &str) {
    let data = Path::new("/usr/share/games/wesnoth").join(series).join("data");
    let compare = |include: &str, defines: &[&str]| {
        let mut preprocessor = Preprocessor::new(&data);
        preprocessor.define("WESNOTH_VERSION", series);
        for name in defines {
            preprocessor.define(name, "");
        }
        preprocessor.expand("core").unwrap();
        let ours = preprocessor.expand(include).unwrap().parse().unwrap();
        let theirs = games_tree(series, &data.join(include), defines);
        assert!(!theirs.children().is_empty());
        assert_eq!(first_difference(&ours, &theirs, ""), None, "{series} {include}");
    };
    compare("core", &[]);
    for campaign in data.join("campaigns").read_dir().unwrap().map(Result::unwrap) {
        let symbol = campaign_symbol(&campaign.path().join("_main.cfg"));
        let include = format!("campaigns/{}", campaign.file_name().display());
        compare(&include, &[symbol.as_deref().unwrap_or("MULTIPLAYER"), "NORMAL"]);
    }
}

#[test]
#[ignore = "needs Wesnoth 1.16"]
fn core_and_campaigns_expand_as_in_1_16() {
    compare_all("1.16");
}

#[test]
#[ignore = "needs Wesnoth 1.18"]
fn core_and_campaigns_expand_as_in_1_18() {
    compare_all("1.18");
}
