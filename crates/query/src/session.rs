//! Answers requests about one position.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};
use warcouncil_advisor::{ReviewOptions, review};
use warcouncil_tactics::{Board, Hex, Moment, Move, Position, Setup, SetupError, SideId, Sight, Unit, View};

use crate::assume::{Catalogue, foreign_side};
use crate::find::find_on_board;
use crate::past::Past;
use crate::scene::Translator;
use crate::{Answer, Error, Explanation, Finding, MAX_MOVES, Question, Record, Request, Reviewed, Scene, parse};

/// The most mistakes of one side in a review. Each comes with a position.
const MAX_MISTAKES: usize = 100;

/// A loaded position that answers requests, from any number of threads at once.
#[derive(Debug)]
pub struct Session {
    position: Arc<Position>,
    /// Views remember their move maps, so later requests are quicker.
    views: Mutex<HashMap<(SideId, Sight), View>>,
    unreadable: Vec<(Hex, Error)>,
    catalogue: Catalogue,
    translator: Translator,
    past: Past,
}

impl Session {
    /// Starts answering about a position.
    #[must_use]
    pub fn new(position: Position) -> Self {
        let translator = Translator(Arc::new(|_, _| None));
        Self {
            position: Arc::new(position),
            views: Mutex::default(),
            unreadable: Vec::new(),
            translator,
            past: Past::default(),
            catalogue: Catalogue::default(),
        }
    }

    /// Starts answering about any moment of a game, and by default about its end.
    ///
    /// # Errors
    /// If its last position is past a limit.
    pub fn of_replay(record: Record) -> Result<Self, SetupError> {
        let last = Self::new(record.history.position(record.history.last())?);
        Ok(Self { past: Past::known(record), ..last })
    }

    /// Starts answering about another position, with the same unit types and translations, and no past.
    #[must_use]
    pub fn at(&self, position: Position) -> Self {
        Self { catalogue: self.catalogue.clone(), translator: self.translator.clone(), ..Self::new(position) }
    }

    /// Supplies the game that led to the position. `load` is called once, when a request first needs that.
    pub fn recall_with(&mut self, load: impl Fn() -> Result<Record, Explanation> + Send + Sync + 'static) {
        self.past = Past::lazy(Box::new(load));
    }

    /// Whether it is about a replay, which has no present apart from its end.
    #[must_use]
    pub fn is_replay(&self) -> bool {
        self.past.is_replay()
    }

    /// Whether it has a past to ask about, be it one that turns out to be unreadable.
    #[must_use]
    pub fn has_past(&self) -> bool {
        self.past.exists()
    }

    /// The sides that people play.
    pub fn human_sides(&self) -> impl Iterator<Item = SideId> {
        (1..).zip(&self.position.setup().sides).filter(|(_, side)| side.human).map(|(number, _)| SideId(number))
    }

    /// Supplies [`Scene::translation`]: `translate` takes a language and an English name. JSON does not use it.
    pub fn translate_with(&mut self, translate: impl Fn(&str, &str) -> Option<String> + Send + Sync + 'static) {
        self.translator = Translator(Arc::new(translate));
    }

    /// Supplies the unit types that an edit can add, beyond those that are seen. `make` takes one of the `names`.
    pub fn add_units_with(
        &mut self,
        names: Vec<String>,
        make: impl Fn(&str, &Board) -> Option<Unit> + Send + Sync + 'static,
    ) {
        self.catalogue = Catalogue { names, make: Arc::new(make) };
    }

    /// Says that the unit on a hex is a stand-in for one that could not be loaded. Whoever sees it gets `reason` as an
    /// error, with its `translations` by language; to tell anybody else would give the unit away.
    pub fn mark_unreadable(&mut self, at: Hex, reason: &str, translations: HashMap<String, String>) {
        self.unreadable.push((at, Error::Unreadable { reason: reason.to_owned(), translations }));
    }

    /// Answers one line of JSON. A bad request gets `{"error": "why"}`; an `id` comes back as it was given.
    #[must_use]
    pub fn reply(&self, line: &str) -> Value {
        let parsed = parse::json(line);
        let id = parsed.as_ref().ok().and_then(|request| request.get("id")).cloned();
        let answer = parsed.and_then(|request| self.answer(&Request::from_json(&request)?));
        let mut reply = answer.map_or_else(|error| json!({ "error": error.to_string() }), |answer| answer.to_json());
        if let Some(id) = id {
            reply["id"] = id;
        }
        reply
    }

    /// Answers a request.
    ///
    /// # Errors
    /// If the question does not fit the position, or a planned move is impossible.
    pub fn answer(&self, request: &Request) -> Result<Answer, Error> {
        self.answer_with_progress(request, &|_| {})
    }

