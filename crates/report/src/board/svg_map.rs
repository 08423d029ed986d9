//! The map as a picture. It uses attributes and no style sheet, so it looks the same wherever it is put.

use std::collections::HashMap;
use std::fmt::Write;

use warcouncil_query::Scene;
use warcouncil_tactics::{Hex, SideId, Status, Terrain, Unit};

use super::Overlay;
use super::ground::{self, Camp};
use super::heat::{css, ink};
use super::overlay::{Arrow, NumberedAttack, Window};
use super::words::Words;
use crate::{Lang, safe};

/// From the centre of one hex to that of the next column, and of the next row.
const ACROSS: i32 = 45;
const DOWN: i32 = 52;
pub const OUTLINE: &str = "M-30 0l15-26h30l15 26l-15 26h-30z";
const INSET: &str = "M-25 0l12.5-21.7h25l12.5 21.7l-12.5 21.7h-25z";
pub const INK: &str = "#1d232a";
pub const FONT: &str = r#"font-family="system-ui,sans-serif""#;
pub const FOG: &str = r##"fill="#4a5560" fill-opacity=".38""##;
pub const SHROUD: &str = "#2b3036";

/// Pictures from the player's own copy of the game. The default needs none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Art {
    /// The URL to show for a unit, by its [`Unit::image`].
    pub unit_images: HashMap<String, String>,
}

/// The two groups that show an overlay's figures.
pub(super) struct HeatSvg {
    /// The coloured insets, which go under the units.
    pub heat: String,
    /// Their numbers, which go over them.
    pub figures: String,
}

fn centre(at: Hex) -> (i32, i32) {
    (at.x * ACROSS, at.y * DOWN + if at.x % 2 == 0 { DOWN / 2 } else { 0 })
}

