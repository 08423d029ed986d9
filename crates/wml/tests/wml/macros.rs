//! The preprocessor.

use std::fs;
use std::path::Path;

use warcouncil_wml::{Error, ErrorKind, Limit, Node, Preprocessor, parse};

use crate::fault;

fn expand(text: &str) -> Result<Node, Error> {
    let mut preprocessor = Preprocessor::new("no such folder");
    preprocessor.define("WESNOTH_VERSION", "1.18.5");
    preprocessor.expand_text("test.cfg", text)?.parse()
}

fn assert_expands(text: &str, plain: &str) {
    assert_eq!(expand(text).unwrap(), parse(plain).unwrap());
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
        fs::write(root.path().join(name), text).unwrap();
    }
    root
}

fn include(root: &Path, name: &str) -> Result<Node, Error> {
    Preprocessor::new(root.join("data")).with_add_ons(root.join("add-ons")).expand(name)?.parse()
}

#[test]
fn arguments_may_be_bare_quoted_bracketed_or_calls() {
    let pair = "#define PAIR A B\n[pair]\na={A}\nb={B}\n[/pair]\n#enddef\n#define TWO\n2#enddef\n";
    assert_expands(&format!("{pair}{{PAIR x{{TWO}} \"a }} b\"}}"), "[pair]a,b=x2,\"a } b\"\n[/pair]");
    assert_expands(&format!("{pair}{{PAIR () # why\n (c d)}}"), "[pair]a,b=,c d\n[/pair]");
}

#[test]
fn optional_arguments_have_defaults() {
    let define = "#define M A\n#arg B\n{A}{A}#endarg\n#arg C\n#endarg\n[m]\nv={A}-{B}-{C}\n[/m]\n#enddef\n";
    assert_expands(&format!("{define}{{M 1}}{{M 1 C=3 (B=2)}}"), "[m]v=1-11-\n[/m][m]v=1-2-3\n[/m]");
}

#[test]
fn a_macro_may_supply_a_string_that_starts_with_a_line_break() {
    assert_expands(
        "#define TEXT\n_\"\nsecond\"#enddef\nkey=\"first\" + {TEXT}\nnext={TEXT}",
        "key=\"first\nsecond\"\nnext=\"\nsecond\"",
    );
}

#[test]
fn braces_expand_in_quotes_but_not_in_angle_quotes() {
    assert_expands("#define A\n1#enddef\nx=\"#{A}\"\ny=<<{A}>>\nz={LEFT_BRACE}", "x,y,z=\"#1\",\"{A}\",\"{\"");
}

#[test]
fn conditions_nest_and_hide_what_they_skip() {
    let text = "#define A\n#enddef\n#ifndef A\n{MISSING}\n#error no\n#ifdef B\n#else\nx=0\n#endif\n#else\nx=1\n#endif\n\
                #undef A\n#ifdef A\ny=0\n#endif\n#ifver WESNOTH_VERSION > 1.9\nz=1\n#endif\n#ifnhave nothing\nw=1\n#endif";
    assert_expands(text, "x,z,w=1,1,1");
}

#[test]
fn mistakes_name_the_line_in_the_source() {
    assert_eq!(fault(expand("#define A\n\n{B}\n#enddef\n{A}")), (Some(3), ErrorKind::UnknownMacro("B".into())));
    assert_eq!(
        fault(expand("#define A X\n#enddef\n{A}")),
        (Some(3), ErrorKind::Arguments { name: "A".into(), expected: 1, found: 0 })
    );
    assert_eq!(fault(expand("#define A\n\n\n#enddef\n{A}{A}\n[/a]")), (Some(6), ErrorKind::Unopened("[/a]".into())));
    assert_eq!(fault(expand("#define A\n\n[/a]\n#enddef\n\n{A}")), (Some(6), ErrorKind::Unopened("[/a]".into())));
    assert_eq!(fault(expand("\n#ifdef A\n")), (Some(2), ErrorKind::Unclosed("#if".into())));
    assert_eq!(fault(expand("#define A\n")), (Some(1), ErrorKind::Unclosed("#define".into())));
    assert_eq!(fault(expand("#error too old")), (Some(1), ErrorKind::Raised("too old".into())));
}

