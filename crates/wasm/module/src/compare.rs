//! WebAssembly has no instruction to compare memory, and the toolchain's `memcmp` reads a byte at a time.
//! The meter prices a comparison of long texts for one that reads words.

/// # Safety
///
/// Both pointers must be readable for `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    let mut at = 0;
    // SAFETY: each read ends at or before `len`.
    unsafe {
        let word = |bytes: *const u8, at: usize| bytes.add(at).cast::<u64>().read_unaligned();
        while len - at >= 8 && word(left, at) == word(right, at) {
            at += 8;
        }
        while at < len && *left.add(at) == *right.add(at) {
            at += 1;
        }
        if at == len { 0 } else { i32::from(*left.add(at)) - i32::from(*right.add(at)) }
    }
}
