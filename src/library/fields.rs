//! `_fields`: what `order.total` does under the `fields` option.

use crate::fault::{Fault, Result};
use crate::heap::{Args, Dict, Heap, Id, Module, Step, Val, natives};
use crate::ops::{attribute, dict};

pub(super) static MODULE: Module = Module {
    name: "_fields",
    tables: &[natives![in "_fields";
        function "read(object, name, is_attribute, /)" in Calc => read;
    ]],
    ..Module::PLAIN
};

/// How many keys a hint lists, and how many bytes of each.
const LISTED_KEYS: usize = 30;
const LISTED_BYTES: usize = 60;

/// `is_attribute` says that the gate admits an attribute of this name.
fn read(heap: &mut Heap, args: &Args) -> Result<Step> {
    let (object, key) = (args[0], args[1]);
    let record = heap.plain(object).as_dict();
    if let Some(value) = record.map(|record| dict::get(heap, record, key)).transpose()?.flatten() {
        return Ok(value.into());
    }
    let name = attribute::checked_name(heap, key)?;
    let is_attribute = matches!(args[2], Val::True) || matches!(object, Val::Module(_));
    match (object, record) {
        // `order.items` is a missing key, and not a method. Only `get` is often used without being called.
        (Val::Dict(record), _) if key.as_str().is_none_or(|key| heap.str(key) != "get") => {
            Err(missing_key(heap, record, key)?)
        }
        _ if is_attribute => attribute::get(heap, object, name),
        (_, Some(record)) => Err(missing_key(heap, record, key)?),
        (_, None) => Err(attribute::unadmitted(heap, object, name)?),
    }
}

fn missing_key(heap: &mut Heap, record: Id<Dict>, key: Val) -> Result<Fault> {
    let texts =
        heap[record].entries(&heap.meter)?.filter_map(|entry| entry.key.as_str()).map(|id| heap.str(id));
    let mut keys: Vec<_> =
        texts.take(LISTED_KEYS + 1).map(|key| &key[..key.floor_char_boundary(LISTED_BYTES)]).collect();
    heap.meter.charge(100 + 20 * keys.len() as u64)?;
    if let Some(extra) = keys.get_mut(LISTED_KEYS) {
        *extra = "…";
    }
    let hint = if keys.is_empty() {
        "it has no fields".to_owned()
    } else {
        format!("the fields are {}", keys.join(", "))
    };
    let error = heap.key_error(key);
    Ok(heap.with_hint(error, hint))
}
