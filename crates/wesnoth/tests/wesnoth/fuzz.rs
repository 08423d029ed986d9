//! A seeded mutation fuzzer. `WARCOUNCIL_FUZZ_ROUNDS` sets how many inputs each reader gets, and
//! `WARCOUNCIL_FUZZ_FROM` the number of the first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use warcouncil_tactics::Position;
use warcouncil_wesnoth::wml::{Preprocessor, parse, unpack};
use warcouncil_wesnoth::{Map, Replay, Save};

use crate::{SAVE, core, edited, fixture};

const MACROS: &str = include_str!("fixture/data/core/macros/rules.cfg");
const TERRAIN: &str = include_str!("fixture/data/core/terrain.cfg");
const SYNTAX: &[&str] = &[
    "[",
    "]",
    "[/",
    "[+",
    "{",
    "}",
    "(",
    ")",
    "\"",
    "<<",
    ">>",
    "#",
    "_",
    "+",
    ",",
    "=",
    "^",
    " ",
    "\n",
    "\r",
    "\0",
    "é",
    "中",
    "$",
    "#define A B\n",
    "#enddef\n",
    "#arg C\n",
    "#endarg\n",
    "#ifdef A\n",
    "#ifver A > 1\n",
    "#ifhave ./\n",
    "#else\n",
    "#endif\n",
    "#undef TYPE\n",
    "{A 1}",
    "{B}",
    "{core/macros}",
    "{~add-ons}",
    "{CURRENT_FILE}",
    "border_size=0\n",
    "map_data=",
];
const VALUES: &[&str] = &[
    "",
    "0",
    "1",
    "-1",
    "99",
    "255",
    "1000",
    "2147483647",
    "-2147483648",
    "9e99",
    "0.001",
    "nan",
    "50%",
    "-2147483648%",
    "2147483647%",
    "yes",
    "no",
    "1-infinity",
    "5-2",
    "-",
    "中",
    "per level",
    "attack",
    "defense",
    "resistance",
    "movement",
    "hitpoints",
    "level",
    "vision",
    "new_attack",
    "movement_costs",
    "\"(1/0)\"",
    "\"hitpoints > 2147483647\"",
    "High Warden",
    "18446744073709551615",
    "-2147483648..2147483647",
    "$a[$n].中",
    "$($n * $n",
    "this_item",
    "inner",
];
const ODD_UNIT: &str = "level=1;max_moves=5;vision=4;[modifications][object][effect]apply_to=attack;times=2;increase=1;set=2;\
    increase_total=1;set_total=9;increase_damage=2;increase_attacks=1;increase_parry=1;replace=no;[defense]flat=-9;[/defense]\
    [resistance]fire=1;[/resistance][movement_costs]flat=1;[/movement_costs][set_specials][damage]add=1;sub=1;multiply=2;divide=2;\
    [filter_base_value]less_than=3;[/filter_base_value][filter_self]x=1-3;level=1;side=1;formula=\"level * 2 > a where a = 1\";\
    [filter_adjacent]count=1;adjacent=n;[/filter_adjacent][/filter_self][/damage][/set_specials][/effect][/object][/modifications]\
    [variables]a=1;[/variables][abilities][leadership]value=\"(other.level * 2)\";[affect_adjacent][filter]level=0-2;\
    type_adv_tree=Page;[/filter][/affect_adjacent][/leadership][illuminates]value=5;[/illuminates][/abilities][defense]hills=-50;[/defense][movement_costs]hills=1;[/movement_costs]";

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    /// Cuts, copies or inserts a few bytes.
    fn mutate_syntax(&mut self, bytes: &mut Vec<u8>) {
        let start = self.below(bytes.len() + 1);
        let end = bytes.len().min(start + self.below(2) * self.below(40));
        let from = self.below(bytes.len() + 1);
        let new = match self.below(8) {
            0 => Vec::new(),
            1 => vec![self.below(256) as u8],
            2 | 3 => bytes[from..bytes.len().min(from + self.below(120))].to_vec(),
            _ => SYNTAX[self.below(SYNTAX.len())].into(),
        };
        bytes.splice(start..end, new);
    }

    /// Replaces the value of an attribute, which mostly leaves the syntax whole.
    fn mutate_value(&mut self, bytes: &mut Vec<u8>) {
        let from = self.below(bytes.len());
        let Some(start) = bytes[from..].iter().position(|&byte| byte == b'=').map(|at| from + at + 1) else { return };
        let length = bytes[start..].iter().take_while(|&&byte| byte != b'\n').count();
        bytes.splice(start..start + length, VALUES[self.below(VALUES.len())].bytes());
    }
}

