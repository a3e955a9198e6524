import numpy as np
import pytest

from fenlei.classifier.rows import Block
from fenlei.classifier.table import Table


@pytest.mark.parametrize(("width", "size"), [(2, 300), (30, 300), (8, 60_000)])
def test_table_reads_back_what_was_written(width, size):
    generator, table = np.random.default_rng(0), Table.empty()
    features = np.sort(generator.integers(-(2**63), 2**63 - 1, size))
    expected = np.zeros((2, size, width), np.float32)
    for step in range(40):
        columns = min(step + 1, width)
        rows = np.unique(generator.integers(size, size=size // 10))
        values = generator.choice([0, 0, 0, 1, 2], (2, len(rows), columns)).astype(np.float32)
        expected[:, rows, :columns] = values
        table.write(features[rows], Block(*values))
        assert np.array_equal(table.read(features, width), expected)
    table.keep_columns(np.arange(width) != 0)
    assert np.array_equal(table.read(features, width - 1), expected[:, :, 1:])
