"""`persmod homology`: the homology of a simplicial complex."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from persmod.cli.frame import FileArgument, JsonOption, PlotOption, answer, parse_field, save_plot


def homology(
    file: FileArgument,
    field: Annotated[
        str,
        typer.Option("--field", metavar="FIELD", help="The coefficients: ZZ, QQ, or q for GF(q)."),
    ] = "ZZ",
    reduced: Annotated[bool, typer.Option("--reduced", help="Use reduced homology.")] = False,
    plot: PlotOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compute the homology of a complex given as one facet a line, or as OFF."""
    from persmod.io.complexes import read_complex

    ring = None if field.strip().upper() in ("ZZ", "Z") else parse_field(field)
    K = read_complex(file)
    facts: dict[str, Any] = {"field": ring or "ZZ", "reduced": reduced}
    if ring is None:
        groups = K.integral_homology(reduced=reduced)
        betti, names = tuple(group.rank for group in groups), list(map(str, groups))
        facts["torsion"] = [group.torsion for group in groups]
    else:
        betti = K.betti(ring, reduced=reduced)
        names = [f"{ring}^{rank}".removesuffix("^1") if rank else "0" for rank in betti]
    facts |= {
        "betti": betti,
        "groups": names,
        "f_vector": K.f_vector,
        "euler_characteristic": K.euler_characteristic,
    }
    lines = [
        f"Complex of dimension {K.dim}, f-vector {K.f_vector}, "
        f"Euler characteristic {K.euler_characteristic}",
        f"{'Reduced homology' if reduced else 'Homology'} over {facts['field']}, "
        f"Betti numbers {betti}",
        *(f"  H{degree} = {name}" for degree, name in enumerate(names)),
    ]
    if plot:
        save_plot(K.plot(), plot)
    answer("\n".join(lines), facts, as_json)
