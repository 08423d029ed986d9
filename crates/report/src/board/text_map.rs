//! The map in a terminal. Each hex has three characters for what is there, above three for its figure:
//!
//! ```text
//!  ___     ___
//! /[A]\___/ f \
//! \_41/<G>\_12/
//!     \___/
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;
use warcouncil_tactics::{Hex, Terrain};

use super::ground::{self, Camp};
use super::heat::{Rgb, is_dark};
use super::overlay::Window;
use super::words::{Words, shortened};
use super::{Overlay, Terminal};
use crate::{safe, tr};

const CELL: usize = 4;
const GUTTER: usize = 5;
const MAX_LEGEND_WIDTH: usize = 100;
/// The pictures' near-black would be lost on a dark terminal.
const ENEMY: Rgb = [175, 0, 175];

#[derive(Clone, Copy, PartialEq, Eq)]
struct Style {
    text: Rgb,
    background: Rgb,
}

#[derive(Clone, Copy)]
struct Glyph {
    ascii: u8,
    style: Option<Style>,
}

pub fn draw(words: Words<'_>, overlay: &Overlay, terminal: Terminal) -> String {
    let window = overlay.window(words.scene, 2);
    let (first, last) = window.columns.clone().into_inner();
    let columns = window.columns.clone().count();
    let most = terminal.width.map_or(columns, |width| (width.saturating_sub(GUTTER + 1) / CELL).max(4));
    let per_strip = columns.div_ceil(columns.div_ceil(most));
    let (mut text, initials) = (String::new(), initials(words, &window));
    for start in (first..=last).step_by(per_strip) {
        let strip = Window { columns: start..=last.min(start + per_strip as i32 - 1), rows: window.rows.clone() };
        text += &strip_text(words, overlay, &strip, &initials, terminal.colour);
    }
    text + &legend(words, overlay, &window, &initials, terminal.width.unwrap_or(usize::MAX).min(MAX_LEGEND_WIDTH))
}

fn strip_text(words: Words<'_>, overlay: &Overlay, window: &Window, initials: &Initials, colour: bool) -> String {
    let (left, top) = (*window.columns.start(), *window.rows.start());
    let (columns, rows) = (window.columns.clone().count(), window.rows.clone().count());
    let mut canvas: Vec<Vec<Glyph>> = vec![vec![Glyph { ascii: b' ', style: None }; columns * CELL + 1]; rows * 2 + 2];
    let orders: HashMap<Hex, usize> =
        overlay.arrows.iter().filter_map(|arrow| Some((arrow.to, arrow.attack?.number))).collect();
    let line_of = |at: Hex| 2 * (at.y - top) as usize + usize::from(at.x % 2 == 0);
    let column_of = |at: Hex| CELL * (at.x - left) as usize;
    for at in window.hexes() {
        let mut put = |down: usize, across: usize, text: &str, style| {
            for (cell, ascii) in canvas[line_of(at) + down][column_of(at) + across..].iter_mut().zip(text.bytes()) {
                *cell = Glyph { ascii, style };
            }
        };
        if at.y == top {
            put(0, 1, "___", None);
        }
        put(1, 0, "/   \\", None);
        put(2, 0, "\\___/", None);
        let (content, camp_colour) = content(words, at, initials);
        put(1, 1, &content, camp_colour.map(|background| Style { text: [255; 3], background }));
        if let Some((scale, figure)) = overlay.figure(words.scene, at) {
            let background = scale.colour(figure);
            let text = if is_dark(background) { [255; 3] } else { [0; 3] };
            put(2, 1, &format!("{:_>3}", scale.label(figure)), Some(Style { text, background }));
        } else if let Some(number) = orders.get(&at) {
            put(2, 1, &format!("#{:_<2}", number.min(&99)), Some(Style { text: [0; 3], background: [254, 217, 118] }));
        }
    }
    if let Some(at) = overlay.marked.filter(|&at| window.contains(at)) {
        for (down, across) in [(1, 0), (1, CELL), (2, 0), (2, CELL)] {
            canvas[line_of(at) + down][column_of(at) + across].ascii = b'*';
        }
    }
    let mut text = " ".repeat(GUTTER) + &window.columns.clone().map(|x| format!("{x:>3} ")).collect::<String>();
    text.truncate(text.trim_end().len());
    for (index, line) in canvas.iter().enumerate() {
        let row =
            if index % 2 == 1 && index / 2 < rows { (top as usize + index / 2).to_string() } else { String::new() };
        let _ = write!(text, "\n{}", format!("{row:>4} {}", painted(line, colour)).trim_end());
    }
    text + "\n"
}

/// Three ASCII characters for what is on a hex, and the colour of a unit's camp.
fn content(words: Words<'_>, at: Hex, initials: &Initials) -> (String, Option<Rgb>) {
    let (scene, view) = (words.scene, words.scene.view());
    if let Some(unit) = view.unit_at(at).filter(|unit| initials.contains_key(unit.type_id.as_str())) {
        let camp = Camp::of(scene, unit.side);
        return (
            bracketed(camp, initials[unit.type_id.as_str()]),
            Some(if camp == Camp::Enemy { ENEMY } else { camp.colour() }),
        );
    }
    let Some(terrain) = scene.terrain(at) else { return ("???".into(), None) };
    let mut letters = letters(terrain);
    if let Some(owner) = view.village_owner(at) {
        letters = format!("{:>3}", format!("V{owner}"));
    }
    if view.is_fogged(at) {
        letters.replace_range(..1, ".");
    }
    (letters, None)
}

