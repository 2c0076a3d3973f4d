//! `sub` and `subn`.

use super::engine::{Matcher, Reach, Template};
use super::found::{MATCH, Match};
use super::raise;
use super::scan::{Scan, allowance};
use super::strand::Strand;
use crate::buffer::Buffer;
use crate::fault::{Fault, Result};
use crate::heap::{Heap, Marker, Object, Reply, Step, Task, Val, Want};
use crate::ops;

struct Substitution {
    scan: Scan,
    matcher: Matcher,
    replacement: Val,
    /// The match that a function is being asked about.
    argument: [Val; 1],
    out: Buffer<u8>,
    /// How much of the subject has been dealt with.
    done: usize,
    /// How many pieces CPython would have to join, which only a message shows.
    pieces: u64,
    count: i64,
    most: i64,
    reports_count: bool,
}

pub(super) fn wrong_kind(heap: &Heap, subject: Strand, index: u64, piece: Val) -> Fault {
    let wanted = if subject.is_str() { "str instance" } else { "a bytes-like object" };
    Fault::type_error(format!("sequence item {index}: expected {wanted}, {} found", heap.type_name(piece)))
}

impl Scan {
    pub fn substitute(
        self,
        heap: &mut Heap,
        replacement: Val,
        most: Option<Val>,
        reports_count: bool,
    ) -> Result<Step> {
        heap.meter.charge(20)?;
        let mut substitution = Substitution {
            scan: self,
            most: allowance(heap, most)?,
            matcher: self.matcher(heap)?,
            replacement,
            argument: [Val::None],
            out: Buffer::default(),
            done: 0,
            pieces: 0,
            count: 0,
            reports_count,
        };
        if ops::is_callable(heap, replacement)? {
            return Ok(Step::task(substitution));
        }
        let source = Strand::required(heap, replacement)?;
        let parsed = Template::parse(&heap.meter, source.source(heap), &heap[self.pattern].program);
        let template = parsed.map_err(|failure| raise(heap, failure, replacement))?;
        while substitution.advance(heap)? {
            if source.is_str() != self.text.is_str() {
                return Err(wrong_kind(heap, self.text, substitution.pieces, replacement));
            }
            template.expand(
                &heap.meter,
                self.text.bytes(heap),
                substitution.matcher.captures(),
                &mut substitution.out,
            )?;
        }
        template.discard(&heap.meter);
        let answer = substitution.finish(heap);
        substitution.matcher.discard(&heap.meter);
        answer
    }
}

impl Substitution {
    /// Finds the next match, and copies what comes before it.
    fn advance(&mut self, heap: &Heap) -> Result<bool> {
        if self.count >= self.most || !self.scan.advance(heap, &mut self.matcher, Reach::Anywhere)? {
            return Ok(false);
        }
        let whole = self.matcher.captures().whole();
        self.out.extend(&heap.meter, &self.scan.text.bytes(heap)[self.done..whole.start])?;
        self.pieces += u64::from(self.done < whole.start);
        (self.done, self.count) = (whole.end, self.count + 1);
        Ok(true)
    }

    fn finish(&mut self, heap: &mut Heap) -> Result<Step> {
        let mut text = self.scan.text.value();
        if self.count > 0 {
            self.out.extend(&heap.meter, &self.scan.text.bytes(heap)[self.done..])?;
            text = self.scan.text.same_kind(heap, std::mem::take(&mut self.out))?;
        }
        Ok(if self.reports_count { heap.tuple_of(&[text, Val::Int(self.count)])? } else { text }.into())
    }
}

impl Task for Substitution {
    fn resume(&mut self, heap: &mut Heap, reply: Reply) -> Result<Want<'_>> {
        if let Reply::Value(piece) = reply
            && !matches!(piece, Val::None)
        {
            let text = Strand::of(heap, piece)?.filter(|text| text.is_str() == self.scan.text.is_str());
            let text = text.ok_or_else(|| wrong_kind(heap, self.scan.text, self.pieces, piece))?;
            self.out.extend(&heap.meter, text.bytes(heap))?;
            self.pieces += 1;
        }
        if !self.advance(heap)? {
            return self.finish(heap).map(Want::Finish);
        }
        heap.meter.charge(16)?;
        let marks = Buffer::copied(&heap.meter, self.matcher.captures().0)?;
        self.argument = [heap.new_object(&MATCH, Match { scan: self.scan, marks })?];
        Ok(Want::Call(self.replacement, &self.argument, &[]))
    }

    fn trace(&self, marker: &mut Marker) {
        self.scan.trace(marker);
        marker.mark_all(&[self.replacement, self.argument[0]]);
    }

    fn bytes(&self) -> u64 {
        self.out.bytes() + self.matcher.bytes()
    }
}
