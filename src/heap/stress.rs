//! A switch for tests that makes every safe point collect, which exposes a missing root.

use std::cell::Cell;

thread_local! {
    pub(crate) static IS_ON: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn is_on() -> bool {
    IS_ON.get()
}
