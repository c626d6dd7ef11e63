"""Runs SMT-LIB text as an outsider would: in the z3 program, and through cvc5's own parser."""

import shutil
import subprocess
import sysconfig

import cvc5

Z3 = shutil.which("z3", path=sysconfig.get_path("scripts")) or "z3"


def run_z3(script):
    done = subprocess.run([Z3, "-in"], input=script, capture_output=True, text=True, timeout=300, check=False)
    return (done.stdout + done.stderr).splitlines()


def run_cvc5(script, *options):
    solver = cvc5.Solver(cvc5.TermManager())
    for option in options:
        solver.setOption(option, "true")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "script")
    output = []
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager()).splitlines()
    return [line.strip('"') for line in output]