    /// Like [`answer`](Self::answer). During a review, `progress` hears the share that is done, from any thread.
    ///
    /// # Errors
    /// As for [`answer`](Self::answer).
    pub fn answer_with_progress(&self, request: &Request, progress: &(dyn Fn(f64) + Sync)) -> Result<Answer, Error> {
        let answer = |scene: Scene| Ok(Answer { finding: self.find(&scene.view, request, progress)?, scene });
        self.scene(request).and_then(answer).map_err(|error| self.with_context(error, &request.moves))
    }

    /// Adds to an error about a hex or a side what the asker needs to correct it.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the other errors are complete as they are")]
    fn with_context(&self, error: Error, moves: &[Move]) -> Error {
        use warcouncil_tactics::Error::{NoSuchSide, NoUnit, OffBoard};
        let Setup { board, sides, .. } = self.position.setup();
        match error {
            Error::Tactics(NoSuchSide { side }) => Error::NoSuchSide { side, count: sides.len() },
            Error::Tactics(OffBoard { at }) => {
                Error::OffBoard { at, last: Hex::new(board.width as i32, board.height as i32) }
            }
            Error::Tactics(NoUnit { at }) => {
                match moves.iter().fold(at, |now, step| if step.from == now { step.to } else { now }) {
                    to if to == at => error,
                    to => Error::Moved { from: at, to },
                }
            }
            _ => error,
        }
    }

    fn scene(&self, request: &Request) -> Result<Scene, Error> {
        if request.moves.len() > MAX_MOVES {
            return Err(Error::TooManyMoves { count: request.moves.len() });
        }
        let is_about_game = matches!(request.question, Question::History | Question::Review { .. });
        // The last position that is known must not pass for the end of a game that went on.
        if request.when.is_none()
            && self.past.is_replay()
            && !is_about_game
            && let Some(error) = self.past.record()?.unfollowed()
        {
            return Err(error);
        }
        let Scene { position, mut view, .. } = self.scene_at(request.when, request.side, request.sight)?;
        if request.assume.len() > MAX_MOVES {
            return Err(Error::TooManyEdits { count: request.assume.len() });
        }
        view = view.with_play(request.play);
        for (edit, number) in request.assume.iter().zip(1..) {
            view = edit.apply(&view, &self.catalogue).map_err(|cause| Error::Edit { number, cause })?;
        }
        for (index, &step) in request.moves.iter().enumerate() {
            if let Some(side) = foreign_side(&view, step) {
                return Err(Error::EnemyMove { number: index + 1, step, side });
            }
            view = view.after_move(step).map_err(|cause| Error::Move { number: index + 1, step, cause })?;
        }
        Ok(Scene {
            position,
            view,
            moves: request.moves.clone(),
            edits: request.assume.clone(),
            translator: self.translator.clone(),
        })
    }

    fn scene_at(&self, when: Option<Moment>, side: Option<SideId>, sight: Sight) -> Result<Scene, Error> {
        let position = when.map_or(Ok(self.position.clone()), |when| self.past.position(when))?;
        let side = side.unwrap_or(position.to_move());
        let view = if when.is_some() { position.view(side, sight)? } else { self.view(side, sight)? };
        Ok(Scene { position, view, moves: Vec::new(), edits: Vec::new(), translator: self.translator.clone() })
    }

    fn find(&self, view: &View, request: &Request, progress: &(dyn Fn(f64) + Sync)) -> Result<Finding, Error> {
        if let Some(finding) = find_on_board(view, request)? {
            return Ok(finding);
        }
        let record = self.past.record()?;
        let last = request.when.map_or(Ok(record.history.steps().len() - 1), |when| record.find(when))?;
        let stop = if request.when.is_none() { record.stop.clone() } else { None };
        let Question::Review { mistakes } = request.question else {
            let entries = record.entries(last, view.side(), request.sight);
            return Ok(Finding::History { entries, stop });
        };
        let mut options = ReviewOptions::default();
        // A game that is still going on has secrets: the mistakes of a side show what it sees.
        let is_open = self.past.is_replay() || request.sight == Sight::All;
        options.side = if is_open { request.side } else { Some(view.side()) };
        options.mistakes = mistakes.min(MAX_MISTAKES);
        options.cancel = request.cancel.clone();
        let history = record.history.until(last);
        let review = review(&history, &options, progress);
        let moments = review.swings.iter().map(|it| it.moment).chain(review.mistakes.iter().map(|it| it.moment));
        let scenes =
            moments.map(|when| self.scene_at(Some(when), options.side, Sight::Player)).collect::<Result<_, _>>()?;
        Ok(Finding::Review { reviewed: Box::new(Reviewed { review, last: history.last().moment, scenes }), stop })
    }

    fn view(&self, side: SideId, sight: Sight) -> Result<View, Error> {
        let mut views = self.views.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(view) = views.get(&(side, sight)) {
            return Ok(view.clone());
        }
        let view = self.position.view(side, sight)?;
        if let Some((_, error)) = self.unreadable.iter().find(|(at, _)| view.unit_at(*at).is_some()) {
            return Err(error.clone());
        }
        views.insert((side, sight), view.clone());
        Ok(view)
    }
}
