//! Copies values into a run and out of it.

use super::consume::items;
use super::protocols::inline_length;
use super::repr::{container_of, repr, str};
use super::set::{self, Source};
use super::special::{Handler, handler, special};
use super::walk::{Visit, Walk};
use super::{dict, format, number};
use crate::buffer::{Buffer, Text, weighs};
use crate::fault::{Cause, Fault, Result};
use crate::heap::{Class, Collection, Dict, Heap, Id, Seq, Val};
use crate::lang::{Exception, Special};
use crate::limits::MAX_VALUE_DEPTH;
use crate::num::{self, Complex};
use crate::value::{Container, Opaque, Value, ValueBuilder, View};

/// Fuel for what a host does with one exported item: copying it, printing it, converting it.
const EXPORT_FUEL: u64 = 12;
/// A container adds this. It is slow for a host to make, and a pair of brackets is very little output for a node.
const CONTAINER_FUEL: u64 = 32;
/// A decimal, a fraction or a date adds this. A host makes one by calling its class.
const OBJECT_FUEL: u64 = 100;
const LONGEST_FLOAT: u64 = "-1.2345678901234567e-308".len() as u64;

/// A container that is still receiving its items.
struct Unfinished {
    kind: Container,
    items: Seq,
    len: usize,
}

weighs!(Unfinished = 40);

pub(crate) fn import(heap: &mut Heap, value: &Value) -> Result<Val> {
    let mut open: Buffer<Unfinished> = Buffer::default();
    for view in value.walk() {
        heap.meter.charge(2)?;
        let mut finished = match view {
            View::Container(kind, items) if items.len() == 0 => finish(heap, kind, Seq::default())?,
            View::Container(kind, items) => {
                let (len, items) = (items.len(), Seq::with_capacity(&heap.meter, items.len() as u64)?);
                open.push(&heap.meter, Unfinished { kind, items, len })?;
                continue;
            }
            leaf => import_leaf(heap, &leaf)?,
        };
        loop {
            let Some(parent) = open.last_mut() else { return Ok(finished) };
            parent.items.push(&heap.meter, finished)?;
            if parent.items.len() < parent.len {
                break;
            }
            finished = finish(heap, parent.kind, std::mem::take(&mut parent.items))?;
            open.pop();
        }
    }
    Ok(Val::None)
}

fn import_leaf(heap: &mut Heap, leaf: &View) -> Result<Val> {
    match *leaf {
        View::None => Ok(Val::None),
        View::Bool(value) => Ok(Val::bool(value)),
        View::Int(value) => Ok(Val::Int(value)),
        View::BigInt(value) => heap.copy_int(value),
        View::Float(value) => Ok(heap.new_float(value)),
        View::Complex(re, im) => heap.new_complex(Complex { re, im }),
        View::Str(text) => heap.str_of(text),
        View::Bytes(bytes) => heap.new_bytes(Buffer::copied(&heap.meter, bytes)?),
        _ => import_object(heap, leaf),
    }
}

#[inline(never)]
fn import_object(heap: &mut Heap, leaf: &View) -> Result<Val> {
    let not_plain =
        || Fault::unsupported("an input must be plain data: not a range, a cycle or an opaque value");
    match heap.registry.boundary {
        Some(boundary) => (boundary.import)(heap, leaf)?.ok_or_else(not_plain),
        None if matches!(leaf, View::Range(..) | View::Cycle(..) | View::Opaque(..)) => Err(not_plain()),
        None => Err(Fault::unsupported(format!(
            "this build of noexec leaves out the `full` feature, which an input of type {} needs",
            leaf.type_name()
        ))),
    }
}

fn finish(heap: &mut Heap, kind: Container, items: Seq) -> Result<Val> {
    match kind {
        Container::List => heap.new_list(items),
        Container::Tuple => heap.new_tuple(items),
        Container::Set | Container::FrozenSet => {
            let items = Source::Items(heap.add(items)?);
            set::collect(heap, items).map(if kind == Container::Set { Val::Set } else { Val::FrozenSet })
        }
        Container::Dict => {
            let dict = heap.add(Dict::default())?;
            items.as_chunks().0.iter().try_for_each(|&[key, value]| dict::insert(heap, dict, key, value))?;
            items.discard(&heap.meter);
            Ok(Val::Dict(dict))
        }
    }
}

pub(crate) struct Exported {
    pub value: Value,
    /// The `ValueError` that printing the value would raise.
    pub unprintable: Option<Fault>,
}

