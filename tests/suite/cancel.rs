//! A host can stop a run, wherever it is. No test here looks at a clock.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc;
use std::thread;

use noexec::{BigInt, Cancel, Inputs, Limit, Options, Outcome, Profile, Program};

fn run_until(source: &str, inputs: &Inputs, cancel: &Cancel) -> Outcome {
    let options =
        Options::new().profile(Profile::Script).limit(Limit::Fuel, u64::MAX).limit(Limit::IntDigits, 1 << 30);
    Program::compile(source, &options).unwrap().run_until(inputs, cancel)
}

fn was_cancelled(outcome: &Outcome) -> bool {
    outcome.result().is_err_and(|error| error.diagnostics()[0].code() == "cancelled")
}

#[test]
fn another_thread_stops_a_program_that_catches_everything() {
    let (running, has_started) = mpsc::channel();
    let cancel = Cancel::when(move || running.send(()).is_err());
    let source = "print('begun')\nwhile True:\n  try:\n    while True: pass\n  except BaseException: pass";
    let outcome = thread::scope(|scope| {
        let worker = scope.spawn(|| run_until(source, &Inputs::new(), &cancel));
        has_started.recv().unwrap();
        cancel.cancel();
        worker.join().unwrap()
    });
    assert!(was_cancelled(&outcome));
    assert_eq!(outcome.stdout(), "begun\n");
}

/// An operation that paid and then ran to its end would ask only once or twice.
#[test]
fn one_costly_operation_asks_again_and_again() {
    let big = BigInt::from_bytes_le(num_bigint::Sign::Plus, &[0x5a; 1 << 20]);
    let inputs = Inputs::new().with("half", &big >> (4 << 20)).with("big", big);
    for operation in ["big * big", "big // half", "str(big)"] {
        let asked = AtomicU32::new(0);
        let cancel = Cancel::when(move || asked.fetch_add(1, Ordering::Relaxed) == 15);
        assert!(was_cancelled(&run_until(&format!("{operation}\npass"), &inputs, &cancel)), "{operation}");
    }
}
