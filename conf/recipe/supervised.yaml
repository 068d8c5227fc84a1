# Fit on the labelled rows
_target_: softsensor_cli.recipes.supervised.Supervised
