"""The plug-in, as it behaves in somebody else's project."""

import re

import pytest

from tests.support.reference import DOCS


def test_a_run_that_does_not_use_it_imports_nothing_of_tablewire(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_unrelated():
            assert "pytest_tablewire" in sys.modules
            heavy = {"tablewire", "websockets", "orjson", "cattrs"}
            assert not heavy & set(sys.modules)
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1, warnings=0)


def test_without_pytest_asyncio_other_tests_run_and_ours_say_what_is_missing(pytester):
    pytester.makepyfile(
        pytest_asyncio="raise ImportError",
        test_it="def test_other(): pass\ndef test_ours(tablewire_room): pass",
    )
    result = pytester.runpytest_subprocess("-p", "no:asyncio")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["*need pytest-asyncio*"])


@pytest.mark.slow
def test_the_examples_in_the_docs_pass_in_a_project_with_no_configuration(pytester):
    page = (DOCS / "python-client.md").read_text(encoding="utf-8")
    tests = [code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "def test_" in code]
    pytester.makepyfile(test_docs="\n".join(tests))
    pytester.runpytest_subprocess().assert_outcomes(passed=2, warnings=0)


@pytest.mark.parametrize(("tests", "fixtures"), [("session", "function"), ("function", "session")])
@pytest.mark.slow
def test_it_works_whichever_event_loops_the_project_uses(pytester, tests, fixtures):
    pytester.makeini(
        f"[pytest]\nasyncio_mode = auto\nasyncio_default_test_loop_scope = {tests}\n"
        f"asyncio_default_fixture_loop_scope = {fixtures}\nfilterwarnings = error"
    )
    pytester.makepyfile(
        """
        async def test_it(tablewire_room):
            assert (await (await tablewire_room.gm()).act("end_round")).seq == 1

        test_again = test_it
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=2)
