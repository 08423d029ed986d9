//! The save folders and the game's data, and that nothing else is read.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::json;
use tempfile::TempDir;

use crate::{Server, has};

const UNITS: &str = "[units]
[movetype]
name=foot
[movement_costs]
flat=1
[/movement_costs]
[/movetype]
[unit_type]
id,hitpoints,movement,movement_type,image=Guard,20,1,foot,guard.png
[/unit_type]
[unit_type]
id,hitpoints,movement,movement_type,image=Spy,20,1,foot,spy.png
[/unit_type]
[unit_type]
id,hitpoints,movement,movement_type,image=Thief,20,1,foot,../../../private.png
[/unit_type]
[/units]
";

const SAVE: &str = r#"version="1.18.5"
campaign_type="multiplayer"
[snapshot]
name="Our field"
map_data="Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt
Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt
Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt,Gt"
[side]
fog=yes
fog_data="|111|111|111|111"
[unit]
type,x,y=Guard,1,1
[/unit]
[unit]
type,x,y=Thief,2,1
[/unit]
[/side]
[side]
[unit]
type,x,y=Spy,8,1
[/unit]
[/side]
[/snapshot]
"#;

/// A game of our own in `data`, a folder of `saves`, and private files beside them.
struct Computer(TempDir);

impl Computer {
    fn new() -> Self {
        let computer = Self(tempfile::tempdir().unwrap());
        computer.write("data/core/units.cfg", UNITS, 0);
        computer.write("data/core/terrain.cfg", "[terrain_type]\nstring,id=Gt,flat\n[/terrain_type]\n", 0);
        computer.write("data/core/team-colors.cfg", "[color_range]\nid=flat\nrgb=0,0,0,00ff00\n[/color_range]\n", 0);
        computer.write("data/core/images/guard.png", "a guard", 0);
        computer.write("data/core/images/spy.png", "a spy", 0);
        computer.write("data/achievements.cfg", "", 0);
        computer.write("saves/Auto-Save1", SAVE, 600);
        computer.write("private.png", "private", 0);
        computer.write("private", SAVE, 0);
        computer
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str, seconds_ago: u64) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let file = File::options().append(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds_ago)).unwrap();
    }

    fn serve(&self) -> Server {
        Server::start(&["--saves", self.path("saves").to_str().unwrap(), "--data", self.path("data").to_str().unwrap()])
    }
}

#[test]
fn saves_are_listed_newest_first_and_can_be_opened() {
    let computer = Computer::new();
    let server = computer.serve();
    computer.write("saves/第 2 回合", &SAVE.replace("Our field", "Later"), 60);
    computer.write("saves/save_index", "", 0);
    let listed = server.get("/api/saves").json();
    let ids: Vec<_> = listed["saves"].as_array().unwrap().iter().map(|save| &save["id"]).collect();
    assert_eq!(ids, ["0/第 2 回合", "0/Auto-Save1"]);
    let ask = server.open("save=0/%E7%AC%AC+2+%E5%9B%9E%E5%90%88", "");
    assert_eq!(server.post(&ask, &json!({ "ask": "board" })).json()["name"], "Later");
}

#[cfg(target_os = "linux")]
#[test]
fn the_game_s_own_save_folder_is_found_even_if_it_is_made_later() {
    let computer = Computer::new();
    let mut command = crate::warcouncil(&["serve", "--no-open"]);
    let server = Server::of(command.env_clear().env("HOME", computer.path("home")));
    assert_eq!(server.get("/api/saves").json(), json!({ "folders": [], "saves": [] }));
    computer.write("home/.local/share/wesnoth/1.18/saves/Auto-Save3", SAVE, 0);
    assert_eq!(server.get("/api/saves").json()["saves"][0]["name"], "Auto-Save3");
}

#[test]
fn no_file_outside_the_folders_is_read() {
    let computer = Computer::new();
    #[cfg(unix)]
    std::os::unix::fs::symlink(computer.path("private"), computer.path("saves/link")).unwrap();
    let (server, private) = (computer.serve(), computer.path("private").display().to_string());
    assert_eq!(server.get("/api/saves").json()["saves"].as_array().unwrap().len(), 1);
    let encoded: String = private.bytes().map(|byte| format!("%{byte:02x}")).collect();
    for id in ["0/../private", "0/%2e%2e%2fprivate", "0/link", "../private", &encoded, &format!("0/{encoded}")] {
        assert_eq!(server.send("POST", &format!("/api/boards?save={id}"), b"").status, 404, "{id}");
    }
    assert!(has(&server.send("POST", &format!("/api/boards?file={encoded}"), b"").error(422)["message"], "empty"));

    computer.write("private.map", "Gt,Gt,Gt\nGt,Gt,Gt\nGt,Gt,Gt\n", 0);
    let position = format!("map_file = '{private}.map'\nunit = [{{ type = 'Guard', side = 1, at = [1, 1] }}]");
    computer.write("saves/position.toml", &position, 600);
    for query in ["file=position.toml", "save=0/position.toml"] {
        assert_eq!(server.send("POST", &format!("/api/boards?{query}"), position.as_bytes()).error(422)["line"], 1);
    }
    let (named, data) = (computer.path("saves/position.toml"), computer.path("data"));
    Server::start(&[named.to_str().unwrap(), "--data", data.to_str().unwrap()]).open("", "");
}

#[test]
fn the_install_gives_colours_and_the_pictures_of_the_units_that_are_seen() {
    let computer = Computer::new();
    let server = computer.serve();
    let ask = server.open("save=0/Auto-Save1", "");
    let board = server.post(&ask, &json!({ "ask": "board" })).json();
    assert!(has(&board["svg"]["map"], r##"fill="#55ff55""##));
    let links = board["svg"]["units"].as_str().unwrap().split(r#"href=""#).skip(1);
    let pictures: Vec<_> = links.map(|link| server.get(link.split('"').next().unwrap()).text()).collect();
    assert_eq!(pictures, ["a guard"]);
    for name in ["spy.png", "..%2f..%2f..%2fprivate.png"] {
        assert_eq!(server.get(&ask.replace("/ask", &format!("/images/{name}"))).status, 404);
    }
}

#[test]
fn a_save_that_is_being_written_is_read_again_and_one_that_stays_broken_is_an_error() {
    let computer = Computer::new();
    let server = computer.serve();
    computer.write("saves/new", "", 0);
    let ask = std::thread::scope(|scope| {
        let opening = scope.spawn(|| server.open("save=0/new", ""));
        for length in [60, SAVE.len() / 2, SAVE.len()] {
            std::thread::sleep(Duration::from_millis(250));
            computer.write("saves/new", &SAVE[..length], 0);
        }
        opening.join().unwrap()
    });
    assert_eq!(server.post(&ask, &json!({ "ask": "board" })).json()["name"], "Our field");

    computer.write("saves/cut", &SAVE[..SAVE.len() / 2], 2);
    assert!(has(&server.send("POST", "/api/boards?save=0/cut", b"").error(422)["message"], "cut"));
}
