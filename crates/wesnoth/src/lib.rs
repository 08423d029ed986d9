//! Reads Battle for Wesnoth saves and game data into hex positions.
