//! Mixed-integer programming: the problem as a programme, a simplex method, and branch and bound on the two.

pub mod program;
mod simplex;
pub mod tree;
