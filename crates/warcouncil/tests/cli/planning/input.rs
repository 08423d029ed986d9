//! Rules and plans as people really save them, and as they should not.

use super::json;
use crate::{Folder, stderr, stdout};

/// A text in each way that Windows saves it.
fn savings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let (folder, rules, plan) = (Folder::new(), stdout(&["games", "archers"]), "时间\t数量\t名称\n0h\t3\t营地\n");
    let clean = stdout(&["check", "archers", &folder.file("plan", plan), "--by", "6"]);
    for (rules, plan) in savings(&rules).into_iter().zip(savings(plan)) {
        let (rules, plan) = (folder.file("我的 规则.toml", rules), folder.file("我的 方案.txt", plan));
        assert_eq!(stdout(&["check", &rules, &plan, "--by", "6"]), clean);
    }
}

#[test]
fn a_horizon_may_be_written_in_any_usual_way() {
    for by in ["15", "120h", "5d", "5D", "5 days", "5天"] {
        assert_eq!(json(&["plan", "--by", by])["ticks"], 15);
    }
}

#[test]
fn a_mistake_is_shown_at_its_line_with_its_cause_in_both_languages() {
    let cases: [(&[u8], &str, &str); 6] = [
        (b"strat = 1", "did you mean `start`?", "是否想写 `start`"),
        (b"yields = { glod = 1 }", "did you mean `gold`?", "是否想写 `gold`"),
        (b"start = 1,5", "decimal comma", "小数点"),
        ("start ＝ 1".as_bytes(), "full-width", "全角"),
        (b"label = '\xbd\xf0\xb1\xd2'", "GBK", "GBK"),
        (b"time = 4_000_000_000", "limit of 1000000 ticks", "1000000 刻的上限"),
    ];
    let folder = Folder::new();
    for (line, english, chinese) in cases {
        let game = folder.file("game.toml", [b"goal = { maximize.gold = 1, by = 3 }\n[item.gold]\n", line].concat());
        for (lang, cause) in [("en", english), ("zh", chinese)] {
            let message = stderr(&["plan", &game, "--lang", lang], 1);
            assert!(message.contains("game.toml:3") && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn what_passes_a_limit_is_refused() {
    let folder = Folder::new();
    assert!(stderr(&["plan", "--by", "4000000000"], 1).contains("limit of 1000000 ticks"));
    assert!(stderr(&["plan", "--set", "item.gold.start=1e40"], 1).contains("out of range"));
    assert!(stderr(&["plan", "--set", "item.tent.cost.gold=0"], 1).contains("`tent` is free and unlimited"));
    assert!(stderr(&["plan", &folder.file("huge.toml", "\n".repeat(5 << 20))], 1).contains("longer than the limit"));
    assert!(stderr(&["export", "--by", "1000000"], 1).contains("shorten the horizon"));
}

#[test]
fn names_stay_text_in_terminals_spreadsheets_and_pages() {
    let folder = Folder::new();
    let rules = r#"
        name = "<script>\u001b[2J"
        about = "<script>"
        goal = { maximize = { "=1+1" = 1 }, by = 3 }
        item."=1+1" = { time = 1, limit = 2, label = "<script>\u001b[2J" }"#;
    let (game, page) = (folder.file("game.toml", rules), folder.path("page.html"));
    let plan = folder.file("plan.txt", "0 1 =1+1");
    for command in [&["plan", &game][..], &["sweep", &game, "--vary", "goal.by=1..2"]] {
        let text = stdout(&[command, &["--html", &page]].concat());
        assert!(text.contains("\\u{1b}[2J") && !text.contains('\u{1b}'));
        let page = std::fs::read_to_string(&page).unwrap();
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    }
    assert!(!stdout(&["check", &game, &plan]).contains('\u{1b}'));
    assert!(stdout(&["sweep", &game, "--vary", "goal.by=1..2", "--csv"]).contains(",'=1+1\n"));
    assert!(stdout(&["plan", &game, "--set", "item.\"=1+1\".limit=5", "--json"]).contains(r#""objective":5"#));
}

#[test]
fn a_slip_in_the_syntax_is_shown_where_it_was_made_and_how_to_mend_it() {
    let folder = Folder::new();
    let cases = [
        ("[item.a]\ncost = { a = 1\n\ntime = 1\n[goal]\nby = 1", ["game.toml:2:8", "add the missing `}`"]),
        ("about = '{'\n[item.a]\nlevels = [{ time = 1 },\n[goal]\nby = 1", ["game.toml:3:10", "add the missing `]`"]),
        ("[item.金币]", ["game.toml:1", "`\"金币\"`"]),
        ("[item.a]\ncost = { 金币 = 1 }", ["game.toml:2", "`\"金币\"`"]),
        ("[item.siege tank]", ["game.toml:1", "`\"siege tank\"`"]),
        ("[goal]\nby = 30d # a month", ["game.toml:2", "`\"30d\"`"]),
        ("[goal]\nby = 3:26", ["game.toml:2", "`\"3:26\"`"]),
        ("", ["`item`", "a whole game can be two lines"]),
    ];
    for (rules, parts) in cases {
        let error = stderr(&["plan", &folder.file("game.toml", rules)], 1);
        assert!(parts.iter().all(|part| error.contains(part)), "{rules}: {error}");
    }
}
