//! Location filters, and the tunnels that they describe.

use warcouncil_tactics::{Condition, Hex, Terrain, TerrainId, Tunnel};
use warcouncil_wml::Node;

use super::filter::{Translated, any, counted, directions, is_logic, keys, when, with_logic};
use super::{Subject, Translator, Unknown};
use crate::terrain;
use crate::values::{Values, flag, list, ranges};

/// The farthest that a filter may look for a unit. A search asks about every hex within it.
const MAX_UNIT_RADIUS: u32 = 20;

struct TunnelEnd {
    hexes: Vec<Hex>,
    must_be_free: bool,
}

/// Whether only hexes with a unit pass a location filter.
fn needs_unit(filter: &Node) -> bool {
    filter.child("filter").is_some() && filter.child("or").is_none()
}

fn asks_for_units(filter: &Node) -> bool {
    filter.children().iter().any(|child| child.name() == "filter" || asks_for_units(child))
}

impl Translator<'_> {
    /// A standard location filter, on the subject's hex.
    pub(super) fn location_filter(&mut self, filter: &Node) -> Translated {
        let here = self.one_location(filter)?;
        let text = filter.filled("radius").unwrap_or("0");
        let unknown = || Unknown::key("radius", text);
        match text.parse().map_err(|_| unknown())? {
            0 => Ok(here),
            radius @ ..=MAX_UNIT_RADIUS if needs_unit(filter) => {
                Ok(Condition::Within { radius, condition: Box::new(here) })
            }
            radius => {
                let widened = self.marked_by(filter, &here).and_then(|marks| self.widened(marks, radius));
                Ok(Condition::OnHex(self.hexes_of(&widened.ok_or_else(unknown)?)))
            }
        }
    }

    /// The filter without its radius, which the game applies last.
    fn one_location(&mut self, filter: &Node) -> Translated {
        let mut parts = vec![self.coordinates(filter)?];
        for (key, value) in keys(filter)? {
            if filter.name() != "filter_adjacent_location" || !matches!(key, "adjacent" | "count") {
                parts.push(self.location_key(key, value).ok_or_else(|| Unknown::key(key, value))?);
            }
        }
        for child in filter.children().iter().filter(|child| !is_logic(child)) {
            parts.push(match child.name() {
                "filter" => self.unit_filter(child, Subject::Anybody)?,
                "filter_adjacent_location" => self.adjacent_locations(child)?,
                _ => return Err(Unknown::tag(child)),
            });
        }
        with_logic(filter, parts, |inner| self.location_filter(inner))
    }

    fn location_key(&self, key: &str, value: &str) -> Option<Condition> {
        let terrains = |wanted: &dyn Fn(&Terrain) -> bool| {
            let ids = (0..).map(TerrainId).zip(&self.board.terrains);
            Condition::OnTerrain(ids.filter(|(_, terrain)| wanted(terrain)).map(|(id, _)| id).collect())
        };
        let bonus = |name| match name {
            "lawful" => Some(Condition::LawfulBonus(1..=i32::MAX)),
            "chaotic" => Some(Condition::LawfulBonus(i32::MIN..=-1)),
            "neutral" | "liminal" => Some(Condition::LawfulBonus(0..=0)),
            _ => None,
        };
        Some(match key {
            "x" | "y" | "include_borders" | "radius" => Condition::Always,
            "terrain" => terrains(&|terrain| terrain::matches(value, &terrain.code)),
            "gives_income" => when(flag(value)?, terrains(&|terrain| terrain.village)),
            "time_of_day" => any(list(value).map(bonus).collect::<Option<Vec<_>>>()?),
            _ => return None,
        })
    }

    fn adjacent_locations(&mut self, filter: &Node) -> Translated {
        let condition = self.location_filter(filter)?;
        let text = filter.filled("count").unwrap_or("1-6");
        if needs_unit(filter) && filter.filled("radius").is_none() && !text.contains(',') {
            return counted(filter, condition);
        }
        let (marks, directions) =
            (self.marked_by(filter, &condition).ok_or_else(|| Unknown::tag(filter))?, directions(filter)?);
        let counts = ranges(text).ok_or_else(|| Unknown::key("count", text))?;
        let passes = |hex: &Hex| {
            let count =
                directions.iter().filter(|&&direction| self.is_marked(&marks, hex.neighbour(direction))).count();
            counts.iter().any(|range| range.contains(&(count as i32)))
        };
        Ok(Condition::OnHex(self.board.hexes().filter(passes).collect()))
    }

    /// The hexes that pass a location filter; `None` if that depends on more than the map.
    pub(crate) fn locations(&mut self, filter: &Node) -> Option<Vec<Hex>> {
        let condition = self.location_filter(filter).ok()?;
        let marks = self.marked_by(filter, &condition)?;
        Some(self.hexes_of(&marks))
    }

    /// [`Self::marked`] for a filter's condition. An empty `[filter]` leaves no trace in that, but asks for a unit.
    fn marked_by(&mut self, filter: &Node, condition: &Condition) -> Option<Vec<bool>> {
        if asks_for_units(filter) { None } else { self.marked(condition) }
    }

    /// For each hex of the board, whether it meets a condition; `None` if that depends on more than the map.
    fn marked(&mut self, condition: &Condition) -> Option<Vec<bool>> {
        let cells = &self.board.cells;
        self.allowance = self.allowance.checked_sub(cells.len())?;
        Some(match condition {
            Condition::Always => vec![true; cells.len()],
            Condition::Not(inner) => self.marked(inner)?.into_iter().map(|mark| !mark).collect(),
            Condition::OnTerrain(terrains) => cells.iter().map(|id| terrains.contains(id)).collect(),
            Condition::OnHex(hexes) => {
                let mut marks = vec![false; cells.len()];
                for &hex in hexes {
                    marks[self.index(hex)?] = true;
                }
                marks
            }
            Condition::All(parts) | Condition::Any(parts) => {
                let needs_all = matches!(condition, Condition::All(_));
                let mut marks = vec![needs_all; cells.len()];
                for part in parts {
                    for (mark, own) in marks.iter_mut().zip(self.marked(part)?) {
                        *mark = if needs_all { *mark && own } else { *mark || own };
                    }
                }
                marks
            }
            _ => return None,
        })
    }

    fn widened(&mut self, mut marks: Vec<bool>, radius: u32) -> Option<Vec<bool>> {
        for _ in 0..radius.min(self.board.width + self.board.height) {
            self.allowance = self.allowance.checked_sub(marks.len())?;
            let is_near = |hex: Hex| hex.neighbours().into_iter().chain([hex]).any(|near| self.is_marked(&marks, near));
            marks = self.board.hexes().map(is_near).collect();
        }
        Some(marks)
    }

    fn index(&self, hex: Hex) -> Option<usize> {
        self.board.contains(hex).then(|| (hex.y - 1) as usize * self.board.width as usize + (hex.x - 1) as usize)
    }

    fn is_marked(&self, marks: &[bool], hex: Hex) -> bool {
        self.index(hex).is_some_and(|index| marks[index])
    }

    fn hexes_of(&self, marks: &[bool]) -> Vec<Hex> {
        self.board.hexes().filter(|&hex| self.is_marked(marks, hex)).collect()
    }

    /// A `[tunnel]` whose ends depend only on the map, and on being free.
    pub(crate) fn tunnel(&mut self, tag: &Node) -> Result<Tunnel, Unknown> {
        let ends = if tag.flag("reversed") == Some(true) { ["target", "source"] } else { ["source", "target"] };
        let [Some(from), Some(to), Some(filter)] = [ends[0], ends[1], "filter"].map(|name| tag.child(name)) else {
            return Err(Unknown::tag(tag));
        };
        let (entrance, exit) = (self.tunnel_end(from, false)?, self.tunnel_end(to, true)?);
        let mut tunnel = Tunnel::new(entrance.hexes, exit.hexes);
        tunnel.needs_free_entrance = entrance.must_be_free;
        tunnel.needs_free_exit = exit.must_be_free || tag.flag("pass_allied_units") == Some(false);
        tunnel.condition = self.unit_filter(filter, Subject::Anybody)?;
        Ok(tunnel)
    }

    fn tunnel_end(&mut self, end: &Node, is_exit: bool) -> Result<TunnelEnd, Unknown> {
        let mut rest = end.clone();
        if end.child("or").is_none() && end.filled("radius").is_none() {
            rest.children_mut().retain(|tag| !keeps_others_off(tag, is_exit));
        }
        let condition = self.location_filter(&rest)?;
        let marks = self.marked_by(&rest, &condition).ok_or_else(|| Unknown::tag(end))?;
        Ok(TunnelEnd { hexes: self.hexes_of(&marks), must_be_free: rest.children().len() < end.children().len() })
    }
}

/// Whether a tag says that no unit but the one that moves is on the hex. On an exit, "no unit" comes to the same.
fn keeps_others_off(tag: &Node, is_exit: bool) -> bool {
    let ("not", 0, [occupant]) = (tag.name(), tag.attributes().len(), tag.children()) else { return false };
    match (occupant.name(), occupant.attributes().len(), occupant.children()) {
        ("filter", 0, []) => is_exit,
        ("filter", 0, [but]) => {
            but.name() == "not" && but.children().is_empty() && but.attributes().eq([("id", "$teleport_unit.id")])
        }
        _ => false,
    }
}
