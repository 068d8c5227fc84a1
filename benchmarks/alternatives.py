"""What a user could pick off the shelf: ridge, PLS, extra trees and LightGBM, with and without lab feedback."""

import numpy as np
from lightgbm import LGBMRegressor
from scipy.signal import lfilter
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV

from softsensor_cli.data.process import Results
from softsensor_cli.data.windows import arrived
from softsensor_cli.recipes.study import Study

GAINS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)


def regressors(x: np.ndarray) -> dict:
    components = {"n_components": range(1, min(16, x.shape[1], len(x) // 2) + 1)}
    return {
        "ridge": RidgeCV(np.logspace(-2, 5, 22)),
        "PLS": GridSearchCV(PLSRegression(scale=False), components, scoring="neg_mean_squared_error"),
        "trees": ExtraTreesRegressor(300, min_samples_leaf=2, max_features=0.5, random_state=0, n_jobs=-1),
        "LightGBM": LGBMRegressor(
            n_estimators=300, learning_rate=0.03, num_leaves=15, min_child_samples=10, verbose=-1
        ),
    }


def alternatives(study: Study) -> dict[str, float]:
    """Test RMSE by name: "ridge" is open loop, "ridge, bias" has the gain that is best in hindsight."""
    task, shown, scored = study.task.merged(), study.scaled(study.visible), study.scaled(study.scored)

    def rmse(estimates: np.ndarray) -> float:
        return float(np.sqrt(np.mean((estimates - scored.value) ** 2)) * task.spread)

    def inputs(rows: np.ndarray, lags: int) -> np.ndarray:
        return np.column_stack([task.frame.flat(rows), arrived(shown, rows, lags)]).astype(float)

    scores = {}
    for lags in (0, 4):
        x = inputs(task.train.row, lags)
        for name, regressor in regressors(x).items():
            estimates = regressor.fit(x, task.train.value).predict(inputs(scored.row, lags))
            scores[f"{name}, lags" if lags else name] = rmse(estimates)
            if not lags:
                residuals = shown.value - regressor.predict(inputs(shown.row, 0))
                biases = (Results(shown.row, lfilter([gain], [1, gain - 1], residuals), shown.known) for gain in GAINS)
                scores[f"{name}, bias"] = min(rmse(estimates + arrived(bias, scored.row, 1)[:, 0]) for bias in biases)
    return scores