/// `read` says whether it accepted the input. It must not panic, and must both accept and refuse some.
fn fuzz(seed: &str, mutate: fn(&mut Random, &mut Vec<u8>), read: impl Fn(&[u8]) -> bool) {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (first, rounds) = (setting("WARCOUNCIL_FUZZ_FROM", 0), setting("WARCOUNCIL_FUZZ_ROUNDS", 1000));
    let mut accepted = 0;
    for round in first..first + rounds {
        let (mut random, mut bytes) = (Random(Xoshiro256PlusPlus::seed_from_u64(round)), seed.as_bytes().to_vec());
        for _ in 0..=random.below(8) {
            mutate(&mut random, &mut bytes);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&bytes)));
        accepted +=
            u64::from(outcome.unwrap_or_else(|_| panic!("round {round}:\n{}", String::from_utf8_lossy(&bytes))));
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

#[test]
fn parser() {
    fuzz(SAVE, Random::mutate_syntax, |bytes| {
        let tree = unpack(bytes).and_then(|text| parse(&text));
        tree.inspect(|tree| assert_eq!(parse(&tree.to_string()).as_ref(), Ok(tree))).is_ok()
    });
}

#[test]
fn preprocessor() {
    let blank = Preprocessor::new(fixture("data")).with_add_ons(fixture("add-ons"));
    fuzz(&format!("{MACROS}#ifndef EASY\n{TERRAIN}#else\n#endif\n"), Random::mutate_syntax, |bytes| {
        blank.clone().expand_text("fuzz.cfg", &String::from_utf8_lossy(bytes)).and_then(|text| text.parse()).is_ok()
    });
}

#[test]
fn map_reader() {
    let data = core();
    let rows = "usage=map\n\nGg, Gg, Gg, Gg\nGg, 1 Kud, Hh^Fp, Gg\nGg, Oo, a b Wwf^Vh, Gg\nGg, Gg, Gg, Gg\n";
    fuzz(rows, Random::mutate_syntax, |bytes| {
        let board = Map::parse("fuzz.map".as_ref(), &String::from_utf8_lossy(bytes)).map(|map| data.board(&map));
        board.inspect(|board| assert!(board.hexes().all(|hex| board.terrain(hex).is_some()))).is_ok()
    });
}

#[test]
fn save_reader() {
    let data = Arc::new(core());
    fuzz(&edited(&[("#UNIT", ODD_UNIT)]), Random::mutate_value, |bytes| {
        let game = Save::from_bytes("fuzz".as_ref(), bytes).and_then(|save| save.game(Arc::clone(&data)));
        game.is_ok_and(|game| Position::new(game.setup).is_ok())
    });
}

#[test]
fn replay_reader() {
    fuzz_replay(&crate::replays::whole_game());
}

#[test]
fn script_interpreter() {
    fuzz_replay(&crate::replay_scripts::scripted_game());
}

fn fuzz_replay(text: &str) {
    let data = Arc::new(core());
    // Keys that share a line are written apart, so that a mutation changes one value.
    let game = parse(text).unwrap().to_string();
    fuzz(&game, Random::mutate_value, |bytes| {
        let Ok(Replay { history, stop, .. }) = Replay::from_bytes("fuzz".as_ref(), bytes, Arc::clone(&data)) else {
            return false;
        };
        history.position(history.last()).is_ok() && stop.is_none()
    });
}
