# The last results to arrive are inputs of the model
kind: lags
