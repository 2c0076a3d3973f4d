//! How the library declares its functions, classes and modules.
//!
//! A native is one row of a table:
//!
//! ```text
//! static MEMBERS: Table = natives![of &LIST;
//!     method "insert(index: index, item, /)" in Script => insert;
//! ];
//! ```
//!
//! A row that loops spend their time in can end with `, usually` and a [`Shortcut`].
//! A row with no `in` needs `full`. [`Signature`] describes the text, and [`Role`] the first word.

use std::mem::ManuallyDrop;
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use super::signature::Signature;
use super::{Handle, Heap, Id, Object, Reply, Step, Str, Val, classes};
use crate::fault::{Fault, Result};
use crate::lang::bytecode::LOOP_REGISTERS;
use crate::lang::unit::Unit;
use crate::lang::{Exception, MemberId, Special, is_dunder};
use crate::profile::Profile;
use crate::value::{Value, View};

pub(crate) type Table = &'static [Member];
pub(crate) type Keyword = (Id<Str>, Val);
pub(crate) type NativeFn = fn(&mut Heap, &Args) -> Result<Step>;
/// The usual case of a call without keywords, where a method's receiver is the first argument. It runs none of the
/// program's code and takes a few nanoseconds, or charges for more. If it gives `None`, it has changed nothing.
pub(crate) type Shortcut = fn(&mut Heap, &[Val]) -> Option<Val>;

crate::buffer::weighs!(Keyword = 24);

/// All that a build has. The layers above fill it in, so that those below need not name them.
pub(crate) struct Registry {
    pub modules: &'static [&'static Module],
    /// The members of the classes in [`classes`].
    pub core_members: &'static [(&'static NativeClass, &'static [Table])],
    /// What every class with a `next` has.
    pub iterator_members: Table,
    /// `None` in a build without `decimal`, `fractions` and `datetime`.
    pub boundary: &'static Option<Boundary>,
    /// Calls anything. A function of the program does not run yet: it comes back as a task.
    pub call: fn(&mut Heap, Val, &[Val], &[Keyword]) -> Result<Step>,
    /// A module's source, which is compiled when a process first needs it.
    pub unit_of: fn(&'static Module) -> Result<Arc<Unit>>,
    /// Runs a step to its end, in a VM of its own.
    pub reenter: fn(&mut Heap, Step) -> Result<Reply>,
}

/// Converts the values of the library's classes that hosts have too. Each function gives `None` for any other.
pub(crate) struct Boundary {
    pub import: fn(&mut Heap, &View) -> Result<Option<Val>>,
    pub export: fn(&mut Heap, Val) -> Result<Option<Snapshot>>,
}

/// A host's copy, and whether its `repr` is the one that the run would give.
type Snapshot = (Value, bool);

impl Registry {
    pub fn member(&self, id: MemberId) -> &'static Member {
        &self.modules[usize::from(id.module.0)].tables[usize::from(id.table)][usize::from(id.row)]
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// `function`: of a module, or a static method.
    Function,
    /// `method`: it gets an instance as [`Args::this`].
    Method,
    /// `classmethod`: it gets the class as [`Args::receiver`].
    ClassMethod,
    /// `constructor`, whose row is named `__new__`. It makes a value of the native class in [`Args::this`],
    /// which is wrapped if a subclass asked for it. If the class has an `__init__` too, that is for subclasses
    /// only, and they get a value made with no arguments.
    Constructor,
    /// `field`: read from an instance, like `z.real`.
    Field,
    /// `constant`: read from a class or a module, like `math.pi`. It is computed at each use.
    Constant,
    /// `setter`: assigns the field or constant of the same name. It has one parameter.
    Setter,
    /// `class`: a class that a module holds.
    Class(&'static NativeClass),
    /// A special method of a core class, which does what the operator does.
    Forward(Special),
}

#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Class(&'static NativeClass),
    /// The module's name as messages give it, which is empty for a builtin.
    Module(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub name: &'static str,
    pub profile: Profile,
    pub role: Role,
    pub owner: Owner,
    pub signature: Signature,
    pub function: NativeFn,
    pub shortcut: Option<Shortcut>,
}

impl Member {
    pub const fn new(
        owner: Owner,
        role: Role,
        text: &'static str,
        profile: Profile,
        function: NativeFn,
    ) -> Self {
        let (name, signature) = Signature::parse(text);
        Member { name, profile, role, owner, signature, function, shortcut: None }
    }

