//! SVG shapes. All text is escaped here.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Picture;
use crate::safe;

/// Okabe and Ito's palette, which readers with any common colour blindness can tell apart, less its yellow and black.
pub(super) const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// About the width of a Latin character.
const CHARACTER: f64 = 7.2;

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }
}

pub(super) struct Canvas {
    pub width: f64,
    markup: String,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self { width, markup: String::new() }
    }

    /// Text in the page's colour, centred on `y`.
    pub fn text(&mut self, (x, y): (f64, f64), anchor: Anchor, text: &str) {
        self.coloured_text((x, y), anchor, "currentColor", text);
    }

    pub fn coloured_text(&mut self, (x, y): (f64, f64), anchor: Anchor, colour: &str, text: &str) {
        let (anchor, y, text) = (["start", "middle", "end"][anchor as usize], y + 4.5, safe::html(text));
        let _ = write!(
            self.markup,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}" pointer-events="none">{text}</text>"#
        );
    }

    /// A faint line of the grid.
    pub fn rule(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.line(&[from, to], r#"stroke="currentColor" stroke-opacity=".15""#);
    }

    /// A line through `points`, with these SVG attributes.
    pub fn line(&mut self, points: &[(f64, f64)], style: &str) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let _ = write!(self.markup, r#"<polyline points="{}" fill="none" {style}/>"#, points.join(" "));
    }

    /// A rectangle that shows `note` when pointed at.
    pub fn rectangle(&mut self, Area { left, top, width, height }: Area, style: &str, note: &str) {
        let place = format!(r#"x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}""#);
        let _ = write!(self.markup, "<rect {place} {style}><title>{}</title></rect>", safe::html(note));
    }

    /// A dot that shows `note` when pointed at.
    pub fn dot(&mut self, (x, y): (f64, f64), radius: f64, style: &str, note: &str) {
        let place = format!(r#"cx="{x:.1}" cy="{y:.1}" r="{radius}""#);
        let _ = write!(self.markup, "<circle {place} {style}><title>{}</title></circle>", safe::html(note));
    }

    pub fn finish(self, title: String, height: f64) -> Picture {
        let size = format!(r#"viewBox="0 0 {0} {height:.0}" width="{0}" height="{height:.0}""#, self.width);
        let about = format!(r#"role="img" aria-label="{}" font-size="13""#, safe::html(&title));
        Picture {
            title,
            svg: format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {about}>{}</svg>"#, self.markup),
        }
    }
}

/// About how wide `text` is drawn.
pub(super) fn width_of(text: &str) -> f64 {
    text.width() as f64 * CHARACTER
}

/// `text`, cut short if it is wider than `width`.
pub(super) fn fitted(text: &str, width: f64) -> String {
    if width_of(text) <= width {
        return text.to_owned();
    }
    let mut left = width / CHARACTER - 1.0;
    let fits = |character: &char| {
        left -= character.width().unwrap_or(0) as f64;
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
