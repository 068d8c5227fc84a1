# Later entries overrule earlier ones, and the command line overrules them all.
defaults:
  - _self_
  - data: debutanizer_sim
  - recipe: supervised
  - feedback: bias
  - model: auto
  - experiment: null
  - sweep: null

window: null        # rows of history that a model sees; null: data.window, but at least min_window
min_window: 1
scaling: standard   # of the tags: standard or minmax
hold: 5             # a missing tag is held for this many rows before estimates are marked bad

split:
  test_start: null  # first test row (from 0) or time; null: the last test_fraction; end: no test period
  test_fraction: 0.3
  val_fraction: 0.2 # the last share of the rows before the test
  by_segment: false # cut each segment by itself
  shuffle: false    # assign rows at random, as some papers do; turns feedback off

labels:
  fraction: null    # keep this random share of the results
  every: null       # or keep those in rows 0, N, 2N...
  seed: ${seed}
  delay: null       # rows, or a duration such as 2h, until a result is known
  screen: false     # leave out implausible results; on for data=file

grades:
  limits: null      # ascending; null: the quartiles of the training results
  names: null       # from the lowest values to the highest
  optimal: null     # name of the best grade; null: the lowest
  smoothing: [0.6, 0.2, 0.2]  # weights of the last rows' grade probabilities, newest first

feedback:
  required: false   # true: refuse to run where it is not known when results arrive; set by naming feedback=
  gain: null        # of the bias filter; null: chosen on validation
  lags: 4           # how many past results are inputs with feedback=lags

train:
  epochs: 200       # at most
  batch_size: 32
  learning_rate: 0.002
  weight_decay: 0.0
  patience: 20      # epochs with no better validation loss before a member stops
  epoch_steps: 200  # an epoch is one pass over the rows, or this many batches if that is fewer
  refit: true       # after validation, fit again on the training and validation periods together

seed: 0
members: 1          # seeds of a network, trained together and averaged
device: auto        # auto, cpu, cuda or mps

output_dir: outputs
rerun: false        # true: neither skip a sweep's finished jobs nor resume stopped ones
tracking:
  uri: null         # another MLflow store; MLFLOW_TRACKING_URI works too
  experiment: softsensor

search: []          # the model's search space for sweep=optuna, as Hydra sweeps

# What the model declares that it works with.
supports:
  recipe: [supervised, pseudo_label]
  feedback: [none, bias, lags]
  needs_lags: false
