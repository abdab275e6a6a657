"""LightGBM and XGBoost on the pairs and trees of lambdamart.bench.ts. A fit includes binning."""

import lightgbm
import numpy as np
import xgboost
from harness import serve

data = {}


def load(features, grades, offsets, probe):
    rows = features.reshape(len(grades), -1)
    data.update(rows=rows, grades=grades, sizes=np.diff(offsets), probe=probe.reshape(-1, rows.shape[1]))


def fit_lightgbm(settings):
    params = {
        "objective": "lambdarank",
        "lambdarank_truncation_level": settings["truncation"],
        "max_depth": settings["maxDepth"],
        "num_leaves": 2 ** settings["maxDepth"],
        "learning_rate": settings["learningRate"],
        "max_bin": settings["maxBins"],
        "lambda_l2": settings["l2"],
        "min_data_in_leaf": settings["minLeafItems"],
        "min_sum_hessian_in_leaf": settings["minLeafHessian"],
        "num_threads": settings["threads"],
        "metric": "None",
        "verbose": -1,
    }
    train = lightgbm.Dataset(data["rows"], data["grades"], group=data["sizes"])
    return lightgbm.train(params, train, settings["rounds"]).predict(data["probe"], num_threads=settings["threads"])


def fit_xgboost(settings):
    # Its hessians are twice LightGBM's, so these three settings are doubled to give the same trees.
    params = {
        "objective": "rank:ndcg",
        "lambdarank_pair_method": "topk",
        "lambdarank_num_pair_per_sample": settings["truncation"],
        "max_depth": settings["maxDepth"],
        "learning_rate": 2 * settings["learningRate"],
        "reg_lambda": 2 * settings["l2"],
        "min_child_weight": 2 * settings["minLeafHessian"],
        "max_bin": settings["maxBins"],
        "nthread": settings["threads"],
        "base_score": 0,
    }
    train = xgboost.QuantileDMatrix(
        data["rows"], data["grades"], group=data["sizes"], max_bin=settings["maxBins"], nthread=settings["threads"]
    )
    return xgboost.train(params, train, settings["rounds"]).inplace_predict(data["probe"])


serve(globals())
