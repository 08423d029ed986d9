//! Each mistake is reported once, at its place.

use warcouncil_position::{EXAMPLE, ErrorKind, Options, read};

use crate::FIELD;

/// The text at fault and the message, for each mistake.
fn mistakes(text: &str) -> Vec<(&str, String)> {
    let errors = read(text, &Options::default()).unwrap_err();
    errors.into_iter().map(|error| (&text[error.span.clone()], error.to_string())).collect()
}

#[test]
fn a_mistake_is_named_at_its_place() {
    let unit = |keys: &str| format!("{FIELD}\n[[unit]]\ntype = 'Guard'\nside = 1\n{keys}");
    let cases = [
        (FIELD.replace(". . .", ". x ."), "x", "unknown map symbol `x`"),
        (FIELD.replace(". . .", ". ."), ". .", "row 2 of the map has 2 hexes, but the first has 3"),
        (FIELD.replace("max_hp", "hp"), "hp", "unknown key `hp`"),
        (FIELD.replace("= 30", "= 0"), "0", "`max_hp` must be from 1 to 30000"),
        (FIELD.replace("= 30", "= 30.5"), "30.5", "`max_hp` must be a whole number"),
        (format!("{FIELD}like = 'Guard'"), "'Guard'", "`Guard` is defined in terms of itself"),
        (format!("{FIELD}cost.forrest = 1"), "forrest", "unknown terrain `forrest`"),
        (format!("{FIELD}[[side]]\nvillages = [[1, 1]]"), "[1, 1]", "this hex is not a village"),
        (format!("{FIELD}[special.x]\nkind = 'slow'\nadd = 1"), "add", "unknown key `add`"),
        (format!("format = 2\nnew = 1\n{FIELD}"), "2", "this file is in format 2, which needs a newer warcouncil"),
        (
            unit(
                "at = [1, 1]\nname = { en = 'a', zh = '甲' }\nweapons = { name = { en = 'a', zh = '乙' }, damage = 1, strikes = 1 }",
            ),
            "'甲'",
            "`a` is translated as `乙` elsewhere; a name has one translation in a file",
        ),
        (unit(""), "[[unit]]", "`at` is missing"),
        (unit("at = [4, 1]"), "[4, 1]", "this hex is off the map, which is 3 by 2"),
        (unit("at = '1,1'"), "'1,1'", "`at` must be a hex, such as [12, 7]"),
        (unit("at = [1, 1]\n[[unit]]\ntype = 'Guard'\nside = 2\nat = [1, 1]"), "[[unit]]", "two units stand at 1,1"),
    ];
    for (text, place, message) in cases {
        assert_eq!(mistakes(&text), [(place, message.to_owned())]);
    }
}

#[test]
fn a_fraction_that_a_formula_cannot_hold_is_refused() {
    for number in ["nan", "-inf", "3000000.5"] {
        let text = format!("{FIELD}[special.x]\nkind = 'damage'\nformula.add = {number}");
        assert_eq!(mistakes(&text), [(number, "`add` must be from -2147483 to 2147483".to_owned())]);
    }
}

#[test]
fn every_mistake_is_reported_with_the_nearest_name() {
    let text = EXAMPLE.replace("\"marksman\"", "\"marksmen\"").replace("type = \"Rider\"", "type = \"rider\"");
    let closest = |kind| if let ErrorKind::UnknownName { closest, .. } = kind { closest } else { None };
    let names: Vec<_> =
        read(&text, &Options::default()).unwrap_err().into_iter().filter_map(|error| closest(error.kind)).collect();
    assert_eq!(names, ["marksman", "Rider"]);
}

#[test]
fn a_small_file_cannot_fill_the_memory() {
    let many = |item: &str, count| vec![item; count].join(",");
    let text = format!(
        "{FIELD}abilities = [{}]\nadvances_to = [{}]\n[ability.a]\nkind = 'hides'\nwhen.any = [{}]",
        many("'a'", 1000),
        many("'Guard'", 1000),
        many("{}", 1000)
    );
    assert!(mistakes(&text)[0].1.contains("too large"));
    assert!(mistakes(&format!("{FIELD}{}", "\n".repeat(4 << 20)))[0].1.contains("more than 4 MiB"));
}

#[test]
fn no_line_of_the_example_can_be_lost_or_spoilt_into_a_panic() {
    let lines: Vec<&str> = EXAMPLE.lines().collect();
    let mut refused = 0;
    for (index, line) in lines.iter().enumerate() {
        let key = line.split('=').next().unwrap();
        for other in ["".into(), format!("{key} = []"), format!("{key} = -1"), format!("{key} = ''")] {
            let text = [&lines[..index], &[&other], &lines[index + 1..]].concat().join("\n");
            if let Err(errors) = read(&text, &Options::default()) {
                assert!(!errors.is_empty() && errors.iter().all(|error| text.get(error.span.clone()).is_some()));
                refused += 1;
            }
        }
    }
    assert!(refused > lines.len());
}

#[test]
#[cfg(not(feature = "wesnoth"))]
fn a_build_without_wesnoth_says_so() {
    let errors = read("wesnoth = '1.18'\nmap = 'Gg'", &Options::default()).unwrap_err();
    assert_eq!(errors[0].kind, warcouncil_position::ErrorKind::NoWesnoth);
}
