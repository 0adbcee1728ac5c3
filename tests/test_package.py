import subprocess
import sys

SMALL_EXAMPLE = """
import sys
import persmod as pm

K = pm.spaces.torus()
pm.inclusion(K.skeleton(1), K).induced(1, pm.GF(3)).rank()
print(*{"numba", "sympy", "galois", "persim", "sklearn", "matplotlib"} & set(sys.modules))
"""


def test_a_small_example_loads_no_heavy_library():
    assert subprocess.check_output([sys.executable, "-c", SMALL_EXAMPLE], text=True).split() == []
