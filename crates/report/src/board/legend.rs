//! The key to a map's picture.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;
use warcouncil_query::Scene;

use super::Overlay;
use super::ground::{self, Camp};
use super::heat::{css, ink};
use super::svg_map::{FOG, FONT, INK, OUTLINE, SHROUD, crown, health_bar, side_badge, token};
use super::words::Words;
use crate::{Lang, safe};

const WIDTH: usize = 620;
const LINE: usize = 28;
const STEP: usize = 42;

/// One entry of a legend, drawn from its left edge and around its middle line.
pub(super) struct Key {
    width: usize,
    markup: String,
}

impl Key {
    /// A sign drawn at the size of a hex, and its meaning.
    fn new(sign: &str, scale: f64, meaning: &str) -> Self {
        let text = safe::html(meaning);
        let markup =
            format!(r#"<g transform="translate(14) scale({scale})">{sign}</g><text x="31" y="4.5">{text}</text>"#);
        Self { width: 45 + meaning.width() * 15 / 2, markup }
    }

    /// The key as a picture of its own, for a page that does the wrapping.
    pub fn svg(&self) -> String {
        picture(self.width, LINE, r#"class="key""#, &self.placed(0, 0))
    }

    fn placed(&self, x: usize, line: usize) -> String {
        format!(r#"<g transform="translate({x} {})">{}</g>"#, line * LINE + LINE / 2, self.markup)
    }
}

fn picture(width: usize, height: usize, attributes: &str, markup: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes} viewBox="0 0 {width} {height}" width="{width}" height="{height}" {FONT} font-size="13" fill="currentColor">{markup}</svg>"#
    )
}

impl Overlay {
    /// The key to [`Self::svg`], as an `<svg class="legend">`.
    pub fn legend(&self, scene: &Scene, lang: Lang) -> String {
        let (mut markup, mut lines) = (String::new(), 0);
        for keys in [self.scale_keys(lang), self.sign_keys(scene, lang)] {
            let mut x = WIDTH;
            for key in keys {
                if x + key.width > WIDTH {
                    (x, lines) = (0, lines + 1);
                }
                markup += &key.placed(x, lines - 1);
                x += key.width;
            }
        }
        let attributes = format!(r#"class="legend" role="img" aria-label="{}""#, lang.pick("Legend", "图例"));
        picture(WIDTH, lines * LINE, &attributes, &markup)
    }

    /// What the figures mean, and the colour of each range of them.
    pub(super) fn scale_keys(&self, lang: Lang) -> Vec<Key> {
        let Some(scale) = self.scale else { return Vec::new() };
        let title = scale.title(lang);
        let mut ramp = Key { width: 0, markup: String::new() };
        for step in scale.steps() {
            let (x, fill, ink, label) = (ramp.width, css(step.colour), ink(step.colour), safe::html(step.label));
            let _ = write!(
                ramp.markup,
                r#"<rect x="{x}" y="-10" width="{}" height="20" fill="{fill}"/><text x="{}" y="4.5" text-anchor="middle" fill="{ink}">{label}</text>"#,
                STEP - 1,
                x + STEP / 2
            );
            ramp.width += STEP;
        }
        let markup = format!(r#"<text y="4.5" font-weight="700">{title}</text>"#);
        vec![Key { width: title.width() * 8 + 10, markup }, ramp]
    }

    /// The signs for units, arrows and terrain that the map uses.
    pub(super) fn sign_keys(&self, scene: &Scene, lang: Lang) -> Vec<Key> {
        let (view, window) = (scene.view(), self.window(scene, 3));
        let camps = Camp::ALL.into_iter().filter(|&camp| view.units().any(|unit| Camp::of(scene, unit.side) == camp));
        let mut keys: Vec<Key> = camps.map(|camp| Key::new(&token(camp), 0.6, camp.name(lang))).collect();
        keys.push(Key::new(&health_bar(0.6), 0.9, lang.pick("health", "生命")));
        keys.push(Key::new(&side_badge(view.side(), Camp::Own), 1.3, lang.pick("side", "所属方")));
        if view.units().any(|unit| unit.leader) {
            keys.push(Key::new(&crown(), 1.3, lang.pick("leader", "首领")));
        }
        if self.arrows.iter().any(|arrow| arrow.unit != arrow.to) {
            keys.push(move_key(lang));
        }
        if self.arrows.iter().any(|arrow| arrow.attack.is_some()) {
            keys.push(order_key(lang));
        }
        for (class, terrain) in window.terrains(scene) {
            let (colour, mark) = (ground::colour(terrain), ground::of(terrain).map_or("", |ground| ground.mark));
            let (fill, ink) = (css(colour), ink(colour));
            let sign = format!(
                r#"<path d="{OUTLINE}" fill="{fill}"/><path d="{mark}" transform="scale(1.7)" fill="none" stroke="{ink}" stroke-width="1.3"/>"#
            );
            keys.push(Key::new(&sign, 0.45, &Words { scene, lang }.term(class)));
        }
        if window.hexes().any(|at| view.is_fogged(at) && !view.is_shrouded(at)) {
            keys.push(Key::new(
                &format!(r##"<path d="{OUTLINE}" fill="#dde6c8"/><path d="{OUTLINE}" {FOG}/>"##),
                0.45,
                lang.pick("fog", "迷雾"),
            ));
        }
        if window.hexes().any(|at| view.is_shrouded(at)) {
            let sign = format!(r#"<path d="{OUTLINE}" fill="{SHROUD}"/>"#);
            keys.push(Key::new(&sign, 0.45, lang.pick("shroud", "黑幕")));
        }
        keys
    }
}

pub(super) fn move_key(lang: Lang) -> Key {
    let sign =
        r#"<path d="M-13 0h22" stroke="currentColor" stroke-width="2" stroke-dasharray="4 3"/><circle cx="9" r="4"/>"#;
    Key::new(sign, 1.0, lang.pick("would move to", "将移动到"))
}

pub(super) fn order_key(lang: Lang) -> Key {
    let sign = format!(
        r##"<circle r="9" fill="#fff" stroke="{INK}" stroke-width="2"/><text y="4.5" text-anchor="middle" fill="{INK}">1</text>"##
    );
    Key::new(&sign, 1.0, lang.pick("order of attack", "攻击顺序"))
}
