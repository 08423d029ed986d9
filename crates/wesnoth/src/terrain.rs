//! Terrain types, and how their aliases turn a unit's tables into costs and defence.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warcouncil_tactics::{Board, Footing, Note, Terrain, Topic};
use warcouncil_wml::Node;

use crate::values::{Values, list, shown};
use crate::{GameData, Map};

/// A unit's numbers by the id of a basic terrain, or by damage type.
pub(crate) type Table = BTreeMap<Box<str>, i32>;

const MOVEMENT: &str = "mvt_alias";
const DEFENCE: &str = "def_alias";
/// The entries of an alias list that are read. The game's longest has a handful.
const MAX_ALIASES: usize = 1000;
/// The most aliases inside one another.
const MAX_ALIAS_DEPTH: usize = 100;

/// Basic terrains, from the one that most marks the look of a mixed hex.
const CLASSES: &[&str] = &[
    "impassable",
    "village",
    "castle",
    "mountains",
    "forest",
    "fungus",
    "hills",
    "swamp_water",
    "reef",
    "frozen",
    "sand",
    "rails",
    "cave",
    "flat",
    "shallow_water",
    "deep_water",
    "unwalkable",
];

/// The `[terrain_type]`s by code.
#[derive(Debug, Default)]
pub(crate) struct TerrainTypes(FxHashMap<String, Node>);

/// The types that make up one code: a base, and perhaps an overlay.
#[derive(Clone, Copy)]
struct Layers<'a> {
    base: &'a Node,
    overlay: Option<&'a Node>,
    /// False if the code has an overlay that is not known, and so is left out.
    is_complete: bool,
}

impl TerrainTypes {
    /// The first definition of a code stands.
    pub(crate) fn add(&mut self, terrain: Node) {
        self.0.entry(terrain.text("string").trim().to_owned()).or_insert(terrain);
    }

    /// The layers of a code, if its base is known.
    fn layers(&self, code: &str) -> Option<Layers<'_>> {
        if let Some(base) = self.0.get(code) {
            return Some(Layers { base, overlay: None, is_complete: true });
        }
        let (base, overlay) = code.split_at(code.find('^')?);
        let overlay = self.0.get(overlay);
        Some(Layers { base: self.0.get(base)?, overlay, is_complete: overlay.is_some() })
    }

    pub(crate) fn knows(&self, code: &str) -> bool {
        self.layers(code).is_some_and(|layers| layers.is_complete)
    }
}

impl<'a> Layers<'a> {
    fn iter(self) -> impl Iterator<Item = &'a Node> {
        [self.base].into_iter().chain(self.overlay)
    }

    /// The alias list for movement or defence. The base's entries are spliced into the overlay's, not grouped.
    fn aliases(self, key: &str) -> Vec<&'a str> {
        let own = |layer: &'a Node| -> Vec<_> {
            list(layer.filled(key).or(layer.filled("aliasof")).unwrap_or(layer.text("string")))
                .take(MAX_ALIASES)
                .collect()
        };
        let Some(mut aliases) = self.overlay.map(own) else { return own(self.base) };
        if let Some(at) = aliases.iter().position(|&entry| entry == "_bas") {
            let sign = aliases[..at].iter().copied().rfind(|entry| matches!(*entry, "+" | "-")).unwrap_or("+");
            aliases.splice(at..=at, own(self.base).into_iter().chain([sign]));
        }
        aliases
    }
}

enum Step {
    /// Look the id up in the unit's table.
    Basic(String),
    /// Combine earlier steps; `true` keeps the worse value.
    Mix(Vec<(bool, usize)>),
}

/// The aliases of a board's terrains as a list of steps, each of which uses only earlier ones.
#[derive(Default)]
struct Aliases {
    steps: Vec<Step>,
    by_code: FxHashMap<String, usize>,
    /// The step of each of the board's terrains.
    of_terrain: Vec<usize>,
}

