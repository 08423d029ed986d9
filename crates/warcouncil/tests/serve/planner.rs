//! Plans and sweeps, their progress, and stopping them.

use serde_json::{Value, json};
use warcouncil_economy::builtin;

use crate::{Reply, Server, has, stdout};

const ARCHERS: &str = builtin::ARCHERS.rules;

/// Starts a search that would not end by itself, and gives its number.
fn endless(server: &Server, route: &str) -> (Reply, Value) {
    let rules = builtin::find("geodes").unwrap().rules.replace("by = 24", "by = 300");
    let vary = if route == "/api/sweep" { vec!["goal.by=1..1000"] } else { Vec::new() };
    let mut reply = server.post(route, &json!({ "rules": rules, "vary": vary, "time_limit": 3600 }));
    let number = reply.next("search");
    (reply, number)
}

#[test]
fn a_plan_has_its_orders_pictures_and_the_files_of_the_command_line() {
    let server = Server::start(&[]);
    let result = server.post("/api/plan", &json!({ "rules": ARCHERS, "width": 400 })).next("result");
    assert_eq!(result["headline"], "24 archers by 120h: optimal");
    let pictures = result["pictures"].as_array().unwrap();
    let titles: Vec<_> = pictures.iter().map(|picture| &picture["title"]).collect();
    assert_eq!(titles[..4], ["What is being built", "Stock", "Income", "Goal"]);
    assert!(pictures.iter().all(|picture| has(&picture["svg"], r#" width="400""#)));
    let orders = |text: &str| serde_json::from_str::<Value>(text).unwrap()["orders"].take();
    assert_eq!(orders(result["files"]["json"].as_str().unwrap()), orders(&stdout(&["plan", "--json"])));

    let chinese = server.post("/api/plan?lang=zh", &json!({ "rules": ARCHERS })).next("result");
    assert!(chinese["files"]["csv"].as_str().unwrap().starts_with("时间,金币,收入,营地,兵营,弓手"));
}

#[test]
fn mistakes_come_with_their_lines_and_an_impossible_game_with_its_reason() {
    let server = Server::start(&[]);
    let misspelt = ARCHERS.replace("cost = { gold = 450 }", "cots = { gold = 450 }");
    let error = server.post("/api/rules", &json!({ "rules": misspelt })).error(422);
    assert_eq!(error["line"], misspelt.lines().position(|line| line.starts_with("cots")).unwrap() + 1);
    assert!(has(&error["hints"][0], "cost"));

    let hopeless = ARCHERS.replace("maximize = { archer = 1 }", "reach = { archer = 1000 }");
    let result = server.post("/api/plan", &json!({ "rules": hopeless })).next("result");
    assert!(result["status"] == "infeasible" && has(&result["summary"][0], "24"), "{result}");
    let free = ARCHERS.replace("cost = { gold = 120 }", "").replace("uses = { barracks = 1 }", "");
    let free = free.replace("yields = { gold = -1 }", "cost = { gold = 0 }");
    assert!(has(&server.post("/api/plan", &json!({ "rules": free })).next("errors")[0]["message"], "no best plan"));
}

#[test]
fn a_sweep_varies_any_number_that_is_offered() {
    let server = Server::start(&[]);
    let rules = format!("{ARCHERS}\n[item.\"siege.tank\"]\ncost = {{ gold = 9000.5 }}\ntime = 1\n");
    let numbers = server.post("/api/rules", &json!({ "rules": rules })).json()["numbers"].take();
    assert_eq!(numbers["item.\"siege.tank\".cost.gold"], "9000.5");
    for (path, value) in numbers.as_object().unwrap() {
        let vary = format!("{path}={0}..{0}", value.as_str().unwrap());
        let result = server.post("/api/sweep", &json!({ "rules": rules, "vary": [vary] })).next("result");
        assert!(has(&result["headline"], "from 24 to 24"), "{vary}");
    }

    let vary = "item.tent.cost.gold=20..40:5";
    let mut sweep = server.post("/api/sweep", &json!({ "rules": ARCHERS, "vary": [vary] }));
    assert!(has(&sweep.next("progress"), "/5"));
    assert_eq!(sweep.next("result")["files"]["csv"], stdout(&["sweep", "--vary", vary, "--csv"]));
    assert_eq!(server.post("/api/sweep", &json!({ "rules": ARCHERS, "vary": ["goal.by=1..x"] })).status, 422);
}

#[test]
fn a_long_search_tells_its_progress_holds_up_nothing_and_can_be_stopped() {
    let server = Server::start(&[]);
    let (mut plan, first) = endless(&server, "/api/plan");
    let (sweep, second) = endless(&server, "/api/sweep");
    assert!(has(&plan.next("progress"), "bound"));
    assert_eq!(server.get("/").status, 200);
    assert_eq!(server.post(&server.open("", ""), &json!({ "ask": "kill", "target": [7, 3] })).status, 200);
    assert_eq!(server.post("/api/plan", &json!({ "rules": ARCHERS })).next("result")["status"], "optimal");
    for (mut reply, number) in [(plan, first), (sweep, second)] {
        assert_eq!(server.send("POST", &format!("/api/searches/{number}/stop"), b"").status, 204);
        assert_eq!(reply.next("result")["status"], "stopped");
    }
}

#[test]
fn searches_end_when_their_pages_go_away() {
    let server = Server::start(&[]);
    // Few run at once, so any that went on would keep the later ones waiting.
    for _ in 0..5 {
        assert!(has(&endless(&server, "/api/sweep").0.next("progress"), "/1000"));
    }
}

#[test]
fn names_stay_text_in_tables_pictures_and_spreadsheets() {
    let server = Server::start(&[]);
    let rules = ARCHERS.replace(r#"label.zh = "营地""#, r#"label.en = "=<i>tent""#);
    let result = server.post("/api/plan", &json!({ "rules": rules })).next("result");
    for markup in [&result["html"], &result["pictures"][0]["svg"], &result["files"]["html"]] {
        assert!(has(markup, "=&lt;i&gt;tent") && !has(markup, "<i>"));
    }
    assert!(has(&result["files"]["csv"], ",'=<i>tent,"));
}

#[test]
fn files_are_decoded_as_on_the_command_line() {
    let server = Server::start(&[]);
    let utf16: Vec<u8> = "\u{feff}# 营地\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(server.send("POST", "/api/text?file=a.toml", &utf16).json()["text"], "# 营地\n");
    assert!(has(&server.send("POST", "/api/text?file=a.toml", b"# \xd3\xaa\xb5\xd8").error(422)["hints"][0], "GBK"));
}
