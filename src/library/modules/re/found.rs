//! `re.Match`.

use super::engine::{Captures, Template};
use super::pattern::{by_name, shortened_repr};
use super::raise;
use super::scan::Scan;
use super::strand::Strand;
use crate::buffer::{Buffer, Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Marker, NativeClass, Object, Seq, Val, natives};
use crate::library::builtins::generics::class_getitem;
use crate::ops;

pub(super) struct Match {
    pub scan: Scan,
    pub marks: Buffer<u32>,
}

weighs!(Match = 88);

impl Object for Match {
    fn trace(&self, marker: &mut Marker) {
        self.scan.trace(marker);
    }

    fn bytes(&self) -> u64 {
        self.marks.bytes()
    }
}

pub(super) static MATCH: NativeClass = NativeClass {
    name: "re.Match",
    tables: &[natives![of &MATCH;
        method "group(*groups)" => group;
        method "groups(default=)" => groups;
        method "start(group=, /)" => |heap, args| Ok(chosen_span(heap, args)?[0]);
        method "end(group=, /)" => |heap, args| Ok(chosen_span(heap, args)?[1]);
        method "span(group=, /)" => |heap, args| chosen_span(heap, args).and_then(|span| heap.tuple_of(&span));
        method "groupdict(default=)" => group_dict;
        method "expand(template)" => expand;
        field "endpos" => |heap, args| bound(heap, args, 1);
        field "lastgroup" => last_group;
        field "lastindex" => |heap, args| Ok(this(heap, args)?.captures().last_closed().map_or(Val::None, |group| Val::Int(group.into())));
        field "pos" => |heap, args| bound(heap, args, 0);
        field "re" => |heap, args| Ok(this(heap, args)?.scan.pattern.value());
        field "regs" => spans;
        field "string" => |heap, args| Ok(this(heap, args)?.scan.given);
        constructor "__new__(*rest, **keywords)" => |_, _| Err::<Val, _>(Fault::type_error("cannot create 're.Match' instances"));
        classmethod "__class_getitem__(item, /)" => class_getitem;
        method "__copy__()" => |_, args| Ok(args.this);
        method "__deepcopy__(memo, /)" => |_, args| Ok(args.this);
        method "__getitem__(group, /)" => |heap, args| chosen_text(heap, args.object(heap)?, args[0]);
        method "__iter__()" => |_, _| Err::<Val, _>(Fault::type_error("'re.Match' object is not iterable"));
        method "__repr__()" => repr;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

impl Match {
    fn captures(&self) -> Captures<'_> {
        Captures(&self.marks)
    }

    fn span(&self, heap: &Heap, group: u32) -> Result<[Val; 2]> {
        let Some(range) = self.captures().group(group) else { return Ok([Val::Int(-1); 2]) };
        Ok([self.scan.text.index(heap, range.start)?, self.scan.text.index(heap, range.end)?].map(Val::Int))
    }
}

fn this<'a>(heap: &'a Heap, args: &Args) -> Result<&'a Match> {
    Ok(&heap[args.object::<Match>(heap)?])
}

/// The group that a number or a name stands for.
fn number(heap: &mut Heap, found: Handle<Match>, key: Val) -> Result<u32> {
    let number = match ops::to_index(heap, heap.plain(key))? {
        Val::Str(name) => heap[heap[found].scan.pattern].program.group_named(&heap.meter, heap.str(name))?,
        key => key.small_int().and_then(|number| u32::try_from(number).ok()),
    };
    number
        .filter(|&number| number <= heap[found].captures().groups())
        .ok_or_else(|| Fault::index_error("no such group"))
}

fn text(heap: &mut Heap, found: Handle<Match>, group: u32, default: Val) -> Result<Val> {
    heap.meter.charge(4)?;
    let found = &heap[found];
    let (text, range) = (found.scan.text, found.captures().group(group));
    range.map_or(Ok(default), |range| text.part(heap, range))
}

fn chosen_text(heap: &mut Heap, found: Handle<Match>, key: Val) -> Result<Val> {
    number(heap, found, key).and_then(|group| text(heap, found, group, Val::None))
}

fn chosen_span(heap: &mut Heap, args: &Args) -> Result<[Val; 2]> {
    let found = args.object(heap)?;
    let group = args.get(0).map_or(Ok(0), |key| number(heap, found, key))?;
    heap[found].span(heap, group)
}

fn tuple(heap: &mut Heap, count: u32, item: &dyn Fn(&mut Heap, u32) -> Result<Val>) -> Result<Val> {
    let mut items = Seq::with_capacity(&heap.meter, count.into())?;
    (0..count).try_for_each(|index| item(heap, index).and_then(|item| items.push(&heap.meter, item)))?;
    heap.new_tuple(items)
}

fn group(heap: &mut Heap, args: &Args) -> Result<Val> {
    let found = args.object(heap)?;
    match *args.rest {
        [] => text(heap, found, 0, Val::None),
        [key] => chosen_text(heap, found, key),
        ref keys => {
            tuple(heap, keys.len() as u32, &|heap, index| chosen_text(heap, found, keys[index as usize]))
        }
    }
}

fn groups(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (found, default) = (args.object::<Match>(heap)?, args.get(0).unwrap_or(Val::None));
    tuple(heap, heap[found].captures().groups(), &|heap, index| text(heap, found, index + 1, default))
}

fn group_dict(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (found, default) = (args.object::<Match>(heap)?, args.get(0).unwrap_or(Val::None));
    by_name(heap, heap[found].scan.pattern, &|heap, group| text(heap, found, group, default))
}

fn spans(heap: &mut Heap, args: &Args) -> Result<Val> {
    let found = args.object::<Match>(heap)?;
    tuple(heap, heap[found].captures().groups() + 1, &|heap, group| {
        heap.tuple_of(&heap[found].span(heap, group)?)
    })
}

fn bound(heap: &Heap, args: &Args, which: usize) -> Result<i64> {
    let scan = this(heap, args)?.scan;
    scan.text.index(heap, scan.bounds[which] as usize)
}

fn last_group(heap: &mut Heap, args: &Args) -> Result<Val> {
    let found = this(heap, args)?;
    let last = found.captures().last_closed();
    let named = heap[found.scan.pattern].program.names(&heap.meter)?.find(|&(_, group)| Some(group) == last);
    let name = named.map(|(name, _)| Text::copied(&heap.meter, name)).transpose()?;
    name.map_or(Ok(Val::None), |name| heap.new_str(name))
}

fn expand(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (found, source) = (args.object::<Match>(heap)?, Strand::required(heap, args[0])?);
    let scan = heap[found].scan;
    let parsed = Template::parse(&heap.meter, source.source(heap), &heap[scan.pattern].program);
    let (template, mut out) = (parsed.map_err(|failure| raise(heap, failure, args[0]))?, Buffer::default());
    if template.has_groups() && source.is_str() != scan.text.is_str() {
        return Err(super::substitute::wrong_kind(heap, scan.text, 0, args[0]));
    }
    template.expand(&heap.meter, scan.text.bytes(heap), heap[found].captures(), &mut out)?;
    template.discard(&heap.meter);
    source.same_kind(heap, out)
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let found = args.object::<Match>(heap)?;
    let [start, end] = heap[found].span(heap, 0)?.map(|index| index.small_int().unwrap_or(0));
    let shown = text(heap, found, 0, Val::None).and_then(|text| shortened_repr(heap, text, 50))?;
    heap.str_of(&format!("<re.Match object; span=({start}, {end}), match={shown}>"))
}