impl Aliases {
    fn new(types: &TerrainTypes, terrains: &[Terrain], key: &str) -> Self {
        // Step 0 has no value: it stands for unknown codes and for aliases that run in a circle.
        let mut aliases = Self { steps: vec![Step::Mix(Vec::new())], ..Self::default() };
        for terrain in terrains {
            let step = match types.layers(&terrain.code) {
                Some(_) => aliases.step(types, &terrain.code, key, 0),
                None => aliases.push(Step::Basic(terrain.class.clone())),
            };
            aliases.of_terrain.push(step);
        }
        aliases
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn step(&mut self, types: &TerrainTypes, code: &str, key: &str, depth: usize) -> usize {
        if let Some(&step) = self.by_code.get(code) {
            return step;
        }
        if depth >= MAX_ALIAS_DEPTH {
            return 0;
        }
        let Some(layers) = types.layers(code) else { return 0 };
        self.by_code.insert(code.to_owned(), 0);
        let entries = layers.aliases(key);
        let step = if entries == [code] {
            Step::Basic(layers.base.text("id").to_owned())
        } else {
            let (mut worse, mut parts) = (false, Vec::new());
            for entry in entries {
                match entry {
                    "+" | "-" => worse = entry == "-",
                    alias => parts.push((worse, self.step(types, alias, key, depth + 1))),
                }
            }
            Step::Mix(parts)
        };
        let step = self.push(step);
        self.by_code.insert(code.to_owned(), step);
        step
    }

    /// The value of each terrain, where lower is better and `worst` stands for none.
    fn evaluate(&self, worst: i32, basic: impl Fn(&str) -> Option<i32>) -> impl Iterator<Item = i32> {
        let mut values: Vec<i32> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            values.push(match step {
                Step::Basic(id) => basic(id).map_or(worst, |value| value.min(worst)),
                Step::Mix(parts) => parts.split_first().map_or(worst, |(&(_, first), rest)| {
                    let pick = |so_far: i32, &(worse, part): &(bool, usize)| {
                        if worse { so_far.max(values[part]) } else { so_far.min(values[part]) }
                    };
                    rest.iter().fold(values[first], pick)
                }),
            });
        }
        self.of_terrain.iter().map(move |&step| values[step])
    }
}

/// The tables that decide a unit's footing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TerrainTables {
    pub(crate) costs: Table,
    pub(crate) vision_costs: Table,
    /// A negative entry is also a cap on mixed terrain.
    pub(crate) chance_to_be_hit: Table,
}

/// Works out footing on one board, once for each distinct set of tables.
pub(crate) struct Footings {
    movement: Aliases,
    defence: Aliases,
    known: FxHashMap<TerrainTables, Arc<[Footing]>>,
}

impl Footings {
    pub(crate) fn new(types: &TerrainTypes, board: &Board) -> Self {
        let aliases = |key| Aliases::new(types, &board.terrains, key);
        Self { movement: aliases(MOVEMENT), defence: aliases(DEFENCE), known: FxHashMap::default() }
    }

    /// `working` hears the number of terrains, if they have to be worked out.
    pub(crate) fn of(&mut self, tables: &TerrainTables, working: impl FnOnce(usize)) -> Arc<[Footing]> {
        if let Some(footing) = self.known.get(tables) {
            return Arc::clone(footing);
        }
        working(self.movement.steps.len());
        let costs = self.movement.evaluate(99, |id| tables.costs.get(id).copied());
        let vision = self.movement.evaluate(99, |id| tables.vision_costs.get(id).or(tables.costs.get(id)).copied());
        let chance_to_be_hit =
            self.defence.evaluate(100, |id| tables.chance_to_be_hit.get(id).map(|value| value.saturating_abs()));
        // Caps stay negative here, so that `+`, which keeps the lower number, keeps the stricter cap.
        let caps = self.defence.evaluate(0, |id| tables.chance_to_be_hit.get(id).copied());
        let footing: Arc<[Footing]> = (costs.zip(vision).zip(chance_to_be_hit.zip(caps)))
            .map(|((cost, vision), (chance_to_be_hit, cap))| {
                let mut footing = Footing::new(cost.max(1) as u8, (100 - chance_to_be_hit.max(-cap.max(-100))) as u8);
                footing.vision_cost = vision.max(1) as u8;
                footing
            })
            .collect();
        self.known.insert(tables.clone(), Arc::clone(&footing));
        footing
    }
}

