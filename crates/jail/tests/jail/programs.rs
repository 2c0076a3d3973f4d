//! Ordinary programs work.

use std::ffi::OsString;

use noexec_jail::Job;

use crate::{jail, jail_with, printed, python, shell};

const CONCURRENT: &str = "
import asyncio, multiprocessing, subprocess
async def main():
    child = await asyncio.create_subprocess_exec('echo', 'a', stdout=subprocess.PIPE)
    return (await child.communicate())[0], await asyncio.to_thread(abs, -1)
if __name__ == '__main__':
    print(asyncio.run(main()))
    for method in 'fork', 'spawn', 'forkserver':
        context = multiprocessing.get_context(method)
        with context.Pool(2) as pool:
            print(pool.map(abs, [-1, 2]), context.Value('i', 3).value)
";

jailed! {
    fn a_pipeline_and_its_status() {
        let report = shell(&jail(), "seq 10 | awk '{ s += $1 } END { print s }' | tee /dev/stderr; whoami; exit 7");
        assert_eq!((report.exit_code, &*report.stdout, &*report.stderr), (7, "55\nuser\n", "55\n"));
        assert_eq!(shell(&jail(), "kill -TERM $$").exit_code, 143);
        assert_eq!(jail().run(Job::shell("rev").stdin(&b"abc\n"[..]), &|| false).unwrap().stdout, "cba\n");
    }

    fn asyncio_and_multiprocessing() {
        assert_eq!(printed(python(&jail(), CONCURRENT)), format!("(b'a\\n', 1)\n{}", "[1, 2] 3\n".repeat(3)));
    }

    fn the_scientific_stack_from_each_given_python() {
        let code = "import numpy, pandas, sympy
print(numpy.linalg.inv(numpy.eye(2)).sum(), pandas.Series([1, 2]).sum(), sympy.factorint(12))";
        for path in std::env::var_os("NOEXEC_JAIL_PYTHONS").iter().flat_map(std::env::split_paths) {
            let jail = jail_with(|policy| policy.python = Some(path));
            assert_eq!(printed(python(&jail, code)), "2.0 3 {2: 2, 3: 1}\n");
            assert!(printed(python(&jail, CONCURRENT)).ends_with("[1, 2] 3\n"));
        }
    }

    fn text_stays_text() {
        let nasty = "--bind / /; $(id) `id` \"'\n*";
        let folder = tempfile::Builder::new().prefix("--bind $(x) ").tempdir().unwrap();
        std::fs::write(folder.path().join("-f"), "read").unwrap();
        let jail = jail_with(|policy| {
            policy.env.push(("X".into(), nasty.into()));
            policy.read.push(folder.path().join("-f"));
        });
        let run = |words: &[OsString]| jail.run(Job::command(words), &|| false);
        assert_eq!(printed(run(&["printf".into(), "%s".into(), nasty.into()]).unwrap()), nasty);
        assert_eq!(printed(run(&["printenv".into(), "X".into()]).unwrap()), format!("{nasty}\n"));
        assert_eq!(printed(run(&["cat".into(), folder.path().join("-f").into()]).unwrap()), "read");
        assert_ne!(run(&["--bind".into(), "/".into(), "/".into(), "true".into()]).unwrap().exit_code, 0);
        assert!(run(&["a\0b".into()]).is_err() && run(&[]).is_err());
        assert_eq!(printed(python(&jail, &format!("print(len('{}'))", "x".repeat(1 << 20)))), "1048576\n");
    }
}
