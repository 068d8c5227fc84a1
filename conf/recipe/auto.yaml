# Weigh several candidates by blocked validation, and move the weights as results arrive
_target_: softsensor_cli.recipes.auto.Auto
folds: 3
memory: 300    # results after which an error counts 1/e as much
caution: 2.0   # how far the weights are drawn towards equal ones, in results
