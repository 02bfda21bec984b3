"""Seeded random projects: healthy, they link in silence; with known faults, the findings name exactly those.

usage: python3 faults LIBEXEC FIRST LAST [LINKER...]
"""

import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from faults import ALL, inject
from project import Project


def link(project, libexec, linker, words):
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as report:
        hook = [f"-B{libexec}"] if libexec else []
        variables = dict(os.environ, LD_DIAG_REPORT=report.name, LD_DIAG_BUDGET="100")
        done = project.run(project.driver, *hook, f"-fuse-ld={linker}", *words, env=variables)
        return done, [finding for line in report for finding in json.loads(line)["findings"]]


def judge(project, libexec, linker, faults):
    faults = [fault for fault in faults if linker in fault.linkers]
    codes = sorted(fault.code for fault in faults)
    done, findings = link(project, libexec, linker, project.words)
    found = sorted(finding["code"] for finding in findings)
    chained = sorted(fault.code for fault in faults if not fault.may_be_chained) if "in turn" in done.stderr else codes
    assert found in (codes, chained), f"{linker}: not {codes}:\n{done.stderr}"
    assert all(finding["fixes"] for finding in findings), f"{linker}: no fix:\n{done.stderr}"
    fixes = [finding["fixes"][0] for finding in findings]
    if not all(fault.has_flags for fault in faults):
        assert not any(fix.get("verified") for fix in fixes), f"{linker}: a false proof:\n{done.stderr}"
        return
    assert all(fix.get("verified") for fix in fixes), f"{linker}: not verified:\n{done.stderr}"
    words = [word for word in project.words if not any(word in fix["remove"] for fix in fixes)]
    replay, _ = link(project, None, linker, words + [word for fix in fixes for word in fix["append"]])
    assert replay.returncode == 0, f"{linker}: the fix does not link:\n{done.stderr}{replay.stderr}"


def try_seed(libexec, seed, linkers):
    with tempfile.TemporaryDirectory() as root:
        project = Project(seed, root)
        try:
            project.build()
            for linker in linkers:
                done, _ = link(project, libexec, linker, project.words)
                assert done.returncode == 0 and not done.stderr, f"{linker}: the healthy link:\n{done.stderr}"
            faults = inject(project)
            for linker in linkers:
                judge(project, libexec, linker, faults)
        except AssertionError as error:
            print(f"seed {seed}: {project.driver} {' '.join(project.words)}: {error}", flush=True)
            return False
    return True


def main():
    libexec, seeds = os.path.abspath(sys.argv[1]), range(int(sys.argv[2]), int(sys.argv[3]) + 1)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda seed: try_seed(libexec, seed, sys.argv[4:] or ALL), seeds))
    print(f"{results.count(True)} of {len(results)} seeds pass")
    sys.exit(not all(results))


main()
