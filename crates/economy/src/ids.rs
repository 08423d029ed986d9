//! Typed places of items and orders. They index a [`Game`], and any slice or vector with one entry for each.

use std::ops::{Index, IndexMut};

use crate::{Game, Item, Order};

/// The place of an item in [`Game::items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub usize);

/// The place of an order in [`Game::orders`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(pub usize);

impl Index<ItemId> for Game {
    type Output = Item;

    fn index(&self, item: ItemId) -> &Item {
        &self.items[item.0]
    }
}

impl Index<OrderId> for Game {
    type Output = Order;

    fn index(&self, order: OrderId) -> &Order {
        &self.orders[order.0]
    }
}

macro_rules! index_by {
    ($id:ty, $list:ty) => {
        impl<T> Index<$id> for $list {
            type Output = T;

            #[inline]
            fn index(&self, id: $id) -> &T {
                &self[id.0]
            }
        }

        impl<T> IndexMut<$id> for $list {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

index_by!(ItemId, [T]);
index_by!(ItemId, Vec<T>);
index_by!(OrderId, [T]);
index_by!(OrderId, Vec<T>);
