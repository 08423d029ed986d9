//! How terrain and units look, in a terminal and in a picture.

use warcouncil_query::Scene;
use warcouncil_tactics::{SideId, Terrain};

use super::heat::Rgb;
use crate::Lang;

/// The look of a class of terrain. Colours are pale, so that units and figures stand out.
pub struct Ground {
    pub class: &'static str,
    pub letters: &'static str,
    pub colour: Rgb,
    /// An SVG path around the origin, which tells the terrain without its colour.
    pub mark: &'static str,
}

const fn ground(class: &'static str, letters: &'static str, colour: Rgb, mark: &'static str) -> Ground {
    Ground { class, letters, colour, mark }
}

const WAVE: &str = "M-9 0q3-4 6 0t6 0t6 0";
const GROUNDS: [Ground; 17] = [
    ground("flat", "   ", [221, 230, 200], ""),
    ground("forest", " f ", [150, 188, 148], "M-5 7v-3h-5l5-10l5 10h-5M6 6v-3h-4l4-8l4 8h-4"),
    ground("hills", " h ", [214, 198, 152], "M-11 5q6-12 12 0M-1 1q6-9 12 4"),
    ground("mountains", " M ", [178, 168, 158], "M-11 6l7-13l5 9l3-5l7 9z"),
    ground("shallow_water", " ~ ", [186, 220, 232], WAVE),
    ground("reef", "~:~", [170, 214, 214], "M-9-2q3-4 6 0t6 0t6 0M-5 4h1M4 4h1"),
    ground("deep_water", "~~~", [132, 172, 208], "M-9-3q3-4 6 0t6 0t6 0M-9 4q3-4 6 0t6 0t6 0"),
    ground("swamp_water", " s ", [168, 190, 172], "M-9 5h18M-5 5v-7M0 5v-10M5 5v-7"),
    ground("sand", " : ", [240, 226, 184], "M-6 3h1M0-3h1M5 3h1"),
    ground("frozen", " * ", [236, 243, 247], "M0-6v12M-5-3l10 6M-5 3l10-6"),
    ground("cave", " u ", [176, 168, 178], "M-7 5q0-11 7-11t7 11"),
    ground("fungus", " t ", [196, 176, 198], "M-7 0q7-11 14 0zM0 0v6"),
    ground("village", " V ", [238, 216, 190], "M-7 6v-7l7-6l7 6v7z"),
    ground("castle", " C ", [204, 206, 212], "M-8 5v-9h4v3h2v-3h4v3h2v-3h4v9z"),
    ground("keep", " K ", [180, 184, 196], "M-5 7v-8h-2v-6h3v2h2v-2h4v2h2v-2h3v6h-2v8z"),
    ground("unwalkable", " x ", [124, 112, 116], "M-5-5l10 10M5-5l-10 10"),
    ground("impassable", "###", [104, 102, 104], "M-8-3h16M-8 3h16M-3-8v16M3-8v16"),
];

/// The look of a terrain, if its class is one of the usual ones.
pub fn of(terrain: &Terrain) -> Option<&'static Ground> {
    let class = match terrain.class.as_str() {
        _ if terrain.village => "village",
        "grass" | "road" | "rails" => "flat",
        "water" => "shallow_water",
        "swamp" => "swamp_water",
        class => class,
    };
    GROUNDS.iter().find(|ground| ground.class == class)
}

/// The colour of a terrain: its own, such as the one on the game's minimap, or else that of its class.
pub fn colour(terrain: &Terrain) -> Rgb {
    // The game's colours are dark, and are paled so that units and figures stand out.
    let own = terrain.colour.map(|colour| colour.map(|part| part + (255 - part) / 3));
    own.or(of(terrain).map(|ground| ground.colour)).unwrap_or([214, 214, 208])
}

/// How a unit stands to the side that asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Camp {
    Own,
    Ally,
    Enemy,
}

impl Camp {
    pub const ALL: [Self; 3] = [Self::Own, Self::Ally, Self::Enemy];

    pub fn of(scene: &Scene, side: SideId) -> Self {
        match side == scene.view().side() {
            true => Self::Own,
            false if scene.is_enemy(side) => Self::Enemy,
            false => Self::Ally,
        }
    }

    pub fn name(self, lang: Lang) -> &'static str {
        lang.pick(["own", "ally", "enemy"], ["己方", "盟友", "敌方"])[self as usize]
    }

    /// Enemies are nearly black, since any warm colour would be lost on the heat.
    pub fn colour(self) -> Rgb {
        [[0, 94, 184], [0, 132, 112], [44, 30, 46]][self as usize]
    }

    pub fn tint(self) -> Rgb {
        [[200, 225, 250], [200, 238, 228], [255, 170, 150]][self as usize]
    }
}
