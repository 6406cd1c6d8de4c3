"""Takes a call on one line, and makes it at the next, so that the benchmark times only the guarded call."""

import json
import sys

from sluice import Sluice, guard


@guard(name=sys.argv[1])
def tool(rows: list[object]) -> object:
    return use["output"]


client = Sluice()
while line := sys.stdin.readline():
    use = json.loads(line)
    with client.run("Update the sheet."):
        print("ready", flush=True)
        sys.stdin.readline()
        print("done" if tool(use["rows"]) is use["output"] else "wrong", flush=True)
