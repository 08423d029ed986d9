//! A sweep over two paths, as a grid of coloured cells.

use warcouncil_economy::{Goal, Number, Rules, Tick};
use warcouncil_planner::Outcome;
use warcouncil_planner::analysis::{Sweep, Variant};

use super::Picture;
use super::axis::{self, short};
use super::canvas::{Anchor, Area, Canvas, width_of};
use crate::plan::words::{Words, grouped};
use crate::tr;

/// From pale to dark blue: the order shows in lightness alone.
const RAMP: [[f64; 2]; 3] = [[236.0, 8.0], [244.0, 62.0], [251.0, 125.0]];
const CHANGE_STYLE: &str = r##"class="change" stroke="#e69f00" stroke-width="4" stroke-linecap="round""##;

pub(super) fn draw(title: String, sweep: &Sweep, words: Words<'_>, mut canvas: Canvas) -> Option<Picture> {
    let [down, across] = &sweep.variations[..] else { return None };
    let (rows, columns) = (down.values.len(), across.values.len());
    let range = axis::extent(sweep.variants.iter().filter_map(|one| Some(one.answer.objective?.to_f64())));
    let top = legend(&mut canvas, range, words) + 36.0;
    let area = Area { left: 68.0, top, width: canvas.width - 96.0, height: (rows as f64 * 28.0).min(420.0) };
    let (width, height) = (area.width / columns as f64, area.height / rows as f64);
    let cell = |index: usize| {
        let (left, top) = (area.left + (index % columns) as f64 * width, area.top + (index / columns) as f64 * height);
        Area { left, top, width, height }
    };
    for (index, variant) in sweep.variants.iter().enumerate() {
        draw_cell(&mut canvas, words, cell(index), variant, range, &note(words, sweep, variant));
    }
    for (index, variant) in sweep.variants.iter().enumerate() {
        let it = cell(index);
        for &earlier in &variant.changes_from {
            let is_above = earlier + columns == index;
            let end = if is_above { (it.right(), it.top) } else { (it.left, it.bottom()) };
            canvas.line(&[(it.left, it.top), end], CHANGE_STYLE);
        }
    }
    for (row, value) in down.values.iter().enumerate().step_by((16.0 / height).ceil() as usize) {
        let label = label(words, value.to_f64(), Rules::is_time(&down.path));
        canvas.text((area.left - 8.0, cell(row * columns).top + height / 2.0), Anchor::End, &label);
    }
    for (column, value) in across.values.iter().enumerate().step_by((60.0 / width).ceil() as usize) {
        let label = label(words, value.to_f64(), Rules::is_time(&across.path));
        canvas.text((cell(column).left + width / 2.0, area.bottom() + 13.0), Anchor::Middle, &label);
    }
    canvas.text((4.0, area.top - 12.0), Anchor::Start, &format!("↓ {}", down.path));
    canvas.text((area.left + area.width / 2.0, area.bottom() + 32.0), Anchor::Middle, &across.path);
    Some(canvas.finish(title, area.bottom() + axis::DEPTH))
}

fn label(words: Words<'_>, value: f64, is_time: bool) -> String {
    if is_time { words.short_time(Tick(value as u32)) } else { short(value) }
}

fn has_reach_goal(words: Words<'_>) -> bool {
    matches!(words.game.goal(), Goal::Reach { .. })
}

fn draw_cell(
    canvas: &mut Canvas,
    words: Words<'_>,
    cell: Area,
    variant: &Variant,
    (low, high): (f64, f64),
    note: &str,
) {
    let centre = (cell.left + cell.width / 2.0, cell.top + cell.height / 2.0);
    let Some(value) = variant.answer.objective.map(|objective| objective.to_f64()) else {
        return canvas.rectangle(cell, r#"fill="none" stroke="currentColor" stroke-opacity=".15""#, note);
    };
    let shade = if high > low { (value - low) / (high - low) } else { 0.0 };
    canvas.rectangle(cell, &fill(shade), note);
    let label = label(words, value, has_reach_goal(words))
        + if matches!(variant.outcome, Ok(Outcome::Optimal(_))) { "" } else { "?" };
    if width_of(&label) < cell.width && cell.height >= 14.0 {
        canvas.coloured_text(centre, Anchor::Middle, if shade > 0.55 { "#fff" } else { "#000" }, &label);
    }
}

/// Draws the legend at the top, and returns the middle of its last line.
fn legend(canvas: &mut Canvas, (low, high): (f64, f64), words: Words<'_>) -> f64 {
    const STEPS: u8 = 8;
    canvas.text((112.0, 12.0), Anchor::End, &label(words, low, has_reach_goal(words)));
    for step in 0..STEPS {
        let swatch = Area { left: 118.0 + f64::from(step) * 14.0, top: 5.0, width: 14.0, height: 14.0 };
        canvas.rectangle(swatch, &fill(f64::from(step) / f64::from(STEPS - 1)), "");
    }
    canvas.text((236.0, 12.0), Anchor::Start, &label(words, high, has_reach_goal(words)));
    let key = tr!(
        words.lang,
        "the strategy changes;  ? not proved;  blank: none found",
        "策略变化；？未经证明；空白：未找到方案"
    );
    let (x, y) = if 330.0 + width_of(&key) < canvas.width { (320.0, 12.0) } else { (6.0, 34.0) };
    canvas.line(&[(x, y - 6.0), (x, y + 6.0)], CHANGE_STYLE);
    canvas.text((x + 10.0, y), Anchor::Start, &key);
    y
}

fn fill(shade: f64) -> String {
    let [red, green, blue] = RAMP.map(|[pale, dark]| (pale + (dark - pale) * shade).round() as u8);
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}" shape-rendering="crispEdges""##)
}

/// `goal.by = 120h → 24`
pub(super) fn note(words: Words<'_>, sweep: &Sweep, variant: &Variant) -> String {
    let exact = |value: Number, is_time| if is_time { label(words, value.to_f64(), true) } else { grouped(value) };
    let values = sweep.variations.iter().zip(&variant.values);
    let values = values.map(|(one, &value)| format!("{} = {}", one.path, exact(value, Rules::is_time(&one.path))));
    let objective =
        variant.answer.objective.map_or("-".to_owned(), |objective| exact(objective, has_reach_goal(words)));
    format!("{} → {objective}", values.collect::<Vec<_>>().join(", "))
}