/// Opens a group whose origin is the centre of a hex.
fn group(class: &str, at: Hex) -> String {
    let (x, y) = centre(at);
    format!(r#"<g class="{class}" data-x="{}" data-y="{}" transform="translate({x} {y})""#, at.x, at.y)
}

impl Overlay {
    /// The map as an `<svg class="map">`, with these groups from bottom to top: `hexes`, `heat`, `units`, `figures`
    /// and `arrows`. Each `.hex` and `.unit` has `data-x` and `data-y`; a `.unit` has `data-side` and the class `own`,
    /// `ally` or `enemy`. Only hexes and units take the pointer.
    pub fn svg(&self, scene: &Scene, lang: Lang, art: &Art) -> String {
        let (words, window) = (Words { scene, lang }, self.window(scene, 3));
        let HeatSvg { heat, figures } = self.heat(scene, &window);
        terrain_under(words, &window, &[heat, units(words, art, &window), figures, self.arrows_svg(scene)].concat())
    }

    /// The `<g class="arrows">` of [`Self::svg`] alone, for a page that swaps arrows without drawing the map again.
    pub(super) fn arrows_svg(&self, scene: &Scene) -> String {
        let mut svg = String::from(r#"<g class="arrows" pointer-events="none">"#);
        svg.extend(self.marked.filter(|&at| scene.view().unit_at(at).is_none()).map(ring));
        svg.extend(self.arrows.iter().map(|arrow| move_line(scene, arrow)));
        svg.extend(self.arrows.iter().filter_map(|arrow| attack_arrow(scene, arrow)));
        svg + "</g>"
    }

    pub(super) fn heat(&self, scene: &Scene, window: &Window) -> HeatSvg {
        let (mut insets, mut numbers) = (String::new(), String::new());
        for (at, (scale, figure)) in window.hexes().filter_map(|at| Some((at, self.figure(scene, at)?))) {
            let (colour, (x, y)) = (scale.colour(figure), centre(at));
            let (fill, ink) = (css(colour), ink(colour));
            let label = safe::html(&scale.label(figure)).into_owned();
            let _ = write!(
                insets,
                r#"{} data-figure="{label}"><path d="{INSET}" fill="{fill}" stroke="{INK}" stroke-opacity=".35"/>"#,
                group("tile", at)
            );
            if scene.view().unit_at(at).is_some() {
                let _ = write!(
                    numbers,
                    r#"<rect x="{}" y="{}" width="26" height="14" rx="7" fill="{fill}" stroke="{INK}" stroke-width=".7"/><text x="{x}" y="{}" font-size="11" fill="{ink}">{label}</text>"#,
                    x - 13,
                    y + 12,
                    y + 23
                );
            } else {
                if let Some(terrain) = scene.terrain(at) {
                    insets += &mark(scene, terrain, at, ink, r#" transform="translate(0 -11) scale(.75)""#);
                }
                let _ = write!(numbers, r#"<text x="{x}" y="{}" font-size="14" fill="{ink}">{label}</text>"#, y + 10);
            }
            insets += "</g>";
        }
        // Around a unit the ring goes below, where it covers none of the unit's signs.
        insets.extend(self.marked.filter(|&at| scene.view().unit_at(at).is_some()).map(ring));
        HeatSvg {
            heat: format!(r#"<g class="heat" pointer-events="none">{insets}</g>"#),
            figures: format!(r#"<g class="figures" pointer-events="none" font-weight="700">{numbers}</g>"#),
        }
    }
}

/// The `<svg>` with its axes and hexes, and the markup of `layers` on top of them.
pub(super) fn terrain_under(words: Words<'_>, window: &Window, layers: &str) -> String {
    let (left, top) = (window.columns.start() * ACROSS - 58, window.rows.start() * DOWN - 48);
    let (width, height) = (window.columns.end() * ACROSS + 34 - left, window.rows.end() * DOWN + 56 - top);
    let hexes: String = window.hexes().map(|at| hex(words, at)).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="map" viewBox="{left} {top} {width} {height}" width="{width}" height="{height}" role="img" aria-label="{}" {FONT} text-anchor="middle" stroke-linejoin="round" stroke-linecap="round">{}<g class="hexes">{hexes}</g>{layers}</svg>"#,
        safe::html(&words.setting()),
        axes(window)
    )
}

pub(super) fn units(words: Words<'_>, art: &Art, window: &Window) -> String {
    let shown = words.scene.view().units().filter(|unit| window.contains(unit.at));
    format!(r#"<g class="units">{}</g>"#, shown.map(|one| unit(words, art, one)).collect::<String>())
}

fn ring(at: Hex) -> String {
    let (open, outline) = (group("marked", at), format!(r#"path d="{OUTLINE}" fill="none""#));
    format!(r##"{open}><{outline} stroke="#fff" stroke-width="7"/><{outline} stroke="{INK}" stroke-width="4"/></g>"##)
}

fn axes(window: &Window) -> String {
    let (left, top) = (window.columns.start() * ACROSS - 45, window.rows.start() * DOWN - 33);
    let columns = window.columns.clone().map(|x| format!(r#"<text x="{}" y="{top}">{x}</text>"#, x * ACROSS));
    let shift = centre(Hex::new(*window.columns.start(), 0)).1 + 4;
    let rows = window.rows.clone().map(|y| format!(r#"<text x="{left}" y="{}">{y}</text>"#, y * DOWN + shift));
    format!(r##"<g class="axes" font-size="12" fill="#6b7580">{}</g>"##, columns.chain(rows).collect::<String>())
}

fn hex(words: Words<'_>, at: Hex) -> String {
    let scene = words.scene;
    let title = format!("<title>{at} {}</title>", safe::html(&words.terrain(at)));
    let Some(terrain) = scene.terrain(at) else {
        return format!(
            r#"{}>{title}<path d="{OUTLINE}" fill="{SHROUD}" stroke="{SHROUD}"/></g>"#,
            group("hex shroud", at)
        );
    };
    let (colour, fogged) = (ground::colour(terrain), scene.view().is_fogged(at));
    let mut svg = group(if fogged { "hex fog" } else { "hex" }, at);
    let _ = write!(svg, r##">{title}<path d="{OUTLINE}" fill="{}" stroke="#fff" stroke-opacity=".6"/>"##, css(colour));
    svg += &mark(scene, terrain, at, ink(colour), "");
    if fogged {
        let _ = write!(svg, r#"<path d="{OUTLINE}" {FOG}/>"#);
    }
    svg + "</g>"
}

/// The sign of a terrain. A village is filled with the colour of its owner's camp.
fn mark(scene: &Scene, terrain: &Terrain, at: Hex, ink: &str, placement: &str) -> String {
    let Some(path) = ground::of(terrain).map(|ground| ground.mark).filter(|path| !path.is_empty()) else {
        return String::new();
    };
    let (fill, opacity) = match scene.view().village_owner(at) {
        Some(owner) => (css(Camp::of(scene, owner).colour()), ".9"),
        None if terrain.village => ("#fff".into(), ".9"),
        None => ("none".into(), ".45"),
    };
    format!(
        r#"<path d="{path}" fill="{fill}" stroke="{ink}" stroke-opacity="{opacity}" stroke-width="1.4"{placement}/>"#
    )
}

/// Each camp has its own shape, so that colour is not needed to tell them apart.
fn shape(camp: Camp) -> &'static str {
    match camp {
        Camp::Own => r#"circle r="15""#,
        Camp::Ally => r#"rect x="-13.5" y="-13.5" width="27" height="27" rx="4""#,
        Camp::Enemy => r#"path d="M0-19l19 19l-19 19l-19-19z""#,
    }
}

pub fn token(camp: Camp) -> String {
    format!(r##"<{} fill="{}" stroke="#fff" stroke-width="2"/>"##, shape(camp), css(camp.colour()))
}

/// The larger, paler token that a unit's picture stands on.
fn large_token(camp: Camp) -> String {
    let (shape, fill, edge) = (shape(camp), css(camp.tint()), css(camp.colour()));
    format!(r#"<{shape} transform="scale(1.35)" fill="{fill}" stroke="{edge}" stroke-width="2.6"/>"#)
}

/// A bar, around the origin, that is filled by `share`.
pub fn health_bar(share: f64) -> String {
    let filled = (26.0 * share).clamp(1.0, 26.0);
    format!(
        r##"<rect x="-14" y="-3" width="28" height="6" rx="1.5" fill="{INK}"/><rect class="health" x="-13" y="-2" width="{filled:.1}" height="4" rx="1" fill="#8fe3b0"/>"##
    )
}

/// A side's number. It is square, unlike the number of an attack.
pub fn side_badge(side: SideId, camp: Camp) -> String {
    format!(
        r##"<rect x="-6" y="-6" width="12" height="12" rx="2" fill="{}" stroke="#fff"/><text y="3.3" text-anchor="middle" font-size="9" font-weight="700" fill="#fff">{side}</text>"##,
        css(camp.colour())
    )
}

pub fn crown() -> String {
    format!(
        r##"<path class="crown" d="M-6 4v-9l3.5 4l2.5-5l2.5 5l3.5-4v9z" fill="#ffd23f" stroke="{INK}" stroke-width=".8"/>"##
    )
}

fn unit(words: Words<'_>, art: &Art, unit: &Unit) -> String {
    let camp = Camp::of(words.scene, unit.side);
    let open = group(&format!("unit {}", camp.name(Lang::En)), unit.at);
    let title = [words.name(unit.at), words.side(unit.side), words.health(unit.at)].join(words.lang.pick(", ", "，"));
    let opacity = if unit.is(Status::Petrified) { r#" opacity=".55""# } else { "" };
    let figure = match art.unit_images.get(&unit.image) {
        Some(url) => format!(
            r#"{}<image href="{}" x="-29" y="-32" width="58" height="58" pointer-events="none"/>"#,
            large_token(camp),
            safe::html(url)
        ),
        None => format!(
            r##"{}<text y="4.5" font-size="12.5" font-weight="700" fill="#fff">{}</text>"##,
            token(camp),
            safe::html(&monogram(&words.short_name(unit.at)))
        ),
    };
    let health = health_bar(f64::from(unit.hp) / f64::from(unit.max_hp));
    let signs = [
        Some(("0 -21", health)),
        Some(("20 -9", side_badge(unit.side, camp))),
        unit.leader.then(|| ("-20 -9", crown())),
    ];
    let signs = signs.into_iter().flatten().map(|(at, sign)| format!(r#"<g transform="translate({at})">{sign}</g>"#));
    let (side, title, signs) = (unit.side, safe::html(&title), signs.collect::<String>());
    format!(r#"{open} data-side="{side}"{opacity}><title>{title}</title>{figure}{signs}</g>"#)
}

/// Two letters for a unit without a picture: initials, or the start of a single word.
fn monogram(name: &str) -> String {
    let initials: String = name.split_whitespace().filter_map(|word| word.chars().next()).take(2).collect();
    if initials.chars().count() == 2 { initials } else { name.chars().take(2).collect() }
}

fn camp_colour(scene: &Scene, unit: Hex) -> String {
    scene.view().unit_at(unit).map_or(INK.into(), |unit| css(Camp::of(scene, unit.side).colour()))
}

/// Opens a group at `from` whose x axis points at `to`, and gives the distance.
fn along(class: &str, from: Hex, to: Hex) -> (String, f64) {
    let ((x, y), (to_x, to_y)) = (centre(from), centre(to));
    let (dx, dy) = (f64::from(to_x - x), f64::from(to_y - y));
    (
        format!(r#"<g class="{class}" transform="translate({x} {y}) rotate({:.1})">"#, dy.atan2(dx).to_degrees()),
        dx.hypot(dy),
    )
}

/// A dashed line from where a unit is to where it would stand.
fn move_line(scene: &Scene, arrow: &Arrow) -> String {
    if arrow.unit == arrow.to {
        return String::new();
    }
    let ((open, length), colour) = (along("way", arrow.unit, arrow.to), camp_colour(scene, arrow.unit));
    let line = format!(r#"d="M17 0H{length:.0}" fill="none""#);
    format!(
        r##"{open}<path {line} stroke="#fff" stroke-width="5"/><path {line} stroke="{colour}" stroke-width="2.5" stroke-dasharray="5 6"/><circle cx="{length:.0}" r="5" fill="{colour}" stroke="#fff" stroke-width="1.5"/></g>"##
    )
}

/// A numbered arrow from an attacker's hex to its target.
fn attack_arrow(scene: &Scene, arrow: &Arrow) -> Option<String> {
    let NumberedAttack { number, target } = arrow.attack?;
    let ((open, _), colour) = (along("attack", arrow.to, target), camp_colour(scene, arrow.unit));
    // On the attacker's own hex the number moves forward, so that it does not cover the unit.
    let share = if scene.view().unit_at(arrow.to).is_some() { 0.33 } else { 0.0 };
    let ((x, y), (target_x, target_y)) = (centre(arrow.to), centre(target));
    let (x, y) = (f64::from(x) + f64::from(target_x - x) * share, f64::from(y) + f64::from(target_y - y) * share);
    Some(format!(
        r##"{open}<path d="M{} -4H25V-10L40 0L25 10V4H{0}z" fill="#fff" stroke="{colour}" stroke-width="2"/></g><g class="order" transform="translate({x:.0} {y:.0})"><circle r="11" fill="#fff" stroke="{colour}" stroke-width="2.5"/><text y="5" font-size="14" font-weight="700" fill="{INK}">{number}</text></g>"##,
        (share * 52.0) as i32
    ))
}
