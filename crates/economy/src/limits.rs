//! The sizes past which rules are refused. Each is far above real use.

/// The latest tick that rules or a plan may name.
pub const MAX_TICKS: u32 = 1_000_000;
/// The most items in a game.
pub const MAX_ITEMS: usize = 500;
/// The most actions in a game.
pub const MAX_ACTIONS: usize = 500;
/// The most deadlines, the most events, and the most entries for orders under way.
pub const MAX_ENTRIES: usize = 10_000;
/// The largest amount in a rules file, counted in the finest fraction of its item that the file uses.
pub const MAX_AMOUNT: i128 = 10i128.pow(36);
/// The most digits after a decimal point.
pub const MAX_DECIMALS: u32 = 18;
/// The finest fraction in which an item is counted is one over this. Fractions, boosts, tiers and sums all refine it.
pub const MAX_SCALE: i128 = 10i128.pow(MAX_DECIMALS);
/// The most that the denominators of all factors in `speeds` may come to when multiplied.
pub const MAX_WORK_SCALE: i128 = 10i128.pow(12);
/// The most levels of an item, and the most tiers.
pub const MAX_LEVELS: usize = 200;
/// The longest rules file, in bytes.
pub const MAX_RULES_BYTES: usize = 4 << 20;
/// The longest name of an item or action, in characters.
pub const MAX_NAME_CHARS: usize = 100;
/// The most terms in an exported integer programme.
pub const MAX_EXPORT_TERMS: usize = 10_000_000;
