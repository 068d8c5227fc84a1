# Ridge regression on the window
_target_: softsensor_cli.models.linear.Ridge
alpha: null  # null: by cross-validation over blocks in time
folds: 5