#[test]
fn a_folder_is_read_in_the_games_order() {
    let root = folder(&[
        ("data/f/_final.cfg", "[last][/last]"),
        ("data/f/_initial.cfg", "[first][/first]"),
        ("data/f/B.cfg", "[upper][/upper]{~add-ons/x/y.cfg}"),
        ("data/f/a/_main.cfg", "{./part}"),
        ("data/f/a/part", "[part][/part]"),
        ("data/f/a/unread.cfg", "["),
        ("data/f/c/unread.cfg", "["),
        ("data/f/notes.txt", "["),
        ("add-ons/x/y.cfg", "\u{feff}[add_on]\r\n[/add_on]"),
    ]);
    let tree = include(root.path(), "f").unwrap();
    assert_eq!(
        tree.children().iter().map(Node::name).collect::<Vec<_>>(),
        ["first", "upper", "add_on", "part", "last"]
    );
}

#[test]
fn what_includes_itself_is_refused() {
    assert_eq!(
        fault(expand("#define A\n{B}\n#enddef\n#define B\n{A}\n#enddef\n{A}")).1,
        ErrorKind::Recursion("A".into())
    );
    let root = folder(&[("data/a.cfg", "\n{a.cfg}")]);
    let error = include(root.path(), "a.cfg").unwrap_err();
    assert!(matches!(*error.kind, ErrorKind::Recursion(_)));
    assert_eq!((error.file, error.line), (Some(root.path().join("data/a.cfg")), Some(2)));
    assert_eq!(fault(expand(&"{".repeat(1_000_000))).1, ErrorKind::TooLarge(Limit::MacroDepth));
}

#[test]
fn a_macro_that_doubles_its_argument_forty_times_is_refused() {
    let text = format!("#define D X\n{{X}}{{X}}#enddef\n{}x{}", "{D ".repeat(40), "}".repeat(40));
    assert_eq!(fault(expand(&text)).1, ErrorKind::TooLarge(Limit::ExpandedSize));
}

#[test]
fn includes_stay_inside_the_data_folders() {
    let root = folder(&[
        ("private.cfg", "x=1"),
        ("data/up.cfg", "{../private.cfg}"),
        ("add-ons/x/up.cfg", "{./../../private.cfg}"),
    ]);
    let absolute = root.path().join("private.cfg");
    for name in ["up.cfg", "~add-ons/x/up.cfg", absolute.to_str().unwrap()] {
        assert!(matches!(fault(include(root.path(), name)).1, ErrorKind::OutsideData(_)), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_be_an_add_on_but_not_lead_out_of_one() {
    use std::os::unix::fs::symlink;
    let root = folder(&[("private.cfg", "x=1"), ("work/_main.cfg", "y=1"), ("add-ons/x/a.cfg", "")]);
    symlink(root.path().join("work"), root.path().join("add-ons/linked")).unwrap();
    symlink(root.path().join("private.cfg"), root.path().join("add-ons/x/b.cfg")).unwrap();
    assert_eq!(include(root.path(), "~add-ons/linked").unwrap().get("y"), Some("1"));
    assert!(matches!(fault(include(root.path(), "~add-ons/x")).1, ErrorKind::OutsideData(_)));
}

#[test]
fn quotes_that_a_macro_puts_side_by_side_are_no_escape() {
    let macros = "#define TWO A B\na=x{A}{B}y\n#enddef\n#define NONE\n\"\"#enddef\n";
    assert_expands(&format!("{macros}{{TWO \"\" \"b\"}}"), "a=xby");
    assert_expands(&format!("{macros}a=\"p\"{{NONE}}\"q\"\"r\""), "a=\"pq\"\"r\"");
}

#[test]
fn a_comment_in_a_macro_may_name_a_directive() {
    assert_expands("#define A\nx=1 # could be a #define of its own\n#enddef\n{A}", "x=1");
}
