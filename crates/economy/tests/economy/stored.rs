//! Files that users have saved in format 1. Every later release must read them to the same effect.

use warcouncil_economy::{Game, PlanMistake, WrittenPlan};

fn result(rules: &str, plan: &str) -> String {
    let game = Game::from_toml(rules).unwrap();
    let written = WrittenPlan::read(&game, plan).unwrap();
    game.value(game.replay(written.plan()).unwrap()).to_string()
}

#[test]
fn rules_with_every_key_and_plans_in_every_form_keep_their_result() {
    let plans = [
        include_str!("../format-1/every-key.json"),
        include_str!("../format-1/every-key.txt"),
        include_str!("../format-1/every-key.csv"),
    ];
    for plan in plans {
        // Three archers, and gold at ticks 1 to 6 of 32.5, 63.25, 65.25, 104, 111 and 120, which is the cap.
        assert_eq!(result(include_str!("../format-1/every-key.toml"), plan), "312");
    }
}

#[test]
fn rules_without_a_format_key_are_in_format_1() {
    assert_eq!(result(include_str!("../format-1/reach.toml"), include_str!("../format-1/reach.json")), "7");
}

/// The orders of a list for `archers`, as `tent@0x3`.
fn orders(list: &str) -> String {
    let game = crate::builtin("archers");
    crate::lists::told(&game, &WrittenPlan::read(&game, list).unwrap_or_else(|error| panic!("{error} in {list}")))
}

#[test]
fn a_typed_table_with_a_rule_is_not_taken_for_a_printed_one() {
    for table in [
        "time  order  count\n---\n0h    tent   3\n8h    tent   2",
        "time  order\n---\n0h 3 tent\n8h 2 tent",
        "tick  order\n---\n0  3  tent\n1  2  tent",
    ] {
        assert_eq!(orders(table), "tent@0x3 tent@1x2", "{table}");
    }
}

#[test]
fn quotes_that_are_no_csv_hide_no_row_and_add_no_cell() {
    for rows in ["0,tent,3,\"\n8,tent,2,\"", "0,tent,3,say \"a, b\"\n8,tent,2,5\" deep, or more"] {
        assert_eq!(orders(&format!("Hour,Order,Count,Notes\n{rows}")), "tent@0x3 tent@1x2", "{rows}");
    }
}

#[test]
fn an_unclear_list_keeps_its_meaning_and_says_where_it_is_unclear() {
    use PlanMistake::{CommentOrHeader, TitleOrOrder};
    let columns = |first: &str, second: &str| PlanMistake::TwoColumns(first.into(), second.into());
    let cases = [
        ("Build a barracks\n3 tent", "tent@0x3", "Build a barracks", TitleOrOrder),
        ("Archers (120h)\nHour,Order\n8,tent", "tent@1x1", "Archers (120h)", TitleOrOrder),
        ("# Hour,Order,Count\n8,tent,7", "tent@8x7", "# Hour,Order,Count", CommentOrHeader),
        ("Hour,Order,Count,Amount\n8,tent,3,90", "tent@1x3", "90", columns("Count", "Amount")),
        ("Build time,Day,Order,Count\n8h,0,tent,3", "tent@1x3", "0", columns("Build time", "Day")),
        ("Hour,Unit,Building\n64,archer,barracks", "archer@8x1", "barracks", columns("Unit", "Building")),
        ("Hour,Building,Unit\n0,tent,\n8,,archer", "tent@0x1", "archer", columns("Building", "Unit")),
    ];
    for (list, plan, at, mistake) in cases {
        assert_eq!(orders(list), plan, "{list}");
        let written = WrittenPlan::read(&crate::builtin("archers"), list).unwrap();
        let doubts: Vec<_> = written.doubts().iter().map(|it| (&list[it.span.clone()], &it.mistake)).collect();
        assert_eq!(doubts, [(at, &mistake)], "{list}");
    }
}
