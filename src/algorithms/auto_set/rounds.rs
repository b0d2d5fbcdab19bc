//! Working through a list in rounds, so that no branch depends on what becomes of an item.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};

/// A list grows by this many more items than it needs, so that a short text allocates it only once.
const SPARE: usize = 16;

/// Takes one step with each item, and returns those that need another.
#[inline(always)]
pub fn round<T: Copy>(items: &mut [T], mut step: impl FnMut(&mut T) -> bool) -> &mut [T] {
    let Continue(kept) = try_round::<_, Infallible>(
        items,
        #[inline(always)]
        |item| Continue(step(item)),
    );
    kept
}

/// A [`round`] that a step may end.
#[inline(always)]
pub fn try_round<T: Copy, B>(
    items: &mut [T],
    mut step: impl FnMut(&mut T) -> ControlFlow<B, bool>,
) -> ControlFlow<B, &mut [T]> {
    let mut kept = 0;
    for i in 0..items.len() {
        let mut item = items[i];
        let goes_on = step(&mut item)?;
        items[kept] = item;
        kept += usize::from(goes_on);
    }
    Continue(&mut items[..kept])
}

/// Appends to a list by always writing beyond its end, and then letting it grow or not.
pub struct Appender<'a, T> {
    pub room: &'a mut [T],
    pub len: usize,
}

impl<T> Appender<'_, T> {
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, item: T) {
        self.room[self.len] = item;
        self.len += usize::from(is_wanted);
    }
}

#[derive(Default)]
pub struct List<T> {
    room: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    /// Lets `append` offer up to `most` items.
    #[inline(always)]
    pub fn append<R>(&mut self, most: usize, append: impl FnOnce(&mut Appender<T>) -> R) -> R {
        if self.room.len() < self.len + most {
            self.room.resize(self.len + most + SPARE, T::default());
        }
        let mut appender = Appender { room: &mut self.room, len: self.len };
        let result = append(&mut appender);
        self.len = appender.len;
        result
    }

    /// Empties it.
    pub fn take(&mut self) -> &mut [T] {
        &mut self.room[..std::mem::take(&mut self.len)]
    }
}
