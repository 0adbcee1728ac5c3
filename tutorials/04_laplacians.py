# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Laplacians
#
# A homology class has many cycles, and nothing so far prefers one of them. An inner product does:
# each class has exactly one cycle of least norm. These cycles form the kernel of a symmetric
# matrix, so homology can be found from eigenvalues.

# %%
import matplotlib.pyplot as plt
import numpy as np

import persmod as pm

# %% [markdown]
# ## The combinatorial Laplacian
#
# Declare the simplices to be orthonormal. The **Laplacian** on $k$-chains is
#
# $$L_k = \partial_{k+1} \partial_{k+1}^{\mathsf T} + \partial_k^{\mathsf T} \partial_k.$$
#
# In degree 0 it is the Laplacian of a graph: the degrees of the vertices on the diagonal, and $-1$
# for each edge. We use the house of chapter 1.

# %%
house = pm.SimplicialComplex([(0, 1), (0, 2), (1, 3), (2, 3, 4)])
corners = {0: (0, 0), 1: (2, 0), 2: (0, 2), 3: (2, 2), 4: (1, 3)}
house.laplacian(0)

# %%
house.laplacian(1)

# %% [markdown]
# ## Harmonic chains
#
# For a rational or real chain $x$,
#
# $$x^{\mathsf T} L_k x = \|\partial_{k+1}^{\mathsf T} x\|^2 + \|\partial_k x\|^2.$$
#
# So $L_k x = 0$ exactly when $x$ is a cycle that is orthogonal to every boundary. Such a chain is
# called **harmonic**. Each class holds just one, the projection of any of its cycles away from the
# boundaries. This is the **Hodge theorem**: $\ker L_k \cong H_k$.

# %%
(harmonic,) = house.harmonic_basis(1)
harmonic

# %% [markdown]
# Read it as a current round the room. At the roof it divides as it would among equal resistors: two
# thirds take the ceiling, and one third goes over the top.

# %%
house.plot(corners, cycle=harmonic)
plt.show()

# %% [markdown]
# The Betti number is the multiplicity of the eigenvalue 0. Here are the spectra of $L_1$ for three
# surfaces, with 0, 2 and 4 independent loops.

# %%
_, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True, layout="constrained")
for genus, ax in enumerate(axes):
    spectrum = np.linalg.eigvalsh(pm.spaces.surface(genus).laplacian(1).to_numpy(float))
    zero = np.isclose(spectrum, 0)
    ax.scatter(range(len(spectrum)), spectrum, s=15, c=np.where(zero, "C3", "C0"))
    ax.set(title=f"genus {genus}: {zero.sum()} zeros", xlabel="index")
axes[0].set_ylabel("eigenvalue")
plt.show()

# %% [markdown]
# ## The Hodge decomposition
#
# Every chain is the sum of three orthogonal parts:
#
# $$C_k = \operatorname{im} \partial_{k+1} \oplus \ker L_k
# \oplus \operatorname{im} \partial_k^{\mathsf T}.$$
#
# For a flow along edges, the first part circulates round triangles and the second round holes. The
# third is a gradient: the differences of a potential on the vertices. We decompose a flow along the
# ceiling.

# %%
flow = pm.Chain({(2, 3): 33})
parts = house.hodge_decomposition(flow)

_, axes = plt.subplots(1, 4, figsize=(11, 3.5))
titles = ["flow", "= boundary", "+ harmonic", "+ gradient"]
for chain, title, ax in zip([flow, *parts], titles, axes, strict=True):
    house.plot(corners, cycle=chain, ax=ax).set_title(title)
plt.show()

# %% [markdown]
# ## The rank of an inclusion
#
# Bobrowski, Mukherjee and Taylor (*Topological consistency via kernel estimation*, 2017, section
# 4.2) use harmonic chains to find the rank of $H_k(K) \to H_k(L)$ for $K \subset L$.
#
# 1. Take a basis of the harmonic chains of $K$.
# 2. Pad them with zeros, to make them chains of $L$.
# 3. Append them as columns to the matrix $\partial_{k+1}$ of $L$.
#
# The gain in rank counts the classes of $K$ that stay independent modulo the boundaries of $L$. Let
# $K$ be the frame of the house, with its roof open.

# %%
steps = pm.topology.laplacian_image(house.skeleton(1), house, 1)
steps.augmented

# %%
steps.augmented.rank() - steps.boundary.rank()

# %% [markdown]
# Of the two loops of the frame, one persists. `pm.laplacian_image_rank` does all three steps.
#
# ## A warning about finite fields
#
# The proof used the fact that a sum of squares vanishes only if every term does. In a finite field
# that is false, and so is the theorem. A square has one loop, but over $\mathrm{GF}(2)$ the kernel
# of its Laplacian is larger.

# %%
square = pm.spaces.circle(4)
square.laplacian(1, pm.GF(2)).kernel().dim, square.betti(pm.GF(2))[1]

# %% [markdown]
# ## Exercises
#
# **Exercise 1.** Kirchhoff's theorem says that deleting one row and the same column from $L_0$
# leaves a matrix whose determinant counts the spanning trees. Write `spanning_trees(K)`. The check
# is Cayley's count for a complete graph.


# %% tags=["solution"]
def spanning_trees(K):
    rows = K.laplacian(0).tolist()
    return pm.Matrix([row[1:] for row in rows[1:]]).determinant()


# %%
assert spanning_trees(pm.spaces.circle(7)) == 7
for n in range(2, 8):
    assert spanning_trees(pm.spaces.simplex(n - 1)) == n ** (n - 2)

# %% [markdown]
# **Exercise 2.** Find the cycle `least` of least norm that is homologous to the walk `room` round
# the room. The check uses calculus: adding $t$ times the boundary of the roof gives the squared
# norm $3 + (1 - t)^2 + 2t^2$, whose least value is $11/3$.

# %%
room = pm.Chain([(0, 1), (1, 3), (3, 2), (2, 0)])

# %% tags=["solution"]
least = house.hodge_decomposition(room).harmonic

# %%
assert house.homology(1).class_of(least - room) == [0]
assert 3 * sum(c**2 for c in least.terms.values()) == 11

# %% [markdown]
# **Exercise 3.** Three teams play each other. B beats A by 3 goals, C beats B by 3, and C beats A
# by 3. No ratings have exactly these differences. Find the flow `fitted` on the edges AB, BC and AC
# that comes from ratings and is nearest to the results.

# %% tags=["solution"]
league = pm.SimplicialComplex([("A", "B", "C")])
results = pm.Chain({("A", "B"): 3, ("B", "C"): 3, ("A", "C"): 3})
fitted = league.hodge_decomposition(results).coboundary

# %%
# When all play all, least squares rates each team by its goal difference over the number of teams.
rating = {"A": -6 / 3, "B": 0, "C": 6 / 3}
for a, b in ["AB", "BC", "AC"]:
    assert fitted[a, b] == rating[b] - rating[a]
