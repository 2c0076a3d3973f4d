//! The tests that drive the whole library through its public API. They share one binary to save linking.

mod answers;
mod architecture;
mod arithmetic;
mod cancel;
mod cases;
mod charges;
mod dates;
mod host_functions;
mod numerals;
mod process;
mod properties;
mod sessions;
mod shown;
mod support;
mod text_formats;
