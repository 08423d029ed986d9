//! The numbers by which positions are judged. All are in gold, or are plain factors.

/// Declares the weights once, so that a tuner can name each of them.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal,)*) => {
        /// What the adviser cares for. The example `tune` tunes them by self-play.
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
    health = 0.34,
    /// What the death of our leader costs.
    leader = 345.0,
    /// What the death of an enemy's leader brings.
    victory = 150.0,
    /// The share of a level-up's gain that experience is worth before it comes.
    experience = 0.43,
    /// A village, for each gold that it brings in a turn.
    village = 2.51,
    /// The share of that which is left for each turn that it takes to get there.
    patience = 0.39,
    /// The share of the enemy's best reply that is feared where the forces are even.
    caution = 0.71,
    /// By how much less that is feared where we are stronger, and more where we are weaker.
    boldness = 1.15,
    /// The share of a unit's own worst case that is feared, even if the enemy has better things to do.
    exposure = 0.13,
    /// Being a turn nearer to the enemy.
    advance = 0.83,
    /// How much more that counts when our whole army is the stronger.
    pursuit = 3.29,
    /// How many turns nearer an enemy seems where we are outnumbered.
    reinforcement = 0.77,
    /// Each gold that is turned into units a turn sooner.
    recruiting = 0.33,
    /// How much a recruit's speed counts beside its strength.
    speed = 0.25,
    /// What each recruit costs beyond its price, since only so many can fight at once.
    crowding = 8.42,
}
