//! Stands in for `game.rs` in a build without the feature `wesnoth`.

use std::path::PathBuf;

use warcouncil_tactics::{Board, Unit};

use crate::map::Map;
use crate::node::Node;
use crate::units::{Choices, UnknownType};
use crate::{ErrorKind, Options};

/// There is no such value, since loading always fails.
pub enum Game {}

impl Game {
    pub fn load(_wanted: Option<Node<'_>>, asker: Node<'_>, _: &Options) -> Option<Self> {
        asker.fail(ErrorKind::NoWesnoth)
    }

    pub fn map_file(&self, _: Node<'_>, _: &Options) -> Option<(Map, PathBuf)> {
        match *self {}
    }

    pub fn drawn(&self, _source: &str, _drawing: Node<'_>) -> Option<Map> {
        match *self {}
    }

    pub fn unit_types(&self) -> std::iter::Empty<&str> {
        match *self {}
    }

    pub fn unit(&self, _name: Node<'_>, _: &Choices<'_>, _: &Board) -> Result<Option<Unit>, UnknownType> {
        match *self {}
    }
}
