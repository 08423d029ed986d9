//! Finds the provably best build order for a strategy game.
