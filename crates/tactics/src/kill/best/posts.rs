//! The hexes that attackers hold after their attacks. A *post* is a hex next to the target or to a screen.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::Interner;
use super::relaxed::bits;

/// A bit for each post.
pub(super) type PostSet = u64;
pub(super) type LayoutId = u32;

/// A layout has a set of posts for each attacker that has attacked and lives. Each holds one post of its set.
pub(super) struct Layouts {
    layouts: Interner<SmallVec<[PostSet; 6]>>,
    extended: FxHashMap<(LayoutId, PostSet), Option<LayoutId>>,
    room: FxHashMap<(LayoutId, PostSet), u8>,
}

impl Layouts {
    pub const EMPTY: LayoutId = 0;

    pub fn new() -> Self {
        let mut layouts = Interner::default();
        layouts.intern(SmallVec::new());
        Self { layouts, extended: FxHashMap::default(), room: FxHashMap::default() }
    }

    /// The layout with one more attacker, on one of these posts; none if they cannot all have a post of their own.
    pub fn with(&mut self, layout: LayoutId, posts: PostSet) -> Option<LayoutId> {
        *self.extended.entry((layout, posts)).or_insert_with(|| {
            let mut sets = self.layouts.get(layout).clone();
            sets.push(posts);
            sets.sort_unstable();
            (matched(&sets) == sets.len()).then(|| self.layouts.intern(sets))
        })
    }

    /// How many more attackers can stand on these posts.
    pub fn room(&mut self, layout: LayoutId, posts: PostSet) -> u8 {
        *self.room.entry((layout, posts)).or_insert_with(|| {
            let mut sets = self.layouts.get(layout).clone();
            let held = sets.len();
            sets.extend(bits(posts).map(|_| posts));
            (matched(&sets) - held) as u8
        })
    }
}

/// The size of a largest matching of sets to posts, by augmenting paths.
fn matched(sets: &[PostSet]) -> usize {
    fn place(set: usize, sets: &[PostSet], holders: &mut [Option<usize>; 64], tried: &mut PostSet) -> bool {
        for post in bits(sets[set]) {
            if *tried >> post & 1 == 0 {
                *tried |= 1 << post;
                if holders[post].is_none_or(|holder| place(holder, sets, holders, tried)) {
                    holders[post] = Some(set);
                    return true;
                }
            }
        }
        false
    }
    let mut holders = [None; 64];
    (0..sets.len()).filter(|&set| place(set, sets, &mut holders, &mut 0)).count()
}
