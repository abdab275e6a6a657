"""Writes test/fixtures/layouts/expected.csv again as pandas and Arrow store it. Needs pandas and pyarrow."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

fixtures = Path(__file__).parent.parent / "test" / "fixtures"
folder = fixtures / "columnar"
bars = pd.read_csv(fixtures / "layouts" / "expected.csv", parse_dates=["date"])
days = bars.assign(date=bars.date.dt.date, symbol=bars.symbol.astype("category"))
tokyo = bars.assign(date=bars.date.dt.tz_localize("Asia/Tokyo"))

bars.to_parquet(folder / "snappy.parquet", row_group_size=7)
days.to_parquet(folder / "days-zstd.parquet", compression="zstd")
tokyo.to_parquet(folder / "tokyo-gzip.parquet", compression="gzip")
bars.set_index(["date", "symbol"]).to_parquet(folder / "indexed.parquet")
bars.pivot(index="date", columns="symbol").to_parquet(folder / "two-levels.parquet")
bars.to_feather(folder / "lz4.feather", chunksize=7)
tokyo.to_feather(folder / "tokyo-zstd.arrow", compression="zstd")
table = pa.Table.from_pandas(days)
with pa.ipc.new_stream(folder / "days-stream.arrows", table.schema) as stream:
    stream.write_table(table)
