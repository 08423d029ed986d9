//! The TOML format for hex positions.
