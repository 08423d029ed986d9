//! The searches that establish bounds. Most find plans too.

pub mod beam;
pub mod fluid;
pub mod lists;
pub mod mip;
pub mod plain;
