import os
import subprocess
import sys

from tool import run, sets, snapshot

JOBS = """
import locale, demoforge
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
demoforge.generate("push-smoke", "comma/push", {"push.goal_angles": [22.5]})
demoforge.generate("carry-smoke", "comma/carry", {"carry.spheres": 1, "carry.episodes": 1})
assert demoforge.audit("comma/push")["ok"]
"""


def test_a_host_program_with_decimal_commas_gets_the_same_bytes():
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"], check=True)
    german = os.environ | {"LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8"}
    subprocess.run([sys.executable, "-c", JOBS], env=german, check=True)
    run("generate", "push-smoke", "-o", "point/push", *sets("push.goal_angles=[22.5]"))
    run(
        "generate", "carry-smoke", "-o", "point/carry", *sets("carry.spheres=1", "carry.episodes=1")
    )
    assert snapshot("comma") == snapshot("point")