/// The letter of each type of unit.
type Initials<'a> = BTreeMap<&'a str, char>;

/// Gives each type in a window a letter of its own: the first of its last word, as `F` for an Elvish Fighter; if that is
/// taken, another of its name; or else any. Only past 62 types do they share `?`.
fn initials<'a>(words: Words<'a>, window: &Window) -> Initials<'a> {
    let shown = words.scene.view().units().filter(|unit| window.contains(unit.at));
    let types: BTreeSet<&str> = shown.map(|unit| unit.type_id.as_str()).collect();
    let mut initials = Initials::new();
    for choices in [1, usize::MAX] {
        for &name in &types {
            let firsts = name.split_whitespace().rev().filter_map(|word| word.chars().next());
            let own = firsts.chain(name.chars()).filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase());
            let mut letters = own.chain('A'..='Z').chain('a'..='z').chain('0'..='9').take(choices);
            if let Some(letter) = letters.find(|letter| !initials.values().any(|taken| taken == letter)) {
                initials.entry(name).or_insert(letter);
            }
        }
    }
    for name in types {
        initials.entry(name).or_insert('?');
    }
    initials
}

fn bracketed(camp: Camp, letter: char) -> String {
    match camp {
        Camp::Own => format!("[{letter}]"),
        Camp::Ally => format!("({letter})"),
        Camp::Enemy => format!("<{letter}>"),
    }
}

fn letters(terrain: &Terrain) -> String {
    let own = || {
        format!(" {} ", terrain.code.chars().chain(terrain.class.chars()).find(char::is_ascii_graphic).unwrap_or('+'))
    };
    ground::of(terrain).map_or_else(own, |ground| ground.letters.to_owned())
}

fn painted(line: &[Glyph], colour: bool) -> String {
    // The 256-colour cube, which more terminals have than true colour.
    let code = |rgb: Rgb| rgb.iter().fold(0, |code, &level| code * 6 + u32::from(level.saturating_sub(35)) / 40) + 16;
    let mut text = String::new();
    for run in line.chunk_by(|a, b| a.style == b.style) {
        let characters: String = run.iter().map(|glyph| char::from(glyph.ascii)).collect();
        let _ = match run[0].style {
            Some(style) if colour => {
                write!(text, "\x1b[38;5;{};48;5;{}m{characters}\x1b[0m", code(style.text), code(style.background))
            }
            _ => write!(text, "{characters}"),
        };
    }
    text
}

fn legend(words: Words<'_>, overlay: &Overlay, window: &Window, initials: &Initials, width: usize) -> String {
    let Words { scene, lang } = words;
    let view = scene.view();
    let present =
        |camp: &Camp| view.units().any(|unit| window.contains(unit.at) && Camp::of(scene, unit.side) == *camp);
    let camps = Camp::ALL.into_iter().filter(present);
    let mut keys: Vec<String> = camps.map(|camp| format!("{} {}", bracketed(camp, 'A'), camp.name(lang))).collect();
    keys.extend(overlay.scale.map(|scale| format!("\\_12/ {}", scale.title(lang))));
    if overlay.figures.values().any(|figure| figure.open) {
        keys.push(tr!(lang, "12+ at least", "12+ 至少"));
    }
    if overlay.arrows.iter().any(|arrow| arrow.attack.is_some()) {
        keys.push(tr!(lang, "#1 order of attack", "#1 攻击顺序"));
    }
    keys.extend(overlay.marked.map(|at| format!("* * {at}")));
    let terrains = window.terrains(scene);
    let named = terrains.iter().filter(|(class, _)| **class != "flat");
    let mut grounds: Vec<String> =
        named.map(|(class, terrain)| format!("{} {}", letters(terrain).trim(), words.term(class))).collect();
    if window.hexes().any(|at| view.village_owner(at).is_some()) {
        grounds.push(tr!(lang, "V2 side 2's", "V2 属于第 2 方"));
    }
    if window.hexes().any(|at| view.is_fogged(at) && !view.is_shrouded(at)) {
        grounds.push(tr!(lang, ". fog", ". 迷雾"));
    }
    if window.hexes().any(|at| view.is_shrouded(at)) {
        grounds.push(tr!(lang, "??? shroud", "??? 黑幕"));
    }
    [keys, unit_keys(words, window, initials), grounds].iter().map(|keys| wrapped(keys, width)).collect()
}

/// What each letter on the map stands for, own units first.
fn unit_keys(words: Words<'_>, window: &Window, initials: &Initials) -> Vec<String> {
    let mut types: BTreeMap<(usize, char), BTreeSet<String>> = BTreeMap::new();
    for unit in words.scene.view().units().filter(|unit| window.contains(unit.at)) {
        let camp = Camp::ALL.iter().position(|&camp| camp == Camp::of(words.scene, unit.side)).unwrap_or(0);
        types.entry((camp, initials[unit.type_id.as_str()])).or_default().insert(words.local(&unit.type_id));
    }
    let key = |((camp, letter), names): ((usize, char), _)| {
        format!("{} {}", bracketed(Camp::ALL[camp], letter), shortened(&words.lang.list(names)))
    };
    types.into_iter().map(key).collect()
}

fn wrapped(keys: &[String], width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for key in keys.iter().map(|key| safe::terminal(key)) {
        match lines.last_mut().filter(|line| line.width() + 3 + key.width() <= width) {
            Some(line) => *line += &format!("   {key}"),
            None => lines.push(format!("{:GUTTER$}{key}", "")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