/// A snapshot of a value, charged to the output limit by the length of its `repr`.
pub(crate) fn export(heap: &mut Heap, value: Val) -> Result<Exported> {
    let written_before = heap.meter.output_written();
    let mut exporter = Exporter {
        heap,
        out: ValueBuilder::new(),
        walk: Walk::default(),
        scratch: String::new(),
        unprintable: None,
        key_depth: None,
        has_equivalents: false,
        copies: Vec::new(),
    };
    exporter.begin(value)?;
    while let Some(visit) = exporter.walk.next(exporter.heap)? {
        match visit {
            Visit::Item { parent, index, item } => {
                exporter.note_place(parent, index);
                exporter.heap.meter.charge_output(if index == 0 { 0 } else { ", ".len() as u64 })?;
                exporter.heap.meter.charge(EXPORT_FUEL)?;
                exporter.begin(item)?;
            }
            Visit::End(_) => drop(exporter.out.close()),
        }
    }
    let Exporter { heap, out, unprintable, has_equivalents, .. } = exporter;
    let mut copy = out.into_value();
    if has_equivalents && unprintable.is_none() {
        let paid = heap.meter.output_written() - written_before;
        copy.set_original(describe(heap, value, paid)?);
    }
    copy.charge_copy(&heap.meter)?;
    Ok(Exported { value: copy, unprintable })
}

/// A value's class and texts, of whose output `paid` bytes are paid for.
fn describe(heap: &mut Heap, value: Val, paid: u64) -> Result<Opaque> {
    let (repr, class) = (repr(heap, value)?, heap.class_of(value));
    let text =
        if container_of(value).is_some() { Text::copied(&heap.meter, &repr)? } else { str(heap, value)? };
    heap.meter.charge_output((repr.len().max(text.len()) as u64).saturating_sub(paid))?;
    Ok(Opaque {
        type_name: heap.layout(class).short_name(),
        class_name: matches!(class, Class::Defined(_)).then(|| heap.type_name(value).to_owned()),
        repr: repr.into_string(),
        text: text.into_string(),
    })
}

struct Exporter<'a> {
    heap: &'a mut Heap,
    out: ValueBuilder,
    walk: Walk,
    scratch: String,
    unprintable: Option<Fault>,
    /// The depth of the outermost dict's key or set's member that is being copied.
    key_depth: Option<usize>,
    has_equivalents: bool,
    /// The lists that stand for deques, and their depths, so that a deque that holds itself is seen to.
    copies: Vec<(Val, Id<Seq>, usize)>,
}

