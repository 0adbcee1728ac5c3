import re
from operator import attrgetter
from pathlib import Path

import persmod as pm

DOCS = Path(__file__).parents[2] / "docs"


def test_the_index_of_results_names_real_functions_and_every_bound():
    names = set(re.findall(r"`pm\.([\w.]+)", (DOCS / "papers.md").read_text(encoding="utf-8")))
    assert all(callable(attrgetter(name)(pm)) for name in names)
    assert {f"bounds.{name}" for name in pm.bounds.__all__} - names == {"bounds.Bound"}