    pub const fn with_shortcut(self, shortcut: Shortcut) -> Self {
        Member { shortcut: Some(shortcut), ..self }
    }

    pub const fn class(
        owner: Owner,
        name: &'static str,
        profile: Profile,
        class: &'static NativeClass,
    ) -> Self {
        Member::new(owner, Role::Class(class), name, profile, |_, _| Ok(Step::Value(Val::None)))
    }

    /// The name in most messages: `append`, or `list` for a constructor.
    pub fn short_name(&self) -> &'static str {
        match (self.role, self.owner) {
            (Role::Constructor, Owner::Class(class)) => class.short_name(),
            _ => self.name,
        }
    }

    /// The module of its class, if that is one whose values a host can pass in.
    fn data_module(&self) -> Option<&'static str> {
        let Owner::Class(class) = self.owner else { return None };
        Some(class.module_name()).filter(|name| matches!(*name, "datetime" | "decimal" | "fractions"))
    }

    /// Whether it is what an operator or a builtin does to such a value, which needs no module.
    pub fn is_operator_of_data(&self) -> bool {
        matches!(self.role, Role::Method) && is_dunder(self.name) && self.data_module().is_some()
    }

    /// For a run whose profile is too narrow for it.
    #[cold]
    pub fn refusal(&self) -> Fault {
        if let Some(module) = self.data_module() {
            let name = self.qualified_name();
            return Fault::unsupported(format!("`{name}` needs `{module}` in the `modules` option"));
        }
        Fault::unsupported(format!("`{}` needs the {} profile", self.qualified_name(), self.profile))
    }

    /// `list.append`, `math.sqrt` or `len`.
    pub fn qualified_name(&self) -> String {
        match (self.role, self.owner) {
            (Role::Constructor, _) | (_, Owner::Module("")) => self.short_name().to_owned(),
            (_, Owner::Class(class)) => format!("{}.{}", class.short_name(), self.name),
            (_, Owner::Module(module)) => format!("{module}.{}", self.name),
        }
    }
}

/// A [`Table`]. A row's function is `fn(&mut Heap, &Args) -> Result<T>`, where `T` is a `Val`, a `Step`, a
/// `bool`, an `i64` or `()`.
macro_rules! natives {
    (of $class:expr; $($rows:tt)*) => { $crate::heap::natives!(@rows $crate::heap::Owner::Class($class); $($rows)*) };
    (in $module:expr; $($rows:tt)*) => { $crate::heap::natives!(@rows $crate::heap::Owner::Module($module); $($rows)*) };
    (@rows $owner:expr; $($role:ident $text:literal $(in $profile:ident)? => $function:expr $(, usually $shortcut:expr)?;)*) => {
        &[$($crate::heap::natives!(@row $owner, $role, $text, $crate::heap::natives!(@profile $($profile)?), $function)$(.with_shortcut($shortcut))?,)*]
    };
    (@profile) => { $crate::profile::Profile::Full };
    (@profile $profile:ident) => { $crate::profile::Profile::$profile };
    (@row $owner:expr, class, $text:expr, $profile:expr, $class:expr) => {
        $crate::heap::Member::class($owner, $text, $profile, $class)
    };
    (@row $owner:expr, $role:ident, $text:expr, $profile:expr, $function:expr) => {
        $crate::heap::Member::new($owner, $crate::heap::natives!(@role $role), $text, $profile, |heap, args| {
            $crate::heap::run_native($function, heap, args)
        })
    };
    (@role function) => { $crate::heap::Role::Function };
    (@role method) => { $crate::heap::Role::Method };
    (@role classmethod) => { $crate::heap::Role::ClassMethod };
    (@role constructor) => { $crate::heap::Role::Constructor };
    (@role field) => { $crate::heap::Role::Field };
    (@role constant) => { $crate::heap::Role::Constant };
    (@role setter) => { $crate::heap::Role::Setter };
}
pub(crate) use natives;

