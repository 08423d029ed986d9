//! What never changes while questions are asked: the setup, and tables derived from it.

use std::sync::{Arc, OnceLock};

use crate::facts::{Names, UnitFacts, tests_neighbours};
use crate::forms::{FormId, Forms};
use crate::grid::{Cell, Grid, NO_TERRAIN};
use crate::{Hex, Setup, SideId, Terrain, Unit};

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub setup: Arc<Setup>,
    pub grid: Grid,
    /// The terrain of each cell.
    pub terrain: Arc<[u16]>,
    /// The cells of all villages, in order.
    pub villages: Vec<Cell>,
    /// By form.
    facts: Vec<Arc<UnitFacts>>,
    /// The forms beyond the setup's units. Only the tables of a [`State`](crate::State) have any.
    pub forms: Forms,
    /// These tables with every form that play can bring about.
    pub for_play: OnceLock<Arc<Tables>>,
    pub names: Names,
    /// Whether any unit makes its neighbours skirmishers.
    pub shared_skirmish: bool,
    /// Whether any unit lets its neighbours teleport.
    pub shared_teleport: bool,
    /// Whether the condition of one of those abilities, or of a tunnel, tests a unit's neighbours.
    pub shared_movement_tests_neighbours: bool,
    /// Whether any unit makes its neighbours illuminate.
    pub shared_light: bool,
    /// Whether any rule of combat depends on hit points.
    pub has_thresholds: bool,
    /// Whether any terrain has a note.
    pub noted_terrain: bool,
    /// The entrances and the exits of each of the setup's tunnels, sorted.
    pub tunnel_ends: Vec<[Vec<Cell>; 2]>,
    /// For each side, a bit for each of its enemies.
    enemies: Vec<u64>,
    /// For each cell, 1 + the index of its time area, or 0. Empty if there are no areas.
    areas: Vec<u32>,
}

impl Tables {
    /// The setup must have been checked.
    pub fn new(setup: Setup) -> Self {
        let grid = Grid::new(&setup.board);
        let mut terrain = vec![NO_TERRAIN; grid.len()];
        for (cell, id) in grid.cells().zip(&setup.board.cells) {
            terrain[cell as usize] = id.0;
        }
        let mut areas = vec![0; if setup.time_areas.is_empty() { 0 } else { grid.len() }];
        for (number, area) in (1..).zip(&setup.time_areas) {
            for cell in area.hexes.iter().filter_map(|&hex| grid.cell(hex)) {
                areas[cell as usize] = number;
            }
        }
        let cells = |hexes: &Vec<Hex>| {
            let mut cells: Vec<Cell> = hexes.iter().filter_map(|&hex| grid.cell(hex)).collect();
            cells.sort_unstable();
            cells
        };
        let is_village = |&cell: &Cell| setup.board.terrains[usize::from(terrain[cell as usize])].village;
        let villages = grid.cells().filter(is_village).collect();
        let setup = Arc::new(setup);
        let mut tables = Self {
            tunnel_ends: setup.tunnels.iter().map(|tunnel| [&tunnel.from, &tunnel.to].map(cells)).collect(),
            grid,
            villages,
            terrain: terrain.into(),
            shared_skirmish: false,
            shared_teleport: false,
            shared_movement_tests_neighbours: setup.tunnels.iter().any(|tunnel| tests_neighbours(&tunnel.condition)),
            shared_light: false,
            has_thresholds: false,
            noted_terrain: setup.board.terrains.iter().any(|terrain| !terrain.notes.is_empty()),
            facts: Vec::with_capacity(setup.units.len()),
            forms: Forms::default(),
            for_play: OnceLock::new(),
            names: Names::default(),
            enemies: enemy_masks(&setup),
            areas,
            setup: setup.clone(),
        };
        for unit in &setup.units {
            tables.add_facts(unit);
        }
        tables
    }

    /// Works out the facts of the next form.
    pub fn add_facts(&mut self, unit: &Unit) -> FormId {
        let facts = UnitFacts::new(unit, &mut self.names);
        self.shared_skirmish |= facts.shares_skirmish;
        self.shared_teleport |= facts.shares_teleport;
        self.shared_movement_tests_neighbours |= facts.shares_movement() && facts.movement_tests_neighbours;
        self.shared_light |= facts.shares_light;
        self.has_thresholds |= facts.has_thresholds();
        self.facts.push(Arc::new(facts));
        self.facts.len() as FormId - 1
    }

    #[inline]
    pub fn unit(&self, form: FormId) -> &Unit {
        let units = &self.setup.units;
        units.get(form as usize).unwrap_or_else(|| &self.forms.added[form as usize - units.len()])
    }

    #[inline]
    pub fn facts(&self, form: FormId) -> &UnitFacts {
        &self.facts[form as usize]
    }

    pub fn enemies_of(&self, side: SideId) -> u64 {
        self.enemies[side.index()]
    }

    pub fn are_enemies(&self, a: SideId, b: SideId) -> bool {
        self.enemies_of(a) >> b.index() & 1 == 1
    }

    pub fn sides(&self) -> impl Iterator<Item = SideId> + use<> {
        (1..=self.setup.sides.len() as u8).map(SideId)
    }

    pub fn terrain_at(&self, cell: Cell) -> Option<&Terrain> {
        self.setup.board.terrains.get(usize::from(self.terrain[cell as usize]))
    }

    pub fn is_village(&self, cell: Cell) -> bool {
        self.terrain_at(cell).is_some_and(|terrain| terrain.village)
    }

    /// Whether a unit on this cell closes a tunnel to its friends.
    pub fn is_narrow_end(&self, cell: Cell) -> bool {
        self.setup.tunnels.iter().zip(&self.tunnel_ends).any(|(tunnel, [from, to])| {
            tunnel.needs_free_entrance && from.binary_search(&cell).is_ok()
                || tunnel.needs_free_exit && to.binary_search(&cell).is_ok()
        })
    }

    /// The lawful bonus of a cell so many turns after the setup's, with the light of its terrain but not that of units.
    pub fn daylight(&self, cell: Cell, turns: usize) -> i32 {
        let schedule = match self.areas.get(cell as usize) {
            Some(&number) if number > 0 => &self.setup.time_areas[number as usize - 1].schedule,
            _ => &self.setup.schedule,
        };
        let bonus = schedule.bonus_after(turns);
        self.terrain_at(cell).map_or(bonus, |at| lit(bonus, at.light, at.light_limit.unwrap_or(at.light)))
    }
}

/// A bonus after light, which never carries it past `limit` but leaves it there if it already is.
pub(crate) fn lit(bonus: i32, light: i32, limit: i32) -> i32 {
    if light >= 0 { (bonus + light).min(bonus.max(limit)) } else { (bonus + light).max(bonus.min(limit)) }
}

fn enemy_masks(setup: &Setup) -> Vec<u64> {
    let sides = || setup.sides.iter().enumerate();
    sides()
        .map(|(index, side)| {
            sides()
                .filter(|(other, them)| *other != index && !them.teams.iter().any(|team| side.teams.contains(team)))
                .fold(0, |mask, (other, _)| mask | 1 << other)
        })
        .collect()
}
