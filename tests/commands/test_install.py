import subprocess
from pathlib import Path

from tool import ROOT


def test_a_program_builds_against_the_installed_package():
    prefix = Path("prefix").absolute()
    subprocess.run(["cmake", "--install", ROOT / "build", "--prefix", prefix], check=True)
    source = ROOT / "examples/new_task"
    subprocess.run(["cmake", source, "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}"], check=True)
    subprocess.run(["cmake", "--build", "b"], check=True)
    printed = subprocess.check_output(["b/walk", "walks"], text=True)
    assert printed == "20 episodes replayed, 0 faults\n"

    completion = prefix / "share/bash-completion/completions/demoforge"

    def complete(*words):
        line = f'COMP_WORDS=("$@"); COMP_CWORD={len(words)}; _demoforge; echo "${{COMPREPLY[@]}}"'
        command = ["bash", "-c", f". {completion}; {line}", "-", prefix / "bin/demoforge", *words]
        return subprocess.check_output(command, text=True).split()

    assert complete("ge") == ["generate"]
    assert complete("train", "--de") == ["--device"]