/// Gives a closure in a table its parameter types.
#[inline(always)]
pub(crate) fn run_native<T: Into<Step>>(
    function: impl FnOnce(&mut Heap, &Args) -> Result<T>,
    heap: &mut Heap,
    args: &Args,
) -> Result<Step> {
    function(heap, args).map(Into::into)
}

/// A call's arguments, already matched to the signature. `args[0]` is a required parameter.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub member: &'static Member,
    /// The value of the declaring class that a method works on.
    pub this: Val,
    /// What the method was called on: `this`, or the instance of a subclass that wraps it.
    pub receiver: Val,
    /// The named parameters. One that was not passed is unbound, or past the end.
    pub values: &'a [Val],
    /// What `*rest` took.
    pub rest: &'a [Val],
    /// What `**keywords` took. No name occurs twice.
    pub keywords: &'a [Keyword],
}

impl Args<'_> {
    /// An optional parameter.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Val> {
        self.values.get(index).copied().filter(|value| !value.is_unbound())
    }

    /// An optional parameter for which `None` means the default.
    #[inline]
    pub fn given(&self, index: usize) -> Option<Val> {
        self.get(index).filter(|value| !matches!(value, Val::None))
    }

    /// The first `N` parameters.
    #[inline]
    pub fn all<const N: usize>(&self) -> [Option<Val>; N] {
        std::array::from_fn(|index| self.get(index))
    }

    /// `this`, for a class whose values hold a `T`.
    #[inline]
    pub fn object<T: Object>(&self, heap: &Heap) -> Result<Handle<T>> {
        heap.downcast(self.this).ok_or_else(|| Fault::unsupported("this object was never initialised"))
    }
}

impl Index<usize> for Args<'_> {
    type Output = Val;

    #[inline]
    fn index(&self, index: usize) -> &Val {
        self.values.get(index).unwrap_or(&Val::Unbound)
    }
}

/// What a `match` statement takes a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collection {
    Sequence,
    Mapping,
}

type BeginLoop = fn(&Heap, &[Val]) -> Option<LoopState>;

/// A class written in Rust. Declare one as a `static`, ending in `..NativeClass::PLAIN`.
pub(crate) struct NativeClass {
    /// As CPython's messages give it: `list`, `collections.deque` or `Fraction`.
    pub name: &'static str,
    /// Needed only if the name does not say it.
    pub module: &'static str,
    pub bases: &'static [&'static NativeClass],
    pub tables: &'static [Table],
    /// For an iterator: gets its next item. It must not raise `StopIteration` to say that there is none.
    pub next: Option<fn(&mut Heap, Val) -> Result<Step>>,
    /// For an iterator of pairs: what `for a, b in …` can read without making a tuple. It may count a step.
    pub halves: Option<fn(&mut Heap, Val) -> Option<Halves>>,
    /// Begins a loop over `class(*arguments)` without making that value.
    pub looped: Option<BeginLoop>,
    pub is_final: bool,
    pub kind: Option<Collection>,
    /// The attributes that CPython's class has and this one lacks, between spaces.
    pub absent: &'static str,
    /// Filled on first use, once for each process.
    pub resolved: ManuallyDrop<OnceLock<Box<Resolved>>>,
}

/// The registers of a `for` loop, as `vm::loops` describes them.
pub(crate) type LoopState = [Val; LOOP_REGISTERS];

/// Where the parts of an iterator's next pair come from. Each is a core iterator, or else the part itself.
pub(crate) type Halves = [Val; 2];

