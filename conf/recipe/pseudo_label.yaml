# Rounds of ever denser pseudo-labels from the nearest labelled rows; keeps the best on validation
_target_: softsensor_cli.recipes.pseudo_label.PseudoLabel
rounds: 3       # at most, after round 0, which has no pseudo-labels
delta: 0.002    # stop when validation RMSE changes by less, in standard deviations of the target
neighbours: 2
sigma: 0.1      # of the Gaussian weights, on tags scaled to 0..1
