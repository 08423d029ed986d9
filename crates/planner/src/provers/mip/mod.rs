//! Mixed-integer programming: the problem as a programme, a simplex method, and branch and bound on the two.
//!
//! `docs/algorithms.md` has the whole argument. In short, floating point only proposes: every bound is computed in
//! integers (`tree::safe_bound`), and every plan is replayed.
//!
//! | Word | Meaning here |
//! |---|---|
//! | column, row | An unknown of the programme; a linear sum of columns |
//! | variable | A column, or the value of a row. Each has a range |
//! | range | The exact whole numbers that a variable may take |
//! | relaxation | The linear programme in floating point, in which columns may be fractions |
//! | duals | The relaxation's multipliers for the rows. A *price* is always what an order costs |
//! | wanted | The least objective that is still of interest: one more than the best plan's |
//! | bound | In the tree, a proved upper limit on the objective. In the simplex, an end of a variable's interval |

pub mod program;
pub mod simplex;
pub mod tree;

use warcouncil_economy::Features;

/// The programme has rows for these.
pub const SUPPORTED: Features = Features::FORMAT_1;
