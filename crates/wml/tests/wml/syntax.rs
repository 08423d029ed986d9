//! The parser.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warcouncil_wml::{ErrorKind, Limit, Node, parse, parse_only};

use crate::fault;

fn value(text: &str) -> String {
    parse(text).unwrap().get("key").unwrap().to_owned()
}

#[test]
fn a_value_continues_across_text_domain_lines() {
    let root = parse("#textdomain one\nkey=_\"first \" +\n#textdomain two\n\t_\"second\"\nnext=1").unwrap();
    assert_eq!(root.attributes().collect::<Vec<_>>(), [("key", "first second"), ("next", "1")]);
}

#[test]
fn quotes_keep_everything() {
    assert_eq!(value("key=\"\n a # [b] \"\"c\"\"\""), "\n a # [b] \"c\"");
    assert_eq!(value("key=<<\"a\" <b>>> # comment"), "\"a\" <b>");
}

#[test]
fn bare_words_keep_one_space() {
    assert_eq!(value("key=turn $var"), "turn $var");
    assert_eq!(value("key =  Elvish \t Fighter , Orcish Grunt  "), "Elvish Fighter,Orcish Grunt");
    assert_eq!(value("key=_bas"), "_bas");
    assert_eq!(value("key="), "");
}

#[test]
fn several_keys_share_a_line() {
    let root = parse("a,b=1,2,3\nc,d=4\ne=5").unwrap();
    assert_eq!(root.attributes().collect::<Vec<_>>(), [("a", "1"), ("b", "2,3"), ("c", "4"), ("d", ""), ("e", "5")]);
}

#[test]
fn a_plus_reopens_the_last_tag_of_that_name() {
    let amended = parse("[a]\n[/a]\n[a]\nx=1\ny=1\n[/a]\n[b]\n[/b]\n[+a]\nx=2\n[/a]\n[+c]\n[/c]").unwrap();
    assert_eq!(amended, parse("[a][/a][a]x,y=2,1\n[/a][b][/b][c][/c]").unwrap());
}

#[test]
fn merging_pairs_the_nth_children() {
    let mut base = parse("x,y=1,1\n[a]n=1\n[/a][b][/b][a]n=2\n[/a]").unwrap();
    base.merge(&parse("y=2\n[a][/a][a]m=3\n[/a][a][/a][b]__remove=yes\n[/b]").unwrap());
    assert_eq!(base, parse("x,y=1,2\n[a]n=1\n[/a][a]n,m=2,3\n[/a][a][/a]").unwrap());
}

#[test]
fn merging_can_add_to_a_number_or_a_text() {
    let mut base = parse("damage,name=5,axe").unwrap();
    base.merge(&parse("add_to_damage,add_to_parry,concat_to_name=4,-1.5,s").unwrap());
    assert_eq!(base, parse("damage,parry,name=9,-1.5,axes").unwrap());
}

#[test]
fn a_key_may_be_several_words() {
    let root = parse("wind \t speed , x = 3,4").unwrap();
    assert_eq!(root.attributes().collect::<Vec<_>>(), [("wind speed", "3"), ("x", "4")]);
}

#[test]
fn tags_that_are_not_kept_are_still_checked() {
    let keep = |parents: &[&str], tag: &str| parents != ["a"] || tag != "b";
    let root = parse_only("[a]\n[b]x=\"[/b]\"\n[/b]\n[c][/c][/a]", &keep).unwrap();
    assert_eq!(root, parse("[a][c][/c][/a]").unwrap());
    assert_eq!(root.children()[0].children()[0].line(), 4);
    assert!(parse_only("[a][b][c][/b][/a]", &keep).is_err());
}

#[test]
fn mistakes_name_their_line() {
    assert_eq!(fault(parse("\n[a]\n[b]\n[/a]")), (Some(3), ErrorKind::Unclosed("[b]".into())));
    assert_eq!(fault(parse("[a]\nx=1")), (Some(1), ErrorKind::Unclosed("[a]".into())));
    assert_eq!(fault(parse("[a]\n[/b]")), (Some(2), ErrorKind::Unopened("[/b]".into())));
    assert_eq!(fault(parse("\nx=\"a\n\n")), (Some(2), ErrorKind::Unclosed("\"".into())));
    assert_eq!(fault(parse("\n\nx＝1")), (Some(3), ErrorKind::Unexpected { expected: "=", found: '＝' }));
}

#[test]
fn a_million_nested_tags_are_refused() {
    assert_eq!(fault(parse(&"[a]".repeat(1_000_000))).1, ErrorKind::TooLarge(Limit::Nesting));
}

#[test]
fn endless_searches_for_a_tag_to_reopen_are_refused() {
    let text = format!("[a][/a]{}{}", "[b][/b]".repeat(100_000), "[+a][/a]".repeat(100_000));
    assert_eq!(fault(parse(&text)).1, ErrorKind::TooLarge(Limit::Items));
}

fn trees() -> impl Strategy<Value = Node> {
    let attributes = prop::collection::vec(("[a-c_]{1,3}", "[ -~\né中]{0,8}"), 0..4);
    let leaf = ("[a-c_]{1,3}", attributes).prop_map(|(name, attributes)| {
        let mut node = Node::new(&name);
        for (key, value) in &attributes {
            node.set(key, value);
        }
        node
    });
    leaf.clone().prop_recursive(3, 20, 4, move |inner| {
        (leaf.clone(), prop::collection::vec(inner, 0..4)).prop_map(|(mut node, children)| {
            *node.children_mut() = children;
            node
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_written_tree_reads_back(tree in trees()) {
        let root = parse(&tree.to_string()).unwrap();
        prop_assert_eq!(root.children(), [tree]);
    }
}
