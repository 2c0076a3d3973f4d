//! Gives `../unicode-names` its table. It is empty if there is none to be had.

use std::borrow::Cow;

#[cfg(feature = "full")]
#[unsafe(no_mangle)]
fn noexec_character_names() -> Cow<'static, str> {
    include_str!(env!("NOEXEC_UNICODE_NAMES")).into()
}

/// The table would add a fifth to `noexec/strict`, so JavaScript reads it when a name is first looked up.
#[cfg(not(feature = "full"))]
#[unsafe(no_mangle)]
fn noexec_character_names() -> Cow<'static, str> {
    #[wasm_bindgen::prelude::wasm_bindgen(raw_module = "./unicode.js")]
    extern "C" {
        #[wasm_bindgen(js_name = characterNames)]
        fn character_names() -> String;
    }
    character_names().into()
}
