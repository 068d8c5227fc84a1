# Support-vector regression with an RBF kernel on the window
_target_: softsensor_cli.models.kernel.SupportVectors
C: null       # null: by cross-validation over blocks in time
gamma: null   # likewise
epsilon: 0.1
max_results: 5000
