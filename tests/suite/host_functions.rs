//! Functions that a host lends to a program.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use noexec::{
    Cancel, Error, ErrorKind, HostCall, HostFunction, HostReply, Inputs, Limit, Options, Outcome, Profile,
    Program, Response, Session, Value,
};

/// `log(…)` notes its arguments and returns the first.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn function(&self, reply: fn(Value) -> HostReply) -> HostFunction {
        let calls = self.0.clone();
        HostFunction::new("log", move |HostCall { args, kwargs, .. }| {
            let keywords = kwargs.iter().map(|(name, value)| format!("{name}={value:?}"));
            calls
                .lock()
                .unwrap()
                .push(args.iter().map(Value::repr).chain(keywords).collect::<Vec<_>>().join(", "));
            reply(args.into_iter().next().unwrap_or_else(|| ().into()))
        })
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join("; ")
    }
}

fn full() -> Options {
    Options::new().profile(Profile::Full)
}

fn run(source: &str, options: &Options) -> Outcome {
    Program::compile(source, options).map_or_else(Outcome::from, |program| program.run(&Inputs::new()))
}

fn replying(source: &str, reply: impl Fn() -> HostReply + Send + Sync + 'static) -> Outcome {
    run(source, &full().function(HostFunction::new("tool", move |_| reply())))
}

fn failure(outcome: Outcome) -> Error {
    outcome.into_value().unwrap_err()
}

/// A reply that is ready at its second poll.
fn later(value: Value) -> HostReply {
    let mut polls = [None, Some(value)].into_iter();
    HostReply::Later(Box::pin(poll_fn(move |_| {
        polls.next().flatten().map_or(Poll::Pending, |value| Poll::Ready(HostReply::Value(value)))
    })))
}

fn wait_for<T>(future: impl Future<Output = T> + Send) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return value;
        }
    }
}

/// A program, and CPython's calls and answer.
const ORDERS: [(&str, &str, &str); 5] = [
    ("log(1) + log(2, by={'a': (3,)})", "1; 2, by={'a': (3,)}", "3"),
    ("sorted([3, 1, 2], key=log)", "3; 1; 2", "[1, 2, 3]"),
    ("list(zip(*[map(log, 'ab'), (log(n) for n in range(3))]))", "'a'; 0; 'b'; 1", "[('a', 0), ('b', 1)]"),
    ("def g():\n    yield log(1)\n    yield log(2)\nmax(*g(), log(0))", "1; 2; 0", "2"),
    ("class A:\n    def __add__(self, n):\n        return log(n)\nA() + 1 + log(2)", "1; 2", "3"),
];

#[test]
fn each_call_happens_once_and_in_order() {
    let log = Log::default();
    let hashing = ("class A:\n    def __hash__(self):\n        return log(7)\nlen({A(), A()})", "7; 7", "2");
    for (source, calls, answer) in ORDERS.into_iter().chain([hashing]) {
        let value = run(source, &full().function(log.function(HostReply::Value))).into_value().unwrap();
        assert_eq!((&*log.take(), &*value.repr()), (calls, answer), "{source}");
    }
}

#[test]
fn an_async_run_waits_for_each_reply() {
    let log = Log::default();
    let options = full().function(log.function(later));
    let run_async = |source| {
        wait_for(Program::compile(source, &options).unwrap().run_async(&Inputs::new(), &Cancel::new()))
    };
    for (source, calls, answer) in ORDERS {
        let value = run_async(source).into_value().unwrap();
        assert_eq!((&*log.take(), &*value.repr()), (calls, answer), "{source}");
    }
    let nested = failure(run_async("class A:\n    def __hash__(self):\n        return log(7)\n{A()}"));
    for error in [nested, failure(run("log(1)", &options))] {
        assert_eq!(error.kind(), ErrorKind::Rejected);
        assert!(error.message().starts_with("`log` is async"), "{error}");
    }
}

#[test]
fn a_session_outlives_a_dropped_future() {
    let mut session = Session::new(&full().function(Log::default().function(later))).unwrap();
    let source = "def g():\n    yield log(1)\nit, items = g(), [2, 1]\nitems.sort(key=lambda n: next(it))";
    {
        let (inputs, cancel) = (Inputs::new(), Cancel::new());
        let cell = pin!(session.run_async(source, &inputs, &cancel));
        assert!(cell.poll(&mut Context::from_waker(Waker::noop())).is_pending());
    }
    assert_eq!(session.evaluate("items, list(it)").unwrap().repr(), "([2, 1], [])");
}

#[test]
fn only_data_goes_out() {
    let log = Log::default();
    let options = full().function(log.function(HostReply::Value));
    for source in
        ["log(len)", "log([lambda: 1])", "log(x=log)", "a = []\na.append(a)\nlog(a)", "log(object())"]
    {
        let error = failure(run(source, &options));
        assert_eq!(error.exception(), Some("TypeError"), "{source}");
        assert!(error.message().starts_with("log() takes only plain data"), "{error}");
    }
    let error = failure(run("log('x' * 600, 'y' * 600)", &options.clone().limit(Limit::Output, 1000)));
    assert_eq!((error.diagnostics()[0].code(), error.message().contains("`log`")), ("output", true));
    assert_eq!(log.take(), "");

    let many =
        run("for _ in range(9):\n    log('x' * 600)\nprint('ok')", &options.limit(Limit::Output, 1000));
    assert_eq!((many.result().is_ok(), many.stdout()), (true, "ok\n"));
}

