//! `re.Pattern`.

use super::engine::{Program, Reach, flag};
use super::scan::Scan;
use super::strand::Strand;
use crate::buffer::weighs;
use crate::fault::{Fault, Result};
use crate::heap::{Args, Handle, Heap, Marker, NativeClass, Object, Val, natives};
use crate::library::builtins::generics::class_getitem;
use crate::ops;

const FLAG_NAMES: [(u32, &str); 7] = [
    (flag::IGNORECASE, "re.IGNORECASE"),
    (flag::LOCALE, "re.LOCALE"),
    (flag::MULTILINE, "re.MULTILINE"),
    (flag::DOTALL, "re.DOTALL"),
    (flag::UNICODE, ""),
    (flag::VERBOSE, "re.VERBOSE"),
    (flag::ASCII, "re.ASCII"),
];

pub(super) struct Pattern {
    pub source: Strand,
    pub program: Program,
}

weighs!(Pattern = 224);

impl Object for Pattern {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.source.value());
    }

    fn bytes(&self) -> u64 {
        self.program.bytes()
    }
}

pub(super) static PATTERN: NativeClass = NativeClass {
    name: "re.Pattern",
    tables: &[natives![of &PATTERN;
        method "match(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.find(heap, Reach::Prefix);
        method "search(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.find(heap, Reach::Anywhere);
        method "fullmatch(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.find(heap, Reach::Whole);
        method "findall(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.find_all(heap);
        method "finditer(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.into_iterator(heap);
        method "split(string, maxsplit: index=)" => |heap, args| whole(heap, args, 0)?.split(heap, args.get(1));
        method "sub(repl, string, count: index=)" => |heap, args| whole(heap, args, 1)?.substitute(heap, args[0], args.get(2), false);
        method "subn(repl, string, count: index=)" => |heap, args| whole(heap, args, 1)?.substitute(heap, args[0], args.get(2), true);
        method "scanner(string, pos: index=, endpos: index=)" => |heap, args| window(heap, args)?.into_scanner(heap);
        field "flags" => |heap, args| Ok(i64::from(this(heap, args)?.program.flags.cast_signed()));
        field "groupindex" => |heap, args| by_name(heap, args.object(heap)?, &|_, group| Ok(Val::Int(group.into())));
        field "groups" => |heap, args| Ok(i64::from(this(heap, args)?.program.groups));
        field "pattern" => |heap, args| Ok(this(heap, args)?.source.value());
        constructor "__new__(*rest, **keywords)" => |_, _| Err::<Val, _>(Fault::type_error("cannot create 're.Pattern' instances"));
        classmethod "__class_getitem__(item, /)" => class_getitem;
        method "__copy__()" => |_, args| Ok(args.this);
        method "__deepcopy__(memo, /)" => |_, args| Ok(args.this);
        method "__eq__(other, /)" => equals;
        method "__hash__()" => |heap, args| ops::hash(heap, this(heap, args)?.source.value()).map(u64::cast_signed);
        method "__repr__()" => repr;
    ]],
    is_final: true,
    ..NativeClass::PLAIN
};

fn this<'a>(heap: &'a Heap, args: &Args) -> Result<&'a Pattern> {
    Ok(&heap[args.object::<Pattern>(heap)?])
}

fn window(heap: &mut Heap, args: &Args) -> Result<Scan> {
    Scan::new(heap, args.object(heap)?, args[0], [args.get(1), args.get(2)])
}

fn whole(heap: &mut Heap, args: &Args, subject: usize) -> Result<Scan> {
    Scan::new(heap, args.object(heap)?, args[subject], [None, None])
}

/// A dict with a value for each named group.
pub(super) fn by_name(
    heap: &mut Heap,
    pattern: Handle<Pattern>,
    value_of: &dyn Fn(&mut Heap, u32) -> Result<Val>,
) -> Result<Val> {
    let (dict, mut index) = (heap.new_dict()?, 0);
    while let Some((name, group)) = heap[pattern].program.name(index) {
        let name = heap.new_str(crate::buffer::Text::copied(&heap.meter, name)?)?;
        let value = value_of(heap, group)?;
        ops::dict::insert(heap, dict, name, value)?;
        index += 1;
    }
    Ok(Val::Dict(dict))
}

fn equals(heap: &mut Heap, args: &Args) -> Result<Val> {
    let Some(other) = heap.downcast::<Pattern>(args[0]) else { return Ok(Val::NotImplemented) };
    let (ours, theirs) = (this(heap, args)?, &heap[other]);
    Ok(Val::bool(
        ours.program.flags == theirs.program.flags
            && ops::same(heap, ours.source.value(), theirs.source.value())?,
    ))
}

/// The start of a value's repr.
pub(super) fn shortened_repr(heap: &mut Heap, value: Val, characters: usize) -> Result<String> {
    let text = ops::repr(heap, value)?;
    heap.meter.charge(40 + text.len().min(characters) as u64)?;
    Ok(text.chars().take(characters).collect())
}

fn repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let (source, flags) = this(heap, args).map(|pattern| (pattern.source.value(), pattern.program.flags))?;
    let unknown = FLAG_NAMES.iter().fold(flags, |left, (bit, _)| left & !bit);
    let hex = if unknown == 0 { String::new() } else { format!("{unknown:#x}") };
    let set = FLAG_NAMES.iter().filter(|(bit, _)| flags & bit != 0).map(|&(_, name)| name);
    let names: Vec<&str> = set.chain([hex.as_str()]).filter(|name| !name.is_empty()).collect();
    let comma = if names.is_empty() { "" } else { ", " };
    let text = format!("re.compile({}{comma}{})", shortened_repr(heap, source, 200)?, names.join("|"));
    heap.str_of(&text)
}
