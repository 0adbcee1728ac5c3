from ._assertions import assert_barcodes_equal as assert_barcodes_equal
from ._assertions import assert_holds as assert_holds
from ._assertions import assert_isomorphic as assert_isomorphic
from ._assertions import assert_same_homology as assert_same_homology
from ._assertions import assert_same_partition as assert_same_partition
from ._barcodes import check_barcode_function as check_barcode_function
from ._clusterers import check_clusterer as check_clusterer
