//! Reach, threat, exact fight odds and the chance to kill on a hex board.