/// A native class's members, inherited ones included.
pub(crate) struct Resolved {
    /// The class and its ancestors, in the order in which they are searched.
    pub order: Vec<&'static NativeClass>,
    pub specials: [Option<&'static Member>; Special::ALL.len()],
}

impl NativeClass {
    #[expect(clippy::declare_interior_mutable_const, reason = "each class wants its own copy")]
    pub const PLAIN: NativeClass = NativeClass {
        name: "",
        module: "builtins",
        bases: &[],
        tables: &[],
        next: None,
        halves: None,
        looped: None,
        is_final: false,
        kind: None,
        absent: "",
        resolved: ManuallyDrop::new(OnceLock::new()),
    };

    /// `__name__`.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit_once('.').map_or(self.name, |(_, name)| name)
    }

    /// `__module__`.
    pub fn module_name(&self) -> &'static str {
        self.name.rsplit_once('.').map_or(self.module, |(module, _)| module)
    }

    #[inline]
    pub fn is(&self, other: &NativeClass) -> bool {
        std::ptr::eq(self, other)
    }

    /// Declared hierarchies are a few levels deep.
    pub fn is_subclass_of(&self, other: &NativeClass) -> bool {
        self.is(other)
            || other.is(&classes::OBJECT)
            || self.bases.iter().any(|base| base.is_subclass_of(other))
    }

    pub fn is_exception(&self) -> bool {
        self.is_subclass_of(classes::exception(Exception::Root))
    }

    /// Its own rows.
    pub fn members(&self, registry: &'static Registry) -> impl Iterator<Item = &'static Member> {
        let registered = registry.core_members.iter().filter(|(class, _)| self.is(class));
        let of_iterators = if self.next.is_some() { registry.iterator_members } else { &[] };
        let tables = self.tables.iter().chain(registered.flat_map(|(_, tables)| tables.iter()));
        tables.copied().flatten().chain(of_iterators)
    }

    /// Its own row of this name, setters apart.
    pub fn own_member(&self, registry: &'static Registry, name: &str) -> Option<&'static Member> {
        self.members(registry).find(|member| member.name == name && !matches!(member.role, Role::Setter))
    }

    #[inline]
    pub fn resolved(&'static self, registry: &'static Registry) -> &'static Resolved {
        self.resolved.get_or_init(|| {
            let mut order = vec![self];
            for ancestor in
                self.bases.iter().flat_map(|base| &base.resolved(registry).order).chain(&[&classes::OBJECT])
            {
                order.retain(|known| !known.is(ancestor));
                order.push(ancestor);
            }
            let mut specials = [None; Special::ALL.len()];
            for member in order.iter().flat_map(|class| class.members(registry)) {
                if let Some(special) = Special::named(member.name) {
                    specials[special as usize].get_or_insert(member);
                }
            }
            Box::new(Resolved { order, specials })
        })
    }
}

/// A module. Declare one as a `static`, ending in `..Module::PLAIN`.
pub(crate) struct Module {
    pub name: &'static str,
    /// At most 256 rows in each.
    pub tables: &'static [Table],
    /// The part written in Python, which runs when the module is first imported in a run.
    pub source: &'static str,
    /// The globals of the source that a program may read, between spaces.
    pub exports: &'static str,
    /// The names that CPython's module has and this one lacks, between spaces.
    pub absent: &'static str,
    /// The source, compiled once for each process.
    pub unit: ManuallyDrop<OnceLock<Arc<Unit>>>,
}

impl Module {
    #[expect(clippy::declare_interior_mutable_const, reason = "each module wants its own copy")]
    pub const PLAIN: Module = Module {
        name: "",
        tables: &[],
        source: "",
        exports: "",
        absent: "",
        unit: ManuallyDrop::new(OnceLock::new()),
    };

    pub fn members(&self) -> impl Iterator<Item = &'static Member> {
        self.tables.iter().copied().flatten()
    }

    /// Its row of this name, setters apart.
    pub fn member(&self, name: &str) -> Option<&'static Member> {
        self.members().find(|member| member.name == name && !matches!(member.role, Role::Setter))
    }

    pub fn lacks(&self, name: &str) -> bool {
        is_listed(self.absent, name)
    }
}

pub(crate) fn is_listed(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|listed| listed == name)
}
