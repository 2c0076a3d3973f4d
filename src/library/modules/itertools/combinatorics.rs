//! `product`, `permutations` and the two kinds of combination.

use crate::buffer::{Buffer, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Heap, Marker, NativeClass, Object, Seq, Step, Table, Val, natives};
use crate::library::modules::holding::state;
use crate::ops;

iterator!(PRODUCT "product", "__new__(*iterables, repeat: index=)" => new_product, next;);
iterator!(PERMUTATIONS "permutations", "__new__(iterable: items, r=)" => new_permutations, next;);
iterator!(COMBINATIONS "combinations", "__new__(iterable: items, r: index)" => new_combinations, next;);
iterator!(MULTISETS "combinations_with_replacement", "__new__(iterable: items, r: index)" => new_multisets, next;);

/// Tuples of items from a pool, in the lexicographic order of their indexes.
#[derive(Default)]
struct Choices {
    /// For a product, the items of all its factors.
    pool: Seq,
    /// The first `width` are those of the latest tuple.
    indexes: Buffer<u32>,
    width: usize,
    /// For a product, where each factor begins in the pool, and where the last ends. For permutations, how many
    /// more items each place will take before the one to its left changes.
    marks: Buffer<u32>,
    /// Moves to the next tuple, and returns how many indexes it moved, or `None` at the end. Absent once it is over.
    advance: Option<fn(&mut Choices) -> Option<usize>>,
    has_started: bool,
}

weighs!(Choices = 96);

impl Object for Choices {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&self.pool);
    }

    fn bytes(&self) -> u64 {
        self.pool.bytes() + self.indexes.bytes() + self.marks.bytes()
    }
}

impl Choices {
    fn advance_product(&mut self) -> Option<usize> {
        let factors = self.marks.len() - 1;
        for (place, index) in self.indexes.iter_mut().enumerate().rev() {
            *index += 1;
            if *index < self.marks[place % factors + 1] {
                return Some(0);
            }
            *index = self.marks[place % factors];
        }
        None
    }

    fn advance_permutation(&mut self) -> Option<usize> {
        let (len, mut moved) = (self.indexes.len(), 0);
        for (place, left) in self.marks.iter_mut().enumerate().rev() {
            if *left > 0 {
                self.indexes.swap(place, len - *left as usize);
                *left -= 1;
                return Some(moved);
            }
            // The swaps have left the rest in order, but for the greatest, which is in front.
            let greatest = self.indexes[place];
            self.indexes.copy_within(place + 1.., place);
            self.indexes[len - 1] = greatest;
            *left = (len - place - 1) as u32;
            moved += len - place;
        }
        None
    }

    fn advance_combination(&mut self) -> Option<usize> {
        let slack = self.pool.len() - self.width;
        let place = (0..self.width).rfind(|&place| (self.indexes[place] as usize) < place + slack)?;
        let first = self.indexes[place] + 1;
        self.indexes[place..].iter_mut().zip(first..).for_each(|(index, next)| *index = next);
        Some(0)
    }

    fn advance_multiset(&mut self) -> Option<usize> {
        let place = self.indexes.iter().rposition(|&index| index as usize + 1 < self.pool.len())?;
        let next = self.indexes[place] + 1;
        self.indexes[place..].fill(next);
        Some(0)
    }
}

fn next(heap: &mut Heap, this: Val) -> Result<Step> {
    let this = state::<Choices>(heap, this)?;
    let mut tuple = heap.new_seq(heap[this].width)?;
    let (choices, meter) = heap.edit_object(this);
    let Some(advance) = choices.advance else { return Ok(Step::END) };
    meter.charge(2 + choices.width as u64 / 2)?;
    if std::mem::replace(&mut choices.has_started, true) {
        let Some(moved) = advance(choices) else {
            choices.advance = None;
            return Ok(Step::END);
        };
        // Moving n indexes comes only after n tuples, so paying afterwards lets little run unpaid.
        meter.charge(moved as u64 / 16)?;
    }
    for &index in &choices.indexes[..choices.width] {
        tuple.push_if_room(choices.pool[index as usize]);
    }
    heap.add_inline(tuple).map(|tuple| Val::Tuple(tuple).into())
}

fn numbers(heap: &Heap, count: u64, number: impl Fn(usize) -> u32) -> Result<Buffer<u32>> {
    let mut numbers = Buffer::filled(&heap.meter, 0, count)?;
    heap.meter.charge(count / 2)?;
    numbers.iter_mut().enumerate().for_each(|(place, slot)| *slot = number(place));
    Ok(numbers)
}

