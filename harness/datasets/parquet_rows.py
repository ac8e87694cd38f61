"""Parquet files."""

from collections.abc import Collection
from pathlib import Path

from sumgate.harness.datasets.extra_files import opened
from sumgate.harness.datasets.limits import MAX_CELLS, MAX_ROWS, check_size, check_unpacked_size
from sumgate.harness.datasets.rows import Row

# A value that is stored once can fill every row, so the true size shows only as rows unpack.
_BATCH_ROWS = 32


def read_parquet(path: Path, _known: Collection[str]) -> list[Row]:
    with opened(path, "Parquet") as data:
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(data)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        check_unpacked_size(path, sum(group.total_byte_size for group in groups))
        check_size(path, file.metadata.num_rows, MAX_ROWS, "rows")
        check_size(path, file.metadata.num_rows * file.metadata.num_columns, MAX_CELLS, "cells")
        records, size = [], 0
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            size += batch.nbytes
            check_unpacked_size(path, size)
            records.extend(batch.to_pylist())
    return [Row(record, path, number, "row") for number, record in enumerate(records, 1)]
