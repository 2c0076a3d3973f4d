//! The memory that a host needs for its copy of an answer.
//!
//! A run shares what appears twice, and a host does not; `{1, 2, 3, 4, 5}` is 15 bytes of output and 728 of
//! CPython. Each size here is the larger of 64-bit CPython's and V8's, so one verdict serves every interface.

use super::{Container, Node, Value, View, tables};
use crate::error::Finding;
use crate::fault::{Cause, Result};
use crate::limits::{Limit, Limits};
use crate::meter::Meter;

/// The copy may weigh this many times the `output` limit.
const BYTES_PER_OUTPUT_BYTE: u64 = 14;
/// Touching fresh memory is most of the time that a large copy takes.
const BYTES_PER_FUEL: u64 = 16;
/// A node of the [`Value`], which lives until the host has its copy.
const NODE_BYTES: u64 = 16;
const _: () = assert!(size_of::<Node>() as u64 <= NODE_BYTES);
/// V8 gives an array room for 17 items at its first push.
const SHORT_ARRAY_BYTES: u64 = 184;

impl Value {
    /// Pays for what a host will build from this answer, whose `repr` was just charged as output.
    #[inline]
    pub(crate) fn charge_copy(&self, meter: &Meter) -> Result<()> {
        // The output limit bounds a scalar well enough.
        if self.depth == 0 { Ok(()) } else { self.charge_containers(meter) }
    }

    fn charge_containers(&self, meter: &Meter) -> Result<()> {
        let (objects, snapshot) = (self.object_bytes(), self.snapshot_bytes());
        // A response has the `repr` as UTF-8, and then as two of the host's strings.
        let text = meter.output_written() * (1 + 2 * char_width(&self.text));
        let most = most_bytes(meter);
        // Only a response with a `value` field has both the text and the objects.
        if snapshot + objects + text > most
            && (snapshot + objects.max(text) > most || self.survives_json(true))
        {
            return Err(Cause::Exceeded(Finding::too_heavy(most)).into());
        }
        meter.charge(objects / BYTES_PER_FUEL)?;
        tables::charge(self, meter)
    }

    /// Holds values that a host gets together, each already paid for, to the weight of one answer.
    pub(crate) fn check_weight<'a>(values: impl Iterator<Item = &'a Value>, meter: &Meter) -> Result<()> {
        let (bytes, most) =
            (values.map(|value| value.object_bytes() + value.snapshot_bytes()), most_bytes(meter));
        if bytes.sum::<u64>() > most { Err(Cause::Exceeded(Finding::too_heavy(most)).into()) } else { Ok(()) }
    }

    fn object_bytes(&self) -> u64 {
        self.walk().map(|view| object_bytes(&view)).sum()
    }

    fn snapshot_bytes(&self) -> u64 {
        self.nodes.len() as u64 * NODE_BYTES + (self.text.len() + self.bytes.len()) as u64
    }
}

fn most_bytes(meter: &Meter) -> u64 {
    // Lowering `output` already lowers the weight of what fits in it.
    meter.limit(Limit::Output).max(Limits::default().get(Limit::Output)).saturating_mul(BYTES_PER_OUTPUT_BYTE)
}

/// One object, without the objects that it holds. A box of the snapshot's counts too.
fn object_bytes(view: &View<'_>) -> u64 {
    let int_bytes = |bits: u64| block(24 + 4 * bits.div_ceil(30));
    match *view {
        View::None | View::Bool(_) | View::Int(-5..=256) | View::Cycle(..) => 0,
        View::Int(value) => int_bytes(u64::from(u64::BITS - value.unsigned_abs().leading_zeros())),
        View::BigInt(value) => 64 + 2 * int_bytes(value.bits()),
        View::Float(_) => 32,
        View::Complex(..) => 32 + 72,
        // Both hosts share the shortest strings.
        View::Str(text) if text.len() <= 1 => 0,
        View::Str(text) if text.is_ascii() => block(49 + text.len() as u64),
        View::Str(text) => block(76 + text.len() as u64 * char_width(text)),
        // A `Uint8Array` and its buffer.
        View::Bytes(bytes) => block(200 + bytes.len() as u64),
        // For these, JavaScript has an object that holds the text.
        View::Decimal(text) => block(128 + text.len() as u64),
        View::Fraction(top, bottom) => 192 + 4 * (int_bytes(top.bits()) + int_bytes(bottom.bits())),
        View::Date(_) | View::TimeDelta(_) => 96,
        View::Time(time) | View::DateTime(_, time) => 256 + 4 * time.zone_name.map_or(0, str::len) as u64,
        View::Range(..) => 64 + 48 + 4 * 32,
        View::Opaque(_, repr) => 128 + 2 * repr.len() as u64,
        View::Container(kind, ref items) => container_bytes(kind, items.len() as u64),
    }
}

fn container_bytes(kind: Container, len: u64) -> u64 {
    match kind {
        Container::List | Container::Tuple | Container::Dict if len == 0 => 64,
        // An array grows by half.
        Container::List | Container::Tuple => SHORT_ARRAY_BYTES.max(48 + 12 * len),
        Container::Set | Container::FrozenSet => match tables::set_places(len) {
            tables::FIRST_PLACES => 224,
            places => 240 + 16 * places,
        },
        // Two thirds of the places have an entry of three words, and each has an index of up to four bytes.
        Container::Dict => 96 + 20 * tables::dict_places(len / 2),
    }
}

/// CPython stores every character of a str as wide as its widest.
fn char_width(text: &str) -> u64 {
    match text.bytes().max() {
        Some(0xf0..) => 4,
        Some(0xc4..) => 2,
        _ => 1,
    }
}

fn block(bytes: u64) -> u64 {
    bytes.next_multiple_of(16)
}