fn pool_of(heap: &mut Heap, iterable: Val) -> Result<Seq> {
    let items = ops::items(heap, iterable)?;
    Seq::copied(&heap.meter, &heap[items])
}

fn width_of(width: i64) -> Result<u64> {
    u64::try_from(width).map_err(|_| Fault::value_error("r must be non-negative"))
}

fn nothing(heap: &mut Heap, class: &'static NativeClass) -> Result<Val> {
    heap.new_object(class, Choices::default())
}

/// Gathers a product's factors, which must wait until `repeat` is known not to be 0.
static GATHER_FACTORS: Table =
    natives![in "itertools"; function "product(*iterables: items, repeat=)" => product_of;];

fn new_product(heap: &mut Heap, args: &Args) -> Result<Step> {
    let times = ops::index(heap, args.get(0).unwrap_or(Val::Int(1)))?;
    if times < 0 {
        return Err(Fault::value_error("repeat argument cannot be negative"));
    }
    let (factors, keywords) =
        (if times == 0 { &[] } else { args.rest }, [(heap.intern("repeat")?.text, Val::Int(times))]);
    ops::call_with(heap, Val::Native(&GATHER_FACTORS[0]), factors, &keywords)
}

fn product_of(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (times, factors) = (ops::index(heap, args[0])?.unsigned_abs(), args.rest);
    let width = times.saturating_mul(factors.len() as u64);
    if width >= 1 << 60 {
        return Err(Fault::overflow("repeat argument too large"));
    }
    let (mut pool, mut marks) = (Seq::default(), Buffer::filled(&heap.meter, 0, 1)?);
    for &factor in factors {
        let items = ops::items(heap, factor)?;
        pool.extend(&heap.meter, &heap[items])?;
        marks.push(&heap.meter, pool.len() as u32)?;
    }
    if marks.windows(2).any(|bounds| bounds[0] == bounds[1]) {
        return nothing(heap, &PRODUCT);
    }
    let indexes = numbers(heap, width, |place| marks[place % factors.len()])?;
    let advance = Some(Choices::advance_product as _);
    heap.new_object(
        &PRODUCT,
        Choices { pool, width: indexes.len(), indexes, marks, advance, has_started: false },
    )
}

fn new_permutations(heap: &mut Heap, args: &Args) -> Result<Val> {
    let pool = pool_of(heap, args[0])?;
    let width = match args.given(1) {
        None => pool.len() as u64,
        Some(width) if heap.plain(width).is_int() => width_of(ops::index(heap, width)?)?,
        Some(_) => return Err(Fault::type_error("Expected int as r")),
    };
    if width > pool.len() as u64 {
        return nothing(heap, &PERMUTATIONS);
    }
    let indexes = numbers(heap, pool.len() as u64, |place| place as u32)?;
    let marks = numbers(heap, width, |place| (pool.len() - place - 1) as u32)?;
    let advance = Some(Choices::advance_permutation as _);
    heap.new_object(
        &PERMUTATIONS,
        Choices { pool, width: marks.len(), indexes, marks, advance, has_started: false },
    )
}

fn pool_and_width(heap: &mut Heap, args: &Args) -> Result<(Seq, u64)> {
    let width = ops::index(heap, args[1])?;
    Ok((pool_of(heap, args[0])?, width_of(width)?))
}

fn new_combinations(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (pool, width) = pool_and_width(heap, args)?;
    if width > pool.len() as u64 {
        return nothing(heap, &COMBINATIONS);
    }
    let (indexes, advance) =
        (numbers(heap, width, |place| place as u32)?, Some(Choices::advance_combination as _));
    heap.new_object(
        &COMBINATIONS,
        Choices { pool, width: indexes.len(), indexes, advance, ..Choices::default() },
    )
}

fn new_multisets(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (pool, width) = pool_and_width(heap, args)?;
    if pool.is_empty() && width > 0 {
        return nothing(heap, &MULTISETS);
    }
    let (indexes, advance) = (Buffer::filled(&heap.meter, 0, width)?, Some(Choices::advance_multiset as _));
    heap.new_object(
        &MULTISETS,
        Choices { pool, width: indexes.len(), indexes, advance, ..Choices::default() },
    )
}
