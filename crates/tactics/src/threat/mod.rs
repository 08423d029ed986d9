//! Power projection: a rough figure for the force that each camp can bring on a hex.

pub(crate) mod answer;
mod assign;
mod move_map;
mod rating;

use answer::{Assignment, Candidate, Counted, HexThreat, Power, Projection, Rating, Threat, ThreatMap};
use answer::{ThreatOptions, ThreatTrace, Verdict};
use assign::Bid;
pub(crate) use move_map::MoveMap;
use rating::{Ground, Strength};

use crate::grid::Cell;
use crate::reach::MOVING;
use crate::state::PieceId;
use crate::warning::WarningCollector;
use crate::{Direction, Error, Hex, View, Warning};

impl View {
    /// The power that enemies and friends can bring on a hex, and the units that it is made of.
    ///
    /// # Errors
    /// If the hex is off the board.
    pub fn threat(&self, hex: Hex, options: ThreatOptions) -> Result<Threat, Error> {
        let cell = self.state.cell(hex)?;
        let [threat, support] = self.camps(options).map(|camp| camp.project(cell));
        Ok(Threat { threat, support, warnings: self.threat_warnings() })
    }

    /// How [`threat`](Self::threat) comes to its figures.
    ///
    /// # Errors
    /// If the hex is off the board.
    pub fn threat_trace(&self, hex: Hex, options: ThreatOptions) -> Result<ThreatTrace, Error> {
        let cell = self.state.cell(hex)?;
        let [threat, support] = self.camps(options).map(|camp| camp.trace(cell));
        Ok(ThreatTrace { threat, support })
    }

    /// The totals of [`threat`](Self::threat) for every hex.
    #[must_use]
    pub fn threat_map(&self, options: ThreatOptions) -> ThreatMap {
        let [threat, support] = self.camps(options).map(|camp| camp.totals());
        let figures = self.board().hexes().zip(threat.into_iter().zip(support));
        let hexes = figures.map(|(at, (threat, support))| HexThreat { at, threat, support }).collect();
        ThreatMap { hexes, warnings: self.threat_warnings() }
    }

    fn camps(&self, options: ThreatOptions) -> [Camp<'_>; 2] {
        let maps =
            self.move_maps.get_or_init(|| [true, false].map(|enemies| MoveMap::new(&self.state, self.side, enemies)));
        [(&maps[0], true), (&maps[1], false)].map(|(map, enemies)| Camp { view: self, map, enemies, options })
    }

    /// An unknown way of moving could bring any unit to any hex.
    fn threat_warnings(&self) -> Vec<Warning> {
        let mut collector = WarningCollector::new(&self.state, MOVING);
        for &id in self.noted.iter() {
            collector.unit(id, MOVING);
        }
        collector.terrain(self.state.tables.grid.cells(), MOVING);
        collector.finish()
    }
}

/// The enemies of the asking side, or its friends.
struct Camp<'a> {
    view: &'a View,
    map: &'a MoveMap,
    enemies: bool,
    options: ThreatOptions,
}

