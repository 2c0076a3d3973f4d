//! What a deque holds.

use std::collections::VecDeque;

use crate::buffer::{Weighed, block_bytes, weighs};
use crate::fault::Result;
use crate::heap::{Marker, Object, Val};
use crate::meter::Meter;

#[derive(Default)]
pub(super) struct Ring {
    /// Add to it only where [`Ring::make_room`] has paid.
    pub items: VecDeque<Val>,
    pub max_len: Option<u64>,
    /// Goes up whenever items come, go or move.
    pub version: u64,
}

weighs!(Ring = 56);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Object for Ring {
    fn trace(&self, marker: &mut Marker) {
        let (front, back) = self.items.as_slices();
        marker.mark_all(front);
        marker.mark_all(back);
    }

    fn length(&self) -> Option<usize> {
        Some(self.items.len())
    }

    fn bytes(&self) -> u64 {
        block_bytes(self.items.capacity() as u64, Val::BYTES)
    }
}

impl Ring {
    #[inline]
    pub fn make_room(&mut self, meter: &Meter, extra: u64) -> Result<()> {
        let (len, capacity) = (self.items.len() as u64, self.items.capacity() as u64);
        if extra > capacity - len {
            let wanted = meter.reserve_growth(capacity, len.saturating_add(extra), Val::BYTES)?;
            self.items.reserve_exact((wanted - len) as usize);
        }
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.max_len == Some(self.items.len() as u64)
    }

    /// A full one drops an item from the other side.
    #[inline]
    pub fn push(&mut self, meter: &Meter, side: Side, item: Val) -> Result<()> {
        self.version += 1;
        if self.is_full() && self.pop(if side == Side::Left { Side::Right } else { Side::Left }).is_none() {
            return Ok(());
        }
        self.make_room(meter, 1)?;
        match side {
            Side::Left => self.items.push_front(item),
            Side::Right => self.items.push_back(item),
        }
        Ok(())
    }

    /// On the right.
    #[inline]
    pub fn push_if_room(&mut self, item: Val) -> bool {
        let has_room = self.items.len() < self.items.capacity() && !self.is_full();
        if has_room {
            self.version += 1;
            self.items.push_back(item);
        }
        has_room
    }

    #[inline]
    pub fn pop(&mut self, side: Side) -> Option<Val> {
        let item = if side == Side::Left { self.items.pop_front() } else { self.items.pop_back() };
        self.version += u64::from(item.is_some());
        item
    }

    pub fn clear(&mut self, meter: &Meter) {
        self.version += u64::from(!self.items.is_empty());
        meter.release(self.bytes());
        self.items = VecDeque::new();
    }

    /// Pays for moving the items on the nearer side of an index.
    pub fn charge_shift(&mut self, meter: &Meter, index: usize) -> Result<()> {
        self.version += 1;
        meter.charge(2 + index.min(self.items.len() - index) as u64 / 4)
    }

    pub fn repeat(&mut self, meter: &Meter, times: u64) -> Result<()> {
        let len = self.items.len() as u64;
        if times == 0 || len == 0 {
            self.clear(meter);
            return Ok(());
        }
        // Whole copies that would be pushed out again need not be made.
        let times = self.max_len.map_or(times, |max_len| times.min(max_len.div_ceil(len)));
        let added = len.saturating_mul(times - 1);
        self.make_room(meter, added)?;
        meter.charge(added)?;
        (0..added as usize).for_each(|index| self.items.push_back(self.items[index]));
        self.items.drain(..self.max_len.map_or(0, |max_len| (len + added).saturating_sub(max_len) as usize));
        self.version += added;
        Ok(())
    }
}
