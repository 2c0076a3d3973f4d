//! Naming the engine is enough to export its functions.

use noexec_wasm as _;

mod allocator;
mod compare;
mod names;

#[global_allocator]
static ALLOCATOR: allocator::Roomy = allocator::Roomy;
