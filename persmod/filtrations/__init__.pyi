from .cech_complex import cech as cech
from .contract import FilteredComplex as FilteredComplex
from .cubes import cubical as cubical
from .explicit import Filtration as Filtration
from .explicit import lower_star as lower_star
from .explicit import upper_star as upper_star
from .inclusions import FiltrationInclusion as FiltrationInclusion
from .rips_complex import rips as rips
