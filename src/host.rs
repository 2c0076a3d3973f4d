//! Functions that a host lends to a program. Only data crosses, in both directions.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;

use crate::profile::HAS_PROGRAMS;
use crate::value::Value;

pub(crate) type Later = Pin<Box<dyn Future<Output = HostReply> + Send>>;

/// A function of the host's, which a program calls by name. It shadows a builtin of that name.
///
/// The program chooses the arguments, so check them as you would any untrusted input.
///
/// ```
/// use noexec::{HostFunction, HostReply, Inputs, Options, Profile, Program, View};
///
/// let price = HostFunction::new("price", |call| match call.args.first().map(|item| item.view()) {
///     Some(View::Str("tea")) => HostReply::Value(4.into()),
///     _ => HostReply::raise("LookupError", "no such item"),
/// });
/// let program = Program::compile("3 * price('tea')", &Options::new().profile(Profile::Calc).function(price))?;
/// assert_eq!(program.run(&Inputs::new()).into_value()?.to_string(), "12");
/// # Ok::<(), noexec::Error>(())
/// ```
#[derive(Clone)]
pub struct HostFunction {
    pub(crate) name: Arc<str>,
    pub(crate) signature: Option<Arc<str>>,
    pub(crate) doc: Option<Arc<str>>,
    pub(crate) body: Arc<dyn Fn(HostCall) -> HostReply + Send + Sync>,
}

impl HostFunction {
    /// `body` runs once for each call, in the program's order, on the thread of the run.
    pub fn new(name: &str, body: impl Fn(HostCall) -> HostReply + Send + Sync + 'static) -> Self {
        HostFunction { name: name.into(), signature: None, doc: None, body: Arc::new(body) }
    }

    /// Its parameters for a prompt, such as `(query: str) -> list`. Calls are not checked against them.
    #[must_use]
    pub fn signature(mut self, signature: &str) -> Self {
        self.signature = Some(signature.into());
        self
    }

    /// What it does, for a prompt. The program cannot read it.
    #[must_use]
    pub fn doc(mut self, doc: &str) -> Self {
        self.doc = Some(doc.into());
        self
    }
}

impl PartialEq for HostFunction {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.signature, &self.doc) == (&other.name, &other.signature, &other.doc)
            && Arc::ptr_eq(&self.body, &other.body)
    }
}

impl Eq for HostFunction {}

impl fmt::Debug for HostFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HostFunction").field(&self.name).finish()
    }
}

/// A call's arguments. They are data: for any other, the program gets a `TypeError` and the host no call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostCall {
    /// The positional arguments.
    pub args: Vec<Value>,
    /// The keyword arguments, in the program's order. A name can be any text.
    pub kwargs: Vec<(String, Value)>,
    /// Whether [`HostReply::Later`] would be waited for. That needs `run_async`, and a caller that is not a
    /// callback inside a builtin, such as the `__eq__` of a dict's key.
    pub can_wait: bool,
    /// What is left of the run's timeout. Nothing interrupts a function, so one that waits should give up by then.
    pub time_left: Option<core::time::Duration>,
}

/// How a host function ends.
#[non_exhaustive]
pub enum HostReply {
    /// The call's value, which is copied in and charged.
    Value(Value),
    /// An exception that the program can catch.
    Raise {
        /// The name of a builtin subclass of `Exception`. Any other stands for `RuntimeError`.
        exception: String,
        /// Its one argument.
        message: String,
    },
    /// Ends the run with this answer. No `except` or `finally` runs.
    Finish(Value),
    /// The function's result is not data, for this reason. The program gets a `TypeError`.
    NotData(String),
    /// The function's result is too large to copy. The run ends with a `limit` error.
    TooLarge,
    /// Ends the run as cancelled.
    Cancel,
    /// A reply to wait for. Unless [`HostCall::can_wait`], it is dropped and the run is refused.
    Later(Pin<Box<dyn Future<Output = HostReply> + Send>>),
}

impl HostReply {
    /// Makes a [`HostReply::Raise`].
    pub fn raise(exception: impl Into<String>, message: impl Into<String>) -> Self {
        HostReply::Raise { exception: exception.into(), message: message.into() }
    }
}

impl fmt::Debug for HostReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HostReply::Value(value) => write!(f, "Value({value:?})"),
            HostReply::Raise { exception, message } => write!(f, "Raise({exception}: {message})"),
            HostReply::Finish(value) => write!(f, "Finish({value:?})"),
            HostReply::NotData(reason) => write!(f, "NotData({reason})"),
            HostReply::TooLarge => f.write_str("TooLarge"),
            HostReply::Cancel => f.write_str("Cancel"),
            HostReply::Later(_) => f.write_str("Later"),
        }
    }
}

/// A host's functions, in the order given. Having none takes no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Functions(Option<Arc<Vec<HostFunction>>>);

impl Functions {
    pub fn all(&self) -> &[HostFunction] {
        self.0.as_deref().filter(|_| HAS_PROGRAMS).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, name: &str) -> Option<&HostFunction> {
        self.all().iter().find(|function| *function.name == *name)
    }

    /// It replaces one of the same name.
    pub fn insert(&mut self, function: HostFunction) {
        let all = Arc::make_mut(self.0.get_or_insert_default());
        all.retain(|other| other.name != function.name);
        all.push(function);
    }
}
