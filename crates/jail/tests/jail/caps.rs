//! Runaways, and what a run leaves behind.

use std::time::Duration;

use noexec_jail::{Cap, Error, Job};

use crate::{jail, jail_with, printed, processes_with, python, shell};

const RUNAWAYS: [(Cap, &str); 13] = [
    (Cap::Memory, "xs = []\nfor _ in range(2000): xs.append(b'x' * 2**20)"),
    (Cap::Memory, "os.fork(); os.fork(); x = b'x' * (50 << 20); time.sleep(99)"),
    (Cap::Memory, "for n in range(10**6): open(f'/tmp/{n}', 'w').close()"),
    (Cap::Processes, "while True: os.fork() or time.sleep(99)"),
    (Cap::Processes, "while True:\n try: os.fork()\n except OSError: pass"),
    (Cap::Processes, "while True: threading.Thread(target=time.sleep, args=(99,)).start()"),
    (Cap::Disk, "f = open('a', 'wb')\nwhile True: f.write(b'x' * 2**20)"),
    (Cap::Disk, "for n in range(500): open(str(n), 'wb').write(b'x' * 2**20)"),
    (
        Cap::Disk,
        "os.mkdir('d'); fs = [open(f'd/{n}', 'wb') for n in range(4)]; os.chmod('d', 0)\nfor f in fs: f.write(b'x' * 2**23)",
    ),
    (
        Cap::Disk,
        "fs = [tempfile.TemporaryFile(dir='.') for _ in range(4)]\nfor f in fs: f.write(b'x' * 2**23)\ntime.sleep(99)",
    ),
    (Cap::Disk, "f = open('/tmp/a', 'wb')\nwhile True: f.write(b'x' * 2**20)"),
    (Cap::Output, "while True: print('x' * 1000)"),
    (Cap::Output, "while True: os.write(2, b'x')"),
];

jailed! {
    fn a_runaway_is_stopped_and_named_and_the_next_run_works() {
        for (cap, code) in RUNAWAYS {
            let jail = jail_with(|policy| {
                let caps = &mut policy.caps;
                (caps.memory, caps.processes, caps.disk, caps.output) = (128 << 20, 12, 16 << 20, 100_000);
            });
            let report = python(&jail, &format!("import os, tempfile, threading, time\nprint('before')\n{code}"));
            assert_eq!(report.limit, Some(cap), "{code}: {}", report.stderr);
            assert!(report.exit_code != 0 && report.stdout.starts_with("before\n"));
            assert!(report.stdout.len() + report.stderr.len() <= 100_000);
            assert_eq!(printed(shell(&jail, "chmod -R u+rwx .; rm -rf ./*; echo next | tee a")), "next\n");
        }
    }

    fn a_program_within_its_caps_is_left_alone() {
        let jail = jail_with(|policy| (policy.caps.memory, policy.caps.processes, policy.caps.output) = (128 << 20, 4, 2));
        let code = "import os, time\nx = b'x' * (70 << 20)\nfor _ in range(3): os.fork() or time.sleep(99)\ntime.sleep(0.1); print(1)";
        assert_eq!(printed(python(&jail, code)), "1\n");
    }

    fn no_process_outlasts_its_run() {
        let script = |seconds: &str, last: &str| format!("trap '' TERM HUP; setsid nohup sleep {seconds} & echo up; {last}");
        let report = shell(&jail_with(|policy| policy.caps.timeout = Duration::from_secs(2)), &script("991", "kill -STOP $PPID; wait"));
        assert_eq!((report.limit, &*report.stdout), (Some(Cap::Timeout), "up\n"));
        printed(shell(&jail(), &script("992", "sleep 0.1")));
        let cancelled = jail().run(Job::shell(&script("993", "wait")), &|| processes_with("993") > 0);
        assert!(matches!(cancelled, Err(Error::Cancelled)));
        assert_eq!(["991", "992", "993"].map(processes_with), [0; 3]);
    }
}
