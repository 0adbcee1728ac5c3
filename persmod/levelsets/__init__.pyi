from . import samples as samples
from .estimate import HomologyEstimate as HomologyEstimate
from .estimator import estimate_homology as estimate_homology
from .kernel_estimates import KernelDensity as KernelDensity
from .kernel_estimates import KernelEstimate as KernelEstimate
from .kernel_estimates import KernelRegression as KernelRegression
from .kernels import Kernel as Kernel
from .levels import ManifoldEstimate as ManifoldEstimate