impl Exporter<'_> {
    fn note_place(&mut self, parent: Val, index: usize) {
        if self.key_depth.is_none_or(|depth| depth >= self.walk.depth()) {
            let is_key = parent.as_set().is_some() || (parent.as_dict().is_some() && index.is_multiple_of(2));
            self.key_depth = is_key.then(|| self.walk.depth());
        }
    }

    /// The plain data that a host gets in place of an instance, if there is any.
    fn equivalent(&mut self, value: Val) -> Result<Option<Val>> {
        let (plain, heap) = (self.heap.plain(value), &mut *self.heap);
        // Keys that differ only to the program would merge, and a host cannot hash a list.
        for which in [Special::Eq, Special::Hash].into_iter().filter(|_| self.key_depth.is_some()) {
            if !matches!(handler(heap, value, which)?, Handler::Inline(_)) {
                return Ok(None);
            }
        }
        Ok(match plain {
            Val::Object(id) if heap[id].object.as_range().is_some() => None,
            Val::Object(_) if heap.collection_kind(plain) == Some(Collection::Sequence) => {
                self.copies.retain(|&(.., depth)| depth < self.walk.depth());
                heap.meter.charge(self.copies.len() as u64 / 2)?;
                let open = self.copies.iter().find(|(original, ..)| original.is_identical(plain));
                let copy = open.map_or_else(|| items(heap, plain), |&(_, copy, _)| Ok(copy))?;
                self.copies.push((plain, copy, self.walk.depth()));
                Some(Val::List(copy))
            }
            Val::Str(_) | Val::Bytes(_) => Some(plain),
            _ => (plain.is_number() || container_of(plain).is_some()).then_some(plain),
        })
    }

    /// Copies a decimal, a fraction, a date, a time or a duration, and says whether it was one.
    fn object(&mut self, value: Val) -> Result<bool> {
        let Exporter { heap, unprintable, .. } = self;
        let (Some(boundary), plain @ Val::Object(_)) = (heap.registry.boundary, heap.plain(value)) else {
            return Ok(false);
        };
        let is_subclass = !plain.is_identical(value);
        for which in
            [Special::Eq, Special::Hash].into_iter().filter(|_| is_subclass && self.key_depth.is_some())
        {
            if !matches!(special(heap, value, which)?, Some(Val::Native(_))) {
                return Ok(false);
            }
        }
        let Some((copy, is_as_usual)) = (boundary.export)(heap, plain)? else { return Ok(false) };
        heap.meter.charge(OBJECT_FUEL)?;
        let text_bytes = match copy.view() {
            View::Decimal(text) => ("Decimal('')".len() + text.len()) as u64,
            View::Fraction(top, bottom) => {
                let digits =
                    decimal_bytes(heap, top, unprintable)? + decimal_bytes(heap, bottom, unprintable)?;
                "Fraction(, )".len() as u64 + digits
            }
            _ => {
                let len = copy.repr().len() as u64;
                heap.meter.charge(2 * len).map(|()| len)?
            }
        };
        heap.meter.charge_output(text_bytes)?;
        self.out.push(copy.view());
        self.has_equivalents |= is_subclass || !is_as_usual;
        Ok(true)
    }

    fn begin(&mut self, mut value: Val) -> Result<()> {
        if value.has_protocol() {
            if self.object(value)? {
                return Ok(());
            } else if let Some(plain) = self.equivalent(value)? {
                (value, self.has_equivalents) = (plain, true);
            }
        }
        let Some(kind) = container_of(value) else { return self.leaf(value) };
        let heap = &*self.heap;
        if let Some(up) = self.walk.levels_up_to(heap, value)? {
            return heap.meter.charge_output("[...]".len() as u64).map(|()| self.out.push_cycle(kind, up));
        }
        if self.walk.depth() == MAX_VALUE_DEPTH {
            return Err(Cause::Nesting.into());
        }
        let (opening, closing) = kind.brackets(inline_length(heap, value).unwrap_or(0));
        heap.meter.charge_output((opening.len() + closing.len()) as u64)?;
        heap.meter.charge(CONTAINER_FUEL)?;
        self.out.open(kind);
        self.walk.enter(heap, value)
    }

    fn leaf(&mut self, value: Val) -> Result<()> {
        let Exporter { heap, scratch, unprintable, .. } = self;
        let heap = &**heap;
        let (view, text_bytes) = match value {
            Val::None => (View::None, 4),
            Val::False => (View::Bool(false), 5),
            Val::True => (View::Bool(true), 4),
            Val::Int(value) => {
                let digits = value.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
                (View::Int(value), u64::from(digits) + u64::from(value < 0))
            }
            Val::BigInt(id) => (View::BigInt(&heap[id]), decimal_bytes(heap, &heap[id], unprintable)?),
            // Where one float is the whole answer, it is enough that the longest would fit.
            Val::Float(value) if self.walk.depth() == 0 && heap.meter.output_left() >= LONGEST_FLOAT => {
                (View::Float(value.get()), LONGEST_FLOAT)
            }
            Val::Float(value) => (
                View::Float(value.get()),
                measure(heap, scratch, |out| num::push_float_repr(out, value.get()))?,
            ),
            Val::Complex(id) => (
                View::Complex(heap[id].re, heap[id].im),
                measure(heap, scratch, |out| num::push_complex_repr(out, heap[id]))?,
            ),
            Val::Str(id) => (View::Str(heap.str(id)), format::charge_quoted(heap, value)?),
            Val::Bytes(id) => (View::Bytes(&heap[id]), format::charge_quoted(heap, value)?),
            _ => return self.opaque(value),
        };
        heap.meter.charge_output(text_bytes)?;
        self.out.push(view);
        Ok(())
    }

    fn opaque(&mut self, value: Val) -> Result<()> {
        let heap = &mut *self.heap;
        let opaque = describe(heap, value, 0)?;
        match value {
            Val::Object(id) if let Some(range) = heap[id].object.as_range() => self.out.push_range(range),
            _ => self.out.push_opaque(opaque),
        }
        Ok(())
    }
}

fn measure(heap: &Heap, scratch: &mut String, write: impl FnOnce(&mut String)) -> Result<u64> {
    heap.meter.charge(2 * EXPORT_FUEL)?;
    scratch.clear();
    write(scratch);
    Ok(scratch.len() as u64)
}

fn decimal_bytes(heap: &Heap, value: &num_bigint::BigInt, unprintable: &mut Option<Fault>) -> Result<u64> {
    match number::charge_decimal(&heap.meter, value) {
        Err(fault) if fault.is(Exception::ValueError) => {
            *unprintable = Some(fault);
            heap.meter.charge_bytes(value.bits() / 8).map(|()| value.bits() * 3 / 10)
        }
        other => other,
    }
}
