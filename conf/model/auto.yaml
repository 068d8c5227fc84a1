# @package _global_
# A blend of a Gaussian process, trees, local and linear models, weighted by their errors (the default)
defaults:
  - override /recipe: auto
  - override /feedback: model

model:
  _target_: softsensor_cli.recipes.auto.Candidates
  # Each gain adds the candidate with that bias filter; with no gains it takes results itself. null drops one.
  candidates:
    gpfir:
      model: {_model_: softsensor_cli.models.gpfir.ImpulseProcess}
      gains: []
    trees:
      model: {_model_: softsensor_cli.models.trees.Trees, anchored: false}
      gains: []
    trees_on_changes:
      model: {_model_: softsensor_cli.models.trees.Trees}
      gains: []
    lwpls:
      model: {_model_: softsensor_cli.models.lwpls.LocalPLS}
      gains: []
    ridge:
      model: {_model_: softsensor_cli.models.linear.Averaged, model: {_model_: softsensor_cli.models.linear.Ridge}}
      gains: [0.0, 0.15, 0.6]
    pls:
      model: {_model_: softsensor_cli.models.linear.Averaged, model: {_model_: softsensor_cli.models.linear.PLS}}
      gains: [0.0, 0.15, 0.6]
    results_alone:  # the mean, a moving average, and the last result
      model: {_model_: softsensor_cli.models.linear.Mean}
      gains: [0.0, 0.15, 1.0]
  graders:  # where the target is only a grade, the better of these on validation
    logistic: {_model_: softsensor_cli.models.graders.Logistic}
    ktpls: {_model_: softsensor_cli.models.graders.KernelTotalPLS}
supports:
  recipe: [auto]
  feedback: [none, bias, model]
search:
  - recipe.memory=tag(log,interval(30,1000))
  - recipe.caution=tag(log,interval(0.2,20))
