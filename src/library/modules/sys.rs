//! `sys`: the standard streams, the limits that a program may change, and facts about numbers.

use super::io::standard::{self, Channel};
use crate::buffer::{Text, weighs};
use crate::fault::{Fault, Result};
use crate::heap::{
    Args, Class, Handle, Heap, Marker, Module, NativeClass, Object, Owner, Seq, Table, Val, classes, natives,
};
use crate::lang::Exception;
use crate::limits::Limit;
use crate::ops::{self, format::c_int};

pub(super) static MODULE: Module = Module {
    name: "sys",
    tables: &[MEMBERS],
    absent: "abiflags activate_stack_trampoline addaudithook api_version audit base_exec_prefix base_prefix \
        breakpointhook builtin_module_names call_tracing copyright deactivate_stack_trampoline displayhook \
        dont_write_bytecode exc_info excepthook exception exec_prefix executable flags get_asyncgen_hooks \
        get_coroutine_origin_tracking_depth getallocatedblocks getdlopenflags getfilesystemencodeerrors \
        getfilesystemencoding getprofile getrefcount getsizeof getswitchinterval gettrace getunicodeinternedsize \
        hash_info implementation is_finalizing is_stack_trampoline_active meta_path modules monitoring orig_argv \
        path path_hooks path_importer_cache platform platlibdir prefix pycache_prefix set_asyncgen_hooks \
        set_coroutine_origin_tracking_depth setdlopenflags setprofile setswitchinterval settrace \
        stdlib_module_names thread_info unraisablehook warnoptions",
    ..Module::PLAIN
};

/// CPython refuses a lower limit on digits.
const FEWEST_DIGITS: i64 = 640;

static MEMBERS: Table = natives![in "sys";
    constant "stdin" => |heap, _| standard::get(heap, Channel::Input);
    constant "stdout" => |heap, _| standard::get(heap, Channel::Output);
    constant "stderr" => |heap, _| standard::get(heap, Channel::Errors);
    setter "stdin(file, /)" => |heap, args| standard::set(heap, Channel::Input, args[0]);
    setter "stdout(file, /)" => |heap, args| standard::set(heap, Channel::Output, args[0]);
    setter "stderr(file, /)" => |heap, args| standard::set(heap, Channel::Errors, args[0]);
    constant "argv" => |heap, _| state(heap).map(|state| heap[state].argv);
    setter "argv(arguments, /)" => |heap, args| state(heap).map(|state| heap[state].argv = args[0]);
    function "exit(status=, /)" => |heap, args| Err::<(), _>(match args.given(0) {
        Some(Val::Tuple(id)) => Seq::copied(&heap.meter, &heap[id]).map(|arguments| heap.throw(Exception::SystemExit, &arguments))?,
        status => heap.throw(Exception::SystemExit, status.as_slice()),
    });
    function "getrecursionlimit()" => |heap, _| state(heap).map(|state| heap[state].call_depth.asked);
    function "setrecursionlimit(limit: index, /)" => set_recursion_limit;
    function "get_int_max_str_digits()" => |heap, _| state(heap).map(|state| heap[state].int_digits.asked);
    function "set_int_max_str_digits(maxdigits: index)" => set_digit_limit;
    function "getdefaultencoding()" => |heap, _| heap.str_of("utf-8");
    function "intern(string, /)" => intern;
    constant "byteorder" => |heap, _| heap.str_of("little");
    constant "float_repr_style" => |heap, _| heap.str_of("short");
    constant "maxsize" => |_, _| Ok(i64::MAX);
    constant "maxunicode" => |_, _| Ok(i64::from(u32::from(char::MAX)));
    constant "hexversion" => |_, _| Ok(0x030d_00f0);
    constant "version" => |heap, _| heap.str_of("3.13.0 (noexec)");
    constant "version_info" => |heap, _| {
        let level = heap.str_of("final")?;
        record(heap, &VERSION_INFO, &[Val::Int(3), Val::Int(13), Val::Int(0), level, Val::Int(0)])
    };
    constant "int_info" => |heap, _| record(heap, &INT_INFO, &[30, 4, 4300, FEWEST_DIGITS].map(Val::Int));
    constant "float_info" => float_info;
];

/// Declares a tuple whose items have names.
macro_rules! record_class {
    ($class:ident $name:literal: $($field:literal)*) => {
        static $class: NativeClass = NativeClass {
            name: $name,
            bases: &[&classes::TUPLE],
            tables: &[
                natives![of &$class; $(field $field => record_field;)*],
                natives![of &$class;
                    constructor "__new__(*arguments, **keywords)" => |_, _| Err::<(), _>(Fault::type_error(concat!("cannot create '", $name, "' instances")));
                    method "__repr__()" => record_repr;
                ],
            ],
            is_final: true,
            absent: "n_fields n_sequence_fields n_unnamed_fields",
            ..NativeClass::PLAIN
        };
    };
}

