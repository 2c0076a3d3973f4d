"""`Jail`, `noexec jail` and `noexec mcp --jail`. The crate's tests go further into its walls."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import noexec
from support import COMMAND, children, needs_jail, python, wait_until

pytestmark = needs_jail


def sleepers(seconds):
    def is_sleeper(pid):
        try:
            return Path(f"/proc/{pid}/cmdline").read_bytes() == f"sleep\0{seconds}\0".encode()
        except OSError:
            return False

    return [*filter(is_sleeper, filter(str.isdigit, os.listdir("/proc")))]


def command(*words, **options):
    return subprocess.run([COMMAND, "jail", *words], capture_output=True, text=True, timeout=60, **options)


def test_this_environment_runs_in_a_lasting_workspace():
    with noexec.Jail(env={"GREETING": "a b"}, memory="512MiB") as jail:
        jail.write_file("in/a", "n\n1\n2\n")
        code = "import pandas as p; open('sum', 'w').write(str(p.read_csv('in/a').n.sum())); print(input())"
        done = jail.run_python(code, stdin="é")
        assert done == {"exit_code": 0, "stdout": "é\n", "stderr": "", "limit": None, "denied": []}
        assert (
            asyncio.run(jail.run_shell_async('cat sum; echo "$GREETING"; ln -s /etc out'))["stdout"]
            == "3a b\n"
        )
        assert jail.read_file("sum") == b"3" and [each["name"] for each in jail.list_files()] == [
            "in",
            "out",
            "sum",
        ]
        with pytest.raises(PermissionError):
            jail.read_file("out/passwd")
        with pytest.raises(FileNotFoundError):
            jail.read_file("absent")
    assert not jail.workspace.exists()
    with pytest.raises(noexec.JailError, match="closed"):
        jail.run_shell("true")


@pytest.mark.parametrize(
    "options",
    [
        {"allow": "a.test"},
        {"allow": ["https://a.test"]},
        {"timeout": 0},
        {"memory": -1},
        {"env": {"A=B": ""}},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(noexec.RequestError):
        noexec.Jail(**options)


def test_conversations(tmp_path):
    workspaces = noexec.Workspaces(tmp_path / "all")
    workspaces.jail("../a").run_shell("touch f")
    assert workspaces.jail("../a", timeout=5).run_shell("ls")["stdout"] == "f\n"
    assert workspaces.jail("\ud800").list_files() == [] and (workspaces.path("../a") / "f").exists()
    assert (workspaces.expire(3600), workspaces.expire(0)) == (0, 2)


def test_every_way_of_stopping_leaves_no_process():
    async def cancel_task():
        task = asyncio.create_task(jail.run_shell_async("sleep 981 & wait"))
        await asyncio.to_thread(wait_until, lambda: sleepers(981))
        task.cancel()
        await asyncio.wait([task])
        assert not sleepers(981)

    def when_running(action):
        threading.Thread(target=lambda: wait_until(lambda: sleepers(981)) and action()).start()

    jail = noexec.Jail()
    asyncio.run(cancel_task())
    when_running(lambda: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        jail.run_shell("sleep 981 & wait")
    assert not sleepers(981)
    when_running(jail.close)
    with pytest.raises(noexec.LimitError, match="cancelled"):
        jail.run_shell("sleep 981 & wait")
    assert not sleepers(981) and not jail.workspace.exists()


def test_a_killed_parent_leaves_no_process(tmp_path):
    with subprocess.Popen([COMMAND, "jail", "--workspace", tmp_path, "--", "sleep", "982"]) as parent:
        wait_until(lambda: sleepers(982))
        parent.kill()
    wait_until(lambda: not sleepers(982))


def test_two_hundred_runs_leak_nothing(tmp_path, monkeypatch):
    def one(number):
        with noexec.Jail(allow=["a.invalid"] * (number % 2)) as jail:
            return jail.run_shell(f"sleep 983 & touch a /tmp/a; echo {number}")["stdout"]

    def held():
        return len(os.listdir("/proc/self/fd")), children(), os.listdir(tmp_path), sleepers(983)

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    before = held()
    with ThreadPoolExecutor(8) as threads:
        assert [*threads.map(one, range(200))] == [f"{number}\n" for number in range(200)]
    assert held() == before


def test_the_hosts_settings_do_not_reach_it():
    source = "import noexec, signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
    assert python(source + "print(noexec.Jail().run_shell('exit 3')['exit_code'])") == "3\n"


def test_it_fails_closed(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        monkeypatch.setenv("PATH", folder)
        with pytest.raises(noexec.JailError, match="install bubblewrap"):
            noexec.Jail()
        for words in (["--probe"], ["--", "/bin/touch", f"{folder}/ran"]):
            done = command(*words)
            assert done.returncode == 2 and "install bubblewrap" in done.stderr
        Path(folder, "bwrap").write_text(
            "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\n"
        )
        Path(folder, "bwrap").chmod(0o755)
        with pytest.raises(noexec.JailError, match="user namespaces"):
            noexec.Jail.probe()
        assert os.listdir(folder) == ["bwrap"]


def test_the_command(tmp_path):
    assert "bubblewrap" in command("--probe").stdout
    done = command(
        "--workspace", tmp_path, "--env", "A=--b", "--", "sh", "-c", "cat; echo $A > f; exit 5", input="in"
    )
    assert (done.returncode, done.stdout, (tmp_path / "f").read_text()) == (5, "in", "--b\n")
    done = command(
        "--output", "1K", "--json", "--", sys.executable, "-c", "import numpy\nwhile True: print(1)"
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["limit"], report["stdout"]) == (4, "output", "1\n" * 512)
    assert "timeout of 0.2 seconds" in command("--timeout", "0.2", "sleep", "9").stderr


def test_the_mcp_tools(tmp_path):
    async def main():
        flags = ["-m", "noexec", "mcp", "--jail", "--workspace", str(tmp_path), "--python", sys.executable]
        async with Client(
            StdioServerParameters(command=sys.executable, args=[*flags, "--timeout=20"])
        ) as client:
            tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert [name for name in tools if not tools[name].read_only_hint] == [
                "run_python",
                "run_shell",
                "write_file",
            ]
            assert not any(each.open_world_hint for each in tools.values())

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.is_error, result.content[0].text

            assert not (await call("write_file", path="m.py", text="import numpy\nn = numpy.ones(2).sum()"))[
                0
            ]
            assert await call("run_python", code="import m; print(m.n)") == (False, "2.0")
            assert await call("run_shell", command="echo a > f; exit 3") == (True, "exit code 3")
            assert await call("read_file", path="f") == (False, "a\n")
            assert '"m.py": file' in (await call("list_files"))[1]
            assert (await call("read_file", path="../f"))[0] and (
                await call("run_shell", command="", allow="a")
            )[0]

    asyncio.run(main())
    assert (
        "--jail" in subprocess.run([COMMAND, "mcp", "--allow=a.test"], capture_output=True, text=True).stderr
    )
