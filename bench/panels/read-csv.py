import pandas as pd
from harness import serve


def read(path):
    return pd.read_csv(path, parse_dates=["date"]).pivot(index="date", columns="symbol")


def field(path, name):
    return read(path)[name].to_numpy()


serve(globals())