#[test]
fn a_function_can_only_be_called() {
    let options = full().function(HostFunction::new("tool", |_| HostReply::Value(1.into())).doc("secret"));
    for name in ["__globals__", "__code__", "__self__", "__closure__", "__wrapped__", "name", "body"] {
        assert!(run(&format!("tool.{name}"), &options).result().is_err(), "{name}");
        assert!(run(&format!("getattr(tool, '{name}')"), &options).result().is_err(), "{name}");
    }
    assert!(run("type(tool)()", &options).result().is_err());
    assert!(!format!("{:?}", run("tool.__doc__", &options).result()).contains("secret"));
    assert_eq!(
        run("callable(tool), repr(tool)", &options).into_value().unwrap().repr(),
        "(True, '<built-in function tool>')"
    );
}

#[test]
fn a_bad_reply_names_the_function() {
    let range = || run("range(3)", &full()).into_value().unwrap();
    let replies: [(Box<dyn Fn() -> HostReply + Send + Sync>, ErrorKind); 4] = [
        (Box::new(move || HostReply::Value(range())), ErrorKind::Runtime),
        (Box::new(|| HostReply::NotData("a socket".into())), ErrorKind::Runtime),
        (Box::new(|| HostReply::TooLarge), ErrorKind::Limit),
        (Box::new(|| HostReply::Value("x".repeat(2 << 20).into())), ErrorKind::Limit),
    ];
    for (reply, kind) in replies {
        let options =
            full().limit(Limit::Memory, 1 << 20).function(HostFunction::new("tool", move |_| reply()));
        let error = failure(run("tool()", &options));
        assert!(error.kind() == kind && error.message().contains("tool"), "{error}");
    }
}

#[test]
fn only_an_exception_can_be_caught() {
    let guarded = "try:\n    tool()\nexcept LookupError as e:\n    print('lookup', e)\n\
        except BaseException as e:\n    print(repr(e))\nfinally:\n    print('end')";
    assert_eq!(replying(guarded, || HostReply::raise("IndexError", "gone")).stdout(), "lookup gone\nend\n");
    for other in ["SystemExit", "HttpError"] {
        assert_eq!(
            replying(guarded, move || HostReply::raise(other, "no")).stdout(),
            "RuntimeError('no')\nend\n"
        );
    }

    let cancelled = replying(guarded, || HostReply::Cancel);
    assert_eq!(
        (cancelled.stdout(), cancelled.result().unwrap_err().diagnostics()[0].code()),
        ("", "cancelled")
    );

    let nested = "class A:\n    def __repr__(self):\n        return tool()\n";
    for source in [guarded, &format!("{nested}[A()]"), &format!("{nested}raise ValueError(A())")] {
        let finished = replying(source, || HostReply::Finish(42.into()));
        let response = serde_json::to_value(Response::from(finished)).unwrap();
        assert_eq!(
            (&response["value"], &response["finished"], &response["stdout"]),
            (&42.into(), &true.into(), &"".into())
        );
    }
}

#[test]
fn calls_are_counted_for_each_cell() {
    let log = Log::default();
    let mut session =
        Session::new(&full().limit(Limit::HostCalls, 2).function(log.function(HostReply::Value))).unwrap();
    for _ in 0..2 {
        let error = session.evaluate(
            "for n in range(5):\n    try:\n        log(n)\n    except BaseException:\n        pass",
        );
        assert_eq!((error.unwrap_err().diagnostics()[0].code(), &*log.take()), ("host_calls", "0; 1"));
    }
}

#[test]
fn names_are_checked_and_shadow_builtins() {
    let one = |name| HostFunction::new(name, |_| HostReply::Value(1.into()));
    let calc = Options::new().profile(Profile::Calc);
    for options in ["", "a b", "if", "__import__", "\u{fb01}"].map(|name| calc.clone().function(one(name))) {
        assert_eq!(failure(run("1", &options)).kind(), ErrorKind::Request, "{options:?}");
    }
    assert_eq!(failure(run("1", &Options::new().function(one("f")))).kind(), ErrorKind::Request);

    let options = calc.function(one("open")).function(one("len")).function(one("search"));
    let program = Program::compile("open() + len() + search() + x", &options).unwrap();
    assert_eq!(program.names().collect::<Vec<_>>(), ["x"]);
    assert_eq!(program.run(&Inputs::new().with("x", 1)).into_value().unwrap().repr(), "4");
    assert!(failure(run("serch()", &options)).to_string().contains("`search`"));
    // The standard library keeps the real one.
    assert_eq!(
        run("import statistics\nstatistics.median([1, 2, 9])", &full().function(one("len")))
            .into_value()
            .unwrap()
            .repr(),
        "2"
    );
}

#[test]
fn a_description_lists_the_functions() {
    let search = HostFunction::new("search", |_| HostReply::Cancel)
        .signature("(q: str) -> list")
        .doc("Finds.\n\nSlowly.");
    assert!(
        full().function(search).describe().ends_with("\nsearch(q: str) -> list\n    Finds.\n\n    Slowly.")
    );
}

#[test]
fn a_session_can_replace_its_functions() {
    let constant = |value: i32| [HostFunction::new("len", move |_| HostReply::Value(value.into()))];
    let mut session = Session::new(&full()).unwrap();
    assert_eq!(session.evaluate("def f():\n    return len('abc')\nf()").unwrap().repr(), "3");
    for value in [10, 20] {
        session.set_functions(constant(value)).unwrap();
        assert_eq!(session.evaluate("kept = len\nf()").unwrap().repr(), value.to_string());
    }
    session.set_functions([]).unwrap();
    assert_eq!(session.evaluate("f()").unwrap().repr(), "3");
    assert_eq!(session.evaluate("kept()").unwrap_err().exception(), Some("NameError"));
}
