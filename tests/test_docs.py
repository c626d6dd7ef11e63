import re
from pathlib import Path

import pytest

from gdlearn.language import format_program, parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(ROOT / "docs" / "api.md", "python")[0], {})
    assert "Node paper-17 is labelled" in capsys.readouterr().out


def test_the_model_on_the_language_page_parses_and_prints():
    program = parse(blocks(ROOT / "docs" / "language.md", "gdl")[0])
    assert program.outcomes == ("Fraud", "Fraud", "Ordinary")
    assert parse(format_program(program)) == program


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
