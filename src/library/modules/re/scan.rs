//! A pattern on its way through a subject.

use super::engine::{Captures, Matcher, Reach, Subject};
use super::found::{MATCH, Match};
use super::pattern::Pattern;
use super::strand::Strand;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Handle, Heap, Marker, NativeClass, Object, Seq, Step, Val, natives};
use crate::ops;

#[derive(Clone, Copy)]
pub(super) struct Scan {
    pub pattern: Handle<Pattern>,
    /// The subject as the program gave it.
    pub given: Val,
    pub text: Strand,
    /// The offsets of `pos` and `endpos`.
    pub bounds: [u32; 2],
    /// Where the last match ended.
    at: u32,
    /// It was empty, so the next one must not be, if it starts there.
    must_advance: bool,
}

weighs!(Scan = 64);

impl Object for Scan {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.pattern.value(), self.given, self.text.value()]);
    }
}

static ITERATOR: NativeClass =
    NativeClass { name: "callable_iterator", next: Some(next_match), is_final: true, ..NativeClass::PLAIN };

static SCANNER: NativeClass = NativeClass {
    name: "_sre.SRE_Scanner",
    tables: &[natives![of &SCANNER;
        method "match()" => |heap, args| resume(heap, args.this, Reach::Prefix);
        method "search()" => |heap, args| resume(heap, args.this, Reach::Anywhere);
        field "pattern" => |heap, args| Ok(heap[args.object::<Scan>(heap)?].pattern.value());
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

/// The next match of a scan that is in the heap, or `None` from the first failure on.
fn resume(heap: &mut Heap, scan: Val, reach: Reach) -> Result<Val> {
    let Some(handle) = heap.downcast::<Scan>(scan).filter(|&scan| heap[scan].at <= heap[scan].bounds[1])
    else {
        return Ok(Val::None);
    };
    let mut scan = heap[handle];
    let found = scan.find(heap, reach)?;
    heap[handle] = scan;
    Ok(found)
}

fn next_match(heap: &mut Heap, iterator: Val) -> Result<Step> {
    let found = resume(heap, iterator, Reach::Anywhere)?;
    Ok(if let Val::None = found { Step::END } else { found.into() })
}

/// How many matches `count` or `maxsplit` allows.
pub(super) fn allowance(heap: &Heap, given: Option<Val>) -> Result<i64> {
    let count = given.map_or(Ok(0), |count| ops::index(heap, count))?;
    Ok(if count == 0 { i64::MAX } else { count })
}

impl Scan {
    pub fn new(
        heap: &mut Heap,
        pattern: Handle<Pattern>,
        given: Val,
        bounds: [Option<Val>; 2],
    ) -> Result<Scan> {
        heap.meter.charge(6)?;
        let [start, end] = bounds.map(|bound| bound.map(|index| ops::index(heap, index)).transpose());
        let (start, end) = (start?, end?);
        let Some(text) = Strand::of(heap, given)? else {
            return Err(Fault::type_error(format!(
                "expected string or bytes-like object, got '{}'",
                heap.type_name(given)
            )));
        };
        match (heap[pattern].source.is_str(), text.is_str()) {
            (true, false) => {
                return Err(Fault::type_error("cannot use a string pattern on a bytes-like object"));
            }
            (false, true) => {
                return Err(Fault::type_error("cannot use a bytes pattern on a string-like object"));
            }
            _ => {}
        }
        let at = start.map_or(Ok(0), |index| text.offset(heap, index))? as u32;
        let end = end.map_or(Ok(text.bytes(heap).len()), |index| text.offset(heap, index))? as u32;
        Ok(Scan { pattern, given, text, bounds: [at, end], at, must_advance: false })
    }

    pub fn matcher(&self, heap: &Heap) -> Result<Matcher> {
        Matcher::new(&heap.meter, &heap[self.pattern].program)
    }

    /// Finds the next match, whose captures are then the matcher's.
    pub fn advance(&mut self, heap: &Heap, matcher: &mut Matcher, reach: Reach) -> Result<bool> {
        let is_utf8 = matches!(self.text, Strand::Str(id) if !heap.is_ascii(id));
        let subject = Subject { bytes: &self.text.bytes(heap)[..self.bounds[1] as usize], is_utf8 };
        let program = &heap[self.pattern].program;
        heap.meter.charge(4)?;
        if !matcher.find(&heap.meter, program, subject, self.at as usize, reach, self.must_advance)? {
            self.at = self.bounds[1] + 1;
            return Ok(false);
        }
        let whole = matcher.captures().whole();
        (self.at, self.must_advance) = (whole.end as u32, whole.is_empty());
        Ok(true)
    }

    /// The next match as an object, or `None`.
    pub fn find(&mut self, heap: &mut Heap, reach: Reach) -> Result<Val> {
        let mut matcher = self.matcher(heap)?;
        if !self.advance(heap, &mut matcher, reach)? {
            matcher.discard(&heap.meter);
            return Ok(Val::None);
        }
        let marks = matcher.into_captures(&heap.meter);
        heap.meter.charge(10)?;
        heap.new_object(&MATCH, Match { scan: *self, marks })
    }

    pub fn into_iterator(self, heap: &mut Heap) -> Result<Val> {
        heap.new_object(&ITERATOR, self)
    }

    pub fn into_scanner(self, heap: &mut Heap) -> Result<Val> {
        heap.new_object(&SCANNER, self)
    }

    /// The text of a group, or `default` if it took no part.
    fn group(&self, heap: &mut Heap, captures: Captures<'_>, group: u32, default: Val) -> Result<Val> {
        heap.meter.charge(3)?;
        captures.group(group).map_or(Ok(default), |range| self.text.part(heap, range))
    }

    pub fn find_all(mut self, heap: &mut Heap) -> Result<Val> {
        let (mut matcher, mut found) = (self.matcher(heap)?, Seq::default());
        let groups = heap[self.pattern].program.groups;
        let empty = if groups == 0 { Val::None } else { self.text.part(heap, 0..0)? };
        while self.advance(heap, &mut matcher, Reach::Anywhere)? {
            let item = if groups <= 1 {
                self.group(heap, matcher.captures(), groups, empty)?
            } else {
                let mut texts = Seq::with_capacity(&heap.meter, groups.into())?;
                self.push_groups(heap, &mut texts, matcher.captures(), empty)?;
                heap.new_tuple(texts)?
            };
            found.push(&heap.meter, item)?;
        }
        matcher.discard(&heap.meter);
        heap.new_list(found)
    }

    fn push_groups(
        &self,
        heap: &mut Heap,
        out: &mut Seq,
        captures: Captures<'_>,
        default: Val,
    ) -> Result<()> {
        (1..=captures.groups()).try_for_each(|group| {
            let text = self.group(heap, captures, group, default)?;
            out.push(&heap.meter, text)
        })
    }

    pub fn split(mut self, heap: &mut Heap, most: Option<Val>) -> Result<Val> {
        let (mut left, mut matcher, mut pieces, mut done) =
            (allowance(heap, most)?, self.matcher(heap)?, Seq::default(), 0);
        while left > 0 && self.advance(heap, &mut matcher, Reach::Anywhere)? {
            let whole = matcher.captures().whole();
            let piece = self.text.part(heap, done..whole.start)?;
            pieces.push(&heap.meter, piece)?;
            self.push_groups(heap, &mut pieces, matcher.captures(), Val::None)?;
            (left, done) = (left - 1, whole.end);
        }
        matcher.discard(&heap.meter);
        let last = self.text.part(heap, done..self.bounds[1] as usize)?;
        pieces.push(&heap.meter, last)?;
        heap.new_list(pieces)
    }
}