impl GameData {
    /// The board of a map. A code that the data lacks gets a note, and so a warning on the answers that it may change:
    /// an unknown overlay is left out, and an unknown base is impassable.
    #[must_use]
    pub fn board(&self, map: &Map) -> Board {
        Board::new(map.width, map.height, map.codes.iter().map(|code| self.terrain(code)).collect(), map.cells.clone())
    }

    fn terrain(&self, code: &str) -> Terrain {
        let mut terrain = Terrain::new(code);
        terrain.class = "impassable".into();
        if !self.terrains.knows(code) {
            terrain.notes.push(Note::new(Topic::Anything, "[terrain_type]", format!("string={code}")));
        }
        if let Some(layers) = self.terrains.layers(code) {
            let numbers = |key| layers.iter().map(move |layer| layer.int(key).or(layer.int("light")).unwrap_or(0));
            terrain.village = layers.iter().any(|layer| layer.flag("gives_income") == Some(true));
            terrain.castle = layers.iter().any(|layer| layer.flag("recruit_onto") == Some(true));
            terrain.keep = layers.iter().any(|layer| layer.flag("recruit_from") == Some(true));
            let healing = |layer: &Node| layer.int("heals").or(layer.flag("heals").map(|heals| 8 * i32::from(heals)));
            terrain.heals = layers.iter().filter_map(healing).max().unwrap_or(0);
            terrain.light = numbers("light").fold(0, i32::saturating_add);
            terrain.light_limit =
                if terrain.light < 0 { numbers("min_light").min() } else { numbers("max_light").max() };
            terrain.class = if terrain.village { "village" } else { self.class(layers) }.to_owned();
            terrain.name = name(layers).unwrap_or(terrain.name);
        }
        terrain.colour = self.minimap_colour(&terrain.class);
        terrain
    }

    fn class<'a>(&'a self, layers: Layers<'a>) -> &'a str {
        let basics = layers.aliases(DEFENCE).into_iter().filter_map(|code| self.terrains.0.get(code));
        let ids = basics.map(|basic| basic.text("id"));
        ids.min_by_key(|id| CLASSES.iter().position(|class| class == id).unwrap_or(CLASSES.len())).unwrap_or("flat")
    }
}

/// Both names where both layers count, as in `Hills / Forest`.
fn name(layers: Layers<'_>) -> Option<String> {
    let base = layers.base.filled("name").map(shown);
    let Some(overlay) = layers.overlay.filter(|overlay| overlay.text("aliasof") != "_bas") else { return base };
    match (base, overlay.filled("name").map(shown)) {
        (Some(base), Some(top)) if overlay.text("aliasof").contains("_bas") && base != top => {
            Some(format!("{base} / {top}"))
        }
        (base, top) => top.or(base),
    }
}

/// Whether a code matches a list such as `!,W*^*,*^V*`. The first entry that fits decides, and each `!` inverts.
pub(crate) fn matches(patterns: &str, code: &str) -> bool {
    let fits = |pattern: &str, layer: &str| {
        pattern.split_once('*').map_or(pattern == layer, |(start, _)| layer.starts_with(start))
    };
    let (base, overlay) = code.split_once('^').unwrap_or((code, ""));
    let mut verdict = true;
    for pattern in list(patterns) {
        let (base_pattern, overlay_pattern) = pattern.split_once('^').unwrap_or((pattern, ""));
        if pattern == "!" {
            verdict = !verdict;
        } else if pattern == "*" || fits(base_pattern, base) && fits(overlay_pattern, overlay) {
            return verdict;
        }
    }
    !verdict
}
