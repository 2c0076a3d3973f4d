import init, { evaluate } from "noexec";

init().then(() => postMessage(evaluate("3 ** 40")));