record_class!(VERSION_INFO "sys.version_info": "major" "minor" "micro" "releaselevel" "serial");
record_class!(INT_INFO "sys.int_info": "bits_per_digit" "sizeof_digit" "default_max_str_digits" "str_digits_check_threshold");
record_class!(FLOAT_INFO "sys.float_info": "max" "max_exp" "max_10_exp" "min" "min_exp" "min_10_exp" "dig" "mant_dig" "epsilon" "radix" "rounds");

fn record(heap: &mut Heap, class: &'static NativeClass, items: &[Val]) -> Result<Val> {
    let items = heap.tuple_of(items)?;
    heap.new_instance(Class::Native(class), items).map(Val::Instance)
}

fn named_items(heap: &Heap, args: &Args) -> Vec<(&'static str, Val)> {
    let (Owner::Class(class), Val::Tuple(id)) = (args.member.owner, heap.plain(args.this)) else {
        return Vec::new();
    };
    class.tables[0].iter().map(|field| field.name).zip(heap[id].iter().copied()).collect()
}

fn record_field(heap: &mut Heap, args: &Args) -> Result<Val> {
    heap.meter.charge(16)?;
    Ok(named_items(heap, args)
        .iter()
        .find(|item| item.0 == args.member.name)
        .map_or(Val::None, |item| item.1))
}

fn record_repr(heap: &mut Heap, args: &Args) -> Result<Val> {
    let mut out = Text::copied(&heap.meter, heap.type_name(args.this))?;
    for (index, (name, item)) in named_items(heap, args).into_iter().enumerate() {
        [if index == 0 { "(" } else { ", " }, name, "="]
            .iter()
            .try_for_each(|part| out.push_str(&heap.meter, part))?;
        ops::push_repr(heap, &mut out, item)?;
    }
    out.push(&heap.meter, ')')?;
    heap.new_str(out)
}

fn float_info(heap: &mut Heap, _: &Args) -> Result<Val> {
    let [max, min, epsilon] = [f64::MAX, f64::MIN_POSITIVE, f64::EPSILON].map(Val::float);
    let [max_exp, max_10_exp, min_exp, min_10_exp, digits, bits, radix, rounds] =
        [1024, 308, -1021, -307, 15, 53, 2, 1].map(Val::Int);
    let items = [max, max_exp, max_10_exp, min, min_exp, min_10_exp, digits, bits, epsilon, radix, rounds];
    record(heap, &FLOAT_INFO, &items)
}

struct State {
    argv: Val,
    call_depth: Adjustable,
    int_digits: Adjustable,
}

/// A limit as the program last set it, and as the host did. The lower of them holds.
#[derive(Clone, Copy)]
struct Adjustable {
    asked: i64,
    of_host: u64,
}

weighs!(State = 48);

impl Object for State {
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.argv);
    }
}

fn state(heap: &mut Heap) -> Result<Handle<State>> {
    heap.singleton(|heap| {
        let [call_depth, int_digits] = [Limit::CallDepth, Limit::IntDigits].map(|limit| {
            let of_host = heap.meter.limit(limit);
            Adjustable { asked: of_host.min(i32::MAX as u64) as i64, of_host }
        });
        let name = heap.str_of("")?;
        let argv = heap.new_list(Seq::copied(&heap.meter, &[name])?)?;
        heap.add_object(&classes::OBJECT, State { argv, call_depth, int_digits })
    })
}

fn set_recursion_limit(heap: &mut Heap, args: &Args) -> Result<()> {
    let (asked, state) = (c_int(heap, args[0])?, state(heap)?);
    if asked < 1 {
        return Err(Fault::value_error("recursion limit must be greater or equal than 1"));
    }
    heap[state].call_depth.asked = asked;
    heap.meter.set_limit(Limit::CallDepth, heap[state].call_depth.of_host.min(asked as u64));
    Ok(())
}

fn set_digit_limit(heap: &mut Heap, args: &Args) -> Result<()> {
    let (asked, state) = (c_int(heap, args[0])?, state(heap)?);
    let digits = match asked {
        0 => u64::MAX,
        FEWEST_DIGITS.. => asked as u64,
        _ => return Err(Fault::value_error(format!("maxdigits must be 0 or larger than {FEWEST_DIGITS}"))),
    };
    heap[state].int_digits.asked = asked;
    heap.meter.set_limit(Limit::IntDigits, heap[state].int_digits.of_host.min(digits));
    Ok(())
}

/// A program cannot tell equal strings apart, so any one of them will do.
fn intern(heap: &mut Heap, args: &Args) -> Result<Val> {
    let class = if let Val::None = args[0] { "None" } else { heap.type_name(args[0]) };
    match (args[0], heap.plain(args[0])) {
        (Val::Str(_), _) => Ok(args[0]),
        (_, Val::Str(_)) => Err(Fault::type_error(format!("can't intern {class}"))),
        _ => Err(Fault::type_error(format!("intern() argument must be str, not {class}"))),
    }
}
