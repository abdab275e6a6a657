import pandas as pd
import vectorbt as vbt
from harness import serve

held = {}


def load(prices, weights, assets):
    held["prices"] = pd.DataFrame(prices.reshape(-1, assets))
    held["weights"] = pd.DataFrame(weights.reshape(-1, assets))


def values(cost_bps, sell_first=False):
    """The portfolio's value after each row's trades, a bar late, over its starting value."""
    capital = 1e9
    portfolio = vbt.Portfolio.from_orders(
        held["prices"],
        held["weights"].shift(1),
        size_type="targetpercent",
        fees=[[cost / 1e4 for cost in cost_bps]],
        init_cash=capital,
        cash_sharing=True,
        group_by=True,
        # Sorting the orders is slow, and only a book with little cash needs it.
        call_seq="auto" if sell_first else "default",
        min_size=1e-12,
        allow_partial=False,
    )
    return portfolio.value().to_numpy() / capital


serve(globals())
