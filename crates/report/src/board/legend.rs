//! The key to a map's picture.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;
use warcouncil_query::Scene;

use super::ground::{self, Camp};
use super::heat::{css, is_dark};
use super::svg_map::{FOG, FONT, INK, OUTLINE, SHROUD, token};
use super::words::Words;
use super::{Art, Overlay};
use crate::{Lang, safe};

const WIDTH: usize = 620;
const LINE: usize = 28;

/// Lays out keys from left to right, and wraps them.
#[derive(Default)]
struct Flow {
    svg: String,
    x: usize,
    line: usize,
}

impl Flow {
    /// Adds `markup`, drawn from its left edge and around its middle line.
    fn put(&mut self, width: usize, markup: &str) {
        if self.x + width > WIDTH {
            self.new_line();
        }
        let _ =
            write!(self.svg, r#"<g transform="translate({} {})">{markup}</g>"#, self.x, self.line * LINE + LINE / 2);
        self.x += width;
    }

    /// Adds a sign drawn at the size of a hex, and its meaning.
    fn key(&mut self, sign: &str, scale: f64, meaning: &str) {
        let text = safe::html(meaning);
        let markup =
            format!(r#"<g transform="translate(14) scale({scale})">{sign}</g><text x="31" y="4.5">{text}</text>"#);
        self.put(42 + meaning.width() * 15 / 2, &markup);
    }

    fn new_line(&mut self) {
        self.line += usize::from(self.x > 0);
        self.x = 0;
    }
}

impl Overlay {
    /// The key to [`Self::svg`], as an `<svg class="legend">`.
    pub fn legend(&self, scene: &Scene, lang: Lang, art: &Art) -> String {
        let (view, window) = (scene.view(), self.window(scene, 3));
        let mut flow = Flow::default();
        if let Some(scale) = self.scale {
            let title = scale.title(lang);
            flow.put(title.width() * 8 + 14, &format!(r#"<text y="4.5" font-weight="700">{title}</text>"#));
            for step in scale.steps() {
                let (fill, ink) = (css(step.colour), if is_dark(step.colour) { "#fff" } else { INK });
                let label = format!(
                    r#"<text x="22" y="4.5" text-anchor="middle" fill="{ink}">{}</text>"#,
                    safe::html(step.label)
                );
                flow.put(45, &format!(r#"<rect y="-10" width="44" height="20" fill="{fill}"/>{label}"#));
            }
            flow.new_line();
        }
        for camp in Camp::ALL.into_iter().filter(|&camp| view.units().any(|unit| Camp::of(scene, unit.side) == camp)) {
            flow.key(&token(camp), 0.6, camp.name(lang));
        }
        if self.arrows.iter().any(|arrow| arrow.unit != arrow.to) {
            let sign = format!(
                r#"<path d="M-13 0h22" stroke="{INK}" stroke-width="2" stroke-dasharray="4 3"/><circle cx="9" r="4" fill="{INK}"/>"#
            );
            flow.key(&sign, 1.0, lang.pick("would move to", "将移动到"));
        }
        if self.arrows.iter().any(|arrow| arrow.attack.is_some()) {
            let sign = format!(
                r##"<circle r="9" fill="#fff" stroke="{INK}" stroke-width="2"/><text y="4.5" text-anchor="middle" fill="{INK}">1</text>"##
            );
            flow.key(&sign, 1.0, lang.pick("order of attack", "攻击顺序"));
        }
        let mut terrains = BTreeMap::new();
        for terrain in window.hexes().filter_map(|at| scene.terrain(at)) {
            terrains.entry(ground::of(terrain).map_or(terrain.name.as_str(), |ground| ground.class)).or_insert(terrain);
        }
        for (class, terrain) in terrains {
            let (fill, mark) = (css(art.colour(terrain)), ground::of(terrain).map_or("", |ground| ground.mark));
            let sign = format!(
                r#"<path d="{OUTLINE}" fill="{fill}"/><path d="{mark}" transform="scale(1.7)" fill="none" stroke="{INK}" stroke-width="1.3"/>"#
            );
            flow.key(&sign, 0.45, &Words { scene, lang }.term(class));
        }
        if window.hexes().any(|at| view.is_fogged(at) && !view.is_shrouded(at)) {
            flow.key(&format!(r#"<path d="{OUTLINE}" {FOG}/>"#), 0.45, lang.pick("fog", "迷雾"));
        }
        if window.hexes().any(|at| view.is_shrouded(at)) {
            flow.key(&format!(r#"<path d="{OUTLINE}" fill="{SHROUD}"/>"#), 0.45, lang.pick("shroud", "黑幕"));
        }
        let (height, label) = ((flow.line + 1) * LINE, lang.pick("Legend", "图例"));
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="legend" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}" role="img" aria-label="{label}" {FONT} font-size="13" fill="currentColor">{}</svg>"#,
            flow.svg
        )
    }
}
