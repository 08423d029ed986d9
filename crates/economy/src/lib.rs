//! The rules of a strategy game's economy, plans, and their exact replay.
