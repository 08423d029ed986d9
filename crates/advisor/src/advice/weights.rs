//! The numbers by which positions are judged. All are in gold, or are plain factors.

/// Declares the weights once, so that a tuner can name each of them.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal,)*) => {
        /// What the adviser cares for. `scripts/tune.py` tunes them by self-play.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Weights {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Weights {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Weights {
            /// Each weight with its name.
            pub fn named(&mut self) -> impl Iterator<Item = (&'static str, &mut f32)> {
                [$((stringify!($name), &mut self.$name),)*].into_iter()
            }
        }
    };
}

weights! {
    /// The share of a unit's worth that lies in its hit points. The rest is lost only when it dies.
    health = 0.55,
    /// What the death of our leader costs.
    leader = 400.0,
    /// What the death of an enemy's leader brings.
    victory = 250.0,
    /// The share of a level-up's gain that experience is worth before it comes.
    experience = 0.5,
    /// A village, for each gold that it brings in a turn.
    village = 2.2,
    /// The share of that which is left for each turn that it takes to get there.
    patience = 0.6,
    /// The share of the enemy's best reply that is feared where the forces are even.
    caution = 0.7,
    /// By how much less that is feared where we are stronger, and more where we are weaker.
    boldness = 0.7,
    /// The share of a unit's own worst case that is feared, even if the enemy has better things to do.
    exposure = 0.15,
    /// Being a turn nearer to the enemy.
    advance = 1.0,
    /// How much more that counts when our whole army is the stronger.
    pursuit = 3.0,
    /// How many turns nearer an enemy seems where we are outnumbered.
    reinforcement = 1.0,
    /// Each gold that is turned into units a turn sooner.
    recruiting = 0.3,
    /// How much a recruit's speed counts beside its strength.
    speed = 0.5,
}
