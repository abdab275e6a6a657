import numpy as np
import pandas as pd
from harness import serve

held = {}


def load(values, assets):
    held["prices"] = pd.DataFrame(values.reshape(-1, assets))


def features():
    prices = held["prices"]
    changes = {bars: prices / prices.shift(bars) - 1 for bars in (1, 3, 5, 10, 21)}
    volatility = changes[1].ewm(span=63, min_periods=21).std().clip(lower=0.01 / np.sqrt(252))
    result = {"ret_21": changes[21]}
    for bars, change in changes.items():
        result[f"norm_{bars}"] = change / (volatility * np.sqrt(bars))
    deviation = prices.rolling(63).std()
    responses = 0
    for fast, slow in ((8, 24), (16, 48), (32, 96)):
        scaled = (prices.ewm(alpha=1 / fast).mean() - prices.ewm(alpha=1 / slow).mean()) / deviation
        signal = result[f"macd_{fast}_{slow}"] = scaled / scaled.rolling(252).std()
        responses = responses + signal * np.exp(signal * signal / -4)
    result["baz"] = responses / (3 * 0.89)
    return result


def keep_features():
    held["features"] = features()


def take_feature(name):
    return held["features"].pop(name).to_numpy()


serve(globals())