impl Camp<'_> {
    fn strength(&self, id: PieceId) -> Strength {
        Strength::new(&self.view.state, id, self.view.side, self.options.rating)
    }

    fn ground(&self, id: PieceId, cell: Cell) -> Ground {
        let averaged = self.options.rating == Rating::Classic && !self.enemies;
        if averaged { Ground::AVERAGE } else { Ground::new(&self.view.state, id, cell) }
    }

    fn bids(&self, cell: Cell, strength: impl Fn(PieceId) -> Strength) -> impl Iterator<Item = Bid> {
        let (state, as_ai) = (&self.view.state, self.view.sight() == crate::Sight::Ai);
        let is_spent = move |id| self.enemies && self.options.as_saved && state.piece(id).moves == 0;
        // The game's AI also overlooks a unit that can never move, friend or foe.
        let overlooked = move |id| is_spent(id) || as_ai && state.unit(id).max_moves == 0;
        let present = self.map.on(cell).iter().filter(move |&&id| !overlooked(id));
        present.map(move |&id| Bid { id, rating: strength(id).rating(self.ground(id, cell)) })
    }

    fn bids_around(&self, cell: Cell) -> [Vec<Bid>; 6] {
        self.view.state.tables.grid.around(cell).map(|near| self.bids(near, |id| self.strength(id)).collect())
    }

    /// The units counted, with their directions.
    fn assign(&self, mut bids: [Vec<Bid>; 6]) -> Vec<(usize, Bid)> {
        if self.options.assignment == Assignment::Greedy {
            return assign::greedy(bids.each_ref().map(Vec::as_slice), |_, _, _, _| {});
        }
        let shortlists = bids.each_mut().map(|bids| {
            let needed = assign::shortlist(bids);
            &bids[..needed]
        });
        (0..).zip(assign::best(shortlists).0).filter_map(|(direction, bid)| Some((direction, bid?))).collect()
    }

    fn project(&self, cell: Cell) -> Projection {
        let state = &self.view.state;
        let ring = state.tables.grid.hex(cell).neighbours();
        let mut taken = self.assign(self.bids_around(cell));
        taken.sort_by_key(|&(direction, _)| direction);
        let count = |&(direction, bid): &(usize, Bid)| Counted {
            unit: state.hex_of(bid.id),
            at: ring[direction],
            rating: Power(bid.rating),
        };
        Projection {
            total: Power(taken.iter().map(|(_, bid)| bid.rating).sum()),
            counted: taken.iter().map(count).collect(),
        }
    }

    fn trace(&self, cell: Cell) -> Vec<Candidate> {
        let state = &self.view.state;
        let (ring, bids) = (state.tables.grid.around(cell), self.bids_around(cell));
        let mut trace = Vec::new();
        let mut watch = |pass, direction: usize, bid: Bid, verdict| {
            let Strength { health, attack } = self.strength(bid.id);
            let Ground { defence, village } = self.ground(bid.id, ring[direction]);
            let (at, unit, rating) = (state.tables.grid.hex(ring[direction]), state.hex_of(bid.id), Power(bid.rating));
            let direction = Direction::ALL[direction];
            trace.push(Candidate { pass, direction, at, unit, health, defence, attack, village, rating, verdict });
        };
        if self.options.assignment == Assignment::Greedy {
            assign::greedy(bids.each_ref().map(Vec::as_slice), watch);
            return trace;
        }
        let taken = self.assign(bids.clone());
        for (direction, bids) in bids.iter().enumerate() {
            for &bid in bids {
                let verdict = match taken.iter().find(|(_, counted)| counted.id == bid.id) {
                    Some(&(place, _)) if place == direction => Verdict::Counted,
                    Some(_) => Verdict::Elsewhere,
                    None => Verdict::Outrated,
                };
                watch(1, direction, bid, verdict);
            }
        }
        trace
    }

    /// The total of every hex, row by row. Each cell's bids are rated once, and serve its six neighbours.
    fn totals(&self) -> Vec<Power> {
        let (state, grid) = (&self.view.state, &self.view.state.tables.grid);
        let greedy = self.options.assignment == Assignment::Greedy;
        let strengths: Vec<Strength> = state.ids().map(|id| self.strength(id)).collect();
        let (mut bids, mut starts) = (Vec::new(), Vec::with_capacity(grid.len() + 1));
        for cell in 0..grid.len() as Cell {
            let start = bids.len();
            starts.push(start);
            bids.extend(self.bids(cell, |id| strengths[usize::from(id)]));
            if !greedy {
                let needed = assign::shortlist(&mut bids[start..]);
                bids.truncate(start + needed);
            }
        }
        starts.push(bids.len());
        let total = |cell| {
            let around = grid.around(cell).map(|near| &bids[starts[near as usize]..starts[near as usize + 1]]);
            Power(if greedy {
                assign::greedy(around, |_, _, _, _| {}).iter().map(|(_, bid)| bid.rating).sum()
            } else {
                assign::best(around).0.iter().flatten().map(|bid| bid.rating).sum()
            })
        };
        grid.cells().map(total).collect()
    }
}
