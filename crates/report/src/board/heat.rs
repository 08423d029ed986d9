//! Colour scales. Each darkens step by step and none sets red against green, so colour-blind readers can follow them.

use super::overlay::Figure;
use super::svg_map::INK;
use crate::Lang;

pub type Rgb = [u8; 3];

const WARM: [Rgb; 6] = [[255, 246, 191], [254, 217, 118], [253, 164, 72], [232, 96, 44], [179, 32, 48], [98, 14, 60]];
const COOL: [Rgb; 6] =
    [[226, 240, 252], [178, 214, 240], [120, 178, 224], [58, 132, 196], [26, 90, 160], [10, 48, 107]];

/// What the figures on a map mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Threat,
    Support,
    Balance,
    Death,
    Moves,
}

/// The values from `from` up to the next step's.
pub struct Step {
    pub from: f64,
    pub colour: Rgb,
    pub label: &'static str,
}

impl Scale {
    pub fn title(self, lang: Lang) -> &'static str {
        match self {
            Self::Threat => lang.pick("threat", "威胁"),
            Self::Support => lang.pick("support", "支援"),
            Self::Balance => lang.pick("support minus threat", "支援减威胁"),
            Self::Death => lang.pick("chance of death, %", "阵亡概率（%）"),
            Self::Moves => lang.pick("moves left", "剩余移动力"),
        }
    }

    pub fn steps(self) -> impl Iterator<Item = Step> {
        let power = [(0.0, "<10"), (10.0, "10+"), (20.0, "20+"), (35.0, "35+"), (55.0, "55+"), (80.0, "80+")];
        let (bounds, colours) = match self {
            Self::Threat => (power, WARM),
            Self::Support => (power, COOL),
            Self::Balance => (
                [(f64::MIN, "<-30"), (-30.0, "-30+"), (-10.0, "-10+"), (0.0, "0+"), (10.0, "10+"), (30.0, "30+")],
                [WARM[4], WARM[2], WARM[0], COOL[0], COOL[2], COOL[4]],
            ),
            Self::Death => (
                [(0.0, "0"), (f64::MIN_POSITIVE, "<5"), (0.05, "5+"), (0.2, "20+"), (0.5, "50+"), (0.8, "80+")],
                [COOL[1], WARM[0], WARM[1], WARM[2], WARM[4], WARM[5]],
            ),
            Self::Moves => ([(0.0, "0"), (1.0, "1"), (2.0, "2"), (3.0, "3"), (4.0, "4"), (5.0, "5+")], COOL),
        };
        bounds.into_iter().zip(colours).map(|((from, label), colour)| Step { from, colour, label })
    }

    pub fn colour(self, figure: Figure) -> Rgb {
        // A hex that is not proved safe must not look safe.
        let value = if figure.open { figure.value.max(f64::MIN_POSITIVE) } else { figure.value };
        self.steps().take_while(|step| step.from <= value).last().map_or(WARM[0], |step| step.colour)
    }

    /// The figure in at most three characters. Nothing but nil shows as 0, and nothing but certainty as 100.
    pub fn label(self, Figure { value, open }: Figure) -> String {
        let value = if self == Self::Death { value * 100.0 } else { value };
        match value {
            _ if open => format!("{:.0}+", value.floor().min(99.0)),
            _ if value > 0.0 && value < 1.0 && self != Self::Balance => "<1".into(),
            99.5..99.999_999_999_9 if self == Self::Death => ">99".into(),
            999.5.. => "1k+".into(),
            ..-99.5 => "-99".into(),
            _ => (value.round() as i32).to_string(),
        }
    }
}

/// Whether text on this colour should be white.
pub fn is_dark([red, green, blue]: Rgb) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 135_000
}

/// The colour for text and signs on this one.
pub fn ink(colour: Rgb) -> &'static str {
    if is_dark(colour) { "#fff" } else { INK }
}

pub fn css([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_claim_no_more_than_is_known() {
        let label = |value, open| Scale::Death.label(Figure { value, open });
        assert_eq!(
            [label(0.0, false), label(1e-9, false), label(0.998, false), label(1.0, false)],
            ["0", "<1", ">99", "100"]
        );
        assert_eq!(label(0.0, true), "0+");
        let colour = |open| Scale::Death.colour(Figure { value: 0.0, open });
        assert_ne!(colour(true), colour(false));
    }
}
