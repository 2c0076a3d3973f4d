//! Naming the engine is enough to export its functions.

use noexec_wasm as _;
