//! The patterns that a run has compiled lately.

use super::engine::{self, flag};
use super::pattern::{PATTERN, Pattern};
use super::raise;
use super::strand::Strand;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Dict, Entry, Handle, Heap, Id, Marker, Object, Val, classes, hash_bytes};
use crate::ops;

/// The cache is emptied when its patterns hold more than this, so that it never takes much of the memory limit.
const MAX_BYTES: u64 = 1 << 19;

struct Cache {
    /// Each key is a pattern's source, and the flags are part of its hash.
    patterns: Id<Dict>,
    held: u64,
}

weighs!(Cache = 16);

impl Object for Cache {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(Val::Dict(self.patterns));
    }
}

fn cache(heap: &mut Heap) -> Result<Handle<Cache>> {
    heap.singleton(|heap| {
        heap.new_dict().and_then(|patterns| heap.add_object(&classes::OBJECT, Cache { patterns, held: 0 }))
    })
}

pub(super) fn purge(heap: &mut Heap) -> Result<()> {
    let (cache, patterns) = (cache(heap)?, heap.new_dict()?);
    heap[cache] = Cache { patterns, held: 0 };
    Ok(())
}

fn bits(heap: &Heap, flags: Option<Val>) -> Result<u32> {
    let Some(flags) = flags else { return Ok(0) };
    if !flags.is_int() {
        let message = format!("unsupported operand type(s) for &: '{}' and 'int'", heap.type_name(flags));
        return Err(Fault::type_error(message));
    }
    let bits = flags.small_int().and_then(|bits| i32::try_from(bits).ok());
    bits.map(i32::cast_unsigned).ok_or_else(|| Fault::overflow("Python int too large to convert to C int"))
}

/// `re.compile(given, flags)`.
pub(super) fn compiled(heap: &mut Heap, given: Val, flags: Option<Val>) -> Result<Handle<Pattern>> {
    let (source, hash) = match heap.plain(given) {
        Val::Str(id) => (Strand::Str(id), heap.hash_str(id)?),
        Val::Bytes(id) => {
            // A `bytearray` is unhashable, and so never becomes a key.
            ops::hash(heap, given)?;
            let hash = hash_bytes(&heap.meter, &heap[id])?;
            (Strand::required(heap, given)?, hash)
        }
        _ => return already_compiled(heap, given, flags),
    };
    let (flags, cache) = (bits(heap, flags)?, cache(heap)?);
    let hash = u64::from(flags) << 32 | u64::from(hash ^ flags);
    let is_source = |key: Val| match (key, source) {
        _ if key.is_identical(source.value()) => true,
        (Val::Str(key), Strand::Str(id)) => heap.str(key) == heap.str(id),
        (Val::Bytes(key), Strand::Bytes(id)) => heap[key][..] == heap[id][..],
        _ => false,
    };
    heap.meter.charge(6 + source.bytes(heap).len() as u64 / 32)?;
    let patterns = &heap[heap[cache].patterns];
    let position = patterns.find(&heap.meter, hash, is_source)?;
    if let Some(known) = position.and_then(|position| heap.downcast(patterns.positions()[position].value)) {
        return Ok(known);
    }
    let program = engine::compile(&heap.meter, source.source(heap), flags)
        .map_err(|failure| raise(heap, failure, given))?;
    if flags & flag::DEBUG != 0 {
        return Err(Fault::unsupported("`re.DEBUG` is not supported"));
    }
    let size = program.bytes() + source.bytes(heap).len() as u64 + 400;
    let pattern = heap.add_object(&PATTERN, Pattern { source, program })?;
    if heap[cache].held > MAX_BYTES {
        purge(heap)?;
    }
    heap[cache].held += size;
    let (patterns, meter) = heap.edit(heap[cache].patterns);
    patterns.append(meter, Entry { hash, key: source.value(), value: pattern.value() }).map(|()| pattern)
}

fn already_compiled(heap: &mut Heap, given: Val, flags: Option<Val>) -> Result<Handle<Pattern>> {
    let Some(pattern) = heap.downcast(given) else {
        ops::hash(heap, given)?;
        return Err(Fault::type_error("first argument must be string or compiled pattern"));
    };
    if ops::truth(heap, flags.unwrap_or(Val::None))? {
        return Err(Fault::value_error("cannot process flags argument with a compiled pattern"));
    }
    Ok(pattern)
}
