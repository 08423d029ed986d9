//! The record of a game, and the positions of its past.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use warcouncil_tactics::{Moment, Position};

use crate::{Error, Explanation, Record};

/// How many past positions are kept ready.
const MOST_KEPT: usize = 16;

type Loader = dyn Fn() -> Result<Record, Explanation> + Send + Sync;

/// A game's record, which is read when it is first asked for.
#[derive(Default)]
pub(crate) struct Past {
    loader: Option<Box<Loader>>,
    record: OnceLock<Result<Record, Explanation>>,
    /// Each with the index of its step, newest first.
    positions: Mutex<VecDeque<(usize, Arc<Position>)>>,
}

impl fmt::Debug for Past {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past").finish_non_exhaustive()
    }
}

impl Past {
    pub fn known(record: Record) -> Self {
        Self { record: Ok(record).into(), ..Self::default() }
    }

    pub fn lazy(loader: Box<Loader>) -> Self {
        Self { loader: Some(loader), ..Self::default() }
    }

    /// Whether the record is all that there is, with no position of the present beside it.
    pub fn is_replay(&self) -> bool {
        self.loader.is_none() && self.record.get().is_some()
    }

    pub fn exists(&self) -> bool {
        self.loader.is_some() || self.record.get().is_some()
    }

    pub fn record(&self) -> Result<&Record, Error> {
        let record = match &self.loader {
            Some(loader) => self.record.get_or_init(loader),
            None => self.record.get().ok_or(Error::NoHistory)?,
        };
        record
            .as_ref()
            .map_err(|why| Error::Unreadable { reason: why.reason.clone(), translations: why.translations.clone() })
    }

    pub fn position(&self, when: Moment) -> Result<Arc<Position>, Error> {
        let record = self.record()?;
        let index = record.find(when)?;
        let mut positions = self.positions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, position)) = positions.iter().find(|(known, _)| *known == index) {
            return Ok(position.clone());
        }
        let position = Arc::new(record.history.position(&record.history.steps()[index]).map_err(Error::Position)?);
        positions.push_front((index, position.clone()));
        positions.truncate(MOST_KEPT);
        Ok(position)
    }
}
