"""Prints how the time and the peak memory of the command line grow when an input of each format grows tenfold."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable

PROGRAM = os.environ.get("LOOPSCOPE", "target/release/loopscope")


def each(size: int, template: str, between: str = "") -> str:
    """Repeats `template` for each number below `size`, with that number in place of `@`."""
    return between.join(template.replace("@", str(number)) for number in range(size))


def error_exits(size: int) -> str:
    return "digraph f {" + "".join(f"t{k} -> t{k + 1}; t{k} -> e{k} -> out;" for k in range(size * 5)) + "}"


def nested_loops(size: int) -> str:
    edges = (f"a{k} -> b{k} -> c{k} -> d{k} -> b{k}; b{k} -> e{k} -> a{k}; a{k} -> a{k + 1};" for k in range(size * 2))
    return "digraph f {" + "".join(edges) + "}"


def c(size: int) -> str:
    return each(size, "for (int i = 0; i < n; i++) A[i] = A[i + 1] + @;\n")


def tree(size: int) -> str:
    nest = '{ filter: "{ S@[i] }", child: { schedule: "[{ S@[i] -> [(i)] }]" } }'
    domain = each(size, "S@[i] : 0 <= i < n", "; ")
    return f'{{ domain: "[n] -> {{ {domain} }}", child: {{ sequence: [ {each(size, nest, ", ")} ] }} }}'


def pet(size: int) -> str:
    statement = """- line: @
  domain: '[n] -> { S@[i] : 0 <= i < n }'
  body: {type: expression, expr: {type: access, index: '{ S@[i] -> A[(i)] }', read: 0, write: 1}}
"""
    arrays = "arrays:\n- context: '{ : }'\n  extent: '{ A[i] : i >= 0 }'\n  element_type: int\n"
    return f"context: '[n] -> {{ : }}'\nschedule: '{tree(size)}'\n{arrays}statements:\n{each(size, statement)}"


def jscop(size: int) -> str:
    access = {"kind": "write", "relation": "{ S@[i] -> A[i] }"}
    domain, schedule = "[n] -> { S@[i] : 0 <= i < n }", "{ S@[i] -> [@, i] }"
    statement = json.dumps({"name": "S@", "domain": domain, "schedule": schedule, "accesses": [access]})
    return f'{{"name": "r", "context": "[n] -> {{ : }}", "statements": [{each(size, statement, ",")}]}}'


def openscop(size: int) -> str:
    statement = "2\nDOMAIN\n2 3 1 0 0 0\n1 1 0\n1 -1 9\nSCATTERING\n2 5 2 1 0 0\n0 -1 0 0 @\n0 0 -1 1 0\n0\n"
    return f"<OpenScop>\nC\nCONTEXT\n0 2 0 0 0 0\n0\n{size}\n{each(size, statement)}</OpenScop>\n"


def cost(command: str, text: str) -> tuple[float, int]:
    """Returns the CPU milliseconds and the peak memory of the fastest of three runs."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        runs = []
        for _ in range(3):
            # GNU time measures the memory, because a direct child would inherit this process's peak.
            words = ["/usr/bin/time", "--format=%M", PROGRAM, command, file.name, "--json"]
            child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            messages = child.stderr.read() if child.stderr else ""
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                raise SystemExit(messages)
            runs.append(((usage.ru_utime + usage.ru_stime) * 1000, int(messages.split()[-1])))
        return min(runs)


CASES: list[tuple[str, Callable[[int], str]]] = [("cfg", error_exits), ("cfg", nested_loops)]
CASES += [("info", make) for make in (c, tree, pet, jscop, openscop)]
for command, make in CASES:
    (short, small), (long, large) = cost(command, make(200)), cost(command, make(2000))
    print(f"  {make.__name__:13} {short:5.0f} to {long:5.0f} ms: time {long / short:4.1f} times, memory {large / small:4.1f} times")
