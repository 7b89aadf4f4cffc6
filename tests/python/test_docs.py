import re
import shlex

from tool import ROOT

import demoforge


def test_the_python_page_runs_as_written():
    scope = {}
    text = (ROOT / "docs/python.md").read_text()
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, scope)
        else:
            assert demoforge._demoforge.run(shlex.split(code)[1:])
    assert scope["info"]["is_success"] and scope["scores"]["tasks"] == 10
