//! Questions about a position.

use serde_json::{Value, json};

use crate::{Server, has, stdout};

/// A scout in fog. `OTHERS` stands for units that it cannot see.
const FOGGY: &str = r#"
    map = ". . . . . . . . . . . . . V"
    terrain.grass = { symbol = ".", defence = 40 }
    terrain.village = { symbol = "V", village = true }
    type.Scout = { max_hp = 12, max_moves = 3, weapons = [{ name = "knife", damage = 7, strikes = 2 }] }
    type.Lancer = { max_hp = 30, max_moves = 12, weapons = [{ name = "lance", damage = 20, strikes = 3 }] }
    side = [{ fog = true }, { villages = [VILLAGES] }]
    unit = [{ type = "Scout", side = 1, at = [3, 1] }, { type = "Scout", side = 2, at = [1, 1] }, OTHERS]
"#;

#[test]
fn figures_are_those_of_the_command_line() {
    let server = Server::start(&[]);
    let ask = server.open("example=true", "");
    let request =
        json!({ "ask": "danger", "unit": [7, 7], "moves": [{ "from": [9, 7], "to": [8, 6] }], "time_limit": 120 });
    let shown = server.post(&ask, &request).json();
    let printed = stdout(&["danger", "--unit", "7,7", "--move", "9,7:8,6", "--json", "--time-limit", "120"]);
    let printed: Value = serde_json::from_str(&printed).unwrap();
    let (shown, printed) = (shown["kills"].as_array().unwrap(), printed["hexes"].as_array().unwrap());
    assert!(shown.len() > 20 && shown.len() == printed.len());
    for (shown, printed) in shown.iter().zip(printed) {
        let percent: f64 = shown["chance"].as_str().unwrap().trim_matches(['<', '>', '%']).parse().unwrap();
        assert_eq!(shown["at"], printed["at"]);
        assert!((percent - 100.0 * printed["death"].as_f64().unwrap()).abs() <= 0.1, "{printed}");
        let arrows = shown["svg"]["arrows"].as_str().unwrap().matches(r#"class="order""#).count();
        assert_eq!(arrows, printed["attacks"].as_array().unwrap().len());
    }
}

#[test]
fn the_pictures_are_those_of_the_shared_report() {
    let (server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    let file = folder.path().join("kill.html");
    stdout(&["kill", "--target", "7,3", "--time-limit", "120", "--html", file.to_str().unwrap()]);
    let request = json!({ "ask": "kill", "target": [7, 3], "play": "best", "time_limit": 120 });
    let shown = server.post(&server.open("", ""), &request).json();
    let report = json!(std::fs::read_to_string(file).unwrap());
    assert!(["arrows", "chart"].iter().all(|part| has(&report, shown["kills"][0]["svg"][part].as_str().unwrap())));
}

#[test]
fn what_the_side_cannot_see_changes_no_reply() {
    let server = Server::start(&[]);
    let empty = server.open("file=a.toml", &FOGGY.replace("OTHERS", "").replace("VILLAGES", ""));
    let lancer = r#"{ type = "Lancer", side = 2, at = [12, 1] }"#;
    let lurking = server.open("file=a.toml", &FOGGY.replace("OTHERS", lancer).replace("VILLAGES", "[14, 1]"));
    let requests = [
        json!({ "ask": "board" }),
        json!({ "ask": "board", "moves": [[[3, 1], [6, 1]]] }),
        json!({ "ask": "units" }),
        json!({ "ask": "threat" }),
        json!({ "ask": "threat", "assign": "greedy", "as_saved": true }),
        json!({ "ask": "threat", "hex": [6, 1] }),
        json!({ "ask": "danger" }),
        json!({ "ask": "danger", "unit": [3, 1] }),
        json!({ "ask": "kill" }),
        json!({ "ask": "kill", "target": [12, 1] }),
        json!({ "ask": "reach", "unit": [12, 1] }),
    ];
    for request in requests {
        assert_eq!(server.post(&empty, &request).text(), server.post(&lurking, &request).text(), "{request}");
    }
    assert!(server.post(&lurking, &json!({ "ask": "board", "side": 2 })).text().contains("Lancer"));
    for sight in ["see_all", "as_ai"] {
        assert!(has(&server.post(&lurking, &json!({ "ask": "board", sight: true })).error(403)["message"], "can see"));
    }
}

#[test]
fn shroud_hides_terrain() {
    let server = Server::start(&[]);
    let ask = server.open("file=a.toml", &FOGGY.replace("OTHERS", "").replace("VILLAGES", "").replace("fog", "shroud"));
    assert!(!server.post(&ask, &json!({ "ask": "board" })).text().contains("village"));
    assert!(server.post(&ask, &json!({ "ask": "board", "side": 2 })).text().contains("village"));
}

#[test]
fn names_are_escaped_in_every_picture() {
    let server = Server::start(&[]);
    let position = warcouncil_position::EXAMPLE.replace(r#"en = ""#, r#"en = "<b a='&'>"#);
    let ask = server.open("file=a.toml", &position);
    let board = server.post(&ask, &json!({ "ask": "board" })).json();
    assert!(has(&board["units"][0]["name"], "<b a='&'>") && has(&board["svg"]["units"], "&lt;b a=&#39;&amp;&#39;&gt;"));
    let kill = server.post(&ask, &json!({ "ask": "kill", "target": [7, 3] })).json();
    assert!([&board["svg"], &kill["svg"], &kill["kills"][0]["svg"]].iter().all(|svg| !svg.to_string().contains("<b ")));
}

#[test]
fn mistakes_are_worded_in_the_reader_s_language() {
    let server = Server::start(&[]);
    let ask = server.open("", "");
    let far = json!({ "ask": "board", "moves": [[[7, 7], [1, 1]]] });
    assert!(has(&server.post(&ask, &far).error(422)["message"], "impossible"));
    assert!(!server.post(&format!("{ask}?lang=zh"), &far).error(422)["message"].as_str().unwrap().is_ascii());
    assert_eq!(server.send("POST", "/api/boards?file=a.toml", b"format = 1\nmap = = 3").error(422)["line"], 2);
    assert!(has(&server.send("POST", &ask, b"{").error(400)["message"], "malformed"));
    assert!(has(&server.post("/api/boards/0/ask", &far).error(404)["message"], "no longer open"));
    assert!(server.post(&format!("{ask}?lang=zh"), &json!({ "ask": "board" })).text().contains("徐晃"));
}

#[test]
fn the_board_in_use_outlives_those_opened_since() {
    let server = Server::start(&[]);
    let (used, unused) = (server.open("", ""), server.open("", ""));
    for _ in 0..10 {
        server.open("", "");
        assert_eq!(server.post(&used, &json!({ "ask": "units" })).status, 200);
    }
    assert_eq!(server.post(&unused, &json!({ "ask": "units" })).status, 404);
}

/// A giant on an open field among eighty enemies, no two alike, any of which can reach any hex.
#[cfg(target_os = "linux")]
fn crowded() -> String {
    let mut position = format!("map = '''\n{}'''\n", (". ".repeat(40) + "\n").repeat(40));
    position += "terrain.grass = { symbol = '.', defence = 50 }\n";
    let unit = |name: &str, side, x, y, hp, weapon: String| {
        let kind = format!("[type.{name}]\nmax_hp = {hp}\nmax_moves = 60\nweapons = [{{ name = 'w', {weapon} }}]\n");
        format!("{kind}[[unit]]\ntype = '{name}'\nside = {side}\nat = [{x}, {y}]\n")
    };
    position += &unit("Giant", 1, 20, 20, 170, "damage = 9, strikes = 4, specials = ['drain']".into());
    for n in 0..80 {
        let strikes = 2 + n % 7;
        let special = ["magical", "slow", "drain", "marksman"][n % 4];
        let weapon = format!("damage = {}, strikes = {strikes}, specials = ['{special}']", (50 + n / 8) / strikes);
        position += &unit(&format!("E{n}"), 2, 1 + n % 40, 1 + n / 40 * 39, 20 + n % 23, weapon);
    }
    position
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_question_holds_up_no_other_and_ends_with_its_connection() {
    let server = Server::start(&[]);
    let is_searching = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).unwrap();
        threads.flatten().any(|one| std::fs::read(one.path().join("comm")).is_ok_and(|name| name == b"question\n"))
    };
    let request = br#"{"ask": "danger", "unit": [20, 20], "time_limit": 120}"#;
    let long = server.write(&server.head("POST", &server.open("file=a.toml", &crowded()), request.len()), request);
    crate::wait_until(is_searching);
    assert_eq!(server.post(&server.open("", ""), &json!({ "ask": "danger", "unit": [7, 7] })).status, 200);
    long.set_nonblocking(true).unwrap();
    assert!(long.peek(&mut [0]).is_err(), "the long question is no longer long");
    drop(long);
    crate::wait_until(|| !is_searching());
}
